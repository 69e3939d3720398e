//! The lab as a lecture: its formulas, its examples, and tabs that agree with one another.

use egui::{PointerButton, vec2};
use skelview::formats::EXAMPLES;
use skelview::glam::{DVec3, dvec3};
use skelview::lab::{GridMap, Topic};
use skelview::math::Camera;

use crate::support::panels::Panels;
use crate::support::{assert_close, assert_mentions, assert_near};

#[test]
fn the_product_is_one_line_and_the_parents_matrix_times_the_nodes_own() {
    let mut panels = Panels::example("order");
    assert_eq!(panels.value("Formula for world"), "T(1, 1)·Rz(45°)");
    panels.click("Node RT");
    assert_eq!(panels.value("Formula for world"), "Rz(45°)·T(1, 1)");
    panels.click("Row vectors");
    assert_eq!(panels.value("Formula for world"), "T(1, 1)·Rz(45°)");

    let mut panels = Panels::example("crane");
    panels.click("Node boom");
    assert_eq!(panels.value("Formula for world"), "T(0, 0, 0.3)·T(0, 0, 1.4)·Ry(-35°)");
    panels.type_into("Value of slew", "90");
    assert_eq!(panels.value("Matrix parent"), "0 -1 0 0; 1 0 0 0; 0 0 1 0.3; 0 0 0 1");
    assert_eq!(panels.value("Matrix local"), "0.819 0 -0.574 0; 0 1 0 0; 0.574 0 0.819 1.4; 0 0 0 1");
    assert_eq!(panels.value("Matrix world"), "0 -1 0 0; 0.819 0 -0.574 0; 0.574 0 0.819 1.7; 0 0 0 1");
}

#[test]
fn identities_fold_away_until_they_are_asked_for() {
    let mut panels = Panels::example("order");
    panels.type_into("Value of angle", "0.0001");
    assert!(panels.value("Formula for world") == "T(1, 1)" && !panels.has("Matrix Rz(0°)"));
    panels.click("1 identity");
    assert!(panels.value("Formula for world") == "T(1, 1)·Rz(0°)" && panels.has("Matrix Rz(0°)"));
    panels.click("Node start");
    assert_eq!(panels.value("Formula for world"), "I, the identity");
}

#[test]
fn the_triad_has_the_up_that_the_panels_speak_of() {
    let mut panels = Panels::example("humanoid");
    assert!(panels.has("Axes, with Y up"));
    panels.click("Lab");
    assert!(panels.has("Axes, with Z up") && !panels.has("Y up"));
    panels.click("Readings tab");
    assert!(panels.has("Axes, with Y up"));
}

#[test]
fn each_example_opens_on_the_tab_that_its_hint_names_and_the_flat_ones_from_above() {
    let mut panels = Panels::example("humanoid");
    for example in &EXAMPLES[1..] {
        panels.click("Examples");
        panels.click(example.title);
        panels.serve_until(|panels| panels.editor().lesson().is_some_and(|own| own.name == example.name));
        let editor = panels.editor();
        assert_mentions(&example.hint(), &[&format!("In {},", editor.lab.showing().unwrap().name())]);
        let is_flat = ["order", "pivot", "linear"].contains(&example.name);
        assert_eq!((editor.lab.numbers_axes, editor.viewport.camera.phi == 0.0), (is_flat, is_flat));
        if is_flat {
            let [origin, x, y] = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|point| panels.place_of(point));
            assert!(panels.rect("Viewport").contains(origin) && x.x > origin.x && y.y < origin.y);
        }
    }
}

#[test]
fn the_target_is_typed_beside_the_formula_for_the_cameras_position() {
    let mut panels = Panels::example("order");
    panels.click("Camera tab");
    panels.editor().viewport.camera = Camera { theta: 90.0, phi: 60.0, distance: 4.0, ..Camera::default() };
    for (axis, value) in [("x", "1"), ("y", "-2"), ("z", "3"), ("z", "nan")] {
        panels.type_into(&format!("Target {axis}"), value);
    }
    assert_eq!(panels.editor().viewport.camera.target, dvec3(1.0, -2.0, 3.0));
    assert_eq!(panels.value("Formula for C"), "(1, -2, 3) + 4 · (0, 0.866, 0.5) = (1, 1.464, 5)");
}

#[test]
fn every_tab_has_the_same_projection_and_pixel_in_each_convention() {
    let mut panels = Panels::example("cart");
    let mut pixels = Vec::new();
    for convention in ["skelview", "OpenGL"] {
        panels.click("Stack tab");
        panels.click(convention);
        let on_stack = panels.value("Matrix PROJECTION");
        assert!(on_stack.ends_with(if convention == "OpenGL" { "0 0 -1 0" } else { "0 0 1 0" }));
        panels.click("Projection tab");
        assert_eq!(panels.value("Matrix projection"), on_stack);
        panels.click("Probe tab");
        pixels.push(panels.value("Probe in pixel"));
    }
    assert_eq!(pixels[0], pixels[1]);

    panels.click("Camera tab");
    panels.editor().viewport.camera = Camera { theta: -90.0, phi: 0.0, distance: 4.0, ..Camera::default() };
    panels.settle();
    assert_eq!(panels.value("Matrix view"), "1 0 0 0; 0 1 0 0; 0 0 1 -4; 0 0 0 1");
}

#[test]
fn d_moves_the_image_plane_and_leaves_the_pixel() {
    let mut panels = Panels::example("order");
    panels.click("Projection tab");
    panels.editor().viewport.camera =
        Camera { theta: -90.0, phi: 0.0, distance: 5.0, near: Some(1.0), far: Some(9.0), ..Camera::default() };
    let on_screen = |panels: &mut Panels| panels.editor().clip_from_world().project_point3(dvec3(1.0, 1.0, 0.0));
    let with_full_p = on_screen(&mut panels);
    panels.click("Use w = z/d");
    panels.type_into("Value of d", "2");
    assert_eq!(panels.value("Matrix w = z/d"), "1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0.5 0");
    assert_eq!(panels.value("Similar triangles"), "y′ = d·y/z = 2 · 1 / 5 = 0.4");
    assert_near(on_screen(&mut panels), [with_full_p.x, with_full_p.y, 7.0 / 8.0]);
}

#[test]
fn the_tracks_vanishing_point_is_in_the_picture_and_only_a_turn_moves_it() {
    let mut panels = Panels::example("track");
    let pixel = panels.value("Probe in pixel");
    let far_along_a_rail = panels.place_of(dvec3(0.5, 1e9, 0.0));
    assert!(panels.rect("Viewport").contains(far_along_a_rail));
    let in_viewport = far_along_a_rail - panels.rect("Viewport").min;
    for (shown, expected) in pixel.split(' ').zip([in_viewport.x, in_viewport.y]) {
        assert!((shown.parse::<f32>().unwrap() - expected).abs() < 0.01);
    }
    panels.type_into("Value of shift", "1");
    assert_eq!(panels.value("Probe in pixel"), pixel);
    panels.type_into("Value of heading", "5");
    assert_ne!(panels.value("Probe in pixel"), pixel);
}

#[test]
fn the_grid_stays_straight_and_parallel_under_a_shear_and_not_under_the_twist() {
    let mut panels = Panels::example("linear");
    assert!(panels.value("Affine grid") == "gap 0" && panels.value("Twist grid") != "gap 0");
    let grid = panels.editor().lab_scene().grid();
    for (index, line) in grid.lines(GridMap::Affine).iter().enumerate() {
        let along = if index % 2 == 0 { DVec3::X } else { dvec3(0.5, 1.0, 0.0) };
        for ends in line.windows(2) {
            assert_near((ends[1] - ends[0]).cross(along), [0.0; 3]);
        }
    }

    // The edge's midpoint is 1 from the middle, and turns by 40°. That of its ends turns by √2 times as much.
    panels.click("Node plain");
    let grid = panels.editor().lab_scene().grid();
    let between = 40_f64.to_radians() * (2_f64.sqrt() - 1.0);
    assert_close(grid.bend(GridMap::Twist), 2.0 * grid.reach() * (between / 2.0).sin());
}

#[test]
fn a_drag_poses_the_figure_in_the_lab() {
    let mut panels = Panels::example("crane");
    let editor = panels.editor();
    let on_boom = editor.posed().worlds()[editor.rig().find_node("boom").unwrap()].transform_point3(2.0 * DVec3::X);
    let (camera, formula) = (panels.editor().viewport.camera, panels.value("Formula for world"));
    let from = panels.place_of(on_boom);
    panels.drag(from, vec2(-10.0, -30.0), PointerButton::Primary);
    assert!(panels.joint("luff") > 40.0 && panels.value("Formula for world") != formula);
    assert_eq!(panels.editor().viewport.camera, camera);
}

#[test]
fn no_tab_widens_the_panel_in_a_small_window() {
    let mut panels = Panels::example("humanoid");
    panels.0.set_size(vec2(1024.0, 600.0));
    panels.click("Lab");
    let viewport = panels.interface().viewport_rect.unwrap();
    assert!(viewport.width() > 300.0);
    for topic in Topic::ALL {
        panels.click(&format!("{} tab", topic.name()));
        assert_eq!(panels.interface().viewport_rect, Some(viewport), "{topic:?}");
    }
}

#[test]
fn every_tab_copes_with_a_frame_that_is_flat_huge_or_bare() {
    for node in ["", "steps = [{ scale = [0, 0, 0] }]\nshapes = [{ sphere = 1 }]", "steps = [{ scale = [1e15, 1, 0] }]"]
    {
        let mut panels = Panels::new(crate::support::rig(&format!("[[node]]\nname = 'odd'\n{node}")));
        panels.click("Lab");
        for orthographic in [false, true] {
            let editor = panels.editor();
            (editor.viewport.camera.orthographic, editor.lab.numbers_axes) = (orthographic, true);
            editor.lab.probe = DVec3::Z.extend(0.0);
            for topic in Topic::ALL {
                panels.click(&format!("{} tab", topic.name()));
                assert!(panels.editor().clip_from_world().is_finite(), "{topic:?} of {node}");
            }
        }
    }
}
