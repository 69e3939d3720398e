//! Opens the input and applies the pose options to it.

use std::sync::Arc;

use glam::dvec2;

use super::cli::{Input, PoseOptions};
use super::console::{warn, warn_of};
use super::unused_options;
use super::values::{self, ViewSettings};
use crate::error::bail;
use crate::eval::{Goal, Miss, Moment, Solver, pose_at};
use crate::formats::{Progress, Take};
use crate::math::View;
use crate::rig::{Asset, Clip, Edits, NoteKind, OpenOptions, TextFile};
use crate::scene::{Animation, Environment, PosedRig};
use crate::words::number;
use crate::{Error, Result, formats, limits};

pub struct Setup {
    pub asset: Asset,
    /// The clip that was asked for, or the default one.
    pub clip: Option<usize>,
    /// Set only if a frame or a time was given.
    pub time: Option<f64>,
    pub edits: Edits,
    pub pose_file: Option<TextFile>,
    holds_last: bool,
}

impl Setup {
    pub fn new(input: &Input, options: &PoseOptions) -> Result<Self> {
        Self::opened_with(input, &input.options()?, options, &Progress::default())
    }

    /// `open` takes the place of the input's own options.
    pub fn opened_with(input: &Input, open: &OpenOptions, options: &PoseOptions, progress: &Progress) -> Result<Self> {
        let asset = match (&formats::find_files(&input.paths())?[..], &input.example) {
            ([], Some(name)) => formats::example(name)?,
            ([], None) if open.arguments.is_empty() => formats::example("humanoid")?,
            ([path], _) => formats::open_with(path, open, progress)?,
            (files, _) => bail!("this takes one file, not {}", files.len()),
        };
        unused_options::for_file(open, &asset);
        Self::of_asset(asset, options)
    }

    pub fn of_asset(mut asset: Asset, options: &PoseOptions) -> Result<Self> {
        if let Some(path) = &options.motion {
            let motion = formats::read_motion(path, &asset)?;
            asset = asset.with_motion(motion);
        }
        warn_of(NoteKind::Numbers, &asset);

        let mut setup = Self {
            clip: asset.default_clip().filter(|_| !options.rest),
            time: None,
            edits: Edits::new(),
            pose_file: None,
            holds_last: options.holds_last,
            asset,
        };
        setup.apply(options).map_err(|error| error.in_file(&setup.asset.path))?;
        Ok(setup)
    }

    fn apply(&mut self, options: &PoseOptions) -> Result<()> {
        if let Some(name) = &options.clip {
            self.clip = Some(self.asset.clip_named(name)?);
        }
        let frame = values::option("frame", &options.frame, "a whole number", |text| text.parse::<i64>().ok())?;
        let time = values::option("time", &options.time, "a number of seconds", values::number)?;
        self.time = match (self.chosen_clip(), frame, time) {
            (_, None, None) => None,
            (None, ..) if options.holds_last => None,
            (Some(clip), ..)
                if options.holds_last && time.or(frame.map(|frame| frame as f64 / clip.fps)) > Some(clip.seconds) =>
            {
                Some(clip.seconds)
            }
            (None, ..) => bail!("the file has no motion, so it has no frames or times to choose from"),
            (Some(clip), Some(frame), _) => Some(clip.time_of_frame(frame)?),
            (Some(clip), None, Some(time)) => Some(clip.checked_time(time)?),
        };

        let rig = &self.asset.rig;
        if let Some(path) = &options.pose_file {
            let (edits, file) = formats::read_pose(path, rig)?;
            (self.edits, self.pose_file) = (edits, Some(file));
        }
        for setting in &options.set {
            let malformed = || Error::new(format!("--set takes JOINT=VALUE, not `{setting}`"));
            let (name, value) = setting.rsplit_once('=').ok_or_else(malformed)?;
            let joint = rig.free_joint_named(name.trim())?;
            self.edits.insert(joint, rig.joints()[joint].parse_value(value, rig.angle_unit())?);
        }
        let warnings =
            self.edits.iter().filter_map(|(&joint, &value)| rig.joints()[joint].limit_warning(value, rig.units()));
        warnings.for_each(|warning| warn(&warning));
        Ok(())
    }

    /// Applies `--reach` to the pose that will be shown: with no frame or time, the first `in_clip` or else the rest pose.
    pub fn reach(&mut self, options: &PoseOptions, in_clip: bool) -> Result<()> {
        let rig = self.asset.rig.clone();
        let goals =
            options.reach.iter().map(|text| values::goal(text, &rig).map_err(|error| error.in_file(&self.asset.path)));
        let goals: Vec<Goal> = goals.collect::<Result<_>>()?;
        if goals.is_empty() {
            return Ok(());
        }
        let (solver, clip) = (Solver::new(rig.clone(), self.chosen_clip().map(|clip| &**clip)), self.chosen_clip());
        let moment = clip.zip(self.time.or(in_clip.then_some(0.0))).map(|(clip, time)| Moment { clip, time });
        let before = pose_at(&rig, moment, &self.edits);
        let mut pose = before.clone();
        (0..goals.len()).for_each(|index| solver.reach(&mut pose, goals[index], &goals[..index]));
        self.edits
            .extend(rig.free_joints().filter(|&joint| pose[joint] != before[joint]).map(|joint| (joint, pose[joint])));
        for goal in goals {
            let Some(Miss { distance, degrees }) = solver.miss(&pose, goal)? else { continue };
            let turn = goal.rotation.map(|_| format!(" and {}°", number(degrees, 2))).unwrap_or_default();
            let (name, unit) = (&rig.nodes()[goal.node].name, self.asset.placement.unit_name());
            warn(&format!(
                "`{name}` cannot reach its target; the nearest pose leaves {} {unit}{turn} to go",
                number(distance, (4.0 - distance.log10()).clamp(0.0, 9.0) as usize)
            ));
        }
        Ok(())
    }

    /// The frames that `--frames` gives, or the one of `--frame` or `--time`, or the whole clip.
    pub fn take(&self, frames: &Option<String>) -> Result<Take> {
        let clip = self.chosen_clip().cloned();
        match (values::frames(frames)?, clip, self.time) {
            (None, clip, None) => Ok(Take::whole(clip)),
            (None, clip, Some(start)) => Ok(Take { clip, start, frames: 1 }),
            (Some((first, end)), Some(clip), _) if self.holds_last && end.is_none_or(|end| end > first) => {
                let last = clip.frames.saturating_sub(1);
                Take::part(clip.clone(), first.min(last)..end.unwrap_or(usize::MAX).min(clip.frames))
            }
            (Some(_), None, _) if self.holds_last => Ok(Take::whole(None)),
            (Some((first, end)), Some(clip), _) => Take::part(clip.clone(), first..end.unwrap_or(clip.frames)),
            (Some(_), None, _) => Err(Error::new("the file has no motion, so it has no frames to choose from")),
        }
        .map_err(|error| error.in_file(&self.asset.path))
    }

    pub fn chosen_clip(&self) -> Option<&Arc<Clip>> {
        self.asset.clips.get(self.clip?)
    }

    /// The pose at the frame or time that was given, and otherwise at rest.
    pub fn pose(&self) -> Vec<f64> {
        let moment = self.chosen_clip().zip(self.time).map(|(clip, time)| Moment { clip, time });
        pose_at(&self.asset.rig, moment, &self.edits)
    }

    /// Whether a picture shows the clip, and not the rest pose. A crowd is there to show the clip.
    pub fn starts_in_clip(&self, view: &ViewSettings) -> bool {
        self.time.is_some() || self.asset.opening_clip().is_some() || view.figures > 1
    }

    /// The posed scene, and the view that frames it.
    pub fn scene(&self, settings: &ViewSettings, in_clip: bool) -> Result<(PosedRig, View)> {
        limits::check_crowd(settings.figures, self.asset.rig.nodes().len())?;
        let mut scene = PosedRig::new(Animation {
            rig: self.asset.rig.clone(),
            clip: self.chosen_clip().filter(|_| in_clip).cloned(),
            placement: self.asset.placement.overridden(settings.placement),
            figures: settings.figures,
        });
        scene.set_pose(self.time.unwrap_or(0.0), &self.edits);
        self.check_finite(scene.worlds().iter().map(|world| world.as_affine3a().is_finite()))?;
        let size = dvec2(settings.size[0].into(), settings.size[1].into());
        let view = scene.view(&settings.framing.camera(&Environment::of(&scene), &scene.outline(), size), size);
        Ok((scene, view))
    }

    /// Fails if some node's matrix has overflowed.
    pub fn check_finite(&self, mut finite: impl Iterator<Item = bool>) -> Result<()> {
        let Some(node) = finite.position(|finite| !finite) else { return Ok(()) };
        let name = &self.asset.rig.nodes()[node].name;
        Err(Error::new(format!("the world matrix of `{name}` is too large to hold")).in_file(&self.asset.path))
    }
}
