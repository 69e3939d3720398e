//! `skelview render`

use image::codecs::png::PngEncoder;

use super::cli::RenderArgs;
use super::console::warn;
use super::setup::Setup;
use super::values::ViewSettings;
use crate::render::{Gpu, Renderer, Shot, snapshot};
use crate::scene::{DrawList, Layer, Layers};
use crate::ui::Annotations;
use crate::{Error, Result, formats};

pub fn run(args: &RenderArgs) -> Result<()> {
    let settings = ViewSettings::read(&args.view)?;
    let mut setup = Setup::new(&args.input, &args.pose)?;
    setup.asset.decode_textures();
    let is_about_looks = |note: &&String| ["laceholder", "exture"].iter().any(|word| note.contains(word));
    setup.asset.notes.iter().filter(is_about_looks).for_each(|note| warn(note));
    formats::refuse_overwrite(&args.output, setup.asset.inputs())?;
    if !args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::new("render writes PNG pictures, so the name must end in .png").in_file(&args.output));
    }
    setup.reach(&args.pose, setup.starts_in_clip(&settings))?;
    let (scene, view) = setup.scene(&settings, setup.starts_in_clip(&settings))?;
    let (layers, background) = (settings.layers.unwrap_or(Layers::usual(scene.rig())), settings.background);

    if args.pose.names_a_clip() && scene.cast().clip.is_none() {
        warn("a rig file is drawn at rest; add --frame or --time to see the clip");
    }
    if layers.has(Layer::Shapes) && !layers.has(Layer::Bones) && !scene.rig().has_shapes() {
        warn("the file has no shapes; `--show bones` draws its skeleton");
    }
    let list = DrawList::of_figure(&scene, layers);
    let shot = Shot { background, ground: layers.has(Layer::Ground), ..Shot::new(&scene, vec![&list], &view) };
    let traced_nodes = scene.extremities();
    let overlay = Annotations {
        scene: &scene,
        view,
        clip_from_world: view.clip_from_world(),
        layers,
        background,
        selection: None,
        has_gizmo: false,
        traced_nodes,
    }
    .overlay();
    let image = snapshot(&mut Renderer::new(&Gpu::headless()?), &shot, settings.size, overlay)?;
    formats::write_atomically(&args.output, |out| {
        image.write_with_encoder(PngEncoder::new(out)).map_err(|error| Error::new(error.to_string()))
    })
}
