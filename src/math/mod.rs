//! Transforms, the matrix stack and the camera. Vectors are columns: `p' = M p`.

mod axis;
mod bounds;
mod camera;
mod cubic;
mod euler;
mod lens;
mod ray;
mod rotation;
mod stack;
mod stretch;
mod transform;

pub use axis::Axis;
pub use bounds::Bounds;
pub use camera::{Camera, View};
pub use cubic::fit_cubic;
pub use euler::EulerOrder;
pub use lens::Lens;
pub use ray::Ray;
pub use rotation::{nearest_rotation, slerp};
pub use stack::MatrixStack;
pub use stretch::split_stretch;
pub use transform::Transform;

use glam::DMat4;

/// A named matrix in a product.
#[derive(Debug, Clone, PartialEq)]
pub struct Factor {
    pub label: String,
    pub matrix: DMat4,
}

impl Factor {
    pub fn new(label: impl Into<String>, matrix: DMat4) -> Self {
        Self { label: label.into(), matrix }
    }
}

/// A matrix as a list of rows, the way JSON and TOML write it.
pub fn rows(matrix: DMat4) -> [[f64; 4]; 4] {
    matrix.transpose().to_cols_array_2d()
}

pub fn from_rows(rows: [[f64; 4]; 4]) -> DMat4 {
    DMat4::from_cols_array_2d(&rows).transpose()
}

/// The length of the longest column.
pub fn largest_scale(matrix: glam::DMat3) -> f64 {
    (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f64::max)
}

/// Sine and cosine of an angle in degrees, exact at the quarter turns.
pub fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = (degrees - 90.0 * quarters).to_radians().sin_cos();
    match quarters.rem_euclid(4.0) as u8 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The angle equal to `degrees`, give or take whole turns, that is nearest to `near`.
pub fn nearest_turn(degrees: f64, near: f64) -> f64 {
    degrees - 360.0 * ((degrees - near) / 360.0).round()
}

/// The value that this share of them, which must be under 1, lie below. There must be at least one.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() as f64 * share) as usize]
}
