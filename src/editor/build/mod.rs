//! The state of the workspace in which a rig file is built, and the changes that it makes.

mod handles;

use std::sync::{Arc, Weak};

use glam::{DVec2, DVec3};

pub use handles::Handle;

use super::Editor;
use crate::Result;
use crate::formats::{self, RigEdit, UNTITLED};
use crate::math::Bounds;
use crate::rig::RigSource;
use crate::scene::Framing;

/// How near the pointer must be to a handle, in points.
const HANDLE_SLACK: f64 = 7.0;
/// A rig that has outgrown the picture is framed as if it were larger by this share, to leave room for what comes next.
const ROOM_TO_GROW: f64 = 0.25;
/// In metres. An empty rig is seen with room for a few limbs.
const EMPTY_VIEW_HEIGHT: f64 = 0.4;
const EMPTY_VIEW_DISTANCE: f64 = 2.4;

/// What a drag in the viewport does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum HandleMode {
    #[default]
    Move,
    Turn,
    Size,
    /// As in the viewer: it sets joints, and leaves the rig as it is.
    Pose,
}

/// What of the selected node the handles are on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Node,
    Shape(usize),
    /// Its kind decides the handles, whatever the mode.
    Step(usize),
}

#[derive(Default)]
pub struct BuildTool {
    /// The lab opens over this workspace, and closing the lab comes back to it.
    is_open: bool,
    pub mode: HandleMode,
    pub target: Target,
    /// Of the last edit, until the panels have told the user.
    pub outcome: Option<Result<()>>,
    /// The name of a node that has just been deleted, until the panels have told the user.
    pub deleted: Option<String>,
    /// The box for the node's name is to take the keyboard.
    pub wants_name: bool,
    /// By its place among the handles.
    pub hovered: Option<usize>,
    handles: Vec<Handle>,
    drag: Option<Drag>,
    declaration: Declaration,
    /// An edit has added to the rig, which may now reach out of the picture.
    has_grown: bool,
}

/// A node's table, with the text and the node that it was read from.
#[derive(Default)]
struct Declaration {
    table: Arc<toml::Table>,
    source: Weak<RigSource>,
    node: usize,
}

struct Drag {
    /// As it was at the start.
    handle: Handle,
    start: DVec2,
    last: DVec2,
    /// The value that the pointer has come to, and the rounded one that the file has.
    exact: f64,
    written: f64,
}

impl BuildTool {
    pub fn handles(&self) -> &[Handle] {
        &self.handles
    }

    /// The handle that is being dragged, with its value now.
    pub fn dragged(&self) -> Option<(&Handle, f64)> {
        self.drag.as_ref().map(|drag| (&drag.handle, drag.written))
    }

    pub fn release(&mut self) {
        self.drag = None;
    }

    pub fn set_mode(&mut self, mode: HandleMode) {
        self.mode = mode;
        if matches!(self.target, Target::Step(_)) {
            self.target = Target::Node;
        }
    }

    /// Puts the handles on a step or a shape, or takes them off it again.
    pub fn toggle_target(&mut self, target: Target) {
        self.target = if self.target == target { Target::Node } else { target };
        if self.mode == HandleMode::Pose {
            self.mode = HandleMode::Move;
        }
    }
}

impl Editor {
    /// Whether the selected figure is a rig file.
    pub fn can_build(&self) -> bool {
        self.can_pose() && self.asset().source.is_some()
    }

    pub fn is_building(&self) -> bool {
        self.build.is_open && !self.lab.is_open && self.can_build()
    }

    /// Whether a drag in the viewport changes the rig, and not its pose.
    pub fn shows_handles(&self) -> bool {
        self.is_building() && self.build.mode != HandleMode::Pose
    }

    pub fn open_build(&mut self) {
        if !self.is_building() && !self.lab.is_open {
            self.viewport.note_size_before_lab();
        }
        self.close_lab();
        self.build.is_open = true;
        self.selection.node.get_or_insert(0);
    }

    /// Leaves the lab and the building for the plain viewer.
    pub fn open_viewer(&mut self) {
        self.close_lab();
        self.build.is_open = false;
    }

    /// For a document that has just opened. There is nothing else to do with a new rig than to build it.
    pub(super) fn start_build(&mut self) {
        self.build = BuildTool { is_open: self.build.is_open && self.can_build(), ..BuildTool::default() };
        if self.file().rig_path().is_none() && self.asset().path.as_os_str() == UNTITLED {
            self.open_build();
            if !self.rig().has_shapes() {
                let (target, distance) = (Some(EMPTY_VIEW_HEIGHT * DVec3::Z), Some(EMPTY_VIEW_DISTANCE));
                self.viewport.frame_with(Framing { target, distance, ..Framing::default() });
            }
        }
    }

    /// The table that declares a node of a rig file. It is read once for each version of the text.
    pub fn declaration(&mut self, node: usize) -> Arc<toml::Table> {
        let source = self.asset().source.as_ref().map(Arc::downgrade).unwrap_or_default();
        let known = &self.build.declaration;
        if known.node != node || !known.source.ptr_eq(&source) {
            if known.node != node {
                self.build.target = Target::Node;
            }
            let table = formats::declaration(self.asset(), node).unwrap_or_default();
            self.build.declaration = Declaration { table: Arc::new(table), source, node };
        }
        self.build.declaration.table.clone()
    }

    /// Makes an edit that the user has asked for, and keeps its outcome for the panels to show.
    pub fn build(&mut self, node: usize, edit: &RigEdit) {
        let nodes_before = self.rig().nodes().len();
        let name = self.rig().nodes().get(node).map(|node| node.name.clone());
        let outcome = self.edit_rig(node, edit);
        if *edit == RigEdit::Delete && outcome.is_ok() {
            self.build.deleted = name;
        }
        if matches!(edit, RigEdit::Remove(_) | RigEdit::Move { .. }) {
            // The target's index may now be another's.
            self.build.target = Target::Node;
        }
        let may_have_grown = matches!(
            edit,
            RigEdit::Resize { .. } | RigEdit::Reshape(..) | RigEdit::SetOffset { .. } | RigEdit::Append(..)
        );
        self.build.has_grown |= self.rig().nodes().len() > nodes_before || may_have_grown;
        self.build.outcome = Some(outcome);
    }

    /// Brings what has just been built into the picture. A close-up of something that still fits stays.
    pub fn keep_built_in_view(&mut self) {
        if !std::mem::take(&mut self.build.has_grown) {
            return;
        }
        let Some(node) = self.selection.node else { return };
        let whole = Bounds::of(self.posed().outline());
        // The siblings too, since they may be new copies.
        let is_close_up = self.viewport.camera.distance <= whole.radius();
        let family = if is_close_up { None } else { self.rig().nodes()[node].parent };
        let is_seen =
            self.posed().outline_of(family.unwrap_or(node)).into_iter().all(|point| self.viewport.sees(point));
        if !is_seen {
            let spread = |point: DVec3| point + ROOM_TO_GROW * (point - whole.centre());
            let points: Vec<DVec3> = self.posed().outline().into_iter().map(spread).collect();
            self.viewport.frame_points(&points);
        }
    }

    pub(super) fn update_handles(&mut self) {
        self.build.handles.clear();
        if let Some(node) = self.selection.node
            && self.shows_handles()
        {
            let table = self.declaration(node);
            self.build.handles = handles::of(self, node, &table);
        }
    }

    pub fn handle_under(&self, pixel: DVec2) -> Option<usize> {
        let view = self.view();
        let gaps = self.build.handles.iter().map(|handle| handle.control.gap(&view, pixel)).enumerate();
        let (index, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        if gap < HANDLE_SLACK * self.viewport.pixels_per_point { Some(index) } else { None }
    }

    /// False if there is none at `pixel`.
    pub fn grab_handle(&mut self, pixel: DVec2) -> bool {
        let Some(index) = self.handle_under(pixel) else { return false };
        let handle = self.build.handles[index].clone();
        let value = handle.control.value;
        self.build.drag = Some(Drag { handle, start: pixel, last: pixel, exact: value, written: value });
        self.playback.playing = false;
        true
    }

    pub fn drag_handle_to(&mut self, pixel: DVec2, snaps: bool) {
        let (view, figure_size) = (self.view(), self.posed().size());
        let (Some(drag), Some(node)) = (&mut self.build.drag, self.selection.node) else { return };
        let Some(change) = drag.handle.control.change(&view, drag.start, drag.last, pixel) else { return };
        drag.exact += change;
        drag.last = pixel;
        let value = drag.handle.settled(drag.exact, snaps, figure_size);
        if value != drag.written && value.is_finite() {
            drag.written = value;
            let edit = drag.handle.edit(value);
            self.build(node, &edit);
        }
    }

    /// Puts back all that the drag has changed.
    pub fn cancel_handle_drag(&mut self) {
        if self.build.drag.take().is_some() {
            self.edit(|file| file.set_revision(file.committed.clone()));
        }
    }
}
