//! The height at which the ground is drawn. It stays at 0 if it can, so that a sunk or floating figure looks it.

use glam::{DAffine3, DVec3};

use crate::math::{Bounds, quantile};
use crate::rig::{Body, Clip, Floor, JointKind, MeshInstance, Note, NoteKind, Rig};
use crate::words::number;

/// The usual lowest point is the one that this share of the clip's poses go below.
const USUAL_SHARE: f64 = 0.2;
/// A clip whose usual lowest point is farther from 0, as a share of its height, was not made to stand there.
const FARTHEST_FROM_FLOOR: f64 = 0.25;
/// As shares of its size: how far a still model may sink, and how high one that has shapes may hang.
pub const DEEPEST_SINKING: f64 = 0.02;
const HIGHEST_MOUNTING: f64 = 2.0;

/// The boxes around a figure in some poses of its clip.
pub(super) struct FloorSurvey<'a> {
    rig: &'a Rig,
    clip: Option<&'a Clip>,
    choice: Floor,
    anchor: usize,
    /// Whether the rig has two feet, so that its props can be told from its body.
    is_person: bool,
    /// Points under the mannequin's feet, in the frames of their nodes. A foot with no toes says nothing of its sole.
    soles: Vec<(usize, DVec3)>,
    /// For each pose, the box around all that is drawn, and the one around the body without its props.
    whole: Vec<Bounds>,
    body: Vec<Bounds>,
    /// For each pose of a character with shapes, the height of its lower ankle.
    ankles: Vec<f64>,
}

impl<'a> FloorSurvey<'a> {
    pub fn new(
        rig: &'a Rig,
        clip: Option<&'a Clip>,
        choice: Floor,
        anchor: usize,
        mut soles: Vec<(usize, DVec3)>,
    ) -> Self {
        soles.retain(|&(foot, _)| rig.subtree(foot).len() == 1);
        let is_person = rig.body().ankles().is_some();
        Self { rig, clip, choice, anchor, is_person, soles, whole: Vec::new(), body: Vec::new(), ankles: Vec::new() }
    }

    pub fn add_pose(&mut self, worlds: &[DAffine3], whole: Bounds) {
        self.whole.push(whole);
        if let Some([left, right]) = self.rig.body().ankles().filter(|_| self.rig.has_shapes()) {
            self.ankles.push(worlds[left].translation.z.min(worlds[right].translation.z));
        }
        let soles = Bounds::of(self.soles.iter().map(|&(node, point)| worlds[node].transform_point3(point)));
        self.body.push(if self.is_person { body_bounds(self.rig, worlds).union(soles) } else { whole });
    }

    /// `size` is the figure's usual longest side.
    pub fn height(&self, size: f64) -> f64 {
        let lowest = |boxes: &[Bounds]| quantile(boxes.iter().map(|bounds| bounds.min.z), USUAL_SHARE);
        // A prop may hang through the floor, and a horse holds its rider above it, so either one may be what stands.
        let feet = lowest(&self.body);
        let bottom = lowest(&self.whole);
        let usual = self.usual_heights(size);
        // Under another's motion, long arms may go through the floor that the feet are on.
        let is_borrowed = self.clip.is_some_and(|clip| clip.origin.motion_file().is_some()) && !self.ankles.is_empty();
        let stands = is_borrowed && usual.contains(&quantile(self.ankles.iter().copied(), USUAL_SHARE));
        let height = match self.choice {
            Floor::At(height) => height,
            Floor::Automatic if stands || usual.contains(&feet) || usual.contains(&bottom) => 0.0,
            Floor::Automatic | Floor::UnderFeet | Floor::Estimated => feet,
        };
        if height.is_finite() { height } else { 0.0 }
    }

    /// The heights of the lowest point for which the floor stays at 0.
    fn usual_heights(&self, size: f64) -> std::ops::RangeInclusive<f64> {
        let rig = self.rig;
        // A person is as tall lying down.
        let height_of = |bounds: &Bounds| if self.is_person { bounds.size().max_element() } else { bounds.size().z };
        let farthest = FARTHEST_FROM_FLOOR * quantile(self.body.iter().map(height_of), 1.0 - USUAL_SHARE);
        if self.clip.is_some_and(|clip| places_figure(rig, clip, self.anchor)) {
            return -farthest..=farthest;
        }
        let highest = if rig.has_shapes() { HIGHEST_MOUNTING * size } else { farthest };
        -DEEPEST_SINKING * size..=highest
    }
}

/// False for a clip that only turns the joints of a fixed model, and so says nothing of its height.
fn places_figure(rig: &Rig, clip: &Clip, anchor: usize) -> bool {
    clip.tracks.iter().any(|track| {
        let joint = track.joints().start;
        let node = rig.owner(joint);
        let moves_figure = rig.subtree(node).contains(&anchor) || rig.nodes()[node].has_free_position();
        rig.joints()[joint].kind == JointKind::Slide && moves_figure
    })
}

/// Around the nodes of the body, their shapes, and the parts of skins that follow them.
fn body_bounds(rig: &Rig, worlds: &[DAffine3]) -> Bounds {
    let body = rig.body();
    let mut bounds = Bounds::EMPTY;
    for (index, node) in rig.nodes().iter().enumerate() {
        if !body.is_prop(index) {
            bounds = bounds.union(Bounds::of([worlds[index].translation]));
        }
        for shape in node.shapes.iter().filter(|shape| shape.role.is_visible()) {
            if shape.is_skinned()
                && let Some(instance) = shape.mesh()
            {
                bounds = bounds.union(skin_bounds(body, instance, worlds));
            } else if !body.is_prop(index) {
                bounds = bounds.union(shape.bounds(worlds[index], worlds));
            }
        }
    }
    bounds
}

/// Around those of a skin's outermost vertices whose first bone is no prop.
fn skin_bounds(body: &Body, instance: &MeshInstance, worlds: &[DAffine3]) -> Bounds {
    let weighted = instance.mesh.outliers().filter(|vertex| vertex.weights[0] > 0);
    let on_body = weighted.filter(|vertex| !body.is_prop(instance.skin[usize::from(vertex.bones[0])].node));
    Bounds::of(on_body.map(|vertex| instance.place(vertex, DAffine3::IDENTITY, worlds)))
}

/// "0.83 m below 0"
pub fn height_in_words(height: f64) -> String {
    // Enough for two significant digits, however small the model is.
    let decimals = (2.0 - height.abs().log10()).clamp(2.0, 9.0) as usize;
    format!("{} m {} 0", number(height.abs(), decimals), if height < 0.0 { "below" } else { "above" })
}

/// For the load report, if the floor is not at 0.
pub(super) fn note(choice: Floor, height: f64) -> Option<Note> {
    if height == 0.0 {
        return None;
    }
    let place = height_in_words(height);
    let text = match choice {
        Floor::Automatic => {
            format!("The figure does not stand at height 0, so the floor is moved under it, to {place}.")
        }
        Floor::Estimated => {
            format!("The file does not fix the figure's height, so the floor is put under it, {place}.")
        }
        Floor::UnderFeet | Floor::At(_) => format!("As asked, the floor is moved to {place}."),
    };
    Some(Note::new(NoteKind::Guess, text))
}
