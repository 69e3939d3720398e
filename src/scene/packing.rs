//! Figures as bytes, for a page or for another process. Only the same version of skelview reads them back.

use std::sync::Arc;

use glam::DAffine3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Figure, Label, Tint};
use crate::error::bail;
use crate::rig::{Asset, Edits, Placement, shared};
use crate::{Error, Result};

const HEADER: &str = concat!("skelview ", env!("CARGO_PKG_VERSION"), "\n");

pub(crate) fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    let packed = shared::sharing(|| postcard::to_extend(value, Vec::from(HEADER)));
    packed.map_err(|error| Error::new(format!("the figures cannot be packed: {error}")))
}

/// The bytes are trusted: they come with the code that reads them, as a page or a pickle does.
pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let Some(body) = bytes.strip_prefix(HEADER.as_bytes()) else {
        bail!("these figures were packed by another version than {}; open their files again", HEADER.trim_end());
    };
    shared::sharing(|| postcard::from_bytes(body))
        .map_err(|error| Error::new(format!("the packed figures are damaged: {error}")))
}

/// A figure that has been read, without what is worked out from it.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedFigure {
    #[serde(with = "shared")]
    asset: Arc<Asset>,
    clip: Option<usize>,
    placement: Placement,
    edits: Edits,
    crowd: usize,
    time_offset: f64,
    place: DAffine3,
    color: Option<Tint>,
    opacity: f32,
    label: Label,
}

impl PackedFigure {
    pub fn of(figure: &Figure) -> Self {
        Self {
            asset: figure.asset().clone(),
            clip: figure.clip_index(),
            placement: figure.placement(),
            edits: figure.edits().clone(),
            crowd: figure.crowd(),
            time_offset: figure.time_offset,
            place: figure.place,
            color: figure.color,
            opacity: figure.opacity,
            label: figure.label.clone(),
        }
    }

    pub fn unpacked(self) -> Result<Figure> {
        let mut figure = Figure::new(self.asset);
        figure.set_clip(self.clip)?;
        figure.set_placement(self.placement)?;
        figure.set_edits(self.edits)?;
        figure.set_crowd(self.crowd)?;
        figure.time_offset = self.time_offset;
        figure.place = self.place;
        figure.color = self.color;
        figure.opacity = self.opacity;
        figure.label = self.label;
        Ok(figure)
    }
}
