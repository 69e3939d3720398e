//! The page's address: what one asks for, and the one that gives what is showing.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::cli::{WindowArgs, named};
use super::system::page;
use crate::editor::{Editor, named_options};
use crate::error::bail;
use crate::output::{Frames, Output, Request};
use crate::ui::{ExportChoice, Notice};
use crate::{Error, Result, formats};

/// These read better as they are, and mean nothing inside a value.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'=').remove(b',').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// Other sites add these to the links that they pass on.
const TRACKING_NAMES: [&str; 3] = ["utm_", "fbclid", "gclid"];

/// Whether the value of this option is the path of a file.
fn is_path(name: &str, value: &str) -> bool {
    match name {
        "file" | "motion" | "pose" | "bone-map" => true,
        "skeleton" | "body" => Path::new(value).extension().is_some(),
        _ => false,
    }
}

#[derive(Default)]
pub struct Address {
    files: Vec<PathBuf>,
    options: Vec<(String, OsString)>,
    /// A sentence for each name that was passed over.
    pub unknown: Vec<String>,
}

impl Address {
    pub fn read(query: &[(String, String)]) -> Result<Self> {
        let (mut address, command) = (Self::default(), named::command::<WindowArgs>());
        for (name, value) in query {
            if TRACKING_NAMES.iter().any(|start| name.starts_with(start)) {
                continue;
            }
            let (name, mut value) = (name.replace('_', "-"), value.clone());
            if is_path(&name, &value) {
                value = page::path_from_address(&value).map_err(page::thrown)?;
            }
            if name == "package"
                && let Some((package, folder)) = value.split_once('=')
            {
                let folder = page::path_from_address(folder).map_err(page::thrown)?;
                page::expect_folder(&folder);
                value = format!("{package}={folder}");
            }
            match (&*name, named::find(&command, &name)) {
                ("arg", _) if !value.contains(":=") => bail!("`arg` takes NAME:=VALUE, not `{value}`"),
                ("file" | "arg", _) => address.files.push(value.into()),
                (_, Ok(_)) => address.options.push((name, value.into())),
                (_, Err(error)) => address.unknown.push(format!("Part of this address is ignored: {error}")),
            }
        }
        Ok(address)
    }

    /// It looks at the files, so it may give more once more have been fetched.
    pub fn args(&self) -> Result<WindowArgs> {
        let mut args: WindowArgs = named::parse(named::command::<WindowArgs>(), &self.files, &self.options)?;
        args.input.hand_over_companions(&mut args.pose).map_err(Error::new)?;
        Ok(args)
    }
}

pub fn copy_link(editor: &Editor) -> Notice {
    match link(editor) {
        Ok(link) => {
            page::copy(&link);
            Notice::Done("Copied a link to this view.".into())
        }
        Err(error) => Notice::Failed(format!("There can be no link: {error}. File > Share saves any scene as a page.")),
    }
}

fn link(editor: &Editor) -> Result<String> {
    let address = page::address();
    if !address.starts_with("http") {
        bail!("this page is not on a site");
    }
    let shown = ExportChoice::new(editor, "html").request(editor);
    let Output::Page(page_options) = &shown.output else { bail!("this is no page") };
    let start = if let Frames::Time(time) = shown.frames { time } else { 0.0 };
    let request = Request { output: Output::Render(editor.render_options(start)), ..shown.clone() };
    let mut options = named_options(editor, &request, if editor.playback.playing { "gif" } else { "png" })?;
    let view = &page_options.view;
    if view.follows == Some(true) && !editor.playback.playing {
        options.push(("follow", None));
    }
    match view.lab.flatten() {
        Some(topic) => options.push(("lab", Some(topic.name().to_lowercase()))),
        None if editor.lesson().is_some() => options.push(("lab", Some("none".into()))),
        None => {}
    }
    options.extend(view.node.clone().map(|node| ("node", Some(node))));

    let (mut parts, command) = (Vec::new(), named::command::<WindowArgs>());
    for (name, value) in options {
        if name == "size" || !(["file", "arg"].contains(&name) || named::find(&command, name).is_ok()) {
            continue;
        }
        let Some(mut value) = value else {
            parts.push(name.to_owned());
            continue;
        };
        if is_path(name, &value) {
            value = on_site(&value)?;
        } else if name == "package"
            && let Some((package, folder)) = value.split_once('=')
        {
            value = format!("{package}={}", on_site(folder)?);
        }
        parts.push(format!("{name}={}", utf8_percent_encode(&value, ESCAPED)));
    }
    Ok(format!("{address}?{}", parts.join("&")))
}

fn on_site(path: &str) -> Result<String> {
    let Some(address) = page::path_to_address(path.trim_start_matches('/')) else {
        bail!("{} is on your computer, and not on this site", formats::file_name(path.as_ref()));
    };
    Ok(address)
}
