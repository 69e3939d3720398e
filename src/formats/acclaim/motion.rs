//! AMC motion.

use super::skeleton::Skeleton;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::scanner::Scanner;
use crate::rig::{AngleUnit, Clip, Drive, Step, Table, Track};
use crate::{Result, words};

/// A line gives at most a few numbers, so a file whose frames are mostly empty could ask for any amount of memory.
const MOST_NUMBERS_A_BYTE: usize = 64;

/// The table has a column for each joint of the rig. A bone that a frame leaves out keeps its values.
pub fn read(text: &str, name: String, skeleton: &Skeleton, context: &mut Context) -> Result<Clip> {
    let (joints, mut fps, mut unit) = (skeleton.rig.joints(), 120.0, skeleton.angle_unit);
    let mut row: Vec<f32> = joints.iter().map(|joint| joint.rest as f32).collect();
    let mut table = Table { columns: joints.len(), values: Vec::new() };
    // The bones in the frame being read, if one has begun, and in the first frame.
    let (mut bones, mut bones_at_first): (Option<usize>, Option<usize>) = (None, None);
    let mut lines =
        Scanner::new(text).lines().map(Scanner::without_comment).filter(|line| !line.peek().is_empty()).peekable();
    while let Some(mut line) = lines.next() {
        let (start, word) = (line, line.word().to_lowercase());
        match (word.as_str(), skeleton.channels.get(&word), &mut bones) {
            (":degrees", ..) => unit = AngleUnit::Degrees,
            (":radians", ..) => unit = AngleUnit::Radians,
            (":samples-per-second", ..) => {
                fps = line.number().filter(|&fps| fps > 1e-3).ok_or_else(|| line.expected("a rate"))?
            }
            _ if word.starts_with(':') => {}
            _ if word.parse::<u64>().is_ok() && line.at_end() => {
                if let Some(count) = bones.replace(0) {
                    bones_at_first.get_or_insert(count);
                    table.values.extend(&row);
                }
                if table.values.len() > 1000 + MOST_NUMBERS_A_BYTE * text.len() {
                    return Err(start.error("the frames are nearly all empty"));
                }
            }
            (_, Some(channels), Some(count)) => {
                let values: Vec<f64> = std::iter::from_fn(|| line.number()).collect();
                if values.len() < channels.len() && lines.peek().is_none() {
                    break;
                } else if values.len() != channels.len() || !line.at_end() {
                    return Err(start
                        .error(format!("bone `{word}` needs {} here", words::count(channels.len(), "finite number"))));
                }
                for (joint, value) in channels.iter().zip(values).filter_map(|(joint, value)| Some(((*joint)?, value)))
                {
                    row[joint] = if joints[joint].kind.is_angle() { unit.to_degrees(value) } else { value } as f32;
                }
                *count += 1;
            }
            (.., None) => return Err(start.expected("a frame's number")),
            _ if lines.peek().is_none() => {}
            _ => context.note_about(super::LACKS_BONES, start.peek()),
        }
    }
    match bones {
        Some(count) if count < bones_at_first.unwrap_or(1) => {
            context.note_about("The last frame is cut short, and was left out of", &name)
        }
        Some(_) => table.values.extend(&row),
        None => {}
    }
    if table.rows() == 0 || bones_at_first == Some(0) {
        bail!("it has no frames for the bones of this skeleton");
    }

    let drives = skeleton.rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive);
    let tracks = drives.flat_map(|drive| match *drive {
        Drive::Ball { first, order } => vec![Track::Euler { first, order, columns: [first, first + 1, first + 2] }],
        _ => drive.joints().map(|joint| Track::Column { joint, column: joint, wraps: drive.is_turn() }).collect(),
    });
    Ok(Clip::captured(name, fps, table.rows(), table, tracks.collect()))
}
