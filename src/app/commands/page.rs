//! `skelview export -o scene.html`

use crate::Result;
use crate::app::cli::WindowArgs;
use crate::app::console::warn_of;
use crate::app::load_options::Start;
use crate::app::{opening, unused_options};
use crate::formats::Progress;
use crate::output::{ExportOptions, Frames, Output, PageOptions, Request};
use crate::rig::NoteKind;
use crate::scene::{Document, Layout, Status};

/// For a page that opens as the window would. With a `range`, it holds only those frames.
pub fn request(
    args: &WindowArgs,
    export: ExportOptions,
    range: Option<Frames>,
    progress: &Progress,
) -> Result<Request> {
    let view = opening::opening_view(args)?;
    let (files, layout, mut load) = opening::load_options(args, None)?;
    load.is_for_drawing = false;
    if files.len() > 1 {
        opening::shared_time(load.frames)?;
    }
    if range.is_some() || export.changes.touches_motion() {
        load.start = Start::InClip;
    }
    load.frames = range.unwrap_or(load.frames);
    let mut figures = load.load_all(&args.input, &files, progress)?;
    // A grid can do without a file. A comparison would only lack it, and look complete.
    let needs_every_file = layout.layout != Layout::Grid && files == args.input.paths();
    for (index, figure) in figures.iter_mut().enumerate() {
        layout.style(index, figure);
        match figure.status() {
            Status::Failed(error) if needs_every_file => return Err(error.clone()),
            _ => warn_of(NoteKind::Appearance, figure.asset()),
        }
    }
    if let [figure] = &figures[..]
        && args.layout.layout.is_some()
    {
        match figure.one_for_each_clip() {
            of_clips if of_clips.is_empty() => unused_options::for_lone_clip(),
            of_clips => figures = of_clips,
        }
    }
    let output = Output::Page(PageOptions { export, view });
    Ok(Request { document: Document::new(figures, layout.layout)?, frames: load.frames, output })
}
