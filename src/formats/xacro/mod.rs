//! Expands xacro to plain URDF. Its expressions are a small subset of Python that can reach nothing but files.

mod arguments;
mod builtins;
mod detect;
mod directives;
mod evaluate;
mod formatting;
mod macros;
mod methods;
mod operators;
mod parameters;
mod scope;
mod substitute;
mod syntax;
mod value;
mod walk;
mod yaml;

use std::collections::BTreeSet;
use std::path::PathBuf;

use self::arguments::Arguments;
pub use self::detect::{is_expanded, is_xacro};
use self::scope::Scope;
use super::context::Context;

use super::ros::packages::Packages;
use super::text::xml::Element;
use crate::error::bail;
use crate::rig::NoteKind;
use crate::{Argument, Error, ErrorKind, Result, words};

/// Of expressions within expressions, and of the properties that they lead to. Working those out recurses, and this
/// many levels fit in a thread's usual 2 MiB of stack even in a debug build.
const MAX_EXPRESSION_DEPTH: usize = 128;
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
        expression_depth: 0,
        work: 0,
        links: 0,
    };
    expander.learn_from(robot);
    let outcome = expander.walk(robot);
    let outcome = match expander.first_failure.take() {
        Some(error) => Err(error),
        None => outcome,
    };
    let mut expanded = outcome.map_err(|error| expander.with_arguments(error))?;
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
    expression_depth: usize,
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

    /// Counts work toward [`MAX_WORK`], so that a short file cannot run for long.
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            bail!(kind: PastLimit, "the macros expand to more than a robot at the limit of 1,000,000 nodes would");
        }
        Ok(())
    }

    /// Runs `work` one level deeper in an expression.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.expression_depth == MAX_EXPRESSION_DEPTH {
            bail!(kind: PastLimit, "{}", syntax::TOO_DEEP);
        }
        self.spend(1)?;
        self.expression_depth += 1;
        let outcome = work(self);
        self.expression_depth -= 1;
        outcome
    }
}
