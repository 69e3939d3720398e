//! Findings on the timeline, the table of clips, and the bone map.

use egui::Key;
use skelview::ui::{Purpose, Request};

use crate::check::{FRAMES, walk_with};
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::person::{self, Pose, walk};
use crate::support::{assert_mentions, open, read};

fn with_jump(metres: f64) -> String {
    person::bvh(&walk_with(60..FRAMES, |pose, _| pose.pelvis.x += metres), true)
}

#[test]
fn a_click_on_a_finding_goes_to_its_frame_and_its_node() {
    const FINDING: &str = "jump of 0.5 m at pelvis, frame 60";
    let mut panels = Panels::new(read("a.bvh", with_jump(0.5)));
    panels.serve_until(|panels| panels.has(FINDING));
    assert!(panels.has("Contacts"));
    panels.click(FINDING);
    let editor = panels.editor();
    assert_eq!((editor.frame(), editor.selection.node, editor.playback.playing), (60, Some(0), false));
}

#[test]
fn the_table_sorts_takes_marks_from_the_keys_and_is_saved() {
    let folder = Folder::with(&[("a.bvh", &with_jump(0.0)), ("b.bvh", &with_jump(0.9)), ("c.bvh", &with_jump(0.3))]);
    let mut panels = Panels::example("humanoid");
    panels.open_several(["a.bvh", "b.bvh", "c.bvh"].map(|name| folder.path(name)).into());
    panels.click("Check");
    panels.serve_until(|panels| panels.has("Save as CSV…"));
    let order = |panels: &Panels| {
        let mut names = ["a.bvh", "b.bvh", "c.bvh"];
        names.sort_by_key(|name| panels.rect(&format!("Row {name}")).top() as i32);
        names
    };
    assert_eq!(order(&panels), ["b.bvh", "c.bvh", "a.bvh"]);

    panels.click("Row b.bvh");
    for key in [Key::X, Key::G] {
        panels.key(key);
    }
    panels.click("Sort by clip");
    assert_eq!(order(&panels), ["a.bvh", "b.bvh", "c.bvh"]);
    panels.request(Request::Chosen(Purpose::SaveTable, folder.path("list.csv")));
    panels.serve_until(|_| folder.path("list.csv").exists());
    assert_mentions(&folder.text("list.csv"), &["a.bvh,a,,", "b.bvh,b,bad,", "c.bvh,c,good,", "jump of 0.9 m"]);
}

#[test]
fn the_bone_map_is_corrected_saved_and_used_by_a_command_and_the_source_stands_beside_the_result() {
    let folder = Folder::with(&[
        ("rig.bvh", &person::bvh(&[Pose::t_pose()], true).replace("left_elbow", "LeftForeArm").replace("head", "top")),
        ("walk.bvh", &person::bvh(&walk(20), true)),
    ]);
    let mut panels = Panels::new(open(&folder, "rig.bvh"));
    panels.request(Request::PlayMotions(vec![folder.path("walk.bvh")]));
    panels.serve_until(|panels| panels.has("Bone map"));
    panels.click("Bone map");
    assert_eq!(panels.value("Source of left_knee"), "left_knee");
    assert!(panels.joint("left_knee.x") > 10.0);
    panels.click("Source of left_knee");
    panels.click("nothing");
    panels.serve_until(|panels| panels.joint("left_knee.x") == 0.0);

    panels.request(Request::Chosen(Purpose::SaveBoneMap, folder.path("map.json")));
    panels.serve_until(|_| folder.path("map.json").exists());
    assert_mentions(&folder.text("map.json"), &[r#""left_knee": """#, r#""LeftForeArm": "left_elbow""#]);
    let knee = |options: &str| {
        folder.json(&format!("pose rig.bvh --motion walk.bvh --frame 3 {options}"))["joints"]["left_knee.x"].clone()
    };
    assert!(knee("") != 0.0 && knee("--bone-map map.json") == 0.0 && knee("--map left_knee=") == 0.0);
    folder.fails("pose rig.bvh --motion walk.bvh --map left_nee=head", 1, &["`left_knee`"]);

    panels.click("Source");
    panels.serve_until(|panels| panels.editor().scene().drawn().len() == 2);
    assert_eq!(panels.editor().document().figures()[1].figure.asset().path, folder.path("walk.bvh"));
}
