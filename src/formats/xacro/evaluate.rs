//! Evaluates expressions with Python's rules.

use super::BYTES_PER_WORK;
use super::Expander;
use super::formatting::{brace_format, percent_format};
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

    fn all<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term<'t>>, scope: usize) -> Result<Vec<Value>> {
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
        Ok(match term {
            Term::Constant(value) => value.clone(),
            Term::Name(name) => self.name(name, scope)?,
            Term::Member(_, name) if self.builtin(term, scope).is_some() => self.name(name, scope)?,
            Term::Member(owner, name) => match self.evaluate(owner, scope)? {
                Value::Namespace(inner) => self.name(name, inner)?,
                other => index(&other, &Value::text(name))?,
            },
            Term::List(items) => Value::list(self.all(items, scope)?),
            Term::Dict(entries) => {
                let flat = self.all(entries.iter().flat_map(|(key, value)| [key, value]), scope)?;
                Value::dict(flat.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect())
            }
            Term::Unary("not", inner) => Value::Bool(!self.evaluate(inner, scope)?.is_true()),
            Term::Unary(sign, inner) => {
                let factor = if *sign == "-" { -1 } else { 1 };
                let value = self.evaluate(inner, scope)?;
                // A product keeps the sign of -0.0, but would repeat a text or a list.
                value.number()?;
                arithmetic("*", &Value::Int(factor), &value)?
            }
            Term::Binary(operator, sides) => match (*operator, self.evaluate(&sides[0], scope)?) {
                ("or" | "and", left) if left.is_true() == (*operator == "or") => left,
                ("or" | "and", _) => self.evaluate(&sides[1], scope)?,
                (_, left) => arithmetic(operator, &left, &self.evaluate(&sides[1], scope)?)?,
            },
            Term::Comparison(first, rest) => {
                let mut left = self.evaluate(first, scope)?;
                for (operator, right) in rest {
                    let right = self.evaluate(right, scope)?;
                    self.spend(left.size().min(right.size()) / BYTES_PER_WORK)?;
                    if !compare(operator, &left, &right)? {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Value::Bool(true)
            }
            Term::Choice(parts) => {
                let holds = self.evaluate(&parts[0], scope)?.is_true();
                self.evaluate(&parts[if holds { 1 } else { 2 }], scope)?
            }
            Term::Index(parts) => index(&self.evaluate(&parts[0], scope)?, &self.evaluate(&parts[1], scope)?)?,
            Term::Slice(parts) => slice(&self.all(parts.iter(), scope)?)?,
            Term::Call(function, arguments) => self.call_term(function, arguments, scope)?,
            Term::Comprehension(names, parts) => {
                let (mut kept, inner) = (Vec::new(), self.new_scope(scope));
                for item in self.evaluate(&parts[1], scope)?.items()? {
                    let values = if names.len() == 1 { vec![item] } else { item.items()? };
                    if values.len() != names.len() {
                        bail!("{} cannot be given to {}", words::count(values.len(), "value"), words::list(names));
                    }
                    let bound = names.iter().map(|name| (*name).to_owned()).zip(values.into_iter().map(Symbol::Value));
                    self.scopes[inner].symbols.extend(bound);
                    if self.evaluate(&parts[2], inner)?.is_true() {
                        kept.push(self.evaluate(&parts[0], inner)?);
                    }
                }
                self.scopes.truncate(inner);
                Value::list(kept)
            }
        })
    }

    fn call_term(&mut self, function: &Term, arguments: &[(Option<&str>, Term)], scope: usize) -> Result<Value> {
        // These take the name of a function or a type, which is not a value here.
        match (self.builtin(function, scope), arguments) {
            (Some("map"), [(_, each), (_, items)]) => {
                let (name, items) =
                    (self.builtin(each, scope).unwrap_or_default(), self.evaluate(items, scope)?.items()?);
                let mapped = items.into_iter().map(|item| self.function(name, &[item], scope));
                return mapped.collect::<Result<_>>().map(Value::list);
            }
            (Some("isinstance"), [(_, value), (_, kinds)]) => {
                let value = self.evaluate(value, scope)?;
                let kinds = if let Term::List(kinds) = kinds { kinds } else { std::slice::from_ref(kinds) };
                return Ok(Value::Bool(
                    kinds.iter().any(|kind| value.is_a(self.builtin(kind, scope).unwrap_or_default())),
                ));
            }
            _ => {}
        }
        let values = self.all(arguments.iter().map(|argument| &argument.1), scope)?;
        self.spend(values.iter().map(Value::size).fold(0, usize::saturating_add) / BYTES_PER_WORK)?;
        let keywords = arguments.iter().map(|argument| argument.0);
        match (self.builtin(function, scope), function, arguments) {
            (Some("dict"), ..) => {
                let mut entries = Vec::new();
                for (keyword, value) in keywords.zip(values) {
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
            (Some("sorted"), _, [_, (Some("reverse"), _)]) => {
                let sorted = self.function("sorted", &values[..1], scope)?;
                if values[1].is_true() { self.function("reversed", &[sorted], scope) } else { Ok(sorted) }
            }
            (Some("min" | "max"), ..) if keywords.clone().any(|keyword| keyword.is_some()) => {
                bail!("`min` and `max` take no keywords here")
            }
            (Some(name), ..) => self.function(name, &values, scope),
            (None, Term::Member(owner, name), _) => match (self.evaluate(owner, scope)?, *name) {
                (Value::Text(pattern), "format") => brace_format(&pattern, &keywords.zip(values).collect::<Vec<_>>()),
                (owner, _) => self.method(&owner, name, &values),
            },
            (None, ..) => bail!("only a function can be called"),
        }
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

pub fn arithmetic(operator: &str, a: &Value, b: &Value) -> Result<Value> {
    match (operator, a, b) {
        ("+", Value::Text(a), Value::Text(b)) => return Ok(Value::text(&format!("{a}{b}"))),
        ("+", Value::List(a, _), Value::List(b, _)) => return Ok(Value::list([&a[..], b].concat())),
        ("*", Value::List(items, _), &Value::Int(times @ 0..=1000)) if items.len() <= 1000 => {
            return Ok(Value::list((0..times).flat_map(|_| items.to_vec()).collect()));
        }
        ("*", Value::Text(text), &Value::Int(times @ 0..=1000)) if text.len() <= 1000 => {
            return Ok(Value::text(&text.repeat(times as usize)));
        }
        ("*", Value::Int(_), Value::Text(_) | Value::List(..)) => return arithmetic("*", b, a),
        ("%", Value::Text(pattern), _) => return percent_format(pattern, b),
        _ => {}
    }
    let (x, y) = (a.number()?, b.number()?);
    let result = match operator {
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "**" => x.powf(y),
        _ if y == 0.0 => bail!("division by zero"),
        "/" => x / y,
        "//" => (x / y).floor(),
        _ => x - y * (x / y).floor(),
    };
    let stays_whole = a.as_int().and(b.as_int()).is_some()
        && operator != "/"
        && (operator != "**" || y >= 0.0)
        && result.abs() < 9e15;
    Ok(if stays_whole { Value::Int(result as i64) } else { Value::Float(result) })
}

pub fn compare(operator: &str, a: &Value, b: &Value) -> Result<bool> {
    let order = match (operator, a, b) {
        ("==" | "!=", ..) => return Ok((a == b) == (operator == "==")),
        ("in" | "not in", Value::Text(part), Value::Text(whole)) => {
            return Ok(whole.contains(&**part) == (operator == "in"));
        }
        ("in" | "not in", ..) => return Ok(b.items()?.contains(a) == (operator == "in")),
        (_, Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        _ => a.number()?.partial_cmp(&b.number()?),
    };
    Ok(order.is_some_and(|order| operator.contains(['<', '=', '>'][(order as i8 + 1) as usize])))
}

pub fn index(owner: &Value, key: &Value) -> Result<Value> {
    if let Value::Dict(entries, _) = owner {
        let keys: Vec<String> =
            entries.iter().filter(|entry| entry.0.size() < 200).map(|entry| entry.0.to_string()).collect();
        return owner.entry(key).ok_or_else(|| {
            Error::new(words::unknown(
                "key",
                key.described().trim_start_matches("the text ").trim_matches('`'),
                keys.iter().map(String::as_str),
            ))
        });
    }
    let items = owner.items()?;
    let place =
        key.as_int().and_then(|place| usize::try_from(if place < 0 { place + items.len() as i64 } else { place }).ok());
    place
        .and_then(|place| items.get(place).cloned())
        .ok_or_else(|| Error::new(format!("{} has no item {}", owner.described(), key.described())))
}

/// The thing to slice, the two ends, and the step.
fn slice(parts: &[Value]) -> Result<Value> {
    let (mut items, step) = (parts[0].items()?, parts[3].as_int().unwrap_or(1));
    if step == 0 {
        bail!("a step cannot be zero");
    }
    (step < 0).then(|| items.reverse());
    let count = items.len() as i64;
    let end = |part: &Value, usual: i64| {
        let place = part.as_int().map(|place| if place < 0 { place + count } else { place });
        place.map_or(usual, |place| if step < 0 { (count - 1).saturating_sub(place) } else { place }).clamp(0, count)
            as usize
    };
    let between = items.get(end(&parts[1], 0)..end(&parts[2], count)).unwrap_or_default();
    let kept: Vec<Value> = between.iter().step_by(step.unsigned_abs().min(1 << 30) as usize).cloned().collect();
    Ok(if matches!(parts[0], Value::Text(_)) {
        Value::text(&kept.iter().map(Value::to_string).collect::<String>())
    } else {
        Value::list(kept)
    })
}
