//! `skelview check`: each fault that is planted in a clean walk is found on its frames, and nothing else is.

use std::ops::Range;

use serde_json::Value;
use skelview::glam::{DQuat, DVec3};
use skelview::rig::Side;
use skelview::scene::Figure;

use crate::support::command::Folder;
use crate::support::numpy::npy_of_points;
use crate::support::person::{self, CYCLE, FPS, Pose, STANCE, index_of, places, smpl_names, walk};
use crate::support::random::between;
use crate::support::{assert_mentions, read};

pub const FRAMES: usize = 120;

pub fn walk_with(frames: Range<usize>, change: impl Fn(&mut Pose, usize)) -> Vec<Pose> {
    let mut poses = walk(FRAMES);
    for frame in frames {
        change(&mut poses[frame], frame);
    }
    poses
}

fn check(name: &str, contents: impl AsRef<[u8]>, options: &str) -> Value {
    let folder = Folder::new();
    folder.write(name, contents);
    folder.json(&format!("check {name} {options} --json"))[0].clone()
}

fn check_poses(poses: &[Pose]) -> Value {
    check("a.bvh", person::bvh(poses, true), "")
}

fn check_points(change: impl Fn(usize, &str, DVec3) -> DVec3) -> Value {
    let names = smpl_names();
    let points = places(&walk(FRAMES), &names).into_iter().enumerate();
    let changed: Vec<DVec3> = points.map(|(index, point)| change(index / 22, names[index % 22], point)).collect();
    check("a.npy", npy_of_points(22, &changed), "--rate 30")
}

/// The frames may be off by `slack` at each end.
#[track_caller]
fn assert_only(clip: &Value, kind: &str, nodes: &[&str], frames: Range<u64>, slack: u64, amounts: Range<f64>) {
    let [finding] = &clip["findings"].as_array().unwrap()[..] else { panic!("{}", clip["findings"]) };
    let is_near = |index: usize, frame: u64| finding["frames"][index].as_u64().unwrap().abs_diff(frame) <= slack;
    let is_at_node = nodes.is_empty() || nodes.iter().any(|&node| finding["node"] == node);
    assert!(finding["kind"] == kind && is_at_node && is_near(0, frames.start) && is_near(1, frames.end), "{finding}");
    assert!(amounts.contains(&finding["amount"].as_f64().unwrap()), "{finding}");
}

#[test]
fn the_heel_and_the_ball_are_planted_through_each_stance() {
    let figure = Figure::new(read("a.bvh", person::bvh(&walk(FRAMES), true)));
    let contacts = figure.animation().review().unwrap().contacts.clone().unwrap();
    for (side, lead) in [(Side::Left, 0), (Side::Right, CYCLE / 2)] {
        for frame in 0..FRAMES {
            match (frame + lead) % CYCLE {
                phase if phase <= STANCE => assert_eq!(contacts.planted(frame, side), [true; 2], "{frame}"),
                phase if (STANCE + 3..CYCLE - 2).contains(&phase) => {
                    assert_eq!(contacts.planted(frame, side), [false; 2])
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_walk_on_the_spot_is_named_once_and_still_has_its_contacts() {
    let poses = walk_with(0..FRAMES, |pose, _| pose.pelvis.z = 0.0);
    let clip = check_poses(&poses);
    // 0.9 m/s for four seconds.
    assert_only(&clip, "slide", &["pelvis"], 0..FRAMES as u64, 0, 3.55..3.65);
    assert_eq!(clip["findings"][0]["note"], "steps on the spot");
    let figure = Figure::new(read("a.bvh", person::bvh(&poses, true)));
    let contacts = figure.animation().review().unwrap().contacts.clone().unwrap();
    assert_eq!([10, 27].map(|frame| contacts.planted(frame, Side::Left)), [[true; 2], [false; 2]]);
}

#[test]
fn a_clean_walk_has_no_findings_at_any_size_or_rate() {
    let text = person::bvh(&walk(FRAMES), true);
    for (text, options) in [
        (text.clone(), ""),
        (text.clone(), "--unit 0.1"),
        (text.clone(), "--unit 0.001"),
        (text.replace("Time: 0.0333", "Time: 0.0222"), ""),
    ] {
        assert_eq!(check("a.bvh", text, options)["findings"], Value::Array(Vec::new()), "{options}");
    }
    assert_eq!(check_points(|_, _, point| point)["findings"], Value::Array(Vec::new()));
}

#[test]
fn the_scores_are_those_of_their_papers() {
    // The pelvis bobs through the floor and over it, and is pushed sideways for a while.
    let poses = walk_with(0..FRAMES, |pose, frame| {
        pose.pelvis.y += 0.03 * (frame as f64 / 9.0).sin();
        pose.pelvis.x += 0.03 * (frame.clamp(40, 60) - 40) as f64;
    });
    let frames: Vec<Vec<DVec3>> = poses.iter().map(|pose| places(std::slice::from_ref(pose), &smpl_names())).collect();
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let lowest = |points: &Vec<DVec3>| points.iter().map(|point| point.y).fold(f64::MAX, f64::min);
    let jerks =
        frames.windows(4).flat_map(|f| (0..22).map(|j| (f[3][j] - 3.0 * f[2][j] + 3.0 * f[1][j] - f[0][j]).length()));
    let skates = |step: usize, foot: usize| {
        let speed = |step: usize| {
            frames
                .get(step.wrapping_add(1))
                .zip(frames.get(step))
                .map_or(0.0, |(b, a)| (b[foot] - a[foot]).with_y(0.0).length() * FPS)
        };
        let mean_speed = (-2..=2).map(|offset| speed(step.wrapping_add_signed(offset))).sum::<f64>() / 5.0;
        frames[step][foot].y < 0.05 && frames[step + 1][foot].y < 0.05 && speed(step) > 0.5 && mean_speed > 0.5
    };
    let clip = check_poses(&poses);
    for (name, value) in [
        ("skating_ratio", mean((0..FRAMES - 1).map(|step| f64::from(skates(step, 10) || skates(step, 11))).collect())),
        ("penetration_mm", mean(frames.iter().map(|points| (-1000.0 * lowest(points) - 5.0).max(0.0)).collect())),
        ("floating_mm", mean(frames.iter().map(|points| (1000.0 * lowest(points) - 5.0).max(0.0)).collect())),
        ("jitter", mean(jerks.collect()) * FPS.powi(3)),
    ] {
        assert!(value > 0.1 && (clip[name].as_f64().unwrap() / value - 1.0).abs() < 1e-3, "{name}: {value} and {clip}");
    }
}

#[test]
fn a_slide_is_found() {
    let poses = walk_with(38..FRAMES, |pose, frame| pose.pelvis.x += 0.015 * (frame.min(50) - 38) as f64);
    assert_only(&check_poses(&poses), "slide", &["left_ankle"], 38..51, 2, 0.14..0.2);
}

#[test]
fn sinking_and_floating_are_found_and_a_jump_in_the_air_is_neither() {
    let eased = |frame: usize| (frame - 49).min(70 - frame).min(3) as f64 / 3.0;
    let of_kind = |clip: Value, kind: &str| {
        let findings = clip["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == kind);
        serde_json::json!({ "findings": Vec::from_iter(findings) })
    };
    let sunk = check_poses(&walk_with(50..70, |pose, frame| pose.pelvis.y -= 0.09 * eased(frame)));
    assert_only(&of_kind(sunk, "penetration"), "penetration", &["left_foot", "right_foot"], 50..70, 1, 0.075..0.09);
    let floating = check_poses(&walk_with(0..FRAMES, |pose, _| pose.pelvis.y += 0.15));
    assert_only(&floating, "floating", &[], 0..120, 0, 0.14..0.16);

    let leap = |pose: &mut Pose, frame: usize| {
        pose.pelvis.y += 9.81 / 2.0 * ((frame - 50) * (70 - frame)) as f64 / (FPS * FPS)
    };
    assert_eq!(check_poses(&walk_with(50..70, leap))["findings"], Value::Array(Vec::new()));
}

#[test]
fn a_jump_is_found_at_its_node_whether_it_comes_back_or_not() {
    let spike = check_points(
        |frame, name, point| if (frame, name) == (77, "left_wrist") { point + 0.4 * DVec3::X } else { point },
    );
    assert_only(&spike, "jump", &["left_wrist"], 77..79, 0, 0.38..0.42);
    let teleport = check_poses(&walk_with(60..FRAMES, |pose, _| pose.pelvis.x += 0.89));
    assert_only(&teleport, "jump", &["pelvis"], 60..61, 0, 0.88..0.9);
}

#[test]
fn a_flip_is_found_and_not_as_the_jump_that_it_causes() {
    let flipped = |pose: &mut Pose, _| pose.locals[index_of("right_shoulder")] *= DQuat::from_rotation_x(3.0);
    assert_only(&check_poses(&walk_with(30..32, flipped)), "flip", &["right_shoulder"], 30..33, 0, 165.0..180.0);
}

#[test]
fn jitter_a_stretched_bone_and_a_gap_are_found() {
    let noise = |frame: usize| {
        let mut random = fastrand::Rng::with_seed(frame as u64 * 7919);
        DVec3::from([(); 3].map(|()| between(&mut random, -0.015, 0.015)))
    };
    let shaking = check_points(
        |frame, name, point| if name == "head" && (40..80).contains(&frame) { point + noise(frame) } else { point },
    );
    assert_only(&shaking, "jitter", &["head"], 40..80, 5, 0.005..0.03);

    let growth = |frame: usize| 0.12 * (1.0 - (frame.abs_diff(60) as f64 / 12.0).powi(2)).max(0.0);
    let forearm = |frame: usize| {
        (Pose::walking(frame).place("left_wrist") - Pose::walking(frame).place("left_elbow")).normalize()
    };
    let stretched = check_points(
        |frame, name, point| if name == "left_wrist" { point + growth(frame) * forearm(frame) } else { point },
    );
    assert_only(&stretched, "stretch", &["left_wrist"], 51..70, 1, 0.119..0.121);

    let hidden = check_points(
        |frame, name, point| if name == "right_elbow" && (20..26).contains(&frame) { DVec3::NAN } else { point },
    );
    assert_only(&hidden, "gap", &["right_elbow"], 20..26, 0, 0.199..0.201);
}

#[test]
fn a_t_pose_on_frame_0_is_named_as_that() {
    let poses = walk_with(0..1, |pose, _| *pose = Pose::t_pose());
    let clip = check_poses(&poses);
    assert_only(&clip, "jump", &["pelvis"], 0..1, 0, 0.3..1.0);
    assert_eq!(clip["findings"][0]["note"], "a T pose");
    assert_mentions(
        &Folder::with(&[("a.bvh", &person::bvh(&poses, true))]).succeeds("check a.bvh").out,
        &["a T pose on frame 0"],
    );
}

#[test]
fn a_folder_is_a_table_with_the_worst_first_and_the_exit_status_tells_of_failures() {
    let with_jump = |metres: f64| person::bvh(&walk_with(60..FRAMES, |pose, _| pose.pelvis.x += metres), true);
    let folder = Folder::with(&[
        ("set/a.bvh", &with_jump(0.0)),
        ("set/b.bvh", &with_jump(0.3)),
        ("set/more/=c.bvh", &with_jump(0.9)),
        ("set/d.bvh", &with_jump(0.0)),
    ]);
    let out = folder.succeeds("check set").out;
    let lines: Vec<&str> = out.lines().collect();
    assert_mentions(lines[1], &["=c.bvh", "jump of 0.9 m at pelvis, frame 60"]);
    assert_mentions(lines[2], &["b.bvh"]);
    assert_mentions(lines[5], &["2 of 4 clips"]);
    assert_mentions(&folder.succeeds("check set --csv").out, &["file,clip,mark,skating_ratio", ",'=c,"]);
    let strict = folder.run("check set --strict");
    assert_eq!((strict.code, strict.out), (Some(1), out.clone()));
    folder.succeeds("check set/a.bvh --strict");

    folder.write("set/broken.bvh", "HIERARCHY\nROOT");
    let outcome = folder.run("check set --json");
    assert_eq!((outcome.code, serde_json::from_str::<Vec<Value>>(&outcome.out).unwrap().len()), (Some(1), 4));
    assert_mentions(&outcome.err, &["broken.bvh"]);
    assert!(folder.json("check --example crane --json")[0]["skating_ratio"].is_null());
}

#[test]
fn the_contacts_layer_marks_only_a_planted_foot() {
    let folder = Folder::with(&[("a.bvh", &person::bvh(&walk(FRAMES), true))]);
    let colours = |frame: usize| {
        let view = format!("--target 0,{},0 --distance 2 --phi 20", -person::SPEED * frame as f64 / FPS);
        folder.succeeds(&format!(
            "render a.bvh --frame {frame} --show contacts {view} --background #000000 --size 200x200 -o a.png"
        ));
        let image = folder.image("a.png");
        [(2, 0), (0, 2)]
            .map(|(more, less)| image.pixels().any(|pixel| pixel[more] > 60 && pixel[more] / 2 > pixel[less]))
    };
    assert_eq!([colours(10), colours(27), colours(18)], [[true, false], [false, true], [true, true]]);
}
