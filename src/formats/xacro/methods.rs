//! The methods of texts, lists and dictionaries.

use std::rc::Rc;

use super::BYTES_PER_WORK;
use super::Expander;
use super::builtins::pairs;
use super::formatting::zero_filled;
use super::operators::index;
use super::scope::Symbol;
use super::value::{MAX_VALUE_DEPTH, Value};
use crate::Result;
use crate::error::bail;

/// Searching so many bytes of a value for a list costs as much work as one element.
const BYTES_SEARCHED_PER_WORK: usize = 256;
/// The most that a value's size times its arguments' may be. `replace` and `join` can give that many bytes.
const MOST_QUERY_BYTES: usize = 256 << 20;

impl Expander<'_> {
    pub(super) fn method(&mut self, owner: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
        let Some((changed, result)) = change(owner, name, arguments)? else { return query(owner, name, arguments) };
        self.spend(changed.size() / BYTES_PER_WORK)?;
        // In Python, every name for a list sees it change. Xacro files write loops that way.
        let mut work = 0_usize;
        for symbol in self.scopes.iter_mut().flat_map(|scope| scope.symbols.values_mut()) {
            let Symbol::Value(value) = symbol else { continue };
            work = work.saturating_add(1 + value.size() / BYTES_SEARCHED_PER_WORK);
            if work > super::MAX_WORK {
                break;
            }
            if let Some(new) = replaced(value, owner, &changed, 0) {
                *value = new;
            }
        }
        self.spend(work)?;
        Ok(result)
    }
}

/// A copy of `value` with `new` in place of the very list or dictionary `old`. Nothing if it does not hold that one.
fn replaced(value: &Value, old: &Value, new: &Value, depth: usize) -> Option<Value> {
    let within = |inner: &Value| replaced(inner, old, new, depth + 1);
    match (value, old) {
        (Value::List(a, _), Value::List(b, _)) if Rc::ptr_eq(a, b) => Some(new.clone()),
        (Value::Dict(a, _), Value::Dict(b, _)) if Rc::ptr_eq(a, b) => Some(new.clone()),
        _ if depth == MAX_VALUE_DEPTH || value.size() <= old.size() => None,
        (Value::List(items, _), _) => {
            let mut copy: Option<Vec<Value>> = None;
            for (index, item) in items.iter().enumerate() {
                if let Some(changed) = within(item) {
                    copy.get_or_insert_with(|| items.to_vec())[index] = changed;
                }
            }
            copy.map(Value::list)
        }
        (Value::Dict(entries, _), _) => {
            let mut copy: Option<Vec<(Value, Value)>> = None;
            for (index, (_, item)) in entries.iter().enumerate() {
                if let Some(changed) = within(item) {
                    copy.get_or_insert_with(|| entries.to_vec())[index].1 = changed;
                }
            }
            copy.map(Value::dict)
        }
        _ => None,
    }
}

/// For a method that changes its owner: what the owner becomes, and what the call gives.
fn change(owner: &Value, name: &str, arguments: &[Value]) -> Result<Option<(Value, Value)>> {
    Ok(Some(match (owner, name, arguments) {
        (Value::List(items, _), "pop", [] | [Value::Int(_)]) => {
            let place = arguments.first().and_then(Value::as_int).unwrap_or(-1);
            let item = index(owner, &Value::Int(place))?;
            let mut rest = items.to_vec();
            rest.remove(place.rem_euclid(items.len() as i64) as usize);
            (Value::list(rest), item)
        }
        (Value::List(items, _), "append", [_]) => (Value::list([items, arguments].concat()), Value::None),
        (Value::List(items, _), "extend", [more]) => (Value::list([&items[..], &more.items()?].concat()), Value::None),
        (Value::Dict(entries, _), "update", [Value::Dict(more, _)]) => {
            (Value::dict([&entries[..], more].concat()), Value::None)
        }
        (Value::Dict(entries, _), "pop", [key, usual @ ..]) => {
            let rest = Value::dict(entries.iter().filter(|entry| entry.0 != *key).cloned().collect());
            (rest, index(owner, key).or_else(|error| usual.first().cloned().ok_or(error))?)
        }
        _ => return Ok(None),
    }))
}

fn query(owner: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
    if owner.size().saturating_mul(arguments.iter().map(Value::size).sum::<usize>()) > MOST_QUERY_BYTES {
        bail!("the values are too long for `{name}`");
    }
    Ok(match (owner, name, arguments) {
        (Value::Dict(..), "get", [key, rest @ ..]) => owner.entry(key).or(rest.first().cloned()).unwrap_or(Value::None),
        (Value::Dict(..), "keys", []) => Value::list(owner.items()?),
        (Value::Dict(entries, _), "values", []) => Value::list(entries.iter().map(|entry| entry.1.clone()).collect()),
        (Value::Dict(entries, _), "items", []) => pairs(entries.iter().cloned()),
        (Value::List(items, _), "index", [item]) => match items.iter().position(|other| other == item) {
            Some(place) => Value::Int(place as i64),
            None => bail!("{} is not in the list", item.described()),
        },
        (Value::Text(text), "split", []) => Value::list(text.split_whitespace().map(Value::text).collect()),
        (Value::Text(text), "split", [Value::Text(by)]) => Value::list(text.split(&**by).map(Value::text).collect()),
        (Value::Text(text), "strip", []) => Value::text(text.trim()),
        (Value::Text(text), "strip", [Value::Text(set)]) => Value::text(text.trim_matches(|c| set.contains(c))),
        (Value::Text(text), "lower", []) => Value::text(&text.to_lowercase()),
        (Value::Text(text), "upper", []) => Value::text(&text.to_uppercase()),
        (Value::Text(text), "startswith", [Value::Text(start)]) => Value::Bool(text.starts_with(&**start)),
        (Value::Text(text), "endswith", [Value::Text(end)]) => Value::Bool(text.ends_with(&**end)),
        (Value::Text(text), "replace", [Value::Text(old), Value::Text(new)]) => Value::text(&text.replace(&**old, new)),
        (Value::Text(text), "join", [items]) => {
            Value::text(&items.items()?.iter().map(Value::to_string).collect::<Vec<_>>().join(text))
        }
        (Value::Text(text), "lstrip", []) => Value::text(text.trim_start()),
        (Value::Text(text), "rstrip", []) => Value::text(text.trim_end()),
        (Value::Text(text), "lstrip", [Value::Text(set)]) => Value::text(text.trim_start_matches(|c| set.contains(c))),
        (Value::Text(text), "rstrip", [Value::Text(set)]) => Value::text(text.trim_end_matches(|c| set.contains(c))),
        (Value::Text(text), "capitalize", []) => {
            let (first, rest) = text.split_at(text.ceil_char_boundary(1));
            Value::text(&(first.to_uppercase() + &rest.to_lowercase()))
        }
        (Value::Text(text), "find", [Value::Text(part)]) => {
            Value::Int(text.find(&**part).map_or(-1, |place| text[..place].chars().count() as i64))
        }
        (Value::Text(text), "count", [Value::Text(part)]) => Value::Int(text.matches(&**part).count() as i64),
        (Value::List(items, _), "count", [item]) => {
            Value::Int(items.iter().filter(|other| *other == item).count() as i64)
        }
        (Value::Text(text), "isdigit", []) => Value::Bool(!text.is_empty() && text.chars().all(char::is_numeric)),
        (Value::Text(text), "zfill", &[Value::Int(width @ 0..=1000)]) => {
            Value::text(&zero_filled(text, width as usize))
        }
        _ => bail!("{} has no method `{name}` for these arguments", owner.described()),
    })
}
