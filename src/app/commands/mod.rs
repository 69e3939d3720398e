//! One module for each command.

mod bench;
mod check;
mod completions;
mod data_set;
mod explain;
mod export;
mod info;
mod page;
mod pose;
mod render;

use std::process::ExitCode;

use super::cli::{Cli, Command};
use super::{console, window};

pub fn main() -> ExitCode {
    let cli = Cli::read();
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
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
