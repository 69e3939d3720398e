//! A model with those that it attaches, and how large they are once expanded.

use std::collections::HashMap;
use std::path::Path;

use super::attributes::Attributes;
use super::model::{Model, check_depth, find_near};
use crate::formats::context::Context;
use crate::formats::paths::written_path;
use crate::formats::text::xml::Element;
use crate::{Result, limits, words};

/// The nodes, and all the elements, that something expands to.
type Size = [usize; 2];

pub struct Library {
    /// The first is the file that was opened.
    pub models: Vec<Model>,
    /// For each of those, the indices of the models that it names.
    named: Vec<HashMap<String, usize>>,
}

impl Library {
    pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Self> {
        let mut library = Self { models: vec![Model::read(path, bytes, context)?], named: Vec::new() };
        let mut indices = HashMap::from([(context.source().real_path(path), 0)]);
        while let Some(model) = library.models.get(library.named.len()) {
            let main = model.path.clone();
            let assets: Vec<Element> = model.entries("asset").filter(|asset| asset.name == "model").cloned().collect();
            let mut named = HashMap::new();
            for asset in assets {
                let file = asset.need("file")?;
                let Some(path) = find_near(&main, &asset, &written_path(file), context) else {
                    return Err(asset.error(format!("the model `{file}` was not found")));
                };
                let index = *indices.entry(context.source().real_path(&path)).or_insert(library.models.len());
                if index == library.models.len() {
                    let bytes = context.read(&path)?;
                    library.models.push(Model::read(&path, &bytes, context)?);
                }
                let name = asset.get("name").or(library.models[index].root.get("model")).unwrap_or_default();
                named.insert(name.to_owned(), index);
            }
            library.named.push(named);
        }
        Ok(library)
    }

    /// The model that an `<attach>` in model `from` names, and the elements that it takes from that.
    pub fn attached(&self, from: usize, attach: &Element) -> Result<(usize, Vec<&Element>)> {
        let name = attach.need("model")?;
        let Some(&index) = self.named[from].get(name) else {
            return Err(attach.error(words::unknown("model", name, self.named[from].keys().map(String::as_str))));
        };
        let world = self.models[index].entries("worldbody");
        let Some((tag, name)) = ["body", "frame"].into_iter().find_map(|tag| Some((tag, attach.get(tag)?))) else {
            return Ok((index, world.collect()));
        };
        match world.flat_map(Element::descendants).find(|own| own.name == tag && own.get("name") == Some(name)) {
            Some(part) => Ok((index, vec![part])),
            None => Err(attach.error(format!("the attached model has no {tag} `{name}`"))),
        }
    }

    /// Refuses a model that is past the limits, before anything is built.
    pub fn check_size(&self) -> Result<()> {
        let [nodes, elements] = self.size(0, self.models[0].entries("worldbody"), 0, &mut HashMap::new())?;
        limits::check_node_count(nodes)?;
        limits::check_step_count(elements)
    }

    /// `known` has the sizes of the attachments that have been measured, by their addresses.
    fn size<'a>(
        &self,
        model: usize,
        elements: impl Iterator<Item = &'a Element>,
        depth: usize,
        known: &mut HashMap<*const Element, Size>,
    ) -> Result<Size> {
        let mut total: Size = [0; 2];
        for element in elements {
            check_depth(element, depth)?;
            let inside = if element.name != "attach" {
                self.size(model, element.children.iter(), depth + 1, known)?
            } else if let Some(&size) = known.get(&std::ptr::from_ref(element)) {
                size
            } else {
                let (attached, parts) = self.attached(model, element)?;
                let [nodes, elements] = self.size(attached, parts.into_iter(), depth + 1, known)?;
                // Each copy goes through all of its model's couplings and keys.
                let size = [nodes, elements.saturating_add(self.models[attached].root.descendants().count())];
                *known.entry(element).or_insert(size)
            };
            let copies = if element.name == "replicate" { replicate_count(&self.models[model], element)? } else { 1 };
            let own = [usize::from(element.name == "body" || element.name == "site"), 1];
            total = [0, 1]
                .map(|kind| total[kind].saturating_add(inside[kind].saturating_add(own[kind]).saturating_mul(copies)));
        }
        Ok(total)
    }
}

pub fn replicate_count(model: &Model, replicate: &Element) -> Result<usize> {
    replicate.need("count")?;
    Ok(Attributes::plain(model, replicate).number("count", 0.0)? as usize)
}
