//! A long command that writes a file: its progress bar, and what a signal does to it.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::signal::*;

use super::console::say;
use crate::Result;
use crate::formats::{self, Progress};

#[cfg(unix)]
const STOPS: [c_int; 3] = [SIGINT, SIGTERM, SIGHUP];
#[cfg(not(unix))]
const STOPS: [c_int; 2] = [SIGINT, SIGTERM];

/// How long a cancelled job has to stop by itself, which lets it end ffmpeg too.
const GRACE: Duration = Duration::from_secs(2);

/// Runs a job with a progress bar if there is a terminal. A signal cancels it, and then ends the process.
pub fn with_progress<T>(job: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
    let (progress, caught, (running, ended)) = (Progress::default(), catch_signals()?, mpsc::channel::<()>());
    let watched = progress.clone();
    let watcher = std::thread::spawn(move || {
        let style = ProgressStyle::with_template("{bar:30} {msg}, {eta} left");
        let bar = ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let mut cancelled_at: Option<Instant> = None;
        while ended.recv_timeout(Duration::from_millis(200)) == Err(mpsc::RecvTimeoutError::Timeout) {
            if caught.load(Ordering::Relaxed) != 0 {
                watched.cancel();
                if cancelled_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                    break;
                }
            }
            let (stage, share) = watched.get();
            bar.set_message(stage);
            bar.set_position((1000.0 * share) as u64);
        }
        bar.finish_and_clear();
        if let signal @ 1.. = caught.load(Ordering::Relaxed) {
            say("error", "this was interrupted");
            // A shell goes on with its loop unless the command has died of the signal.
            formats::abandon_writes(|| _ = signal_hook::low_level::emulate_default_handler(signal as c_int));
        }
    });
    let outcome = job(progress);
    drop(running);
    _ = watcher.join();
    outcome
}

/// Holds the number of the signal that has come, or 0.
#[allow(unsafe_code)]
fn catch_signals() -> Result<Arc<AtomicUsize>> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in STOPS {
        // SAFETY: only C can tell that a signal was being ignored, as `nohup` arranges. This installs no code.
        if unsafe { libc::signal(signal, libc::SIG_IGN) } != libc::SIG_IGN {
            signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
        }
    }
    // Caught, a limit on file size fails the write as a full disk does.
    #[cfg(unix)]
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Ok(caught)
}
