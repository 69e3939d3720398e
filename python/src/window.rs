//! A window in another process.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use pyo3::prelude::*;
use skelview::app::scripting::{self, RemoteWindow};

use crate::raised;
use crate::running::{BETWEEN_SIGNALS, until};

const LONGEST_FLUSH: Duration = Duration::from_secs(1);

#[pyclass(frozen, module = "skelview._core")]
pub struct Window(RemoteWindow);

impl Window {
    /// Returns once it is on the screen.
    pub fn open(py: Python<'_>, command: Command, scene: Vec<u8>, size: Option<[u32; 2]>) -> PyResult<Self> {
        let remote = RemoteWindow::open(command, scene, size).map_err(raised)?;
        wait_until(py, || remote.has_opened_within(BETWEEN_SIGNALS)).inspect_err(|_| remote.close())?;
        Ok(Self(remote))
    }
}

fn wait_until(py: Python<'_>, is_so: impl Fn() -> skelview::Result<bool> + Sync) -> PyResult<()> {
    until(py, || Ok(if py.detach(&is_so).map_err(raised)? { Some(()) } else { None }))
}

#[pymethods]
impl Window {
    fn is_open(&self) -> bool {
        self.0.is_open()
    }

    fn set(&self, figure: usize, values: BTreeMap<String, f64>) {
        self.0.set(figure, values);
    }

    fn poses(&self, py: Python<'_>) -> PyResult<Vec<Vec<(String, f64)>>> {
        let question = self.0.ask_for_poses();
        until(py, || Ok(py.detach(|| self.0.answer_within(question, BETWEEN_SIGNALS))))
    }

    fn close(&self) {
        self.0.close();
    }

    fn wait(&self, py: Python<'_>) -> PyResult<()> {
        wait_until(py, || self.0.has_closed_within(BETWEEN_SIGNALS))
    }

    fn flush(&self, py: Python<'_>) {
        py.detach(|| self.0.flush(LONGEST_FLUSH));
    }
}

#[pyfunction]
pub fn serve_window(py: Python<'_>) {
    py.detach(scripting::serve_window);
}
