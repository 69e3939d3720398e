//! Pairs each node on the left with its twin on the right.

use std::collections::HashMap;

use glam::DVec3;

use super::Side;
use super::branches::Branches;
use super::names::{Labels, right_names};
use crate::rig::Rig;

/// Where left is in the usual conventions: glTF's and BVH's, that of robots, and Y up while facing +x.
const LEFTWARD: [DVec3; 3] = [DVec3::X, DVec3::Y, DVec3::NEG_Z];
/// How far a node may be from its twin's mirror image, as a share of the rig's size. Captured skeletons are uneven.
const TOLERANCE: f64 = 0.02;
/// The most jointed nodes that may be off the mirror and have no twin, for each pair. A hand's thumb is more.
const MOST_STRAYS_PER_PAIR: f64 = 0.2;
/// Only so many children of a node are compared, since that costs the square of their number.
const MOST_SIBLINGS: usize = 64;

/// For each node, the other one of its pair, or itself if it is in none.
pub fn twins(rig: &Rig, pairs: &[[usize; 2]]) -> Vec<usize> {
    let mut twins: Vec<usize> = (0..rig.nodes().len()).collect();
    for &[left, right] in pairs {
        twins[left] = right;
        twins[right] = left;
    }
    twins
}

/// Pairs of a left node and the right one whose name differs just in that word or letter.
pub fn pairs_by_name(rig: &Rig, labels: &Labels) -> Vec<[usize; 2]> {
    let on_side = |side: Side| {
        let nodes = (0..rig.nodes().len()).filter(move |&node| labels.side(node) == Some(side));
        nodes.map(|node| (rig.nodes()[node].part_name().to_lowercase(), node))
    };
    let mut rights: HashMap<String, usize> = HashMap::new();
    for (name, node) in on_side(Side::Right) {
        if let Some(pattern) = without_numbers(&name) {
            rights.insert(pattern, node);
        }
        rights.insert(name, node);
    }
    let twin_of = |name: &str| right_names(name).find_map(|right_name| rights.get(&right_name).copied());

    let mut pairs = Vec::new();
    for (name, left) in on_side(Side::Left) {
        if let Some(right) = twin_of(&name) {
            pairs.push([left, right]);
        } else if let Some(pattern) = without_numbers(&name)
            && let Some(right) = twin_of(&pattern)
            && rig.depth(right) == rig.depth(left)
        {
            pairs.push([left, right]);
        }
    }
    pairs
}

/// `leftarm_07` as `leftarm_#`, since some exporters give each name a number of its own. `None` if it has none.
fn without_numbers(name: &str) -> Option<String> {
    let words: Vec<&str> =
        name.split(['_', '-']).map(|word| if word.parse::<u32>().is_ok() { "#" } else { word }).collect();
    if words.contains(&"#") { Some(words.join("_")) } else { None }
}

/// Pairs of nodes that are mirror images at rest. There are none unless the figure is symmetric as a whole.
pub fn pairs_by_shape(rig: &Rig, positions: &[DVec3], branches: &Branches) -> Vec<[usize; 2]> {
    let mut best: Vec<[usize; 2]> = Vec::new();
    let mut best_width = 0.0;
    for leftward in LEFTWARD {
        let search = Search { rig, positions, leftward, tolerance: TOLERANCE * branches.size };
        let pairs = search.pairs();
        if !pairs.iter().any(|&[left, _]| branches.is_major(left)) || !search.is_whole(&pairs) {
            continue;
        }
        // Four straight legs mirror from front to back as well. A body is longer than it is wide.
        let width: f64 = pairs.iter().map(|&[left, right]| positions[left].distance(positions[right])).sum();
        if pairs.len() > best.len() || (pairs.len() == best.len() && width < best_width) {
            best = pairs;
            best_width = width;
        }
    }
    best
}

/// A search for twins in a mirror that is square to `leftward`.
struct Search<'a> {
    rig: &'a Rig,
    positions: &'a [DVec3],
    leftward: DVec3,
    /// In the file's units.
    tolerance: f64,
}

impl Search<'_> {
    /// How far `node` is to the left of `middle`.
    fn offset(&self, middle: usize, node: usize) -> f64 {
        (self.positions[node] - self.positions[middle]).dot(self.leftward)
    }

    /// The nodes of all sibling subtrees that mirror each other about their parent, the outermost first.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        let mut is_paired = vec![false; self.positions.len()];
        for parent in 0..self.positions.len() {
            if is_paired[parent] || self.rig.children(parent).nth(1).is_none() {
                continue;
            }
            let siblings = || self.rig.children(parent).take(MOST_SIBLINGS);
            for left in siblings() {
                for right in siblings() {
                    if left == right || is_paired[left] || is_paired[right] || !self.are_twins(parent, left, right) {
                        continue;
                    }
                    is_paired[self.rig.subtree(left)].fill(true);
                    is_paired[self.rig.subtree(right)].fill(true);
                    pairs.extend(self.rig.subtree(left).zip(self.rig.subtree(right)).map(<[usize; 2]>::from));
                }
            }
        }
        pairs
    }

    /// Whether two subtrees of `parent` are mirror images node for node, with the first on the left.
    fn are_twins(&self, parent: usize, left: usize, right: usize) -> bool {
        let (lefts, rights) = (self.rig.subtree(left), self.rig.subtree(right));
        if lefts.len() != rights.len() {
            return false;
        }
        let mirrors = |(left, right): (usize, usize)| {
            let image = self.positions[left] - 2.0 * self.offset(parent, left) * self.leftward;
            self.rig.depth(left) == self.rig.depth(right) && image.distance(self.positions[right]) <= self.tolerance
        };
        if !lefts.clone().zip(rights).all(mirrors) {
            return false;
        }
        let mean_offset = lefts.clone().map(|node| self.offset(parent, node)).sum::<f64>() / lefts.len() as f64;
        mean_offset > self.tolerance
    }

    /// Whether nearly all else that hangs with the first pair lies in the mirror.
    fn is_whole(&self, pairs: &[[usize; 2]]) -> bool {
        let Some(middle) = pairs.first().and_then(|&[left, _]| self.rig.nodes()[left].parent) else { return false };
        let mut is_paired = vec![false; self.positions.len()];
        for &node in pairs.as_flattened() {
            is_paired[node] = true;
        }
        let is_stray = |node: usize| {
            let is_jointed = self.rig.nodes()[node].joints().next().is_some();
            is_jointed && !is_paired[node] && self.offset(middle, node).abs() > self.tolerance
        };
        let strays = self.rig.subtree(middle).filter(|&node| is_stray(node)).count();
        strays as f64 <= MOST_STRAYS_PER_PAIR * pairs.len() as f64
    }
}
