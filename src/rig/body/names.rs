//! The words that rigs use for the parts of a body. No other file knows them.

use super::Side;
use crate::rig::{Node, Rig};

/// The meaning of a word in a node's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Pelvis,
    /// The pelvis or, with a side, the thigh.
    Hip,
    Spine,
    Neck,
    Head,
    Thigh,
    Shin,
    Foot,
    Toe,
    /// The thigh in some rigs, and the shin in others.
    Leg,
    Clavicle,
    /// The clavicle in some rigs, and the upper arm in others.
    Shoulder,
    UpperArm,
    Forearm,
    Hand,
    /// The upper arm in some rigs, and the forearm in others.
    Arm,
    /// The bone of a finger that lies inside the hand.
    Palm,
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
    /// Some other part that comes as a left and a right.
    Paired,
    /// A control or a helper, which is named after the bone that it serves.
    Control,
}

impl Word {
    /// `text` is in lower case, and is one word or two run together.
    fn of(text: &str) -> Option<Self> {
        Some(match text {
            "hips" | "pelvis" => Self::Pelvis,
            "hip" => Self::Hip,
            "spine" | "abdomen" | "torso" | "chest" => Self::Spine,
            "neck" => Self::Neck,
            "head" => Self::Head,
            "thigh" | "upleg" | "upperleg" | "femur" => Self::Thigh,
            "shin" | "lowleg" | "lowerleg" | "calf" | "tibia" | "knee" => Self::Shin,
            "foot" | "ankle" => Self::Foot,
            "toe" | "toes" | "ball" => Self::Toe,
            "leg" => Self::Leg,
            "clavicle" | "collar" => Self::Clavicle,
            "shoulder" => Self::Shoulder,
            "upperarm" | "uparm" | "humerus" | "shldr" => Self::UpperArm,
            "forearm" | "lowarm" | "lowerarm" | "elbow" | "radius" => Self::Forearm,
            "hand" | "wrist" => Self::Hand,
            "arm" => Self::Arm,
            "metacarpal" | "inhand" => Self::Palm,
            "thumb" => Self::Thumb,
            "index" => Self::Index,
            "middle" | "mid" => Self::Middle,
            "ring" => Self::Ring,
            "pinky" | "little" => Self::Little,
            "hipjoint" | "fingers" | "eye" => Self::Paired,
            "ik" | "fk" | "mch" | "org" | "ctrl" | "control" | "pole" | "target" | "twist" | "roll" | "dum" | "end" => {
                Self::Control
            }
            _ => return None,
        })
    }

    fn can_have_side(self) -> bool {
        !matches!(self, Self::Pelvis | Self::Spine | Self::Neck | Self::Head | Self::Control)
    }

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// What one node's name says.
#[derive(Clone, Copy)]
struct Label {
    side: Option<Side>,
    /// A set of [`Word`]s, by their bits.
    words: u32,
    /// It has joints, and is no control or helper.
    can_be_bone: bool,
}

impl Label {
    fn read(node: &Node) -> Self {
        let name = last_segment(node.part_name(), &[':', '|']);
        // In `larm/hand`, the side comes from the whole path and the words come from its end.
        let own_name = last_segment(name, &['/']);
        let side = side_in(name);

        let mut words = 0;
        let mut previous = String::new();
        for text in split_words(own_name) {
            let text = split_side(&text).map_or(text.as_str(), |(_, rest)| rest);
            previous.push_str(text);
            for word in [Word::of(text), Word::of(&previous)].into_iter().flatten() {
                words |= word.bit();
            }
            text.clone_into(&mut previous);
        }
        let can_be_bone = !node.is_helper && node.joints().next().is_some() && words & Word::Control.bit() == 0;
        Self { side, words, can_be_bone }
    }
}

/// What the name of each node of a rig says.
pub struct Labels(Vec<Label>);

impl Labels {
    pub fn read(rig: &Rig) -> Self {
        let file_states_parts = rig.nodes().iter().any(|node| node.body_part.is_some());
        let mut labels = Vec::with_capacity(rig.nodes().len());
        for node in rig.nodes() {
            let mut label = Label::read(node);
            if file_states_parts && node.body_part.is_none() {
                label.can_be_bone = false;
            }
            labels.push(label);
        }
        Self(labels)
    }

    /// The side that the node's own name gives.
    pub fn side(&self, node: usize) -> Option<Side> {
        self.0[node].side
    }

    /// Whether the name has any of `words`.
    pub fn has(&self, node: usize, words: &[Word]) -> bool {
        words.iter().any(|word| self.0[node].words & word.bit() != 0)
    }

    /// Whether the node is a bone, on exactly this side, whose name has any of `words`.
    pub fn is_bone(&self, node: usize, side: Option<Side>, words: &[Word]) -> bool {
        self.0[node].can_be_bone && self.side(node) == side && self.has(node, words)
    }
}

/// The names that the right twin of a left node may have, the likeliest first. All are in lower case.
pub fn right_names(left_name: &str) -> impl Iterator<Item = String> {
    /// Keeps a very long name from costing the square of its length.
    const MOST_LETTERS_TRIED: usize = 64;
    let letters = left_name.match_indices('l').take(MOST_LETTERS_TRIED);
    let by_letter = letters.map(|(at, _)| format!("{}r{}", &left_name[..at], &left_name[at + 1..]));
    std::iter::once(left_name.replace("left", "right")).chain(by_letter)
}

/// The name of the twin of a node or a joint whose name has a side, such as `right_leg` for `left_leg`.
pub fn opposite_name(name: &str) -> Option<String> {
    const PAIRS: [(&str, &str); 5] = [("left", "right"), ("Left", "Right"), ("LEFT", "RIGHT"), ("l", "r"), ("L", "R")];
    let side = side_in(name)?;
    for (left, right) in PAIRS {
        let (own, other) = if side == Side::Left { (left, right) } else { (right, left) };
        for (at, _) in name.match_indices(own) {
            let swapped = format!("{}{other}{}", &name[..at], &name[at + own.len()..]);
            if side_in(&swapped).is_some_and(|new| new != side) {
                return Some(swapped);
            }
        }
    }
    None
}

fn last_segment<'a>(name: &'a str, separators: &[char]) -> &'a str {
    name.rsplit(separators).next().unwrap_or(name)
}

/// The side that a name such as `LeftArm`, `lShldr`, `foot.R` or `rfemur` gives.
fn side_in(name: &str) -> Option<Side> {
    // A letter and a number, such as the vertebra `L1`, name no side.
    if name.get(1..).is_some_and(|rest| rest.parse::<u32>().is_ok()) {
        return None;
    }
    split_words(name).iter().find_map(|word| split_side(word).map(|(side, _)| side))
}

/// The side that a lower-case word starts with, and the rest of the word.
fn split_side(word: &str) -> Option<(Side, &str)> {
    // The front, rear and hind legs of a four-legged robot.
    match word {
        "fl" | "rl" | "hl" | "lf" | "lh" => return Some((Side::Left, "")),
        "fr" | "rr" | "hr" | "rf" | "rh" => return Some((Side::Right, "")),
        _ => {}
    }
    for (side, whole_word, initial) in [(Side::Left, "left", 'l'), (Side::Right, "right", 'r')] {
        if let Some(rest) = word.strip_prefix(whole_word) {
            return Some((side, rest));
        }
        if let Some(rest) = word.strip_prefix(initial)
            && (rest.is_empty() || Word::of(rest).is_some_and(Word::can_have_side))
        {
            return Some((side, rest));
        }
    }
    None
}

/// Splits a name into lower-case words at punctuation, digits and changes of case: `LHipJoint` is l, hip, joint.
fn split_words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|letter: char| !letter.is_alphabetic()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        let mut follows_lower_case = false;
        let mut letters = run.char_indices().peekable();
        while let Some((at, letter)) = letters.next() {
            let precedes_lower_case = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            if at > 0 && letter.is_uppercase() && (follows_lower_case || precedes_lower_case) {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
            follows_lower_case = letter.is_lowercase();
        }
        words.push(run[start..].to_lowercase());
    }
    words
}
