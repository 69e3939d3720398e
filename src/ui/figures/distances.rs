//! The plot of how far the overlaid figures are from the first.

use std::sync::Arc;

use egui::Ui;

use crate::editor::Editor;
use crate::rig::Edits;
use crate::scene::{Animation, JointDistances, Layout};
use crate::ui::curves::{Series, even_times, plot};
use crate::ui::ruler::TimeScale;
use crate::ui::theme;

const SAMPLES: usize = 400;
/// The first, and seven that are compared with it.
const MOST_FIGURES: usize = 8;
/// The plot fills its height, and would make a motion of rounding errors, so distances are rounded to this.
const METRES_ROUNDED_TO: f64 = 1e-4;
const UNIT: &str = "m, mean joint distance from the first";
const HINT: &str = "Choose another clip with the same joint names to see how far apart they are.";

/// All that the curves depend on.
struct Compared {
    figures: Vec<(usize, Arc<Animation>, Edits)>,
    layout: Layout,
    frames: [f64; 2],
}

impl Compared {
    fn of(editor: &Editor, scale: TimeScale) -> Self {
        let document = editor.document();
        let describe = |&index: &usize| {
            let figure = document.figure(index);
            (index, figure.animation().clone(), figure.edits().clone())
        };
        let figures = editor.scene().drawn().iter().take(MOST_FIGURES).map(describe).collect();
        Self { figures, layout: document.layout(), frames: scale.frames }
    }

    fn is_same(&self, other: &Self) -> bool {
        let mut pairs = self.figures.iter().zip(&other.figures);
        (self.layout, self.frames, self.figures.len()) == (other.layout, other.frames, other.figures.len())
            && pairs.all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1) && a.2 == b.2)
    }
}

struct Curve {
    figure: usize,
    distances: JointDistances,
    values: Vec<f64>,
}

#[derive(Default)]
pub struct DistancePlot {
    compared: Option<Compared>,
    curves: Vec<Curve>,
}

impl DistancePlot {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, scale: TimeScale) {
        let compared = Compared::of(editor, scale);
        if !self.compared.as_ref().is_some_and(|known| known.is_same(&compared)) {
            self.measure(editor, &compared, scale);
            self.compared = Some(compared);
        }
        let document = editor.document();
        let mut series = Vec::new();
        for Curve { figure, distances, values } in &mut self.curves {
            let now = distances.at(document, [editor.playback.time].into_iter());
            series.push(Series {
                name: format!("{} ({} joints)", document.figure(*figure).label.brief().text(), distances.joints()),
                color: theme::rgb(editor.scene().tint_of(*figure).unwrap_or_default().color),
                values: values.clone(),
                now: now.first().copied().unwrap_or(0.0),
                is_from_zero: true,
                unit: UNIT,
            });
        }
        plot(ui, editor, scale, &series, HINT);
    }

    fn measure(&mut self, editor: &Editor, compared: &Compared, scale: TimeScale) {
        self.curves.clear();
        let [(first, ..), others @ ..] = &compared.figures[..] else { return };
        for &(figure, ..) in others {
            let mut distances = JointDistances::new(editor.document(), [*first, figure]);
            let mut values = distances.at(editor.document(), even_times(scale, SAMPLES));
            for metres in &mut values {
                *metres = (*metres / METRES_ROUNDED_TO).round() * METRES_ROUNDED_TO;
            }
            self.curves.push(Curve { figure, distances, values });
        }
    }
}
