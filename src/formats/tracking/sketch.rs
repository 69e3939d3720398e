//! Likely bones among points of an unknown layout. Near points that keep their distance are joined.

use super::Samples;

/// A change in the distance between two points counts this many times as much as the distance itself.
const WEIGHT_OF_DEVIATION: f64 = 10.0;

/// How far apart two points are through a clip.
#[derive(Debug, Clone, Copy)]
pub struct Spacing {
    pub mean: f64,
    /// The standard deviation.
    pub deviation: f64,
}

impl Spacing {
    /// Nothing if they are never seen together.
    pub fn between(samples: &Samples, a: usize, b: usize) -> Option<Self> {
        let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for distance in samples.distances(a, b) {
            count += 1.0;
            sum += distance;
            squares += distance * distance;
        }
        let mean = sum / count;
        if count == 0.0 {
            None
        } else {
            Some(Self { mean, deviation: (squares / count - mean * mean).max(0.0).sqrt() })
        }
    }

    /// The least is the likeliest bone.
    pub fn cost(self) -> f64 {
        self.mean + WEIGHT_OF_DEVIATION * self.deviation
    }

    /// How much some bones change their lengths, as a share of those.
    pub fn looseness(samples: &Samples, parents: &[Option<usize>]) -> f64 {
        let (mut deviations, mut lengths) = (0.0, f64::MIN_POSITIVE);
        for (point, parent) in parents.iter().enumerate() {
            if let Some(spacing) = parent.and_then(|parent| Self::between(samples, point, parent)) {
                deviations += spacing.deviation;
                lengths += spacing.mean;
            }
        }
        deviations / lengths
    }
}

/// Each point's parent in the spanning tree of least cost. The root is the first point, as it is in most layouts.
pub fn sketch(samples: &Samples) -> Vec<Option<usize>> {
    let mut parents = vec![None; samples.count];
    let mut costs = vec![f64::INFINITY; samples.count];
    let mut outside: Vec<usize> = (1..samples.count).collect();
    let mut newest = 0;
    while !outside.is_empty() {
        for &point in &outside {
            let cost = Spacing::between(samples, newest, point).map_or(f64::MAX, Spacing::cost);
            if cost < costs[point] {
                costs[point] = cost;
                parents[point] = Some(newest);
            }
        }
        let cheapest = (0..outside.len()).min_by(|&a, &b| costs[outside[a]].total_cmp(&costs[outside[b]]));
        newest = outside.remove(cheapest.unwrap_or(0));
    }
    parents
}
