//! Poses crowds with skelview and with a plain glam loop. The crate in `benches/bevy` adds Bevy to the same run.

#[path = "support/crowd.rs"]
mod crowd;
#[path = "support/humanoid.rs"]
mod humanoid;
#[path = "support/plain.rs"]
mod plain;

fn main() -> std::process::ExitCode {
    crowd::run(&[])
}
