//! From a rig, a clip and a time to world matrices, and from goals back to a pose.
//!
//! A *pose* has one number for each joint of its rig, with angles in the rig's [`AngleUnit`](crate::rig::AngleUnit).
//! [`pose_at`] makes one. [`evaluate`] defines its world matrices, and [`CompiledRig`] and [`Crowd`] give the same
//! ones faster. [`Solver`], [`Mirror`] and [`Retarget`] make new poses and clips.

mod aim;
mod anchor;
mod compiled;
mod crowd;
mod ik;
mod joint_axis;
mod mirror;
mod plain;
mod retarget;
mod sample;
mod steps;
mod survey;

pub use aim::turn_the_short_way;
pub use anchor::{find_anchor, is_carrier};
pub use compiled::CompiledRig;
pub use crowd::{Crowd, CrowdMember, Extents, Positions, SimdLevel, WorldMatrices};
pub use ik::{Goal, Miss, Solver};
pub use joint_axis::JointAxis;
pub use mirror::Mirror;
pub use plain::{Instruction, evaluate, walk};
pub use retarget::{Retarget, match_nodes};
pub use sample::{Moment, pose_at, sample_into};
pub use survey::{path_of, sample_poses, values_of};
