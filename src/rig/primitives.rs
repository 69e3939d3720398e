//! Triangle meshes for the built-in solids.
//!
//! A vertex is drawn at `position · a + normal · b`, so one mesh serves capsules and tori of all proportions.
//! Each mesh is symmetric in x, which lets the shader undo a mirror's winding by mirroring it back.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2, vec3};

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
                return revolve(
                    &arc(0.0, TAU, sides / 2).map(|normal| (Vec2::X, normal)).collect::<Vec<_>>(),
                    sides * 2,
                );
            }
            Self::Bone => {
                if sides > 4 {
                    return faceted(revolve(&flat(&[vec2(0.25, 0.0), vec2(1.0, 0.16), vec2(0.25, 1.0)]), 4));
                }
                vec![(Vec2::ZERO, -Vec2::Y), (vec2(1.2, 0.16), Vec2::X), (Vec2::Y, Vec2::Y)]
            }
        };
        revolve(&profile, sides)
    }
}

/// Turns (point, normal) pairs, given as (radius, y) from the bottom up, about the y axis.
fn revolve(profile: &[(Vec2, Vec2)], sides: u32) -> (Vec<Vertex>, Vec<u32>) {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (ring, &(point, normal)) in profile.iter().enumerate() {
        for side in 0..sides {
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            let spin = |v: Vec2| [v.x * sin, v.y, v.x * cos];
            vertices.push(Vertex { position: spin(point), normal: spin(normal) });
            if ring > 0 {
                let [c, d] = [side, (side + 1) % sides].map(|side| ring as u32 * sides + side);
                // A ring on the axis is one point, so half of the triangles beside it would have no area.
                let is_pole = |ring: usize| profile[ring].0.x.abs().max(profile[ring].1.x.abs()) < 1e-6;
                let triangles = [(ring - 1, [c - sides, d - sides, d]), (ring, [c - sides, d, c])];
                let corners =
                    triangles.into_iter().filter(|triangle| !is_pole(triangle.0)).flat_map(|triangle| triangle.1);
                indices.extend(
                    corners.map(
                        |corner| {
                            if is_pole((corner / sides) as usize) { corner / sides * sides } else { corner }
                        },
                    ),
                );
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
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let u = vec3(normal.z, normal.x, normal.y);
        let v = normal.cross(u);
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
        let corners = [-u - v, u - v, u + v, v - u];
        vertices.extend(corners.map(|corner| Vertex { position: (normal + corner).into(), normal: normal.into() }));
    }
    (vertices, indices)
}
