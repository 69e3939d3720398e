//! One camera on one document: a whole picture, or one cell of a sheet.

use egui::{Color32, Stroke, StrokeKind};
use glam::{DVec2, DVec3, dvec2};

use super::frames::Span;
use super::{Frames, RenderOptions};
use crate::annotate::{Annotations, Highlight, flat_overlay, paint_caption};
use crate::error::bail;
use crate::eval::t_pose_frames;
use crate::lab::{LabPicture, LabScene, inset_size};
use crate::math::{Bounds, Camera, View};
use crate::render::{PendingPicture, Snapshots};
use crate::scene::{
    Background, Document, DrawList, Figure, FloorPath, Framing, Label, Layer, Layers, Layout, MOST_DETAILED_FIGURES,
    RenderObject, RenderScene, Row, Scene,
};
use crate::{Result, limits};

/// A row of poses that chooses its own size is this many pixels wide, if its height is then within these.
const ROW_WIDTH: f64 = 1920.0;
const ROW_HEIGHTS: (f64, f64) = (240.0, 1080.0);
/// The camera backs off by this share to make room for a caption.
const CAPTION_ROOM: f64 = 0.06;
/// A turntable's camera is fitted from this many sides.
const TURNTABLE_SIDES: u32 = 24;

/// The lab's inset is this share of the picture's height from its corner.
const INSET_MARGIN: f64 = 0.015;

/// Called before each tile of a picture, with its index and their count.
type BeforeTile<'a> = &'a dyn Fn(usize, usize) -> Result<()>;

/// What all the cells of a job have in common.
#[derive(Clone, Copy)]
pub(super) struct CellStyle<'a> {
    pub options: &'a RenderOptions,
    pub size: [u32; 2],
    pub background: Background,
    pub is_film: bool,
}

pub(super) struct Cell {
    document: Document,
    scene: Scene,
    pub span: Span,
    pub size: [u32; 2],
    layers: Layers,
    background: Background,
    /// For paper, the floor is only its shadows.
    is_for_print: bool,
    /// At the start of the span.
    camera: Camera,
    /// The line on the floor under some poses, and its points.
    path: Option<(DrawList, Vec<DVec3>)>,
    follows: bool,
    trails: Vec<String>,
    caption: Option<Label>,
    lab: Option<LabPicture>,
}

impl Cell {
    /// Adds to `notes` whatever will not be as it was asked for.
    pub fn new(mut document: Document, frames: Frames, style: CellStyle, notes: &mut Vec<String>) -> Result<Self> {
        let options = style.options;
        let mut span = frames.span(&document, !options.is_turntable)?;
        let layers = layers_for(&document, options, notes);
        check_trails(&document, &options.trails)?;
        document.grid_aspect = options.grid_aspect.unwrap_or(f64::from(style.size[0]) / f64::from(style.size[1]));
        if frames == Frames::All && (style.is_film || options.is_sheet || options.poses.is_some()) {
            span = span.from(end_of_t_poses(&document));
        }
        let mut path = None;
        if let Some(count) = options.poses
            && let Some(&first) = document.drawn().first()
        {
            let figure = document.figure(first);
            let times = times_of_poses(figure, frames, span, count, options.has_path, notes)?;
            document = if options.has_path {
                let path = path.insert(FloorPath::of(figure, span.start..=span.end()));
                path.poses(figure, &times, options.framing.theta, style.background)?
            } else {
                Row::of(figure, &times, options.framing.theta, style.background)?
            };
            span.start = 0.0;
        } else if frames == Frames::All
            && !style.is_film
            && let [only] = document.drawn()[..]
            && let Some(clip) = document.figure(only).clip()
        {
            span.start = span.start.max(clip.first_time_in_view());
        }

        let scene = Scene::new(&document, span.start, layers);
        check_finite(&document, &scene)?;
        let mut cell = Self {
            document,
            scene,
            span,
            size: style.size,
            layers,
            background: style.background,
            is_for_print: (options.is_sheet || options.poses.is_some()) && !options.has_path,
            path: path.map(|path| (path.draw_list(), path.points)),
            camera: Camera::default(),
            follows: false,
            trails: options.trails.clone(),
            caption: None,
            // A row and a sheet have figures of their own, which the lab knows nothing of.
            lab: if options.is_sheet || options.poses.is_some() { None } else { options.lab.clone() },
        };
        cell.place_camera(options, style.is_film && span.frames > 1);
        Ok(cell)
    }

    /// True for a file of a sheet that could not be drawn.
    pub fn is_empty(&self) -> bool {
        self.scene.drawn().is_empty()
    }

    fn pixels(&self) -> DVec2 {
        dvec2(self.size[0].into(), self.size[1].into())
    }

    fn outline(&self) -> Vec<DVec3> {
        [self.scene.outline(), self.path.as_ref().map_or(Vec::new(), |(_, points)| points.clone())].concat()
    }

    /// How many metres half of the picture's height is, at the camera's target.
    pub fn half_height(&self) -> f64 {
        self.camera.distance * self.camera.tan_half_fov()
    }

    pub fn set_half_height(&mut self, metres: f64) {
        self.camera.distance = metres / self.camera.tan_half_fov();
    }

    fn place_camera(&mut self, options: &RenderOptions, moves: bool) {
        let framing = options.framing;
        self.follows = moves && options.follows.unwrap_or(self.scene.roams() && framing.target.is_none());
        let points = if moves {
            self.scene.outline_over(&self.document, self.span.start..=self.span.end(), self.follows)
        } else {
            self.outline()
        };
        self.camera = self.scene.camera(framing, &points, self.pixels());
        if options.is_turntable {
            self.fit_turntable(framing, &points);
        }
    }

    /// Backs the camera off, where `framing` leaves that free, until `points` are in the picture from every side.
    fn fit_turntable(&mut self, framing: Framing, points: &[DVec3]) {
        if points.is_empty() {
            return;
        }
        let target = framing.target.unwrap_or(Bounds::of(points.iter().copied()).centre());
        let framing = Framing { target: Some(target), ..framing };
        let mut distance: f64 = 0.0;
        for side in 0..TURNTABLE_SIDES {
            let theta = self.camera.theta + 360.0 * f64::from(side) / f64::from(TURNTABLE_SIDES);
            let fitted = framing.fit(Camera { target, theta, ..self.camera }, points, self.pixels());
            distance = distance.max(fitted.distance);
        }
        self.camera = Camera { target, distance, ..self.camera };
    }

    /// Gives a row of poses the size that it fills.
    pub fn cut_to_fit(&mut self, framing: Framing) {
        if !matches!(self.document.layout(), Layout::Row { .. }) {
            return;
        }
        let points = self.outline();
        let aspect = Row::aspect(&self.camera, &points);
        let height = (ROW_WIDTH / aspect).clamp(ROW_HEIGHTS.0, ROW_HEIGHTS.1);
        let width = (height * aspect).clamp(height / 2.0, limits::MAX_IMAGE_SIDE.into());
        self.size = [width, height].map(|side| side.round() as u32);
        self.camera = self.scene.camera(framing, &points, self.pixels());
    }

    /// Writes a label at the foot, and makes room for it where `framing` leaves the camera free.
    pub fn add_caption(&mut self, label: Label, framing: Framing) {
        if framing.target.is_none() && framing.distance.is_none() {
            self.camera.distance *= 1.0 + CAPTION_ROOM;
            self.camera.target.z -= CAPTION_ROOM * self.camera.distance * self.camera.tan_half_fov();
        }
        self.caption = Some(label);
    }

    /// How long the steps of the lab's tab take to play, or 0 if there are none.
    pub fn seconds_of_lab_steps(&self) -> f64 {
        self.lab.as_ref().map_or(0.0, |lab| lab.in_scene(&self.scene).seconds_of_steps(&self.camera))
    }

    /// Goes a `share` of the way through those, from 0 to 1.
    pub fn play_lab_steps(&mut self, share: f64) {
        if let Some(lab) = &mut self.lab {
            lab.play_steps(&self.scene, &self.camera, share);
        }
    }

    /// `elapsed` seconds into the film, with the camera `turn` degrees further round.
    pub fn start_picture(
        &mut self,
        snapshots: &mut Snapshots,
        elapsed: f64,
        turn: f64,
        before_tile: BeforeTile,
    ) -> Result<PendingPicture> {
        let time = self.span.time(elapsed);
        self.scene.update(&self.document, time, self.layers);
        let mut camera = Camera { theta: self.camera.theta + turn, ..self.camera };
        if self.follows {
            camera.target += self.scene.travel(time) - self.scene.travel(self.span.start);
        }
        if let Some(lab) = &self.lab {
            return self.lab_picture(lab.in_scene(&self.scene), &camera, snapshots, before_tile);
        }
        let view = self.scene.environment().view(&camera, self.pixels());
        let background = self.background;
        let mut render_scene = RenderScene { background, grid: !self.is_for_print, ..self.scene.render_scene(&view) };
        if let Some((line, _)) = &self.path {
            render_scene.objects.push(RenderObject::new(self.scene.posed(0), line));
        }

        let annotations = self.annotations(view);
        let mut overlay = None;
        if annotations.has_any() || self.caption.is_some() {
            overlay = Some(flat_overlay(self.size, |painter, rect| {
                annotations.paint(painter, rect);
                if let Some(label) = &self.caption {
                    paint_caption(painter, rect, label, self.is_empty(), background);
                }
            }));
        }
        snapshots.start(&render_scene, self.size, overlay, before_tile)
    }

    fn annotations(&self, view: View) -> Annotations<'_, Figure> {
        Annotations {
            covered_top: 0.0,
            document: &self.document,
            scene: &self.scene,
            view,
            clip_from_world: view.clip_from_world(),
            background: self.background,
            highlight: Highlight::default(),
            trails: &self.trails,
        }
    }

    /// As the window shows it: with the lab's solids and marks, and from outside if its tab looks from there.
    fn lab_picture(
        &self,
        lab: LabScene,
        camera: &Camera,
        snapshots: &mut Snapshots,
        before_tile: BeforeTile,
    ) -> Result<PendingPicture> {
        let view = lab.view(camera, self.pixels());
        let (guides, partial_figure) = (lab.guides(camera), lab.partial_figure(camera));
        let mut render_scene = RenderScene { background: self.background, ..lab.render_scene(&view) };
        if let Some(partial_figure) = &partial_figure
            && let Some(object) = render_scene.objects.iter_mut().find(|object| object.figure == Some(lab.figure))
        {
            object.list = partial_figure;
        }
        render_scene.objects.push(RenderObject::new(lab.posed(), &guides));

        let outside = lab.lab.outside_view(&view, self.pixels());
        let size =
            if outside.is_some() { inset_size(self.pixels()).to_array().map(|side| side as u32) } else { self.size };
        let annotations = Annotations { clip_from_world: lab.lab.clip_from_world(&view), ..self.annotations(view) };
        let overlay = flat_overlay(size, |painter, rect| {
            annotations.paint(painter, rect);
            lab.paint(&annotations.pen(painter, rect), &view);
            if outside.is_some() {
                painter.rect_stroke(rect, 0, Stroke::new(1.0, Color32::GRAY), StrokeKind::Inside);
            }
        });
        let own = snapshots.start(&render_scene, size, Some(overlay), before_tile)?;
        let Some(outside) = outside else { return Ok(own) };

        let overlay =
            flat_overlay(self.size, |painter, rect| lab.paint_outside(painter, rect, self.background, &outside));
        let whole = snapshots.start(&outside.render_scene(render_scene), self.size, Some(overlay), before_tile)?;
        let (own, mut whole) = (snapshots.finish(own)?, snapshots.finish(whole)?);
        let margin = (INSET_MARGIN * self.pixels().y) as i64;
        image::imageops::replace(&mut whole, &own, margin, margin);
        Ok(whole.into())
    }
}

fn layers_for(document: &Document, options: &RenderOptions, notes: &mut Vec<String>) -> Layers {
    let drawn = document.drawn();
    let Some(&first) = drawn.first() else { return Layers::default() };
    let rig = document.figure(first).rig();
    let usual = if document.shows_several() { Layers::usual_for_several() } else { Layers::usual(rig) };
    let mut layers = options.layers.unwrap_or(usual);
    if !options.trails.is_empty() {
        layers.set(Layer::Trails, true);
    }

    let has_any = |kinds: &[Layer]| kinds.iter().any(|&layer| layers.has(layer));
    if !document.shows_several()
        && !has_any(&[Layer::Bones, Layer::Body, Layer::Markers])
        && layers.has(Layer::Shapes)
        && !rig.has_shapes()
    {
        notes.push("the file has no shapes; `--show bones` draws its skeleton".into());
    }
    if !document.shows_several() && layers.has(Layer::Body) && !rig.has_own_body() && !rig.can_wear_mannequin() {
        notes.push("the body needs a person's skeleton, with two arms and two legs that their names show".into());
    }
    if options.poses.is_some()
        && has_any(&[Layer::Labels, Layer::Trails, Layer::Joints, Layer::Ghosts, Layer::Contacts])
    {
        notes.push("a row of poses has no labels, trails, joints, contacts or ghosts".into());
    }
    if drawn.len() > MOST_DETAILED_FIGURES && has_any(&[Layer::Trails, Layer::Joints, Layer::Ghosts]) {
        notes.push(format!("more than {MOST_DETAILED_FIGURES} figures have no trails, joints or ghosts; try --sheet"));
    }
    layers
}

/// Fails for a name that none of the figures has.
fn check_trails(document: &Document, names: &[String]) -> Result<()> {
    let rigs: Vec<_> = document.drawn().into_iter().map(|index| document.figure(index).rig()).collect();
    for name in names {
        if let Some(first) = rigs.first()
            && rigs.iter().all(|rig| rig.find_node(name).is_none())
        {
            first.node_named(name)?;
        }
    }
    Ok(())
}

/// The time by which every figure has left the T pose that it starts in.
fn end_of_t_poses(document: &Document) -> f64 {
    let figures = document.drawn().into_iter().map(|index| document.figure(index));
    let ends =
        figures.filter_map(|figure| figure.clip().map(|clip| t_pose_frames(figure.rig(), clip) as f64 / clip.fps));
    ends.fold(0.0, f64::max)
}

fn times_of_poses(
    figure: &Figure,
    frames: Frames,
    span: Span,
    count: usize,
    has_path: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<f64>> {
    if figure.crowd() > 1 {
        bail!("--poses shows one figure, so it cannot go with --crowd");
    }
    limits::check_crowd(count, figure.rig().nodes().len())?;
    // A whole clip often ends as it starts, so a row leaves its ends out.
    let has_ends = matches!(frames, Frames::Range { .. });
    if span.frames < 2 && count > 1 {
        let place = if has_ends { "in these frames" } else { "here" };
        notes.push(format!("{} has no motion {place}, so its poses are all the same", figure.asset().title()));
    }
    Ok(span.moments(count, has_ends || has_path))
}

/// The GPU takes 32-bit floats. In a set of files, one that overflows them is only not seen.
fn check_finite(document: &Document, scene: &Scene) -> Result<()> {
    match scene.drawn().first() {
        Some(&index) if !document.shows_several() => {
            let fits = scene.posed(index).worlds().iter().map(|world| world.as_affine3a().is_finite());
            document.figure(index).check_finite(fits)
        }
        _ => Ok(()),
    }
}
