//! Seeded damage to a file of each format must give a rig whose matrices are finite, or an error that names the file.

use std::sync::Arc;

use fastrand::Rng;
use skelview::eval::{Moment, evaluate, pose_at};
use skelview::formats::{Loader, MemoryFiles};
use skelview::rig::{Asset, Edits};
use skelview::scene::{Document, Figure, Layer, Scene};

use crate::support::gltf::Gltf;
use crate::support::{LEG_ROWS, leg_bvh};

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const WORDS: [&str; 10] = ["0", "-1", "99999999999", "1e38", "nan", "\"", "\n", "é", "${", "9"];
    let at = rng.usize(..bytes.len());
    let span = at..(at + rng.usize(1..12)).min(bytes.len() - 1).max(at);
    match rng.u8(..5) {
        0 => bytes[at] = rng.u8(..),
        1 => drop(bytes.drain(span)),
        2 => drop(bytes.splice(at..at, WORDS[rng.usize(..WORDS.len())].bytes())),
        3 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        _ => {
            if let Some(digit) = bytes[at..].iter_mut().find(|byte| byte.is_ascii_digit()) {
                *digit = b'0' + rng.u8(..10);
            }
        }
    }
}

/// The byte ranges of the numbers in a text that are not part of a word.
fn numbers_in(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut numbers = Vec::new();
    for word in text.split(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter)) {
        if word.parse::<f64>().is_ok() {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            numbers.push(start..start + word.len());
        }
    }
    numbers
}

/// At rest, and at the start, middle and end of each clip.
fn has_finite_matrices(asset: &Asset) -> bool {
    let mut moments = vec![None];
    for clip in asset.clips.iter().filter(|clip| clip.has_motion()) {
        moments.extend([0.0, 0.37, 1.0].map(|share| Some(Moment { clip, time: share * clip.seconds })));
    }
    let is_finite = |moment| {
        let worlds = evaluate(&asset.rig, &pose_at(&asset.rig, moment, &Edits::new()));
        worlds.iter().all(|world| world.is_finite())
    };
    asset.placement.world_from_file().is_finite() && moments.into_iter().all(is_finite)
}

fn samples() -> [(&'static str, Vec<u8>); 7] {
    [
        ("a.bvh", leg_bvh(&LEG_ROWS).into()),
        ("a.toml", skelview::formats::EXAMPLES[6].text.into()),
        ("a.glb", Gltf::skinned_strip().glb()),
        ("a.fbx", crate::fbx::SCENE.into()),
        ("a.urdf", crate::urdf::ARM.into()),
        ("a.xacro", format!("<robot>{}</robot>", crate::xacro::MACROS).into()),
        ("a.asf", crate::acclaim::ASF.into()),
    ]
}

#[test]
fn no_extreme_number_gives_a_matrix_that_is_not_finite() {
    let mut gltf = Gltf::skinned_strip();
    gltf.json["nodes"][0]["scale"] = serde_json::json!([2, 2, 2]);
    gltf.json["buffers"] = serde_json::json!([{ "uri": "a.bin", "byteLength": gltf.binary.len() }]);
    let beside = [("a.bin", gltf.binary.as_slice()), ("a.asf", crate::acclaim::ASF.as_bytes())];
    let loader = Loader::new(Arc::new(MemoryFiles::from_iter(beside)));
    let more = [("a.gltf", gltf.json.to_string().into()), ("a.amc", crate::acclaim::AMC.into())];

    let mut faults = Vec::new();
    for (name, sample) in samples().into_iter().chain(more) {
        let Ok(text) = String::from_utf8(sample) else { continue };
        for range in numbers_in(&text) {
            for number in ["0", "3e38", "1.7e308", "5e-324", "nan"] {
                let damaged = format!("{}{number}{}", &text[..range.start], &text[range.end..]);
                if loader.read(name.as_ref(), damaged.as_bytes()).is_ok_and(|asset| !has_finite_matrices(&asset)) {
                    let before = &text[text.floor_char_boundary(range.start.saturating_sub(30))..range.start];
                    faults.push(format!("{name}: {number} after {before:?}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_damage_makes_a_reader_panic_or_a_matrix_infinite() {
    for (name, sample) in samples() {
        for seed in 0..150 {
            let (mut bytes, rng) = (sample.clone(), &mut Rng::with_seed(seed));
            for _ in 0..rng.usize(1..4) {
                damage(&mut bytes, rng);
            }
            match skelview::formats::read(name.as_ref(), &bytes) {
                Ok(asset) => {
                    assert!(has_finite_matrices(&asset), "{name}, seed {seed}");
                    let scene = Scene::new(&Document::of(Figure::new(asset)), 0.0, Layer::ALL.into_iter().collect());
                    assert!(
                        scene.figure(0).unwrap().worlds().iter().all(|world| world.is_finite()),
                        "{name}, seed {seed}"
                    );
                }
                Err(error) => assert!(error.to_string().starts_with(name), "{error}"),
            }
        }
    }
}
