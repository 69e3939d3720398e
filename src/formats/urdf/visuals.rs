//! A link's visual and collision geometry.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{number, numbers, origin_matrix};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::meshes::{display_color, mesh_shapes};
use crate::formats::packages::{Packages, package_of};
use crate::formats::xml::Element;
use crate::math::{Axis, Transform};
use crate::rig::{Geometry, NoteKind, Role, Shape};

pub struct Visuals<'a> {
    /// A material with a colour may be named anywhere, and used by that name anywhere else.
    materials: HashMap<&'a str, &'a Element>,
    packages: &'a mut Packages,
}

impl<'a> Visuals<'a> {
    pub fn new(robot: &'a Element, packages: &'a mut Packages) -> Self {
        packages
            .reserve(robot.all("link").flat_map(Element::descendants).filter_map(|element| element.get("filename")));
        let in_links = robot.all("link").flat_map(|link| link.all("visual")).flat_map(|visual| visual.all("material"));
        let defined = in_links.chain(robot.all("material")).filter(|material| !material.children.is_empty());
        Self { materials: defined.filter_map(|material| Some((material.get("name")?, material))).collect(), packages }
    }

    pub fn read(&mut self, link: &Element, context: &mut Context) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for visual in link.all("visual") {
            let mut own = self.geometry(visual, false, context)?;
            self.paint(&mut own, visual, context)?;
            shapes.extend(own);
        }
        for collision in link.all("collision") {
            let found =
                self.geometry(collision, true, context)?.into_iter().filter(|shape| shape.role != Role::Placeholder);
            shapes.extend(found.map(|shape| Shape { role: Role::Collision, ..shape }));
        }
        Ok(shapes)
    }

    fn geometry(&mut self, owner: &Element, is_collision: bool, context: &mut Context) -> Result<Vec<Shape>> {
        let (matrix, Some(form)) =
            (origin_matrix(owner)?, owner.child("geometry").and_then(|geometry| geometry.children.first()))
        else {
            return Ok(Vec::new());
        };
        let size = |name: &str| form.need(name).and_then(|_| number(form, name)).map(|size| size.unwrap_or(0.0).abs());
        // URDF's round shapes lie along z.
        let upright = matrix * Transform::rotate(Axis::X, 90.0).affine();
        Ok(vec![match form.name.rsplit(':').next().unwrap_or_default() {
            "box" => Shape::new(Geometry::Box(DVec3::from(numbers(form, "size")?.unwrap_or_default()).abs()), matrix),
            "sphere" => Shape::new(Geometry::Sphere { radius: size("radius")? }, matrix),
            "cylinder" => Shape::new(Geometry::Cylinder { radius: size("radius")?, length: size("length")? }, upright),
            "capsule" => Shape::new(Geometry::Capsule { radius: size("radius")?, length: size("length")? }, upright),
            "mesh" => {
                let uniform = number(form, "scale").ok().flatten().map(|scale| Ok(Some([scale; 3])));
                let scale = uniform.unwrap_or_else(|| numbers(form, "scale"))?.map_or(DVec3::ONE, DVec3::from);
                let (name, matrix) = (form.need("filename")?, matrix * DAffine3::from_scale(scale));
                let path = self.find(name, context);
                if path.is_none() && is_collision {
                    context.note_about(
                        NoteKind::Detail,
                        "These collision meshes were not found",
                        name.rsplit('/').next().unwrap_or(name),
                    );
                    return Ok(Vec::new());
                }
                let package = package_of(name);
                if path.is_none() && !package.is_empty() && self.packages.find(package).is_none() {
                    context.note_about(
                        NoteKind::Appearance,
                        "These packages were not found; give each with --package NAME=DIR",
                        package,
                    );
                }
                return Ok(mesh_shapes(path.as_deref(), name, matrix, context));
            }
            other => {
                context.note_about(NoteKind::Appearance, "These kinds of geometry are left out", other);
                return Ok(Vec::new());
            }
        }])
    }

    fn find(&mut self, name: &str, context: &mut Context) -> Option<PathBuf> {
        self.packages.resolve(name).or_else(|| {
            let path = self.packages.guess(name)?;
            let folder = name.rsplit_once(['/', '\\']).map_or(name, |(folder, _)| folder);
            context.note_about(
                NoteKind::Appearance,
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
