//! The command that renders what the window shows.

use std::path::Path;

use super::{Capture, CaptureKind, Editor};
use crate::Result;
use crate::error::bail;
use crate::rig::{Edits, Floor, OpenOptions};
use crate::scene::{Background, Layer, Overrides};
use crate::words::{clipped, is_unprintable, number};

fn word(path: &Path) -> Result<String> {
    let Some(text) = std::path::absolute(path)?.to_str().map(String::from) else {
        bail!("the name of {} is not text", path.display())
    };
    Ok(text)
}

fn option_words(options: &OpenOptions) -> Result<Vec<String>> {
    let arguments = options.arguments.iter().map(|(name, value)| Ok(format!("{name}:={value}")));
    arguments
        .chain(options.mesh_up.map(|up| Ok(format!("--mesh-up={}", up.name()))))
        .chain(options.packages.iter().map(|(name, folder)| Ok(format!("--package={name}={}", word(folder)?))))
        .collect()
}

fn floor_word(floor: Floor) -> Option<String> {
    floor.option_text().map(|text| format!("--floor={text}"))
}

impl Editor {
    /// As separate words, with no quotes.
    pub fn command_line(&self, capture: &Capture) -> Result<Vec<String>> {
        let mut words = vec!["skelview".to_owned(), "render".to_owned()];
        match self.many() {
            Some(gallery) if gallery.is_overlay => {
                bail!("the command line has no overlay; save a picture or a film of it instead")
            }
            Some(gallery) => {
                words.extend(gallery.sources.iter().map(|path| word(path)).collect::<Result<Vec<_>>>()?);
                let Overrides { options, placement } = &gallery.overrides;
                words.extend(option_words(options)?);
                words.extend(placement.up.map(|up| format!("--up={}", up.name())));
                words.extend(placement.unit.map(|unit| format!("--unit={unit}")));
                words.extend(floor_word(placement.floor));
                let is_still = matches!(capture.kind, CaptureKind::Picture | CaptureKind::Sheet { poses: 1 });
                words.extend(is_still.then(|| format!("--time={}", number(self.playback.time, 6))));
            }
            None => self.figure_words(capture.kind, &mut words)?,
        }
        words.extend(capture.frames.as_ref().map(|frames| format!("--frames={}..{}", frames.start, frames.end)));
        match capture.kind {
            CaptureKind::Picture => self.view_words(capture, &mut words),
            CaptureKind::Film { is_turntable } => {
                words.extend(is_turntable.then(|| "--turntable".into()));
                self.view_words(capture, &mut words);
            }
            CaptureKind::Row { poses } => words.extend([format!("--poses={poses}"), self.layers_word()]),
            CaptureKind::Sheet { poses } => {
                words.extend(["--sheet".into()].into_iter().chain((poses > 1).then(|| format!("--poses={poses}"))));
            }
        }
        words.extend(match capture.background {
            usual if usual == Background::default() => None,
            Background::Color([r, g, b]) => Some(format!("--background=#{r:02x}{g:02x}{b:02x}")),
            Background::Transparent => Some("--background=transparent".into()),
        });
        words.extend(["-o".into(), format!("view.{}", capture.extension)]);
        if let Some(word) = words.iter().find(|word| word.contains(is_unprintable)) {
            bail!("`{}` has a control character, which is not safe to paste into a terminal", clipped(word));
        }
        // Two words read better, and need no quotes, unless the value could be taken for an option.
        let split = |word: String| match word
            .split_once('=')
            .filter(|(name, value)| name.starts_with("--") && !value.starts_with("--"))
        {
            Some((name, value)) if !["--set", "--trail"].contains(&name) || !value.starts_with('-') => {
                vec![name.to_owned(), value.to_owned()]
            }
            _ => vec![word],
        };
        Ok(words.into_iter().flat_map(split).collect())
    }

    fn view_words(&self, capture: &Capture, words: &mut Vec<String>) {
        let mut camera = self.camera;
        if self.follow && self.many().is_none() && capture.kind != CaptureKind::Picture {
            // A film's target is the one for its first frame.
            let first = capture.frames.as_ref().map_or(0, |frames| frames.start);
            let start = self.length().map_or(0.0, |(fps, _)| first as f64 / fps);
            camera.target += self.scene().stats().travel(start) - self.scene().stats().travel(self.playback.time);
        }
        let length = |metres: f64| number(metres, (6.0 - camera.distance.log10()).max(0.0) as usize);
        let angles = [("theta", camera.theta), ("phi", camera.phi), ("fov", camera.fov)];
        words.extend(angles.map(|(name, degrees)| format!("--{name}={}", number(degrees, 4))));
        let lengths = [("distance", Some(camera.distance)), ("near", camera.near), ("far", camera.far)];
        words.extend(lengths.into_iter().filter_map(|(name, metres)| Some(format!("--{name}={}", length(metres?)))));
        words.push(format!("--target={}", camera.target.to_array().map(length).join(",")));
        words.extend(camera.orthographic.then(|| "--ortho".into()));
        if self.many().is_none() && self.layers.has(Layer::Trails) && self.traced_nodes() != self.extremities {
            words.extend(self.traced_nodes().iter().map(|&node| format!("--trail={}", self.rig().nodes()[node].name)));
        }
        words.extend([self.layers_word(), format!("--size={}x{}", capture.size[0], capture.size[1])]);
    }

    fn layers_word(&self) -> String {
        let layers: Vec<&str> =
            Layer::ALL.into_iter().filter(|&layer| self.layers.has(layer)).map(Layer::name).collect();
        format!("--show={}", layers.join(","))
    }

    fn figure_words(&self, kind: CaptureKind, words: &mut Vec<String>) -> Result<()> {
        let (asset, rig) = (self.asset(), self.rig());
        if self.has_unsaved_rig() {
            bail!("save the rig first, so that the command can read it");
        }
        words.push(self.rig_path().map_or(Ok(format!("--example={}", asset.title())), |path| word(path))?);
        words.extend(option_words(&asset.options)?);
        // A clip that no one file holds is given joint by joint.
        let motion = match (self.playback.clip, &asset.motion_files[..]) {
            (Some(clip), _) if !asset.clips[clip].is_added() => Some((None, clip - asset.added_clips().count())),
            (Some(clip), [file]) if self.clips_text().is_empty() => Some((Some(&file.path), clip)),
            _ => None,
        };
        let mut values: Edits = self.edits().clone();
        if let Some((file, clip)) = motion {
            words.extend(file.map(|file| word(file).map(|file| format!("--motion={file}"))).transpose()?);
            let own = self.clip().filter(|own| asset.clips.iter().filter(|other| other.name == own.name).count() == 1);
            let name =
                own.map(|own| own.name.clone()).filter(|name| !name.starts_with('-')).unwrap_or(clip.to_string());
            words.push(format!("--clip={name}"));
            words.extend((kind == CaptureKind::Picture).then(|| format!("--time={}", number(self.playback.time, 7))));
        } else if self.clip().is_none() {
            words.extend(asset.default_clip().map(|_| "--rest".into()));
        } else {
            if kind != CaptureKind::Picture || self.figures > 1 {
                bail!("a command cannot play keys or several motion files, so this can only be saved");
            }
            let opening = asset
                .opening_clip()
                .map(|_| asset.clips.iter().filter(|clip| !clip.is_added()).flat_map(|clip| &clip.tracks));
            let moved: std::collections::BTreeSet<usize> =
                opening.into_iter().flatten().flat_map(|track| track.joints()).collect();
            values = self.all_values();
            values.retain(|joint, value| moved.contains(joint) || *value != rig.joints()[*joint].rest);
        }
        words.extend(
            values.into_iter().map(|(joint, value)| format!("--set={}={}", rig.joints()[joint].name, number(value, 6))),
        );
        let overrides = self.gallery().map(|gallery| gallery.overrides.placement).unwrap_or_default();
        let is_overridden = overrides.up.is_some() || overrides.unit.is_some();
        words.extend(floor_word(self.placement.floor));
        if self.placement.world_from_file() != asset.placement.world_from_file() || is_overridden {
            words.extend([format!("--up={}", self.placement.up.name()), format!("--unit={}", self.placement.unit)]);
        }
        words.extend(
            (self.figures > 1 && !matches!(kind, CaptureKind::Row { .. })).then(|| format!("--crowd={}", self.figures)),
        );
        words.extend(
            (self.follow && motion.is_some() && matches!(kind, CaptureKind::Film { .. })).then(|| "--follow".into()),
        );
        Ok(())
    }
}
