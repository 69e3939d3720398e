//! A typical value among several, which a few wild ones do not change.

/// The value that `share` of `values` lie below. There must be at least one value, and `share` must be under 1.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let rank = (values.len() as f64 * share) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
