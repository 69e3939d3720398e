//! Where and when each copy in a crowd is.

use glam::{DAffine3, DVec3, dvec3};

use super::Animation;
use crate::eval::{Crowd, CrowdMember, SimdLevel};
use crate::math::Bounds;
use crate::rig::Edits;

/// From one copy to the next: this many times the floor that the clip sweeps, within these shares of its size.
const ROOM_FOR_SWEEP: f64 = 1.05;
const LEAST_SPACING: f64 = 0.6;
const WIDEST_SPACING: f64 = 1.5;

/// The first copy stays where the figure is. The others keep their places in a square that starts there.
pub(super) struct CrowdLayout {
    pub crowd: Crowd,
    pub members: Vec<CrowdMember>,
    cells: Vec<DVec3>,
    cell_bounds: Bounds,
}

impl CrowdLayout {
    pub fn new(animation: &Animation, copies: usize) -> Self {
        let stats = animation.stats();
        let columns = (copies as f64).sqrt().ceil() as usize;
        let sweep = stats.sweep.size().truncate().max_element();
        let spacing = (ROOM_FOR_SWEEP * sweep).clamp(LEAST_SPACING * stats.size, WIDEST_SPACING * stats.size);

        // Copies are in order of time, which keeps the clip in the cache. Scattering them hides that order.
        let mut order: Vec<usize> = (0..copies).collect();
        order[1..].sort_by_key(|&cell| scramble(cell as u64));
        let position = |cell: usize| dvec3((cell % columns) as f64, (cell / columns) as f64, 0.0) * spacing;
        let cells: Vec<DVec3> = order.into_iter().map(position).collect();

        let threads = rayon::current_num_threads();
        Self {
            crowd: Crowd::new(animation.rig.clone(), animation.clip.clone(), SimdLevel::best(), threads)
                .expect("the clip has been sampled on this rig already"),
            members: vec![CrowdMember::default(); copies],
            cell_bounds: Bounds::of(cells.iter().copied()),
            cells,
        }
    }

    /// Spreads the copies through the clip from `time` on. They all go along with the first, and so keep their ranks.
    pub fn arrange(&mut self, animation: &Animation, place: DAffine3, time: f64, edits: &Edits) {
        let (stats, seconds) = (animation.stats(), animation.seconds());
        let travel_of_first = stats.travel(time);
        let gap = seconds / self.cells.len() as f64;
        for (index, (member, &cell)) in self.members.iter_mut().zip(&self.cells).enumerate() {
            let later = time + gap * index as f64;
            let own_time = if later > seconds { later - seconds } else { later };
            let offset = cell + place.transform_vector3(travel_of_first - stats.travel(own_time));
            *member = CrowdMember { time: own_time, offset: offset.as_vec3() };
        }
        self.crowd.set_edits(edits).expect("the edits have been applied to this rig already");
    }

    /// The bounds of the crowd, given bounds that hold the first copy in any of its poses.
    pub fn bounds(&self, first: Bounds) -> Bounds {
        Bounds { min: first.min + self.cell_bounds.min, max: first.max + self.cell_bounds.max }
    }
}

/// A hash, so that every run gives the same crowd.
fn scramble(number: u64) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let once = number.wrapping_mul(ODD);
    (once ^ (once >> 29)).wrapping_mul(ODD)
}
