//! Under the ruler: when each foot is planted, and a mark for each finding.

use egui::{Color32, Rect, Sense, Ui, WidgetInfo, vec2};

use super::ruler::TimeScale;
use super::theme::{ERROR, WARNING, legible, rgb};
use crate::editor::Editor;
use crate::eval::{Contacts, Finding};
use crate::math::runs;
use crate::rig::Side;
use crate::scene::{Figure, side_color};

/// In points. Each foot has a bar for its heel and one for its ball.
const BAR_HEIGHT: f32 = 3.0;
const MARKS_HEIGHT: f32 = 9.0;
const LEAST_MARK_WIDTH: f32 = 6.0;
const MOST_MARKS: usize = 200;
/// A finding that is this many times the least is red.
const GRAVE_SEVERITY: f64 = 3.0;
const CONTACTS_HINT: &str = "When the heel and the ball of each foot are planted: left in blue, and right in orange";

/// A clip of keys is the user's own work in progress, and changes too often to be reviewed.
pub fn is_reviewed(figure: &Figure) -> bool {
    figure.clip().is_some_and(|clip| clip.keyframes.is_none())
}

pub fn color_of(ui: &Ui, severity: f64) -> Color32 {
    legible(ui.ctx(), if severity > GRAVE_SEVERITY { ERROR } else { WARNING })
}

/// Goes to the finding's first frame, and selects its node.
pub fn go_to(editor: &mut Editor, finding: &Finding) {
    let Some(fps) = editor.figure().clip().map(|clip| clip.fps) else { return };
    editor.playback.pause_at(finding.frames.start as f64 / fps);
    editor.selection.node = Some(finding.node);
}

/// It takes its room at once, so that the picture does not jump when the review ends.
pub fn show(ui: &mut Ui, editor: &mut Editor, scale: TimeScale) {
    let animation = editor.figure().animation().clone();
    let clip = animation.clip().filter(|_| editor.can_pose() && is_reviewed(editor.figure()));
    // Among several, selecting one must not change the picture's size either.
    let has_several = editor.document().figures().len() > 1;
    if clip.is_none() && !has_several {
        return;
    }
    let bars_height = if has_several || animation.rig().has_two_feet() { 4.0 * BAR_HEIGHT + 1.0 } else { 0.0 };
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), MARKS_HEIGHT + bars_height), Sense::hover());
    let (Some(clip), Some(Ok(review))) = (clip, animation.finished_review()) else { return };
    let x_of = |frame: usize| scale.x(frame as f64 / clip.fps);
    let (marks, bars) = rect.split_top_bottom_at_y(rect.top() + MARKS_HEIGHT);

    if let Some(contacts) = &review.contacts {
        let frame_at = |x: f32| {
            if scale.time(x) > clip.seconds { usize::MAX } else { (scale.time(x) * clip.fps).round() as usize }
        };
        paint_contacts(ui, bars, scale, contacts, frame_at);
        let response = ui.interact(bars, ui.scope_id().with("contacts"), Sense::hover()).on_hover_text(CONTACTS_HINT);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Contacts"));
    }
    let place = |finding: &Finding| {
        let left = x_of(finding.frames.start) - LEAST_MARK_WIDTH / 2.0;
        Rect::from_x_y_ranges(
            left..=x_of(finding.frames.end - 1) + LEAST_MARK_WIDTH / 2.0,
            marks.top()..=marks.bottom() - 2.0,
        )
    };
    let mut in_view: Vec<&Finding> =
        review.findings.iter().filter(|finding| place(finding).intersects(rect)).take(MOST_MARKS).collect();
    // A long one must not cover a short one.
    in_view.sort_by_key(|finding| std::cmp::Reverse(finding.frames.len()));
    for finding in in_view {
        let (mark, text) = (place(finding).intersect(rect), finding.describe(animation.rig()));
        let response = ui.interact(mark, ui.scope_id().with((&text, finding.node)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &text));
        let color =
            if finding.cause.is_some() { ui.visuals().weak_text_color() } else { color_of(ui, finding.severity) };
        let outline = egui::Stroke::new(
            1.0,
            if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().panel_fill },
        );
        ui.painter().rect(mark, 2, color, outline, egui::StrokeKind::Outside);
        if response.on_hover_text_at_pointer(text).clicked() {
            go_to(editor, finding);
        }
    }
}

/// Point by point across the window, so that a long clip costs no more than a short one.
fn paint_contacts(ui: &Ui, rect: Rect, scale: TimeScale, contacts: &Contacts, frame_at: impl Fn(f32) -> usize) {
    let x_of = |column: usize| scale.span.min + column as f32;
    for (row, (side, point)) in Side::BOTH.into_iter().flat_map(|side| [(side, 0), (side, 1)]).enumerate() {
        let top = rect.top() + BAR_HEIGHT * row as f32 + (row / 2) as f32;
        for columns in
            runs(scale.span.span() as usize, 0, |column| contacts.planted(frame_at(x_of(column)), side)[point])
        {
            let bar = Rect::from_x_y_ranges(x_of(columns.start)..=x_of(columns.end), top..=top + BAR_HEIGHT);
            ui.painter().rect_filled(bar, 0, rgb(side_color(Some(side))).gamma_multiply([0.55, 0.85][point]));
        }
    }
}
