//! `${expressions}` and `$(commands)` in text.

use std::path::Path;

use super::scope::Symbol;
use super::value::Value;
use super::{BYTES_PER_WORK, Expander, MAX_EXPRESSION_DEPTH, syntax};
use crate::error::bail;
use crate::formats::paths::folder_of;
use crate::formats::ros::packages::MISSING_PACKAGES;
use crate::rig::NoteKind;
use crate::{Error, ErrorKind, Result, words};

/// The start of what stands for the folder of a package that was not found. Its name follows.
pub const MISSING_PACKAGE: &str = "/package ";

impl Expander<'_> {
    pub(super) fn text(&mut self, text: &str, scope: usize) -> Result<String> {
        let value = self.substitute(text, scope)?;
        self.spend(value.size() / BYTES_PER_WORK)?;
        Ok(value.to_string())
    }

    /// Text that is one expression and nothing else keeps that expression's type.
    pub(super) fn substitute(&mut self, text: &str, scope: usize) -> Result<Value> {
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some(dollar) = rest.find('$') {
            let (before, from) = rest.split_at(dollar);
            if !before.is_empty() {
                parts.push(Value::text(before));
            }
            let after = from.trim_start_matches('$');
            let dollars = from.len() - after.len();
            let (open, close) = if after.starts_with('{') { ('{', '}') } else { ('(', ')') };
            if dollars > 1 || !after.starts_with(open) {
                // `$${` stands for `${`.
                let kept = if after.starts_with(open) { dollars - 1 } else { dollars };
                parts.push(Value::text(&from[..kept]));
                rest = after;
                continue;
            }
            let Some(end) = closing_offset(after, open, close) else {
                bail!("`{}` has no closing `{close}`", words::clipped(from))
            };
            let inner = self.nested(|this| this.text(&after[1..end], scope))?;
            parts.push(if open == '{' { self.expression(&inner, scope)? } else { self.command(&inner, scope)? });
            rest = &after[end + 1..];
        }
        if !rest.is_empty() {
            parts.push(Value::text(rest));
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        self.spend(Value::total_size(&parts) / BYTES_PER_WORK)?;
        Ok(Value::text(&parts.iter().map(Value::to_string).collect::<String>()))
    }

    fn expression(&mut self, text: &str, scope: usize) -> Result<Value> {
        // A level of parsing takes about twice the stack of a level of evaluating.
        let most_nesting = (MAX_EXPRESSION_DEPTH - self.expression_depth) / 2;
        let outcome = syntax::parse(text, most_nesting).and_then(|term| self.evaluate(&term, scope));
        outcome.map_err(|error| quoting(text, error))
    }

    pub(super) fn absolute(&mut self, path: &Path) -> Value {
        let absolute = self.context.source().absolute(path);
        let text = absolute.to_string_lossy().trim_end_matches(['/', '\\']).to_owned();
        let value = Value::text(&text);
        if !text.is_empty() {
            self.folders.insert(text);
        }
        value
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        let value = self.context.source().variable(name)?;
        self.context.note_use_of_environment(format!("the environment variable {name}"));
        Some(Value::text(&value))
    }

    pub(super) fn command(&mut self, text: &str, scope: usize) -> Result<Value> {
        let (command, rest) = text
            .trim()
            .split_once(char::is_whitespace)
            .map_or((text.trim(), ""), |(command, rest)| (command, rest.trim()));
        Ok(match command {
            "arg" => match self.arguments.value(rest) {
                Some(value) => Value::text(&value),
                None => bail!("argument `{rest}` has no default; give it as {rest}:=VALUE"),
            },
            "find" | "find-pkg-share" => match self.packages.find(rest) {
                Some(folder) => self.absolute(&folder),
                None => {
                    // A mesh in a missing package must not stop the robot from opening.
                    self.context.note_about(NoteKind::Appearance, MISSING_PACKAGES, rest);
                    Value::text(&format!("{MISSING_PACKAGE}{rest} was not found (give it with --package {rest}=DIR)"))
                }
            },
            "env" => {
                let Some(value) = self.variable(rest) else { bail!("the environment variable {rest} is not set") };
                value
            }
            "optenv" => {
                let (name, default) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                self.variable(name).unwrap_or_else(|| Value::text(default.trim()))
            }
            "dirname" => self.absolute(folder_of(&self.file.clone())),
            "cwd" => {
                self.context.note_use_of_environment("the working folder, by $(cwd)".into());
                self.absolute("".as_ref())
            }
            "eval" => self.nested(|this| this.eval(rest, scope))?,
            _ => bail!(
                "{}",
                words::unknown("substitution", command, ["arg", "find", "env", "optenv", "dirname", "cwd", "eval"])
            ),
        })
    }

    /// In `$(eval)`, arguments are names, and those that spell numbers are numbers.
    fn eval(&mut self, expression: &str, scope: usize) -> Result<Value> {
        let inner = self.new_scope(scope);
        for (name, value) in self.arguments.mentioned_in(expression) {
            self.scopes[inner].symbols.insert(name, Symbol::Value(Value::text(&value).into_literal()));
        }
        self.scopes[inner].is_eval = true;
        let value = self.expression(expression, inner)?;
        self.scopes.truncate(inner);
        Ok(value)
    }
}

/// The offset of the bracket that closes the one that `text` starts with.
fn closing_offset(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0;
    for (offset, letter) in text.char_indices() {
        if letter == open {
            depth += 1;
        } else if letter == close {
            depth -= 1;
        }
        if depth == 0 {
            return Some(offset);
        }
    }
    None
}

/// Adds the expression to an error, unless that already says where it arose.
fn quoting(expression: &str, error: Error) -> Error {
    if error.place.is_some() || matches!(error.kind, ErrorKind::Expression | ErrorKind::PastLimit) {
        return error;
    }
    Error::new(format!("{error}, in `${{{}}}`", words::clipped(expression))).of_kind(ErrorKind::Expression)
}
