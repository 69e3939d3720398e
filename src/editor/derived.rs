//! All that is worked out from the open document, and kept until that changes.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{OpenDocument, Timeline};
use crate::eval::{Solver, sample_poses};
use crate::rig::{AngleUnit, JointKind};
use crate::scene::{Animation, DrawList, Layers, PosedRig, Scene};

pub(super) struct Derived {
    pub scene: Scene,
    pub timeline: Option<Timeline>,
    /// The frames and the ghost that the selection and the lab add to the picture.
    pub guides: DrawList,
    /// The figure as far as the lab's stack program has drawn it.
    pub partial_figure: DrawList,
    /// The index of the figure that the tools act on.
    pub active: usize,
    pub is_active_drawn: bool,
    for_posing: ForPosing,
}

/// What the tools need of the active figure. Each is made when it is first asked for.
struct ForPosing {
    animation: Arc<Animation>,
    solver: OnceCell<Solver>,
    slider_ranges: OnceCell<Vec<[f64; 2]>>,
}

impl ForPosing {
    fn new(animation: &Arc<Animation>) -> Self {
        Self { animation: animation.clone(), solver: OnceCell::new(), slider_ranges: OnceCell::new() }
    }
}

impl Derived {
    pub fn new(open: &OpenDocument) -> Self {
        Self {
            scene: Scene::new(open.document(), 0.0, Layers::default()),
            timeline: None,
            guides: DrawList::default(),
            partial_figure: DrawList::default(),
            active: open.active(),
            is_active_drawn: false,
            for_posing: ForPosing::new(open.file().figure.animation()),
        }
    }

    pub fn update(&mut self, open: &OpenDocument, time: f64, layers: Layers, selected: Option<usize>) {
        self.scene.update_with_selection(open.document(), time, layers, selected);
        self.timeline = Timeline::of(open);
        self.active = open.active();
        self.is_active_drawn = self.scene.drawn().contains(&self.active);
        let animation = open.file().figure.animation();
        if !Arc::ptr_eq(&self.for_posing.animation, animation) {
            self.for_posing = ForPosing::new(animation);
        }
    }

    pub fn posed(&self) -> &PosedRig {
        self.scene.posed(self.active)
    }

    pub fn solver(&self) -> &Solver {
        let animation = &self.for_posing.animation;
        self.for_posing
            .solver
            .get_or_init(|| Solver::new(animation.rig().clone(), animation.clip().map(|clip| &**clip)))
    }

    pub fn slider_range(&self, joint: usize) -> [f64; 2] {
        self.for_posing.slider_ranges.get_or_init(|| slider_ranges(self.posed()))[joint]
    }
}

/// Where a joint has no limit, its slider covers half a turn or the figure's size each way, and all that the clip does.
fn slider_ranges(posed: &PosedRig) -> Vec<[f64; 2]> {
    /// So that a scale that rests at 0 still has a slider.
    const LEAST_SCALE_REACH: f64 = 1e-3;
    let rig = posed.rig();
    let poses = sample_poses(rig, posed.animation().clip().map(|clip| &**clip));
    let half_turn = rig.angle_unit().convert(180.0, AngleUnit::Degrees);
    let metres_in_a_unit = |joint: usize| {
        let parent = rig.nodes()[rig.owner(joint)].parent;
        let scale = parent.map_or(0.0, |parent| posed.worlds()[parent].matrix3.x_axis.length());
        if scale.is_normal() { scale } else { posed.unit() }
    };

    let mut ranges = Vec::new();
    for (index, joint) in rig.joints().iter().enumerate() {
        let (middle, reach) = match joint.kind {
            JointKind::Hinge | JointKind::Ball => (0.0, half_turn),
            JointKind::Slide => (joint.rest, posed.size() / metres_in_a_unit(index)),
            JointKind::Scale => (joint.rest, joint.rest.abs().max(LEAST_SCALE_REACH)),
            JointKind::Morph => (0.5, 0.5),
        };
        let lowest = poses.iter().map(|pose| pose[index]).fold(middle - reach, f64::min);
        let highest = poses.iter().map(|pose| pose[index]).fold(middle + reach, f64::max);
        let low = match (joint.min, joint.max) {
            (Some(min), _) => min,
            (None, Some(max)) => lowest.min(max - reach),
            (None, None) => lowest,
        };
        ranges.push([low, joint.max.unwrap_or(highest.max(low + reach))]);
    }
    ranges
}
