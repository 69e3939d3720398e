//! All that comes out of one file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::motion::name_apart;
use super::{
    BodyChoice, Clip, ClipOrigin, Format, Inputs, Motion, MotionFile, NodeChannels, Note, NoteKind, OpenOptions,
    OptionsTaken, Placement, Rig, Shape, Texture,
};
use crate::error::bail;
use crate::{Argument, Error, Result, words};

/// All that comes out of one file: a rig, its clips, how it stands in the world, and the load report. A clone shares
/// the rig and the clips, so it is cheap.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asset {
    /// The file, or the name of a built-in example.
    pub path: PathBuf,
    /// What kind of file it was.
    pub format: Format,
    /// The nodes, joints and shapes.
    #[serde(with = "super::shared")]
    pub rig: Arc<Rig>,
    /// Those that were added come first, and then the file's own.
    #[serde(with = "super::shared")]
    pub clips: Vec<Arc<Clip>>,
    /// The up axis and unit that the file states, or that were guessed.
    pub placement: Placement,
    /// What was guessed, repaired or left out in reading it. Each motion file has notes of its own.
    pub notes: Vec<Note>,

    /// The files behind the rig. Each motion file has inputs of its own.
    pub inputs: Inputs,
    /// The other files that have given it clips.
    pub motion_files: Vec<MotionFile>,
    /// What it was opened with, for reading it again.
    pub options: OpenOptions,
    /// Which of the options for arrays would change it.
    pub takes: OptionsTaken,
    /// The file gave only positions, so its bones may stretch. An export to BVH or glTF gives them fixed lengths.
    pub has_fitted_rotations: bool,
    /// For an array, the node of each of its joints. An export to `.npy` has those, in that order.
    pub array_nodes: Option<Arc<[usize]>>,
    /// For a BVH, each node's channels, which an export to BVH keeps.
    pub channels: Option<Arc<[NodeChannels]>>,
    /// The `name:=value` arguments that a xacro file takes.
    pub arguments: Vec<Argument>,
    /// Whether a robot has meshes whose files say Y up, and so whether [`OpenOptions::mesh_up`] matters.
    pub has_y_up_meshes: bool,
    /// For a rig file, which can be edited.
    pub source: Option<Arc<RigSource>>,
}

/// The text of one of skelview's own rig files, which is what an edit changes and saving writes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RigSource {
    /// The mesh files that it names, so that an edit need not read them again.
    pub(crate) meshes: BTreeMap<PathBuf, MeshFile>,
    /// With its comments, and its own line ends.
    pub text: String,
    /// For each node of the rig, where the text declares it.
    pub(crate) origins: Vec<NodeOrigin>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MeshFile {
    /// Rigid, and in the file's own axes.
    pub shapes: Vec<Shape>,
    pub says_y_up: bool,
}

/// Where a rig file declares a node.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeOrigin {
    /// With no part, it is one of the file's own nodes.
    pub part: Option<Arc<str>>,
    pub index: usize,
}

impl Asset {
    /// An asset that was read from no file, with an empty load report.
    pub fn new(format: Format, rig: Rig, clips: Vec<Clip>, placement: Placement) -> Self {
        let clips = clips.into_iter().map(Arc::new).collect();
        Self {
            path: PathBuf::new(),
            format,
            rig: Arc::new(rig),
            clips,
            placement,
            notes: Vec::new(),

            inputs: Inputs::default(),
            motion_files: Vec::new(),
            options: OpenOptions::default(),
            takes: OptionsTaken::default(),
            has_fitted_rotations: false,
            array_nodes: None,
            channels: None,
            arguments: Vec::new(),
            has_y_up_meshes: false,
            source: None,
        }
    }

    /// Puts the mannequin on or takes it off, if that is the choice.
    pub(crate) fn choose_body(&mut self, choice: Option<&BodyChoice>) {
        if let Some(choice @ (BodyChoice::Mannequin | BodyChoice::None)) = choice {
            Arc::make_mut(&mut self.rig).set_wears_mannequin(*choice == BodyChoice::Mannequin);
            self.options.body = Some(choice.clone());
        }
    }

    /// Decodes every texture now, and reports those that turn out to be damaged.
    pub fn decode_textures(&mut self) {
        let textures: Vec<_> =
            self.rig.shapes().flat_map(|shape| shape.material.maps()).map(|map| &map.texture).collect();
        let fault = |texture: &&Arc<Texture>| match texture.levels() {
            Ok(_) => None,
            Err(error) => {
                Some((texture.pixels().loss(), format!("Texture `{}` is left out: {error}.", texture.name())))
            }
        };
        let faults: BTreeSet<(NoteKind, String)> = textures.par_iter().filter_map(fault).collect();
        self.notes.extend(faults.into_iter().map(|(kind, text)| Note::new(kind, text)));
    }

    /// The load report of the rig and of its motion files, the most serious first.
    pub fn report(&self) -> Vec<&Note> {
        let mut notes: Vec<&Note> =
            self.notes.iter().chain(self.motion_files.iter().flat_map(|file| &file.notes)).collect();
        notes.sort_by_key(|note| note.kind);
        notes
    }

    /// The inputs of the rig, and then those of each motion file.
    pub fn all_inputs(&self) -> impl Iterator<Item = &Inputs> {
        [&self.inputs].into_iter().chain(self.motion_files.iter().map(|file| &file.inputs))
    }

    /// Every file that it was read from, or that those name.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.all_inputs().flat_map(Inputs::files)
    }

    /// The name of its file, or of the example.
    pub fn title(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The clips that are not from the rig's own file: those of motion files, and the user's.
    pub fn added_clips(&self) -> impl Iterator<Item = &Arc<Clip>> + Clone {
        self.clips.iter().filter(|clip| clip.is_added())
    }

    /// The index of the first clip that moves, or else of the first still pose. Added clips were asked for, so any of
    /// them comes before those of the rig's own file.
    pub fn default_clip(&self) -> Option<usize> {
        let best_of = |is_added: bool| {
            let is_candidate = |clip: &Clip| clip.is_added() == is_added && clip.has_motion();
            let moving = self.clips.iter().position(|clip| is_candidate(clip) && clip.moves_any_joint());
            moving.or_else(|| self.clips.iter().position(|clip| is_candidate(clip)))
        };
        best_of(true).or_else(|| best_of(false))
    }

    /// The clip that a picture starts in, which is the default one. Only a rig file starts at rest.
    pub fn opening_clip(&self) -> Option<usize> {
        if self.format.starts_at_rest { None } else { self.default_clip() }
    }

    /// The index of the clip with this name or, failing that, of the one whose index `name` spells.
    pub fn clip_named(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.clips.iter().position(|clip| clip.name == name) {
            return Ok(index);
        }
        match (name.parse::<i64>(), self.clips.len()) {
            (_, 0) => bail!("there is no clip `{name}`: the file has no motion"),
            (Ok(index), clips) if (0..clips as i64).contains(&index) => Ok(index as usize),
            (Ok(index), clips) => bail!("there is no clip {index}: the clips are 0 to {}", clips - 1),
            (Err(_), _) => Err(Error::new(words::unknown("clip", name, self.clips.iter().map(|clip| &*clip.name)))),
        }
    }

    /// Adds clips in front of this one's. Those that are from no motion file become the user's. They must be for this
    /// rig, as those are that [`Clip::from_table`] and the like have made for it.
    pub fn with_clips_first(mut self, mut clips: Vec<Clip>) -> Self {
        for clip in &mut clips {
            if clip.origin == ClipOrigin::Rig {
                clip.origin = ClipOrigin::User;
            }
        }
        self.clips.splice(..0, clips.into_iter().map(Arc::new));
        self
    }

    /// Adds the clips of a file in front of this one's, under the names that they have in it.
    pub fn with_motion(self, motion: Motion) -> Self {
        self.with_motions(vec![motion])
    }

    /// Adds the clips of some files in front of this one's, in order.
    ///
    /// With several files, a clip whose name is not its own alone is named after its file: `walk` for the `mixamo.com`
    /// of `walk.fbx`, or `walk/Take 001` for another clip of the same file.
    pub fn with_motions(mut self, mut motions: Vec<Motion>) -> Self {
        if motions.len() > 1 {
            name_apart(&mut motions, &self.clips);
        }
        let mut clips = Vec::new();
        for motion in motions {
            clips.extend(self.adopt(motion));
        }
        self.clips.splice(..0, clips);
        self
    }

    /// Takes a newer version of a motion file. Its clips keep their place in the list, and the names they were given.
    pub fn with_revised_motion(self, mut motion: Motion) -> Self {
        let path = motion.file.path.clone();
        if let Some(old) = self.motion_files.iter().find(|file| file.path == path) {
            motion.file.new_names = old.new_names.clone();
        }
        for clip in &mut motion.clips {
            if let Some(name) = motion.file.new_names.get(&clip.name) {
                clip.name = name.clone();
            }
        }
        let start = self.clips.iter().position(|clip| clip.origin.motion_file() == Some(&path)).unwrap_or(0);
        let mut asset = self;
        asset.clips.retain(|clip| clip.origin.motion_file() != Some(&path));
        let clips = asset.adopt(motion);
        asset.clips.splice(start..start, clips);
        asset
    }

    /// Takes out the clips that came from the motion file `path`.
    pub fn without_motion(mut self, path: &Path) -> Self {
        self.clips.retain(|clip| clip.origin.motion_file() != Some(path));
        self.motion_files.retain(|known| known.path != path);
        self
    }

    /// Records the file, and gives its clips with their origin set.
    fn adopt(&mut self, Motion { clips, file }: Motion) -> Vec<Arc<Clip>> {
        // Only the motion of a robot's base can have joints that the rig lacks.
        if clips.iter().flat_map(|clip| &clip.tracks).any(|track| track.joints().end > self.rig.joints().len()) {
            self.rig = self.rig.with_floating_base();
        }
        let origin = ClipOrigin::MotionFile(file.path.as_path().into());
        match self.motion_files.iter_mut().find(|known| known.path == file.path) {
            Some(known) => *known = file,
            None => self.motion_files.push(file),
        }
        clips.into_iter().map(|clip| Arc::new(Clip { origin: origin.clone(), ..clip })).collect()
    }
}
