//! The window itself, its surface, and one frame of egui on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Icon, Window};

use super::backdrop::Backdrop;
use super::pacing::FrameFloor;
use super::swapchain::Swapchain;
use super::view_texture::ViewTexture;
use crate::editor::Editor;
use crate::lab::inset_size;
use crate::render::{Adapters, Gpu, Overlay, OverlayPainter, Renderer};
use crate::ui::{GraphicsInUse, Interface, Preferences, install_theme};
use crate::{Error, Result};

const RETRY: Duration = Duration::from_millis(100);
/// Not every system says when a hidden window comes back, so one that is playing looks this often.
const RETRY_WHILE_HIDDEN: Duration = Duration::from_millis(300);

pub struct Display {
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    adapters: Adapters,
    swapchain: Swapchain,
    frame_floor: FrameFloor,
    is_hidden: bool,
    is_read_aloud: bool,
    title: String,
    gpu: Gpu,
    egui: egui_winit::State,
    painter: OverlayPainter,
    renderer: Renderer,
    /// The viewport, and the lab's second view.
    pictures: [ViewTexture; 2],
}

impl Display {
    /// A screen reader's events go to `proxy`.
    pub fn new<T: From<accesskit_winit::Event> + Send>(
        event_loop: &ActiveEventLoop,
        preferences: &Preferences,
        proxy: EventLoopProxy<T>,
    ) -> Result<Self> {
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
        let screen_reader = accesskit_winit::Adapter::with_event_loop_proxy(event_loop, &window, proxy);
        window.set_visible(true);
        let display_handle = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display_handle));
        let adapters = Adapters::of(&instance)?;
        let mut display = Self::in_window(Arc::new(window), instance, adapters)?;
        display.egui.accesskit = Some(screen_reader);
        Ok(display)
    }

    pub fn graphics_in_use(&self) -> GraphicsInUse {
        GraphicsInUse {
            adapter: self.gpu.description(),
            passed_over: self.adapters.failures(),
            has_fallen_to_software: self.adapters.has_fallen_to_software(),
        }
    }

    /// False until the adapter has put a frame on the screen.
    pub fn has_presented(&self) -> bool {
        self.swapchain.has_presented()
    }

    /// A restart will then be on the next adapter.
    pub fn give_up_adapter(&mut self, cause: &Error) {
        self.adapters.give_up(cause);
    }

    /// The same window, on a new device.
    pub fn restarted(mut self) -> Result<Self> {
        let (window, screen_reader) = (self.window.clone(), self.egui.accesskit.take());
        let (instance, adapters, was_read) = (self.instance.clone(), self.adapters.clone(), self.is_read_aloud);
        // A window can have only one swapchain.
        drop(self);
        let mut display = Self::in_window(window, instance, adapters)?;
        display.egui.accesskit = screen_reader;
        if was_read {
            display.take_screen_reader_event(accesskit_winit::WindowEvent::InitialTreeRequested);
        }
        Ok(display)
    }

    /// The tree of controls is built only while something is reading it.
    pub fn take_screen_reader_event(&mut self, event: accesskit_winit::WindowEvent) {
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => {
                self.is_read_aloud = true;
                self.egui.egui_ctx().enable_accesskit();
            }
            accesskit_winit::WindowEvent::ActionRequested(request) => self.egui.on_accesskit_action_request(request),
            accesskit_winit::WindowEvent::AccessibilityDeactivated => {
                self.is_read_aloud = false;
                self.egui.egui_ctx().disable_accesskit();
            }
        }
        self.window.request_redraw();
    }

    fn in_window(window: Arc<Window>, instance: wgpu::Instance, mut adapters: Adapters) -> Result<Self> {
        let swapchain = adapters.start(|adapter| Swapchain::new(&instance, adapter, window.clone()))?;
        let gpu = swapchain.gpu().clone();

        let context = egui::Context::default();
        install_theme(&context);
        let largest_texture = gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = Some(window.scale_factor() as f32);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, Some(largest_texture));
        let mut painter = OverlayPainter::new(&gpu, swapchain.format);
        let renderer = Renderer::new(&gpu);
        let pictures = [ViewTexture::new(&gpu, &mut painter)?, ViewTexture::new(&gpu, &mut painter)?];
        Ok(Self {
            window,
            instance,
            adapters,
            swapchain,
            frame_floor: FrameFloor::default(),
            is_hidden: false,
            is_read_aloud: false,
            title: String::new(),
            gpu,
            egui,
            painter,
            renderer,
            pictures,
        })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if let WindowEvent::Occluded(is_hidden) = *event {
            self.is_hidden = is_hidden;
        }
        if self.egui.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Draws one frame, and returns when the next is due, if one is.
    pub fn draw(&mut self, editor: &mut Editor, interface: &mut Interface) -> Result<Option<Instant>> {
        self.gpu.clone().guarded(|| self.draw_frame(editor, interface))
    }

    fn draw_frame(&mut self, editor: &mut Editor, interface: &mut Interface) -> Result<Option<Instant>> {
        let start = Instant::now();
        let size: [u32; 2] = self.window.inner_size().into();
        if self.is_hidden || size.contains(&0) || self.window.is_minimized() == Some(true) {
            return Ok(if editor.playback.playing { Some(start + RETRY_WHILE_HIDDEN) } else { None });
        }
        if !self.swapchain.is_configured_for(size) {
            interface.preferences.is_maximized = self.window.is_maximized();
            if !interface.preferences.is_maximized {
                interface.preferences.size =
                    self.window.inner_size().to_logical::<u32>(self.window.scale_factor()).into();
            }
        }
        self.gpu.check()?;
        let Some(frame) = self.swapchain.acquire(size)? else { return Ok(Some(start + RETRY)) };

        interface.pictures = Some(self.pictures.each_ref().map(|picture| picture.id));
        let acquired = Instant::now();
        editor.pose();
        let (context, posed) = (self.egui.egui_ctx().clone(), Instant::now());
        let mut output = context.run_ui(self.take_input(), |ui| interface.show(ui, editor));
        self.egui.handle_platform_output(&self.window, output.platform_output);
        let laid_out = Instant::now();
        self.pictures[0].set_timed(interface.shows_times);
        let refine = self.draw_pictures(editor, interface);
        let drawn = Instant::now();
        let backdrop = Backdrop::take(&mut output.shapes, &context, &self.pictures, &frame.texture);
        let mut overlay = Overlay::new(&context, output.shapes, output.textures_delta);
        let tessellated = Instant::now();
        let view = frame.texture.create_view(&Default::default());
        backdrop.draw(&self.gpu, &self.pictures, &view);
        self.painter.paint(&mut overlay, &view)?;
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.gpu.check()?;
        if let Some(timed) = self.pictures[0].timing
            && timed.stats.draw_calls > 0
        {
            self.gpu.wait()?;
            let (pose, panels) = (timed.pose + (posed - acquired), (laid_out - posed) + (tessellated - drawn));
            let waits = (acquired - start) + tessellated.elapsed();
            let level = self.pictures[0].level;
            interface.times.add([pose, timed.upload, timed.draw, panels, waits], timed.stats);
            interface.times.drawn_at = Some((level.quality, level.scale));
        }
        self.set_title(editor);

        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let floor = self.frame_floor.of(&self.window, start);
        let repaint = delay.and_then(|delay| start.checked_add(delay.max(floor)));
        Ok(repaint.into_iter().chain(refine?).min())
    }

    /// A slider misses a tap that starts and ends in one frame, so the release and what follows wait for the next.
    fn take_input(&mut self) -> egui::RawInput {
        let mut input = self.egui.take_egui_input(&self.window);
        let is_press = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: true, .. });
        let is_release = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: false, .. });
        if let Some(press) = input.events.iter().position(is_press)
            && let Some(events_between) = input.events[press..].iter().position(is_release)
        {
            let release = press + events_between;
            self.egui.egui_input_mut().events = input.events.split_off(release);
            self.window.request_redraw();
        }
        input
    }

    fn draw_pictures(&mut self, editor: &Editor, interface: &Interface) -> Result<Option<Instant>> {
        let [main, second] = &mut self.pictures;
        let (renderer, painter) = (&mut self.renderer, &mut self.painter);
        let size = if interface.outside.is_some() { inset_size(editor.viewport.size) } else { editor.viewport.size };
        let mut refine_times = Vec::from_iter(main.update(editor.render_scene(), size, renderer, painter)?);
        if let Some(outside) = &interface.outside {
            let scene = outside.render_scene(editor.render_scene());
            refine_times.extend(second.update(scene, outside.observer.size, renderer, painter)?);
        }
        Ok(refine_times.into_iter().min())
    }

    fn set_title(&mut self, editor: &Editor) {
        let open = &editor.workspace().open;
        let mark = if open.is_unsaved() { "*" } else { "" };
        let title = format!("{}{mark} - skelview", crate::words::printable(&open.title()));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}
