//! Binary glTF, in metres and with Y up.

mod animations;
mod document;
mod joints;
mod materials;
mod meshes;
mod sampling;

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::ops::Range;

use serde_json::{Value, json};

use self::document::Document;
use self::joints::{Trs, add_chain};
use super::{Export, Take};
use crate::Result;
use crate::error::bail;
use crate::rig::{NoteKind, Report};

struct Writer<'a> {
    export: &'a Export,
    report: &'a mut Report,
    document: Document,
    /// The first glTF nodes, which stand for the rig's steps, with no animation playing.
    rest: Vec<Trs>,
    /// For each node of the rig, the glTF node that has its name and its matrix.
    gltf_nodes: Vec<usize>,
    roots: Vec<usize>,
    /// Set by a skin whose bones have different roots.
    needs_one_root: bool,
    names: HashSet<String>,
    /// Each glTF node that has morph targets, with the joints that weigh them.
    morphed: Vec<(usize, Range<usize>)>,
    materials: HashMap<String, usize>,
    /// By their images, wrap modes and filters.
    textures: HashMap<[usize; 4], usize>,
    /// By the address of the file that is copied, or of the texture that is encoded.
    images: HashMap<usize, Option<usize>>,
    /// Whether a texture has any pixel that is not solid, by its address.
    see_through: HashMap<usize, bool>,
}

pub fn write(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (rig, take) = (&export.asset.rig, &export.take);
    let mut writer = Writer {
        export,
        report,
        document: Document::new(),
        rest: Vec::new(),
        gltf_nodes: Vec::new(),
        roots: Vec::new(),
        needs_one_root: false,
        names: rig.nodes().iter().map(|node| node.name.clone()).collect(),
        morphed: Vec::new(),
        materials: HashMap::new(),
        textures: HashMap::new(),
        images: HashMap::new(),
        see_through: HashMap::new(),
    };
    // One frame by itself is a pose, which the nodes can hold.
    let is_still = take.frames == 1 && !export.with_other_clips;
    let pose = if is_still { take.clone() } else { Take::whole(None) }.pose(rig, take.start, &export.edits);
    for node in 0..rig.nodes().len() {
        writer.add_node(node, &pose)?;
    }
    for node in 0..rig.nodes().len() {
        writer.add_shapes(node, &pose)?;
    }
    for clip in export.asset.clips.iter().filter(|clip| clip.frames > 0 && !is_still) {
        if take.is_of(clip) {
            writer.add_animation(take, &clip.name)?;
        } else if export.with_other_clips {
            writer.add_animation(&Take::whole(Some(clip.clone())), &clip.name)?;
        }
    }
    writer.finish().write(out)
}

impl Writer<'_> {
    fn add_node(&mut self, node: usize, pose: &[f64]) -> Result<()> {
        let (rig, first) = (&self.export.asset.rig, self.rest.len());
        self.export.progress.step("node", node, rig.nodes().len())?;
        let name = &rig.nodes()[node].name;
        let mut parent = rig.nodes()[node].parent.map(|parent| self.gltf_nodes[parent]);
        add_chain(rig, node, pose, self.export.placement, &mut self.rest);
        if parent.is_none() {
            self.roots.push(first);
        }
        for index in first..self.rest.len() {
            let is_own = index + 1 == self.rest.len();
            if !is_own {
                self.report.note_about(
                    NoteKind::Detail,
                    "glTF has no shear, so these have an extra node above them to make it",
                    name,
                );
            }
            let mut json =
                json!({ "name": if is_own { name.clone() } else { self.new_name(&format!("{name}_scale")) } });
            for (path, numbers) in Trs::PATHS.into_iter().zip(self.rest[index].numbers()) {
                if !numbers.iter().all(|number| number.is_finite()) {
                    bail!("the matrix of `{name}` is too large for 32-bit numbers");
                }
                json[path] = numbers[..if path == "rotation" { 4 } else { 3 }].into();
            }
            parent = Some(self.document.add_node(parent, json));
        }
        self.gltf_nodes.push(self.rest.len() - 1);
        Ok(())
    }

    fn new_name(&mut self, stem: &str) -> String {
        crate::words::free_name(stem, |name| self.names.insert(name.to_owned()))
    }

    /// A node that stays where its parent is.
    fn add_helper(&mut self, parent: usize, stem: &str) -> usize {
        let name = self.new_name(stem);
        self.document.add_node(Some(parent), json!({ "name": name }))
    }

    fn finish(mut self) -> Document {
        let mut roots = Value::from(self.roots.clone());
        if self.needs_one_root {
            let name = self.new_name("root");
            self.report.note(
                NoteKind::Detail,
                format!("The bones of a glTF skin need one root, so `{name}` is added above the file's own."),
            );
            roots = json!([self.document.add_node(None, json!({ "name": name, "children": roots }))]);
        }
        self.document.json["scene"] = self.document.push("scenes", json!({ "nodes": roots })).into();
        self.document
    }
}
