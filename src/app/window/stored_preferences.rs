//! The preferences as they are stored.

use crate::app::system;
use crate::ui::Preferences;

/// Of the window, in points.
const SHORTEST_SIDE: u32 = 240;
const LONGEST_SIDE: u32 = 8192;

pub struct StoredPreferences(pub Preferences);

impl StoredPreferences {
    pub fn read() -> Self {
        let mut stored: Preferences =
            system::read_settings().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        stored.size = stored.size.map(|side| side.clamp(SHORTEST_SIDE, LONGEST_SIDE));
        if cfg!(target_family = "wasm") {
            // A page's files go with it.
            stored.recent.clear();
        }
        Self(stored)
    }

    /// A size changes all through a drag, so unless the window `is_closing`, only other changes are worth a write.
    pub fn keep(&mut self, preferences: &Preferences, is_closing: bool) {
        let stored = &self.0;
        let is_due = if is_closing {
            preferences != stored
        } else {
            let small_ones = |own: &Preferences| (own.is_light, own.scale, own.has_seen_hint, own.panels_shown);
            small_ones(preferences) != small_ones(stored)
                || preferences.recent.first() != stored.recent.first()
                || preferences.marks != stored.marks
                || preferences.panel_widths != stored.panel_widths
        };
        if is_due && let Ok(text) = serde_json::to_string_pretty(preferences) {
            self.0 = preferences.clone();
            system::write_settings(&text);
        }
    }
}
