//! Motion in NumPy arrays, pickles and PyTorch files: positions of joints, features, or the parameters of SMPL.
//!
//! `search` finds the arrays in a file and `shapes` says what each holds. `positions` or `smpl` then makes the rig.

mod body_model;
mod features;
mod handedness;
mod identify;
mod landmarks;
mod layouts;
mod named;
mod parameters;
mod positions;
mod search;
mod shapes;
mod smpl;

use std::ops::RangeInclusive;
use std::path::Path;

pub use self::body_model::BodyModels;
use self::layouts::Layout;
pub use self::layouts::{LayoutJoints, layout_choices, name_kit_parts};
use self::parameters::Parameters;
use super::context::Context;
use super::guess::points::{UpHints, up_axis};
use super::tracking::{Points, Samples};
use super::{paths, python};
use crate::math::SignedAxis;
use crate::rig::{Asset, Format, NoteKind};
use crate::words::{make_unique, number};
use crate::{ErrorKind, Result};

const FORMAT: Format = Format::new("array");
/// In frames a second.
pub const RATES: RangeInclusive<f64> = 0.01..=100_000.0;
const LONGEST_CLIP_NAME: usize = 200;

/// There is at least one, and all have as many joints.
enum Takes {
    Positions { takes: Vec<Points>, is_flat: bool },
    Parameters(Vec<Parameters>),
}

impl Takes {
    fn len(&self) -> usize {
        match self {
            Self::Positions { takes, .. } => takes.len(),
            Self::Parameters(takes) => takes.len(),
        }
    }

    fn names(&mut self) -> Vec<&mut String> {
        match self {
            Self::Positions { takes, .. } => takes.iter_mut().map(|take| &mut take.name).collect(),
            Self::Parameters(takes) => takes.iter_mut().map(|take| &mut take.name).collect(),
        }
    }

    /// Takes of one frame each are the frames of one.
    fn join_single_frames(&mut self) {
        match self {
            Self::Positions { takes, .. } if takes.len() > 1 && takes.iter().all(|take| take.frames() == 1) => {
                let positions = takes.iter().flat_map(|take| take.positions.iter().copied()).collect();
                *takes = vec![Points { name: String::new(), count: takes[0].count, positions }];
            }
            Self::Parameters(takes) if takes.len() > 1 && takes.iter().all(|take| take.frames() == 1) => {
                let has_translations = takes.iter().all(|take| !take.translations.is_empty());
                for take in takes.split_off(1) {
                    takes[0].rotations.extend(take.rotations);
                    takes[0].translations.extend(take.translations);
                }
                if !has_translations {
                    takes[0].translations.clear();
                }
                takes[0].name.clear();
            }
            _ => {}
        }
    }

    /// Names the takes by their texts, if each has one. Repeats of a batch come round to the same texts again.
    fn rename(&mut self, texts: Vec<String>) {
        if texts.is_empty() || !self.len().is_multiple_of(texts.len()) {
            return;
        }
        for (name, text) in
            self.names().into_iter().zip(texts.iter().cycle()).filter(|(_, text)| !text.trim().is_empty())
        {
            *name = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_CLIP_NAME).collect();
        }
    }
}

/// The motion in a file, with what the file or its kind says of it.
struct Found {
    takes: Takes,
    /// The project whose way of writing it this is.
    source: Option<&'static str>,
    layout: Option<&'static Layout>,
    /// What the file's kind always has, and what it mostly has.
    stated_up: Option<SignedAxis>,
    custom_up: Option<SignedAxis>,
    stated_rate: Option<f64>,
    custom_rate: Option<f64>,
    /// The names of other arrays of motion, which are for another skeleton.
    left_out: Vec<String>,
    /// Whether its frames are numbered, and some numbers are passed over.
    skips_frames: bool,
}

impl Found {
    fn new(takes: Takes) -> Self {
        Self {
            takes,
            source: None,
            layout: None,
            stated_up: None,
            custom_up: None,
            stated_rate: None,
            custom_rate: None,
            left_out: Vec::new(),
            skips_frames: false,
        }
    }

    /// Names the takes of one array.
    fn named(mut self, name: &str) -> Self {
        let is_batch = self.takes.len() > 1;
        for (index, own) in self.takes.names().into_iter().enumerate() {
            *own = match (is_batch, name) {
                (false, _) => name.to_owned(),
                (true, "") => index.to_string(),
                (true, _) => format!("{name}/{index}"),
            };
        }
        self
    }

    /// Adds the takes of another array, if one rig can play them too.
    fn add(&mut self, other: Self, name: String) {
        let is_as_fast = other.stated_rate == self.stated_rate;
        match (&mut self.takes, other.takes) {
            (Takes::Positions { takes, is_flat }, Takes::Positions { takes: more, is_flat: is_other_flat })
                if is_as_fast && takes[0].count == more[0].count && *is_flat == is_other_flat =>
            {
                takes.extend(more);
            }
            (Takes::Parameters(takes), Takes::Parameters(more)) if is_as_fast && takes[0].joints == more[0].joints => {
                takes.extend(more);
            }
            _ => self.left_out.push(name),
        }
        self.left_out.extend(other.left_out);
        self.skips_frames |= other.skips_frames;
    }

    /// The up axis, and the words for how it is known.
    fn up(&self, samples: &Samples, hints: UpHints) -> (SignedAxis, &'static str) {
        if let Some(up) = self.stated_up {
            return (up, "");
        }
        let (up, is_clear) = up_axis(samples, &UpHints { custom: self.custom_up.or(hints.custom), ..hints });
        (up, if is_clear { "" } else { " The evidence for that axis is weak." })
    }

    /// Reports a rate that is not the file's own.
    fn rate(&self, usual: f64, context: &mut Context) -> f64 {
        rate(self.stated_rate, self.custom_rate.unwrap_or(usual), context)
    }
}

/// What the file states, or else what the user does, or else what is `usual`.
pub fn rate(stated: Option<f64>, usual: f64, context: &mut Context) -> f64 {
    if let Some(rate) = stated.filter(|rate| RATES.contains(rate)) {
        return rate;
    }
    context.takes.rate = true;
    context.options.rate.filter(|rate| RATES.contains(rate)).unwrap_or_else(|| {
        let text = format!(
            "The file states no rate, so it plays at {} frames a second, as most like it do.",
            number(usual, 2)
        );
        context.note(NoteKind::Guess, text);
        usual
    })
}

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let data = python::read(bytes)?;
    super::robot_log::arrays::refuse_log(&data)?;
    if named::has_names(&data) {
        return named::read(&paths::stem(path), &data, context);
    }
    let given = positions::given_skeleton(context)?;
    let mut found = search::find_motion(&data, given.as_ref().map(|given| given.joints.stored()))?;
    drop(data);
    if found.skips_frames {
        context.note(NoteKind::Numbers, "`frame_ids` passes over some frames, and the clip plays on without a pause.");
    }
    found.takes.join_single_frames();
    name_clips(&mut found.takes, &paths::stem(path));
    for name in &found.left_out {
        context.note_about(NoteKind::Detail, "These arrays have other joints or another rate, and are left out", name);
    }
    match std::mem::replace(&mut found.takes, Takes::Parameters(Vec::new())) {
        Takes::Positions { takes, is_flat } => positions::asset(takes, is_flat, given, &found, context),
        Takes::Parameters(takes) => smpl::asset(takes, &found, context),
    }
}

/// A name that is only a number would be taken for a clip's index.
fn name_clips(takes: &mut Takes, stem: &str) {
    let is_alone = takes.len() == 1;
    let mut names = takes.names();
    for name in names.iter_mut().filter(|name| name.is_empty() || name.parse::<i64>().is_ok()) {
        **name = if is_alone { stem.to_owned() } else { format!("{stem}/{name}") };
    }
    make_unique(names);
}

/// False for a sound file that holds something else. A damaged one may be motion, and its error should be seen.
pub fn may_be_motion(bytes: &[u8]) -> bool {
    if python::npz_keys(bytes).iter().any(|key| search::is_known_key(key)) {
        return true;
    }
    let found = python::read(bytes)
        .and_then(|data| super::robot_log::arrays::refuse_log(&data).and_then(|()| search::find_motion(&data, None)));
    found.err().is_none_or(|error| error.kind != ErrorKind::NotMotion)
}
