//! Chosen clips in one place, and how far apart their joints are.

use super::{Gallery, Member, Slot};
use crate::eval::{is_carrier, match_nodes, path_of};
use crate::math::Bounds;
use crate::rig::{Edits, Floor};
use crate::scene::{Layers, Placing, PosedRig};

/// Each shows on a dark and on a light ground.
const COLORS: [[u8; 3]; 8] = [
    [84, 164, 240],
    [245, 158, 66],
    [205, 110, 190],
    [70, 200, 150],
    [225, 205, 70],
    [230, 85, 80],
    [150, 130, 250],
    [160, 160, 160],
];

impl Gallery {
    pub fn toggle_chosen(&mut self, index: usize) {
        if self.chosen.extract_if(.., |chosen| *chosen == index).count() == 0 && self.entries[index].member().is_some()
        {
            self.chosen.push(index);
        }
    }

    /// Nothing unless the overlay is showing this file.
    pub fn overlay_color(&self, index: usize) -> Option<[u8; 3]> {
        self.chosen
            .iter()
            .position(|&chosen| self.is_overlay && chosen == index)
            .map(|place| COLORS[place % COLORS.len()])
    }

    fn reference(&self) -> Option<&Member> {
        self.entries[*self.chosen.first()?].member()
    }

    fn overlay_placing(&self, scene: &PosedRig) -> Placing {
        let (stats, animation) = (scene.stats(), scene.animation());
        let start = animation.clip.as_deref().filter(|_| !self.keeps_together).map(|clip| {
            let start = path_of(&animation.rig, clip, &Edits::new(), stats.anchor, [0.0].into_iter())[0];
            animation.placement.world_from_file().transform_point3(start)
        });
        // A floor that has been moved is only a guess, so clips whose floors nearly agree keep their true heights.
        let shared = self.reference().map(|first| first.scene.stats().floor).filter(|floor| {
            (floor - stats.floor).abs() < 0.15 * stats.size && animation.placement.floor == Floor::Automatic
        });
        // A size that is far out is a matter of units, and would hide the others.
        let scale = self
            .reference()
            .map(|first| first.scene.stats().size / stats.size)
            .filter(|scale| !(0.33..3.0).contains(scale))
            .unwrap_or(1.0);
        Placing {
            offset: -scale
                * start.unwrap_or(scene.worlds()[stats.anchor].translation).with_z(shared.unwrap_or(stats.floor)),
            scale,
        }
    }

    pub(super) fn pose_overlay(&mut self, time: f64, layers: Layers) {
        for index in self.chosen.clone() {
            if let Slot::Ready(member) = &mut self.entries[index].slot {
                member.scene.set_pose(time.min(member.seconds()), &Edits::new());
                member.show(layers);
            }
            let placing = self.entries[index].member().map(|member| self.overlay_placing(&member.scene));
            if let (Slot::Ready(member), Some(placing)) = (&mut self.entries[index].slot, placing) {
                member.placing = placing;
            }
        }
    }

    pub(super) fn overlay_outline(&self) -> Option<Bounds> {
        let whole = |(_, member): (usize, &Member)| {
            let (stats, time) = (member.scene.stats(), member.scene.time());
            let path = stats.samples.iter().map(|sample| sample.1).fold(Bounds::EMPTY, Bounds::union);
            member.placing.bounds(if self.keeps_together { stats.sweep_at(time) } else { path })
        };
        self.shown().filter(|_| self.is_overlay).map(whole).reduce(Bounds::union)
    }

    /// At each time, the mean distance in metres from this file's joints to the first chosen file's, as they are
    /// drawn. Also the number of joints that the two share. Nothing if that is none.
    pub fn distances(&self, index: usize, times: impl Iterator<Item = f64>) -> Option<(Vec<f64>, usize)> {
        let members = [self.reference()?, self.entries[index].member()?];
        let mut scenes = members.map(|member| member.scene.twin());
        let is_joint = |side: usize, node: usize| !is_carrier(scenes[side].rig(), scenes[side].stats().anchor, node);
        let matches = match_nodes(scenes[0].rig(), scenes[1].rig()).into_iter().enumerate();
        let pairs: Vec<[usize; 2]> = matches
            .filter_map(|(own, first)| Some([first?, own]))
            .filter(|pair| is_joint(0, pair[0]) && is_joint(1, pair[1]))
            .collect();
        let distance = |time: f64| {
            scenes
                .iter_mut()
                .zip(members)
                .for_each(|(scene, member)| scene.set_pose(time.min(member.seconds()), &Edits::new()));
            let placings = scenes.each_ref().map(|scene| self.overlay_placing(scene));
            let gap = |pair: &[usize; 2]| {
                let [a, b] = [0, 1].map(|side| placings[side].point(scenes[side].worlds()[pair[side]].translation));
                a.distance(b)
            };
            pairs.iter().map(gap).sum::<f64>() / pairs.len() as f64
        };
        (!pairs.is_empty()).then(|| (times.map(distance).collect(), pairs.len()))
    }
}
