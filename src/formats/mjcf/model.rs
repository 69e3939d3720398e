//! One model's file, with its includes pasted in: its compiler's settings, its classes of defaults and its assets.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use crate::formats::context::Context;
use crate::formats::paths::{self, written_path};
use crate::formats::text::xml::Element;
use crate::{ErrorKind, Result, words};

/// Of elements in one another, through all includes and attachments. Reading recurses over them.
pub const MAX_DEPTH: usize = 250;
/// The index of the class that all others inherit from.
pub const MAIN_CLASS: usize = 0;

#[derive(Default)]
struct Class {
    parent: Option<usize>,
    /// The last one of each tag.
    defaults: HashMap<String, Element>,
}

pub struct Model {
    pub path: PathBuf,
    pub root: Element,
    /// The attributes of all its `<compiler>`s.
    settings: HashMap<String, String>,
    classes: Vec<Class>,
    class_indices: HashMap<String, usize>,
    /// By tag and name.
    assets: HashMap<(String, String), Element>,
}

impl Model {
    pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Self> {
        let mut root = context.parse_xml(path, bytes)?;
        if !root.name.starts_with("mujoco") {
            return Err(root.error(format!("the top element is <{}>, not <mujoco>, so this is not MJCF", root.name)));
        }
        let mut included = HashSet::from([context.source().real_path(path)]);
        root.children = paste_includes(&root, path, 0, &mut included, context)?.into();
        let mut model = Self {
            path: path.to_owned(),
            root: root.clone(),
            settings: root.all("compiler").flat_map(|compiler| compiler.attributes.clone()).collect(),
            classes: vec![Class::default()],
            class_indices: HashMap::from([("main".to_owned(), MAIN_CLASS)]),
            assets: HashMap::new(),
        };
        if model.setting("coordinate") == Some("global") {
            return Err(root.error("global coordinates are no longer MJCF; save the model again with MuJoCo 2.3.3"));
        }
        for section in root.all("default") {
            model.class_indices.extend(section.get("class").map(|name| (name.to_owned(), MAIN_CLASS)));
            model.add_defaults(section, MAIN_CLASS)?;
        }
        for asset in root.all("asset").flat_map(|section| section.children.iter()) {
            let stem = || asset.get("file").map(|file| paths::stem(&written_path(file)));
            if let Some(name) = asset.get("name").map(String::from).or_else(stem) {
                model.assets.insert((asset.name.clone(), name), asset.clone());
            }
        }
        Ok(model)
    }

    fn add_defaults(&mut self, section: &Element, class: usize) -> Result<()> {
        for child in section.children.iter() {
            if child.name == "default" {
                self.class_indices.insert(child.need("class")?.to_owned(), self.classes.len());
                self.classes.push(Class { parent: Some(class), ..Class::default() });
                self.add_defaults(child, self.classes.len() - 1)?;
                continue;
            }
            // A second section adds to the first.
            let mut merged = child.clone();
            let earlier = self.classes[class].defaults.remove(&child.name).into_iter().flat_map(|own| own.attributes);
            merged.attributes.extend(earlier.filter(|(name, _)| child.get(name).is_none()));
            self.classes[class].defaults.insert(child.name.clone(), merged);
        }
        Ok(())
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(|value| value.trim())
    }

    /// An angle of the file's, in radians.
    pub fn radians(&self, angle: f64) -> f64 {
        if self.setting("angle") == Some("radian") { angle } else { angle.to_radians() }
    }

    /// The elements in every section of one kind.
    pub fn entries<'a>(&'a self, section: &'a str) -> impl Iterator<Item = &'a Element> {
        self.root.all(section).flat_map(|section| section.children.iter())
    }

    /// The class that an attribute of `element` names, or else `inherited`.
    pub fn class(&self, element: &Element, attribute: &str, inherited: usize) -> Result<usize> {
        let Some(name) = element.get(attribute) else { return Ok(inherited) };
        let unknown = || element.error(words::unknown("class", name, self.class_indices.keys().map(String::as_str)));
        self.class_indices.get(name).copied().ok_or_else(unknown)
    }

    /// Those of an element, with the defaults of its own class or else of `inherited`.
    pub fn attributes<'a>(&'a self, element: &'a Element, inherited: usize) -> Result<Attributes<'a>> {
        let class = self.class(element, "class", inherited)?;
        let lineage = std::iter::successors(Some(class), |&class| self.classes[class].parent);
        let defaults = lineage.filter_map(|class| self.classes[class].defaults.get(&element.name));
        Ok(Attributes { model: self, layers: [element].into_iter().chain(defaults).collect() })
    }

    pub fn asset(&self, tag: &str, name: &str) -> Option<&Element> {
        self.assets.get(&(tag.to_owned(), name.to_owned()))
    }

    /// The file of a mesh or a texture, if it exists. `setting` is the compiler's for its folder.
    pub fn find_asset(&self, asset: &Element, file: &str, setting: &str, context: &mut Context) -> Option<PathBuf> {
        let folder = written_path(self.setting(setting).or(self.setting("assetdir")).unwrap_or_default());
        let mut file = written_path(file);
        if self.setting("strippath") == Some("true") {
            file = paths::file_name(&file).into();
        }
        let found = find_near(&self.path, asset, &folder.join(&file), context);
        found.or_else(|| find_near(&self.path, asset, &file, context))
    }
}

/// Real models give paths from the main file and from the one that has `element`.
pub fn find_near(main: &Path, element: &Element, name: &Path, context: &mut Context) -> Option<PathBuf> {
    [main, &element.document.path].into_iter().find_map(|file| context.find(&file.with_file_name("").join(name)))
}

pub fn check_depth(element: &Element, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(element.error("elements are nested past the limit of 250 deep").of_kind(ErrorKind::PastLimit));
    }
    Ok(())
}

/// The children of `parent`. As in MuJoCo, no file may be included twice, so the result is no larger than the files.
fn paste_includes(
    parent: &Element,
    main: &Path,
    depth: usize,
    included: &mut HashSet<PathBuf>,
    context: &mut Context,
) -> Result<Vec<Element>> {
    check_depth(parent, depth)?;
    let mut children = Vec::new();
    for child in parent.children.iter() {
        if child.name != "include" {
            let own = paste_includes(child, main, depth + 1, included, context)?;
            children.push(Element { children: own.into(), ..child.clone() });
            continue;
        }
        let name = child.need("file")?;
        let Some(path) = find_near(main, child, &written_path(name), context) else {
            return Err(child.error(format!("the included file `{name}` was not found")));
        };
        if !included.insert(context.source().real_path(&path)) {
            return Err(child.error(format!("`{name}` is included twice, or includes itself")));
        }
        let bytes = context.read(&path)?;
        let root = context.parse_xml(&path, &bytes)?;
        children.append(&mut paste_includes(&root, main, depth + 1, included, context)?);
    }
    Ok(children)
}
