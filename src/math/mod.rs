//! Transforms, the matrix stack and the camera. Vectors are columns: `p' = M p`.

mod angles;
mod axis;
mod bounds;
mod camera;
mod convention;
mod cubic;
mod euler;
mod hull;
mod lens;
mod matrix;
mod quantile;
mod ray;
mod rotation;
mod series;
mod stack;
mod stretch;
mod transform;
mod view;

pub use axis::{Axis, SignedAxis};
pub use bounds::Bounds;
pub use camera::Camera;
pub use convention::Convention;
pub use euler::EulerOrder;
pub use lens::Lens;
pub use matrix::{Factor, from_rows, rows};
pub use ray::Ray;
pub use stack::MatrixStack;
pub use transform::Transform;
pub use view::View;

pub(crate) use self::{
    angles::{nearest_turn, sin_cos_degrees},
    cubic::fit_cubic,
    hull::{distance_outside, outermost, polygon_around},
    matrix::largest_scale,
    quantile::quantile,
    rotation::{VectorPair, aligning_rotation, best_rotation, nearest_rotation, orientation, slerp, without_scale},
    series::{Link, runs, smooth},
    stretch::split_stretch,
};
