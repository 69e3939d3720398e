//! The window's event loop. It sleeps until something changes.

mod backdrop;
mod display;
mod preferences_file;
mod view_texture;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::display::Display;
use self::preferences_file::PreferencesFile;
use super::cli::WindowArgs;
use super::files::FirstLoad;
use super::setup::Setup;
use super::values::{self, ViewSettings};
use super::{Files, Finished};
use crate::editor::Editor;
use crate::formats::{self, Progress};
use crate::rig::{Asset, OpenOptions};
use crate::scene::Layer;
use crate::ui::{Interface, Notice, Request};
use crate::{Error, ErrorKind, Result, limits};

const NO_DISPLAY: &str = "there is no display to open a window on. \
    To draw a picture instead, run `skelview render FILE -o picture.png`; over SSH, connect with `ssh -X`";
const NO_LIBRARIES: &str = "the window system would not start. On Debian or Ubuntu, run \
    `sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1`. \
    With no display, use `skelview render FILE -o picture.png`";

struct App {
    editor: Editor,
    interface: Interface,
    files: Files,
    memory: PreferencesFile,
    /// When the graphics device last failed.
    last_loss: Option<Instant>,
    display: Option<Display>,
    /// When the last frame was drawn, if the clip was playing then.
    last_tick: Option<Instant>,
    failure: Option<Error>,
}

pub fn run(args: &WindowArgs) -> Result<()> {
    let settings = ViewSettings::read(&args.view)?;
    let (options, progress, (sender, loaded)) = (args.input.options()?, Progress::default(), mpsc::channel());
    let (own_args, own_settings) = (args.clone(), settings.clone());
    let load: FirstLoad =
        Arc::new(move |options, progress| opening_editor(&own_args, options, &own_settings, progress));
    let files_given = formats::find_files(&args.input.paths())?;
    let first_file = files_given.first().cloned().unwrap_or_default();
    let many = Some(files_given).filter(|files| files.len() > 1);
    let outcome = if let Some(files) = &many {
        args.pose.refuse_for_many()?;
        super::unused_options::for_files(&options, files);
        super::unused_options::for_grid(&args.view, settings.layers);
        Some(formats::example("humanoid").map(Editor::new))
    } else {
        let (load, options, progress) = (load.clone(), options.clone(), progress.clone());
        std::thread::spawn(move || _ = sender.send(load(&options, &progress)));
        // Most files are read, or refused, before a window could open. The others are waited for in the window.
        loaded.recv_timeout(Duration::from_secs(1)).ok()
    };
    // The window can ask for a xacro file's arguments.
    let (ready, lacking) = match outcome {
        Some(Err(error)) if matches!(error.kind, ErrorKind::Arguments(_)) => (None, Some(error)),
        outcome => (outcome.transpose()?, None),
    };
    let start = if many.is_some() { values::shared_time(&args.pose)? } else { None };

    #[cfg(unix)]
    super::job::clean_up_on_signal()?;
    let event_loop = event_loop().map_err(|error| lacking.clone().unwrap_or(error))?;
    let proxy = event_loop.create_proxy();
    // Sending fails only once the window has closed.
    let mut files = Files::new(move |finished| _ = proxy.send_event(finished));
    let (mut interface, memory) = (Interface::default(), PreferencesFile::read());
    interface.preferences = memory.stored.clone();
    if args.view.size.is_some() {
        (interface.preferences.size, interface.preferences.is_maximized) = (settings.size, false);
    }
    if let [path] = &args.input.paths()[..] {
        interface.preferences.add_recent(path, &options);
    }
    if let Some(home) = dirs::state_dir().or_else(dirs::data_local_dir) {
        files.recover_in(home.join("skelview").join("unsaved"), &mut interface);
    }
    if ready.is_none() {
        let wait = move || match lacking {
            Some(error) => Err(error),
            None => loaded.recv().map_err(|error| Error::new(error.to_string()))?,
        };
        files.load_first((first_file, options), progress, wait, load, &mut interface);
    }
    let mut editor = ready.map_or_else(empty_editor, Ok)?;
    if let Some(paths) = many {
        files.open_gallery(args.input.paths(), paths, settings.overrides(&args.input)?, &mut editor);
        (editor.playback.time, editor.playback.playing) = (start.unwrap_or(0.0), start.is_none());
        (editor.layers, editor.background) = (settings.layers.unwrap_or(editor.layers), settings.background);
        editor.frame_with(settings.framing);
    }
    let mut app =
        App { editor, interface, files, memory, last_loss: None, display: None, last_tick: None, failure: None };
    event_loop.run_app(&mut app).map_err(|error| Error::new(format!("the window system failed: {error}")))?;
    let promise =
        if app.files.kept_work().is_some() { ". Your unsaved work will be offered back at the next start" } else { "" };
    app.failure.map_or(Ok(()), |error| Err(Error::new(format!("{error}{promise}"))))
}

fn empty_editor() -> Result<Editor> {
    let asset = formats::read("empty.toml".as_ref(), b"[[node]]\nname = \"origin\"")?;
    let mut editor = Editor::new(Asset { path: "no file".into(), inputs: Default::default(), ..asset });
    editor.layers = [Layer::Ground].into_iter().collect();
    Ok(editor)
}

fn opening_editor(
    args: &WindowArgs,
    options: &OpenOptions,
    settings: &ViewSettings,
    progress: &Progress,
) -> Result<Editor> {
    let mut setup = Setup::opened_with(&args.input, options, &args.pose, progress)?;
    setup.asset.decode_textures();
    limits::check_crowd(settings.figures, setup.asset.rig.nodes().len())?;
    let in_clip = setup.starts_in_clip(settings) || args.pose.names_a_clip();
    setup.reach(&args.pose, in_clip)?;
    let mut editor = Editor::new(setup.asset);
    editor.choose_clip(setup.clip.filter(|_| in_clip));
    if let Some(time) = setup.time {
        (editor.playback.time, editor.playback.playing) = (time, false);
    }
    editor.load_pose(setup.edits, setup.pose_file);
    editor.placement = editor.placement.overridden(settings.placement);
    (editor.figures, editor.background) = (settings.figures, settings.background);
    editor.layers = settings.layers.unwrap_or(editor.layers);
    editor.update_scene();
    editor.follow = editor.scene().stats().roams() && settings.framing.target.is_none();
    editor.frame_with(settings.framing);
    Ok(editor)
}

fn event_loop() -> Result<EventLoop<Finished>> {
    // winit panics where it cannot load the keyboard library.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let built = std::panic::catch_unwind(|| {
        let mut builder = EventLoop::with_user_event();
        // The default menu's Quit takes Cmd+Q, and ends the program with no question about unsaved work.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build()
    });
    std::panic::set_hook(usual_hook);
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    built.ok().and_then(|built| built.ok()).ok_or_else(|| {
        Error::new(if has_display {
            format!("{NO_LIBRARIES}. If they are installed, check that DISPLAY is right")
        } else {
            NO_DISPLAY.into()
        })
    })
}

impl App {
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(display) = &mut self.display else { return Ok(()) };
        let now = Instant::now();
        self.editor.advance(self.last_tick.map_or(0.0, |last| (now - last).as_secs_f64()));
        let wake = match display.draw(&mut self.editor, &mut self.interface) {
            // A driver that has been reset works again on a new device. One that fails again at once will not.
            Err(error) if self.last_loss.replace(now).is_none_or(|last| now - last > Duration::from_secs(10)) => {
                self.files.serve(&mut self.editor, &mut self.interface);
                self.display = self.display.take().map(|display| display.restarted(event_loop)).transpose()?;
                self.editor.figures = 1;
                self.interface.notice = Some(Notice::Failed(format!(
                    "Drawing was restarted, and your work is as it was. Before that, {error}"
                )));
                Some(now)
            }
            outcome => outcome?,
        };
        self.memory.keep(&self.interface.preferences, false);
        self.last_tick = self.editor.playback.playing.then_some(now);
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.serve_requests(event_loop);
        Ok(())
    }

    fn serve_requests(&mut self, event_loop: &ActiveEventLoop) {
        if self.files.serve(&mut self.editor, &mut self.interface) {
            self.request_redraw();
        }
        if self.files.may_exit {
            event_loop.exit();
        }
    }

    fn request_redraw(&self) {
        self.display.iter().for_each(|display| display.window.request_redraw());
    }

    fn stop_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure = Some(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Finished> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            let outcome =
                Display::new(event_loop, &self.interface.preferences).map(|display| self.display = Some(display));
            self.stop_on_failure(event_loop, outcome);
            self.request_redraw();
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, finished: Finished) {
        let before = self.editor.playback;
        self.files.finish(finished, &mut self.editor, &mut self.interface);
        self.last_tick.take_if(|_| self.editor.playback != before);
        self.serve_requests(event_loop);
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.redraw(event_loop);
                self.stop_on_failure(event_loop, outcome);
            }
            WindowEvent::CloseRequested => {
                self.interface.requests.push(Request::Quit);
                self.serve_requests(event_loop);
            }
            WindowEvent::Destroyed => event_loop.exit(),
            event => self.display.iter_mut().for_each(|display| display.take_event(&event)),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.memory.keep(&self.interface.preferences, true);
        // The surface and the clipboard must go before the connection to the display does.
        self.display = None;
    }
}
