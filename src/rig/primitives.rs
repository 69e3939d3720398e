//! Triangle meshes for the built-in solids.
//!
//! A vertex is drawn at `position · a + normal · b`, so one mesh serves capsules and tori of all proportions.
//! Each mesh is symmetric in x, which lets the shader undo a mirror's winding by mirroring it back.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2, vec3};

/// A bone is widest at this share of its length, and has this share of that radius at its ends.
const BONE_WAIST: f32 = 0.16;
const BONE_END_RADIUS: f32 = 0.25;
/// The coarsest bone comes to points, so it is made wider to cover about as much.
const POINTED_BONE_RADIUS: f32 = 1.2;
/// A radius below this is on the axis.
const ON_AXIS: f32 = 1e-6;

#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    /// From −1 to 1 on each axis, as are the sphere, the cylinder and the cone.
    Box,
    Sphere,
    Cylinder,
    Cone,
    /// The segment from y = −1 to 1, to be inflated.
    Capsule,
    /// The unit circle about y, to be inflated.
    Torus,
    /// From y = 0 to 1, with a greatest radius of 1.
    Bone,
    /// The same, but round and even.
    Stick,
}

impl Primitive {
    /// Vertices, and triangles that run anticlockwise seen from outside. `sides` is a multiple of 4.
    pub fn mesh(self, sides: u32) -> (Vec<Vertex>, Vec<u32>) {
        let arc = |from: f32, to: f32, steps: u32| {
            (0..=steps).map(move |step| Vec2::from_angle(from + (to - from) * step as f32 / steps as f32))
        };
        let flat = |corners: &[Vec2]| -> Vec<(Vec2, Vec2)> {
            let faces = corners.windows(2).map(|edge| (edge, -(edge[1] - edge[0]).perp().normalize()));
            faces.flat_map(|(edge, normal)| [(edge[0], normal), (edge[1], normal)]).collect()
        };
        let profile: Vec<(Vec2, Vec2)> = match self {
            Self::Box => return cube(),
            Self::Sphere => arc(-FRAC_PI_2, FRAC_PI_2, sides / 2).map(|normal| (normal, normal)).collect(),
            Self::Cylinder => flat(&[-Vec2::Y, vec2(1.0, -1.0), Vec2::ONE, Vec2::Y]),
            Self::Cone => flat(&[-Vec2::Y, vec2(1.0, -1.0), vec2(0.5, 0.0), vec2(0.1, 0.8), Vec2::Y]),
            Self::Capsule => {
                let bottom = arc(-FRAC_PI_2, 0.0, sides / 4).map(|normal| (-Vec2::Y, normal));
                bottom.chain(arc(0.0, FRAC_PI_2, sides / 4).map(|normal| (Vec2::Y, normal))).collect()
            }
            Self::Torus => {
                let tube: Vec<(Vec2, Vec2)> = arc(0.0, TAU, sides / 2).map(|normal| (Vec2::X, normal)).collect();
                return revolve(&tube, sides * 2);
            }
            Self::Stick => flat(&[Vec2::X, Vec2::ONE]),
            Self::Bone => {
                if sides > 4 {
                    return faceted(revolve(
                        &flat(&[vec2(BONE_END_RADIUS, 0.0), vec2(1.0, BONE_WAIST), vec2(BONE_END_RADIUS, 1.0)]),
                        4,
                    ));
                }
                vec![(Vec2::ZERO, -Vec2::Y), (vec2(POINTED_BONE_RADIUS, BONE_WAIST), Vec2::X), (Vec2::Y, Vec2::Y)]
            }
        };
        revolve(&profile, sides)
    }
}

/// Turns (point, normal) pairs, given as (radius, y) from the bottom up, about the y axis.
fn revolve(profile: &[(Vec2, Vec2)], sides: u32) -> (Vec<Vertex>, Vec<u32>) {
    let mut vertices = Vec::new();
    for &(point, normal) in profile {
        for side in 0..sides {
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            let spin = |v: Vec2| [v.x * sin, v.y, v.x * cos];
            vertices.push(Vertex { position: spin(point), normal: spin(normal) });
        }
    }

    // A ring on the axis is one point, so half of the triangles beside it would have no area.
    let is_pole = |ring: u32| {
        let (point, normal) = profile[ring as usize];
        point.x.abs().max(normal.x.abs()) < ON_AXIS
    };
    let corner = |ring: u32, side: u32| if is_pole(ring) { ring * sides } else { ring * sides + side % sides };
    let mut indices = Vec::new();
    for upper in 1..profile.len() as u32 {
        let lower = upper - 1;
        for side in 0..sides {
            if !is_pole(lower) {
                indices.extend([corner(lower, side), corner(lower, side + 1), corner(upper, side + 1)]);
            }
            if !is_pole(upper) {
                indices.extend([corner(lower, side), corner(upper, side + 1), corner(upper, side)]);
            }
        }
    }
    let vertices = meshopt::optimize_vertex_fetch(&mut indices, &vertices);
    (vertices, indices)
}

/// Gives each triangle its own flat normal, and drops those with no area.
fn faceted((vertices, indices): (Vec<Vertex>, Vec<u32>)) -> (Vec<Vertex>, Vec<u32>) {
    let faces = indices.chunks_exact(3).filter_map(|triangle| {
        let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(vertices[triangle[corner] as usize].position));
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some([a, b, c].map(|corner| Vertex { position: corner.into(), normal: normal.into() }))
    });
    let vertices: Vec<Vertex> = faces.flatten().collect();
    let indices = (0..vertices.len() as u32).collect();
    (vertices, indices)
}

fn cube() -> (Vec<Vertex>, Vec<u32>) {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let u = vec3(normal.z, normal.x, normal.y);
        let v = normal.cross(u);
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
        let corners = [-u - v, u - v, u + v, v - u];
        vertices.extend(corners.map(|corner| Vertex { position: (normal + corner).into(), normal: normal.into() }));
    }
    (vertices, indices)
}
