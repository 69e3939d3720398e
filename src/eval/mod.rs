//! From a rig, a clip and a time to world matrices.
//!
//! [`evaluate`] defines the result. [`CompiledRig`] and [`Crowd`] give the same matrices faster.

mod aim;
mod compiled;
mod crowd;
mod ik;
mod joint_axis;
mod mirror;
mod plain;
mod retarget;
mod sample;
mod survey;

pub use aim::turn_the_short_way;
pub use compiled::CompiledRig;
pub use crowd::{Crowd, CrowdMember, Extents, Positions, SimdLevel, WorldMatrices};
pub use ik::{Goal, Miss, Solver};
pub use joint_axis::JointAxis;
pub use mirror::Mirror;
pub use plain::{Instruction, evaluate, walk};
pub use retarget::{Retarget, match_nodes};
pub use sample::{Moment, pose_at, sample_into};
pub use survey::{find_anchor, is_carrier, path_of, sample_poses, values_of};
