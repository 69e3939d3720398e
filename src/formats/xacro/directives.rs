//! What each kind of element does when the walk comes to it.

use std::path::PathBuf;

use super::scope::Symbol;
use super::substitute::MISSING_PACKAGE;
use super::value::Value;
use super::walk::{Frame, Purpose};
use super::{BYTES_PER_WORK, Expander, FILE_WORK};
use crate::error::bail;
use crate::formats::paths::{folder_of, written_path};
use crate::formats::text::xml::Element;
use crate::rig::NoteKind;
use crate::{Error, Result, limits};

/// True if the attribute is there, and is this word in any letter case.
fn says(element: &Element, attribute: &str, word: &str) -> bool {
    element.get(attribute).is_some_and(|value| value.eq_ignore_ascii_case(word))
}

impl Expander<'_> {
    /// An element that goes into the output as `name`.
    pub(super) fn plain(&mut self, element: &Element, name: String, scope: usize) -> Result<Frame> {
        if name == "link" {
            self.links += 1;
            limits::check_node_count(self.links)?;
        }
        let mut attributes = Vec::new();
        for (key, value) in &element.attributes {
            if !key.starts_with("xacro:") {
                attributes.push((key.clone(), self.text(value, scope)?));
            }
        }
        let copy = Element {
            name,
            attributes,
            // The walk replaces these with what they expand to.
            children: element.children.clone(),
            text: String::new(),
            text_before: 0,
            document: element.document.clone(),
            offset: element.offset,
        };
        Ok(Frame::inside(element, scope, Purpose::Contents(copy)))
    }

    /// An element named `xacro:DIRECTIVE`. Gives a frame if it leaves something to expand.
    pub(super) fn directive(&mut self, directive: &str, element: &Element, scope: usize) -> Result<Option<Frame>> {
        match directive {
            "property" => self.define_property(element, scope)?,
            "macro" => self.define_macro(element, scope)?,
            "arg" => self.declare_argument(element, scope)?,
            "include" => return self.include(element, scope),
            "if" | "unless" => {
                let holds = self.substitute(element.need("value")?, scope)?.into_condition()?;
                if holds == (directive == "if") {
                    return Ok(Some(Frame::inside(element, scope, Purpose::InPlace)));
                }
            }
            "insert_block" => {
                let name = self.attribute(element, "name", scope)?;
                let Some((_, Symbol::Block(block))) = self.lookup(&name, scope) else {
                    bail!("there is no block `{name}`")
                };
                return Ok(Some(Frame::of(block, &element.document, scope, Purpose::InPlace)));
            }
            "element" => {
                let name = self.attribute(element, "xacro:name", scope)?;
                return self.plain(element, name, scope).map(Some);
            }
            "attribute" => return self.plain(element, element.name.clone(), scope).map(Some),
            "call" => {
                let name = self.attribute(element, "macro", scope)?;
                return self.start_call(name, element, scope).map(Some);
            }
            name => return self.start_call(name.to_owned(), element, scope).map(Some),
        }
        Ok(None)
    }

    fn attribute(&mut self, element: &Element, name: &str, scope: usize) -> Result<String> {
        self.text(element.need(name)?, scope)
    }

    fn declare_argument(&mut self, element: &Element, scope: usize) -> Result<()> {
        let name = self.attribute(element, "name", scope)?;
        let default = match element.get("default") {
            Some(text) if !self.arguments.has_value(&name) => Some(self.text(text, scope)?),
            _ => None,
        };
        self.arguments.declare(&name, default);
        Ok(())
    }

    fn define_property(&mut self, element: &Element, scope: usize) -> Result<()> {
        let name = self.attribute(element, "name", scope)?;
        let target = match element.get("scope") {
            Some("global") => Some(0),
            Some("parent") => self.caller_scope(scope),
            _ => Some(scope),
        };
        let Some(target) = target else {
            let text = "These properties are for a parent scope but have none, so xacro ignores them";
            self.context.note_about(NoteKind::Detail, text, &name);
            return Ok(());
        };
        if says(element, "remove", "true") {
            while let Some((holder, _)) = self.lookup(&name, target) {
                self.scopes[holder].symbols.remove(&name);
            }
            return Ok(());
        }
        let is_only_default = element.get("value").is_none() && element.get("default").is_some();
        if is_only_default && self.lookup(&name, scope).is_some() {
            return Ok(());
        }
        // A property for another scope is worked out now, while the names that it uses are there.
        let is_lazy = target == scope && !says(element, "lazy_eval", "false");
        let symbol = match element.get("value").or(element.get("default")) {
            Some(text) if is_lazy => match Value::text(text).into_literal() {
                Value::Text(text) => Symbol::Pending(text),
                value => Symbol::Value(value),
            },
            Some(text) => Symbol::Value(self.substitute(text, scope)?.into_literal()),
            None => Symbol::Block(element.children.clone()),
        };
        self.scopes[target].symbols.insert(name, symbol);
        Ok(())
    }

    /// Xacro takes a relative path from the file being expanded, even inside another file's macro. Authors expect the
    /// macro's own folder, so that is tried next.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        let from = |file: &PathBuf| folder_of(file).join(written_path(name));
        let usual = from(self.including.last().unwrap_or(&self.file));
        let finder = &self.context.finder;
        finder.existing(&usual).or_else(|| finder.existing(&from(&self.file))).unwrap_or(usual)
    }

    fn include(&mut self, element: &Element, scope: usize) -> Result<Option<Frame>> {
        let name = self.attribute(element, "filename", scope)?;
        let path = self.path(&name);
        if says(element, "optional", "true") && self.context.find(&path).is_none() {
            return Ok(None);
        }
        if let Some(package) = name.strip_prefix(MISSING_PACKAGE).and_then(|rest| rest.split(' ').next()) {
            bail!("the include cannot be read: package {package} was not found (give it with --package {package}=DIR)");
        }
        let bytes =
            self.context.read(&path).map_err(|error| Error::new(format!("the include cannot be read: {error}")))?;
        self.spend(FILE_WORK + bytes.len() / BYTES_PER_WORK)?;
        let source = self.context.source();
        let identity = source.real_path(&path);
        if self.including.iter().any(|outer| source.real_path(outer) == identity) {
            bail!("{} includes itself, which would recurse without end", path.display());
        }
        let inner_scope = match element.get("ns") {
            Some(namespace) => self.new_namespace(namespace, scope)?,
            None => scope,
        };
        let included = self.context.parse_xml(&path, &bytes)?;
        self.learn_from(&included);
        self.including.push(path);
        Ok(Some(Frame::inside(&included, inner_scope, Purpose::Include)))
    }

    fn new_namespace(&mut self, name: &str, scope: usize) -> Result<usize> {
        let name = self.text(name, scope)?;
        let inner = self.new_scope(scope);
        self.scopes[inner].is_namespace = true;
        self.scopes[scope].symbols.insert(name, Symbol::Value(Value::Namespace(inner)));
        Ok(inner)
    }
}
