//! Finds the bones of a person's arms and legs by their names.

use std::collections::BTreeMap;

use super::names::{Labels, Word};
use super::{BodyPart, LimbKind, Side};
use crate::rig::{Rig, Step};

/// The most nodes from one bone of a limb to the next, helpers included.
const MOST_NODES_BETWEEN_BONES: usize = 6;
/// A foot with this many children has separate toes, and no one of them stands for all.
const SEPARATE_TOES: usize = 4;
const MOST_FINGER_JOINTS: usize = 4;
const FINGERS: [Word; 5] = [Word::Thumb, Word::Index, Word::Middle, Word::Ring, Word::Little];

/// How the three main bones of an arm or a leg are named.
struct LimbWords {
    upper: Word,
    lower: Word,
    end: Word,
    /// The word for the whole limb, which a rig may use for any of its bones.
    whole: Word,
    /// The word for its socket, which a rig may use for the upper bone.
    socket: Word,
}

const LEG: LimbWords =
    LimbWords { upper: Word::Thigh, lower: Word::Shin, end: Word::Foot, whole: Word::Leg, socket: Word::Hip };
const ARM: LimbWords = LimbWords {
    upper: Word::UpperArm,
    lower: Word::Forearm,
    end: Word::Hand,
    whole: Word::Arm,
    socket: Word::Shoulder,
};

/// The node of each bone that was found.
#[derive(Debug, Clone)]
pub struct Bones(BTreeMap<(Side, BodyPart), usize>);

impl Bones {
    pub fn find(rig: &Rig, labels: &Labels) -> Self {
        let mut bones = BTreeMap::new();
        for side in Side::BOTH {
            let search = Search { rig, labels, side };
            for (part, node) in search.leg().into_iter().chain(search.arm()) {
                bones.insert((side, part), node);
            }
        }
        let mut bones = Self(bones);
        for side in Side::BOTH {
            // The tip of a shin stands in for a foot only where the rig has none.
            let is_stand_in = bones.get(side, BodyPart::Foot).is_some_and(|end| !labels.has(end, &[Word::Foot]));
            if is_stand_in && bones.loose_foot(rig, labels, side).is_some() {
                bones.0.remove(&(side, BodyPart::Foot));
            }
        }
        bones
    }

    pub fn get(&self, side: Side, part: BodyPart) -> Option<usize> {
        self.0.get(&(side, part)).copied()
    }

    pub fn pair(&self, part: BodyPart) -> Option<[usize; 2]> {
        Some([self.get(Side::Left, part)?, self.get(Side::Right, part)?])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Side, BodyPart, usize)> + '_ {
        self.0.iter().map(|(&(side, part), &node)| (side, part, node))
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.values().copied()
    }

    /// A foot that can be moved by itself, and hangs beside the leg that it ends.
    pub fn loose_foot(&self, rig: &Rig, labels: &Labels, side: Side) -> Option<usize> {
        let leg = rig.subtree(self.get(side, BodyPart::Shin)?);
        let is_foot = |node: usize| labels.side(node) == Some(side) && labels.has(node, &[Word::Foot]);
        (0..rig.nodes().len())
            .find(|&node| is_foot(node) && !leg.contains(&node) && rig.nodes()[node].has_free_position())
    }

    /// What the limb that starts at `root` is, and its foot or hand.
    pub fn kind_and_end(&self, rig: &Rig, labels: &Labels, root: usize) -> (LimbKind, Option<usize>) {
        let limb = rig.subtree(root);
        for (kind, words, end_part) in [(LimbKind::Leg, LEG, BodyPart::Foot), (LimbKind::Arm, ARM, BodyPart::Hand)] {
            let is_evidence = |node: usize| {
                labels.has(node, &[words.upper, words.lower, words.end, words.whole])
                    && !labels.has(node, &[Word::Control])
            };
            // A foot that hangs beside a person's leg, and not from it, is the target of that leg's solver.
            let is_loose_end = !self.is_empty() && labels.has(root, &[words.end]);
            if is_loose_end || !limb.clone().any(is_evidence) {
                continue;
            }
            let mut end_bones = Side::BOTH.into_iter().filter_map(|side| self.get(side, end_part));
            let end_bone = end_bones.find(|node| limb.contains(node));
            return (kind, end_bone.or_else(|| named_end(rig, labels, root, words.end)));
        }
        (LimbKind::Other, None)
    }
}

/// The foot or the hand of a limb that has no bones. A robot's ankle is a row of hinges, and the last carries the foot.
fn named_end(rig: &Rig, labels: &Labels, root: usize, word: Word) -> Option<usize> {
    let mut end = rig.subtree(root).find(|&node| labels.has(node, &[word]))?;
    loop {
        let mut hinges = rig.children(end).filter(|&child| turn_count(rig, child) == 1);
        match (hinges.next(), hinges.next()) {
            (Some(only), None) if labels.has(only, &[word]) => end = only,
            _ => return Some(end),
        }
    }
}

/// The number of joints that turn a node: 1 for a hinge, and 3 for a ball.
pub fn turn_count(rig: &Rig, node: usize) -> usize {
    let drives = rig.nodes()[node].steps.iter().filter_map(Step::drive);
    drives.filter(|drive| drive.is_turn()).map(|drive| drive.joints().len()).sum()
}

/// A search among the bones of one side.
struct Search<'a> {
    rig: &'a Rig,
    labels: &'a Labels,
    side: Side,
}

impl Search<'_> {
    fn is(&self, node: usize, words: &[Word]) -> bool {
        self.labels.is_bone(node, Some(self.side), words)
    }

    fn all(&self, word: Word) -> impl Iterator<Item = usize> {
        (0..self.rig.nodes().len()).filter(move |&node| self.is(node, &[word]))
    }

    /// The near ancestors of `node` that have one of `words`, nearest first.
    fn above(&self, node: usize, words: &[Word]) -> impl Iterator<Item = usize> {
        let ancestors = self.rig.lineage(node).skip(1).take(MOST_NODES_BETWEEN_BONES);
        ancestors.filter(move |&ancestor| self.is(ancestor, words))
    }

    fn below(&self, node: usize, word: Word) -> impl Iterator<Item = usize> {
        self.rig.subtree(node).skip(1).filter(move |&descendant| self.is(descendant, &[word]))
    }

    /// The upper bone, the lower bone and, if there is one, the end. It is empty if there is no such limb.
    fn main_bones(&self, words: &LimbWords) -> Vec<usize> {
        // The search starts at the lower bone, whose name is the least often vague.
        let above_an_end = self.all(words.end).filter_map(|end| self.above(end, &[words.whole]).next());
        // Some rigs only number the bones of a limb.
        let second_numbered = self.all(words.whole).skip(1).take(1);
        let mut candidates = self.all(words.lower).chain(above_an_end).chain(second_numbered);
        let found = candidates.find_map(|lower| Some((self.upper_bone(words, lower)?, lower)));
        let Some((upper, lower)) = found else { return Vec::new() };
        // A robot's hip or shoulder is a row of hinges, and no one of them can take a limb's whole turn.
        if turn_count(self.rig, upper) == 1 {
            return Vec::new();
        }
        let mut bones = vec![upper, lower];
        bones.extend(self.end_bone(words, lower));
        bones
    }

    fn upper_bone(&self, words: &LimbWords, lower: usize) -> Option<usize> {
        self.above(lower, &[words.upper])
            .last()
            .or_else(|| self.above(lower, &[words.whole]).next())
            .or_else(|| self.above(lower, &[words.socket]).next())
    }

    fn end_bone(&self, words: &LimbWords, lower: usize) -> Option<usize> {
        // ASF's wrist only twists, halfway down the forearm, so the bone after it is the better hand.
        let bends = self.below(lower, words.end).take(2).find(|&end| turn_count(self.rig, end) >= 2);
        bends.or_else(|| self.below(lower, words.end).next()).or_else(|| self.below(lower, words.whole).next())
    }

    fn leg(&self) -> Vec<(BodyPart, usize)> {
        let main_bones = self.main_bones(&LEG);
        let mut bones: Vec<_> = BodyPart::LEG.into_iter().zip(main_bones.iter().copied()).collect();
        if let [_, _, foot] = main_bones[..]
            && self.rig.children(foot).count() < SEPARATE_TOES
            && let Some(toes) = self.below(foot, Word::Toe).chain(self.below(foot, Word::Foot)).next()
        {
            bones.push((BodyPart::Toes, toes));
        }
        bones
    }

    fn arm(&self) -> Vec<(BodyPart, usize)> {
        let main_bones = self.main_bones(&ARM);
        let mut bones: Vec<_> = BodyPart::ARM.into_iter().zip(main_bones.iter().copied()).collect();
        if let [_, _, hand] = main_bones[..] {
            for (finger, word) in FINGERS.into_iter().enumerate() {
                // The thumb's metacarpal moves freely, so it counts as the thumb's first joint.
                let joints =
                    self.below(hand, word).filter(|&node| word == Word::Thumb || !self.is(node, &[Word::Palm]));
                for (joint, node) in joints.take(MOST_FINGER_JOINTS).enumerate() {
                    bones.push((BodyPart::Finger { finger, joint }, node));
                }
            }
        }
        if let Some(&upper_arm) = main_bones.first()
            && let Some(clavicle) = self.above(upper_arm, &[Word::Clavicle, Word::Shoulder]).last()
        {
            bones.push((BodyPart::Clavicle, clavicle));
        }
        bones
    }
}
