//! `skelview render`

mod many;
mod one;

use std::path::PathBuf;

use super::cli::RenderArgs;
use super::console::warn;
use super::job::with_progress;
use super::setup::Setup;
use super::studio::{MediaFormat, RenderJob};
use super::unused_options;
use super::values::{self, ViewSettings};
use crate::Result;
use crate::error::bail;
use crate::formats::{self, Progress};

const MOST_POSES: usize = 1000;

struct Order<'a> {
    args: &'a RenderArgs,
    settings: ViewSettings,
    medium: MediaFormat,
    poses: Option<usize>,
}

pub fn run(args: &RenderArgs) -> Result<()> {
    with_progress(|progress| write(args, &progress))?.iter().for_each(|note| warn(note));
    Ok(())
}

/// Returns what is not as it was asked for.
pub fn write(args: &RenderArgs, progress: &Progress) -> Result<Vec<String>> {
    let files = formats::find_files(&args.input.paths())?;
    formats::refuse_overwrite(&args.output, files.iter().chain(&args.pose.pose_file).map(PathBuf::as_path))?;
    let (mut settings, medium, mut notes) =
        (ViewSettings::read(&args.view)?, MediaFormat::of(&args.output)?, Vec::new());
    let fps = values::option("fps", &args.fps, "a number from 0.01 to 1000", |text| {
        values::number(text).filter(|fps| (0.01..=1e3).contains(fps))
    })?;
    let (poses, repeats) = (values::count("poses", &args.poses)?, values::count("repeat", &args.repeat)?);
    match (medium, poses) {
        (_, Some(count)) if count > MOST_POSES => bail!(kind: PastLimit, "--poses is past the limit of 1,000 poses"),
        (MediaFormat::Png, _) if args.turntable || fps.is_some() || repeats.is_some() => {
            bail!("--turntable, --fps and --repeat are for a film, so the name must end in .gif or .mp4")
        }
        (MediaFormat::Gif | MediaFormat::Mp4, Some(_)) => {
            bail!("--poses makes one picture, so the name must end in .png")
        }
        (_, Some(_)) if settings.figures > 1 => bail!("--poses shows one figure, so it cannot go with --crowd"),
        _ => {}
    }
    (settings.size, settings.background) = medium.suited(settings.size, settings.background, &mut notes);
    unused_options::for_layers(settings.layers, settings.placement.floor);
    if medium == MediaFormat::Png {
        unused_options::for_picture(args);
    }
    if files.len() > 1 {
        unused_options::for_files(&args.input.options()?, &files);
    }
    let order = Order { args, settings, medium, poses };
    let production = match (files.len(), args.sheet || poses.is_some()) {
        (0 | 1, _) => {
            let setup = Setup::new(&args.input, &args.pose)?;
            let title = setup.asset.title();
            let reel = order.one(setup, order.settings.size, args.view.size.is_none())?;
            RenderJob::of(if args.sheet { reel.captioned(title, order.settings.framing) } else { reel })
        }
        (_, true) => order.sheet(&files, progress)?,
        (_, false) => RenderJob::of(order.grid(&files, progress)?),
    };
    let production = RenderJob { fps, is_turntable: args.turntable, repeats: repeats.unwrap_or(1), ..production };
    notes.extend(production.write(&args.output, progress)?);
    Ok(notes)
}
