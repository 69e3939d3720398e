//! The real window on a virtual screen, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use egui::{Pos2, Rect};
use image::RgbaImage;

use super::command::Folder;
use super::wait_for;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Window {
    app: Process,
    _server: Process,
    display: String,
    pub id: String,
    pub folder: Folder,
    _turn: MutexGuard<'static, ()>,
}

impl Window {
    pub fn open(folder: Folder, arguments: &str) -> Self {
        let command = folder.command(arguments);
        Self::start(folder, command).once_drawn()
    }

    /// Does not wait for the window to appear.
    pub fn start(folder: Folder, mut command: Command) -> Self {
        // Two software-rendered windows at once only slow each other.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24", "-fbdir"]).arg(folder.path(""));
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        // With no PATH, no file dialog can be found, so the window asks for paths itself.
        let app = Process(command.env("DISPLAY", &display).env("PATH", "").spawn().unwrap());
        Self { app, _server: server, display, id: String::new(), folder, _turn: turn }
    }

    /// It has its title once it has drawn a frame.
    pub fn once_drawn(mut self) -> Self {
        self.id = wait_for("the window", || self.xdotool("search --name .-.skelview").lines().next().map(String::from));
        self.xdotool(&format!("windowfocus --sync {}", self.id));
        self.wait_until_idle();
        self
    }

    pub fn close(self) -> Folder {
        self.folder
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        let output =
            command.args(arguments.split(' ')).env("DISPLAY", &self.display).output().expect("xdotool is needed");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn act(&self, arguments: &str) {
        self.xdotool(arguments);
        self.wait_until_idle();
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.id)).trim().to_owned()
    }

    pub fn drag(&self, from: Pos2, to: Pos2) {
        let move_to = |point: Pos2| format!("mousemove {} {}", point.x.round(), point.y.round());
        for action in [&move_to(from), "mousedown 1", &move_to(from.lerp(to, 0.5)), &move_to(to), "mouseup 1"] {
            self.act(action);
        }
    }

    pub fn answer_with_path(&self, path: &str) {
        self.act(&format!("type {path}"));
        self.act("key Return");
    }

    pub fn has_ended_well(&mut self) -> Option<bool> {
        self.app.0.try_wait().unwrap().map(|status| status.success())
    }

    /// The processor time of all its threads, in clock ticks.
    pub fn ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.app.0.id())).unwrap();
        stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// Waits until the window has used no processor time for a while, which is when it has finished drawing.
    pub fn wait_until_idle(&self) {
        let mut last = (self.ticks(), Instant::now());
        wait_for("the window to go idle", || {
            if self.ticks() != last.0 {
                last = (self.ticks(), Instant::now());
            }
            (last.1.elapsed() > Duration::from_millis(500)).then_some(())
        });
    }

    /// A part of the screen. Xvfb keeps it in an XWD file, whose last bytes are the pixels.
    pub fn screenshot(&self, rect: Rect) -> RgbaImage {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = &file[file.len() - 1280 * 720 * 4..];
        RgbaImage::from_fn(rect.width() as u32, rect.height() as u32, |x, y| {
            let at = 4 * ((rect.top() as u32 + y) * 1280 + rect.left() as u32 + x) as usize;
            [pixels[at + 2], pixels[at + 1], pixels[at], 255].into()
        })
    }
}
