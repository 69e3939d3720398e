//! One vertex on its way through the vertex shader, worked in 32-bit floats from the data that the GPU is given.

use std::borrow::Cow;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3A, Vec4, vec3};

use super::shader::ShaderValue::{Floats, Index, Matrix};
use super::shader::quote;
use super::{LabScene, ShaderLine, ShaderValue};
use crate::eval::WorldMatrices;
use crate::math::View;
use crate::rig::{MeshVertex, Primitive};
use crate::scene::{DrawItem, DrawList, MeshModel, Model, PosedRig, SkinBone};

/// The sides of a round primitive whose vertices are offered. The finest mesh that is drawn has all of them too.
const SIDES: u32 = 16;

/// Each is counted from 0, and stops at the last that there is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct VertexChoice {
    /// Among the solids that the node moves.
    pub solid: usize,
    /// Among the vertices of that solid that the node moves.
    pub vertex: usize,
}

/// The rows of a figure's matrices, which the shaders read with `world_row`.
pub struct InstanceRows {
    matrices: WorldMatrices,
    /// How far apart the three rows of a matrix are: 1, unless the copies of a crowd lie between them.
    pub lanes: usize,
}

impl InstanceRows {
    pub fn of(posed: &PosedRig) -> Self {
        let mut matrices = WorldMatrices::default();
        let (rows, extents) = matrices.reshape(1, posed.worlds().len(), posed.lanes());
        posed.write_matrices(0..1, rows, extents);
        Self { matrices, lanes: posed.lanes() }
    }

    /// The places in the buffer of a node's three rows.
    pub fn indices(&self, node: usize) -> [usize; 3] {
        [0, 1, 2].map(|row| (3 * node + row) * self.lanes)
    }

    pub fn rows(&self, node: usize) -> [[f32; 4]; 3] {
        self.indices(node).map(|index| self.matrices.rows()[index])
    }
}

#[derive(Debug, Clone)]
pub struct VertexTrace {
    /// The names of the solids that there are to choose from.
    pub solids: Vec<String>,
    /// How many vertices there are to choose from.
    pub vertices: usize,
    pub lines: Vec<ShaderLine>,
    pub world: Vec3,
    pub clip: Vec4,
}

/// The top three rows of an affine matrix.
fn from_rows(rows: [[f32; 4]; 3]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array_2d(&[rows[0], rows[1], rows[2], Vec4::W.into()]).transpose())
}

/// The skin of an item, from its first bone on. It is empty for one that is rigid.
fn skin_of<'a>(list: &'a DrawList, item: &DrawItem) -> &'a [SkinBone] {
    list.bones().get(item.first_bone as usize..).unwrap_or_default()
}

fn is_moved_by(vertex: &MeshVertex, skin: &[SkinBone], node: usize) -> bool {
    skin.is_empty() || vertex.influences().any(|(bone, _)| skin[bone].node as usize == node)
}

/// Those that hang from the node, and the skins that it pulls on. Bones between two nodes are left out.
fn solids_of(list: &DrawList, node: usize) -> Vec<(&Model, &DrawItem)> {
    let mut solids = Vec::new();
    for batch in list.batches() {
        for item in &batch.items {
            let skin = skin_of(list, item);
            let is_moved = match &batch.model {
                Model::Mesh(MeshModel { mesh, .. }) if !skin.is_empty() => {
                    mesh.vertices().iter().any(|vertex| is_moved_by(vertex, skin, node))
                }
                _ => item.node as usize == node && item.mode != DrawItem::BONE,
            };
            if is_moved {
                solids.push((&batch.model, item));
            }
        }
    }
    solids
}

fn solid_name(model: &Model, item: &DrawItem) -> String {
    match model {
        Model::Mesh(..) => "mesh".into(),
        Model::Primitive(Primitive::Sphere) if item.mode == DrawItem::UNSCALED => "the joint's ball".into(),
        Model::Primitive(_) if item.mode == DrawItem::UNSCALED => "part of an axis".into(),
        Model::Primitive(primitive) => format!("{primitive:?}").to_lowercase(),
    }
}

impl LabScene<'_> {
    /// Nothing if the node moves no solid that is drawn.
    pub fn trace_vertex(&self, view: &View) -> Option<VertexTrace> {
        let picture = self.render_scene(view);
        let list = picture.objects.iter().find(|object| object.figure == Some(self.figure))?.list;
        let (solids, choice) = (solids_of(list, self.node), self.lab.vertex);
        let &(model, item) = solids.get(choice.solid).or(solids.last())?;

        let mut run = Run { posed: self.posed(), rows: InstanceRows::of(self.posed()), lines: Vec::new() };
        let node_matrix = run.world_from_node(self.node)?;
        let (vertices, world, clip_line) = match model {
            Model::Primitive(primitive) => {
                let (vertices, _) = primitive.mesh(SIDES);
                let vertex = vertices.get(choice.vertex).or(vertices.last())?;
                let matrix = run.world_from_item(item, node_matrix)?;
                let world = run.place(item, matrix, vertex.position.into(), vertex.normal.into())?;
                (vertices.len(), world, ("vertex", "let clip ="))
            }
            Model::Mesh(MeshModel { mesh, morph_joints, .. }) => {
                let (skin, weights) = (skin_of(list, item), &self.posed().pose()[morph_joints.clone()]);
                let all = if weights.is_empty() { Cow::from(mesh.vertices()) } else { mesh.morphed(weights).into() };
                let moved: Vec<_> = all.iter().filter(|vertex| is_moved_by(vertex, skin, self.node)).collect();
                let vertex = moved.get(choice.vertex).or(moved.last())?;
                let matrix =
                    if skin.is_empty() { run.world_from_item(item, node_matrix)? } else { run.skin(vertex, skin)? };
                let world = run.place_mesh_vertex(matrix, vertex.position.into())?;
                (moved.len(), world, ("mesh_vertex", "frame.clip_from_view *"))
            }
        };

        let in_view = picture.view_from_world.as_mat4() * world.extend(1.0);
        let clip = picture.clip_from_view.as_mat4() * in_view;
        let values = vec![("in view space", ShaderValue::floats(in_view)), ("clip", ShaderValue::floats(clip))];
        run.lines.push(quote(clip_line.0, clip_line.1, "Apply the view, then the projection.", values)?);
        let solids = solids.iter().map(|(model, item)| solid_name(model, item)).collect();
        Some(VertexTrace { solids, vertices, lines: run.lines, world, clip })
    }
}

/// The shader's functions, under the same names, for the first copy of the figure. Each notes the lines that it runs,
/// and gives nothing if the shader no longer has one of them.
struct Run<'a> {
    posed: &'a PosedRig,
    rows: InstanceRows,
    lines: Vec<ShaderLine>,
}

impl Run<'_> {
    fn world_from_node(&mut self, node: usize) -> Option<Affine3A> {
        let values = vec![
            ("node", Index(node)),
            ("lanes", Index(self.rows.lanes)),
            ("first", Index(self.rows.indices(node)[0])),
        ];
        let meaning = "Find the node's first row. Unless it is in a crowd, that is 3 × node.";
        self.lines.push(quote("world_from_node", "let first =", meaning, values)?);
        let matrix = from_rows(self.rows.rows(node));
        let meaning = "Read three rows: the node's world matrix.";
        self.lines.push(quote("world_from_node", "let rows =", meaning, vec![("node", Matrix(matrix))])?);
        Some(matrix)
    }

    fn world_from_item(&mut self, item: &DrawItem, mut node: Affine3A) -> Option<Affine3A> {
        let local = from_rows(item.rows);
        let meaning = "Read the shape's own matrix: its steps and its size.";
        self.lines.push(quote("world_from_item", "let local =", meaning, vec![("local", Matrix(local))])?);
        if item.mode == DrawItem::UNSCALED {
            let unit = |column: Vec3A| column.normalize_or_zero() * self.posed.scale() as f32;
            node = Affine3A::from_cols(unit(node.x_axis), unit(node.y_axis), unit(node.z_axis), node.translation);
            let meaning = "A marker keeps its size, so drop the node's scale.";
            self.lines.push(quote("world_from_item", "node = mat4x3f", meaning, vec![("node", Matrix(node))])?);
        }
        let values = vec![("model", Matrix(node * local))];
        self.lines.push(quote("world_from_item", "return compose", "Multiply the two: the model matrix.", values)?);
        Some(node * local)
    }

    fn place(&mut self, item: &DrawItem, model: Affine3A, position: Vec3, normal: Vec3) -> Option<Vec3> {
        let flip = vec3(if model.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let size = Vec2::from(item.size);
        let point = (position * size.x + normal * size.y) * flip;
        let values = vec![
            ("position", ShaderValue::floats(position)),
            ("normal", ShaderValue::floats(normal)),
            ("size", ShaderValue::floats(size)),
            ("flip", ShaderValue::floats(flip)),
            ("point", ShaderValue::floats(point)),
        ];
        let meaning = "Take the vertex. Only a capsule or a torus uses size, and only a mirror flips.";
        self.lines.push(quote("place", "let point =", meaning, values)?);
        let world = model.transform_point3(point);
        let values = vec![("placed.position", ShaderValue::floats(world))];
        self.lines.push(quote("place", "return Placed", "Apply the model matrix: the vertex in the world.", values)?);
        Some(world)
    }

    fn skin(&mut self, vertex: &MeshVertex, skin: &[SkinBone]) -> Option<Affine3A> {
        let mut sum = Mat4::ZERO;
        for (bone, weight) in vertex.influences() {
            let node = skin[bone].node as usize;
            sum += Mat4::from(from_rows(self.rows.rows(node)) * from_rows(skin[bone].rows)) * weight as f32;
            let values = vec![
                ("node", Index(node)),
                ("weight", Floats(vec![weight as f32])),
                ("sum.model", Matrix(Affine3A::from_mat4(sum))),
            ];
            let meaning = format!("Add the share of {}.", self.posed.rig().nodes()[node].name);
            self.lines.push(quote("skin", "sum.model +=", meaning, values)?);
        }
        Some(Affine3A::from_mat4(sum))
    }

    fn place_mesh_vertex(&mut self, model: Affine3A, position: Vec3) -> Option<Vec3> {
        let world = model.transform_point3(position);
        let values = vec![("vertex.position", ShaderValue::floats(position)), ("position", ShaderValue::floats(world))];
        let meaning = "Apply the model matrix: the vertex in the world.";
        self.lines.push(quote("mesh_vertex", "let position =", meaning, values)?);
        Some(world)
    }
}
