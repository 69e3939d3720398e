//! ROS packages, found with no ROS installed.

pub mod packages;
mod workspace;
