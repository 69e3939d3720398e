//! What the solver assumes of each joint, from its limits and from the clip.

use crate::rig::Rig;

/// A joint that the clip sweeps through this many degrees moves as freely as any.
const FULL_SWEEP_DEGREES: f64 = 30.0;
/// Even a joint that the clip never moves must be able to help.
const LEAST_MOBILITY: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct JointPrior {
    /// The middle of its limits, or else its mean through the clip. A straight limb bends toward this.
    pub usual_value: f64,
    /// Up to 1. It is less for a joint that the clip hardly moves, such as a knee's twist.
    pub mobility: f64,
}

impl JointPrior {
    /// `poses` are spread over the clip, or are the rest pose alone.
    pub fn learn(rig: &Rig, index: usize, poses: &[Vec<f64>]) -> Self {
        let joint = &rig.joints()[index];
        let values = || poses.iter().map(|pose| pose[index]);
        let usual_value = match (joint.min, joint.max) {
            (Some(min), Some(max)) => min.midpoint(max),
            _ => values().sum::<f64>() / poses.len() as f64,
        };
        let mut mobility = 1.0;
        if poses.len() > 1 && joint.kind.is_angle() && joint.min.is_none() {
            let sweep = values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
            mobility = (rig.angle_unit().to_degrees(sweep) / FULL_SWEEP_DEGREES).clamp(LEAST_MOBILITY, 1.0);
        }
        Self { usual_value, mobility }
    }
}
