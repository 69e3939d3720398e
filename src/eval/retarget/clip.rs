//! Works a clip out for the target, frame by frame.

use glam::DAffine3;

use super::Retarget;
use super::copied_joints::{CopiedJoint, turning_joints};
use super::footing::Footing;
use super::hinged_limbs::HingedLimb;
use super::pelvis::Pelvis;
use super::travel::Travel;
use crate::Result;
use crate::eval::aim::aim_node;
use crate::eval::baked::BakedClip;
use crate::eval::checks::check_clip;
use crate::eval::steps::{drives, node_world};
use crate::eval::{CompiledRig, Moment, sample_into};
use crate::math::without_scale;
use crate::rig::{AngleUnit, Clip, Drive, Edits, Track};

impl Retarget<'_> {
    /// One of the source's clips as a clip for the target, with the same name and frames.
    ///
    /// # Errors
    ///
    /// If the clip is not for the source's rig, or the new one would take over 2 GB.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        let source = &self.source;
        check_clip(source.rig, Some(clip))?;
        let mut baked = BakedClip::empty(self.target.rig, clip.fps, clip.frames)?;
        let compiled = CompiledRig::new(source.rig);
        let mut source_pose = source.rest_pose.clone();
        let mut source_worlds = source.rest.clone();
        let mut poser = TargetPoser::new(self, clip);

        for frame in 0..clip.frames {
            let moment = Moment { clip, time: frame as f64 / clip.fps };
            sample_into(source.rig, Some(moment), &Edits::new(), &mut source_pose);
            compiled.flatten(&source_pose, source.world_from_file, &mut source_worlds);
            baked.push(poser.follow(&source_pose, &source_worlds));
        }
        let tracks = poser.tracks();
        if let Some((footing, travel)) = poser.footing.zip(poser.travel)
            && clip.frames > 0
        {
            footing.plant(self, travel.mover, &mut baked);
        }
        Ok(Clip::captured(clip.name.clone(), clip.fps, clip.frames, baked.table, tracks))
    }
}

/// Poses the target for each frame of one clip.
struct TargetPoser<'a> {
    retarget: &'a Retarget<'a>,
    travel: Option<Travel>,
    copied_joints: Vec<CopiedJoint>,
    is_identical: Vec<bool>,
    hinged_limbs: Vec<HingedLimb>,
    footing: Option<Footing>,
    pelvis: Option<Pelvis>,
    /// Each frame starts from the one before, so that its angles do not jump by whole turns.
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
}

impl<'a> TargetPoser<'a> {
    fn new(retarget: &'a Retarget, clip: &Clip) -> Self {
        let Retarget { source, target, .. } = retarget;
        let travel = retarget.travel(clip);
        Self {
            retarget,
            travel,
            copied_joints: retarget.copied_joints(clip, travel.map(|travel| travel.mover)),
            is_identical: retarget.identical_nodes(),
            hinged_limbs: if retarget.has_same_frames { Vec::new() } else { HingedLimb::find_all(source, target) },
            footing: Footing::of(retarget),
            pelvis: if retarget.has_same_frames { None } else { Pelvis::of(source) },
            pose: target.rest_pose.clone(),
            worlds: target.rest.clone(),
        }
    }

    /// The target's pose for this one of the source.
    fn follow(&mut self, source_pose: &[f64], source_worlds: &[DAffine3]) -> &[f64] {
        let Retarget { source, target, matches, corrections, .. } = self.retarget;
        for &CopiedJoint { in_target, in_source, ratio } in &self.copied_joints {
            let change = source_pose[in_source] - source.rest_pose[in_source];
            self.pose[in_target] = target.rest_pose[in_target] + change * ratio;
        }
        for (node, &matched) in matches.iter().enumerate() {
            let world_from_parent = target.parent_world(node, &self.worlds);
            match matched {
                Some(source_node) if self.is_identical[node] => {
                    for (from, to) in turning_joints(source.rig, source_node).zip(turning_joints(target.rig, node)) {
                        self.pose[to] = source_pose[from];
                    }
                }
                Some(source_node) => {
                    let in_source = match &self.pelvis {
                        Some(pelvis) if pelvis.node == source_node => pelvis.rotation(source_worlds),
                        _ => without_scale(source_worlds[source_node].matrix3),
                    };
                    let mut wanted = in_source * corrections[node];
                    if let Some(limb) = self.hinged_limbs.iter().find(|limb| limb.upper == node) {
                        wanted = limb.twisted(wanted, source_worlds);
                    }
                    aim_node(target.rig, node, world_from_parent, wanted, &mut self.pose);
                }
                None => {}
            }
            self.worlds[node] = node_world(target.rig, node, &self.pose, world_from_parent);
        }
        if let Some(travel) = self.travel {
            self.retarget.move_target(travel, source_worlds, &self.worlds, &mut self.pose);
        }
        if let Some(footing) = &mut self.footing {
            footing.add_frame(source_worlds);
            for leg in footing.target.legs.iter().filter(|leg| leg.loose_ankle.is_some()) {
                for node in 0..matches.len() {
                    self.worlds[node] =
                        node_world(target.rig, node, &self.pose, target.parent_world(node, &self.worlds));
                }
                leg.attach_loose_foot(target, &mut self.pose, &self.worlds);
            }
        }
        &self.pose
    }

    /// A track for each joint that [`follow`](Self::follow) sets. Joint `n` is in column `n` of the table.
    fn tracks(&self) -> Vec<Track> {
        let rig = self.retarget.target.rig;
        let column = |joint: usize| Track::Column { joint, column: joint, wraps: false };
        let mut tracks = Vec::new();
        for (node, matched) in self.retarget.matches.iter().enumerate() {
            let turns = matched.is_some();
            let mut legs = self.footing.iter().flat_map(|footing| &footing.target.legs);
            let is_loose_foot = legs.any(|leg| leg.foot == node && leg.loose_ankle.is_some());
            let travels = is_loose_foot || self.travel.is_some_and(|travel| travel.mover == node);
            for drive in drives(rig, node).filter(|drive| rig.owner(drive.joints().start) == node) {
                match *drive {
                    // An Euler track blends as a rotation, but its table must hold degrees.
                    Drive::Ball { first, order } if turns && rig.angle_unit() == AngleUnit::Degrees => {
                        tracks.push(Track::Euler { first, order, columns: [first, first + 1, first + 2] });
                    }
                    Drive::Ball { .. } | Drive::Hinge { .. } if turns => tracks.extend(drive.joints().map(column)),
                    Drive::Position { .. } | Drive::Slide { .. } if travels => {
                        tracks.extend(drive.joints().map(column));
                    }
                    _ => {}
                }
            }
        }
        tracks.extend(self.copied_joints.iter().map(|joint| column(joint.in_target)));
        tracks
    }
}
