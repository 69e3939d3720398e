//! The real binary on a machine whose best adapter is faulty. That is a stand-in, and OpenGL is the one that works.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::process::Command;

use egui::{Rect, vec2};
use skelview::ui::{GraphicsInUse, Notice};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::picture::differing;
use crate::support::x11::Window;
use crate::support::{assert_mentions, wait_for};

/// A folder that holds the stand-in's driver.
fn machine() -> Folder {
    let folder = Folder::with(&[("card.rs", include_str!("../drivers/faulty_card.rs"))]);
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings", "card.rs"]).current_dir(folder.path(""));
    assert!(rustc.status().unwrap().success());
    let driver = serde_json::json!({ "library_path": folder.path("libcard.so"), "api_version": "1.1.0" });
    folder.write("card.json", serde_json::json!({ "file_format_version": "1.0.0", "ICD": driver }).to_string());
    folder
}

fn command(folder: &Folder, arguments: &str, fault: &str, backends: &str) -> Command {
    let mut command = folder.command(arguments);
    command.env("VK_ICD_FILENAMES", folder.path("card.json")).env("CARD_FAULT", fault).env("WGPU_BACKEND", backends);
    command.env_remove("WGPU_ADAPTER_NAME");
    command
}

#[test]
fn a_card_that_gives_no_device_is_passed_over_for_a_picture() {
    let folder = machine();
    let adapter = |fault: &str| {
        let output = command(&folder, "bench --example humanoid --size 16x16 --json", fault, "vulkan,gl").output();
        serde_json::from_slice::<serde_json::Value>(&output.unwrap().stdout).unwrap()["adapter"].to_string()
    };
    assert_mentions(&adapter("none"), &["Faulty card"]);
    assert!(!adapter("device").contains("Faulty card"));
}

#[test]
fn the_window_moves_on_from_a_card_that_cannot_present() {
    let mut folder = machine();
    let middle = Rect::from_center_size(Panels::example("humanoid").rect("Viewport").center(), vec2(300.0, 300.0));
    let mut pictures = Vec::new();
    for fault in ["none", "swapchain", "frames"] {
        let command = command(&folder, "--example humanoid", fault, "vulkan,gl");
        let window = Window::start(folder, command).once_drawn();
        pictures.push(window.screenshot(middle));
        folder = window.close();
    }
    assert!(differing(&pictures[0], &image::RgbaImage::from_pixel(300, 300, [0, 0, 0, 255].into()), 100) > 5000);
    for picture in &pictures[1..] {
        assert!(differing(&pictures[0], picture, 40) < 1000, "each adapter should show the same figure");
    }
}

#[test]
fn with_no_adapter_left_the_window_ends_and_says_why() {
    let folder = machine();
    let mut command = command(&folder, "", "swapchain", "vulkan");
    command.stderr(File::create(folder.path("said")).unwrap());
    let mut window = Window::start(folder, command);
    assert!(!wait_for("the window to close", || window.has_ended_well()));
    assert_mentions(&window.folder.text("said"), &["no graphics adapter works", "Faulty card (Vulkan): ", "swapchain"]);
}

#[test]
fn help_names_the_adapter_and_only_a_fallback_gives_notice() {
    let mut panels = Panels::example("humanoid");
    let mut graphics = GraphicsInUse { adapter: "Small (Vulkan)".into(), ..Default::default() };
    panels.interface().set_graphics(graphics.clone());
    assert_eq!(panels.interface().notice, None);

    graphics.passed_over.push("Big (Vulkan): too old".into());
    panels.interface().set_graphics(graphics);
    let text = "Drawing with Small (Vulkan), in place of Big (Vulkan): too old.";
    assert_eq!(panels.interface().notice, Some(Notice::Done(text.into())));
    panels.click("Help");
    assert!(panels.rect("Drawing with Small (Vulkan)").top() < panels.rect("Passed over Big (Vulkan): too old").top());
}
