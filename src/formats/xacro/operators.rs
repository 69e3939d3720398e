//! Python's operators, on values.

use std::cmp::Ordering;

use super::formatting::percent_format;
use super::value::Value;
use crate::error::bail;
use crate::{Error, Result, words};

/// Of the length of a text or a list that is repeated with `*`, and of the number of times.
const MOST_REPEATED: usize = 1000;
/// A float holds every whole number up to about this exactly.
const LARGEST_EXACT_WHOLE: f64 = 9e15;
/// Longer keys are not offered in place of an unknown one.
const LONGEST_SUGGESTED_KEY_BYTES: usize = 200;

pub fn arithmetic(operator: &str, a: &Value, b: &Value) -> Result<Value> {
    let can_repeat = |length: usize, times: i64| length <= MOST_REPEATED && (0..=MOST_REPEATED as i64).contains(&times);
    match (operator, a, b) {
        ("+", Value::Text(a), Value::Text(b)) => Ok(Value::text(&format!("{a}{b}"))),
        ("+", Value::List(a, _), Value::List(b, _)) => Ok(Value::list([&a[..], b].concat())),
        ("*", Value::List(items, _), &Value::Int(times)) if can_repeat(items.len(), times) => {
            Ok(Value::list((0..times).flat_map(|_| items.to_vec()).collect()))
        }
        ("*", Value::Text(text), &Value::Int(times)) if can_repeat(text.len(), times) => {
            Ok(Value::text(&text.repeat(times as usize)))
        }
        ("*", Value::Int(_), Value::Text(_) | Value::List(..)) => arithmetic("*", b, a),
        ("%", Value::Text(pattern), _) => percent_format(pattern, b),
        _ => on_numbers(operator, a, b),
    }
}

fn on_numbers(operator: &str, a: &Value, b: &Value) -> Result<Value> {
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
    let are_whole = a.as_int().is_some() && b.as_int().is_some();
    let gives_fraction = operator == "/" || (operator == "**" && y < 0.0);
    if are_whole && !gives_fraction && result.abs() < LARGEST_EXACT_WHOLE {
        Ok(Value::Int(result as i64))
    } else {
        Ok(Value::Float(result))
    }
}

/// `-value` or `+value`
pub fn signed(sign: &str, value: &Value) -> Result<Value> {
    // A product keeps the sign of -0.0.
    on_numbers("*", &Value::Int(if sign == "-" { -1 } else { 1 }), value)
}

pub fn compare(operator: &str, a: &Value, b: &Value) -> Result<bool> {
    Ok(match operator {
        "==" => a == b,
        "!=" => a != b,
        "in" => contains(b, a)?,
        "not in" => !contains(b, a)?,
        "<" => order(a, b)?.is_some_and(Ordering::is_lt),
        "<=" => order(a, b)?.is_some_and(Ordering::is_le),
        ">" => order(a, b)?.is_some_and(Ordering::is_gt),
        _ => order(a, b)?.is_some_and(Ordering::is_ge),
    })
}

fn contains(whole: &Value, part: &Value) -> Result<bool> {
    match (whole, part) {
        (Value::Text(whole), Value::Text(part)) => Ok(whole.contains(&**part)),
        _ => Ok(whole.items()?.contains(part)),
    }
}

/// Nothing if either is NaN.
fn order(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Ok(Some(a.cmp(b))),
        _ => Ok(a.number()?.partial_cmp(&b.number()?)),
    }
}

/// `owner[key]`
pub fn index(owner: &Value, key: &Value) -> Result<Value> {
    if let Value::Dict(entries, _) = owner {
        return owner.entry(key).ok_or_else(|| unknown_key(key, entries));
    }
    let items = owner.items()?;
    if let Some(position) = key.as_int()
        && let Ok(position) = usize::try_from(from_start(position, items.len()))
        && let Some(item) = items.get(position)
    {
        return Ok(item.clone());
    }
    bail!("{} has no item {}", owner.described(), key.described())
}

fn unknown_key(key: &Value, entries: &[(Value, Value)]) -> Error {
    let short_keys = entries.iter().map(|(key, _)| key).filter(|key| key.size() < LONGEST_SUGGESTED_KEY_BYTES);
    let known: Vec<String> = short_keys.map(Value::to_string).collect();
    let described = key.described();
    let name = described.trim_start_matches("the text ").trim_matches('`');
    Error::new(words::unknown("key", name, known.iter().map(String::as_str)))
}

/// A negative position counts from the end.
fn from_start(position: i64, length: usize) -> i64 {
    if position < 0 { position + length as i64 } else { position }
}

/// `owner[from:to:step]`
pub fn slice(owner: &Value, from: &Value, to: &Value, step: &Value) -> Result<Value> {
    let mut items = owner.items()?;
    let step = step.as_int().unwrap_or(1);
    if step == 0 {
        bail!("a step cannot be zero");
    }
    if step < 0 {
        items.reverse();
    }
    let count = items.len();
    let position_of = |end: &Value| {
        let forward = from_start(end.as_int()?, count);
        let position = if step < 0 { (count as i64 - 1).saturating_sub(forward) } else { forward };
        Some(position.clamp(0, count as i64) as usize)
    };
    let between = items.get(position_of(from).unwrap_or(0)..position_of(to).unwrap_or(count)).unwrap_or_default();
    let kept = between.iter().step_by(usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX));
    if matches!(owner, Value::Text(_)) {
        Ok(Value::text(&kept.map(Value::to_string).collect::<String>()))
    } else {
        Ok(Value::list(kept.cloned().collect()))
    }
}
