//! Shapes and skins. A shape's own matrix is baked into its vertices, so it needs no node.

use std::collections::HashSet;
use std::ops::Range;

use glam::{DAffine3, DMat3, DMat4, DVec3, Vec3};
use serde_json::{Value, json};

use super::Writer;
use super::document::{INDICES, VERTICES};
use crate::Result;
use crate::rig::{Bone, Mesh, MeshVertex, NoteKind, Role, Shape, linear_from_srgb};

/// The shapes of one glTF mesh share a skin and morph weights.
#[derive(PartialEq)]
struct Sharing {
    skin: Vec<Bone>,
    morphs: Range<usize>,
}

impl Sharing {
    fn of(shape: &Shape, node: usize) -> Self {
        let Some(instance) = shape.mesh() else { return Self { skin: Vec::new(), morphs: 0..0 } };
        // In glTF every vertex of a skin needs a bone, so the node itself is the last one.
        let has_loose = shape.is_skinned() && instance.mesh.vertices().iter().any(|vertex| vertex.weights[0] == 0);
        let own = has_loose.then_some(Bone { node, node_from_mesh: shape.node_from_shape });
        Self { skin: instance.skin.iter().copied().chain(own).collect(), morphs: instance.morph_joints.clone() }
    }
}

impl Writer<'_> {
    pub fn add_shapes(&mut self, node: usize, pose: &[f64]) -> Result<()> {
        let rig = &self.export.asset.rig;
        let mut groups: Vec<(Sharing, Vec<&Shape>)> = Vec::new();
        for shape in rig.nodes()[node]
            .shapes
            .iter()
            .filter(|shape| shape.mesh().is_none_or(|own| !own.mesh.indices().is_empty()))
        {
            let sharing = Sharing::of(shape, node);
            match (shape.role, groups.iter_mut().find(|group| group.0 == sharing)) {
                (Role::Collision, _) => self.report.note(NoteKind::Detail, "Collision geometry is left out."),
                (Role::Placeholder, _) => {
                    self.report.note(NoteKind::Appearance, "Meshes that could not be read are left out.")
                }
                (Role::Visual, Some(group)) => group.1.push(shape),
                (Role::Visual, None) => groups.push((sharing, vec![shape])),
            }
        }
        for (index, (sharing, shapes)) in groups.into_iter().enumerate() {
            let (name, own) = (&rig.nodes()[node].name, self.places[node]);
            let holder = if index == 0 { own } else { self.add_helper(own, &format!("{name}_mesh")) };
            let primitives = shapes.iter().map(|shape| self.primitive(shape, &sharing)).collect::<Result<Value>>()?;
            let mut mesh = json!({ "name": name, "primitives": primitives });
            if !sharing.morphs.is_empty() {
                let names = rig.joints()[sharing.morphs.clone()].iter().map(|joint| &joint.name);
                let names: Value =
                    names.map(|joint| joint.strip_prefix(&format!("{name}.")).unwrap_or(joint)).collect();
                (mesh["weights"], mesh["extras"]) =
                    (pose[sharing.morphs.clone()].into(), json!({ "targetNames": names }));
                self.morphed.push((holder, sharing.morphs));
            }
            self.document.json["nodes"][holder]["mesh"] = self.document.push("meshes", mesh).into();
            if !sharing.skin.is_empty() {
                self.document.json["nodes"][holder]["skin"] = self.skin(&sharing.skin)?.into();
            }
        }
        Ok(())
    }

    fn skin(&mut self, bones: &[Bone]) -> Result<usize> {
        let (rig, unit, mut used) = (&self.export.asset.rig, self.export.placement.unit, HashSet::new());
        let root = |bone: &Bone| rig.lineage(bone.node).last();
        self.needs_one_root |= bones.iter().any(|bone| root(bone) != root(&bones[0]));
        // A skin may name a node only once.
        let joint = |bone: &Bone| match self.places[bone.node] {
            place if used.insert(place) => place,
            place => self.add_helper(place, &format!("{}_bone", rig.nodes()[bone.node].name)),
        };
        let joints: Vec<usize> = bones.iter().map(joint).collect();
        let bind =
            |bone: &Bone| DAffine3 { translation: bone.node_from_mesh.translation * unit, ..bone.node_from_mesh };
        let binds: Vec<[f32; 16]> =
            bones.iter().map(|bone| DMat4::from(bind(bone)).as_mat4().to_cols_array()).collect();
        let binds = self.document.accessor(&binds, None)?;
        Ok(self.document.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds })))
    }

    fn primitive(&mut self, shape: &Shape, sharing: &Sharing) -> Result<Value> {
        let mesh = shape.geometry.triangles()?;
        let own = if sharing.skin.is_empty() { shape.node_from_shape } else { DAffine3::IDENTITY };
        let matrix = DAffine3::from_scale(DVec3::splat(self.export.placement.unit)) * own;
        let (linear, mirror) = (matrix.matrix3, matrix.matrix3.determinant().signum());
        let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * mirror;
        let place = |vertex: &MeshVertex| matrix.transform_point3(Vec3::from(vertex.position).into()).as_vec3().into();
        let normal = |vertex: &MeshVertex| {
            Some((cofactors * DVec3::from(Vec3::from(vertex.normal))).try_normalize()?.as_vec3().into())
        };

        let (document, vertices) = (&mut self.document, mesh.vertices());
        let mut attributes =
            json!({ "POSITION": document.bounded::<3>(&vertices.iter().map(place).collect::<Vec<_>>(), VERTICES)? });
        // A few vertices with no normal should not cost the others theirs.
        let normals: Vec<Option<[f32; 3]>> = vertices.iter().map(normal).collect();
        if 10 * normals.iter().flatten().count() > 9 * normals.len() {
            let normals: Vec<[f32; 3]> = normals.iter().map(|normal| normal.unwrap_or([0.0, 1.0, 0.0])).collect();
            attributes["NORMAL"] = document.accessor(&normals, VERTICES)?.into();
        }
        if mesh.texture.is_some() {
            let uvs: Vec<[f32; 2]> =
                vertices.iter().map(|vertex| vertex.uv.map(|t| if t.is_finite() { t } else { 0.0 })).collect();
            attributes["TEXCOORD_0"] = document.accessor(&uvs, VERTICES)?.into();
        }
        if vertices.iter().any(|vertex| vertex.color != [255; 4]) {
            let color = |vertex: &MeshVertex| [0, 1, 2].map(|channel| linear_from_srgb(vertex.color[channel]) as f32);
            attributes["COLOR_0"] =
                document.accessor(&vertices.iter().map(color).collect::<Vec<_>>(), VERTICES)?.into();
        }
        if let Some(last) = sharing.skin.len().checked_sub(1) {
            let (bones, weights): (Vec<_>, Vec<_>) = vertices.iter().map(|vertex| influences(vertex, last)).unzip();
            for set in (0..2).filter(|&set| weights.iter().any(|weights| weights[set][0] > 0.0)) {
                let (bones, weights): (Vec<_>, Vec<_>) =
                    bones.iter().zip(&weights).map(|own| (own.0[set], own.1[set])).unzip();
                attributes[format!("JOINTS_{set}")] = document.accessor(&bones, VERTICES)?.into();
                attributes[format!("WEIGHTS_{set}")] = document.accessor(&weights, VERTICES)?.into();
            }
        }
        let corners = if mirror < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let indices: Vec<[u32; 1]> =
            mesh.indices().chunks_exact(3).flat_map(|face| corners.map(|corner| [face[corner]])).collect();
        let mut primitive = json!({ "attributes": attributes, "indices": document.accessor(&indices, INDICES)? });
        if !sharing.morphs.is_empty() {
            primitive["targets"] =
                (0..sharing.morphs.len()).map(|target| self.target(&mesh, target, linear)).collect::<Result<_>>()?;
        }
        primitive["material"] = self.material(shape, &mesh)?.into();
        Ok(primitive)
    }

    fn target(&mut self, mesh: &Mesh, target: usize, matrix: DMat3) -> Result<Value> {
        let mut offsets = vec![[0.0; 3]; mesh.vertices().len()];
        for change in mesh.morphs().get(target).into_iter().flatten() {
            offsets[change.vertex as usize] = (matrix * change.position.as_dvec3()).as_vec3().into();
        }
        Ok(json!({ "POSITION": self.document.bounded(&offsets, VERTICES)? }))
    }
}

/// Two sets of four. Each bone comes once, and a vertex with none gets `fallback`.
fn influences(vertex: &MeshVertex, fallback: usize) -> ([[u16; 4]; 2], [[f32; 4]; 2]) {
    let (mut bones, mut weights, mut count) = ([0; 8], [0.0; 8], 0);
    for (bone, weight) in vertex.influences().chain((vertex.weights[0] == 0).then_some((fallback, 1.0))) {
        let slot = bones[..count].iter().position(|&other| other == bone as u16).unwrap_or(count);
        (bones[slot], weights[slot], count) = (bone as u16, weights[slot] + weight as f32, count.max(slot + 1));
    }
    (bytemuck::cast(bones), bytemuck::cast(weights))
}
