//! Whether to stand up a robot's meshes whose files say Y up.
//!
//! RViz leaves a DAE as it is, other tools turn it, and robots are made to suit either. So each way is tried against
//! the link's collision geometry and the joints around it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3};

use crate::formats::context::Context;
use crate::formats::paths;
use crate::math::{Axis, Bounds, Transform};
use crate::rig::{MeshUp, Node, NoteKind, Role, Shape};

/// Misfits are shares of a mesh's size. One way wins if it is better by this much, and at least twice as good.
const CLEAR_MARGIN: f64 = 0.15;

/// One use of a mesh file that says Y up.
pub struct YUpMesh {
    pub file: PathBuf,
    pub link: usize,
    /// Its places among the link's shapes.
    pub shapes: Range<usize>,
    pub link_from_file: DAffine3,
}

/// How badly some meshes fit their links, each way.
#[derive(Clone, Copy, Default)]
struct Misfit {
    turned: f64,
    unturned: f64,
}

impl Misfit {
    fn add(&mut self, other: Self) {
        self.turned += other.turned;
        self.unturned += other.unturned;
    }

    fn verdict(self) -> Option<MeshUp> {
        let beats = |own: f64, other: f64| own + CLEAR_MARGIN < other && 2.0 * own < other;
        if beats(self.turned, self.unturned) {
            Some(MeshUp::Y)
        } else {
            if beats(self.unturned, self.turned) { Some(MeshUp::Z) } else { None }
        }
    }
}

/// The meshes of one folder and format were made by one tool, so they are decided together unless they disagree.
fn group_of(mesh: &YUpMesh) -> (&Path, String) {
    (mesh.file.parent().unwrap_or(&mesh.file), paths::extension(&mesh.file))
}

pub fn stand_up(meshes: &[YUpMesh], links: &mut [Node], context: &mut Context) {
    let misfits = misfits(meshes, links, context);
    let (mut groups, mut formats) = (BTreeMap::<_, Misfit>::new(), BTreeMap::<_, Misfit>::new());
    for (mesh, &misfit) in meshes.iter().zip(&misfits) {
        groups.entry(group_of(mesh)).or_default().add(misfit);
        formats.entry(group_of(mesh).1).or_default().add(misfit);
    }
    for (mesh, own) in meshes.iter().zip(misfits) {
        let group = group_of(mesh);
        let found = groups[&group].verdict().or(formats[&group.1].verdict()).or(own.verdict());
        let (up, text) = decide(context.options.mesh_up, found);
        context.note_about(NoteKind::Guess, text, &paths::file_name(&mesh.file));
        if up == MeshUp::Y {
            let shapes = &mut links[mesh.link].shapes[mesh.shapes.clone()];
            for (shape, own) in shapes.iter_mut().zip(&context.meshes[&mesh.file].shapes) {
                shape.node_from_shape = turned(mesh) * own.node_from_shape;
            }
        }
    }
}

/// The way to take a mesh, and the note that says why.
fn decide(asked: Option<MeshUp>, found: Option<MeshUp>) -> (MeshUp, &'static str) {
    let text = match (asked, found) {
        (Some(MeshUp::Y), _) => "As asked, these Y-up meshes are turned to Z up",
        (Some(MeshUp::Z), _) => "As asked, these Y-up meshes are not turned",
        (None, Some(MeshUp::Y)) => {
            "These Y-up meshes fit their links once turned to Z up, so they are (--mesh-up z undoes it)"
        }
        (None, Some(MeshUp::Z)) => {
            "These Y-up meshes fit their links as they are, so they are not turned (--mesh-up y does it)"
        }
        (None, None) => "Nothing shows that these Y-up meshes need turning, so they are not (--mesh-up y does it)",
    };
    (asked.or(found).unwrap_or(MeshUp::Z), text)
}

fn turned(mesh: &YUpMesh) -> DAffine3 {
    mesh.link_from_file * Transform::rotate(Axis::X, 90.0).affine()
}

/// One misfit for each mesh. A link counts once, so its first visual mesh has the link's misfit and the others have
/// none.
fn misfits(meshes: &[YUpMesh], links: &[Node], context: &Context) -> Vec<Misfit> {
    let mut joints: Vec<Vec<DVec3>> = vec![Vec::new(); links.len()];
    for (index, link) in links.iter().enumerate() {
        // A fixed frame may be anywhere, but a joint that moves is on both of its links.
        if let Some(parent) = link.parent
            && link.joints().next().is_some()
        {
            joints[parent].push(link.fixed_origin());
            joints[index].push(DVec3::ZERO);
        }
    }
    let mut misfits = Vec::new();
    for own in meshes.chunk_by(|a, b| a.link == b.link) {
        let link = &links[own[0].link];
        let is_visual = |mesh: &YUpMesh| link.shapes[mesh.shapes.start].role == Role::Visual;
        let first_visual = own.iter().position(is_visual);
        let misfit = link_misfit(own, link, &joints[own[0].link], context);
        for index in 0..own.len() {
            misfits.push(if Some(index) == first_visual { misfit } else { Misfit::default() });
        }
    }
    misfits
}

fn link_misfit(meshes: &[YUpMesh], link: &Node, joints: &[DVec3], context: &Context) -> Misfit {
    let bounds_of = |shape: &Shape, before: DAffine3| shape.bounds(before, &[]);
    let mut visual = Bounds::EMPTY;
    let mut collision = Bounds::EMPTY;
    for (index, shape) in link.shapes.iter().enumerate() {
        if meshes.iter().any(|mesh| mesh.shapes.contains(&index)) {
            continue;
        }
        match shape.role {
            Role::Visual => visual = visual.union(bounds_of(shape, DAffine3::IDENTITY)),
            Role::Collision => collision = collision.union(bounds_of(shape, DAffine3::IDENTITY)),
            Role::Placeholder | Role::Body => {}
        }
    }
    let misfit = |link_from_file: fn(&YUpMesh) -> DAffine3| {
        let mut bounds = visual;
        for mesh in meshes.iter().filter(|mesh| link.shapes[mesh.shapes.start].role == Role::Visual) {
            for shape in &context.meshes[&mesh.file].shapes {
                bounds = bounds.union(bounds_of(shape, link_from_file(mesh)));
            }
        }
        let mut distance: f64 = joints.iter().map(|&joint| joint.distance(joint.max(bounds.min).min(bounds.max))).sum();
        if !collision.is_empty() {
            distance += (bounds.min.distance(collision.min) + bounds.max.distance(collision.max)) / 2.0;
        }
        let share = distance / bounds.size().length();
        if share.is_finite() { share } else { 0.0 }
    };
    // Only the difference tells: a rough collision box fits badly either way.
    let turned = misfit(turned);
    let unturned = misfit(|mesh| mesh.link_from_file);
    Misfit { turned: (turned - unturned).clamp(0.0, 1.0), unturned: (unturned - turned).clamp(0.0, 1.0) }
}
