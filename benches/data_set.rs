//! Checks a folder of clips with `skelview check`, and only reads them into positions with pybvh, in one run.
//!
//! It needs `PYTHON` set to an interpreter that has pybvh. `make bench` sees to that.

#[path = "support/walk.rs"]
mod walk;

use std::process::{Command, ExitCode};
use std::time::Instant;

use walk::{FPS, NODES, walk_bvh};

const CLIPS: usize = 1000;
const FRAMES: usize = 300;
const REQUIRED_RATIO: f64 = 5.0;
const OUR_RUNS: usize = 3;
/// Starting Python and importing are left out of its time.
const PYBVH: &str = "import glob, time, pybvh
start = time.perf_counter()
for path in glob.glob('*.bvh'):
    pybvh.read_bvh_file(path).joint_positions()
print(time.perf_counter() - start)";

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn main() -> ExitCode {
    let (folder, text) = (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), walk_bvh(FRAMES));
    for index in 0..CLIPS {
        std::fs::write(folder.path().join(format!("{index}.bvh")), &text).unwrap();
    }
    let mut times = Vec::new();
    for _ in 0..OUR_RUNS {
        let start = Instant::now();
        let report = run(Command::new(env!("CARGO_BIN_EXE_skelview")).args(["check", "--json"]).arg(folder.path()));
        times.push(start.elapsed().as_secs_f64());
        assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&report).unwrap().len(), CLIPS);
    }
    times.sort_by(f64::total_cmp);
    let ours = times[OUR_RUNS / 2];
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    let theirs: f64 = run(python.args(["-c", PYBVH]).current_dir(folder.path())).trim().parse().unwrap();

    println!("{CLIPS} clips of {FRAMES} frames at {FPS} a second, and {NODES} nodes");
    println!("  pybvh, only reading positions  {theirs:6.2} s");
    println!("  skelview check                 {ours:6.2} s {:5.1}×", theirs / ours);
    if theirs / ours >= REQUIRED_RATIO {
        return ExitCode::SUCCESS;
    }
    eprintln!("checking should be at least {REQUIRED_RATIO} times as fast as pybvh's reading");
    ExitCode::FAILURE
}
