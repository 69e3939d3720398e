//! What the panels ask of the app.

use std::path::PathBuf;

use super::ExportChoice;
use crate::rig::OpenOptions;

/// Why a file is being chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    OpenFolder,
    /// To put beside the figures that are open.
    Add,
    OpenMotion,
    OpenMotionFolder,
    /// A SMPL-family model, for the open file's parameters and for later ones.
    OpenBodyModel,
    /// A rig whose joints the open array has.
    OpenSkeleton,
    OpenBoneMap,
    SaveBoneMap,
    /// The table of clips, with their scores and marks.
    SaveTable,
    SavePose,
    SaveClips,
    SaveRig,
    Export(ExportChoice),
}

impl Purpose {
    /// Of the file to be written. Opening has none.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Open | Self::OpenFolder | Self::Add | Self::OpenMotion | Self::OpenMotionFolder => None,
            Self::OpenBodyModel | Self::OpenSkeleton | Self::OpenBoneMap => None,
            Self::SaveBoneMap => Some("json"),
            Self::SaveTable => Some("csv"),
            Self::SavePose | Self::SaveClips | Self::SaveRig => Some("toml"),
            Self::Export(choice) => Some(choice.extension),
        }
    }

    pub fn is_for_folder(self) -> bool {
        matches!(self, Self::OpenFolder | Self::OpenMotionFolder)
    }

    /// The name to offer when saving something of the file `stem`.
    pub fn suggested_name(self, stem: &str) -> Option<String> {
        let suffix = match self {
            Self::SaveTable => return Some("clips.csv".into()),
            Self::SaveBoneMap => "-bones",
            Self::SavePose => "-pose",
            Self::SaveClips => "-keys",
            Self::Export(ExportChoice { extension: "glb" | "bvh" | "npy" | "npz", .. }) => "-export",
            _ => "",
        };
        Some(format!("{stem}{suffix}.{}", self.extension()?))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    Choose(Purpose),
    /// A path that nobody has checked: saving asks first if a file is there.
    Typed(Purpose, PathBuf),
    Chosen(Purpose, PathBuf),
    /// A recent file or folder, with what it was opened with.
    Reopen(PathBuf, OpenOptions),
    /// A file with the options that the user has just chosen for it. It may be the open one.
    OpenWith(PathBuf, OpenOptions),
    /// Files and folders, in place of what is open.
    OpenAll(Vec<PathBuf>),
    /// The same, with an offer to add them instead.
    Drop(Vec<PathBuf>),
    /// Files and folders, as figures beside the open ones.
    Add(Vec<PathBuf>),
    /// Takes back the opening of these files, or their playing as motion, and adds them.
    AddInstead {
        paths: Vec<PathBuf>,
        were_motion: bool,
    },
    /// Takes back the playing of this file as motion, and opens it by itself.
    OpenInstead(PathBuf),
    /// Takes back the opening of these files, and plays them on the figure that was there.
    PlayInstead(Vec<PathBuf>),
    /// Files and folders, as clips for the selected figure.
    PlayMotions(Vec<PathBuf>),
    /// Corrects how the selected figure follows its motion files.
    SetMotionOptions(OpenOptions),
    /// Puts the clip that is playing beside the figure, on its own skeleton.
    ShowSource,
    /// The open file once for each of its clips, in a grid.
    ShowAllClips,
    /// One of several figures.
    ShowAlone(usize),
    /// The selected one. It asks first if work would be lost.
    RemoveFigure,
    OpenExample(&'static str),
    /// An empty rig.
    New,
    /// Saves to the file of the last save, or asks for one.
    Save,
    /// Puts the address of what is showing on the clipboard.
    #[cfg(target_family = "wasm")]
    CopyLink,
    /// Asks first if work would be lost.
    Quit,
    SaveThen(Box<Request>),
    AbandonThen(Box<Request>),
    /// Lets only the pose go. Unsaved keys and changes to the rig stay unsaved.
    AbandonPoseThen(Box<Request>),
    StopExportThen(Box<Request>),
    /// Goes ahead with a file that has been read, and was held back by a question.
    OpenWaiting,
    ReloadWaiting,
    ReloadWaitingMotion,
    /// What to do with the work that a crash left.
    Restore,
    DiscardRecovered,
}
