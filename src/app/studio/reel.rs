//! Something to be pictured, at any time of its motion.

use glam::{DVec2, DVec3, dvec2};
use image::RgbaImage;

use crate::formats::Take;
use crate::math::{Bounds, Camera};
use crate::render::{RenderScene, Renderer, snapshot_in_steps};
use crate::scene::{
    Background, DrawList, Environment, Framing, Gallery, Layer, Layers, Neighbours, PosedRig, RenderObject, Strip,
};
use crate::ui::{Annotations, flat_overlay, paint_caption, paint_labels};
use crate::{Result, limits};

const ROW_WIDTH: f64 = 1920.0;

/// The stretch of time that a film covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub start: f64,
    pub frames: usize,
    pub fps: f64,
}

impl Span {
    pub fn of(take: &Take) -> Self {
        Self { start: take.start, frames: take.frames, fps: take.fps() }
    }

    /// The last frame lasts as long as the others do, unless they are far-apart waypoints.
    pub fn seconds(&self) -> f64 {
        self.frames.saturating_sub(1) as f64 / self.fps + self.fps.recip().min(0.1)
    }

    pub fn time(&self, elapsed: f64) -> f64 {
        self.start + elapsed.min(self.frames.saturating_sub(1) as f64 / self.fps)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub size: [u32; 2],
    pub background: Background,
    pub layers: Layers,
    /// For a figure on paper, the floor is only its shadows.
    pub is_figure: bool,
}

impl Look {
    pub fn pixels(&self) -> DVec2 {
        dvec2(self.size[0].into(), self.size[1].into())
    }
}

pub enum Subject {
    One {
        scene: Box<PosedRig>,
        list: DrawList,
        neighbours: Neighbours,
        traced_nodes: Vec<usize>,
        follows: bool,
    },
    Poses(Strip, DrawList),
    Many(Gallery),
    /// A file of a sheet that could not be read.
    Missing,
}

impl Subject {
    pub fn one(scene: PosedRig, layers: Layers, traced_nodes: Vec<usize>, follows: bool) -> Self {
        let list = DrawList::of_figure(&scene, layers);
        Self::One { scene: scene.into(), list, neighbours: Neighbours::default(), traced_nodes, follows }
    }
}

pub struct Reel {
    pub subject: Subject,
    /// For the time that the subject is posed at.
    pub camera: Camera,
    pub span: Span,
    pub look: Look,
    pub caption: Option<String>,
}

impl Reel {
    /// `count` moments of the take in a row. They run from its first frame to its last if it `has_ends`.
    pub fn row(
        scene: &PosedRig,
        take: &Take,
        count: usize,
        has_ends: bool,
        framing: Framing,
        look: Look,
    ) -> Result<Self> {
        limits::check_crowd(count, scene.rig().nodes().len())?;
        // A whole clip often starts in a calibration pose, or ends as it starts, so its ends are left out.
        let share = |index: usize| match has_ends && count > 1 {
            true => index as f64 / (count - 1) as f64,
            false => (index as f64 + 0.5) / count as f64,
        };
        // Captured frames are truer than blends, but a few waypoints would each be drawn several times.
        let snap = |frame: f64| if take.frames > 4 * count { frame.round() } else { frame };
        let times: Vec<f64> =
            (0..count).map(|index| take.start + snap(share(index) * (take.frames - 1) as f64) / take.fps()).collect();
        let strip = Strip::new(scene, &times, framing);
        let (camera, list) = (strip.camera(look.pixels()), DrawList::of_figure(scene, look.layers));
        Ok(Self { subject: Subject::Poses(strip, list), camera, span: Span::of(take), look, caption: None })
    }

    /// Gives a row the size that it fills.
    pub fn cut_to_fit(&mut self) {
        let Subject::Poses(strip, _) = &self.subject else { return };
        let aspect = strip.aspect();
        let height = (ROW_WIDTH / aspect).clamp(240.0, 1080.0);
        let width = (height * aspect).clamp(height / 2.0, limits::MAX_IMAGE_SIDE.into());
        self.look.size = [width, height].map(|side| side.round() as u32);
        self.camera = strip.camera(self.look.pixels());
    }

    /// Makes room for the name at the foot, where `framing` leaves the camera free.
    pub fn captioned(mut self, name: String, framing: Framing) -> Self {
        if framing.target.is_none() && framing.distance.is_none() {
            self.camera.distance *= 1.06;
            self.camera.target.z -= 0.06 * self.camera.distance * self.camera.tan_half_fov();
        }
        Self { caption: Some(name), ..self }
    }

    /// Backs the camera off, where `framing` leaves that free, until `points` are in the picture from every side.
    pub fn fit_turntable(&mut self, framing: Framing, points: &[DVec3]) {
        let target = framing.target.unwrap_or(Bounds::of(points.iter().copied()).centre());
        let from = |step: i32| {
            let camera = Camera { target, theta: self.camera.theta + 15.0 * f64::from(step), ..self.camera };
            Framing { target: Some(target), ..framing }.fit(camera, points, self.look.pixels()).distance
        };
        self.camera = Camera { target, distance: (0..24).map(from).fold(0.0, f64::max), ..self.camera };
    }

    fn pose(&mut self, time: f64) {
        match &mut self.subject {
            Subject::One { scene, neighbours, follows, .. } => {
                if *follows {
                    self.camera.target += scene.stats().travel(time) - scene.stats().travel(scene.time());
                }
                scene.set_pose(time, &scene.edits().clone());
                neighbours.follow(scene, self.look.layers);
            }
            Subject::Many(gallery) => gallery.pose(time, self.look.layers),
            Subject::Poses(..) | Subject::Missing => {}
        }
    }

    /// `elapsed` seconds into the film, with the camera `turn` degrees further round.
    pub fn picture(
        &mut self,
        renderer: &mut Renderer,
        elapsed: f64,
        turn: f64,
        before_tile: &dyn Fn(usize, usize) -> Result<()>,
    ) -> Result<RgbaImage> {
        self.pose(self.span.time(elapsed));
        let Look { size, background, layers, is_figure } = self.look;
        let (parts, setting) = match &self.subject {
            Subject::One { scene, list, neighbours, .. } => {
                let (figure, setting) = (RenderObject::new(scene, list), Environment::of(scene));
                let bounds = setting.bounds.union(neighbours.bounds());
                ([figure].into_iter().chain(neighbours.parts(figure)).collect(), Environment { bounds, ..setting })
            }
            Subject::Poses(strip, list) => (strip.parts(list, background), strip.setting()),
            Subject::Many(gallery) => (gallery.parts(), gallery.setting()),
            Subject::Missing => (
                Vec::new(),
                Environment { bounds: Bounds::of([DVec3::ZERO]), size: 1.0, floor: 0.0, front: 0.0, has_many: false },
            ),
        };
        let view = setting.view(&Camera { theta: self.camera.theta + turn, ..self.camera }, self.look.pixels());
        let (ground, grid) = (layers.has(Layer::Ground) && !parts.is_empty(), !is_figure);
        let shot = RenderScene { background, ground, grid, ..RenderScene::of_parts(parts, setting, &view) };

        let annotations = match &self.subject {
            Subject::One { scene, traced_nodes, .. } => {
                let (clip_from_world, traced_nodes) = (view.clip_from_world(), traced_nodes.clone());
                Some(Annotations {
                    scene,
                    view,
                    clip_from_world,
                    layers,
                    background,
                    selection: None,
                    has_gizmo: false,
                    traced_nodes,
                })
            }
            _ => None,
        };
        let annotations = annotations.filter(Annotations::has_any);
        let gallery = if let Subject::Many(gallery) = &self.subject { Some(gallery) } else { None };
        let overlay = (annotations.is_some() || gallery.is_some() || self.caption.is_some()).then(|| {
            flat_overlay(size, |painter, rect| {
                annotations.iter().for_each(|annotations| annotations.paint(painter, rect));
                gallery.iter().for_each(|gallery| {
                    paint_labels(painter, rect, gallery, &view, background, layers.has(Layer::Labels))
                });
                self.caption
                    .iter()
                    .for_each(|name| paint_caption(painter, rect, name, shot.parts.is_empty(), background));
            })
        });
        snapshot_in_steps(renderer, &shot, size, overlay, before_tile)
    }
}
