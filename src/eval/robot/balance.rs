//! Whether a robot's centre of mass is over what it stands on.

use glam::{DAffine3, DVec3};

use super::Solids;
use crate::math::{distance_outside, largest_scale, polygon_around};
use crate::rig::Rig;

/// In metres. What is this near to the robot's lowest point bears it.
const BEARING_HEIGHT: f64 = 0.015;

pub struct Balance {
    /// Of the robot without its props, in the world.
    pub centre: DVec3,
    /// The support polygon, at the height of the lowest point. It is empty for a robot that is fixed in place.
    pub support: Vec<DVec3>,
    /// How far the centre is outside that.
    pub overhang: f64,
}

impl Balance {
    /// Nothing for a robot with no mass.
    pub fn of(rig: &Rig, solids: &Solids, worlds: &[DAffine3]) -> Option<Self> {
        let robot = rig.subtree(rig.floating_base().unwrap_or(rig.main_root()));
        let centre = rig.center_of(robot.clone(), |node, point| worlds[node].transform_point3(point))?;
        let scale = largest_scale(worlds[robot.start].matrix3);
        let mut points = Vec::new();
        for solid in solids.all.iter().filter(|solid| robot.contains(&solid.node) && rig.stands_freely()) {
            let place = |&point: &DVec3| worlds[solid.node].transform_point3(point) - DVec3::Z * solid.radius * scale;
            points.extend(solid.points.iter().map(place));
        }
        let floor = points.iter().map(|point| point.z).fold(f64::INFINITY, f64::min);
        points.retain(|point| point.z < floor + BEARING_HEIGHT * scale);
        let polygon = polygon_around(points.iter().map(|point| point.truncate()).collect());
        let overhang = if polygon.is_empty() { 0.0 } else { distance_outside(&polygon, centre.truncate()) };
        Some(Self { centre, support: polygon.into_iter().map(|corner| corner.extend(floor)).collect(), overhang })
    }
}
