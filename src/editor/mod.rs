//! The state of the window, and the actions on it. Nothing here reads a clock, a file or a device.

mod build;
mod command_line;
mod control;
mod derived;
mod gizmo;
mod history;
mod keying;
mod lab;
mod open_document;
mod open_file;
mod picture;
mod playback;
mod pose_context;
mod pose_tool;
mod posing;
mod recovery;
mod reloading;
mod revision;
mod selection;
mod transitions;
mod viewport;
mod workspace;

pub use build::{BuildTool, Handle, HandleMode, Target};
pub use command_line::{command_line, named_options};
pub use control::Control;
pub use open_document::{NamedValues, OpenDocument};
pub use open_file::OpenFile;
pub use playback::{Playback, Timeline};
pub use pose_context::Hover;
pub use pose_tool::{Grip, PoseTool};
pub use recovery::{UnsavedWork, WorkVersion};
pub use selection::Selection;
pub use viewport::Viewport;
pub use workspace::Workspace;

use self::derived::Derived;
use self::transitions::Transitions;
use crate::lab::Lab;
use crate::rig::{Asset, Rig};
use crate::scene::{Document, Figure, PosedRig, Scene};

/// The public parts may be changed freely, and [`refresh`](Self::refresh) then brings the scene in line with them.
/// The figures change only through [`edit`](Self::edit) and [`edit_workspace`](Self::edit_workspace).
pub struct Editor {
    pub playback: Playback,
    pub viewport: Viewport,
    pub selection: Selection,
    pub pose_tool: PoseTool,
    pub lab: Lab,
    pub build: BuildTool,
    workspace: Workspace,
    derived: Derived,
    transitions: Transitions,
}

impl Editor {
    /// Opens `asset` as a drop would.
    pub fn new(asset: Asset) -> Self {
        Self::of_document(OpenDocument::of(OpenFile::of_asset(asset)))
    }

    pub fn of_document(open: OpenDocument) -> Self {
        let mut editor = Self {
            playback: Playback::default(),
            viewport: Viewport::default(),
            selection: Selection::default(),
            pose_tool: PoseTool::default(),
            lab: Lab::default(),
            build: BuildTool::default(),
            derived: Derived::new(&open),
            workspace: Workspace::new(open),
            transitions: Transitions::default(),
        };
        editor.derive();
        editor
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn document(&self) -> &Document<OpenFile> {
        self.workspace.open.document()
    }

    /// The file that the panels and the tools act on.
    pub fn file(&self) -> &OpenFile {
        self.workspace.open.file()
    }

    /// That file's figure.
    pub fn figure(&self) -> &Figure {
        &self.file().figure
    }

    pub fn asset(&self) -> &Asset {
        self.figure().asset()
    }

    pub fn rig(&self) -> &Rig {
        self.figure().rig()
    }

    pub fn scene(&self) -> &Scene {
        &self.derived.scene
    }

    /// That figure as it is drawn.
    pub fn posed(&self) -> &PosedRig {
        self.derived.posed()
    }

    /// Changes the file that the tools act on.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut OpenFile) -> T) -> T {
        self.edit_workspace(|workspace| change(workspace.open.file_mut()))
    }

    /// Changes which files are open or how they are laid out, or goes through their history.
    pub fn edit_workspace<T>(&mut self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let outcome = change(&mut self.workspace);
        self.derive();
        outcome
    }

    /// Makes all changes since the last call one step of undo.
    pub fn end_gesture(&mut self) {
        self.workspace.end_gesture();
        self.pose_tool.end_gesture();
    }

    /// The figure that the user has picked, which may not have been read. One that is shown by itself always is.
    pub fn selected_figure(&self) -> Option<usize> {
        let is_selected = self.selection.has_figure || !self.document().shows_several();
        if is_selected { Some(self.workspace.open.active()) } else { None }
    }

    /// Whether the selected figure is in the picture, so that the tools have something to act on.
    pub fn can_pose(&self) -> bool {
        self.selected_figure().is_some() && self.derived.is_active_drawn
    }

    /// Where one figure is shown by itself, this shows another in its place.
    pub fn select_figure(&mut self, index: Option<usize>) {
        if let Some(index) = index {
            self.edit_workspace(|workspace| workspace.open.activate(index));
        } else {
            self.selection.node = None;
            self.close_lab();
        }
        self.selection.has_figure = index.is_some();
    }

    /// Selects a figure, and shows it alone if it is out of the picture.
    pub fn reveal_figure(&mut self, index: usize) {
        self.edit_workspace(|workspace| workspace.open.reveal(index));
        self.selection.has_figure = true;
    }

    /// Among several figures, the one at a pixel of the viewport.
    pub fn figure_under(&self, pixel: glam::DVec2) -> Option<usize> {
        let slack = pose_context::BONE_SLACK * self.viewport.pixels_per_point;
        self.scene().pick_figure(&self.view(), pixel, slack)
    }

    /// The one place where the scene is made from the document.
    fn derive(&mut self) {
        let transition = self.begin_transition();
        let selected = self.selected_figure();
        self.derived.update(&self.workspace.open, self.playback.time, self.viewport.layers, selected);
        self.viewport.environment = *self.derived.scene.environment();
        self.finish_transition(transition);
        self.workspace.open.file_mut().last_time = self.derived.posed().time();
    }

    /// Poses the figures for the present time. It is cheap if nothing has changed.
    pub fn pose(&mut self) {
        self.derive();
    }

    /// Brings up to date all that the picture needs, once the viewport's size is known.
    pub fn refresh(&mut self) {
        self.viewport.refit_if_untouched(&self.derived.scene);
        if self.viewport.is_about_to_frame() {
            let room = self.viewport.room_for_grid();
            self.workspace.open.set_grid_aspect(room.x / room.y);
        }
        self.derive();
        self.viewport.update_camera(self.workspace.open.document(), &self.derived, self.playback.time);
        self.frame_readings_once();
        self.update_handles();
        self.update_guides();
    }
}
