//! Long writes: their progress bar, and what a signal does to them.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::signal::*;

use super::console::complain;
use crate::formats::{self, Progress};
use crate::{Error, Result};

#[cfg(unix)]
const STOPS: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
#[cfg(not(unix))]
const STOPS: [c_int; 2] = [SIGINT, SIGTERM];

/// How long a cancelled job has to stop by itself, which lets it end ffmpeg too.
const GRACE: Duration = Duration::from_secs(2);

/// Runs a job with a progress bar if there is a terminal. A signal cancels it, and then ends the process.
pub fn with_progress<T>(job: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
    let progress = Progress::default();
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in heeded_stops()? {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
        signal_hook::flag::register(signal, progress.cancel_flag())?;
    }

    let (report_success, success) = mpsc::channel();
    let watched = progress.clone();
    let watcher = std::thread::spawn(move || {
        let has_succeeded = show_progress(&watched, &success);
        let signal = caught.load(Ordering::Relaxed);
        if signal == 0 {
            return;
        }
        if !has_succeeded {
            complain(&Error::new("this was interrupted"));
        }
        die_of(signal as c_int);
    });
    let outcome = job(progress);
    // If the watcher has gone, so has the process.
    _ = report_success.send(outcome.is_ok());
    _ = watcher.join();
    outcome
}

/// Until the job ends, or has been cancelled for longer than its grace. True if it succeeded.
fn show_progress(progress: &Progress, success: &mpsc::Receiver<bool>) -> bool {
    const BAR_STEPS: u64 = 1000;
    const INTERVAL: Duration = Duration::from_millis(200);
    let style = ProgressStyle::with_template("{bar:30} {msg}, {eta} left");
    let bar = ProgressBar::new(BAR_STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut cancelled_at: Option<Instant> = None;
    let has_succeeded = loop {
        match success.recv_timeout(INTERVAL) {
            Ok(has_succeeded) => break has_succeeded,
            Err(mpsc::RecvTimeoutError::Disconnected) => break false,
            Err(mpsc::RecvTimeoutError::Timeout) => {}
        }
        if progress.check().is_err() && cancelled_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
            break false;
        }
        let (stage, share) = progress.get();
        bar.set_message(stage);
        bar.set_position((BAR_STEPS as f32 * share) as u64);
    };
    bar.finish_and_clear();
    has_succeeded
}

/// For the window, which may be in the middle of a save when a signal ends it.
#[cfg(unix)]
pub fn clean_up_on_signal() -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(heeded_stops()?)?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            die_of(signal);
        }
    });
    Ok(())
}

/// A shell goes on with its loop unless the command has died of the signal.
fn die_of(signal: c_int) {
    formats::abandon_writes(|| _ = signal_hook::low_level::emulate_default_handler(signal));
}

/// The signals that would end the process. They are ignored until the caller registers for them.
#[allow(unsafe_code)]
fn heeded_stops() -> Result<Vec<c_int>> {
    // Caught, a limit on file size fails the write as a full disk does.
    #[cfg(unix)]
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    // SAFETY: only C can tell that a signal was being ignored, as `nohup` arranges. This installs no code.
    Ok(STOPS.into_iter().filter(|&signal| unsafe { libc::signal(signal, libc::SIG_IGN) } != libc::SIG_IGN).collect())
}
