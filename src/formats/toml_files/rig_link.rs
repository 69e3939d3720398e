//! The rig that a pose or clip file remembers, so that it can be opened by itself.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use toml_edit::{InlineTable, Value};

use super::fields::TomlText;
use crate::error::bail;
use crate::formats::paths::{extension, folder_of, network_share, written_path};
use crate::formats::{Contents, Loader, absolute, real_path};
use crate::{ErrorKind, Result};

/// The keys at the top of a pose or clip file that name its rig.
pub const LINK_KEYS: [&str; 3] = ["rig", "arguments", "example"];

/// The rig that a pose or some keys were made on.
#[derive(Debug, Clone, PartialEq)]
pub enum RigLink {
    /// A file of any format.
    File {
        /// From the working folder.
        path: PathBuf,
        /// Of a xacro file.
        arguments: BTreeMap<String, String>,
    },
    /// One of the built-in rigs, by name.
    Example(String),
}

impl RigLink {
    /// The `text` of a new pose or clip file, with the lines that name this rig. `path` is where it will be saved.
    pub(crate) fn written_into(&self, text: &str, path: &Path) -> String {
        let mut lines = String::new();
        match self {
            Self::Example(name) => lines += &format!("example = {}\n", Value::from(name)),
            Self::File { path: rig, arguments } => {
                // TOML holds only text, so a rig with another kind of name is not remembered.
                let Some(rig) = relative_path(rig, folder_of(path)) else { return text.to_owned() };
                lines += &format!("rig = {}\n", Value::from(rig));
                if !arguments.is_empty() {
                    lines += &format!("arguments = {}\n", InlineTable::from_iter(arguments));
                }
            }
        }
        let (version, rest) = text.split_once('\n').unwrap_or((text, ""));
        format!("{version}\n{lines}{rest}")
    }
}

/// So that the two files can be moved or handed in together. On another drive, it is the whole path.
fn relative_path(file: &Path, folder: &Path) -> Option<String> {
    let real = |folder: &Path| absolute(&real_path(&folder.join(".")));
    let (file, folder) = (real(folder_of(file)).join(file.file_name()?), real(folder));
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_str().map(String::from);
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Option<Vec<&str>> =
        up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str()).collect();
    Some(parts?.join("/"))
}

impl Loader {
    /// The rig that a pose or clip file names. Nothing for any other file. It fails if that rig is not there.
    pub fn rig_link(&self, path: &Path) -> Result<Option<RigLink>> {
        if extension(path) != "toml" || self.contents(path) == Contents::Rig {
            return Ok(None);
        }
        self.read_rig_link(path).map_err(|error| error.in_file(path))
    }

    fn read_rig_link(&self, path: &Path) -> Result<Option<RigLink>> {
        let text = self.source.read_text(path)?;
        let source = TomlText::new(&text);
        let document = source.parse()?;
        let root = source.root(&document)?;
        let Some(name) = root.get("rig") else {
            return root.optional("example", |name| Ok(RigLink::Example(name.text()?.to_owned())));
        };
        let written = written_path(name.text()?);
        let rig = folder_of(path).join(&written);
        // Only looking at another machine's share would send it the user's credentials.
        if network_share(&rig).is_some() && network_share(&rig) != network_share(path) {
            bail!("its rig is on another machine; open the rig yourself, and give this file with it");
        }
        if !self.source.is_file(&rig) {
            let message = format!("its rig, {}, is not there; open the rig, and give this file with it", rig.display());
            return Err(crate::Error::new(message).of_kind(ErrorKind::Unavailable));
        }
        let mut arguments = BTreeMap::new();
        if let Some(table) = root.get("arguments") {
            for entry in table.entries()? {
                arguments.insert(entry.key.to_owned(), entry.text()?.to_owned());
            }
        }
        Ok(Some(RigLink::File { path: rig, arguments }))
    }
}
