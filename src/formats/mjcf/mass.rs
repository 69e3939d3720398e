//! The mass of each body: from its `<inertial>`, or else from its geoms.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DVec3};

use super::attributes::Attributes;
use super::model::Model;
use super::tree::Tree;
use crate::Result;
use crate::formats::context::Context;
use crate::math::without_scale;
use crate::rig::{Geometry, Inertia, Mesh, NoteKind, Shape};

/// That of water.
const USUAL_DENSITY: f64 = 1000.0;
const LAST_GROUP: f64 = 5.0;

pub fn add_masses(tree: &mut Tree, context: &mut Context) -> Result<()> {
    let nodes = &mut tree.builder.nodes;
    for (node, frame, own) in
        tree.inertials.iter().filter(|(.., own)| own.model.setting("inertiafromgeom") != Some("true"))
    {
        let mut inertia = stated(own)?.moved(*frame);
        if own.model.setting("balanceinertia") == Some("true") && inertia.excess().is_some() {
            inertia.tensor = DMat3::IDENTITY * inertia.principal().0.element_sum() / 3.0;
        }
        nodes[*node].inertia = Some(inertia.into());
    }
    let mut parts: BTreeMap<usize, Vec<Inertia>> = BTreeMap::new();
    for (index, shapes) in &tree.solids {
        let geom = &tree.geoms[*index];
        let counts = geom.element.name == "geom" && geom.model.setting("inertiafromgeom") != Some("false");
        let Some(node) = geom.node.filter(|&node| counts && nodes[node].inertia.is_none()) else { continue };
        let Some(solid) = Inertia::sum(&Vec::from_iter(shapes.iter().filter_map(of_shape))) else { continue };
        let own = geom.model.attributes(geom.element, geom.class)?;
        let range = settings(geom.model, "inertiagrouprange");
        if !(*range.first().unwrap_or(&0.0)..=*range.get(1).unwrap_or(&LAST_GROUP)).contains(&own.number("group", 0.0)?)
        {
            continue;
        }
        let is_fitted = own.get("mesh").is_some() && own.get("type") != Some("mesh");
        if is_fitted || own.get("shellinertia") == Some("true") {
            let text = "The masses of these bodies are those of solid shapes, and not of shells or fitted primitives";
            context.note_about(NoteKind::Numbers, text, &nodes[node].name);
        }
        let density = own.exactly("mass")?.map_or(own.number("density", USUAL_DENSITY)?, |[mass]| mass / solid.mass);
        parts.entry(node).or_default().push(solid.scaled(density));
    }
    for (node, parts) in parts {
        nodes[node].inertia = Inertia::sum(&parts).map(Box::new);
    }

    let model = tree.instances[0].model;
    if let [least] = settings(model, "boundmass")[..]
        && least > 0.0
    {
        for node in nodes.iter_mut().take(tree.rest.len()).filter(|node| !node.is_helper) {
            let inertia = node.inertia.get_or_insert_with(|| Inertia::new(0.0, [0.0; 6]).into());
            inertia.mass = inertia.mass.max(least);
        }
    }
    let total: f64 = nodes.iter().flat_map(|node| &node.inertia).map(|inertia| inertia.mass).sum();
    let wanted = settings(model, "settotalmass").pop();
    if let Some(factor) = wanted.map(|wanted| wanted / total).filter(|&factor| factor > 0.0 && factor.is_finite()) {
        for inertia in nodes.iter_mut().flat_map(|node| &mut node.inertia) {
            **inertia = inertia.scaled(factor);
        }
    }
    Ok(())
}

/// The numbers in one of the compiler's settings.
fn settings(model: &Model, name: &str) -> Vec<f64> {
    model.setting(name).unwrap_or_default().split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn stated(own: &Attributes) -> Result<Inertia> {
    let [xx, yy, zz] = own.exactly("diaginertia")?.unwrap_or_default();
    let entries = own.exactly("fullinertia")?.unwrap_or([xx, yy, zz, 0.0, 0.0, 0.0]);
    Ok(Inertia::new(own.number("mass", 0.0)?, entries).moved(own.placement()?))
}

/// At a density of 1.
fn of_shape(shape: &Shape) -> Option<Inertia> {
    let matrix = shape.node_from_shape;
    // Each is its volume, and the mean squares of its points' coordinates.
    let (volume, squares) = match shape.geometry {
        Geometry::Mesh(ref instance) => return of_mesh(&instance.mesh, matrix),
        Geometry::Box(size) => (size.element_product(), size * size / 12.0),
        Geometry::Sphere { radius } => {
            let radii = radius * DVec3::from([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()));
            (4.0 / 3.0 * PI * radii.element_product(), radii * radii / 5.0)
        }
        Geometry::Cylinder { radius, length } => {
            (PI * radius * radius * length, DVec3::splat(radius * radius / 4.0).with_y(length * length / 12.0))
        }
        Geometry::Capsule { radius, length } => {
            let (tube, ends) = (PI * radius * radius * length, 4.0 / 3.0 * PI * radius.powi(3));
            let of_tube = DVec3::splat(radius * radius / 4.0).with_y(length * length / 12.0);
            let of_ends = DVec3::splat(radius * radius / 5.0) + DVec3::Y * length * (length / 4.0 + 3.0 * radius / 8.0);
            (tube + ends, (tube * of_tube + ends * of_ends) / (tube + ends))
        }
        Geometry::Cone { .. } | Geometry::Torus { .. } => return None,
    };
    let tensor = DMat3::from_diagonal(volume * (squares.element_sum() - squares));
    let rigid = DAffine3 { matrix3: without_scale(matrix.matrix3), ..matrix };
    Some(Inertia { mass: volume, centre: DVec3::ZERO, tensor }.moved(rigid))
}

/// As MuJoCo does by default, it adds up the pyramids from the middle of the surface to each face, whichever way that faces.
fn of_mesh(mesh: &Mesh, matrix: DAffine3) -> Option<Inertia> {
    let place = |index: u32| matrix.transform_point3(mesh.vertices()[index as usize].position.map(f64::from).into());
    let faces: Vec<[DVec3; 3]> = mesh.indices().as_chunks().0.iter().map(|face| face.map(place)).collect();
    let area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length();
    let weighted: DVec3 = faces.iter().map(|face| area(face) * face.iter().sum::<DVec3>() / 3.0).sum();
    let apex = weighted / faces.iter().map(area).sum::<f64>();
    let pyramid = |&[a, b, c]: &[DVec3; 3]| {
        let (mass, centre) = ((a - apex).dot((b - apex).cross(c - apex)).abs() / 6.0, (apex + a + b + c) / 4.0);
        // A tetrahedron has the inertia of a twentieth of its mass at each corner, and the rest at its centre.
        let point = |centre: DVec3, mass: f64| Inertia { mass, centre, tensor: DMat3::ZERO };
        [apex, a, b, c].map(|corner| point(corner, mass / 20.0)).into_iter().chain([point(centre, 0.8 * mass)])
    };
    Inertia::sum(&Vec::from_iter(faces.iter().flat_map(pyramid)))
}
