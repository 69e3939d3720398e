//! From a rig, a clip and a time to world matrices.
//!
//! [`evaluate`] defines the result. [`CompiledRig`] and [`Crowd`] give the same matrices faster.

mod compiled;
mod crowd;
mod matching;
mod plain;
mod retarget;
mod sample;
mod survey;

pub use compiled::CompiledRig;
pub use crowd::{Crowd, Figure, SimdLevel, WorldMatrices};
pub use plain::{Instruction, evaluate, walk};
pub use retarget::Retarget;
pub use sample::{Moment, pose_at, sample_into};
pub use survey::{find_anchor, is_carrier, path_of, sample_poses};
