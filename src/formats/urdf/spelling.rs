//! A misspelt tag or attribute is no error in URDF, but it moves or hides a link.

use crate::formats::context::Context;
use crate::formats::xml::Element;
use crate::rig::NoteKind;

/// What is read from each of these elements: its tags, or its attributes.
const READ: [(&str, &[&str]); 8] = [
    ("joint", &["origin", "axis", "limit", "mimic"]),
    ("link", &["visual", "collision"]),
    ("visual", &["origin", "geometry", "material"]),
    ("collision", &["origin", "geometry"]),
    ("origin", &["xyz", "rpy", "quat_xyzw"]),
    ("axis", &["xyz"]),
    ("limit", &["lower", "upper"]),
    ("mimic", &["joint", "multiplier", "offset"]),
];

pub fn note_strays(robot: &Element, context: &mut Context) {
    for element in robot.all("joint").chain(robot.all("link")).flat_map(Element::descendants) {
        let Some((_, known)) = READ.iter().find(|entry| entry.0 == element.name) else { continue };
        let names =
            element.children.iter().map(|child| &child.name).chain(element.attributes.iter().map(|pair| &pair.0));
        for name in names.filter(|name| name.len() < 20 && !known.contains(&name.as_str())) {
            if let Some(meant) = known.iter().find(|known| strsim::osa_distance(known, &name.to_lowercase()) <= 1) {
                context.note(
                    NoteKind::Numbers,
                    format!("In <{}>, `{name}` is ignored. Is it meant to be `{meant}`?", element.name),
                );
            }
        }
    }
}
