//! Fits one cubic to a smooth function, for curves that have no closed form here.

use glam::DVec4;

/// The coefficients of 1, t, t² and t³ for t from 0 to 1, and the fit's error at a point that it was not given.
/// `sample` is called in order of t, and keeps clear of the ends, where a track may jump.
pub fn fit_cubic(sample: impl FnMut(f64) -> DVec4) -> ([DVec4; 4], f64) {
    const AT: [f64; 4] = [0.04, 0.31, 0.69, 0.96];
    // An odd place keeps a fast spin from matching by chance.
    const CHECK: f64 = 0.5137;
    let [a, b, check, c, d] = [AT[0], AT[1], CHECK, AT[2], AT[3]].map(sample);

    // Newton's divided differences, then multiplied out into powers of t.
    let mut terms = [a, b, c, d];
    for level in 1..4 {
        for i in (level..4).rev() {
            terms[i] = (terms[i] - terms[i - 1]) / (AT[i] - AT[i - level]);
        }
    }
    for level in (0..3).rev() {
        for i in level..3 {
            terms[i] -= terms[i + 1] * AT[level];
        }
    }
    (terms, terms.iter().rev().fold(DVec4::ZERO, |sum, &term| sum * CHECK + term).distance(check))
}
