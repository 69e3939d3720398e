//! See-through copies of a figure, just before and after the present moment.

use crate::scene::{Figure, Tint};

const EARLIER: Tint = Tint { color: [110, 170, 255], strength: 0.9 };
const LATER: Tint = Tint { color: [255, 170, 90], strength: 0.9 };
const SECONDS_APART: f64 = 0.1;
/// How many of those gaps each ghost is from the present, and its opacity. The faintest are drawn first.
const GHOSTS: [(f64, f32); 6] = [(-3.0, 0.09), (3.0, 0.09), (-2.0, 0.16), (2.0, 0.16), (-1.0, 0.23), (1.0, 0.23)];
const ROUNDING_SECONDS: f64 = 1e-9;

/// The ghosts of a figure that is at `clip_time`, with their time offsets from that. Those outside the clip are left out.
pub(in crate::scene) fn ghosts_of(figure: &Figure, clip_time: f64) -> Vec<Figure> {
    let Some(clip) = figure.clip() else { return Vec::new() };
    let whole_frames_apart = (SECONDS_APART * clip.fps).round().max(1.0) / clip.fps;
    let mut ghosts = Vec::new();
    for (steps, opacity) in GHOSTS {
        let time_offset = steps * whole_frames_apart;
        if !(-ROUNDING_SECONDS..=clip.seconds + ROUNDING_SECONDS).contains(&(clip_time + time_offset)) {
            continue;
        }
        let mut ghost = figure.clone();
        ghost.time_offset = time_offset;
        ghost.opacity = opacity;
        ghost.color = Some(if steps < 0.0 { EARLIER } else { LATER });
        ghosts.push(ghost);
    }
    ghosts
}
