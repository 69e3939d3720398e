//! Poses along their path, rows that are compared, and the T pose that is left out.

use image::RgbaImage;
use skelview::glam::{DQuat, DVec3};

use crate::check::{FRAMES, walk_with};
use crate::support::command::Folder;
use crate::support::person::{self, Pose, walk};
use crate::support::picture::{differing, extent};

#[test]
fn poses_on_a_circle_stand_on_that_circle_with_its_line() {
    let poses = walk_with(0..FRAMES, |pose, frame| {
        pose.locals[0] = DQuat::from_rotation_y(std::f64::consts::TAU * frame as f64 / 160.0);
        pose.pelvis = pose.locals[0] * DVec3::NEG_X * 1.5 + DVec3::Y * pose.pelvis.y;
    });
    let folder = Folder::with(&[("a.bvh", &person::bvh(&poses, true))]);
    // From above, at 50 pixels a metre. The file's z is down the picture.
    let camera = "--ortho --fov 90 --theta -90 --phi 0 --distance 2 --target 0,0,0 --size 200x200";
    folder.succeeds(&format!("render a.bvh --poses 4 --path {camera} --show body --background transparent -o a.png"));
    let image = folder.image("a.png");
    let at = |point: DVec3| *image.get_pixel((100.0 + 50.0 * point.x) as u32, (100.0 + 50.0 * point.z) as u32);
    for frame in [0, 40, 79, 119] {
        let pixel = at(poses[frame].pelvis);
        assert!(pixel[3] == 255 && pixel[2] > pixel[0], "no body at frame {frame}: {pixel:?}");
    }
    let line = at(poses[20].pelvis);
    assert!(line[3] > 0 && line[0] > line[2] && at(DVec3::ZERO)[3] == 0, "{line:?}");
    folder.fails("render a.bvh --path -o a.png", 1, &["--poses"]);
}

#[test]
fn rows_stand_one_above_another_at_one_scale_in_their_colours() {
    let text = person::bvh(&walk(40), true);
    let folder = Folder::with(&[("a.bvh", &text), ("b.bvh", &text)]);
    let style = "--label Ours --label Theirs --color #d02020 --color #20d020 --show body --background transparent";
    folder.succeeds(&format!("render a.bvh b.bvh --poses 3 --unit 0.01 --unit 0.005 {style} -o a.png"));
    let image = folder.image("a.png");
    let extent_of = |channel: usize| {
        let own = |pixel: &image::Rgba<u8>| {
            if pixel[channel] > pixel[1 - channel].saturating_add(20) { *pixel } else { [0; 4].into() }
        };
        extent(&RgbaImage::from_fn(image.width(), image.height(), |x, y| own(image.get_pixel(x, y))))
    };
    let (red, green) = (extent_of(0), extent_of(1));
    let ratio = f64::from(green[3] - green[1]) / f64::from(red[3] - red[1]);
    assert!(red[3] < green[1] && (ratio - 0.5).abs() < 0.04, "{red:?} and {green:?}");
}

#[test]
fn sheets_and_films_leave_out_a_t_pose_and_a_picture_does_not() {
    let poses = [vec![Pose::t_pose()], walk(6)].concat();
    let folder = Folder::with(&[("a.bvh", &person::bvh(&poses, true))]);
    let picture = |options: &str| {
        folder.succeeds(&format!("render a.bvh {options} --show bones --size 120x120 -o a.png"));
        folder.image("a.png")
    };
    assert_eq!(differing(&picture("--sheet"), &picture("--sheet --frame 1"), 0), 0);
    assert_eq!(differing(&picture(""), &picture("--frame 0"), 0), 0);
    let film = |options: &str| {
        folder.succeeds(&format!("render a.bvh {options} --show bones --size 64x64 -o a.gif"));
        std::fs::read(folder.path("a.gif")).unwrap()
    };
    assert!(film("") == film("--frames 1..") && film("") != film("--frames 0.."));
}
