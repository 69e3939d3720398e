//! `skelview completions`

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory, ValueHint};

use crate::Result;
use crate::app::cli::Cli;
use crate::formats::EXAMPLES;
use crate::scene::{Layer, Layout};

/// The parser leaves these values unchecked, so that a bad one gets skelview's own message.
fn with_choices(command: Command) -> Command {
    let command = command.mut_args(|arg| {
        let choices: Vec<&str> = match arg.get_id().as_str() {
            "convention" => vec!["skelview", "opengl"],
            "example" => EXAMPLES.iter().map(|example| example.name).collect(),
            "show" => Layer::ALL.map(Layer::name).into(),
            "up" | "out_up" => vec!["x", "y", "z"],
            "format" => crate::formats::Export::EXTENSIONS.into(),
            "mesh_up" => vec!["y", "z"],
            "layout" => Layout::NAMED.map(|(name, _)| name).into(),
            "floor" => vec!["feet"],
            "background" => vec!["white", "transparent"],
            "motion" => return arg.value_hint(ValueHint::AnyPath),
            "output" | "pose_file" | "bone_map" | "skeleton" | "body" => return arg.value_hint(ValueHint::FilePath),
            _ if arg.is_positional() || !arg.get_action().takes_values() => return arg,
            _ => return arg.value_hint(ValueHint::Other),
        };
        arg.value_parser(PossibleValuesParser::new(choices))
    });
    command.mut_subcommands(with_choices)
}

pub fn run(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_choices(Cli::command()), "skelview", &mut script);
    if shell == clap_complete::Shell::Bash {
        script.extend(include_bytes!("../../../assets/desktop/files.bash"));
    }
    crate::app::console::print(|out| out.write_all(&script))
}
