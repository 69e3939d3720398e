//! The plot of how far the overlaid clips are from the first.

use egui::Ui;

use crate::editor::Editor;
use crate::ui::curves::{Series, even_times, plot};
use crate::ui::ruler::TimeScale;
use crate::ui::theme;

const SAMPLES: usize = 400;

#[derive(Default)]
pub struct Distances {
    /// The scenes that were compared, and whether they were kept together.
    made_for: (Vec<u64>, bool),
    series: Vec<(usize, Series)>,
}

impl Distances {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, scale: TimeScale) {
        let Some(gallery) = editor.many().filter(|gallery| gallery.is_overlay) else { return };
        let scenes = gallery.chosen.iter().filter_map(|&index| Some(gallery.entries[index].member()?.scene.id()));
        let wanted = (scenes.collect(), gallery.keeps_together);
        if self.made_for != wanted {
            let series = |&index: &usize| {
                let (values, joints) = gallery.distances(index, even_times(scale, SAMPLES)).unwrap_or_default();
                // The plot fills its height, and would make a motion of rounding errors.
                let values = values.into_iter().map(|metres: f64| (metres * 1e4).round() / 1e4).collect();
                let (name, color) = (
                    format!("{} ({joints} joints)", gallery.entries[index].name),
                    theme::rgb(gallery.overlay_color(index)?),
                );
                Some((
                    index,
                    Series {
                        name,
                        color,
                        values,
                        now: 0.0,
                        is_from_zero: true,
                        unit: "m, mean joint distance from the first",
                    },
                ))
            };
            (self.series, self.made_for) = (gallery.chosen.iter().skip(1).take(7).filter_map(series).collect(), wanted);
        }
        for (index, series) in &mut self.series {
            series.now = gallery.distances(*index, [editor.playback.time].into_iter()).map_or(0.0, |now| now.0[0]);
        }
        let series: Vec<Series> = self.series.iter().map(|own| own.1.clone()).collect();
        plot(
            ui,
            editor,
            scale,
            &series,
            "Choose another clip with the same joint names to see how far apart they are.",
        );
    }
}
