//! Finds the hips, the spine, the neck and the head from where the limbs hang.

use super::bones::{Bones, turn_count};
use super::names::{Labels, Word};
use super::{BodyPart, Limb, Side};
use crate::rig::Rig;

/// The most nodes that are kept of a spine or a neck. Matching two of them costs the square of this.
const LONGEST_CHAIN: usize = 64;
/// A head with no telling name is at most this many nodes above the shoulders.
const MOST_NODES_TO_HEAD: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Trunk {
    pub hips: Option<usize>,
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub head: Option<usize>,
}

impl Trunk {
    pub fn find(rig: &Rig, labels: &Labels, bones: &Bones, limbs: &[Limb]) -> Self {
        let search = Search { rig, labels, bones };
        let shoulders = bones.pair(BodyPart::UpperArm).and_then(|[left, right]| search.common_ancestor(left, right));
        let hips = if bones.is_empty() { search.hips_by_limbs(limbs) } else { search.hips_by_bones(shoulders) };
        match (hips, shoulders) {
            (Some(hips), Some(shoulders)) => search.trunk_to_shoulders(hips, shoulders),
            (Some(hips), None) => search.trunk_to_last_limbs(hips, limbs),
            (None, _) => Self::default(),
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.hips.iter().chain(&self.spine).chain(&self.neck).chain(&self.head).copied()
    }
}

struct Search<'a> {
    rig: &'a Rig,
    labels: &'a Labels,
    bones: &'a Bones,
}

impl Search<'_> {
    fn parent(&self, node: usize) -> Option<usize> {
        self.rig.nodes()[node].parent
    }

    fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.rig.lineage(a).find(|&ancestor| self.rig.subtree(ancestor).contains(&b))
    }

    /// `node` or its nearest ancestor, if that is named as the hips.
    fn named_hips(&self, node: usize) -> Option<usize> {
        self.rig.lineage(node).find(|&ancestor| self.labels.is_bone(ancestor, None, &[Word::Pelvis, Word::Hip]))
    }

    /// `shoulders` is the node from which both arms hang.
    fn hips_by_bones(&self, shoulders: Option<usize>) -> Option<usize> {
        let thighs = Side::BOTH.into_iter().filter_map(|side| self.bones.get(side, BodyPart::Thigh));
        let mut sockets = thighs.filter_map(|thigh| self.parent(thigh));
        let Some(mut fork) = sockets.next() else { return self.named_hips(shoulders?) };
        for node in sockets.chain(shoulders) {
            fork = self.common_ancestor(fork, node)?;
        }
        Some(self.named_hips(fork).unwrap_or(fork))
    }

    /// The node from which all the limbs of the first figure hang. Cameras and cables are branches too, so only limbs
    /// with a side count, if there are several.
    fn hips_by_limbs(&self, limbs: &[Limb]) -> Option<usize> {
        let has_sides = limbs.iter().filter(|limb| limb.side.is_some()).count() >= 2;
        let mut roots = limbs.iter().filter(|limb| !has_sides || limb.side.is_some()).map(|limb| limb.root);
        let first = roots.next()?;
        let tree = self.rig.subtree(self.rig.lineage(first).last()?);
        let last = roots.rfind(|root| tree.contains(root))?;
        let fork = self.common_ancestor(first, last)?;
        Some(self.named_hips(fork).unwrap_or(fork))
    }

    /// The trunk of a person with two arms.
    fn trunk_to_shoulders(&self, hips: usize, shoulders: usize) -> Trunk {
        // The neck may hang beside the shoulders, from their parent.
        let named_head = self.rig.lineage(shoulders).take(2).find_map(|node| self.named_head(node));
        let head = named_head.filter(|&head| !self.leads_to_a_bone(head)).or_else(|| self.unnamed_head(shoulders));
        let chest = head.and_then(|head| self.common_ancestor(shoulders, head)).unwrap_or(shoulders);
        Trunk { hips: Some(hips), spine: self.chain(hips, chest), neck: self.neck(chest, head), head }
    }

    /// The trunk of any other figure. Its spine runs to the last node from which a limb with a side hangs.
    fn trunk_to_last_limbs(&self, hips: usize, limbs: &[Limb]) -> Trunk {
        let sockets = limbs.iter().filter(|limb| limb.side.is_some()).filter_map(|limb| self.parent(limb.root));
        let sockets = sockets.filter(|socket| self.rig.subtree(hips).contains(socket));
        let chest = sockets.max_by_key(|&socket| self.rig.depth(socket)).unwrap_or(hips);

        // An animal's or a robot's head is often rigid, so a node with no joints will do.
        let in_middle = || self.rig.subtree(hips).skip(1).filter(|&node| self.labels.side(node).is_none());
        let named = |word: Word| in_middle().find(|&node| self.labels.has(node, &[word]));
        let head = named(Word::Head).or_else(|| named(Word::Neck));
        let chest = head.and_then(|head| self.common_ancestor(chest, self.parent(head)?)).unwrap_or(chest);
        let mut neck = self.neck(chest, head);
        neck.retain(|&node| self.labels.has(node, &[Word::Neck]));
        Trunk { hips: Some(hips), spine: self.chain(hips, chest), neck, head }
    }

    fn named_head(&self, under: usize) -> Option<usize> {
        self.rig.subtree(under).skip(1).find(|&node| self.labels.is_bone(node, None, &[Word::Head]))
    }

    /// Follows the largest branch above the shoulders that is no arm, for as long as it is a single chain.
    fn unnamed_head(&self, shoulders: usize) -> Option<usize> {
        let mut head = self.middle_children(shoulders).max_by_key(|&child| self.rig.subtree(child).len())?;
        for _ in 1..MOST_NODES_TO_HEAD {
            let mut children = self.middle_children(head);
            match (children.next(), children.next()) {
                (Some(only), None) if turn_count(self.rig, only) > 0 => head = only,
                _ => break,
            }
        }
        Some(head)
    }

    fn middle_children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.rig.children(node).filter(|&child| self.labels.side(child).is_none() && !self.leads_to_a_bone(child))
    }

    fn leads_to_a_bone(&self, node: usize) -> bool {
        self.bones.nodes().any(|bone| self.rig.subtree(node).contains(&bone))
    }

    fn neck(&self, chest: usize, head: Option<usize>) -> Vec<usize> {
        match head.and_then(|head| self.parent(head)) {
            Some(top) => self.chain(chest, top),
            None => Vec::new(),
        }
    }

    /// The nodes that turn, from just above `base` up to and including `top`.
    fn chain(&self, base: usize, top: usize) -> Vec<usize> {
        let downward = self.rig.lineage(top).take_while(|&node| self.rig.depth(node) > self.rig.depth(base));
        let mut chain: Vec<usize> =
            downward.filter(|&node| turn_count(self.rig, node) > 0).take(LONGEST_CHAIN).collect();
        chain.reverse();
        chain
    }
}
