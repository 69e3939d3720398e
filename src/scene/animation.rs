//! A rig in one clip and one placement, with all that is worked out once for those.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3};

use super::ClipStats;
use crate::Result;
use crate::eval::{CompiledRig, Mannequin, Moment, Review, Solids, Stage, path_of, pose_at};
use crate::rig::{Clip, Edits, Placement, Rig, Shape};

const MOST_EXTREMITIES: usize = 5;
/// Extremities are at least this far from one another, as a share of the figure's size.
const LEAST_EXTREMITY_GAP: f64 = 0.08;

/// A rig in one clip and one placement. Copies of a figure share it, so its statistics are found only once.
pub struct Animation {
    pub(super) rig: Arc<Rig>,
    pub(super) clip: Option<Arc<Clip>>,
    pub(super) placement: Placement,
    compiled: OnceLock<CompiledRig>,
    stats: OnceLock<ClipStats>,
    extremities: OnceLock<Vec<usize>>,
    mannequin: OnceLock<Option<Shape>>,
    review: OnceLock<Result<Review>>,
    solids: OnceLock<Solids>,
}

impl Animation {
    pub(super) fn new(rig: Arc<Rig>, clip: Option<Arc<Clip>>, placement: Placement) -> Self {
        Self {
            rig,
            clip,
            placement,
            compiled: OnceLock::new(),
            stats: OnceLock::new(),
            extremities: OnceLock::new(),
            mannequin: OnceLock::new(),
            review: OnceLock::new(),
            solids: OnceLock::new(),
        }
    }

    /// The rig that is animated.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// With no clip, the figure is at rest.
    pub fn clip(&self) -> Option<&Arc<Clip>> {
        self.clip.as_ref()
    }

    /// How the file's axes and unit enter the world.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// The length of the clip, or 0 at rest.
    pub fn seconds(&self) -> f64 {
        self.clip.as_ref().map_or(0.0, |clip| clip.seconds)
    }

    /// The first call samples the whole clip, so a loader makes it on its own thread.
    pub fn stats(&self) -> &ClipStats {
        self.stats.get_or_init(|| ClipStats::measure(&self.rig, self.clip.as_deref(), self.placement, self.compiled()))
    }

    /// The mannequin's skin, if it fits the rig. The first call builds it.
    pub fn mannequin(&self) -> Option<&Shape> {
        let build = || Some(Mannequin::fit(&self.rig, self.clip.as_deref(), self.placement)?.shape());
        self.mannequin.get_or_init(build).as_ref()
    }

    /// The clip's scores, findings and contacts. At rest, only a robot has any. The first call goes through every frame.
    ///
    /// # Errors
    ///
    /// If the clip is past the limit on its size.
    pub fn review(&self) -> Result<&Review> {
        self.review.get_or_init(|| self.review_with(&Edits::new())).as_ref().map_err(Clone::clone)
    }

    /// The same with some joints overridden throughout. It is worked out anew on each call.
    ///
    /// # Errors
    ///
    /// Also if an edit is of a joint that does not exist.
    pub fn review_with(&self, edits: &Edits) -> Result<Review> {
        match &self.clip {
            Some(clip) => Review::of(&self.rig, clip, edits, self.stage()),
            None => Review::of_pose(&self.rig, edits, self.stage()),
        }
    }

    /// A robot's collision shapes. The first call finds their hulls.
    pub(crate) fn solids(&self) -> &Solids {
        self.solids.get_or_init(|| Solids::of(&self.rig))
    }

    /// For a caller that must not wait. Nothing until [`review`](Self::review) has been called, and has ended.
    pub fn finished_review(&self) -> Option<&Result<Review>> {
        self.review.get()
    }

    pub(crate) fn stage(&self) -> Stage {
        let ClipStats { anchor, size, floor, is_flat, .. } = *self.stats();
        Stage { placement: self.placement, floor: if is_flat { None } else { Some(floor) }, anchor, size }
    }

    pub(super) fn compiled(&self) -> &CompiledRig {
        self.compiled.get_or_init(|| CompiledRig::new(&self.rig))
    }

    pub(super) fn moment(&self, time: f64) -> Option<Moment<'_>> {
        self.clip.as_deref().map(|clip| Moment { clip, time })
    }

    /// The world matrices with no edits, where the file puts the figure. With no moment they are those at rest.
    pub(super) fn worlds_at(&self, moment: Option<Moment>) -> Vec<DAffine3> {
        self.compiled().worlds(&pose_at(&self.rig, moment, &Edits::new()), self.placement.world_from_file())
    }

    /// Where the clip has the node that carries the figure about.
    pub(crate) fn anchor_at(&self, time: f64) -> DVec3 {
        let stats = self.stats();
        let Some(clip) = &self.clip else { return stats.anchor_at_start };
        let path = path_of(&self.rig, clip, &Edits::new(), stats.anchor, [time].into_iter());
        self.placement.world_from_file().transform_point3(path[0])
    }

    /// Up to five leaves that lie far apart at rest: on a person, the hands, the feet and the head.
    pub fn extremities(&self) -> &[usize] {
        self.extremities.get_or_init(|| self.find_extremities())
    }

    fn find_extremities(&self) -> Vec<usize> {
        let stats = self.stats();
        let rest = self.worlds_at(None);
        let leaves: Vec<usize> = (0..rest.len()).filter(|&node| self.rig.subtree(node).len() == 1).collect();
        let mut chosen = vec![stats.anchor];
        for _ in 0..MOST_EXTREMITIES {
            let gap_from_chosen = |leaf: usize| {
                let gaps = chosen.iter().map(|&other| rest[other].translation.distance(rest[leaf].translation));
                gaps.fold(f64::INFINITY, f64::min)
            };
            let farthest = leaves.iter().copied().max_by(|&a, &b| gap_from_chosen(a).total_cmp(&gap_from_chosen(b)));
            match farthest {
                Some(leaf) if gap_from_chosen(leaf) > LEAST_EXTREMITY_GAP * stats.size => chosen.push(leaf),
                _ => break,
            }
        }
        // The anchor only starts the search, unless it is all that there is.
        if chosen.len() > 1 {
            chosen.remove(0);
        }
        chosen
    }
}
