//! Ghosts of the poses just before and after the present one.

use super::{Layer, Layers, PosedRig, RenderObject};

const EARLIER: [u8; 3] = [110, 170, 255];
const LATER: [u8; 3] = [255, 170, 90];
const SECONDS_APART: f64 = 0.1;
const STEPS: [i32; 6] = [-3, 3, -2, 2, -1, 1];

#[derive(Default)]
pub struct Neighbours {
    /// The scene that they are twins of.
    original: u64,
    twins: Vec<PosedRig>,
    /// For each, its step if that is inside the clip.
    steps: [Option<i32>; 6],
}

impl Neighbours {
    /// There are none unless their layer is on.
    pub fn follow(&mut self, scene: &PosedRig, layers: Layers) {
        if !layers.has(Layer::Ghosts) {
            return *self = Self::default();
        }
        if self.original != scene.id() {
            (self.original, self.twins) = (scene.id(), STEPS.map(|_| scene.twin()).into());
        }
        let clip = scene.animation().clip.as_deref();
        let (seconds, fps) = clip.map_or((-1.0, 1.0), |clip| (clip.seconds, clip.fps));
        let apart = (SECONDS_APART * fps).round().max(1.0) / fps;
        for ((twin, shown), step) in self.twins.iter_mut().zip(&mut self.steps).zip(STEPS) {
            let time = scene.time() + f64::from(step) * apart;
            *shown = (-1e-9..=seconds + 1e-9).contains(&time).then_some(step);
            shown.iter().for_each(|_| twin.set_pose(time, scene.edits()));
        }
    }

    /// Copies of the figure's own part.
    pub fn parts<'a>(&'a self, figure: RenderObject<'a>) -> impl Iterator<Item = RenderObject<'a>> {
        self.twins.iter().zip(self.steps).filter_map(move |(scene, step)| {
            let (tint, opacity) = ((if step? < 0 { EARLIER } else { LATER }, 0.9), 0.3 - 0.07 * step?.abs() as f32);
            Some(RenderObject { placing: figure.placing, tint, opacity, ..RenderObject::new(scene, figure.list) })
        })
    }

    /// The box around them, to be held between the near and far planes.
    pub fn bounds(&self) -> crate::math::Bounds {
        let shown = self.twins.iter().zip(self.steps).filter(|(_, step)| step.is_some());
        shown.map(|(twin, _)| twin.bounds()).fold(crate::math::Bounds::EMPTY, crate::math::Bounds::union)
    }
}
