//! Nodes, with FBX's chain of pivots and its three ways of inheriting scale.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use glam::DVec3;

use super::meshes::{MeshReader, attach, blend_channels};
use super::names::Names;
use super::{rig_index, vector};
use crate::Result;
use crate::error::bail;
use crate::formats::context::Context;
use crate::math::{EulerOrder, Transform};
use crate::rig::{Drive, Joint, JointKind, JointRole, NoteKind, RigBuilder, Step, srgb_from_linear};

/// The joints that an animated property moves, by the id of its element and its name.
pub type Targets = HashMap<(u32, &'static str), Vec<Range<usize>>>;

pub struct Hierarchy {
    pub builder: RigBuilder,
    pub targets: Targets,
}

pub const DEFORM_PERCENT: &str = "DeformPercent";

pub fn read(scene: &ufbx::Scene, folder: &Path, encoding: Names, context: &mut Context) -> Result<Hierarchy> {
    // ufbx lists parents first, after a root of its own. So node i of the file is node i − 1 of the rig.
    let nodes: Vec<&ufbx::Node> = scene.nodes.iter().skip(1).map(|node| &**node).collect();
    let name_of = |(index, node): (usize, &&ufbx::Node)| {
        Some(encoding.name_of(&node.element)).filter(|name| !name.is_empty()).unwrap_or(format!("node{index}"))
    };
    let mut names: Vec<String> = nodes.iter().enumerate().map(name_of).collect();
    context.unique_names(&mut names);
    let properties = scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    let scaled: HashSet<u32> = properties
        .filter(|property| property.prop_name == "Lcl Scaling")
        .map(|property| property.element.element_id)
        .collect();

    let (mut builder, mut targets) = (RigBuilder::default(), Targets::new());
    // For each node, the stretches whose product its children may inherit.
    let mut scales: Vec<Vec<usize>> = Vec::new();
    let (mut meshes, mut corrections) = (MeshReader::new(folder, |linear| linear.map(srgb_from_linear)), 0);
    for (index, (node, name)) in nodes.iter().zip(names).enumerate() {
        let chain = Chain::new(node, &name, scaled.contains(&node.element.element_id), &mut builder);
        for (property, drive) in [
            ("Lcl Translation", Some(chain.position)),
            ("Lcl Rotation", Some(chain.ball)),
            ("Lcl Scaling", chain.stretch),
        ] {
            targets.extend(drive.map(|drive| ((node.element.element_id, property), vec![drive.joints()])));
        }
        let scales_of = |other: &Option<ufbx::Ref<ufbx::Node>>| {
            let corrects = node.inherit_mode != ufbx::InheritMode::Normal;
            other
                .as_deref()
                .and_then(rig_index)
                .and_then(|other| scales.get(other))
                .filter(|_| corrects)
                .cloned()
                .unwrap_or_default()
        };
        let (undone, inherited) = (scales_of(&node.parent), scales_of(&node.inherit_scale_node));
        corrections += undone.len() + inherited.len();
        if corrections > 16_000_000 {
            bail!(kind: PastLimit, "the rig is past the limit of 16,000,000 steps and shapes");
        }
        builder.add_node(&name, node.parent.as_deref().and_then(rig_index), chain.steps(&undone, &inherited));
        scales.push(chain.stretch.map(|drive| drive.joints().start).into_iter().chain(inherited).collect());

        let is_skinned = node.mesh.as_ref().is_some_and(|mesh| mesh.skin_deformers.count > 0);
        let is_stray = node.node_depth == 1
            && node.children.is_empty()
            && node.mesh.is_none()
            && node.bone.is_none()
            && scene.bones.count > 0;
        // 3ds Max hangs this marker from a Biped's root, and keeps it on the floor.
        let is_footsteps = name.ends_with(" Footsteps") && node.children.is_empty() && node.mesh.is_none();
        builder.nodes[index].is_helper =
            is_skinned || is_stray || is_footsteps || node.camera.is_some() || node.light.is_some();
        let Some(mesh) = &node.mesh else { continue };
        context.progress.set_parsing_item("node", index, nodes.len());
        let start = builder.joints.len();
        for channel in blend_channels(mesh) {
            let whole = encoding.name_of(&channel.element);
            let target = whole.rsplit('.').next().unwrap_or_default();
            let joint = builder
                .add_joint(Joint { rest: channel.weight, ..Joint::new(format!("{name}.{target}"), JointKind::Morph) });
            targets.entry((channel.element.element_id, DEFORM_PERCENT)).or_default().push(joint..joint + 1);
        }
        // Before version 6 it runs to 100, and ufbx's own flag misses that.
        if property(node, "Visibility").is_none_or(|visibility| visibility.x != 0.0) || node.visible {
            let morphs = if start == builder.joints.len() { 0..0 } else { start..builder.joints.len() };
            builder.nodes[index].shapes = attach(meshes.shapes(node, mesh, context)?, mesh, morphs);
        } else {
            context.note_about(NoteKind::Detail, "These meshes are hidden in the file, and are left out", &name);
        }
    }
    Ok(Hierarchy { builder, targets })
}

/// T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹
struct Chain<'a> {
    node: &'a ufbx::Node,
    position: Drive,
    ball: Drive,
    order: EulerOrder,
    stretch: Option<Drive>,
}

impl<'a> Chain<'a> {
    fn new(node: &'a ufbx::Node, name: &str, is_scaled: bool, builder: &mut RigBuilder) -> Self {
        // FBX names the rotations in the order in which they act, which is from the right.
        let names = ["zyx", "yzx", "xzy", "zxy", "yxz", "xyz", "zyx"];
        let order =
            EulerOrder::from_name(names[if node.use_rotation_space { node.rotation_order as usize } else { 0 }])
                .unwrap_or(EulerOrder::XYZ);
        let scale = property(node, "Lcl Scaling").unwrap_or(DVec3::ONE);
        Self {
            node,
            position: builder.add_position(
                name,
                JointRole::Offset,
                property(node, "Lcl Translation").unwrap_or_default(),
            ),
            ball: builder.add_ball(name, order, vector(node.euler_rotation)),
            order,
            stretch: (is_scaled || scale != DVec3::ONE).then(|| builder.add_stretch(name, scale)),
        }
    }

    /// The parent's stretches `undone` come out between the translation and the rotation, and `inherited` go in last.
    fn steps(&self, undone: &[usize], inherited: &[usize]) -> Vec<Step> {
        let get = |name: &str| property(self.node, name).unwrap_or_default();
        let shift = |offset: DVec3| (offset != DVec3::ZERO).then_some(Step::Fixed(Transform::Translate(offset)));
        let turn = |name: &str, inverse: bool| {
            let rotation = EulerOrder::ZYX.rotation(if self.node.use_rotation_space { get(name) } else { DVec3::ZERO });
            Transform::turn(if inverse { rotation.inverse() } else { rotation }).map(Step::Fixed)
        };
        let stretch = |first: usize, inverse: bool| Some(Step::Driven(Drive::Stretch { first, inverse }));
        let own = |inverse: bool| self.stretch.and_then(|drive| stretch(drive.joints().start, inverse));
        let rotation = [turn("PreRotation", false), Some(Step::Driven(self.ball)), turn("PostRotation", true)];
        let (pivot, scale_pivot) = (get("RotationPivot"), get("ScalingPivot"));
        let pivots = [shift(get("ScalingOffset") + scale_pivot - pivot), shift(-scale_pivot)];

        let mut steps = vec![Some(Step::Driven(self.position)), shift(get("RotationOffset") + pivot)];
        let corrections = undone.iter().map(|&first| stretch(first, true));
        if pivots == [None; 2] {
            steps.extend(corrections.chain(rotation).chain([own(false)]));
        } else {
            steps.extend(rotation.into_iter().chain([pivots[0], own(false), pivots[1]]));
            if !undone.is_empty() {
                // The pivots' share of the translation is complete only now, so the turn and scale are taken back first.
                let first = self.ball.joints().start;
                let back = self
                    .order
                    .axes()
                    .map(|axis| Some(Step::Driven(Drive::Hinge { joint: first + axis.index(), axis: -axis.vector() })));
                steps.extend([
                    own(true),
                    turn("PostRotation", false),
                    back[2],
                    back[1],
                    back[0],
                    turn("PreRotation", true),
                ]);
                steps.extend(corrections.chain(rotation).chain([own(false)]));
            }
        }
        steps.into_iter().chain(inherited.iter().map(|&first| stretch(first, false))).flatten().collect()
    }
}

fn property(node: &ufbx::Node, name: &str) -> Option<DVec3> {
    ufbx::find_prop(&node.element.props, name)
        .map(|found| DVec3::new(found.value_vec4.x, found.value_vec4.y, found.value_vec4.z))
}
