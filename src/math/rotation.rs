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

/// The rotation that takes each `from` nearest to its `to` by least squares, given the sum of their products `to·fromᵀ`.
/// Nothing if the vectors all lie along one line.
pub fn best_rotation(covariance: DMat3) -> Option<DQuat> {
    const MOST_ROUNDS: usize = 24;
    const TOLERANCE: f64 = 1e-9;
    // Adding the cofactors keeps the singular vectors, and brings the singular values toward one another.
    let mut matrix = covariance;
    for _ in 0..MOST_ROUNDS {
        let squares = matrix.x_axis.length_squared() + matrix.y_axis.length_squared() + matrix.z_axis.length_squared();
        matrix *= (3.0 / squares).sqrt();
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        if cofactors.abs_diff_eq(matrix, TOLERANCE) {
            return Some(DQuat::from_mat3(&matrix).normalize());
        }
        matrix += cofactors;
    }
    None
}

/// The matrix with each column scaled to length 1. A mirror stays a mirror.
pub fn without_scale(matrix: DMat3) -> DMat3 {
    DMat3::from_cols(
        matrix.x_axis.normalize_or(DVec3::X),
        matrix.y_axis.normalize_or(DVec3::Y),
        matrix.z_axis.normalize_or(DVec3::Z),
    )
}

/// A vector, and the direction that a rotation should give it. Neither may be zero.
#[derive(Debug, Clone, Copy)]
pub struct VectorPair {
    pub from: DVec3,
    pub to: DVec3,
}

/// The rotation that best lays each `from` along its `to`. What the pairs leave free stays as it is in `start`.
pub fn aligning_rotation(pairs: &[VectorPair], start: DQuat) -> DQuat {
    let Some(first) = pairs.first() else { return start };
    let Some([a, b]) = most_spread(pairs) else {
        return DQuat::from_rotation_arc(start * first.from.normalize(), first.to.normalize()) * start;
    };
    // The middle of two vectors and the plane that they span make a frame that favours neither.
    let frame = |a: DVec3, b: DVec3| nearest_rotation(DMat3::from_cols(a.normalize() + b.normalize(), a, DVec3::ZERO));
    frame(a.to, b.to) * frame(a.from, b.from).inverse()
}

/// The two pairs whose vectors are farthest from parallel, if they are far enough to fix a plane.
fn most_spread(pairs: &[VectorPair]) -> Option<[VectorPair; 2]> {
    /// The sine of the angle between them, which is about 17°.
    const LEAST_SPREAD: f64 = 0.3;
    /// Comparing costs the square of this.
    const MOST_PAIRS: usize = 8;
    let sine = |a: DVec3, b: DVec3| a.normalize().cross(b.normalize()).length();
    let mut best = None;
    let mut best_spread = LEAST_SPREAD;
    for (index, &a) in pairs.iter().take(MOST_PAIRS).enumerate() {
        for &b in &pairs[..index] {
            let spread = sine(a.to, b.to).min(sine(a.from, b.from)).min(1.0);
            if spread >= best_spread {
                best = Some([a, b]);
                best_spread = spread;
            }
        }
    }
    best
}

/// The rotation that takes x to `along`, and y as near to `across` as it can.
pub fn orientation(along: DVec3, across: DVec3) -> DQuat {
    nearest_rotation(DMat3::from_cols(along, across, DVec3::ZERO))
}
