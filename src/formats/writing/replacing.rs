//! Puts a file on the disk in one step.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::Result;
use crate::error::bail;
use crate::formats::source::real_path;

const WRITE_BUFFER_BYTES: usize = 256 << 10;

/// Writes a temporary file beside `path`, and moves it into place once it is complete.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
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
