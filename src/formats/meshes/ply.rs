//! PLY, as text or as binary in either byte order.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;

use super::polygon;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::paths::folder_of;
use crate::formats::surfaces::{ClassicSurface, PlacedImage};
use crate::formats::text;
use crate::formats::text::scanner::Scanner;
use crate::rig::{AlphaMode, Material, Mesh, MeshVertex, NoteKind, Shape};
use crate::{Error, Result, words};

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Signed { bytes: usize },
    Unsigned { bytes: usize },
    Float { bytes: usize },
}

struct Property {
    name: String,
    scalar: Scalar,
    /// For a list, the type of the count that comes before its items.
    count: Option<Scalar>,
}

struct Element {
    name: String,
    count: usize,
    properties: Vec<Property>,
}

#[derive(Default)]
struct Header {
    format: String,
    elements: Vec<Element>,
    texture: Option<String>,
}

/// The numbers after the header.
enum Body<'a> {
    Text(Scanner<'a>),
    Binary { bytes: &'a [u8], is_big_endian: bool },
}

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Shape> {
    let Some(end) = memchr::memmem::find(bytes, b"end_header").map(|start| start + "end_header".len()) else {
        bail!("it has no `end_header`, so it is not a PLY file")
    };
    let header = Header::read(&text::with_plain_spaces(&text::decode(&bytes[..end]).0))?;
    let rest = bytes[end..].strip_prefix(b"\r\n").or(bytes.get(end + 1..)).unwrap_or_default();
    let whole_text;
    let mut body = match &*header.format {
        "ascii" => {
            whole_text = text::with_plain_spaces(&text::decode(bytes).0).into_owned();
            let offset = whole_text.find("end_header").unwrap_or(0) + "end_header".len();
            Body::Text(Scanner { offset, ..Scanner::new(&whole_text) })
        }
        "binary_little_endian" => Body::Binary { bytes: rest, is_big_endian: false },
        "binary_big_endian" => Body::Binary { bytes: rest, is_big_endian: true },
        other => bail!("its format, `{}`, is not one of PLY's", words::clipped(other)),
    };

    let mut vertices = Vec::new();
    let mut faces = Vec::new();
    let mut has_colors = false;
    // An element with no properties takes no bytes, so nothing would bound its count.
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        for _ in 0..element.count {
            match &*element.name {
                "vertex" => vertices.push(read_vertex(element, &mut body)?),
                "face" => faces.push(read_face(element, &mut body)?),
                _ => skip(element, &mut body)?,
            }
        }
        has_colors |= ["vertex", "face"].contains(&&*element.name)
            && element.properties.iter().any(|own| own.name.ends_with("red"));
        if !["vertex", "face"].contains(&&*element.name) && element.count > 0 {
            context.note_about(NoteKind::Detail, "These elements of PLY files are left out", &element.name);
        }
    }
    let indices = triangles(&mut vertices, faces)?;
    let image = header.texture.and_then(|name| context.image_file(folder_of(path), &name, NoteKind::Appearance));
    let mut material = ClassicSurface::painted(image.map(PlacedImage::new)).into_material(context);
    if has_colors {
        material.color = Some(Material::WHITE);
    }
    // An alpha of 0 all over is one that was never set.
    let alphas = indices.iter().map(|&index| vertices[index as usize].color[3]);
    if alphas.clone().all(|alpha| alpha == 0) {
        for vertex in &mut vertices {
            vertex.color[3] = u8::MAX;
        }
    } else if alphas.clone().any(|alpha| alpha < u8::MAX) {
        material.alpha_mode = AlphaMode::Blend;
    }
    let mesh = Mesh::new(vertices, indices, Vec::new())?;
    Ok(Shape::of_mesh(Arc::new(mesh), DAffine3::IDENTITY).with_material(material))
}

impl Header {
    fn read(text: &str) -> Result<Self> {
        let mut header = Self::default();
        for mut line in Scanner::new(text).lines() {
            match line.word() {
                "format" => header.format = line.word().to_owned(),
                "comment" if line.eat("TextureFile") => header.texture = Some(line.rest().trim().to_owned()),
                "element" => {
                    let name = line.word().to_owned();
                    let count = line.peek().parse().map_err(|_| line.expected("a count"))?;
                    header.elements.push(Element { name, count, properties: Vec::new() });
                }
                "property" => {
                    let count = if line.eat("list") { Some(Scalar::named(&mut line)?) } else { None };
                    let property = Property { scalar: Scalar::named(&mut line)?, name: line.word().to_owned(), count };
                    let element = header.elements.last_mut().ok_or_else(|| line.error("no element comes before it"))?;
                    element.properties.push(property);
                }
                _ => {}
            }
        }
        Ok(header)
    }
}

impl Property {
    /// Sets the channel of `color` that this property is for, if any.
    fn paint(&self, value: f64, color: &mut [u8; 4]) {
        let name = self.name.trim_start_matches("diffuse_");
        let Some(channel) = ["red", "green", "blue", "alpha"].iter().position(|&own| own == name) else { return };
        let full = match self.scalar {
            Scalar::Float { .. } => 1.0,
            Scalar::Unsigned { bytes: 2 } => f64::from(u16::MAX),
            _ => 255.0,
        };
        color[channel] = (255.0 * value / full).round() as u8;
    }
}

impl Scalar {
    fn named(line: &mut Scanner) -> Result<Self> {
        let scalar = match line.peek() {
            "char" | "int8" => Self::Signed { bytes: 1 },
            "short" | "int16" => Self::Signed { bytes: 2 },
            "int" | "int32" => Self::Signed { bytes: 4 },
            "uchar" | "uint8" => Self::Unsigned { bytes: 1 },
            "ushort" | "uint16" => Self::Unsigned { bytes: 2 },
            "uint" | "uint32" => Self::Unsigned { bytes: 4 },
            "float" | "float32" => Self::Float { bytes: 4 },
            "double" | "float64" => Self::Float { bytes: 8 },
            _ => return Err(line.expected("a type such as float or uchar")),
        };
        line.word();
        Ok(scalar)
    }
}

impl Body<'_> {
    fn number(&mut self, scalar: Scalar) -> Result<f64> {
        let (bytes, is_big_endian) = match self {
            Self::Text(scanner) => return scanner.number_or_nan().ok_or_else(|| scanner.expected("a number")),
            Self::Binary { bytes, is_big_endian } => (bytes, *is_big_endian),
        };
        let (Scalar::Signed { bytes: size } | Scalar::Unsigned { bytes: size } | Scalar::Float { bytes: size }) =
            scalar;
        let own = bytes.split_off(..size).ok_or_else(|| Error::new("it is cut short"))?;
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if is_big_endian { own.iter().fold(0, append) } else { own.iter().rev().fold(0, append) };
        let unused_bits = 64 - 8 * size;
        Ok(match scalar {
            Scalar::Unsigned { .. } => bits as f64,
            Scalar::Signed { .. } => ((bits << unused_bits) as i64 >> unused_bits) as f64,
            Scalar::Float { bytes: 4 } => f32::from_bits(bits as u32).into(),
            Scalar::Float { .. } => f64::from_bits(bits),
        })
    }

    /// A list's items, or a plain property's one number.
    fn numbers(&mut self, property: &Property) -> Result<Vec<f64>> {
        let count = property.count.map_or(Ok(1.0), |count| self.number(count))?;
        (0..count as usize).map(|_| self.number(property.scalar)).collect()
    }
}

fn read_vertex(element: &Element, body: &mut Body) -> Result<MeshVertex> {
    let mut vertex = MeshVertex::at([0.0; 3]);
    for property in &element.properties {
        if property.count.is_some() {
            body.numbers(property)?;
            continue;
        }
        let value = body.number(property.scalar)? as f32;
        let finite = if value.is_finite() { value } else { 0.0 };
        match property.name.trim_start_matches("diffuse_").trim_start_matches("texture_") {
            "x" => vertex.position[0] = value,
            "y" => vertex.position[1] = value,
            "z" => vertex.position[2] = value,
            "nx" => vertex.normal[0] = finite,
            "ny" => vertex.normal[1] = finite,
            "nz" => vertex.normal[2] = finite,
            "s" | "u" => vertex.uv[0] = finite,
            "t" | "v" => vertex.uv[1] = 1.0 - finite,
            _ => property.paint(value.into(), &mut vertex.color),
        }
    }
    Ok(vertex)
}

struct Face {
    corners: Vec<f64>,
    /// Two numbers for each corner, as MeshLab writes them.
    uvs: Vec<f64>,
    /// White if it has none.
    color: [u8; 4],
}

fn read_face(element: &Element, body: &mut Body) -> Result<Face> {
    let mut face = Face { corners: Vec::new(), uvs: Vec::new(), color: [u8::MAX; 4] };
    for property in &element.properties {
        let numbers = body.numbers(property)?;
        match &*property.name {
            "vertex_indices" | "vertex_index" => face.corners = numbers,
            "texcoord" => face.uvs = numbers,
            _ => property.paint(numbers.first().copied().unwrap_or(0.0), &mut face.color),
        }
    }
    Ok(face)
}

fn skip(element: &Element, body: &mut Body) -> Result<()> {
    for property in &element.properties {
        body.numbers(property)?;
    }
    Ok(())
}

/// A face with texture coordinates or a colour of its own gets vertices of its own.
fn triangles(vertices: &mut Vec<MeshVertex>, faces: Vec<Face>) -> Result<Vec<u32>> {
    let count = vertices.len();
    let mut indices = Vec::new();
    for face in faces {
        if face.corners.iter().any(|corner| !(0.0..count as f64).contains(corner)) {
            bail!("a face uses a vertex that does not exist");
        }
        let mut corners: Vec<usize> = face.corners.iter().map(|&corner| corner as usize).collect();
        for (corner, uv) in corners.iter_mut().zip(face.uvs.chunks_exact(2)) {
            vertices.push(MeshVertex { uv: [uv[0] as f32, 1.0 - uv[1] as f32], ..vertices[*corner] });
            *corner = vertices.len() - 1;
        }
        if face.color[..3] != Material::WHITE {
            for corner in &mut corners {
                // Where both have colours, the vertices' are the finer.
                if vertices[*corner].color[..3] == Material::WHITE {
                    vertices.push(MeshVertex { color: face.color, ..vertices[*corner] });
                    *corner = vertices.len() - 1;
                }
            }
        }
        let outline: Vec<MeshVertex> = corners.iter().map(|&corner| vertices[corner]).collect();
        indices.extend(polygon::triangles(&outline).into_iter().map(|corner| corners[corner] as u32));
    }
    if indices.is_empty() {
        bail!("it has points, but no faces");
    }
    Ok(indices)
}
