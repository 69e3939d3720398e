//! One HTML file that holds the web viewer and a scene.
//!
//! The scene is the figures as they were read, and not their files, so nothing else that those hold is passed on.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::opening::OpeningScene;
use super::{Frames, PageOptions, Request, changed_figure};
use crate::Result;
use crate::error::bail;
use crate::formats::{self, Progress};
use crate::limits::MAX_PAGE_SCENE_BYTES;
use crate::rig::{Asset, BodyChoice, Clip, ClipOrigin, Inputs, OpenOptions};
use crate::scene::{Figure, Label, Status};

const NO_VIEWER: &str = "this build of skelview has no web viewer, which a page needs. In a checkout, `make install` \
    builds skelview with it, as does any build after `make web`; the release builds have it too";

static VIEWER: OnceLock<&'static str> = OnceLock::new();

/// Gives pages their viewer, which is the text of the `viewer.html` that `make web` writes. The first one stays.
pub fn set_web_viewer(html: &'static str) {
    if !html.is_empty() {
        _ = VIEWER.set(html);
    }
}

pub(crate) fn web_viewer() -> Result<&'static str> {
    let Some(viewer) = VIEWER.get() else { bail!(kind: Unavailable, "{NO_VIEWER}") };
    Ok(viewer)
}

pub(super) fn write(request: &Request, options: &PageOptions, path: &Path, progress: &Progress) -> Result<Vec<String>> {
    if formats::extension(path) != "html" {
        bail!("the name of a page must end in .html, and {} does not", path.display());
    }
    let mut notes = Vec::new();
    let element = scene_element(request, options, progress, &mut notes)?;
    let viewer = web_viewer()?;
    formats::write_atomically(path, |out| {
        writeln!(out, "{viewer}{element}")?;
        progress.check()
    })?;
    Ok(notes)
}

/// What follows the viewer in a page. It is all Base64, so no name in it can be taken for HTML.
pub(crate) fn scene_element(
    request: &Request,
    options: &PageOptions,
    progress: &Progress,
    notes: &mut Vec<String>,
) -> Result<String> {
    let mut scene = opening_scene(request, options, progress, notes)?;
    // Figures that share an asset go on sharing it.
    let mut cleared: HashMap<*const Asset, Arc<Asset>> = HashMap::new();
    let originals: Vec<Arc<Asset>> = scene.figures.iter().map(|figure| figure.asset().clone()).collect();
    for (figure, original) in scene.figures.iter_mut().zip(&originals) {
        let asset = cleared.entry(Arc::as_ptr(original)).or_insert_with(|| Arc::new(without_paths(original)));
        figure.set_asset(asset.clone(), figure.clip_index());
    }
    name_by_files_alone(&mut scene.figures);

    let bytes = scene.to_bytes()?;
    if bytes.len() > MAX_PAGE_SCENE_BYTES {
        bail!(kind: PastLimit, "the scene is past the limit of 256 MiB for a page; share fewer figures or clips");
    }
    progress.check()?;
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(&bytes)?;
    let text = BASE64_STANDARD.encode(packed.finish()?);
    Ok(format!(r#"<script id="scene" type="application/gzip">{text}</script>"#))
}

/// The figures that are showing, each with the clips that were asked for.
pub(crate) fn opening_scene(
    request: &Request,
    options: &PageOptions,
    progress: &Progress,
    notes: &mut Vec<String>,
) -> Result<OpeningScene> {
    let (document, changes) = (&request.document, options.export.changes);
    if changes.up.is_some() || changes.unit.is_some() || changes.as_qpos {
        bail!("a page keeps the file's own axes and units, so it takes no --out-up, --out-unit or --qpos");
    }
    let mut figures = Vec::new();
    let shown = document.shown();
    for (place, &index) in shown.iter().enumerate() {
        progress.step("figure", place, shown.len())?;
        let figure = document.figure(index);
        match figure.status() {
            Status::Loading => bail!("some of the files are still loading"),
            Status::Failed(error) => notes.push(format!("This is left out: {}", error.summary())),
            Status::Ready => {
                let frames = match request.frames {
                    range @ Frames::Range { .. } if shown.len() > 1 => range.within(figure.clip().map(|clip| &**clip)),
                    range @ Frames::Range { .. } => range,
                    _ => Frames::All,
                };
                if !options.export.allows_outside {
                    formats::refuse_outside_data(figure.asset(), true)?;
                }
                let (changed, own_notes) = changed_figure(figure, frames, &options.export, progress)?;
                notes.extend(own_notes);
                figures.push(changed);
            }
        }
    }
    if figures.is_empty() {
        bail!("none of the {} files could be read", shown.len());
    }
    if let Some(name) = &options.view.node {
        figures[0].rig().node_named(name)?;
    }
    let time = if request.frames.is_one_moment() { Some(request.frames.span(document, false)?.start) } else { None };
    Ok(OpeningScene { figures, layout: document.layout(), time, view: options.view.clone() })
}

/// Without its folders, its options, the comments of a rig file, and the load report, which quotes all of those.
fn without_paths(asset: &Asset) -> Asset {
    let own_clip = |clip: &Arc<Clip>| match clip.origin {
        ClipOrigin::MotionFile(_) => Arc::new(Clip { origin: ClipOrigin::User, ..Clip::clone(clip) }),
        _ => clip.clone(),
    };
    let is_example = |text: &str| formats::EXAMPLES.iter().any(|example| example.text == text);
    let body = asset.options.body.clone().filter(|body| !matches!(body, BodyChoice::Model(_)));
    Asset {
        path: PathBuf::from(asset.title()),
        format: asset.format,
        rig: asset.rig.clone(),
        clips: asset.clips.iter().map(own_clip).collect(),
        placement: asset.placement,
        notes: Vec::new(),
        inputs: Inputs::default(),
        motion_files: Vec::new(),
        options: OpenOptions { body, ..OpenOptions::default() },
        takes: Default::default(),
        has_fitted_rotations: asset.has_fitted_rotations,
        array_nodes: asset.array_nodes.clone(),
        channels: asset.channels.clone(),
        arguments: Vec::new(),
        has_y_up_meshes: false,
        source: asset.source.clone().filter(|source| is_example(&source.text)),
    }
}

/// A label that was made from a path keeps its folders only where files of one name need them to be told apart.
fn name_by_files_alone(figures: &mut [Figure]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for figure in figures.iter() {
        *counts.entry(figure.asset().title()).or_default() += 1;
    }
    for figure in figures.iter_mut().filter(|figure| !figure.label.is_given()) {
        let title = figure.asset().title();
        let parts: Vec<&str> = figure.label.text().rsplit(['/', '\\']).take(2).collect();
        figure.label = match parts[..] {
            [name, folder] if counts[&title] > 1 => Label::given(format!("{folder}/{name}")),
            _ => Label::of_file(title.as_ref()),
        };
    }
}
