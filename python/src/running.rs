//! Runs the library's work with the GIL released, while Ctrl+C is heeded.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use skelview::app::scripting::collecting;
use skelview::formats::Progress;
use skelview::output::Writer;

use crate::{Error, Warning, raised, workers};

pub const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);
/// How long work that is cancelled has to stop, and to remove what it has half written.
const GRACE: Duration = Duration::from_secs(1);
/// A warning is laid at the line that called the package, which has called this.
const WARNING_STACK_LEVEL: i32 = 2;

/// `work` goes on by itself if it has not stopped within its grace, and its result is then dropped.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    progress: &Progress,
    work: impl FnOnce(&mut Writer) -> skelview::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    workers::start(Box::new(move |writer| {
        let ended = catch_unwind(AssertUnwindSafe(|| collecting(|| work(writer))));
        Box::new(move || _ = sender.send(ended))
    }))?;
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time).ok());

    let ended = until(py, || Ok(wait(BETWEEN_SIGNALS))).inspect_err(|_| {
        progress.cancel();
        wait(GRACE);
    })?;
    let (outcome, warnings) = ended.map_err(|_| Error::new_err("skelview has met a fault of its own in this call"))?;
    // A failure may have been explained by what came before it.
    for warning in warnings {
        let text = CString::new(warning).unwrap_or_default();
        PyErr::warn(py, &py.get_type::<Warning>(), &text, WARNING_STACK_LEVEL)?;
    }
    outcome.map_err(raised)
}

/// Calls `wait` until it gives something, and lets signals raise their errors in between.
pub fn until<T>(py: Python<'_>, mut wait: impl FnMut() -> PyResult<Option<T>>) -> PyResult<T> {
    loop {
        let outcome = wait();
        // Ctrl+C reaches ffmpeg too, and is the cause of whatever that then says.
        py.check_signals()?;
        if let Some(value) = outcome? {
            return Ok(value);
        }
    }
}
