//! The window on a desktop: its event loop, its frame, and the adapters that it can draw with.

use std::sync::Arc;

use egui_winit::accesskit_winit;
use winit::dpi::LogicalSize;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window};

use super::display::Display;
use super::startup::Startup;
use super::stored_preferences::StoredPreferences;
use super::swapchain::Swapchain;
use super::{App, Wake};
use crate::app::cli::WindowArgs;
use crate::render::{Adapters, Gpu};
use crate::ui::GraphicsInUse;
use crate::{Error, Result};

const NO_DISPLAY: &str = "there is no display to open a window on. \
    To draw a picture instead, run `skelview render FILE -o picture.png`; over SSH, connect with `ssh -X`";
const NO_LIBRARIES: &str = "the window system would not start. On Debian or Ubuntu, run \
    `sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1`. \
    With no display, use `skelview render FILE -o picture.png`";

pub fn run(args: &WindowArgs) -> Result<()> {
    let stored = StoredPreferences::read();
    let startup = Startup::new(args, stored.0.usual_body())?;
    let (mut app, event_loop) = prepare(startup, stored)?;
    run_until_closed(&mut app, event_loop)
}

pub(super) fn prepare(startup: Startup, stored: StoredPreferences) -> Result<(App, EventLoop<Wake>)> {
    #[cfg(unix)]
    crate::app::signals::clean_up_on_signal()?;
    let event_loop = event_loop().map_err(|error| startup.failure().unwrap_or(error))?;
    let graphics = Graphics::new(&event_loop)?;
    Ok((App::new(startup, stored, graphics, event_loop.create_proxy()), event_loop))
}

pub(super) fn run_until_closed(app: &mut App, event_loop: EventLoop<Wake>) -> Result<()> {
    event_loop.run_app(app).map_err(|error| Error::new(format!("the window system failed: {error}")))?;
    match app.failure.take() {
        Some(error) if app.files.has_kept_work() => {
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

pub(super) fn open_display(event_loop: &ActiveEventLoop, app: &mut App) -> Result<Display> {
    let preferences = &app.interface.preferences;
    let [width, height] = preferences.size;
    let icon = image::load_from_memory(include_bytes!("../../../assets/desktop/skelview.png"))
        .ok()
        .and_then(|image| Icon::from_rgba(image.to_rgba8().into_raw(), image.width(), image.height()).ok());
    let attributes = Window::default_attributes()
        .with_title("skelview")
        .with_inner_size(LogicalSize::new(width, height))
        .with_maximized(preferences.is_maximized)
        .with_window_icon(icon)
        // AccessKit must join a window before it is first shown.
        .with_visible(false)
        .with_min_inner_size(LogicalSize::new(320, 240));
    // A desktop finds the window's entry by this name, on X11 too.
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "skelview", "skelview");
    let window = event_loop
        .create_window(attributes)
        .map_err(|error| Error::new(format!("the window would not open: {error}")))?;
    let screen_reader = accesskit_winit::Adapter::with_event_loop_proxy(event_loop, &window, app.proxy.clone());
    window.set_visible(true);
    let mut display = Display::new(Arc::new(window), &mut app.graphics)?;
    display.egui.accesskit = Some(screen_reader);
    Ok(display)
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Call(Box::new(|app| {
            if let Some(display) = &mut app.display {
                take_screen_reader_event(display, event.window_event);
            }
        }))
    }
}

/// The tree of controls is built only while something is reading it.
fn take_screen_reader_event(display: &mut Display, event: accesskit_winit::WindowEvent) {
    match event {
        accesskit_winit::WindowEvent::InitialTreeRequested => display.set_read_aloud(true),
        accesskit_winit::WindowEvent::ActionRequested(request) => display.egui.on_accesskit_action_request(request),
        accesskit_winit::WindowEvent::AccessibilityDeactivated => display.set_read_aloud(false),
    }
}

pub(super) struct Graphics {
    instance: wgpu::Instance,
    adapters: Adapters,
}

impl Graphics {
    fn new(event_loop: &EventLoop<Wake>) -> Result<Self> {
        let display_handle = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display_handle));
        Ok(Self { adapters: Adapters::of(&instance)?, instance })
    }

    /// On a new device of the best adapter that works.
    pub fn start(&mut self, window: &Arc<Window>) -> Result<Swapchain> {
        self.adapters.start(|adapter| {
            Swapchain::new(&self.instance, window.clone(), |surface| Gpu::on_adapter(adapter, Some(surface)))
        })
    }

    /// The next start will be on the next adapter.
    pub fn give_up(&mut self, cause: &Error) {
        self.adapters.give_up(cause);
    }

    pub fn in_use(&self, gpu: &Gpu) -> GraphicsInUse {
        GraphicsInUse {
            adapter: gpu.description(),
            passed_over: self.adapters.failures(),
            has_fallen_to_software: self.adapters.has_fallen_to_software(),
        }
    }
}
