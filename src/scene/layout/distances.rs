//! How far apart the joints of two figures are, as they are drawn.

use std::borrow::Borrow;

use super::Arrangement;
use crate::eval::{is_carrier, match_nodes};
use crate::scene::{Document, Figure, PosedRig};

/// Compares one figure of a document with another.
pub struct JointDistances {
    figures: [usize; 2],
    posed: [PosedRig; 2],
    /// A node of the first figure, and the node of the second that has its name.
    pairs: Vec<[usize; 2]>,
}

impl JointDistances {
    pub fn new<F: Borrow<Figure>>(document: &Document<F>, figures: [usize; 2]) -> Self {
        let posed = figures.map(|index| PosedRig::new(document.figure(index).animation().clone()));
        let is_joint = |posed: &PosedRig, node: usize| !is_carrier(posed.rig(), posed.stats().anchor, node);
        let mut pairs = Vec::new();
        for (second, first) in match_nodes(posed[0].rig(), posed[1].rig()).into_iter().enumerate() {
            if let Some(first) = first
                && is_joint(&posed[0], first)
                && is_joint(&posed[1], second)
            {
                pairs.push([first, second]);
            }
        }
        Self { figures, posed, pairs }
    }

    /// How many joints the two share.
    pub fn joints(&self) -> usize {
        self.pairs.len()
    }

    /// The mean distance in metres at each time. There is none if they share no joints.
    pub fn at<F: Borrow<Figure>>(&mut self, document: &Document<F>, times: impl Iterator<Item = f64>) -> Vec<f64> {
        if self.pairs.is_empty() {
            return Vec::new();
        }
        let arrangement = Arrangement::of(document);
        let mut means = Vec::new();
        for time in times {
            for (posed, index) in self.posed.iter_mut().zip(self.figures) {
                let figure = document.figure(index);
                let clip_time = arrangement.clip_time(figure, time);
                posed.set_pose_at(arrangement.place(index, figure, clip_time), clip_time, figure.edits());
            }
            let [first, second] = self.posed.each_ref().map(PosedRig::worlds);
            let gaps = self.pairs.iter().map(|&[a, b]| first[a].translation.distance(second[b].translation));
            means.push(gaps.sum::<f64>() / self.pairs.len() as f64);
        }
        means
    }
}
