//! Runs the library's work with the GIL released, while Ctrl+C is heeded.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use skelview::app::scripting::collecting;
use skelview::formats::Progress;
use skelview::output::Writer;

use crate::{Error, Warning, raised};

pub const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);
/// How long work that is cancelled has to stop, and to remove what it has half written.
const GRACE: Duration = Duration::from_secs(1);
/// The readers' limits on nesting count on it.
const STACK_BYTES: usize = 8 << 20;
/// A warning is laid at the line that called the package, which has called this.
const WARNING_STACK_LEVEL: i32 = 2;

/// Each call has threads of its own. Rayon's global ones would be gone in a forked worker, which would wait for ever.
pub fn new_threads() -> PyResult<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|error| Error::new_err(format!("no threads could be started: {error}")))
}

/// `work` goes on by itself if it has not stopped within its grace, and its result is then dropped.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    progress: &Progress,
    work: impl FnOnce() -> skelview::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    let threads = new_threads()?;
    threads.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| collecting(work)))));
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

/// Lends a writer that has kept its graphics device from an earlier call, if one is free.
pub fn with_writer<T>(work: impl FnOnce(&mut Writer) -> T) -> T {
    /// Each with its process. A forked worker can neither use its parent's devices nor drop them.
    static IDLE: Mutex<Vec<(u32, Writer)>> = Mutex::new(Vec::new());
    let (lock, process) = (|| IDLE.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    let mut writer = lock().pop_if(|(owner, _)| *owner == process).unwrap_or_default().1;
    let outcome = work(&mut writer);
    lock().push((process, writer));
    outcome
}
