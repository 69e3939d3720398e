//! The state of the window, and the actions on it. Nothing here reads a clock, a file or a device.

mod history;
mod playback;
mod posing;
mod viewpoint;

use std::sync::Arc;

use glam::{DVec2, DVec3, dvec2};

pub use playback::Playback;

use self::history::History;
use crate::math::Camera;
use crate::rig::{Asset, Clip, Edits, Placement, Rig};
use crate::scene::{Background, Cast, DrawList, Framing, Layer, Layers, Scene};

/// What undo restores.
#[derive(Debug, Clone)]
struct Document {
    asset: Arc<Asset>,
    edits: Edits,
    /// The edits as they were last read from a file or written to one.
    saved_edits: Edits,
}

impl Document {
    fn is_unsaved(&self) -> bool {
        !self.edits.is_empty() && self.edits != self.saved_edits
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.asset, &other.asset) && self.edits == other.edits
    }
}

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

    document: Document,
    history: History<Document>,
    scene: Scene,
    figure_list: (Layers, DrawList),
    selection_list: Option<(usize, DrawList)>,
    slider_ranges: Vec<[f64; 2]>,
    extremities: Vec<usize>,
    /// Framing waits for the next refresh, when the scene and the viewport are known.
    pending_framing: Option<Framing>,
    /// How far the figure had travelled when the camera was last placed.
    travelled: DVec3,
}

impl Editor {
    /// Opens `asset` as a drop would.
    pub fn new(asset: Asset) -> Self {
        let document = Document { asset: Arc::new(asset), edits: Edits::new(), saved_edits: Edits::new() };
        let asset = &document.asset;
        let playback = Playback::opening(asset);
        let clip = playback.clip.map(|clip| asset.clips[clip].clone());
        let scene = Scene::new(Cast { rig: asset.rig.clone(), clip, placement: asset.placement, figures: 1 });
        let layers = Layers::usual(&asset.rig);
        let mut editor = Self {
            playback,
            selection: None,
            placement: asset.placement,
            figures: 1,
            camera: Camera::default(),
            follow: scene.stage().roams(),
            layers,
            background: Background::default(),
            viewport: dvec2(800.0, 600.0),
            history: History::new(document.clone()),
            document,
            scene,
            figure_list: (layers, DrawList::default()),
            selection_list: None,
            slider_ranges: Vec::new(),
            extremities: Vec::new(),
            pending_framing: Some(Framing::default()),
            travelled: DVec3::ZERO,
        };
        editor.adopt_scene();
        editor
    }

    /// Replaces the open file. If that one had unsaved work, undo brings it back.
    pub fn open(&mut self, asset: Asset) {
        self.end_gesture();
        self.show(Document { asset: Arc::new(asset), edits: Edits::new(), saved_edits: Edits::new() });
        self.end_gesture();
        self.history.trim_past(Document::is_unsaved);
    }

    /// Puts clips from another file first, and plays the first of them.
    pub fn add_clips(&mut self, clips: Vec<Clip>, notes: Vec<String>) {
        self.document.asset = Arc::new(self.asset().clone().with_clips_first(clips, notes));
        self.choose_clip(self.asset().default_clip());
    }

    fn show(&mut self, document: Document) {
        let before = std::mem::replace(&mut self.document, document).asset;
        let asset = self.document.asset.clone();
        if !Arc::ptr_eq(&before.rig, &asset.rig) {
            self.playback = Playback { speed: self.playback.speed, ..Playback::opening(&asset) };
            (self.selection, self.placement, self.figures) = (None, asset.placement, 1);
            self.layers = Layers::usual(&asset.rig);
            self.pending_framing = Some(Framing { orthographic: self.camera.orthographic, ..Framing::default() });
            self.update_scene();
            self.follow = self.scene.stage().roams();
        } else if before.clips.len() != asset.clips.len() {
            self.playback = Playback::opening(&asset);
        }
    }

    /// Makes all changes since the last call one step of undo.
    pub fn end_gesture(&mut self) {
        self.history.commit(&self.document);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.travel_in_history(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel_in_history(History::redo);
    }

    fn travel_in_history(&mut self, step: fn(&mut History<Document>) -> Option<&Document>) {
        self.end_gesture();
        if let Some(mut document) = step(&mut self.history).cloned() {
            if Arc::ptr_eq(&document.asset.rig, &self.asset().rig) {
                document.saved_edits = self.document.saved_edits.clone();
            }
            self.show(document);
        }
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.document.is_unsaved()
    }

    pub fn asset(&self) -> &Asset {
        &self.document.asset
    }

    pub fn rig(&self) -> &Rig {
        &self.document.asset.rig
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn draw_lists(&self) -> Vec<&DrawList> {
        [&self.figure_list.1].into_iter().chain(self.selection_list.iter().map(|(_, list)| list)).collect()
    }

    /// False for a layer that would draw nothing for this file.
    pub fn offers_layer(&self, layer: Layer) -> bool {
        match layer {
            Layer::Shapes => self.rig().has_shapes(),
            Layer::Trails => !self.asset().clips.is_empty(),
            _ => true,
        }
    }

    /// The nodes that leave trails.
    pub fn traced_nodes(&self) -> &[usize] {
        if self.selection.is_some() { self.selection.as_slice() } else { &self.extremities }
    }

    /// Brings the scene, the draw lists and a following camera up to date. Cheap if nothing has changed.
    pub fn refresh(&mut self) {
        self.update_scene();
        if self.figure_list.0 != self.layers {
            self.figure_list = (self.layers, DrawList::of_figure(&self.scene, self.layers));
        }
        if self.selection_list.as_ref().map(|(node, _)| *node) != self.selection {
            self.selection_list = self.selection.map(|node| (node, DrawList::of_selection(&self.scene, node)));
        }
        self.update_camera();
    }

    /// The part of [`refresh`](Self::refresh) that does not need the size of the viewport.
    pub fn update_scene(&mut self) {
        let rig = self.asset().rig.clone();
        let cast = Cast { rig, clip: self.clip().cloned(), placement: self.placement, figures: self.figures };
        if cast != *self.scene.cast() {
            let before = std::mem::replace(&mut self.scene, Scene::new(cast));
            self.adopt_scene();
            let (old, new) = (before.bounds(), self.scene.bounds());
            let moved = old.min.distance(new.min).max(old.max.distance(new.max)) > 0.6 * new.radius();
            if moved || before.cast().placement != self.placement {
                self.pending_framing.get_or_insert(Framing::keeping(&self.camera));
            }
        }
        self.scene.set_pose(self.playback.time, &self.document.edits);
    }

    fn adopt_scene(&mut self) {
        self.scene.set_pose(self.playback.time, &self.document.edits);
        self.figure_list = (self.layers, DrawList::of_figure(&self.scene, self.layers));
        self.selection_list = None;
        self.slider_ranges = posing::slider_ranges(&self.scene);
        self.extremities = self.scene.extremities();
        self.travelled = self.scene.stage().travel(self.playback.time);
    }
}
