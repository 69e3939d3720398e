//! Any linear map is a rotation, a scale along the axes, and a rotation: its singular value decomposition.

use glam::{DMat3, DQuat, DVec3};

/// `(u, s, v)` with `matrix = u · diag(s) · v`. A mirror gives a negative factor.
pub fn split_stretch(matrix: DMat3) -> (DQuat, DVec3, DQuat) {
    // One-sided Jacobi: turn pairs of columns until all three are square to one another.
    let mut turn = DQuat::IDENTITY;
    for round in 0..30 {
        let (columns, [i, j, k]) = (matrix * DMat3::from_quat(turn), [0, 1, 2].map(|index| (round + index) % 3));
        let (a, b) = (columns.col(i), columns.col(j));
        if a.dot(b).abs() > 1e-13 * a.length() * b.length() {
            let angle = 0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan();
            turn = (turn * DQuat::from_axis_angle(DVec3::AXES[k], angle)).normalize();
        }
    }
    let columns = matrix * DMat3::from_quat(turn);
    // The shortest column may have no direction, so it takes the one that the others leave.
    let k = DVec3::from([0, 1, 2].map(|index| columns.col(index).length())).min_position();
    let (a, b) = (columns.col((k + 1) % 3), columns.col((k + 2) % 3));
    let first = a.try_normalize().unwrap_or_else(|| b.normalize_or(DVec3::Y).any_orthonormal_vector());
    let third = first.cross(b).try_normalize().unwrap_or_else(|| first.any_orthonormal_vector());
    let mut frame = [third, first, third.cross(first)];
    frame.rotate_right(k);
    let factors = DVec3::from([0, 1, 2].map(|index| frame[index].dot(columns.col(index))));
    (DQuat::from_mat3(&DMat3::from_cols(frame[0], frame[1], frame[2])).normalize(), factors, turn.inverse())
}
