//! One module for each command.

mod bench;
pub(super) mod check;
mod completions;
mod data_set;
mod explain;
pub(super) mod export;
pub(super) mod info;
pub(super) mod page;
mod pose;
pub(super) mod render;

use std::ffi::OsString;

use super::cli::{Cli, Command};
use super::{console, window};

/// `words` start with the program's name. Returns its exit status.
pub fn main(words: &[OsString]) -> u8 {
    let cli = Cli::read(words);
    let outcome = match cli.command {
        None => window::host::run(&cli.window),
        Some(Command::Pose(args)) => pose::run(&args),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Completions { shell }) => completions::run(shell),
    };
    if let Err(error) = outcome {
        console::complain(&error);
        return 1;
    }
    0
}
