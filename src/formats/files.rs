//! Files on disk: reading within the limits, and writing whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::bail;
use crate::limits::MAX_FILE_BYTES;
use crate::{Error, Result};

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file at `path`. Files made on Windows often name one another in the wrong letter case.
pub fn existing(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let name = path.file_name()?;
    let entries = fs::read_dir(path.parent()?.join(".")).ok()?;
    entries
        .flatten()
        .map(|entry| entry.file_name())
        .find(|other| other.eq_ignore_ascii_case(name))
        .map(|found| path.with_file_name(found))
}

pub fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        bail!("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_with_progress(path, |_| {})
}

/// Only regular files are read, and only to their stated length: a device or a pipe could block, or never end.
pub fn read_with_progress(path: &Path, report_share: impl Fn(f32)) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        bail!("this is {}, not a regular file", if metadata.is_dir() { "a folder" } else { "a device or a pipe" });
    }
    if metadata.len() > MAX_FILE_BYTES {
        bail!("the file is larger than the limit of 2 GiB a file");
    }
    let (mut file, mut bytes) = (File::open(path)?.take(metadata.len()), Vec::with_capacity(metadata.len() as usize));
    while file.by_ref().take(16 << 20).read_to_end(&mut bytes)? > 0 {
        report_share(bytes.len() as f32 / metadata.len() as f32);
    }
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

/// Fails if `output` is one of `inputs`, by whatever path.
pub fn refuse_overwrite<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        return Err(
            Error::new("this is an input file, which is never written over; choose another name").in_file(output)
        );
    }
    Ok(())
}

/// Writes a temporary file beside `path`, and moves it into place once it is complete.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    replace_atomically(path, |temporary| {
        let mut writer = BufWriter::with_capacity(1 << 18, temporary.as_file());
        write(&mut writer)?;
        Ok(writer.flush()?)
    })
}

/// The same for a writer that needs the temporary file's name.
pub fn replace_atomically(path: &Path, write: impl FnOnce(&tempfile::NamedTempFile) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        // Through a link, the file that it points to is the one to replace.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            bail!("the folder {} does not exist", folder.display());
        }
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|old| !old.is_file()) {
            bail!("this is not a regular file, so it cannot be replaced");
        }
        let temporary = {
            let mut known = temporaries();
            let temporary =
                tempfile::Builder::new().prefix(".skelview").make_in(folder, |path| File::create_new(path))?;
            known.retain(|path| path.exists());
            known.push(temporary.path().to_owned());
            temporary
        };
        if let Some(old) = existing {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        write(&temporary)?;
        temporary.as_file().sync_all()?;
        temporary.persist(&target).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt().map_err(|error| error.in_file(path))
}

/// The files that writes may still be filling.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes what is half written, and lets no write start while `end_process` runs.
pub fn abandon_writes(end_process: impl FnOnce()) {
    let known = temporaries();
    known.iter().for_each(|path| _ = fs::remove_file(path));
    end_process();
}
