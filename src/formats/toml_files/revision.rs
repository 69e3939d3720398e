//! Saving over a pose or clip file by changing only what differs, so that its comments and layout stay.

use std::collections::HashSet;

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::clip_file::{USUAL_FPS, read_clips_text};
use super::fields::TomlText;
use super::lists;
use super::pose_file::{pose_text, read_pose_text};
use crate::limits::MAX_EDITED_BYTES;
use crate::rig::{Clip, Ease, Edits, Keyframes, Rig};

/// The text of the pose file `old`, changed to hold just `edits`, with its comments and layout kept.
///
/// # Panics
///
/// As [`pose_text`] does.
pub fn revised_pose_text(old: &str, rig: &Rig, edits: &Edits) -> String {
    let revised = revise(old, |document| set_joints(document.as_item_mut(), rig, edits));
    let revised = revised.filter(|text| read_pose_text(text, rig).is_ok_and(|read| read == *edits));
    with_lost_comments(old, revised.unwrap_or_else(|| pose_text(rig, edits)))
}

/// The text of the clip file `old`, changed to hold the clips of the clip file `new`, with its comments and layout
/// kept.
pub fn revised_clips_text(old: &str, rig: &Rig, new: &str) -> String {
    let clips = read_clips_text(new, rig).unwrap_or_default();
    let has_them = |read: Vec<Clip>| read.len() == clips.len() && clips.iter().all(|clip| read.contains(clip));
    let revised = revise(old, |document| set_clips(document.as_item_mut(), rig, &clips));
    let revised = revised.filter(|text| read_clips_text(text, rig).is_ok_and(has_them));
    with_lost_comments(old, revised.unwrap_or_else(|| new.to_owned()))
}

/// The text of the rig file `old`, changed to hold just `clips`. Nothing if it is too large to edit, or would not read
/// back as those clips.
pub fn revised_rig_text(old: &str, rig: &Rig, clips: &[Clip]) -> Option<String> {
    let revised = revise(old, |document| {
        document.entry("clip").or_insert(ArrayOfTables::new().into());
        set_clips(document.as_item_mut(), rig, clips)
    })?;
    let read = read_clips_text(&revised, rig).unwrap_or_default();
    let is_same = |(read, meant): (&Clip, &Clip)| read.name == meant.name && read.keyframes == meant.keyframes;
    let has_them = read.len() == clips.len() && read.iter().zip(clips).all(is_same);
    if has_them { Some(with_lost_comments(old, revised)) } else { None }
}

/// Nothing if `old` is broken, or is not laid out as `change` expects.
fn revise(old: &str, change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Option<String> {
    if old.len() > MAX_EDITED_BYTES {
        return None;
    }
    let mut document: DocumentMut = TomlText::new(old).as_str().parse().ok()?;
    change(&mut document)?;
    Some(document.to_string())
}

/// Adds each comment of `old` that went with what was removed, along with the rest of its line.
fn with_lost_comments(old: &str, new: String) -> String {
    let mut text = new.replace("\r\n", "\n");
    let kept: HashSet<&str> = new.lines().filter_map(comment_of).collect();
    let lost = old.split(['\n', '\r']).filter(|line| comment_of(line).is_some_and(|comment| !kept.contains(comment)));
    for (index, line) in lost.map(str::trim).enumerate() {
        if index == 0 {
            text += "\n";
        }
        if !line.starts_with('#') {
            text += "# ";
        }
        text += &line.replace(char::is_control, " ");
        text += "\n";
    }
    if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

fn comment_of(line: &str) -> Option<&str> {
    let mut quote = None;
    for (offset, letter) in line.char_indices() {
        match (letter, quote) {
            ('#', None) => return Some(line[offset..].trim_end()),
            ('"' | '\'', None) => quote = Some(letter),
            _ if Some(letter) == quote => quote = None,
            _ => {}
        }
    }
    None
}

/// Makes the `joints` of a pose file, or of a key, hold just `values`.
fn set_joints(owner: &mut Item, rig: &Rig, values: &Edits) -> Option<()> {
    let empty = if owner.is_table() { Item::Table(Table::new()) } else { toml_edit::value(InlineTable::new()) };
    let joints = owner.as_table_like_mut()?.entry("joints").or_insert(empty);
    let count = joints.as_table_like()?.len();
    let mut new = values.clone();
    update_entries(joints.as_table_like_mut()?, "", rig, &mut new);
    let has_changed = !new.is_empty() || joints.as_table_like()?.len() != count;
    for (joint, value) in new {
        joints.as_table_like_mut()?.insert(&rig.joints()[joint].name, toml_edit::value(value));
    }
    if has_changed {
        lists::respace(joints);
    }
    Some(())
}

/// Gives each entry its value from `values`, which loses that value, and removes the entries that have none. Without
/// quotes, `neck.x = 10` is an entry of the table `neck`.
fn update_entries(table: &mut dyn TableLike, prefix: &str, rig: &Rig, values: &mut Edits) {
    let mut removed = Vec::new();
    for (key, item) in table.iter_mut() {
        let name = format!("{prefix}{}", key.get());
        if let Some(inner) = item.as_table_like_mut() {
            update_entries(inner, &(name + "."), rig, values);
            if inner.is_empty() {
                removed.push(key.get().to_owned());
            }
            continue;
        }
        match rig.find_joint(&name).and_then(|joint| Some((joint, values.remove(&joint)?))) {
            Some((joint, value)) if joint_value(item, rig, joint) == Some(value) => {}
            Some((_, value)) => lists::replace(item, value.into()),
            None => removed.push(key.get().to_owned()),
        }
    }
    for key in removed {
        table.remove(&key);
    }
}

fn joint_value(item: &Item, rig: &Rig, joint: usize) -> Option<f64> {
    number(item).or_else(|| rig.joints()[joint].parse_value(item.as_str()?, rig.angle_unit()).ok())
}

fn number(item: &Item) -> Option<f64> {
    item.as_float().or(item.as_integer().map(|whole| whole as f64))
}

fn set_clips(root: &mut Item, rig: &Rig, clips: &[Clip]) -> Option<()> {
    let list = root.as_table_like_mut()?.get_mut("clip")?;
    let name_of = |table: &&mut dyn TableLike| table.get("name").and_then(Item::as_str).map(String::from);
    let mut names: Vec<Option<String>> = lists::tables(list).iter().map(name_of).collect();
    // Where as many names have gone as have come, those clips have been renamed.
    let is_kept = |name: &Option<String>| clips.iter().any(|clip| Some(&clip.name) == name.as_ref());
    let gone: Vec<usize> = (0..names.len()).filter(|&index| !is_kept(&names[index])).collect();
    let come: Vec<&Clip> = clips.iter().filter(|clip| !names.contains(&Some(clip.name.clone()))).collect();
    if gone.len() == come.len() {
        for (index, clip) in gone.into_iter().zip(come) {
            lists::set_key(list.get_mut(index)?, "name", clip.name.as_str().into());
            names[index] = Some(clip.name.clone());
        }
    }
    for index in (0..names.len()).rev() {
        if clips.iter().all(|clip| Some(&clip.name) != names[index].as_ref()) {
            lists::remove(list, index);
            names.remove(index);
        }
    }
    for clip in clips {
        let index = names.iter().position(|name| name.as_ref() == Some(&clip.name)).unwrap_or(names.len());
        if index == names.len() {
            lists::push(list, [("name", &*clip.name)].into_iter().collect());
            names.push(Some(clip.name.clone()));
        }
        set_clip(list.get_mut(index)?, rig, clip.fps, clip.keyframes.as_ref()?)?;
    }
    Some(())
}

fn set_clip(table: &mut Item, rig: &Rig, fps: f64, keyframes: &Keyframes) -> Option<()> {
    if table.get("fps").and_then(number).unwrap_or(USUAL_FPS) != fps {
        lists::set_key(table, "fps", fps.into());
    }
    let ease = keyframes.ease.name();
    if table.get("ease").and_then(Item::as_str).unwrap_or(Ease::Smooth.name()) != ease {
        lists::set_key(table, "ease", ease.into());
    }
    let empty = if table.is_table() { ArrayOfTables::new().into() } else { toml_edit::value(toml_edit::Array::new()) };
    set_keys(table.as_table_like_mut()?.entry("key").or_insert(empty), rig, keyframes)
}

fn set_keys(list: &mut Item, rig: &Rig, keyframes: &Keyframes) -> Option<()> {
    // For each table of the list, the key that it now stands for.
    let mut owners = match_keys(list, rig, keyframes);
    for index in (0..owners.len()).rev() {
        if owners[index].is_none() {
            lists::remove(list, index);
            owners.remove(index);
        }
    }
    for (key, (time, values)) in keyframes.keys.iter().enumerate() {
        let index = owners.iter().position(|owner| *owner == Some(key)).unwrap_or(owners.len());
        if index == owners.len() {
            lists::push(list, [("time", Value::from(*time))].into_iter().collect());
            owners.push(Some(key));
        }
        let table = list.get_mut(index)?;
        if table.get("time").and_then(number) != Some(*time) {
            lists::set_key(table, "time", (*time).into());
        }
        set_joints(table, rig, values)?;
        if index != key {
            lists::reorder(list, index, key);
            owners[key..=index].rotate_right(1);
        }
    }
    Some(())
}

/// For each table of a list of keys: the key at its time or, if that has been moved, the one with its values.
fn match_keys(list: &mut Item, rig: &Rig, keyframes: &Keyframes) -> Vec<Option<usize>> {
    let tables = lists::tables(list);
    let mut unmatched: Vec<usize> = (0..keyframes.keys.len()).collect();
    let mut owners = vec![None; tables.len()];
    for (owner, table) in owners.iter_mut().zip(&tables) {
        let time = table.get("time").and_then(number);
        if let Some(found) = unmatched.iter().position(|&key| Some(keyframes.keys[key].0) == time) {
            *owner = Some(unmatched.remove(found));
        }
    }
    for (owner, table) in owners.iter_mut().zip(&tables) {
        if owner.is_none()
            && let Some(values) = values_of_key(&**table, rig)
            && let Some(found) = unmatched.iter().position(|&key| keyframes.keys[key].1 == values)
        {
            *owner = Some(unmatched.remove(found));
        }
    }
    owners
}

fn values_of_key(table: &dyn TableLike, rig: &Rig) -> Option<Edits> {
    let mut pose = DocumentMut::new();
    pose["joints"] = table.get("joints").cloned().unwrap_or_default();
    read_pose_text(&pose.to_string(), rig).ok()
}
