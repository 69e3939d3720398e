//! A person who walks along +z with planted feet, worked out here with no help from skelview. Metres, with Y up.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use skelview::glam::{DQuat, DVec3, EulerRot, dvec3};

pub const FPS: f64 = 30.0;
/// In metres a second.
pub const SPEED: f64 = 0.9;
/// The frames of two steps, and how many of them a foot is down for. The left one lands on frame 0.
pub const CYCLE: usize = 34;
pub const STANCE: usize = 20;
pub const ANKLE_HEIGHT: f64 = 0.07;
const THIGH: f64 = 0.42;
const SHIN: f64 = 0.41;
const PELVIS_HEIGHT: f64 = 0.91;
const STEP_HEIGHT: f64 = 0.1;

/// In SMPL's order, each with its parent and its offset in a T pose.
pub const JOINTS: [(&str, usize, [f64; 3]); 22] = [
    ("pelvis", 0, [0.0; 3]),
    ("left_hip", 0, [0.08, -0.08, 0.0]),
    ("right_hip", 0, [-0.08, -0.08, 0.0]),
    ("spine1", 0, [0.0, 0.12, -0.01]),
    ("left_knee", 1, [0.0, -THIGH, 0.0]),
    ("right_knee", 2, [0.0, -THIGH, 0.0]),
    ("spine2", 3, [0.0, 0.13, 0.0]),
    ("left_ankle", 4, [0.0, -SHIN, 0.0]),
    ("right_ankle", 5, [0.0, -SHIN, 0.0]),
    ("spine3", 6, [0.0, 0.06, 0.02]),
    ("left_foot", 7, [0.0, -0.06, 0.13]),
    ("right_foot", 8, [0.0, -0.06, 0.13]),
    ("neck", 9, [0.0, 0.21, -0.03]),
    ("left_collar", 9, [0.07, 0.11, -0.02]),
    ("right_collar", 9, [-0.07, 0.11, -0.02]),
    ("head", 12, [0.0, 0.09, 0.04]),
    ("left_shoulder", 13, [0.11, 0.02, 0.0]),
    ("right_shoulder", 14, [-0.11, 0.02, 0.0]),
    ("left_elbow", 16, [0.27, 0.0, 0.0]),
    ("right_elbow", 17, [-0.27, 0.0, 0.0]),
    ("left_wrist", 18, [0.25, 0.0, 0.0]),
    ("right_wrist", 19, [-0.25, 0.0, 0.0]),
];

/// Other places that layouts have, each with the joint that carries it. `{}` is a side, and the offset is the left's.
const LANDMARKS: [(&str, &str, [f64; 3]); 19] = [
    ("mid_hip", "pelvis", [0.0, -0.08, 0.0]),
    ("mid_shoulder", "spine3", [0.0, 0.13, -0.02]),
    ("nose", "head", [0.0, 0.04, 0.1]),
    ("skull", "head", [0.0, 0.06, 0.0]),
    ("crown", "head", [0.0, 0.12, 0.0]),
    ("chin", "head", [0.0, -0.01, 0.05]),
    ("{}_eye", "head", [0.03, 0.07, 0.08]),
    ("{}_eye_inner", "head", [0.017, 0.07, 0.083]),
    ("{}_eye_outer", "head", [0.045, 0.07, 0.075]),
    ("{}_ear", "head", [0.07, 0.05, 0.0]),
    ("{}_mouth", "head", [0.025, 0.0, 0.085]),
    ("{}_hand", "{}_wrist", [0.08, 0.0, 0.0]),
    ("{}_hand_tip", "{}_wrist", [0.17, 0.0, 0.0]),
    ("{}_thumb", "{}_wrist", [0.06, -0.01, 0.05]),
    ("{}_index", "{}_wrist", [0.09, 0.0, 0.025]),
    ("{}_pinky", "{}_wrist", [0.08, 0.0, -0.035]),
    ("{}_heel", "{}_ankle", [0.0, -0.05, -0.05]),
    ("{}_toe", "{}_ankle", [-0.01, -0.06, 0.17]),
    ("{}_small_toe", "{}_ankle", [0.04, -0.06, 0.14]),
];

pub fn index_of(name: &str) -> usize {
    JOINTS.iter().position(|joint| joint.0 == name).unwrap_or_else(|| panic!("no joint `{name}`"))
}

/// One frame.
#[derive(Clone)]
pub struct Pose {
    pub pelvis: DVec3,
    /// Each in its parent's frame.
    pub locals: [DQuat; 22],
}

impl Pose {
    pub fn t_pose() -> Self {
        Self { pelvis: DVec3::Y * (0.08 + THIGH + SHIN + ANKLE_HEIGHT), locals: [DQuat::IDENTITY; 22] }
    }

    pub fn walking(frame: usize) -> Self {
        let swing = (TAU * frame as f64 / CYCLE as f64).cos();
        let mut pose = Self { pelvis: dvec3(0.0, PELVIS_HEIGHT, SPEED * frame as f64 / FPS), ..Self::t_pose() };
        pose.locals[index_of("spine2")] = DQuat::from_rotation_y(0.1 * swing);
        for (side, sign, lead) in [("left", 1.0, 0), ("right", -1.0, CYCLE / 2)] {
            let mut turn = |joint: &str, rotation| pose.locals[index_of(&format!("{side}_{joint}"))] = rotation;
            turn("shoulder", DQuat::from_rotation_x(0.4 * sign * swing) * DQuat::from_rotation_z(-1.3 * sign));
            turn("elbow", DQuat::from_rotation_y(-sign * (0.6 - 0.25 * sign * swing)));

            // The law of cosines gives the leg that puts the ankle there.
            let (ahead, lift) = ankle_from_hip(frame + lead);
            let below = PELVIS_HEIGHT - 0.08 - ANKLE_HEIGHT - lift;
            let reach = ahead.hypot(below);
            let angle = |a: f64, b: f64, opposite: f64| ((a * a + b * b - opposite * opposite) / (2.0 * a * b)).acos();
            let (hip, knee) = (-ahead.atan2(below) - angle(THIGH, reach, SHIN), PI - angle(THIGH, SHIN, reach));
            for (joint, angle) in [("hip", hip), ("knee", knee), ("ankle", -hip - knee)] {
                turn(joint, DQuat::from_rotation_x(angle));
            }
        }
        pose
    }

    /// Of each joint, in the world.
    pub fn frames(&self) -> Vec<(DVec3, DQuat)> {
        let mut frames = vec![(self.pelvis, self.locals[0])];
        for (&(_, parent, offset), &local) in JOINTS.iter().zip(&self.locals).skip(1) {
            let (origin, turn) = frames[parent];
            frames.push((origin + turn * DVec3::from(offset), turn * local));
        }
        frames
    }

    /// Of a joint or a landmark.
    pub fn place(&self, name: &str) -> DVec3 {
        let frames = self.frames();
        for (side, sign) in [("left", 1.0), ("right", -1.0)] {
            if let Some((_, joint, [x, y, z])) = LANDMARKS.iter().find(|own| own.0.replace("{}", side) == name) {
                let (origin, turn) = frames[index_of(&joint.replace("{}", side))];
                return origin + turn * dvec3(sign * x, *y, *z);
            }
        }
        frames[index_of(name)].0
    }
}

/// How far ahead of the hip it is, and how far it is lifted.
fn ankle_from_hip(frame: usize) -> (f64, f64) {
    let (phase, step) = ((frame % CYCLE) as f64, SPEED / FPS);
    let through = ((phase - STANCE as f64) / (CYCLE - STANCE) as f64).max(0.0);
    let eased = through.powi(3) * (10.0 - 15.0 * through + 6.0 * through * through);
    (step * (STANCE as f64 / 2.0 - phase + CYCLE as f64 * eased), STEP_HEIGHT * (PI * through).sin().powi(2))
}

pub fn walk(frames: usize) -> Vec<Pose> {
    (0..frames).map(Pose::walking).collect()
}

pub fn smpl_names() -> Vec<&'static str> {
    JOINTS.iter().map(|joint| joint.0).collect()
}

/// The named places, frame after frame.
pub fn places(poses: &[Pose], names: &[&str]) -> Vec<DVec3> {
    poses.iter().flat_map(|pose| names.iter().map(|name| pose.place(name))).collect()
}

/// In centimetres, with rotations or else with positions only.
pub fn bvh(poses: &[Pose], has_rotations: bool) -> String {
    let (mut text, mut order) = ("HIERARCHY\n".to_owned(), Vec::new());
    write_joint(0, has_rotations, &mut text, &mut order);
    write!(text, "MOTION\nFrames: {}\nFrame Time: {}\n", poses.len(), 1.0 / FPS).unwrap();
    for pose in poses {
        let frames = pose.frames();
        for &joint in &order {
            let from = if joint == 0 { DVec3::ZERO } else { frames[JOINTS[joint].1].0 };
            if joint == 0 || !has_rotations {
                let DVec3 { x, y, z } = 100.0 * (frames[joint].0 - from);
                write!(text, "{x:.5} {y:.5} {z:.5} ").unwrap();
            }
            if has_rotations {
                let (x, y, z) = pose.locals[joint].to_euler(EulerRot::XYZ);
                write!(text, "{:.5} {:.5} {:.5} ", x.to_degrees(), y.to_degrees(), z.to_degrees()).unwrap();
            }
        }
        text.push('\n');
    }
    text
}

fn write_joint(joint: usize, has_rotations: bool, text: &mut String, order: &mut Vec<usize>) {
    let (name, _, offset) = JOINTS[joint];
    let DVec3 { x, y, z } = 100.0 * DVec3::from(offset);
    let channels = match (has_rotations, joint) {
        (false, _) => "3 Xposition Yposition Zposition",
        (true, 0) => "6 Xposition Yposition Zposition Xrotation Yrotation Zrotation",
        (true, _) => "3 Xrotation Yrotation Zrotation",
    };
    let keyword = if joint == 0 { "ROOT" } else { "JOINT" };
    writeln!(text, "{keyword} {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {channels}").unwrap();
    order.push(joint);
    for child in (1..JOINTS.len()).filter(|&child| JOINTS[child].1 == joint) {
        write_joint(child, has_rotations, text, order);
    }
    text.push_str("}\n");
}
