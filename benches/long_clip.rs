//! Reads a long BVH into joint positions with `skelview export` and with pybvh, in one run.
//!
//! It needs GNU time, and `PYTHON` set to an interpreter that has pybvh. `make bench` sees to both.

#[path = "support/humanoid.rs"]
mod humanoid;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

const FRAMES: usize = 20_000;
const REQUIRED_RATIO: f64 = 8.0;
const MOST_MEMORY: f64 = 2.5;
/// Starting Python and importing are left out of its time. It also prints how far its result is from ours.
const PYBVH: &str = "import sys, time, numpy, pybvh; start = time.perf_counter(); \
    places = pybvh.read_bvh_file(sys.argv[1]).joint_positions(); \
    print(time.perf_counter() - start, abs(places - numpy.load(sys.argv[2])).max())";

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds that the whole process takes, and its peak memory as a multiple of the file's size.
fn export(clip: &Path, out: &Path) -> [f64; 2] {
    let run = |_| {
        _ = std::fs::remove_file(out);
        let (mut command, start) = (Command::new("time"), Instant::now());
        let output = command
            .args(["-f", "%M", env!("CARGO_BIN_EXE_skelview"), "export"])
            .arg(clip)
            .arg("-o")
            .arg(out)
            .output()
            .unwrap();
        let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
        (seconds, said.trim().parse::<f64>().expect(&said) * 1024.0 / clip.metadata().unwrap().len() as f64)
    };
    let (seconds, memory) = (0..9).map(run).unzip();
    [median(seconds), median(memory)]
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (clip, out) = (folder.path().join("long.bvh"), folder.path().join("long.npy"));
    let [[longer, _], [seconds, memory]] = [10 * FRAMES, FRAMES].map(|frames| {
        std::fs::write(&clip, humanoid::humanoid_bvh(frames)).unwrap();
        std::fs::File::open(&clip).unwrap().sync_all().unwrap();
        export(&clip, &out)
    });
    let pybvh = |_| {
        let output = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
            .args(["-c", PYBVH])
            .args([&clip, &out])
            .output()
            .unwrap();
        let numbers: Vec<f64> =
            String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
        assert!(
            numbers.get(1).is_some_and(|&gap| gap < 1e-3),
            "{numbers:?} {}",
            String::from_utf8_lossy(&output.stderr)
        );
        numbers[0]
    };
    let (theirs, megabytes) = (median((0..3).map(pybvh).collect()), clip.metadata().unwrap().len() as f64 / 1e6);
    println!("{FRAMES} frames of {} joints, {megabytes:.0} MB", humanoid::NODES);
    println!("  pybvh, once imported      {:6.0} ms", 1e3 * theirs);
    println!(
        "  skelview, whole process   {:6.0} ms {:6.2}×, with memory {memory:.2} times the file",
        1e3 * seconds,
        theirs / seconds
    );
    println!("  ten times the frames      {:6.0} ms, {:.1} times as long", 1e3 * longer, longer / seconds);
    if theirs / seconds >= REQUIRED_RATIO && memory < MOST_MEMORY {
        return ExitCode::SUCCESS;
    }
    eprintln!("it should be at least {REQUIRED_RATIO} times as fast, in under {MOST_MEMORY} times the file's size");
    ExitCode::FAILURE
}
