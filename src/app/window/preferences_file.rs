//! The preferences on disk. They are a convenience, so trouble with them never stops the window.

use std::path::PathBuf;

use crate::formats;
use crate::ui::Preferences;

/// Of the window, in points.
const SHORTEST_SIDE: u32 = 240;
const LONGEST_SIDE: u32 = 8192;

pub struct PreferencesFile {
    path: Option<PathBuf>,
    pub stored: Preferences,
}

impl PreferencesFile {
    pub fn read() -> Self {
        let path = dirs::config_dir().map(|folder| folder.join("skelview").join("window.json"));
        let text = path.as_ref().and_then(|path| formats::file_text(path).ok());
        let mut stored: Preferences = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        stored.size = stored.size.map(|side| side.clamp(SHORTEST_SIDE, LONGEST_SIDE));
        Self { path, stored }
    }

    /// A size changes all through a drag, so unless the window `is_closing`, only other changes are worth a write.
    pub fn keep(&mut self, preferences: &Preferences, is_closing: bool) {
        let matters = |own: &Preferences| (own.is_light, own.panels_shown, own.recent.first().cloned());
        let is_due =
            if is_closing { *preferences != self.stored } else { matters(preferences) != matters(&self.stored) };
        if !is_due {
            return;
        }
        let Some(path) = &self.path else { return };
        self.stored = preferences.clone();
        if let Some(folder) = path.parent() {
            _ = std::fs::create_dir_all(folder);
        }
        _ = formats::write_atomically(path, |out| {
            Ok(serde_json::to_writer_pretty(out, preferences).map_err(std::io::Error::from)?)
        });
    }
}
