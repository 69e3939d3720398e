//! The window's event loop. It sleeps until something changes.

mod backdrop;
mod display;
mod pacing;
mod preferences_file;
mod startup;
mod swapchain;
mod view_texture;

use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use self::display::Display;
use self::preferences_file::PreferencesFile;
use self::startup::Startup;
use super::cli::WindowArgs;
use super::values::ViewSettings;
use super::{Files, Finished};
use crate::editor::Editor;
use crate::ui::{Interface, Notice, Request};
use crate::{Error, Result};

/// A driver that has been reset works again on a new device. One that fails again within this time will not,
/// and the next adapter takes over.
const SHORTEST_RECOVERY: Duration = Duration::from_secs(10);

const NO_DISPLAY: &str = "there is no display to open a window on. \
    To draw a picture instead, run `skelview render FILE -o picture.png`; over SSH, connect with `ssh -X`";
const NO_LIBRARIES: &str = "the window system would not start. On Debian or Ubuntu, run \
    `sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1`. \
    With no display, use `skelview render FILE -o picture.png`";

/// What other threads send to the window.
enum Wake {
    Files(Finished),
    ScreenReader(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event)
    }
}

struct App {
    proxy: EventLoopProxy<Wake>,
    editor: Editor,
    interface: Interface,
    files: Files,
    preferences_file: PreferencesFile,
    /// When the graphics device last failed.
    last_loss: Option<Instant>,
    display: Option<Display>,
    /// When the last frame was drawn, if the clip was playing then.
    last_tick: Option<Instant>,
    failure: Option<Error>,
}

pub fn run(args: &WindowArgs) -> Result<()> {
    let view = ViewSettings::read(&args.view)?;
    let preferences_file = PreferencesFile::read();
    let startup = Startup::new(args, &view, preferences_file.stored.usual_body())?;
    #[cfg(unix)]
    super::signals::clean_up_on_signal()?;
    let event_loop = event_loop().map_err(|error| startup.failure().unwrap_or(error))?;
    let proxy = event_loop.create_proxy();
    // Sending fails only once the window has closed.
    let mut files = Files::new(move |finished| _ = proxy.send_event(Wake::Files(finished)));

    let mut interface = Interface::default();
    interface.preferences = preferences_file.stored.clone();
    if let Some(size) = view.size {
        interface.preferences.size = size;
        interface.preferences.is_maximized = false;
    }
    match (&args.input.linked_from, &args.input.paths()[..]) {
        (Some(path), _) | (None, [path]) => interface.preferences.add_recent(path, &args.input.options()?),
        (None, []) if args.input.example.is_none() && !interface.preferences.has_seen_hint => {
            interface.notice = Some(Notice::Welcome);
        }
        _ => {}
    }
    if let Some(home) = dirs::state_dir().or_else(dirs::data_local_dir) {
        files.recover_in(home.join("skelview").join("unsaved"), &mut interface);
    }
    let editor = startup.go_on(&mut files, &mut interface);

    let mut app = App {
        proxy: event_loop.create_proxy(),
        editor,
        interface,
        files,
        preferences_file,
        last_loss: None,
        display: None,
        last_tick: None,
        failure: None,
    };
    event_loop.run_app(&mut app).map_err(|error| Error::new(format!("the window system failed: {error}")))?;
    match app.failure {
        Some(error) if app.files.kept_work().is_some() => {
            Err(Error::new(format!("{error}. Your unsaved work will be offered back at the next start")))
        }
        Some(error) => Err(error),
        None => Ok(()),
    }
}

fn event_loop() -> Result<EventLoop<Wake>> {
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
    if let Ok(Ok(event_loop)) = built {
        return Ok(event_loop);
    }
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") {
        return Err(Error::new(format!("{NO_LIBRARIES}. If they are installed, check that DISPLAY is right")));
    }
    Err(Error::new(NO_DISPLAY))
}

impl App {
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(display) = &mut self.display else { return Ok(()) };
        let now = Instant::now();
        if let Some(last) = self.last_tick {
            let timeline = self.editor.timeline();
            self.editor.playback.advance((now - last).as_secs_f64(), timeline);
        }
        let wake = match display.draw(&mut self.editor, &mut self.interface) {
            Ok(wake) => wake,
            Err(error) => {
                self.restart_drawing(error)?;
                Some(now)
            }
        };
        self.preferences_file.keep(&self.interface.preferences, false);
        let is_moving = self.editor.playback.playing && self.editor.timeline().is_some();
        self.last_tick = if is_moving { Some(now) } else { None };
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.serve_requests(event_loop);
        Ok(())
    }

    fn restart_drawing(&mut self, cause: Error) -> Result<()> {
        // Unsaved work is kept first, as there may be no adapter left.
        self.files.serve(&mut self.editor, &mut self.interface);
        let Some(mut display) = self.display.take() else { return Err(cause) };
        let has_worked = display.has_presented();
        if !has_worked || self.last_loss.is_some_and(|last| last.elapsed() < SHORTEST_RECOVERY) {
            display.give_up_adapter(&cause);
            self.last_loss = None;
        } else {
            self.last_loss = Some(Instant::now());
        }
        self.adopt(display.restarted()?);
        if has_worked {
            // A large crowd is the likeliest cause.
            self.editor.edit(|file| file.figure.set_crowd(1))?;
            let adapter = &self.interface.graphics.adapter;
            let text = format!("Drawing was restarted on {adapter}, and your work is as it was. Before that, {cause}");
            self.interface.notice = Some(Notice::Failed(text));
        }
        Ok(())
    }

    fn adopt(&mut self, display: Display) {
        self.interface.set_graphics(display.graphics_in_use());
        self.display = Some(display);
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
        if let Some(display) = &self.display {
            display.window.request_redraw();
        }
    }

    fn stop_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure = Some(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            match Display::new(event_loop, &self.interface.preferences, self.proxy.clone()) {
                Ok(display) => self.adopt(display),
                Err(error) => self.stop_on_failure(event_loop, Err(error)),
            }
            self.request_redraw();
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        let finished = match wake {
            Wake::Files(finished) => finished,
            Wake::ScreenReader(event) => {
                if let Some(display) = &mut self.display {
                    display.take_screen_reader_event(event.window_event);
                }
                return;
            }
        };
        let before = self.editor.playback;
        self.files.finish(finished, &mut self.editor, &mut self.interface);
        if self.editor.playback != before {
            self.last_tick = None;
        }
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
            event => {
                if let Some(display) = &mut self.display {
                    display.take_event(&event);
                }
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.preferences_file.keep(&self.interface.preferences, true);
        // The surface and the clipboard must go before the connection to the display does.
        self.display = None;
    }
}
