//! Sets the main thread's stack, and tells the program where its web viewer is.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

/// As Linux gives. The readers' limits on nesting count on it.
const STACK_BYTES: usize = 8 << 20;
/// OUT_DIR is target/[PLATFORM/]PROFILE/build/PACKAGE/out.
const DEPTH_OF_OUT_DIR: usize = 4;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.ends_with("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    } else if target.starts_with("wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
    }

    if env::var_os("CARGO_FEATURE_VIEWER").is_some() {
        let viewer = web_viewer(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()), &target);
        File::options().create(true).append(true).open(&viewer)?;
        println!("cargo::rustc-env=SKELVIEW_WEB_VIEWER={}", viewer.display());
    }
    Ok(())
}

/// `make web` fills this file. As it always exists, the compiler tracks it, and a new viewer rebuilds only `main.rs`.
fn web_viewer(out: &Path, platform: &str) -> PathBuf {
    let mut folders = out.ancestors().skip(DEPTH_OF_OUT_DIR);
    folders.find(|folder| !folder.ends_with(platform)).unwrap_or(out).join("web-viewer.html")
}
