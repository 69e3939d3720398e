//! Edits to the text of rig files.

use skelview::formats::{EXAMPLES, Key, NEW_STEPS, RigEdit, edit_rig};

use crate::support::{assert_mentions, rig};

const RIG: &str = r#"# My robot.

# About the base.
[[node]]
name   = "base"  # aligned by me
steps = [
  # First, up.
  { translate = [0, 1.50, 0] },  # metres
  { hinge = "turn", axis = "y" },
  { scale = 2 }, # last
]

# Section two.

[[node]]
name = "arm"
parent = 'base'
part = "limb"

[[node]]
name = "tool"
parent = "arm/hand"
steps = [{ slide = "s", axis = "x", follows = { joint = "arm/wrist" } }]

[[parts.limb]]
name = "hand"
[[parts.limb.steps]]
hinge = "wrist" # the only joint
axis = "z"
[[parts.limb.steps]]
scale = 3

[[clip]]
name = "c"
[[clip.key]]
time = 0
joints = { "arm/wrist" = 5, turn = 1 }
"#;

fn path(keys: &str) -> Vec<Key> {
    keys.split(' ').map(|key| key.parse().map_or(Key::Name(key.into()), Key::Index)).collect()
}

fn edited(text: &str, node: &str, edit: RigEdit) -> Result<String, String> {
    let asset = rig(text);
    let outcome = edit_rig(&asset, asset.rig.node_named(node).unwrap(), &edit);
    outcome.map(|edited| edited.asset.source.unwrap().text.clone()).map_err(|error| error.message)
}

/// The edit must change these parts of the text, and not one byte besides.
#[track_caller]
fn check(node: &str, edit: RigEdit, changes: &[(&str, &str)]) {
    let expected = changes.iter().fold(RIG.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    assert_eq!(edited(RIG, node, edit.clone()).unwrap(), expected);
    assert_eq!(edited(&RIG.replace('\n', "\r\n"), node, edit).unwrap(), expected.replace('\n', "\r\n"));
}

#[test]
fn values_and_keys_change_in_place() {
    check("base", RigEdit::Set(path("steps 0 translate 2"), "-4".into()), &[("1.50, 0]", "1.50, -4]")]);
    check("base", RigEdit::Set(path("steps 1 min"), "-9".into()), &[("\"y\" }", "\"y\", min = -9 }")]);
    check("tool", RigEdit::Remove(path("steps 0 follows")), &[(", follows = { joint = \"arm/wrist\" }", "")]);
    check("arm/hand", RigEdit::Set(path("steps 1 scale"), "4".into()), &[("scale = 3", "scale = 4")]);
}

#[test]
fn steps_move_with_their_comments() {
    let (up, last) = ("  # First, up.\n  { translate = [0, 1.50, 0] },  # metres\n", "  { scale = 2 }, # last\n");
    check("base", RigEdit::Move { list: path("steps"), from: 0, to: 2 }, &[(up, ""), (last, &format!("{last}{up}"))]);
    check("base", RigEdit::Remove(path("steps 2")), &[(last, "")]);
    check(
        "base",
        RigEdit::Append(path("steps"), "{scale=5}".into()),
        &[(last, &format!("{last}  {{ scale = 5 }},\n"))],
    );
    check(
        "arm",
        RigEdit::Append(path("shapes"), "{ sphere = 1 }".into()),
        &[("\"limb\"\n", "\"limb\"\nshapes = [{ sphere = 1 }]\n")],
    );
    let (scale, hinge) = ("[[parts.limb.steps]]\nscale = 3\n", "[[parts.limb.steps]]\nhinge");
    check(
        "arm/hand",
        RigEdit::Move { list: path("steps"), from: 1, to: 0 },
        &[(scale, ""), (hinge, &format!("{scale}{hinge}"))],
    );
}

#[test]
fn a_new_name_reaches_every_reference() {
    check("base", RigEdit::Rename("foot".into()), &[("\"base\"", "\"foot\""), ("'base'", "\"foot\"")]);
    check("arm", RigEdit::Rename("leg".into()), &[("\"arm", "\"leg")]);
    check("arm/hand", RigEdit::Rename("paw".into()), &[("hand\"", "paw\"")]);
    check("arm/hand", RigEdit::Set(path("steps 0 hinge"), "\"ankle\"".into()), &[("wrist\"", "ankle\"")]);
}

#[test]
fn nodes_are_added_moved_and_deleted() {
    check("tool", RigEdit::Reparent(Some(0)), &[("\"arm/hand\"", "\"base\"")]);
    check("arm", RigEdit::Reparent(None), &[("parent = 'base'\n", "")]);
    check(
        "arm/hand",
        RigEdit::AddChild,
        &[("scale = 3\n", "scale = 3\n\n[[parts.limb]]\nname = \"node\"\nparent = \"hand\"\n")],
    );
    let text = edited(RIG, "arm", RigEdit::Delete).unwrap();
    assert_mentions(&text, &["# My robot.", "# Section two.", "joints = { turn = 1 }"]);
    assert_eq!(rig(&text).rig.nodes().len(), 1);
    let two_roots = "# Header.\n[[node]]\nname = \"a\"\n\n[[node]]\nname = \"b\"\n";
    assert_eq!(edited(two_roots, "a", RigEdit::Delete).unwrap(), "# Header.\n\n[[node]]\nname = \"b\"\n");
}

#[test]
fn an_edit_that_would_break_the_rig_is_refused() {
    for (node, edit, cause) in [
        ("arm", RigEdit::Rename("base".into()), "repeated"),
        ("arm", RigEdit::Rename(String::new()), "not empty"),
        ("base", RigEdit::Reparent(Some(1)), "cycle"),
        ("base", RigEdit::Delete, "no [[node]]"),
        ("arm/hand", RigEdit::Remove(path("steps 0")), "unknown joint"),
    ] {
        assert_mentions(&edited(RIG, node, edit).unwrap_err(), &[cause]);
    }
}

#[test]
fn adding_any_step_and_removing_it_restores_each_example() {
    for example in EXAMPLES {
        let asset = rig(example.text);
        let node = asset.rig.nodes().iter().rposition(|node| !node.steps.is_empty()).unwrap();
        let (name, count) = (&asset.rig.nodes()[node].name, asset.rig.nodes()[node].steps.len());
        for (_, step) in NEW_STEPS {
            let append = |text: &str| edited(text, name, RigEdit::Append(path("steps"), step.into())).unwrap();
            let remove = |text: &str| edited(text, name, RigEdit::Remove(path(&format!("steps {count}")))).unwrap();
            assert_eq!(remove(&remove(&append(&append(example.text)))), example.text);
        }
    }
}
