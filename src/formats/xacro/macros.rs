//! Defining and calling macros.

use std::rc::Rc;

use super::Expander;
use super::scope::Symbol;
use super::value::Value;
use crate::error::bail;
use crate::formats::text::xml::Element;
use crate::rig::NoteKind;
use crate::{Error, Result, words};

pub struct Macro {
    parameters: Vec<Parameter>,
    body: Element,
}

struct Parameter {
    name: String,
    /// 1 takes an element of the call, and 2 takes that element's children.
    stars: usize,
    /// With `^`, the caller's property of the same name comes before the default.
    is_forwarded: bool,
    default: Option<String>,
}

/// Splits at blanks that are outside quotes, `${}` and `$()`, and that are not beside the `:=` of a default.
fn parameter_words(text: &str) -> Vec<String> {
    let (mut depth, mut quote) = (0_usize, None);
    let words = text.split(|c: char| {
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('{' | '(', None) => depth += 1,
            ('}' | ')', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        c.is_whitespace() && depth == 0 && quote.is_none()
    });
    let mut joined: Vec<String> = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        let has_sign = |text: &str| text.split(['\'', '"', '$']).next().is_some_and(|start| start.contains('='));
        let is_continued = |last: &&mut String| match last.split_once('=') {
            Some((_, default)) => default.is_empty() && !has_sign(word),
            None => word.starts_with(":=") || word.starts_with('='),
        };
        match joined.last_mut().filter(is_continued) {
            Some(last) => last.push_str(word),
            None => joined.push(word.to_owned()),
        }
    }
    joined
}

fn parameters(text: &str) -> Vec<Parameter> {
    let parameter = |word: &String| {
        let (head, rest) =
            word.split_once('=').map_or((word.as_str(), None), |(head, rest)| (head.trim_end_matches(':'), Some(rest)));
        let (name, forwarded) = (head.trim_start_matches('*'), rest.and_then(|rest| rest.strip_prefix('^')));
        let default = forwarded.map_or(rest, |after| after.strip_prefix('|'));
        Parameter {
            name: name.into(),
            stars: head.len() - name.len(),
            is_forwarded: forwarded.is_some(),
            default: default.map(String::from),
        }
    };
    parameter_words(text).iter().map(parameter).collect()
}

impl Expander<'_> {
    pub(super) fn define_macro(&mut self, element: &Element, scope: usize) -> Result<()> {
        self.spend(element.descendants().count())?;
        let definition =
            Macro { parameters: parameters(element.get("params").unwrap_or_default()), body: element.clone() };
        self.scopes[scope]
            .macros
            .insert(element.need("name")?.trim_start_matches("xacro:").to_owned(), Rc::new(definition));
        Ok(())
    }

    /// The macro, and the scope that its body looks in after its own.
    fn find_macro(&mut self, name: &str, caller: usize) -> Result<(Rc<Macro>, usize)> {
        let (mut scope, mut rest) = (caller, name);
        loop {
            if let Some(found) = self.scopes_from(scope).find_map(|(_, scope)| scope.macros.get(rest)) {
                return Ok((found.clone(), scope));
            }
            let (namespace, inner) = rest.split_once('.').unwrap_or((rest, ""));
            let Some((_, Symbol::Value(Value::Namespace(found)))) =
                self.lookup(namespace, scope).filter(|_| !inner.is_empty())
            else {
                let mut known: Vec<&str> =
                    self.scopes_from(scope).flat_map(|(_, scope)| scope.macros.keys().map(String::as_str)).collect();
                known.sort_unstable();
                return Err(Error::new(words::unknown("macro", name, known)));
            };
            (scope, rest) = (found, inner);
        }
    }

    pub(super) fn call(&mut self, name: &str, call: &Element, caller: usize, out: &mut Vec<Element>) -> Result<()> {
        let (definition, home) = self.find_macro(name, caller)?;
        let names = definition.parameters.iter().map(|parameter| parameter.name.as_str());
        let is_stray = |key: &str| {
            !names.clone().any(|name| name == key)
                && !key.starts_with("xmlns")
                && (key, &*call.name) != ("macro", "xacro:call")
        };
        if let Some((key, _)) = call.attributes.iter().find(|(key, _)| is_stray(key)) {
            bail!("macro `{name}` has an {}", words::unknown("parameter", key, names));
        }
        let mut blocks = Vec::new();
        self.children(call, caller, &mut blocks)?;
        let mut blocks = blocks.into_iter();

        let scope = self.new_scope(home);
        for Parameter { name: key, stars, is_forwarded, default } in &definition.parameters {
            let missing = || {
                Error::new(format!(
                    "macro `{name}` needs {} `{key}`",
                    if *stars > 0 { "a block for" } else { "the parameter" }
                ))
            };
            let symbol = if *stars > 0 {
                let block = blocks.next().ok_or_else(missing)?;
                Symbol::Block(if *stars == 1 { [block].into() } else { block.children.into() })
            } else {
                let forwarded =
                    if *is_forwarded && call.get(key).is_none() { self.property(key, caller)? } else { None };
                Symbol::Value(match forwarded {
                    Some(value) => value,
                    None => self
                        .substitute(call.get(key).or(default.as_deref()).ok_or_else(missing)?, caller)?
                        .into_literal(),
                })
            };
            self.scopes[scope].symbols.insert(key.clone(), symbol);
        }
        if let Some(unused) = blocks.next() {
            let text = format!("Macro `{name}` takes no more blocks, so these are left out");
            self.context.note_about(NoteKind::Numbers, text, &unused.name);
        }
        self.children(&definition.body, scope, out)?;
        // A scope with later ones after it may be part of a namespace that lives on.
        if scope + 1 == self.scopes.len() {
            self.scopes.pop();
        }
        Ok(())
    }
}
