//! A robot's collision shapes as convex solids, and where they meet one another.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::details::contact_support_map_support_map;
use parry3d_f64::shape::SupportMap;

use crate::eval::CompiledRig;
use crate::eval::ik::Point;
use crate::eval::sample::rest_pose;
use crate::math::Bounds;
use crate::rig::{Geometry, Rig, Role, Shape};

/// In metres. Links that are nearer than this at rest are made to touch.
const TOUCHING: f64 = 0.001;
/// The pairs to be tried grow with the square of this. In a larger scene, only the first solids are tried.
const MOST_SOLIDS: usize = 1000;

/// All within `radius` of the hull of some points, which are in the frame of `node`.
pub struct Solid {
    pub node: usize,
    pub points: Vec<DVec3>,
    pub radius: f64,
    /// Of a ball around it.
    pub centre: DVec3,
    reach: f64,
}

impl Solid {
    fn of(node: usize, shape: &Shape) -> Option<Self> {
        let matrix = shape.node_from_shape;
        let is_rigid = (matrix.matrix3.transpose() * matrix.matrix3).abs_diff_eq(glam::DMat3::IDENTITY, 1e-6);
        let (points, radius) = match shape.geometry {
            Geometry::Sphere { radius } if is_rigid => (vec![DVec3::ZERO], radius),
            Geometry::Capsule { radius, length } if is_rigid => {
                (vec![DVec3::Y * length / 2.0, DVec3::Y * -length / 2.0], radius)
            }
            Geometry::Box(size) => (Bounds::around(DVec3::ZERO, size / 2.0).corners().to_vec(), 0.0),
            _ => (shape.geometry.triangles().ok()?.hull().to_vec(), 0.0),
        };
        let points: Vec<DVec3> = points.into_iter().map(|point| matrix.transform_point3(point)).collect();
        let centre = Bounds::of(points.iter().copied()).centre();
        let reach = radius + points.iter().map(|point| point.distance(centre)).reduce(f64::max)?;
        if reach.is_finite() { Some(Self { node, points, radius, centre, reach }) } else { None }
    }

    /// Of its points, the farthest along a direction of the world.
    pub fn farthest(&self, direction: DVec3, worlds: &[DAffine3]) -> Point {
        let local = worlds[self.node].matrix3.transpose() * direction;
        let mut best = (f64::MIN, self.centre);
        for &point in &self.points {
            if point.dot(local) > best.0 {
                best = (point.dot(local), point);
            }
        }
        Point { node: self.node, local: best.1 }
    }

    /// No part of it is lower than this.
    pub fn least_height(&self, worlds: &[DAffine3], scale: f64) -> f64 {
        worlds[self.node].transform_point3(self.centre).z - scale * self.reach
    }
}

/// A solid's points where they are in the world.
struct Placed<'a>(&'a Solid, &'a [DAffine3]);

impl SupportMap for Placed<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.0.farthest(direction.to_array().into(), self.1).place(self.1).to_array().into()
    }
}

/// Two solids that are near each other, or overlap.
pub struct Contact {
    /// The nearest or deepest points of their hulls.
    pub points: [Point; 2],
    /// From the first toward the second, in the world.
    pub normal: DVec3,
    /// The two radii together.
    padding: f64,
}

impl Contact {
    /// Along the normal, at these matrices. It is below 0 where they overlap.
    pub fn gap(&self, worlds: &[DAffine3]) -> f64 {
        (self.points[1].place(worlds) - self.points[0].place(worlds)).dot(self.normal) - self.padding
    }
}

pub struct Solids {
    pub all: Vec<Solid>,
    /// Those that should keep apart.
    pairs: Vec<[usize; 2]>,
}

impl Solids {
    /// A robot with no collision shapes has its visible ones tried instead.
    pub fn of(rig: &Rig) -> Self {
        let role = if rig.shapes().any(|shape| shape.role == Role::Collision) { Role::Collision } else { Role::Visual };
        let mut all = Vec::new();
        for (index, node) in rig.nodes().iter().enumerate().filter(|(_, node)| !node.is_helper) {
            let shapes = node.shapes.iter().filter(|shape| shape.role == role);
            all.extend(shapes.filter_map(|shape| Solid::of(index, shape)).take(MOST_SOLIDS - all.len()));
        }
        let mut solids = Self { pairs: pairs_that_move(rig, &all), all };
        let rest = CompiledRig::new(rig).worlds(&rest_pose(rig), DAffine3::IDENTITY);
        let contacts = solids.contacts(&rest, 1.0, TOUCHING, &mut Vec::new());
        let touching: HashSet<[usize; 2]> =
            contacts.iter().map(|contact| contact.points.map(|point| point.node)).collect();
        solids.pairs.retain(|pair| !touching.contains(&pair.map(|solid| solids.all[solid].node)));
        solids
    }

    /// The pairs that are nearer than `margin`. `scale` is that of the matrices. `normals` remembers what has kept each
    /// pair apart, which mostly still does in the next pose.
    pub fn contacts(&self, worlds: &[DAffine3], scale: f64, margin: f64, normals: &mut Vec<DVec3>) -> Vec<Contact> {
        normals.resize(self.pairs.len(), DVec3::X);
        let centres: Vec<DVec3> =
            self.all.iter().map(|solid| worlds[solid.node].transform_point3(solid.centre)).collect();
        let mut contacts = Vec::new();
        for (&[first, second], normal) in self.pairs.iter().zip(normals) {
            let (a, b) = (&self.all[first], &self.all[second]);
            let reach = scale * (a.reach + b.reach) + margin;
            let is_near = centres[first].distance_squared(centres[second]) < reach * reach;
            let padding = scale * (a.radius + b.radius);
            let along = |normal: DVec3| Contact {
                points: [a.farthest(normal, worlds), b.farthest(-normal, worlds)],
                normal,
                padding,
            };
            if !is_near || along(*normal).gap(worlds) > margin {
                continue;
            }
            let [own_a, own_b] = [Placed(a, worlds), Placed(b, worlds)];
            let Some(found) = contact_support_map_support_map(&Pose::IDENTITY, &own_a, &own_b, f64::MAX) else {
                continue;
            };
            *normal = DVec3::from(found.normal1.to_array()).normalize_or(DVec3::X);
            let points = [(a, found.point1), (b, found.point2)]
                .map(|(solid, place)| Point::at(solid.node, place.to_array().into(), worlds));
            contacts.extend(Some(Contact { points, normal: *normal, padding }).filter(|own| own.gap(worlds) < margin));
        }
        contacts
    }
}

/// Those of one tree that are more than one joint apart.
fn pairs_that_move(rig: &Rig, solids: &[Solid]) -> Vec<[usize; 2]> {
    // For each node, the first of the rigid piece that it is in, and its root.
    let (mut pieces, mut roots): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
    for (index, node) in rig.nodes().iter().enumerate() {
        pieces.push(node.parent.filter(|_| node.joints().next().is_none()).map_or(index, |parent| pieces[parent]));
        roots.push(node.parent.map_or(index, |parent| roots[parent]));
    }
    let mut pairs = Vec::new();
    for (second, b) in solids.iter().enumerate() {
        let above = rig.nodes()[pieces[b.node]].parent.map(|parent| pieces[parent]);
        for (first, a) in solids[..second].iter().enumerate() {
            let is_below = rig.nodes()[pieces[a.node]].parent.is_some_and(|parent| pieces[parent] == pieces[b.node]);
            let are_neighbours = pieces[a.node] == pieces[b.node] || above == Some(pieces[a.node]) || is_below;
            if roots[a.node] == roots[b.node] && !are_neighbours {
                pairs.push([first, second]);
            }
        }
    }
    pairs
}
