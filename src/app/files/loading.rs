//! Starts to read what the user opens. `loaded` takes the result.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loaded::Loaded;
use super::{Files, Message};
use crate::app::companions::{SortedFiles, one_pose_file};
use crate::app::load_options::{DECODING_PROGRESS, LoadOptions, Start};
use crate::editor::{Editor, OpenFile};
use crate::formats::{self, Contents, Loader, Progress, RigLink};
use crate::rig::{Asset, OpenOptions};
use crate::scene::Figure;
use crate::ui::Interface;
use crate::{Error, Result};

/// Opens the command line's file with these options in place of its own, and applies its other options.
pub type FirstLoad = Arc<dyn Fn(&OpenOptions, &Progress) -> Result<Editor> + Send + Sync>;

pub(super) fn read_rig(path: &Path, options: &OpenOptions, progress: &Progress) -> Result<Asset> {
    let mut asset = formats::open_with(path, options, progress)?;
    progress.set("decoding textures", DECODING_PROGRESS);
    asset.decode_textures();
    Ok(asset)
}

/// The open file's packages serve the next one too, but its arguments do not.
pub(super) fn load_options(editor: &Editor, interface: &Interface) -> LoadOptions {
    let packages = editor.asset().options.packages.clone();
    let open = OpenOptions { packages, body: interface.preferences.usual_body(), ..OpenOptions::default() };
    LoadOptions { open, is_for_drawing: true, ..LoadOptions::default() }
}

/// A rig in the pose, and with the motion, of the files that came with it.
pub(super) fn figure_with_companions(
    rig: &Path,
    files: &SortedFiles,
    mut options: LoadOptions,
    progress: &Progress,
) -> Result<OpenFile> {
    options.pose_file = one_pose_file(&files.poses).map_err(Error::new)?;
    options.motions = files.motions.clone();
    if !options.motions.is_empty() {
        options.start = Start::InClip;
    }
    let loaded = options.load(rig, 0, &Loader::default(), progress)?;
    Ok(OpenFile::new(loaded.figure, loaded.pose_file))
}

/// A rig, or a pose or clip file on the rig that it remembers.
fn read_alone(path: &Path, mut options: OpenOptions, progress: &Progress) -> Result<Loaded> {
    let loader = Loader::default();
    let rig = match loader.rig_link(path)? {
        Some(RigLink::Example(name)) => formats::example(&name)?,
        Some(RigLink::File { path: rig, arguments }) => {
            options.arguments = arguments;
            read_rig(&rig, &options, progress)?
        }
        None => {
            return match read_rig(path, &options, progress) {
                Ok(asset) => Ok(Loaded::Figure(playing(asset))),
                Err(error) => Loaded::of_failure(error, path, options),
            };
        }
    };
    let mut load = LoadOptions { is_for_drawing: true, ..LoadOptions::default() };
    if loader.contents(path) == Contents::Pose {
        load.pose_file = Some(path.to_owned());
        load.start = Start::AtRest;
    } else {
        load.motions = vec![path.to_owned()];
        load.start = Start::InClip;
    }
    let loaded = load.apply(rig, 0, &loader, progress)?;
    Ok(Loaded::Figure(OpenFile::new(loaded.figure, loaded.pose_file)))
}

/// A pose or clip file goes to the asset that is open, unless it remembers another rig and does not belong on this one.
fn read_file(
    path: &Path,
    options: OpenOptions,
    open: Arc<Asset>,
    may_borrow: bool,
    progress: &Progress,
) -> Result<Loaded> {
    let link = Loader::default().rig_link(path);
    let is_elsewhere = match &link {
        Ok(Some(RigLink::Example(name))) => open.path.as_os_str() != name.as_str(),
        Ok(Some(RigLink::File { path: rig, .. })) => formats::real_path(rig) != formats::real_path(&open.path),
        Ok(None) | Err(_) => false,
    };
    let for_open = read_for_open(path, options.clone(), open.clone(), may_borrow, progress);
    // An example is only what the window starts with, and may have joints of the same names by chance.
    let is_example = open.source.as_ref().is_some_and(|source| is_example_text(&source.text));
    // The robot that it was made on may have had its base freed.
    let needs_own_rig = for_open.is_err() && (is_elsewhere || (open.rig.is_robot() && matches!(link, Ok(Some(_)))));
    if needs_own_rig || (is_elsewhere && is_example) {
        return read_alone(path, options, progress);
    }
    // A rig that has gone explains more than the joints that this one lacks.
    for_open.map_err(|error| link.err().unwrap_or(error))
}

fn is_example_text(text: &str) -> bool {
    formats::EXAMPLES.iter().any(|example| example.text == text)
}

/// A rig, or else a pose or motion for the asset that is open. If it `may_borrow`, bare motion that fits is motion.
fn read_for_open(
    path: &Path,
    options: OpenOptions,
    open: Arc<Asset>,
    may_borrow: bool,
    progress: &Progress,
) -> Result<Loaded> {
    let as_motion = || read_motions(vec![path.to_owned()], open.clone(), progress);
    match formats::contents(path) {
        Contents::Pose => {
            let (edits, file) = formats::read_pose(path, &open.rig)?;
            Ok(Loaded::Pose { edits, file, rig: open.rig.clone() })
        }
        Contents::Motion => as_motion(),
        // A robot's log would open by itself too, as points that mean nothing.
        Contents::Rig
            if may_borrow
                && open.rig.is_robot()
                && formats::is_native_motion(path, &open)
                && let Ok(motion) = as_motion() =>
        {
            Ok(motion)
        }
        Contents::Rig => match read_rig(path, &options, progress) {
            Ok(asset) if may_borrow && formats::is_motion_for(&asset, &open) => {
                let with_motion = Asset::clone(&open).with_motion(formats::motion_from(&asset, &open)?);
                Ok(Loaded::Motions { paths: vec![path.to_owned()], read_for: open, with_motion, could_be_figure: true })
            }
            Ok(asset) => Ok(Loaded::Figure(playing(asset))),
            // A motion file with no skeleton of its own may still be for this one.
            Err(error) if formats::is_native_motion(path, &open) => as_motion().or(Err(error)),
            Err(error) => Loaded::of_failure(error, path, options),
        },
    }
}

/// In its first clip that has motion.
fn playing(asset: Asset) -> OpenFile {
    let figure = Figure::new(asset);
    // Measuring a long clip takes time that the window should not wait for.
    figure.animation().stats();
    OpenFile::new(figure, None)
}

fn read_motions(paths: Vec<PathBuf>, open: Arc<Asset>, progress: &Progress) -> Result<Loaded> {
    let with_motion = formats::add_motions(Asset::clone(&open), &paths, progress)?;
    Ok(Loaded::Motions { paths, read_for: open, with_motion, could_be_figure: false })
}

/// One rig with its pose and motion, motion for the asset that is open, or a set of figures.
fn read_several(paths: Vec<PathBuf>, options: LoadOptions, open: Arc<Asset>, progress: &Progress) -> Result<Loaded> {
    let sorted = SortedFiles::of(&paths);
    if let Some(rig) = sorted.rig_with_companions() {
        return figure_with_companions(rig, &sorted, options, progress).map(Loaded::Figure);
    }
    if sorted.motions.len() == paths.len() {
        return read_motions(paths, open, progress);
    }
    Ok(Loaded::Several { files: formats::find_files(&paths)?, sources: paths })
}

impl Files {
    pub(super) fn open_all(&mut self, paths: Vec<PathBuf>, editor: &Editor, interface: &mut Interface) {
        let Some(first) = paths.first().cloned() else { return };
        if paths.len() == 1 && !formats::is_folder(&first) {
            self.load(first, editor, interface);
            return;
        }
        let (options, open) = (load_options(editor, interface), editor.figure().asset().clone());
        let progress = interface.show_loading(&first);
        self.start_load(first, move |_| read_several(paths, options, open, &progress));
    }

    pub(super) fn load(&mut self, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        self.load_with(path, load_options(editor, interface).open, editor, interface);
    }

    pub(super) fn load_with(
        &mut self,
        path: PathBuf,
        options: OpenOptions,
        editor: &Editor,
        interface: &mut Interface,
    ) {
        let open = editor.figure().asset().clone();
        let progress = interface.show_loading(&path);
        let may_borrow = !editor.document().shows_several();
        self.start_load(path, move |path| read_file(path, options, open, may_borrow, &progress));
    }

    /// Opens a file in place of what is there, whatever it would fit.
    pub(super) fn load_alone(&mut self, path: PathBuf, options: OpenOptions, interface: &mut Interface) {
        let progress = interface.show_loading(&path);
        self.start_load(path, move |path| read_alone(path, options, &progress));
    }

    pub(super) fn load_motions(&mut self, paths: Vec<PathBuf>, editor: &Editor, interface: &mut Interface) {
        let Some(first) = paths.first().cloned() else { return };
        let open = editor.figure().asset().clone();
        let progress = interface.show_loading(&first);
        self.start_load(first, move |_| read_motions(paths, open, &progress));
    }

    pub(super) fn open_built_in(&mut self, asset: Result<Asset>, editor: &mut Editor, interface: &mut Interface) {
        self.loads += 1;
        self.dropped = None;
        let path = asset.as_ref().map(|asset| asset.path.clone()).unwrap_or_default();
        let outcome = asset.map(|asset| Loaded::Figure(OpenFile::of_asset(asset)));
        self.take_loaded(outcome, path, editor, interface);
    }

    /// Shows the progress of the command line's own load, which then takes the editor's place. If `wait` fails for
    /// want of arguments, `again` is given those that the user fills in.
    pub fn load_first(
        &mut self,
        (path, options): (PathBuf, OpenOptions),
        progress: Progress,
        wait: impl FnOnce() -> Result<Editor> + Send + 'static,
        again: FirstLoad,
        interface: &mut Interface,
    ) {
        interface.loading = Some((formats::file_name(&path), progress));
        self.first_load = Some((path.clone(), again));
        self.start_load(path, |path| match wait() {
            Ok(editor) => Ok(Loaded::Editor(Box::new(editor))),
            Err(error) => Loaded::of_failure(error, path, options),
        });
    }

    /// For the file that is open, this keeps the pose and the camera.
    pub(super) fn open_with(
        &mut self,
        path: PathBuf,
        options: OpenOptions,
        editor: &Editor,
        interface: &mut Interface,
    ) {
        if editor.file().rig_path() == Some(&path) {
            self.reload(editor.file(), options);
            return;
        }
        match self.first_load.clone() {
            Some((first_path, again)) if first_path == path && editor.workspace().unsaved_work().is_empty() => {
                let progress = Progress::default();
                let (load, own_options, own_progress) = (again.clone(), options.clone(), progress.clone());
                self.load_first((path, options), progress, move || load(&own_options, &own_progress), again, interface);
            }
            _ => self.load_with(path, options, editor, interface),
        }
    }

    pub(super) fn start_load(&mut self, path: PathBuf, read: impl FnOnce(&Path) -> Result<Loaded> + Send + 'static) {
        self.is_loading = true;
        self.dropped = None;
        self.loads += 1;
        let number = self.loads;
        let sign = format!("Reading {}", formats::file_name(&path));
        self.spawn(sign, move || Message::Loaded { number, outcome: read(&path).map(Box::new), path });
    }
}
