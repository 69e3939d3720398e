use fastrand::Rng;
use skelview::eval::{
    CompiledRig, Crowd, CrowdMember, Moment, PoseBatch, SimdLevel, WorldMatrices, evaluate, pose_at, sample_into,
};
use skelview::glam::{DAffine3, DMat4, Vec3};
use skelview::rig::{Asset, Edits};
use skelview::scene::Figure;

use crate::support::random::{between, bvh_text, rig_text};
use crate::support::{LEG_ROWS, assert_same_matrix, edits, leg_bvh, read, rig};

fn random_assets(count: u64) -> impl Iterator<Item = (Asset, Rng)> {
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        (if seed % 2 == 0 { rig(&rig_text(&mut rng)) } else { read("r.bvh", bvh_text(&mut rng)) }, rng)
    })
}

fn plain(asset: &Asset, time: f64, edits: &Edits) -> Vec<DMat4> {
    let pose = pose_at(&asset.rig, Some(Moment { clip: &asset.clips[0], time }), edits);
    evaluate(&asset.rig, &pose)
        .into_iter()
        .map(|world| DMat4::from(asset.placement.world_from_file()) * world)
        .collect()
}

fn assert_crowd_is_plain(asset: &Asset, crowd: &mut Crowd, figures: &[CrowdMember], edits: &Edits) {
    let mut out = WorldMatrices::default();
    crowd.set_edits(edits).unwrap();
    crowd.pose(asset.placement.world_from_file(), figures, &mut out);
    for (index, figure) in figures.iter().enumerate() {
        for (node, world) in plain(asset, figure.time, edits).into_iter().enumerate() {
            assert_same_matrix(
                out.get(index, node).unwrap().as_dmat4(),
                DMat4::from_translation(figure.offset.into()) * world,
                1e-4,
            );
        }
    }
}

#[test]
fn a_batch_of_poses_equals_the_plain_evaluator_on_every_level() {
    for (asset, mut rng) in random_assets(60) {
        let (rig, count) = (&asset.rig, rng.usize(1..40));
        let clip = &asset.clips[0];
        let mut at_any_time = || Moment { clip, time: between(&mut rng, 0.0, clip.seconds) };
        let poses: Vec<Vec<f64>> = (0..count).map(|_| pose_at(rig, Some(at_any_time()), &Edits::new())).collect();
        let mut given = poses.clone();
        for pose in &mut given {
            for &(follower, _) in rig.followers() {
                pose[follower] = f64::NAN;
            }
        }
        let mut batch = PoseBatch::new(rig.clone());
        let mut out = vec![[[0.0; 4]; 4]; count * rig.nodes().len()];
        for level in SimdLevel::available() {
            batch.level = level;
            batch.flatten(&given.concat(), &mut out).unwrap();
            for (rows, want) in out.iter().zip(poses.iter().flat_map(|pose| evaluate(rig, pose))) {
                assert_same_matrix(skelview::glam::Mat4::from_cols_array_2d(rows).transpose().as_dmat4(), want, 1e-4);
            }
        }
        assert!(batch.flatten(&[given.concat(), vec![0.0]].concat(), &mut out).is_err());
    }
}

#[test]
fn the_compiled_flatten_equals_the_plain_evaluator() {
    for (asset, mut rng) in random_assets(200) {
        let time = between(&mut rng, 0.0, asset.clips[0].seconds);
        let pose = pose_at(&asset.rig, Some(Moment { clip: &asset.clips[0], time }), &Edits::new());
        let mut worlds = vec![DAffine3::IDENTITY; asset.rig.nodes().len()];
        CompiledRig::new(&asset.rig).flatten(&pose, asset.placement.world_from_file(), &mut worlds);
        for (got, want) in worlds.into_iter().zip(plain(&asset, time, &Edits::new())) {
            assert_same_matrix(got.into(), want, 1e-12);
        }
    }
}

#[test]
fn crowds_equal_the_plain_evaluator_on_every_simd_level() {
    for (asset, mut rng) in random_assets(40) {
        let seconds = asset.clips[0].seconds;
        let figure = |index: usize| CrowdMember {
            time: [0.0, seconds, 0.25].get(index).copied().unwrap_or_else(|| between(&mut rng, 0.0, seconds)),
            offset: Vec3::new(index as f32, -1.0, 0.5),
        };
        let count = [1, 3, 15, 16, 17, 37][asset.rig.nodes().len() % 6];
        let figures: Vec<CrowdMember> = (0..count).map(figure).collect();
        let free = (0..asset.rig.joints().len()).filter(|&joint| asset.rig.joints()[joint].follows.is_none());
        let some_edits: Edits = free.filter(|_| rng.u8(..4) == 0).map(|joint| (joint, 1.5)).collect();
        for level in SimdLevel::available() {
            let mut crowd = Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), level, 1).unwrap();
            for edits in [&some_edits, &Edits::new()] {
                assert_crowd_is_plain(&asset, &mut crowd, &figures, edits);
            }
        }
    }
}

#[test]
fn threads_share_a_crowd_with_no_gaps() {
    let asset = skelview::formats::example("humanoid").unwrap();
    let figures: Vec<CrowdMember> =
        (0..2_301).map(|i| CrowdMember { time: f64::from(i) / 2_000.0, offset: Vec3::X * (i % 7) as f32 }).collect();
    let mut crowd = Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), SimdLevel::best(), 3).unwrap();
    assert_crowd_is_plain(&asset, &mut crowd, &figures, &Edits::new());
}

#[test]
fn a_hinge_that_spins_too_fast_to_fit_is_still_right() {
    let keys = "[[clip.key]]\ntime = 0\njoints = { a = 0 }\n[[clip.key]]\ntime = 1\njoints = { a = 3600000 }";
    let asset = rig(&format!(
        "[[node]]\nname = \"n\"\nsteps = [{{ hinge = \"a\", axis = \"z\" }}]\n[[clip]]\nname = \"c\"\n{keys}"
    ));
    let figures = [0.1234, 0.7771].map(|time| CrowdMember { time, offset: Vec3::ZERO });
    let mut crowd = Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), SimdLevel::best(), 1).unwrap();
    assert_crowd_is_plain(&asset, &mut crowd, &figures, &Edits::new());
}

#[test]
fn a_frame_allocates_nothing() {
    let asset = read("leg.bvh", leg_bvh(&LEG_ROWS));
    let (clip, edits) = (&asset.clips[0], edits(&asset, &[("Thigh.x", 5.0)]));
    let (compiled, mut pose, mut worlds) = (CompiledRig::new(&asset.rig), vec![0.0; 12], vec![DAffine3::IDENTITY; 4]);
    let counts = allocation_counter::measure(|| {
        sample_into(&asset.rig, Some(Moment { clip, time: 0.3 }), &edits, &mut pose);
        compiled.flatten(&pose, DAffine3::IDENTITY, &mut worlds);
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
fn each_figure_of_a_crowd_has_its_own_place_and_time() {
    let asset = skelview::formats::example("humanoid").unwrap();
    let mut figure = Figure::new(asset.clone());
    figure.set_crowd(9).unwrap();
    let whole = crate::support::picture::scene_of(figure);
    let scene = whole.figure(0).unwrap();
    let foot = |figure| scene.matrices().get(figure, asset.rig.node_named("lleg/foot").unwrap()).unwrap();
    let root = |figure| scene.matrices().get(figure, 0).unwrap().w_axis;
    for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(
            root(a).distance(root(b)) > 1.0 && (foot(a).w_axis - root(a)).distance(foot(b).w_axis - root(b)) > 0.01
        );
    }
    assert_same_matrix(scene.matrices().get(0, 0).unwrap().as_dmat4(), plain(&asset, 0.0, &Edits::new())[0], 1e-6);
}

#[test]
fn a_crowd_too_large_for_the_caches_is_right_too() {
    let asset = skelview::formats::example("humanoid").unwrap();
    let figures: Vec<CrowdMember> =
        (0..17_003).map(|i| CrowdMember { time: f64::from(i) / 15_000.0, offset: Vec3::X }).collect();
    for level in SimdLevel::available() {
        let mut whole = WorldMatrices::default();
        Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), level, 2).unwrap().pose(
            DAffine3::IDENTITY,
            &figures,
            &mut whole,
        );
        for index in (0..figures.len()).rev().step_by(997) {
            let pose =
                pose_at(&asset.rig, Some(Moment { clip: &asset.clips[0], time: figures[index].time }), &Edits::new());
            for (node, world) in evaluate(&asset.rig, &pose).into_iter().enumerate() {
                assert_same_matrix(
                    whole.get(index, node).unwrap().as_dmat4(),
                    DMat4::from_translation(Vec3::X.into()) * world,
                    1e-4,
                );
            }
        }
    }
}
