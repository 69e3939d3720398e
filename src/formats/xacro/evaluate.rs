//! Evaluates expressions with Python's rules.

use super::BYTES_PER_WORK;
use super::Expander;
use super::formatting::brace_format;
use super::operators::{arithmetic, compare, index, signed, slice};
use super::scope::Symbol;
use super::syntax::Term;
use super::value::Value;
use crate::error::bail;
use crate::{Error, Result, words};

/// What may be written in front of a built-in name.
const MODULES: [&str; 3] = ["math", "xacro", "python"];

impl Expander<'_> {
    pub(super) fn evaluate(&mut self, term: &Term, scope: usize) -> Result<Value> {
        let value = self.nested(|this| this.evaluate_term(term, scope))?;
        value.check_depth()?;
        // Only what was built counts, since looking a value up shares it.
        if !matches!(term, Term::Name(_) | Term::Member(..) | Term::Index(_)) {
            self.spend(value.size() / BYTES_PER_WORK)?;
        }
        Ok(value)
    }

    fn evaluate_all<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term<'t>>, scope: usize) -> Result<Vec<Value>> {
        terms.into_iter().map(|term| self.evaluate(term, scope)).collect()
    }

    /// The name, if the term is a built-in one such as `sin` or `math.sin`.
    fn builtin<'t>(&self, term: &Term<'t>, scope: usize) -> Option<&'t str> {
        let (Term::Name(own_name) | Term::Member(_, own_name)) = term else { return None };
        let mut rest = term;
        while let Term::Member(owner, _) = rest {
            let (Term::Name(module) | Term::Member(_, module)) = &**owner else { return None };
            if !MODULES.contains(module) || self.lookup(module, scope).is_some() {
                return None;
            }
            rest = owner;
        }
        Some(own_name)
    }

    fn evaluate_term(&mut self, term: &Term, scope: usize) -> Result<Value> {
        match term {
            Term::Constant(value) => Ok(value.clone()),
            Term::Name(name) => self.name(name, scope),
            Term::Member(_, name) if self.builtin(term, scope).is_some() => self.name(name, scope),
            Term::Member(owner, name) => match self.evaluate(owner, scope)? {
                Value::Namespace(inner) => self.name(name, inner),
                other => index(&other, &Value::text(name)),
            },
            Term::List(items) => self.evaluate_all(items, scope).map(Value::list),
            Term::Dict(entries) => self.dictionary(entries, scope),
            Term::Unary("not", inner) => Ok(Value::Bool(!self.evaluate(inner, scope)?.is_true())),
            Term::Unary(sign, inner) => signed(sign, &self.evaluate(inner, scope)?),
            Term::Binary(operator, sides) => self.binary(operator, sides, scope),
            Term::Comparison(first, rest) => self.comparison(first, rest, scope).map(Value::Bool),
            Term::Choice(parts) => {
                let [condition, if_true, if_false] = &**parts;
                let chosen = if self.evaluate(condition, scope)?.is_true() { if_true } else { if_false };
                self.evaluate(chosen, scope)
            }
            Term::Index(parts) => {
                let values = self.evaluate_all(parts.iter(), scope)?;
                index(&values[0], &values[1])
            }
            Term::Slice(parts) => {
                let values = self.evaluate_all(parts.iter(), scope)?;
                slice(&values[0], &values[1], &values[2], &values[3])
            }
            Term::Call(function, arguments) => self.call(function, arguments, scope),
            Term::Comprehension(names, parts) => self.comprehension(names, parts, scope),
        }
    }

    fn dictionary(&mut self, terms: &[(Term, Term)], scope: usize) -> Result<Value> {
        let mut entries = Vec::new();
        for (key, value) in terms {
            entries.push((self.evaluate(key, scope)?, self.evaluate(value, scope)?));
        }
        Ok(Value::dict(entries))
    }

    fn binary(&mut self, operator: &str, [left, right]: &[Term; 2], scope: usize) -> Result<Value> {
        let left = self.evaluate(left, scope)?;
        match operator {
            "or" if left.is_true() => Ok(left),
            "and" if !left.is_true() => Ok(left),
            "or" | "and" => self.evaluate(right, scope),
            _ => arithmetic(operator, &left, &self.evaluate(right, scope)?),
        }
    }

    fn comparison(&mut self, first: &Term, rest: &[(&str, Term)], scope: usize) -> Result<bool> {
        let mut left = self.evaluate(first, scope)?;
        for (operator, right) in rest {
            let right = self.evaluate(right, scope)?;
            self.spend(left.size().min(right.size()) / BYTES_PER_WORK)?;
            if !compare(operator, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn comprehension(&mut self, names: &[&str], [each, source, condition]: &[Term; 3], scope: usize) -> Result<Value> {
        let inner = self.new_scope(scope);
        let mut kept = Vec::new();
        for item in self.evaluate(source, scope)?.items()? {
            let values = if names.len() == 1 { vec![item] } else { item.items()? };
            if values.len() != names.len() {
                bail!("{} cannot be given to {}", words::count(values.len(), "value"), words::list(names));
            }
            for (name, value) in names.iter().zip(values) {
                self.scopes[inner].symbols.insert((*name).to_owned(), Symbol::Value(value));
            }
            if self.evaluate(condition, inner)?.is_true() {
                kept.push(self.evaluate(each, inner)?);
            }
        }
        self.scopes.truncate(inner);
        Ok(Value::list(kept))
    }

    fn call(&mut self, function: &Term, arguments: &[(Option<&str>, Term)], scope: usize) -> Result<Value> {
        let builtin = self.builtin(function, scope);
        // These take the name of a function or a type, which is not a value here.
        match (builtin, arguments) {
            (Some("map"), [(_, each), (_, items)]) => return self.map(each, items, scope),
            (Some("isinstance"), [(_, value), (_, kinds)]) => return self.is_instance(value, kinds, scope),
            _ => {}
        }
        let values = self.evaluate_all(arguments.iter().map(|(_, term)| term), scope)?;
        self.spend(Value::total_size(&values) / BYTES_PER_WORK)?;
        let keywords: Vec<Option<&str>> = arguments.iter().map(|(keyword, _)| *keyword).collect();
        match (builtin, function) {
            (Some(name), _) => self.call_builtin(name, &keywords, values, scope),
            (None, Term::Member(owner, name)) => match self.evaluate(owner, scope)? {
                Value::Text(pattern) if *name == "format" => {
                    brace_format(&pattern, &keywords.into_iter().zip(values).collect::<Vec<_>>())
                }
                owner => self.method(&owner, name, &values),
            },
            (None, _) => bail!("only a function can be called"),
        }
    }

    /// Only `dict` and `sorted` have a use for keywords.
    fn call_builtin(
        &mut self,
        name: &str,
        keywords: &[Option<&str>],
        values: Vec<Value>,
        scope: usize,
    ) -> Result<Value> {
        match (name, keywords) {
            ("dict", _) => dict_of_arguments(keywords, values),
            ("sorted", [_, Some("reverse")]) => {
                let sorted = self.function("sorted", &values[..1], scope)?;
                if values[1].is_true() { self.function("reversed", &[sorted], scope) } else { Ok(sorted) }
            }
            ("min" | "max", _) if keywords.iter().any(Option::is_some) => {
                bail!("`min` and `max` take no keywords here")
            }
            _ => self.function(name, &values, scope),
        }
    }

    fn map(&mut self, function: &Term, items: &Term, scope: usize) -> Result<Value> {
        let name = self.builtin(function, scope).unwrap_or_default();
        let mut mapped = Vec::new();
        for item in self.evaluate(items, scope)?.items()? {
            mapped.push(self.function(name, &[item], scope)?);
        }
        Ok(Value::list(mapped))
    }

    fn is_instance(&mut self, value: &Term, kinds: &Term, scope: usize) -> Result<Value> {
        let value = self.evaluate(value, scope)?;
        let kinds = if let Term::List(kinds) = kinds { kinds } else { std::slice::from_ref(kinds) };
        Ok(Value::Bool(kinds.iter().any(|kind| value.is_a(self.builtin(kind, scope).unwrap_or_default()))))
    }

    fn name(&mut self, name: &str, scope: usize) -> Result<Value> {
        use std::f64::consts::{E, PI, TAU};
        Ok(match (self.property(name, scope)?, name) {
            (Some(value), _) => value,
            (None, "True" | "true" | "False" | "false") => Value::text(name).into_literal(),
            (None, "None") => Value::None,
            (None, "pi") => Value::Float(PI),
            (None, "tau") => Value::Float(TAU),
            (None, "e") => Value::Float(E),
            (None, "inf") => Value::Float(f64::INFINITY),
            _ => {
                let mut known: Vec<&str> =
                    self.scopes_from(scope).flat_map(|(_, scope)| scope.symbols.keys().map(String::as_str)).collect();
                known.sort_unstable();
                return Err(Error::new(words::unknown("property", name, known)));
            }
        })
    }
}

/// `dict(other, [(key, value)], key=value)`
fn dict_of_arguments(keywords: &[Option<&str>], values: Vec<Value>) -> Result<Value> {
    let mut entries = Vec::new();
    for (keyword, value) in keywords.iter().zip(values) {
        match (keyword, &value) {
            (Some(key), _) => entries.push((Value::text(key), value)),
            (None, Value::Dict(own, _)) => entries.extend_from_slice(own),
            (None, _) => {
                for pair in value.items()? {
                    entries.push((index(&pair, &Value::Int(0))?, index(&pair, &Value::Int(1))?));
                }
            }
        }
    }
    Ok(Value::dict(entries))
}
