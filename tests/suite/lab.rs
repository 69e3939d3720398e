//! The lab's numbers, with no panels.

use fastrand::Rng;
use serde_json::Value;
use skelview::editor::Editor;
use skelview::eval::Instruction;
use skelview::formats::{EXAMPLES, example};
use skelview::glam::{DMat4, DVec2, DVec3, dvec2, dvec3};
use skelview::lab::{Dialect, Notation, Topic};
use skelview::math::{Camera, Convention, Factor, Lens, Transform, View, from_rows};
use skelview::scene::{LineOwner, Reading, StackMachine};

use crate::support::command::Folder;
use crate::support::picture::centroid;
use crate::support::random::{between, bvh_text, rig_text};
use crate::support::{assert_mentions, assert_near, assert_same_matrix, place, read, rig, world};

/// Random rigs and BVH files, each at a random time with a random camera.
fn editors() -> impl Iterator<Item = Editor> {
    (0..60).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let mut editor = Editor::new(if seed % 2 == 0 { rig(&rig_text(rng)) } else { read("r.bvh", bvh_text(rng)) });
        editor.choose_clip(Some(0));
        editor.playback.time = between(rng, 0.0, 0.75);
        editor.refresh();
        editor.viewport.camera.orbit(between(rng, 0.0, 360.0), between(rng, -90.0, 90.0));
        editor.viewport.camera.orthographic = seed % 3 == 0;
        editor
    })
}

fn product(factors: &[Factor]) -> DMat4 {
    factors.iter().map(|factor| factor.matrix).product()
}

fn on_gpu(editor: &Editor, node: usize) -> DMat4 {
    editor.posed().matrices().get(0, node).unwrap().as_dmat4()
}

#[test]
fn the_factors_multiply_to_the_matrices_that_the_gpu_is_given() {
    for editor in editors() {
        for node in 0..editor.rig().nodes().len() {
            let explanation = editor.posed().explain(node, &editor.view(), Convention::Skelview, false);
            assert_same_matrix(product(&explanation.model_factors), on_gpu(&editor, node), 1e-6);
            assert_same_matrix(product(&explanation.view_factors), editor.render_scene().view_from_world, 1e-12);
            assert_same_matrix(product(&explanation.projection_factors), editor.render_scene().clip_from_view, 1e-12);
        }
    }
}

#[test]
fn both_readings_and_the_stack_program_end_at_the_flattened_matrix() {
    for mut editor in editors() {
        let program = editor.lab.program(editor.posed(), &editor.viewport.camera);
        let draws = (0..program.len()).filter(|&line| {
            program[line].instruction == Instruction::Draw && matches!(program[line].owner, LineOwner::Node(_))
        });
        for (node, line) in draws.enumerate() {
            let machine = StackMachine::after(&program[..=line]);
            assert_eq!((machine.drawn, machine.modelview.saved().len()), (node + 1, editor.rig().depth(node) + 1));
            assert_same_matrix(machine.pen.into(), on_gpu(&editor, node), 1e-6);
            assert_same_matrix(
                machine.current(),
                editor.viewport.camera.view_from_world() * on_gpu(&editor, node),
                1e-5,
            );
            for reading in [Reading::RightToLeft, Reading::LeftToRight] {
                (editor.selection.node, editor.lab.reading, editor.lab.reading_progress) = (Some(node), reading, 1e3);
                assert_same_matrix(
                    editor.lab.ghost_matrix(editor.posed(), editor.lab_node()).into(),
                    on_gpu(&editor, node),
                    1e-6,
                );
            }
        }
        assert!(StackMachine::after(&program).modelview.saved().is_empty());
    }
}

#[test]
fn the_two_readings_take_different_ways() {
    let links = [Transform::Translate(dvec3(2.0, 0.0, 0.0)), Transform::Rotate { axis: DVec3::Z, degrees: 90.0 }];
    let at = |reading: Reading, progress| reading.product(&links, progress).transform_point3(DVec3::X);
    let half = 0.5_f64.sqrt();
    assert_near(at(Reading::RightToLeft, 0.5), [half, half, 0.0]);
    assert_near(at(Reading::RightToLeft, 1.5), [1.0, 1.0, 0.0]);
    assert_near(at(Reading::LeftToRight, 0.5), [2.0, 0.0, 0.0]);
    assert_near(at(Reading::LeftToRight, 1.5), [2.0 + half, half, 0.0]);
    // A plain matrix turns on its way, and does not shrink.
    assert_near(Transform::Matrix(links[1].affine()).partial(0.5).transform_point3(DVec3::X), [half, half, 0.0]);
}

#[test]
fn the_morph_keeps_the_near_plane_the_far_planes_z_and_straight_lines() {
    let view = View {
        camera: Camera { fov: 90.0, distance: 4.0, ..Camera::default() },
        size: dvec2(1.0, 1.0),
        near: 2.0,
        far: 8.0,
    };
    for stats in [0.0, 0.3, 0.7, 1.0, 1.6] {
        let warp = |point| Lens::Full.morph(&view, stats).project_point3(point);
        let (near, far) = (dvec3(1.0, -2.0, 2.0), dvec3(-8.0, 4.0, 8.0));
        if stats <= 1.0 {
            assert_near(warp(near), near.into());
            assert!((warp(far).z - 8.0).abs() < 1e-12);
        }
        assert_near((warp(near.lerp(far, 0.3)) - warp(near)).cross(warp(far) - warp(near)), [0.0; 3]);
    }
    let point = dvec3(1.0, 3.0, 5.0);
    assert_near(Lens::Full.morph(&view, 1.0).project_point3(point), [0.4, 1.2, 10.0 - 16.0 / 5.0]);
    for (lens, ndc) in [
        (Lens::Full, [0.2, 0.6, 0.2]),
        (Lens::FullOverNear, [0.2, 0.6, 0.2]),
        (Lens::Simple, [0.2, 0.6, 4.0 / 6.0]),
        (Lens::Orthographic, [0.25, 0.75, 0.5]),
    ] {
        assert_near(lens.clip_from_view(&view).project_point3(point), ndc);
        assert_near(lens.morph(&view, 2.0).project_point3(point), ndc);
    }
}

#[test]
fn the_view_steps_bring_the_camera_to_the_origin_and_only_the_flip_puts_its_side_on_x() {
    let mut editor = Editor::new(example("humanoid").unwrap());
    editor.open_lab(Topic::Camera);
    editor.viewport.camera = Camera { theta: 0.0, phi: 90.0, distance: 5.0, ..Camera::default() };
    // From +X, the camera's right is +Y. This point is 1 to its right, 2 up and 5 ahead.
    for (steps, expected) in [[0.0, 1.0, 2.0], [-5.0, 1.0, 2.0], [-1.0, -5.0, 2.0], [-1.0, 2.0, 5.0], [1.0, 2.0, 5.0]]
        .into_iter()
        .enumerate()
    {
        editor.lab.view_progress = steps as f64;
        assert_near(
            editor
                .lab
                .outside_view(&editor.view(), DVec2::ONE)
                .unwrap()
                .display_from_world
                .transform_point3(dvec3(0.0, 1.0, 2.0)),
            expected,
        );
    }
    editor.lab.flips_x = false;
    assert_near(editor.render_scene().view_from_world.transform_point3(dvec3(0.0, 1.0, 2.0)), [-1.0, 2.0, 5.0]);
}

#[test]
fn matrices_are_copied_in_each_languages_own_layout() {
    let factors =
        [Factor::new("a\nb\\", DMat4::from_translation(dvec3(1.0, 2.0, 0.5))), Factor::new("second", DMat4::IDENTITY)];
    let code = |row_vectors, dialect| Notation { row_vectors, radians: false }.code(&factors, dialect);
    assert_mentions(
        &code(false, Dialect::Glam),
        &["// a b \nglam::Mat4::from_cols_array_2d(&[", "    [1.0, 2.0, 0.5, 1.0],\n])\n*\n"],
    );
    assert_mentions(&code(false, Dialect::Glm), &["glm::mat4(", "1.0f, 2.0f, 0.5f, 1.0f)\n*\n"]);
    assert_mentions(&code(false, Dialect::NumPy), &["[0.0, 1.0, 0.0, 2.0],", "])\n@\n# second"]);
    assert_mentions(&code(true, Dialect::NumPy), &["(\n# second", "[1.0, 2.0, 0.5, 1.0],"]);
    assert_mentions(
        &code(false, Dialect::Latex),
        &["\\begin{bmatrix}\n  1 & 0 & 0 & 1 \\\\\n", "0 & 0 & 0 & 1\n\\end{bmatrix}"],
    );
    assert_eq!(code(true, Dialect::Glam), code(false, Dialect::Glam));
}

#[test]
fn the_examples_show_what_they_say() {
    for entry in EXAMPLES {
        assert!(example(entry.name).unwrap().notes.is_empty() && entry.hint().len() > 60, "{}", entry.name);
    }
    let [order, pivot, cart, crane] = ["order", "pivot", "cart", "crane"].map(|name| example(name).unwrap());
    assert_near(place(&order, "TR", None, &[]), [1.0, 1.0, 0.0]);
    assert_near(place(&order, "RT", None, &[]), [0.0, 2_f64.sqrt(), 0.0]);
    assert_near(world(&pivot, "plate", None, &[]).transform_point3(dvec3(1.0, 1.0, 0.0)), [1.0, 1.0, 0.0]);
    // After half a turn, the point of the tyre that was on top touches the ground.
    let half_turn = std::f64::consts::PI * 0.47;
    let tyre = world(&cart, "back_left/wheel", None, &[("drive", half_turn)]).transform_point3(dvec3(0.0, 0.0, 0.47));
    assert_near(tyre, [half_turn - 0.7, 0.64, 0.0]);
    assert_near(world(&crane, "hook", None, &[("luff", 61.0)]).z_axis.truncate(), [0.0, 0.0, 1.0]);
    // The crane's hint is about the matrix that the lab shows.
    let mut editor = Editor::new(crane);
    editor.set_joint(editor.rig().find_joint("slew").unwrap(), 30.0);
    let hook = editor.posed().worlds()[editor.rig().find_node("hook").unwrap()];
    assert_same_matrix(DMat4::from_mat3(hook.matrix3), DMat4::from_rotation_z(30_f64.to_radians()), 1e-12);
    // The face keeps Y up, since users' pose files name its joints by their axes.
    for entry in EXAMPLES[1..].iter().filter(|entry| entry.name != "face") {
        assert_eq!(Editor::new(example(entry.name).unwrap()).posed().world_from_file(), Default::default());
    }
}

#[test]
fn a_pose_that_was_saved_on_an_example_of_the_first_release_turns_it_the_same_way() {
    let turned = |name: &str, node: &str, values: &[(&str, f64)], direction: DVec3| {
        let asset = example(name).unwrap();
        let world_from_file = asset.placement.world_from_file();
        let in_file = world_from_file.inverse().transform_vector3(direction);
        world_from_file.transform_vector3(world(&asset, node, None, values).transform_vector3(in_file))
    };
    // In the world, a quarter turn of `spin` lifts the front of the wheel, and one of `neck.y` is about the upright.
    assert_near(turned("wheel", "wheel", &[("steer", 0.0), ("spin", 90.0)], DVec3::X), [0.0, 0.0, 1.0]);
    assert_near(turned("face", "head", &[("neck.y", 90.0)], DVec3::X), [0.0, 1.0, 0.0]);
}

fn matrix(value: &Value) -> DMat4 {
    from_rows(serde_json::from_value(value.clone()).unwrap())
}

const MARKED: &str = r#"unit = 0.5
[[node]]
name = "far"
steps = [{ translate = [-2, 0, 1] }]
[[node]]
name = "tip"
steps = [{ ball = "b", value = [10, 20, 30] }, { translate = [1, 2, 0] }, { hinge = "h", axis = "z" }]
shapes = [{ sphere = 0.06, steps = [{ translate = [0.5, -0.25, 1] }] }]"#;

#[test]
fn explains_pixel_is_where_render_draws_the_point() {
    let folder = Folder::with(&[("rig.toml", MARKED)]);
    for view in
        ["--size 333x251", "--size 200x300 --ortho --theta -30 --phi 0", "--size 320x200 --fov 80 --up x --distance 4"]
    {
        let report = folder.json(&format!("explain rig.toml --node tip --point 0.5,-0.25,1 --set h=40 --json {view}"));
        folder.succeeds(&format!("render rig.toml -o a.png --show shapes --background transparent --set h=40 {view}"));
        let pixel: [f64; 2] = serde_json::from_value(report["pixel"].clone()).unwrap();
        assert!(centroid(&folder.image("a.png")).distance(pixel.into()) < 0.5, "{view}");
        for name in ["model", "view", "projection"] {
            let factors = report[format!("{name}_factors")].as_array().unwrap();
            assert_same_matrix(
                factors.iter().map(|factor| matrix(&factor["matrix"])).product(),
                matrix(&report[name]),
                1e-12,
            );
        }
    }
}

#[test]
fn explain_starts_with_the_placement_and_ends_with_p() {
    let folder = Folder::with(&[("rig.toml", MARKED)]);
    let report = folder.json("explain rig.toml --node far --near 2 --far 10 --json");
    assert_eq!(report["model_factors"][0]["matrix"][2], serde_json::json!([0.0, 0.5, 0.0, 0.0]));
    assert_eq!(report["projection_factors"][1]["matrix"][2], serde_json::json!([0.0, 0.0, 12.0, -20.0]));
    assert_eq!(report["world"], serde_json::json!([-1.0, -0.5, 0.0]));
    assert_mentions(
        &folder.succeeds("explain rig.toml --node tip").out,
        &["tip: Ry(20°) by b.y", "FlipX", "= projection", "pixel"],
    );
    assert_mentions(&folder.succeeds("explain rig.toml --node tip --point 0,0,900").err, &["not in front"]);
    folder.fails("explain rig.toml --node tpi", 1, &["did you mean `tip`"]);
    folder.fails("explian rig.toml", 2, &["did you mean `explain`"]);
}
