//! SMPL's parameters, by themselves and on a small model of the same form.

use skelview::glam::{DMat3, DQuat, DVec3, dvec3};

use crate::support::command::Folder;
use crate::support::numpy::{npy, npz};
use crate::support::person::{JOINTS, Pose, index_of, walk};
use crate::support::random::between;
use crate::support::{assert_mentions, place, read, report, world};

const FRAMES: usize = 12;
const MODEL_JOINTS: usize = 24;
const BETAS: [f64; 2] = [1.5, -0.7];

fn parent_of(joint: usize) -> usize {
    JOINTS.get(joint).map_or_else(|| joint - 2, |own| own.1)
}

fn locals(pose: &Pose) -> Vec<DQuat> {
    pose.locals.iter().copied().chain([DQuat::IDENTITY; 2]).collect()
}

fn parameters(poses: &[Pose]) -> Vec<u8> {
    let angles = poses.iter().flat_map(locals).flat_map(|local| local.to_scaled_axis().to_array());
    npz(&[
        ("poses", npy(&[poses.len(), 3 * MODEL_JOINTS], angles)),
        ("trans", npy(&[poses.len(), 3], poses.iter().flat_map(|pose| pose.pelvis.to_array()))),
        ("betas", npy(&[2], BETAS)),
        ("mocap_framerate", npy(&[], [30.0])),
    ])
}

/// Three vertices about each joint, which is their mean. Each follows that joint and its parent.
struct Model {
    template: Vec<DVec3>,
    /// For each coordinate of each vertex.
    shape_directions: Vec<Vec<f64>>,
    pose_directions: Vec<Vec<f64>>,
}

impl Model {
    fn new() -> Self {
        let mut random = fastrand::Rng::with_seed(8);
        let rest = Pose { pelvis: dvec3(0.0, -0.2, 0.03), ..Pose::t_pose() }.frames();
        let mut template = Vec::new();
        for joint in 0..MODEL_JOINTS {
            let place = rest.get(joint).map_or_else(|| rest[joint - 2].0 * dvec3(1.1, 1.0, 1.0), |own| own.0);
            template.extend(DVec3::AXES.map(|axis| place + 0.05 * axis));
        }
        let mut table = |width: usize| {
            let mut row = || (0..width).map(|_| between(&mut random, -0.01, 0.01)).collect();
            (0..3 * template.len()).map(|_| row()).collect()
        };
        Self { shape_directions: table(2), pose_directions: table(9 * (MODEL_JOINTS - 1)), template }
    }

    fn weight(vertex: usize, joint: usize) -> f64 {
        0.7 * f64::from(joint == vertex / 3) + 0.3 * f64::from(joint == parent_of(vertex / 3))
    }

    fn file(&self) -> Vec<u8> {
        let count = self.template.len();
        let grid = |rows: usize, columns: usize, entry: fn(usize, usize) -> f64| {
            npy(&[rows, columns], (0..rows * columns).map(|index| entry(index / columns, index % columns)))
        };
        npz(&[
            ("v_template", npy(&[count, 3], self.template.iter().flat_map(DVec3::to_array))),
            ("f", grid(MODEL_JOINTS, 3, |face, corner| (3 * face + corner) as f64)),
            ("shapedirs", npy(&[count, 3, 2], self.shape_directions.concat())),
            ("posedirs", npy(&[count, 3, 9 * (MODEL_JOINTS - 1)], self.pose_directions.concat())),
            ("J_regressor", grid(MODEL_JOINTS, count, |joint, vertex| f64::from(vertex / 3 == joint) / 3.0)),
            ("weights", grid(count, MODEL_JOINTS, Self::weight)),
            (
                "kintree_table",
                grid(2, MODEL_JOINTS, |row, joint| if row == 0 { parent_of(joint) } else { joint } as f64),
            ),
        ])
    }

    /// By the equations of SMPL's paper.
    fn posed_vertices(&self, pose: &Pose) -> Vec<DVec3> {
        let blend = |directions: &[Vec<f64>], amounts: &[f64], vertex: usize| {
            DVec3::from(
                [0, 1, 2]
                    .map(|axis| directions[3 * vertex + axis].iter().zip(amounts).map(|(a, b)| a * b).sum::<f64>()),
            )
        };
        let shaped: Vec<DVec3> = (0..self.template.len())
            .map(|vertex| self.template[vertex] + blend(&self.shape_directions, &BETAS, vertex))
            .collect();
        let rest: Vec<DVec3> = shaped.chunks(3).map(|corners| corners.iter().sum::<DVec3>() / 3.0).collect();
        let locals = locals(pose);
        let by_rows = |local: &DQuat| (DMat3::from_quat(*local) - DMat3::IDENTITY).transpose().to_cols_array();
        let features: Vec<f64> = locals[1..].iter().flat_map(by_rows).collect();
        let mut frames = vec![(rest[0] + pose.pelvis, locals[0])];
        for joint in 1..MODEL_JOINTS {
            let (origin, turn) = frames[parent_of(joint)];
            frames.push((origin + turn * (rest[joint] - rest[parent_of(joint)]), turn * locals[joint]));
        }
        let skinned = |vertex: usize| {
            let corrected = shaped[vertex] + blend(&self.pose_directions, &features, vertex);
            let by_joint = |joint: usize| frames[joint].0 + frames[joint].1 * (corrected - rest[joint]);
            (0..MODEL_JOINTS).map(|joint| Self::weight(vertex, joint) * by_joint(joint)).sum()
        };
        (0..shaped.len()).map(skinned).collect()
    }
}

#[test]
fn with_no_model_the_rotations_are_exact_and_the_positions_are_said_to_be_approximate() {
    let asset = read("a.npz", parameters(&walk(FRAMES)));
    assert_mentions(&report(&asset), &["approximate", "--body"]);
    assert_eq!((asset.clips[0].fps, asset.placement.up.name()), (30.0, "y"));
    for name in ["left_knee", "right_wrist", "head"] {
        let own = DMat3::from_mat4(world(&asset, name, Some(0.3), &[]));
        assert!(own.abs_diff_eq(DMat3::from_quat(Pose::walking(9).frames()[index_of(name)].1), 1e-5), "{name}");
    }
}

#[test]
fn a_model_is_shaped_corrected_and_skinned_as_its_paper_says() {
    let (folder, model) = (Folder::new(), Model::new());
    folder.write("a.npz", parameters(&walk(FRAMES)));
    folder.write("models/smpl/SMPL_NEUTRAL.npz", model.file());
    for (frame, body) in [(2, "models/smpl/SMPL_NEUTRAL.npz"), (9, "models")] {
        let outcome = folder.succeeds(&format!("pose a.npz --frame {frame} --body {body}"));
        assert!(!outcome.err.contains("approximate"), "{}", outcome.err);
        let pose: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
        let bounds: [[f64; 3]; 2] = serde_json::from_value(pose["shape_bounds"].clone()).unwrap();
        let vertices = model.posed_vertices(&Pose::walking(frame));
        for (own, extreme) in bounds.into_iter().zip([DVec3::min, DVec3::max]) {
            let truth = vertices.iter().copied().reduce(extreme).unwrap();
            assert!(truth.abs_diff_eq(own.into(), 2e-4), "{own:?} and {truth}");
        }
    }
}

#[test]
fn a_wrong_model_or_mismatched_parameters_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("a.npz", parameters(&walk(FRAMES)));
    folder.write("b.npz", npz(&[("poses", npy(&[3, 72], [0.1; 216])), ("trans", npy(&[2, 3], [0.0; 6]))]));
    folder.write("model.npz", Model::new().file());
    folder.fails("info a.npz --body b.npz", 1, &["b.npz", "v_template"]);
    folder.fails("info a.npz --body gone.npz", 1, &["gone.npz"]);
    folder.fails("info b.npz", 1, &["(2, 3)", "3 frames"]);
    folder.fails("info model.npz", 1, &["body model", "--body"]);
    folder.fails("export a.npz --body model.npz -o model.npz", 1, &["model.npz"]);
}

#[test]
fn a_batch_of_parameters_is_several_clips_with_their_translations() {
    let poses = walk(2 * FRAMES);
    let angles = |joints: std::ops::Range<usize>| {
        let numbers = poses
            .iter()
            .flat_map(|pose| &pose.locals[joints.clone()])
            .flat_map(|local| local.to_scaled_axis().to_array());
        npy(&[2, FRAMES, 3 * joints.len()], numbers)
    };
    let translations = npy(&[2, FRAMES, 3], poses.iter().flat_map(|pose| pose.pelvis.to_array()));
    let asset =
        read("a.npz", npz(&[("global_orient", angles(0..1)), ("body_pose", angles(1..22)), ("transl", translations)]));
    assert_eq!(Vec::from_iter(asset.clips.iter().map(|clip| clip.frames)), [FRAMES, FRAMES]);
    let travel = place(&asset, "pelvis", Some(0.3), &[]) - place(&asset, "pelvis", Some(0.0), &[]);
    assert!(travel.abs_diff_eq(poses[9].pelvis - poses[0].pelvis, 1e-5), "{travel}");
}

#[test]
fn six_numbers_are_read_as_rows_or_as_columns_in_either_order() {
    // Indices into a matrix that is stored by columns.
    for indices in [[0, 3, 6, 1, 4, 7], [0, 1, 2, 3, 4, 5], [0, 3, 1, 4, 2, 5]] {
        let six = |local: DQuat| indices.map(|index| DMat3::from_quat(local).to_cols_array()[index]);
        let asset = read("a.npy", npy(&[FRAMES, 24, 6], walk(FRAMES).iter().flat_map(locals).flat_map(six)));
        let own = DMat3::from_mat4(world(&asset, "right_wrist", Some(0.3), &[]));
        assert!(own.abs_diff_eq(DMat3::from_quat(Pose::walking(9).frames()[21].1), 1e-5), "{indices:?}");
    }
}
