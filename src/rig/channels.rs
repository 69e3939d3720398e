//! The columns of a file that has a row of numbers for each frame. An export to the same format keeps them.

use crate::math::Axis;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Channel {
    pub joint: usize,
    pub axis: Axis,
    pub is_rotation: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NodeChannels {
    /// In the file's order.
    pub channels: Vec<Channel>,
    /// The node only marks where its parent's bone ends.
    pub is_end_site: bool,
}
