//! Expands xacro to plain URDF. Its expressions are a small subset of Python that can reach nothing but files.

mod builtins;
mod evaluate;
mod formatting;
mod macros;
mod methods;
mod scope;
mod substitute;
mod syntax;
mod value;
mod yaml;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::scope::{Scope, Symbol};
use self::value::Value;
use super::context::Context;
use super::packages::Packages;
use super::paths::{folder_of, real_path, written_path};
use super::xml::Element;
use crate::error::bail;
use crate::rig::NoteKind;
use crate::{Error, Result, limits};

/// Of elements, macros, includes, properties and expressions together.
const MAX_DEPTH: usize = 1000;
/// Elements and terms of expressions, and bytes of text divided by 32. A million links with their joints fit.
const MAX_WORK: usize = 30_000_000;

pub fn is_xacro(robot: &Element) -> bool {
    let has_expression = |element: &Element| {
        let mut texts = element.attributes.iter().map(|(_, value)| value).chain([&element.text]);
        texts.any(|text| text.contains("${") || text.contains("$("))
    };
    let declares_xacro = robot.get("xmlns:xacro").is_some()
        || robot.document.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xacro"));
    robot.descendants().any(|element| element.name.starts_with("xacro:") || (declares_xacro && has_expression(element)))
}

pub fn expand(robot: &Element, packages: &mut Packages, context: &mut Context) -> Result<Element> {
    let arguments =
        context.options.arguments.iter().map(|(name, value)| (name.clone(), (value.clone(), false))).collect();
    let path = robot.document.path.clone();
    let including = vec![real_path(&path)];
    packages.name_files(robot, context);
    let mut expander = Expander {
        packages,
        context,
        arguments,
        including,
        file: path,
        scopes: vec![Scope::default()],
        depth: 0,
        work: 0,
        links: 0,
    };
    let mut expanded = Vec::new();
    expander.element(robot, 0, &mut expanded)?;
    for (name, _) in expander.arguments.iter().filter(|(_, (_, is_used))| !is_used) {
        expander.context.note_about(
            NoteKind::Numbers,
            "These arguments were given, but the file does not use them",
            name,
        );
    }
    expanded.pop().ok_or_else(|| robot.error("the robot expands to nothing"))
}

struct Expander<'a> {
    packages: &'a mut Packages,
    context: &'a mut Context,
    /// Each value, and whether the file knows of it.
    arguments: BTreeMap<String, (String, bool)>,
    including: Vec<PathBuf>,
    /// The file of the element in hand.
    file: PathBuf,
    scopes: Vec<Scope>,
    depth: usize,
    work: usize,
    links: usize,
}

impl Expander<'_> {
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            bail!(kind: PastLimit, "the macros expand to more than a robot at the limit of 1,000,000 nodes would");
        }
        Ok(())
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            bail!("a macro or a property recurses without end");
        }
        self.spend(1)?;
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    /// Gives the text between them, whose expressions run in turn, since some are there only for their effect.
    fn children(&mut self, parent: &Element, scope: usize, out: &mut Vec<Element>) -> Result<String> {
        let (mut text, mut done) = (String::new(), 0);
        for child in parent.children.iter().map(Some).chain([None]) {
            let end = child.map_or(parent.text.len(), |child| child.text_before);
            if end > done {
                self.file.clone_from(&parent.document.path);
                text += &self.text(&parent.text[std::mem::replace(&mut done, end)..end], scope)?;
            }
            child.map_or(Ok(()), |child| self.element(child, scope, out))?;
        }
        Ok(text)
    }

    /// Appends what `element` expands to. An error with no place of its own gets this element's.
    fn element(&mut self, element: &Element, scope: usize, out: &mut Vec<Element>) -> Result<()> {
        if self.file != element.document.path {
            self.file = element.document.path.clone();
        }
        let outcome = self.nested(|this| match element.name.strip_prefix("xacro:") {
            Some(directive) => this.directive(directive, element, scope, out),
            None => this.plain(element, element.name.clone(), scope, out),
        });
        outcome.map_err(|error| {
            if error.place.is_some() {
                error
            } else {
                Error { kind: error.kind.clone(), ..element.error(error.summary()) }
            }
        })
    }

    fn plain(&mut self, element: &Element, name: String, scope: usize, out: &mut Vec<Element>) -> Result<()> {
        self.links += usize::from(name == "link");
        limits::check_node_count(self.links)?;
        let (attributes, children, text) = Default::default();
        let (document, offset) = (element.document.clone(), element.offset);
        let mut copy = Element { name, attributes, children, text, text_before: 0, document, offset };
        for (key, value) in element.attributes.iter().filter(|(key, _)| !key.starts_with("xacro:")) {
            copy.attributes.push((key.clone(), self.text(value, scope)?));
        }
        copy.text = self.children(element, scope, &mut copy.children)?;
        for added in copy.children.extract_if(.., |child| child.name == "xacro:attribute") {
            copy.attributes.insert(0, (added.need("name")?.to_owned(), added.need("value")?.to_owned()));
        }
        out.push(copy);
        Ok(())
    }

    fn attribute(&mut self, element: &Element, name: &str, scope: usize) -> Result<String> {
        self.text(element.need(name)?, scope)
    }

    fn directive(&mut self, directive: &str, element: &Element, scope: usize, out: &mut Vec<Element>) -> Result<()> {
        match directive {
            "property" => self.define_property(element, scope),
            "macro" => self.define_macro(element, scope),
            "include" => self.include(element, scope, out),
            "arg" => {
                let name = self.attribute(element, "name", scope)?;
                if let (false, Some(default)) = (self.arguments.contains_key(&name), element.get("default")) {
                    let value = self.text(default, scope)?;
                    self.arguments.insert(name.clone(), (value, true));
                }
                self.arguments.entry(name).and_modify(|argument| argument.1 = true);
                Ok(())
            }
            "if" | "unless" => {
                let holds = self.substitute(element.need("value")?, scope)?.into_condition()?;
                if holds == (directive == "if") { self.children(element, scope, out).map(drop) } else { Ok(()) }
            }
            "insert_block" => {
                let name = self.attribute(element, "name", scope)?;
                let Some((_, Symbol::Block(block))) = self.lookup(&name, scope) else {
                    bail!("there is no block `{name}`")
                };
                block.iter().try_for_each(|inner| self.element(inner, scope, out))
            }
            "element" => {
                let name = self.attribute(element, "xacro:name", scope)?;
                self.plain(element, name, scope, out)
            }
            "attribute" => self.plain(element, element.name.clone(), scope, out),
            "call" => {
                let name = self.attribute(element, "macro", scope)?;
                self.call(&name, element, scope, out)
            }
            name => self.call(name, element, scope, out),
        }
    }

    fn define_property(&mut self, element: &Element, scope: usize) -> Result<()> {
        let name = self.attribute(element, "name", scope)?;
        let target = match element.get("scope") {
            Some("global") => 0,
            Some("parent") => self.scopes[scope].parent.unwrap_or(0),
            _ => scope,
        };
        if element.get("remove").is_some_and(|remove| remove.eq_ignore_ascii_case("true")) {
            while let Some((holder, _)) = self.lookup(&name, target) {
                self.scopes[holder].symbols.remove(&name);
            }
            return Ok(());
        }
        let symbol = match element.get("value").or(element.get("default")) {
            Some(_) if element.get("value").is_none() && self.lookup(&name, scope).is_some() => return Ok(()),
            Some(text)
                if target != scope
                    || element.get("lazy_eval").is_some_and(|lazy| lazy.eq_ignore_ascii_case("false")) =>
            {
                Symbol::Value(self.substitute(text, scope)?.into_literal())
            }
            Some(text) => match Value::text(text).into_literal() {
                Value::Text(text) => Symbol::Pending(text),
                value => Symbol::Value(value),
            },
            None => Symbol::Block(element.children.clone().into()),
        };
        self.scopes[target].symbols.insert(name, symbol);
        Ok(())
    }

    /// A path that a file names, from that file's folder.
    fn path(&self, name: &str) -> PathBuf {
        folder_of(&self.file).join(written_path(name))
    }

    fn include(&mut self, element: &Element, scope: usize, out: &mut Vec<Element>) -> Result<()> {
        let name = self.attribute(element, "filename", scope)?;
        let path = self.path(&name);
        if element.get("optional").is_some_and(|optional| optional.eq_ignore_ascii_case("true"))
            && self.context.find(&path).is_none()
        {
            return Ok(());
        }
        let bytes =
            self.context.read(&path).map_err(|error| Error::new(format!("the include cannot be read: {error}")))?;
        self.spend(100 + bytes.len() / 32)?;
        let identity = real_path(&path);
        if self.including.contains(&identity) {
            bail!("{} includes itself, which would recurse without end", path.display());
        }
        let inner_scope = match element.get("ns") {
            Some(namespace) => {
                let (name, inner) = (self.text(namespace, scope)?, self.new_scope(scope));
                self.scopes[scope].symbols.insert(name, Symbol::Value(Value::Namespace(inner)));
                inner
            }
            None => scope,
        };
        self.including.push(identity);
        let included = self.context.parse_xml(&path, &bytes)?;
        self.packages.name_files(&included, self.context);
        self.children(&included, inner_scope, out)?;
        self.including.pop();
        Ok(())
    }
}
