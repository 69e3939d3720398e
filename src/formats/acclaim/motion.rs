//! AMC motion.

use super::sections::UNKNOWN_KEYWORDS;
use super::skeleton::Skeleton;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::gaps::hold_over_gaps;
use crate::formats::text::scanner::Scanner;
use crate::formats::text::with_plain_spaces;
use crate::rig::{AngleUnit, Clip, Drive, NoteKind, Rig, Step, Table, Track};
use crate::{Result, words};

/// A line gives at most a few numbers, so a file whose frames are mostly empty could ask for any amount of memory.
const MOST_NUMBERS_A_BYTE: usize = 64;
/// A file of any size may fill this many.
const NUMBERS_ALWAYS_ALLOWED: usize = 1000;
/// CMU's rate, for a file that states none.
const USUAL_FPS: f64 = 120.0;
const LOWEST_FPS: f64 = 1e-3;

/// The frames so far. The table has a column for each joint of the rig.
struct Frames<'a> {
    skeleton: &'a Skeleton,
    table: Table,
    /// The frame being read. A bone that it leaves out keeps its values.
    row: Vec<f32>,
    /// The number that the file gives that frame, once one has begun.
    number: Option<u64>,
    bones_in_row: usize,
    /// For each joint, whether that frame has given it a value.
    is_given: Vec<bool>,
    bones_in_first_row: Option<usize>,
    /// For each joint, how many frames give it a value.
    counts: Vec<usize>,
    /// The first frame that does not follow the one before it.
    first_skip: Option<u64>,
}

impl<'a> Frames<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let joints = skeleton.rig.joints();
        Self {
            skeleton,
            table: Table { columns: joints.len(), values: Vec::new() },
            row: joints.iter().map(|joint| joint.rest as f32).collect(),
            number: None,
            bones_in_row: 0,
            is_given: vec![false; joints.len()],
            bones_in_first_row: None,
            counts: vec![0; joints.len()],
            first_skip: None,
        }
    }

    fn begin(&mut self, number: u64) {
        if let Some(last) = self.number.replace(number) {
            self.bones_in_first_row.get_or_insert(self.bones_in_row);
            self.table.values.extend(&self.row);
            if number.checked_sub(last) != Some(1) {
                self.first_skip.get_or_insert(number);
            }
        }
        self.bones_in_row = 0;
        self.is_given.fill(false);
    }

    fn set_bone(&mut self, channels: &[Option<usize>], values: &[f64], unit: AngleUnit) {
        for (joint, &value) in channels.iter().zip(values) {
            let Some(joint) = *joint else { continue };
            let is_angle = self.skeleton.rig.joints()[joint].kind.is_angle();
            self.row[joint] = if is_angle { unit.to_degrees(value) } else { value } as f32;
            self.counts[joint] += 1;
            self.is_given[joint] = true;
        }
        self.bones_in_row += 1;
    }

    fn finish(mut self, name: &str, context: &mut Context) -> Result<Table> {
        if self.number.is_some() && self.bones_in_row < self.bones_in_first_row.unwrap_or(1) {
            context.note_about(NoteKind::Numbers, "The last frame is cut short, and was left out of", name);
        } else if self.number.is_some() {
            self.table.values.extend(&self.row);
        }
        if self.table.rows() == 0 || self.bones_in_first_row == Some(0) {
            bail!("it has no frames for the bones of this skeleton");
        }
        if let Some(number) = self.first_skip {
            let text = format!("In `{name}`, frame {number} is out of sequence. The frames play evenly all the same.");
            context.note(NoteKind::Numbers, text);
        }
        let rig = &self.skeleton.rig;
        let mut channels: Vec<usize> = self.skeleton.channels.values().flatten().flatten().copied().collect();
        channels.sort_unstable();
        for joint in channels.into_iter().filter(|&joint| self.counts[joint] < self.table.rows()) {
            let text = match self.counts[joint] {
                0 => "The motion has no values for these bones, which stay at rest",
                _ => "Some frames leave out these bones, which hold their last values there",
            };
            context.note_about(NoteKind::Numbers, text, &rig.nodes()[rig.owner(joint)].name);
        }
        let rest: Vec<f32> = rig.joints().iter().map(|joint| joint.rest as f32).collect();
        hold_over_gaps(&mut self.table, &rest, |joint| &rig.nodes()[rig.owner(joint)].name, context);
        Ok(self.table)
    }
}

/// The clip, and whether the skeleton has every bone of it.
pub fn read(text: &str, name: String, skeleton: &Skeleton, context: &mut Context) -> Result<(Clip, bool)> {
    let text = with_plain_spaces(text);
    let mut settings = Settings { fps: USUAL_FPS, angle_unit: skeleton.angle_unit };
    let mut frames = Frames::new(skeleton);
    let mut has_every_bone = true;
    let mut lines = Scanner::new(&text).lines_without_comments().peekable();
    while let Some(mut line) = lines.next() {
        let start = line;
        let word = line.word().to_lowercase();
        let is_last_line = lines.peek().is_none();
        if word.starts_with(':') {
            settings.read_keyword(start, context)?;
        } else if let Ok(number) = word.parse::<u64>()
            && line.at_end()
        {
            frames.begin(number);
            if frames.table.values.len() > NUMBERS_ALWAYS_ALLOWED + MOST_NUMBERS_A_BYTE.saturating_mul(text.len()) {
                return Err(start.error("the frames are nearly all empty"));
            }
        } else if frames.number.is_none() {
            return Err(start.expected("a frame's number"));
        } else if let Some(channels) = skeleton.channels.get(&word) {
            let values: Vec<f64> = std::iter::from_fn(|| line.number_or_nan()).collect();
            if values.len() < channels.len() && is_last_line {
                break;
            }
            if values.len() != channels.len() || !line.at_end() {
                let numbers = words::count(channels.len(), "finite number");
                return Err(start.error(format!("bone `{word}` needs {numbers} here")));
            }
            if channels.iter().flatten().any(|&joint| frames.is_given[joint]) {
                let text = "A frame has these bones twice, and the last is used";
                context.note_about(NoteKind::Numbers, text, start.peek());
            }
            frames.set_bone(channels, &values, settings.angle_unit);
        } else if !(is_last_line && line.at_end()) {
            // A lone word at the very end may be a bone's name that was cut short.
            has_every_bone = false;
            context.note_about(NoteKind::Numbers, "The skeleton lacks these bones of the motion", start.peek());
        }
    }
    let table = frames.finish(&name, context)?;
    Ok((Clip::captured(name, settings.fps, table.rows(), table, tracks(&skeleton.rig)), has_every_bone))
}

/// What the lines that start with a colon say.
struct Settings {
    fps: f64,
    angle_unit: AngleUnit,
}

impl Settings {
    fn read_keyword(&mut self, mut line: Scanner, context: &mut Context) -> Result<()> {
        let keyword = line.word();
        match keyword.to_lowercase().as_str() {
            ":degrees" => self.angle_unit = AngleUnit::Degrees,
            ":radians" => self.angle_unit = AngleUnit::Radians,
            ":samples-per-second" => match line.number() {
                Some(fps) if fps > LOWEST_FPS => self.fps = fps,
                _ => return Err(line.expected("a rate")),
            },
            ":fully-specified" | ":smpte" => {}
            _ => context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, keyword),
        }
        Ok(())
    }
}

/// Each joint reads the column that has its own index.
fn tracks(rig: &Rig) -> Vec<Track> {
    let mut tracks = Vec::new();
    for drive in rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive) {
        if let Drive::Ball { first, order } = *drive {
            tracks.push(Track::Euler { first, order, columns: [first, first + 1, first + 2] });
            continue;
        }
        for joint in drive.joints() {
            tracks.push(Track::Column { joint, column: joint, wraps: drive.is_turn() });
        }
    }
    tracks
}
