//! Reviews clips on another thread, and saves the table of them.

use std::path::Path;

use super::{Files, Message};
use crate::Result;
use crate::editor::Editor;
use crate::formats::{self, ReviewRow, ReviewTable};
use crate::ui::{Interface, Mark};

/// The table fills in steps of this many.
const CLIPS_AT_ONCE: usize = 16;

impl Files {
    pub(super) fn start_reviews(&mut self, editor: &Editor, interface: &Interface) {
        if self.is_reviewing {
            return;
        }
        let wanted: Vec<_> = interface.wanted_reviews(editor).take(CLIPS_AT_ONCE).cloned().collect();
        if !wanted.is_empty() {
            self.is_reviewing = true;
            self.spawn("Checking the motion".into(), move || {
                for animation in wanted {
                    // The animation keeps its review, or its error.
                    _ = animation.review();
                }
                Message::Reviewed
            });
        }
    }
}

pub(super) fn save_table(path: &Path, editor: &Editor, interface: &Interface) -> Result<()> {
    formats::refuse_overwrite(path, editor.workspace().input_files())?;
    formats::write_atomically(path, |out| {
        let mut table = ReviewTable::new(out)?;
        for index in interface.table_rows(editor) {
            let figure = editor.document().figure(index);
            table.add(&ReviewRow {
                file: &figure.asset().path,
                clip: figure.clip().map_or("", |clip| &clip.name),
                mark: interface.preferences.mark_of(figure).map_or("", Mark::name),
                review: figure.animation().review().unwrap_or(&Default::default()),
                rig: figure.rig(),
                floor: figure.animation().stats().floor,
            })?;
        }
        Ok(table.finish()?)
    })
}
