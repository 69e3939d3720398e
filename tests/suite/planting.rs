//! A foot that is planted in the source is planted on the target. The frames of each stance are known from how the walk
//! was made, and nothing here asks skelview for its contacts.

use skelview::formats;
use skelview::glam::{DMat3, DQuat, DVec3};
use skelview::rig::Asset;

use crate::arrays::place_on;
use crate::check::{FRAMES, walk_with};
use crate::support::person::{self, CYCLE, FPS, Pose, STANCE, index_of, walk};
use crate::support::{read, rig, world};

/// In metres. Each foot is a box under its ankle.
#[derive(Clone, Copy, Debug)]
struct Build {
    thigh: f64,
    shin: f64,
    hip_width: f64,
    ankle_height: f64,
    foot: f64,
}

const BUILDS: [Build; 4] = [
    Build { thigh: 0.55, shin: 0.3, hip_width: 0.1, ankle_height: 0.07, foot: 0.24 },
    Build { thigh: 0.12, shin: 0.15, hip_width: 0.17, ankle_height: 0.13, foot: 0.3 },
    Build { thigh: 0.9, shin: 1.3, hip_width: 0.3, ankle_height: 0.25, foot: 0.5 },
    Build { thigh: 0.36, shin: 0.47, hip_width: 0.06, ankle_height: 0.04, foot: 0.2 },
];

impl Build {
    /// If `is_loose`, the feet hang from the root, as a solver's targets do.
    fn rig(self, is_loose: bool) -> Asset {
        let Self { thigh, shin, hip_width, ankle_height, foot } = self;
        let node = |name: &str, parent: &str, [x, y, z]: [f64; 3], moves: bool| {
            let parent = if parent.is_empty() { String::new() } else { format!("parent = \"{parent}\"\n") };
            let slides = ["x", "y", "z"].map(|axis| format!("{{ slide = \"{name}_{axis}\", axis = \"{axis}\" }}, "));
            let position = if moves { slides.concat() } else { String::new() };
            format!(
                "[[node]]\nname = \"{name}\"\n{parent}steps = [{{ translate = [{x}, {y}, {z}] }}, {position}{{ ball = \"{name}\" }}]\n"
            )
        };
        let mut text = "up = \"y\"\n".to_owned() + &node("Root", "", [0.0; 3], true);
        text += &node("Hips", "Root", [0.0, thigh + shin + ankle_height + 0.05, 0.0], false);
        text += &(node("Chest", "Hips", [0.0, 0.3, 0.0], false) + &node("Head", "Chest", [0.0, 0.3, 0.0], false));
        for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
            let [arm, forearm, hand, upper, lower, ankle] =
                ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].map(|part| format!("{side}{part}"));
            text += &node(&arm, "Chest", [0.2 * sign, 0.2, 0.0], false);
            text += &(node(&forearm, &arm, [0.3 * sign, 0.0, 0.0], false)
                + &node(&hand, &forearm, [0.3 * sign, 0.0, 0.0], false));
            text += &(node(&upper, "Hips", [hip_width * sign, -0.05, 0.0], false)
                + &node(&lower, &upper, [0.0, -thigh, 0.0], false));
            text += &if is_loose {
                node(&format!("{lower}_end"), &lower, [0.0, -shin, 0.0], false)
                    + &node(&ankle, "Root", [hip_width * sign, ankle_height, 0.0], true)
            } else {
                node(&ankle, &lower, [0.0, -shin, 0.0], false)
            };
            text += &format!(
                "shapes = [{{ box = [0.1, {ankle_height}, {foot}], steps = [{{ translate = [0, {}, {}] }}] }}]\n",
                -ankle_height / 2.0,
                foot / 4.0
            );
        }
        rig(&text)
    }

    fn sole_corners(self, asset: &Asset, side: &str, frame: usize) -> [DVec3; 2] {
        let world = world(asset, &format!("{side}Foot"), Some(frame as f64 / FPS), &[]);
        [-0.25, 0.75].map(|share| world.transform_point3(DVec3::new(0.0, -self.ankle_height, share * self.foot)))
    }

    /// On the frames from `first` on.
    #[track_caller]
    fn assert_planted(self, asset: &Asset, first: usize) {
        for (side, lead) in [("Left", 0), ("Right", CYCLE / 2)] {
            let knee = |frame: usize| {
                let [hip, knee, ankle] =
                    ["UpLeg", "Leg", "Foot"].map(|part| place_on(asset, &format!("{side}{part}"), frame));
                assert!((knee.distance(ankle) - self.shin).abs() < 1e-4, "{self:?}: the foot has left the leg");
                (knee - hip).angle_between(ankle - knee).to_degrees()
            };
            let source_knee =
                |frame: usize| Pose::walking(frame + lead).locals[index_of("left_knee")].to_axis_angle().1.to_degrees();
            // The clip ends just as a foot lands.
            for frame in first..FRAMES - 3 {
                let [now, next] = [frame, frame + 1].map(|frame| self.sole_corners(asset, side, frame));
                assert!(now[0].y.min(now[1].y) > -0.02, "{self:?} is under the floor on {frame}");
                if (frame + lead) % CYCLE < STANCE {
                    let speed = (next[1] - now[1]).with_y(0.0).length() * FPS;
                    assert!(
                        speed < 0.01 && now[0].y.min(now[1].y) < 0.02,
                        "{self:?} on {frame}: {speed} m/s at {now:?}"
                    );
                }
                let pop = |knee: &dyn Fn(usize) -> f64| (knee(frame) - 2.0 * knee(frame + 1) + knee(frame + 2)).abs();
                let added = pop(&knee) - pop(&source_knee);
                assert!(added < 6.0, "{self:?}: the knee pops by {added}° more than the source's on {frame}");
            }
        }
    }
}

fn retargeted(source: &str, target: Asset) -> Asset {
    let motion = formats::motion_from(&read("walk.bvh", source), &target).unwrap();
    target.with_motion(motion)
}

#[test]
fn feet_stay_planted_and_on_the_floor_whatever_the_proportions() {
    let source = person::bvh(&walk(FRAMES), true);
    for build in BUILDS {
        build.assert_planted(&retargeted(&source, build.rig(false)), 0);
    }
}

#[test]
fn feet_that_hang_beside_their_legs_follow_them() {
    BUILDS[1].assert_planted(&retargeted(&person::bvh(&walk(FRAMES), true), BUILDS[1].rig(true)), 0);
}

#[test]
fn a_source_that_sinks_a_little_or_starts_badly_is_stood_on_the_floor() {
    let sunk = walk_with(0..FRAMES, |pose, _| pose.pelvis.y -= 0.08);
    BUILDS[0].assert_planted(&retargeted(&person::bvh(&sunk, true), BUILDS[0].rig(false)), 0);
    let bad_start = walk_with(0..2, |pose, _| *pose = Pose { pelvis: DVec3::ZERO, ..Pose::t_pose() });
    BUILDS[0].assert_planted(&retargeted(&person::bvh(&bad_start, true), BUILDS[0].rig(false)), 8);
}

#[test]
fn a_rolled_root_whose_hips_are_turned_back_does_not_twist_the_body() {
    let roll = DQuat::from_rotation_z(1.0);
    let mut text = person::bvh(&[], true);
    // Each of the root's three branches gains a joint at the root, as CMU's skeleton has.
    for (name, socket) in [("left_hip", "LHipJoint"), ("right_hip", "RHipJoint"), ("spine1", "LowerBack")] {
        let start = text.find(&format!("JOINT {name}\n")).unwrap();
        let mut depth = 0;
        let length = text[start..].find(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == '}' && depth == 0
        });
        text.insert_str(start + length.unwrap(), "}\n");
        text.insert_str(start, &format!("JOINT {socket}\n{{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\n"));
    }
    let rolled = person::bvh(&walk_with(0..FRAMES, |pose, _| pose.locals[index_of("pelvis")] = roll), true);
    for row in rolled.lines().skip_while(|line| !line.starts_with("Frame Time")).skip(1) {
        let mut numbers: Vec<&str> = row.split_whitespace().collect();
        for place in [30, 18, 6] {
            numbers.insert(place, "-57.29578");
        }
        text += &(numbers.join(" ") + "\n");
    }
    let asset = retargeted(&text, BUILDS[0].rig(false));
    assert!(DMat3::from_mat4(world(&asset, "Hips", Some(0.5), &[])).abs_diff_eq(DMat3::IDENTITY, 1e-3));
    BUILDS[0].assert_planted(&asset, 0);
}
