//! The real binary in a real window. The panels' harness says where things are in it.
#![cfg(target_os = "linux")]

use egui::{Rect, vec2};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::picture::differing;
use crate::support::wait_for;
use crate::support::x11::Window;
use crate::support::{LEG_ROWS, assert_mentions, leg_bvh};

#[test]
fn a_slider_drag_poses_the_arm_and_a_viewport_drag_orbits() {
    let mut layout = Panels::example("humanoid");
    let fold = layout.rect("Fold the sliders of body").center();
    layout.click("Fold the sliders of body");
    let (viewport, slider, theta) =
        (layout.rect("Viewport"), layout.rect("larm/shoulder.z"), layout.rect("Camera theta θ"));
    let beside_shoulder = Rect::from_min_size(viewport.center() + vec2(100.0, -230.0), vec2(160.0, 130.0));
    let floor_and_triad = Rect::from_min_size(viewport.left_bottom() - vec2(0.0, 150.0), vec2(200.0, 150.0));
    let window = Window::open(Folder::new(), "--example humanoid");
    window.act(&format!("mousemove {} {} click 1", fold.x.round(), fold.y.round()));
    let look = || [beside_shoulder, floor_and_triad, theta].map(|rect| window.screenshot(rect));
    let before = look();

    window.drag(slider.left_center() + vec2(20.0, 0.0), slider.center() + vec2(25.0, 0.0));
    let posed = look();
    assert!(differing(&before[0], &posed[0], 40) > 1000, "the arm should have risen into view");
    assert_eq!(differing(&before[1], &posed[1], 0), 0, "the camera should not have moved");
    assert_eq!(differing(&before[2], &posed[2], 0), 0, "theta should not have changed");

    // A drag that leaves its slider still belongs to it.
    window.drag(slider.center(), viewport.center());
    assert_eq!(differing(&before[1], &look()[1], 0), 0, "the camera should not have moved");
    window.act("key ctrl+z");

    window.drag(viewport.center() - vec2(250.0, 0.0), viewport.center() - vec2(100.0, 20.0));
    let orbited = look();
    assert!(differing(&before[1], &orbited[1], 8) > 500, "the floor and the triad should have turned");
    assert!(differing(&before[2], &orbited[2], 8) > 20, "the theta slider should have followed");

    window.act("key ctrl+s");
    window.answer_with_path("raised.toml");
    let saved = window.folder.json("pose --example humanoid --pose raised.toml");
    assert!((70.0..110.0).contains(&saved["joints"]["larm/shoulder.z"].as_f64().unwrap()), "{}", saved["joints"]);
    assert_eq!(window.folder.text("raised.toml").matches('=').count(), 3, "a version, its rig and one joint");
}

#[test]
fn the_window_survives_resizing_hiding_and_a_bad_file_and_then_plays_a_good_one() {
    let folder = Folder::with(&[("bad.bvh", "HIERARCHY\nROOT"), ("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let mut window = Window::open(folder, "");
    let (id, middle) = (window.id.clone(), Rect::from_min_size([300.0, 80.0].into(), vec2(600.0, 500.0)));
    let before = window.screenshot(middle);
    for action in
        ["windowsize ID 1 1", "windowsize ID 333 777", "windowunmap ID", "windowmap ID", "windowsize ID 1280 720"]
    {
        window.act(&action.replace("ID", &id));
    }
    window.act(&format!("windowfocus --sync {id}"));
    assert_eq!(window.has_ended_well(), None);
    assert!(differing(&before, &window.screenshot(middle), 8) < 100, "it should look as it did");

    window.act("key ctrl+o");
    window.answer_with_path("bad.bvh");
    assert_mentions(&window.title(), &["humanoid"]);
    window.act("key ctrl+o");
    window.act("type leg.bvh");
    window.xdotool("key Return");
    wait_for("the new title", || window.title().contains("leg.bvh").then_some(()));
    for _ in 0..2 {
        let frame = window.screenshot(middle);
        wait_for("the leg to move", || (differing(&frame, &window.screenshot(middle), 30) > 200).then_some(()));
    }
    window.xdotool("key ctrl+q");
    assert!(wait_for("the window to close", || window.has_ended_well()));
}

#[test]
fn a_hand_is_picked_and_dragged_and_the_drag_is_undone() {
    let mut layout = Panels::example("humanoid");
    let hand = crate::hand::on_screen(&mut layout, "larm/hand", crate::hand::PALM);
    let (goal, viewport) = (hand + vec2(110.0, -160.0), layout.rect("Viewport"));
    let window = Window::open(Folder::new(), "");
    let look = |place| {
        window.act(&format!("mousemove {} {}", viewport.left() + 20.0, viewport.center().y.round()));
        window.screenshot(Rect::from_center_size(place, vec2(24.0, 24.0)))
    };
    let (at_rest, empty) = (look(hand), look(goal));
    window.act(&format!("mousemove {} {} click 1", hand.x.round(), hand.y.round()));
    assert!(differing(&at_rest, &look(hand), 40) > 100, "the hand should be highlighted");
    window.act("key Escape");

    window.drag(hand, goal);
    window.act("key Escape");
    assert!(differing(&empty, &look(goal), 40) > 100, "the hand should have followed the pointer");
    assert_mentions(&window.title(), &["humanoid*"]);
    window.act("key ctrl+z");
    assert_eq!([differing(&empty, &look(goal), 4), differing(&at_rest, &look(hand), 4)], [0, 0]);
    assert!(!window.title().contains('*'));
}

#[test]
fn the_window_remembers_its_size_theme_layout_and_recent_files() {
    let mut layout = Panels::example("humanoid");
    let (view, corner) = (layout.rect("View").center(), Rect::from_min_size([2.0, 300.0].into(), vec2(4.0, 4.0)));
    layout.click("View");
    let mut window = Window::open(Folder::with(&[("arm.toml", crate::reach::PLANAR)]), "arm.toml");
    for item in ["Light", "Right panel"].map(|label| layout.rect(label).center()) {
        for place in [view, item] {
            window.act(&format!("mousemove {} {} click 1", place.x.round(), place.y.round()));
        }
    }
    window.act(&format!("windowsize {} 1000 600", window.id));
    window.xdotool("key ctrl+q");
    assert!(wait_for("the window to close", || window.has_ended_well()));

    let window = Window::open(window.close(), "");
    assert_mentions(&window.xdotool(&format!("getwindowgeometry {}", window.id)), &["1000x600"]);
    assert!(window.screenshot(corner).get_pixel(0, 0)[0] > 200, "the panels should be light");
    let kept: skelview::ui::Preferences = serde_json::from_str(&window.folder.text("skelview/window.json")).unwrap();
    assert_eq!((kept.panels_shown, kept.recent), ([true, false, true], vec![window.folder.path("arm.toml")]));
}
