//! MuJoCo's models. Every expected value is worked out by hand from MJCF's rules.

use std::f64::consts::{FRAC_PI_2, PI};

use skelview::eval::{close_loops, evaluate};
use skelview::glam::{DVec3, dvec3};
use skelview::rig::{Asset, Role};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::{assert_close, assert_near, assert_refused, assert_shape_bounds, open, place, pose, read, world};

fn text(sections: &str, bodies: &str) -> String {
    format!("<mujoco>{sections}<worldbody>{bodies}</worldbody></mujoco>")
}

fn model(sections: &str, bodies: &str) -> Asset {
    read("a.xml", text(sections, bodies))
}

const TIP: &str = r#"<site name="tip" pos="1 0 0"/>"#;

#[test]
fn every_way_to_write_a_rotation_gives_the_same_turn() {
    // x goes to y, y to z, and z to x.
    for (compiler, rotation) in [
        ("", r#"quat="2 2 2 2""#),
        ("", r#"axisangle="3 3 3 120""#),
        ("", r#"xyaxes="0 2 0 0 1 5""#),
        ("", r#"euler="90 90 0""#),
        (r#"<compiler eulerseq="XYZ"/>"#, r#"euler="90 0 90""#),
        (r#"<compiler eulerseq="zyx" angle="radian"/>"#, r#"euler="1.5707963268 0 1.5707963268""#),
    ] {
        let matrix = world(&model(compiler, &format!(r#"<body name="a" {rotation}/>"#)), "a", None, &[]);
        assert_near(matrix.transform_vector3(dvec3(1.0, 2.0, 3.0)), [3.0, 1.0, 2.0]);
    }
    assert_near(place(&model("", &format!(r#"<body zaxis="2 0 0">{TIP}</body>"#)), "tip", None, &[]), [0.0, 0.0, -1.0]);
}

#[test]
fn joints_apply_in_order_about_their_own_places_from_their_refs() {
    let defaults =
        r#"<default><joint range="-10 200"/><default class="far"><joint pos="2 0 0" ref="90"/></default></default>"#;
    let body = format!(
        r#"<body childclass="far"><joint name="turn"/><joint name="rail" class="main" type="slide" axis="3 0 0"/>{TIP}</body>"#
    );
    let asset = model(defaults, &body);
    assert_near(place(&asset, "tip", None, &[]), [1.0, 0.0, 0.0]);
    // The tip slides to 3 m short of the pivot, and turns a quarter about that.
    assert_near(place(&asset, "tip", None, &[("turn", PI), ("rail", -2.0)]), [2.0, -3.0, 0.0]);
    assert_close(asset.rig.joints()[0].max.unwrap(), 200_f64.to_radians());
    assert_close(asset.rig.joints()[1].max.unwrap(), 200.0);
}

#[test]
fn a_coupling_is_a_polynomial_in_the_change_from_each_ref() {
    let slide = |name: &str, rest: f64| {
        format!(r#"<body name="{name}"><joint name="{name}" type="slide" ref="{rest}"/></body>"#)
    };
    let equality = r#"<equality><joint joint1="b" joint2="a" polycoef="0.5 1 2 3 4"/></equality>"#;
    let asset = model(equality, &(slide("a", 1.0) + &slide("b", 7.0)));
    assert_near(place(&asset, "b", None, &[("a", 3.0)]), [0.0, 0.0, 0.5 + 2.0 + 8.0 + 24.0 + 64.0]);
}

#[test]
fn includes_frames_copies_and_attachments_are_expanded_with_their_keys() {
    let arm = format!(r#"<body name="arm"><joint name="swing"/>{TIP}</body>"#);
    let copies = r#"<replicate count="10" euler="0 0 90" offset="1 0 0" sep="-">
        <frame pos="0 0 2"><attach model="part" body="arm" prefix="a/"/></frame></replicate>"#;
    let folder = Folder::with(&[
        ("a.xml", &text(r#"<include file="sub/assets.xml"/>"#, copies)),
        ("sub/assets.xml", r#"<mujocoinclude><asset><model name="part" file="part.xml"/></asset></mujocoinclude>"#),
        ("sub/part.xml", &text(r#"<keyframe><key name="back" qpos="3.14159265359"/></keyframe>"#, &arm)),
        ("package.xml", "<package/>"),
    ]);
    let asset = open(&folder, "a.xml");
    assert_near(place(&asset, "a/tip-02", None, &[]), [0.0, 1.0, 2.0]);
    assert_eq!(asset.clips[0].name, "a/back");
    assert!(place(&asset, "a/tip-00", Some(0.0), &[]).abs_diff_eq(dvec3(-1.0, 0.0, 2.0), 1e-6));
    let found = skelview::formats::find_files(&[folder.path("")]).unwrap();
    assert_eq!(found, [folder.path("a.xml"), folder.path("sub/part.xml")]);
}

#[test]
fn a_keyframe_puts_a_free_body_where_its_qpos_says() {
    let keys = r#"<keyframe><key qpos="1 2 3  1 0 0 1"/></keyframe>"#;
    let asset = model(keys, &format!(r#"<body pos="0 0 9" euler="0 0 180"><freejoint/>{TIP}</body>"#));
    assert_near(place(&asset, "tip", None, &[]), [-1.0, 0.0, 9.0]);
    assert!(place(&asset, "tip", Some(0.0), &[]).abs_diff_eq(dvec3(1.0, 3.0, 3.0), 1e-6));
}

#[test]
fn shapes_that_collide_are_shown_only_where_there_are_no_others() {
    let capsule = r#"<geom type="capsule" size="0.1" fromto="0 0 0 2 0 0"/>"#;
    assert_shape_bounds(&model("", &format!("<body>{capsule}</body>")), None, [-0.1; 3], [2.1, 0.1, 0.1]);
    let mesh = r#"<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1" scale="-1 2 3"/></asset>"#;
    let dressed =
        model(mesh, &format!(r#"<body>{capsule}<geom type="mesh" mesh="m" contype="0" conaffinity="0"/></body>"#));
    let shapes: Vec<_> = dressed.rig.shapes().map(|shape| (shape.geometry.name(), shape.role)).collect();
    assert_eq!(shapes, [("capsule", Role::Collision), ("mesh", Role::Visual)]);
}

#[test]
fn mass_comes_from_an_inertial_or_else_from_the_geoms() {
    let bodies = r#"<body><inertial pos="0 0 4" mass="2" diaginertia="1 1 1"/><geom size="9"/></body>
        <body pos="8 0 0"><geom type="box" size="0.5 1 1.5" density="1"/></body>"#;
    let folder = Folder::with(&[("a.xml", &text("", bodies))]);
    assert_eq!(folder.json("info a.xml --json")["mass"], 8.0);
    assert_eq!(folder.json("pose a.xml")["center_of_mass"], serde_json::json!([6.0, 0.0, 1.0]));
    let inertia = *open(&folder, "a.xml").rig.nodes()[1].inertia.clone().unwrap();
    // m (b² + c²) / 12, for sides of 1, 2 and 3.
    assert_near(inertia.principal().0, [2.5, 5.0, 6.5]);
    assert_near(inertia.equivalent_box().transform_vector3(DVec3::ONE).abs(), [0.5, 1.0, 1.5]);
}

#[test]
fn the_compiler_chooses_and_bounds_the_masses() {
    let bodies = r#"<body><geom size="1" mass="5"/><geom size="1" mass="70" group="2"/></body><body/>
        <body><frame pos="16 0 0"><inertial pos="0 0 0" mass="1" diaginertia="1 1 4"/></frame></body>"#;
    let asset = model(r#"<compiler inertiagrouprange="0 1" boundmass="1.5" balanceinertia="true"/>"#, bodies);
    assert_close(asset.rig.mass().unwrap(), 8.0);
    assert_near(asset.rig.center_of_mass(&evaluate(&asset.rig, &[])).unwrap(), [3.0, 0.0, 0.0]);
    assert_near(asset.rig.nodes()[2].inertia.as_ref().unwrap().principal().0, [2.0; 3]);
}

/// A parallelogram, whose crank has the motor.
const FOUR_BAR: &str = r#"<mujoco><worldbody>
    <body name="crank"><joint name="crank"/><body name="bar" pos="0 1 0"><joint name="bar"/></body></body>
    <body name="rocker" pos="2 0 0"><joint name="rocker"/></body></worldbody>
    <equality><connect body1="rocker" body2="bar" anchor="0 1 0"/></equality>
    <actuator><motor joint="crank"/></actuator></mujoco>"#;

#[test]
fn a_loop_stays_closed_while_it_is_posed() {
    let asset = read("a.xml", FOUR_BAR);
    let mut values = pose(&asset, None, &[("crank", 0.5)]);
    close_loops(&asset.rig, &mut values, &[]).unwrap();
    assert!(DVec3::from_slice(&values).abs_diff_eq(dvec3(0.5, -0.5, 0.5), 1e-4), "{values:?}");
    assert!(evaluate(&asset.rig, &values)[1].x_axis.truncate().abs_diff_eq(DVec3::X, 1e-4));

    let mut panels = Panels::new(asset);
    panels.editor().set_joint(2, -0.3);
    panels.settle();
    assert!((panels.joint("crank") + 0.3).abs() < 1e-3 && (panels.joint("bar") - 0.3).abs() < 1e-3);

    let folder = Folder::with(&[("a.xml", FOUR_BAR)]);
    assert!(folder.run("pose a.xml --set crank=0.5").err.contains("--close-loops"));
    let joints = &folder.json("pose a.xml --set crank=30deg --close-loops")["joints"];
    assert!((joints["rocker"].as_f64().unwrap() - FRAC_PI_2 / 3.0).abs() < 1e-4);
}

#[test]
fn bad_and_endless_models_are_refused_with_their_cause() {
    let copies = r#"<replicate count="2000"><replicate count="2000"><body/></replicate></replicate>"#;
    assert_refused("a.xml", text("", copies), &["1,000,000 nodes"]);
    assert_refused("a.xml", text("", r#"<replicate count="1e18"/>"#), &["limit"]);
    assert_refused("a.xml", text("", r#"<body pos="1 2"/>"#), &["`pos` takes 3 numbers"]);
    assert_refused("a.xml", text("", r#"<body childclass="lost"/>"#), &["class", "lost"]);
    let attaches_itself = text(r#"<asset><model name="a" file="b.xml"/></asset>"#, r#"<attach model="a" prefix="x"/>"#);
    let folder = Folder::with(&[("a.xml", &text(r#"<include file="a.xml"/>"#, "")), ("b.xml", &attaches_itself)]);
    folder.fails("info a.xml", 1, &["includes itself"]);
    folder.fails("info b.xml", 1, &["limit"]);
}
