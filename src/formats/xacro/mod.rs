//! Expands xacro to plain URDF. Its expressions are a small subset of Python that can reach nothing but files.

mod arguments;
mod builtins;
mod detect;
mod evaluate;
mod formatting;
mod macros;
mod methods;
mod scope;
mod substitute;
mod syntax;
mod value;
mod yaml;

use std::collections::BTreeSet;
use std::path::PathBuf;

use self::arguments::Arguments;
pub use self::detect::{is_expanded, is_xacro};
use self::scope::{Scope, Symbol};
use self::value::Value;
use super::context::Context;
use super::paths::{folder_of, written_path};
use super::ros::packages::Packages;
use super::text::xml::Element;
use crate::error::bail;
use crate::rig::NoteKind;
use crate::{Argument, Error, ErrorKind, Result, limits, words};

/// Of elements, macros, includes, properties and expressions together.
const MAX_DEPTH: usize = 1000;
/// So many bytes of text cost as much work as one element.
const BYTES_PER_WORK: usize = 32;
/// The work of opening a file.
const FILE_WORK: usize = 100;
/// Counted in elements and terms of expressions. A million links with their joints fit.
const MAX_WORK: usize = 30_000_000;

/// The plain URDF, and the arguments that the files take.
pub fn expand(robot: &Element, packages: &mut Packages, context: &mut Context) -> Result<(Element, Vec<Argument>)> {
    let path = robot.document.path.clone();
    let mut expander = Expander {
        arguments: Arguments::new(&context.options.arguments),
        packages,
        context,
        including: vec![path.clone()],
        file: path,
        scopes: vec![Scope::default()],
        first_failure: None,
        folders: BTreeSet::new(),
        depth: 0,
        work: 0,
        links: 0,
    };
    expander.learn_from(robot);
    let mut expanded = Vec::new();
    let outcome = expander.element(robot, 0, &mut expanded);
    if let Some(error) = expander.first_failure.take().or(outcome.err()) {
        return Err(expander.with_arguments(error));
    }
    let expanded = expanded.pop().ok_or_else(|| robot.error("the robot expands to nothing"))?;
    expander.note_unknown_arguments();
    expander.note_folders_in_names(&expanded);
    Ok((expanded, expander.arguments.known().to_vec()))
}

struct Expander<'a> {
    packages: &'a mut Packages,
    context: &'a mut Context,
    arguments: Arguments,
    /// The opened file, and the includes that lead from it to the one being expanded.
    including: Vec<PathBuf>,
    /// Where an argument was first missing. The expansion goes on from there, to find the others.
    first_failure: Option<Error>,
    /// The absolute paths that `$(find)` and `$(dirname)` have given.
    folders: BTreeSet<String>,
    /// The file that the element in hand is written in.
    file: PathBuf,
    scopes: Vec<Scope>,
    depth: usize,
    work: usize,
    links: usize,
}

impl Expander<'_> {
    fn learn_from(&mut self, root: &Element) {
        self.packages.name_files(root, self.context);
        self.arguments.learn_from(root);
    }

    fn with_arguments(&self, mut error: Error) -> Error {
        let missing = Vec::from_iter(&self.arguments.missing);
        if missing.len() > 1 {
            error.message =
                format!("the arguments {} have no default; give each as NAME:=VALUE", words::list(&missing));
        }
        if self.arguments.known().is_empty() || error.kind == ErrorKind::PastLimit {
            return error;
        }
        error.of_kind(ErrorKind::Arguments(self.arguments.known().into()))
    }

    fn note_unknown_arguments(&mut self) {
        for name in self.arguments.unknown() {
            let known = self.arguments.known().iter().map(|argument| &*argument.name);
            self.context
                .note(NoteKind::Numbers, format!("This is ignored: {}", words::unknown("argument", name, known)));
        }
    }

    /// A path would take the user's name and folders into an export.
    fn note_folders_in_names(&mut self, robot: &Element) {
        for name in robot.all("link").chain(robot.all("joint")).filter_map(|part| part.get("name")) {
            if let Some(folder) = self.folders.iter().find(|folder| name.contains(&**folder)) {
                self.context.note_use_of_environment(format!("the path {folder}, in a name"));
            }
        }
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            bail!(kind: PastLimit, "the macros expand to more than a robot at the limit of 1,000,000 nodes would");
        }
        Ok(())
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            bail!(kind: PastLimit, "a macro or a property recurses without end");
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
        let Err(mut error) = outcome else { return Ok(()) };
        if error.place.is_none() {
            error = element.error(error.summary()).of_kind(error.kind);
        }
        if self.arguments.missing.is_empty() || error.kind == ErrorKind::PastLimit {
            return Err(error);
        }
        // Placing an error takes a pass over its file.
        self.spend(element.offset / BYTES_PER_WORK)?;
        self.first_failure.get_or_insert(error);
        Ok(())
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
                let default = element.get("default").filter(|_| !self.arguments.has_value(&name));
                let default = default.map(|text| self.text(text, scope)).transpose()?;
                self.arguments.declare(&name, default);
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
            Some("parent") => match self.caller_scope(scope) {
                Some(caller) => caller,
                None => {
                    let text = "These properties are for a parent scope but have none, so xacro ignores them";
                    self.context.note_about(NoteKind::Detail, text, &name);
                    return Ok(());
                }
            },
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

    /// Xacro takes a relative path from the file being expanded, even inside another file's macro. Authors expect the
    /// macro's own folder, so that is tried next.
    fn path(&self, name: &str) -> PathBuf {
        let from = |file: &PathBuf| folder_of(file).join(written_path(name));
        let usual = from(self.including.last().unwrap_or(&self.file));
        let finder = &self.context.finder;
        finder.existing(&usual).or_else(|| finder.existing(&from(&self.file))).unwrap_or(usual)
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
        self.spend(FILE_WORK + bytes.len() / BYTES_PER_WORK)?;
        let source = self.context.source();
        let identity = source.real_path(&path);
        if self.including.iter().any(|outer| source.real_path(outer) == identity) {
            bail!("{} includes itself, which would recurse without end", path.display());
        }
        let inner_scope = match element.get("ns") {
            Some(namespace) => {
                let (name, inner) = (self.text(namespace, scope)?, self.new_scope(scope));
                self.scopes[inner].is_namespace = true;
                self.scopes[scope].symbols.insert(name, Symbol::Value(Value::Namespace(inner)));
                inner
            }
            None => scope,
        };
        let included = self.context.parse_xml(&path, &bytes)?;
        self.learn_from(&included);
        self.including.push(path);
        let outcome = self.children(&included, inner_scope, out);
        self.including.pop();
        outcome.map(drop)
    }
}
