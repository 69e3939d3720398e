//! One file holds the work: keys in a rig file, and pose and clip files that remember their rig.

use egui::{Key, Modifiers};
use skelview::ui::{Purpose, Request};

use crate::reach::PLANAR;
use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

const WAVE: &str = "\n# A wave\n[[clip]]\nname = 'wave' # by hand\nease = 'linear'\n\
                    [[clip.key]]\ntime = 0\njoints = { elbow = 0 }\n[[clip.key]]\ntime = 1\njoints = { elbow = 40 }\n";

fn opened(folder: &Folder, name: &str) -> Panels {
    let mut panels = Panels::example("humanoid");
    panels.request(Request::Chosen(Purpose::Open, folder.path(name)));
    panels.serve_until(|panels| panels.interface().loading.is_none());
    panels
}

fn key_elbow(panels: &mut Panels, frame: usize, degrees: &str) {
    panels.editor().go_to_frame(frame);
    panels.type_into("Value of elbow", degrees);
    panels.key(Key::K);
}

fn clip_names(folder: &Folder) -> Vec<String> {
    open(folder, "arm.toml").clips.iter().map(|clip| clip.name.clone()).collect()
}

#[test]
fn save_puts_keys_into_the_rig_file_which_reopens_animated() {
    let folder = Folder::with(&[("arm.toml", &format!("# My arm\n{PLANAR}"))]);
    let mut panels = opened(&folder, "arm.toml");
    panels.key(Key::K);
    key_elbow(&mut panels, 30, "90");
    for _ in 0..2 {
        panels.request(Request::Save);
        assert!(!panels.editor().file().is_unsaved() && panels.interface().dialog.is_none());
    }
    assert!(folder.text("arm.toml").starts_with(&format!("# My arm\n{PLANAR}")));
    // Smooth between two keys is 3t² − 2t³.
    assert_close(folder.json("pose arm.toml --time 0.25")["joints"]["elbow"].as_f64().unwrap(), 14.0625);
    folder.succeeds("render arm.toml --size 32x32 -o arm.gif");

    let mut again = opened(&folder, "arm.toml");
    assert!(again.editor().playback.playing);
    key_elbow(&mut again, 60, "10");
    again.request(Request::Save);
    assert_eq!(clip_names(&folder), ["keys"], "a later key joins the same clip");
    assert_eq!(folder.json("pose arm.toml --time 2")["joints"]["elbow"], 10.0);
}

#[test]
fn unsaved_keys_outlast_a_change_to_the_rig_in_a_text_editor() {
    let folder = Folder::with(&[("arm.toml", PLANAR)]);
    let mut panels = opened(&folder, "arm.toml");
    panels.key(Key::K);
    key_elbow(&mut panels, 30, "90");
    panels.serve();
    folder.write("arm.toml", format!("{PLANAR}\n[[node]]\nname = 'lid'\nsteps = [{{ hinge = 'open', axis = 'x' }}]\n"));
    panels.serve_until(|panels| panels.has("Node lid"));
    panels.request(Request::Save);
    assert_eq!(
        folder.json("pose arm.toml --time 1")["joints"],
        serde_json::json!({ "open": 0.0, "shoulder": 0.0, "elbow": 90.0 })
    );
}

#[test]
fn a_dropped_motion_can_be_opened_by_itself_or_played_instead() {
    let folder = Folder::with(&[("arm.toml", PLANAR)]);
    folder.succeeds("export --example humanoid -o hero.glb");
    folder.succeeds("export --example humanoid --clip wave -o hello.bvh");
    let mut panels = opened(&folder, "hero.glb");
    panels.request(Request::Drop(vec![folder.path("hello.bvh")]));
    panels.serve_until(|panels| panels.has("Open it by itself"));
    assert_eq!(panels.editor().file().title(), "hero.glb");
    panels.click("Open it by itself");
    panels.serve_until(|panels| panels.editor().file().title() == "hello.bvh");

    panels.request(Request::Drop(vec![folder.path("hero.glb")]));
    panels.serve_until(|panels| panels.has("Play as motion instead"));
    panels.click("Play as motion instead");
    panels.serve_until(|panels| panels.editor().figure().clip().is_some_and(|clip| clip.is_added()));
    assert_eq!(panels.editor().file().title(), "hello.bvh");
}

#[test]
fn a_clip_is_renamed_and_deleted_in_the_file_with_undo() {
    let text = format!("{PLANAR}{WAVE}");
    let folder = Folder::with(&[("arm.toml", &text)]);
    let mut panels = opened(&folder, "arm.toml");
    let rename = |panels: &mut Panels, name: &str| {
        panels.click("Clip");
        panels.type_into("Clip name", name);
    };
    rename(&mut panels, "say \"hi\"");
    panels.request(Request::Save);
    assert_eq!(folder.text("arm.toml"), text.replace("'wave'", "'say \"hi\"'"));

    panels.click("Clip");
    panels.click("New clip");
    rename(&mut panels, "say \"hi\"");
    assert!(panels.shows("already"));
    panels.request(Request::Save);
    assert_eq!(clip_names(&folder), ["say \"hi\"", "keys"]);

    panels.editor().choose_clip(Some(0));
    panels.click("Clip");
    panels.click("Delete this clip");
    panels.request(Request::Save);
    assert_eq!(clip_names(&folder), ["keys"]);
    panels.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(panels.editor().figure().clip().unwrap().name, "say \"hi\"");
    assert!(panels.editor().file().is_unsaved());
}

#[test]
fn an_example_that_is_saved_as_a_rig_takes_its_keys_along() {
    let (folder, mut panels) = (Folder::new(), Panels::example("humanoid"));
    panels.type_into("Value of waist", "25");
    panels.key(Key::K);
    panels.request(Request::Chosen(Purpose::SaveRig, folder.path("mine.toml")));
    assert!(!panels.editor().file().is_unsaved());
    assert_eq!(folder.json("pose mine.toml --clip keys --frame 0")["joints"]["waist"], 25.0);
}

#[test]
fn keys_that_were_saved_for_an_example_move_into_the_rig_that_is_built_from_it() {
    let (folder, mut panels) = (Folder::new(), Panels::example("humanoid"));
    panels.key(Key::K);
    panels.request(Request::Chosen(Purpose::SaveClips, folder.path("keys.toml")));
    let first_keys = folder.text("keys.toml");
    panels.key(Key::B);
    panels.click("Add limb");
    let limb = panels.editor().rig().find_joint("limb").unwrap();
    panels.editor().go_to_frame(15);
    panels.editor().set_joint(limb, 30.0);
    panels.key(Key::K);
    panels.request(Request::Chosen(Purpose::SaveRig, folder.path("mine.toml")));
    assert!(!panels.editor().file().is_unsaved());
    panels.request(Request::Save);
    assert_eq!(folder.text("keys.toml"), first_keys);
    assert_eq!(folder.json("pose mine.toml --clip keys --frame 15")["joints"]["limb"], 30.0);
    assert_mentions(
        &folder.succeeds("render mine.toml --size 16x16 --fps 1 -o out.gif").err,
        &["`walk`", "`keys`", "--clip"],
    );
}

#[test]
fn changing_keys_leaves_the_camera_and_a_new_clip_clears_the_loop() {
    let folder = Folder::with(&[("arm.toml", PLANAR)]);
    let mut panels = opened(&folder, "arm.toml");
    panels.key(Key::K);
    key_elbow(&mut panels, 30, "170");
    panels.type_into("Value of shoulder", "170");
    panels.key(Key::K);
    panels.editor().viewport.zoom(0.3);
    let camera = panels.editor().viewport.camera;
    panels.editor().playback.range = Some([5, 20]);
    panels.key(Key::Delete);
    assert_eq!(panels.editor().viewport.camera, camera);
    panels.editor().start_clip();
    assert_eq!(panels.editor().playback.range, None);
}

#[test]
fn a_saved_pose_or_clip_opens_by_itself_and_from_recent() {
    let folder = Folder::with(&[("work/rigs/leg.bvh", &leg_bvh(&LEG_ROWS)), ("work/poses/notes.txt", "")]);
    let mut panels = opened(&folder, "work/rigs/leg.bvh");
    panels.editor().go_to_frame(1);
    panels.type_into("Search joints", "Shin");
    panels.type_into("Value of Shin.x", "33");
    panels.request(Request::Chosen(Purpose::SavePose, folder.path("work/poses/kick.toml")));
    panels.key(Key::K);
    panels.request(Request::Chosen(Purpose::SaveClips, folder.path("work/poses/keys.toml")));
    assert_eq!(
        panels.interface().preferences.recent[..2],
        ["keys", "kick"].map(|name| folder.path(&format!("work/poses/{name}.toml")))
    );
    assert_mentions(&folder.text("work/poses/kick.toml"), &["rig = \"../rigs/leg.bvh\""]);

    std::fs::rename(folder.path("work"), folder.path("moved")).unwrap();
    for (name, options) in [("moved/poses/kick.toml", ""), ("moved/poses/keys.toml", "--frame 0")] {
        assert_eq!(folder.json(&format!("pose {name} {options}"))["joints"]["Shin.x"], 33.0);
        let mut recent = Panels::example("crane");
        recent.request(Request::Reopen(folder.path(name), Default::default()));
        recent.serve_until(|panels| panels.interface().loading.is_none());
        for mut panels in [recent, opened(&folder, name)] {
            assert_close(panels.joint("Shin.x"), 33.0);
            assert_eq!(
                (panels.editor().file().title(), panels.editor().file().is_unsaved()),
                ("leg.bvh".into(), false)
            );
        }
    }

    folder.fails("export moved/poses/kick.toml -o out.bvh", 1, &["outside its own folder", "--allow-outside"]);
    folder.succeeds("export moved/poses/kick.toml --allow-outside -o out.bvh");
    std::fs::rename(folder.path("moved/rigs/leg.bvh"), folder.path("leg.bvh")).unwrap();
    folder.fails("pose moved/poses/kick.toml", 1, &["kick.toml", "its rig", "leg.bvh", "is not there"]);
    assert!(opened(&folder, "moved/poses/kick.toml").shows("is not there"));
    assert_eq!(folder.json("pose leg.bvh moved/poses/kick.toml")["joints"]["Shin.x"], 33.0);
}

#[test]
fn a_pose_remembers_an_example_or_a_robots_arguments() {
    let robot = "<robot name='r' xmlns:xacro='http://www.ros.org/wiki/xacro'><xacro:arg name='joint' default='plain'/>\
                 <link name='a'/><link name='b'/><joint name='$(arg joint)' type='continuous'>\
                 <parent link='a'/><child link='b'/></joint></robot>";
    let folder = Folder::with(&[("r.xacro", robot)]);
    let mut panels = Panels::example("humanoid");
    panels.type_into("Value of waist", "25");
    panels.request(Request::Chosen(Purpose::SavePose, folder.path("turn.toml")));
    assert_eq!(folder.json("pose turn.toml")["joints"]["waist"], 25.0);

    let options =
        skelview::rig::OpenOptions { arguments: [("joint".into(), "spin".into())].into(), ..Default::default() };
    panels.request(Request::Reopen(folder.path("r.xacro"), options));
    panels.serve_until(|panels| panels.has("Value of spin"));
    panels.type_into("Value of spin", "0.5");
    panels.request(Request::Chosen(Purpose::SavePose, folder.path("spin.toml")));
    assert_eq!(folder.json("pose spin.toml")["joints"]["spin"], 0.5);
    assert_eq!(opened(&folder, "spin.toml").joint("spin"), 0.5);
}
