//! Whether a file holds a rig, a pose or motion.

use std::path::Path;

use super::{files, toml_fields};

/// What opening a file in the window should do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Rig,
    Pose,
    Motion,
}

pub fn contents(path: &Path) -> Contents {
    judged(path, |text| of_toml(text).unwrap_or(Contents::Rig))
}

/// The same, but a TOML file that is missing or broken is a rig only if it looks like one.
pub fn meant_contents(path: &Path) -> Contents {
    judged(path, |text| of_toml(text).or_else(|| by_looks(text)).unwrap_or(Contents::Pose))
}

/// Nothing for a TOML file that is not one of skelview's, whole or broken.
pub fn known_contents(path: &Path) -> Option<Contents> {
    let text = files::read_text(path).ok()?;
    of_toml(&text).or_else(|| by_looks(&text))
}

const KEYS: [(&str, Contents); 3] = [("node", Contents::Rig), ("joints", Contents::Pose), ("clip", Contents::Motion)];

fn by_looks(text: &str) -> Option<Contents> {
    let starts_with = |line: &str, key: &str| {
        line.split(['[', ']', '=', ' ', '\t', '"', '\'']).find(|word| !word.is_empty()) == Some(key)
    };
    // A clip's keys have `joints` too.
    let [rig, pose, clip] = KEYS;
    let mut kinds = [rig, clip, pose].into_iter();
    kinds.find(|(key, _)| text.lines().any(|line| starts_with(line, key))).map(|(_, kind)| kind)
}

fn judged(path: &Path, judge_toml: impl Fn(&str) -> Contents) -> Contents {
    match files::extension(path).as_str() {
        "toml" => judge_toml(&files::read_text(path).unwrap_or_default()),
        "csv" | "tsv" => Contents::Motion,
        _ => Contents::Rig,
    }
}

fn of_toml(text: &str) -> Option<Contents> {
    // A rig can be large, and is about to be parsed anyway.
    if text.lines().any(|line| line.starts_with("[[node]]")) {
        return Some(Contents::Rig);
    }
    let source = toml_fields::Source::new(text);
    let root = source.parse().ok()?;
    KEYS.into_iter().find(|(key, _)| root.has_key(key)).map(|(_, kind)| kind)
}
