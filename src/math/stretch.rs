//! Any linear map is a rotation, a scale along the axes, and a rotation: its singular value decomposition.

use glam::{DMat3, DQuat, DVec3};

/// Ten for each pair of columns. Jacobi's method reaches the limit of 64-bit floats in fewer.
const JACOBI_ROUNDS: usize = 30;
/// Two columns are square to each other if the cosine between them is below this.
const SQUARE_COSINE: f64 = 1e-13;

/// `(u, s, v)` with `matrix = u · diag(s) · v`. A mirror gives a negative factor.
pub fn split_stretch(matrix: DMat3) -> (DQuat, DVec3, DQuat) {
    let turn = squaring_turn(matrix);
    let columns = matrix * DMat3::from_quat(turn);
    let frame = frame_along(columns);
    let factors = DVec3::from([0, 1, 2].map(|index| frame.col(index).dot(columns.col(index))));
    (DQuat::from_mat3(&frame).normalize(), factors, turn.inverse())
}

/// The rotation by which to multiply `matrix` so that its columns are square to one another (one-sided Jacobi).
fn squaring_turn(matrix: DMat3) -> DQuat {
    let mut turn = DQuat::IDENTITY;
    for round in 0..JACOBI_ROUNDS {
        let columns = matrix * DMat3::from_quat(turn);
        let a = columns.col(round % 3);
        let b = columns.col((round + 1) % 3);
        if a.dot(b).abs() > SQUARE_COSINE * a.length() * b.length() {
            let angle = 0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan();
            turn = (turn * DQuat::from_axis_angle(DVec3::AXES[(round + 2) % 3], angle)).normalize();
        }
    }
    turn
}

/// The rotation matrix whose axes lie along these square columns.
fn frame_along(columns: DMat3) -> DMat3 {
    // The shortest column may have no direction, so it takes the one that the others leave.
    let shortest = DVec3::from([0, 1, 2].map(|index| columns.col(index).length())).min_position();
    let a = columns.col((shortest + 1) % 3);
    let b = columns.col((shortest + 2) % 3);
    let along_a = a.try_normalize().unwrap_or_else(|| b.normalize_or(DVec3::Y).any_orthonormal_vector());
    let along_shortest = along_a.cross(b).try_normalize().unwrap_or_else(|| along_a.any_orthonormal_vector());
    let mut axes = [along_shortest, along_a, along_shortest.cross(along_a)];
    axes.rotate_right(shortest);
    DMat3::from_cols(axes[0], axes[1], axes[2])
}
