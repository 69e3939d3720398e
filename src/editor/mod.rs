//! The state of the window, and the actions on it. Nothing here reads a clock, a file or a device.

mod browsing;
mod capture;
mod command_line;
mod document;
mod gizmo;
mod history;
mod keying;
mod lab;
mod motion_files;
mod playback;
mod pose_tool;
mod posing;
mod recovery;
mod saving;
mod viewpoint;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, dvec2};

pub use capture::{Capture, CaptureKind};
pub use gizmo::Control;
pub use lab::{Dialect, Lab, Notation, Observer, OutsideView, Topic};
pub use playback::Playback;
pub use pose_tool::{Grip, Hover, PoseTool};
pub use recovery::UnsavedWork;

use self::browsing::Browser;
use self::document::Document;
use self::history::History;
use crate::eval::Solver;
use crate::math::Camera;
use crate::rig::{Asset, JointKind, Placement, Rig, Role, Shape};
use crate::scene::{
    Animation, Background, DrawList, Framing, Gallery, Layer, Layers, Neighbours, PosedRig, RenderObject, RenderScene,
};

/// The public fields may be changed freely. [`refresh`](Self::refresh) then brings the scene in line with them.
pub struct Editor {
    pub playback: Playback,
    pub selection: Option<usize>,
    pub placement: Placement,
    pub figures: usize,
    pub camera: Camera,
    /// Whether the camera goes along with the figure.
    pub follow: bool,
    pub layers: Layers,
    pub background: Background,
    /// The size of the picture, in pixels.
    pub viewport: DVec2,
    pub pixels_per_point: f64,
    pub lab: Lab,
    pub pose_tool: PoseTool,
    /// The nodes whose trails the user chose.
    pub traced: BTreeSet<usize>,

    document: Document,
    history: History<Document>,
    /// For each opening that was left with unsaved work, the moment that the work was on.
    left_at: BTreeMap<u64, Playback>,
    browser: Option<Browser>,
    scene: PosedRig,
    solver: OnceCell<Solver>,
    neighbours: Neighbours,
    figure_list: (Layers, DrawList),
    /// The figure as far as the stack program has drawn it.
    partial_list: DrawList,
    guide_list: DrawList,
    openings: u64,
    slider_ranges: Vec<[f64; 2]>,
    extremities: Vec<usize>,
    /// Framing waits for the next refresh, when the scene and the viewport are known.
    pending_framing: Option<Framing>,
    /// Takes the place of that framing. It is for a figure of this size that stands at the origin.
    kept_camera: Option<(Camera, f64)>,
    /// The viewport as it was, until the lab's panels have narrowed it.
    viewport_before_lab: Option<DVec2>,
    /// How far the figure had travelled when the camera was last placed.
    travelled: DVec3,
}

impl Editor {
    /// Opens `asset` as a drop would.
    pub fn new(asset: Asset) -> Self {
        let document = Document::new(asset, 0);
        let asset = &document.asset;
        let playback = Playback::opening(asset);
        let clip = playback.clip.map(|clip| asset.clips[clip].clone());
        let scene = PosedRig::new(Animation { rig: asset.rig.clone(), clip, placement: asset.placement, figures: 1 });
        let layers = Layers::usual(&asset.rig);
        let mut editor = Self {
            playback,
            selection: None,
            placement: asset.placement,
            figures: 1,
            camera: Camera::default(),
            follow: scene.stats().roams(),
            layers,
            background: Background::default(),
            viewport: dvec2(800.0, 600.0),
            history: History::new(document.clone()),
            document,
            scene,
            figure_list: (layers, DrawList::default()),
            partial_list: DrawList::default(),
            guide_list: DrawList::default(),
            openings: 0,
            left_at: BTreeMap::new(),
            browser: None,
            kept_camera: None,
            viewport_before_lab: None,
            lab: Lab::default(),
            pose_tool: PoseTool::default(),
            traced: BTreeSet::new(),
            pixels_per_point: 1.0,
            solver: OnceCell::new(),
            neighbours: Neighbours::default(),
            slider_ranges: Vec::new(),
            extremities: Vec::new(),
            pending_framing: Some(Framing::default()),
            travelled: DVec3::ZERO,
        };
        editor.adopt_scene();
        editor.open_lab_for_lesson();
        editor
    }

    pub fn asset(&self) -> &Asset {
        &self.document.asset
    }

    pub fn rig(&self) -> &Rig {
        &self.document.asset.rig
    }

    pub fn scene(&self) -> &PosedRig {
        &self.scene
    }

    /// The picture in the viewport.
    pub fn shot(&self) -> RenderScene<'_> {
        let (view, topic) = (self.view(), self.lab.showing());
        let figure = if topic == Some(Topic::Stack) { &self.partial_list } else { &self.figure_list.1 };
        let selection = if self.layers.has(Layer::Weights) { self.selection } else { self.shown_selection() };
        let figure = RenderObject { selection, hover: self.hovered_node(), ..RenderObject::new(&self.scene, figure) };
        let mut parts = vec![figure, RenderObject::new(&self.scene, &self.guide_list)];
        parts.extend(self.neighbours.parts(figure));
        let parts = self.many().map_or(parts, Gallery::parts);
        RenderScene {
            view_from_world: self.view_from_world(),
            clip_from_view: self.lens().clip_from_view(&view),
            background: self.background,
            ground: self.layers.has(Layer::Ground),

            weights: self.layers.has(Layer::Weights),
            ..RenderScene::of_parts(parts, self.setting(), &view)
        }
    }

    /// The lab marks its node with a frame alone, which leaves the shapes their own colours.
    pub fn shown_selection(&self) -> Option<usize> {
        self.selection.filter(|_| !self.lab.is_open)
    }

    /// False for a layer that would draw nothing for this file.
    pub fn offers_layer(&self, layer: Layer) -> bool {
        match layer {
            _ if self.many().is_some() => matches!(layer, Layer::Bones | Layer::Ground | Layer::Axes | Layer::Labels),
            Layer::Shapes => self.rig().has_shapes(),
            Layer::Trails | Layer::Ghosts => !self.asset().clips.is_empty(),
            Layer::Collision => self.rig().shapes().any(|shape| shape.role == Role::Collision),
            Layer::Weights => self.rig().shapes().any(Shape::is_skinned),
            Layer::Joints => {
                self.rig().joints().iter().any(|joint| joint.kind == JointKind::Hinge || joint.min.is_some())
            }
            _ => true,
        }
    }

    pub fn toggle_trail(&mut self, node: usize) {
        if !self.traced.remove(&node) {
            self.traced.insert(node);
            if !self.layers.has(Layer::Trails) {
                self.layers.toggle(Layer::Trails);
            }
        }
    }

    /// The nodes that leave trails.
    pub fn traced_nodes(&self) -> Vec<usize> {
        let chosen: BTreeSet<usize> = self.traced.iter().copied().chain(self.selection).collect();
        if chosen.is_empty() { self.extremities.clone() } else { chosen.into_iter().collect() }
    }

    /// Brings the scene, the draw lists and a following camera up to date. Cheap if nothing has changed.
    pub fn refresh(&mut self) {
        if self.many().is_some() {
            return self.refresh_gallery();
        }
        self.update_scene();
        if self.figure_list.0 != self.layers {
            self.figure_list = (self.layers, DrawList::of_figure(&self.scene, self.layers));
        }
        if self.lab.showing() == Some(Topic::Stack) {
            let machine = self.machine();
            self.partial_list.replace_with(DrawList::of_part(
                &self.scene,
                self.layers,
                machine.drawn,
                machine.shapes_drawn,
            ));
        }
        self.neighbours.follow(&self.scene, self.layers);
        self.guide_list.replace_with(self.guides());
        self.update_camera();
    }

    /// The part of [`refresh`](Self::refresh) that does not need the size of the viewport.
    pub fn update_scene(&mut self) {
        if self.many().is_some() {
            return;
        }
        let rig = self.asset().rig.clone();
        let animation = Animation { rig, clip: self.clip().cloned(), placement: self.placement, figures: self.figures };
        if animation != *self.scene.animation() {
            let before = std::mem::replace(&mut self.scene, PosedRig::new(animation));
            self.adopt_scene();
            let (old, new) = (before.bounds(), self.scene.bounds());
            let moved = old.min.distance(new.min).max(old.max.distance(new.max)) > 0.6 * new.radius();
            let is_revision = !std::sync::Arc::ptr_eq(&before.animation().rig, &self.scene.animation().rig);
            if (moved && !is_revision)
                || before.animation().placement.world_from_file() != self.placement.world_from_file()
            {
                self.pending_framing.get_or_insert(Framing::keeping(&self.camera));
            }
        }
        self.scene.set_pose(self.playback.time, &self.document.edits);
    }

    fn adopt_scene(&mut self) {
        self.scene.set_pose(self.playback.time, &self.document.edits);
        self.figure_list = (self.layers, DrawList::of_figure(&self.scene, self.layers));
        self.slider_ranges = posing::slider_ranges(&self.scene);
        self.extremities = self.scene.extremities();
        self.solver.take();
        self.travelled = self.scene.stats().travel(self.playback.time);
    }
}
