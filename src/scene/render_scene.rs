//! One picture, described with no reference to the GPU.

use glam::{DMat4, DVec3};

use super::{Background, DrawList, PosedRig};
use crate::math::{Bounds, Camera, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quality {
    /// No anti-aliasing, coarser meshes and harder shadows: for a software driver while things move.
    Fast,
    Best,
}

/// Moves a figure to its place among others: `offset + scale · p`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placing {
    pub offset: DVec3,
    pub scale: f64,
}

impl Placing {
    pub const IN_PLACE: Self = Self { offset: DVec3::ZERO, scale: 1.0 };

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.offset + self.scale * point
    }

    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        Bounds { min: self.point(bounds.min), max: self.point(bounds.max) }
    }
}

/// A list, drawn on a scene's matrices.
#[derive(Clone, Copy)]
pub struct RenderObject<'a> {
    pub scene: &'a PosedRig,
    pub list: &'a DrawList,
    pub placing: Placing,
    /// An sRGB colour, and how far the part's own colours go toward it.
    pub tint: ([u8; 3], f32),
    /// Below 1, only the solids are drawn, and they cast no shadow.
    pub opacity: f32,
    pub selection: Option<usize>,
    pub hover: Option<usize>,
}

impl<'a> RenderObject<'a> {
    pub fn new(scene: &'a PosedRig, list: &'a DrawList) -> Self {
        Self {
            scene,
            list,
            placing: Placing::IN_PLACE,
            tint: ([0; 3], 0.0),
            opacity: 1.0,
            selection: None,
            hover: None,
        }
    }
}

/// What places the floor and the lights, in the world's axes and metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Environment {
    pub bounds: Bounds,
    /// Of one figure.
    pub size: f64,
    pub floor: f64,
    /// The theta that the figures face.
    pub front: f64,
    pub has_many: bool,
}

impl Environment {
    pub fn of(scene: &PosedRig) -> Self {
        let (stats, has_many) = (scene.stats(), scene.animation().figures > 1);
        Self { bounds: scene.bounds(), size: stats.size, floor: stats.floor, front: stats.front, has_many }
    }

    pub fn view(&self, camera: &Camera, size: glam::DVec2) -> View {
        camera.view(size, self.bounds.padded(0.1 * self.size))
    }
}

#[derive(Clone)]
pub struct RenderScene<'a> {
    pub parts: Vec<RenderObject<'a>>,
    pub setting: Environment,
    /// Places the lights and the grid.
    pub camera: Camera,
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    pub background: Background,
    pub ground: bool,
    /// Without its grid, the ground is only its shadows.
    pub grid: bool,
    /// Whether skins show the selected node's weights.
    pub weights: bool,
    pub quality: Quality,
}

impl<'a> RenderScene<'a> {
    /// One scene at the best quality, on the usual background, with no ground and no selection.
    pub fn new(scene: &'a PosedRig, lists: Vec<&'a DrawList>, view: &View) -> Self {
        Self::of_parts(
            lists.into_iter().map(|list| RenderObject::new(scene, list)).collect(),
            Environment::of(scene),
            view,
        )
    }

    pub fn of_parts(parts: Vec<RenderObject<'a>>, setting: Environment, view: &View) -> Self {
        Self {
            parts,
            setting,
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

    pub fn clip_from_world(&self) -> DMat4 {
        self.clip_from_view * self.view_from_world
    }

    /// Equal for two shots that give the same picture, but for what is hovered.
    pub fn fingerprint(&self) -> Fingerprint {
        let part = |part: &RenderObject| {
            ([part.scene.version(), part.list.version()], part.placing, part.tint, part.opacity, part.selection)
        };
        Fingerprint {
            parts: self.parts.iter().map(part).collect(),
            view: (self.setting, self.camera, self.view_from_world, self.clip_from_view),
            look: (self.background, [self.ground, self.grid, self.weights]),
        }
    }
}

type PartPrint = ([u64; 2], Placing, ([u8; 3], f32), f32, Option<usize>);

#[derive(PartialEq)]
pub struct Fingerprint {
    parts: Vec<PartPrint>,
    view: (Environment, Camera, DMat4, DMat4),
    look: (Background, [bool; 3]),
}
