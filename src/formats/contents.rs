//! What a file can hold: a rig, a pose or motion.

use std::sync::Arc;

use crate::rig::Clip;

/// What a file holds, which decides what opening it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// A figure, with or without clips of its own.
    Rig,
    /// Joint values for a rig that is open.
    Pose,
    /// Clips for a rig that is open.
    Motion,
}

/// What a look inside a file has found.
#[derive(Debug, Clone, Copy)]
pub enum Sniffed {
    Sure(Contents),
    /// The file is damaged or empty, so this is only what it resembles.
    Likely(Contents),
}

/// Clips that were read straight onto an open rig, by the names of its joints.
pub struct BareMotion {
    pub clips: Vec<Clip>,
    /// False if the file moves bones that the rig lacks, so that it may be meant for another rig.
    pub fits_rig: bool,
    /// The file's text, if changed keys can be saved to it.
    pub text: Option<Arc<str>>,
    pub is_log: bool,
}

impl BareMotion {
    pub fn of(clips: Vec<Clip>) -> Self {
        Self { clips, fits_rig: true, text: None, is_log: false }
    }
}
