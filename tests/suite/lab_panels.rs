use egui::{Key, Modifiers, PointerButton, vec2};
use skelview::formats;
use skelview::ui::{Notice, Purpose, Request};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::{assert_mentions, assert_near, place};

fn lab(example: &str, tab: &str) -> Panels {
    let mut panels = Panels::example(example);
    panels.click(&format!("{tab} tab"));
    panels
}

fn step_forward(panels: &mut Panels) {
    panels.click("Step forward");
    panels.0.run_steps(16);
}

#[test]
fn the_lab_is_one_click_from_the_viewer() {
    let mut panels = Panels::example("humanoid");
    assert!(!panels.has("Matrix world"));
    panels.click("Lab");
    assert!(panels.has("Matrix world") && panels.value("Formula for world").starts_with("Rx(90°)·T(0, 1.06, 0)·"));
    panels.click("Viewer");
    assert!(!panels.has("Matrix world"));
}

#[test]
fn the_product_follows_the_sliders_and_the_conventions() {
    let mut panels = lab("order", "Product");
    assert_eq!(panels.value("Matrix world"), "0.707 -0.707 0 1; 0.707 0.707 0 1; 0 0 1 0; 0 0 0 1");
    panels.type_into("Value of angle", "90");
    assert_eq!(panels.value("Matrix Rz(90°)"), "0 -1 0 0; 1 0 0 0; 0 0 1 0; 0 0 0 1");
    panels.click("Relative to");
    panels.click("RT");
    assert_eq!(panels.value("Matrix relative"), "1 0 0 0; 0 1 0 -2; 0 0 1 0; 0 0 0 1");

    assert!(panels.rect("Matrix T(1, 1, 0)").top() < panels.rect("Matrix Rz(90°)").top());
    panels.click("Row vectors");
    panels.click("Radians");
    assert_eq!(panels.value("Matrix world"), "0 1 0 0; -1 0 0 0; 0 0 1 0; 1 1 0 1");
    assert!(panels.rect("Matrix T(1, 1, 0)").top() > panels.rect("Matrix Rz(1.5708)").top());
    panels.click("Copy world");
    assert_mentions(&panels.copied_by("Copy as LaTeX"), &["1 & 1 & 0 & 1\n\\end"]);
}

#[test]
fn the_readings_step_the_ghost() {
    let mut panels = lab("order", "Readings");
    step_forward(&mut panels);
    assert_eq!(panels.value("Matrix the ghost"), "0.707 -0.707 0 0; 0.707 0.707 0 0; 0 0 1 0; 0 0 0 1");
    panels.click("Left to right");
    assert_eq!(panels.value("Matrix the ghost"), "1 0 0 1; 0 1 0 1; 0 0 1 0; 0 0 0 1");
    step_forward(&mut panels);
    assert_eq!(panels.value("Matrix the ghost"), panels.value("Matrix where both end"));
}

#[test]
fn the_stack_draws_the_figure_only_so_far() {
    let mut panels = lab("cart", "Stack");
    let solids = |panels: &mut Panels| panels.editor().render_scene().objects[0].solids();
    assert_eq!(solids(&mut panels), 3 + 10, "it opens where the selected wheel is drawn");
    panels.click("Restart");
    assert_eq!(panels.value("Matrix MODELVIEW"), "1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1");
    assert_eq!(panels.value("Matrix their product"), panels.value("Matrix PROJECTION"));
    panels.click("Step forward");
    assert_eq!(panels.value("Matrix MODELVIEW"), "-1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1");
    for expected in [1, 2, 3, 4] {
        panels.click("To next draw");
        assert_eq!(solids(&mut panels), expected);
    }
    assert!(panels.has("The stack: 3 saved"));
}

#[test]
fn a_translation_moves_a_point_and_not_a_vector() {
    let mut panels = lab("order", "Probe");
    panels.type_into("Probe x", "2");
    assert_eq!(panels.value("Probe in world"), "2.4142 2.4142 0 1");
    assert!(panels.has("Probe in pixel"));
    panels.click("Vector, w = 0");
    assert_eq!(panels.value("Probe in world"), "1.4142 1.4142 0 0");
}

#[test]
fn the_camera_tab_steps_the_view_matrix_in_a_second_view() {
    let mut panels = lab("order", "Camera");
    let camera = panels.editor().viewport.camera;
    panels.drag(panels.rect("Outside view").center(), vec2(50.0, 0.0), PointerButton::Primary);
    assert!(panels.editor().viewport.camera == camera && panels.editor().lab.camera_observer.theta < 10.0);
    for _ in 0..4 {
        step_forward(&mut panels);
    }
    assert_eq!(panels.value("Matrix the steps so far"), panels.value("Matrix view"));
    assert!(panels.editor().render_scene().view_from_world.determinant() < 0.0);
    panels.click("Flip x");
    assert!(panels.editor().render_scene().view_from_world.determinant() > 0.0);
    panels.click("Product tab");
    assert!(panels.interface().outside.is_none() && panels.editor().render_scene().view_from_world.determinant() < 0.0);
}

#[test]
fn the_projection_tab_shows_live_numbers_for_each_lens() {
    let mut panels = lab("order", "Projection");
    let camera = &mut panels.editor().viewport.camera;
    (camera.target, camera.theta, camera.phi, camera.distance) = (Default::default(), -90.0, 0.0, 5.0);
    (camera.near, camera.far) = (Some(2.0), Some(9.0));
    panels.type_into("Value of far f", "8");
    assert_eq!(panels.value("Matrix P"), "2 0 0 0; 0 2 0 0; 0 0 10 -16; 0 0 1 0");
    assert_eq!(panels.value("Similar triangles"), "y′ = n·y/z = 2 · 1 / 5 = 0.4");
    panels.click("Use P / n");
    assert_eq!(panels.value("Matrix P / n"), "1 0 0 0; 0 1 0 0; 0 0 5 -8; 0 0 0.5 0");
    panels.click("Use w = z/d");
    panels.type_into("Value of d", "5");
    assert_eq!(panels.value("Matrix w = z/d"), "1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0.2 0");
    panels.click("Use Orthographic");
    assert!(panels.editor().viewport.camera.orthographic && panels.has("Depth against z"));
}

const ARM: &str = "# Keep me.\n[[node]]\nname = \"arm\" # and me\nsteps = [{ translate = [1, 0, 0] }, { hinge = \"bend\", axis = \"z\" }]\n";

fn editing() -> (Panels, Folder) {
    let folder = Folder::with(&[("arm.toml", ARM)]);
    let mut panels = Panels::new(formats::open(&folder.path("arm.toml")).unwrap());
    panels.click("Build");
    (panels, folder)
}

#[test]
fn edits_are_undone_saved_and_there_on_reopening() {
    let (mut panels, folder) = editing();
    panels.type_into("step 1 translate 1", "3");
    let from = panels.rect("Move step 1").center();
    panels.drag(from, panels.rect("Move step 2").center() - from + vec2(30.0, 0.0), PointerButton::Primary);
    panels.type_into("Node name", "boom");
    panels.click("Add child");
    panels.click("Add shape");
    panels.click("sphere");
    panels.click("Add step");
    panels.click("scale");
    panels.click("Delete step 1");
    let final_text = panels.editor().asset().source.clone();
    for _ in 0..7 {
        panels.press(Modifiers::COMMAND, Key::Z);
    }
    assert!(panels.editor().asset().source.as_ref().unwrap().text == ARM && !panels.editor().file().is_unsaved());
    for _ in 0..7 {
        panels.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    }
    assert_eq!(panels.editor().asset().source, final_text);

    panels.press(Modifiers::COMMAND, Key::S);
    panels.serve();
    assert_mentions(&folder.text("arm.toml"), &["# Keep me.\n[[node]]\nname = \"boom\" # and me\n", "sphere"]);
    assert_near(
        place(&formats::open(&folder.path("arm.toml")).unwrap(), "node", None, &[("bend", 90.0)]),
        [0.0, 3.0, 0.0],
    );
    assert!(!panels.editor().file().is_unsaved());
}

#[test]
fn a_file_that_changes_reloads_with_the_pose_and_camera_kept_unless_it_is_broken() {
    let (mut panels, folder) = editing();
    panels.type_into("Value of bend", "30");
    panels.serve();
    let camera = panels.editor().viewport.camera;
    folder.write("arm.toml", ARM.replace("[{ translate", "[{ slide = \"first\", axis = \"x\" }, { translate"));
    panels.serve_until(|panels| panels.has("first"));
    assert_eq!((panels.joint("bend"), panels.editor().viewport.camera), (30.0, camera));

    folder.write("arm.toml", ARM.replace("hinge", "hinj"));
    panels.serve_until(|panels| panels.interface().notice.is_some());
    let Some(Notice::Failed(message)) = panels.interface().notice.clone() else { panic!("it should have failed") };
    assert_mentions(&message, &["arm.toml:4:", "hinj"]);
    assert!(panels.has("first"));

    // Saving now would lose what was typed in the other editor.
    panels.click("Add child");
    panels.click("Save rig");
    panels.serve();
    assert!(panels.has("Replace") && folder.text("arm.toml").contains("hinj"));
}

#[test]
fn closing_opening_and_reloading_all_ask_about_unsaved_edits() {
    let (mut panels, folder) = editing();
    panels.click("Add child");
    let other = folder.write("other.toml", ARM);
    for request in [Request::Quit, Request::OpenExample("cart"), Request::Chosen(Purpose::Open, other)] {
        panels.interface().requests.push(request);
        panels.serve_until(|panels| panels.has("Don't save"));
        panels.click("Cancel");
        assert!(!panels.serve() && panels.has("Node node"));
    }
    folder.write("arm.toml", ARM.replace("Keep", "Change"));
    panels.serve_until(|panels| panels.has("Reload"));
    panels.click("Keep mine");
    assert!(panels.has("Node node"));
    panels.click("Save rig");
    panels.serve();
    assert!(panels.has("Replace") && folder.text("arm.toml").contains("Change"));
    panels.click("Cancel");

    panels.interface().requests.push(Request::Quit);
    panels.serve();
    panels.click("Don't save");
    assert!(panels.serve());
}

#[test]
fn closing_asks_about_the_pose_of_a_file_that_was_left() {
    let mut panels = Panels::example("humanoid");
    panels.type_into("Value of waist", "20");
    panels.interface().requests.extend([Request::OpenExample("cart"), Request::Quit]);
    assert!(!panels.serve() && panels.has("Save your pose of humanoid?"));
}

#[test]
fn what_is_half_typed_is_kept_by_saving_and_by_choosing_another_node() {
    let (mut panels, folder) = editing();
    panels.start_typing("step 1 translate 1", "7");
    panels.press(Modifiers::COMMAND, Key::S);
    panels.serve();
    assert_mentions(&folder.text("arm.toml"), &["[7, 0, 0]"]);

    panels.start_typing("step 1 translate 1", "8");
    let save = egui::Event::Key {
        key: Key::S,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    panels.0.input_mut().events.extend([egui::Event::Text("9".into()), save]);
    panels.settle();
    panels.serve();
    assert_mentions(&folder.text("arm.toml"), &["[89, 0, 0]"]);

    panels.click("Add child");
    panels.start_typing("Node name", "tool");
    panels.click("Node arm");
    assert!(panels.has("Node tool") && panels.editor().selection.node == Some(0));
}

#[test]
fn opening_the_lab_keeps_a_wide_figure_in_view_and_leaves_a_close_up_alone() {
    let beam = || Panels::new(crate::support::rig("[[node]]\nname = 'beam'\nshapes = [{ box = [4, 0.1, 0.1] }]"));
    let mut panels = beam();
    panels.click("Lab");
    let view = panels.editor().view();
    for end in [-2.0, 2.0] {
        let pixel = view.pixel_from_clip(view.clip_from_world() * skelview::glam::dvec4(end, 0.0, 0.0, 1.0)).unwrap();
        assert!((0.0..view.size.x).contains(&pixel.x), "{pixel} in {}", view.size);
    }

    let mut panels = beam();
    panels.editor().viewport.zoom(3.0);
    let camera = panels.editor().viewport.camera;
    panels.click("Lab");
    assert_eq!(panels.editor().viewport.camera, camera);
}

#[test]
fn a_version_without_a_joint_keeps_its_pose_for_later_and_asks_about_its_keys() {
    let (mut panels, folder) = editing();
    panels.type_into("Value of bend", "30");
    panels.serve();
    folder.write("arm.toml", ARM.replace("bend", "flex"));
    panels.serve_until(|panels| panels.has("Reload"));
    panels.click("Reload");
    panels.serve_until(|panels| panels.editor().rig().find_joint("flex").is_some());
    folder.write("arm.toml", ARM);
    panels.serve_until(|panels| panels.editor().rig().find_joint("bend").is_some());
    assert_eq!(panels.joint("bend"), 30.0);

    panels.key(Key::K);
    folder.write("arm.toml", ARM.replace("bend", "flex"));
    panels.serve_until(|panels| panels.has("Reload"));
    folder.write("arm.toml", ARM);
    panels.serve_until(|panels| !panels.has("Reload"));
    assert_mentions(&panels.editor().asset().source.as_ref().unwrap().text, &["bend = 30"]);
}

#[test]
fn the_lab_gives_back_the_zoom_and_the_planes_that_it_took() {
    let mut panels = lab("pivot", "Product");
    panels.editor().viewport.zoom(2.0);
    let camera = panels.editor().viewport.camera;
    panels.click("Readings tab");
    assert_ne!(panels.editor().viewport.camera, camera);
    panels.click("Projection tab");
    assert_eq!(panels.editor().viewport.camera, camera);
    panels.type_into("Value of far f", "50");
    assert_eq!(panels.editor().viewport.camera.far, Some(50.0));
    panels.click("Viewer");
    assert_eq!(panels.editor().viewport.camera, camera);
}

#[test]
fn radians_reach_the_sliders() {
    let mut panels = lab("order", "Product");
    panels.click("Radians");
    panels.type_into("Value of angle", "0.5");
    crate::support::assert_close(panels.joint("angle"), 90.0 / std::f64::consts::PI);
    assert_eq!(panels.value("Value of angle"), "0.500");
}

#[test]
fn the_axes_of_a_file_in_centimetres_keep_three_digits() {
    let mut panels = Panels::new(crate::support::rig(
        "up = 'z'\nunit = 0.01\n[[node]]\nname = 'a'\nsteps = [{ rotate = 30, axis = 'z' }]",
    ));
    panels.click("Lab");
    assert_eq!(panels.value("Matrix world"), ".00866 -0.005 0 0; 0.005 .00866 0 0; 0 0 0.01 0; 0 0 0 1");
}

#[test]
fn undo_passes_over_a_reload_and_never_lets_a_save_replace_it_unasked() {
    let (mut panels, folder) = editing();
    panels.click("Add child");
    panels.click("Save rig");
    panels.serve();
    for value in ["10", "30"] {
        panels.type_into("Value of bend", value);
    }
    folder.write("arm.toml", folder.text("arm.toml") + "\n[[node]]\nname = 'theirs'\n");
    panels.serve_until(|panels| panels.has("Node theirs"));
    panels.press(Modifiers::COMMAND, Key::Z);
    assert!(panels.joint("bend") == 10.0 && panels.has("Node theirs") && !panels.editor().file().has_unsaved_rig());

    // Further back is an edit of the rig as it was.
    for _ in 0..2 {
        panels.press(Modifiers::COMMAND, Key::Z);
    }
    panels.click("Save rig");
    panels.serve();
    assert!(panels.has("Replace") && folder.text("arm.toml").contains("theirs"));
}
