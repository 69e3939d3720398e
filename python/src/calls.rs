//! One call of the library, with its figures or files and its options.

use std::ffi::OsString;
use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use skelview::app::scripting::{self, Frames};
use skelview::output::Writer;

use crate::figure::Figure;
use crate::running::run;
use crate::window::Window;

type Size = Option<[u32; 2]>;

#[pyclass(frozen, module = "skelview._core")]
pub struct Call {
    files: Vec<PathBuf>,
    figures: Vec<skelview::scene::Figure>,
    options: Vec<(String, OsString)>,
}

impl Call {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(scripting::Call) -> skelview::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.draw(py, |call, _| work(call))
    }

    fn draw<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(scripting::Call, &mut Writer) -> skelview::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (files, figures, options) = (self.files.clone(), self.figures.clone(), self.options.clone());
        let call = scripting::Call { files, figures, options, progress: Default::default() };
        run(py, &call.progress.clone(), |writer| work(call, writer))
    }
}

fn wrapped(figures: Vec<skelview::scene::Figure>) -> Vec<Figure> {
    figures.into_iter().map(Figure::from).collect()
}

#[pymethods]
impl Call {
    #[new]
    fn new(files: Vec<PathBuf>, figures: Vec<PyRef<'_, Figure>>, options: Vec<(String, OsString)>) -> Self {
        Self { files, figures: figures.iter().map(|figure| figure.inner.clone()).collect(), options }
    }

    fn figure(&self, py: Python<'_>) -> PyResult<Figure> {
        self.run(py, scripting::Call::figure).map(Figure::from)
    }

    fn figure_of_array(&self, py: Python<'_>, bytes: &[u8], name: PathBuf) -> PyResult<Figure> {
        let bytes = bytes.to_vec();
        self.run(py, move |call| call.figure_of_array(&bytes, name)).map(Figure::from)
    }

    fn with_motion_of(&self, py: Python<'_>, source: &Figure) -> PyResult<Figure> {
        let source = source.inner.clone();
        self.run(py, move |call| call.with_motion_of(&source)).map(Figure::from)
    }

    fn with_motion_in_array(&self, py: Python<'_>, bytes: &[u8]) -> PyResult<Figure> {
        let bytes = bytes.to_vec();
        self.run(py, move |call| call.with_motion_in_array(&bytes)).map(Figure::from)
    }

    fn with_poses(&self, py: Python<'_>, poses: PyReadonlyArray2<'_, f64>) -> PyResult<Figure> {
        let poses = Frames { count: poses.shape()[0], numbers: poses.as_array().iter().copied().collect() };
        self.run(py, move |call| call.with_poses(&poses)).map(Figure::from)
    }

    fn changed(&self, py: Python<'_>) -> PyResult<Figure> {
        self.run(py, scripting::Call::changed).map(Figure::from)
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<(usize, Bound<'py, PyArray1<f32>>)> {
        let frames = self.run(py, scripting::Call::positions)?;
        Ok((frames.count, frames.numbers.into_pyarray(py)))
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<(usize, Bound<'py, PyArray1<f64>>)> {
        let frames = self.run(py, scripting::Call::values)?;
        Ok((frames.count, frames.numbers.into_pyarray(py)))
    }

    fn check(&self, py: Python<'_>) -> PyResult<String> {
        self.run(py, |call| Ok(call.check()?.to_string()))
    }

    fn export(&self, py: Python<'_>, output: PathBuf) -> PyResult<()> {
        self.run(py, |call| call.export(output))
    }

    fn render(&self, py: Python<'_>, output: PathBuf) -> PyResult<()> {
        self.draw(py, |call, writer| call.render(writer, output))
    }

    fn picture<'py>(&self, py: Python<'py>) -> PyResult<(u32, Bound<'py, PyArray1<u8>>)> {
        let image = self.draw(py, scripting::Call::picture)?;
        Ok((image.width(), image.into_raw().into_pyarray(py)))
    }

    fn scene_for_page(&self, py: Python<'_>, allows_outside: bool) -> PyResult<(String, Vec<Figure>, Size)> {
        let shown = self.run(py, move |call| call.scene_for_page(allows_outside))?;
        Ok((shown.scene, wrapped(shown.figures), shown.size))
    }

    fn open_window(
        &self,
        py: Python<'_>,
        program: PathBuf,
        arguments: Vec<OsString>,
    ) -> PyResult<(Window, Vec<Figure>)> {
        let shown = self.run(py, scripting::Call::scene_for_window)?;
        let mut command = std::process::Command::new(program);
        command.args(arguments);
        Ok((Window::open(py, command, shown.scene, shown.size)?, wrapped(shown.figures)))
    }
}
