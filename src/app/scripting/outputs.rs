//! Calls that check, export, draw or show.

use std::path::PathBuf;

use image::RgbaImage;
use serde_json::Value;

use super::Call;
use crate::Result;
use crate::app::cli::{CheckArgs, ExportArgs, RenderArgs, WindowArgs};
use crate::app::commands::{check, export, page, render};
use crate::app::console::warn_of_all;
use crate::app::values::ViewSettings;
use crate::error::bail;
use crate::output::page::{opening_scene, scene_element};
use crate::output::{self, ExportOptions, Output, PageOptions, Request, Writer};

pub fn web_viewer() -> Result<&'static str> {
    output::page::web_viewer()
}

impl Call {
    pub fn check(self) -> Result<Value> {
        self.refuse_options("check", |name| !["json", "csv"].contains(&name))?;
        check::as_json(&self.args(|args: &mut CheckArgs| (&mut args.input, &mut args.pose))?, &self.progress)
    }

    pub fn export(self, output: PathBuf) -> Result<()> {
        let call = self.with_output(output);
        export::write(&call.args(|args: &mut ExportArgs| (&mut args.input, &mut args.pose))?, &call.progress)
    }

    fn render_args(&self) -> Result<RenderArgs> {
        self.args(|args: &mut RenderArgs| (&mut args.input, &mut args.pose))
    }

    pub fn render(self, writer: &mut Writer, output: PathBuf) -> Result<()> {
        let call = self.with_output(output);
        warn_of_all(render::write(&call.render_args()?, writer, &call.progress)?);
        Ok(())
    }

    pub fn picture(self, writer: &mut Writer) -> Result<RgbaImage> {
        // The name only says that it is a still.
        let call = self.with_output("picture.png");
        let args = call.render_args()?;
        let request = render::request(&args, &args.input.find_files()?, &call.progress)?;
        let (image, notes) = writer.picture_with_notes(&request, &call.progress)?;
        warn_of_all(notes);
        Ok(image)
    }

    /// With the size that was asked for.
    fn page_request(&self, allows_outside: bool) -> Result<(Request, PageOptions, Option<[u32; 2]>)> {
        let args = self.args(|args: &mut WindowArgs| (&mut args.input, &mut args.pose))?;
        let export = ExportOptions { with_other_clips: true, allows_outside, ..Default::default() };
        let request = page::request(&args, export, None, &self.progress)?;
        let Output::Page(options) = request.output.clone() else { bail!("this is no page") };
        Ok((request, options, ViewSettings::read(&args.view)?.size))
    }

    /// The figures that a viewer would show, and what follows the viewer in their page. A notebook is passed on as an
    /// export is, so it has the same guard.
    pub fn scene_for_page(self, allows_outside: bool) -> Result<Shown<String>> {
        let ((request, options, size), mut notes) = (self.page_request(allows_outside)?, Vec::new());
        let scene = scene_element(&request, &options, &self.progress, &mut notes)?;
        warn_of_all(notes);
        Ok(Shown::of(&request, scene, size))
    }

    /// The same for a [`RemoteWindow`](super::RemoteWindow).
    pub fn scene_for_window(self) -> Result<Shown<Vec<u8>>> {
        let ((request, options, size), mut notes) = (self.page_request(true)?, Vec::new());
        let scene = opening_scene(&request, &options, &self.progress, &mut notes)?.to_bytes()?;
        warn_of_all(notes);
        Ok(Shown::of(&request, scene, size))
    }
}

/// A scene that is packed for a viewer.
pub struct Shown<T> {
    pub scene: T,
    /// In the viewer's order.
    pub figures: Vec<crate::scene::Figure>,
    pub size: Option<[u32; 2]>,
}

impl<T> Shown<T> {
    fn of(request: &Request, scene: T, size: Option<[u32; 2]>) -> Self {
        let figures = request.document.drawn().into_iter().map(|index| request.document.figure(index).clone());
        Self { scene, figures: figures.collect(), size }
    }
}
