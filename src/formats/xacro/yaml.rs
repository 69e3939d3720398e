//! The YAML files that `xacro.load_yaml` reads, with its tags for units.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::value::{MAX_VALUE_DEPTH, Value};
use crate::{Error, Result};

/// Aliases share their values, so a short file can stand for a huge one.
const MOST_BYTES: usize = 64 << 20;

const UNITS: [(&str, f64); 7] = [
    ("radians", 1.0),
    ("degrees", std::f64::consts::PI / 180.0),
    ("meters", 1.0),
    ("millimeters", 0.001),
    ("centimeters", 0.01),
    ("inches", 0.0254),
    ("foot", 0.3048),
];

/// `evaluate` works out the expression after a unit's tag.
pub fn parse(text: &str, mut evaluate: impl FnMut(&str) -> Result<f64>) -> Result<Value> {
    let fault = |character: usize, message: &str| {
        Error::at(text, text.char_indices().nth(character).map_or(text.len(), |at| at.0), message)
    };
    let mut parser = Parser::new_from_str(text);
    let mut anchors = HashMap::new();
    // The anchor and the members so far of each list or map that is open.
    let mut open: Vec<(usize, Vec<Value>)> = Vec::new();
    loop {
        let (event, marker) = parser.next_token().map_err(|error| fault(error.marker().index(), error.info()))?;
        let (anchor, value) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() >= MAX_VALUE_DEPTH => {
                return Err(fault(marker.index(), "it is nested too deeply"));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd => open.pop().map_or((0, Value::None), |(anchor, items)| (anchor, Value::list(items))),
            Event::MappingEnd if open.last().is_some_and(|(_, flat)| Value::total_size(flat) > MOST_BYTES) => {
                return Err(fault(marker.index(), "its aliases expand to too much"));
            }
            Event::MappingEnd => open.pop().map_or((0, Value::None), |(anchor, flat)| (anchor, mapping(&flat))),
            Event::Alias(anchor) => (0, anchors.get(&anchor).cloned().unwrap_or(Value::None)),
            Event::Scalar(text, style, anchor, tag) => {
                match tag.and_then(|tag| UNITS.into_iter().find(|unit| unit.0 == tag.suffix)) {
                    Some((_, factor)) => (anchor, Value::Float(factor * evaluate(&text)?)),
                    None if style != TScalarStyle::Plain => (anchor, Value::text(&text)),
                    None => (anchor, plain_scalar(&text)),
                }
            }
            Event::StreamEnd => return Ok(Value::None),
            _ => continue,
        };
        if value.size() > MOST_BYTES {
            return Err(fault(marker.index(), "its aliases expand to too much"));
        }
        value.check_depth().map_err(|error| fault(marker.index(), &error.message))?;
        anchors.insert(anchor, value.clone());
        match open.last_mut() {
            Some((_, members)) => members.push(value),
            None => return Ok(value),
        }
    }
}

/// Xacro reads YAML 1.1, in which `no` and `off` are false, `010` is eight and `1_000` is a thousand.
fn plain_scalar(text: &str) -> Value {
    let whole = |prefix: &str, radix: u32| i64::from_str_radix(text.strip_prefix(prefix)?, radix).ok().map(Value::Int);
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::None,
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "TRUE" => Value::Bool(true),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" | "FALSE" => Value::Bool(false),
        ".inf" | "+.inf" | "-.inf" => Value::text(&text.replace('.', "")).into_literal(),
        _ if has_grouped_digits(text) => plain_scalar(&text.replace('_', "")),
        _ => whole("0x", 16).or(whole("0", 8)).unwrap_or_else(|| Value::text(text).into_literal()),
    }
}

fn has_grouped_digits(text: &str) -> bool {
    let starts_with_digit = text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit());
    starts_with_digit && text.contains('_') && text.replace('_', "").parse::<f64>().is_ok()
}

/// The map for a list of keys and values in turn. Entries merged in with `<<` go first, so that the map's own win.
fn mapping(flat: &[Value]) -> Value {
    let (merged, own): (Vec<_>, Vec<_>) = flat.chunks_exact(2).partition(|pair| pair[0] == Value::text("<<"));
    let maps = merged.into_iter().flat_map(|pair| match &pair[1] {
        Value::List(maps, _) => maps.iter().rev().collect(),
        map => vec![map],
    });
    let inherited = maps.flat_map(|map| if let Value::Dict(entries, _) = map { &entries[..] } else { &[] }).cloned();
    Value::dict(inherited.chain(own.into_iter().map(|pair| (pair[0].clone(), pair[1].clone()))).collect())
}
