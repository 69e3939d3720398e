//! Matrices as people read and write them.

use glam::{DMat3, DMat4};

/// One matrix of a product, with the name under which it is shown.
#[derive(Debug, Clone, PartialEq)]
pub struct Factor {
    /// As it is written in the product, such as `Rz(45°)`.
    pub label: String,
    /// It acts on column vectors.
    pub matrix: DMat4,
}

impl Factor {
    /// `matrix`, to be shown as `label`.
    pub fn new(label: impl Into<String>, matrix: DMat4) -> Self {
        Self { label: label.into(), matrix }
    }
}

/// A matrix as a list of rows, the way JSON and TOML write it.
pub fn rows(matrix: DMat4) -> [[f64; 4]; 4] {
    matrix.transpose().to_cols_array_2d()
}

/// The inverse of [`rows`]. The translation is the last number of each of the first three rows.
pub fn from_rows(rows: [[f64; 4]; 4]) -> DMat4 {
    DMat4::from_cols_array_2d(&rows).transpose()
}

/// The length of the longest column.
pub fn largest_scale(matrix: DMat3) -> f64 {
    (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f64::max)
}
