//! The command that renders what a request from the window would.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Editor, OpenFile};
use crate::error::bail;
use crate::output::{Frames, Output, RenderOptions, Request};
use crate::rig::{BodyChoice, Floor, OpenOptions, Placement};
use crate::scene::{Background, Document, Figure, Framing, Layer, Layout};
use crate::words::{clipped, is_unprintable, number};
use crate::{Result, formats};

/// Of a length, in all, and of an angle and a time, after the point.
const LENGTH_DIGITS: f64 = 6.0;
const ANGLE_DECIMALS: usize = 4;
const TIME_DECIMALS: usize = 7;
const VALUE_DECIMALS: usize = 6;
/// A grid that is laid out for a shape within this share of the picture's looks the same.
const SAME_ASPECT: f64 = 2e-3;

/// The name of an option, and its value unless it is a flag. A path has the name `file`, and a xacro argument `arg`.
pub type NamedOption = (&'static str, Option<String>);

#[derive(Default, PartialEq)]
struct Words(Vec<NamedOption>);

impl Words {
    fn flag(&mut self, name: &'static str) {
        self.0.push((name, None));
    }

    fn option(&mut self, name: &'static str, value: impl ToString) {
        self.0.push((name, Some(value.to_string())));
    }
}

fn path_text(path: &Path) -> Result<String> {
    match formats::absolute(path).to_str() {
        Some(text) => Ok(text.to_owned()),
        None => bail!("the name of {} is not text", path.display()),
    }
}

fn color_text([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// As separate words, with no quotes. `request` is of the editor's own document.
pub fn command_line(editor: &Editor, request: &Request, extension: &str) -> Result<Vec<String>> {
    let mut words = vec!["skelview".to_owned(), "render".to_owned()];
    for (name, value) in named_options(editor, request, extension)? {
        let Some(value) = value else {
            words.push(format!("--{name}"));
            continue;
        };
        // Two words read better, and need no quotes, unless the value could be taken for an option.
        let is_like_a_number = value.chars().all(|letter| letter.is_ascii_digit() || "-.,".contains(letter));
        if ["file", "arg"].contains(&name) {
            words.push(value);
        } else if value.starts_with('-') && (!is_like_a_number || ["set", "trail", "label", "map"].contains(&name)) {
            words.push(format!("--{name}={value}"));
        } else {
            words.extend([format!("--{name}"), value]);
        }
    }
    words.extend(["-o".to_owned(), format!("view.{extension}")]);
    if let Some(word) = words.iter().find(|word| word.contains(is_unprintable)) {
        bail!("`{}` has a control character, which is not safe to paste into a terminal", clipped(word));
    }
    Ok(words)
}

/// The options of that command.
pub fn named_options(editor: &Editor, request: &Request, extension: &str) -> Result<Vec<NamedOption>> {
    let Output::Render(options) = &request.output else { bail!("only a picture or a film has a command") };
    let document = &request.document;
    let files: Vec<&OpenFile> = document.shown().into_iter().map(|index| &editor.document().figures()[index]).collect();

    let mut words = Words::default();
    add_files(&mut words, editor, &files)?;
    let mut frames = request.frames;
    if document.shows_several() {
        add_shared_pose(&mut words, &files)?;
        add_layout(&mut words, document, options);
    } else {
        let is_still = extension == "png" && options.poses.is_none();
        let figure = document.figure(document.shown()[0]);
        if !add_pose(&mut words, editor, is_still && figure.crowd() == 1)? {
            frames = Frames::All;
        }
        if figure.crowd() > 1 {
            words.option("crowd", figure.crowd());
        }
    }
    let figures: Vec<&Figure> = files.iter().map(|file| &file.figure).collect();
    add_placement(&mut words, &figures)?;
    add_labels_and_colors(&mut words, &figures);
    add_frames(&mut words, frames);
    add_render_options(&mut words, options, extension != "png");
    Ok(words.0)
}

fn add_files(words: &mut Words, editor: &Editor, files: &[&OpenFile]) -> Result<()> {
    if files.iter().any(|file| file.has_unsaved_rig()) {
        bail!("save the rig first, so that the command can read it");
    }
    let sources = &editor.workspace().open.sources;
    let is_whole_list = files.iter().map(|file| file.id()).eq(editor.document().figures().iter().map(OpenFile::id));
    if is_whole_list && !sources.is_empty() {
        for path in sources {
            words.option("file", path_text(path)?);
        }
    } else {
        for file in files {
            match file.rig_path() {
                Some(path) => words.option("file", path_text(path)?),
                None if !file.figure.is_ready() => words.option("file", path_text(&file.asset().path)?),
                None if file.rig_link().is_none() => bail!("{} is in no file that could be named", file.title()),
                None if files.len() == 1 => words.option("example", file.asset().title()),
                None => bail!("a command cannot show an example with other files; save its rig first"),
            }
        }
    }
    // A file that has no use for a body model does not keep it among its options.
    let with_model = files.iter().find(|file| file.asset().options.body_model().is_some());
    let options = &with_model.unwrap_or(&files[0]).asset().options;
    if files.iter().any(|file| file.asset().options != options.clone().kept_by(file.asset().takes)) {
        bail!(
            "the files are open with different arguments, which one command cannot give; use File > Save picture or film"
        );
    }
    add_open_options(words, options)
}

fn add_open_options(words: &mut Words, options: &OpenOptions) -> Result<()> {
    for (name, value) in &options.arguments {
        words.option("arg", format!("{name}:={value}"));
    }
    if let Some(up) = options.mesh_up {
        words.option("mesh-up", up.name());
    }
    if let Some(order) = options.quaternion {
        words.option("quaternion", order.name());
    }
    let absolute = options.clone().with_absolute_paths();
    for (name, word) in
        [("skeleton", absolute.skeleton.as_deref()), ("body", absolute.body.as_ref().map(BodyChoice::word))]
    {
        match word.map(Path::to_str) {
            Some(Some(text)) => words.option(name, text),
            Some(None) => bail!("the name of the {name}'s file is not text"),
            None => {}
        }
    }
    for (node, source) in &options.bone_map {
        words.option("map", format!("{node}={source}"));
    }
    if let Some(rate) = options.rate {
        words.option("rate", rate);
    }
    for (name, folder) in &options.packages {
        words.option("package", format!("{name}={}", path_text(folder)?));
    }
    Ok(())
}

/// The options that choose a figure's clip. Nothing for the user's own keys, which a command cannot play.
fn clip_words(figure: &Figure) -> Result<Option<Words>> {
    let (asset, mut words) = (figure.asset(), Words::default());
    let (Some(index), Some(clip)) = (figure.clip_index(), figure.clip()) else {
        if asset.default_clip().is_some() {
            words.flag("rest");
        }
        return Ok(Some(words));
    };
    if figure.plays_own_keys() {
        return Ok(None);
    }
    let index_in_its_file = asset.clips[..index].iter().filter(|other| other.origin == clip.origin).count();
    let is_plain_name =
        !clip.name.starts_with('-') && asset.clips.iter().filter(|own| own.name == clip.name).count() == 1;
    if let Some(path) = clip.origin.motion_file() {
        // Its name may come from the other motion files that are open.
        words.option("motion", path_text(path)?);
        words.option("clip", index_in_its_file);
    } else if is_plain_name {
        words.option("clip", &clip.name);
    } else {
        words.option("clip", index_in_its_file);
    }
    Ok(Some(words))
}

/// For one figure. False if the pose is given joint by joint, so that the command has no clip and no time.
fn add_pose(words: &mut Words, editor: &Editor, is_one_pose: bool) -> Result<bool> {
    let (asset, rig) = (editor.asset(), editor.rig());
    let mut values = editor.figure().edits().clone();
    let clip = clip_words(editor.figure())?;
    let has_clip = clip.is_some();
    if let Some(clip) = clip {
        words.0.extend(clip.0);
    } else if is_one_pose {
        // The command will start in the file's own clip, so every joint which that moves must be set too.
        let mut moved = BTreeSet::new();
        if asset.opening_clip().is_some() {
            let own_clips = asset.clips.iter().filter(|clip| !clip.is_added());
            moved.extend(own_clips.flat_map(|clip| &clip.tracks).flat_map(|track| track.joints()));
        }
        values = editor.all_values();
        values.retain(|joint, value| moved.contains(joint) || *value != rig.joints()[*joint].rest);
    } else {
        bail!("a command cannot play keys, so use File > Save picture or film");
    }
    for (joint, value) in values {
        words.option("set", format!("{}={}", rig.joints()[joint].name, number(value, VALUE_DECIMALS)));
    }
    Ok(has_clip)
}

/// A command's pose options apply to all its files alike.
fn add_shared_pose(words: &mut Words, files: &[&OpenFile]) -> Result<()> {
    const DIFFERENT: &str =
        "the figures have clips or poses of their own, which one command cannot give; use File > Save picture or film";
    let ready: Vec<&&OpenFile> = files.iter().filter(|file| file.figure.is_ready()).collect();
    let Some(first) = ready.first() else { return Ok(()) };

    let plays_as_it_opens = |figure: &Figure| {
        figure.clip_index() == figure.asset().default_clip() && !figure.clip().is_some_and(|clip| clip.is_added())
    };
    if !ready.iter().all(|file| plays_as_it_opens(&file.figure)) {
        let clips: Vec<Option<Words>> = ready.iter().map(|file| clip_words(&file.figure)).collect::<Result<_>>()?;
        // `--clip` alone can be given once for each file.
        let is_own_clip = |clip: &Option<Words>| clip.as_ref().is_some_and(|clip| matches!(&clip.0[..], [("clip", _)]));
        match &clips[0] {
            Some(clip) if clips.iter().all(|other| *other == clips[0]) => words.0.extend(clip.0.iter().cloned()),
            _ if ready.len() == files.len() && clips.iter().all(is_own_clip) => {
                words.0.extend(clips.into_iter().flatten().flat_map(|clip| clip.0));
            }
            _ => bail!("{DIFFERENT}"),
        }
    }

    let edits = first.named_edits();
    if ready.iter().any(|file| file.named_edits() != edits) {
        bail!("{DIFFERENT}");
    }
    for (name, value) in edits {
        words.option("set", format!("{name}={}", number(value, VALUE_DECIMALS)));
    }
    Ok(())
}

/// Gives an option once if that serves all the figures, or else once for each. `values` has, for each figure, the
/// value that is used and the one that its file has by itself.
fn add_per_file(words: &mut Words, name: &'static str, values: &[(String, String)]) {
    if values.iter().all(|(used, own)| used == own) {
        return;
    }
    if values.iter().all(|(used, _)| *used == values[0].0) {
        words.option(name, &values[0].0);
        return;
    }
    for (used, own) in values {
        words.option(name, if used == own { "auto" } else { used });
    }
}

fn add_placement(words: &mut Words, figures: &[&Figure]) -> Result<()> {
    let values = |text: fn(Placement) -> String| -> Vec<(String, String)> {
        figures.iter().map(|figure| (text(figure.placement()), text(figure.asset().placement))).collect()
    };
    add_per_file(words, "up", &values(|placement| placement.up.name().to_owned()));
    add_per_file(words, "unit", &values(|placement| placement.unit.to_string()));

    let mut floors = figures.iter().filter(|figure| figure.is_ready()).map(|figure| figure.placement().floor);
    let floor = floors.next();
    if floors.any(|other| Some(other) != floor) {
        bail!("the figures have floors of their own, which one command cannot give; use File > Save picture or film");
    }
    if let Some(text) = floor.and_then(Floor::option_text) {
        words.option("floor", text);
    }
    Ok(())
}

fn add_layout(words: &mut Words, document: &Document, options: &RenderOptions) {
    if options.is_sheet || options.poses.is_some() {
        return;
    }
    match document.layout() {
        Layout::Together => words.option("layout", "together"),
        layout if layout.is_overlay() => words.option("layout", "overlay"),
        _ => {}
    }
    if document.layout() == Layout::OverlayWithTravel {
        words.flag("keep-travel");
    }
    if let (Some(aspect), Some([width, height])) = (options.grid_aspect, options.size)
        && (aspect * f64::from(height) / f64::from(width) - 1.0).abs() > SAME_ASPECT
    {
        words.option("grid-aspect", number(aspect, VALUE_DECIMALS));
    }
}

/// Each goes by its place in the list, so those before the last that is given must be written too.
fn add_labels_and_colors(words: &mut Words, figures: &[&Figure]) {
    let labelled = figures.iter().rposition(|figure| figure.label.is_given()).map_or(0, |last| last + 1);
    for figure in &figures[..labelled] {
        words.option("label", if figure.label.is_given() { figure.label.text() } else { "" });
    }
    let colored = figures.iter().rposition(|figure| figure.color.is_some()).map_or(0, |last| last + 1);
    for figure in &figures[..colored] {
        words.option("color", figure.color.map_or("auto".into(), |tint| color_text(tint.color)));
    }
}

fn add_frames(words: &mut Words, frames: Frames) {
    match frames {
        Frames::All => {}
        Frames::Time(time) => words.option("time", number(time, TIME_DECIMALS)),
        Frames::Frame(frame) => words.option("frame", frame),
        Frames::Range { first, end: Some(end) } => words.option("frames", format!("{first}..{end}")),
        Frames::Range { first, end: None } => words.option("frames", format!("{first}..")),
    }
}

fn add_render_options(words: &mut Words, options: &RenderOptions, is_film: bool) {
    if options.is_sheet {
        words.flag("sheet");
    }
    if let Some(poses) = options.poses {
        words.option("poses", poses);
    }
    if options.has_path {
        words.flag("path");
    }
    if options.is_turntable {
        words.flag("turntable");
    }
    if is_film && options.follows == Some(true) {
        words.flag("follow");
    }
    add_camera(words, &options.framing);
    for name in &options.trails {
        words.option("trail", name);
    }
    if let Some(layers) = options.layers {
        let names: Vec<&str> = Layer::ALL.into_iter().filter(|&layer| layers.has(layer)).map(Layer::name).collect();
        words.option("show", names.join(","));
    }
    if let Some([width, height]) = options.size {
        words.option("size", format!("{width}x{height}"));
    }
    match options.background {
        usual if usual == Background::default() => {}
        Background::Color(color) => words.option("background", color_text(color)),
        Background::Transparent => words.option("background", "transparent"),
    }
}

fn add_camera(words: &mut Words, framing: &Framing) {
    for (name, degrees) in [("theta", framing.theta), ("phi", framing.phi), ("fov", framing.fov)] {
        if let Some(degrees) = degrees {
            words.option(name, number(degrees, ANGLE_DECIMALS));
        }
    }
    let decimals = (LENGTH_DIGITS - framing.distance.unwrap_or(1.0).log10()).max(0.0) as usize;
    for (name, metres) in [("distance", framing.distance), ("near", framing.near), ("far", framing.far)] {
        if let Some(metres) = metres {
            words.option(name, number(metres, decimals));
        }
    }
    if let Some(target) = framing.target {
        words.option("target", target.to_array().map(|metres| number(metres, decimals)).join(","));
    }
    if framing.orthographic {
        words.flag("ortho");
    }
}
