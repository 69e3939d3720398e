//! A scene as a viewer opens it: in a page, or in a window of another process.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::lab::Topic;
use crate::scene::packing::{PackedFigure, pack, unpack};
use crate::scene::{Background, Figure, Framing, Layers, Layout};

/// What a viewer first shows of its figures. Whatever is left at its default is chosen to suit them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpeningView {
    /// The camera.
    pub framing: Framing,
    /// Behind the figures.
    pub background: Background,
    /// What is drawn.
    pub layers: Option<Layers>,
    /// Whether the camera goes along with the figures. By default it does if they travel and no target is given.
    pub follows: Option<bool>,
    /// The name of the node that is selected.
    pub node: Option<String>,
    /// The tab of the lab that is open, or that none is. By default an example opens on its own lesson.
    #[doc(hidden)]
    pub lab: Option<Option<Topic>>,
}

pub(crate) struct OpeningScene {
    pub figures: Vec<Figure>,
    pub layout: Layout,
    /// With a time, it is paused there.
    pub time: Option<f64>,
    pub view: OpeningView,
}

impl OpeningScene {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let figures: Vec<PackedFigure> = self.figures.iter().map(PackedFigure::of).collect();
        pack(&(figures, self.layout, self.time, &self.view))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (figures, layout, time, view): (Vec<PackedFigure>, _, _, _) = unpack(bytes)?;
        let figures = figures.into_iter().map(PackedFigure::unpacked).collect::<Result<_>>()?;
        Ok(Self { figures, layout, time, view })
    }
}
