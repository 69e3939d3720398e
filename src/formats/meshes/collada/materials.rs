//! Materials, from the effects of the common profile.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{Ids, numbers};
use crate::formats::context::Context;
use crate::formats::paths::unescape_uri;
use crate::formats::surfaces::{
    ClassicSurface, Images, PlacedImage, display_color, light_of_display_color, right_opacities,
    roughness_of_shininess, with_v_down,
};
use crate::formats::text::xml::Element;
use crate::rig::{Material, NoteKind, Wrap};

/// The first version of SketchUp that writes `<transparency>` as an opacity.
const MENDED_SKETCHUP: [u32; 3] = [7, 1, 1];
/// The shares of red, green and blue in brightness.
const LUMINANCE: [f64; 3] = [0.212_671, 0.715_160, 0.072_169];

#[derive(Clone, Default)]
pub struct Surface<'a> {
    pub material: Arc<Material>,
    /// What its main texture calls the coordinates that it uses.
    pub uv_symbol: Option<&'a str>,
}

/// Effects are filed by their offsets in the file.
pub struct Materials<'a> {
    folder: &'a Path,
    opacities: HashMap<usize, f64>,
    known: HashMap<usize, Surface<'a>>,
}

impl<'a> Materials<'a> {
    pub fn new(root: &'a Element, folder: &'a Path, context: &mut Context) -> Self {
        let mut tools = root.descendants().filter(|element| element.name == "authoring_tool");
        let is_backwards = tools.any(|tool| is_old_sketchup(&tool.text));
        let mut opacities = HashMap::new();
        for effect in root.descendants().filter(|element| element.name == "effect") {
            opacities.extend(Effect(effect).opacity(is_backwards).map(|opacity| (effect.offset, opacity)));
        }
        right_opacities(opacities.values_mut(), context);
        Self { folder, opacities, known: HashMap::new() }
    }

    /// The surface that an instance of a geometry gives to one of its lists of faces, and the `set` of the texture
    /// coordinates for it.
    pub(super) fn bound(
        &mut self,
        ids: &Ids<'a>,
        instance: &'a Element,
        faces: &'a Element,
        context: &mut Context,
    ) -> Option<(Arc<Material>, Option<&'a str>)> {
        let symbol = faces.get("material");
        let binding = instance.descendants().find(|own| own.name == "instance_material" && own.get("symbol") == symbol);
        let material = ids.find("material", binding.and_then(|binding| binding.get("target")).or(symbol)?)?;
        let effect = ids.find("effect", material.child("instance_effect")?.get("url")?)?;
        let opacity = self.opacities.get(&effect.offset).copied();
        let read = || Effect(effect).surface(opacity, ids, self.folder, context);
        let surface = self.known.entry(effect.offset).or_insert_with(read);
        let mut inputs = binding.into_iter().flat_map(|binding| binding.all("bind_vertex_input"));
        let input = inputs.find(|input| input.get("semantic") == surface.uv_symbol);
        Some((surface.material.clone(), input.and_then(|input| input.get("input_set"))))
    }
}

fn is_old_sketchup(tool: &str) -> bool {
    let Some(version) = tool.trim().strip_prefix("Google SketchUp ") else { return false };
    let version: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
    !version.is_empty() && version[..] < MENDED_SKETCHUP[..]
}

#[derive(Clone, Copy)]
struct Effect<'a>(&'a Element);

impl<'a> Effect<'a> {
    /// A part such as `<diffuse>`, of the common profile if there is one.
    fn slot(self, name: &str) -> Option<&'a Element> {
        self.0.child("profile_COMMON").unwrap_or(self.0).descendants().find(|part| part.name == name)
    }

    fn parameter(self, sid: &str) -> Option<&'a Element> {
        self.0.descendants().find(|part| part.name == "newparam" && part.get("sid") == Some(sid))
    }

    fn numbers(self, name: &str) -> Option<Vec<f64>> {
        let mut holder = self.slot(name)?;
        if let Some(link) = holder.child("param") {
            holder = self.parameter(link.get("ref")?)?;
        }
        numbers(holder.children.iter().find(|own| own.name == "color" || own.name.starts_with("float"))?).ok()
    }

    fn number(self, name: &str) -> Option<f64> {
        self.numbers(name)?.first().copied()
    }

    fn color(self, name: &str) -> Option<[f64; 3]> {
        self.numbers(name)?.first_chunk().copied()
    }

    fn alpha(self, name: &str) -> Option<f64> {
        self.numbers(name)?.get(3).copied()
    }

    fn texture(self, name: &str) -> Option<&'a Element> {
        self.slot(name)?.child("texture")
    }

    /// Which part of `<transparent>` counts, and which end of it is solid.
    fn opaque_mode(self) -> &'a str {
        self.slot("transparent").and_then(|slot| slot.get("opaque")).unwrap_or("A_ONE")
    }

    /// Nothing if it does not say, or an image takes its place.
    fn opacity(self, is_backwards: bool) -> Option<f64> {
        if self.texture("transparent").is_some() {
            return None;
        }
        let (color, factor) = (self.color("transparent"), self.number("transparency"));
        if color.is_none() && factor.is_none() {
            return self.alpha("diffuse").filter(|&alpha| alpha > 0.0 && alpha < 1.0);
        }
        let factor = factor.map_or(1.0, |factor| if is_backwards { 1.0 - factor } else { factor });
        let brightness: f64 = color.unwrap_or([1.0; 3]).iter().zip(LUMINANCE).map(|(own, share)| own * share).sum();
        let alpha = self.alpha("transparent").unwrap_or(1.0);
        Some(match self.opaque_mode() {
            "RGB_ZERO" => 1.0 - factor * brightness,
            "RGB_ONE" => factor * brightness,
            "A_ZERO" => 1.0 - factor * alpha,
            _ => factor * alpha,
        })
    }

    fn surface(self, opacity: Option<f64>, ids: &Ids<'a>, folder: &Path, context: &mut Context) -> Surface<'a> {
        // A constant shader's only colour is its emission.
        let is_unlit = self.slot("constant").is_some() && self.slot("emission").is_some();
        let main = if is_unlit { "emission" } else { "diffuse" };
        let mut image = |name: &str, loss: NoteKind| self.image(self.texture(name)?, ids, folder, loss, context);
        let images = Images {
            color: image(main, NoteKind::Appearance),
            opacity: image("transparent", NoteKind::Appearance),
            is_opacity_inverted: self.opaque_mode().ends_with("ZERO"),
            emission: if is_unlit { None } else { image("emission", NoteKind::Appearance) },
            bump: image("bump", NoteKind::Detail),
            ..Images::default()
        };
        let glow =
            if images.emission.is_some() { Some([1.0; 3]) } else { self.color("emission").filter(|_| !is_unlit) };
        let mut values = Material {
            color: self.color(main).map(display_color),
            roughness: roughness_of_shininess(self.number("shininess"), self.color("specular")),
            emission: light_of_display_color(glow.unwrap_or_default()),
            is_unlit,
            ..Material::default()
        };
        values.set_opacity(opacity.unwrap_or(1.0) as f32);
        Surface {
            material: Arc::new(ClassicSurface { values, images }.into_material(context)),
            uv_symbol: self.texture(main).and_then(|texture| texture.get("texcoord")),
        }
    }

    /// A texture names a sampler, which names a surface, which names an image. Any of those steps may be missing.
    fn image(
        self,
        texture: &'a Element,
        ids: &Ids<'a>,
        folder: &Path,
        loss: NoteKind,
        context: &mut Context,
    ) -> Option<PlacedImage> {
        let sampler = texture.get("texture")?;
        let surface = self.named_by_parameter(sampler).unwrap_or(sampler);
        let name = image_name(ids.find("image", self.named_by_parameter(surface).unwrap_or(surface))?)?;
        let image = context.image_file(folder, &name, loss)?;

        // Maya's exporters put the placing in extras, and others copy them.
        let extra = |name: &str| {
            let number = *numbers(texture.descendants().find(|part| part.name == name)?).ok()?.first()?;
            Some(number as f32)
        };
        if extra("rotateUV").is_some_and(|angle| angle != 0.0) {
            context.note_about(loss, "The turns of these textures are left out", &image.name);
        }
        let scale = Vec2::from(["repeatU", "repeatV"].map(|name| extra(name).unwrap_or(1.0)));
        let offset = Vec2::from(["offsetU", "offsetV"].map(|name| extra(name).unwrap_or(0.0)));
        let wrap = [("wrap_s", "mirrorU"), ("wrap_t", "mirrorV")].map(|(mode, mirror)| {
            let mode = self.parameter(sampler).and_then(|own| own.descendants().find(|part| part.name == mode));
            match mode.map(|mode| mode.text.trim()) {
                Some("CLAMP" | "BORDER") => Wrap::Clamp,
                Some("MIRROR") => Wrap::Mirror,
                _ if extra(mirror) == Some(1.0) => Wrap::Mirror,
                _ => Wrap::Repeat,
            }
        });
        let uv_transform = with_v_down(Affine2::from_scale_angle_translation(scale, 0.0, offset));
        Some(PlacedImage { uv_transform, wrap, ..PlacedImage::new(image) })
    }

    fn named_by_parameter(self, sid: &str) -> Option<&'a str> {
        const LINKS: [&str; 3] = ["source", "init_from", "instance_image"];
        let link = self.parameter(sid)?.descendants().find(|part| LINKS.contains(&part.name.as_str()))?;
        Some(link.get("url").unwrap_or(link.text.trim()))
    }
}

pub fn image_name(image: &Element) -> Option<String> {
    Some(unescape_uri(&image.child("init_from/ref").or(image.child("init_from"))?.text))
}
