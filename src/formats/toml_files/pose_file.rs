//! Pose files: joint values by name.

use super::fields::{Field, TomlText};
use super::rig_link::LINK_KEYS;
use super::stored_names::ungarbled;
use crate::Result;
use crate::rig::{Edits, Rig};

/// The joint values in the text of a pose file. It fails on a joint that `rig` lacks, or that follows another.
pub fn read_pose_text(text: &str, rig: &Rig) -> Result<Edits> {
    let source = TomlText::new(text);
    let document = source.parse()?;
    joint_values(source.root(&document)?.only(&[&["version", "joints"][..], &LINK_KEYS].concat())?.need("joints")?, rig)
}

/// The text of a pose file that [`read_pose_text`] reads back exactly.
///
/// # Panics
///
/// If an edit is not of a joint of `rig`. [`try_pose_text`] gives that as an error.
pub fn pose_text(rig: &Rig, edits: &Edits) -> String {
    format!("version = 1\n\n[joints]\n{}", joint_lines(rig, edits))
}

/// Like [`pose_text`], but it fails on an edit that is not of a joint of `rig`, or that is not finite.
pub fn try_pose_text(rig: &Rig, edits: &Edits) -> Result<String> {
    rig.check_edits(edits)?;
    Ok(pose_text(rig, edits))
}

pub(super) fn joint_lines(rig: &Rig, edits: &Edits) -> String {
    let line = |(&joint, &value): (&usize, &f64)| {
        format!("{} = {}\n", toml_edit::Key::new(&rig.joints()[joint].name), toml_edit::Value::from(value))
    };
    edits.iter().map(line).collect()
}

/// A table of joint values, as pose files and clip keys write them.
pub(super) fn joint_values(table: Field, rig: &Rig) -> Result<Edits> {
    let mut values = Edits::new();
    let mut pending = vec![(String::new(), table)];
    while let Some((prefix, table)) = pending.pop() {
        for entry in table.entries()? {
            let name = format!("{prefix}{}", entry.key);
            // Without quotes, TOML reads `neck.x = 10` as a table `neck`.
            if entry.is_table() {
                pending.push((name + ".", entry));
                continue;
            }
            let joint = rig.free_joint_named(ungarbled(&name, rig)).map_err(|error| entry.key_error(error.message))?;
            let value = if entry.is_text() {
                let parsed = rig.joints()[joint].parse_value(entry.text()?, rig.angle_unit());
                parsed.map_err(|error| entry.error(error.message))?
            } else {
                entry.number()?
            };
            if values.insert(joint, value).is_some() {
                return Err(entry.key_error(format!("joint `{name}` is given twice")));
            }
        }
    }
    Ok(values)
}
