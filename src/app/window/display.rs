//! The window itself, its surface, and one frame of egui on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Icon, Window};

use super::backdrop::Backdrop;
use super::view_texture::ViewTexture;
use crate::editor::Editor;
use crate::lab::inset_size;
use crate::render::{Gpu, Overlay, OverlayPainter, Renderer};
use crate::ui::{Interface, Preferences, install_theme};
use crate::{Error, Result};

/// Where nothing waits for the screen, this keeps playback from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);
const RETRY: Duration = Duration::from_millis(100);
/// Not every system says when a hidden window comes back, so one that is playing looks this often.
const RETRY_WHILE_HIDDEN: Duration = Duration::from_millis(300);

pub struct Display {
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    /// The size that the surface is configured for, unless it must be configured again.
    configured: Option<[u32; 2]>,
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
        let mut display = Self::in_window(event_loop, Arc::new(window))?;
        display.egui.accesskit = Some(screen_reader);
        Ok(display)
    }

    /// The same window, on a new device.
    pub fn restarted(mut self, event_loop: &ActiveEventLoop) -> Result<Self> {
        let (window, screen_reader) = (self.window.clone(), self.egui.accesskit.take());
        let was_read = self.is_read_aloud;
        drop(self);
        let mut display = Self::in_window(event_loop, window)?;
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

    fn in_window(event_loop: &ActiveEventLoop, window: Arc<Window>) -> Result<Self> {
        let display_handle = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display_handle));
        let surface = instance.create_surface(window.clone()).map_err(|_| Gpu::no_driver())?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        // egui blends sRGB numbers, so the surface should not encode them again.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = egui_wgpu::preferred_framebuffer_format(&formats).map_err(|_| Gpu::no_driver())?;

        let context = egui::Context::default();
        install_theme(&context);
        let largest_texture = gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = Some(window.scale_factor() as f32);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, Some(largest_texture));
        let mut painter = OverlayPainter::new(&gpu, format);
        let renderer = Renderer::new(&gpu);
        let pictures = [ViewTexture::new(&gpu, &mut painter)?, ViewTexture::new(&gpu, &mut painter)?];
        Ok(Self {
            window,
            instance,
            surface,
            format,
            configured: None,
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
        if self.configured != Some(size) {
            interface.preferences.is_maximized = self.window.is_maximized();
            if !interface.preferences.is_maximized {
                interface.preferences.size =
                    self.window.inner_size().to_logical::<u32>(self.window.scale_factor()).into();
            }
        }
        self.gpu.check()?;
        let Some(frame) = self.acquire(size)? else { return Ok(Some(start + RETRY)) };

        interface.pictures = Some(self.pictures.each_ref().map(|picture| picture.id));
        let acquired = Instant::now();
        editor.pose();
        let (context, posed) = (self.egui.egui_ctx().clone(), Instant::now());
        let mut output = context.run_ui(self.take_input(), |ui| interface.show(ui, editor));
        self.egui.handle_platform_output(&self.window, output.platform_output);
        let backdrop = Backdrop::take(&mut output.shapes, &context, &self.pictures, &frame.texture);
        let mut overlay = Overlay::new(&context, output.shapes, output.textures_delta);
        let laid_out = Instant::now();
        self.pictures[0].timing = if interface.shows_times { Some(Default::default()) } else { None };
        let refine = self.draw_pictures(editor, interface);
        let drawn = Instant::now();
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
            let (pose, panels) = (timed.pose + (posed - acquired), laid_out - posed);
            let waits = (acquired - start) + drawn.elapsed();
            interface.times.add([pose, timed.upload, timed.draw, panels, waits], timed.stats);
        }
        self.set_title(editor);

        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let repaint = delay.and_then(|delay| start.checked_add(delay.max(SHORTEST_FRAME)));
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

    /// Nothing if the surface is not ready. It is mended for the next try.
    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        for _ in 0..2 {
            if self.configured != Some(size) {
                self.configured = if self.configure(size)? { Some(size) } else { None };
            }
            // wgpu panics at a surface that was never configured.
            if self.configured.is_none() {
                return Ok(None);
            }
            let texture = self.forgiving(|| self.surface.get_current_texture()).0;
            match texture {
                CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
                CurrentSurfaceTexture::Suboptimal(frame) => {
                    self.configured = None;
                    return Ok(Some(frame));
                }
                CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(None),
                CurrentSurfaceTexture::Outdated => self.configured = None,
                CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                    self.gpu.wait()?;
                    self.surface = self
                        .instance
                        .create_surface(self.window.clone())
                        .map_err(|error| Error::new(error.to_string()))?;
                    self.configured = None;
                }
            }
        }
        Ok(None)
    }

    /// While a window is resized or moved to another screen, calls on its surface can fail and then recover.
    /// Gives the call's result, and whether it went well.
    fn forgiving<T>(&self, call: impl FnOnce() -> T) -> (T, bool) {
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        (call(), pollster::block_on(scope.pop()).is_none())
    }

    /// False if the surface is not ready for it.
    fn configure(&self, size: [u32; 2]) -> Result<bool> {
        let [width, height] = size.map(|side| side.min(self.gpu.device.limits().max_texture_dimension_2d));
        let Some(usual) = self.surface.get_default_config(&self.gpu.adapter, width, height) else { return Ok(false) };
        let usage =
            usual.usage | (self.surface.get_capabilities(&self.gpu.adapter).usages & wgpu::TextureUsages::COPY_DST);
        let config = wgpu::SurfaceConfiguration {
            usage,
            format: self.format,
            present_mode: wgpu::PresentMode::AutoVsync,
            ..usual
        };
        let went_well = self.forgiving(|| self.surface.configure(&self.gpu.device, &config)).1;
        self.gpu.wait()?;
        Ok(went_well)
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
