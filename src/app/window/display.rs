//! The window itself, its surface, and one frame of egui on it.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use super::backdrop::Backdrop;
use super::host::Graphics;
use super::pacing::FrameFloor;
use super::swapchain::Swapchain;
use super::view_texture::ViewTexture;
use crate::Result;
use crate::editor::Editor;
use crate::lab::inset_size;
use crate::render::{Gpu, Overlay, OverlayPainter, Renderer};
use crate::ui::{Interface, install_theme};

const RETRY: Duration = Duration::from_millis(100);
/// Not every system says when a hidden window comes back, so one that is playing looks this often.
const RETRY_WHILE_HIDDEN: Duration = Duration::from_millis(300);

pub struct Display {
    pub window: Arc<Window>,
    pub egui: egui_winit::State,
    swapchain: Swapchain,
    frame_floor: FrameFloor,
    is_hidden: bool,
    is_read_aloud: bool,
    title: String,
    gpu: Gpu,
    painter: OverlayPainter,
    renderer: Renderer,
    /// The viewport, and the lab's second view.
    pictures: [ViewTexture; 2],
}

impl Display {
    pub fn new(window: Arc<Window>, graphics: &mut Graphics) -> Result<Self> {
        let swapchain = graphics.start(&window)?;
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

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// False until the adapter has put a frame on the screen.
    pub fn has_presented(&self) -> bool {
        self.swapchain.has_presented()
    }

    /// The same window, on a new device.
    pub fn restarted(self, graphics: &mut Graphics) -> Result<Self> {
        // The rest of it is dropped with this block, since a window can have only one swapchain.
        let (window, old_input, was_read) = {
            let old = self;
            (old.window, old.egui, old.is_read_aloud)
        };
        let mut display = Self::new(window, graphics)?;
        display.take_over_screen_reader(old_input);
        display.set_read_aloud(was_read);
        Ok(display)
    }

    #[cfg_attr(target_family = "wasm", expect(unused_variables, reason = "a canvas has no screen reader"))]
    fn take_over_screen_reader(&mut self, old_input: egui_winit::State) {
        #[cfg(not(target_family = "wasm"))]
        {
            self.egui.accesskit = old_input.accesskit;
        }
    }

    pub fn set_read_aloud(&mut self, is_read_aloud: bool) {
        self.is_read_aloud = is_read_aloud;
        if is_read_aloud {
            self.egui.egui_ctx().enable_accesskit();
        } else {
            self.egui.egui_ctx().disable_accesskit();
        }
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        #[cfg(target_family = "wasm")]
        let event = &super::host::as_on_a_desktop(event.clone());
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
        #[cfg(target_family = "wasm")]
        super::host::serve_output(&output.platform_output, interface);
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
            #[cfg(target_family = "wasm")]
            crate::app::system::page::set_title(&title);
            self.title = title;
        }
    }
}
