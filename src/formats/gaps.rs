//! The `nan` that a pose estimator writes where it has lost a joint.

use super::context::Context;
use crate::rig::{NoteKind, Table};

/// Each gap holds the last good value or, at the start, the first. A column with none at all takes `rest`.
pub fn hold_over_gaps<'a>(table: &mut Table, rest: &[f32], bone_of: impl Fn(usize) -> &'a str, context: &mut Context) {
    // Unlike `any`, a fold has no branch, so it runs on SIMD.
    if !table.values.iter().fold(false, |found, value| found | value.is_nan()) {
        return;
    }
    let (mut has_gap, mut columns_with_gaps) = (vec![false; table.rows()], Vec::new());
    for (column, &rest) in rest.iter().enumerate() {
        let first_good = table.values.iter().skip(column).step_by(table.columns).find(|value| !value.is_nan());
        let mut held = first_good.copied().unwrap_or(rest);
        for (row, value) in table.values.iter_mut().skip(column).step_by(table.columns).enumerate() {
            if !value.is_nan() {
                held = *value;
                continue;
            }
            *value = held;
            has_gap[row] = true;
            if columns_with_gaps.last() != Some(&column) {
                columns_with_gaps.push(column);
            }
        }
    }
    let text = format!("On {}, these have `nan`, and hold their last good values", frames_in_words(&has_gap));
    for column in columns_with_gaps {
        context.note_about(NoteKind::Numbers, &text, bone_of(column));
    }
}

/// "frame 7", or "frames 3 to 5, 9 and 12 others"
fn frames_in_words(is_listed: &[bool]) -> String {
    const MOST_RUNS: usize = 3;
    let frames: Vec<usize> = (0..is_listed.len()).filter(|&frame| is_listed[frame]).collect();
    let mut runs = Vec::new();
    let mut left = frames.len();
    for run in frames.chunk_by(|a, b| a + 1 == *b).take(MOST_RUNS) {
        runs.push(if run.len() == 1 { run[0].to_string() } else { format!("{} to {}", run[0], run[run.len() - 1]) });
        left -= run.len();
    }
    let others = if left > 0 { format!(" and {}", crate::words::count(left, "other")) } else { String::new() };
    format!("{} {}{others}", if frames.len() == 1 { "frame" } else { "frames" }, runs.join(", "))
}
