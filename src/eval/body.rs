//! Finds the parts of a person in a rig: the limbs by the words in their names, and the trunk by where they hang.

use std::collections::HashMap;

use crate::rig::{Rig, Side, name_words};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BodyPart {
    Thigh,
    Shin,
    Foot,
    Toes,
    Clavicle,
    UpperArm,
    Forearm,
    Hand,
    Finger { finger: usize, joint: usize },
}

pub struct Limb {
    pub parts: [BodyPart; 3],
    /// The words that can only mean each of those parts.
    words: [&'static [&'static str]; 3],
    /// Words that mean one bone in some rigs and the next in others: the limb's own, and that of its socket.
    vague: [&'static str; 2],
}

pub const LEG: Limb = Limb {
    parts: [BodyPart::Thigh, BodyPart::Shin, BodyPart::Foot],
    words: [
        &["thigh", "upleg", "upperleg", "femur"],
        &["shin", "lowleg", "lowerleg", "calf", "tibia", "knee"],
        &["foot", "ankle"],
    ],
    vague: ["leg", "hip"],
};
pub const ARM: Limb = Limb {
    parts: [BodyPart::UpperArm, BodyPart::Forearm, BodyPart::Hand],
    words: [
        &["upperarm", "uparm", "humerus", "shldr"],
        &["forearm", "lowarm", "lowerarm", "elbow", "radius"],
        &["hand", "wrist"],
    ],
    vague: ["arm", "shoulder"],
};
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["pinky", "little"]];
/// Controls and helpers are named after the bones that they serve.
const NO_BONES: [&str; 12] =
    ["ik", "fk", "mch", "org", "ctrl", "control", "pole", "target", "twist", "roll", "dum", "end"];
/// The most nodes from one part of a limb to the next, helpers included.
const REACH: usize = 6;

#[derive(Default)]
pub struct Body {
    pub limbs: HashMap<(Side, BodyPart), usize>,
    /// The node that the legs and the spine hang from.
    pub hips: Option<usize>,
    /// From above the hips to the chest.
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub head: Option<usize>,
}

impl Body {
    pub fn of(rig: &Rig) -> Self {
        let (mut body, labels) = (Self::default(), Labels::new(rig));
        for side in [Side::Left, Side::Right] {
            let found = labels.leg(side).into_iter().chain(labels.arm(side)).flatten();
            body.limbs.extend(found.map(|(part, node)| ((side, part), node)));
        }
        body.find_trunk(&labels);
        body
    }

    pub fn get(&self, side: Side, part: BodyPart) -> Option<usize> {
        self.limbs.get(&(side, part)).copied()
    }

    /// The left one and the right one.
    pub fn both(&self, part: BodyPart) -> Option<[usize; 2]> {
        Some([self.get(Side::Left, part)?, self.get(Side::Right, part)?])
    }

    pub fn chest(&self) -> Option<usize> {
        self.spine.last().copied().or(self.hips)
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.limbs.values().chain(&self.hips).chain(&self.spine).chain(&self.neck).chain(&self.head).copied()
    }

    fn find_trunk(&mut self, labels: &Labels) -> Option<()> {
        let rig = labels.rig;
        let fork = |[a, b]: [usize; 2]| rig.lineage(a).find(|&above| rig.subtree(above).contains(&b));
        let named_hips =
            |node: usize| rig.lineage(node).find(|&above| labels.is(above, None, &["hips", "hip", "pelvis"]));
        let shoulders = self.both(BodyPart::UpperArm).and_then(fork);
        let thighs = [Side::Left, Side::Right].into_iter().filter_map(|side| self.get(side, BodyPart::Thigh));
        let mut bases = thighs.filter_map(|thigh| rig.nodes()[thigh].parent);
        self.hips = match bases.next() {
            Some(first) => {
                let lowest = bases.chain(shoulders).try_fold(first, |a, b| fork([a, b]))?;
                named_hips(lowest).or(Some(lowest))
            }
            None => named_hips(shoulders?),
        };

        let (hips, shoulders) = (self.hips?, shoulders?);
        let named_head = |within: usize| rig.subtree(within).skip(1).find(|&node| labels.is(node, None, &["head"]));
        let leads_to_an_arm = |node: usize| self.limbs.values().any(|part| rig.subtree(node).contains(part));
        let stalks =
            |node| rig.children(node).filter(|&child| labels.all[child].0.is_none() && !leads_to_an_arm(child));
        let unnamed_head = || {
            let neck = stalks(shoulders).max_by_key(|&child| rig.subtree(child).len());
            let next = |&node: &usize| stalks(node).find(|&child| labels.turns(child) > 0 && stalks(node).count() == 1);
            std::iter::successors(neck, next).take(3).last()
        };
        let head = rig.lineage(shoulders).take(2).find_map(named_head).filter(|&head| !leads_to_an_arm(head));
        self.head = head.or_else(unnamed_head);
        let chest = self.head.and_then(|head| fork([shoulders, head])).unwrap_or(shoulders);
        let between = |low: usize, high: usize| {
            let chain = rig.lineage(high).take_while(|&node| rig.depth(node) > rig.depth(low));
            let mut chain: Vec<usize> = chain.filter(|&node| labels.turns(node) > 0).take(64).collect();
            chain.reverse();
            chain
        };
        self.spine = between(hips, chest);
        self.neck = between(chest, rig.nodes()[self.head?].parent?);
        Some(())
    }
}

/// For each node, whether it is part of the person and no prop. Nothing for a rig that has no two feet.
pub fn nodes_of_body(rig: &Rig) -> Option<Vec<bool>> {
    /// Larger rigs are crowds or machines, and their names take long to read.
    const MOST_NODES: usize = 5000;
    if rig.nodes().len() > MOST_NODES {
        return None;
    }
    let body = Body::of(rig);
    let mut is_body = vec![false; rig.nodes().len()];
    for foot in body.both(BodyPart::Foot)? {
        is_body[rig.subtree(foot)].fill(true);
    }
    for part in body.nodes() {
        for node in rig.lineage(part).take_while(|&node| node == part || body.hips.is_none_or(|hips| node > hips)) {
            is_body[node] = true;
        }
    }
    Some(is_body)
}

struct Labels<'a> {
    rig: &'a Rig,
    /// For each node that may be a bone, its side, its words, and each two of those run together.
    all: Vec<(Option<Side>, Vec<String>)>,
}

impl<'a> Labels<'a> {
    fn new(rig: &'a Rig) -> Self {
        let states_parts = rig.nodes().iter().any(|node| node.body_part.is_some());
        let label = |node: &crate::rig::Node| {
            let name = if states_parts { node.body_part.as_deref().unwrap_or_default() } else { &node.name };
            let side = Side::of_name(name.rsplit([':', '|']).next().unwrap_or(name));
            let bare = |word: String| match Side::of_name(&word).map(Side::word) {
                Some(side) => word.strip_prefix(side).or(word.get(1..)).unwrap_or_default().to_owned(),
                None => word,
            };
            let own = name.rsplit([':', '|', '/']).next().unwrap_or(name);
            let mut words: Vec<String> = name_words(own).into_iter().map(bare).collect();
            if node.is_helper || node.joints().next().is_none() || words.iter().any(|word| NO_BONES.contains(&&**word))
            {
                words.clear();
            }
            words.extend(words.windows(2).map(<[String]>::concat).collect::<Vec<_>>());
            (side, words)
        };
        Self { rig, all: rig.nodes().iter().map(label).collect() }
    }

    fn is(&self, node: usize, side: Option<Side>, words: &[&str]) -> bool {
        self.all[node].0 == side && self.all[node].1.iter().any(|word| words.contains(&&**word))
    }

    fn turns(&self, node: usize) -> usize {
        let drives = self.rig.nodes()[node].steps.iter().filter_map(|step| step.drive());
        drives.filter(|drive| drive.is_turn()).map(|drive| drive.joints().len()).sum()
    }

    /// Nearest first.
    fn above(&self, node: usize, side: Side, words: &[&str]) -> impl Iterator<Item = usize> {
        self.rig.lineage(node).skip(1).take(REACH).filter(move |&above| self.is(above, Some(side), words))
    }

    fn below(&self, node: usize, side: Side, words: &[&str]) -> impl Iterator<Item = usize> {
        self.rig.subtree(node).skip(1).filter(move |&below| self.is(below, Some(side), words))
    }

    fn limb(&self, limb: &Limb, side: Side) -> Option<Vec<(BodyPart, usize)>> {
        let [upper_words, lower_words, end_words] = limb.words;
        let named = |words| (0..self.all.len()).filter(move |&node| self.is(node, Some(side), words));
        let above_an_end = named(end_words).filter_map(|end| self.above(end, side, &limb.vague[..1]).next());
        let with_upper = |lower: usize| {
            let vague = || limb.vague.iter().find_map(|word| self.above(lower, side, &[word]).next());
            Some([self.above(lower, side, upper_words).last().or_else(vague)?, lower])
        };
        // Some rigs only number the bones of a limb.
        let numbered = named(&limb.vague[..1]).skip(1).take(1);
        let [upper, lower] = named(lower_words).chain(above_an_end).chain(numbered).find_map(with_upper)?;
        // A robot's hip or shoulder is a row of hinges, and no one of them can take a limb's whole turn.
        if self.turns(upper) == 1 {
            return None;
        }
        // ASF's wrist only twists, halfway down the forearm.
        let end = self.below(lower, side, end_words).take(2).min_by_key(|&end| self.turns(end) < 2);
        let end = end.or_else(|| self.below(lower, side, &limb.vague[..1]).next());
        Some(limb.parts.into_iter().zip([upper, lower].into_iter().chain(end)).collect())
    }

    fn leg(&self, side: Side) -> Option<Vec<(BodyPart, usize)>> {
        let mut parts = self.limb(&LEG, side)?;
        if let Some(&(_, foot)) = parts.get(2) {
            let toes = self.below(foot, side, &["toe", "toes", "ball"]).chain(self.below(foot, side, &["foot"])).next();
            // One toe of five does not stand for them all.
            parts.extend(toes.filter(|_| self.rig.children(foot).count() < 4).map(|toes| (BodyPart::Toes, toes)));
        }
        Some(parts)
    }

    fn arm(&self, side: Side) -> Option<Vec<(BodyPart, usize)>> {
        let mut parts = self.limb(&ARM, side)?;
        if let Some(&(_, hand)) = parts.get(2) {
            for (finger, words) in FINGERS.into_iter().enumerate() {
                let is_in_palm = |node: usize| finger > 0 && self.is(node, Some(side), &["metacarpal", "inhand"]);
                let joints = self.below(hand, side, words).filter(|&node| !is_in_palm(node)).take(4).enumerate();
                parts.extend(joints.map(|(joint, node)| (BodyPart::Finger { finger, joint }, node)));
            }
        }
        let clavicle = self.above(parts[0].1, side, &["clavicle", "collar", "shoulder"]).last();
        parts.extend(clavicle.map(|node| (BodyPart::Clavicle, node)));
        Some(parts)
    }
}
