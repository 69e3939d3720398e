//! What is asked only of a robot: where its solids touch, whether it stands, and what is wrong with its pose.

mod balance;
mod faults;
mod humanoid;
mod solids;

pub use self::balance::Balance;
pub use self::faults::{Fault, inertia_faults, pose_faults};
pub use self::humanoid::{ARMS, Humanoid, LEGS, axes};
pub use self::solids::{Contact, Solids};
