//! A caller's bad index, length or clip is an error that says what does not fit.

use std::sync::Arc;

use skelview::eval::{
    CompiledRig, Crowd, CrowdMember, Goal, Mirror, Moment, Positions, Retarget, SimdLevel, Solver, WorldMatrices,
    anchor_of, evaluate, try_evaluate, try_pose_at, try_sample_into,
};
use skelview::glam::{DAffine3, DVec3};
use skelview::rig::{Asset, Edits};

use crate::support::bvh::Skeleton;
use crate::support::*;

/// Four nodes, twelve joints and three frames.
fn leg() -> Asset {
    read("leg.bvh", leg_bvh(&LEG_ROWS))
}

/// Nineteen nodes with six joints each.
fn person() -> Asset {
    read("person.bvh", Skeleton::person(0).bvh(&[[0.0; 3], [1.0, 0.0, 0.0]], 0.0))
}

#[track_caller]
fn assert_error<T>(result: skelview::Result<T>, message: &str) {
    match result {
        Ok(_) => panic!("expected the error {message:?}"),
        Err(error) => assert_mentions(&error.to_string(), &[message]),
    }
}

#[test]
fn a_pose_must_have_one_number_for_each_joint() {
    let rig = leg().rig;
    let solver = Solver::new(rig.clone(), None);
    let goal = Goal::new(3, DVec3::ZERO);
    for length in [11, 13] {
        let message = format!("the pose has {length} values, but the rig has 12 joints");
        let mut pose = vec![7.0; length];
        let mut worlds = [DAffine3::IDENTITY; 4];
        assert_error(try_evaluate(&rig, &pose), &message);
        assert_error(try_sample_into(&rig, None, &Edits::new(), &mut pose), &message);
        assert_error(CompiledRig::new(&rig).try_flatten(&pose, DAffine3::IDENTITY, &mut worlds), &message);
        assert_error(solver.try_reach(&mut pose, goal, &[]), &message);
        assert_error(solver.follow(&mut pose, goal, 2, &[]), &message);
        assert_error(solver.miss(&pose, goal), &message);
        assert_eq!(pose, vec![7.0; length]);
    }
    assert_error(Mirror::new(&person().rig).unwrap().apply(&[0.0], None), "1 value, but the rig has 114 joints");
}

#[test]
#[should_panic(expected = "the pose has 0 values, but the rig has 12 joints")]
fn the_short_forms_panic_with_the_same_message() {
    evaluate(&leg().rig, &[]);
}

#[test]
fn a_goal_must_be_on_a_node_of_the_rig() {
    let solver = Solver::new(leg().rig, None);
    let [good, bad] = [3, 4].map(|node| Goal::new(node, DVec3::ZERO));
    let mut pose = [0.0; 12];
    let message = "there is no node 4: the rig has 4 nodes";
    assert_error(solver.try_reach(&mut pose, bad, &[]), message);
    assert_error(solver.try_reach(&mut pose, good, &[bad]), message);
    assert_error(solver.follow(&mut pose, good, 2, &[good, bad]), message);
    assert_error(solver.miss(&pose, bad), message);
    assert_eq!(pose, [0.0; 12]);
}

#[test]
fn an_edit_must_be_of_a_joint_of_the_rig() {
    let rig = leg().rig;
    let edits = Edits::from([(0, 1.0), (12, 1.0)]);
    let message = "there is no joint 12 to edit: the rig has 12 joints";
    assert_error(try_pose_at(&rig, None, &edits), message);
    assert_error(Positions::new(rig.clone(), None, &edits), message);
    assert_error(Crowd::new(rig.clone(), None, SimdLevel::best(), 1).unwrap().set_edits(&edits), message);
    assert_eq!(try_pose_at(&rig, None, &Edits::from([(11, 5.0)])).unwrap()[11], 5.0);
}

#[test]
fn a_clip_must_be_for_the_rig() {
    let (leg, person) = (leg(), person());
    // The person's clip has too many joints for the leg. The leg's thigh is where the person has a position.
    for (asset, clip) in [(&leg, &person.clips[0]), (&person, &leg.clips[0])] {
        let rig = &asset.rig;
        let message = "is for another rig";
        assert_error(try_pose_at(rig, Some(Moment { clip, time: 0.0 }), &Edits::new()), message);
        assert_error(anchor_of(rig, clip), message);
        assert_error(Solver::try_new(rig.clone(), Some(clip)), message);
        assert_error(Crowd::new(rig.clone(), Some(clip.clone()), SimdLevel::best(), 1), message);
        assert_error(Positions::new(rig.clone(), Some(clip.clone()), &Edits::new()), message);
        assert_error(Retarget::new(asset, asset).unwrap().clip(clip), message);
        let mut mixed = asset.clone();
        mixed.clips = vec![Arc::clone(clip)];
        assert_error(Retarget::new(&mixed, asset), message);
    }
}

#[test]
fn an_output_must_have_room_and_may_have_more() {
    let leg = leg();
    let mut worlds = [DAffine3::IDENTITY; 3];
    let flattened = CompiledRig::new(&leg.rig).try_flatten(&[0.0; 12], DAffine3::IDENTITY, &mut worlds);
    assert_error(flattened, "room for 3 of 4 matrices");

    let positions = Positions::new(leg.rig.clone(), Some(leg.clips[0].clone()), &Edits::new()).unwrap();
    let mut out = [[-1.0; 3]; 12];
    assert_error(positions.at(&[0.0, 0.5], &mut out[..7]), "room for 7 of 8 positions");
    positions.at(&[0.0, 0.5], &mut out).unwrap();
    assert_eq!([out[4], out[8]], [[100.0, 90.0, 0.0], [-1.0; 3]], "the hips in the second frame, and the spare room");
}

#[test]
fn a_crowds_matrices_end_with_its_members() {
    let mut matrices = WorldMatrices::default();
    assert_error(matrices.get(0, 0), "0 figures");
    let crowd = Crowd::new(leg().rig, None, SimdLevel::best(), 1).unwrap();
    crowd.pose(DAffine3::IDENTITY, &[CrowdMember::default(); 2], &mut matrices);
    assert_eq!(matrices.get(1, 3).unwrap().w_axis.to_array(), [10.0, 0.0, 0.0, 1.0]);
    for (figure, node) in [(2, 0), (0, 4)] {
        assert_error(matrices.get(figure, node), "2 figures of 4 nodes");
    }
}
