//! A closed surface of quads whose points carry skin weights, and its Catmull-Clark subdivision.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec2};

use super::stance::Stance;
use crate::rig::{MeshVertex, set_smooth_normals};

/// The most nodes that pull on a vertex. It is what every program that reads glTF can do.
const MOST_INFLUENCES: usize = 4;

/// Nodes with their pulls on a point. Each comes once.
#[derive(Clone, Default)]
pub struct Weights(Vec<(usize, f64)>);

impl Weights {
    pub fn of(node: usize) -> Self {
        Self(vec![(node, 1.0)])
    }

    /// With `share` of the way gone over to `other`.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        let mut blend = Self::default();
        blend.add(self, 1.0 - share);
        blend.add(other, share);
        blend
    }

    pub fn toward_node(&self, node: usize, share: f64) -> Self {
        self.toward(&Self::of(node), share)
    }

    fn add(&mut self, other: &Self, factor: f64) {
        for &(node, weight) in other.0.iter().filter(|_| factor != 0.0) {
            match self.0.iter_mut().find(|own| own.0 == node) {
                Some(own) => own.1 += factor * weight,
                None => self.0.push((node, factor * weight)),
            }
        }
    }
}

#[derive(Clone, Default)]
struct Point {
    place: DVec3,
    weights: Weights,
}

impl Point {
    fn add(&mut self, other: &Self, factor: f64) {
        self.place += other.place * factor;
        self.weights.add(&other.weights, factor);
    }
}

/// The indices of some points round a limb, in order.
pub type Ring = Vec<usize>;

/// The places round a ring, for a radius of 1: toward its side, and toward its front, where it starts. They lie a
/// little outside, since subdividing shrinks them. A `squareness` of 0 is a circle, and 1 a square.
pub fn outline(points: usize, squareness: f64) -> impl Iterator<Item = DVec2> {
    let shrinkage = (2.0 + (TAU / points as f64).cos()) / 3.0;
    (0..points).map(move |index| {
        let (sin, cos) = (TAU * index as f64 / points as f64).sin_cos();
        let on_circle = dvec2(sin, cos);
        on_circle.lerp(on_circle / on_circle.abs().max_element(), squareness) / shrinkage
    })
}

#[derive(Default)]
pub struct Cage {
    points: Vec<Point>,
    /// Until [`into_skin`](Self::into_skin), each may face either way.
    quads: Vec<[usize; 4]>,
}

impl Cage {
    pub fn add_point(&mut self, place: DVec3, weights: Weights) -> usize {
        self.points.push(Point { place, weights });
        self.points.len() - 1
    }

    pub fn place(&self, point: usize) -> DVec3 {
        self.points[point].place
    }

    /// Joins two rings of one size, point to point, but for the quads that start at the indices in `open`.
    pub fn bridge_around(&mut self, from: &[usize], to: &[usize], open: &[usize]) {
        for index in (0..from.len()).filter(|index| !open.contains(index)) {
            let next = (index + 1) % from.len();
            self.quads.push([from[index], from[next], to[next], to[index]]);
        }
    }

    /// Joins a ring to a new one, and returns that.
    pub fn extend(&mut self, from: &[usize], points: impl IntoIterator<Item = (DVec3, Weights)>) -> Ring {
        let ring: Ring = points.into_iter().map(|(place, weights)| self.add_point(place, weights)).collect();
        self.bridge_around(from, &ring, &[]);
        ring
    }

    /// Closes a ring with quads that meet at its middle, which is moved by `bulge`.
    pub fn cap(&mut self, ring: &[usize], bulge: DVec3) {
        let mut middle = Point { place: bulge, ..Point::default() };
        for &point in ring {
            middle.add(&self.points[point], 1.0 / ring.len() as f64);
        }
        let middle = self.add_point(middle.place, middle.weights);
        for index in (0..ring.len()).step_by(2) {
            self.quads.push([ring[index], ring[index + 1], ring[(index + 2) % ring.len()], middle]);
        }
    }

    pub fn with(mut self, other: Self) -> Self {
        let first = self.points.len();
        self.points.extend(other.points);
        self.quads.extend(other.quads.iter().map(|quad| quad.map(|point| first + point)));
        self
    }

    pub fn subdivided(mut self, times: usize) -> Self {
        self.face_outward();
        for _ in 0..times {
            self = self.subdivided_once();
        }
        self
    }

    /// Turns each quad to agree with its neighbours, and then each closed piece to have a volume above 0.
    fn face_outward(&mut self) {
        let edges = |quad: [usize; 4]| [0, 1, 2, 3].map(|corner| [quad[corner], quad[(corner + 1) % 4]]);
        let mut quads_at: HashMap<[usize; 2], Vec<usize>> = HashMap::new();
        for (index, &quad) in self.quads.iter().enumerate() {
            for [a, b] in edges(quad) {
                quads_at.entry([a.min(b), a.max(b)]).or_default().push(index);
            }
        }
        let mut is_done = vec![false; self.quads.len()];
        while let Some(first) = is_done.iter().position(|is_done| !is_done) {
            is_done[first] = true;
            let (mut piece, mut next, mut volume) = (vec![first], 0, 0.0);
            while let Some(&index) = piece.get(next) {
                next += 1;
                let [a, b, c, d] = self.quads[index].map(|point| self.place(point));
                volume += a.dot(b.cross(c)) + a.dot(c.cross(d));
                for [a, b] in edges(self.quads[index]) {
                    for &other in &quads_at[&[a.min(b), a.max(b)]] {
                        if !std::mem::replace(&mut is_done[other], true) {
                            if edges(self.quads[other]).contains(&[a, b]) {
                                self.quads[other].reverse();
                            }
                            piece.push(other);
                        }
                    }
                }
            }
            for index in piece.into_iter().filter(|_| volume < 0.0) {
                self.quads[index].reverse();
            }
        }
    }

    /// The old points come first, and then one for each quad and for each edge.
    fn subdivided_once(&self) -> Self {
        let mut valences = vec![0.0; self.points.len()];
        for &point in self.quads.as_flattened() {
            valences[point] += 1.0;
        }
        let mut points = vec![Point::default(); self.points.len() + self.quads.len()];
        for (index, &valence) in valences.iter().enumerate().filter(|(_, valence)| **valence > 0.0) {
            points[index].add(&self.points[index], (valence - 2.0) / valence);
        }
        let mut on_edges: HashMap<[usize; 2], usize> = HashMap::new();
        let mut quads = Vec::new();
        for (index, quad) in self.quads.iter().enumerate() {
            let mut middle = Point::default();
            for &corner in quad {
                middle.add(&self.points[corner], 0.25);
            }
            // Each edge is met twice, once from each end and with each of its quads.
            let on_edge = [0, 1, 2, 3].map(|corner| {
                let (a, b) = (quad[corner], quad[(corner + 1) % 4]);
                let on_edge = *on_edges.entry([a.min(b), a.max(b)]).or_insert(points.len());
                points.resize_with(points.len().max(on_edge + 1), Point::default);
                points[on_edge].add(&self.points[a], 0.25);
                points[on_edge].add(&middle, 0.25);
                let share = 1.0 / (valences[a] * valences[a]);
                points[a].add(&self.points[b], share);
                points[a].add(&middle, share);
                on_edge
            });
            points[self.points.len() + index] = middle;
            for corner in 0..4 {
                quads.push([quad[corner], on_edge[corner], self.points.len() + index, on_edge[(corner + 3) % 4]]);
            }
        }
        Self { points, quads }
    }

    /// The vertices in the file's own axes and unit, the triangles, and the node of each bone that the vertices name.
    pub fn into_skin(self, stance: &Stance) -> (Vec<MeshVertex>, Vec<u32>, Vec<usize>) {
        let mut nodes: Vec<usize> = Vec::new();
        let mut vertices = Vec::new();
        let mut vertex_of = vec![None; self.points.len()];
        let mut indices = Vec::new();
        for point in self.quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]) {
            indices.push(*vertex_of[point].get_or_insert_with(|| {
                vertices.push(skinned_vertex(&self.points[point], stance, &mut nodes));
                vertices.len() as u32 - 1
            }));
        }
        set_smooth_normals(&mut vertices, &indices);
        (vertices, indices, nodes)
    }
}

/// Adds its nodes to `nodes`, if they are new.
fn skinned_vertex(point: &Point, stance: &Stance, nodes: &mut Vec<usize>) -> MeshVertex {
    let mut weights = point.weights.0.clone();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Taking the first that is left out from the others keeps the weights continuous.
    let left_out = weights.get(MOST_INFLUENCES).map_or(0.0, |weight| weight.1.min(weights[0].1 / 2.0));
    let mut influences = Vec::new();
    for &(node, weight) in weights.iter().take(MOST_INFLUENCES) {
        let bone = nodes.iter().position(|&own| own == node).unwrap_or(nodes.len());
        if bone == nodes.len() {
            nodes.push(node);
        }
        influences.push((bone as u16, (weight - left_out) as f32));
    }
    let place = stance.file_from_stance.transform_point3(point.place).as_vec3();
    let mut vertex = MeshVertex::at(place.clamp(glam::Vec3::MIN, glam::Vec3::MAX).into());
    vertex.set_influences(&mut influences);
    vertex
}
