//! One file as a picture, a film or a row of poses.

use super::Order;
use crate::Result;
use crate::app::console::{warn, warn_of};
use crate::app::setup::Setup;
use crate::app::studio::{Look, MediaFormat, Reel, Span, Subject};
use crate::app::values::ViewSettings;
use crate::formats::{self, Take};
use crate::rig::NoteKind;
use crate::scene::{Environment, Layer, Layers};

impl Order<'_> {
    /// If it `may_resize`, a row of poses chooses the picture's size.
    pub fn one(&self, mut setup: Setup, size: [u32; 2], may_resize: bool) -> Result<Reel> {
        let (args, settings) = (self.args, ViewSettings { size, ..self.settings.clone() });
        formats::refuse_overwrite(&args.output, setup.asset.input_files())?;
        setup.asset.decode_textures();
        warn_of(NoteKind::Appearance, &setup.asset);

        let is_film = self.medium != MediaFormat::Png;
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
        let mut layers = settings.layers.unwrap_or(Layers::usual(scene.rig()));
        if !args.trail.is_empty() && !layers.has(Layer::Trails) {
            layers.toggle(Layer::Trails);
        }
        if args.pose.names_a_clip() && !in_clip {
            warn("a rig file is drawn at rest; add --frame or --time to see the clip");
        }
        if layers.has(Layer::Shapes) && !layers.has(Layer::Bones) && !scene.rig().has_shapes() {
            warn("the file has no shapes; `--show bones` draws its skeleton");
        }

        let is_figure = args.sheet || self.poses.is_some();
        let (look, span) = (Look { size, background: settings.background, layers, is_figure }, Span::of(&take));
        if let Some(count) = self.poses {
            if take.frames < 2 && count > 1 {
                let place = if args.frames.is_some() { "in these frames" } else { "here" };
                warn(&format!("{} has no motion {place}, so its poses are all the same", setup.asset.title()));
            }
            if [Layer::Labels, Layer::Trails, Layer::Joints, Layer::Ghosts].into_iter().any(|layer| layers.has(layer)) {
                warn("a row of poses has no labels, trails, joints or ghosts");
            }
            let mut row = Reel::row(&scene, &take, count, args.frames.is_some(), settings.framing, look)?;
            may_resize.then(|| row.cut_to_fit());
            return Ok(row);
        }

        let moves = is_film && take.frames > 1;
        let follows =
            moves && (args.follow || (!args.no_follow && scene.stats().roams() && settings.framing.target.is_none()));
        let points = if moves {
            scene.outline_of_clip(follows, take.start..=take.time(take.frames - 1))
        } else {
            scene.outline()
        };
        let camera =
            if moves { settings.framing.camera(&Environment::of(&scene), &points, look.pixels()) } else { view.camera };
        let named: Vec<usize> = args.trail.iter().map(|name| scene.rig().node_named(name)).collect::<Result<_>>()?;
        let traced_nodes = if named.is_empty() { scene.extremities() } else { named };
        let mut reel =
            Reel { subject: Subject::one(scene, layers, traced_nodes, follows), camera, span, look, caption: None };
        args.turntable.then(|| reel.fit_turntable(settings.framing, &points));
        Ok(reel)
    }
}
