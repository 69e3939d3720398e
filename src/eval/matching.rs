//! Which node of one rig stands for which of another, by their names.

use std::collections::HashMap;

use crate::rig::{Rig, Side, name_words};

/// The parts of a person, each with the names that rigs give it.
const PARTS: [&[&str]; 9] = [
    &["hips", "pelvis"],
    &["thigh", "upleg", "upperleg", "femur"],
    &["shin", "lowleg", "lowerleg", "calf", "tibia", "knee"],
    &["foot", "ankle"],
    &["toe", "toes", "toebase"],
    &["clavicle", "collar"],
    &["upperarm", "uparm", "arm", "humerus", "shldr"],
    &["forearm", "lowarm", "lowerarm", "elbow", "radius"],
    &["hand", "wrist"],
];

/// Without its namespace, case and punctuation: `mixamorig:Left_Arm` is `leftarm`.
fn bare_name(name: &str) -> String {
    let last = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let last =
        last.strip_prefix("mixamorig").map_or(&*last, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    last.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The bare name without the word for its side.
fn stem(name: &str, side: Option<Side>) -> String {
    let bare = bare_name(name);
    let Some(word) = side.map(Side::word) else { return bare };
    let ends_with_side = name_words(name).last().is_some_and(|last| word.starts_with(last.as_str()));
    let strip = |word: &str| if ends_with_side { bare.strip_suffix(word) } else { bare.strip_prefix(word) };
    strip(word).or(strip(&word[..1])).unwrap_or(&bare).to_owned()
}

/// For each node, a name that is the same for the same part of a body in most rigs.
fn common_names(rig: &Rig) -> Vec<(Option<Side>, String)> {
    let part = |stem: String| PARTS.iter().find(|names| names.contains(&&*stem)).map_or(stem, |names| names[0].into());
    let sided = rig.nodes().iter().map(|node| (Side::of_name(&node.name), &node.name));
    let mut names: Vec<_> = sided.map(|(side, name)| (side, part(stem(name, side)))).collect();
    let has_hips = names.iter().any(|name| name.1 == "hips");
    for node in 0..names.len() {
        let is_above = |part: &str| rig.subtree(node).take(3).any(|other| names[other].1 == part);
        // These names mean one bone in some rigs and the next in others, so the neighbours decide.
        let meant = match (names[node].0, names[node].1.as_str()) {
            (Some(_), "leg") if is_above("shin") => "thigh",
            (Some(_), "leg") => "shin",
            (Some(_), "hip") if !is_above("thigh") => "thigh",
            (Some(_), "shoulder") if is_above("upperarm") => "clavicle",
            (Some(_), "shoulder") => "upperarm",
            (None, "hip" | "root") if !has_hips => "hips",
            _ => continue,
        };
        names[node].1 = meant.into();
    }
    names
}

/// For each node of `target`, its source. A match must hang from the match of the node above it.
pub fn match_nodes(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let exact: HashMap<&str, usize> =
        source.nodes().iter().zip(0..).map(|(node, index)| (&*node.name, index)).collect();
    let (theirs, ours) = (common_names(source), common_names(target));
    let loose: HashMap<_, usize> = theirs.iter().enumerate().rev().map(|(index, name)| (name, index)).collect();
    let (mut matches, mut nearest): (Vec<Option<usize>>, Vec<Option<usize>>) = Default::default();
    for (node, name) in target.nodes().iter().zip(&ours) {
        let above = node.parent.and_then(|parent| nearest[parent]);
        let same = exact.get(&*node.name).filter(|&&own| theirs[own] == *name || !loose.contains_key(name));
        let is_below = |own: &&usize| above.is_none_or(|above| **own != above && source.subtree(above).contains(own));
        matches.push(same.or(loose.get(name).filter(is_below)).copied());
        nearest.push(matches[matches.len() - 1].or(above));
    }
    matches
}
