//! The system's file dialog.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::app::system::Answer;
use crate::formats;
use crate::ui::Purpose;

/// A dialog that cannot open answers just as one that was cancelled, but sooner than a person could.
const QUICKEST_ANSWER: Duration = Duration::from_millis(400);

/// With a `name` to offer, it asks where to save. It starts in the folder of the file `near`.
pub fn choose(purpose: Purpose, name: Option<String>, near: Option<&Path>, take: impl FnOnce(Answer) + Send + 'static) {
    let mut dialog = rfd::AsyncFileDialog::new();
    if let Some(Ok(file)) = near.map(Path::canonicalize)
        && let Some(folder) = file.parent()
    {
        dialog = dialog.set_directory(folder);
    }

    let start = Instant::now();
    let chosen = move |files: Vec<rfd::FileHandle>| {
        if files.is_empty() && start.elapsed() < QUICKEST_ANSWER {
            take(Answer::NoDialog(String::new()));
        } else {
            take(Answer::Paths(files.into_iter().map(PathBuf::from).collect()));
        }
    };
    if let Some(name) = name {
        let answer = dialog.set_file_name(name).save_file();
        std::thread::spawn(move || chosen(Vec::from_iter(pollster::block_on(answer))));
    } else if purpose.is_for_folder() {
        let answer = dialog.pick_folder();
        std::thread::spawn(move || chosen(Vec::from_iter(pollster::block_on(answer))));
    } else {
        let (kind, ends) = match purpose {
            Purpose::OpenBoneMap => ("Bone maps", vec!["json"]),
            _ => ("Skeletons and motion", formats::extensions()),
        };
        let extensions: Vec<String> = ends.iter().flat_map(|end| [end.to_lowercase(), end.to_uppercase()]).collect();
        let answer = dialog.add_filter(kind, &extensions).pick_files();
        std::thread::spawn(move || chosen(pollster::block_on(answer).unwrap_or_default()));
    }
}
