//! Sizes past which input is refused.

use crate::Result;
use crate::error::bail;

/// A browser gives 4 GiB to the files, their models and all else together, so some limits are lower there.
const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// In one rig, once its parts or macros are expanded.
pub const MAX_NODES: usize = 1_000_000;
/// For any file that is read, and for any export.
pub const MAX_FILE_BYTES: u64 = if IS_BROWSER { 256 << 20 } else { 2 << 30 };
pub(crate) const FILE_LIMIT_IN_WORDS: &str = if IS_BROWSER { "256 MiB a file in a browser" } else { "2 GiB a file" };
/// Of the figures in a page, before they are compressed.
pub const MAX_PAGE_SCENE_BYTES: usize = 256 << 20;
/// For a rig, pose or clip file, which takes some twenty times its size in memory while it is read.
pub const MAX_TOML_BYTES: usize = 256 << 20;
/// For a TOML file that is edited in place. That holds the text in a form that keeps its layout, and takes far more.
pub const MAX_EDITED_BYTES: usize = 16 << 20;
/// In a rig. With it, a short file that is within the limit on nodes still cannot fill the memory.
pub const MAX_STEPS_AND_SHAPES: usize = 16_000_000;
/// That are opened together, or added as motion together, once folders are expanded.
pub const MAX_FILES: usize = 10_000;
/// The width or height of a picture or a film, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// Figures times nodes. At 48 bytes each, their matrices take just under 2 GiB.
pub const MAX_CROWD_NODES: usize = if IS_BROWSER { 4_000_000 } else { 40_000_000 };
const CROWD_LIMIT_IN_WORDS: &str = if IS_BROWSER { "4,000,000 nodes" } else { "40,000,000 nodes" };

/// In one array of a NumPy, pickle or PyTorch file.
pub const MAX_ARRAY_NUMBERS: usize = if IS_BROWSER { 60_000_000 } else { 500_000_000 };
pub(crate) const ARRAY_LIMIT_IN_WORDS: &str =
    if IS_BROWSER { "60,000,000 numbers in a browser" } else { "500,000,000 numbers" };
/// The numbers, texts and containers in one pickle. An array is a few, however large it is.
pub const MAX_PICKLED_VALUES: usize = 20_000_000;
/// In a frame of an array, a C3D or a TRC file. Sketching their bones costs the square of this.
pub const MAX_POINTS: usize = 2_000;

pub(crate) fn check_pickled_values(count: usize) -> Result<()> {
    if count > MAX_PICKLED_VALUES {
        bail!(kind: PastLimit, "it is past the limit of 20,000,000 values in a pickle; save them as an array");
    }
    Ok(())
}

pub(crate) fn check_point_count(count: usize) -> Result<()> {
    if count > MAX_POINTS {
        bail!(kind: PastLimit, "{count} points are past the limit of 2,000 in a frame");
    }
    Ok(())
}

pub(crate) fn check_node_count(count: usize) -> Result<()> {
    if count > MAX_NODES {
        bail!(kind: PastLimit, "the rig has more nodes than the limit of 1,000,000 nodes");
    }
    Ok(())
}

pub(crate) fn check_step_count(steps_and_shapes: usize) -> Result<()> {
    if steps_and_shapes > MAX_STEPS_AND_SHAPES {
        bail!(kind: PastLimit, "the rig is past the limit of 16,000,000 steps and shapes");
    }
    Ok(())
}

#[cfg(feature = "viewer")]
pub(crate) fn check_image_size([width, height]: [u32; 2]) -> Result<()> {
    if width.max(height) > MAX_IMAGE_SIDE {
        bail!(kind: PastLimit, "{width}x{height} is past the limit of 16,384 pixels a side");
    }
    if width.min(height) == 0 {
        bail!("{width}x{height} is empty: a picture needs at least one pixel a side");
    }
    Ok(())
}

/// Fails if so many copies of a rig with so many nodes are past [`MAX_CROWD_NODES`].
pub fn check_crowd(figures: usize, nodes: usize) -> Result<()> {
    if figures.saturating_mul(nodes) > MAX_CROWD_NODES {
        bail!(kind: PastLimit, "{figures} figures of {nodes} nodes are past the limit of {CROWD_LIMIT_IN_WORDS} in a crowd");
    }
    Ok(())
}
