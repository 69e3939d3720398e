//! Keyframed clips, in a rig file or in a file of their own.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use toml_edit::Value;

use super::TOP_KEYS;
use super::fields::{Field, TomlText, is_moderate};
use super::pose_file::{joint_lines, joint_values};
use super::rig_link::LINK_KEYS;
use super::sniff::parsed_contents;
use crate::Result;
use crate::error::bail;
use crate::formats::contents::{BareMotion, Contents};
use crate::formats::context::Context;
use crate::rig::{Asset, Clip, Ease, Keyframes, NoteKind, Rig};

pub const USUAL_FPS: f64 = 30.0;
const MOST_FRAMES: f64 = 1e9;

/// The clips in the text of a clip file, or of a rig file with the same joints. It fails if there are none, or if one
/// names a joint that `rig` lacks.
pub fn read_clips_text(text: &str, rig: &Rig) -> Result<Vec<Clip>> {
    read(text, rig, &mut Context::default())
}

pub fn read_motion(_path: &Path, bytes: &[u8], asset: &Asset, context: &mut Context) -> Result<BareMotion> {
    let text = context.decode(bytes);
    let clips = match read(&text, &asset.rig, context) {
        // The keys may have been set while a motion had freed the robot's base.
        Err(error) if asset.rig.is_robot() => read(&text, &asset.rig.with_floating_base(), context).or(Err(error)),
        clips => clips,
    };
    let mut motion = BareMotion::of(clips?);
    // Changed keys are never saved into another rig's file.
    if parsed_contents(&text) == Some(Contents::Motion) {
        motion.text = Some(text.into());
    }
    Ok(motion)
}

fn read(text: &str, rig: &Rig, context: &mut Context) -> Result<Vec<Clip>> {
    let source = TomlText::new(text);
    let document = source.parse()?;
    // A rig file may lend its clips to another rig with the same joints.
    let root = source.root(&document)?.only(&[&TOP_KEYS[..], &LINK_KEYS].concat())?;
    let clips = read_clips(root, rig, context)?;
    if clips.is_empty() {
        bail!("the file has no [[clip]]");
    }
    Ok(clips)
}

pub fn read_clips(root: Field, rig: &Rig, context: &mut Context) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    let mut names = HashSet::new();
    for table in root.list("clip")? {
        let name = table.only(&["name", "fps", "ease", "key"])?.need("name")?;
        if !names.insert(name.name()?) {
            return Err(name.error(format!("clip `{}` is repeated: each clip needs a name of its own", name.name()?)));
        }
        clips.push(read_clip(table, name.name()?, rig, context)?);
    }
    Ok(clips)
}

fn read_clip(table: Field, name: &str, rig: &Rig, context: &mut Context) -> Result<Clip> {
    let fps = table.optional("fps", Field::positive)?.unwrap_or(USUAL_FPS);
    let ease = table.optional("ease", |ease| match ease.text()? {
        "smooth" => Ok(Ease::Smooth),
        "linear" => Ok(Ease::Linear),
        _ => Err(ease.expected("\"smooth\" or \"linear\"")),
    })?;

    let mut keys = Vec::new();
    for key in table.list("key")? {
        let time = key.only(&["time", "joints"])?.need("time")?;
        if !(0.0..=MOST_FRAMES).contains(&(time.number()? * fps)) {
            return Err(time.expected("0 or more, and within a billion frames"));
        }
        keys.push((time.number()?, time, key.optional("joints", |joints| joint_values(*joints, rig))?));
    }
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut keyframes = Keyframes { ease: ease.unwrap_or(Ease::Smooth), keys: Vec::new() };
    let mut warned = HashSet::new();
    for (time, place, values) in keys {
        // Keys at one time are one key.
        let mut merged = keyframes.keys.pop_if(|last| last.0 == time).unwrap_or_default().1;
        for (joint, value) in values.into_iter().flatten() {
            if !is_moderate(value) {
                let name = &rig.joints()[joint].name;
                return Err(place.error(format!("in this key, `{name}` is past the range of a 32-bit number")));
            }
            if merged.insert(joint, value).is_some() {
                return Err(place.error(format!("two keys at {time} s both name `{}`", rig.joints()[joint].name)));
            }
            if let Some(warning) = rig.joints()[joint].limit_warning(value, rig.units())
                && warned.insert(joint)
            {
                context.note(NoteKind::Numbers, format!("In clip `{name}`, {warning}."));
            }
        }
        keyframes.keys.push((time, merged));
    }
    Ok(keyframes.into_clip(name.to_owned(), fps))
}

/// The text of a clip file with those of `clips` that have keyframes, or no text at all if none has. The clips must be
/// for `rig`: see [`Clip::check`].
pub fn clips_text<'a>(rig: &Rig, clips: impl IntoIterator<Item = &'a Arc<Clip>>) -> String {
    let keyed: Vec<(&Clip, &Keyframes)> =
        clips.into_iter().filter_map(|clip| Some((&**clip, clip.keyframes.as_ref()?))).collect();
    if keyed.is_empty() {
        return String::new();
    }
    let mut names: Vec<String> = keyed.iter().map(|(clip, _)| clip.name.clone()).collect();
    crate::words::make_unique(&mut names);
    let mut text = String::from("version = 1\n");
    for ((clip, keyframes), name) in keyed.into_iter().zip(names) {
        text += &format!("\n[[clip]]\nname = {}\n", Value::from(name));
        text += &format!("fps = {}\nease = \"{}\"\n", Value::from(clip.fps), keyframes.ease.name());
        for (time, values) in &keyframes.keys {
            text += &format!("\n[[clip.key]]\ntime = {}\n", Value::from(*time));
            text += &format!("[clip.key.joints]\n{}", joint_lines(rig, values));
        }
    }
    text
}
