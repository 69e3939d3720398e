//! One figure of a document: a file, and how it is shown.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::DAffine3;

use super::{Animation, Label, Tint, floor};
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Clip, Edits, Format, Note, OpenOptions, Placement, Rig, RigBuilder};
use crate::{Error, Result, limits};

/// Whether a figure's file has been read. One that has not keeps its cell in a grid, and draws nothing.
#[derive(Debug, Clone)]
pub enum Status {
    /// It has been read.
    Ready,
    /// It is still to come.
    Loading,
    /// It could not be read.
    Failed(Error),
}

/// An asset in one of its clips, with the joints that the user has set, its place, its colour and its label.
#[derive(Clone)]
pub struct Figure {
    asset: Arc<Asset>,
    clip: Option<usize>,
    animation: Arc<Animation>,
    pub(crate) edits: Edits,
    crowd: usize,
    status: Status,
    /// Seconds that are added to the document's time to give the time in the clip.
    pub time_offset: f64,
    /// Moves, turns or scales the figure from where the layout puts it.
    pub place: DAffine3,
    /// With none, the layout chooses.
    pub color: Option<Tint>,
    /// Below 1 the figure is see-through, and casts no shadow.
    pub opacity: f32,
    /// Its name among the others.
    pub label: Label,
}

impl std::fmt::Debug for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Figure").field("path", &self.asset.path).field("clip", &self.clip).finish_non_exhaustive()
    }
}

impl Figure {
    /// The asset in its first clip that has motion, where the file puts it.
    pub fn new(asset: impl Into<Arc<Asset>>) -> Self {
        let asset: Arc<Asset> = asset.into();
        let clip = asset.default_clip();
        let animation = Animation::new(asset.rig.clone(), clip.map(|clip| asset.clips[clip].clone()), asset.placement);
        Self {
            clip,
            animation: Arc::new(animation),
            edits: Edits::new(),
            crowd: 1,
            status: Status::Ready,
            time_offset: 0.0,
            place: DAffine3::IDENTITY,
            color: None,
            opacity: 1.0,
            label: Label::of_file(&asset.path),
            asset,
        }
    }

    /// Stands for a file that is still loading, or that has failed. Its rig is one bare node.
    pub(crate) fn unread(path: &Path, options: OpenOptions, status: Status) -> Self {
        static EMPTY: LazyLock<Asset> = LazyLock::new(|| {
            let mut builder = RigBuilder::default();
            builder.add_node("origin", None, Vec::new());
            let rig = builder.build(AngleUnit::Degrees).expect("one bare node is a valid rig");
            Asset::new(Format::new("none"), rig, Vec::new(), Placement::new(Axis::Z, 1.0))
        });
        Self { status, ..Self::new(Asset { path: path.to_owned(), options, ..EMPTY.clone() }) }
    }

    /// The file's rig, clips and load report.
    pub fn asset(&self) -> &Arc<Asset> {
        &self.asset
    }

    /// The asset's rig.
    pub fn rig(&self) -> &Rig {
        &self.asset.rig
    }

    /// The rig with its present clip and placement.
    pub fn animation(&self) -> &Arc<Animation> {
        &self.animation
    }

    /// Whether its file has been read.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// False while it is loading, or if it has failed.
    pub fn is_ready(&self) -> bool {
        matches!(self.status, Status::Ready)
    }

    /// Which of the asset's clips plays. With none, the figure is at rest.
    pub fn clip_index(&self) -> Option<usize> {
        self.clip
    }

    /// The clip that plays.
    pub fn clip(&self) -> Option<&Arc<Clip>> {
        self.animation.clip()
    }

    /// Chooses one of the asset's clips by its index, or the rest pose. Fails if there is no such clip.
    pub fn set_clip(&mut self, clip: Option<usize>) -> Result<()> {
        if let Some(index) = clip
            && index >= self.asset.clips.len()
        {
            bail!("there is no clip {index}: the file has {}", crate::words::count(self.asset.clips.len(), "clip"));
        }
        self.set_asset(self.asset.clone(), clip);
        Ok(())
    }

    /// Takes another version of the asset, and plays one of its clips. The edits must suit its rig.
    pub(crate) fn set_asset(&mut self, asset: Arc<Asset>, clip: Option<usize>) {
        self.asset = asset;
        self.clip = clip;
        self.update_animation(self.placement());
    }

    /// How the file's axes, unit and floor enter the world.
    pub fn placement(&self) -> Placement {
        self.animation.placement()
    }

    /// Overrides what the file says of its axes, unit and floor. Fails unless the unit is a length above 0.
    pub fn set_placement(&mut self, placement: Placement) -> Result<()> {
        if !(placement.unit.is_finite() && placement.unit > 0.0) {
            bail!("a unit must be a length above 0, not {}", placement.unit);
        }
        self.update_animation(placement);
        Ok(())
    }

    /// Keeps the animation if nothing of it has changed, since measuring a new one takes time.
    fn update_animation(&mut self, placement: Placement) {
        let clip = self.clip.map(|clip| &self.asset.clips[clip]);
        let is_same = Arc::ptr_eq(self.animation.rig(), &self.asset.rig)
            && self.animation.clip().map(Arc::as_ptr) == clip.map(Arc::as_ptr)
            && self.animation.placement() == placement;
        if !is_same {
            self.animation = Arc::new(Animation::new(self.asset.rig.clone(), clip.cloned(), placement));
        }
    }

    /// The joint values that override the clip.
    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// Replaces them all. Fails if the rig lacks one of the joints, or a value is not finite.
    pub fn set_edits(&mut self, edits: Edits) -> Result<()> {
        let joints = self.rig().joints();
        for (&joint, value) in &edits {
            if joint >= joints.len() {
                bail!("there is no joint {joint}: the rig has {}", crate::words::count(joints.len(), "joint"));
            }
            if !value.is_finite() {
                bail!("`{}` must be a finite number, not {value}", joints[joint].name);
            }
        }
        self.edits = edits;
        Ok(())
    }

    /// How many copies of the figure are drawn when it is shown by itself, each at its own time in the clip.
    pub fn crowd(&self) -> usize {
        self.crowd
    }

    /// Fails for no copies, or for more than the limit.
    pub fn set_crowd(&mut self, copies: usize) -> Result<()> {
        if copies == 0 {
            bail!("a crowd has at least one figure");
        }
        limits::check_crowd(copies, self.rig().nodes().len())?;
        self.crowd = copies;
        Ok(())
    }

    /// A copy for each of its clips that has motion, with the clip's name as its label. It is empty if there is only one.
    pub fn one_for_each_clip(&self) -> Vec<Self> {
        let clips: Vec<usize> =
            (0..self.asset.clips.len()).filter(|&clip| self.asset.clips[clip].has_motion()).collect();
        let mut copies = Vec::new();
        for &clip in clips.iter().filter(|_| clips.len() > 1) {
            let mut copy = Self { label: Label::given(&self.asset.clips[clip].name), crowd: 1, ..self.clone() };
            copy.set_asset(self.asset.clone(), Some(clip));
            copies.push(copy);
        }
        copies
    }

    /// True while it plays a clip of keys that is not part of the rig's file, and so can be changed and made longer.
    pub(crate) fn plays_own_keys(&self) -> bool {
        self.clip().is_some_and(|clip| clip.keyframes.is_some() && clip.is_added())
    }

    /// The load report, with a note if the floor has moved. The most serious note comes first.
    pub fn report(&self) -> Vec<Note> {
        let mut notes: Vec<Note> = self.asset.report().into_iter().cloned().collect();
        notes.extend(floor::note(self.placement().floor, self.animation.stats().floor));
        notes.sort_by_key(|note| note.kind);
        notes
    }

    /// Fails if one of its nodes' matrices has overflowed. `is_finite` tells that for each node.
    pub(crate) fn check_finite(&self, mut is_finite: impl Iterator<Item = bool>) -> Result<()> {
        let Some(node) = is_finite.position(|is_finite| !is_finite) else { return Ok(()) };
        let name = &self.rig().nodes()[node].name;
        Err(Error::new(format!("the world matrix of `{name}` is too large to hold")).in_file(&self.asset.path))
    }

    /// Every file that it was read from, or that those name. Nothing may be written over these.
    pub fn input_files(&self) -> Vec<&Path> {
        match &self.status {
            Status::Ready => self.asset.input_files().collect(),
            Status::Loading => vec![&self.asset.path],
            Status::Failed(error) => {
                let named = error.input_files.iter().map(|file| file.as_path());
                named.chain([self.asset.path.as_path()]).collect()
            }
        }
    }
}
