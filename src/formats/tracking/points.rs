//! Some points on every frame of one take, and the gaps in them.

use glam::{DVec3, Vec3};

use crate::math::{Bounds, quantile};
use crate::rig::Gap;

/// Evidence is taken from about this many frames, however long the file is.
const SAMPLED_FRAMES: usize = 120;
/// The usual size is the one that this share of the frames stay under, so that crouching does not count.
const SIZE_QUANTILE: f64 = 0.8;

#[derive(Debug, Clone, Default)]
pub struct Points {
    pub name: String,
    /// In a frame. It is at least 1.
    pub count: usize,
    /// Frame after frame. One that is not finite was not seen.
    pub positions: Vec<Vec3>,
}

impl Points {
    pub fn frames(&self) -> usize {
        self.positions.len() / self.count
    }

    pub fn frame(&self, frame: usize) -> &[Vec3] {
        &self.positions[frame * self.count..][..self.count]
    }

    pub fn at(&self, frame: usize, point: usize) -> DVec3 {
        self.positions[frame * self.count + point].as_dvec3()
    }

    /// Only the points in `order`.
    pub fn reordered(self, order: &[usize]) -> Self {
        let in_order = |frame: &[Vec3]| order.iter().map(|&point| frame[point]).collect::<Vec<_>>();
        let positions = self.positions.chunks_exact(self.count).flat_map(in_order).collect();
        Self { name: self.name, count: order.len(), positions }
    }

    /// With a further point halfway between each pair.
    pub fn with_midpoints(self, pairs: &[[usize; 2]]) -> Self {
        let mut positions = Vec::with_capacity(self.frames() * (self.count + pairs.len()));
        for frame in self.positions.chunks_exact(self.count) {
            positions.extend(frame);
            positions.extend(pairs.iter().map(|&[a, b]| frame[a].midpoint(frame[b])));
        }
        Self { name: self.name, count: self.count + pairs.len(), positions }
    }

    /// Gives every missing point a place, and returns where they were missing. Such a point goes along with the
    /// others, so that it neither stretches the figure nor holds the camera back.
    pub fn bridge_gaps(&mut self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        if self.positions.iter().all(|position| position.is_finite()) {
            return gaps;
        }
        let (frames, count, drift) = (self.frames(), self.count, self.drift());
        let any_point = self.positions.iter().position(|position| position.is_finite());
        let anywhere = any_point.map_or(Vec3::ZERO, |index| self.positions[index] - drift[index / count]);
        for point in 0..count {
            let mut start = 0;
            while start < frames {
                let is_missing = |frame: &usize| !self.positions[frame * count + point].is_finite();
                let end = start + (start..frames).take_while(is_missing).count();
                if end > start {
                    let offset_at = |frame: usize| self.positions[frame * count + point] - drift[frame];
                    let before = start.checked_sub(1).map(offset_at);
                    let after = if end < frames { Some(offset_at(end)) } else { None };
                    let [from, to] = [before.or(after), after.or(before)].map(|offset| offset.unwrap_or(anywhere));
                    for (frame, &moved) in (start..end).zip(&drift[start..]) {
                        let share = (frame + 1 - start) as f32 / (end + 1 - start) as f32;
                        self.positions[frame * count + point] = moved + from.lerp(to, share);
                    }
                    gaps.push(Gap { node: point, frames: start..end });
                }
                start = end + 1;
            }
        }
        gaps
    }

    /// For each frame, how far the points have gone together since the first.
    fn drift(&self) -> Vec<Vec3> {
        let mut drift = vec![Vec3::ZERO];
        for frame in 1..self.frames() {
            let all_steps = self.frame(frame).iter().zip(self.frame(frame - 1)).map(|(&now, &before)| now - before);
            let steps: Vec<Vec3> = all_steps.filter(|step| step.is_finite()).collect();
            drift.push(drift[frame - 1] + steps.iter().sum::<Vec3>() / steps.len().max(1) as f32);
        }
        drift
    }
}

/// Frames from all through some takes. A point that was not seen is NaN, and every frame has one that was.
#[derive(Clone)]
pub struct Samples {
    pub count: usize,
    pub frames: Vec<Vec<DVec3>>,
}

impl Samples {
    /// There must be a take, and all must have as many points.
    pub fn of(takes: &[Points]) -> Self {
        let all = takes.iter().flat_map(|take| take.positions.chunks_exact(take.count));
        let seen: Vec<&[Vec3]> = all.filter(|frame| frame.iter().any(|point| point.is_finite())).collect();
        let exact = |point: &Vec3| if point.is_finite() { point.as_dvec3() } else { DVec3::NAN };
        let chosen = seen.iter().step_by(seen.len().div_ceil(SAMPLED_FRAMES).max(1));
        let frames = chosen.map(|frame| frame.iter().map(exact).collect()).collect();
        Self { count: takes[0].count, frames }.without_strays()
    }

    /// One wild point would otherwise outweigh all the other evidence.
    fn without_strays(mut self) -> Self {
        /// From the middle of its frame, in usual sizes of the figure.
        const FARTHEST: f64 = 1.5;
        let farthest = FARTHEST * self.size();
        for frame in self.frames.iter_mut().filter(|_| farthest > 0.0) {
            let seen = || frame.iter().filter(|point| point.is_finite());
            let middle = DVec3::from([0, 1, 2].map(|axis| quantile(seen().map(|point| point[axis]), 0.5)));
            for point in frame.iter_mut().filter(|point| point.distance(middle) > farthest) {
                *point = DVec3::NAN;
            }
        }
        self
    }

    /// The distances between two points, on the frames that have both.
    pub fn distances(&self, a: usize, b: usize) -> impl Iterator<Item = f64> + Clone {
        self.frames.iter().map(move |frame| frame[a].distance(frame[b])).filter(|distance| distance.is_finite())
    }

    /// Around the points of each frame.
    pub fn boxes(&self) -> impl Iterator<Item = Bounds> {
        self.frames.iter().map(|frame| Bounds::of(frame.iter().copied().filter(|point| point.is_finite())))
    }

    /// The usual longest side of those boxes.
    pub fn size(&self) -> f64 {
        if self.frames.is_empty() {
            0.0
        } else {
            quantile(self.boxes().map(|bounds| bounds.size().max_element()), SIZE_QUANTILE)
        }
    }

    /// The frame that misses the fewest points, with those at the middle of the others.
    pub fn fullest_frame(&self) -> Vec<DVec3> {
        let missing = |frame: &&Vec<DVec3>| frame.iter().filter(|point| point.is_nan()).count();
        let Some(frame) = self.frames.iter().min_by_key(missing) else { return vec![DVec3::ZERO; self.count] };
        let middle = Bounds::of(frame.iter().copied().filter(|point| point.is_finite())).centre();
        frame.iter().map(|&point| if point.is_nan() { middle } else { point }).collect()
    }
}
