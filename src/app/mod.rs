//! The command line and the window: the only code that starts a thread, or meets a clock, a signal or a dialog.

mod bench;
mod check;
mod cli;
mod companions;
mod completions;
mod console;
mod data_set;
mod explain;
mod export;
mod files;
mod governor;
mod info;
mod load_options;
mod pose;
mod render;
mod signals;
mod timing;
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
