//! What is wrong with one pose of a robot.

use glam::{DAffine3, DVec3};

use super::{Balance, Solids};
use crate::eval::FindingKind;
use crate::math::largest_scale;
use crate::rig::Rig;
use crate::words::number;

/// Less than these is rounding, or the coarseness of a hull. They are in radians or metres.
const LEAST_EXCESS: f64 = 1e-3;
const LEAST_OVERLAP: f64 = 0.005;
const LEAST_OVERHANG: f64 = 0.01;
/// In radians or metres, for ranking: a joint this far past its limit is as bad as the least overlap.
const NOTABLE_EXCESS: f64 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fault {
    pub kind: FindingKind,
    pub node: usize,
    /// The node that it runs into.
    pub other: Option<usize>,
    pub joint: Option<usize>,
    pub amount: f64,
    pub severity: f64,
}

impl Fault {
    pub fn new(kind: FindingKind, node: usize, amount: f64, least: f64) -> Self {
        Self { kind, node, other: None, joint: None, amount, severity: amount / least }
    }

    /// A few words to stand beside its link.
    pub fn label(&self, rig: &Rig) -> String {
        let centimetres = number(100.0 * self.amount, 1);
        match (self.kind, self.joint.map(|joint| &rig.joints()[joint]), self.other) {
            (_, Some(joint), _) if joint.kind.is_angle() => {
                format!("{}° past its limit", number(self.amount.to_degrees(), 1))
            }
            (_, Some(_), _) => format!("{centimetres} cm past its limit"),
            (_, _, Some(other)) => format!("{centimetres} cm into {}", rig.nodes()[other].name),
            (FindingKind::Balance, ..) => format!("would fall, by {centimetres} cm"),
            _ => "impossible inertia".into(),
        }
    }
}

/// Joints past their limits and links in one another, and if the robot `is_still`, whether it would fall. `normals` is
/// as for [`Solids::contacts`].
pub fn pose_faults(
    rig: &Rig,
    solids: &Solids,
    pose: &[f64],
    worlds: &[DAffine3],
    is_still: bool,
    normals: &mut Vec<DVec3>,
) -> Vec<Fault> {
    let mut faults = Vec::new();
    for index in rig.free_joints() {
        let (joint, value) = (&rig.joints()[index], pose[index]);
        let excess = (joint.min.unwrap_or(value) - value).max(value - joint.max.unwrap_or(value));
        // Many models rest outside a limit, and mean nothing by it.
        if excess > LEAST_EXCESS && (value - joint.rest).abs() > LEAST_EXCESS {
            faults.push(Fault {
                joint: Some(index),
                ..Fault::new(FindingKind::Limit, rig.owner(index), excess, NOTABLE_EXCESS)
            });
        }
    }
    let scale = largest_scale(worlds[0].matrix3);
    for contact in solids.contacts(worlds, scale, -LEAST_OVERLAP * scale, normals) {
        let [other, node] = contact.points.map(|point| point.node);
        let fault = Fault::new(FindingKind::SelfCollision, node, -contact.gap(worlds) / scale, LEAST_OVERLAP);
        match faults.iter_mut().find(|own| own.node == node && own.other == Some(other)) {
            Some(known) if known.amount >= fault.amount => {}
            Some(known) => *known = Fault { other: Some(other), ..fault },
            None => faults.push(Fault { other: Some(other), ..fault }),
        }
    }
    if is_still
        && let Some(balance) =
            Balance::of(rig, solids, worlds).filter(|balance| balance.overhang > LEAST_OVERHANG * scale)
    {
        let base = rig.floating_base().unwrap_or(rig.main_root());
        faults.push(Fault::new(FindingKind::Balance, base, balance.overhang / scale, LEAST_OVERHANG));
    }
    faults
}

/// They are the same in every pose.
pub fn inertia_faults(rig: &Rig) -> impl Iterator<Item = Fault> {
    rig.nodes().iter().enumerate().filter_map(|(index, node)| {
        Some(Fault { severity: 1.0, ..Fault::new(FindingKind::Inertia, index, node.inertia.as_ref()?.excess()?, 1.0) })
    })
}
