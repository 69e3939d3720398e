//! The joints' sliders, by mouse and by keyboard.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::support::panels::Panels;

const DOOR: &str = "[[node]]\nname = 'door'\nshapes = [{ box = [1, 2, 0.1] }]\n\
    steps = [{ hinge = 'swing', axis = 'y', min = -20, max = 100, value = 10 }, { slide = 'lift', axis = 'y', min = 0, max = 2 }]";

/// With the degrees in a point of the slider `swing`, whose handle stops 5.5 points short of each end.
fn door() -> (Panels, f64) {
    let mut panels = Panels::new(skelview::formats::read("door.toml".as_ref(), DOOR.as_bytes()).unwrap());
    panels.settle();
    let degrees = 120.0 / f64::from(panels.rect("swing").width() - 11.0);
    (panels, degrees)
}

#[test]
fn a_slider_fills_its_panel_on_the_right_in_the_viewer_and_in_the_lab() {
    let (mut panels, _) = door();
    for _ in 0..2 {
        let (slider, search) = (panels.rect("swing"), panels.rect("Search joints"));
        assert!(slider.width() > search.width() - 12.0 && slider.width() > 270.0, "{slider:?}");
        assert!(slider.left() > panels.rect("Viewport").right());
        panels.key(Key::L);
    }
}

#[test]
fn a_drag_follows_the_pointer_and_shift_makes_it_ten_times_finer() {
    let (mut panels, degrees) = door();
    let middle = panels.rect("swing").center();
    panels.drag(middle, vec2(50.0, 0.0), PointerButton::Primary);
    let coarse = panels.joint("swing");
    assert!((coarse - (40.0 + 50.0 * degrees)).abs() <= degrees / 2.0, "{coarse}");

    panels.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    panels.drag(middle, vec2(-100.0, 0.0), PointerButton::Primary);
    let fine = panels.joint("swing");
    assert!((fine - (coarse - 10.0 * degrees)).abs() <= degrees / 20.0, "{fine}");
}

#[test]
fn a_press_on_the_handle_changes_nothing_and_a_drag_finds_the_rest_value() {
    let (mut panels, degrees) = door();
    let rest = panels.rect("swing").center() - vec2((30.0 / degrees) as f32, 0.0);
    panels.drag(rest + vec2(3.0, 0.0), vec2(0.0, 0.0), PointerButton::Primary);
    assert!(panels.editor().figure().edits().is_empty());
    panels.drag(rest + vec2(60.0, 0.0), vec2(-59.0, 0.0), PointerButton::Primary);
    assert_eq!(panels.editor().figure().edits()[&0], 10.0);
}

#[test]
fn j_and_the_arrow_keys_reach_and_move_every_slider() {
    let (mut panels, _) = door();
    for key in [Key::J, Key::ArrowRight, Key::ArrowRight, Key::PageUp] {
        panels.key(key);
    }
    panels.press(Modifiers::SHIFT, Key::ArrowLeft);
    assert!((panels.joint("swing") - 21.9).abs() < 1e-9);
    for key in [Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight] {
        panels.key(key);
    }
    assert!((panels.joint("lift") - 0.01).abs() < 1e-9, "it stops at its limit of 0, and then takes one step");

    let mut panels = Panels::example("humanoid");
    panels.key(Key::J);
    for _ in 0..60 {
        panels.key(Key::ArrowDown);
    }
    panels.key(Key::ArrowRight);
    let last = panels.editor().rig().joints().len() - 1;
    assert_eq!(Vec::from_iter(panels.editor().figure().edits().keys().copied()), [last]);
    let name = panels.editor().rig().joints()[last].name.clone();
    assert!(panels.rect(&name).bottom() < panels.rect("Camera theta θ").top(), "it has scrolled into view");
}

#[test]
fn pointing_at_a_slider_shows_its_joint_on_the_figure() {
    let (mut panels, _) = door();
    assert!(panels.editor().pointed_control().is_none());
    let place = panels.rect("swing").center();
    panels.0.hover_at(place);
    panels.settle();
    let control = panels.editor().pointed_control().unwrap();
    // The file's y is the world's z.
    assert!(control.handle.is_turn && control.handle.direction().abs_diff_eq(skelview::glam::DVec3::Z, 1e-9));
    assert_eq!((control.value, control.limits), (10.0, [Some(-20.0), Some(100.0)]));
}
