//! Work between frames. A page has one thread, so long work shows a sign first.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use web_time::Instant;

use super::page;

/// Many small jobs let the page draw this often.
const SLICE: Duration = Duration::from_millis(100);

pub fn spawn(sign: String, work: impl FnOnce() + 'static) {
    spawn_local(async move {
        page::show_sign(&sign).await;
        work();
        page::hide_sign();
    });
}

/// Calls `work` with each index below `count`, in order.
pub fn spawn_each(count: usize, work: impl Fn(usize) + 'static) {
    spawn_local(async move {
        let mut next = 0;
        while next < count {
            page::show_sign(&format!("Reading file {} of {count}", next + 1)).await;
            let start = Instant::now();
            while next < count && start.elapsed() < SLICE {
                work(next);
                next += 1;
            }
            page::hide_sign();
        }
    });
}

/// It always waits, as the page is still showing that it is loading.
pub fn wait_for<T>(_patience: Duration, work: impl FnOnce() -> T) -> Result<T, Receiver<T>> {
    Ok(work())
}
