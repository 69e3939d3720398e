//! COLLADA, with its unit and every node's transform. Its up axis is left to whoever uses the mesh.

mod faces;
mod materials;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3};

use self::materials::Materials;
use super::STILL_MESHES;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::paths::folder_of;
use crate::formats::text::scanner::Scanner;
use crate::formats::text::xml::Element;
use crate::math::Transform;
use crate::rig::{MeshFile, NoteKind, Shape};

/// Of nodes and shapes once every instance is expanded. It also ends a node that contains itself.
const MOST_NODES: usize = 200_000;
const FACE_LISTS: [&str; 5] = ["triangles", "polylist", "polygons", "trifans", "tristrips"];

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<MeshFile> {
    let root = context.parse_xml(path, bytes)?;
    for name in root.descendants().filter(|element| element.name == "image").filter_map(materials::image_name) {
        context.find_texture(folder_of(path), &name);
    }
    note_unread(&root, context);

    let ids = Ids::of(&root);
    let chosen =
        root.child("scene/instance_visual_scene").and_then(|scene| ids.find("visual_scene", scene.get("url")?));
    let Some(scene) = chosen.or(root.child("library_visual_scenes/visual_scene")) else {
        return Err(root.error("there is no visual scene"));
    };
    let unit = root.child("asset/unit").and_then(|unit| Scanner::new(unit.get("meter")?).number()).unwrap_or(1.0);
    let materials = Materials::new(&root, folder_of(path), context);
    let mut reader = Reader { ids, materials, context, meshes: HashMap::new(), shapes: Vec::new() };
    reader.add_scene(scene, DAffine3::from_scale(DVec3::splat(unit)))?;
    // Y is COLLADA's default, but a file that leaves it out has not thought about it.
    let says_y_up = root.child("asset/up_axis").is_some_and(|axis| axis.text.trim() == "Y_UP");
    Ok(MeshFile { shapes: reader.shapes, says_y_up })
}

fn note_unread(root: &Element, context: &mut Context) {
    for element in root.descendants() {
        match element.name.as_str() {
            "skin" | "animation" => context.note(NoteKind::Detail, STILL_MESHES),
            "lines" | "linestrips" => context.note(NoteKind::Detail, "Points and lines are left out."),
            "skew" | "ph" | "morph" => {
                context.note_about(NoteKind::Appearance, "These tags of DAE files are not read", &element.name)
            }
            _ => {}
        }
    }
}

/// The elements that have an id, by their tag and that id.
struct Ids<'a>(HashMap<(&'a str, &'a str), &'a Element>);

impl<'a> Ids<'a> {
    fn of(root: &'a Element) -> Self {
        let entry = |element: &'a Element| Some(((element.name.as_str(), element.get("id")?), element));
        Self(root.descendants().filter_map(entry).collect())
    }

    fn find(&self, tag: &'a str, url: &'a str) -> Option<&'a Element> {
        self.0.get(&(tag, url.trim().trim_start_matches('#'))).copied()
    }
}

struct Reader<'a> {
    ids: Ids<'a>,
    materials: Materials<'a>,
    context: &'a mut Context,
    /// By the offset of the faces in the file, the address of their material, and the set of coordinates that it uses.
    meshes: HashMap<(usize, Option<usize>, Option<&'a str>), Shape>,
    shapes: Vec<Shape>,
}

impl<'a> Reader<'a> {
    fn add_scene(&mut self, scene: &'a Element, matrix: DAffine3) -> Result<()> {
        let mut pending = vec![(scene, matrix)];
        let mut visited = 0;
        while let Some((node, mut matrix)) = pending.pop() {
            visited += 1 + node.children.len();
            if visited + self.shapes.len() > MOST_NODES {
                return Err(node.error("a node contains itself, or there are more than 200,000"));
            }
            for child in node.children.iter() {
                matrix *= transform(child)?;
            }
            for child in node.children.iter() {
                let url = child.get("url").unwrap_or_default();
                match child.name.as_str() {
                    "node" => pending.push((child, matrix)),
                    "instance_node" => pending.extend(self.ids.find("node", url).map(|inner| (inner, matrix))),
                    "instance_geometry" => self.add_geometry(url, child, matrix)?,
                    "instance_controller" => self.add_skin(url, child, matrix)?,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// In the pose that it was bound in.
    fn add_skin(&mut self, url: &'a str, instance: &'a Element, mut matrix: DAffine3) -> Result<()> {
        let Some(skin) = self.ids.find("controller", url).and_then(|controller| controller.child("skin")) else {
            return Ok(());
        };
        if let Some(bind) = skin.child("bind_shape_matrix") {
            matrix *= transform(bind)?;
        }
        self.add_geometry(skin.need("source")?, instance, matrix)
    }

    fn add_geometry(&mut self, url: &'a str, instance: &'a Element, matrix: DAffine3) -> Result<()> {
        let Some(mesh) = self.ids.find("geometry", url).and_then(|geometry| geometry.child("mesh")) else {
            return Ok(());
        };
        for faces in mesh.children.iter().filter(|child| FACE_LISTS.contains(&child.name.as_str())) {
            let (material, uv_set) = self.materials.bound(&self.ids, instance, faces, self.context).unzip();
            let key = (faces.offset, material.as_ref().map(|material| Arc::as_ptr(material).addr()), uv_set.flatten());
            if let Entry::Vacant(entry) = self.meshes.entry(key) {
                entry.insert(faces::read(
                    &self.ids,
                    mesh,
                    faces,
                    material.unwrap_or_default(),
                    uv_set.flatten(),
                    self.context,
                )?);
            }
            self.shapes.push(Shape { node_from_shape: matrix, ..self.meshes[&key].clone() });
        }
        Ok(())
    }
}

/// The numbers in an element's text.
fn numbers(element: &Element) -> Result<Vec<f64>> {
    let mut scanner = Scanner::new(&element.text);
    let mut numbers = Vec::new();
    while !scanner.at_end() {
        if let Some(number) = scanner.number() {
            numbers.push(number);
        } else if scanner.word().to_lowercase().contains("nan") {
            // Exporters write NaN for the normals of faces with no area.
            numbers.push(0.0);
        } else {
            return Err(element.error(format!("<{}> holds something that is not a number", element.name)));
        }
    }
    Ok(numbers)
}

/// The identity for an element that is no transform.
fn transform(element: &Element) -> Result<DAffine3> {
    let name = element.name.as_str();
    if !["matrix", "bind_shape_matrix", "translate", "rotate", "scale", "lookat"].contains(&name) {
        return Ok(DAffine3::IDENTITY);
    }
    Ok(match (name, &numbers(element)?[..]) {
        ("translate", &[x, y, z]) => DAffine3::from_translation(DVec3::new(x, y, z)),
        ("scale", &[x, y, z]) => DAffine3::from_scale(DVec3::new(x, y, z)),
        ("rotate", &[x, y, z, degrees]) => match DVec3::new(x, y, z).try_normalize() {
            Some(axis) => Transform::Rotate { axis, degrees }.affine(),
            None => DAffine3::IDENTITY,
        },
        ("lookat", numbers) if numbers.len() == 9 => {
            let [eye, target, up] = [0, 3, 6].map(|start| DVec3::from_slice(&numbers[start..]));
            // The node looks along its own −z.
            let back = (eye - target).normalize_or(DVec3::Z);
            let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
            DAffine3::from_cols(right, back.cross(right), back, eye)
        }
        (_, rows) if rows.len() == 16 => DAffine3::from_mat4(DMat4::from_cols_slice(rows).transpose()),
        _ => return Err(element.error(format!("<{name}> has the wrong count of numbers"))),
    })
}
