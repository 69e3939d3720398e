//! Many files at once, and going from all of them to one and back.

use std::sync::Arc;

use super::{Editor, Playback};
use crate::math::Camera;
use crate::rig::Asset;
use crate::scene::{Framing, Gallery, Layer, Layers, PosedRig};

/// The gallery and the open file each have a view of their own.
#[derive(Clone, Copy)]
struct Outlook {
    camera: Camera,
    layers: Layers,
    playback: Playback,
}

pub(super) struct Browser {
    gallery: Gallery,
    is_showing: bool,
    /// That of whichever is not showing.
    hidden: Outlook,
}

impl Editor {
    /// Shows many files. The open one waits behind them, with any work on it.
    pub fn open_gallery(&mut self, gallery: Gallery) {
        self.show_gallery(false);
        let playback = Playback { clip: None, time: 0.0, playing: true, ..self.playback };
        let hidden =
            Outlook { camera: self.camera, layers: [Layer::Ground, Layer::Labels].into_iter().collect(), playback };
        self.browser = Some(Browser { gallery, is_showing: false, hidden });
        self.show_gallery(true);
        self.frame_with(Framing::default());
    }

    /// The files, even while one of them is shown alone.
    pub fn gallery(&self) -> Option<&Gallery> {
        self.browser.as_ref().map(|browser| &browser.gallery)
    }

    pub fn gallery_mut(&mut self) -> Option<&mut Gallery> {
        self.browser.as_mut().map(|browser| &mut browser.gallery)
    }

    /// The files, if it is they that are showing.
    pub fn many(&self) -> Option<&Gallery> {
        self.browser.as_ref().filter(|browser| browser.is_showing).map(|browser| &browser.gallery)
    }

    pub fn show_gallery(&mut self, is_showing: bool) {
        if self.browser.as_ref().is_some_and(|browser| browser.is_showing != is_showing) {
            self.close_lab();
        }
        let Some(browser) = self.browser.as_mut().filter(|browser| browser.is_showing != is_showing) else { return };
        let own = Outlook { camera: self.camera, layers: self.layers, playback: self.playback };
        Outlook { camera: self.camera, layers: self.layers, playback: self.playback } =
            std::mem::replace(&mut browser.hidden, own);
        (browser.is_showing, self.pose_tool.hover, self.pose_tool.drag) = (is_showing, None, None);
        self.neighbours = Default::default();
    }

    /// Switches between the grid and the overlay, and frames the result.
    pub fn set_overlay(&mut self, is_overlay: bool) {
        let Some(gallery) = self.gallery_mut() else { return };
        gallery.is_overlay = is_overlay && !gallery.chosen.is_empty();
        let seconds = gallery.length().1;
        self.playback.time = self.playback.time.min(seconds);
        self.frame_with(Framing { orthographic: self.camera.orthographic, ..Framing::default() });
    }

    /// Where the gallery has this file.
    pub fn place_in_gallery(&self, asset: &Asset) -> Option<usize> {
        let is_same = |own: &Asset| Arc::ptr_eq(&own.rig, &asset.rig) || own.path == asset.path;
        self.gallery()?.entries.iter().position(|entry| entry.member().is_some_and(|member| is_same(&member.asset)))
    }

    /// Before another file is shown. From one of the gallery's to another, the camera keeps its place by the figure.
    pub(super) fn leave_for(&mut self, old: &Asset, new: &Asset) {
        let Some(place) = self.place_in_gallery(new) else {
            self.show_gallery(false);
            return self.browser = None;
        };
        if self.many().is_none() && self.place_in_gallery(old).is_some() {
            self.kept_camera.get_or_insert(standing_camera(&self.scene, self.camera, self.follow));
        }
        self.show_gallery(false);
        self.gallery_mut().into_iter().for_each(|gallery| gallery.selected = Some(place));
    }

    /// Poses whatever is showing.
    pub fn pose(&mut self) {
        match &mut self.browser {
            Some(Browser { gallery, is_showing: true, .. }) => gallery.pose(self.playback.time, self.layers),
            _ => self.update_scene(),
        }
    }

    pub(super) fn refresh_gallery(&mut self) {
        let (framing, size) = (self.pending_framing.take(), self.viewport);
        self.gallery_mut().filter(|_| framing.is_some()).into_iter().for_each(|gallery| gallery.arrange(size));
        self.pose();
        if let Some((gallery, framing)) = self.many().zip(framing) {
            self.camera = gallery.camera(framing, None, size);
        }
    }
}

/// The camera as it would be if the figure stood at the origin, and the figure's size.
fn standing_camera(scene: &PosedRig, camera: Camera, follows: bool) -> (Camera, f64) {
    let foot = scene.stats().foot(if follows { scene.time() } else { 0.0 });
    (Camera { target: camera.target - foot, ..camera }, scene.stats().size)
}
