use std::process::Stdio;

use serde_json::json;

use crate::support::command::Folder;
use crate::support::picture::{differing, extent};
use crate::support::{LEG_ROWS, assert_mentions, leg_bvh};

const ARM: &str = r#"[[node]]
name = "hand"
parent = "arm"
steps = [{ translate = [2, 0, 0] }, { slide = "reach", axis = "x" }]
shapes = [{ sphere = 0.5 }]
[[node]]
name = "arm"
steps = [{ hinge = "elbow", axis = "z", min = 0, max = 150 }]
"#;
const SWING: &str = "[[clip]]\nname = \"swing\"\nfps = 10\n[[clip.key]]\ntime = 0\njoints = { elbow = 10, reach = 1 }\n\
                     [[clip.key]]\ntime = 1\njoints = { elbow = 90, reach = 3 }";

fn folder() -> Folder {
    let pose = "version = 1\n[joints]\nelbow = \"0.5rad\"\nreach = 5";
    Folder::with(&[("arm.toml", ARM), ("swing.toml", SWING), ("pose.toml", pose), ("leg.bvh", &leg_bvh(&LEG_ROWS))])
}

#[test]
fn pose_prints_rows_parents_and_joints() {
    let pose = folder().json("pose arm.toml --set elbow=90");
    let world = json!([[0.0, -1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 2.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]);
    assert_eq!(pose["nodes"][1], json!({ "name": "hand", "parent": 0, "world": world }));
    assert_eq!((&pose["nodes"][0]["parent"], &pose["joints"]), (&json!(null), &json!({ "reach": 0.0, "elbow": 90.0 })));
}

#[test]
fn pose_options_apply_in_their_own_order() {
    let folder = folder();
    let joints = |options: &str| folder.json(&format!("pose arm.toml {options}"))["joints"].clone();
    assert_eq!(joints("--motion swing.toml"), json!({ "reach": 0.0, "elbow": 0.0 }));
    assert_eq!(joints("--frame 10 --clip swing --motion swing.toml"), json!({ "reach": 3.0, "elbow": 90.0 }));
    assert_eq!(
        joints("--set elbow=1deg --motion swing.toml --time 0.5 --clip 0"),
        json!({ "reach": 2.0, "elbow": 1.0 })
    );
    assert_eq!(joints("--set reach=-1 --pose pose.toml"), json!({ "reach": -1.0, "elbow": 0.5_f64.to_degrees() }));
}

#[test]
fn a_value_past_its_limits_is_used_with_a_warning() {
    let outcome = folder().succeeds("pose arm.toml --set elbow=-20");
    assert_mentions(&outcome.err, &["warning", "0 to 150 degrees"]);
    assert_mentions(&outcome.out, &["\"elbow\": -20.0"]);
}

#[test]
fn info_describes_the_file() {
    let folder = folder();
    let info = folder.json("info arm.toml --json");
    assert_eq!(
        [&info["format"], &info["up"], &info["unit"], &info["nodes"]],
        [&json!("rig"), &json!("y"), &json!(1.0), &json!(2)]
    );
    assert_eq!(info["bounds"], json!([[0.0, -0.5, -0.5], [2.5, 0.5, 0.5]]));
    assert_eq!(
        info["joints"][0],
        json!({ "name": "reach", "kind": "slide", "min": null, "max": null, "value": 0.0, "follows": null })
    );
    assert_eq!(
        folder.json("info leg.bvh --json")["clips"],
        json!([{ "name": "leg", "frames": 3, "seconds": 1.0, "fps": 2.0 }])
    );
    assert_mentions(&folder.succeeds("info leg.bvh").out, &["      Shin\n", "Thigh.z", "3 frames", "guess"]);
}

#[test]
fn bad_values_exit_1_and_bad_command_lines_exit_2() {
    let folder = folder();
    for (arguments, parts) in [
        ("pose missing.bvh", &["missing.bvh"][..]),
        ("pose arm.toml --set elbwo=1", &["arm.toml", "did you mean `elbow`"]),
        ("pose arm.toml --set elbow=nan", &["finite"]),
        ("pose arm.toml --set reach=3deg", &["slide"]),
        ("pose arm.toml --frame 0", &["no motion"]),
        ("pose leg.bvh --frame 3", &["leg.bvh", "0 to 2"]),
        ("pose leg.bvh --frame -1", &["0 to 2"]),
        ("pose leg.bvh --time 1.1", &["0 to 1 s"]),
        ("pose leg.bvh --pose pose.toml", &["pose.toml:3:", "unknown joint"]),
        ("pose --example humanoid --clip wlak", &["did you mean `walk`"]),
        ("pose --example human", &["did you mean `humanoid`"]),
        ("render arm.toml -o a.png --size 16385x1", &["16,384 pixels a side"]),
        ("render arm.toml -o a.png --fov 180", &["--fov"]),
        ("render arm.toml -o a.png --near 2 --far 1", &["--near"]),
        ("render arm.toml -o a.png --show bone", &["did you mean `bones`"]),
        ("render arm.toml -o a.png --crowd 99999999", &["limit"]),
        ("render arm.toml -o ./arm.toml", &["input"]),
        ("render arm.toml -o nowhere/a.png --size 8x8", &["nowhere"]),
    ] {
        folder.fails(arguments, 1, parts);
    }
    for arguments in ["pose", "pose arm.toml --nonsense", "render arm.toml", "pose leg.bvh --frame 0 --time 0"] {
        folder.fails(arguments, 2, &["Usage"]);
    }
    assert!(!folder.path("a.png").exists() && folder.text("arm.toml") == ARM);
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.bvh")).unwrap().set_len((2 << 30) + 1).unwrap();
    folder.fails("info huge.bvh", 1, &["huge.bvh", "2 GiB"]);
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        Folder::new().command("pose --example humanoid").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_or_no_driver_it_says_what_to_do() {
    let folder = folder();
    folder.fails("", 1, &["no display", "skelview render"]);
    let output = folder.command("render arm.toml -o a.png").env("WGPU_BACKEND", "metal").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["mesa-vulkan-drivers"]);
}

#[test]
fn render_fills_the_picture_with_the_upright_figure() {
    let folder = folder();
    for input in ["--example humanoid --show shapes", "leg.bvh --show bones --ortho --theta -30"] {
        folder.succeeds(&format!("render {input} -o a.png --size 301x200 --background transparent"));
        let [left, top, right, bottom] = extent(&folder.image("a.png"));
        assert!(
            top > 2 && bottom < 198 && bottom - top > 150 && right - left < 90 && (left + right).abs_diff(301) < 20
        );
    }
}

#[test]
fn render_draws_just_the_layers_asked_for_on_the_exact_background() {
    let folder = folder();
    let picture = |layers: &str| {
        folder.succeeds(&format!(
            "render --example humanoid --frame 9 -o a.png --size 160x120 --background #336699 --show={layers}"
        ));
        folder.image("a.png")
    };
    let empty = picture("");
    assert!(empty.pixels().all(|pixel| pixel.0 == [0x33, 0x66, 0x99, 255]));
    for layer in ["shapes", "bones", "ground", "axes", "labels", "trails"] {
        assert!(differing(&empty, &picture(layer), 4) > 20, "{layer} drew nothing");
    }
}

#[test]
fn bench_reports_each_stage() {
    let report = Folder::new().json("bench --crowd 5 --threads 1 --size 64x64 --json");
    assert_eq!([&report["figures"], &report["nodes"], &report["threads"]], [&json!(5), &json!(21), &json!(1)]);
    assert!(report["adapter"].is_string() && report["simd"].is_string());
    assert!(["pose_ms", "upload_ms", "draw_ms", "frame_ms"].iter().all(|stage| report[stage].as_f64().unwrap() > 0.0));
}

#[test]
fn completions_name_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_mentions(
            &Folder::new().succeeds(&format!("completions {shell}")).out,
            &["export", "turntable", if shell == "powershell" { "example" } else { "humanoid" }],
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_offers_files_wherever_one_may_stand() {
    let folder = Folder::with(&[("clips/a.bvh", "")]);
    folder.write("script", folder.succeeds("completions bash").out);
    let offered = |words: &str, last: &str| {
        let count = words.split(' ').count();
        let line = format!(
            ". ./script; COMP_WORDS=({words} '{last}'); COMP_CWORD={count}; \
            _skelview_with_files skelview '{last}' \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        let output = std::process::Command::new("bash").args(["-c", &line]).current_dir(folder.path("")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(offered("skelview", "c"), "check completions clips\n");
    // With nothing offered, bash lists the files itself.
    assert_eq!(offered("skelview render", ""), "\n");
    assert_eq!(offered("skelview render", "--tu"), "--turntable\n");
    assert_eq!(offered("skelview render --example", "hu"), "humanoid\n");
}

#[test]
fn a_pose_or_motion_after_a_rig_is_for_that_rig() {
    let files = [("ball.toml", crate::films::BALL), ("pose.toml", "[joints]\nx = 7"), ("log.csv", "time,x\n0,1\n1,3")];
    let folder = Folder::with(&files);
    assert_eq!(folder.json("pose ball.toml pose.toml")["joints"]["x"], 7.0);
    assert_eq!(folder.json("pose ball.toml log.csv --time 0.5")["joints"]["x"], 2.0);

    assert_eq!(folder.json("pose pose.toml ball.toml")["joints"]["x"], 7.0);
    folder.write("broken.toml", "[joints]\nnode1 = ");
    folder.fails("render ball.toml broken.toml -o out.png", 1, &["broken.toml:2"]);
    folder.fails("render ball.toml typo.toml -o out.png", 1, &["typo.toml"]);
    folder.fails("pose ball.toml pose.toml broken.toml", 2, &["one pose file"]);
}

#[test]
fn motion_that_was_cut_short_is_a_warning_wherever_it_is_used() {
    let whole = leg_bvh(&LEG_ROWS);
    let folder = Folder::with(&[("whole.bvh", &whole), ("cut.bvh", whole.trim_end().rsplit_once('\n').unwrap().0)]);
    for command in
        ["pose {}", "export {} -o out.npy", "render {} --size 32x32 -o out.png", "pose whole.bvh --motion {} --frame 0"]
    {
        assert_eq!(folder.succeeds(&command.replace("{}", "whole.bvh")).err, "");
        assert_mentions(&folder.succeeds(&command.replace("{}", "cut.bvh")).err, &["cut.bvh", "Frames:"]);
    }
}
