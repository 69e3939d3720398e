//! What a signal or a limit does to a command that is writing a file.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::films::{BALL, gif};
use crate::support::command::Folder;
use crate::support::{assert_mentions, wait_for};

const LONG_FILM: &str = "render ball.toml --size 64x64 --fps 1000 --repeat 400";

fn files(folder: &Folder) -> usize {
    std::fs::read_dir(folder.path("")).unwrap().count()
}

/// Starts the command after a line of shell.
fn start(folder: &Folder, before: &str, arguments: &str) -> Child {
    let (own, mut shell) = (folder.command(arguments), Command::new("sh"));
    shell.args(["-c", &format!("{before}; exec \"$@\""), "sh"]).arg(own.get_program()).args(own.get_args());
    shell.envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(folder.path("")).stderr(Stdio::piped()).spawn().unwrap()
}

/// The signal that it dies of.
fn stop(folder: &Folder, mut render: Child, signals: &[&str]) -> Option<i32> {
    wait_for("the temporary file", || (files(folder) > 2).then_some(()));
    for signal in signals {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", render.id())]).status().unwrap().success()
        );
    }
    render.wait().unwrap().signal()
}

#[test]
fn an_interrupted_render_dies_of_the_signal_and_leaves_the_old_file_and_no_other() {
    for (command, name) in
        [(LONG_FILM, "old.gif"), (LONG_FILM, "old.mp4"), ("render ball.toml --size 16384x16384", "old.png")]
    {
        let folder = Folder::with(&[("ball.toml", BALL), (name, "old")]);
        let signal = stop(&folder, start(&folder, ":", &format!("{command} -o {name}")), &["TERM"]);
        assert_eq!((signal, files(&folder), folder.text(name)), (Some(15), 2, "old".into()));
    }
}

#[test]
fn a_render_under_nohup_ignores_a_hangup() {
    let folder = Folder::with(&[("ball.toml", BALL), ("old.gif", "old")]);
    let mut render = start(&folder, "trap '' HUP", "render ball.toml --size 64x64 --repeat 10 -o old.gif");
    wait_for("the film", || (files(&folder) > 2 || render.try_wait().unwrap().is_some()).then_some(()));
    Command::new("sh").args(["-c", &format!("kill -HUP {}", render.id())]).status().unwrap();
    assert!(render.wait().unwrap().success());
    assert_eq!(gif(&folder, "old.gif").0.len(), 210);
}

#[test]
fn a_limit_on_file_size_gives_a_message_and_leaves_the_old_file() {
    let folder = Folder::with(&[("ball.toml", &BALL.replace("time = 2", "time = 900")), ("old.csv", "old")]);
    let output = start(&folder, "ulimit -f 8", "export ball.toml -o old.csv").wait_with_output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["old.csv", "too large"]);
    assert_eq!((output.status.code(), files(&folder), folder.text("old.csv")), (Some(1), 2, "old".into()));
}
