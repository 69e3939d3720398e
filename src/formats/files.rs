//! Reading files within the limits.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::Result;
use crate::error::bail;
use crate::limits::MAX_FILE_BYTES;

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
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
        bail!(kind: PastLimit, "the file is larger than the limit of 2 GiB a file");
    }
    let (mut file, mut bytes) = (File::open(path)?.take(metadata.len()), Vec::with_capacity(metadata.len() as usize));
    while file.by_ref().take(16 << 20).read_to_end(&mut bytes)? > 0 {
        report_share(bytes.len() as f32 / metadata.len() as f32);
    }
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(super::text::decode(&read(path)?).0.into_owned())
}
