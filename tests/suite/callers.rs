//! What a caller of the library builds is checked, and a mistake in it is an error.

use std::fmt::Debug;

use skelview::formats::{Export, RigEdit, Take, edit_rig, try_pose_text};
use skelview::glam::{DQuat, DVec3};
use skelview::math::{Axis, EulerOrder};
use skelview::rig::{
    AngleUnit, Asset, Clip, Curve, Drive, Ease, Edits, Joint, JointKind, Keyframes, Mesh, MeshVertex, Placement,
    RigBuilder, Step, Table, Track, Turns,
};

use crate::support::command::Folder;
use crate::support::*;

/// Joint 0 turns a tip at (2, 0, 0) about z.
fn arm() -> Asset {
    rig("[[node]]\nname = 'arm'\nsteps = [{ hinge = 'swing', axis = 'z' }]\n\
         [[node]]\nname = 'tip'\nparent = 'arm'\nsteps = [{ translate = [2, 0, 0] }]")
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: skelview::Result<T>, part: &str) {
    assert_mentions(&outcome.unwrap_err().to_string(), &[part]);
}

fn column(joint: usize, column: usize) -> Vec<Track> {
    vec![Track::Column { joint, column, wraps: false }]
}

#[test]
fn a_clip_can_be_built_from_a_table_curves_or_poses() {
    let rig = arm().rig;
    let table = Table::new(2, vec![7.0, 0.0, 7.0, 60.0]).unwrap();
    let curve = Curve::from_points(&[(0.0, 0.0), (1.0, 60.0)], Ease::Linear).unwrap();
    let poses = Keyframes { ease: Ease::Linear, keys: vec![(0.0, [(0, 0.0)].into()), (1.0, [(0, 60.0)].into())] };
    for clip in [
        Clip::from_table("table", 1.0, table, column(0, 1), &rig),
        Clip::from_curves("curves", 30.0, vec![Track::Curve { joint: 0, curve }], &rig),
        Clip::from_keyframes("poses", 30.0, poses, &rig),
    ] {
        let asset = arm().with_clips_first(vec![clip.unwrap()]);
        assert_close(asset.clips[0].seconds, 1.0);
        assert_near(place(&asset, "tip", Some(0.5), &[]), [3_f64.sqrt(), 1.0, 0.0]);
    }
}

#[test]
fn tables_curves_meshes_and_placements_refuse_bad_numbers() {
    assert_fails(Table::new(2, vec![0.0; 3]), "whole rows of 2");
    assert_fails(Table::new(0, Vec::new()), "whole rows of 0");
    assert_fails(Table::new(2, vec![0.0, 0.0, 0.0, f32::NAN]), "row 1, column 1");
    assert_fails(Curve::new(Vec::new()), "at least one key");
    assert_fails(Curve::from_points(&[(1.0, 0.0), (0.0, 0.0)], Ease::Smooth), "in order");
    assert_fails(Curve::from_points(&[(0.0, f64::INFINITY)], Ease::Smooth), "not finite");
    assert_fails(Mesh::new(vec![MeshVertex::at([0.0; 3]); 2], vec![0, 1, 2], Vec::new()), "vertex 2");
    for unit in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_fails(Placement::try_new(Axis::Z, unit), "above 0");
    }
}

#[test]
fn a_clip_must_fit_its_table_and_its_rig() {
    let rig = arm().rig;
    let table = || Table::new(1, vec![0.0]).unwrap();
    let ball = Track::Euler { first: usize::MAX, order: EulerOrder::XYZ, columns: [0; 3] };
    assert_fails(Clip::from_table("c", 0.0, table(), column(0, 0), &rig), "rate above 0");
    assert_fails(Clip::from_table("c", 1.0, table(), column(1, 0), &rig), "no joint 1");
    assert_fails(Clip::from_table("c", 1.0, table(), column(0, 1), &rig), "no column 1");
    assert_fails(Clip::from_table("c", 1.0, table(), vec![ball], &rig), "no joint");
    assert_fails(Clip::from_table("c", 1.0, Table::default(), Vec::new(), &rig), "at least one row");
    assert_fails(Clip::from_curves("c", 1.0, column(0, 0), &rig), "no column 0");

    let poses = |time: f64, joint: usize| Keyframes { ease: Ease::Smooth, keys: vec![(time, [(joint, 0.0)].into())] };
    assert_fails(Clip::from_keyframes("c", 1.0, poses(0.0, 5), &rig), "no joint 5");
    assert_fails(Clip::from_keyframes("c", 1.0, poses(-1.0, 0), &rig), "before time 0");

    let turns = Turns::Slerp(vec![(0.0, DQuat::from_xyzw(0.0, 0.0, 0.0, 2.0))]);
    let stretched = Track::Rotation { first: 3, order: EulerOrder::XYZ, rest: DQuat::IDENTITY, turns };
    let leg = read("leg.bvh", leg_bvh(&LEG_ROWS));
    assert_fails(Clip::from_curves("c", 1.0, vec![stretched], &leg.rig), "unit quaternion");
}

#[test]
fn a_rig_is_built_only_from_joints_that_exist_and_finite_axes() {
    let build = |drive: Drive| -> skelview::Result<_> {
        let mut builder = RigBuilder::default();
        builder.add_joint(Joint::new("only", JointKind::Hinge));
        builder.add_node("node", None, vec![Step::Driven(drive)]);
        Ok(builder.build(AngleUnit::Degrees)?)
    };
    assert_fails(build(Drive::Position { first: 0 }), "does not exist");
    assert_fails(build(Drive::Position { first: usize::MAX }), "does not exist");
    assert_fails(build(Drive::Hinge { joint: 0, axis: DVec3::NAN }), "not finite");
}

#[test]
fn an_edit_of_a_node_that_does_not_exist_is_an_error() {
    assert_fails(edit_rig(&arm(), 2, &RigEdit::Delete), "no node 2: the rig has 2 nodes");
    assert_fails(edit_rig(&arm(), 1, &RigEdit::Reparent(Some(9))), "no node 9");
}

#[test]
fn a_pose_is_written_only_for_joints_that_exist() {
    assert_mentions(&try_pose_text(&arm().rig, &[(0, 30.0)].into()).unwrap(), &["swing = 30.0"]);
    assert_fails(try_pose_text(&arm().rig, &[(1, 30.0)].into()), "no joint 1");
}

#[test]
fn an_export_that_does_not_fit_its_rig_writes_nothing() {
    let sound = Export {
        placement: arm().placement,
        edits: Edits::new(),
        take: Take::whole(None),
        with_other_clips: false,
        allows_outside: false,
        progress: Default::default(),
        asset: arm(),
    };
    let foreign_clip = read("leg.bvh", leg_bvh(&LEG_ROWS)).clips[0].clone();
    let mut flat = sound.placement;
    flat.unit = 0.0;
    let folder = Folder::new();
    for (export, cause) in [
        (Export { edits: [(3, 0.0)].into(), ..sound.clone() }, "no joint 3"),
        (Export { edits: [(0, f64::NAN)].into(), ..sound.clone() }, "`swing` is not finite"),
        (Export { take: Take::whole(Some(foreign_clip)), ..sound.clone() }, "of clip `leg`"),
        (Export { take: Take { frames: 0, ..Take::whole(None) }, ..sound.clone() }, "at least one frame"),
        (Export { placement: flat, ..sound.clone() }, "above 0"),
    ] {
        for extension in Export::EXTENSIONS {
            assert_fails(export.write(&folder.path(&format!("out.{extension}"))), cause);
        }
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}
