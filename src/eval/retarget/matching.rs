//! Which node of one rig stands for which of another. Each function gives, for each node of the target, a node of
//! the source or `None`.

use std::collections::{HashMap, HashSet};

use super::resting_rig::{RestingRig, midpoint};
use crate::rig::{Body, BodyPart, BoneMap, Rig, Side};

/// For each node of `target`, the one of `source` that is the same joint.
pub fn match_nodes(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let namesakes = by_name(source, target);
    if names_suffice(source.body(), target.body(), &namesakes) {
        return namesakes;
    }
    with_namesakes(source, target, by_landmark(source, target), &namesakes)
}

/// Without its namespace, case and punctuation: `mixamorig:Left_Arm` is `leftarm`.
fn bare_name(name: &str) -> String {
    let lower_case = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    // Some exporters drop the colon after Mixamo's numbered namespace.
    let own_name = match lower_case.strip_prefix("mixamorig") {
        Some(rest) => rest.trim_start_matches(|letter: char| letter.is_ascii_digit()),
        None => &lower_case,
    };
    own_name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Each node's namesake. One that is spelt otherwise must hang from the match of the node above.
pub fn by_name(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let mut by_exact_name: HashMap<&str, usize> = HashMap::new();
    let mut by_bare_name: HashMap<String, usize> = HashMap::new();
    for (index, node) in source.nodes().iter().enumerate() {
        by_exact_name.insert(&node.name, index);
        by_bare_name.entry(bare_name(&node.name)).or_insert(index);
    }
    let states_parts = |rig: &Rig| rig.nodes().iter().any(|node| node.body_part.is_some());
    let both_state_parts = states_parts(source) && states_parts(target);

    let mut matches = Vec::new();
    // For each node, the match of the nearest node at or above it that has one.
    let mut nearest_matches: Vec<Option<usize>> = Vec::new();
    for node in target.nodes() {
        let above = node.parent.and_then(|parent| nearest_matches[parent]);
        let mut namesake = by_exact_name.get(node.name.as_str()).copied();
        if namesake.is_none()
            && let Some(&similar) = by_bare_name.get(&bare_name(&node.name))
            && above.is_none_or(|above| similar != above && source.subtree(above).contains(&similar))
        {
            namesake = Some(similar);
        }
        // Where both files state their parts, names such as `node5` say nothing against that.
        if both_state_parts && namesake.is_some_and(|found| source.nodes()[found].body_part != node.body_part) {
            namesake = None;
        }
        matches.push(namesake);
        nearest_matches.push(namesake.or(above));
    }
    matches
}

/// Whether the names alone will do: one rig is no person, or every landmark of both has a namesake in the other.
pub fn names_suffice(source: &Body, target: &Body, namesakes: &[Option<usize>]) -> bool {
    if !source.has_bones() || !target.has_bones() {
        return true;
    }
    let matched_sources: HashSet<usize> = namesakes.iter().flatten().copied().collect();
    target.landmarks().all(|node| namesakes[node].is_some())
        && source.landmarks().all(|node| matched_sources.contains(&node))
}

/// The bones of the limbs, the hips and the head, which are the same joints in any two people.
fn by_landmark(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let mut matches = vec![None; target.nodes().len()];
    for (side, part, node) in target.body().bones() {
        matches[node] = source.body().bone(side, part);
    }
    for side in Side::BOTH {
        if let Some(ankle) = target.body().ankle(side) {
            matches[ankle] = source.body().ankle(side);
        }
    }
    if let Some(hips) = target.body().hips() {
        matches[hips] = source.body().hips();
    }
    if let Some(head) = target.body().head() {
        matches[head] = source.body().head();
    }
    matches
}

/// The same part of the source's body. Two bones of a spine may have the same one.
pub fn by_part(source: &RestingRig, target: &RestingRig) -> Vec<Option<usize>> {
    let mut matches = by_landmark(source.rig, target.rig);
    let source_shoulders = source.body.bone_pair(BodyPart::UpperArm);
    let source_chest = if source_shoulders.is_some() { source.body.chest() } else { None };
    // What the source lacks goes with the part that it hangs from. Its own rest angles may mean nothing.
    for clavicle in target.body.bone_pair(BodyPart::Clavicle).into_iter().flatten() {
        matches[clavicle] = matches[clavicle].or(source_chest);
    }
    if let (Some(source_top), Some(target_top)) = (source_shoulders, target.body.bone_pair(BodyPart::UpperArm)) {
        let source_spine = MeasuredChain::new(source, source.body.spine(), source_top);
        let target_spine = MeasuredChain::new(target, target.body.spine(), target_top);
        match_chains(&source_spine, &target_spine, source_chest, &mut matches);
    }
    if let (Some(source_head), Some(target_head)) = (source.body.head(), target.body.head()) {
        let source_neck = MeasuredChain::new(source, source.body.neck(), [source_head; 2]);
        let target_neck = MeasuredChain::new(target, target.body.neck(), [target_head; 2]);
        match_chains(&source_neck, &target_neck, source_chest, &mut matches);
    }
    matches
}

/// A spine or a neck.
struct MeasuredChain<'a> {
    nodes: &'a [usize],
    /// How far along the chain each node is, from 0, and then 1 for its end.
    shares: Vec<f64>,
}

impl<'a> MeasuredChain<'a> {
    /// The chain ends halfway between the two nodes of `top`.
    fn new(rig: &RestingRig, nodes: &'a [usize], top: [usize; 2]) -> Self {
        /// In metres. It keeps a chain of no length from dividing by zero.
        const SHORTEST_CHAIN: f64 = 1e-12;
        let mut points: Vec<_> = nodes.iter().map(|&node| rig.rest[node].translation).collect();
        points.push(midpoint(&rig.rest, top));
        let mut length = 0.0;
        let mut distances = vec![length];
        for pair in points.windows(2) {
            length += pair[0].distance(pair[1]);
            distances.push(length);
        }
        Self { nodes, shares: distances.iter().map(|distance| distance / length.max(SHORTEST_CHAIN)).collect() }
    }

    /// The node whose bone holds the point this share of the way along. `None` if the chain is empty.
    fn node_at(&self, share: f64) -> Option<usize> {
        let passed = self.shares.iter().skip(1).take_while(|&&end| end < share).count();
        self.nodes.get(passed).or(self.nodes.last()).copied()
    }
}

/// Matches each node of the target's chain. If the source's is empty, they go with `fallback`.
fn match_chains(
    source: &MeasuredChain,
    target: &MeasuredChain,
    fallback: Option<usize>,
    matches: &mut [Option<usize>],
) {
    for (index, &node) in target.nodes.iter().enumerate() {
        if source.nodes.len() == target.nodes.len() {
            matches[node] = Some(source.nodes[index]);
            continue;
        }
        // Each bone goes with the one at its middle, and the last with the last, which carries what is above.
        let is_last = index > 0 && index + 1 == target.nodes.len();
        let share = if is_last { 1.0 } else { target.shares[index].midpoint(target.shares[index + 1]) };
        matches[node] = source.node_at(share).or(fallback);
    }
}

/// Adds namesakes to `matches`, for the nodes that are no part of the body in either rig and hang from the same parts.
pub fn with_namesakes(
    source: &Rig,
    target: &Rig,
    mut matches: Vec<Option<usize>>,
    namesakes: &[Option<usize>],
) -> Vec<Option<usize>> {
    let parts: Vec<(usize, usize)> = matched_pairs(&matches).collect();
    for (node, namesake) in matched_pairs(namesakes) {
        let fits = parts.iter().all(|&(part, source_part)| {
            let hangs_alike = target.subtree(part).contains(&node) == source.subtree(source_part).contains(&namesake);
            part != node && source_part != namesake && hangs_alike
        });
        if fits {
            matches[node] = Some(namesake);
        }
    }
    matches
}

/// Applies the user's corrections. One that names a node which the source lacks may be for another motion.
pub fn correct(matches: &mut [Option<usize>], source: &Rig, target: &Rig, bone_map: &BoneMap) -> crate::Result<()> {
    for (name, source_name) in bone_map {
        let (node, source_node) = (target.node_named(name)?, source.find_node(source_name));
        if source_node.is_some() || source_name.is_empty() {
            matches[node] = source_node;
        }
    }
    Ok(())
}

/// Each matched node of the target, with its node of the source.
pub fn matched_pairs(matches: &[Option<usize>]) -> impl Iterator<Item = (usize, usize)> + '_ {
    matches.iter().enumerate().filter_map(|(node, &matched)| Some((node, matched?)))
}
