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
    let (progress, caught, (running, ended)) = (Progress::default(), Arc::new(AtomicUsize::new(0)), mpsc::channel());
    for signal in heeded_stops()? {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
        signal_hook::flag::register(signal, progress.cancel_flag())?;
    }
    let watched = progress.clone();
    let watcher = std::thread::spawn(move || {
        let style = ProgressStyle::with_template("{bar:30} {msg}, {eta} left");
        let bar = ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let mut cancelled_at: Option<Instant> = None;
        let has_succeeded = loop {
            match ended.recv_timeout(Duration::from_millis(200)) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                answer => break answer.unwrap_or(false),
            }
            if watched.check().is_err() && cancelled_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                break false;
            }
            let (stage, share) = watched.get();
            bar.set_message(stage);
            bar.set_position((1000.0 * share) as u64);
        };
        bar.finish_and_clear();
        if let signal @ 1.. = caught.load(Ordering::Relaxed) {
            if !has_succeeded {
                complain(&Error::new("this was interrupted"));
            }
            die_of(signal as c_int);
        }
    });
    let outcome = job(progress);
    _ = running.send(outcome.is_ok());
    _ = watcher.join();
    outcome
}

/// For the window, which may be in the middle of a save when a signal ends it.
#[cfg(unix)]
pub fn clean_up_on_signal() -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(heeded_stops()?)?;
    std::thread::spawn(move || signals.forever().for_each(die_of));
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
