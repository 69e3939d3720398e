//! What readers state about joints, and what clips know of their origin.

use skelview::formats;
use skelview::rig::{AngleUnit, Asset, ClipOrigin, Joint, JointKind, JointRole, LengthUnit, RigBuilder};

use crate::support::command::Folder;
use crate::support::*;

const CART: &str = r#"<robot><link name="world"/><link name="base"/><link name="mast"/>
    <joint name="free" type="floating"><parent link="world"/><child link="base"/></joint>
    <joint name="lift" type="prismatic"><parent link="base"/><child link="mast"/><limit lower="0" upper="2"/></joint>
    </robot>"#;

fn joint_of<'a>(asset: &'a Asset, name: &str) -> &'a Joint {
    &asset.rig.joints()[asset.rig.find_joint(name).unwrap()]
}

#[test]
fn a_robot_declares_its_joints_and_a_bone_only_has_offsets() {
    let robot = read("cart.urdf", CART);
    assert!(robot.rig.joints().iter().all(|joint| joint.role == JointRole::Articulation));
    assert_eq!(joint_of(&robot, "lift").limits_text(robot.rig.units()), "0 to 2 metres");

    let leg = read("leg.bvh", leg_bvh(&LEG_ROWS));
    assert_eq!(joint_of(&leg, "Hips.tx").role, JointRole::Offset);
    assert_eq!(joint_of(&leg, "Hips.x").role, JointRole::Articulation);
}

#[test]
fn radians_say_nothing_about_lengths_or_roles() {
    let mut builder = RigBuilder::default();
    builder.add_node("base", None, Vec::new());
    builder.add_joint(Joint { max: Some(2.0), ..Joint::new("lift", JointKind::Slide) });
    let rig = builder.build(AngleUnit::Radians).unwrap();
    assert_eq!(rig.joints()[0].limits_text(rig.units()), "at most 2 file units");

    let skeleton = read("a.asf", crate::acclaim::ASF.replace("angle deg", "angle rad"));
    assert_eq!(skeleton.rig.units().length, LengthUnit::File);
    assert_eq!(joint_of(&skeleton, "root.tx").role, JointRole::Offset);
}

#[test]
fn clips_know_where_they_came_from() {
    let folder = Folder::with(&[("kick.csv", "time,Thigh.z\n0,0\n1,90")]);
    let path = folder.path("kick.csv");
    let leg = read("leg.bvh", leg_bvh(&LEG_ROWS));
    let own_copy = (*leg.clips[0]).clone();
    let motion = formats::read_motion(&path, &leg).unwrap();
    let mut asset = leg.with_motion(motion).with_clips_first(vec![own_copy]);
    let origins = |asset: &Asset| Vec::from_iter(asset.clips.iter().map(|clip| clip.origin.clone()));
    assert_eq!(origins(&asset), [ClipOrigin::User, ClipOrigin::MotionFile(path.as_path().into()), ClipOrigin::Rig]);

    // An added clip is the default wherever it stands in the list.
    asset.clips.reverse();
    assert_eq!(asset.default_clip(), Some(1));
    assert_eq!(origins(&asset.without_motion(&path)), [ClipOrigin::Rig, ClipOrigin::User]);
}
