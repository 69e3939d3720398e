//! A script's hold on a window in another process, through that one's standard input and output.
//!
//! The window has a main thread of its own there, which macOS demands, and the script's is left free.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::app::window::scripted::{Order, Report};
use crate::editor::NamedValues;
use crate::error::bail;
use crate::rig::Rig;
use crate::{Error, Result};

/// Checks values as `--set` takes them, and gives them in the rig's own units.
pub fn joint_values(rig: &Rig, settings: &[(String, String)]) -> Result<NamedValues> {
    let mut values = NamedValues::new();
    for (name, text) in settings {
        let joint = &rig.joints()[rig.free_joint_named(name)?];
        values.insert(joint.name.clone(), joint.parse_value(text, rig.angle_unit())?);
    }
    Ok(values)
}

#[derive(Default)]
struct State {
    /// What the window has yet to be sent. A newer value takes an older one's place, so nothing queues up.
    unsent: Order,
    is_sending: bool,
    is_released: bool,

    has_opened: bool,
    has_ended: bool,
    failure: Option<String>,
    /// The number of the last question that was answered, and each figure's pose then.
    answered: u64,
    poses: Vec<Vec<(String, f64)>>,
    asked: u64,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.lock());
        self.has_changed.notify_all();
        outcome
    }

    /// Whether it became so in time.
    fn wait_until(&self, patience: Duration, is_so: impl Fn(&State) -> bool) -> bool {
        let waited = self.has_changed.wait_timeout_while(self.lock(), patience, |state| !is_so(state));
        is_so(&waited.unwrap_or_else(PoisonError::into_inner).0)
    }
}

/// The window stays open when this is dropped. Whatever waits takes its longest time, so that the caller can heed signals.
pub struct RemoteWindow(Arc<Shared>);

impl RemoteWindow {
    /// `command` must come to [`serve_window`](super::serve_window).
    pub fn open(mut command: Command, scene: Vec<u8>, size: Option<[u32; 2]>) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl+C at a prompt is not meant for the window.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|error| Error::new(format!("the window would not start: {error}")))?;
        let Some((input, output)) = child.stdin.take().zip(child.stdout.take()) else {
            bail!("the window has no pipes")
        };
        let shared = Arc::new(Shared::default());
        let (for_sending, for_listening) = (shared.clone(), shared.clone());
        // A pipe that breaks means that the window has ended, which the other thread reports.
        std::thread::spawn(move || _ = send(input, &scene, size, &for_sending));
        std::thread::spawn(move || listen(output, child, &for_listening));
        Ok(Self(shared))
    }

    /// Fails if it has ended instead.
    pub fn has_opened_within(&self, patience: Duration) -> Result<bool> {
        let is_known = self.0.wait_until(patience, |state| state.has_opened || state.has_ended);
        let state = self.0.lock();
        if is_known && !state.has_opened {
            bail!("{}", state.failure.as_deref().unwrap_or("the window ended before it had opened"));
        }
        Ok(is_known)
    }

    /// Fails if it ended of a fault.
    pub fn has_closed_within(&self, patience: Duration) -> Result<bool> {
        let has_ended = self.0.wait_until(patience, |state| state.has_ended);
        match &self.0.lock().failure {
            Some(failure) => bail!("{failure}"),
            None => Ok(has_ended),
        }
    }

    pub fn is_open(&self) -> bool {
        !self.0.lock().has_ended
    }

    pub fn set(&self, figure: usize, values: NamedValues) {
        self.0.change(|state| state.unsent.values.entry(figure).or_default().extend(values));
    }

    /// Asks for the poses as they are after all that has been set. Returns the number of the question.
    pub fn ask_for_poses(&self) -> u64 {
        self.0.change(|state| {
            state.asked += 1;
            state.unsent.question = Some(state.asked);
            state.asked
        })
    }

    /// A window that has closed gives its last poses.
    pub fn answer_within(&self, question: u64, patience: Duration) -> Option<Vec<Vec<(String, f64)>>> {
        let has_answer = self.0.wait_until(patience, |state| state.answered >= question || state.has_ended);
        if has_answer { Some(self.0.lock().poses.clone()) } else { None }
    }

    pub fn close(&self) {
        self.0.change(|state| state.unsent.closes = true);
    }

    /// Lets the last values through, for a script that is about to end.
    pub fn flush(&self, patience: Duration) {
        self.0.wait_until(patience, |state| state.has_ended || (state.unsent == Order::default() && !state.is_sending));
    }
}

impl Drop for RemoteWindow {
    fn drop(&mut self) {
        self.0.change(|state| state.is_released = true);
    }
}

fn send(mut pipe: ChildStdin, scene: &[u8], size: Option<[u32; 2]>, shared: &Shared) -> io::Result<()> {
    writeln!(pipe, "{}", serde_json::json!((scene.len(), size)))?;
    pipe.write_all(scene)?;
    loop {
        let is_idle = |state: &mut State| state.unsent == Order::default() && !state.is_released && !state.has_ended;
        let mut state = shared.has_changed.wait_while(shared.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        let order = std::mem::take(&mut state.unsent);
        if order == Order::default() {
            return Ok(());
        }
        state.is_sending = true;
        drop(state);
        pipe.write_all((serde_json::to_string(&order)? + "\n").as_bytes())?;
        shared.change(|state| state.is_sending = false);
    }
}

fn listen(pipe: ChildStdout, mut child: Child, shared: &Shared) {
    for line in BufReader::new(pipe).split(b'\n').map_while(io::Result::ok) {
        // A driver may print lines of its own.
        let Ok(report) = serde_json::from_slice(&line) else { continue };
        shared.change(|state| match report {
            Report::Opened => state.has_opened = true,
            Report::Failed(text) => state.failure = Some(text),
            Report::Poses { question, poses } => {
                state.answered = state.answered.max(question);
                state.poses = poses;
            }
        });
    }
    let status = child.wait();
    shared.change(|state| {
        state.has_ended = true;
        if let Ok(status) = status
            && !status.success()
        {
            state.failure.get_or_insert(format!("the window's process has ended, with {status}"));
        }
    });
}
