//! Works a clip out for the target, frame by frame.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::{RestingRig, Retarget};
use crate::Result;
use crate::error::bail;
use crate::eval::aim::{aim, axes, product, shift};
use crate::eval::{CompiledRig, Moment, find_anchor, sample_into, sample_poses};
use crate::rig::{AngleUnit, BodyPart, Clip, Drive, Edits, JointKind, Step, Table, Track};

const MOST_NUMBERS: usize = 500_000_000;

/// How the target goes where the source goes.
#[derive(Clone, Copy)]
struct Travel {
    /// The target's node that is moved.
    carrier: usize,
    /// The point between these nodes of the target is put at the point between those of the source.
    ours: [usize; 2],
    theirs: [usize; 2],
    /// And so much higher, which puts its feet on its own floor, unless the source clearly sinks or floats.
    lift: f64,
}

impl Retarget<'_> {
    /// The clip for the target, with a row for each frame.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        let (source, target) = (&self.source, &self.target);
        let columns = target.rest_pose.len();
        if clip.frames.saturating_mul(columns.max(source.rest_pose.len())) > MOST_NUMBERS {
            bail!("clip `{}` has too many frames to move to another rig", clip.name);
        }
        let travel = self.travel_by_hips().or_else(|| self.travel_by_anchor(clip));
        let carrier = travel.map(|travel| travel.carrier);
        let (copied, is_twin, folds) = (self.copied_joints(clip, carrier), self.twins(), self.folds());

        let (compiled, mut theirs, mut their_worlds) =
            (CompiledRig::new(source.rig), source.rest_pose.clone(), source.rest.clone());
        let (mut pose, mut worlds) = (target.rest_pose.clone(), target.rest.clone());
        let mut table = Table { columns, values: Vec::with_capacity(columns * clip.frames) };
        let parent_of = |node: usize, worlds: &[DAffine3]| {
            target.rig.nodes()[node].parent.map_or(target.root, |parent| worlds[parent])
        };
        for frame in 0..clip.frames {
            sample_into(source.rig, Some(Moment { clip, time: frame as f64 / clip.fps }), &Edits::new(), &mut theirs);
            compiled.flatten(&theirs, source.root, &mut their_worlds);
            for &(ours, own, ratio) in &copied {
                pose[ours] = target.rest_pose[ours] + (theirs[own] - source.rest_pose[own]) * ratio;
            }
            for (index, node) in target.rig.nodes().iter().enumerate() {
                let parent = parent_of(index, &worlds);
                match self.matches[index] {
                    Some(own) if is_twin[index] => {
                        let turns = source.turn_joints(own).zip(target.turn_joints(index));
                        turns.for_each(|(their, our)| pose[our] = theirs[their]);
                    }
                    Some(own) => {
                        let wanted = axes(their_worlds[own].matrix3) * self.constants[index];
                        let fold = folds.iter().find(|fold| fold.upper == index);
                        let wanted = fold.map_or(wanted, |fold| fold.twisted(wanted, &their_worlds));
                        aim(target.rig, index, parent, wanted, &mut pose);
                    }
                    None => {}
                }
                worlds[index] = product(target.rig, &node.steps, &pose, parent);
            }
            if let Some(Travel { carrier, ours, theirs, lift }) = travel {
                let gap = source.middle(&their_worlds, theirs) * self.scale - target.middle(&worlds, ours);
                shift(target.rig, carrier, parent_of(carrier, &worlds), gap + lift * DVec3::Z, &mut pose);
            }
            table.values.extend(pose.iter().map(|&value| value as f32));
        }
        let tracks = self.tracks(carrier, &copied);
        Ok(Clip::captured(clip.name.clone(), clip.fps, clip.frames, table, tracks))
    }

    /// How far every clip is raised to put the target's feet on its floor, in metres, if that is enough to be seen.
    pub fn visible_lift(&self) -> Option<f64> {
        const SHARE_OF_LEG: f64 = 0.05;
        let lift = self.travel_by_hips()?.lift;
        (lift.abs() > SHARE_OF_LEG * self.target.leg_length()?).then_some(lift)
    }

    fn tracks(&self, carrier: Option<usize>, copied: &[(usize, usize, f64)]) -> Vec<Track> {
        let target = &self.target;
        let is_degrees = target.rig.angle_unit() == AngleUnit::Degrees;
        let mut tracks = Vec::new();
        for (index, node) in target.rig.nodes().iter().enumerate() {
            let (turns, travels) = (self.matches[index].is_some(), carrier == Some(index));
            let column = |joint: usize| Track::Column { joint, column: joint, wraps: false };
            for drive in node
                .steps
                .iter()
                .filter_map(Step::drive)
                .filter(|drive| target.rig.owner(drive.joints().start) == index)
            {
                match *drive {
                    Drive::Ball { first, order } if turns && is_degrees => {
                        tracks.push(Track::Euler { first, order, columns: [first, first + 1, first + 2] })
                    }
                    Drive::Ball { .. } | Drive::Hinge { .. } if turns => tracks.extend(drive.joints().map(column)),
                    Drive::Position { .. } | Drive::Slide { .. } if travels => {
                        tracks.extend(drive.joints().map(column))
                    }
                    _ => {}
                }
            }
        }
        tracks.extend(copied.iter().map(|&(joint, ..)| Track::Column { joint, column: joint, wraps: false }));
        tracks
    }

    /// Offsets, scales and morph weights that the clip moves: the target's joint, the source's, and their ratio.
    fn copied_joints(&self, clip: &Clip, carrier: Option<usize>) -> Vec<(usize, usize, f64)> {
        let (source, target) = (&self.source, &self.target);
        let moving = clip.tracks.iter().flat_map(|track| {
            let moves = clip.moves(track);
            track.joints().map(move |joint| (joint, moves))
        });
        let ours: HashMap<usize, usize> =
            self.matches.iter().enumerate().filter_map(|(node, own)| Some(((*own)?, node))).collect();
        let copy = |(own, moves): (usize, bool)| {
            let (their_node, joint) = (source.rig.owner(own), &source.rig.joints()[own]);
            let node = *ours.get(&their_node)?;
            let suffix = joint.name.strip_prefix(&source.rig.nodes()[their_node].name)?;
            let found = target.rig.find_joint(&format!("{}{suffix}", target.rig.nodes()[node].name))?;
            let metres = |figure: &RestingRig, node: usize| {
                figure.rig.nodes()[node]
                    .parent
                    .map_or(figure.root, |parent| figure.rest[parent])
                    .matrix3
                    .x_axis
                    .length()
            };
            let ratio = match joint.kind {
                JointKind::Morph => 1.0,
                JointKind::Scale if self.has_same_frames => target.rest_pose[found] / source.rest_pose[own],
                JointKind::Slide if self.has_same_frames && carrier != Some(node) => {
                    self.scale * metres(source, their_node) / metres(target, node)
                }
                _ => return None,
            };
            // A value that the clip only holds means the same just where both rigs rest at the same one.
            let is_alike = (target.rest_pose[found] - source.rest_pose[own]).abs() < 1e-6;
            (ratio.is_finite() && (moves || is_alike)).then_some((found, own, ratio))
        };
        moving.filter_map(copy).collect()
    }

    /// Rigs put their root at different heights, but their hip joints a leg's length above the floor.
    fn travel_by_hips(&self) -> Option<Travel> {
        let (rig, body) = (self.target.rig, &self.target.body);
        let (ours, theirs) = body.bone_pair(BodyPart::Thigh).zip(self.source.body.bone_pair(BodyPart::Thigh))?;
        let can_move = |node: &usize| {
            let mut drives = rig.nodes()[*node].steps.iter().filter_map(Step::drive);
            drives.any(|drive| matches!(drive, Drive::Position { .. } | Drive::Slide { .. }))
        };
        let (hips, whole) = (body.hips()?, rig.subtree(rig.lineage(body.hips()?).last()?));
        // Controls and props that hang beside the hips must not stay behind.
        let carries_all = |&node: &usize| {
            let mut others = whole.clone().filter(|other| !rig.subtree(node).contains(other));
            others.all(|other| rig.subtree(other).contains(&node) || !rig.nodes()[other].is_in_figure())
        };
        let movers = || rig.lineage(hips).take(8).filter(can_move);
        let carrier = movers().find(carries_all).or(movers().next()).filter(|_| !self.has_same_frames)?;
        let ankles = self.target.lowest_ankle().zip(self.source.lowest_ankle());
        let gap = self.source.gap_to_floor().unwrap_or(0.0);
        let lift = ankles.map_or(0.0, |(ours, theirs)| ours - self.scale * (theirs - gap));
        Some(Travel { carrier, ours, theirs, lift })
    }

    /// The first matched node under the source's anchor carries its travel, unless that would tear it from the body.
    fn travel_by_anchor(&self, clip: &Clip) -> Option<Travel> {
        let (source, rig) = (self.source.rig, self.target.rig);
        let anchor = find_anchor(source, &sample_poses(source, Some(clip)));
        let is_trunk = |&node: &usize| {
            let turns = |node: &usize| !rig.nodes()[*node].is_helper && rig.subtree(*node).len() > 1;
            let whole = rig.subtree(rig.lineage(node).last().unwrap_or(node));
            rig.depth(node) == 0 || 2 * rig.subtree(node).filter(turns).count() > whole.filter(turns).count()
        };
        let is_under_anchor = |own: &Option<usize>| own.is_some_and(|own| source.subtree(anchor).contains(&own));
        let carrier = self.matches.iter().position(is_under_anchor).filter(is_trunk)?;
        Some(Travel { carrier, ours: [carrier; 2], theirs: [self.matches[carrier]?; 2], lift: 0.0 })
    }

    /// For each node, whether it and all above it have their sources' steps. Such a node takes the same angles,
    /// which is right under shear too, and keeps the file's own numbers.
    fn twins(&self) -> Vec<bool> {
        let (source, target) = (&self.source, &self.target);
        let start = |step: &Step| step.drive().map_or(0, |drive| drive.joints().start);
        let is_same = |(a, b): (&Step, &Step)| a.with_joint_offset(start(b)) == b.with_joint_offset(start(a));
        let is_alike =
            self.has_same_frames && source.root == target.root && source.rig.angle_unit() == target.rig.angle_unit();
        let mut is_twin = Vec::new();
        for (node, own) in target.rig.nodes().iter().zip(&self.matches) {
            is_twin.push(own.filter(|_| is_alike).map(|own| &source.rig.nodes()[own]).is_some_and(|theirs| {
                let hangs_alike = node
                    .parent
                    .map_or(theirs.parent.is_none(), |parent| is_twin[parent] && self.matches[parent] == theirs.parent);
                hangs_alike
                    && node.steps.len() == theirs.steps.len()
                    && node.steps.iter().zip(&theirs.steps).all(is_same)
            }));
        }
        is_twin
    }
}
