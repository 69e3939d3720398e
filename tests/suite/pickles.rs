//! The ways in which Python saves an array, and pickles that are made to do harm.

use std::io::Write;
use std::path::{Path, PathBuf};

use skelview::ErrorKind;
use skelview::formats;
use skelview::glam::dvec3;

use crate::arrays::place_on;
use crate::support::command::Folder;
use crate::support::numpy::{npy, npz};
use crate::support::read;

/// `make.py`, beside them, says what they hold.
fn fixtures() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/python");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().unwrap() != "py").collect()
}

#[test]
fn every_way_of_saving_an_array_gives_the_same_points() {
    assert_eq!(fixtures().len(), 13);
    for path in fixtures() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let asset = read(name, std::fs::read(&path).unwrap());
        assert_eq!((asset.clips.len(), asset.clips[0].frames), (1, 5), "{name}");
        assert!(place_on(&asset, "joint_3", 2).abs_diff_eq(dvec3(0.5, 1.5, 1.125), 1e-5), "{name}");
        assert_eq!(asset.clips[0].fps == 25.0, name.starts_with("protocol"), "{name}");
        assert_eq!(asset.clips[0].name == "a chain glides", name == "object.npy");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_an_error_or_whole() {
    for path in fixtures() {
        let bytes = std::fs::read(&path).unwrap();
        for length in (0..bytes.len()).step_by(7) {
            if let Ok(asset) = formats::read(&path, &bytes[..length]) {
                assert_eq!(asset.clips[0].frames, 5, "{} at {length}", path.display());
            }
        }
    }
}

#[test]
fn nothing_in_a_pickle_is_called() {
    let folder = Folder::with(&[("a.pkl", "cos\nmkdir\n(S'made'\ntR."), ("b.pkl", "(S'made'\nS'w'\niio\nopen\n.")]);
    folder.fails("info a.pkl", 1, &["no array"]);
    folder.fails("info b.pkl", 1, &["not one that holds data"]);
    assert!(!folder.path("made").exists());
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let deep = [&b"\x80\x02"[..], &b"]".repeat(100_000), &b"a".repeat(99_999), b"."].concat();
    // Each tuple holds the one before it twice.
    let doubling = [&b"\x80\x02K\x01"[..], &b"2\x86".repeat(60), b"."].concat();
    let list_in_itself = b"\x80\x02]q\x00h\x00a.";
    assert_eq!(formats::read("a.pkl".as_ref(), list_in_itself).unwrap_err().kind, ErrorKind::NotMotion);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    zlib.write_all(&vec![0; 70 << 20]).unwrap();
    for (name, bytes) in [
        ("deep.pkl", deep),
        ("doubling.pkl", doubling),
        ("zeros.pkl", zlib.finish().unwrap()),
        ("zeros.npz", npz(&[("joints", vec![0; 70 << 20])])),
        ("huge.npy", npy(&[1 << 30, 1 << 30, 3], [])),
    ] {
        let error = formats::read(name.as_ref(), &bytes).unwrap_err();
        assert_eq!(error.kind, ErrorKind::PastLimit, "{error}");
    }
}
