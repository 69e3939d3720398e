//! A link's visual and collision geometry.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::mesh_up::YUpMesh;
use super::{number, numbers, origin_matrix};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::meshes::mesh_shapes;
use crate::formats::ros::packages::{MISSING_PACKAGES, Packages, package_of};
use crate::formats::surfaces::{PlacedImage, display_color};
use crate::formats::text::xml::Element;
use crate::math::{Axis, Transform};
use crate::rig::{AlphaMode, Geometry, Material, MeshVertex, NoteKind, Pixels, Role, Shape};

/// Some files give colours from 0 to 255. A channel above this shows that.
const BRIGHTEST_UNIT_COLOR: f64 = 2.0;

pub struct Visuals<'a> {
    /// A material with a colour may be named anywhere, and used by that name anywhere else.
    materials: HashMap<&'a str, &'a Element>,
    packages: &'a mut Packages,
    pub y_up_meshes: Vec<YUpMesh>,
}

impl<'a> Visuals<'a> {
    pub fn new(robot: &'a Element, packages: &'a mut Packages) -> Self {
        packages
            .reserve(robot.all("link").flat_map(Element::descendants).filter_map(|element| element.get("filename")));
        let in_links = robot.all("link").flat_map(|link| link.all("visual")).flat_map(|visual| visual.all("material"));
        // As in urdfdom, a name means the first material that has it, and those at the top come first.
        let mut materials = HashMap::new();
        for material in robot.all("material").chain(in_links).filter(|material| !material.children.is_empty()) {
            if let Some(name) = material.get("name") {
                materials.entry(name).or_insert(material);
            }
        }
        Self { materials, packages, y_up_meshes: Vec::new() }
    }

    /// The shapes of the link that is node `index`.
    pub fn read(&mut self, link: &Element, index: usize, context: &mut Context) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for owner in link.all("visual").chain(link.all("collision")) {
            let Some(form) = owner.child("geometry").and_then(|geometry| geometry.children.first()) else {
                let text = format!("These links have a <{}> with no geometry", owner.name);
                context.note_about(NoteKind::Detail, text, link.need("name")?);
                continue;
            };
            let mut own = if form.name.rsplit(':').next() == Some("mesh") {
                self.read_mesh(form, owner, index, shapes.len(), context)?
            } else {
                Vec::from_iter(primitive(form, origin_matrix(owner)?, context)?)
            };
            if owner.name == "collision" {
                own.retain(|shape| shape.role != Role::Placeholder);
                for shape in &mut own {
                    shape.role = Role::Collision;
                }
            } else {
                self.paint(&mut own, owner, context)?;
            }
            shapes.append(&mut own);
        }
        Ok(shapes)
    }

    /// The shapes of a `<mesh>`, which will follow `shapes_before` others in node `link`.
    fn read_mesh(
        &mut self,
        mesh: &Element,
        owner: &Element,
        link: usize,
        shapes_before: usize,
        context: &mut Context,
    ) -> Result<Vec<Shape>> {
        let is_collision = owner.name == "collision";
        let link_from_file = origin_matrix(owner)? * DAffine3::from_scale(mesh_scale(mesh)?);
        let name = mesh.need("filename")?;
        let file = self.find_mesh(name, is_collision, context);
        if file.is_none() && is_collision {
            return Ok(Vec::new());
        }
        let shapes = mesh_shapes(file.as_deref(), name, link_from_file, context);
        if let Some(file) = file
            && context.meshes.get(&file).is_some_and(|own| own.says_y_up)
        {
            let range = shapes_before..shapes_before + shapes.len();
            self.y_up_meshes.push(YUpMesh { file, link, shapes: range, link_from_file });
        }
        Ok(shapes)
    }

    fn find_mesh(&mut self, name: &str, is_collision: bool, context: &mut Context) -> Option<PathBuf> {
        let found = self.find(name, context);
        let package = package_of(name);
        if found.is_none() && is_collision {
            let base = name.rsplit('/').next().unwrap_or(name);
            context.note_about(NoteKind::Detail, "These collision meshes were not found", base);
        } else if found.is_none() && !package.is_empty() && self.packages.find(package).is_none() {
            context.note_about(NoteKind::Appearance, MISSING_PACKAGES, package);
        }
        found
    }

    fn find(&mut self, name: &str, context: &mut Context) -> Option<PathBuf> {
        if let Some(path) = self.packages.resolve(name) {
            return Some(path);
        }
        let path = self.packages.guess(name)?;
        let folder = name.rsplit_once(['/', '\\']).map_or(name, |(folder, _)| folder);
        let text = "These folders were not found, so files of the same names near the robot are used";
        context.note_about(NoteKind::Guess, text, folder);
        Some(path)
    }

    /// As in RViz, a mesh's own colours come before the material's.
    fn paint(&mut self, shapes: &mut [Shape], visual: &Element, context: &mut Context) -> Result<()> {
        let Some(mut material) = visual.child("material") else { return Ok(()) };
        // An empty material only names one that is defined elsewhere.
        if material.children.is_empty()
            && let Some(name) = material.get("name")
        {
            if let Some(defined) = self.materials.get(name) {
                material = defined;
            } else if !name.is_empty() {
                context.note_about(NoteKind::Detail, "These materials are named but never defined", name);
            }
        }
        let rgba = match material.child("color") {
            Some(color) => numbers::<4>(color, "rgba")?,
            None => None,
        };
        let image = material.child("texture").and_then(|texture| texture.get("filename")).unwrap_or_default();
        for shape in shapes.iter_mut().filter(|shape| shape.material.color.is_none() && shape.role == Role::Visual) {
            if let Some([r, g, b, alpha]) = rgba {
                let full = if r.max(g).max(b) > BRIGHTEST_UNIT_COLOR { 255.0 } else { 1.0 };
                let own = Arc::make_mut(&mut shape.material);
                own.color = Some(display_color([r, g, b].map(|channel| channel / full)));
                own.set_opacity(own.opacity * alpha as f32);
            }
            if !image.trim().is_empty() {
                self.add_texture(shape, image, context);
            }
        }
        Ok(())
    }

    fn add_texture(&mut self, shape: &mut Shape, image: &str, context: &mut Context) {
        let has_uvs = |vertices: &[MeshVertex]| vertices.iter().any(|vertex| vertex.uv != vertices[0].uv);
        if !shape.mesh().is_some_and(|instance| has_uvs(instance.mesh.vertices())) {
            let text = "Textures on primitives, and on meshes with no texture coordinates, are left out.";
            context.note(NoteKind::Appearance, text);
            return;
        }
        let path = self.find(image, context).map_or(image.into(), |path| path.to_string_lossy().into_owned());
        if let Some(image) = context.image_file("".as_ref(), &path, NoteKind::Appearance) {
            let material = Arc::make_mut(&mut shape.material);
            if image.has_alpha {
                material.alpha_mode = AlphaMode::Blend;
            }
            material.color_map = Some(PlacedImage::new(image.clone()).map(Pixels::of_color(image, true), context));
            material.color = Some(Material::WHITE);
        }
    }
}

/// One number stands for all three.
fn mesh_scale(form: &Element) -> Result<DVec3> {
    if let Ok(Some(scale)) = number(form, "scale") {
        return Ok(DVec3::splat(scale));
    }
    Ok(numbers(form, "scale")?.map_or(DVec3::ONE, DVec3::from))
}

fn primitive(form: &Element, matrix: DAffine3, context: &mut Context) -> Result<Option<Shape>> {
    let size = |name: &str| form.need(name).and_then(|_| number(form, name)).map(|size| size.unwrap_or(0.0).abs());
    // URDF's round shapes lie along z.
    let upright = matrix * Transform::rotate(Axis::X, 90.0).affine();
    Ok(Some(match form.name.rsplit(':').next().unwrap_or_default() {
        "box" => Shape::new(Geometry::Box(DVec3::from(numbers(form, "size")?.unwrap_or_default()).abs()), matrix),
        "sphere" => Shape::new(Geometry::Sphere { radius: size("radius")? }, matrix),
        "cylinder" => Shape::new(Geometry::Cylinder { radius: size("radius")?, length: size("length")? }, upright),
        "capsule" => Shape::new(Geometry::Capsule { radius: size("radius")?, length: size("length")? }, upright),
        other => {
            context.note_about(NoteKind::Appearance, "These kinds of geometry are left out", other);
            return Ok(None);
        }
    }))
}
