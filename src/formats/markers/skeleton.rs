//! A rough skeleton inside a person's markers, so that they can drive a character.

use glam::DVec3;

use super::labels::{MarkerLabel, Region};
use crate::Result;
use crate::error::bail;
use crate::eval::Positions;
use crate::formats::arrays::LayoutJoints;
use crate::formats::tracking::{self, Points, Skeleton};
use crate::math::SignedAxis;
use crate::rig::{Asset, Edits, Note, NoteKind, Side};

const JOINTS: [&str; 2] = [
    "{}_hip<pelvis {}_knee<{}_hip {}_ankle<{}_knee {}_foot<{}_ankle {}_shoulder<chest {}_elbow<{}_shoulder {}_wrist<{}_elbow",
    "pelvis@mid_hip=left_hip+right_hip chest<pelvis@mid_shoulder=left_shoulder+right_shoulder",
];
/// The regions of those joints of one side, each with one that will do in its place.
const REGIONS: [[Region; 2]; 7] = [
    [Region::Hip, Region::Pelvis],
    [Region::Knee; 2],
    [Region::Ankle; 2],
    [Region::Foot; 2],
    [Region::Shoulder; 2],
    [Region::Elbow; 2],
    [Region::Wrist; 2],
];

/// Each joint is at the middle of its markers. Of several people, it is the first.
pub fn skeleton_in_markers(markers: &Asset) -> Result<Asset> {
    let labels: Vec<MarkerLabel> = markers.rig.nodes().iter().map(|node| MarkerLabel::read(&node.name)).collect();
    let subject = labels.iter().find(|label| label.region.is_some()).map_or("", |label| &label.subject);
    let mut groups = Vec::new();
    for side in Side::BOTH {
        for regions in REGIONS {
            let within = |region: Region| -> Vec<usize> {
                // A foot points toward its toes.
                let is_heel = |label: &MarkerLabel| label.stem.contains("hee") || label.stem.contains("cal");
                let is_within = |label: &MarkerLabel| {
                    label.subject == subject && label.side == Some(side) && label.region == Some(region)
                };
                (0..labels.len()).filter(|&marker| is_within(&labels[marker]) && !is_heel(&labels[marker])).collect()
            };
            let Some(group) = regions.into_iter().map(within).find(|group| !group.is_empty()) else {
                let place = format!("{side:?} {:?}", regions[0]).to_lowercase();
                bail!(
                    "markers can drive a skeleton only if they are on all the joints of the limbs, and none is named for the {place}"
                );
            };
            groups.push(group);
        }
    }

    let LayoutJoints { skeleton, added } = LayoutJoints::parse(&JOINTS);
    let Some(clip) = markers.clips.first() else { bail!("the file has no motion") };
    let times: Vec<f64> = (0..clip.frames).map(|frame| frame as f64 / clip.fps).collect();
    let mut places = vec![[0.0; 3]; labels.len() * clip.frames];
    Positions::new(markers.rig.clone(), Some(clip.clone()), &Edits::new())?.at(&times, &mut places)?;
    let mut points = Points { name: clip.name.clone(), count: groups.len(), positions: Vec::new() };
    for frame in places.chunks_exact(labels.len()) {
        for group in &groups {
            let sum: DVec3 = group.iter().map(|&marker| DVec3::from(frame[marker].map(f64::from))).sum();
            points.positions.push((sum / group.len() as f64).as_vec3());
        }
    }
    let up = markers.placement.up;
    let skeleton = skeleton.turned(Skeleton::turn_between(SignedAxis::Y, up));
    let (rig, clips) = tracking::fit(&skeleton, vec![points.with_midpoints(&added)], up, clip.fps)?;
    let mut asset = Asset { rig: rig.into(), clips: clips.into_iter().map(Into::into).collect(), ..markers.clone() };
    let text = "Each joint is taken to be at the middle of its markers, so the limbs' angles are right only to several degrees.";
    asset.notes.push(Note::new(NoteKind::Numbers, text));
    Ok(asset)
}
