//! The hierarchy, with its meshes and morph targets.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::chain::Chain;
use super::materials::Materials;
use super::meshes::{MeshReader, attach, blend_channels};
use super::names::Names;
use super::{property, rig_index};
use crate::formats::context::Context;
use crate::rig::{Joint, JointKind, NoteKind, RigBuilder};
use crate::{Result, limits};

pub const TRANSLATION: &str = "Lcl Translation";
pub const ROTATION: &str = "Lcl Rotation";
pub const SCALING: &str = "Lcl Scaling";
pub const DEFORM_PERCENT: &str = "DeformPercent";

/// The joints that an animated property moves, by the id of its element and its name.
pub type Targets = HashMap<(u32, &'static str), Vec<Range<usize>>>;

#[derive(Default)]
pub struct Hierarchy {
    pub builder: RigBuilder,
    pub targets: Targets,
    /// For each node, the first joints of the stretches whose product its children may inherit.
    scales: Vec<Vec<usize>>,
    /// The steps so far that read an ancestor's scale. A long chain has as many as the square of its length.
    corrections: usize,
}

pub fn read(scene: &ufbx::Scene, folder: &Path, encoding: Names, context: &mut Context) -> Result<Hierarchy> {
    // The first is ufbx's own root.
    let nodes: Vec<&ufbx::Node> = scene.nodes.iter().skip(1).map(|node| &**node).collect();
    let names = node_names(&nodes, encoding, context);
    let animated = scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    let scaled: HashSet<u32> =
        animated.filter(|property| property.prop_name == SCALING).map(|property| property.element.element_id).collect();

    let mut hierarchy = Hierarchy::default();
    let mut meshes = MeshReader::default();
    let mut materials = Materials::new(scene, folder, context);
    let mut surface_of = |material: &ufbx::Material, context: &mut Context| materials.read(material, context);
    for (index, (node, name)) in nodes.iter().zip(names).enumerate() {
        hierarchy.add_node(node, &name, scaled.contains(&node.element.element_id))?;
        hierarchy.builder.nodes[index].is_helper = is_helper(node, &name, scene);
        let Some(mesh) = &node.mesh else { continue };
        context.progress.set_parsing_item("node", index, nodes.len());
        let morphs = hierarchy.add_morph_joints(mesh, &name, encoding);
        if is_visible(node) {
            let shapes = meshes.shapes(node, mesh, &mut surface_of, context)?;
            hierarchy.builder.nodes[index].shapes = attach(shapes, mesh, morphs);
        } else {
            context.note_about(NoteKind::Detail, "These meshes are hidden in the file, and are left out", &name);
        }
    }
    Ok(hierarchy)
}

fn node_names(nodes: &[&ufbx::Node], encoding: Names, context: &mut Context) -> Vec<String> {
    let mut names = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let name = encoding.name_of(&node.element);
        names.push(if name.is_empty() { format!("node{index}") } else { name });
    }
    context.unique_names(&mut names);
    names
}

impl Hierarchy {
    fn add_node(&mut self, node: &ufbx::Node, name: &str, is_scale_animated: bool) -> Result<()> {
        let chain = Chain::new(node, name, is_scale_animated, &mut self.builder);
        let id = node.element.element_id;
        self.targets.insert((id, TRANSLATION), vec![chain.position.joints()]);
        self.targets.insert((id, ROTATION), vec![chain.ball.joints()]);
        let mut scales = Vec::new();
        if let Some(stretch) = chain.stretch {
            self.targets.insert((id, SCALING), vec![stretch.joints()]);
            scales.push(stretch.joints().start);
        }

        let (undone, inherited) = if node.inherit_mode == ufbx::InheritMode::Normal {
            (Vec::new(), Vec::new())
        } else {
            (self.scales_of(node.parent.as_deref()), self.scales_of(node.inherit_scale_node.as_deref()))
        };
        self.corrections += undone.len() + inherited.len();
        limits::check_step_count(self.corrections)?;
        self.builder.add_node(name, node.parent.as_deref().and_then(rig_index), chain.steps(&undone, &inherited));
        scales.extend(inherited);
        self.scales.push(scales);
        Ok(())
    }

    fn scales_of(&self, node: Option<&ufbx::Node>) -> Vec<usize> {
        node.and_then(rig_index).and_then(|index| self.scales.get(index)).cloned().unwrap_or_default()
    }

    fn add_morph_joints(&mut self, mesh: &ufbx::Mesh, node_name: &str, encoding: Names) -> Range<usize> {
        let start = self.builder.joints.len();
        for channel in blend_channels(mesh) {
            let full_name = encoding.name_of(&channel.element);
            let target = full_name.rsplit('.').next().unwrap_or_default();
            let joint = Joint { rest: channel.weight, ..Joint::new(format!("{node_name}.{target}"), JointKind::Morph) };
            let index = self.builder.add_joint(joint);
            self.targets.entry((channel.element.element_id, DEFORM_PERCENT)).or_default().push(index..index + 1);
        }
        let end = self.builder.joints.len();
        if start == end { 0..0 } else { start..end }
    }
}

fn is_helper(node: &ufbx::Node, name: &str, scene: &ufbx::Scene) -> bool {
    let holds_skin = node.mesh.as_ref().is_some_and(|mesh| mesh.skin_deformers.count > 0);
    let is_bare = node.children.is_empty() && node.mesh.is_none();
    let is_beside_skeleton = is_bare && node.node_depth == 1 && node.bone.is_none() && scene.bones.count > 0;
    // 3ds Max hangs this marker from a Biped's root, and keeps it on the floor.
    let is_footsteps = is_bare && name.ends_with(" Footsteps");
    holds_skin || is_beside_skeleton || is_footsteps || node.camera.is_some() || node.light.is_some()
}

/// Before FBX 6, `Visibility` runs to 100, and ufbx's own flag misses that.
fn is_visible(node: &ufbx::Node) -> bool {
    node.visible || property(node, "Visibility").is_none_or(|visibility| visibility.x != 0.0)
}
