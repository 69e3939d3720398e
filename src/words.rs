//! Names and numbers as people read them.

use std::collections::{HashMap, HashSet};

/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const LEAST_LIKENESS: f64 = 0.4;
/// A match with only the last part of a name counts for this much of a match with the whole.
const LAST_PART_WEIGHT: f64 = 0.9;
const MOST_QUOTED_LETTERS: usize = 80;
const MOST_LISTED_NAMES: usize = 12;
/// From here on, a number is written with an exponent.
const HUGE: f64 = 1e12;

/// "unknown joint `elbw`; did you mean `elbow`?"
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(name, &known) {
        Some(best) => format!("unknown {kind} `{}`; did you mean `{best}`?", clipped(name)),
        None if known.is_empty() => format!("unknown {kind} `{}`; there are none", clipped(name)),
        None => format!("unknown {kind} `{}`; the choices are {}", clipped(name), list(&known)),
    }
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let wanted = clipped(name).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = clipped(candidate).to_lowercase();
        // People leave out the part or namespace: `elbow` for `larm/elbow`.
        let last = candidate.rsplit(['/', ':']).next().unwrap_or_default();
        let score = |text: &str| strsim::normalized_damerau_levenshtein(&wanted, text);
        score(&candidate).max(LAST_PART_WEIGHT * score(last))
    };
    let scored = known.iter().rev().map(|candidate| (likeness(candidate), *candidate));
    let (score, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    if score >= LEAST_LIKENESS { Some(best) } else { None }
}

/// The start of a text that may be very long, fit to quote in a message.
pub fn clipped(text: &str) -> String {
    let start: String = text.chars().take(MOST_QUOTED_LETTERS).collect();
    printable(&start) + if start.len() < text.len() { "…" } else { "" }
}

/// True for a character that can start a line, steer a terminal, or turn the text after it round.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of plain text, with each unprintable character written as an escape such as `\n`.
pub fn printable(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unprintable(letter) {
            plain.extend(letter.escape_default());
        } else {
            plain.push(letter);
        }
    }
    plain
}

/// "`a`, `b` and 5 more"
pub fn list(names: &[impl AsRef<str>]) -> String {
    list_up_to(MOST_LISTED_NAMES, names)
}

pub fn list_up_to(shown: usize, names: &[impl AsRef<str>]) -> String {
    let quoted: Vec<String> = names.iter().take(shown).map(|name| format!("`{}`", clipped(name.as_ref()))).collect();
    match names.len().saturating_sub(shown) {
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}

/// "1 frame", "2 frames"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number with at most `decimals` places, no trailing zeros and no negative zero.
pub fn number(value: f64, decimals: usize) -> String {
    if value.abs() >= HUGE {
        return format!("{value:.3e}");
    }
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".to_owned() } else { text.to_owned() }
}

/// Gives later holders of a name the first free suffix (`_2`, `_3`), and returns the new names.
pub fn make_unique<'a>(names: impl IntoIterator<Item = &'a mut String>) -> Vec<String> {
    let names: Vec<&mut String> = names.into_iter().collect();
    let mut taken: HashSet<String> = names.iter().map(|name| (**name).clone()).collect();
    let mut last_suffix: HashMap<String, usize> = HashMap::new();
    let mut renamed = Vec::new();
    for name in names {
        let Some(suffix) = last_suffix.get_mut(name.as_str()) else {
            last_suffix.insert(name.clone(), 1);
            continue;
        };
        *name = loop {
            *suffix += 1;
            let candidate = format!("{name}_{suffix}");
            if taken.insert(candidate.clone()) {
                break candidate;
            }
        };
        renamed.push(name.clone());
    }
    renamed
}

/// `stem`, or else `stem_2` and so on: the first that `is_free`.
pub fn free_name(stem: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut names = (1..).map(|count| if count == 1 { stem.to_owned() } else { format!("{stem}_{count}") });
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// True if `written` is `meant` but for letter case and a wrong letter, or two in a long word.
pub fn is_misspelling(written: &str, meant: &str) -> bool {
    const LONG_WORD: usize = 6;
    let most_edits = if meant.len() >= LONG_WORD { 2 } else { 1 };
    written.len() <= meant.len() + most_edits && strsim::osa_distance(meant, &written.to_lowercase()) <= most_edits
}
