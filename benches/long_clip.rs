//! Reads a long BVH into joint positions with `skelview export` and with pybvh, in one run.
//!
//! It needs GNU time, and `PYTHON` set to an interpreter that has pybvh. `make bench` sees to both.

#[path = "support/humanoid.rs"]
mod humanoid;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

const FRAMES: usize = 20_000;
/// How many times as fast as pybvh the export must be.
const REQUIRED_RATIO: f64 = 8.0;
/// As a multiple of the file's size.
const MOST_MEMORY: f64 = 2.5;
/// How far pybvh's positions may be from ours, in the file's units.
const MOST_DIFFERENCE: f64 = 1e-3;
const OUR_RUNS: usize = 9;
const PYBVH_RUNS: usize = 3;
/// Starting Python and importing are left out of its time. It also prints how far its result is from ours.
const PYBVH: &str = "import sys, time, numpy, pybvh; start = time.perf_counter(); \
    places = pybvh.read_bvh_file(sys.argv[1]).joint_positions(); \
    print(time.perf_counter() - start, abs(places - numpy.load(sys.argv[2])).max())";

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The medians of some runs of the whole process.
struct Cost {
    seconds: f64,
    /// The peak, as a multiple of the file's size.
    memory: f64,
}

/// Writes a clip of `frames` to `clip`, and exports it to `out`.
fn time_export(frames: usize, clip: &Path, out: &Path) -> Cost {
    std::fs::write(clip, humanoid::humanoid_bvh(frames)).unwrap();
    // Otherwise the disk would still be busy with it during the first runs.
    std::fs::File::open(clip).unwrap().sync_all().unwrap();
    let mut seconds = Vec::new();
    let mut memory = Vec::new();
    for _ in 0..OUR_RUNS {
        _ = std::fs::remove_file(out);
        let mut command = Command::new("time");
        command.args(["-f", "%M", env!("CARGO_BIN_EXE_skelview"), "export"]).arg(clip).arg("-o").arg(out);
        let start = Instant::now();
        let output = command.output().unwrap();
        seconds.push(start.elapsed().as_secs_f64());
        let printed = String::from_utf8_lossy(&output.stderr);
        let kilobytes: f64 = printed.trim().parse().expect(&printed);
        memory.push(kilobytes * 1024.0 / clip.metadata().unwrap().len() as f64);
    }
    Cost { seconds: median(seconds), memory: median(memory) }
}

/// The seconds that pybvh takes to read `clip`. Its positions must be those in `ours`.
fn time_pybvh(clip: &Path, ours: &Path) -> f64 {
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output = Command::new(python).args(["-c", PYBVH]).args([clip, ours]).output().unwrap();
    let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
    let [seconds, difference] = numbers[..] else { panic!("{}", String::from_utf8_lossy(&output.stderr)) };
    assert!(difference < MOST_DIFFERENCE, "pybvh's positions differ from ours by {difference}");
    seconds
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let clip = folder.path().join("long.bvh");
    let out = folder.path().join("long.npy");
    let longer = time_export(10 * FRAMES, &clip, &out).seconds;
    let Cost { seconds, memory } = time_export(FRAMES, &clip, &out);
    let theirs = median((0..PYBVH_RUNS).map(|_| time_pybvh(&clip, &out)).collect());
    let megabytes = clip.metadata().unwrap().len() as f64 / 1e6;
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
