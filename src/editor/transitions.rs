//! What happens to the camera, the time and the selection when the window comes to show something else.
//!
//! Opening, undo, a reload and a click can each bring the same change, so it is found by comparing, and not announced.

use std::sync::Arc;

use glam::DVec3;

use super::viewport::{CameraByFigure, SavedView};
use super::{Editor, Playback, PoseTool, Selection, Workspace};
use crate::math::Bounds;
use crate::rig::{Asset, Rig};
use crate::scene::{Animation, Framing, Layers, Layout};

/// A new clip or crowd is framed anew if a corner of its box has moved by more than this share of its radius.
const REFRAMING_SHIFT: f64 = 0.6;

/// What the window shows, as far as a change of that needs an answer.
#[derive(Clone)]
struct Subject {
    document: u64,
    file: u64,
    figures: usize,
    shows_several: bool,
    layout: Layout,
    asset: Arc<Asset>,
    animation: Arc<Animation>,
    crowd: usize,
}

impl Subject {
    fn of(workspace: &Workspace) -> Self {
        let (document, file) = (workspace.open.document(), workspace.open.file());
        Self {
            document: workspace.open.id(),
            file: file.id(),
            figures: document.figures().len(),
            shows_several: document.shows_several(),
            layout: document.layout(),
            asset: file.figure.asset().clone(),
            animation: file.figure.animation().clone(),
            crowd: file.figure.crowd(),
        }
    }
}

#[derive(Default)]
pub(super) struct Transitions {
    last: Option<Subject>,
    /// The view of all the figures, while one is shown alone.
    overview: Option<(SavedView, Playback)>,
}

/// The part of a change that has to wait for the new scene.
#[derive(Default)]
pub(super) struct Transition {
    is_new_document: bool,
    is_new_view: bool,
    is_new_asset: bool,
    /// For a new clip or crowd of the same rig, the bounds that it had.
    bounds_before: Option<Bounds>,
    /// Among several, where the figure stands that was selected before this one.
    last_figure_at: Option<DVec3>,
}

impl Editor {
    /// The scene is still the old one here.
    pub(super) fn begin_transition(&mut self) -> Transition {
        let now = Subject::of(&self.workspace);
        let mut transition = Transition::default();
        match self.transitions.last.replace(now.clone()) {
            Some(before) if before.document == now.document => {
                self.carry_selection(&before, &now);
                transition.is_new_view = self.change_view(&before, &now);
                if before.file == now.file && !transition.is_new_view {
                    self.change_figure(&before, &now, &mut transition);
                } else if !transition.is_new_view && now.shows_several && before.shows_several {
                    transition.last_figure_at = Some(self.derived.posed().bounds().centre());
                }
            }
            _ => {
                self.selection = Selection::default();
                self.pose_tool = PoseTool::default();
                self.lab.forget_figure();
                self.lab.is_open &= !now.shows_several;
                self.transitions.overview = None;
                self.start_view();
                transition.is_new_document = true;
                transition.is_new_view = true;
            }
        }
        transition
    }

    fn carry_selection(&mut self, before: &Subject, now: &Subject) {
        let (old, new) = (&before.asset.rig, &now.asset.rig);
        if before.file != now.file {
            self.selection.move_to_figure(old, new);
            self.selection.has_figure = now.figures >= before.figures;
            if !self.selection.has_figure {
                self.selection.node = None;
                self.close_lab();
            }
            self.pose_tool = PoseTool::default();
            self.lab.relative_to = None;
        } else if !Arc::ptr_eq(&before.asset, &now.asset) {
            // A node keeps its name or, if only names have changed, its place.
            let same_node = |node: usize| match new.find_node(&old.nodes()[node].name) {
                None if old.nodes().len() == new.nodes().len() => Some(node),
                found => found,
            };
            self.selection.renumber(same_node);
            self.pose_tool.renumber(same_node);
            self.lab.relative_to = self.lab.relative_to.and_then(same_node);
        }
    }

    /// True if the view starts afresh.
    fn change_view(&mut self, before: &Subject, now: &Subject) -> bool {
        match (before.shows_several, now.shows_several) {
            (true, false) => {
                self.close_lab();
                self.transitions.overview = Some((self.viewport.saved(), self.playback));
                self.start_view();
                true
            }
            (false, true) => {
                self.close_lab();
                self.selection.has_figure = true;
                self.pose_tool.release();
                if let Some((view, playback)) = self.transitions.overview.take()
                    && before.figures == now.figures
                {
                    self.viewport.restore(view);
                    self.playback = playback;
                    return false;
                }
                let playback = self.playback;
                self.start_view();
                // A figure that is added does not take the user from the frame that they had stopped on.
                if !playback.playing && playback.time > 0.0 {
                    self.playback = playback;
                }
                true
            }
            (false, false) if before.file != now.file => {
                let camera = CameraByFigure::of(&self.viewport, self.derived.posed());
                self.start_view();
                self.viewport.keep_by_figure(camera);
                true
            }
            (true, true) if before.layout != now.layout || before.figures != now.figures => {
                self.frame_afresh();
                true
            }
            _ => false,
        }
    }

    /// A figure with unsaved work waits at the moment that the work was on. Anything else plays from the start.
    fn start_view(&mut self) {
        let file = self.workspace.open.file();
        self.playback.range = None;
        if self.document().shows_several() {
            self.viewport.layers = Layers::usual_for_several();
            self.playback.start();
        } else {
            self.viewport.layers = Layers::usual_for_posing(file.figure.rig());
            if file.is_unsaved() {
                self.playback.pause_at(file.last_time);
            } else {
                self.playback.start();
            }
        }
        self.lab.forget_figure();
        self.frame_afresh();
    }

    fn frame_afresh(&mut self) {
        self.viewport.frame_with(Framing { orthographic: self.viewport.camera.orthographic, ..Framing::default() });
    }

    /// The same file has another version, clip, placement or crowd.
    fn change_figure(&mut self, before: &Subject, now: &Subject, transition: &mut Transition) {
        transition.is_new_asset = !Arc::ptr_eq(&before.asset, &now.asset);
        let clip_name = |subject: &Subject| subject.animation.clip().map(|clip| clip.name.clone());
        if clip_name(before) != clip_name(now) && !now.shows_several {
            self.playback.range = None;
        }
        let is_placed_anew =
            before.animation.placement().world_from_file() != now.animation.placement().world_from_file();
        if now.shows_several {
            if is_placed_anew && now.layout != Layout::Grid {
                self.viewport.frame_from_same_side();
            }
            return;
        }
        let looks = |rig: &Rig| (rig.has_shapes(), rig.wears_mannequin());
        if looks(&before.asset.rig) != looks(&now.asset.rig) {
            self.viewport.layers = Layers::usual_for_posing(&now.asset.rig);
        }
        // A change to the keys leaves the camera where the user has put it.
        let is_keying = transition.is_new_asset && before.asset.motion_files.len() == now.asset.motion_files.len();
        let may_reframe = Arc::ptr_eq(&before.asset.rig, &now.asset.rig) && !is_keying;
        if is_placed_anew {
            self.viewport.frame_from_same_side();
        } else if may_reframe && (!Arc::ptr_eq(&before.animation, &now.animation) || before.crowd != now.crowd) {
            transition.bounds_before = Some(self.derived.posed().bounds());
        }
        if !Arc::ptr_eq(&before.animation, &now.animation) {
            self.viewport.forget_travel();
        }
    }

    /// The scene is the new one here.
    pub(super) fn finish_transition(&mut self, transition: Transition) {
        if transition.is_new_view {
            self.viewport.follow = self.derived.scene.roams();
        }
        if transition.is_new_view || transition.is_new_asset {
            let is_loading = self.workspace.open.is_loading();
            self.playback.stay_within(self.derived.timeline, is_loading);
        }
        if let Some(old) = transition.bounds_before {
            let new = self.derived.posed().bounds();
            if old.min.distance(new.min).max(old.max.distance(new.max)) > REFRAMING_SHIFT * new.radius() {
                self.viewport.frame_from_same_side();
            }
        }
        // The tools must not act on a figure that is out of the picture.
        let figure_at = self.derived.posed().bounds().centre();
        if let Some(last_figure_at) = transition.last_figure_at
            && self.derived.is_active_drawn
            && !self.viewport.sees(figure_at)
        {
            let was_seen = self.viewport.sees(last_figure_at);
            let camera = &mut self.viewport.camera;
            camera.target += figure_at - if was_seen { last_figure_at } else { camera.target };
        }
        if transition.is_new_document {
            self.start_build();
            self.start_lesson();
        }
    }
}
