//! A figure's name, and how to shorten it so that it still tells the figure from the others.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A longer run of letters is taken in pieces, since the part that differs may be anywhere in it.
const LONGEST_WORD: usize = 16;
const PIECE_OF_LONG_WORD: usize = 4;
/// In letters. Names that are no longer than this are shown whole in a picture.
const LONGEST_PLAIN_NAME: usize = 20;

/// The name of a figure: its file's, or one that the user gave.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    text: String,
    /// The places of its words in the text, with the word that tells least first.
    words: Vec<Range<usize>>,
    /// The part of the text that a picture shows, if that is not all of it.
    own_part: Option<Range<usize>>,
    is_given: bool,
}

impl Label {
    /// The user's own text.
    pub fn given(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_given: true, ..Self::default() }
    }

    pub(crate) fn of_file(path: &Path) -> Self {
        Self { text: path.file_name().unwrap_or_default().to_string_lossy().into(), ..Self::default() }
    }

    /// A label for each path, without the folders that they all share.
    pub fn of_files(paths: &[&Path]) -> Vec<Self> {
        let names = short_names(paths);
        let words: Vec<Vec<Range<usize>>> = names.iter().map(|name| words_of(name)).collect();

        // How many names have each word, and how many read the same once a word is blanked out.
        let mut names_with_word: HashMap<&str, usize> = HashMap::new();
        let mut names_around_blank: HashMap<(&str, &str), usize> = HashMap::new();
        for (name, words) in names.iter().zip(&words) {
            let distinct: HashSet<&str> = words.iter().map(|word| &name[word.clone()]).collect();
            for word in distinct {
                *names_with_word.entry(word).or_default() += 1;
            }
            for word in words {
                *names_around_blank.entry((&name[..word.start], &name[word.end..])).or_default() += 1;
            }
        }

        let are_long = names.iter().any(|name| name.chars().count() > LONGEST_PLAIN_NAME);
        let own_parts = if are_long { own_parts(&names, &words) } else { vec![None; names.len()] };
        let mut labels = Vec::new();
        for ((name, mut words), own_part) in names.iter().zip(words).zip(own_parts) {
            words.sort_by_key(|word| {
                let is_only_difference = names_around_blank[&(&name[..word.start], &name[word.end..])] > 1;
                let is_telling = is_only_difference || !is_extension(name, word);
                (is_only_difference, is_telling, Reverse(names_with_word[&name[word.clone()]]), Reverse(word.start))
            });
            labels.push(Self { text: name.clone(), words, own_part, is_given: false });
        }
        labels
    }

    /// The whole of it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// False for a label that was made from a file's name.
    pub fn is_given(&self) -> bool {
        self.is_given
    }

    /// For a picture. Long names lose the start and the end that all the files share.
    pub fn brief(&self) -> Self {
        let Some(part) = &self.own_part else { return self.clone() };
        let inside = self.words.iter().filter(|word| part.contains(&word.start));
        let words = inside.map(|word| word.start - part.start..word.end - part.start).collect();
        Self { text: self.text[part.clone()].to_owned(), words, own_part: None, is_given: false }
    }

    /// The longest form that `fits`. The words that most other labels share go first, and `…` stands for them.
    /// If not even one word fits, this is that word.
    pub fn shortened(&self, fits: impl Fn(&str) -> bool) -> String {
        let Some(most_telling) = self.words.last() else { return self.text.clone() };
        for dropped in 0..self.words.len() {
            let text = self.without(&self.words[..dropped]);
            if fits(&text) {
                return text;
            }
        }
        self.text[most_telling.clone()].to_owned()
    }

    fn without(&self, dropped: &[Range<usize>]) -> String {
        let mut words = self.words.clone();
        words.sort_by_key(|word| word.start);
        let mut text = String::new();
        let mut end_of_last = 0;
        let mut is_in_gap = false;
        for word in words {
            if dropped.contains(&word) {
                if !is_in_gap && !is_extension(&self.text, &word) {
                    text.push('…');
                }
                is_in_gap = true;
            } else {
                // A word keeps the punctuation before it, unless the gap's mark has taken that place.
                let start = if is_in_gap { word.start } else { end_of_last };
                text += &self.text[start..word.end];
                is_in_gap = false;
            }
            end_of_last = word.end;
        }
        if !is_in_gap {
            text += &self.text[end_of_last..];
        }
        text
    }
}

/// Each name without the words that all begin with, and those that all end with. Each keeps at least one word.
fn own_parts(names: &[String], words: &[Vec<Range<usize>>]) -> Vec<Option<Range<usize>>> {
    let fewest = words.iter().map(Vec::len).min().unwrap_or(0);
    if fewest == 0 || names.iter().all(|name| *name == names[0]) {
        return vec![None; names.len()];
    }
    // The text before a name's word `count` from the start, and after its word `count` from the end.
    let start = |index: usize, count: usize| &names[index][..words[index][count].start];
    let end = |index: usize, count: usize| &names[index][words[index][words[index].len() - 1 - count].end..];
    let all_start_alike = |count: usize| (0..names.len()).all(|index| start(index, count) == start(0, count));
    let all_end_alike = |count: usize| (0..names.len()).all(|index| end(index, count) == end(0, count));

    let (mut leading, mut trailing) = (0, 0);
    while leading + 1 < fewest && all_start_alike(leading + 1) {
        leading += 1;
    }
    while leading + trailing + 1 < fewest && all_end_alike(trailing + 1) {
        trailing += 1;
    }
    let mut parts = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let first = if leading == 0 { 0 } else { start(index, leading).len() };
        let cut = if trailing == 0 { 0 } else { end(index, trailing).len() };
        parts.push(Some(first..name.len() - cut));
    }
    parts
}

fn is_extension(name: &str, word: &Range<usize>) -> bool {
    word.end == name.len() && name[..word.start].ends_with('.')
}

/// Splits at punctuation, between letters and digits, and where a capital follows a small letter.
fn words_of(name: &str) -> Vec<Range<usize>> {
    let letters: Vec<(usize, char)> = name.char_indices().collect();
    let is_same_word = |&(_, a): &(usize, char), &(_, b): &(usize, char)| {
        let is_same_kind = (a.is_alphabetic() && b.is_alphabetic()) || (a.is_numeric() && b.is_numeric());
        is_same_kind && !(a.is_lowercase() && b.is_uppercase())
    };
    let mut words = Vec::new();
    for run in letters.chunk_by(is_same_word).filter(|run| run[0].1.is_alphanumeric()) {
        let length = if run.len() > LONGEST_WORD { PIECE_OF_LONG_WORD } else { run.len() };
        for piece in run.chunks(length) {
            let (last_start, last) = piece[piece.len() - 1];
            words.push(piece[0].0..last_start + last.len_utf8());
        }
    }
    words
}

/// Each path without the folders that they all share. Long ones keep only their last folder, if that tells them apart.
fn short_names(paths: &[&Path]) -> Vec<String> {
    let Some(first) = paths.first() else { return Vec::new() };
    let is_shared = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let shared = first.ancestors().skip(1).find(is_shared).unwrap_or(Path::new(""));
    let own_parts: Vec<&Path> = paths.iter().map(|path| path.strip_prefix(shared).unwrap_or(path)).collect();

    let folder_and_name = |path: &&Path| -> String {
        let skipped = path.iter().count().saturating_sub(2);
        path.iter().skip(skipped).collect::<PathBuf>().to_string_lossy().into()
    };
    let short: Vec<String> = own_parts.iter().map(folder_and_name).collect();
    let distinct_paths: HashSet<&&Path> = own_parts.iter().collect();
    if short.iter().collect::<HashSet<_>>().len() == distinct_paths.len() {
        return short;
    }
    own_parts.iter().map(|path| path.to_string_lossy().into()).collect()
}
