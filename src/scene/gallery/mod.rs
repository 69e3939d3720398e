//! Many files on one timeline: each in a cell of a grid, or a few of them in one place.

mod overlay;

use glam::{DVec2, DVec3, dvec3};
use rayon::prelude::*;

use super::{
    Animation, DrawList, Environment, Framing, Layer, Layers, Placing, PosedRig, RenderObject, SELECTION_COLOR,
};
use crate::math::{Bounds, Camera, Ray};
use crate::rig::{Asset, Edits, OpenOptions, PlacementOverrides};

/// In metres. A figure far from a person's size is scaled to it.
const FIGURE_SIZE: f64 = 1.7;
/// Rows are far enough apart that one does not hide the next from the usual camera.
pub const CELL: DVec2 = DVec2::new(1.8, 3.9);

pub struct Member {
    pub asset: Asset,
    pub scene: PosedRig,
    pub placing: Placing,
    list: (Layers, DrawList),
}

impl Member {
    /// In the clip that it opens with.
    pub fn new(asset: Asset) -> Self {
        let clip = asset.default_clip().map(|clip| asset.clips[clip].clone());
        let scene = PosedRig::new(Animation { rig: asset.rig.clone(), clip, placement: asset.placement, figures: 1 });
        let layers = Layers::usual(&asset.rig);
        Self { list: (layers, DrawList::of_figure(&scene, layers)), placing: Placing::IN_PLACE, asset, scene }
    }

    pub fn seconds(&self) -> f64 {
        self.scene.animation().clip.as_ref().map_or(0.0, |clip| clip.seconds)
    }

    fn show(&mut self, extra: Layers) {
        let usual = Layers::usual(self.scene.rig());
        let is_on =
            |&layer: &Layer| usual.has(layer) || (matches!(layer, Layer::Bones | Layer::Axes) && extra.has(layer));
        let layers = Layer::ALL.into_iter().filter(is_on).collect();
        if layers != self.list.0 {
            self.list = (layers, DrawList::of_figure(&self.scene, layers));
        }
    }
}

impl PosedRig {
    /// Stands the figure at the origin at about a person's size, with its travel taken out.
    pub fn standing(&self) -> Placing {
        let stats = self.stats();
        let scale = if (0.8..1.15).contains(&(stats.size / FIGURE_SIZE)) { 1.0 } else { FIGURE_SIZE / stats.size };
        Placing { offset: -scale * stats.foot(self.time()), scale }
    }
}

pub enum Slot {
    Loading,
    Failed(crate::Error),
    Ready(Box<Member>),
}

impl Slot {
    pub fn of(member: crate::Result<Member>) -> Self {
        member.map_or_else(Self::Failed, |member| Self::Ready(member.into()))
    }
}

pub struct Entry {
    pub name: String,
    pub slot: Slot,
}

impl Entry {
    pub fn member(&self) -> Option<&Member> {
        if let Slot::Ready(member) = &self.slot { Some(member) } else { None }
    }
}

/// What the command line says of every file.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub options: OpenOptions,
    pub placement: PlacementOverrides,
}

pub struct Gallery {
    /// The files and folders that it was opened with.
    pub sources: Vec<std::path::PathBuf>,
    pub overrides: Overrides,
    pub entries: Vec<Entry>,
    pub selected: Option<usize>,
    pub hovered: Option<usize>,
    /// For the overlay. Distances are measured from the first.
    pub chosen: Vec<usize>,
    pub is_overlay: bool,
    /// Whether the overlay keeps the figures' hips over one spot, or lets each go its way from there.
    pub keeps_together: bool,
    columns: usize,
}

impl Gallery {
    /// With every file still to be loaded.
    pub fn new(names: Vec<String>) -> Self {
        Self {
            columns: 1,
            entries: names.into_iter().map(|name| Entry { name, slot: Slot::Loading }).collect(),
            sources: Vec::new(),
            overrides: Overrides::default(),
            selected: None,
            hovered: None,
            chosen: Vec::new(),
            is_overlay: false,
            keeps_together: true,
        }
    }

    /// Lays the grid out for a picture of `size`.
    pub fn arrange(&mut self, size: DVec2) {
        let shape = if size.x > 1.5 * size.y { 2.4 } else { 1.4 };
        let rows = (self.entries.len() as f64 / shape).sqrt().round().max(1.0) as usize;
        self.columns = self.entries.len().div_ceil(rows).max(1);
    }

    /// The same files and layout as they are now, to be posed apart from this one.
    pub fn twin(&self) -> Self {
        let entry = |entry: &Entry| {
            let slot = match &entry.slot {
                Slot::Ready(own) => Slot::Ready(Box::new(Member {
                    asset: own.asset.clone(),
                    scene: own.scene.twin(),
                    placing: own.placing,
                    list: own.list.clone(),
                })),
                Slot::Failed(cause) => Slot::Failed(cause.clone()),
                Slot::Loading => Slot::Loading,
            };
            Entry { name: entry.name.clone(), slot }
        };
        Self {
            entries: self.entries.iter().map(entry).collect(),
            selected: None,
            hovered: None,
            chosen: self.chosen.clone(),
            sources: Vec::new(),
            overrides: Overrides::default(),
            ..*self
        }
    }

    /// The middle of a cell's floor. The first row is at the back, so that they read as a page does.
    pub fn cell(&self, index: usize) -> DVec3 {
        dvec3((index % self.columns) as f64 * CELL.x, -((index / self.columns) as f64) * CELL.y, 0.0)
    }

    /// The members that are drawn, with their places in the list.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Member)> {
        let is_shown = |index: &usize| !self.is_overlay || self.chosen.contains(index);
        (0..self.entries.len()).filter(is_shown).filter_map(|index| Some((index, self.entries[index].member()?)))
    }

    /// Every file that its members were read from, or that those name.
    pub fn input_files(&self) -> Vec<&std::path::Path> {
        let mut files = Vec::new();
        for entry in &self.entries {
            match &entry.slot {
                Slot::Ready(member) => files.extend(member.asset.input_files()),
                Slot::Failed(error) => files.extend(error.input_files.iter().map(|file| &**file)),
                Slot::Loading => {}
            }
        }
        files
    }

    /// The frame rate and the length of the longest clip.
    pub fn length(&self) -> (f64, f64) {
        let clips = self.shown().filter_map(|(_, member)| member.scene.animation().clip.as_ref());
        clips.max_by(|a, b| a.seconds.total_cmp(&b.seconds)).map_or((30.0, 0.0), |clip| (clip.fps, clip.seconds))
    }

    /// In the grid a clip that has ended starts again. In the overlay it holds its last pose.
    pub fn pose(&mut self, time: f64, layers: Layers) {
        if self.is_overlay {
            return self.pose_overlay(time, layers);
        }
        let cells: Vec<DVec3> = (0..self.entries.len()).map(|index| self.cell(index)).collect();
        self.entries.par_iter_mut().zip(&cells).with_min_len(16).for_each(|(entry, cell)| {
            let Slot::Ready(member) = &mut entry.slot else { return };
            let (seconds, fps) =
                (member.seconds(), member.scene.animation().clip.as_ref().map_or(1.0, |clip| clip.fps));
            let own = if time > seconds + 1e-9 { time % (seconds + fps.recip()) } else { time };
            // A frame's own numbers need no blending, and among so many small figures nobody could tell.
            let own = if cells.len() > 50 && fps > 20.0 { (own * fps).round() / fps } else { own };
            member.scene.set_pose(own.min(seconds), &Edits::new());
            let standing = member.scene.standing();
            member.placing = Placing { offset: standing.offset + cell, ..standing };
            member.show(layers);
        });
    }

    pub fn parts(&self) -> Vec<RenderObject<'_>> {
        let part = |(index, member)| {
            let Member { scene, placing, list, .. } = member as &Member;
            let strength =
                if self.selected == Some(index) { 0.8 } else { 0.4 * f32::from(self.hovered == Some(index)) };
            let tint = self.overlay_color(index).map_or((SELECTION_COLOR, strength), |color| (color, 1.0));
            RenderObject { placing: *placing, tint, ..RenderObject::new(scene, &list.1) }
        };
        self.shown().map(part).collect()
    }

    fn cell_bounds(&self, index: usize) -> Bounds {
        Bounds::around(self.cell(index).with_z(0.5 * FIGURE_SIZE), dvec3(0.5 * CELL.x, 0.7, 0.55 * FIGURE_SIZE))
    }

    /// What a picture of all of it must hold, at any time.
    fn outline(&self) -> Bounds {
        let cells = [0, self.columns - 1, self.entries.len().saturating_sub(1)].map(|index| self.cell_bounds(index));
        self.overlay_outline().unwrap_or(cells.into_iter().fold(Bounds::EMPTY, Bounds::union))
    }

    pub fn setting(&self) -> Environment {
        let figures = self.shown().map(|(_, member)| member.placing.bounds(member.scene.bounds()));
        let first = self.shown().next().filter(|_| self.is_overlay).map(|(_, member)| member.scene.stats());
        let (size, front) = first.map_or((FIGURE_SIZE, -90.0), |stats| (stats.size, stats.front));
        let start = if first.is_some() { Bounds::EMPTY } else { self.outline() };
        Environment { bounds: figures.fold(start, Bounds::union), size, floor: 0.0, front, has_many: first.is_none() }
    }

    /// A camera on one cell, or on all.
    pub fn camera(&self, framing: Framing, cell: Option<usize>, size: DVec2) -> Camera {
        let bounds = cell
            .filter(|_| !self.is_overlay)
            .map_or_else(|| self.outline(), |index| self.cell_bounds(index).padded(0.2));
        let usual = if self.is_overlay {
            [None; 3]
        } else {
            [-90.0, if self.entries.len() > self.columns { 58.0 } else { 76.0 }, 20.0].map(Some)
        };
        let framing = Framing {
            theta: framing.theta.or(usual[0]),
            phi: framing.phi.or(usual[1]),
            fov: framing.fov.or(usual[2]),
            ..framing
        };
        framing.camera(&self.setting(), &bounds.corners(), size)
    }

    pub fn pick(&self, ray: Ray) -> Option<usize> {
        let hit = |(index, member): (usize, &Member)| {
            Some((ray.meets_box(member.placing.bounds(member.scene.bounds()).padded(0.15))?[0], index))
        };
        self.shown().filter(|_| !self.is_overlay).filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
    }

    /// The next file that has loaded, going forward or back from the selected one, and round the ends.
    pub fn neighbour(&self, forward: bool) -> Option<usize> {
        let count = self.entries.len();
        let from = self.selected.unwrap_or(if forward { count - 1 } else { 0 });
        let around = (1..=count).map(|step| (from + if forward { step } else { count - step }) % count);
        around.into_iter().find(|&index| self.entries[index].member().is_some())
    }
}
