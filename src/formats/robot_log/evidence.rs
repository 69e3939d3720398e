//! Decides the order of a log's joints and of its quaternions, by posing the robot in each way.

use glam::{DAffine3, DVec3};

use super::Log;
use super::columns::Candidate;
use crate::eval::CompiledRig;
use crate::formats::context::Context;
use crate::formats::qpos::Qpos;
use crate::rig::{NoteKind, QuaternionOrder, Rig};
use crate::words::number;

// A reading's misfit is in metres. These count its other faults as such.
/// For a robot that is upside down, and for a foot that slides at a metre a second.
const COST_OF_TILT: f64 = 0.2;
const COST_OF_SLIDING: f64 = 0.1;
const FASTEST_SLIDE: f64 = 1.0;
/// To be any farther from the floor says no more, since a log may have none.
const OFF_THE_FLOOR: f64 = 0.15;
/// For an order of quaternions that files of the kind do not have.
const COST_OF_BEING_UNUSUAL: f64 = 0.03;
/// A reading is sure if it is better than the other by this much.
const SURE_MARGIN: f64 = 0.025;
/// Links that are farther than this from where the log has them show another robot, or another order.
const GREATEST_MISS: f64 = 0.02;
/// With no links to go by, another order of joints must go past the limits by this many radians less, on average.
const LEAST_GAIN_IN_LIMITS: f64 = 0.02;

struct Reading<'a> {
    log: &'a Log,
    rig: &'a Rig,
    compiled: &'a CompiledRig,
    qpos: &'a Qpos,
    order: QuaternionOrder,
}

impl Reading<'_> {
    fn pose(&self, row: &[f64]) -> Vec<f64> {
        let mut pose: Vec<f64> = self.rig.joints().iter().map(|joint| joint.rest).collect();
        self.qpos.read(row, self.order, &mut pose);
        pose
    }

    fn worlds(&self, row: &[f64]) -> Vec<DAffine3> {
        self.compiled.worlds(&self.pose(row), DAffine3::IDENTITY)
    }

    fn mean(&self, of_row: impl Fn(usize, &[f64]) -> f64) -> f64 {
        let values: Vec<f64> =
            self.log.rows.sample().map(|(frame, row)| of_row(frame, row)).filter(|value| value.is_finite()).collect();
        values.iter().sum::<f64>() / values.len().max(1) as f64
    }

    /// How far the robot's moving links are from the nearest that the log has.
    fn miss(&self) -> Option<f64> {
        let places = self.log.link_places.as_ref()?;
        let links: Vec<usize> =
            self.qpos.0.iter().flat_map(|slot| slot.joints()).map(|joint| self.rig.owner(joint)).collect();
        Some(self.mean(|frame, row| {
            let (worlds, logged) = (self.worlds(row), places.iter().nth(frame).unwrap_or_default().as_chunks::<3>().0);
            let nearest = |&link: &usize| {
                logged
                    .iter()
                    .map(|&place| worlds[link].translation.distance(place.into()))
                    .fold(f64::INFINITY, f64::min)
            };
            links.iter().map(nearest).sum::<f64>() / links.len() as f64
        }))
    }

    fn past_limits(&self) -> f64 {
        self.mean(|_, row| {
            let excess = |(joint, value): (&crate::rig::Joint, f64)| {
                (joint.min.unwrap_or(value) - value).max(value - joint.max.unwrap_or(value)).max(0.0)
            };
            self.rig.joints().iter().zip(self.pose(row)).map(excess).sum::<f64>() / self.qpos.0.len() as f64
        })
    }

    /// A robot is mostly upright, with its lowest link on the floor and still.
    fn misfit(&self, fps: f64) -> f64 {
        let base = self.rig.floating_base().unwrap_or(0);
        self.mean(|frame, row| {
            let worlds = self.worlds(row);
            let height = |node: usize| worlds[node].translation.z;
            let lowest = self.rig.subtree(base).min_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(base);
            let next = self.log.rows.iter().nth(frame + 1).map(|next| self.worlds(next)[lowest].translation);
            let speed = next.map_or(0.0, |next| next.distance(worlds[lowest].translation) * fps);
            let tilt = (1.0 - worlds[base].matrix3.z_axis.dot(DVec3::Z)) / 2.0;
            height(lowest).abs().min(OFF_THE_FLOOR) + COST_OF_TILT * tilt + COST_OF_SLIDING * speed.min(FASTEST_SLIDE)
        })
    }
}

pub fn choose(
    log: &Log,
    rig: &Rig,
    mut candidates: Vec<Candidate>,
    fps: f64,
    context: &mut Context,
) -> (Qpos, QuaternionOrder) {
    let compiled = CompiledRig::new(rig);
    let given = context.options.quaternion.or(log.stated_order);
    let reading = |qpos, order| Reading { log, rig, compiled: &compiled, qpos, order };
    let mut best = (0, f64::INFINITY);
    for (index, candidate) in candidates.iter().enumerate() {
        let misses = QuaternionOrder::ALL.map(|order| reading(&candidate.qpos, order).miss());
        let (cost, least_gain) = match misses {
            [Some(first), Some(second)] => (first.min(second), 1e-4),
            _ => (reading(&candidate.qpos, QuaternionOrder::Wxyz).past_limits(), LEAST_GAIN_IN_LIMITS),
        };
        if cost < best.1 - least_gain {
            best = (index, cost);
        }
    }
    let Candidate { qpos, order: joint_order } = &candidates[best.0];
    if !joint_order.is_empty() {
        let cause = if log.link_places.is_some() { ", as the places of its links show" } else { "" };
        let is_doubtful = log.link_places.is_none() && best.0 > 0;
        let kind = if is_doubtful { NoteKind::Numbers } else { NoteKind::Guess };
        context.note(kind, format!("The log does not name its joints. They are read {joint_order}{cause}."));
    }

    let mut order = given.or(log.usual_order).unwrap_or(QuaternionOrder::Wxyz);
    if given.is_none() && !qpos.quaternion_columns().is_empty() {
        let [first, last] = QuaternionOrder::ALL.map(|order| {
            let (own, is_unusual) = (reading(qpos, order), log.usual_order.is_some_and(|usual| usual != order));
            own.miss().unwrap_or_else(|| own.misfit(fps)) + if is_unusual { COST_OF_BEING_UNUSUAL } else { 0.0 }
        });
        order = if last < first { QuaternionOrder::Xyzw } else { QuaternionOrder::Wxyz };
        if (first - last).abs() > SURE_MARGIN {
            context.note(
                NoteKind::Guess,
                format!("Its quaternions are read as {}, which fits the motion best.", order.name()),
            );
        } else {
            let text = format!(
                "Its quaternions are read as {}, but the other order fits too; --quaternion decides.",
                order.name()
            );
            context.note(NoteKind::Numbers, text);
        }
    }
    if let Some(miss) = reading(qpos, order).miss().filter(|&miss| miss > GREATEST_MISS && log.joint_names.is_empty()) {
        let text =
            format!("The links are {} m from where the log has them, so it may be for another robot.", number(miss, 3));
        context.note(NoteKind::Numbers, text);
    }
    (candidates.swap_remove(best.0).qpos, order)
}
