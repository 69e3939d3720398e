use skelview::formats::{Contents, pose_text, read_pose, write_toml};
use skelview::rig::Asset;

use crate::support::command::Folder;
use crate::support::{assert_close, assert_mentions, assert_refused, edits, joint, rig};

const RIG: &str = r#"[[node]]
name = "n"
steps = [{ hinge = "a", axis = "x", value = 7 }, { slide = "b", axis = "x" }, { ball = 'odd "name"' }]
"#;

fn keyed(ease: &str, keys: &[(f64, &str)]) -> Asset {
    let keys: String =
        keys.iter().map(|(time, joints)| format!("[[clip.key]]\ntime = {time}\njoints = {{ {joints} }}\n")).collect();
    rig(&format!("{RIG}[[clip]]\nname = \"c\"\n{ease}\n{keys}"))
}

#[test]
fn a_joint_moves_between_the_keys_that_name_it() {
    let asset = keyed("ease = \"linear\"", &[(2.0, "a = 720"), (0.0, "a = 0"), (0.5, "b = 1"), (1.5, "b = 3")]);
    assert_eq!((asset.clips[0].frames, asset.clips[0].seconds), (61, 2.0));
    for (name, time, value) in
        [("a", 0.5, 180.0), ("a", 1.5, 540.0), ("b", 0.0, 1.0), ("b", 0.75, 1.5), ("b", 2.0, 3.0)]
    {
        assert_close(joint(&asset, name, time), value);
    }
}

#[test]
fn smooth_easing_starts_at_rest_and_never_overshoots() {
    // 3t² − 2t³ at a quarter.
    assert_close(joint(&keyed("", &[(0.0, "a = 0"), (1.0, "a = 64")]), "a", 0.25), 10.0);
    let asset = keyed("", &[(0.0, "a = 0"), (0.1, "a = 90"), (1.0, "a = 100"), (2.0, "a = 100")]);
    let values: Vec<f64> = (0..=200).map(|step| joint(&asset, "a", f64::from(step) / 100.0)).collect();
    assert!(values.is_sorted() && values[200] == 100.0);
}

#[test]
fn faults_in_clips_are_located() {
    let clip = |rest: &str| format!("{RIG}[[clip]]\nname = \"c\"\n{rest}");
    assert_refused("r.toml", clip("[[clip.key]]\ntime = 0\njoints = { aa = 1 }"), &[":8:", "did you mean `a`"]);
    assert_refused("r.toml", clip("[[clip.key]]\ntime = -1"), &[":7:", "0 or more"]);
    assert_refused("r.toml", clip(&"[[clip.key]]\ntime = 1\njoints = { a = 1 }\n".repeat(2)), &[":10:", "two keys"]);
    assert_refused("r.toml", clip("fps = 0"), &["above 0"]);
    assert_refused("r.toml", clip("[[clip]]\nname = \"c\""), &["repeated"]);
}

#[test]
fn a_pose_file_comes_back_exactly_and_replaces_only_a_pose() {
    let (asset, folder) = (rig(RIG), Folder::with(&[("rig.toml", RIG)]));
    let values = edits(&asset, &[("a", 0.1 + 0.2), ("odd \"name\".y", -1e-9)]);
    for _ in 0..2 {
        write_toml(&folder.path("pose.toml"), &pose_text(&asset.rig, &values), Contents::Pose).unwrap();
    }
    assert_eq!(read_pose(&folder.path("pose.toml"), &asset.rig).unwrap().0, values);
    assert_mentions(
        &write_toml(&folder.path("rig.toml"), &pose_text(&asset.rig, &values), Contents::Pose).unwrap_err().message,
        &["other than a pose"],
    );
    assert_eq!(folder.text("rig.toml"), RIG);
}

#[test]
fn a_ball_joint_needs_no_quotes_in_a_pose_file() {
    let asset = skelview::formats::example("humanoid").unwrap();
    let folder = Folder::with(&[("pose.toml", "[joints]\nneck.x = 10\nneck.y = \"5deg\"")]);
    assert_eq!(
        read_pose(&folder.path("pose.toml"), &asset.rig).unwrap().0,
        edits(&asset, &[("neck.x", 10.0), ("neck.y", 5.0)])
    );
}
