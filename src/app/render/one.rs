//! One file as a picture, a film or a row of poses.

use super::Order;
use crate::app::console::warn;
use crate::app::setup::Setup;
use crate::app::studio::{Look, Medium, Reel, Span, Subject};
use crate::app::values::ViewSettings;
use crate::formats::{self, Take};
use crate::scene::{DrawList, Layer, Layers, Setting, Strip};
use crate::{Result, limits};

const STRIP_WIDTH: f64 = 1920.0;

impl Order<'_> {
    /// If it `may_resize`, a row of poses chooses the picture's size.
    pub fn one(&self, mut setup: Setup, size: [u32; 2], may_resize: bool) -> Result<Reel> {
        let (args, settings) = (self.args, ViewSettings { size, ..self.settings.clone() });
        formats::refuse_overwrite(&args.output, setup.asset.inputs())?;
        setup.asset.decode_textures();
        let is_about_looks = |note: &&String| ["laceholder", "exture"].iter().any(|word| note.contains(word));
        setup.asset.notes.iter().filter(is_about_looks).filter(|_| !args.sheet).for_each(|note| warn(note));

        let is_film = self.medium != Medium::Png;
        let wants_motion =
            args.frames.is_some() || self.poses.is_some() || (is_film && (!args.turntable || args.pose.names_a_clip()));
        let in_clip = setup.starts_in_clip(&settings) || wants_motion;
        let mut take = if in_clip { setup.take(&args.frames)? } else { Take::whole(None) };
        // From a frame or a time, the motion runs on to the end, unless a turntable is to go round that pose.
        if let Some(clip) = take.clip.as_ref().filter(|_| setup.time.is_some() && !args.turntable) {
            take.frames = clip.frames - clip.frame_at(take.start);
        }
        setup.time = take.clip.as_ref().map(|_| take.start);
        setup.reach(&args.pose, in_clip)?;
        let (scene, view) = setup.scene(&settings, in_clip)?;
        let layers = settings.layers.unwrap_or(Layers::usual(scene.rig()));
        if args.pose.names_a_clip() && !in_clip {
            warn("a rig file is drawn at rest; add --frame or --time to see the clip");
        }
        if layers.has(Layer::Shapes) && !layers.has(Layer::Bones) && !scene.rig().has_shapes() {
            warn("the file has no shapes; `--show bones` draws its skeleton");
        }

        let is_figure = args.sheet || self.poses.is_some();
        let (mut look, span) = (Look { size, background: settings.background, layers, is_figure }, Span::of(&take));
        if let Some(count) = self.poses {
            if take.frames < 2 && count > 1 {
                warn(&format!("{} has no motion here, so its poses are all the same", setup.asset.title()));
            }
            limits::check_crowd(count, scene.rig().nodes().len())?;
            if [Layer::Labels, Layer::Trails, Layer::Joints, Layer::Ghosts].into_iter().any(|layer| layers.has(layer)) {
                warn("a row of poses has no labels, trails, joints or ghosts");
            }
            // A whole clip often starts in a calibration pose, or ends as it starts, so its ends are left out.
            let has_ends = count > 1 && args.frames.is_some();
            let share = |index: usize| {
                if has_ends { index as f64 / (count - 1) as f64 } else { (index as f64 + 0.5) / count as f64 }
            };
            let times: Vec<f64> =
                (0..count).map(|index| take.time((share(index) * (take.frames - 1) as f64).round() as usize)).collect();
            let strip = Strip::new(&scene, &times, settings.framing);
            if may_resize {
                let height = (STRIP_WIDTH / strip.aspect()).clamp(240.0, 1080.0);
                look.size = [(height * strip.aspect()).clamp(height / 2.0, limits::MAX_IMAGE_SIDE.into()), height]
                    .map(|side| side.round() as u32);
            }
            let (camera, list) = (strip.camera(look.pixels()), DrawList::of_figure(&scene, layers));
            return Ok(Reel { subject: Subject::Poses(strip, list), camera, span, look, caption: None });
        }

        let moves = is_film && take.frames > 1;
        let follows =
            moves && (args.follow || (!args.no_follow && scene.stage().roams() && settings.framing.target.is_none()));
        let points = if moves {
            scene.outline_of_clip(follows, take.start..=take.time(take.frames - 1))
        } else {
            scene.outline()
        };
        let camera =
            if moves { settings.framing.camera(&Setting::of(&scene), &points, look.pixels()) } else { view.camera };
        let traced_nodes = scene.extremities();
        let mut reel =
            Reel { subject: Subject::one(scene, layers, traced_nodes, follows), camera, span, look, caption: None };
        args.turntable.then(|| reel.fit_turntable(settings.framing, &points));
        Ok(reel)
    }
}
