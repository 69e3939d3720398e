//! The window in a browser: a canvas, its device, and what the page's scripts can ask of it.

use std::cell::OnceCell;
use std::sync::Arc;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use winit::event::{DeviceId, Touch, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::Window;

use super::display::Display;
use super::startup::Startup;
use super::stored_preferences::StoredPreferences;
use super::swapchain::Swapchain;
use super::{App, Wake};
use crate::app::address::Address;
use crate::app::system::{files_to_open, page};
use crate::app::{console, opening};
use crate::error::bail;
use crate::output::opening::OpeningScene;
use crate::render::Gpu;
use crate::ui::{Dialog, GraphicsInUse, Interface, Notice, Request};
use crate::{Error, Result, formats};

/// Each round fetches the files that those of the round before have named.
const MOST_FETCHING_ROUNDS: usize = 200;

thread_local! {
    static PROXY: OnceCell<EventLoopProxy<Wake>> = const { OnceCell::new() };
}

/// Starts the viewer on a page's own `scene`, or else on what the address's `names` and `values` ask for.
#[wasm_bindgen]
pub async fn start(canvas: HtmlCanvasElement, scene: Option<Vec<u8>>, names: Vec<String>, values: Vec<String>) {
    std::panic::set_hook(Box::new(|panic| page::fail(&format!("skelview has met a fault, and has stopped: {panic}"))));
    if let Err(error) = run(canvas, scene, names.into_iter().zip(values).collect()).await {
        page::fail(&error.to_string());
    }
}

async fn run(canvas: HtmlCanvasElement, scene: Option<Vec<u8>>, query: Vec<(String, String)>) -> Result<()> {
    let graphics = Graphics::new(canvas).await?;
    let (startup, notice) = match scene {
        Some(bytes) => (Startup::of_scene(OpeningScene::from_bytes(&bytes)?)?, None),
        None => match open_address(&query).await {
            Ok(opened) => opened,
            Err(error) => {
                let notice = Notice::Failed(format!("This address cannot be opened: {error}"));
                (Startup::new(&Address::default().args()?, None)?, Some(notice))
            }
        },
    };
    let event_loop = EventLoop::with_user_event().build().map_err(|error| Error::new(error.to_string()))?;
    let mut app = App::new(startup, StoredPreferences::read(), graphics, event_loop.create_proxy());
    if notice.is_some() || page::is_embedded() {
        app.interface.notice = notice;
    }
    PROXY.with(|proxy| _ = proxy.set(app.proxy.clone()));
    event_loop.spawn_app(app);
    Ok(())
}

/// A reader cannot wait for a download, so the files are read again until they name nothing more that the site has.
async fn open_address(query: &[(String, String)]) -> Result<(Startup, Option<Notice>)> {
    let address = Address::read(query)?;
    for _ in 0..MOST_FETCHING_ROUNDS {
        let (outcome, warnings) = console::collecting(|| {
            let args = address.args()?;
            if args.input.paths().len() > 1 {
                // The window reads several files later, when it is too late to fetch for them.
                let (files, _, load) = opening::load_options(&args, None)?;
                for (index, file) in files.iter().enumerate() {
                    load.load_or_failed(file, index, &formats::Loader::default());
                }
            }
            Startup::new(&args, None)
        });
        if page::fetch_missing().await.is_truthy() {
            continue;
        }
        // Those that start with a file's path are in its load report, which the window shows.
        let site = page::path_from_address("/").unwrap_or_default();
        let of_options = warnings.into_iter().filter(|warning| site.is_empty() || !warning.starts_with(&site));
        let notes: Vec<String> = address.unknown.iter().cloned().chain(of_options).collect();
        return Ok((outcome?, if notes.is_empty() { None } else { Some(Notice::Report(notes.join("\n"))) }));
    }
    bail!(kind: PastLimit, "its files name one another past the limit of {MOST_FETCHING_ROUNDS} in a chain")
}

fn call(call: impl FnOnce(&mut App) + Send + 'static) {
    if let Some(proxy) = PROXY.with(|proxy| proxy.get().cloned()) {
        _ = proxy.send_event(Wake::Call(Box::new(call)));
    }
}

fn with_input(change: impl FnOnce(&mut egui::RawInput) + Send + 'static) {
    call(|app| {
        if let Some(display) = &mut app.display {
            change(display.egui.egui_input_mut());
        }
    });
}

#[wasm_bindgen(js_name = openDropped)]
pub fn open_dropped(paths: Vec<String>, adds: bool) {
    let paths = files_to_open(paths);
    call(move |app| app.interface.requests.push(if adds { Request::Add(paths) } else { Request::Drop(paths) }));
}

#[wasm_bindgen(js_name = setFilesHovering)]
pub fn set_files_hovering(are_hovering: bool) {
    with_input(move |input| input.hovered_files = vec![Default::default(); usize::from(are_hovering)]);
}

#[wasm_bindgen]
pub fn paste(text: String) {
    with_input(|input| input.events.push(egui::Event::Paste(text)));
}

/// Replaces the text of the box that has the keyboard, and enters it.
#[wasm_bindgen(js_name = enterText)]
pub fn enter_text(text: String) {
    let stroke = |key, modifiers| {
        [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    with_input(move |input| {
        input.focused = true;
        input.events.extend(stroke(egui::Key::A, egui::Modifiers::COMMAND));
        input.events.push(egui::Event::Text(text));
        input.events.extend(stroke(egui::Key::Enter, egui::Modifiers::NONE));
    });
}

#[wasm_bindgen(js_name = setJoints)]
pub fn set_joints(figure: usize, names: Vec<String>, values: Vec<f64>) {
    let values = names.into_iter().zip(values).collect();
    call(move |app| app.editor.edit_workspace(|workspace| workspace.open.set_from_script(figure, &values)));
}

#[wasm_bindgen]
pub fn complain(text: String) {
    call(|app| app.interface.notice = Some(Notice::Failed(text)));
}

pub(super) fn open_display(event_loop: &ActiveEventLoop, app: &mut App) -> Result<Display> {
    // Taking the keyboard would scroll the page that a figure is embedded in.
    let attributes =
        Window::default_attributes().with_canvas(Some(app.graphics.canvas.clone())).with_active(!page::is_embedded());
    let window = event_loop.create_window(attributes).map_err(|error| Error::new(error.to_string()))?;
    Display::new(Arc::new(window), &mut app.graphics)
}

/// Some events come from a browser in a form that egui does not expect.
pub(super) fn as_on_a_desktop(event: WindowEvent) -> WindowEvent {
    match event {
        // Each finger comes as a device of its own, and a gesture takes two fingers of one device.
        WindowEvent::Touch(touch) => WindowEvent::Touch(Touch { device_id: DeviceId::dummy(), ..touch }),
        // Only Ctrl would be the key of commands, and not a Mac's Cmd.
        WindowEvent::ModifiersChanged(keys) if keys.state().super_key() => {
            WindowEvent::ModifiersChanged(((keys.state() - ModifiersState::SUPER) | ModifiersState::CONTROL).into())
        }
        event => event,
    }
}

/// What a frame asks of the browser, that winit does not pass on.
pub(super) fn serve_output(output: &egui::PlatformOutput, interface: &Interface) {
    page::say(match (&interface.dialog, &interface.notice) {
        (Some(Dialog::Question { text, .. }), _) => text,
        (_, Some(Notice::Done(text) | Notice::Offer(text, _) | Notice::Report(text) | Notice::Failed(text))) => text,
        _ => "",
    });
    for command in &output.commands {
        if let egui::OutputCommand::CopyText(text) = command {
            page::copy(text);
        }
    }
    page::set_typing(output.ime.is_some());
}

pub(super) fn show_failure(failure: Option<&Error>) {
    page::fail(&failure.map_or("skelview has stopped.".into(), Error::to_string));
}

pub(super) struct Graphics {
    canvas: HtmlCanvasElement,
    instance: wgpu::Instance,
    /// A device cannot be started between two frames, so there is just this one.
    gpu: Option<Gpu>,
    /// Why that was given up.
    fault: String,
}

impl Graphics {
    async fn new(canvas: HtmlCanvasElement) -> Result<Self> {
        // A canvas keeps its first kind of context, so WebGPU is tried without it.
        let (instance, gpu) = match Gpu::in_browser(wgpu::Backends::BROWSER_WEBGPU, None).await {
            Ok(started) => started,
            Err(first) => {
                let target = wgpu::SurfaceTarget::Canvas(canvas.clone());
                Gpu::in_browser(wgpu::Backends::GL, Some(target)).await.map_err(|second| {
                    Error::new(format!(
                        "skelview needs WebGPU or WebGL2, and this browser gives neither. Turn on hardware \
                         acceleration in its settings, or try another browser.\nWebGPU: {first}. WebGL2: {second}."
                    ))
                })?
            }
        };
        Ok(Self { canvas, instance, gpu: Some(gpu), fault: String::new() })
    }

    pub fn start(&mut self, window: &Arc<Window>) -> Result<Swapchain> {
        let Some(gpu) = self.gpu.take() else {
            bail!("The browser has taken the graphics device away.\n{}", self.fault);
        };
        Swapchain::new(&self.instance, window.clone(), |_| Ok(gpu))
    }

    pub fn give_up(&mut self, cause: &Error) {
        self.fault = cause.to_string();
    }

    pub fn in_use(&self, gpu: &Gpu) -> GraphicsInUse {
        // So many browsers have only WebGL2 that it is no news.
        GraphicsInUse { adapter: gpu.description(), passed_over: Vec::new(), has_fallen_to_software: false }
    }
}
