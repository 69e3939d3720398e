//! A window that a script holds. Its scene and its orders come on standard input, and its reports go to standard output.
//!
//! The first line has the length of the scene, whose bytes follow, and the window's size. All else is lines of JSON.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use winit::event_loop::EventLoopProxy;

use super::startup::Startup;
use super::stored_preferences::StoredPreferences;
use super::{App, Wake, host};
use crate::editor::{Editor, NamedValues, OpenFile};
use crate::eval::{Moment, pose_at};
use crate::output::opening::OpeningScene;
use crate::ui::Request;
use crate::{Error, Result};

/// Its parts are carried out in this order.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// By the figure's index.
    pub values: BTreeMap<usize, NamedValues>,
    /// The number that the answer will have.
    pub question: Option<u64>,
    pub closes: bool,
}

impl Order {
    fn add(&mut self, later: Self) {
        for (figure, values) in later.values {
            self.values.entry(figure).or_default().extend(values);
        }
        self.question = later.question.or(self.question);
        self.closes |= later.closes;
    }
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Opened,
    Failed(String),
    /// Of each figure's free joints. The last, as the window closes, answers no question.
    Poses {
        question: u64,
        poses: Vec<Vec<(String, f64)>>,
    },
}

/// The script may have ended, and the window goes on without it.
fn report(report: &Report) {
    _ = writeln!(io::stdout(), "\n{}", serde_json::json!(report));
}

fn report_poses(question: u64, editor: &Editor) {
    let pose_of = |file: &OpenFile| {
        let (figure, rig) = (&file.figure, file.figure.rig());
        let moment = figure.clip().map(|clip| Moment { clip, time: editor.playback.time + figure.time_offset });
        let pose = pose_at(rig, moment, figure.edits());
        rig.free_joints().map(|joint| (rig.joints()[joint].name.clone(), pose[joint])).collect()
    };
    report(&Report::Poses { question, poses: editor.document().figures().iter().map(pose_of).collect() });
}

/// Runs the window until it is closed. It must be called on the main thread.
pub fn serve() {
    if let Err(error) = run() {
        report(&Report::Failed(error.to_string()));
    }
}

fn run() -> Result<()> {
    let mut first_line = String::new();
    io::stdin().read_line(&mut first_line)?;
    let (length, size): (usize, _) =
        serde_json::from_str(&first_line).map_err(|error| Error::new(error.to_string()))?;
    let mut scene = vec![0; length];
    io::stdin().read_exact(&mut scene)?;
    let mut startup = Startup::of_scene(OpeningScene::from_bytes(&scene)?)?;
    drop(scene);
    startup.size = size;

    let (mut app, event_loop) = host::prepare(startup, StoredPreferences::read())?;
    // Work that another window has left can wait for one that the user opens.
    app.interface.dialog = None;
    let proxy = app.proxy.clone();
    std::thread::spawn(move || take_orders(&proxy));
    let outcome = host::run_until_closed(&mut app, event_loop);
    report_poses(0, &app.editor);
    outcome
}

fn take_orders(proxy: &EventLoopProxy<Wake>) {
    let call = |call: Box<dyn FnOnce(&mut App) + Send>| _ = proxy.send_event(Wake::Call(call));
    call(Box::new(|app| {
        if app.display.is_some() {
            report(&Report::Opened);
        }
    }));
    // All that comes during a frame becomes one order.
    let waiting: Arc<Mutex<Option<Order>>> = Arc::default();
    for line in io::stdin().lock().lines().map_while(io::Result::ok) {
        let Ok(order) = serde_json::from_str(&line) else { continue };
        let mut slot = waiting.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = &mut *slot {
            earlier.add(order);
            continue;
        }
        *slot = Some(order);
        let waiting = waiting.clone();
        call(Box::new(move |app| {
            let order = waiting.lock().unwrap_or_else(PoisonError::into_inner).take();
            carry_out(order.unwrap_or_default(), app);
        }));
    }
}

fn carry_out(order: Order, app: &mut App) {
    for (figure, values) in &order.values {
        app.editor.edit_workspace(|workspace| workspace.open.set_from_script(*figure, values));
    }
    if let Some(question) = order.question {
        report_poses(question, &app.editor);
    }
    if order.closes {
        // The script gets the last poses, so only keys and changes to a rig are asked about.
        app.editor.edit_workspace(|workspace| workspace.open.hand_over_poses());
        app.interface.requests.push(Request::Quit);
    }
}
