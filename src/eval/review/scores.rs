//! The figures of a clip that papers report, by those papers' own definitions. They are not scaled to the figure.

use super::trace::Trace;

/// From GMD: in metres, in metres a second, and in frames.
const SKATING_HEIGHT: f64 = 0.05;
const SKATING_SPEED: f64 = 0.5;
const SKATING_WINDOW: usize = 5;
/// From PhysDiff, in metres.
const FLOOR_TOLERANCE: f64 = 0.005;

/// Each is `None` where it does not apply.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// The share of the steps between frames on which a low foot is moving fast.
    pub skating_ratio: Option<f64>,
    /// The mean depth of the lowest joint under the floor.
    pub penetration_mm: Option<f64>,
    /// Its mean height above the floor.
    pub floating_mm: Option<f64>,
    /// The mean size of the joints' third derivatives, in metres a second cubed.
    pub jitter: Option<f64>,
}

impl Scores {
    /// In the order of [`values`](Self::values), as `skelview check` names them.
    pub const NAMES: [&str; 4] = ["skating_ratio", "penetration_mm", "floating_mm", "jitter"];

    /// All four.
    pub fn values(&self) -> [Option<f64>; 4] {
        [self.skating_ratio, self.penetration_mm, self.floating_mm, self.jitter]
    }

    pub(super) fn of(trace: &Trace) -> Self {
        let mut scores = Self { skating_ratio: skating_ratio(trace), jitter: jitter(trace), ..Self::default() };
        if trace.feet.is_some() {
            let lowest = (0..trace.frames).filter_map(|frame| trace.lowest(frame, &trace.joints));
            let heights: Vec<f64> = lowest.map(|(_, height)| height).collect();
            let mean_past =
                |sign: f64| mean(heights.iter().map(|height| 1000.0 * (sign * height - FLOOR_TOLERANCE).max(0.0)));
            (scores.penetration_mm, scores.floating_mm) = (mean_past(-1.0), mean_past(1.0));
        }
        scores
    }
}

/// Of those that are not missing.
fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (mut sum, mut count) = (0.0, 0.0);
    for value in values.filter(|value| value.is_finite()) {
        sum += value;
        count += 1.0;
    }
    if count > 0.0 { Some(sum / count) } else { None }
}

fn skating_ratio(trace: &Trace) -> Option<f64> {
    let floor = trace.stage.floor?;
    let mut skates = vec![false; trace.frames - 1];
    for leg in &trace.feet.as_ref()?.legs {
        let at = |frame: usize| trace.place(frame, leg.toes.unwrap_or(leg.foot));
        let speeds: Vec<f64> =
            (1..trace.frames).map(|next| (at(next) - at(next - 1)).truncate().length() * trace.fps).collect();
        for (step, skates) in skates.iter_mut().enumerate() {
            // Past the ends of the clip, the mean counts zeros.
            let near =
                &speeds[step.saturating_sub(SKATING_WINDOW / 2)..speeds.len().min(step + SKATING_WINDOW / 2 + 1)];
            let mean_speed = near.iter().sum::<f64>() / SKATING_WINDOW as f64;
            let is_low = at(step).z - floor < SKATING_HEIGHT && at(step + 1).z - floor < SKATING_HEIGHT;
            *skates |= is_low && speeds[step] > SKATING_SPEED && mean_speed > SKATING_SPEED;
        }
    }
    mean(skates.into_iter().map(f64::from))
}

fn jitter(trace: &Trace) -> Option<f64> {
    let jerk = |frame: usize, node: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|back| trace.place(frame - back, node));
        (a - 3.0 * b + 3.0 * c - d).length()
    };
    let jerks = (3..trace.frames).flat_map(|frame| trace.joints.iter().map(move |&node| jerk(frame, node)));
    mean(jerks).map(|mean| mean * trace.fps.powi(3))
}
