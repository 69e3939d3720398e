//! MTL, the materials of an OBJ file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::formats::context::Context;
use crate::formats::paths::{self, folder_of};
use crate::formats::surfaces::{
    ClassicSurface, Images, PlacedImage, display_color, light_of_display_color, right_opacities,
    roughness_of_shininess, with_v_down,
};
use crate::formats::text::{self, scanner::Scanner};
use crate::rig::{Material, NoteKind, Wrap};

/// Blender writes this exponent for a mirror.
const BLENDER_SHININESS: f64 = 1000.0;
/// The statements that name an image, besides those that start with `map_`.
const OTHER_MAPS: [&str; 5] = ["bump", "norm", "disp", "decal", "refl"];
/// What exporters call the lack of a material.
const NO_MATERIAL: [&str; 4] = ["", "none", "(null)", "default"];
/// The statements whose numbers are read.
const VALUES: [&str; 10] = ["ka", "kd", "ke", "ks", "ns", "d", "tr", "pr", "pm", "illum"];

/// The materials of all the MTL files that one OBJ names.
pub struct Library<'a> {
    obj_folder: &'a Path,
    entries: Vec<Entry>,
    indices: HashMap<String, usize>,
    has_files: bool,
}

/// One `newmtl`. Keywords are in lower case, and those of maps lack their `map_`.
#[derive(Default)]
struct Entry {
    values: HashMap<String, Vec<f64>>,
    maps: HashMap<String, MapStatement>,
    opacity: Option<f64>,
    is_from_blender: bool,
    /// Once it has been used.
    material: Option<Arc<Material>>,
}

struct MapStatement {
    folder: PathBuf,
    name: String,
    offset: Vec2,
    scale: Vec2,
    wrap: Wrap,
    bump_scale: f32,
}

impl<'a> Library<'a> {
    pub fn new(obj_folder: &'a Path) -> Self {
        Self { obj_folder, entries: Vec::new(), indices: HashMap::new(), has_files: false }
    }

    /// Adds the materials of one file. A name means the first material that has it.
    pub fn add(&mut self, text: &str, path: &Path, context: &mut Context) {
        let text = text::with_plain_spaces(text);
        self.has_files = true;
        let first = self.entries.len();
        let mut is_from_blender = false;
        for mut line in Scanner::new(&text).lines() {
            let keyword = line.word().to_lowercase();
            if keyword.starts_with('#') {
                is_from_blender |= line.rest().contains("Blender");
            } else if keyword == "newmtl" {
                self.indices.entry(plain_name(line.rest())).or_insert(self.entries.len());
                self.indices.entry(plain_name(before_comment(line.rest()))).or_insert(self.entries.len());
                self.entries.push(Entry { is_from_blender, ..Entry::default() });
            } else if keyword.starts_with("map_") || OTHER_MAPS.contains(&&*keyword) {
                let map = MapStatement::read(line, [folder_of(path), self.obj_folder], context);
                if let (Some(entry), Some(map)) = (self.entries[first..].last_mut(), map) {
                    entry.maps.insert(keyword.trim_start_matches("map_").to_owned(), map);
                }
            } else if VALUES.contains(&&*keyword)
                && let Some(entry) = self.entries[first..].last_mut()
            {
                line.eat("-halo");
                let numbers: Vec<f64> = std::iter::from_fn(|| line.number()).collect();
                if numbers.is_empty() {
                    let text =
                        format!("These statements of {} have no numbers, and are left out", paths::file_name(path));
                    context.note_about(NoteKind::Appearance, text, &keyword);
                }
                entry.values.insert(keyword, numbers);
            }
        }
        for entry in &mut self.entries[first..] {
            // With an image, a `d` of 0 is only what was left in the slot.
            let stated = entry.number("d").or(entry.number("tr").map(|transparency| 1.0 - transparency));
            entry.opacity = stated.filter(|&opacity| opacity > 0.0 || !entry.maps.contains_key("d"));
        }
        right_opacities(self.entries[first..].iter_mut().filter_map(|entry| entry.opacity.as_mut()), context);
    }

    /// For the rest of a `usemtl` line.
    pub fn index_of(&self, name: &str, context: &mut Context) -> Option<usize> {
        let names = [name, before_comment(name)].map(plain_name);
        let index = names.iter().find_map(|name| self.indices.get(name).copied());
        if index.is_none() && self.has_files && !NO_MATERIAL.contains(&&*names[1].to_lowercase()) {
            context.note_about(NoteKind::Appearance, "These materials are in no MTL file", &names[0]);
        }
        index
    }

    /// Its images are read now, so that those of unused materials never are.
    pub fn material(&mut self, index: usize, context: &mut Context) -> Option<Arc<Material>> {
        let entry = self.entries.get_mut(index)?;
        if entry.material.is_none() {
            entry.material = Some(Arc::new(entry.surface(context).into_material(context)));
        }
        entry.material.clone()
    }
}

fn plain_name(name: &str) -> String {
    let words = name.split(|own: char| own.is_whitespace() || own.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

fn before_comment(text: &str) -> &str {
    text.split(" #").next().unwrap_or_default()
}

impl Entry {
    fn number(&self, keyword: &str) -> Option<f64> {
        self.values.get(keyword)?.first().copied()
    }

    /// One number stands for all three.
    fn color(&self, keyword: &str) -> Option<[f64; 3]> {
        self.values.get(keyword)?.first_chunk().copied().or(self.number(keyword).map(|grey| [grey; 3]))
    }

    fn map(&self, keywords: &[&str]) -> Option<&MapStatement> {
        keywords.iter().find_map(|&keyword| self.maps.get(keyword))
    }

    fn surface(&self, context: &mut Context) -> ClassicSurface {
        let mut image = |keywords: &[&str], loss: NoteKind| self.map(keywords)?.image(loss, context);
        // Blender puts its physical maps in Phong's slots.
        let images = Images {
            color: image(&["kd"], NoteKind::Appearance),
            opacity: image(&["d"], NoteKind::Appearance),
            is_opacity_inverted: false,
            emission: image(&["ke"], NoteKind::Appearance),
            metal: image(if self.is_from_blender { &["pm", "refl"] } else { &["pm"] }, NoteKind::Detail),
            roughness: image(&["pr", "ns"], NoteKind::Detail),
            is_gloss: !self.maps.contains_key("pr") && !self.is_from_blender,
            normal: image(&["norm"], NoteKind::Detail),
            bump: image(&["bump"], NoteKind::Detail),
        };
        let emission = match (&images.emission, self.color("ke")) {
            (Some(_), None | Some([0.0, 0.0, 0.0])) => [1.0; 3],
            (None, _) if self.maps.contains_key("ke") => [0.0; 3],
            (_, color) => light_of_display_color(color.unwrap_or_default()),
        };
        let mut values = Material {
            color: self.color("kd").map(display_color),
            metallic: self.metallic() as f32,
            roughness: self.roughness(),
            emission,
            normal_scale: self.map(&["norm", "bump"]).map_or(1.0, |map| map.bump_scale),
            ..Material::default()
        };
        values.set_opacity(self.opacity.unwrap_or(1.0) as f32);
        ClassicSurface { values, images }
    }

    fn metallic(&self) -> f64 {
        // For a metal, Blender turns on reflection and writes the factor as the ambient colour.
        let is_blender_metal = self.is_from_blender && matches!(self.number("illum"), Some(3.0 | 6.0));
        self.number("pm").or(self.number("ka").filter(|_| is_blender_metal)).unwrap_or(0.0)
    }

    fn roughness(&self) -> f32 {
        match (self.number("pr"), self.number("ns")) {
            (Some(roughness), _) => roughness as f32,
            (None, Some(shininess)) if self.is_from_blender => (1.0 - (shininess / BLENDER_SHININESS).sqrt()) as f32,
            (None, shininess) => roughness_of_shininess(shininess, self.color("ks")),
        }
    }
}

impl MapStatement {
    /// Reads the options and the name, and records the file as an input. It is sought from each of `folders`.
    fn read(mut line: Scanner, folders: [&Path; 2], context: &mut Context) -> Option<Self> {
        let (mut offset, mut scale, mut wrap, mut bump_scale) = (Vec2::ZERO, Vec2::ONE, Wrap::Repeat, 1.0);
        loop {
            let mut rest = line;
            match &*rest.word().to_lowercase() {
                "-o" => offset = Vec2::from(option_numbers(&mut rest, 0.0)),
                "-s" => scale = Vec2::from(option_numbers(&mut rest, 1.0)),
                "-bm" => bump_scale = option_numbers(&mut rest, 1.0)[0],
                "-clamp" => wrap = if rest.word().eq_ignore_ascii_case("on") { Wrap::Clamp } else { Wrap::Repeat },
                "-t" | "-mm" | "-boost" | "-texres" => _ = option_numbers(&mut rest, 0.0),
                "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => _ = rest.word(),
                _ => break,
            }
            line = rest;
        }
        let names = [line.rest(), before_comment(line.rest())].map(|name| name.trim().trim_matches('"'));
        // Blender writes a dot for a slot with no image.
        if ["", "."].contains(&names[1]) {
            return None;
        }
        let mut places = folders.into_iter().flat_map(|folder| names.map(|name| (folder, name)));
        let found = places.find(|(folder, name)| context.find_texture(folder, name).is_some());
        let (folder, name) = found.unwrap_or((folders[0], names[1]));
        Some(Self { folder: folder.to_owned(), name: name.to_owned(), offset, scale, wrap, bump_scale })
    }

    fn image(&self, loss: NoteKind, context: &mut Context) -> Option<PlacedImage> {
        let image = context.image_file(&self.folder, &self.name, loss)?;
        let uv_transform = with_v_down(Affine2::from_scale_angle_translation(self.scale, 0.0, self.offset));
        Some(PlacedImage { uv_transform, wrap: [self.wrap; 2], ..PlacedImage::new(image) })
    }
}

/// The first two of an option's numbers, of which there are up to three.
fn option_numbers(line: &mut Scanner, usual: f32) -> [f32; 2] {
    let mut numbers = [usual; 3];
    for slot in &mut numbers {
        // A file's name may start like a number.
        let mut word = Scanner::new(line.peek());
        let Some(number) = word.number().filter(|_| word.at_end()) else { break };
        *slot = number as f32;
        line.word();
    }
    [numbers[0], numbers[1]]
}
