//! The YAML files that `xacro.load_yaml` reads, with its tags for units.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::value::Value;
use crate::{Error, Result};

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
    let (mut parser, mut anchors) = (Parser::new_from_str(text), HashMap::new());
    // The anchor and the members so far of each list or map that is open.
    let mut open: Vec<(usize, Vec<Value>)> = Vec::new();
    loop {
        let (event, marker) = parser.next_token().map_err(|error| fault(error.marker().index(), error.info()))?;
        let (anchor, value) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > 100 => {
                return Err(fault(marker.index(), "it is nested too deeply"));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd => open.pop().map_or((0, Value::None), |(anchor, items)| (anchor, Value::list(items))),
            Event::MappingEnd => open.pop().map_or((0, Value::None), |(anchor, flat)| (anchor, mapping(&flat))),
            Event::Alias(anchor) => (0, anchors.get(&anchor).cloned().unwrap_or(Value::None)),
            Event::Scalar(text, style, anchor, tag) => {
                match tag.and_then(|tag| UNITS.into_iter().find(|unit| unit.0 == tag.suffix)) {
                    Some((_, factor)) => (anchor, Value::Float(factor * evaluate(&text)?)),
                    None if style != TScalarStyle::Plain => (anchor, Value::text(&text)),
                    None if ["", "~", "null"].contains(&text.as_str()) => (anchor, Value::None),
                    None => (anchor, Value::text(&text).into_literal()),
                }
            }
            Event::StreamEnd => return Ok(Value::None),
            _ => continue,
        };
        if value.size() > 1 << 26 {
            return Err(fault(marker.index(), "its aliases expand to too much"));
        }
        anchors.insert(anchor, value.clone());
        match open.last_mut() {
            Some((_, members)) => members.push(value),
            None => return Ok(value),
        }
    }
}

/// Keys and values in turn. Entries merged in with `<<` go first, so that the map's own win.
fn mapping(flat: &[Value]) -> Value {
    let (merged, own): (Vec<_>, Vec<_>) = flat.chunks_exact(2).partition(|pair| pair[0] == Value::text("<<"));
    let inherited = merged
        .into_iter()
        .flat_map(|pair| if let Value::Dict(entries, _) = &pair[1] { entries.to_vec() } else { Vec::new() });
    Value::dict(inherited.chain(own.into_iter().map(|pair| (pair[0].clone(), pair[1].clone()))).collect())
}
