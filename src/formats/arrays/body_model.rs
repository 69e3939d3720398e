//! The user's own SMPL, SMPL-H or SMPL-X model.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DAffine3, DVec3, Vec3};

use super::layouts::Layout;
use super::parameters::{FINGER_JOINTS, Parameters, SMPLH_JOINTS, SMPLX_JOINTS};
use crate::Result;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::paths;
use crate::formats::python::{self, Array, Data};
use crate::formats::tracking::Skeleton;
use crate::rig::{
    Bone, Correctives, Drive, Geometry, Material, Mesh, MeshInstance, MeshVertex, NoteKind, RigBuilder, Role, Shape,
    Step, set_smooth_normals,
};

/// SMPL-X has its expressions after its betas: after this many or, in the small model, after the second number.
const MOST_BETAS: usize = 300;
const BETAS_OF_SMALL_MODEL: usize = 10;
/// A folder of models has them this deep at most, as in `models/smplh/male/model.npz`.
const DEEPEST_FOLDER: usize = 4;
const MOST_FOLDERS: usize = 200;

/// Those that have been read, so that a folder of clips reads its model once.
#[derive(Clone, Default)]
pub struct BodyModels(Arc<Mutex<HashMap<PathBuf, Arc<BodyModel>>>>);

pub struct BodyModel {
    pub joints: usize,
    pub betas: usize,
    /// The mean rotation of each joint of the fingers, left and then right. It is empty if the model has none.
    pub relaxed_hands: Vec<Vec3>,
    template: Vec<f32>,
    faces: Vec<u32>,
    /// For each coordinate of each vertex, its change with each beta.
    shape_directions: Vec<f32>,
    /// For each joint, each vertex's share in its place.
    regressor: Vec<f32>,
    /// For each vertex, each joint's pull on it.
    weights: Vec<f32>,
    /// As [`Correctives`] has them.
    pose_directions: Arc<[[f32; 3]]>,
}

impl BodyModel {
    /// The one that the options name, if any.
    pub fn chosen(parameters: &Parameters, context: &mut Context) -> Result<Option<Arc<Self>>> {
        let Some(mut path) = context.options.body_model().map(Path::to_owned) else { return Ok(None) };
        if context.source().is_folder(&path) {
            path = best_in_folder(&path, parameters, context).map_err(|error| error.in_file(&path))?;
            context.note(NoteKind::Guess, format!("The body model is {}.", path.display()));
        }
        context.note_chosen(&path);
        let models = context.body_models.clone();
        let mut known = models.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&path) {
            let read = context.source().read_bytes(&path).and_then(|bytes| Self::of(&python::read(&bytes)?));
            known.insert(path.clone(), Arc::new(read.map_err(|error| error.in_file(&path))?));
        }
        Ok(known.get(&path).cloned())
    }

    fn of(data: &Data) -> Result<Self> {
        let template = array(data, "v_template", &[None, Some(3)])?;
        let vertices = template.shape()[0];
        let tree = array(data, "kintree_table", &[Some(2), None])?;
        let joints = tree.shape()[1];
        let Some(layout) = Layout::of_smpl_family(joints) else {
            bail!("the model has {joints} joints, where SMPL has 24, SMPL-H 52 and SMPL-X 55")
        };
        let mut parents = layout.joints().skeleton.parents().into_iter().zip(tree.row(0).values());
        if parents.any(|(usual, own)| usual.is_some_and(|usual| usual as f32 != own)) {
            bail!("`kintree_table` is not the tree of {}", layout.title);
        }
        let shapes = array(data, "shapedirs", &[Some(vertices), Some(3), None])?;
        let is_small = joints == SMPLX_JOINTS && shapes.shape()[2] < MOST_BETAS;
        let betas = shapes.shape()[2].min(if is_small { BETAS_OF_SMALL_MODEL } else { MOST_BETAS });
        let poses = array(data, "posedirs", &[Some(vertices), Some(3), Some(9 * (joints - 1))])?;
        let faces: Vec<f32> = array(data, "f", &[None, Some(3)])?.values();
        if !faces.iter().all(|corner| (0.0..vertices as f32).contains(corner)) {
            bail!("`f` names a vertex that the model does not have");
        }
        let mut relaxed_hands = Vec::new();
        for key in ["hands_meanl", "hands_meanr"] {
            let mean = array(data, key, &[Some(3 * FINGER_JOINTS)]).map_or(Vec::new(), |mean| mean.values());
            relaxed_hands.extend(mean.chunks_exact(3).map(Vec3::from_slice).filter(|mean| mean.is_finite()));
        }
        Ok(Self {
            joints,
            betas,
            relaxed_hands,
            template: template.values(),
            faces: faces.into_iter().map(|corner| corner as u32).collect(),
            shape_directions: shapes.truncated(2, betas).values(),
            regressor: array(data, "J_regressor", &[Some(joints), Some(vertices)])?.values(),
            weights: array(data, "weights", &[Some(vertices), Some(joints)])?.values(),
            pose_directions: poses.with_axes(&[2, 0, 1]).values().as_chunks().0.into(),
        })
    }

    pub fn shaped_vertices(&self, betas: &[f32]) -> Vec<DVec3> {
        let coordinate = |index: usize| {
            let directions = &self.shape_directions[index * self.betas..][..self.betas];
            let changes =
                directions.iter().zip(betas).map(|(&direction, &beta)| f64::from(direction) * f64::from(beta));
            f64::from(self.template[index]) + changes.sum::<f64>()
        };
        (0..self.template.len()).step_by(3).map(|x| DVec3::from([x, x + 1, x + 2].map(coordinate))).collect()
    }

    pub fn joint_places(&self, vertices: &[DVec3]) -> Vec<DVec3> {
        let place =
            |shares: &[f32]| shares.iter().zip(vertices).map(|(&share, &vertex)| vertex * f64::from(share)).sum();
        self.regressor.chunks_exact(vertices.len()).map(place).collect()
    }

    /// The skinned mesh, for a builder whose nodes are the model's joints in order.
    pub fn shape(&self, shaped: &[DVec3], skeleton: &Skeleton, builder: &RigBuilder) -> Result<Shape> {
        let mut vertices = Vec::new();
        for (place, weights) in shaped.iter().zip(self.weights.chunks_exact(self.joints)) {
            let mut vertex = MeshVertex::at(place.as_vec3().into());
            vertex.set_influences(&mut (0..).zip(weights.iter().copied()).collect::<Vec<_>>());
            vertices.push(vertex);
        }
        set_smooth_normals(&mut vertices, &self.faces);
        let mut balls = Vec::new();
        for drive in builder.nodes[1..].iter().flat_map(|node| &node.steps).filter_map(Step::drive) {
            if let Drive::Ball { first, order } = *drive {
                balls.push((first, order));
            }
        }
        let correctives = Correctives { balls, directions: self.pose_directions.clone() };
        let mesh = Mesh::new(vertices, self.faces.clone(), Vec::new())?.with_correctives(correctives);
        let bone = |(node, place): (usize, DVec3)| Bone { node, node_from_mesh: DAffine3::from_translation(-place) };
        let skin = skeleton.joints.iter().map(|joint| joint.rest).enumerate().map(bone).collect();
        let geometry = Geometry::Mesh(MeshInstance { skin, ..MeshInstance::rigid(mesh.into()) });
        let material = Material { color: Some(Material::BODY_COLOR), ..Material::default() };
        Ok(Shape { role: Role::Body, ..Shape::new(geometry, DAffine3::IDENTITY).with_material(material) })
    }
}

/// An axis with no side given may have any length above 0.
fn array<'a>(data: &Data<'a>, key: &str, sides: &[Option<usize>]) -> Result<Array<'a>> {
    let Some(array) = data.array_at(&[key]) else {
        bail!("this is no SMPL, SMPL-H or SMPL-X model: it has no `{key}`")
    };
    let fits = |(&own, side): (&usize, &Option<usize>)| side.map_or(own > 0, |side| side == own);
    if array.shape().len() != sides.len() || !array.shape().iter().zip(sides).all(fits) {
        let wanted: Vec<String> = sides.iter().map(|side| side.map_or("n".into(), |side| side.to_string())).collect();
        bail!("the model's `{key}` has the shape {}, where ({}) is needed", array.shape_text(), wanted.join(", "));
    }
    Ok(array)
}

/// The file whose path names the parameters' own model and gender or, failing that, a neutral one.
fn best_in_folder(top: &Path, parameters: &Parameters, context: &Context) -> Result<PathBuf> {
    let mut files = Vec::new();
    let mut folders = vec![(top.to_owned(), 1)];
    for index in 0..MOST_FOLDERS {
        let Some((folder, depth)) = folders.get(index).cloned() else { break };
        for entry in context.source().list(&folder).into_iter().flatten() {
            let path = folder.join(entry.name);
            if entry.is_folder && depth < DEEPEST_FOLDER {
                folders.push((path, depth + 1));
            } else if ["npz", "pkl"].contains(&paths::extension(&path).as_str()) {
                files.push(path);
            }
        }
    }
    files.sort();
    let gender = parameters.gender.as_deref().unwrap_or("neutral");
    let rank = |path: &PathBuf| {
        let inside = path.strip_prefix(top.parent().unwrap_or(top)).unwrap_or(path).to_string_lossy().to_lowercase();
        let words = inside
            .replace("smpl-", "smpl")
            .replace("smpl+", "smpl")
            .replace("_f_", "_female_")
            .replace("_m_", "_male_");
        let words: Vec<&str> = words.split(|letter: char| !letter.is_alphabetic()).collect();
        let family = words.iter().rev().find_map(|&word| match word {
            "smplx" => Some(SMPLX_JOINTS),
            "smplh" => Some(SMPLH_JOINTS),
            "smpl" | "basicmodel" => Some(24),
            _ => None,
        })?;
        let has_gender = ["male", "female", "neutral"].iter().any(|gender| words.contains(gender));
        if has_gender {
            Some((family == parameters.joints, words.contains(&gender), words.contains(&"neutral")))
        } else {
            None
        }
    };
    match files.into_iter().rev().filter_map(|path| Some((rank(&path)?, path))).max_by_key(|(rank, _)| *rank) {
        Some((_, path)) => Ok(path),
        None => {
            bail!(kind: Unavailable, "this folder has no model with a name such as SMPLX_NEUTRAL.npz or smplh/male/model.npz")
        }
    }
}
