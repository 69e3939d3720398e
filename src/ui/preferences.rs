//! What the window remembers from one run to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats;
use crate::rig::{BodyChoice, OpenOptions};
use crate::scene::Figure;

const MOST_RECENT: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// In points, when it is not maximised.
    pub size: [u32; 2],
    pub is_maximized: bool,
    pub is_light: bool,
    /// The size of the interface, in percent of the system's.
    pub scale: u32,
    pub has_seen_hint: bool,
    /// Left, right and the timeline.
    pub panels_shown: [bool; 3],
    pub panel_widths: BTreeMap<String, u32>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// For those that were opened with any.
    pub recent_options: BTreeMap<PathBuf, OpenOptions>,
    /// The SMPL-family model, or the folder of them, that was last used. Later files of parameters get it too.
    pub body_model: Option<PathBuf>,
    /// By the absolute path of the file, and then by the name of the clip. They are kept here so that none is ever lost.
    pub marks: BTreeMap<String, BTreeMap<String, Mark>>,
}

/// What the user thinks of a clip.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Good,
    Bad,
}

impl Mark {
    pub fn name(self) -> &'static str {
        if self == Self::Good { "good" } else { "bad" }
    }
}

/// The file and the clip that a figure's mark is kept under.
fn mark_keys(figure: &Figure) -> (String, String) {
    let path = figure.clip().and_then(|clip| clip.origin.motion_file()).unwrap_or(&figure.asset().path);
    let file = formats::absolute(path).to_string_lossy().into_owned();
    (file, figure.clip().map_or(String::new(), |clip| clip.name.clone()))
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            is_maximized: false,
            is_light: false,
            scale: 100,
            has_seen_hint: false,
            panels_shown: [true; 3],
            panel_widths: BTreeMap::new(),
            recent: Vec::new(),
            recent_options: BTreeMap::new(),
            body_model: None,
            marks: BTreeMap::new(),
        }
    }
}

impl Preferences {
    /// Those that the View menu offers.
    pub const SCALES: [u32; 8] = [75, 90, 100, 110, 125, 150, 175, 200];

    /// Goes to the next scale up or down.
    pub fn step_scale(&mut self, steps: isize) {
        let present = Self::SCALES.partition_point(|&scale| scale < self.scale);
        self.scale = Self::SCALES[present.saturating_add_signed(steps).min(Self::SCALES.len() - 1)];
    }

    /// Whatever the stored file says, the window stays usable.
    pub fn zoom_factor(&self) -> f32 {
        self.scale.clamp(Self::SCALES[0], Self::SCALES[Self::SCALES.len() - 1]) as f32 / 100.0
    }

    pub fn mark_of(&self, figure: &Figure) -> Option<Mark> {
        if self.marks.is_empty() {
            return None;
        }
        let (file, clip) = mark_keys(figure);
        self.marks.get(&file)?.get(&clip).copied()
    }

    pub fn set_mark(&mut self, figure: &Figure, mark: Option<Mark>) {
        let (file, clip) = mark_keys(figure);
        let of_file = self.marks.entry(file).or_default();
        match mark {
            Some(mark) => of_file.insert(clip, mark),
            None => of_file.remove(&clip),
        };
        self.marks.retain(|_, of_file| !of_file.is_empty());
    }

    /// For a file that is opened with no word on its body. A model that has gone is passed over.
    pub fn usual_body(&self) -> Option<BodyChoice> {
        self.body_model.clone().filter(|model| formats::exists(model)).map(BodyChoice::Model)
    }

    pub fn add_recent(&mut self, path: &Path, options: &OpenOptions) {
        // JSON can hold only names that are text.
        let path = formats::absolute(path);
        if path.to_str().is_none() {
            return;
        }
        let options = options.clone().with_absolute_paths();
        if serde_json::to_value(&options).is_ok() {
            self.body_model = options.body_model().map(Path::to_owned).or(self.body_model.take());
            self.recent_options.insert(path.clone(), options);
        }
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
        self.recent_options.retain(|path, options| *options != OpenOptions::default() && self.recent.contains(path));
    }
}
