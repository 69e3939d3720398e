//! Where and when each figure of a crowd is.

use glam::{Vec3, vec3};

use super::{Animation, ClipStats};
use crate::eval::{Crowd, CrowdMember, SimdLevel};
use crate::math::Bounds;
use crate::rig::Edits;

/// The first figure stays where the file puts it. The others keep their places in a grid that starts there.
pub(super) struct CrowdLayout {
    pub crowd: Crowd,
    cells: Vec<Vec3>,
    extent: Bounds,
    pub figures: Vec<CrowdMember>,
}

impl CrowdLayout {
    pub fn new(animation: &Animation, stats: &ClipStats) -> Self {
        let count = animation.figures;
        let columns = (count as f64).sqrt().ceil() as usize;
        let spacing =
            (1.05 * stats.sweep.size().truncate().max_element()).clamp(0.6 * stats.size, 1.5 * stats.size) as f32;
        let place = |cell: usize| vec3((cell % columns) as f32, (cell / columns) as f32, 0.0) * spacing;
        // Figures are in order of time, which keeps the clip in the cache. Scattering them hides that order.
        let mut cells: Vec<usize> = (0..count).collect();
        cells[1..].sort_by_key(|&cell| scramble(cell as u64));
        let cells: Vec<Vec3> = cells.into_iter().map(place).collect();
        Self {
            crowd: Crowd::new(
                animation.rig.clone(),
                animation.clip.clone(),
                SimdLevel::best(),
                rayon::current_num_threads(),
            )
            .expect("the clip has been sampled on this rig already"),
            extent: Bounds::of(cells.iter().map(|cell| cell.as_dvec3())),
            figures: vec![CrowdMember::default(); count],
            cells,
        }
    }

    pub fn place(&mut self, animation: &Animation, stats: &ClipStats, time: f64, edits: &Edits) {
        let seconds = animation.clip.as_ref().map_or(0.0, |clip| clip.seconds);
        let (lead, gap) = (stats.travel(time), seconds / self.cells.len() as f64);
        for (index, (figure, cell)) in self.figures.iter_mut().zip(&self.cells).enumerate() {
            let later = time + gap * index as f64;
            let time = if later > seconds { later - seconds } else { later };
            *figure = CrowdMember { time, offset: cell + (lead - stats.travel(time)).as_vec3() };
        }
        self.crowd.set_edits(edits).expect("the edits have been applied to this rig already");
    }

    /// The bounds of the crowd, given bounds that hold the first figure in any of its poses.
    pub fn spread(&self, figure: Bounds) -> Bounds {
        Bounds { min: figure.min + self.extent.min, max: figure.max + self.extent.max }
    }
}

fn scramble(number: u64) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let once = number.wrapping_mul(ODD);
    (once ^ (once >> 29)).wrapping_mul(ODD)
}
