//! Series of numbers through time: smoothing them, and finding runs in them.

/// What is asked of the change from one value to the next.
#[derive(Clone, Copy)]
pub struct Link {
    pub change: f64,
    pub weight: f64,
}

impl Link {
    /// No change. Against values of weight 1, it spreads each over about this many `steps` either way.
    pub fn even(steps: f64) -> Self {
        Self { change: 0.0, weight: steps * steps }
    }
}

/// Minimises Σ weight·(new − old)² + Σ link's weight·(next new − new − link's change)², which is a tridiagonal system.
/// `link_after` takes the index of the earlier value. The weights must be above 0.
pub fn smooth(values: &mut [f64], weights: &[f64], link_after: impl Fn(usize) -> Link) {
    // Forward: all that the earlier values ask, as one value with one weight.
    let mut gathered = weights.to_vec();
    for index in 1..values.len() {
        let link = link_after(index - 1);
        let passed_on = gathered[index - 1] * link.weight / (gathered[index - 1] + link.weight);
        gathered[index] += passed_on;
        values[index] += (values[index - 1] + link.change - values[index]) * passed_on / gathered[index];
    }
    for index in (1..values.len()).rev() {
        let link = link_after(index - 1);
        let share = link.weight / (gathered[index - 1] + link.weight);
        values[index - 1] += (values[index] - link.change - values[index - 1]) * share;
    }
}

/// The runs of indices below `count` for which `holds`. Two are joined if no more than `longest_break` lie between.
pub fn runs(count: usize, longest_break: usize, holds: impl Fn(usize) -> bool) -> Vec<std::ops::Range<usize>> {
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| holds(index)) {
        match runs.last_mut() {
            Some(last) if index - last.end <= longest_break => last.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
