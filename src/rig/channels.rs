//! The columns of a file that has a row of numbers for each frame. An export to the same format keeps them.

use serde::{Deserialize, Serialize};

use crate::math::Axis;

/// One column of a BVH file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    /// The joint whose values it holds.
    pub joint: usize,
    /// What it turns about, or moves along.
    pub axis: Axis,
    /// False for a position.
    pub is_rotation: bool,
}

/// How a BVH file declares one node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NodeChannels {
    /// In the file's order.
    pub channels: Vec<Channel>,
    /// The node only marks where its parent's bone ends.
    pub is_end_site: bool,
}
