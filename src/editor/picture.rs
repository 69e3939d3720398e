//! What the viewport shows: the scene, with the selection and the lab's additions.

use glam::{DMat4, DVec3};

use super::Editor;
use crate::annotate::Highlight;
use crate::lab::{LabPicture, Topic};
use crate::math::View;
use crate::output::RenderOptions;
use crate::rig::{JointKind, Rig, Role, Shape};
use crate::scene::{DrawList, Framing, Layer, MOST_DETAILED_FIGURES, RenderObject, RenderScene, SELECTION_COLOR, Tint};

/// How far a whole figure goes toward the selection's colour.
const SELECTED_FIGURE_TINT: f32 = 0.8;
const HOVERED_FIGURE_TINT: f32 = 0.35;
/// In points. The ring under a smaller figure is not enough to find it by.
const SMALL_FIGURE: f64 = 80.0;
/// The room around a figure that is framed among others, as a share of its size.
const ROOM_AROUND_FIGURE: f64 = 0.1;

impl Editor {
    pub fn view(&self) -> View {
        if !self.lab.is_open {
            return self.viewport.view();
        }
        self.lab_scene().view(&self.viewport.camera, self.viewport.size)
    }

    /// With the lab's experiments.
    pub fn clip_from_world(&self) -> DMat4 {
        self.lab.clip_from_world(&self.view())
    }

    /// The picture in the viewport.
    pub fn render_scene(&self) -> RenderScene<'_> {
        let view = self.view();
        let plain =
            if self.lab.is_open { self.lab_scene().render_scene(&view) } else { self.scene().render_scene(&view) };
        let mut picture = RenderScene { background: self.viewport.background, ..plain };
        let selected = self.selected_figure();
        for object in picture.objects.iter_mut().filter(|object| object.figure.is_some()) {
            if object.figure == selected {
                self.show_as_selected(object);
            } else if object.figure == self.selection.hovered_figure {
                object.tint = Some(Tint { color: SELECTION_COLOR, strength: HOVERED_FIGURE_TINT }.over(object.tint));
            }
        }
        if self.can_pose() {
            picture.objects.push(RenderObject::new(self.posed(), &self.derived.guides));
        }
        picture
    }

    fn show_as_selected<'a>(&'a self, object: &mut RenderObject<'a>) {
        if self.lab.showing() == Some(Topic::Stack) {
            object.list = &self.derived.partial_figure;
        }
        let shows_weights = self.viewport.layers.has(Layer::Weights);
        object.selection = if shows_weights { self.selection.node } else { self.highlighted_node() };
        object.hover = self.pose_tool.hovered_node();
        let pixels = self.posed().size() / self.view().pixel_size(self.posed().bounds().centre());
        let is_small = pixels < SMALL_FIGURE * self.viewport.pixels_per_point;
        if is_small && self.document().shows_several() && object.tint.is_none() {
            object.tint = Some(Tint { color: SELECTION_COLOR, strength: SELECTED_FIGURE_TINT });
        }
    }

    /// The lab marks its node with a frame alone, which leaves the shapes their own colours.
    fn highlighted_node(&self) -> Option<usize> {
        if self.lab.is_open || self.shows_handles() { None } else { self.selection.node }
    }

    pub(crate) fn highlight(&self) -> Highlight {
        Highlight {
            figure: self.selected_figure(),
            hovered_figure: self.selection.hovered_figure,
            node: self.highlighted_node(),
            has_gizmo: !self.gizmo().is_empty() || self.pose_tool.grip().is_some(),
        }
    }

    pub(super) fn update_guides(&mut self) {
        let mut guides = DrawList::default();
        // Outside the lab, a gizmo shows the axes of a node that has one.
        if self.lab.is_open
            || (self.selection.node.is_some() && self.gizmo().is_empty() && self.build.handles().is_empty())
        {
            let (lab, camera) = (self.lab_scene(), &self.viewport.camera);
            guides = lab.guides(camera);
            if let Some(partial) = lab.partial_figure(camera) {
                self.derived.partial_figure.replace_with(partial);
            }
        }
        self.derived.guides.replace_with(guides);
    }

    /// The names of the nodes whose trails the user asks for. With none, each figure shows its extremities.
    pub fn trail_names(&self) -> Vec<String> {
        self.selection.trailed_nodes().into_iter().map(|node| self.rig().nodes()[node].name.clone()).collect()
    }

    /// False for a layer that would change nothing.
    pub fn offers_layer(&self, layer: Layer) -> bool {
        let scene = self.scene();
        let figures =
            |indices: &[usize]| indices.iter().map(|&index| self.document().figure(index)).collect::<Vec<_>>();
        let any_rig = |has: fn(&Rig) -> bool| figures(scene.detailed()).iter().any(|figure| has(figure.rig()));
        match layer {
            // Among several, shapes give way only to bones.
            Layer::Shapes if self.document().shows_several() && !self.viewport.layers.has(Layer::Bones) => false,
            Layer::Shapes => {
                scene.drawn().len() > MOST_DETAILED_FIGURES || any_rig(|rig| rig.has_shapes() && !rig.has_own_body())
            }
            Layer::Body => {
                let can_have_body = |rig: &Rig| {
                    rig.has_own_body() || rig.wears_mannequin() || (rig.can_wear_mannequin() && !rig.has_shapes())
                };
                scene.drawn().iter().any(|&index| can_have_body(self.document().figure(index).rig()))
            }
            Layer::Markers => any_rig(Rig::has_markers),
            Layer::Trails | Layer::Ghosts => figures(scene.detailed()).iter().any(|own| !own.asset().clips.is_empty()),
            Layer::Contacts => {
                let can_step = |own: &&crate::scene::Figure| own.clip().is_some() && own.rig().has_two_feet();
                figures(scene.detailed()).iter().any(can_step)
            }
            Layer::Collision => any_rig(|rig| rig.shapes().any(|shape| shape.role == Role::Collision)),
            Layer::Mass => any_rig(|rig| rig.mass().is_some()),
            Layer::Faults => any_rig(Rig::is_robot),
            Layer::Weights => self.can_pose() && self.rig().shapes().any(Shape::is_skinned),
            Layer::Joints => {
                any_rig(|rig| rig.joints().iter().any(|joint| joint.kind == JointKind::Hinge || joint.min.is_some()))
            }
            Layer::Bones | Layer::Ground | Layer::Axes | Layer::Labels => true,
        }
    }

    /// Frames the selected node, or else the selected figure, or else all that is showing.
    pub fn frame_selection(&mut self) {
        let (scene, document) = (self.scene(), self.document());
        let points = match (self.selection.node, self.selected_figure(), scene.grid()) {
            (Some(node), ..) => self.posed().outline_of(node),
            (None, Some(index), Some(grid)) if !self.can_pose() => grid.cell_bounds(index).corners().to_vec(),
            (None, Some(_), _) if document.shows_several() && self.can_pose() => self.outline_with_room(),
            (None, None, Some(_)) => {
                self.viewport.frame_with(Framing { fov: None, ..Framing::keeping(&self.viewport.camera) });
                return;
            }
            _ if self.playback.playing => scene.outline_over(document, 0.0..=f64::INFINITY, self.viewport.follow),
            _ => scene.outline(),
        };
        self.viewport.frame_points(&points);
    }

    /// Around the selected figure, to frame it among others.
    pub(super) fn outline_with_room(&self) -> Vec<DVec3> {
        self.posed().bounds().padded(ROOM_AROUND_FIGURE * self.posed().size()).corners().to_vec()
    }

    /// What draws the viewport again without its selection and tools, in a picture or a film that begins at `start`.
    pub fn render_options(&self, start: f64) -> RenderOptions {
        let viewport = &self.viewport;
        let mut camera = viewport.camera;
        if viewport.follow {
            camera.target += self.scene().travel(start) - self.scene().travel(self.playback.time);
        }
        RenderOptions {
            size: Some(viewport.size.to_array().map(|side| side as u32)),
            background: viewport.background,
            layers: Some(viewport.layers),
            framing: Framing::exactly(&camera),
            follows: Some(viewport.follow),
            trails: if viewport.layers.has(Layer::Trails) { self.trail_names() } else { Vec::new() },
            grid_aspect: self.scene().grid().map(|_| self.document().grid_aspect),
            lab: self.lab_picture(),
            ..RenderOptions::default()
        }
    }

    fn lab_picture(&self) -> Option<LabPicture> {
        if !self.lab.is_open || !self.can_pose() {
            return None;
        }
        Some(LabPicture { lab: self.lab.clone(), figure: self.derived.active, node: self.lab_node() })
    }
}
