//! One picture of a scene, described with no reference to the GPU.

use glam::DMat4;

use super::{Background, DrawList, Scene};
use crate::math::{Camera, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quality {
    /// No anti-aliasing, coarser meshes and harder shadows: for a software driver while things move.
    Fast,
    Best,
}

#[derive(Clone)]
pub struct Shot<'a> {
    pub scene: &'a Scene,
    pub lists: Vec<&'a DrawList>,
    /// Places the lights and the grid.
    pub camera: Camera,
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    pub background: Background,
    pub ground: bool,
    pub selection: Option<usize>,
    /// Whether skins show the selected node's weights.
    pub weights: bool,
    pub quality: Quality,
}

impl<'a> Shot<'a> {
    /// At the best quality, on the usual background, with no ground and no selection.
    pub fn new(scene: &'a Scene, lists: Vec<&'a DrawList>, view: &View) -> Self {
        Self {
            scene,
            lists,
            camera: view.camera,
            view_from_world: view.camera.view_from_world(),
            clip_from_view: view.clip_from_view(),
            background: Background::default(),
            ground: false,
            selection: None,
            weights: false,
            quality: Quality::Best,
        }
    }

    pub fn clip_from_world(&self) -> DMat4 {
        self.clip_from_view * self.view_from_world
    }

    /// Equal for two shots that give the same picture.
    pub fn fingerprint(&self) -> String {
        let stamps: Vec<u64> = self.lists.iter().map(|list| list.stamp()).chain([self.scene.stamp()]).collect();
        format!(
            "{:?}",
            (
                stamps,
                self.camera,
                self.view_from_world,
                self.clip_from_view,
                self.background,
                self.ground,
                self.selection,
                self.weights
            )
        )
    }
}
