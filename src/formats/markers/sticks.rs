//! The lines between markers. Their labels say which segments they are on, and their motion which are steadiest together.

use std::collections::{BTreeMap, BTreeSet};

use super::labels::{MarkerLabel, Region};
use crate::formats::context::Context;
use crate::formats::tracking::{Samples, Spacing, sketch};
use crate::rig::{NoteKind, Side};

const TRUNK: [Region; 4] = [Region::Head, Region::Neck, Region::Chest, Region::Pelvis];
/// From the trunk outward. Every second one is a joint, and the others lie along the bones.
const ARM: [Region; 6] =
    [Region::Shoulder, Region::UpperArm, Region::Elbow, Region::Forearm, Region::Wrist, Region::Hand];
const LEG: [Region; 6] = [Region::Hip, Region::Thigh, Region::Knee, Region::Shank, Region::Ankle, Region::Foot];
/// A marker is joined to this many of its own region, and two regions by this many sticks.
const NEIGHBOURS: usize = 2;
/// A marker with an unknown label is joined to one within this share of the figure, whose distance changes by less
/// than the second share.
const FARTHEST_UNKNOWN: f64 = 0.35;
const LOOSEST_UNKNOWN: f64 = 0.12;

/// Pairs of markers, each once.
pub fn find(samples: &Samples, labels: &[MarkerLabel], context: &mut Context) -> BTreeSet<[usize; 2]> {
    let mut subjects: BTreeMap<&str, Regions> = BTreeMap::new();
    for (marker, label) in labels.iter().enumerate() {
        if let Some(region) = label.region {
            let side = if TRUNK.contains(&region) { None } else { label.side };
            subjects.entry(&label.subject).or_default().0.entry((side, region)).or_default().push(marker);
        }
    }
    let mut sticks = Sticks { samples, pairs: BTreeSet::new() };
    for regions in subjects.values() {
        sticks.add_person(regions);
    }
    let known = sticks.pairs.len();
    if labels.iter().any(|label| label.region.is_none()) {
        sticks.add_unknown(labels);
    }
    if sticks.pairs.len() > 2 * known {
        context.note(
            NoteKind::Guess,
            "The marker set is not a known one, so sticks join near markers that keep their distance.",
        );
    }
    sticks.pairs
}

/// The markers of one person.
#[derive(Default)]
struct Regions(BTreeMap<(Option<Side>, Region), Vec<usize>>);

impl Regions {
    fn get(&self, side: Option<Side>, region: Region) -> Option<&[usize]> {
        self.0.get(&(side, region)).map(Vec::as_slice)
    }

    fn first_of_trunk(&self, regions: &[Region]) -> Option<&[usize]> {
        regions.iter().find_map(|&region| self.get(None, region))
    }
}

struct Sticks<'a> {
    samples: &'a Samples,
    pairs: BTreeSet<[usize; 2]>,
}

impl Sticks<'_> {
    fn add(&mut self, a: usize, b: usize) {
        self.pairs.insert([a.min(b), a.max(b)]);
    }

    fn add_person(&mut self, regions: &Regions) {
        for markers in regions.0.values() {
            for &marker in markers {
                for [_, other] in self.steadiest(&[marker], markers).into_iter().take(NEIGHBOURS) {
                    self.add(marker, other);
                }
            }
        }
        self.add_chain(TRUNK.iter().map(|&region| regions.get(None, region)));
        let pelvis = regions.get(None, Region::Pelvis);
        let neck = regions.first_of_trunk(&[Region::Neck, Region::Chest]);
        for side in Side::BOTH.map(Some) {
            for (base, limb) in [(neck, ARM), (pelvis.or(neck), LEG)] {
                let along = limb.map(|region| regions.get(side, region));
                self.add_chain([base].into_iter().chain(along));
                // Straight from joint to joint too, so that a wand makes a triangle and no kink.
                if along[2].is_some() {
                    self.add_chain([along[0].or(base), along[2], along[4]].into_iter());
                }
            }
            if let (Some(shoulder), Some(pelvis), None) =
                (regions.get(side, Region::Shoulder), pelvis, regions.get(None, Region::Chest))
            {
                self.join(shoulder, pelvis, 1);
            }
        }
        for (region, middle) in [(Region::Shoulder, neck), (Region::Hip, pelvis)] {
            if middle.is_none() {
                self.add_chain(Side::BOTH.into_iter().map(|side| regions.get(Some(side), region)));
            }
        }
    }

    fn add_chain<'m>(&mut self, regions: impl Iterator<Item = Option<&'m [usize]>>) {
        let present: Vec<&[usize]> = regions.flatten().collect();
        for pair in present.windows(2) {
            self.join(pair[0], pair[1], NEIGHBOURS);
        }
    }

    /// By up to `count` sticks that share no marker.
    fn join(&mut self, from: &[usize], to: &[usize], count: usize) {
        let mut used = Vec::new();
        for [a, b] in self.steadiest(from, to) {
            if used.len() < 2 * count && !used.contains(&a) && !used.contains(&b) {
                used.extend([a, b]);
                self.add(a, b);
            }
        }
    }

    /// Each marker of `from` with each other one of `to`, the likeliest stick first.
    fn steadiest(&self, from: &[usize], to: &[usize]) -> Vec<[usize; 2]> {
        let pairs = from.iter().flat_map(|&a| to.iter().map(move |&b| [a, b])).filter(|[a, b]| a != b);
        let mut costs: Vec<(f64, [usize; 2])> =
            pairs.filter_map(|[a, b]| Some((Spacing::between(self.samples, a, b)?.cost(), [a, b]))).collect();
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        costs.into_iter().map(|(_, pair)| pair).collect()
    }

    fn add_unknown(&mut self, labels: &[MarkerLabel]) {
        let farthest = FARTHEST_UNKNOWN * self.samples.size();
        for (marker, parent) in sketch(self.samples).into_iter().enumerate() {
            if let Some(other) = parent
                && (labels[marker].region.is_none() || labels[other].region.is_none())
                && let Some(spacing) = Spacing::between(self.samples, marker, other)
                && spacing.mean < farthest
                && spacing.deviation < LOOSEST_UNKNOWN * spacing.mean
            {
                self.add(marker, other);
            }
        }
    }
}
