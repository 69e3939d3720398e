//! Contrast, names for a screen reader, and the size of the interface.

use egui::accesskit::Role;
use egui::{Color32, Key, Modifiers, Pos2, Shape};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::panels::Panels;

/// The viewer, each tab of the lab, and the builder.
fn for_each_screen(is_light: bool, mut check: impl FnMut(&mut Panels, &str)) {
    let mut panels = Panels::example("humanoid");
    panels.interface().preferences.is_light = is_light;
    panels.click("Node larm/lowerarm");
    panels.type_into("Value of larm/elbow", "20");
    check(&mut panels, "Viewer");
    panels.key(Key::K);
    panels.click("Curves");
    check(&mut panels, "Keys");
    panels.click("Lab");
    let labels = panels.0.query_all_by_label_contains(" tab").filter_map(|node| node.accesskit_node().label());
    let tabs: Vec<String> = labels.filter(|label| label.ends_with(" tab")).collect();
    assert!(tabs.len() >= 6);
    for name in tabs.iter().map(String::as_str).chain(["Build"]) {
        panels.click(name);
        check(&mut panels, name);
    }
}

/// As WCAG 2 defines it.
fn contrast(a: Color32, b: Color32) -> f64 {
    let luminance = |color: Color32| {
        let [r, g, b] = [color.r(), color.g(), color.b()].map(|byte| {
            let value = f64::from(byte) / 255.0;
            if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
        });
        0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
    };
    luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
}

fn flatten<'a>(shape: &'a Shape, clip: egui::Rect, all: &mut Vec<(&'a Shape, egui::Rect)>) {
    if let Shape::Vec(shapes) = shape {
        for inner in shapes {
            flatten(inner, clip, all);
        }
    } else {
        all.push((shape, clip));
    }
}

/// The colour that these shapes leave at a place.
fn ground_at(place: Pos2, shapes: &[(&Shape, egui::Rect)], mut ground: Color32) -> Color32 {
    for (shape, clip) in shapes {
        match shape {
            _ if !clip.contains(place) => {}
            Shape::Rect(own) if own.rect.contains(place) => ground = ground.blend(own.fill),
            Shape::Circle(own) if own.center.distance(place) < own.radius => ground = ground.blend(own.fill),
            _ => {}
        }
    }
    ground
}

#[test]
fn all_text_has_a_contrast_of_four_and_a_half_in_both_themes() {
    let (mut faults, mut checked) = (std::collections::BTreeSet::new(), 0);
    for (is_light, backdrop) in [(false, Color32::from_rgb(38, 41, 48)), (true, Color32::from_rgb(229, 232, 237))] {
        for_each_screen(is_light, |panels, screen| {
            let is_disabled = |node: &egui_kittest::kittest::AccessKitNode| node.is_disabled();
            let disabled: Vec<egui::Rect> = panels.0.query_all_by(is_disabled).map(|node| node.rect()).collect();
            let mut shapes = Vec::new();
            for clipped in &panels.0.output().shapes {
                flatten(&clipped.shape, clipped.clip_rect, &mut shapes);
            }
            for (index, (shape, clip)) in shapes.iter().enumerate() {
                let Shape::Text(text) = shape else { continue };
                let place = text.visual_bounding_rect().center();
                if !clip.contains(place)
                    || text.opacity_factor == 0.0
                    || disabled.iter().any(|rect| rect.contains(place))
                {
                    continue;
                }
                // Text over the picture is drawn twice, first as its own shadow.
                if matches!(shapes.get(index + 1), Some((Shape::Text(next), _)) if next.pos.distance(text.pos) < 2.0) {
                    continue;
                }
                let ground = ground_at(place, &shapes[..index], backdrop);
                for section in &text.galley.job.sections {
                    let own = section.format.color;
                    let ink = text.override_text_color.unwrap_or(if own == Color32::PLACEHOLDER {
                        text.fallback_color
                    } else {
                        own
                    });
                    let ratio = contrast(ground.blend(ink.gamma_multiply(text.opacity_factor)), ground);
                    checked += 1;
                    if ratio < 4.5 {
                        faults.insert(format!("{screen}, light {is_light}: {:?} has {ratio:.1}", text.galley.text()));
                    }
                }
            }
        });
    }
    assert!(checked > 1000 && faults.is_empty(), "{checked} texts: {faults:#?}");
}

#[test]
fn every_control_has_a_name() {
    for_each_screen(false, |panels, screen| {
        let roles = [Role::Button, Role::Slider, Role::SpinButton, Role::TextInput, Role::ComboBox, Role::CheckBox];
        let controls: Vec<_> = panels.0.query_all_by(|node| roles.contains(&node.role())).collect();
        let is_unnamed =
            |node: &&egui_kittest::Node| node.accesskit_node().label().is_none_or(|label| label.is_empty());
        let unnamed: Vec<_> =
            controls.iter().filter(is_unnamed).map(|node| (node.accesskit_node().role(), node.rect())).collect();
        assert!(controls.len() > 20 && unnamed.is_empty(), "{screen}: {unnamed:?}");
    });
}

#[test]
fn the_interface_is_scaled_from_the_menu_or_the_keys_and_that_is_stored() {
    let mut panels = Panels::example("humanoid");
    panels.press(Modifiers::COMMAND, Key::Plus);
    panels.press(Modifiers::COMMAND, Key::Plus);
    assert_eq!(panels.0.ctx.zoom_factor(), 1.25);
    assert_eq!(serde_json::to_value(&panels.interface().preferences).unwrap()["scale"], 125);
    panels.press(Modifiers::COMMAND, Key::Num0);
    for label in ["View", "Interface size", "150%"] {
        panels.click(label);
    }
    assert_eq!(panels.0.ctx.zoom_factor(), 1.5);
}
