//! A document at one time: the one place where figures are posed, placed and coloured for drawing.

use std::borrow::Borrow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::layout::{Arrangement, ghosts_of};
use super::{
    Document, DrawList, Environment, Figure, FloorPath, Framing, Grid, Layer, Layers, Layout, PosedRig, RenderObject,
    RenderScene, Row, Tint,
};
use crate::eval::{Fault, FindingKind};
use crate::math::{Bounds, Camera, View};

/// With more figures than this, only the selected one has ghosts, trails and joint marks.
pub const MOST_DETAILED_FIGURES: usize = 8;
/// Fewer figures than this are not worth handing to another thread.
const FIGURES_FOR_A_THREAD: usize = 16;

/// What is drawn for one figure. It is kept from one update to the next, so that only changes cost time.
struct SceneFigure {
    posed: PosedRig,
    list: Arc<DrawList>,
    /// The document's layers when the list was made, and whether it was among several. Nothing until it is made.
    list_made_for: Option<(Layers, bool)>,
    /// The nodes that the list leaves out.
    missing: Vec<usize>,
    /// A robot's, while that layer is on.
    faults: Vec<Fault>,
    /// The nodes that the list tints for those.
    faulty: Vec<usize>,
    layers: Layers,
    tint: Option<Tint>,
    opacity: f32,
}

impl SceneFigure {
    fn new(figure: &Figure, copies: usize) -> Self {
        Self {
            posed: PosedRig::crowd(figure.animation().clone(), copies),
            list: Arc::default(),
            list_made_for: None,
            missing: Vec::new(),
            faults: Vec::new(),
            faulty: Vec::new(),
            layers: Layers::default(),
            tint: None,
            opacity: 1.0,
        }
    }

    fn is_for(&self, figure: &Figure, copies: usize) -> bool {
        Arc::ptr_eq(self.posed.animation(), figure.animation()) && self.posed.copies() == copies
    }

    fn object(&self, figure: Option<usize>) -> RenderObject<'_> {
        RenderObject { figure, tint: self.tint, opacity: self.opacity, ..RenderObject::new(&self.posed, &self.list) }
    }
}

/// The figures of a [`Document`], posed and placed for one time.
pub struct Scene {
    /// One for each of the document's, shown or not.
    figures: Vec<SceneFigure>,
    ghosts: Vec<SceneFigure>,
    drawn: Vec<usize>,
    detailed: Vec<usize>,
    layout: Layout,
    grid: Option<Grid>,
    keeps_travel: bool,
    time: f64,
    layers: Layers,
    environment: Environment,
}

impl Scene {
    /// The document at a time in seconds, with these layers.
    pub fn new<F: Borrow<Figure> + Sync>(document: &Document<F>, time: f64, layers: Layers) -> Self {
        let mut scene = Self {
            figures: Vec::new(),
            ghosts: Vec::new(),
            drawn: Vec::new(),
            detailed: Vec::new(),
            layout: Layout::Together,
            grid: None,
            keeps_travel: true,
            time,
            layers,
            environment: Environment::EMPTY,
        };
        scene.update(document, time, layers);
        scene
    }

    /// Brings the scene in line with the document. Only what has changed is worked out again.
    pub fn update<F: Borrow<Figure> + Sync>(&mut self, document: &Document<F>, time: f64, layers: Layers) {
        self.update_with_selection(document, time, layers, None);
    }

    pub(crate) fn update_with_selection<F: Borrow<Figure> + Sync>(
        &mut self,
        document: &Document<F>,
        time: f64,
        layers: Layers,
        selected: Option<usize>,
    ) {
        let arrangement = Arrangement::of(document);
        self.layout = document.layout();
        self.grid = arrangement.grid;
        self.keeps_travel = arrangement.keeps_travel();
        self.time = time;
        self.layers = layers;
        self.drawn = document.drawn();
        self.detailed = match self.layout {
            Layout::Row { .. } => Vec::new(),
            _ if self.drawn.len() <= MOST_DETAILED_FIGURES => self.drawn.clone(),
            _ => selected.into_iter().filter(|index| self.drawn.contains(index)).collect(),
        };

        self.match_figures(document);
        self.pose_figures(document, &arrangement);
        self.make_lists(document.shows_several());
        self.tint_faults();
        self.pose_ghosts(document, &arrangement);
        self.environment = self.find_environment(document);
    }

    /// Replaces whatever was made for another rig, clip, placement or crowd.
    fn match_figures<F: Borrow<Figure>>(&mut self, document: &Document<F>) {
        let is_one_figure = document.shown().len() == 1 && !document.shows_several();
        self.figures.truncate(document.figures().len());
        for index in 0..document.figures().len() {
            let figure = document.figure(index);
            let copies = if is_one_figure && self.drawn == [index] { figure.crowd() } else { 1 };
            if index == self.figures.len() {
                self.figures.push(SceneFigure::new(figure, copies));
            } else if !self.figures[index].is_for(figure, copies) {
                self.figures[index] = SceneFigure::new(figure, copies);
            }
        }
    }

    fn pose_figures<F: Borrow<Figure> + Sync>(&mut self, document: &Document<F>, arrangement: &Arrangement) {
        let mut is_drawn = vec![false; self.figures.len()];
        for &index in &self.drawn {
            is_drawn[index] = true;
        }
        // Ranks count the figures that are still loading, so that no colour changes when one arrives.
        for (rank, index) in document.shown().into_iter().enumerate() {
            self.figures[index].tint = arrangement.color(document.figure(index), rank);
            self.figures[index].opacity = document.figure(index).opacity;
        }
        let time = self.time;
        self.figures.par_iter_mut().enumerate().with_min_len(FIGURES_FOR_A_THREAD).for_each(|(index, own)| {
            if is_drawn[index] {
                let figure = document.figure(index);
                let clip_time = arrangement.clip_time(figure, time);
                own.posed.set_pose_at(arrangement.place(index, figure, clip_time), clip_time, figure.edits());
            }
        });
    }

    /// Copies of one figure are next to one another, and share a list.
    fn make_lists(&mut self, is_among_several: bool) {
        let layers = self.layers;
        let wanted = Some((layers, is_among_several));
        let are_copies = |a: &SceneFigure, b: &SceneFigure| {
            Arc::ptr_eq(a.posed.animation(), b.posed.animation()) && a.posed.missing() == b.posed.missing()
        };
        // The figures that wait behind one that is alone keep the lists that they had.
        let figures = match self.drawn[..] {
            [only] => &mut self.figures[only..=only],
            _ => &mut self.figures[..],
        };
        let is_stale = |copies: &&mut [SceneFigure]| {
            copies.iter().any(|own| own.list_made_for != wanted || own.missing != own.posed.missing())
        };
        let stale: Vec<&mut [SceneFigure]> = figures.chunk_by_mut(are_copies).filter(is_stale).collect();
        stale.into_par_iter().with_min_len(FIGURES_FOR_A_THREAD).for_each(|copies| {
            let own_layers = if is_among_several { layers.among_several(copies[0].posed.rig()) } else { layers };
            let list = Arc::new(DrawList::of_figure(&copies[0].posed, own_layers));
            for own in copies {
                own.list = list.clone();
                own.list_made_for = wanted;
                own.missing = own.posed.missing().to_vec();
                own.layers = own_layers;
                own.faulty.clear();
            }
        });
    }

    fn tint_faults(&mut self) {
        for (index, own) in self.figures.iter_mut().enumerate() {
            let is_wanted = self.layers.has(Layer::Faults) && self.detailed.contains(&index) && own.posed.copies() == 1;
            own.faults = if is_wanted { own.posed.faults(self.layers.has(Layer::Mass)) } else { Vec::new() };
            let of_links = own.faults.iter().filter(|fault| fault.kind != FindingKind::Balance);
            let mut faulty: Vec<usize> =
                of_links.flat_map(|fault| [fault.node].into_iter().chain(fault.other)).collect();
            faulty.sort_unstable();
            if faulty != own.faulty {
                own.list = DrawList::of_figure(&own.posed, own.layers).with_faults_at(&faulty).into();
                own.faulty = faulty;
            }
        }
    }

    pub(crate) fn faults_of(&self, index: usize) -> &[Fault] {
        &self.figures[index].faults
    }

    fn pose_ghosts<F: Borrow<Figure>>(&mut self, document: &Document<F>, arrangement: &Arrangement) {
        let mut spares = std::mem::take(&mut self.ghosts).into_iter();
        if !self.layers.has(Layer::Ghosts) {
            return;
        }
        for &index in &self.detailed {
            let original = &self.figures[index];
            let clip_time = original.posed.time();
            for ghost in ghosts_of(document.figure(index), clip_time) {
                let mut own = match spares.next() {
                    Some(spare) if spare.is_for(&ghost, 1) => spare,
                    _ => SceneFigure::new(&ghost, 1),
                };
                let ghost_time = clip_time + ghost.time_offset;
                own.posed.set_pose_at(arrangement.place(index, &ghost, ghost_time), ghost_time, ghost.edits());
                let is_alike = own.posed.missing() == original.missing;
                own.list = if is_alike {
                    original.list.clone()
                } else {
                    DrawList::of_figure(&own.posed, original.layers).into()
                };
                own.tint = ghost.color;
                own.opacity = ghost.opacity;
                self.ghosts.push(own);
            }
        }
    }

    fn find_environment<F: Borrow<Figure>>(&self, document: &Document<F>) -> Environment {
        let ghosts = self.ghosts.iter().map(|ghost| &ghost.posed);
        let bounds = self.drawn_rigs().chain(ghosts).map(PosedRig::bounds).fold(Bounds::EMPTY, Bounds::union);
        if let Some(grid) = &self.grid {
            let bounds = bounds.union(grid.bounds());
            return Environment {
                bounds,
                size: Grid::FIGURE_SIZE,
                floor: 0.0,
                front: Grid::FRONT,
                has_many: true,
                is_flat: false,
            };
        }
        let Some(first) = self.drawn_rigs().next() else { return Environment::EMPTY };
        let own = Environment { bounds, ..Environment::of(first) };
        let has_many = own.has_many || self.drawn.len() > MOST_DETAILED_FIGURES;
        match self.layout {
            // The light comes from beside the camera, so that no pose shades the next.
            Layout::Row { theta, .. } => Environment { front: theta, has_many: true, ..own },
            Layout::Overlay | Layout::OverlayWithTravel => Environment { floor: 0.0, has_many, ..own },
            _ if !document.shows_several() => own,
            _ => {
                let size = self.drawn_rigs().map(PosedRig::size).fold(0.0, f64::max);
                Environment { size, floor: self.shared_floor(), has_many, ..own }
            }
        }
    }

    /// A prop may be anywhere, so one figure that stands at 0 keeps the floor there. Otherwise it is under them all.
    fn shared_floor(&self) -> f64 {
        let floors: Vec<f64> = self.drawn_rigs().map(|posed| posed.foot().z).collect();
        if floors.contains(&0.0) { 0.0 } else { floors.into_iter().fold(f64::INFINITY, f64::min) }
    }

    /// The document's figure with this index, as it was last drawn. Nothing if there is no such figure.
    pub fn figure(&self, index: usize) -> Option<&PosedRig> {
        self.figures.get(index).map(|own| &own.posed)
    }

    pub(crate) fn posed(&self, index: usize) -> &PosedRig {
        &self.figures[index].posed
    }

    /// The indices of the figures that are in the picture.
    pub fn drawn(&self) -> &[usize] {
        &self.drawn
    }

    fn drawn_rigs(&self) -> impl Iterator<Item = &PosedRig> {
        self.drawn.iter().map(|&index| self.posed(index))
    }

    /// The figures that get ghosts, trails and joint marks.
    pub(crate) fn detailed(&self) -> &[usize] {
        &self.detailed
    }

    /// The layers that one figure is drawn with.
    pub(crate) fn layers_of(&self, index: usize) -> Layers {
        self.figures[index].layers
    }

    pub(crate) fn layers(&self) -> Layers {
        self.layers
    }

    pub(crate) fn tint_of(&self, index: usize) -> Option<Tint> {
        self.figures[index].tint
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// What places the floor and the lights.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The picture from one view, on the usual background.
    pub fn render_scene(&self, view: &View) -> RenderScene<'_> {
        let figures = self.drawn.iter().map(|&index| self.figures[index].object(Some(index)));
        let ghosts = self.ghosts.iter().map(|ghost| ghost.object(None));
        RenderScene {
            ground: self.layers.has(Layer::Ground) && (self.grid.is_some() || !self.drawn.is_empty()),
            weights: self.layers.has(Layer::Weights),
            ..RenderScene::new(figures.chain(ghosts).collect(), self.environment, view)
        }
    }

    /// False where the layout keeps each figure on its spot.
    pub(crate) fn keeps_travel(&self) -> bool {
        self.keeps_travel
    }

    /// How far the figures have gone over the ground by `time`, on average. A camera that follows them goes as far.
    pub fn travel(&self, time: f64) -> DVec3 {
        if !self.keeps_travel || self.drawn.is_empty() {
            return DVec3::ZERO;
        }
        let own_travel = |posed: &PosedRig| posed.place().transform_vector3(posed.stats().travel(time));
        self.drawn_rigs().map(own_travel).sum::<DVec3>() / self.drawn.len() as f64
    }

    /// True if the figures all go so far that a camera standing still would see them small.
    pub fn roams(&self) -> bool {
        self.keeps_travel && !self.drawn.is_empty() && self.drawn_rigs().all(|posed| posed.stats().roams())
    }

    /// Points that a picture of the whole scene must hold, as it is now.
    pub fn outline(&self) -> Vec<DVec3> {
        if let Some(grid) = &self.grid {
            return grid.bounds().corners().to_vec();
        }
        self.drawn_rigs().flat_map(PosedRig::outline).collect()
    }

    /// The same for some `times` of the motion, seen by a camera that stands still or that `follows` the figures.
    pub fn outline_over<F: Borrow<Figure>>(
        &self,
        document: &Document<F>,
        times: RangeInclusive<f64>,
        follows: bool,
    ) -> Vec<DVec3> {
        let mut points = self.outline();
        if self.grid.is_some() || document.figures().len() != self.figures.len() {
            return points;
        }
        let arrangement = Arrangement::of(document);
        let travel_now = self.travel(self.time);
        // The mean travel is too slow to find for every sample of very many figures, whose own is then taken.
        let has_mean_travel = self.drawn.len() <= MOST_DETAILED_FIGURES;
        for &index in self.drawn.iter().filter(|&&index| self.posed(index).copies() == 1) {
            let (figure, stats) = (document.figure(index), self.posed(index).stats());
            for (clip_time, bounds) in stats.samples_near(&times) {
                let place = arrangement.place(index, figure, clip_time);
                let shift = match (follows && self.keeps_travel, has_mean_travel) {
                    (true, true) => travel_now - self.travel(clip_time),
                    (true, false) => travel_now - place.transform_vector3(stats.travel(clip_time)),
                    (false, _) => DVec3::ZERO,
                };
                points.extend(edge_middles(bounds.transformed(place).shifted(shift)));
            }
        }
        points
    }

    /// A camera that shows `points` in a picture of `size`. What `framing` leaves open is chosen to suit the layout.
    pub fn camera(&self, framing: Framing, points: &[DVec3], size: DVec2) -> Camera {
        match (&self.grid, self.layout) {
            (Some(grid), _) => grid.framing(framing).camera(&self.environment, points, size),
            (_, Layout::Row { theta, is_path: true }) => {
                FloorPath::framing(theta, framing).camera(&self.environment, points, size)
            }
            (_, Layout::Row { theta, .. }) => Row::camera(theta, framing, &self.environment, points, size),
            _ => framing.camera(&self.environment, points, size),
        }
    }
}

/// A figure seldom reaches the corners of its box, so the middles of the edges at its foot and its top stand for it.
fn edge_middles(bounds: Bounds) -> [DVec3; 8] {
    const EDGES: [(usize, usize); 8] = [(0, 1), (0, 2), (1, 3), (2, 3), (4, 5), (4, 6), (5, 7), (6, 7)];
    let corners = bounds.corners();
    EDGES.map(|(a, b)| corners[a].midpoint(corners[b]))
}
