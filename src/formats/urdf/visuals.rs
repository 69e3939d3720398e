//! A link's visual and collision geometry.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::mesh_up::YUpMesh;
use super::{number, numbers, origin_matrix};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::meshes::{display_color, mesh_shapes};
use crate::formats::ros::packages::{MISSING_PACKAGES, Packages, package_of};
use crate::formats::text::xml::Element;
use crate::math::{Axis, Transform};
use crate::rig::{Geometry, NoteKind, Role, Shape};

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
                context.note_about(
                    NoteKind::Detail,
                    format!("These links have a <{}> with no geometry", owner.name),
                    link.need("name")?,
                );
                continue;
            };
            let (matrix, start) = (origin_matrix(owner)?, shapes.len());
            let is_collision = owner.name == "collision";
            if form.name.rsplit(':').next() == Some("mesh") {
                let link_from_file = matrix * DAffine3::from_scale(mesh_scale(form)?);
                let file = self.find_mesh(form.need("filename")?, is_collision, context);
                if file.is_some() || !is_collision {
                    shapes.extend(mesh_shapes(file.as_deref(), form.need("filename")?, link_from_file, context));
                }
                if let Some(file) = file.filter(|file| context.meshes.get(file).is_some_and(|own| own.says_y_up)) {
                    self.y_up_meshes.push(YUpMesh { file, link: index, shapes: start..shapes.len(), link_from_file });
                }
            } else {
                shapes.extend(primitive(form, matrix, context)?);
            }
            if is_collision {
                let own = shapes.split_off(start).into_iter().filter(|shape| shape.role != Role::Placeholder);
                shapes.extend(own.map(|shape| Shape { role: Role::Collision, ..shape }));
            } else {
                self.paint(&mut shapes[start..], owner, context)?;
            }
        }
        Ok(shapes)
    }

    fn find_mesh(&mut self, name: &str, is_collision: bool, context: &mut Context) -> Option<PathBuf> {
        let (found, package) = (self.find(name, context), package_of(name));
        if found.is_none() && is_collision {
            let base = name.rsplit('/').next().unwrap_or(name);
            context.note_about(NoteKind::Detail, "These collision meshes were not found", base);
        } else if found.is_none() && !package.is_empty() && self.packages.find(package).is_none() {
            context.note_about(NoteKind::Appearance, MISSING_PACKAGES, package);
        }
        found
    }

    fn find(&mut self, name: &str, context: &mut Context) -> Option<PathBuf> {
        self.packages.resolve(name).or_else(|| {
            let path = self.packages.guess(name)?;
            let folder = name.rsplit_once(['/', '\\']).map_or(name, |(folder, _)| folder);
            context.note_about(
                NoteKind::Guess,
                "These folders were not found, so files of the same names near the robot are used",
                folder,
            );
            Some(path)
        })
    }

    /// As in RViz, a mesh's own colours come before the material's.
    fn paint(&mut self, shapes: &mut [Shape], visual: &Element, context: &mut Context) -> Result<()> {
        let Some(own) = visual.child("material") else { return Ok(()) };
        let named = own.get("name").and_then(|name| self.materials.get(name).copied());
        if let Some(name) =
            own.get("name").filter(|name| named.is_none() && own.children.is_empty() && !name.is_empty())
        {
            context.note_about(NoteKind::Detail, "These materials are named but never defined", name);
        }
        let material = named.filter(|_| own.children.is_empty()).unwrap_or(own);
        let rgba = material.child("color").map(|color| numbers::<4>(color, "rgba")).transpose()?.flatten();
        let image = material
            .child("texture")
            .and_then(|texture| texture.get("filename"))
            .filter(|name| !name.trim().is_empty());
        for shape in shapes.iter_mut().filter(|shape| shape.color.is_none() && shape.role == Role::Visual) {
            if let Some([r, g, b, alpha]) = rgba {
                // Some files have 0 to 255 here.
                let scale = if r.max(g).max(b) > 2.0 { 255.0 } else { 1.0 };
                (shape.color, shape.opacity) =
                    (Some(display_color([r, g, b].map(|channel| channel / scale))), alpha.clamp(0.0, 1.0) as f32);
            }
            let Some(name) = image else { continue };
            match &mut shape.geometry {
                Geometry::Mesh(instance)
                    if instance.mesh.vertices().iter().any(|vertex| vertex.uv != instance.mesh.vertices()[0].uv) =>
                {
                    let path = self.find(name, context).map_or(name.into(), |path| path.to_string_lossy().into_owned());
                    if let Some(texture) = context.texture_file("".as_ref(), &path) {
                        Arc::make_mut(&mut instance.mesh).texture = Some(texture);
                        shape.color = Some([255; 3]);
                    }
                }
                _ => context.note(
                    NoteKind::Appearance,
                    "Textures on primitives, and on meshes with no texture coordinates, are left out.",
                ),
            }
        }
        Ok(())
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
