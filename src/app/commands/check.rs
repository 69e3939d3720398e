//! `skelview check`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::data_set::DataSet;
use crate::app::cli::CheckArgs;
use crate::app::console::{complain, print, printable_json, warn_of};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::signals::with_progress;
use crate::app::values;
use crate::error::bail;
use crate::eval::{Finding, Review, Scores};
use crate::formats::{Loader, Progress, ReviewRow, ReviewTable};
use crate::output::Frames;
use crate::rig::{Asset, NoteKind, Rig};
use crate::scene::Figure;
use crate::words::{count, number, printable};
use crate::{Error, Result};

/// Of the text form. With no more clips than the second number, their findings are listed too.
const MOST_ROWS: usize = 20;
const MOST_DETAILED_CLIPS: usize = 3;
const MOST_LISTED_FINDINGS: usize = 12;
const LONGEST_NAME: usize = 40;

struct Checked {
    file: PathBuf,
    clip: String,
    is_only_clip: bool,
    rig: Arc<Rig>,
    floor: f64,
    review: Review,
}

#[derive(Default)]
struct Totals {
    clips: usize,
    with_findings: usize,
    failures: usize,
}

impl Totals {
    fn heed_strictness(&self, is_strict: bool) -> Result<()> {
        if is_strict && self.with_findings > 0 {
            bail!("there are findings in {}", count(self.with_findings, "clip"));
        }
        Ok(())
    }
}

fn load_options(args: &CheckArgs) -> Result<LoadOptions> {
    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::InAnyClip)?;
    load.placement = values::placement(&args.placement)?;
    load.check_counts(1)?;
    if load.frames != Frames::All {
        bail!("check goes through whole clips, so it takes no --frame or --time");
    }
    Ok(load)
}

/// What `--json` would print. Among several files, one that cannot be read is only complained of, unless it is strict.
pub fn as_json(args: &CheckArgs, progress: &Progress) -> Result<Value> {
    let (mut totals, mut clips) = (Totals::default(), Vec::new());
    each_clip(args, &load_options(args)?, &mut totals, progress, &mut |clip| {
        clips.push(to_json(&clip));
        Ok(())
    })?;
    if totals.failures > 0 && (args.strict || clips.is_empty()) {
        bail!("{} could not be read", count(totals.failures, "file"));
    }
    totals.heed_strictness(args.strict)?;
    Ok(clips.into())
}

pub fn run(args: &CheckArgs) -> Result<()> {
    let (load, mut totals) = (load_options(args)?, Totals::default());
    let mut each_clip = |take: &mut dyn FnMut(Checked) -> io::Result<()>| {
        with_progress(|progress| each_clip(args, &load, &mut totals, &progress, take))
    };
    let mut outcome = Ok(());
    let mut worst: Vec<Checked> = Vec::new();
    print(|out| {
        if args.json {
            let mut separator = "";
            write!(out, "[")?;
            outcome = each_clip(&mut |clip| {
                write!(out, "{}\n  {}", std::mem::replace(&mut separator, ","), printable_json(to_json(&clip)))
            });
            writeln!(out, "\n]")
        } else if args.csv {
            let mut table = ReviewTable::new(out)?;
            outcome = each_clip(&mut |Checked { file, clip, rig, review, floor, .. }| {
                table.add(&ReviewRow { file: &file, clip: &clip, mark: "", review: &review, rig: &rig, floor })
            });
            table.finish()
        } else {
            outcome = each_clip(&mut |clip| {
                worst.insert(worst.partition_point(|other| other.review.severity() >= clip.review.severity()), clip);
                worst.truncate(MOST_ROWS);
                Ok(())
            });
            Ok(())
        }
    })?;
    outcome?;
    if !args.json && !args.csv {
        print(|out| print_table(out, &worst, &totals))?;
    }
    if totals.failures > 0 {
        bail!("{} could not be read", count(totals.failures, "file"));
    }
    totals.heed_strictness(args.strict)
}

fn each_clip(
    args: &CheckArgs,
    load: &LoadOptions,
    totals: &mut Totals,
    progress: &Progress,
    take: &mut dyn FnMut(Checked) -> io::Result<()>,
) -> Result<()> {
    let mut take_file = |outcome: Result<(Arc<Asset>, Vec<Checked>)>| {
        match outcome {
            Ok((asset, clips)) => {
                warn_of(NoteKind::Numbers, &asset);
                for clip in clips {
                    totals.clips += 1;
                    totals.with_findings += usize::from(!clip.review.findings.is_empty());
                    // A reader that stops early has had all that it wanted, and the exit status is still due.
                    take(clip)
                        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
                }
            }
            Err(error) => {
                complain(&Error::new(error.summary()));
                totals.failures += 1;
            }
        }
        Ok(())
    };
    let (paths, quiet) = (args.input.paths(), LoadOptions { prints_warnings: false, ..load.clone() });
    if !args.input.figures.is_empty() {
        for figure in quiet.load_all(&args.input, &args.input.find_files()?, progress)? {
            progress.check()?;
            let (mut report, clips) = check_clips(figure, load)?;
            // Its warnings were given when it was opened.
            let asset = Arc::make_mut(&mut report);
            asset.notes.clear();
            asset.motion_files.clear();
            take_file(Ok((report, clips)))?;
        }
        return Ok(());
    }
    if paths.len() <= 1 && !paths.iter().any(|path| path.is_dir()) {
        return take_file(Ok(check_clips(quiet.load_input(&args.input, progress)?.figure, load)?));
    }
    let check_file = |member: &super::data_set::Member| {
        check_clips(quiet.load(&member.path, 0, &Loader::default(), &Progress::default())?.figure, load)
    };
    DataSet { paths, left_out: None }.run(progress, check_file, take_file)
}

/// The clip that was asked for, or those of `--motion`, or else all that have motion.
fn check_clips(mut figure: Figure, load: &LoadOptions) -> Result<(Arc<Asset>, Vec<Checked>)> {
    let asset = figure.asset().clone();
    let has_added_motion = !load.motions.is_empty() || figure.clip().is_some_and(|clip| clip.is_added());
    let is_wanted =
        |&index: &usize| asset.clips[index].has_motion() && (!has_added_motion || asset.clips[index].is_added());
    let mut indices: Vec<Option<usize>> = (0..asset.clips.len()).filter(is_wanted).map(Some).collect();
    if indices.is_empty() || load.clip.get(0).is_some() || load.has_no_clip {
        indices = vec![figure.clip_index()];
    }
    let mut clips = Vec::new();
    for &index in &indices {
        figure.set_clip(index)?;
        let mut review = figure.animation().review_with(figure.edits()).map_err(|error| error.in_file(&asset.path))?;
        review.contacts = None;
        clips.push(Checked {
            file: asset.path.clone(),
            clip: figure.clip().map_or(String::new(), |clip| clip.name.clone()),
            is_only_clip: indices.len() == 1,
            rig: asset.rig.clone(),
            floor: figure.animation().stats().floor,
            review,
        });
    }
    // Only its report is needed now, and many files wait for their turn.
    Ok((Arc::new(Asset { clips: Vec::new(), ..Asset::clone(&asset) }), clips))
}

fn to_json(checked: &Checked) -> Value {
    let finding_json = |finding: &Finding| {
        let mut entry = json!({
            "kind": finding.kind.name(),
            "node": checked.rig.nodes()[finding.node].name,
            "frames": [finding.frames.start, finding.frames.end],
            "amount": finding.amount,
            "unit": finding.unit(&checked.rig),
        });
        if let Some(joint) = finding.joint {
            entry["joint"] = checked.rig.joints()[joint].name.clone().into();
        }
        if let Some(other) = finding.other {
            entry["other"] = checked.rig.nodes()[other].name.clone().into();
        }
        if let Some(cause) = finding.cause {
            entry["note"] = cause.name().into();
        }
        entry
    };
    let mut entry = json!({ "file": checked.file.to_string_lossy(), "clip": checked.clip });
    for (name, score) in Scores::NAMES.into_iter().zip(checked.review.scores.values()) {
        entry[name] = score.into();
    }
    entry["floor"] = checked.floor.into();
    entry["findings"] = checked.review.findings.iter().map(finding_json).collect();
    entry
}

/// Its end says the most.
fn short_name(checked: &Checked) -> String {
    let file = checked.file.to_string_lossy();
    let name = printable(&if checked.is_only_clip { file.into() } else { format!("{file}: {}", checked.clip) });
    let excess = name.chars().count().saturating_sub(LONGEST_NAME);
    if excess == 0 { name } else { ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect() }
}

fn print_table(out: &mut dyn Write, worst: &[Checked], totals: &Totals) -> io::Result<()> {
    const DECIMALS: [usize; 4] = [3, 1, 1, 0];
    let width = worst.iter().map(|clip| short_name(clip).chars().count()).max().unwrap_or(0).max("clip".len());
    let is_detailed = totals.clips <= MOST_DETAILED_CLIPS;
    writeln!(out, "{:width$}  skating  under mm  over mm  jitter  findings", "clip")?;
    for clip in worst {
        let (scores, findings) = (clip.review.scores.values(), &clip.review.findings);
        let [skating, under, over, jitter] =
            [0, 1, 2, 3].map(|index| scores[index].map_or("-".into(), |score| format!("{score:.*}", DECIMALS[index])));
        write!(
            out,
            "{:width$}  {skating:>7}  {under:>8}  {over:>7}  {jitter:>6}  {:>3}",
            short_name(clip),
            findings.len()
        )?;
        let described = |finding: &Finding| printable(&finding.describe(&clip.rig));
        match findings.first() {
            Some(first) if !is_detailed => writeln!(out, "  {}", described(first))?,
            _ => writeln!(out)?,
        }
        if is_detailed {
            for finding in findings.iter().take(MOST_LISTED_FINDINGS) {
                writeln!(out, "    {}", described(finding))?;
            }
            if findings.len() > MOST_LISTED_FINDINGS {
                writeln!(out, "    and {} more, which --json lists", findings.len() - MOST_LISTED_FINDINGS)?;
            }
            if clip.floor != 0.0 && clip.review.scores.floating_mm.is_some() {
                writeln!(
                    out,
                    "    heights are from a floor at {} m; --floor 0 measures from 0",
                    number(clip.floor, 3)
                )?;
            }
        }
    }
    if !is_detailed {
        let rest = if totals.clips > worst.len() { "; --csv and --json list them all" } else { "" };
        writeln!(out, "{} of {} have findings{rest}", totals.with_findings, count(totals.clips, "clip"))?;
    }
    Ok(())
}
