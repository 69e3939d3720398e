//! Mends what a review finds: takes out jumps, stands the clip on the floor, and pins the feet that are planted.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::aim::turn_the_short_way;
use super::feet::{Feet, Footwork, plant_feet};
use super::retarget::RestingRig;
use super::{BakedClip, Cause, CompiledRig, Finding, FindingKind, Review, Stage, move_figure};
use crate::Result;
use crate::math::quantile;
use crate::rig::{Edits, NoteKind, Report, Rig};
use crate::words::{count, number};

/// Each way. A pose that jumps and stays there is reached over this long.
const BLEND_SECONDS: f64 = 0.12;
/// A node is back on its course if it is nearer to it than this share of its jump.
const BACK_ON_COURSE: f64 = 0.5;
/// In the usual person's metres. A leg could not make up for a longer slide.
const LONGEST_PINNED_SLIDE: f64 = 0.4;
/// Up to this many times a severity, and this much more skating and sinking, is no worse.
const SAME_SEVERITY: f64 = 1.1;
const SAME_SKATING: f64 = 0.01;
const SAME_DEPTH_MM: f64 = 1.0;
/// The joints are under the floor on no more than about this share of the frames.
const SUNK_SHARE: f64 = 0.1;
/// In metres. Less is not worth telling of.
const LEAST_REPORTED: f64 = 0.0005;

/// Reports all that it changes.
pub fn clean(rig: &Rig, stage: Stage, baked: &mut BakedClip, report: &mut Report) -> Result<()> {
    let review_of = |baked: &BakedClip| Review::of(rig, &baked.to_clip(rig, ""), &Edits::new(), stage);
    let mut breaks = review_of(baked)?.findings;
    breaks.retain(|finding| matches!(finding.kind, FindingKind::Jump | FindingKind::Flip));
    breaks.sort_by_key(|finding| finding.frames.start);
    for finding in &breaks {
        let frames = mend(rig, stage, finding, baked);
        let what = if finding.cause == Some(Cause::TPose) {
            "The T pose is replaced on frames"
        } else {
            "Jumps and flips are taken out of frames"
        };
        report.note_about(NoteKind::Numbers, what, &format!("{}..{}", frames.start, frames.end));
    }
    let review = review_of(baked)?;
    let mover = rig.lineage(rig.body().hips().unwrap_or(0)).find(|&node| rig.nodes()[node].has_free_position());
    match (&review.feet, mover) {
        (Some(feet), Some(mover)) if !rig.is_robot() => {
            let (mut pinned, mut changes) = (baked.clone(), Report::default());
            let lift = pin_feet(rig, stage, feet, mover, &review, &mut pinned, &mut changes);
            let before = review_of(&raised(rig, stage, baked, lift))?;
            if is_no_worse(&review_of(&pinned)?, &before) {
                *baked = pinned;
                for note in changes.into_notes() {
                    report.add(note);
                }
            } else {
                *baked = raised(rig, stage, baked, lift);
                report.note(NoteKind::Numbers, "The feet are not pinned, since that would add faults.");
            }
            if lift.abs() > LEAST_REPORTED {
                let (way, metres) = (if lift > 0.0 { "raised" } else { "lowered" }, number(lift.abs(), 3));
                report.note(NoteKind::Numbers, format!("To stand on the floor, the clip is {way} by {metres} m."));
            }
        }
        _ => report.note(NoteKind::Numbers, "The feet are left as they are, since this is no person that can travel."),
    }
    Ok(())
}

fn raised(rig: &Rig, stage: Stage, baked: &BakedClip, metres: f64) -> BakedClip {
    let motion = DAffine3::from_translation(stage.placement.up.vector() * metres / stage.placement.unit);
    let mut raised = baked.clone();
    for frame in 0..baked.frames {
        let mut pose = baked.pose(frame);
        move_figure(rig, motion, &mut pose);
        raised.set_pose(frame, &pose);
    }
    raised
}

/// Whether it has no more of any kind of fault, and skates and sinks no more.
fn is_no_worse(new: &Review, old: &Review) -> bool {
    let total = |review: &Review, kind: FindingKind| -> f64 {
        review.findings.iter().filter(|finding| finding.kind == kind).map(|finding| finding.severity).sum()
    };
    let depth = |review: &Review| review.scores.penetration_mm.unwrap_or(0.0);
    let skating = |review: &Review| review.scores.skating_ratio.unwrap_or(0.0);
    new.findings.iter().all(|finding| total(new, finding.kind) <= SAME_SEVERITY * total(old, finding.kind))
        && skating(new) <= skating(old) + SAME_SKATING
        && depth(new) <= depth(old) + SAME_DEPTH_MM
}

/// Returns the frames that it has changed.
fn mend(rig: &Rig, stage: Stage, finding: &Finding, baked: &mut BakedClip) -> Range<usize> {
    let Range { start, end } = finding.frames;
    if finding.cause == Some(Cause::TPose) {
        let first = baked.pose(end);
        for frame in start..end {
            baked.set_pose(frame, &first);
        }
        return start..end;
    }
    let compiled = CompiledRig::new(rig);
    let place = |frame: usize| compiled.worlds(&baked.pose(frame), DAffine3::IDENTITY)[finding.node].translation;
    let (before, after) = (start - 1, end - 1);
    let steps = [before.checked_sub(1), Some(after).filter(|_| end < baked.frames)];
    let steps: Vec<DVec3> = steps.into_iter().flatten().map(|frame| place(frame + 1) - place(frame)).collect();
    let usual_step = steps.iter().sum::<DVec3>() / steps.len().max(1) as f64;
    let offset = place(after) - place(before) - usual_step * (after - before) as f64;

    let comes_back = after > start && offset.length() * stage.placement.unit < BACK_ON_COURSE * finding.amount;
    if comes_back {
        return blend(rig, before, after, baked);
    }
    if finding.kind == FindingKind::Jump && rig.subtree(finding.node).contains(&stage.anchor) {
        for frame in after..baked.frames {
            let mut pose = baked.pose(frame);
            move_figure(rig, DAffine3::from_translation(-offset), &mut pose);
            baked.set_pose(frame, &pose);
        }
        blend(rig, before, after, baked);
        return start..baked.frames;
    }
    let reach = (BLEND_SECONDS * baked.fps).ceil() as usize;
    blend(rig, before.saturating_sub(reach), (after + reach).min(baked.frames - 1), baked)
}

/// Replaces the frames between two with an even blend of those.
fn blend(rig: &Rig, first: usize, last: usize, baked: &mut BakedClip) -> Range<usize> {
    let (from, mut to) = (baked.pose(first), baked.pose(last));
    turn_the_short_way(rig, &mut to, &from);
    for frame in first + 1..last {
        let share = (frame - first) as f64 / (last - first) as f64;
        baked.set_pose(frame, &Vec::from_iter(from.iter().zip(&to).map(|(from, to)| from + share * (to - from))));
    }
    first + 1..last
}

/// Returns how far it has raised the whole clip.
fn pin_feet(
    rig: &Rig,
    stage: Stage,
    feet: &Feet,
    mover: usize,
    review: &Review,
    baked: &mut BakedClip,
    report: &mut Report,
) -> f64 {
    let Some(mut contacts) = review.contacts.clone() else { return 0.0 };
    let mut long_slides = 0;
    for slide in review.findings.iter().filter(|finding| finding.kind == FindingKind::Slide && finding.cause.is_none())
    {
        if slide.amount > LONGEST_PINNED_SLIDE * feet.scale {
            long_slides += 1;
            continue;
        }
        let side = usize::from(feet.legs[1].foot == slide.node);
        for planted in &mut contacts.planted[slide.frames.clone()] {
            planted[side] = [true; 2];
        }
    }
    let resting = RestingRig::in_clip(rig, None, stage.placement);
    let compiled = CompiledRig::new(rig);
    let soles_in = |baked: &BakedClip| -> Vec<_> {
        (0..baked.frames)
            .map(|frame| feet.sole_points(&compiled.worlds(&baked.pose(frame), resting.world_from_file)))
            .collect()
    };
    let soles = soles_in(baked);
    // Soles are only estimated, and a joint may be lower.
    let lowest_joint = |frame: usize| {
        let worlds = compiled.worlds(&baked.pose(frame), resting.world_from_file);
        let in_feet = feet.legs.iter().flat_map(|leg| rig.subtree(leg.foot));
        in_feet.map(|node| worlds[node].translation.z).fold(f64::MAX, f64::min)
    };
    let floor = (contacts.ground - quantile((0..baked.frames).map(lowest_joint), SUNK_SHARE)).max(0.0);
    let work =
        Footwork { contacts, guides: soles.clone(), soles, uses_toes: true, kept_movement: 0.0, scale: 1.0, floor };
    let lift = plant_feet(&resting, feet, mover, &work, baked);

    let moves = soles_in(baked).into_iter().zip(&work.soles).map(|(now, before)| {
        [0, 1].map(|side| (now[side][0] - DVec3::Z * lift).distance(before[side][0])).into_iter().fold(0.0, f64::max)
    });
    let farthest = moves.fold(0.0, f64::max);
    if farthest > LEAST_REPORTED {
        report.note(
            NoteKind::Numbers,
            format!("Planted feet are pinned, which moves one by up to {} m.", number(farthest, 3)),
        );
    }
    if long_slides > 0 {
        report.note(NoteKind::Numbers, format!("{} could not be pinned, being too long.", count(long_slides, "slide")));
    }
    lift
}
