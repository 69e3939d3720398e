//! The tags and attributes that are not read. A misspelt one is no error in URDF, but it moves or hides a link.

use crate::formats::context::Context;
use crate::formats::text::xml::Element;
use crate::rig::NoteKind;
use crate::words::{clipped, is_misspelling};

/// The tags that are read within each of these elements.
const TAGS: [(&str, &[&str]); 6] = [
    ("robot", &["link", "joint", "material"]),
    ("joint", &["parent", "child", "origin", "axis", "limit", "mimic"]),
    ("link", &["visual", "collision", "inertial"]),
    ("visual", &["origin", "geometry", "material"]),
    ("collision", &["origin", "geometry"]),
    ("material", &["color", "texture"]),
];

/// All the attributes that these elements may have.
const ATTRIBUTES: [(&str, &[&str]); 10] = [
    ("joint", &["name", "type"]),
    ("parent", &["link"]),
    ("child", &["link"]),
    ("origin", &["xyz", "rpy", "quat_xyzw"]),
    ("axis", &["xyz"]),
    ("limit", &["lower", "upper", "effort", "velocity"]),
    ("mimic", &["joint", "multiplier", "offset"]),
    ("mesh", &["filename", "scale"]),
    ("box", &["size"]),
    ("color", &["rgba"]),
];

/// Any attribute of these is meant to place something.
const PLACING: [&str; 3] = ["origin", "axis", "mimic"];
/// Names that place or limit a link in SDF, in MJCF or elsewhere in a URDF, and so are no harmless extras.
const PLACING_NAMES: [&str; 13] =
    ["origin", "pose", "pos", "xyz", "rpy", "axis", "limit", "lower", "upper", "min", "max", "range", "include"];
/// Tags that say everything in their attributes.
const EMPTY: [&str; 6] = ["origin", "axis", "parent", "child", "limit", "mimic"];
/// Tags of which only the first is read.
const SINGLE: [&str; 7] = ["parent", "child", "origin", "axis", "limit", "mimic", "geometry"];

pub fn note_unread(robot: &Element, context: &mut Context) {
    // Each element, and what a mistake in it would spoil.
    let mut pending = vec![(robot, NoteKind::Numbers)];
    while let Some((element, kind)) = pending.pop() {
        note_attributes(element, kind, context);
        if EMPTY.contains(&&*element.name) {
            if element.has_contents() {
                context.note(kind, format!("What is inside <{}> is ignored. URDF reads its attributes.", element.name));
            }
            continue;
        }
        let tags = TAGS.iter().find(|entry| entry.0 == element.name).map(|entry| entry.1);
        for child in element.children.iter().rev() {
            let name = &*child.name;
            if tags.is_none_or(|tags| tags.contains(&name)) {
                let kind = match name {
                    "link" | "material" => NoteKind::Appearance,
                    "inertial" => NoteKind::Detail,
                    _ => kind,
                };
                pending.push((child, kind));
            } else if PLACING_NAMES.contains(&name) || (name != "gazebo" && child.child("link").is_some()) {
                let is_harmless = !child.has_contents() && child.attributes.iter().all(|(_, value)| is_zero(value));
                let kind = if is_harmless { NoteKind::Detail } else { kind };
                note_in(element, kind, format!("<{}> is ignored in", clipped(name)), context);
            } else if !note_misspelling(element, name, tags.unwrap_or_default(), kind, context) {
                context.note_about(NoteKind::Detail, "These tags are not read", name);
            }
        }
        for name in SINGLE.into_iter().filter(|name| element.all(name).count() > 1) {
            context.note(kind, format!("A <{}> has more than one <{name}>, and only the first is read.", element.name));
        }
    }
}

fn note_attributes(element: &Element, kind: NoteKind, context: &mut Context) {
    let Some((_, known)) = ATTRIBUTES.iter().find(|entry| entry.0 == element.name) else { return };
    for (name, value) in element.attributes.iter().filter(|(name, _)| !known.contains(&&**name) && !name.contains(':'))
    {
        if !note_misspelling(element, name, known, kind, context) {
            let is_placing = PLACING.contains(&&*element.name) || PLACING_NAMES.contains(&&**name);
            let kind = if is_placing && !is_zero(value) { kind } else { NoteKind::Detail };
            context.note(kind, format!("In <{}>, `{}` is ignored.", element.name, clipped(name)));
        }
    }
}

/// Zeros would move nothing. ROS's own tutorial writes `rpy="0 0 0"` in an axis.
fn is_zero(value: &str) -> bool {
    value.split_whitespace().all(|number| number.parse() == Ok(0.0))
}

/// A macro repeats its mistake in many joints, and they all share one note.
fn note_in(owner: &Element, kind: NoteKind, text: String, context: &mut Context) {
    context.note_about(kind, text, owner.get("name").unwrap_or(&format!("<{}>", owner.name)));
}

/// Notes `name` if it looks like a slip for one of `known`, and says whether it does.
fn note_misspelling(owner: &Element, name: &str, known: &[&str], kind: NoteKind, context: &mut Context) -> bool {
    let Some(meant) = known.iter().find(|meant| is_misspelling(name, meant)) else { return false };
    note_in(owner, kind, format!("`{name}`, which may be a slip for `{meant}`, is ignored in"), context);
    true
}
