//! Poses a crowd inside whole frames of `skelview bench`, whose drawing empties the caches, and with the plain loop.

#[path = "support/plain.rs"]
mod plain;
#[path = "support/walk.rs"]
mod walk;

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};

use plain::{Keys, REQUIRED_RATIO};
use skelview::glam::Affine3A;
use walk::{NODES, walk_bvh};

const FRAMES: usize = 120;
const FIGURES: usize = 1000;
const RUNS: usize = 5;

/// In nanoseconds a node, on one thread.
fn time_in_frames(clip: &Path) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skelview"));
    command.arg("bench").arg(clip).args(["--crowd", &FIGURES.to_string(), "--threads", "1", "--json"]);
    let report: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    report["pose_ms"].as_f64().unwrap() * 1e6 / (FIGURES * NODES) as f64
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (clip, text) = (folder.path().join("walk.bvh"), walk_bvh(FRAMES));
    std::fs::write(&clip, &text).unwrap();
    let asset = skelview::formats::read(&clip, text.as_bytes()).unwrap();

    let (keys, figures) = (Keys::<NODES>::new(&asset), plain::members(&asset, FIGURES));
    let mut worlds = vec![Affine3A::IDENTITY; FIGURES * NODES];
    let baseline = plain::time(FIGURES, NODES, || keys.pose(&figures, black_box(&mut worlds)));
    let mut times: Vec<f64> = (0..RUNS).map(|_| time_in_frames(&clip)).collect();
    times.sort_by(f64::total_cmp);
    let ours = times[RUNS / 2];

    println!("{FIGURES} figures of {NODES} nodes, in a walk of {FRAMES} frames");
    println!("  plain glam loop, with warm caches  {baseline:6.2} ns a node");
    println!("  skelview, between draws            {ours:6.2} ns a node {:6.2}×", baseline / ours);
    if baseline / ours >= REQUIRED_RATIO {
        return ExitCode::SUCCESS;
    }
    eprintln!("one thread should be at least {REQUIRED_RATIO} times as fast as the plain loop");
    ExitCode::FAILURE
}
