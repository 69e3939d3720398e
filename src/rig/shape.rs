//! What is drawn at a node.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use crate::math::Bounds;

/// A solid centred on the origin, with its axis along y.
#[derive(Debug, Clone, PartialEq)]
pub enum Geometry {
    /// Full sizes.
    Box(DVec3),
    Sphere {
        radius: f64,
    },
    Cylinder {
        radius: f64,
        length: f64,
    },
    /// `length` is between the centres of the two caps.
    Capsule {
        radius: f64,
        length: f64,
    },
    /// The tip points along +y.
    Cone {
        radius: f64,
        length: f64,
    },
    Torus {
        ring: f64,
        tube: f64,
    },
}

impl Geometry {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Capsule { .. } => "capsule",
            Self::Cone { .. } => "cone",
            Self::Torus { .. } => "torus",
        }
    }

    /// The greatest `direction · p` over the solid's points p.
    fn reach(&self, direction: DVec3) -> f64 {
        let (across, along) = (direction.xz().length(), direction.y);
        match *self {
            Self::Box(size) => direction.abs().dot(size) / 2.0,
            Self::Sphere { radius } => radius * direction.length(),
            Self::Cylinder { radius, length } => radius * across + length / 2.0 * along.abs(),
            Self::Capsule { radius, length } => radius * direction.length() + length / 2.0 * along.abs(),
            Self::Cone { radius, length } => (length / 2.0 * along).max(radius * across - length / 2.0 * along),
            Self::Torus { ring, tube } => ring * across + tube * direction.length(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub geometry: Geometry,
    pub node_from_shape: DAffine3,
    /// sRGB.
    pub color: Option<[u8; 3]>,
}

impl Shape {
    /// The tightest box around the shape when its node's matrix is `from_node`.
    pub fn bounds(&self, from_node: DAffine3) -> Bounds {
        let matrix = from_node * self.node_from_shape;
        let reach = |sign: f64| DVec3::from([0, 1, 2].map(|i| self.geometry.reach(sign * matrix.matrix3.row(i))));
        Bounds { min: matrix.translation - reach(-1.0), max: matrix.translation + reach(1.0) }
    }
}

/// Reads `#rrggbb` or `#rgb`.
pub fn parse_color(text: &str) -> Option<[u8; 3]> {
    let digits: Option<Vec<u8>> = text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|d| d as u8)).collect();
    match digits?[..] {
        [r, g, b] => Some([r, g, b].map(|digit| digit * 17)),
        [r0, r1, g0, g1, b0, b1] => Some([r0 * 16 + r1, g0 * 16 + g1, b0 * 16 + b1]),
        _ => None,
    }
}
