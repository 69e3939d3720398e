//! From a rig, a clip and a time to world matrices, and from goals back to a pose.
//!
//! A *pose* has one number for each joint of its rig, with angles in the rig's [`AngleUnit`](crate::rig::AngleUnit).
//! [`pose_at`] makes one. [`evaluate`] defines its world matrices, and [`CompiledRig`] and [`Crowd`] give the same
//! ones faster. [`Solver`], [`Mirror`] and [`Retarget`] make new poses and clips.
//!
//! An index, a length or a clip that does not fit the rig is an [`Error`](crate::Error). The few functions that
//! return no `Result` panic with the same message instead, and each has a `try_` form that does not.

mod aim;
mod anchor;
mod baked;
mod checks;
mod cleaning;
mod compiled;
mod crowd;
mod feet;
mod ik;
mod joint_axis;
mod mannequin;
mod mirror;
mod plain;
mod retarget;
mod review;
mod robot;
mod sample;
mod steps;
mod survey;
mod t_pose;

pub use anchor::anchor_of;
pub use compiled::CompiledRig;
pub use crowd::{Crowd, CrowdMember, Extents, PoseBatch, Positions, SimdLevel, WorldMatrices};
pub use feet::Contacts;
pub use ik::{Goal, Miss, Solver, close_loops, widest_gap};
pub use joint_axis::JointAxis;
pub use mannequin::Mannequin;
pub use mirror::Mirror;
pub use plain::{Instruction, evaluate, try_evaluate};
pub use retarget::{Retarget, RobotRetarget, match_nodes};
pub use review::{Cause, Finding, FindingKind, Review, Scores};
pub use sample::{Moment, pose_at, sample_into, try_pose_at, try_sample_into};

#[cfg(feature = "viewer")]
pub(crate) use self::survey::values_of;
pub(crate) use self::{
    aim::turn_the_short_way,
    anchor::{find_anchor, is_carrier},
    baked::{BakedClip, move_figure},
    cleaning::clean,
    plain::walk,
    review::Stage,
    robot::{Balance, Fault, Solids, inertia_faults, pose_faults},
    survey::{path_of, sample_poses},
    t_pose::t_pose_frames,
};
