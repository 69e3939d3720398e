//! Work on other threads.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rayon::prelude::*;

/// The window goes on drawing, so it needs no other sign of the work.
pub fn spawn(_sign: String, work: impl FnOnce() + Send + 'static) {
    std::thread::spawn(work);
}

/// Calls `work` with each index below `count`. They are started in order.
pub fn spawn_each(count: usize, work: impl Fn(usize) + Send + Sync + 'static) {
    let all = move || (0..count).par_bridge().for_each(work);
    // A pool of their own keeps them from holding up the work of each frame.
    match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.spawn(all),
        Err(_) => rayon::spawn(all),
    }
}

/// What `work` gives within this time, or else where it will arrive.
pub fn wait_for<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    // Sending fails only once the window has closed.
    std::thread::spawn(move || _ = sender.send(work()));
    receiver.recv_timeout(patience).map_err(|_| receiver)
}
