//! A material's diffuse colour and image.

use super::{Ids, numbers};
use crate::formats::meshes::display_color;
use crate::formats::paths::unescape_uri;
use crate::formats::text::xml::Element;

#[derive(Default)]
pub struct Diffuse {
    pub color: Option<[u8; 3]>,
    /// The name of its file.
    pub image: Option<String>,
}

/// The material that an instance of a geometry gives to one of its lists of faces.
pub(super) fn bound_material<'a>(ids: &Ids<'a>, instance: &'a Element, faces: &'a Element) -> Option<&'a Element> {
    let symbol = faces.get("material");
    let binding = instance.descendants().find(|own| own.name == "instance_material" && own.get("symbol") == symbol);
    let url = binding.and_then(|binding| binding.get("target")).or(symbol)?;
    ids.find("material", url)
}

pub(super) fn diffuse<'a>(ids: &Ids<'a>, material: &'a Element) -> Option<Diffuse> {
    let effect = ids.find("effect", material.child("instance_effect")?.get("url")?)?;
    let diffuse = effect.descendants().find(|part| part.name == "diffuse")?;
    Some(Diffuse { color: color_of(diffuse), image: image_of(ids, effect, diffuse) })
}

fn color_of(diffuse: &Element) -> Option<[u8; 3]> {
    let channels = numbers(diffuse.child("color")?).ok()?;
    Some(display_color(*channels.first_chunk()?))
}

/// A texture names a sampler, which names a surface, which names an image. Any of those steps may be missing.
fn image_of<'a>(ids: &Ids<'a>, effect: &'a Element, diffuse: &'a Element) -> Option<String> {
    let sampler = diffuse.child("texture")?.get("texture")?;
    let surface = named_by_parameter(effect, sampler).unwrap_or(sampler);
    let image = named_by_parameter(effect, surface).unwrap_or(surface);
    image_name(ids.find("image", image)?)
}

fn named_by_parameter<'a>(effect: &'a Element, sid: &str) -> Option<&'a str> {
    const LINKS: [&str; 3] = ["source", "init_from", "instance_image"];
    let parameter = effect.descendants().find(|part| part.name == "newparam" && part.get("sid") == Some(sid))?;
    let link = parameter.descendants().find(|part| LINKS.contains(&part.name.as_str()))?;
    Some(link.get("url").unwrap_or(link.text.trim()))
}

pub fn image_name(image: &Element) -> Option<String> {
    Some(unescape_uri(&image.child("init_from/ref").or(image.child("init_from"))?.text))
}
