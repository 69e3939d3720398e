//! Pose correctives, as SMPL has them: a mesh changes shape in proportion to each entry of R − I of some joints.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::MeshVertex;
use crate::math::EulerOrder;

/// Their sums stay in the nearest cache.
const VERTICES_FOR_A_THREAD: usize = 1024;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Correctives {
    /// The first joint of each ball, whose angles are in degrees.
    pub balls: Vec<(usize, EulerOrder)>,
    /// For each ball, and each entry of its matrix row by row: how every vertex moves.
    pub directions: Arc<[[f32; 3]]>,
}

impl Correctives {
    /// They read the pose from its start up to this joint.
    pub fn joints_end(&self) -> usize {
        self.balls.iter().map(|&(first, _)| first + 3).max().unwrap_or(0)
    }

    pub fn apply(&self, pose: &[f64], vertices: &mut [MeshVertex]) {
        let mut weights = Vec::new();
        for &(first, order) in &self.balls {
            let rotation = DMat3::from_quat(order.rotation(DVec3::from_slice(&pose[first..])));
            weights.extend((rotation - DMat3::IDENTITY).as_mat3().transpose().to_cols_array());
        }
        let count = vertices.len();
        vertices.par_chunks_mut(VERTICES_FOR_A_THREAD).enumerate().for_each(|(chunk, vertices)| {
            let mut positions: Vec<[f32; 3]> = vertices.iter().map(|vertex| vertex.position).collect();
            for (index, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
                let directions = &self.directions[index * count + chunk * VERTICES_FOR_A_THREAD..];
                for (sum, direction) in positions.as_flattened_mut().iter_mut().zip(directions.as_flattened()) {
                    *sum += weight * direction;
                }
            }
            for (vertex, position) in vertices.iter_mut().zip(positions) {
                vertex.position = position;
            }
        });
    }
}
