//! The overlay that shows where a frame's time goes.

use std::time::Duration;

use egui::{Align2, Color32, FontId, Painter, Rect, vec2};

use crate::render::DrawStats;
use crate::scene::Quality;

const STAGES: [&str; 5] = ["pose", "upload", "draw", "panels", "present"];

/// In points. The adapter's name wraps at this.
const WIDTH: f32 = 150.0;
/// The share of the mean that each new frame has.
const SMOOTHING: f64 = 0.2;

#[derive(Debug, Clone, Copy, Default)]
pub struct FrameTimes {
    /// For each stage, averaged over the last few frames.
    milliseconds: [f64; 5],
    stats: DrawStats,
    /// The quality of the last picture, and the share of each side that it was drawn at.
    pub drawn_at: Option<(Quality, f64)>,
}

impl FrameTimes {
    pub fn add(&mut self, stages: [Duration; 5], stats: DrawStats) {
        for (mean, time) in self.milliseconds.iter_mut().zip(stages) {
            let share = if *mean == 0.0 { 1.0 } else { SMOOTHING };
            *mean += (1e3 * time.as_secs_f64() - *mean) * share;
        }
        self.stats = stats;
    }

    pub fn paint(&self, painter: &Painter, viewport: Rect, adapter: &str) {
        let mut lines = Vec::new();
        let total = self.milliseconds.iter().sum();
        for (name, time) in STAGES.into_iter().zip(self.milliseconds).chain([("frame", total)]) {
            lines.push(format!("{name:9}{time:8.2} ms"));
        }
        let DrawStats { draw_calls, triangles, figures, .. } = self.stats;
        for (name, count) in [("figures", figures as u64), ("calls", draw_calls as u64), ("triangles", triangles)] {
            lines.push(format!("{name:9}{count:11}"));
        }
        if let Some((quality, scale)) = self.drawn_at {
            lines.push(format!("{:9}{:>11}", "quality", format!("{quality:?} {:.0}%", 100.0 * scale)));
        }
        lines.push(adapter.to_owned());
        let text = painter.layout(lines.join("\n"), FontId::monospace(11.5), Color32::from_gray(225), WIDTH);
        let rect = Align2::RIGHT_BOTTOM.anchor_size(viewport.right_bottom() - vec2(14.0, 14.0), text.size());
        painter.rect_filled(rect.expand(6.0), 6, Color32::from_black_alpha(170));
        painter.galley(rect.min, text, Color32::WHITE);
    }
}
