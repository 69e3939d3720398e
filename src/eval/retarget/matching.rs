//! Which node of one rig stands for which of another.

use std::collections::{HashMap, HashSet};

use super::RestingRig;
use crate::rig::{Body, BodyPart, Rig};

/// Without its namespace, case and punctuation: `mixamorig:Left_Arm` is `leftarm`.
fn bare_name(name: &str) -> String {
    let last = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let last =
        last.strip_prefix("mixamorig").map_or(&*last, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    last.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// For each node of `target`, its namesake. One that is spelt otherwise must hang from the match of the node above.
pub fn by_name(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let named = || source.nodes().iter().map(|node| &*node.name).enumerate().rev();
    let exact: HashMap<&str, usize> = named().map(|(index, name)| (name, index)).collect();
    let loose: HashMap<String, usize> = named().map(|(index, name)| (bare_name(name), index)).collect();
    let has_parts = [source, target].iter().all(|rig| rig.nodes().iter().any(|node| node.body_part.is_some()));
    let (mut matches, mut nearest): (Vec<Option<usize>>, Vec<Option<usize>>) = Default::default();
    for node in target.nodes() {
        let above = node.parent.and_then(|parent| nearest[parent]);
        let is_below = |own: &&usize| above.is_none_or(|above| **own != above && source.subtree(above).contains(own));
        let namesake = exact.get(&*node.name).or_else(|| loose.get(&bare_name(&node.name)).filter(is_below));
        // Where both files state their parts, names such as `node5` say nothing against that.
        let is_other_part = |own: &&usize| has_parts && source.nodes()[**own].body_part != node.body_part;
        matches.push(namesake.filter(|own| !is_other_part(own)).copied());
        nearest.push(matches[matches.len() - 1].or(above));
    }
    matches
}

/// For each node of `target`, the one of `source` that is the same joint.
pub fn match_nodes(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let (theirs, ours, namesakes) = (source.body(), target.body(), by_name(source, target));
    if names_agree(theirs, ours, &namesakes) {
        return namesakes;
    }
    merged(source, target, by_landmark(theirs, ours, target), &namesakes)
}

/// Whether the names alone will do: one rig has no body, or each has a namesake for all of the other's.
pub fn names_agree(theirs: &Body, ours: &Body, namesakes: &[Option<usize>]) -> bool {
    let taken: HashSet<usize> = namesakes.iter().flatten().copied().collect();
    let is_whole =
        ours.landmarks().all(|node| namesakes[node].is_some()) && theirs.landmarks().all(|node| taken.contains(&node));
    is_whole || !theirs.has_bones() || !ours.has_bones()
}

fn by_landmark(theirs: &Body, ours: &Body, target: &Rig) -> Vec<Option<usize>> {
    let mut matches = vec![None; target.nodes().len()];
    for (side, part, node) in ours.bones() {
        matches[node] = theirs.bone(side, part);
    }
    for (node, own) in [(ours.hips(), theirs.hips()), (ours.head(), theirs.head())] {
        node.into_iter().for_each(|node| matches[node] = own);
    }
    matches
}

/// For each node of `target`, the same part of the source's body. Two bones of a spine may have the same one.
pub fn by_part(source: &RestingRig, target: &RestingRig) -> Vec<Option<usize>> {
    let (theirs, ours) = (source.body, target.body);
    let mut matches = by_landmark(theirs, ours, target.rig);
    // What the source lacks goes with the part that it hangs from. Its own rest angles may mean nothing.
    let chest = theirs.chest().filter(|_| theirs.bone_pair(BodyPart::UpperArm).is_some());
    for clavicle in ours.bone_pair(BodyPart::Clavicle).into_iter().flatten() {
        matches[clavicle] = matches[clavicle].or(chest);
    }
    let shoulders = |figure: &RestingRig| figure.body.bone_pair(BodyPart::UpperArm);
    let skull = |figure: &RestingRig| figure.body.head().map(|head| [head; 2]);
    for (our_chain, their_chain, top) in
        [(ours.spine(), theirs.spine(), shoulders as fn(&RestingRig) -> _), (ours.neck(), theirs.neck(), skull)]
    {
        let Some((our_top, their_top)) = top(target).zip(top(source)) else { continue };
        let (our_marks, their_marks) = (marks(target, our_chain, our_top), marks(source, their_chain, their_top));
        for (index, &node) in our_chain.iter().enumerate() {
            // Each bone goes with the one at its middle, and the last with the last, which carries what is above.
            let is_last = index > 0 && index + 1 == our_chain.len();
            let middle = if is_last { 1.0 } else { our_marks[index].midpoint(our_marks[index + 1]) };
            let passed = their_marks.iter().skip(1).take_while(|&&mark| mark < middle).count();
            let by_place = their_chain.get(passed).or(their_chain.last()).or(chest.as_ref());
            matches[node] =
                if our_chain.len() == their_chain.len() { their_chain.get(index) } else { by_place }.copied();
        }
    }
    matches
}

/// How far along a chain each of its nodes is, and then the point between `top`, from 0 to 1.
fn marks(figure: &RestingRig, chain: &[usize], top: [usize; 2]) -> Vec<f64> {
    let places = chain.iter().map(|&node| figure.rest[node].translation).chain([figure.middle(&figure.rest, top)]);
    let (places, mut marks): (Vec<_>, _) = (places.collect(), vec![0.0]);
    places.windows(2).for_each(|pair| marks.push(marks[marks.len() - 1] + pair[0].distance(pair[1])));
    marks.iter().map(|mark| mark / marks[chain.len()].max(1e-12)).collect()
}

/// The parts of the body, and namesakes for the nodes that are no part of it in either rig.
pub fn merged(
    source: &Rig,
    target: &Rig,
    mut parts: Vec<Option<usize>>,
    namesakes: &[Option<usize>],
) -> Vec<Option<usize>> {
    let taken: Vec<(usize, usize)> = parts.iter().enumerate().filter_map(|(node, own)| Some((node, (*own)?))).collect();
    for (node, own) in namesakes.iter().enumerate().filter_map(|(node, own)| Some((node, (*own)?))) {
        let is_akin = |&(ours, theirs): &(usize, usize)| {
            let hangs_alike = target.subtree(ours).contains(&node) == source.subtree(theirs).contains(&own);
            ours != node && theirs != own && hangs_alike
        };
        if taken.iter().all(is_akin) {
            parts[node] = Some(own);
        }
    }
    parts
}
