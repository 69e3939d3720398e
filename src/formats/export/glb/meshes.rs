//! Shapes and skins. A shape's own matrix is baked into its vertices, so it needs no node.

use std::collections::HashSet;
use std::ops::Range;

use glam::{DAffine3, DMat3, DMat4, DVec3, Vec3};
use serde_json::{Value, json};

use super::Writer;
use super::document::{Document, INDICES, VERTICES};
use crate::Result;
use crate::rig::{Bone, Material, Mesh, MeshVertex, NoteKind, Report, Role, Shape, linear_from_srgb};

/// Normals are written if more than this share of the vertices have one. A few without should not cost the others theirs.
const SHARE_WITH_NORMALS: f64 = 0.9;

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
        let mut skin = instance.skin.clone();
        if has_loose {
            skin.push(Bone { node, node_from_mesh: shape.node_from_shape });
        }
        Self { skin, morphs: instance.morph_joints.clone() }
    }
}

impl Writer<'_> {
    pub fn add_shapes(&mut self, node: usize, pose: &[f64]) -> Result<()> {
        let rig = &self.export.asset.rig;
        for (index, (sharing, shapes)) in
            group_shapes(&rig.nodes()[node].shapes, node, self.report).into_iter().enumerate()
        {
            let name = &rig.nodes()[node].name;
            let own = self.gltf_nodes[node];
            let holder = if index == 0 { own } else { self.add_helper(own, &format!("{name}_mesh")) };
            let primitives = shapes.iter().map(|shape| self.primitive(shape, &sharing)).collect::<Result<Value>>()?;
            let mut mesh = json!({ "name": name, "primitives": primitives });
            if !sharing.morphs.is_empty() {
                let names = rig.joints()[sharing.morphs.clone()].iter().map(|joint| &joint.name);
                let names: Value =
                    names.map(|joint| joint.strip_prefix(&format!("{name}.")).unwrap_or(joint)).collect();
                mesh["weights"] = pose[sharing.morphs.clone()].into();
                mesh["extras"] = json!({ "targetNames": names });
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
        let rig = &self.export.asset.rig;
        let unit = self.export.placement.unit;
        let root = |bone: &Bone| rig.lineage(bone.node).last();
        self.needs_one_root |= bones.iter().any(|bone| root(bone) != root(&bones[0]));
        // A skin may name a node only once.
        let mut used = HashSet::new();
        let mut joints = Vec::new();
        for bone in bones {
            let mut joint = self.gltf_nodes[bone.node];
            if !used.insert(joint) {
                joint = self.add_helper(joint, &format!("{}_bone", rig.nodes()[bone.node].name));
            }
            joints.push(joint);
        }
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
        let linear = matrix.matrix3;
        let document = &mut self.document;
        let mut attributes = surface_attributes(&mesh, &shape.material, matrix, document)?;
        if !sharing.skin.is_empty() {
            add_skin_attributes(mesh.vertices(), sharing.skin.len() - 1, &mut attributes, document)?;
        }
        // A mirror turns triangles inside out.
        let corners = if linear.determinant().is_sign_negative() { [0, 2, 1] } else { [0, 1, 2] };
        let indices: Vec<[u32; 1]> =
            mesh.indices().chunks_exact(3).flat_map(|face| corners.map(|corner| [face[corner]])).collect();
        let mut primitive = json!({ "attributes": attributes, "indices": document.accessor(&indices, INDICES)? });
        if !sharing.morphs.is_empty() {
            primitive["targets"] =
                (0..sharing.morphs.len()).map(|target| self.target(&mesh, target, linear)).collect::<Result<_>>()?;
        }
        primitive["material"] = self.material(&shape.material, has_vertex_alpha(&mesh))?.into();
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

/// The shapes of a node that are written, in groups that can each be one glTF mesh.
fn group_shapes<'a>(shapes: &'a [Shape], node: usize, report: &mut Report) -> Vec<(Sharing, Vec<&'a Shape>)> {
    let mut groups: Vec<(Sharing, Vec<&Shape>)> = Vec::new();
    for shape in shapes {
        if shape.mesh().is_some_and(|instance| instance.mesh.indices().is_empty()) {
            continue;
        }
        match shape.role {
            Role::Collision => report.note(NoteKind::Detail, "Collision geometry is left out."),
            Role::Placeholder => report.note(NoteKind::Appearance, "Meshes that could not be read are left out."),
            Role::Visual | Role::Body => {
                if shape.mesh().is_some_and(|instance| instance.mesh.has_correctives()) {
                    report.note(NoteKind::Appearance, "glTF has no pose correctives, so the body is only skinned.");
                }
                let sharing = Sharing::of(shape, node);
                match groups.iter_mut().find(|(other, _)| *other == sharing) {
                    Some((_, members)) => members.push(shape),
                    None => groups.push((sharing, vec![shape])),
                }
            }
        }
    }
    groups
}

/// Positions and, where the mesh has them, normals, texture coordinates and colours.
fn surface_attributes(mesh: &Mesh, material: &Material, matrix: DAffine3, document: &mut Document) -> Result<Value> {
    let vertices = mesh.vertices();
    let position = |vertex: &MeshVertex| matrix.transform_point3(Vec3::from(vertex.position).into()).as_vec3().into();
    let positions: Vec<[f32; 3]> = vertices.iter().map(position).collect();
    let mut attributes = json!({ "POSITION": document.bounded(&positions, VERTICES)? });
    if let Some(normals) = transformed_normals(vertices, matrix.matrix3) {
        attributes["NORMAL"] = document.accessor(&normals, VERTICES)?.into();
    }
    if material.maps().next().is_some() {
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        let uvs: Vec<[f32; 2]> = vertices.iter().map(|vertex| vertex.uv.map(finite)).collect();
        attributes["TEXCOORD_0"] = document.accessor(&uvs, VERTICES)?.into();
    }
    let color = |vertex: &MeshVertex| [0, 1, 2].map(|channel| linear_from_srgb(vertex.color[channel]) as f32);
    if has_vertex_alpha(mesh) {
        let with_alpha =
            |vertex: &MeshVertex| Vec3::from(color(vertex)).extend(f32::from(vertex.color[3]) / 255.0).into();
        let colors: Vec<[f32; 4]> = vertices.iter().map(with_alpha).collect();
        attributes["COLOR_0"] = document.accessor(&colors, VERTICES)?.into();
    } else if vertices.iter().any(|vertex| vertex.color != [u8::MAX; 4]) {
        let colors: Vec<[f32; 3]> = vertices.iter().map(color).collect();
        attributes["COLOR_0"] = document.accessor(&colors, VERTICES)?.into();
    }
    Ok(attributes)
}

fn has_vertex_alpha(mesh: &Mesh) -> bool {
    mesh.vertices().iter().any(|vertex| vertex.color[3] < u8::MAX)
}

fn transformed_normals(vertices: &[MeshVertex], matrix: DMat3) -> Option<Vec<[f32; 3]>> {
    // The inverse transpose but for its size, which also serves a matrix with no inverse.
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum();
    let mut normals = Vec::with_capacity(vertices.len());
    let mut usable = 0;
    for vertex in vertices {
        let normal = (cofactors * Vec3::from(vertex.normal).as_dvec3()).try_normalize();
        if normal.is_some() {
            usable += 1;
        }
        normals.push(normal.unwrap_or(DVec3::Y).as_vec3().into());
    }
    if f64::from(usable) > SHARE_WITH_NORMALS * vertices.len() as f64 { Some(normals) } else { None }
}

fn add_skin_attributes(
    vertices: &[MeshVertex],
    fallback: usize,
    attributes: &mut Value,
    document: &mut Document,
) -> Result<()> {
    let all: Vec<_> = vertices.iter().map(|vertex| influences(vertex, fallback)).collect();
    for set in 0..2 {
        let (bones, weights): (Vec<_>, Vec<_>) = all.iter().map(|(bones, weights)| (bones[set], weights[set])).unzip();
        if weights.iter().any(|weights| weights[0] > 0.0) {
            attributes[format!("JOINTS_{set}")] = document.accessor(&bones, VERTICES)?.into();
            attributes[format!("WEIGHTS_{set}")] = document.accessor(&weights, VERTICES)?.into();
        }
    }
    Ok(())
}

/// Two sets of four bones, and their weights. Each bone comes once, and a vertex with none gets `fallback`.
fn influences(vertex: &MeshVertex, fallback: usize) -> ([[u16; 4]; 2], [[f32; 4]; 2]) {
    let mut bones = [0_u16; 8];
    let mut weights = [0.0_f32; 8];
    let mut count = 0;
    for (bone, weight) in vertex.influences() {
        let slot = bones[..count].iter().position(|&other| other == bone as u16).unwrap_or(count);
        bones[slot] = bone as u16;
        weights[slot] += weight as f32;
        count = count.max(slot + 1);
    }
    if count == 0 {
        bones[0] = fallback as u16;
        weights[0] = 1.0;
    }
    (bytemuck::cast(bones), bytemuck::cast(weights))
}
