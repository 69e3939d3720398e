//! The camera and the look of the picture.

use glam::{DVec2, DVec3, dvec2};

use super::OpenFile;
use super::derived::Derived;
use crate::math::{Camera, View, nearest_turn};
use crate::scene::{Background, Document, Environment, Framing, Layers, PosedRig, Scene};

/// The ends of the distance slider: a share of the figure's size, and a multiple of the scene's.
const NEAREST_DISTANCE: f64 = 0.02;
const FARTHEST_DISTANCE: f64 = 100.0;
/// The wheel goes past those by this factor.
const ZOOM_PAST_SLIDER: f64 = 10.0;
/// In points. A grid leaves this much at the top for the buttons that float there.
const ROOM_FOR_BUTTONS: f64 = 34.0;
/// A figure whose size is within this share of the last one's gets just the same camera.
const SAME_SIZE: f64 = 0.04;

pub struct Viewport {
    pub camera: Camera,
    /// Whether the camera goes along with the figures.
    pub follow: bool,
    pub layers: Layers,
    pub background: Background,
    /// In pixels.
    pub size: DVec2,
    pub pixels_per_point: f64,
    /// A copy of the scene's, for the limits of the camera.
    pub(super) environment: Environment,
    /// How an example asks to be seen, where the user has not said.
    pub(super) vantage: Option<Vantage>,
    /// Framing waits for the next refresh, when the scene and the size are known.
    pending: Option<PendingCamera>,
    last_framing: Option<LastFraming>,
    /// The size as it was, until the lab's panels have narrowed it.
    size_before_lab: Option<DVec2>,
    /// How far the figures had travelled when the camera was last placed.
    travelled: Option<DVec3>,
}

/// The camera's angles in degrees, and points of the world that it frames along with the figure.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Vantage {
    pub theta: f64,
    pub phi: f64,
    /// The share of the picture that all of that spans.
    pub fill: f64,
    pub also_shown: &'static [DVec3],
}

enum PendingCamera {
    /// Holds the whole of the motion.
    Framed(Framing),
    ByFigure(CameraByFigure),
}

/// The camera as it would be if the figure stood at the origin, and the figure's size.
#[derive(Clone, Copy)]
pub(super) struct CameraByFigure {
    camera: Camera,
    figure_size: f64,
}

impl CameraByFigure {
    pub fn of(viewport: &Viewport, posed: &PosedRig) -> Self {
        // The user may move on again before a figure has been drawn.
        if let Some(PendingCamera::ByFigure(earlier)) = viewport.pending {
            return earlier;
        }
        let foot = posed.stats().foot(if viewport.follow { posed.time() } else { 0.0 });
        Self { camera: Camera { target: viewport.camera.target - foot, ..viewport.camera }, figure_size: posed.size() }
    }

    fn for_figure(&self, posed: &PosedRig) -> Camera {
        let ratio = posed.size() / self.figure_size;
        let scale = if (ratio - 1.0).abs() > SAME_SIZE { ratio } else { 1.0 };
        Camera {
            target: posed.foot() + scale * self.camera.target,
            distance: scale * self.camera.distance,
            ..self.camera
        }
    }
}

/// How several figures were last framed, so that this can be done again while the user leaves the camera alone.
#[derive(Clone, Copy)]
struct LastFraming {
    framing: Framing,
    camera: Camera,
    size: DVec2,
    figures_drawn: usize,
}

/// What is put aside while one figure is shown alone.
pub(super) struct SavedView {
    camera: Camera,
    follow: bool,
    layers: Layers,
    last_framing: Option<LastFraming>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            follow: false,
            layers: Layers::default(),
            background: Background::default(),
            size: dvec2(800.0, 600.0),
            pixels_per_point: 1.0,
            environment: Environment::EMPTY,
            vantage: None,
            pending: None,
            last_framing: None,
            size_before_lab: None,
            travelled: None,
        }
    }
}

impl Viewport {
    pub(super) fn view(&self) -> View {
        self.environment.view(&self.camera, self.size)
    }

    /// Frames the whole motion at the next refresh, keeping what `framing` gives.
    pub fn frame_with(&mut self, framing: Framing) {
        self.pending = Some(PendingCamera::Framed(framing));
    }

    pub(super) fn sees(&self, point: DVec3) -> bool {
        let clip = self.view().clip_from_world() * point.extend(1.0);
        clip.x.abs().max(clip.y.abs()) < clip.w
    }

    pub(super) fn frame_from_same_side(&mut self) {
        self.pending.get_or_insert(PendingCamera::Framed(Framing::keeping(&self.camera)));
    }

    /// Frames `points` at once, from where the camera looks now.
    pub(super) fn frame_points(&mut self, points: &[DVec3]) {
        self.camera = Framing::keeping(&self.camera).camera(&self.environment, points, self.size);
    }

    pub(super) fn keep_by_figure(&mut self, camera: CameraByFigure) {
        self.pending = Some(PendingCamera::ByFigure(camera));
    }

    /// Looks from `theta` degrees round from the figure's front, along the nearest axis of the world.
    pub fn look_from(&mut self, theta: f64, phi: f64) {
        let front = (self.environment.front / 90.0).round() * 90.0;
        self.camera.theta = nearest_turn(front + theta, 0.0);
        self.camera.phi = phi;
    }

    /// The nearest and the farthest that the camera's slider goes.
    pub fn distance_range(&self) -> [f64; 2] {
        let Environment { size, bounds, .. } = self.environment;
        [NEAREST_DISTANCE * size, FARTHEST_DISTANCE * size.max(bounds.radius())]
    }

    /// A camera that is outside the range already can come back, and go no further.
    pub fn zoom(&mut self, factor: f64) {
        let [nearest, farthest] = self.distance_range();
        let distance = self.camera.distance;
        let (least, most) = ((nearest / ZOOM_PAST_SLIDER).min(distance), (farthest * ZOOM_PAST_SLIDER).max(distance));
        self.camera.distance = (distance / factor).max(least).min(most);
    }

    /// Turning it on brings the figures back to the middle.
    pub fn set_follow(&mut self, follow: bool) {
        self.follow = follow;
        if follow {
            self.camera.target = self.environment.bounds.centre().with_z(self.camera.target.z);
        }
    }

    pub(super) fn saved(&self) -> SavedView {
        SavedView { camera: self.camera, follow: self.follow, layers: self.layers, last_framing: self.last_framing }
    }

    pub(super) fn restore(&mut self, saved: SavedView) {
        self.camera = saved.camera;
        self.follow = saved.follow;
        self.layers = saved.layers;
        self.last_framing = saved.last_framing;
        self.pending = None;
        self.forget_travel();
    }

    /// For a new clip, whose travel has nothing to do with the last one's.
    pub(super) fn forget_travel(&mut self) {
        self.travelled = None;
    }

    pub(super) fn note_size_before_lab(&mut self) {
        self.size_before_lab = Some(self.size);
    }

    /// Until the user moves the camera, a grid goes on filling the picture, and other layouts take in each new figure.
    pub(super) fn refit_if_untouched(&mut self, scene: &Scene) {
        let Some(last) = self.last_framing else { return };
        if self.pending.is_some() || last.camera != self.camera {
            return;
        }
        if scene.grid().is_some() {
            if last.size != self.size {
                self.frame_with(last.framing);
            }
        } else if last.figures_drawn != scene.drawn().len() {
            self.follow = scene.roams() && last.framing.target.is_none();
            self.frame_with(last.framing);
        }
    }

    pub(super) fn is_about_to_frame(&self) -> bool {
        matches!(self.pending, Some(PendingCamera::Framed(_)))
    }

    /// The part of the picture that a grid fills, in pixels.
    pub(super) fn room_for_grid(&self) -> DVec2 {
        let height = self.size.y - ROOM_FOR_BUTTONS * self.pixels_per_point;
        self.size.with_y(height.max(self.size.y / 2.0))
    }

    fn framed_camera(&self, scene: &Scene, framing: Framing, points: &[DVec3]) -> Camera {
        if scene.grid().is_none() || framing.target.is_some() || framing.distance.is_some() {
            return scene.camera(framing, points, self.size);
        }
        let room = self.room_for_grid();
        let mut camera = scene.camera(framing, points, room);
        camera.distance *= self.size.y / room.y;
        camera.pan(dvec2(0.0, (1.0 - room.y / self.size.y) / 2.0));
        camera
    }

    pub(super) fn update_camera(&mut self, document: &Document<OpenFile>, derived: &Derived, time: f64) {
        let scene = &derived.scene;
        self.follow_travel(scene.travel(time));
        let size_before_lab = self.size_before_lab.take();
        match self.pending.take() {
            Some(PendingCamera::ByFigure(kept)) => self.camera = kept.for_figure(derived.posed()),
            Some(PendingCamera::Framed(mut framing)) => {
                let mut points = scene.outline_over(document, 0.0..=f64::INFINITY, self.follow);
                if let Some(vantage) = self.vantage.take() {
                    framing.theta.get_or_insert(vantage.theta);
                    framing.phi.get_or_insert(vantage.phi);
                    framing.fill.get_or_insert(vantage.fill);
                    points.extend(vantage.also_shown);
                }
                self.camera = self.framed_camera(scene, framing, &points);
                self.last_framing = None;
                if document.shows_several() {
                    let figures_drawn = scene.drawn().len();
                    self.last_framing =
                        Some(LastFraming { framing, camera: self.camera, size: self.size, figures_drawn });
                }
            }
            None => {
                if let Some(size) = size_before_lab {
                    self.keep_in_view(&derived.posed().outline(), size);
                }
            }
        }
    }

    fn follow_travel(&mut self, travelled: DVec3) {
        if let Some(before) = self.travelled.replace(travelled)
            && self.follow
        {
            self.camera.target += travelled - before;
            if let Some(last) = &mut self.last_framing {
                last.camera.target += travelled - before;
            }
        }
    }

    /// Backs away from points that fitted a viewport of the size `before` and no longer do. A close-up stays.
    fn keep_in_view(&mut self, points: &[DVec3], before: DVec2) {
        let fits = |size: DVec2| {
            let clip_from_world = self.camera.view(size, self.environment.bounds).clip_from_world();
            let mut seen = points.iter().map(|point| clip_from_world * point.extend(1.0));
            seen.all(|clip| clip.x.abs().max(clip.y.abs()) <= clip.w)
        };
        if fits(before) && !fits(self.size) {
            let framing = Framing { target: Some(self.camera.target), ..Framing::default() };
            self.camera = framing.fit(self.camera, points, self.size);
        }
    }
}
