//! The threads that calls run on.
//!
//! Rayon's global ones would be gone in a forked process, which would then wait for ever. New ones for each call would
//! each leave a heap of the allocator's behind. So a worker is kept from call to call, with the process that it is in.

use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use skelview::output::Writer;

/// The readers' limits on nesting count on it.
const STACK_BYTES: usize = 8 << 20;

/// It is lent a writer, which keeps its graphics device. What it returns is called once the worker is free again.
pub type Job = Box<dyn FnOnce(&mut Writer) -> Box<dyn FnOnce()> + Send>;

fn idle_workers() -> MutexGuard<'static, Vec<(u32, Sender<Job>)>> {
    static IDLE: Mutex<Vec<(u32, Sender<Job>)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On the worker that was last busy, or on a new one if none is free.
pub fn start(job: Job) -> std::io::Result<()> {
    let idle = idle_workers().pop_if(|(process, _)| *process == std::process::id());
    let worker = match idle {
        Some((_, worker)) => worker,
        None => new_worker()?,
    };
    worker.send(job).map_err(|_| std::io::Error::other("its worker has ended"))
}

fn new_worker() -> std::io::Result<Sender<Job>> {
    let (worker, jobs) = mpsc::channel::<Job>();
    let itself = worker.clone();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // Parallel work on this thread now goes to this pool.
        let _pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).use_current_thread().build();
        let mut writer = Writer::default();
        for job in jobs {
            let report = job(&mut writer);
            idle_workers().push((std::process::id(), itself.clone()));
            report();
        }
    })?;
    Ok(worker)
}
