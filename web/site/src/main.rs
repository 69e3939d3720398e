//! Makes the static site from the scripts in `web/` and the compiled viewer.
//!
//! usage, from the repository root: skelview-site VIEWER.wasm TARGET_FOLDER

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// In the order in which they run.
const SCRIPTS: [&str; 5] = ["page.js", "files.js", "chooser.js", "storage.js", "start.js"];

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [compiled, target] = &arguments[..] else {
        return Err("usage: skelview-site VIEWER.wasm TARGET_FOLDER".into());
    };
    let (bindings, wasm) = bind(compiled, &target.join("web-bindings"))?;
    let page = page(&bindings)?;

    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&wasm)?;
    let packed = packed.finish()?;
    // A browser may have cached either file, and the scripts work only with their own build.
    let mut checksum = flate2::Crc::new();
    checksum.update(&wasm);
    let address = format!("skelview.wasm?{:08x}", checksum.sum());
    let index = format!(
        "{page}<script id=\"viewer\" type=\"text/plain\" data-address=\"{address}\" data-bytes=\"{}\"></script>\n",
        wasm.len()
    );
    let viewer =
        format!("{page}<script id=\"viewer\" type=\"application/gzip\">{}</script>\n", BASE64_STANDARD.encode(&packed));

    let site = target.join("web");
    fs::create_dir_all(&site)?;
    write_if_changed(&site.join("index.html"), index.as_bytes())?;
    write_if_changed(&site.join("skelview.wasm"), &wasm)?;
    write_if_changed(&site.join("viewer.html"), viewer.as_bytes())?;
    // The program includes this one; see build.rs.
    write_if_changed(&target.join("web-viewer.html"), viewer.as_bytes())?;
    println!("The site is in {}. Its WebAssembly is {:.2} MB gzipped.", site.display(), packed.len() as f64 / 1e6);
    Ok(())
}

/// The script that joins the viewer to the page, and the viewer as that loads it.
fn bind(compiled: &Path, folder: &Path) -> Result<(String, Vec<u8>)> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(compiled).out_name("skelview").no_modules(true)?.remove_name_section(true).generate(folder)?;
    let bindings = fs::read_to_string(folder.join("skelview.js"))?;
    if bindings.contains("\"env\"") {
        return Err("the viewer calls a C function that src/formats/c_library.rs does not give".into());
    }
    Ok((bindings, fs::read(folder.join("skelview_bg.wasm"))?))
}

/// It has no closing tags, which HTML does not need, so the viewer and a scene can simply follow it.
fn page(bindings: &str) -> Result<String> {
    // Relative, since checkouts that share a target folder share this program too.
    let web = Path::new("web");
    // While a script's element runs, the bindings work out its address, and a notebook's frame has none.
    let bind = format!("wasm_bindgen = (() => {{\n{bindings}\nreturn wasm_bindgen;\n}})()");
    let mut script =
        format!("\"use strict\";\nlet wasm_bindgen;\naddEventListener(\"DOMContentLoaded\", () => ({bind}));\n");
    for name in SCRIPTS {
        script += &fs::read_to_string(web.join(name))?;
    }
    if script.contains("</script") || script.contains("<!--") {
        return Err("a script has text that would end its element".into());
    }
    let icon = BASE64_STANDARD.encode(fs::read(web.join("../assets/desktop/skelview.svg"))?);
    let html = fs::read_to_string(web.join("page.html"))?.replace("ICON", &format!("data:image/svg+xml;base64,{icon}"));
    Ok(format!("{html}<script>\n{script}</script>\n"))
}

/// An unchanged file keeps its time, so that nothing is built again for it.
fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if !fs::read(path).is_ok_and(|old| old == bytes) {
        fs::write(path, bytes)?;
    }
    Ok(())
}
