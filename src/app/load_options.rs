//! From a file and the pose options to a figure.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::cli::{Input, PoseOptions};
use super::console::{warn, warn_of, warn_of_notes};
use super::unused_options;
use super::values::{self, PerFile, PlacementSettings};
use crate::error::bail;
use crate::eval::{Goal, Miss, Moment, Solver, close_loops, pose_at, widest_gap};
use crate::formats::{self, Loader, Progress};
use crate::output::Frames;
use crate::rig::{Asset, Edits, NoteKind, OpenOptions, TextFile};
use crate::scene::{Figure, Label, Status};
use crate::words::number;
use crate::{Error, Result};

/// The pose that a figure starts in where no frame or time is given.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Start {
    AtRest,
    /// In its clip, unless its format starts at rest.
    #[default]
    AsItOpens,
    InClip,
    /// Even in a clip that holds still, which has frames all the same.
    InAnyClip,
}

/// What is asked of each file that is opened.
#[derive(Debug, Clone, Default)]
pub struct LoadOptions {
    pub open: OpenOptions,
    /// Files and folders.
    pub motions: Vec<PathBuf>,
    pub clip: PerFile<String>,
    pub has_no_clip: bool,
    pub start: Start,
    pub frames: Frames,
    pub pose_file: Option<PathBuf>,
    /// As `--set` and `--reach` take them. What they mean depends on the rig.
    pub settings: Vec<String>,
    pub goals: Vec<String>,
    pub placement: PlacementSettings,
    pub crowd: Option<usize>,
    /// Clips then differ in length, so a moment past the end of one is its last.
    pub is_one_of_several: bool,
    /// Whether its textures are decoded, and its clip measured, on the loading thread.
    pub is_for_drawing: bool,
    pub prints_warnings: bool,
    pub closes_loops: bool,
}

pub struct LoadedFigure {
    pub figure: Figure,
    /// The clip that was asked for or the default one, even if the figure starts at rest.
    pub chosen_clip: Option<usize>,
    /// Where the frames that were asked for begin.
    pub time: f64,
    pub pose_file: Option<TextFile>,
}

impl LoadedFigure {
    /// A value for each joint, at that time.
    pub fn pose(&self) -> Vec<f64> {
        let moment = self.figure.clip().map(|clip| Moment { clip, time: self.time });
        pose_at(self.figure.rig(), moment, self.figure.edits())
    }
}

impl LoadOptions {
    pub fn from_command_line(input: &Input, pose: &PoseOptions, start: Start) -> Result<Self> {
        if let Some(error) = &input.lost_rig {
            return Err(error.clone());
        }
        Ok(Self {
            open: input.options()?,
            motions: pose.motion.clone(),
            clip: PerFile(pose.clip.iter().map(|name| Some(name.clone()).filter(|name| !name.is_empty())).collect()),
            has_no_clip: pose.rest,
            start,
            frames: values::moment(pose)?,
            pose_file: pose.pose_file.clone(),
            settings: pose.set.clone(),
            goals: pose.reach.clone(),
            closes_loops: pose.close_loops,
            prints_warnings: true,
            ..Self::default()
        })
    }

    /// Fails if an option is given several times, but not once for each file.
    pub fn check_counts(&self, files: usize) -> Result<()> {
        self.clip.check_count("clip", files)?;
        self.placement.up.check_count("up", files)?;
        self.placement.unit.check_count("unit", files)
    }

    /// The one file or example of a command line. With neither, it is the humanoid.
    pub fn load_input(&self, input: &Input, progress: &Progress) -> Result<LoadedFigure> {
        self.check_counts(1)?;
        match &input.figures[..] {
            [] => {}
            [figure] => return self.apply_to_open(figure, 0, progress),
            figures => bail!("this takes one figure, not {}", figures.len()),
        }
        let mut asset = match (&formats::find_files(&input.paths())?[..], &input.example) {
            ([], Some(name)) => formats::example(name)?,
            ([], None) if self.open.arguments.is_empty() => formats::example("humanoid")?,
            ([path], _) => formats::open_with(path, &self.open, progress)?,
            (files, _) => bail!("this takes one file, not {}", files.len()),
        };
        if asset.inputs.read.is_empty() {
            asset.options = self.open.clone().kept_by(asset.takes);
            asset.choose_body(self.open.body.as_ref());
        }
        unused_options::for_file(
            &OpenOptions { body: input.options()?.body, ..self.open.clone() },
            &asset,
            !self.motions.is_empty(),
        );
        self.apply(asset, 0, &Loader::default(), progress)
    }

    /// A figure for each of the input's `files`. With several, the whole fails only if it is interrupted.
    pub fn load_all(&self, input: &Input, files: &[PathBuf], progress: &Progress) -> Result<Vec<Figure>> {
        if files.len() <= 1 {
            return Ok(vec![self.load_input(input, progress)?.figure]);
        }
        self.check_counts(files.len())?;
        if !input.figures.is_empty() {
            let figures = input.figures.iter().enumerate();
            let loaded = figures.map(|(index, figure)| Ok(self.apply_to_open(figure, index, progress)?.figure));
            let mut figures: Vec<Figure> = loaded.collect::<Result<_>>()?;
            label_by_clips_where_files_are_the_same(&mut figures);
            return Ok(figures);
        }
        let (loader, started) = (Loader::default(), AtomicUsize::new(0));
        let load = |(index, file): (usize, &PathBuf)| {
            progress.step("file", started.fetch_add(1, Ordering::Relaxed), files.len())?;
            Ok(self.load_or_failed(file, index, &loader).figure)
        };
        files.par_iter().enumerate().map(load).collect()
    }

    /// `index` is the file's place among those that the options are for.
    pub fn load(&self, path: &Path, index: usize, loader: &Loader, progress: &Progress) -> Result<LoadedFigure> {
        self.apply(loader.open_with(path, &self.open, progress)?, index, loader, progress)
    }

    /// For one of several files, whose failure stops no other.
    pub fn load_or_failed(&self, path: &Path, index: usize, loader: &Loader) -> LoadedFigure {
        self.load(path, index, loader, &Progress::default()).unwrap_or_else(|error| {
            let figure = self.unread(path, Status::Failed(error));
            LoadedFigure { figure, chosen_clip: None, time: 0.0, pose_file: None }
        })
    }

    pub fn unread(&self, path: &Path, status: Status) -> Figure {
        Figure::unread(path, self.open.clone(), status)
    }

    /// For an asset that has been read.
    pub fn apply(&self, mut asset: Asset, index: usize, loader: &Loader, progress: &Progress) -> Result<LoadedFigure> {
        let (path, inputs) = (asset.path.clone(), asset.inputs.clone());
        // What a file names must not be written over, even if the options do not suit it.
        let failure = |mut error: Error| {
            error.input_files = error.input_files.into_iter().chain(inputs.files().map(Path::to_owned)).collect();
            error.in_file(&path)
        };
        if !self.motions.is_empty() {
            asset = loader.add_motions(asset, &self.motions, progress).map_err(failure)?;
        }
        if let Some(path) = &self.pose_file {
            loader.free_base_for_pose(path, &mut asset);
        }
        if self.is_for_drawing {
            progress.set("decoding textures", DECODING_PROGRESS);
            asset.decode_textures();
        }
        if self.prints_warnings {
            warn_of(NoteKind::Numbers, &asset);
        }
        let (usual_clip, opens_in_it) = (self.usual_clip(&asset), asset.opening_clip().is_some());
        let loaded = self.posed(Figure::new(asset), usual_clip, opens_in_it, index, loader).map_err(failure)?;
        if self.is_for_drawing {
            loaded.figure.animation().stats();
        }
        Ok(loaded)
    }

    /// For a figure that a script has opened. It keeps its clip, its place and its edits unless others are asked for.
    fn apply_to_open(&self, open: &Figure, index: usize, progress: &Progress) -> Result<LoadedFigure> {
        let (mut figure, loader) = (open.clone(), Loader::default());
        unused_options::for_open_figure(&self.open, !self.motions.is_empty());
        if self.open.body.is_some() || !self.motions.is_empty() || self.pose_file.is_some() {
            let mut asset = self.prepared_for_motion(open.asset());
            let mut clip = open.clip_index();
            if !self.motions.is_empty() {
                asset = loader.add_motions(asset, &self.motions, progress)?;
                clip = asset.default_clip();
                // Joints that were set would hold the new motion still.
                figure.edits.clear();
                for file in &asset.motion_files[open.asset().motion_files.len()..] {
                    warn_of_notes(NoteKind::Numbers, &file.path, &file.notes);
                }
            }
            if let Some(path) = &self.pose_file {
                loader.free_base_for_pose(path, &mut asset);
            }
            figure.set_asset(asset.into(), clip);
        }
        if self.has_no_clip {
            figure.edits.clear();
        }
        // A rig file is at rest until its motion is wanted. Any other figure is so because that was asked for.
        let own_clip = figure.clip_index();
        let waits_at_rest = own_clip.is_none() && figure.asset().opening_clip().is_none();
        let usual_clip = if waits_at_rest { self.usual_clip(figure.asset()) } else { own_clip };
        let posed = self.posed(figure, usual_clip, own_clip.is_some(), index, &loader);
        posed.map_err(|error| error.in_file(&open.asset().path))
    }

    /// An asset that is open, with those of the options for reading that can still act on it or on new motion.
    pub fn prepared_for_motion(&self, open: &Asset) -> Asset {
        let (mut asset, given) = (open.clone(), self.open.clone());
        asset.choose_body(given.body.as_ref());
        let own = &mut asset.options;
        own.bone_map.extend(given.bone_map);
        own.rate = given.rate.or(own.rate);
        own.quaternion = given.quaternion.or(own.quaternion);
        if asset.takes.skeleton.is_none() {
            own.skeleton = given.skeleton.or(own.skeleton.take());
        }
        asset
    }

    /// `usual_clip` is for options that name none, and `opens_in_it` says whether a picture would start in that.
    fn posed(
        &self,
        mut figure: Figure,
        usual_clip: Option<usize>,
        opens_in_it: bool,
        index: usize,
        loader: &Loader,
    ) -> Result<LoadedFigure> {
        let chosen_clip = match self.clip.get(index) {
            _ if self.has_no_clip => None,
            Some(name) => Some(figure.asset().clip_named(&name)?),
            None => usual_clip,
        };
        let plays_clip = match self.start {
            _ if self.frames != Frames::All => true,
            Start::AtRest => false,
            Start::AsItOpens => opens_in_it,
            Start::InClip | Start::InAnyClip => true,
        };
        figure.set_clip(if plays_clip { chosen_clip } else { None })?;
        figure.set_placement(figure.placement().overridden(self.placement.for_file(index)))?;
        figure.set_crowd(self.crowd.unwrap_or(1))?;

        let mut frames = self.frames;
        if self.is_one_of_several {
            frames = frames.within(figure.clip().map(|clip| &**clip));
        }
        let time = frames.take(&figure)?.start;
        let (mut edits, pose_file) = self.edits(&figure, loader)?;
        let mut all_edits = figure.edits().clone();
        all_edits.append(&mut edits);
        figure.set_edits(all_edits)?;
        let mut loaded = LoadedFigure { figure, chosen_clip, time, pose_file };
        self.reach(&mut loaded)?;
        self.mind_loops(&mut loaded)?;
        Ok(loaded)
    }

    fn usual_clip(&self, asset: &Asset) -> Option<usize> {
        match asset.default_clip() {
            None if self.start == Start::InAnyClip => asset.clips.iter().position(|clip| clip.frames > 0),
            default => default,
        }
    }

    /// The values of the pose file, and then those of `--set`.
    fn edits(&self, figure: &Figure, loader: &Loader) -> Result<(Edits, Option<TextFile>)> {
        let rig = figure.rig();
        let (mut edits, mut pose_file) = (Edits::new(), None);
        if let Some(path) = &self.pose_file {
            let (values, file) = loader.read_pose(path, rig)?;
            edits = values;
            pose_file = Some(file);
        }
        for setting in &self.settings {
            let Some((name, value)) = setting.rsplit_once('=') else {
                bail!("--set takes JOINT=VALUE, not `{setting}`")
            };
            let joint = rig.free_joint_named(name.trim())?;
            edits.insert(joint, rig.joints()[joint].parse_value(value, rig.angle_unit())?);
        }
        for (&joint, &value) in &edits {
            if let Some(warning) = rig.joints()[joint].limit_warning(value, rig.units()) {
                self.warn(&warning);
            }
        }
        Ok((edits, pose_file))
    }

    /// The values of `--set` are taken as they are, unless closing is asked for.
    fn mind_loops(&self, loaded: &mut LoadedFigure) -> Result<()> {
        /// In metres.
        const OPEN_GAP: f64 = 0.002;
        let rig = loaded.figure.asset().rig.clone();
        if !rig.has_loops() {
            return Ok(());
        }
        let before = loaded.pose();
        let mut pose = before.clone();
        if self.closes_loops || !self.goals.is_empty() {
            let held: Vec<usize> = loaded.figure.edits().keys().copied().filter(|_| self.goals.is_empty()).collect();
            close_loops(&rig, &mut pose, &held)?;
            loaded.figure.edits.extend(
                rig.free_joints().map(|joint| (joint, pose[joint])).filter(|&(joint, value)| value != before[joint]),
            );
        }
        let gap = widest_gap(&rig, &pose)?;
        if gap > OPEN_GAP && !loaded.figure.edits().is_empty() {
            let advice = if self.closes_loops { "" } else { "; --close-loops moves the other joints to close it" };
            self.warn(&format!("this pose leaves a loop open by {} m{advice}", number(gap, 3)));
        }
        Ok(())
    }

    /// Applies `--reach` to the pose that will be shown. Each goal keeps the earlier ones where they are.
    fn reach(&self, loaded: &mut LoadedFigure) -> Result<()> {
        if self.goals.is_empty() {
            return Ok(());
        }
        let asset = loaded.figure.asset().clone();
        let goals: Vec<Goal> = self.goals.iter().map(|text| values::goal(text, &asset.rig)).collect::<Result<_>>()?;
        let solver = Solver::new(asset.rig.clone(), loaded.chosen_clip.map(|clip| &*asset.clips[clip]));
        let before = loaded.pose();
        let mut pose = before.clone();
        for (index, &goal) in goals.iter().enumerate() {
            solver.reach(&mut pose, goal, &goals[..index]);
        }
        for joint in asset.rig.free_joints().filter(|&joint| pose[joint] != before[joint]) {
            loaded.figure.edits.insert(joint, pose[joint]);
        }
        for goal in goals {
            if let Some(miss) = solver.miss(&pose, goal)? {
                self.warn(&miss_in_words(&asset, goal, miss));
            }
        }
        Ok(())
    }

    fn warn(&self, text: &str) {
        if self.prints_warnings {
            warn(text);
        }
    }
}

fn label_by_clips_where_files_are_the_same(figures: &mut [Figure]) {
    let mut clips_of_files: HashMap<PathBuf, HashSet<String>> = HashMap::new();
    for figure in figures.iter() {
        let names = clips_of_files.entry(figure.asset().path.clone()).or_default();
        names.extend(figure.clip().map(|clip| clip.name.clone()));
    }
    for figure in figures.iter_mut().filter(|figure| clips_of_files[&figure.asset().path].len() > 1) {
        if let Some(name) = figure.clip().map(|clip| clip.name.clone()) {
            figure.label = Label::given(name);
        }
    }
}

/// Of the whole load, when the file has been read.
pub const DECODING_PROGRESS: f32 = 0.9;

fn miss_in_words(asset: &Asset, goal: Goal, Miss { distance, degrees }: Miss) -> String {
    const DIGITS: f64 = 4.0;
    const MOST_DECIMALS: f64 = 9.0;
    let distance = number(distance, (DIGITS - distance.log10()).clamp(0.0, MOST_DECIMALS) as usize);
    let turn = if goal.rotation.is_some() { format!(" and {}°", number(degrees, 2)) } else { String::new() };
    let (name, unit) = (&asset.rig.nodes()[goal.node].name, asset.placement.unit_name());
    format!("`{name}` cannot reach its target; the nearest pose leaves {distance} {unit}{turn} to go")
}
