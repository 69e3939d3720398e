//! The window's event loop. It sleeps until something changes.

mod backdrop;
mod display;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
pub mod host;
mod pacing;
#[cfg(not(target_family = "wasm"))]
pub mod scripted;
mod startup;
mod stored_preferences;
mod swapchain;
mod view_texture;

use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::WindowId;

use self::display::Display;
use self::host::Graphics;
use self::startup::Startup;
use self::stored_preferences::StoredPreferences;
use super::system::WorkStore;
use super::{Files, Finished};
use crate::editor::Editor;
use crate::ui::{Interface, Notice, Request};
use crate::{Error, Result};

/// A driver that has been reset works again on a new device. One that fails again within this time will not,
/// and the next adapter takes over.
const SHORTEST_RECOVERY: Duration = Duration::from_secs(10);

/// What other threads, and the page around the viewer, send to the window.
#[allow(clippy::large_enum_variant, reason = "few are ever waiting")]
enum Wake {
    Files(Finished),
    Call(Box<dyn FnOnce(&mut App) + Send>),
}

struct App {
    proxy: EventLoopProxy<Wake>,
    editor: Editor,
    interface: Interface,
    files: Files,
    stored_preferences: StoredPreferences,
    graphics: Graphics,
    /// When the graphics device last failed.
    last_loss: Option<Instant>,
    display: Option<Display>,
    /// When the last frame was drawn, if the clip was playing then.
    last_tick: Option<Instant>,
    failure: Option<Error>,
}

impl App {
    fn new(startup: Startup, stored: StoredPreferences, graphics: Graphics, proxy: EventLoopProxy<Wake>) -> Self {
        let for_files = proxy.clone();
        // Sending fails only once the window has closed.
        let mut files = Files::new(move |finished| _ = for_files.send_event(Wake::Files(finished)));
        let mut interface = Interface::default();
        interface.preferences = stored.0.clone();
        if let Some(store) = WorkStore::usual() {
            files.recover_in(store, &mut interface);
        }
        let editor = startup.go_on(&mut files, &mut interface);
        Self {
            proxy,
            editor,
            interface,
            files,
            stored_preferences: stored,
            graphics,
            last_loss: None,
            display: None,
            last_tick: None,
            failure: None,
        }
    }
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
        self.stored_preferences.keep(&self.interface.preferences, false);
        let is_moving = self.editor.playback.playing && self.editor.timeline().is_some();
        self.last_tick = if is_moving { Some(now) } else { None };
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.serve_requests(event_loop);
        Ok(())
    }

    fn restart_drawing(&mut self, cause: Error) -> Result<()> {
        // Unsaved work is kept first, as there may be no adapter left.
        self.files.serve(&mut self.editor, &mut self.interface);
        let Some(display) = self.display.take() else { return Err(cause) };
        let has_worked = display.has_presented();
        if !has_worked || self.last_loss.is_some_and(|last| last.elapsed() < SHORTEST_RECOVERY) {
            self.graphics.give_up(&cause);
            self.last_loss = None;
        } else {
            self.last_loss = Some(Instant::now());
        }
        let display = display.restarted(&mut self.graphics)?;
        self.adopt(display);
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
        self.interface.set_graphics(self.graphics.in_use(display.gpu()));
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
            match host::open_display(event_loop, self) {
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
        let before = self.editor.playback;
        match wake {
            Wake::Files(finished) => self.files.finish(finished, &mut self.editor, &mut self.interface),
            Wake::Call(call) => call(self),
        }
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
        self.stored_preferences.keep(&self.interface.preferences, true);
        // The surface and the clipboard must go before the connection to the display does.
        self.display = None;
        #[cfg(target_family = "wasm")]
        host::show_failure(self.failure.as_ref());
    }
}
