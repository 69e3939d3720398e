//! The browser's picker. Saving needs none, as it is a download.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use wasm_bindgen_futures::{js_sys, spawn_local};

use super::page;
use crate::app::system::Answer;
use crate::ui::Purpose;
use crate::{Result, formats, output};

/// With a `name` to offer, it is for saving.
pub fn choose(purpose: Purpose, name: Option<String>, _near: Option<&Path>, take: impl FnOnce(Answer) + 'static) {
    spawn_local(async move { take(answer(purpose, name).await.unwrap_or_else(Answer::Failed)) });
}

async fn answer(purpose: Purpose, name: Option<String>) -> Result<Answer> {
    let Some(name) = name else {
        let picked = page::pick(purpose.is_for_folder()).await.map_err(page::thrown)?;
        let paths = js_sys::Array::from(&picked).iter().filter_map(|path| path.as_string()).collect();
        return Ok(Answer::Paths(files_to_open(paths)));
    };
    if purpose == Purpose::SaveRig {
        // A new rig deserves a better name than the one that it starts with.
        return Ok(Answer::NoDialog(name));
    }
    if purpose.extension() == Some("html") && output::page::web_viewer().is_err() {
        let text = page::viewer_text().await.map_err(page::thrown)?;
        output::set_web_viewer(text.as_string().unwrap_or_default().leak());
    }
    Ok(Answer::Paths(vec![name.into()]))
}

/// A page can reach only what it is given, so a model comes with its meshes, buffers and textures. Those are no figures.
pub fn files_to_open(given: Vec<String>) -> Vec<PathBuf> {
    let (mut given, extensions) = (Vec::from_iter(given.into_iter().map(PathBuf::from)), formats::extensions());
    let given_extensions: HashSet<String> = given.iter().map(|path| formats::extension(path)).collect();
    given.retain(|path| !formats::is_opened_through_another(path, &given_extensions));
    let is_model = |path: &&PathBuf| extensions.contains(&&*formats::extension(path)) && !path.ends_with("package.xml");
    let has_models = |path: &&PathBuf| formats::is_folder(path) && formats::find_files(&[path.to_path_buf()]).is_ok();
    let files: Vec<PathBuf> = given.iter().filter(is_model).cloned().collect();
    if files.iter().any(|file| formats::is_robot_file(file)) {
        return files;
    }
    let wanted: Vec<PathBuf> = given.iter().filter(|path| is_model(path) || has_models(path)).cloned().collect();
    if wanted.is_empty() { given } else { wanted }
}
