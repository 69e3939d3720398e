//! Writing a file whole or not at all, and never over an input or a read-only file.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::contents::Contents;
use super::source::listings::CachedSource;
use super::source::real_path;
use super::toml_files::sniff::known_contents;
use super::{mentions, paths};
use crate::error::bail;
use crate::{Error, ErrorKind, Result};

const WRITE_BUFFER_BYTES: usize = 256 << 10;

/// Fails if `output` is one of `inputs`, by whatever path, or a file that they name.
pub fn refuse_overwrite<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let target = real_path(output);
    let inputs = Vec::from_iter(inputs);
    let is_input = inputs.iter().any(|input| real_path(input) == target);
    if is_input || (target.is_file() && mentions::leads_to(&inputs, &target, &CachedSource::default())) {
        let message = "this is an input file, or one that an input names, so it is never written; choose another name";
        return Err(Error::new(message).of_kind(ErrorKind::Overwrite).in_file(output));
    }
    Ok(())
}

/// Writes a rig, pose or clip file. It replaces a file only if that holds the same kind of thing.
pub fn write_toml(path: &Path, text: &str, kind: Contents) -> Result<()> {
    check_toml_target(path, kind)?;
    write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))
}

/// Fails if [`write_toml`] would refuse this path.
pub fn check_toml_target(path: &Path, kind: Contents) -> Result<()> {
    let noun = match kind {
        Contents::Rig => "a rig",
        Contents::Pose => "a pose",
        Contents::Motion => "a clip",
    };
    if paths::extension(path) != "toml" {
        return Err(Error::new(format!("the name of {noun} file must end in .toml")).in_file(path));
    }
    if path.metadata().is_ok_and(|old| old.len() > 0) {
        let old_text = CachedSource::default().read_text(path).unwrap_or_default();
        if known_contents(&old_text) != Some(kind) {
            let message = format!("this file holds something other than {noun}; choose another name");
            return Err(Error::new(message).in_file(path));
        }
    }
    Ok(())
}

/// Writes a temporary file beside `path`, and moves it into place once it is complete.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    replace_atomically(path, |temporary| {
        let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, temporary.as_file());
        write(&mut writer)?;
        Ok(writer.flush()?)
    })
}

/// Like [`write_atomically`], for a writer that needs the temporary file's name, such as another program.
pub fn replace_atomically(path: &Path, write: impl FnOnce(&NamedTempFile) -> Result<()>) -> Result<()> {
    // Through a link, the file that it points to is the one to replace.
    replace(&real_path(path), write).map_err(|error| error.in_file(path))
}

fn replace(target: &Path, write: impl FnOnce(&NamedTempFile) -> Result<()>) -> Result<()> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        bail!("the folder {} does not exist", folder.display());
    }
    let existing = fs::symlink_metadata(target).ok();
    if let Some(old) = &existing {
        check_replaceable(target, old)?;
    }
    let temporary = new_temporary(folder)?;
    if let Some(old) = existing {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    write(&temporary)?;
    temporary.as_file().sync_all()?;
    temporary.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}

/// It is made under the lock, so that [`abandon_writes`] cannot miss it.
fn new_temporary(folder: &Path) -> Result<NamedTempFile> {
    let mut known = temporaries();
    let temporary = tempfile::Builder::new().prefix(".skelview").make_in(folder, |path| File::create_new(path))?;
    known.retain(|path| path.exists());
    known.push(temporary.path().to_owned());
    Ok(temporary)
}

/// A rename needs only the folder's permission, so the file's own is checked here.
fn check_replaceable(path: &Path, metadata: &fs::Metadata) -> Result<()> {
    if !metadata.is_file() {
        bail!("this is not a regular file, so it cannot be replaced");
    }
    let is_denied = |error: std::io::Error| error.kind() == std::io::ErrorKind::PermissionDenied;
    if metadata.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied) {
        bail!(kind: Unavailable, "this file is read-only, so it is not replaced; choose another name");
    }
    Ok(())
}

/// The files that writes may still be filling.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes what is half written, and lets no write start while `end_process` runs.
pub fn abandon_writes(end_process: impl FnOnce()) {
    let known = temporaries();
    for path in known.iter() {
        // Those of finished writes are gone already.
        let _ = fs::remove_file(path);
    }
    end_process();
}
