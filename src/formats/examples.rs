//! The rigs that are compiled in.

use std::path::PathBuf;

use crate::rig::Asset;
use crate::{Error, Result, words};

/// A rig file that is compiled into the crate.
#[derive(Debug, Clone, Copy)]
pub struct Example {
    /// What [`example`] and `--example` take.
    pub name: &'static str,
    /// What it shows, in a few words.
    pub title: &'static str,
    /// The rig file.
    pub text: &'static str,
}

impl Example {
    /// What to try, from the comment at the top of the file.
    pub fn hint(&self) -> String {
        self.text.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ").replace('`', "")
    }
}

macro_rules! examples {
    ($($name:literal: $title:literal,)*) => {
        [$(Example { name: $name, title: $title, text: include_str!(concat!("../../assets/", $name, ".toml")) }),*]
    };
}

/// The humanoid, and small rigs that each show one idea about transforms.
pub const EXAMPLES: [Example; 9] = examples![
    "humanoid": "A mannequin to pose",
    "order": "Order matters: T·R and R·T",
    "pivot": "Turning about a point",
    "linear": "Scale, reflection and shear",
    "face": "Scaling a shape, not its node",
    "wheel": "Steering a wheel that spins",
    "cart": "One part, drawn four times",
    "crane": "A chain of hinges and slides",
    "track": "Parallel lines in perspective",
];

/// Reads one of the [`EXAMPLES`] by name. An unknown name gives an error with the nearest one.
pub fn example(name: &str) -> Result<Asset> {
    let Some(example) = EXAMPLES.iter().find(|example| example.name == name) else {
        return Err(Error::new(words::unknown("example", name, EXAMPLES.map(|example| example.name))));
    };
    Ok(Asset {
        path: PathBuf::from(name),
        ..super::rig_file::read(name.as_ref(), example.text.as_bytes(), &mut Default::default())?
    })
}
