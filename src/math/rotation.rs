//! Rotations as quaternions and matrices.

use glam::{DMat3, DQuat, DVec3};

/// The shortest turn from `from` to `to`, at constant speed.
pub fn slerp(from: DQuat, to: DQuat, fraction: f64) -> DQuat {
    /// In radians. Closer rotations are the same, and blending them would divide by zero.
    const LEAST_HALF_ANGLE: f64 = 1e-9;
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let half_angle = 2.0 * (from - to).length().atan2((from + to).length());
    if half_angle < LEAST_HALF_ANGLE {
        return from;
    }
    (from * ((1.0 - fraction) * half_angle).sin() + to * (fraction * half_angle).sin()).normalize()
}

/// The rotation whose x axis and xy plane are the matrix's. For a rotation and a scale, it is that rotation.
pub fn nearest_rotation(matrix: DMat3) -> DQuat {
    let x = matrix.x_axis.try_normalize().unwrap_or(DVec3::X);
    let z = x.cross(matrix.y_axis).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize()
}
