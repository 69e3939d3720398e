//! World matrices as the GPU is given them.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, Mat4, Vec4};

/// Figures in a block of a crowd: the most SIMD lanes of any level.
pub(super) const BLOCK: usize = 16;

/// Aligned, so that no SIMD store straddles two cache lines.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([f32; 16]);

/// The top three rows of the matrix of each node of each figure.
///
/// Figures come in blocks of [`lanes`](Self::lanes), and the order is block, node, row, figure in the block.
/// One row of one node is then contiguous across the SIMD lanes.
#[derive(Debug, Clone, Default)]
pub struct WorldMatrices {
    lines: Vec<CacheLine>,
    figures: usize,
    nodes: usize,
    lanes: usize,
}

impl WorldMatrices {
    pub fn figures(&self) -> usize {
        self.figures
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    pub fn rows(&self) -> &[[f32; 4]] {
        &bytemuck::cast_slice(&self.lines)[..self.row_count()]
    }

    pub fn get(&self, figure: usize, node: usize) -> Mat4 {
        let first = (figure / self.lanes * self.nodes + node) * 3 * self.lanes + figure % self.lanes;
        let [x, y, z] = [0, 1, 2].map(|row| Vec4::from(self.rows()[first + row * self.lanes]));
        Mat4::from_cols(x, y, z, Vec4::W).transpose()
    }

    /// Holds just this one figure.
    pub fn set_single(&mut self, worlds: &[DAffine3]) {
        for (rows, world) in self.reshape(1, worlds.len(), 1).chunks_exact_mut(3).zip(worlds) {
            rows.copy_from_slice(&Self::rows_of(*world));
        }
    }

    pub fn rows_of(matrix: DAffine3) -> [[f32; 4]; 3] {
        [0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).as_vec4().into())
    }

    pub(super) fn reshape(&mut self, figures: usize, nodes: usize, lanes: usize) -> &mut [[f32; 4]] {
        (self.figures, self.nodes, self.lanes) = (figures, nodes, lanes);
        let count = self.row_count();
        self.lines.resize(count.div_ceil(4), CacheLine::zeroed());
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..count]
    }

    fn row_count(&self) -> usize {
        self.figures.next_multiple_of(self.lanes.max(1)) * self.nodes * 3
    }
}
