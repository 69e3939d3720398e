//! Transforms, the matrix stack and the camera. Vectors are columns: `p' = M p`.

mod angles;
mod axis;
mod bounds;
mod camera;
mod cubic;
mod euler;
mod lens;
mod matrix;
mod quantile;
mod ray;
mod rotation;
mod stack;
mod stretch;
mod transform;
mod view;

pub use angles::{nearest_turn, sin_cos_degrees};
pub use axis::Axis;
pub use bounds::Bounds;
pub use camera::Camera;
pub use cubic::fit_cubic;
pub use euler::EulerOrder;
pub use lens::Lens;
pub use matrix::{Factor, from_rows, largest_scale, rows};
pub use quantile::quantile;
pub use ray::Ray;
pub use rotation::{VectorPair, aligning_rotation, nearest_rotation, slerp, without_scale};
pub use stack::MatrixStack;
pub use stretch::split_stretch;
pub use transform::Transform;
pub use view::View;
