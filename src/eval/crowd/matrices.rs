//! World matrices as the GPU is given them.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, Mat4, Vec3, Vec4};

use crate::Result;
use crate::error::bail;
use crate::math::Bounds;
use crate::words::count;

/// Figures in a block of a crowd: the most SIMD lanes of any level.
pub(super) const BLOCK: usize = 16;

/// Aligned, so that no SIMD store straddles two cache lines.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([f32; 16]);

/// The box around the nodes of each figure of a block.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extents {
    pub(super) low: [[f32; BLOCK]; 3],
    pub(super) high: [[f32; BLOCK]; 3],
}

impl Extents {
    /// The box around the origins of one figure's nodes, in the world.
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the renderer culls"))]
    pub(crate) fn of(blocks: &[Self], figure: usize) -> Bounds {
        let block = &blocks[figure / BLOCK];
        let lane = figure % BLOCK;
        let [min, max] = [&block.low, &block.high].map(|[x, y, z]| Vec3::new(x[lane], y[lane], z[lane]).as_dvec3());
        Bounds { min, max }
    }
}

/// The top three rows of the matrix of each node of each figure.
///
/// Figures come in blocks, as many as there are lanes, and the order is block, node, row, figure in the block.
/// One row of one node is then contiguous across the SIMD lanes.
#[derive(Debug, Clone, Default)]
pub struct WorldMatrices {
    lines: Vec<CacheLine>,
    extents: Vec<Extents>,
    figures: usize,
    nodes: usize,
    lanes: usize,
}

impl WorldMatrices {
    pub(crate) fn rows(&self) -> &[[f32; 4]] {
        bytemuck::cast_slice(&self.lines)
    }

    /// The world matrix of one node of one figure.
    ///
    /// # Errors
    ///
    /// If no such figure has been posed into it, or the rig has no such node.
    pub fn get(&self, figure: usize, node: usize) -> Result<Mat4> {
        if figure >= self.figures || node >= self.nodes {
            let held = format!("{} of {}", count(self.figures, "figure"), count(self.nodes, "node"));
            bail!("there is no node {node} of figure {figure}: the matrices are for {held}");
        }
        let first = (figure / self.lanes * self.nodes + node) * 3 * self.lanes + figure % self.lanes;
        let [x, y, z] = [0, 1, 2].map(|row| Vec4::from(self.rows()[first + row * self.lanes]));
        Ok(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }

    /// The top three rows of `matrix`, as they are stored.
    pub(crate) fn rows_of(matrix: DAffine3) -> [[f32; 4]; 3] {
        [0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).as_vec4().into())
    }

    /// Room for the rows and the extents of these figures.
    pub(crate) fn reshape(&mut self, figures: usize, nodes: usize, lanes: usize) -> (&mut [[f32; 4]], &mut [Extents]) {
        self.figures = figures;
        self.nodes = nodes;
        self.lanes = lanes;
        let rows = figures.next_multiple_of(lanes) * nodes * 3;
        self.lines.resize(rows.div_ceil(4), CacheLine::zeroed());
        self.extents.resize(figures.div_ceil(lanes), Extents::zeroed());
        (&mut bytemuck::cast_slice_mut(&mut self.lines)[..rows], &mut self.extents)
    }
}
