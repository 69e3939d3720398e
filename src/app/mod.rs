//! The command line and the window: the only code that reads a clock or a terminal.

mod bench;
mod cli;
mod completions;
mod console;
mod explain;
mod export;
mod files;
mod info;
mod job;
mod pose;
mod render;
mod setup;
mod studio;
mod unused_options;
mod values;
mod window;

use std::process::ExitCode;

pub use files::{Files, Finished};

use self::cli::{Cli, Command};

pub fn main() -> ExitCode {
    let cli = Cli::read();
    let outcome = match cli.command {
        None => window::run(&cli.window),
        Some(Command::Pose(args)) => pose::run(&args),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Completions { shell }) => completions::run(shell),
    };
    outcome.map_or_else(
        |error| {
            console::complain(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
