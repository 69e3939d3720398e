//! Makes a film of a walk with `skelview render` and with matplotlib, in one run.
//!
//! It needs ffmpeg, and `PYTHON` set to an interpreter that has matplotlib. `make bench` sees to both.

#[path = "support/walk.rs"]
mod walk;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use walk::{FPS, NODES, walk_bvh};

const FRAMES: usize = 120;
const RUNS: usize = 5;
/// At the first of them, a film of bones must be at least as fast as matplotlib's.
const SIZES: [[u32; 2]; 2] = [[512, 512], [1280, 720]];
const MATPLOTLIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/support/matplotlib_film.py");

/// What it prints.
fn run(command: &mut Command, folder: &Path) -> String {
    let output = command.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// The seconds that the whole process takes.
fn skelview(arguments: &str, folder: &Path) -> f64 {
    let start = Instant::now();
    run(Command::new(env!("CARGO_BIN_EXE_skelview")).args(arguments.split(' ')), folder);
    start.elapsed().as_secs_f64()
}

fn matplotlib(parents: &str, [width, height]: [u32; 2], folder: &Path) -> f64 {
    let mut command = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    command.arg(MATPLOTLIB).args(format!("walk.npy {parents} {width} {height} {FPS} lines.mp4").split(' '));
    run(&mut command, folder).trim().parse().unwrap()
}

fn median(mut measure: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..RUNS).map(|_| measure()).collect();
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}

fn main() -> ExitCode {
    let temporary = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (folder, text) = (temporary.path(), walk_bvh(FRAMES));
    std::fs::write(folder.join("walk.bvh"), &text).unwrap();
    skelview("export walk.bvh -o walk.npy", folder);
    let rig = skelview::formats::read("walk.bvh".as_ref(), text.as_bytes()).unwrap().rig;
    let parents: Vec<String> =
        rig.nodes().iter().map(|node| node.parent.map_or("-1".into(), |parent| parent.to_string())).collect();

    let mut ratios = Vec::new();
    for size @ [width, height] in SIZES {
        println!("{FRAMES} frames of {NODES} nodes at {width}×{height}, to an MP4");
        let theirs = median(|| matplotlib(&parents.join(","), size, folder));
        println!("  matplotlib's lines, once imported    {theirs:5.2} s");
        for (name, options) in [("bones and ground", "--show bones,ground "), ("the default layers", "")] {
            let ours =
                median(|| skelview(&format!("render walk.bvh {options}--size {width}x{height} -o a.mp4"), folder));
            println!("  skelview, {name:27}{ours:5.2} s {:5.2}×", theirs / ours);
            ratios.push(theirs / ours);
        }
    }
    if ratios[0] >= 1.0 {
        return ExitCode::SUCCESS;
    }
    eprintln!("the smaller film of bones should be made at least as fast as matplotlib's");
    ExitCode::FAILURE
}
