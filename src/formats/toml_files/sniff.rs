//! Tells rig, pose and clip files apart. They all end in `.toml`.

use super::fields::TomlText;
use crate::formats::contents::{Contents, Sniffed};
use crate::formats::text;

pub fn sniff(bytes: &[u8]) -> Option<Sniffed> {
    let text = text::decode(bytes).0;
    Some(match parsed_contents(&text) {
        Some(contents) => Sniffed::Sure(contents),
        // Of the three, a pose is the one that can be as short as nothing.
        None => Sniffed::Likely(apparent_contents(&text).unwrap_or(Contents::Pose)),
    })
}

/// Nothing for a TOML file that is not one of skelview's, whole or broken.
pub fn known_contents(text: &str) -> Option<Contents> {
    parsed_contents(text).or_else(|| apparent_contents(text))
}

pub fn parsed_contents(text: &str) -> Option<Contents> {
    const TOP_KEYS: [(&str, Contents); 3] =
        [("node", Contents::Rig), ("joints", Contents::Pose), ("clip", Contents::Motion)];
    // A rig can be large, and is about to be parsed anyway.
    if text.lines().any(|line| line.starts_with("[[node]]")) {
        return Some(Contents::Rig);
    }
    let toml = TomlText::new(text);
    let root = toml.parse().ok()?;
    TOP_KEYS.into_iter().find(|(key, _)| root.has_key(key)).map(|(_, contents)| contents)
}

/// For a file that does not parse, by the words that start its lines.
fn apparent_contents(text: &str) -> Option<Contents> {
    // A clip's keys have `joints` too, so `clip` is sought first.
    const WORDS: [(&str, Contents); 3] =
        [("node", Contents::Rig), ("clip", Contents::Motion), ("joints", Contents::Pose)];
    for (word, contents) in WORDS {
        if text.lines().any(|line| first_word(line) == Some(word)) {
            return Some(contents);
        }
    }
    None
}

fn first_word(line: &str) -> Option<&str> {
    line.split(['[', ']', '=', ' ', '\t', '"', '\'']).find(|word| !word.is_empty())
}
