use std::f64::consts::{FRAC_1_SQRT_2 as HALF_ROOT_2, SQRT_2};
use std::fmt::Write;

use skelview::eval::evaluate;
use skelview::formats::example;
use skelview::glam::{DAffine3, DMat4, dvec3};
use skelview::math::{Axis, MatrixStack};
use skelview::rig::Placement;

use crate::support::{assert_near, assert_refused, assert_rows, place, pose, read, report, rig, world};

fn local(steps: &str) -> DMat4 {
    world(&rig(&format!("[[node]]\nname = \"n\"\nsteps = [{steps}]")), "n", None, &[])
}

#[test]
fn translating_then_rotating_differs_from_rotating_then_translating() {
    let (translate, rotate, c) = ("{ translate = [1, 1, 0] }", "{ rotate = 45, axis = \"z\" }", HALF_ROOT_2);
    let (tr, rt) = (local(&format!("{translate}, {rotate}")), local(&format!("{rotate}, {translate}")));
    assert_rows(tr, [[c, -c, 0.0, 1.0], [c, c, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]);
    assert_rows(rt, [[c, -c, 0.0, 0.0], [c, c, 0.0, SQRT_2], [0.0, 0.0, 1.0, 0.0]]);
    assert!(!tr.abs_diff_eq(rt, 0.4));
}

#[test]
fn each_kind_of_step_moves_a_point_as_documented() {
    for (step, expected) in [
        ("{ rotate = 120, axis = [5, 5, 5] }", [3.0, 1.0, 2.0]),
        ("{ rotate = 90, axis = [0, 0, 1e-200] }", [-2.0, 1.0, 3.0]),
        ("{ rotate = 90, axis = \"z\", about = [1, 1, 0] }", [0.0, 1.0, 3.0]),
        ("{ scale = 2 }", [2.0, 4.0, 6.0]),
        ("{ scale = [2, 3, -1], about = [1, 1, 1] }", [1.0, 4.0, -1.0]),
        ("{ shear = { xy = 0.5, zx = 2, yz = -1 } }", [2.0, -1.0, 5.0]),
        ("{ shear = { xz = 1, yx = 1, zy = 1 } }", [4.0, 3.0, 5.0]),
        ("{ reflect = [1, -1, 0] }", [2.0, 1.0, 3.0]),
        ("{ matrix = [[0, 1, 0, 10], [1, 0, 0, 20], [0, 0, 2, 30]] }", [12.0, 21.0, 36.0]),
        ("{ matrix = [[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]] }", [2.0, 2.0, 3.0]),
        ("{ hinge = \"j\", axis = \"x\", value = 90, about = [0, 2, 0] }", [1.0, -1.0, 0.0]),
        ("{ slide = \"j\", axis = [0, 3, 4], value = 5 }", [1.0, 5.0, 7.0]),
        ("{ ball = \"j\", value = [90, 0, 90] }", [-2.0, -3.0, 1.0]),
        ("{ ball = \"j\", order = \"zxy\", value = [90, 0, 90] }", [3.0, 1.0, 2.0]),
    ] {
        assert_near(local(step).transform_point3(dvec3(1.0, 2.0, 3.0)), expected);
    }
}

const NESTED: &str = r#"
[[node]]
name = "ring"
parent = "arm/palm/finger"
steps = [{ translate = [0, 0, 1] }]
[[node]]
name = "arm"
part = "arm"
steps = [{ slide = "grip", axis = "x" }, { slide = "push", axis = "y" }]
[[parts.arm]]
name = "palm"
part = "hand"
steps = [{ slide = "grip", axis = "y", min = 0, max = 1 }]
[[parts.hand]]
name = "finger"
steps = [
  { slide = "tip", axis = "x", follows = { joint = "curl", plus = 1 } },
  { slide = "curl", axis = "z", max = 1, follows = { joint = "grip", times = 10 } },
  { slide = "far", axis = "x", follows = { joint = "push" } },
]
"#;

#[test]
fn parts_nest_and_followers_look_outward_from_their_own_part() {
    let asset = rig(NESTED);
    let names: Vec<&str> = asset.rig.nodes().iter().map(|node| &*node.name).collect();
    assert_eq!(names, ["arm", "arm/palm", "arm/palm/finger", "ring"]);
    // curl = 10 · 0.5 past its limit, tip = curl + 1, and far = push. The outer grip moves only the arm.
    let values = [("grip", 100.0), ("arm/grip", 0.5), ("push", 7.0)];
    assert_near(place(&asset, "ring", None, &values), [100.0 + 6.0 + 7.0, 7.5, 6.0]);
    assert!(asset.rig.free_joint_named("arm/palm/curl").unwrap_err().message.contains("follows `arm/grip`"));
}

#[test]
fn a_joint_moves_its_subtree_and_nothing_else() {
    let asset = example("humanoid").unwrap();
    let rest = evaluate(&asset.rig, &pose(&asset, None, &[]));
    for (index, node) in asset.rig.nodes().iter().enumerate() {
        for joint in node.steps.iter().filter_map(|step| step.drive()).flat_map(|drive| drive.joints()) {
            let posed = evaluate(&asset.rig, &pose(&asset, None, &[(&asset.rig.joints()[joint].name, 17.0)]));
            for other in 0..rest.len() {
                assert_eq!(posed[other] != rest[other], asset.rig.lineage(other).any(|above| above == index));
            }
        }
    }
}

#[test]
fn the_humanoid_is_symmetric_stands_on_the_floor_and_keeps_within_its_limits() {
    let asset = example("humanoid").unwrap();
    assert_eq!(report(&asset), "");
    let values = [("larm/shoulder.z", 50.0), ("rarm/shoulder.z", 50.0), ("larm/elbow", -70.0), ("rarm/elbow", -70.0)];
    let left = place(&asset, "larm/hand", None, &values);
    assert!(left.x > 0.4 && left.z > 0.2, "out to the left, and forward");
    assert_near(place(&asset, "rarm/hand", None, &values), [-left.x, left.y, left.z]);
    let bounds = crate::support::picture::scene_at_rest(&asset).environment().bounds;
    assert!(bounds.min.z.abs() < 0.002 && (bounds.max.z - 1.75).abs() < 0.01, "{bounds:?}");
}

#[test]
fn shapes_have_tight_bounds_and_their_steps_leave_children_alone() {
    for (shape, max) in [
        ("box = [2, 4, 6]", [2.0, 1.0, 3.0]),
        ("sphere = 2", [2.0, 2.0, 2.0]),
        ("cylinder = [1, 6]", [3.0, 1.0, 1.0]),
        ("capsule = [1, 6]", [4.0, 1.0, 1.0]),
        ("cone = [1, 6]", [3.0, 1.0, 1.0]),
        ("torus = [3, 1]", [1.0, 4.0, 4.0]),
    ] {
        let steps = "steps = [{ rotate = 90, axis = \"z\" }]";
        let asset = rig(&format!(
            "[[node]]\nname = \"a\"\nshapes = [{{ {shape}, {steps} }}]\n[[node]]\nname = \"b\"\nparent = \"a\""
        ));
        assert_near(asset.rig.nodes()[0].shapes[0].bounds(DAffine3::IDENTITY, &[]).max, max);
        assert_eq!(world(&asset, "b", None, &[]), DMat4::IDENTITY);
    }
}

#[test]
fn placement_stands_each_up_axis_on_z() {
    for (up, expected) in [(Axis::X, [-6.0, 4.0, 2.0]), (Axis::Y, [2.0, -6.0, 4.0]), (Axis::Z, [2.0, 4.0, 6.0])] {
        assert_near(
            Placement::try_new(up, 2.0).unwrap().world_from_file().transform_point3(dvec3(1.0, 2.0, 3.0)),
            expected,
        );
    }
}

#[test]
fn the_matrix_stack_loads_and_ignores_a_pop_too_many() {
    let (mut stack, double) = (MatrixStack::new(), DMat4::from_scale([2.0; 3].into()));
    stack.load(double);
    stack.push();
    stack.load_identity();
    assert_eq!((stack.current(), stack.saved()), (DMat4::IDENTITY, &[double][..]));
    assert_eq!((stack.pop(), stack.pop(), stack.current()), (Some(double), None, double));
}

#[test]
fn faults_give_their_line_and_cause() {
    for (rest, parts) in [
        ("colour = 1", &["rig.toml:3:1", "unknown key `colour`"][..]),
        ("parent = \"aa\"", &[":3:", "unknown parent `aa`", "did you mean `a`"]),
        ("parent = \"a\"", &["cycle"]),
        ("part = \"wing\"", &[":3:", "unknown part `wing`"]),
        ("part = \"p\"\n[[parts.p]]\nname = \"x\"\npart = \"p\"", &[":6:", "cycle"]),
        ("[[node]]\nname = \"a\"", &[":4:", "repeated"]),
        ("[[parts.unused]]\nname = \"x\"\nparent = \"y\"", &[":5:", "unknown parent"]),
        ("steps = [{ translate = [0, nan, 0] }]", &[":3:28", "finite"]),
        ("steps = [{ translate = [0, 1] }]", &["three numbers"]),
        ("steps = [{ tranlate = [0, 1, 0] }]", &["did you mean `translate`"]),
        ("steps = [{ translate = [0, 1, 0], scale = 2 }]", &["both `translate` and `scale`"]),
        ("steps = [{ translate = [0, 1, 0], about = [0, 0, 0] }]", &["takes no key `about`"]),
        ("steps = [{ rotate = 5, axis = [0, 0, 0] }]", &["any length but 0"]),
        ("steps = [{ rotate = 5 }]", &["`axis` is missing"]),
        ("steps = [{ matrix = [[1,0,0,0], [0,1,0,0], [0,0,1,0], [0,0,1,0]] }]", &["[0, 0, 0, 1]"]),
        ("steps = [{ ball = \"j\", order = \"xxy\" }]", &["once each"]),
        ("steps = [{ ball = \"j\" }, { hinge = \"j.x\", axis = \"x\" }]", &[":3:", "`j.x` is repeated"]),
        ("steps = [{ hinge = \"j\", axis = \"x\", min = 5, max = 1 }]", &["min above its max"]),
        ("steps = [{ hinge = \"j\", axis = \"x\", follows = { joint = \"j\" } }]", &["cycle"]),
        ("steps = [{ hinge = \"j\", axis = \"x\", follows = { joint = \"k\" } }]", &["unknown joint `k`"]),
        ("shapes = [{ sphere = -1 }]", &["negative"]),
        ("shapes = [{ sphere = 1, color = \"red\" }]", &["#c8553d"]),
        ("shapes = [{ sphere = 1, steps = [{ ball = \"j\" }] }]", &["cannot have a joint"]),
        ("steps = [", &["rig.toml:3"]),
    ] {
        assert_refused("rig.toml", format!("[[node]]\nname = \"a\"\n{rest}"), parts);
    }
    assert_refused("rig.toml", "version = 2\n[[node]]\nname = \"a\"", &[":1:", "newer"]);
    assert_refused("rig.toml", "", &["no [[node]]"]);
    assert_refused("pose.toml", "[joints]", &["--pose"]);
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let utf16: Vec<u8> = format!("\u{feff}{NESTED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [format!("\u{feff}{NESTED}"), NESTED.replace('\n', "\r\n"), NESTED.replace('\n', "\r")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, [b"# caf\xe9", NESTED.as_bytes()].concat()]) {
        assert_near(place(&read("RIG.TOML", bytes), "ring", None, &[]), [1.0, 0.0, 1.0]);
    }
}

#[test]
fn a_chain_of_100_000_nodes_loads() {
    let mut text = String::from("[[node]]\nname = \"0\"\n");
    for node in 1..100_000 {
        writeln!(text, "[[node]]\nname = \"{node}\"\nparent = \"{}\"\nsteps = [{{ translate = [1, 0, 0] }}]", node - 1)
            .unwrap();
    }
    assert_near(place(&rig(&text), "99999", None, &[]), [99_999.0, 0.0, 0.0]);
}

#[test]
fn parts_that_multiply_past_the_limit_are_refused_before_they_expand() {
    let mut text = String::from("[[node]]\nname = \"a\"\npart = \"p0\"\n[[parts.p80]]\nname = \"leaf\"\n");
    for (level, name) in (0..80).flat_map(|level| [(level, "l"), (level, "r")]) {
        writeln!(text, "[[parts.p{level}]]\nname = \"{name}\"\npart = \"p{}\"", level + 1).unwrap();
    }
    assert_refused("rig.toml", text, &["limit of 1,000,000 nodes"]);
}
