//! Calls that give a figure, or its numbers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::Value;

use super::Call;
use crate::app::cli::{ExportArgs, Input, PlacementOptions, PoseOptions, named};
use crate::app::commands::{export, info::figure_as_json};
use crate::app::console::{warn_of_all, warn_of_notes};
use crate::app::load_options::{LoadOptions, LoadedFigure, Start};
use crate::app::{unused_options, values};
use crate::error::bail;
use crate::eval::{BakedClip, Moment, pose_at};
use crate::formats::{self, Export, Loader};
use crate::output::{self, changed_figure, export_of};
use crate::rig::{Asset, Clip, ClipOrigin, Inputs, Motion, NoteKind};
use crate::scene::Figure;
use crate::scene::packing::{self, PackedFigure};
use crate::{Error, Result, words};

/// What an array is called. It is read as a file of this name with an extension, which is no input to guard.
const ARRAY_NAME: &str = "array";
const ARRAY_FILE: &str = "array.npy";
const USUAL_RATE: f64 = 30.0;
/// Those of `export` that change the motion.
const CHANGES: [&str; 5] = ["frames", "fps", "mirror", "recenter", "clean"];

#[derive(Args)]
struct FigureArgs {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    placement: PlacementOptions,
    #[command(flatten)]
    pose: PoseOptions,
}

/// Numbers for each of so many frames in turn.
pub struct Frames<T> {
    pub count: usize,
    pub numbers: Vec<T>,
}

impl Call {
    fn load_options(&self) -> Result<(FigureArgs, LoadOptions)> {
        if let Some((name, _)) = self.options.iter().find(|(name, _)| CHANGES.contains(&&**name)) {
            let other = if name == "fps" { ", and `rate` gives that of an array" } else { "" };
            bail!("`{name}` is an option of changed(){other}");
        }
        let args = self.args(|args: &mut FigureArgs| (&mut args.input, &mut args.pose))?;
        let start = if args.pose.names_a_clip() { Start::InClip } else { Start::AsItOpens };
        let mut load = LoadOptions::from_command_line(&args.input, &args.pose, start)?;
        load.placement = values::placement(&args.placement)?;
        Ok((args, load))
    }

    fn one_figure(&self) -> Result<&Figure> {
        let [figure] = &self.figures[..] else { bail!("this takes one figure, not {}", self.figures.len()) };
        Ok(figure)
    }

    /// The file, the example or the figure, with the pose options applied.
    pub fn figure(self) -> Result<Figure> {
        let (args, load) = self.load_options()?;
        finished(load.load_input(&args.input, &self.progress)?, &load)
    }

    /// The figure in the bytes of a `.npy` or an `.npz`. Labels and reports call it `name`.
    pub fn figure_of_array(self, bytes: &[u8], name: PathBuf) -> Result<Figure> {
        let ((_, load), loader) = (self.load_options()?, Loader::default());
        let mut asset = loader.read_with(ARRAY_FILE.as_ref(), bytes, &load.open).map_err(of_array)?;
        asset.path = name;
        forget_array_file(&mut asset.inputs);
        unused_options::for_file(&load.open, &asset, !load.motions.is_empty());
        finished(load.apply(asset, 0, &loader, &self.progress)?, &load)
    }

    /// The figure, playing the clips of `source`: its file's, or those that it was last given.
    pub fn with_motion_of(self, source: &Figure) -> Result<Figure> {
        // The source's own edits and axes are part of its motion.
        let mut playing = source.clone();
        playing.set_clip(source.clip_index().or(source.asset().default_clip()))?;
        if !source.edits().is_empty() && playing.clip().is_some() {
            let whole = output::Frames::Range { first: 0, end: None };
            playing = changed_figure(&playing, whole, &Default::default(), &self.progress)?.0;
        }
        let mut asset = Asset { placement: source.placement(), ..Asset::clone(playing.asset()) };
        if let Some(own) = playing.clip() {
            // All the clips that a script has made share an origin, though they have nothing to do with one another.
            if own.origin == ClipOrigin::User {
                asset.clips = vec![own.clone()];
            } else {
                asset.clips.retain(|clip| clip.origin == own.origin);
            }
        }
        for file in &source.asset().motion_files {
            asset.inputs.extend(file.inputs.clone());
        }
        self.with_added(&[], |target| formats::motion_from(&asset, target).map_err(|error| error.in_file(&asset.path)))
    }

    /// The figure, playing what is in the bytes of a `.npy` or an `.npz`.
    pub fn with_motion_in_array(self, bytes: &[u8]) -> Result<Figure> {
        self.with_added(&["rate", "skeleton", "quaternion"], |target| {
            let mut motion = Loader::default().motion_in(ARRAY_FILE.as_ref(), bytes, target).map_err(of_array)?;
            motion.file.path = ARRAY_NAME.into();
            forget_array_file(&mut motion.file.inputs);
            Ok(motion)
        })
    }

    /// `taken` are the options for reading that `read` acts on, besides the bone map.
    fn with_added(mut self, taken: &[&str], read: impl FnOnce(&Asset) -> Result<Motion>) -> Result<Figure> {
        let (_, load) = self.load_options()?;
        let mut figure = self.one_figure()?.clone();
        let asset = load.prepared_for_motion(figure.asset());
        let motion = read(&asset)?;
        warn_of_notes(NoteKind::Numbers, &motion.file.path, &motion.file.notes);
        let asset = asset.with_motion(motion);
        let clip = asset.default_clip();
        figure.set_asset(asset.into(), clip);
        // Joints that were set would hold the new motion still.
        figure.set_edits(Default::default())?;
        self.figures = vec![figure];
        let has_acted = |name: &str| taken.contains(&name) || ["map", "bone_map"].contains(&name);
        self.options.retain(|(name, _)| !has_acted(name));
        self.figure()
    }

    /// The figure, playing `poses`, which has one number for each joint on each frame.
    pub fn with_poses(self, poses: &Frames<f64>) -> Result<Figure> {
        self.refuse_options("with_values", |name| name == "rate")?;
        let mut figure = self.one_figure()?.clone();
        let rate = self.load_options()?.1.open.rate.or(figure.clip().map(|clip| clip.fps)).unwrap_or(USUAL_RATE);
        let (rig, joints) = (figure.rig(), figure.rig().joints().len());
        if poses.count == 0 || joints == 0 || poses.numbers.len() != poses.count * joints {
            bail!("a clip needs at least one frame of {}", words::count(joints, "joint"));
        }
        if let Some(place) = poses.numbers.iter().position(|&value| !(value as f32).is_finite()) {
            bail!("`{}` is not a finite number on frame {}", rig.joints()[place % joints].name, place / joints);
        }
        let mut baked = BakedClip::empty(rig, rate, poses.count)?;
        for pose in poses.numbers.chunks(joints) {
            baked.push(pose);
        }
        let clip = Clip { origin: ClipOrigin::User, ..baked.to_clip(rig, "values") };
        figure.set_asset(Arc::new(Asset::clone(figure.asset()).with_clips_first(vec![clip])), Some(0));
        figure.set_edits(Default::default())?;
        Ok(figure)
    }

    /// The figure and its frames as `export` would load them. `also` are the options that it takes besides the changes.
    fn loaded_for_export(self, call: &str, also: &[&str]) -> Result<(Figure, output::Frames, output::ExportOptions)> {
        let of_figures = named::command::<FigureArgs>();
        let of_export = named::command::<ExportArgs>();
        // A name that nothing knows gets the parser's own suggestions.
        self.refuse_options(call, |name| {
            CHANGES.contains(&name)
                || also.contains(&name)
                || named::find(&of_figures, name).is_ok()
                || named::find(&of_export, name).is_err()
        })?;
        let call = self.with_output(ARRAY_FILE);
        export::loaded(&call.args(|args: &mut ExportArgs| (&mut args.input, &mut args.pose))?, &call.progress)
    }

    /// The figure with its clip cut, resampled, mirrored, recentered or cleaned.
    pub fn changed(self) -> Result<Figure> {
        let progress = self.progress.clone();
        let (figure, frames, mut options) = self.loaded_for_export("changed", &[])?;
        options.with_other_clips = false;
        let (changed, notes) = changed_figure(&figure, frames, &options, &progress)?;
        warn_of_all(notes);
        Ok(changed)
    }

    fn export_in_memory(self, call: &str, also: &[&str]) -> Result<(Export, formats::Changes)> {
        let progress = self.progress.clone();
        let (mut figure, mut frames, mut options) = self.loaded_for_export(call, also)?;
        if options.changes.touches_motion() {
            options.with_other_clips = false;
            let (changed, notes) = changed_figure(&figure, frames, &options, &progress)?;
            warn_of_all(notes);
            (figure, frames) = (changed, output::Frames::All);
        }
        options.changes.check()?;
        Ok((export_of(&figure, frames, &options, &progress)?.converted(options.changes), options.changes))
    }

    /// Of each node.
    pub fn positions(self) -> Result<Frames<f32>> {
        let (export, _) = self.export_in_memory("positions", &["out_up", "out_unit"])?;
        Ok(Frames { count: export.take.frames, numbers: export.positions()?.into_flattened() })
    }

    /// Of each joint.
    pub fn values(self) -> Result<Frames<f64>> {
        let (export, changes) = self.export_in_memory("values", &["qpos"])?;
        let numbers = if changes.as_qpos { export.qpos()? } else { export.joint_values()? };
        Ok(Frames { count: export.take.frames, numbers })
    }
}

/// A figure that is opened in a clip has just that one, as if every later command named it. At one moment, it has none.
fn finished(loaded: LoadedFigure, load: &LoadOptions) -> Result<Figure> {
    if !load.frames.is_one_moment() {
        let options = output::ExportOptions { with_other_clips: load.clip.get(0).is_none(), ..Default::default() };
        return Ok(changed_figure(&loaded.figure, output::Frames::All, &options, &Default::default())?.0);
    }
    let (pose, mut figure) = (loaded.pose(), loaded.figure);
    figure.set_asset(Arc::new(Asset { clips: Vec::new(), source: None, ..Asset::clone(figure.asset()) }), None);
    figure.set_edits(figure.rig().free_joints().map(|joint| (joint, pose[joint])).collect())?;
    Ok(figure)
}

fn of_array(error: Error) -> Error {
    let is_own = error.file.as_deref() == Some(Path::new(ARRAY_FILE));
    Error { file: if is_own { Some(ARRAY_NAME.into()) } else { error.file.clone() }, ..error }
}

/// A file that an option named stays an input, but is not one that the figure could be read from again.
fn forget_array_file(inputs: &mut Inputs) {
    let others = std::mem::take(&mut inputs.read).into_iter().filter(|path| path != Path::new(ARRAY_FILE));
    inputs.named.extend(others);
}

/// At the start of its clip.
pub fn pose(figure: &Figure) -> Vec<f64> {
    pose_at(figure.rig(), figure.clip().map(|clip| Moment { clip, time: 0.0 }), figure.edits())
}

pub fn info(figure: &Figure) -> Result<Value> {
    figure_as_json(figure, pose(figure))
}

pub fn pack(figure: &Figure) -> Result<Vec<u8>> {
    packing::pack(&PackedFigure::of(figure))
}

pub fn unpack(bytes: &[u8]) -> Result<Figure> {
    packing::unpack::<PackedFigure>(bytes)?.unpacked()
}
