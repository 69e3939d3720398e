//! Saving never loses what is on disk, and the window follows what changes there.

use egui::Key;
use skelview::formats::{self, RigEdit};
use skelview::ui::{Purpose, Request};

use crate::reach::PLANAR;
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

const POSE: &str =
    "# Reaching for the cup\n[joints]\n# The arm\nshoulder = \"30deg\" # level\nelbow = 10  # a bit more\n";
const KEYS: &str = "# A wave\n[[clip]]\nname = \"wave\" # short\n\n# Start\n[[clip.key]]\ntime = 0\njoints = { elbow = 0 } # straight\n\n\
                    # Top\n[[clip.key]]\ntime = 1\njoints = { elbow = \"90deg\" }\n";

/// The arm, with one more file dropped on it.
fn arm_with(name: &str, text: &str) -> (Folder, Panels) {
    let folder = Folder::with(&[("arm.toml", PLANAR), (name, text)]);
    let mut panels = Panels::new(open(&folder, "arm.toml"));
    panels.request(Request::Chosen(Purpose::Open, folder.path(name)));
    panels.serve_until(|panels| panels.interface().loading.is_none());
    panels.editor().playback.playing = false;
    (folder, panels)
}

#[test]
fn saving_a_pose_changes_only_its_values() {
    let (folder, mut panels) = arm_with("pose.toml", &POSE.replace('\n', "\r\n"));
    panels.type_into("Value of elbow", "45");
    panels.request(Request::Save);
    assert_eq!(folder.text("pose.toml"), POSE.replace("= 10 ", "= 45.0 ").replace('\n', "\r\n"));

    panels.editor().edit(|file| file.reset_joint(0));
    panels.request(Request::Save);
    assert_mentions(&folder.text("pose.toml"), &["# Reaching for the cup", "# The arm", "# level", "# a bit more"]);
    assert_eq!(folder.json("pose arm.toml pose.toml")["joints"], serde_json::json!({ "shoulder": 0.0, "elbow": 45.0 }));
}

#[test]
fn saving_keys_changes_only_the_keys_that_differ() {
    let (folder, mut panels) = arm_with("keys.toml", KEYS);
    panels.editor().go_to_frame(30);
    let time = panels.editor().playback.time;
    panels.editor().edit(|file| file.move_key(time, 1.5)).unwrap();
    panels.request(Request::Save);
    assert_eq!(folder.text("keys.toml"), KEYS.replace("time = 1\n", "time = 1.5\n"));

    panels.editor().go_to_frame(15);
    panels.type_into("Value of elbow", "70");
    panels.key(Key::K);
    panels.request(Request::Save);
    let text = folder.text("keys.toml");
    assert_mentions(
        &text,
        &["# A wave\n[[clip]]", "{ elbow = 0 } # straight", "# Top\n[[clip.key]]\ntime = 1.5", "\"90deg\""],
    );
    assert!(text.find("time = 0.5") < text.find("# Top"), "{text}");
    assert_eq!(folder.json("pose arm.toml keys.toml --time 0.5")["joints"]["elbow"], 70.0);
    assert!(!panels.editor().file().is_unsaved());
}

#[test]
fn saving_asks_before_it_replaces_a_pose_or_keys_that_have_changed_on_disk() {
    for (name, text, keys_it) in [("pose.toml", POSE, false), ("keys.toml", KEYS, true)] {
        let (folder, mut panels) = arm_with(name, text);
        panels.type_into("Value of elbow", "45");
        if keys_it {
            panels.key(Key::K);
        }
        let theirs = format!("# Theirs\n{text}");
        folder.write(name, &theirs);
        if keys_it {
            panels.serve_until(|panels| panels.has("Keep mine"));
            panels.click("Keep mine");
        }
        panels.request(Request::Save);
        assert!(panels.shows("has changed on disk") && folder.text(name) == theirs);
        panels.click("Replace");
        panels.serve();
        assert_mentions(&folder.text(name), &["# Theirs", "45.0"]);
    }
}

#[test]
fn saving_recovered_work_asks_only_if_the_rig_has_changed_since() {
    for has_changed in [false, true] {
        let folder = Folder::with(&[("arm.toml", PLANAR)]);
        let mut panels = Panels::new(open(&folder, "arm.toml"));
        panels.recover_in(folder.path("state"));
        panels.editor().edit_rig(2, &RigEdit::Rename("claw".into())).unwrap();
        panels.settle();
        panels.serve();
        drop(panels);
        if has_changed {
            folder.write("arm.toml", format!("# Newer\n{PLANAR}"));
        }
        let mut panels = Panels::example("humanoid");
        panels.recover_in(folder.path("state"));
        panels.click("Restore");
        panels.serve_until(|panels| panels.has("Node claw"));
        panels.request(Request::Save);
        assert_eq!([panels.has("Replace"), !folder.text("arm.toml").contains("claw")], [has_changed; 2]);
    }
}

#[test]
fn work_kept_by_the_first_release_is_restored() {
    let folder = Folder::with(&[("arm.toml", PLANAR)]);
    let work = serde_json::json!([{
        "path": folder.path("arm.toml"), "is_example": false, "arguments": {}, "packages": {}, "motion_files": [],
        "rig": format!("# Mine\n{PLANAR}"), "pose": POSE, "clips": KEYS, "moment": ["wave", 0.5],
    }]);
    folder.write("state/old/work.json", work.to_string());
    let mut panels = Panels::example("humanoid");
    panels.recover_in(folder.path("state"));
    panels.click("Restore");
    panels.serve_until(|panels| panels.editor().file().has_unsaved_rig());
    assert!(panels.editor().file().has_unsaved_clips() && panels.joint("shoulder") == 30.0);
    panels.request(Request::Save);
    assert!(panels.has("Replace"), "what that rig was made from is not known");
}

#[test]
fn unsaved_work_outlasts_the_undo_history() {
    let folder = Folder::with(&[("a.toml", PLANAR)]);
    let mut panels = Panels::new(open(&folder, "a.toml"));
    let editor = panels.editor();
    editor.set_joint(1, 33.0);
    let humanoid = skelview::editor::OpenFile::of_asset(formats::example("humanoid").unwrap());
    editor.edit_workspace(|workspace| workspace.replace(skelview::editor::OpenDocument::of(humanoid)));
    for step in 1..=600 {
        editor.set_joint(0, step.into());
        editor.end_gesture();
    }
    assert_mentions(&editor.workspace().unsaved_work()[0].pose, &["elbow = 33.0"]);
    editor.edit(|file| file.abandon_work());
    assert!(editor.edit_workspace(|workspace| workspace.return_to_unsaved_work()));
    assert_eq!((editor.workspace().open.title(), editor.figure().edits()[&1]), ("a.toml".into(), 33.0));
}

#[test]
fn a_motion_file_is_read_again_and_undo_passes_over_that() {
    let (folder, mut panels) = arm_with("m.csv", "time,elbow\n0,10\n1,20\n");
    panels.editor().playback.time = 1.0;
    panels.type_into("Value of shoulder", "5");
    folder.write("m.csv", "time,elbow\n0,10\n1,80\n2,0\n");
    panels.serve_until(|panels| panels.joint("elbow") == 80.0);
    assert_eq!((panels.joint("shoulder"), panels.editor().asset().clips.len()), (5.0, 1));
    panels.editor().edit_workspace(|workspace| workspace.undo());
    panels.settle();
    assert_eq!([panels.joint("shoulder"), panels.joint("elbow")], [0.0, 80.0]);
}

#[test]
fn a_keys_file_is_read_again_also_after_the_window_has_saved_it() {
    let (folder, mut panels) = arm_with("keys.toml", KEYS);
    for (value, next) in [("11", 12.0), ("21", 22.0)] {
        panels.editor().go_to_frame(0);
        panels.type_into("Value of elbow", value);
        panels.key(Key::K);
        panels.request(Request::Save);
        folder.write("keys.toml", folder.text("keys.toml").replace(&format!("{value}.0"), &next.to_string()));
        panels.serve_until(|panels| panels.joint("elbow") == next);
        assert!(!panels.editor().file().is_unsaved() && panels.editor().asset().clips.len() == 1);
    }
}

#[test]
fn watching_survives_the_folder_being_replaced() {
    let folder = Folder::with(&[("build/arm.toml", PLANAR)]);
    let mut panels = Panels::new(open(&folder, "build/arm.toml"));
    panels.serve();
    for name in ["first", "second", "third"] {
        std::fs::remove_dir_all(folder.path("build")).unwrap();
        folder.write("build/arm.toml", format!("{PLANAR}\n[[node]]\nname = \"{name}\"\n"));
        panels.serve_until(|panels| panels.has(&format!("Node {name}")));
    }
}

#[test]
fn a_motion_file_is_read_again_for_a_rig_that_has_changed() {
    let (folder, mut panels) = arm_with("m.csv", "time,shoulder,bend\n0,1,10\n1,1,10\n");
    assert!(panels.shows("match no joint"));
    folder.write("arm.toml", PLANAR.replace("\"elbow\"", "\"bend\""));
    panels.serve_until(|panels| !panels.shows("match no joint"));
    assert_eq!(panels.joint("bend"), 10.0);
}

#[test]
fn a_broken_rigs_error_outlasts_a_change_to_its_motion() {
    let (folder, mut panels) = arm_with("m.csv", "time,elbow\n0,10\n1,10\n");
    folder.write("arm.toml", "[[node]\n");
    panels.serve_until(|panels| panels.shows("arm.toml:1"));
    folder.write("m.csv", "time,elbow\n0,200\n1,200\n");
    panels.serve_until(|panels| panels.joint("elbow") == 200.0);
    assert!(panels.shows("arm.toml:1"));
}

#[test]
fn a_reload_or_a_pose_file_asks_before_it_takes_an_unsaved_pose() {
    let (folder, mut panels) = arm_with("pose.toml", POSE);
    panels.type_into("Value of elbow", "45");
    panels.request(Request::Chosen(Purpose::Open, folder.path("pose.toml")));
    panels.serve_until(|panels| panels.shows("would replace your unsaved pose"));
    assert!(panels.joint("elbow") == 45.0 && panels.editor().file().has_unsaved_pose());
    panels.click("Replace");
    panels.serve_until(|panels| panels.joint("elbow") == 10.0);

    panels.type_into("Value of elbow", "45");
    folder.write("arm.toml", PLANAR.replace("\"elbow\"", "\"bend\""));
    panels.serve_until(|panels| panels.shows("unsaved values for elbow"));
    panels.click("Reload");
    panels.serve_until(|panels| panels.editor().rig().find_joint("bend").is_some());
    panels.editor().edit_workspace(|workspace| workspace.undo());
    panels.settle();
    assert_eq!(panels.joint("elbow"), 45.0);
}

#[test]
fn a_file_that_was_left_is_guarded_and_is_read_again_on_return() {
    let (folder, mut panels) = arm_with("pose.toml", POSE);
    panels.type_into("Value of elbow", "45");
    panels.open(formats::example("humanoid").unwrap());
    panels.serve();
    assert!(panels.editor().workspace().input_files().contains(&&*folder.path("arm.toml")));
    folder.write("arm.toml", format!("{PLANAR}\n[[node]]\nname = \"added\"\n"));
    panels.editor().edit_workspace(|workspace| workspace.undo());
    panels.serve_until(|panels| panels.has("Node added"));
    assert_eq!(panels.joint("elbow"), 45.0);
}

#[test]
fn one_of_many_files_is_shown_as_it_now_is_or_asks_for_its_arguments() {
    let needy = r#"<robot><xacro:arg name="part"/><link name="$(arg part)"/></robot>"#;
    let folder = Folder::with(&[("a.toml", PLANAR), ("b.xacro", needy)]);
    let mut panels = Panels::example("humanoid");
    panels.open_several(vec![folder.path("")]);
    assert!(panels.shows("1 failed"));
    folder.write("a.toml", format!("{PLANAR}\n[[node]]\nname = \"added\"\n"));
    panels.request(Request::ShowAlone(0));
    panels.serve_until(|panels| panels.has("Node added"));

    panels.request(Request::ShowAlone(1));
    panels.serve_until(|panels| panels.has("Argument part"));
}

#[test]
fn recovery_restores_what_it_can_and_keeps_the_rest() {
    let folder = Folder::with(&[("arm.toml", &PLANAR.replace("\"elbow\"", "\"bend\""))]);
    let work = |name: &str| {
        serde_json::json!({
            "path": folder.path(name), "is_example": false, "arguments": {}, "packages": {}, "motion_files": [],
            "rig": null, "pose": POSE, "clips": "", "moment": null,
        })
    };
    folder.write("state/old/work.json", serde_json::json!([work("gone.toml"), work("arm.toml")]).to_string());
    let mut panels = Panels::example("humanoid");
    panels.recover_in(folder.path("state"));
    panels.click("Restore");
    panels.serve_until(|panels| panels.shows("no longer has \"elbow\""));
    assert!(panels.shows("gone.toml") && panels.joint("shoulder") == 30.0);
    assert!(folder.path("state/old/work.json").exists());
}
