//! Unsaved work after a crash.

use egui::Key;
use skelview::formats::RigEdit;
use skelview::ui::{Notice, Request};

use crate::reach::PLANAR;
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

fn start(folder: &Folder, asset: skelview::rig::Asset) -> Panels {
    let mut panels = Panels::new(asset);
    panels.recover_in(folder.path("state"));
    panels
}

fn next_start(folder: &Folder) -> Panels {
    start(folder, skelview::formats::example("humanoid").unwrap())
}

/// A key, a pose on top of it, and a renamed node.
fn at_work(folder: &Folder) -> Panels {
    folder.write("arm.toml", PLANAR);
    let mut panels = start(folder, open(folder, "arm.toml"));
    panels.type_into("Value of elbow", "70");
    panels.key(Key::K);
    panels.type_into("Value of shoulder", "25");
    panels.editor().edit_rig(2, &RigEdit::Rename("claw".into())).unwrap();
    panels.settle();
    panels.serve();
    panels
}

#[test]
fn work_is_offered_back_after_a_crash_until_it_is_saved_or_let_go() {
    let folder = Folder::new();
    let running = at_work(&folder);
    assert!(!next_start(&folder).has("Restore"), "the work of a window that is still open is its own");
    drop(running);
    next_start(&folder).click("Ask next time");

    for is_last in [false, true] {
        let mut panels = next_start(&folder);
        panels.click("Restore");
        panels.serve_until(|panels| panels.has("Node claw"));
        assert_eq!([panels.joint("elbow"), panels.joint("shoulder")], [70.0, 25.0]);
        assert!(panels.editor().file().has_unsaved_rig() && panels.editor().file().keyframes().is_some());
        if is_last {
            panels.interface().requests.push(Request::AbandonThen(Request::Quit.into()));
            assert!(panels.serve());
        }
    }
    assert!(!next_start(&folder).has("Restore"));
    assert_eq!(folder.text("arm.toml"), PLANAR);
}

#[test]
fn an_edited_rig_comes_back_even_if_its_file_has_gone() {
    let folder = Folder::new();
    drop(at_work(&folder));
    std::fs::remove_file(folder.path("arm.toml")).unwrap();
    let mut panels = next_start(&folder);
    panels.click("Restore");
    panels.serve_until(|panels| panels.has("Node claw"));
    assert!(panels.editor().file().has_unsaved_rig());
}

#[test]
fn work_that_cannot_be_restored_is_kept() {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let mut panels = start(&folder, open(&folder, "leg.bvh"));
    panels.editor().set_joint(4, 33.0);
    panels.settle();
    panels.serve();
    drop(panels);
    std::fs::remove_file(folder.path("leg.bvh")).unwrap();
    let mut panels = next_start(&folder);
    panels.click("Restore");
    panels.serve_until(
        |panels| matches!(&panels.interface().notice, Some(Notice::Failed(text)) if text.contains("still in")),
    );
    drop(panels);

    let mut panels = next_start(&folder);
    panels.click("Discard");
    panels.serve();
    drop(panels);
    assert!(!next_start(&folder).has("Restore"));
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_work() {
    let folder = Folder::with(&[("state", "a file where the folder should be")]);
    let mut panels = next_start(&folder);
    panels.type_into("Value of bow", "30");
    panels.serve();
    assert!(matches!(panels.interface().notice.take(), Some(Notice::Failed(text)) if text.contains("no copy")));
    panels.interface().requests.push(Request::Chosen(skelview::ui::Purpose::SavePose, folder.path("state/pose.toml")));
    panels.serve();
    assert!(matches!(panels.interface().notice, Some(Notice::Failed(_))) && panels.editor().file().is_unsaved());
}
