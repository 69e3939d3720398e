//! What a viewer opens with. The window and a page take the same options.

use std::path::PathBuf;

use super::cli::WindowArgs;
use super::load_options::{LoadOptions, Start};
use super::unused_options;
use super::values::{self, LayoutSettings, ViewSettings};
use crate::Result;
use crate::editor::{Editor, OpenDocument};
use crate::error::bail;
use crate::lab::Topic;
use crate::output::{Frames, OpeningView};
use crate::rig::BodyChoice;

/// The files, how they are shown together, and what is asked of each. `usual_body` is for options that name none.
pub fn load_options(
    args: &WindowArgs,
    usual_body: Option<BodyChoice>,
) -> Result<(Vec<PathBuf>, LayoutSettings, LoadOptions)> {
    let view = ViewSettings::read(&args.view)?;
    let files = args.input.find_files()?;
    let layout = LayoutSettings::read(&args.layout, files.len().max(1))?;
    unused_options::for_layout(&args.layout, &args.view, layout.layout, files.len());

    let is_posed = args.pose.pose_file.is_some() || !args.pose.set.is_empty() || !args.pose.reach.is_empty();
    // A user's rig file opens animated, as any other file does. An example starts at rest.
    let is_plain_file = files.len() == 1 && !is_posed && args.input.figures.is_empty();
    let plays_clip = is_plain_file || files.len() > 1 || args.pose.names_a_clip() || view.crowd > Some(1);
    let start = if plays_clip { Start::InClip } else { Start::AsItOpens };
    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, start)?;
    load.placement = view.placement;
    load.is_for_drawing = true;
    load.open.body = load.open.body.or(usual_body);
    if files.len() > 1 {
        load.check_counts(files.len())?;
        unused_options::for_files(&args.input.options()?, &files);
        load.is_one_of_several = true;
    } else {
        load.crowd = view.crowd;
    }
    Ok((files, layout, load))
}

/// The time that several figures are paused at, if they are.
pub fn shared_time(frames: Frames) -> Result<Option<f64>> {
    match frames {
        Frames::All => Ok(None),
        Frames::Frame(0) => Ok(Some(0.0)),
        Frames::Time(time) if time >= 0.0 => Ok(Some(time)),
        Frames::Time(time) => bail!("--time takes a number of seconds from 0 up, not `{time}`"),
        _ => bail!("many files have no frames in common, so give --time in place of --frame"),
    }
}

pub fn opening_view(args: &WindowArgs) -> Result<OpeningView> {
    let view = ViewSettings::read(&args.view)?;
    let names = Topic::ALL.map(|topic| topic.name().to_lowercase()).join(", ");
    let lab = values::option("lab", &args.opening.lab, &format!("{names} or none"), |text| {
        let topic = Topic::ALL.into_iter().find(|topic| topic.name().eq_ignore_ascii_case(text));
        if text.eq_ignore_ascii_case("none") { Some(None) } else { topic.map(Some) }
    })?;
    Ok(OpeningView {
        framing: view.framing,
        background: view.background,
        layers: view.layers,
        follows: if args.opening.follow { Some(true) } else { None },
        node: args.opening.node.clone(),
        lab,
    })
}

/// With a `time`, it is paused there.
pub fn editor_with_view(document: OpenDocument, time: Option<f64>, view: &OpeningView) -> Result<Editor> {
    let mut editor = Editor::of_document(document);
    if let Some(time) = time {
        editor.playback.pause_at(time);
    }
    if let Some(name) = &view.node {
        if editor.workspace().open.is_loading() {
            bail!("--node and --lab are for one file");
        }
        editor.select_figure(Some(0));
        editor.selection.node = Some(editor.rig().node_named(name)?);
    }
    match view.lab {
        Some(Some(_)) if editor.workspace().open.is_loading() => bail!("--node and --lab are for one file"),
        Some(Some(topic)) => editor.open_lab(topic),
        Some(None) => editor.close_lab(),
        None => {}
    }
    let viewport = &mut editor.viewport;
    viewport.background = view.background;
    viewport.layers = view.layers.unwrap_or(viewport.layers);
    viewport.follow = view.follows.unwrap_or(viewport.follow && view.framing.target.is_none());
    viewport.frame_with(view.framing);
    if editor.lab.is_open && view.framing.distance.is_some() {
        // A tab may move the camera on its first frame, and one that was given has the last word.
        editor.refresh();
        editor.viewport.frame_with(view.framing);
    }
    Ok(editor)
}
