//! The kinds of things that a picture can show.

use serde::{Deserialize, Serialize};

use crate::rig::{Rig, Role};

/// One kind of thing that can be shown or hidden.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// The file's own solids and meshes.
    Shapes,
    /// The mannequin on a person's skeleton, or the mesh of the user's own body model.
    Body,
    /// The points of a marker file.
    Markers,
    /// A bone from each node to its children, and the sticks between markers.
    Bones,
    /// The floor, with its grid and shadows.
    Ground,
    /// Each node's frame.
    Axes,
    /// The names of the nodes or, among several figures, of the figures.
    Labels,
    /// The paths of some nodes, a second each way.
    Trails,
    /// The poses just before and after.
    Ghosts,
    /// The heels and the balls of the feet, while they are planted.
    Contacts,
    /// A robot's collision shapes.
    Collision,
    /// Each link's centre of mass and inertia, and the robot's centre over its support.
    Mass,
    /// A robot's links that are past a limit or in one another, and whether it would fall.
    Faults,
    /// The axes and limits of hinges and slides.
    Joints,
    /// How strongly the selected node pulls on a skin.
    Weights,
}

impl Layer {
    /// In the order in which the window lists them.
    pub const ALL: [Self; 15] = [
        Self::Shapes,
        Self::Body,
        Self::Markers,
        Self::Bones,
        Self::Ground,
        Self::Axes,
        Self::Labels,
        Self::Trails,
        Self::Ghosts,
        Self::Contacts,
        Self::Collision,
        Self::Mass,
        Self::Faults,
        Self::Joints,
        Self::Weights,
    ];

    /// As `--show` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shapes => "shapes",
            Self::Body => "body",
            Self::Markers => "markers",
            Self::Bones => "bones",
            Self::Ground => "ground",
            Self::Axes => "axes",
            Self::Labels => "labels",
            Self::Trails => "trails",
            Self::Ghosts => "ghosts",
            Self::Contacts => "contacts",
            Self::Collision => "collision",
            Self::Mass => "mass",
            Self::Faults => "faults",
            Self::Joints => "joints",
            Self::Weights => "weights",
        }
    }

    pub(super) fn of_shapes(role: Role) -> Self {
        match role {
            Role::Collision => Self::Collision,
            Role::Body => Self::Body,
            Role::Visual | Role::Placeholder => Self::Shapes,
        }
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// A set of layers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers(u16);

impl Layers {
    /// The ground, and the rig's body or else its shapes. Bones stand in where it has neither, or where most meshes
    /// are missing.
    pub fn usual(rig: &Rig) -> Self {
        if rig.has_own_body() || rig.wears_mannequin() {
            return Self::from_iter([Layer::Ground, Layer::Body]);
        }
        Self::without_mannequin(rig)
    }

    /// The same where the user poses it, and a robot shows its faults too.
    pub fn usual_for_posing(rig: &Rig) -> Self {
        let mut layers = Self::usual(rig);
        layers.set(Layer::Faults, rig.is_robot());
        layers
    }

    fn without_mannequin(rig: &Rig) -> Self {
        let count = |role: Role| rig.shapes().filter(|shape| shape.role == role).count();
        let mut layers = Self::from_iter([Layer::Ground]);
        layers.set(Layer::Shapes, rig.has_shapes());
        layers.set(Layer::Markers, rig.has_markers());
        layers.set(Layer::Bones, count(Role::Placeholder) >= count(Role::Visual));
        layers
    }

    /// What a set of files starts with.
    pub fn usual_for_several() -> Self {
        Self::from_iter([Layer::Shapes, Layer::Markers, Layer::Ground, Layer::Labels])
    }

    /// The layers for one rig among several. None is left unseen, so each looks as usual unless the bones are on. It
    /// wears the mannequin only if that is asked for.
    pub(super) fn among_several(mut self, rig: &Rig) -> Self {
        let asks_for_body = (self.has(Layer::Body) && !rig.has_shapes()) || rig.mannequin_choice() == Some(true);
        let has_body = rig.has_own_body() || (asks_for_body && rig.can_wear_mannequin());
        if self.has(Layer::Bones) {
            self.set(Layer::Body, has_body && self.has(Layer::Body));
            return self;
        }
        let usual = Self::without_mannequin(rig);
        self.set(Layer::Body, has_body);
        self.set(Layer::Shapes, !has_body && usual.has(Layer::Shapes));
        self.set(Layer::Bones, !has_body && usual.has(Layer::Bones));
        self
    }

    /// Whether the layer is on.
    pub fn has(self, layer: Layer) -> bool {
        self.0 & layer.bit() != 0
    }

    /// Turns a layer on or off.
    pub fn set(&mut self, layer: Layer, is_on: bool) {
        if is_on {
            self.0 |= layer.bit();
        } else {
            self.0 &= !layer.bit();
        }
    }
}

impl FromIterator<Layer> for Layers {
    fn from_iter<I: IntoIterator<Item = Layer>>(layers: I) -> Self {
        Self(layers.into_iter().fold(0, |bits, layer| bits | layer.bit()))
    }
}
