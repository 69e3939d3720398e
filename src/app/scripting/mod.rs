//! The commands for a script. Their options come by name, and their figures may be open already.

mod figures;
mod outputs;
mod remote;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, FromArgMatches};

pub use self::figures::{Frames, info, pack, pose, unpack};
pub use self::outputs::{Shown, web_viewer};
pub use self::remote::{RemoteWindow, joint_values};
use super::cli::{Input, PoseOptions, named};
pub use super::console::collecting;
pub use super::window::scripted::serve as serve_window;
use crate::formats::Progress;
use crate::scene::Figure;
use crate::{Error, Result};

/// What a script asks of one command.
#[derive(Default)]
pub struct Call {
    /// As on a command line. There are none if there are figures.
    pub files: Vec<PathBuf>,
    pub figures: Vec<Figure>,
    pub options: Vec<(String, OsString)>,
    pub progress: Progress,
}

impl Call {
    /// `parts` gives the two parts that every command's arguments have.
    fn args<T: Args + FromArgMatches>(&self, parts: impl Fn(&mut T) -> (&mut Input, &mut PoseOptions)) -> Result<T> {
        let command = named::command::<T>().mut_group("source", |group| group.required(false));
        let mut args: T = named::parse(command, &self.files, &self.options)?;
        let (input, pose) = parts(&mut args);
        input.hand_over_companions(pose).map_err(Error::new)?;
        input.figures = self.figures.clone();
        Ok(args)
    }

    fn with_output(mut self, path: impl Into<OsString>) -> Self {
        self.options.push(("output".into(), path.into()));
        self
    }

    /// For a call that takes only some of its command's options.
    fn refuse_options(&self, call: &str, is_taken: impl Fn(&str) -> bool) -> Result<()> {
        match self.options.iter().find(|(name, _)| !is_taken(name)) {
            Some((name, _)) => Err(Error::new(format!("`{name}` is no option of {call}"))),
            None => Ok(()),
        }
    }
}
