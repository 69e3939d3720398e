//! Puts a person's motion on a humanoid with skelview, and has mink reach the same poses of its limbs, in one run.
//!
//! It needs `PYTHON` set to an interpreter that has mink. `cargo bench --bench humanoid -- ROBOT.xml CLIP` tries others.

#[path = "support/walk.rs"]
#[allow(dead_code, reason = "the other benchmarks use the rest")]
mod walk;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use skelview::eval::RobotRetarget;
use skelview::formats;

const FRAMES: usize = 600;
const REQUIRED_RATIO: f64 = 10.0;
const OUR_RUNS: usize = 5;

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn main() -> ExitCode {
    let (folder, project) =
        (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut given = std::env::args().skip(1).filter(|word| !word.starts_with("--")).map(PathBuf::from);
    let robot_file = given.next().unwrap_or(project.join("tests/fixtures/biped.xml"));
    std::fs::write(folder.path().join("walk.bvh"), walk::walk_bvh(FRAMES)).unwrap();
    let person_file = given.next().unwrap_or(folder.path().join("walk.bvh"));

    let [robot, person] = [&robot_file, &person_file].map(|file| formats::open(file).unwrap());
    let (retarget, clip) = (RobotRetarget::new(&person, &robot).unwrap(), &person.clips[0]);
    let mut times = Vec::new();
    for _ in 0..OUR_RUNS {
        let start = Instant::now();
        assert_eq!(retarget.clip(clip).unwrap().frames, clip.frames);
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    let ours = clip.frames as f64 / times[OUR_RUNS / 2];

    let poses = folder.path().join("poses.npy");
    let mut export = Command::new(env!("CARGO_BIN_EXE_skelview"));
    run(export.arg("export").arg(&robot_file).arg("--motion").arg(&person_file).args(["--qpos", "-o"]).arg(&poses));
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    let rates = run(python.arg(project.join("benches/support/mink_rate.py")).arg(&robot_file).arg(&poses));
    let [with_collisions, without] =
        <[f64; 2]>::try_from(Vec::from_iter(rates.split_whitespace().map(|rate| rate.parse().unwrap()))).unwrap();

    println!("{} frames on {}, in frames a second on one thread", clip.frames, robot.title());
    println!("  mink, kept out of itself and the floor  {with_collisions:8.0}");
    println!("  mink, with no collisions                {without:8.0}");
    println!(
        "  skelview                                {ours:8.0} {:5.1}× {:5.1}×",
        ours / with_collisions,
        ours / without
    );
    if ours / with_collisions >= REQUIRED_RATIO {
        return ExitCode::SUCCESS;
    }
    eprintln!("retargeting should be at least {REQUIRED_RATIO} times as fast as mink with the same goals");
    ExitCode::FAILURE
}
