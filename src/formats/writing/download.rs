//! In a browser, a file that is written is a download.

use std::io::Write;
use std::path::Path;

use wasm_bindgen::prelude::*;

use crate::Result;
use crate::formats::paths::extension;
use crate::formats::source::disk::page_path;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = PageFiles)]
    fn download(path: &str, bytes: &[u8], is_kept: bool);
}

/// Nothing is downloaded unless `write` succeeds.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|error| error.in_file(path))?;
    // Saving the user's own work again starts from what was saved before.
    download(&page_path(path), &bytes, extension(path) == "toml");
    Ok(())
}
