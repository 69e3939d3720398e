//! The settings' file. They are a convenience, so trouble with it never stops the window.

use std::path::PathBuf;

use crate::formats;

fn path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("skelview").join("window.json"))
}

pub fn read_settings() -> Option<String> {
    formats::file_text(&path()?).ok()
}

pub fn write_settings(text: &str) {
    let Some(path) = path() else { return };
    if let Some(folder) = path.parent() {
        _ = std::fs::create_dir_all(folder);
    }
    _ = formats::write_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?));
}
