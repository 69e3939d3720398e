//! The ruler: zooming, panning and the loop range.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, vec2};
use skelview::output::Frames;
use skelview::ui::ExportChoice;

use crate::support::panels::Panels;
use crate::support::*;

/// Frames 0 to 100, at ten a second.
fn counting() -> Panels {
    let rows: Vec<String> = (0..=100).map(|frame| frame.to_string()).collect();
    let text = format!(
        "HIERARCHY\nROOT arm\n{{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\nEnd Site\n{{\nOFFSET 2 0 0\n}}\n}}\n\
         MOTION\nFrames: 101\nFrame Time: 0.1\n{}\n",
        rows.join("\n")
    );
    Panels::new(read("arm.bvh", text))
}

/// A share of the way along the ruler.
fn along(panels: &Panels, share: f32) -> Pos2 {
    panels.rect("Timeline").shrink2(vec2(8.0, 0.0)).lerp_inside([share, 0.3])
}

fn frame_under(panels: &mut Panels, share: f32) -> usize {
    panels.drag(along(panels, share), Vec2::ZERO, PointerButton::Primary);
    panels.editor().frame()
}

#[test]
fn a_click_on_the_ruler_at_rest_chooses_no_clip() {
    let mut panels = Panels::example("humanoid");
    panels.type_into("Value of waist", "25");
    frame_under(&mut panels, 0.5);
    assert_eq!((panels.editor().figure().clip_index(), panels.joint("waist")), (None, 25.0));
}

#[test]
fn the_ruler_zooms_about_the_pointer_pans_and_follows_the_playhead() {
    let mut panels = counting();
    assert_eq!(frame_under(&mut panels, 0.4), 40);
    panels.0.hover_at(along(&panels, 0.4));
    panels.0.event(Event::Zoom(5.0));
    panels.settle();
    assert_eq!([0.0, 0.4, 1.0].map(|share| frame_under(&mut panels, share)), [32, 40, 52]);

    panels.drag(along(&panels, 0.75), along(&panels, 0.25) - along(&panels, 0.75), PointerButton::Middle);
    assert_eq!(frame_under(&mut panels, 0.0), 42);
    panels.key(Key::End);
    assert_eq!(frame_under(&mut panels, 0.0), 80);

    panels.0.hover_at(along(&panels, 0.5));
    let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
    panels.0.event(Event::MouseWheel {
        unit,
        delta: vec2(0.0, -2000.0),
        phase,
        modifiers: Modifiers::NONE,
        source: egui::MouseWheelSource::Unknown,
    });
    panels.0.run_steps(20);
    assert_eq!([0.0, 1.0].map(|share| frame_under(&mut panels, share)), [0, 100]);
}

#[test]
fn the_loop_range_is_what_plays_and_what_films_and_exports_take() {
    let mut panels = counting();
    for (share, key) in [(0.2, Key::I), (0.5, Key::O)] {
        frame_under(&mut panels, share);
        panels.key(key);
    }
    panels.key(Key::Space);
    panels.advance(3.5);
    assert_eq!(panels.editor().frame(), 25, "35 frames into a loop of 30");
    for extension in ["gif", "bvh"] {
        let request = ExportChoice::new(panels.editor(), extension).request(panels.editor());
        assert_eq!(request.frames, Frames::Range { first: 20, end: Some(51) });
    }

    let a_tenth = along(&panels, 0.1) - along(&panels, 0.0);
    panels.drag(along(&panels, 0.5), a_tenth, PointerButton::Primary);
    assert_eq!(panels.editor().playback.range, Some([20, 60]));
    panels.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    panels.drag(along(&panels, 0.9), -a_tenth, PointerButton::Primary);
    panels.0.event(Event::ModifiersChanged(Modifiers::NONE));
    assert_eq!(panels.editor().playback.range, Some([80, 90]));
    panels.click("Clear the loop range");
    assert_eq!(ExportChoice::new(panels.editor(), "gif").request(panels.editor()).frames, Frames::All);
}

#[test]
fn the_transport_does_not_overlap_in_a_small_window() {
    let mut panels = Panels::example("humanoid");
    panels.key(Key::K);
    panels.0.set_size(vec2(640.0, 420.0));
    panels.settle();
    assert!(panels.rect("Frame number").right() < panels.rect("Playback options").left());
    assert!(panels.rect("Playback options").right() <= 640.0);
}
