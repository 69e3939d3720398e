//! What is changed in an asset before a format that holds a rig is written.

use std::sync::Arc;

use super::Export;
use crate::eval::Mannequin;
use crate::formats::tracking::with_fixed_bones;
use crate::rig::{Asset, Clip, NoteKind, Placement, Report};
use crate::words::number;

/// With the mannequin among its shapes, if it wears that, and with its body in `color`, if that is given.
pub fn with_body(mut asset: Asset, clip: Option<&Clip>, placement: Placement, color: Option<[u8; 3]>) -> Asset {
    if asset.rig.wears_mannequin()
        && let Some(mannequin) = Mannequin::fit(&asset.rig, clip, placement)
    {
        asset.rig = Arc::new(Arc::unwrap_or_clone(asset.rig).wearing(mannequin.shape()));
    }
    if let Some(color) = color.filter(|_| asset.rig.has_own_body()) {
        asset.rig = Arc::new(Arc::unwrap_or_clone(asset.rig).with_body_color(color));
    }
    asset
}

impl Export {
    /// The same export, as a BVH or, if it `has_shapes`, a GLB should have it.
    pub(super) fn for_rig_format(&self, has_shapes: bool, report: &mut Report) -> Self {
        let mut export = self.clone();
        if self.asset.has_fitted_rotations {
            export.fix_bones(has_shapes && self.with_other_clips, report);
        }
        for gap in self.take.clip.iter().flat_map(|clip| &clip.gaps) {
            let name = &self.asset.rig.nodes()[gap.node].name;
            report.note_about(NoteKind::Numbers, "The format has no gaps, so those of these nodes are bridged", name);
        }
        if has_shapes {
            export.asset = with_body(export.asset, export.take.clip.as_deref(), export.placement, None);
        }
        export
    }

    fn fix_bones(&mut self, with_other_clips: bool, report: &mut Report) {
        let (mut sum, mut frames, mut worst) = (0.0, 0.0, 0.0_f64);
        for clip in self.asset.clips.iter_mut().filter(|clip| !clip.is_added()) {
            let is_take = self.take.is_of(clip);
            if !is_take && !with_other_clips {
                continue;
            }
            let (fixed, error) = with_fixed_bones(&self.asset.rig, clip);
            sum += error.mean * clip.frames as f64;
            frames += clip.frames as f64;
            worst = worst.max(error.worst);
            *clip = Arc::new(fixed);
            if is_take {
                self.take.clip = Some(clip.clone());
            }
        }
        if frames > 0.0 {
            let [mean, worst] = [sum / frames, worst].map(|length| number(1000.0 * length * self.placement.unit, 1));
            let text = format!(
                "With fixed bones and rotations only, the joints are {mean} mm from the file's positions on average, and {worst} mm at most."
            );
            report.note(NoteKind::Numbers, text);
        }
    }
}
