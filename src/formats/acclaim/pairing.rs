//! Which ASF skeleton an AMC file is for. Only their names tell.

use std::path::{Path, PathBuf};

use crate::formats::paths::folder_of;
use crate::formats::source::listings::{CachedSource, stem_words};

/// The ASF file in the motion's folder whose name starts with the most words of the motion's. Nothing if two tie.
pub fn skeleton_for(motion: &Path, source: &CachedSource) -> Option<PathBuf> {
    let listing = source.listing(folder_of(motion));
    let words = stem_words(motion);
    for shared in (0..=words.len()).rev() {
        let found = match listing.starting_with(&words[..shared], "asf") {
            [] => continue,
            [only] => only,
            [whole, longer, ..] if whole.words.len() == shared && longer.words.len() > shared => whole,
            _ => return None,
        };
        return Some(motion.with_file_name(&found.name));
    }
    None
}

/// The AMC files beside a skeleton that would find it, in order of name.
pub fn motions_for(skeleton: &Path, source: &CachedSource) -> Vec<PathBuf> {
    let listing = source.listing(folder_of(skeleton));
    let words = stem_words(skeleton);
    let is_alone = listing.starting_with(&[], "asf").len() == 1;
    let candidates = listing.starting_with(if is_alone { &[] } else { &words[..1] }, "amc");
    let mut motions: Vec<PathBuf> = candidates.iter().map(|entry| skeleton.with_file_name(&entry.name)).collect();
    motions
        .retain(|motion| skeleton_for(motion, source).is_some_and(|found| found.file_name() == skeleton.file_name()));
    motions.sort();
    motions
}

/// True if the names part at a subject's number, as `49.asf` and `11_01.amc` do.
pub fn name_other_subjects(skeleton: &Path, motion: &Path) -> bool {
    let has_number = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
    let mut pairs = stem_words(skeleton).into_iter().zip(stem_words(motion));
    pairs.find(|(ours, theirs)| ours != theirs).is_some_and(|(ours, theirs)| has_number(&ours) && has_number(&theirs))
}

/// True if nothing says that the two belong together: neither their names, nor the motion's `#!OML:ASF` line.
pub fn is_doubtful(skeleton: &Path, motion: &Path, motion_text: &str) -> bool {
    let stated = motion_text.lines().next().and_then(|line| line.split_once("#!OML:ASF"));
    let stated = stated.and_then(|(_, path)| path.trim().rsplit(['/', '\\']).next());
    if stated.is_some_and(|stated| skeleton.file_name().is_some_and(|name| name.eq_ignore_ascii_case(stated))) {
        return false;
    }
    let names_nobody = stem_words(skeleton) == ["skeleton"];
    !names_nobody && (stem_words(skeleton)[0] != stem_words(motion)[0] || name_other_subjects(skeleton, motion))
}
