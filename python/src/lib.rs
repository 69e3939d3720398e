//! `skelview._core`: the library's calls for scripts, with Python's types. `skelview/_core.pyi` describes it.

#![forbid(unsafe_code)]

mod calls;
mod figure;
mod running;
mod window;
mod workers;

use std::ffi::OsString;

use pyo3::prelude::*;

pyo3::create_exception!(
    skelview,
    Error,
    pyo3::exceptions::PyValueError,
    "A bad file or value, with the command's message."
);
pyo3::create_exception!(skelview, Warning, pyo3::exceptions::PyUserWarning, "What the command would warn of.");

fn raised(error: skelview::Error) -> PyErr {
    Error::new_err(error.to_string())
}

#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| skelview::app::main(&words))
}

#[pyfunction]
fn set_web_viewer(text: String) {
    skelview::output::set_web_viewer(text.leak());
}

#[pyfunction]
fn web_viewer() -> PyResult<&'static str> {
    skelview::app::scripting::web_viewer().map_err(raised)
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("NOTEBOOK_SCRIPT", include_str!("../../web/notebook.js"))?;
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("Warning", module.py().get_type::<Warning>())?;
    module.add_class::<calls::Call>()?;
    module.add_class::<figure::Figure>()?;
    module.add_class::<window::Window>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(set_web_viewer, module)?)?;
    module.add_function(wrap_pyfunction!(web_viewer, module)?)?;
    module.add_function(wrap_pyfunction!(window::serve_window, module)?)
}
