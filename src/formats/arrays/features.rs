//! The joint positions inside the features that text-to-motion models learn. All have Y up.

use glam::{DMat3, DVec3, Vec3, dvec3};

use crate::formats::tracking::Points;

pub struct Features {
    /// The numbers in a frame.
    pub width: usize,
    pub title: &'static str,
    pub layout: &'static str,
    pub rate: f64,
    joints: usize,
    recover: fn(&Self, &[f32]) -> Vec<Vec3>,
}

static FEATURES: [Features; 3] = [
    Features {
        width: 263,
        title: "HumanML3D's features",
        layout: "smpl22",
        rate: 20.0,
        joints: 22,
        recover: humanml3d,
    },
    Features { width: 251, title: "KIT-ML's features", layout: "kit", rate: 12.5, joints: 21, recover: humanml3d },
    Features {
        width: 272,
        title: "MotionStreamer's features",
        layout: "smpl22",
        rate: 30.0,
        joints: 22,
        recover: motion_streamer,
    },
];

impl Features {
    pub fn of_width(width: usize) -> Option<&'static Self> {
        FEATURES.iter().find(|features| features.width == width)
    }

    /// A row of zeros is padding.
    pub fn points(&self, name: String, values: &[f32]) -> Points {
        let mut positions = (self.recover)(self, values);
        for (frame, row) in positions.chunks_exact_mut(self.joints).zip(values.chunks_exact(self.width)) {
            if row.iter().all(|&number| number == 0.0) {
                frame.fill(Vec3::NAN);
            }
        }
        Points { name, count: self.joints, positions }
    }
}

fn vector(numbers: &[f32]) -> DVec3 {
    Vec3::from_slice(numbers).as_dvec3()
}

/// A frame that has a NaN is a gap, and must not spoil the sums for the later ones.
fn is_sound(row: &[f32]) -> bool {
    row.iter().all(|number| number.is_finite())
}

/// A row starts with half the turn to the next frame, the step to it, the root's height, and the other joints. Those
/// are measured from under the root, facing +z.
fn humanml3d(features: &Features, values: &[f32]) -> Vec<Vec3> {
    const FIRST_JOINT: usize = 4;
    let mut positions = Vec::new();
    let mut half_turn = 0.0;
    let mut ground = DVec3::ZERO;
    let mut step = DVec3::ZERO;
    for row in values.chunks_exact(features.width) {
        let heading = DMat3::from_rotation_y(-2.0 * half_turn);
        ground += heading * step;
        positions.push(ground.with_y(row[3].into()).as_vec3());
        for joint in row[FIRST_JOINT..].chunks_exact(3).take(features.joints - 1) {
            positions.push((ground + heading * vector(joint)).as_vec3());
        }
        if is_sound(&row[..3]) {
            half_turn += f64::from(row[0]);
            step = dvec3(row[1].into(), 0.0, row[2].into());
        }
    }
    positions
}

/// A row starts with the step from the last frame, two rows of the turn from it, and all the joints.
fn motion_streamer(features: &Features, values: &[f32]) -> Vec<Vec3> {
    const FIRST_JOINT: usize = 8;
    let mut positions = Vec::new();
    let mut heading = DMat3::IDENTITY;
    let mut ground = DVec3::ZERO;
    for row in values.chunks_exact(features.width) {
        if is_sound(&row[..FIRST_JOINT]) {
            ground += heading * dvec3(row[0].into(), 0.0, row[1].into());
            heading *= DMat3::from_quat(super::parameters::from_two_rows(&row[2..FIRST_JOINT]).inverse());
        }
        for joint in row[FIRST_JOINT..].chunks_exact(3).take(features.joints) {
            positions.push((ground + heading * vector(joint)).as_vec3());
        }
    }
    positions
}
