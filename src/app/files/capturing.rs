//! A picture or a film of what the window shows, as a job for another thread.

use std::path::{Path, PathBuf};

use clap::Parser;

use crate::Result;
use crate::app::cli::{Cli, Command, RenderArgs};
use crate::app::render;
use crate::app::studio::{Look, MediaFormat, Reel, RenderJob, Span, Subject};
use crate::editor::{Capture, CaptureKind, Editor};
use crate::error::bail;
use crate::formats::{Progress, Take};
use crate::rig::frame_at;
use crate::scene::{Animation, Framing, PosedRig};

/// Returns what could not be as asked.
type Job = Box<dyn FnOnce(&Progress) -> Result<Vec<String>> + Send>;

pub fn view_job(capture: &Capture, path: &Path, editor: &Editor) -> Result<Job> {
    let (path, mut notes) = (path.to_owned(), Vec::new());
    let (size, background) = MediaFormat::of(&path)?.suited(capture.size, capture.background, &mut notes);
    let look = Look { size, background, layers: editor.layers, is_figure: false };
    let reel = match capture.kind {
        CaptureKind::Sheet { .. } => return sheet_job(capture, path, editor),
        CaptureKind::Row { poses } => row(capture, poses, editor, look)?,
        CaptureKind::Picture | CaptureKind::Film { .. } => viewport(capture, editor, look),
    };
    let is_turntable = capture.kind == CaptureKind::Film { is_turntable: true };
    let production = RenderJob { is_turntable, ..RenderJob::of(reel) };
    Ok(Box::new(move |progress| Ok([notes, production.write(&path, progress)?].concat())))
}

/// The files of a gallery are as they are on disk, so the command makes the sheet.
fn sheet_job(capture: &Capture, output: PathBuf, editor: &Editor) -> Result<Job> {
    let Ok(Cli { command: Some(Command::Render(args)), .. }) = Cli::try_parse_from(editor.command_line(capture)?)
    else {
        bail!("these files make no sheet")
    };
    Ok(Box::new(move |progress| render::write(&RenderArgs { output, ..args }, progress)))
}

fn posed(animation: Animation, editor: &Editor) -> PosedRig {
    let mut scene = PosedRig::new(animation);
    scene.set_pose(editor.playback.time, editor.edits());
    scene
}

fn row(capture: &Capture, poses: usize, editor: &Editor, look: Look) -> Result<Reel> {
    let take = match (editor.clip().cloned(), capture.frames.clone()) {
        (Some(clip), Some(frames)) => Take::part(clip, frames)?,
        (clip, _) => Take::whole(clip),
    };
    let (scene, look) = (
        posed(Animation { figures: 1, ..editor.scene().animation().clone() }, editor),
        Look { is_figure: true, ..look },
    );
    let mut row = Reel::row(&scene, &take, poses, capture.frames.is_some(), Framing::default(), look)?;
    row.cut_to_fit();
    Ok(row)
}

/// Without its selection and tools.
fn viewport(capture: &Capture, editor: &Editor, look: Look) -> Reel {
    let subject = editor.many().map(|gallery| Subject::Many(gallery.twin())).unwrap_or_else(|| {
        Subject::one(
            posed(editor.scene().animation().clone(), editor),
            editor.layers,
            editor.traced_nodes(),
            editor.follow,
        )
    });
    let (fps, seconds) = editor.length().unwrap_or((30.0, 0.0));
    let frames = capture.frames.clone().unwrap_or(0..frame_at(seconds, fps) + 1);
    let span = match capture.kind {
        CaptureKind::Picture => Span { start: editor.playback.time, frames: 1, fps },
        _ => Span { start: frames.start as f64 / fps, frames: frames.len(), fps },
    };
    Reel { subject, camera: editor.camera, span, look, caption: None }
}
