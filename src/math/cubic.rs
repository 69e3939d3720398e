//! Fits one cubic to a smooth function, for curves that have no closed form here.

use glam::DVec4;

/// The t at which the cubic meets the function. They keep clear of 0 and 1, where a track may jump.
const KNOTS: [f64; 4] = [0.04, 0.31, 0.69, 0.96];
/// The t at which the fit is tested. It is no simple fraction, so that a fast spin cannot match by chance.
const CHECK_AT: f64 = 0.5137;

/// The coefficients of 1, t, t² and t³ for t from 0 to 1, and the fit's error at a point that it was not given.
/// `sample` is called in order of t.
pub fn fit_cubic(sample: impl FnMut(f64) -> DVec4) -> ([DVec4; 4], f64) {
    let [a, b, expected, c, d] = [KNOTS[0], KNOTS[1], CHECK_AT, KNOTS[2], KNOTS[3]].map(sample);

    // Newton's divided differences.
    let mut terms = [a, b, c, d];
    for level in 1..4 {
        for i in (level..4).rev() {
            terms[i] = (terms[i] - terms[i - 1]) / (KNOTS[i] - KNOTS[i - level]);
        }
    }
    // Newton's form, multiplied out into powers of t.
    for level in (0..3).rev() {
        for i in level..3 {
            terms[i] -= terms[i + 1] * KNOTS[level];
        }
    }
    let fitted = terms.iter().rev().fold(DVec4::ZERO, |sum, &term| sum * CHECK_AT + term);
    (terms, fitted.distance(expected))
}
