//! Geoms and sites as shapes, and which of them are for looks.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::attributes::{Attributes, list, turn_from_z};
use super::model::{MAIN_CLASS, Model};
use super::tree::Tree;
use crate::formats::context::Context;
use crate::formats::meshes::mesh_shapes;
use crate::formats::surfaces::{PlacedImage, display_color};
use crate::formats::text::xml::Element;
use crate::math::{Axis, Transform};
use crate::rig::{Geometry, Material, Mesh, MeshVertex, NoteKind, Pixels, Role, Shape};
use crate::{Result, words};

/// MuJoCo shows the groups up to this one.
const LAST_VISIBLE_GROUP: f64 = 2.0;
const USUAL_RGBA: [f64; 4] = [0.5, 0.5, 0.5, 1.0];
const USUAL_SITE_SIZE: f64 = 0.005;
const KINDS: [&str; 9] = ["sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "plane", "hfield", "sdf"];

/// A geom or a site, where it stands.
pub struct Geom<'a> {
    pub element: &'a Element,
    pub model: &'a Model,
    /// With none, it is the world's.
    pub node: Option<usize>,
    pub frame: DAffine3,
    pub class: usize,
}

/// What a geom is for.
struct Use {
    group: i64,
    is_shown: bool,
    collides: bool,
}

impl Use {
    fn of(geom: &Geom) -> Result<Self> {
        let own = geom.model.attributes(geom.element, geom.class)?;
        let group = own.number("group", 0.0)?;
        let has_contacts = own.number("contype", 1.0)? != 0.0 || own.number("conaffinity", 1.0)? != 0.0;
        let collides = has_contacts && geom.element.name == "geom";
        Ok(Self { group: group as i64, is_shown: group <= LAST_VISIBLE_GROUP && rgba(&own)?[3] > 0.0, collides })
    }
}

/// Also keeps the shapes of each geom, for its mass.
pub fn add_shapes(tree: &mut Tree, context: &mut Context) -> Result<()> {
    let uses: Vec<Use> = tree.geoms.iter().map(Use::of).collect::<Result<_>>()?;
    // A body that has shapes for looks alone does not show those that collide. Nor does a group that is kept for those.
    let (mut dressed, mut bodies, mut groups_for_looks) = (HashSet::new(), HashSet::new(), HashSet::new());
    for (geom, own) in tree.geoms.iter().zip(&uses).filter(|(geom, _)| geom.element.name == "geom") {
        bodies.extend(geom.node);
        if own.is_shown && !own.collides {
            dressed.extend(geom.node);
            groups_for_looks.insert(own.group);
        }
    }
    let mut inline_meshes = HashMap::new();
    for (index, (geom, own)) in tree.geoms.iter().zip(&uses).enumerate() {
        context.progress.set_parsing_item("geom", index, uses.len());
        let is_for_contact = geom.node.is_some_and(|node| {
            dressed.contains(&node) || (2 * dressed.len() > bodies.len() && !groups_for_looks.contains(&own.group))
        });
        let is_drawn = own.is_shown && !(own.collides && is_for_contact);
        let attributes = geom.model.attributes(geom.element, geom.class)?;
        let mut shapes = shapes(&attributes, geom.frame, is_drawn, &mut inline_meshes, context)?;
        // Scenery that is missing would only draw the camera away from the robot.
        shapes.retain(|shape| geom.node.is_some() || shape.role != Role::Placeholder);
        if shapes.is_empty() {
            continue;
        }
        let node = geom
            .node
            .unwrap_or_else(|| *tree.world.get_or_insert_with(|| tree.builder.add_node("world", None, Vec::new())));
        if is_drawn {
            let material = Arc::new(material(&attributes, &shapes, context)?);
            tree.builder.nodes[node]
                .shapes
                .extend(shapes.iter().map(|shape| shape.clone().with_material(material.clone())));
        }
        shapes.retain(|shape| shape.role != Role::Placeholder);
        if own.collides {
            tree.builder.nodes[node]
                .shapes
                .extend(shapes.iter().map(|shape| Shape { role: Role::Collision, ..shape.clone() }));
        }
        tree.solids.push((index, shapes));
    }
    Ok(())
}

/// With its half length, if `fromto` gives that.
pub fn placement(own: &Attributes) -> Result<(DAffine3, Option<f64>)> {
    let Some(ends) = own.exactly::<6>("fromto")? else { return Ok((own.placement()?, None)) };
    let [from, to] = [0, 3].map(|first| DVec3::from_slice(&ends[first..]));
    let Some(direction) = (from - to).try_normalize() else {
        return Err(own.error("the ends of `fromto` are the same"));
    };
    Ok((DAffine3::from_rotation_translation(turn_from_z(direction), from.midpoint(to)), Some(from.distance(to) / 2.0)))
}

type InlineMeshes = HashMap<*const Element, Arc<Mesh>>;

fn shapes(
    own: &Attributes,
    frame: DAffine3,
    is_drawn: bool,
    inline_meshes: &mut InlineMeshes,
    context: &mut Context,
) -> Result<Vec<Shape>> {
    let (placement, half_length) = placement(own)?;
    let matrix = frame * placement;
    let kind = own.get("type").unwrap_or("sphere").trim();
    if let Some(name) = own.get("mesh") {
        if kind != "mesh" && kind != "sdf" {
            context.note_about(NoteKind::Detail, "These meshes stand for the primitives that are fitted to them", name);
        }
        return mesh(own, name, matrix, is_drawn, inline_meshes, context);
    }
    let usual = if own.layers[0].name == "site" { USUAL_SITE_SIZE } else { 0.0 };
    let [x, y, z] = own.numbers("size", [usual; 3])?.map(f64::abs);
    let half_sides = half_length.map_or(DVec3::new(x, y, z), |half| DVec3::new(x, x, half));
    let length = 2.0 * half_length.unwrap_or(y);
    // MJCF's round shapes lie along z.
    let upright = matrix * Transform::rotate(Axis::X, 90.0).affine();
    Ok(vec![match kind {
        "sphere" => Shape::new(Geometry::Sphere { radius: x }, matrix),
        "ellipsoid" => Shape::new(Geometry::Sphere { radius: 1.0 }, matrix * DAffine3::from_scale(half_sides)),
        "capsule" => Shape::new(Geometry::Capsule { radius: x, length }, upright),
        "cylinder" => Shape::new(Geometry::Cylinder { radius: x, length }, upright),
        "box" => Shape::new(Geometry::Box(2.0 * half_sides), matrix),
        "mesh" => return Err(own.error("a geom of the type `mesh` needs the attribute `mesh`")),
        "plane" | "hfield" | "sdf" => {
            context.note_about(NoteKind::Detail, "These kinds of geom are left out", kind);
            return Ok(Vec::new());
        }
        _ => return Err(own.error(words::unknown("geom type", kind, KINDS))),
    }])
}

fn mesh(
    geom: &Attributes,
    name: &str,
    matrix: DAffine3,
    is_drawn: bool,
    inline_meshes: &mut InlineMeshes,
    context: &mut Context,
) -> Result<Vec<Shape>> {
    let Some(asset) = geom.model.asset("mesh", name) else {
        return Err(geom.error(format!("there is no mesh `{name}`")));
    };
    let own = geom.model.attributes(asset, MAIN_CLASS)?;
    let reference = DAffine3::from_rotation_translation(own.quaternion("refquat")?, own.vector("refpos", DVec3::ZERO)?);
    let matrix = matrix * DAffine3::from_scale(own.vector("scale", DVec3::ONE)?) * reference.inverse();
    if asset.get("vertex").is_some() {
        let key = std::ptr::from_ref(asset);
        let mesh = match inline_meshes.get(&key) {
            Some(mesh) => mesh.clone(),
            None => inline_mesh(asset)?.into(),
        };
        inline_meshes.insert(key, mesh.clone());
        return Ok(vec![Shape::of_mesh(mesh, matrix)]);
    }
    let file = own.get("file").unwrap_or(name);
    let path = geom.model.find_asset(asset, file, "meshdir", context);
    if path.is_none() && !is_drawn {
        context.note_about(NoteKind::Detail, "These collision meshes were not found", name);
        return Ok(Vec::new());
    }
    Ok(mesh_shapes(path.as_deref(), file, matrix, context))
}

/// With no faces, it is the hull of its vertices.
fn inline_mesh(asset: &Element) -> Result<Mesh> {
    use parry3d_f64::math::Vector;
    let mut points: Vec<Vector> = list(asset, "vertex")?.as_chunks().0.iter().map(|&point| point.into()).collect();
    let mut indices: Vec<u32> = list(asset, "face")?.into_iter().map(|index| index as u32).collect();
    if indices.is_empty() {
        // The outermost points are few, and are within the range that finding a hull is safe for.
        let outermost = crate::math::outermost(points.iter().map(|point| point.as_vec3().to_array().into()));
        points = outermost.iter().filter(|point| point.is_finite()).map(|point| point.to_array().into()).collect();
        let Ok((corners, faces)) = parry3d_f64::transformation::try_convex_hull(&points) else {
            return Err(asset.error("the vertices of this mesh enclose nothing"));
        };
        (points, indices) = (corners, faces.into_flattened());
    }
    let vertices = points.iter().map(|point| MeshVertex::at(point.as_vec3().to_array())).collect();
    Mesh::new(vertices, indices, Vec::new()).map_err(|error| asset.error(error.message))
}

fn material_of<'a>(geom: &Attributes<'a>) -> Result<Option<Attributes<'a>>> {
    let asset = geom.get("material").and_then(|name| geom.model.asset("material", name));
    asset.map(|asset| geom.model.attributes(asset, MAIN_CLASS)).transpose()
}

/// A geom's own colour comes before its material's, unless it is the usual grey.
fn rgba(geom: &Attributes) -> Result<[f64; 4]> {
    match (geom.numbers("rgba", USUAL_RGBA)?, material_of(geom)?) {
        (USUAL_RGBA, Some(material)) => material.numbers("rgba", [1.0; 4]),
        (own, _) => Ok(own),
    }
}

/// MuJoCo ignores the materials in mesh files.
fn material(geom: &Attributes, shapes: &[Shape], context: &mut Context) -> Result<Material> {
    let [r, g, b, alpha] = rgba(geom)?;
    let (mut color, mut material) = (DVec3::new(r, g, b), Material::default());
    material.set_opacity(alpha as f32);
    if let Some(own) = material_of(geom)? {
        material.emission = (own.number("emission", 0.0)?.max(0.0) * color).as_vec3().to_array();
        material.metallic = own.number("metallic", 0.0)?.clamp(0.0, 1.0) as f32;
        if let Some([roughness @ 0.0..=1.0]) = own.exactly("roughness")? {
            material.roughness = roughness as f32;
        }
        let layer = own.layers[0].all("layer").find(|layer| matches!(layer.get("role"), Some("rgb" | "rgba")));
        let name = own.get("texture").or(layer.and_then(|layer| layer.get("texture")));
        if let Some(texture) = name.and_then(|name| geom.model.asset("texture", name)) {
            match texture.get("file") {
                Some(file) => add_texture(&mut material, geom.model, texture, file, shapes, context),
                None => color *= Attributes::plain(geom.model, texture).vector("rgb1", DVec3::splat(0.8))?,
            }
        }
    }
    material.color = Some(display_color(color.to_array()));
    Ok(material)
}

fn add_texture(
    material: &mut Material,
    model: &Model,
    texture: &Element,
    file: &str,
    shapes: &[Shape],
    context: &mut Context,
) {
    let has_uvs = |vertices: &[MeshVertex]| vertices.iter().any(|vertex| vertex.uv != vertices[0].uv);
    if !shapes.iter().filter_map(Shape::mesh).any(|instance| has_uvs(instance.mesh.vertices())) {
        context
            .note(NoteKind::Detail, "Textures on primitives, and on meshes with no texture coordinates, are left out.");
        return;
    }
    let path = model.find_asset(texture, file, "texturedir", context);
    let path = path.map_or(file.into(), |path| path.to_string_lossy().into_owned());
    if let Some(image) = context.image_file("".as_ref(), &path, NoteKind::Appearance) {
        material.color_map = Some(PlacedImage::new(image.clone()).map(Pixels::of_color(image, true), context));
    }
}
