//! GIF and MP4, decoded again.

use std::io::BufReader;
use std::process::Command;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};
use skelview::glam::DVec2;

use crate::support::command::Folder;
use crate::support::picture::centroid;

/// A ball that goes from x = −2 to 2 in two seconds, at ten frames a second.
pub const BALL: &str = "up = \"z\"\n[[node]]\nname = \"ball\"\nsteps = [{ slide = \"x\", axis = \"x\" }]\n\
    shapes = [{ sphere = 0.4, color = \"#c03020\" }]\n[[clip]]\nname = \"roll\"\nfps = 10\nease = \"linear\"\n\
    [[clip.key]]\ntime = 0\njoints = { x = -2 }\n[[clip.key]]\ntime = 2\njoints = { x = 2 }";
/// From the front, with the origin in the middle. In a picture 60 high, a metre is 20 pixels.
const VIEW: &str =
    "--ortho --theta -90 --phi 90 --fov 90 --distance 1.5 --target 0,0,0 --show shapes --background white";

fn folder() -> Folder {
    Folder::with(&[("ball.toml", BALL)])
}

/// Each frame, and the length of all in seconds.
pub fn gif(folder: &Folder, name: &str) -> (Vec<RgbaImage>, f64) {
    let decoder = GifDecoder::new(BufReader::new(std::fs::File::open(folder.path(name)).unwrap())).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    let seconds = frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_secs_f64()).sum();
    (frames.into_iter().map(image::Frame::into_buffer).collect(), seconds)
}

/// Of what is red.
fn ball(frame: &RgbaImage) -> DVec2 {
    let mut marked = frame.clone();
    for pixel in marked.pixels_mut() {
        pixel[3] = if pixel[3] > 0 && pixel[2] < 150 { 255 } else { 0 };
    }
    centroid(&marked)
}

#[track_caller]
fn assert_rolls(frames: &[RgbaImage], start: f64, fps: f64, middle: f64) {
    for (index, frame) in frames.iter().enumerate() {
        let expected = middle + 20.0 * (-2.0 + 2.0 * (start + index as f64 / fps).min(2.0));
        assert!((ball(frame).x - expected).abs() < 1.0, "frame {index}: {} for {expected}", ball(frame).x);
    }
}

#[test]
fn a_gif_runs_at_real_speed_at_any_rate_and_size() {
    let folder = folder();
    for (options, count, start, fps) in
        [("", 21, 0.0, 10.0), ("--frames 5..15 --fps 15", 15, 0.5, 15.0), ("--frames ..2 --fps 200", 10, 0.0, 50.0)]
    {
        folder.succeeds(&format!("render ball.toml {VIEW} --size 121x60 {options} -o out.gif"));
        let (frames, seconds) = gif(&folder, "out.gif");
        assert_eq!((frames.len(), frames[0].dimensions()), (count, (121, 60)));
        assert!((seconds - count as f64 / fps).abs() < 0.006, "{seconds} s");
        assert_eq!(frames[count - 1].get_pixel(0, 0).0, [255; 4]);
        assert_rolls(&frames[..count * 4 / 7], start, fps, 60.5);
    }
}

#[test]
fn a_gif_over_a_moving_floor_looks_like_the_pictures_of_its_frames() {
    let folder = folder();
    let view = "ball.toml --size 160x120 --theta -70 --phi 65 --distance 5 --target 0,0,0 --show shapes,ground";
    folder.succeeds(&format!("render {view} --turntable --fps 5 --frame 10 -o out.gif"));
    // Half way round, after ten frames in which errors could have piled up.
    folder.succeeds(&format!("render {} --frame 10 -o out.png", view.replace("-70", "110")));
    let (frame, picture) = (&gif(&folder, "out.gif").0[10], folder.image("out.png"));
    let squares: f64 = frame.iter().zip(picture.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    let decibels = 10.0 * (255.0 * 255.0 / (squares / (3.0 * 160.0 * 120.0))).log10();
    assert!(decibels > 40.0, "the peak signal to noise ratio is {decibels} dB");
}

#[test]
fn two_waypoints_make_a_film_of_their_own_length_and_a_row_of_different_poses() {
    let folder = folder();
    folder.write("way.csv", "time,x\n0,-2\n2,2");
    folder.succeeds(&format!("render ball.toml way.csv {VIEW} --size 120x60 --fps 10 -o out.gif"));
    let frames = gif(&folder, "out.gif").0;
    assert_eq!(frames.len(), 21);
    assert_rolls(&frames, 0.0, 10.0, 60.0);

    // Rising from −2 to 2, the middles of four parts are a metre apart.
    folder.write("ball.toml", BALL.replace("axis = \"x\"", "axis = \"z\""));
    folder.succeeds(
        &format!("render ball.toml way.csv {VIEW} --poses 4 --size 240x120 -o out.png")
            .replace("1.5", "3")
            .replace("white", "transparent"),
    );
    let row = folder.image("out.png");
    let is_solid = |y: u32| (0..240).any(|x| row.get_pixel(x, y)[3] == 255);
    assert_eq!([30, 40, 50, 60, 70, 80, 90].map(is_solid), [true, false, true, false, true, false, true]);
}

#[test]
fn an_mp4_has_the_clips_length_and_motion() {
    let folder = folder();
    let said = folder
        .succeeds(&format!("render ball.toml {VIEW} --size 121x60 --fps 20 -o -a:b.mp4").replace("-o ", "--output="))
        .err;
    crate::support::assert_mentions(&said, &["122x60"]);
    let run = |program: &str, before: &str, after: &str| {
        Command::new(program)
            .args(before.split(' '))
            .arg(folder.path("-a:b.mp4"))
            .args(after.split_whitespace())
            .output()
            .expect("ffmpeg is needed")
            .stdout
    };
    let seconds: f64 = String::from_utf8(run("ffprobe", "-show_entries format=duration -of csv=p=0", ""))
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    let pixels = run("ffmpeg", "-i", "-f rawvideo -pix_fmt rgba -");
    let frames: Vec<RgbaImage> =
        pixels.chunks(122 * 60 * 4).map(|frame| RgbaImage::from_raw(122, 60, frame.to_vec()).unwrap()).collect();
    assert!(frames.len() == 42 && (seconds - 2.1).abs() < 0.01, "{} frames in {seconds} s", frames.len());
    assert_rolls(&frames, 0.0, 20.0, 61.0);
}

#[test]
fn a_turntable_goes_once_round_and_a_camera_follows_a_figure_that_travels() {
    let folder = folder();
    folder.succeeds(&format!("render ball.toml {VIEW} --size 120x60 --frame 20 --turntable --fps 1 -o turn.gif"));
    let places: Vec<f64> = gif(&folder, "turn.gif").0.iter().map(|frame| ball(frame).x.round()).collect();
    assert_eq!(places, [100.0, 60.0, 20.0, 60.0]);

    folder.succeeds(&format!("render ball.toml {VIEW} --size 120x60 --frames 10..12 --repeat 2 -o twice.gif"));
    let places: Vec<f64> = gif(&folder, "twice.gif").0.iter().map(|frame| ball(frame).x.round()).collect();
    assert_eq!(places, [60.0, 64.0, 60.0, 64.0]);

    for (option, stays) in [("", true), ("--no-follow", false)] {
        folder.succeeds(&format!(
            "render ball.toml --size 120x60 --fps 3 --show shapes --background transparent {option} -o go.gif"
        ));
        let frames = gif(&folder, "go.gif").0;
        assert_eq!(ball(&frames[0]).distance(ball(&frames[5])) < 1.0, stays);
        assert_eq!(frames[5].get_pixel(0, 0)[3], 0);
    }
}

#[test]
fn without_ffmpeg_it_says_how_to_get_it_and_bad_options_are_named() {
    let folder = folder();
    let output = folder.command("render ball.toml -o out.mp4").env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    crate::support::assert_mentions(&String::from_utf8_lossy(&output.stderr), &["apt-get install ffmpeg", ".gif"]);
    folder.fails("render ball.toml --turntable -o out.png", 1, &["for a film"]);
    folder.fails("render ball.toml --fps 0 -o out.gif", 1, &["--fps"]);
    folder.fails("render ball.toml --frames 5..99 -o out.gif", 1, &["has 0..21"]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}
