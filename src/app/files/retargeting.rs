//! The user's corrections to a retargeting, and the source beside its result.

use std::path::Path;

use super::Files;
use super::figures::options_for_several;
use super::loaded::Loaded;
use crate::Result;
use crate::editor::{Editor, OpenFile};
use crate::formats::{self, Loader};
use crate::rig::OpenOptions;
use crate::ui::Interface;

impl Files {
    /// The corrections are remembered with the recent file, so closing it does not lose them.
    pub(super) fn set_motion_options(
        &mut self,
        options: OpenOptions,
        editor: &mut Editor,
        interface: &mut Interface,
    ) -> Result<()> {
        for name in options.bone_map.keys() {
            editor.rig().node_named(name)?;
        }
        editor.edit(|file| file.set_motion_options(options));
        if let Some(path) = editor.file().rig_path() {
            interface.preferences.add_recent(path, &editor.asset().options);
        }
        for motion in editor.asset().motion_files.iter().filter(|motion| motion.matches.is_some() || motion.is_log) {
            self.reloads.note_stale_motion(editor.file().id(), motion.path.clone());
        }
        Ok(())
    }

    pub(super) fn show_source(&mut self, editor: &Editor, interface: &mut Interface) {
        let Some((playing, clip)) = editor.figure().clip_index().zip(editor.figure().clip()) else { return };
        let Some(path) = clip.origin.motion_file() else { return };
        let index_in_file = editor.asset().clips[..playing].iter().filter(|other| other.origin == clip.origin).count();
        let mut options = options_for_several(editor, interface);
        options.open = editor.asset().options.for_motion(editor.asset().takes);
        let progress = interface.show_loading(path);
        self.start_load(path.to_owned(), move |path| {
            let mut figure = options.load(path, 0, &Loader::default(), &progress)?.figure;
            figure.set_clip(Some(index_in_file))?;
            Ok(Loaded::Source(OpenFile::new(figure, None)))
        });
    }
}

/// Every match of the clip that is playing, so that the file shows the whole map and can be edited by hand.
pub(super) fn save_bone_map(path: &Path, editor: &Editor) -> Result<()> {
    let mut bone_map = editor.asset().options.bone_map.clone();
    if let Some(matches) = crate::ui::matches_of(editor) {
        for (node, source) in editor.rig().nodes().iter().zip(&matches.of_nodes) {
            if let Some(source) = *source {
                bone_map.entry(node.name.clone()).or_insert(matches.sources[source].clone());
            }
        }
    }
    formats::refuse_overwrite(path, editor.workspace().input_files())?;
    formats::write_bone_map(path, &bone_map)
}
