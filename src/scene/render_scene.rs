//! One picture, described with no reference to the GPU.

use glam::{DMat4, DVec2, DVec3};

use super::{Background, ClipStats, DrawList, PosedRig, Tint};
use crate::math::{Bounds, Camera, View};

/// The room that the near and far planes leave around the figures, as a share of one figure's size.
const DEPTH_MARGIN: f64 = 0.1;

/// How finely a picture is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quality {
    /// No anti-aliasing, coarser meshes and harder shadows: for a slow driver while things move.
    Fast,
    /// For stills and films, and wherever there is a GPU.
    Best,
}

/// A draw list, drawn on the matrices of the rig that it was made for.
#[derive(Clone, Copy)]
pub struct RenderObject<'a> {
    pub(crate) posed: &'a PosedRig,
    pub(crate) list: &'a DrawList,
    /// Its index in the document. A ghost or a guide has none.
    pub figure: Option<usize>,
    /// Mixed into its own colours.
    pub tint: Option<Tint>,
    /// Below 1, only the solids are drawn, and they cast no shadow.
    pub opacity: f32,
    /// A node that is lit, with all that hangs from it.
    pub(crate) selection: Option<usize>,
    /// A node that is lit faintly.
    pub(crate) hover: Option<usize>,
}

impl<'a> RenderObject<'a> {
    pub(crate) fn new(posed: &'a PosedRig, list: &'a DrawList) -> Self {
        Self { posed, list, figure: None, tint: None, opacity: 1.0, selection: None, hover: None }
    }

    pub(crate) fn is_see_through(&self) -> bool {
        self.opacity <= super::draw_list::MOST_OPAQUE_GLASS
    }

    /// How many shapes, bones and markers are drawn for each copy of it.
    pub fn solids(&self) -> usize {
        self.list.batches().iter().map(|batch| batch.items.len()).sum()
    }

    /// The rig and its matrices.
    pub fn posed(&self) -> &'a PosedRig {
        self.posed
    }
}

/// What places the floor and the lights, in the world's axes and metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Environment {
    /// Around all that is drawn.
    pub bounds: Bounds,
    /// The longest side of one figure.
    pub size: f64,
    /// The height of the ground.
    pub floor: f64,
    /// The theta that the figures face, in degrees.
    pub front: f64,
    /// Whether figures are culled, and drawn coarsely when they are small.
    pub has_many: bool,
    /// Whether the figure is a flat picture, which is best seen square on.
    pub is_flat: bool,
}

impl Environment {
    /// For a picture with nothing in it.
    pub(crate) const EMPTY: Self = Self {
        bounds: Bounds { min: DVec3::ZERO, max: DVec3::ZERO },
        size: 1.0,
        floor: 0.0,
        front: -90.0,
        has_many: false,
        is_flat: false,
    };

    pub(super) fn of(posed: &PosedRig) -> Self {
        let has_many = posed.copies() > 1;
        let ClipStats { front, is_flat, .. } = *posed.stats();
        Self { bounds: posed.bounds(), size: posed.size(), floor: posed.foot().z, front, has_many, is_flat }
    }

    /// The camera in front of a picture of `size` pixels, with near and far planes that hold the figures.
    pub fn view(&self, camera: &Camera, size: DVec2) -> View {
        camera.view(size, self.bounds.padded(DEPTH_MARGIN * self.size))
    }
}

/// All that a renderer needs for one picture. [`Scene::render_scene`](super::Scene::render_scene) makes it.
#[derive(Clone)]
pub struct RenderScene<'a> {
    /// The figures, then their ghosts.
    pub objects: Vec<RenderObject<'a>>,
    /// Places the floor and the lights.
    pub environment: Environment,
    /// Places the lights and the grid. The two matrices decide what is seen.
    pub camera: Camera,
    /// The view matrix.
    pub view_from_world: DMat4,
    /// The projection matrix.
    pub clip_from_view: DMat4,
    /// Behind the figures.
    pub background: Background,
    /// Whether there is a floor.
    pub ground: bool,
    /// Without its grid, the floor is only its shadows.
    pub grid: bool,
    /// Whether skins show the selected node's weights.
    pub weights: bool,
    /// How finely it is drawn.
    pub quality: Quality,
}

impl<'a> RenderScene<'a> {
    pub(super) fn new(objects: Vec<RenderObject<'a>>, environment: Environment, view: &View) -> Self {
        Self {
            objects,
            environment,
            camera: view.camera,
            view_from_world: view.camera.view_from_world(),
            clip_from_view: view.clip_from_view(),
            background: Background::default(),
            ground: false,
            grid: true,
            weights: false,
            quality: Quality::Best,
        }
    }

    /// The projection matrix times the view matrix.
    pub fn clip_from_world(&self) -> DMat4 {
        self.clip_from_view * self.view_from_world
    }

    /// Equal for two that give the same picture, but for the node that is hovered.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let of_object = |object: &RenderObject| ObjectFingerprint {
            versions: [object.posed.version(), object.list.version()],
            tint: object.tint,
            opacity: object.opacity,
            selection: object.selection,
        };
        Fingerprint {
            objects: self.objects.iter().map(of_object).collect(),
            environment: self.environment,
            camera: self.camera,
            matrices: [self.view_from_world, self.clip_from_view],
            background: self.background,
            switches: [self.ground, self.grid, self.weights],
        }
    }
}

#[derive(PartialEq)]
struct ObjectFingerprint {
    versions: [u64; 2],
    tint: Option<Tint>,
    opacity: f32,
    selection: Option<usize>,
}

#[derive(PartialEq)]
pub struct Fingerprint {
    objects: Vec<ObjectFingerprint>,
    environment: Environment,
    camera: Camera,
    matrices: [DMat4; 2],
    background: Background,
    switches: [bool; 3],
}
