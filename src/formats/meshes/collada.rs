//! COLLADA, with its unit and every node's transform. Its up axis is left to whoever uses the mesh.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3};

use super::{STILL_MESHES, display_color};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::notes::NO_VERTEX_COLORS;
use crate::formats::paths::{folder_of, unescape_uri};
use crate::formats::text::scanner::Scanner;
use crate::formats::text::xml::Element;
use crate::math::Transform;
use crate::rig::{Geometry, Mesh, MeshFile, MeshInstance, MeshVertex, NoteKind, Shape, Texture};

const MOST_NODES: usize = 200_000;

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<MeshFile> {
    let root = context.parse_xml(path, bytes)?;
    for name in root.descendants().filter(|element| element.name == "image").filter_map(image_name) {
        context.find_texture(folder_of(path), &name);
    }
    note_unread(&root, context);
    let by_id =
        root.descendants().filter_map(|element| Some(((element.name.as_str(), element.get("id")?), element))).collect();
    let mut reader = Reader { by_id, folder: folder_of(path), context, meshes: HashMap::new(), shapes: Vec::new() };
    let unit = root.child("asset/unit").and_then(|unit| Scanner::new(unit.get("meter")?).number()).unwrap_or(1.0);
    let scene = root
        .child("scene/instance_visual_scene")
        .and_then(|instance| reader.find("visual_scene", instance.get("url")?));
    let scene = scene
        .or(root.child("library_visual_scenes/visual_scene"))
        .ok_or_else(|| root.error("there is no visual scene"))?;

    let mut pending = vec![(scene, DAffine3::from_scale(DVec3::splat(unit)))];
    let mut visited = 0;
    while let Some((node, mut matrix)) = pending.pop() {
        visited += 1 + node.children.len();
        if visited + reader.shapes.len() > MOST_NODES {
            return Err(node.error("a node contains itself, or there are more than 200,000"));
        }
        for child in node.children.iter() {
            matrix *= transform(child)?;
        }
        for child in node.children.iter() {
            let url = child.get("url").unwrap_or_default();
            match child.name.as_str() {
                "node" => pending.push((child, matrix)),
                "instance_node" => pending.extend(reader.find("node", url).map(|inner| (inner, matrix))),
                "instance_geometry" => reader.add_geometry(url, child, matrix)?,
                "instance_controller" => {
                    let Some(skin) = reader.find("controller", url).and_then(|controller| controller.child("skin"))
                    else {
                        continue;
                    };
                    let bind = skin.child("bind_shape_matrix").map_or(Ok(DAffine3::IDENTITY), transform)?;
                    reader.add_geometry(skin.need("source")?, child, matrix * bind)?;
                }
                _ => {}
            }
        }
    }
    // A file that states no up axis has not thought about it.
    let says_y_up = root.child("asset/up_axis").is_some_and(|axis| axis.text.trim() == "Y_UP");
    Ok(MeshFile { shapes: reader.shapes, says_y_up })
}

fn note_unread(root: &Element, context: &mut Context) {
    for element in root.descendants() {
        match element.name.as_str() {
            "skin" | "animation" => context.note(NoteKind::Detail, STILL_MESHES),
            "lines" | "linestrips" => context.note(NoteKind::Detail, "Points and lines are left out."),
            "input" if element.get("semantic") == Some("COLOR") => context.note(NoteKind::Detail, NO_VERTEX_COLORS),
            "skew" | "ph" | "morph" => {
                context.note_about(NoteKind::Appearance, "These tags of DAE files are not read", &element.name)
            }
            _ => {}
        }
    }
}

fn numbers(element: &Element) -> Result<Vec<f64>> {
    let mut scanner = Scanner::new(&element.text);
    // Exporters write NaN for the normals of faces with no area.
    let word = || {
        (!scanner.at_end())
            .then(|| scanner.number().or_else(|| scanner.word().to_lowercase().contains("nan").then_some(0.0)))
    };
    std::iter::from_fn(word)
        .collect::<Option<_>>()
        .ok_or_else(|| element.error(format!("<{}> holds something that is not a number", element.name)))
}

fn transform(element: &Element) -> Result<DAffine3> {
    let name = element.name.as_str();
    if !["matrix", "bind_shape_matrix", "translate", "rotate", "scale", "lookat"].contains(&name) {
        return Ok(DAffine3::IDENTITY);
    }
    Ok(match (name, &numbers(element)?[..]) {
        ("translate", &[x, y, z]) => DAffine3::from_translation(DVec3::new(x, y, z)),
        ("scale", &[x, y, z]) => DAffine3::from_scale(DVec3::new(x, y, z)),
        ("rotate", &[x, y, z, degrees]) => DVec3::new(x, y, z)
            .try_normalize()
            .map_or(DAffine3::IDENTITY, |axis| Transform::Rotate { axis, degrees }.affine()),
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

struct Reader<'a> {
    by_id: HashMap<(&'a str, &'a str), &'a Element>,
    folder: &'a Path,
    context: &'a mut Context,
    /// By the places in the file of the triangles and of their material.
    meshes: HashMap<(usize, Option<usize>), Shape>,
    shapes: Vec<Shape>,
}

/// One attribute of a list of triangles.
struct Input {
    /// Its place among the indices of a corner.
    offset: usize,
    stride: usize,
    /// The places in a row of the numbers that count.
    columns: Vec<usize>,
    values: Vec<f64>,
}

impl<'a> Reader<'a> {
    fn find(&self, kind: &'a str, url: &'a str) -> Option<&'a Element> {
        self.by_id.get(&(kind, url.trim().trim_start_matches('#'))).copied()
    }

    fn add_geometry(&mut self, url: &'a str, instance: &'a Element, matrix: DAffine3) -> Result<()> {
        let Some(mesh) = self.find("geometry", url).and_then(|geometry| geometry.child("mesh")) else { return Ok(()) };
        let is_faces = |part: &&Element| {
            ["triangles", "polylist", "polygons", "trifans", "tristrips"].contains(&part.name.as_str())
        };
        for part in mesh.children.iter().filter(is_faces) {
            let binding = instance
                .descendants()
                .find(|bound| bound.name == "instance_material" && bound.get("symbol") == part.get("material"));
            let material = binding
                .and_then(|bound| bound.get("target"))
                .or(part.get("material"))
                .and_then(|url| self.find("material", url));
            let key = (part.offset, material.map(|material| material.offset));
            if !self.meshes.contains_key(&key) {
                let (mut built, (color, texture)) = (self.triangles(mesh, part)?, self.diffuse(material));
                let color = if texture.is_some() { Some([255; 3]) } else { color };
                built.texture = texture;
                self.meshes.insert(
                    key,
                    Shape { color, ..Shape::new(Geometry::Mesh(MeshInstance::rigid(Arc::new(built))), matrix) },
                );
            }
            self.shapes.push(Shape { node_from_shape: matrix, ..self.meshes[&key].clone() });
        }
        Ok(())
    }

    fn input(&self, mesh: &'a Element, part: &'a Element, semantic: &str) -> Result<Option<Input>> {
        let of = |owner: &'a Element, semantic: &str| {
            owner.all("input").find(|input| input.get("semantic") == Some(semantic))
        };
        let shared = || Some((of(mesh.child("vertices")?, semantic)?, of(part, "VERTEX")?));
        let Some((input, indexed)) = of(part, semantic).map(|input| (input, input)).or_else(shared) else {
            return Ok(None);
        };
        let url = input.need("source")?;
        // Ids are meant to be unique in the file, but some exporters reuse them in each mesh.
        let source = mesh
            .all("source")
            .find(|source| source.get("id") == url.strip_prefix('#'))
            .or_else(|| self.find("source", url));
        let (source, array) = source
            .and_then(|source| Some((source, source.child("float_array")?)))
            .ok_or_else(|| input.error("its source is missing"))?;
        let accessor = source.child("technique_common/accessor");
        let stride = accessor.and_then(|accessor| whole(accessor, "stride")).unwrap_or(3);
        let first = accessor.and_then(|accessor| accessor.get("offset")?.trim().parse().ok()).unwrap_or(0);
        // A parameter with no name is skipped.
        let parameters = accessor.into_iter().flat_map(|accessor| accessor.all("param")).enumerate();
        let mut columns: Vec<usize> =
            parameters.filter(|(_, own)| own.get("name").is_some()).map(|own| own.0).collect();
        if columns.len() < 2 {
            columns = (0..stride).collect();
        }
        let mut values = numbers(array)?;
        values.drain(..values.len().min(first));
        Ok(Some(Input { offset: whole(indexed, "offset").unwrap_or(0), stride, columns, values }))
    }

    fn triangles(&self, mesh: &'a Element, part: &'a Element) -> Result<Mesh> {
        let inputs = [
            self.input(mesh, part, "POSITION")?,
            self.input(mesh, part, "NORMAL")?,
            self.input(mesh, part, "TEXCOORD")?,
        ];
        let width = 1 + part.all("input").filter_map(|input| whole(input, "offset")).max().unwrap_or(0);
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for list in part.all("p") {
            let start = vertices.len();
            for corner in numbers(list)?.chunks_exact(width) {
                let row = |input: usize, count: usize| {
                    let input: &Input = inputs[input].as_ref()?;
                    let numbers = input.values.get((corner[input.offset] as usize).checked_mul(input.stride)?..)?;
                    let mut row = [0.0; 3];
                    for (axis, number) in row.iter_mut().enumerate().take(count) {
                        *number = *numbers.get(*input.columns.get(axis)?)? as f32;
                    }
                    Some(row)
                };
                let position = row(0, 3).ok_or_else(|| list.error("a face uses a vertex that does not exist"))?;
                let [u, v, _] = row(2, 2).unwrap_or_default();
                vertices.push(MeshVertex {
                    normal: row(1, 3).unwrap_or_default(),
                    uv: [u, 1.0 - v],
                    ..MeshVertex::at(position)
                });
            }
            let sizes = match (part.name.as_str(), part.child("vcount")) {
                ("triangles", _) => vec![3.0; (vertices.len() - start) / 3],
                (_, Some(counts)) => numbers(counts)?,
                _ => vec![(vertices.len() - start) as f64],
            };
            let mut first = start;
            for size in sizes {
                let end = first.saturating_add(size as usize).min(vertices.len());
                let apex = |third: usize| if part.name == "tristrips" { third - 2 } else { first };
                if part.name.starts_with("poly") && end > first + 3 {
                    let cut = super::polygon::triangles(&vertices[first..end]);
                    indices.extend(cut.into_iter().map(|corner| (first + corner) as u32));
                } else {
                    let faces = (first + 2..end).flat_map(|third| [apex(third), third - 1, third]);
                    indices.extend(faces.map(|index| index as u32));
                }
                first = end;
            }
        }
        Mesh::new(vertices, indices, Vec::new()).map_err(|error| part.error(error.message))
    }

    fn diffuse(&mut self, material: Option<&'a Element>) -> (Option<[u8; 3]>, Option<Arc<Texture>>) {
        let effect = material.and_then(|material| self.find("effect", material.child("instance_effect")?.get("url")?));
        let Some((effect, diffuse)) =
            effect.and_then(|effect| Some((effect, effect.descendants().find(|part| part.name == "diffuse")?)))
        else {
            return (None, None);
        };
        let color =
            diffuse.child("color").and_then(|color| numbers(color).ok()?.first_chunk().copied()).map(display_color);
        // A texture names a sampler, which names a surface, which names an image. Any of those steps may be missing.
        let onward = |name: &'a str| {
            let parameter = effect.descendants().find(|part| part.name == "newparam" && part.get("sid") == Some(name));
            let link = parameter.and_then(|parameter| {
                parameter
                    .descendants()
                    .find(|part| ["source", "init_from", "instance_image"].contains(&part.name.as_str()))
            });
            link.map_or(name, |link| link.get("url").unwrap_or(link.text.trim()))
        };
        let image =
            diffuse.child("texture").and_then(|texture| self.find("image", onward(onward(texture.get("texture")?))));
        (color, image.and_then(image_name).and_then(|name| self.context.texture_file(self.folder, &name)))
    }
}

fn image_name(image: &Element) -> Option<String> {
    Some(unescape_uri(&image.child("init_from/ref").or(image.child("init_from"))?.text))
}

fn whole(element: &Element, name: &str) -> Option<usize> {
    element.get(name)?.trim().parse::<u16>().ok().map(usize::from)
}
