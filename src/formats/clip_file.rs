//! Keyframed clips, in a rig file or in a file of their own.

use std::collections::{BTreeMap, HashSet};

use super::Motion;
use super::pose_file::joint_values;
use super::toml_fields::{Field, Source};
use crate::Result;
use crate::error::bail;
use crate::rig::{Clip, Curve, Ease, Rig, Track};

pub fn read(text: &str, rig: &Rig) -> Result<Motion> {
    let source = Source::new(text);
    let document = source.parse()?;
    // A rig file may lend its clips to another rig with the same joints.
    let root = source.root(&document)?.only(&super::rig_file::TOP_KEYS)?;
    let motion = read_clips(root, rig)?;
    if motion.clips.is_empty() {
        bail!("the file has no [[clip]]");
    }
    Ok(motion)
}

pub(super) fn read_clips(root: Field, rig: &Rig) -> Result<Motion> {
    let mut motion = Motion { clips: Vec::new(), notes: Vec::new() };
    let mut names = HashSet::new();
    for table in root.list("clip")? {
        let name = table.only(&["name", "fps", "ease", "key"])?.need("name")?;
        if !names.insert(name.name()?) {
            return Err(name.error(format!("clip `{}` is repeated: each clip needs a name of its own", name.name()?)));
        }
        motion.clips.push(read_clip(table, name.name()?, rig, &mut motion.notes)?);
    }
    Ok(motion)
}

fn read_clip(table: Field, name: &str, rig: &Rig, notes: &mut Vec<String>) -> Result<Clip> {
    let fps = table.optional("fps", Field::positive)?.unwrap_or(30.0);
    let ease = table.optional("ease", |ease| match ease.text()? {
        "smooth" => Ok(Ease::Smooth),
        "linear" => Ok(Ease::Linear),
        _ => Err(ease.expected("\"smooth\" or \"linear\"")),
    })?;

    let mut keys = Vec::new();
    for key in table.list("key")? {
        let time = key.only(&["time", "joints"])?.need("time")?;
        if !(0.0..=1e9).contains(&(time.number()? * fps)) {
            return Err(time.expected("0 or more, and within a billion frames"));
        }
        keys.push((time.number()?, time, key.optional("joints", |joints| joint_values(*joints, rig))?));
    }
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut points: BTreeMap<usize, Vec<(f64, f64)>> = BTreeMap::new();
    for (time, place, values) in &keys {
        for (&joint, &value) in values.iter().flatten() {
            let points = points.entry(joint).or_default();
            if points.last().is_some_and(|last| last.0 == *time) {
                return Err(place.error(format!("two keys at {time} s both name `{}`", rig.joints()[joint].name)));
            }
            points.push((*time, value));
        }
    }
    let track = |(joint, points): (usize, Vec<(f64, f64)>)| {
        let warning = points.iter().find_map(|point| rig.joints()[joint].limit_warning(point.1, rig.angle_unit()));
        notes.extend(warning.map(|warning| format!("In clip `{name}`, {warning}.")));
        Track::Curve { joint, curve: Curve::through(&points, ease.unwrap_or(Ease::Smooth)) }
    };
    let tracks = points.into_iter().map(track).collect();
    Ok(Clip::keyed(name.to_owned(), fps, keys.last().map_or(0.0, |key| key.0), tracks))
}
