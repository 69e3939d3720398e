//! What is inferred from a figure: its up axis, and where its body begins.

use skelview::math::{Axis, SignedAxis};

use crate::support::bvh::Skeleton;
use crate::support::*;

/// Long along z, with its feet `height` under its body.
fn creature(pairs_of_legs: usize, height: f64, names: [&str; 2]) -> Skeleton {
    let mut creature = Skeleton::default();
    let mut segment = creature.chain(None, &[("body", [0.0; 3])]);
    for _ in 0..pairs_of_legs {
        for x in [0.15, -0.15] {
            creature.chain(Some(segment), &[("leg", [x, 0.0, 0.0]), (names[0], [x, -height, 0.0])]);
        }
        segment = creature.chain(Some(segment), &[("body", [0.0, 0.0, 1.2 / pairs_of_legs as f64])]);
    }
    creature.chain(Some(segment), &[(names[1], [0.0, 0.0, 0.3])]);
    creature
}

fn up_of(skeleton: &Skeleton, path: &[[f64; 3]]) -> SignedAxis {
    read("a.bvh", skeleton.bvh(path, 0.0)).placement.up
}

#[test]
fn a_long_animal_is_not_stood_on_its_tail() {
    for pairs in [2, 3, 4, 8] {
        for names in [["tip", "front"], ["foot", "front"], ["tip", "head"], ["foot", "head"]] {
            for height in [0.02, 0.3] {
                let creature = creature(pairs, height, names);
                for path in [&[[0.0; 3]][..], &[[0.0, height, 0.0], [0.0, height, 4.0]]] {
                    assert_eq!(up_of(&creature, path), Axis::Y, "{pairs} {names:?} {height} {path:?}");
                }
            }
        }
    }
}

#[test]
fn strong_evidence_outweighs_the_preference_for_y() {
    assert_eq!(up_of(&creature(3, 0.3, ["tip", "front"]).z_up(), &[[0.0; 3]]), Axis::Z, "it stands on six legs");
    for path in [&[[0.0; 3]][..], &[[0.0, 0.0, 0.9], [0.0, -3.0, 0.9]]] {
        assert_eq!(up_of(&Skeleton::person(5).unnamed().z_up(), path), Axis::Z);
        assert_eq!(up_of(&Skeleton::person(5).unnamed(), &[[0.0; 3]]), Axis::Y);
    }
}

fn anchor_of(text: &str) -> usize {
    let asset = read("a.bvh", text);
    skelview::eval::anchor_of(&asset.rig, &asset.clips[0]).unwrap()
}

#[test]
fn a_depth_cameras_figure_begins_at_its_hips() {
    for person in [Skeleton::person(8), Skeleton::person(8).unnamed()] {
        for path in [[[0.0, 0.9, 0.0], [1.0, 0.9, 0.0]], [[0.0, 0.9, 0.0]; 2]] {
            assert_eq!(anchor_of(&person.bvh(&path, 0.015)), 0);
        }
    }
}

#[test]
fn a_root_on_the_floor_is_still_no_part_of_it() {
    let mut joints = vec![("Reference".to_owned(), None, Default::default())];
    for (name, parent, offset) in Skeleton::person(0).joints {
        joints.push((
            name,
            Some(parent.map_or(0, |parent| parent + 1)),
            parent.map_or([0.0, 0.9, 0.0].into(), |_| offset),
        ));
    }
    assert_eq!(anchor_of(&Skeleton { joints }.bvh(&[[0.0; 3], [1.0, 0.0, 0.0]], 0.015)), 1);
}
