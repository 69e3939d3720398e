//! The text of paths, on any system. Nothing here looks at a file.

use std::path::{Path, PathBuf};

/// The extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The last part of the path, as text to show.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Windows writes real paths as `\\?\C:\…` and `\\?\UNC\server\…`, in which `/` and `..` no longer work.
pub fn without_verbatim_prefix(path: &str) -> String {
    let path = path.replace('/', "\\");
    let Some(rest) = path.strip_prefix(r"\\?\").or(path.strip_prefix(r"\??\")) else { return path };
    match rest.split_once('\\') {
        Some((first, on_server)) if first.eq_ignore_ascii_case("UNC") => format!(r"\\{on_server}"),
        _ if rest.get(1..2) == Some(":") => rest.to_owned(),
        _ => format!(r"\\?\{rest}"),
    }
}

/// `server\share`, in lower case, if Windows would take the path to be on the network or to name a device.
pub fn network_share(path: &Path) -> Option<String> {
    let plain = without_verbatim_prefix(&path.to_string_lossy()).to_lowercase();
    let parts: Vec<&str> = plain.strip_prefix(r"\\")?.split('\\').take(2).collect();
    Some(parts.join("\\"))
}

/// A path as a model writes it: with either kind of slash, and perhaps as a `file://` URI.
pub fn written_path(name: &str) -> PathBuf {
    let name = name.trim().replace('\\', "/");
    let path = name.trim_start_matches("file://");
    // A URI has a slash before the drive.
    let has_drive = path.starts_with('/') && path.get(2..4) == Some(":/");
    if has_drive { path[1..].into() } else { path.into() }
}

pub fn unescape_uri(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_told_apart() {
        for (path, plain, share) in [
            (r"\\?\C:\ws\src\arm", r"C:\ws\src\arm", None),
            ("//?/C:/ws/src/arm", r"C:\ws\src\arm", None),
            (r"\\?\UNC\Lab\Robots\arm", r"\\Lab\Robots\arm", Some(r"lab\robots")),
            (r"\??\unc\lab\robots", r"\\lab\robots", Some(r"lab\robots")),
            ("//lab/robots/arm/base.stl", r"\\lab\robots\arm\base.stl", Some(r"lab\robots")),
            (r"\\.\pipe\x", r"\\.\pipe\x", Some(r".\pipe")),
            (r"\??\GLOBALROOT\Device\Mup\x", r"\\?\GLOBALROOT\Device\Mup\x", Some(r"?\globalroot")),
            ("meshes/base.stl", r"meshes\base.stl", None),
        ] {
            assert_eq!(without_verbatim_prefix(path), plain);
            assert_eq!(network_share(path.as_ref()).as_deref(), share, "{path}");
        }
        assert_eq!(written_path("file:///C:/arm\\base.stl"), Path::new("C:/arm/base.stl"));
        assert_eq!(written_path(" file:///opt/base.stl"), Path::new("/opt/base.stl"));
    }
}
