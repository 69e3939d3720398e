//! The rigs that are compiled in.

use std::path::PathBuf;

use crate::rig::Asset;
use crate::{Error, Result, words};

#[derive(Debug, Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    /// The rig file.
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal),*) => {
        [$(Example { name: $name, text: include_str!(concat!("../../assets/", $name, ".toml")) }),*]
    };
}

pub const EXAMPLES: [Example; 1] = examples!["humanoid"];

pub fn example(name: &str) -> Result<Asset> {
    let Some(example) = EXAMPLES.iter().find(|example| example.name == name) else {
        return Err(Error::new(words::unknown("example", name, EXAMPLES.map(|example| example.name))));
    };
    Ok(Asset { path: PathBuf::from(name), ..super::rig_file::read(example.text)? })
}
