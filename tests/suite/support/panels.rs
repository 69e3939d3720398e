//! The panels with no window and no GPU, driven by label.

use std::sync::mpsc::{Receiver, channel};

use egui::{Event, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use skelview::app::{Files, Finished};
use skelview::editor::{Editor, OpenDocument, OpenFile};
use skelview::rig::Asset;
use skelview::ui::{Interface, install_theme};

pub struct Panels(pub Harness<'static, (Editor, Interface)>, Files, Receiver<Finished>);

impl Panels {
    /// In a window of 1280×720.
    pub fn new(asset: Asset) -> Self {
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).with_context_setup(install_theme);
        let state = (Editor::new(asset), Interface::default());
        let harness = builder.build_ui_state(|ui, (editor, interface)| interface.show(ui, editor), state);
        let (sender, news) = channel();
        let mut panels = Self(harness, Files::new(move |finished| _ = sender.send(finished)), news);
        panels.settle();
        panels
    }

    pub fn example(name: &str) -> Self {
        Self::new(skelview::formats::example(name).unwrap())
    }

    pub fn editor(&mut self) -> &mut Editor {
        &mut self.0.state_mut().0
    }

    pub fn interface(&mut self) -> &mut Interface {
        &mut self.0.state_mut().1
    }

    /// In place of what is open.
    pub fn open(&mut self, asset: Asset) {
        self.editor().edit_workspace(|workspace| workspace.replace(OpenDocument::of(OpenFile::of_asset(asset))));
    }

    /// Opens files and folders, and waits until each has been read or has failed.
    pub fn open_several(&mut self, paths: Vec<std::path::PathBuf>) {
        self.request(skelview::ui::Request::OpenAll(paths));
        self.serve_until(|panels| {
            let open = &panels.editor().workspace().open;
            open.document().shows_several() && !open.is_loading()
        });
    }

    /// Lets some seconds pass.
    pub fn advance(&mut self, seconds: f64) {
        let timeline = self.editor().timeline();
        self.editor().playback.advance(seconds, timeline);
    }

    /// Where a point of the world is in the window.
    pub fn place_of(&mut self, point: skelview::glam::DVec3) -> Pos2 {
        let pixel = self.editor().view().pixel(point).unwrap();
        self.rect("Viewport").min + egui::vec2(pixel.x as f32, pixel.y as f32)
    }

    pub fn recover_in(&mut self, home: std::path::PathBuf) {
        self.1.recover_in(home, &mut self.0.state_mut().1);
        self.settle();
    }

    pub fn settle(&mut self) {
        self.0.run_steps(4);
    }

    /// Does what the window does between frames. True if it would close.
    pub fn serve(&mut self) -> bool {
        let (editor, interface) = self.0.state_mut();
        for finished in self.2.try_iter() {
            self.1.finish(finished, editor, interface);
        }
        self.1.serve(editor, interface);
        self.settle();
        self.1.may_exit
    }

    #[track_caller]
    pub fn serve_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        super::wait_for("the panels", || {
            self.serve();
            is_done(self).then_some(())
        });
    }

    #[track_caller]
    pub fn value(&self, label: &str) -> String {
        self.find(label).value().unwrap()
    }

    /// What a click on a button puts on the clipboard.
    #[track_caller]
    pub fn copied_by(&mut self, label: &str) -> String {
        self.find(label).click_accesskit();
        self.0.step();
        match &self.0.output().platform_output.commands[..] {
            [egui::OutputCommand::CopyText(text)] => text.clone(),
            other => panic!("nothing was copied: {other:?}"),
        }
    }

    /// The last is the one on top, where a menu repeats a name.
    #[track_caller]
    fn find<'a>(&'a self, label: &'a str) -> egui_kittest::Node<'a> {
        let Some(node) = self.0.query_all_by_label(label).last() else { panic!("nothing is labelled {label:?}") };
        node
    }

    pub fn has(&self, label: &str) -> bool {
        self.0.query_all_by_label(label).next().is_some()
    }

    /// Whether some label holds this text.
    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Serves a request as the window would.
    pub fn request(&mut self, request: skelview::ui::Request) {
        self.interface().requests.push(request);
        self.serve();
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> egui::Rect {
        self.find(label).rect()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.find(label).click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: egui::Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn key(&mut self, key: egui::Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Replaces the contents of a text or number box.
    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.start_typing(label, text);
        self.key(egui::Key::Enter);
    }

    #[track_caller]
    pub fn start_typing(&mut self, label: &str, text: &str) {
        self.find(label).focus();
        self.settle();
        self.press(Modifiers::COMMAND, egui::Key::A);
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.0.hover_at(pos);
        self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.0.step();
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2, button: PointerButton) {
        self.button(from, button, true);
        for share in [0.25, 0.5, 1.0] {
            self.0.hover_at(from + by * share);
            self.0.step();
        }
        self.button(from + by, button, false);
        self.settle();
    }

    pub fn joint(&mut self, name: &str) -> f64 {
        let editor = self.editor();
        editor.posed().pose()[editor.rig().find_joint(name).unwrap()]
    }
}
