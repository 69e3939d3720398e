//! `skelview render`

use std::path::PathBuf;

use crate::Result;
use crate::app::cli::RenderArgs;
use crate::app::console::{warn, warn_of, warn_of_all};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::signals::with_progress;
use crate::app::unused_options;
use crate::app::values::{self, LayoutSettings, ViewSettings};
use crate::formats::{self, Progress};
use crate::limits::MAX_FILES;
use crate::output::{MediaFormat, Output, RenderOptions, Request, Writer};
use crate::rig::NoteKind;
use crate::scene::{Document, Figure, Layout, Status};

pub fn run(args: &RenderArgs) -> Result<()> {
    warn_of_all(with_progress(|progress| write(args, &mut Writer::default(), &progress))?);
    Ok(())
}

/// Returns what is not as it was asked for.
pub fn write(args: &RenderArgs, writer: &mut Writer, progress: &Progress) -> Result<Vec<String>> {
    let files = args.input.find_files()?;
    formats::refuse_overwrite(&args.output, files.iter().chain(&args.pose.pose_file).map(PathBuf::as_path))?;
    writer.write(&request(args, &files, progress)?, &args.output, progress)
}

/// `files` are those of its input.
pub fn request(args: &RenderArgs, files: &[PathBuf], progress: &Progress) -> Result<Request> {
    let view = ViewSettings::read(&args.view)?;
    // With a layout or as a sheet, one file shows all its clips, and their number is not known yet.
    let shows_clips = files.len() <= 1 && (args.layout.layout.is_some() || args.sheet) && args.pose.clip.is_empty();
    let layout = LayoutSettings::read(&args.layout, if shows_clips { MAX_FILES } else { files.len().max(1) })?;
    let is_film = MediaFormat::of(&args.output)?.is_film();
    let options = render_options(args, &view)?;
    options.check(is_film)?;
    unused_options::for_render(args, &view, layout.layout, files, is_film)?;

    let has_layout = files.len() > 1 && !options.is_sheet && options.poses.is_none();
    let wants_motion = options.poses.is_some() || (is_film && (!args.turntable || args.pose.names_a_clip()));
    // A crowd is there to show the clip.
    let start = if has_layout || wants_motion || (shows_clips && !args.sheet) || view.crowd > Some(1) {
        Start::InClip
    } else {
        Start::AsItOpens
    };
    let mut load = LoadOptions {
        placement: view.placement.clone(),
        crowd: if has_layout { None } else { view.crowd },
        is_one_of_several: files.len() > 1,
        is_for_drawing: true,
        ..LoadOptions::from_command_line(&args.input, &args.pose, start)?
    };
    load.frames = values::frame_range(&args.frames)?.unwrap_or(load.frames);

    let mut figures = load.load_all(&args.input, files, progress)?;
    let of_clips = if shows_clips { figures[0].one_for_each_clip() } else { Vec::new() };
    if !of_clips.is_empty() {
        figures = of_clips;
    } else if files.len() <= 1 && args.layout.layout.is_some() {
        unused_options::for_lone_clip();
    }
    if shows_clips {
        LayoutSettings::read(&args.layout, figures.len())?;
    }
    // A grid and a sheet mark the cell of a file that fails. A comparison would only lack it, and look complete.
    let needs_every_file = has_layout && layout.layout != Layout::Grid && files == args.input.paths();
    for (index, figure) in figures.iter_mut().enumerate() {
        layout.style(index, figure);
        match figure.status() {
            Status::Failed(error) if needs_every_file => return Err(error.clone()),
            Status::Failed(error) => warn(&error.summary()),
            _ if shows_clips && index > 0 => {}
            _ => warn_of(NoteKind::Appearance, figure.asset()),
        }
    }
    if args.pose.names_a_clip() && figures.iter().any(|figure| figure.is_ready() && figure.clip().is_none()) {
        warn("a rig file is drawn at rest; add --frame or --time to see the clip");
    }
    if figures.len() == 1 && files.len() == 1 && wants_motion && !args.pose.names_a_clip() {
        warn_of_other_clips(&figures[0]);
    }
    let document = Document::new(figures, layout.layout)?;
    Ok(Request { document, frames: load.frames, output: Output::Render(options) })
}

/// The clip that the user last keyed is at the end of their rig file, and may not be the one that plays.
fn warn_of_other_clips(figure: &Figure) {
    let asset = figure.asset();
    if let Some(clip) = figure.clip()
        && asset.source.is_some()
        && asset.clips.len() > 1
    {
        let others = asset.clips.iter().filter(|other| other.name != clip.name);
        let others: Vec<&str> = others.map(|other| other.name.as_str()).collect();
        warn(&format!("this shows the clip `{}`; for {}, add --clip", clip.name, crate::words::list(&others)));
    }
}

fn render_options(args: &RenderArgs, view: &ViewSettings) -> Result<RenderOptions> {
    let follows = match (args.follow, args.no_follow) {
        (true, _) => Some(true),
        (_, true) => Some(false),
        _ => None,
    };
    Ok(RenderOptions {
        size: view.size,
        background: view.background,
        layers: view.layers,
        framing: view.framing,
        follows,
        trails: args.trail.clone(),
        poses: values::count("poses", &args.poses)?,
        is_sheet: args.sheet,
        has_path: args.path,
        grid_aspect: values::positive("grid-aspect", &args.grid_aspect)?,
        fps: values::option("fps", &args.fps, "a number from 0.01 to 1000", values::number)?,
        repeats: values::count("repeat", &args.repeat)?,
        is_turntable: args.turntable,
        lab: None,
    })
}
