//! What the editor offers to add, as TOML.

use crate::formats::rig_file::steps::options_of;

/// What a new rig is called until it is saved.
pub const UNTITLED: &str = "untitled";
/// A rig needs one node.
pub const EMPTY_RIG: &str = "version = 1\n\n[[node]]\nname = \"root\"\n";

pub(super) const JOINT_KINDS: [&str; 3] = ["hinge", "slide", "ball"];

/// Each kind of step, with the TOML of one that changes nothing, for [`RigEdit::Append`](super::RigEdit::Append).
pub const NEW_STEPS: [(&str, &str); 9] = [
    ("translate", "{ translate = [0, 0, 0] }"),
    ("rotate", "{ rotate = 0, axis = \"z\" }"),
    ("scale", "{ scale = [1, 1, 1] }"),
    ("shear", "{ shear = { xy = 0 } }"),
    ("reflect", "{ reflect = \"x\" }"),
    ("matrix", "{ matrix = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]] }"),
    ("hinge", "{ hinge = \"hinge\", axis = \"z\" }"),
    ("slide", "{ slide = \"slide\", axis = \"x\" }"),
    ("ball", "{ ball = \"ball\" }"),
];

/// Each with its sizes for a figure of size 1.
pub const NEW_SHAPES: [(&str, &[f64]); 6] = [
    ("box", &[0.2, 0.2, 0.2]),
    ("sphere", &[0.1]),
    ("cylinder", &[0.05, 0.2]),
    ("capsule", &[0.05, 0.2]),
    ("cone", &[0.1, 0.2]),
    ("torus", &[0.1, 0.03]),
];

/// The keys that can be added to a table or taken from it, each with a first value. `kind` is a step's or a shape's
/// own key, or the key of the table within a step.
pub fn optional_keys(kind: &str, is_inner: bool) -> Vec<(&'static str, &'static str)> {
    let (low, high) = if kind == "slide" { ("-1", "1") } else { ("-90", "90") };
    match (kind, is_inner) {
        ("shear", true) => ["xy", "xz", "yx", "yz", "zx", "zy"].map(|key| (key, "0")).to_vec(),
        ("follows", true) => vec![("times", "1"), ("plus", "0")],
        _ if kind == "mesh" || NEW_SHAPES.iter().any(|shape| shape.0 == kind) => vec![("color", "\"#c8553d\"")],
        _ => {
            let all = [
                ("about", "[0, 0, 0]"),
                ("order", "\"xyz\""),
                ("min", low),
                ("max", high),
                ("value", "0"),
                ("follows", ""),
            ];
            all.into_iter().filter(|(key, _)| options_of(kind).contains(key)).collect()
        }
    }
}
