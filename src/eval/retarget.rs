//! Plays one rig's clip on another, by the names of their nodes.
//!
//! Each matched node takes the world rotation of its source, times a constant. That constant is the identity where
//! both rigs use the same bone frames. Otherwise it lines the two rest poses up, so a T pose can drive an A pose.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::aim::{aim, alignment, axes, product};
use super::matching::match_nodes;
use super::{CompiledRig, Moment, find_anchor, pose_at, sample_into, sample_poses};
use crate::Result;
use crate::error::bail;
use crate::rig::{AngleUnit, Asset, Clip, Drive, Edits, JointKind, Rig, Step, Table, Track};

const MOST_NUMBERS: usize = 500_000_000;

/// A rig at rest in the world.
struct Side<'a> {
    rig: &'a Rig,
    root: DAffine3,
    rest_pose: Vec<f64>,
    rest: Vec<DAffine3>,
}

impl<'a> Side<'a> {
    fn new(asset: &'a Asset) -> Self {
        let (root, rest_pose) = (asset.placement.world_from_file(), pose_at(&asset.rig, None, &Edits::new()));
        Self { rig: &asset.rig, root, rest: CompiledRig::new(&asset.rig).worlds(&rest_pose, root), rest_pose }
    }

    fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.rest[to].translation - self.rest[from].translation
    }
}

pub struct Retarget<'a> {
    source: Side<'a>,
    target: Side<'a>,
    /// For each node of the target, its source.
    pub matches: Vec<Option<usize>>,
    constants: Vec<DMat3>,
    has_same_frames: bool,
    /// The target's size over the source's.
    scale: f64,
}

impl<'a> Retarget<'a> {
    pub fn new(source: &'a Asset, target: &'a Asset) -> Self {
        let (source, target) = (Side::new(source), Side::new(target));
        let matches = match_nodes(source.rig, target.rig);

        // For each matched node, the bones to its nearest matched descendants: the source's, and the target's.
        let mut bones: Vec<Vec<[DVec3; 2]>> = vec![Vec::new(); matches.len()];
        let mut above: Vec<Option<usize>> = Vec::new();
        for (node, own) in target.rig.nodes().iter().zip(&matches) {
            above.push(node.parent.and_then(|parent| matches[parent].map(|_| parent).or(above[parent])));
            let index = above.len() - 1;
            if let Some((parent, (from, to))) =
                above[index].and_then(|parent| Some((parent, matches[parent].zip(*own)?)))
            {
                let pair = [source.bone(from, to), target.bone(parent, index)];
                bones[parent].extend(pair.iter().all(|bone| bone.length() > 1e-6).then_some(pair));
            }
        }
        let (mut agreeing, mut all, mut lengths) = (0, 0, [0.0; 2]);
        for (node, [theirs, ours]) in
            bones.iter().enumerate().flat_map(|(node, bones)| bones.iter().map(move |pair| (node, *pair)))
        {
            let local =
                |side: &Side, node: usize, bone: DVec3| axes(side.rest[node].matrix3).transpose() * bone.normalize();
            agreeing +=
                usize::from(local(&source, matches[node].unwrap_or(0), theirs).dot(local(&target, node, ours)) > 0.94);
            (all, lengths) = (all + 1, [lengths[0] + theirs.length(), lengths[1] + ours.length()]);
        }
        let has_same_frames = agreeing * 10 >= all * 9;

        let mut alignments = vec![DQuat::IDENTITY; matches.len()];
        let mut constants = vec![DMat3::IDENTITY; matches.len()];
        for (node, own) in
            matches.iter().enumerate().filter(|_| !has_same_frames).filter_map(|(node, own)| Some((node, (*own)?)))
        {
            alignments[node] =
                alignment(&bones[node], above[node].map_or(DQuat::IDENTITY, |parent| alignments[parent]));
            constants[node] = axes(source.rest[own].matrix3).transpose()
                * DMat3::from_quat(alignments[node])
                * axes(target.rest[node].matrix3);
        }
        let scale = if all > 0 { lengths[1] / lengths[0] } else { 1.0 };
        Self { source, target, matches, constants, has_same_frames, scale }
    }

    /// The clip for the target, with a row for each frame.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        let (source, target) = (&self.source, &self.target);
        let columns = target.rest_pose.len();
        if clip.frames.saturating_mul(columns.max(source.rest_pose.len())) > MOST_NUMBERS {
            bail!("clip `{}` has too many frames to move to another rig", clip.name);
        }
        let anchor = find_anchor(source.rig, &sample_poses(source.rig, Some(clip)));
        // The first matched node under the source's anchor carries its travel, unless that would tear it from the body.
        let is_trunk = |&node: &usize| {
            let turns = |node: &usize| !target.rig.nodes()[*node].is_helper && target.rig.subtree(*node).len() > 1;
            let whole = target.rig.subtree(target.rig.lineage(node).last().unwrap_or(node));
            target.rig.depth(node) == 0
                || 2 * target.rig.subtree(node).filter(turns).count() > whole.filter(turns).count()
        };
        let is_under_anchor = |own: &Option<usize>| own.is_some_and(|own| source.rig.subtree(anchor).contains(&own));
        let carrier = self.matches.iter().position(is_under_anchor).filter(is_trunk);
        let copied = self.copied_joints(clip, carrier);

        let (compiled, mut theirs, mut their_worlds) =
            (CompiledRig::new(source.rig), source.rest_pose.clone(), source.rest.clone());
        let (mut pose, mut worlds) = (target.rest_pose.clone(), target.rest.clone());
        let mut table = Table { columns, values: Vec::with_capacity(columns * clip.frames) };
        for frame in 0..clip.frames {
            sample_into(source.rig, Some(Moment { clip, time: frame as f64 / clip.fps }), &Edits::new(), &mut theirs);
            compiled.flatten(&theirs, source.root, &mut their_worlds);
            for &(ours, own, ratio) in &copied {
                pose[ours] = target.rest_pose[ours] + (theirs[own] - source.rest_pose[own]) * ratio;
            }
            for (index, node) in target.rig.nodes().iter().enumerate() {
                let parent = node.parent.map_or(target.root, |parent| worlds[parent]);
                if let Some(own) = self.matches[index] {
                    let place = (carrier == Some(index)).then(|| their_worlds[own].translation * self.scale);
                    aim(
                        target.rig,
                        index,
                        parent,
                        axes(their_worlds[own].matrix3) * self.constants[index],
                        place,
                        &mut pose,
                    );
                }
                worlds[index] = product(target.rig, &node.steps, &pose, parent);
            }
            table.values.extend(pose.iter().map(|&value| value as f32));
        }

        let is_degrees = target.rig.angle_unit() == AngleUnit::Degrees;
        let mut tracks = Vec::new();
        for (index, node) in target.rig.nodes().iter().enumerate().filter(|&(index, _)| self.matches[index].is_some()) {
            let column = |joint: usize| Track::Column { joint, column: joint, wraps: false };
            for drive in node
                .steps
                .iter()
                .filter_map(Step::drive)
                .filter(|drive| target.rig.owner(drive.joints().start) == index)
            {
                match *drive {
                    Drive::Ball { first, order } if is_degrees => {
                        tracks.push(Track::Euler { first, order, columns: [first, first + 1, first + 2] })
                    }
                    Drive::Ball { .. } | Drive::Hinge { .. } => tracks.extend(drive.joints().map(column)),
                    Drive::Position { .. } if carrier == Some(index) => tracks.extend(drive.joints().map(column)),
                    _ => {}
                }
            }
        }
        tracks.extend(copied.iter().map(|&(joint, ..)| Track::Column { joint, column: joint, wraps: false }));
        Ok(Clip::captured(clip.name.clone(), clip.fps, clip.frames, table, tracks))
    }

    /// Offsets, scales and morph weights that the clip moves: the target's joint, the source's, and their ratio.
    fn copied_joints(&self, clip: &Clip, carrier: Option<usize>) -> Vec<(usize, usize, f64)> {
        let (source, target) = (&self.source, &self.target);
        let moving = clip.tracks.iter().filter(|track| clip.moves(track)).flat_map(Track::joints);
        let ours: HashMap<usize, usize> =
            self.matches.iter().enumerate().filter_map(|(node, own)| Some(((*own)?, node))).collect();
        let copy = |own: usize| {
            let (their_node, joint) = (source.rig.owner(own), &source.rig.joints()[own]);
            let node = *ours.get(&their_node)?;
            let suffix = joint.name.strip_prefix(&source.rig.nodes()[their_node].name)?;
            let found = target.rig.find_joint(&format!("{}{suffix}", target.rig.nodes()[node].name))?;
            let metres = |side: &Side, node: usize| {
                side.rig.nodes()[node].parent.map_or(side.root, |parent| side.rest[parent]).matrix3.x_axis.length()
            };
            let ratio = match joint.kind {
                JointKind::Morph => 1.0,
                JointKind::Scale if self.has_same_frames => target.rest_pose[found] / source.rest_pose[own],
                JointKind::Slide if self.has_same_frames && carrier != Some(node) => {
                    self.scale * metres(source, their_node) / metres(target, node)
                }
                _ => return None,
            };
            ratio.is_finite().then_some((found, own, ratio))
        };
        moving.filter_map(copy).collect()
    }
}
