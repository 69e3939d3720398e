//! Seeded damage to a file of each format must give a rig that can be posed, or an error that names the file.

use fastrand::Rng;
use skelview::scene::{Document, Figure, Layer, Scene};

use crate::support::gltf::Gltf;
use crate::support::{LEG_ROWS, leg_bvh};

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const WORDS: [&str; 10] = ["0", "-1", "99999999999", "1e38", "nan", "\"", "\n", "é", "${", "9"];
    let (at, length) = (rng.usize(..bytes.len()), rng.usize(1..12));
    let span = at..(at + length).min(bytes.len() - 1).max(at);
    match rng.u8(..5) {
        0 => bytes[at] = rng.u8(..),
        1 => drop(bytes.drain(span)),
        2 => drop(bytes.splice(at..at, WORDS[rng.usize(..WORDS.len())].bytes())),
        3 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        _ => bytes[at..]
            .iter_mut()
            .find(|byte| byte.is_ascii_digit())
            .into_iter()
            .for_each(|digit| *digit = b'0' + rng.u8(..10)),
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let xacro = format!("<robot>{}</robot>", crate::xacro::MACROS);
    let samples: [(&str, Vec<u8>); 7] = [
        ("a.bvh", leg_bvh(&LEG_ROWS).into()),
        ("a.toml", skelview::formats::EXAMPLES[6].text.into()),
        ("a.glb", Gltf::skinned_strip().glb()),
        ("a.fbx", crate::fbx::SCENE.into()),
        ("a.urdf", crate::urdf::ARM.into()),
        ("a.xacro", xacro.into()),
        ("a.asf", crate::acclaim::ASF.into()),
    ];
    for (name, sample) in samples {
        for seed in 0..150 {
            let (mut bytes, rng) = (sample.clone(), &mut Rng::with_seed(seed));
            (0..rng.usize(1..4)).for_each(|_| damage(&mut bytes, rng));
            match skelview::formats::read(name.as_ref(), &bytes) {
                Ok(asset) => {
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
