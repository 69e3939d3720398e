//! Python's `%` and `format`, as far as names and numbers need them. What is not read is an error.

use super::value::Value;
use crate::error::bail;
use crate::{Error, Result, words};

/// A longer text is not a name or a number.
const LONGEST_BYTES: usize = 1 << 16;

pub fn zero_filled(text: &str, width: usize) -> String {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    format!("{sign}{digits:0>0$}", width.saturating_sub(sign.len()))
}

/// One value by a specification such as `02d` or `.3f`.
fn formatted(value: &Value, specification: &str) -> Result<String> {
    let unread = || Error::new(format!("the format `{}` is not read", words::clipped(specification)));
    let rest = specification.strip_prefix('+').unwrap_or(specification);
    let sizes = rest.trim_end_matches(char::is_alphabetic);
    let (width, decimals) = sizes.split_once('.').unwrap_or((sizes, ""));
    let size = |digits: &str| match digits {
        "" => Ok(None),
        _ => digits.parse::<u8>().map(|size| Some(usize::from(size))).map_err(|_| unread()),
    };
    let least = size(width)?.unwrap_or(0);
    let decimals = size(decimals)?;
    let text = match (&rest[sizes.len()..], decimals) {
        ("" | "s", None) if value.size() < LONGEST_BYTES => value.to_string(),
        ("d" | "i", None) => (value.number()? as i64).to_string(),
        ("f", _) => format!("{:.*}", decimals.unwrap_or(6), value.number()?),
        _ => return Err(unread()),
    };
    let text = if rest != specification && !text.starts_with('-') { format!("+{text}") } else { text };
    Ok(if width.starts_with('0') { zero_filled(&text, least) } else { format!("{text:>least$}") })
}

/// `'%s_%02d' % (a, b)`
pub fn percent_format(pattern: &str, values: &Value) -> Result<Value> {
    let values = if let Value::List(items, _) = values { items.to_vec() } else { vec![values.clone()] };
    let mut values = values.iter();
    let mut text = String::new();
    let mut rest = pattern;
    while text.len() < LONGEST_BYTES
        && let Some((before, after)) = rest.split_once('%')
    {
        let end = after.find(|c: char| c.is_ascii_alphabetic() || c == '%').map_or(after.len(), |last| last + 1);
        text += before;
        text += &match &after[..end] {
            "%" => "%".into(),
            field => formatted(values.next().ok_or_else(|| Error::new("there are more fields than values"))?, field)?,
        };
        rest = &after[end..];
    }
    finished(text, rest)
}

/// `'{}_{n:02d}'.format(a, n=b)`
pub fn brace_format(pattern: &str, arguments: &[(Option<&str>, Value)]) -> Result<Value> {
    let mut places = 0..;
    let mut text = String::new();
    let mut rest = pattern;
    while text.len() < LONGEST_BYTES
        && let Some(brace) = rest.find(['{', '}'])
    {
        let (before, from) = rest.split_at(brace);
        text += before;
        if from.starts_with("{{") || from.starts_with("}}") {
            text += &from[..1];
            rest = &from[2..];
            continue;
        }
        let Some((field, after)) = from.strip_prefix('{').and_then(|open| open.split_once('}')) else {
            bail!("a brace in `{}` has no partner", words::clipped(pattern))
        };
        let (name, specification) = field.split_once(':').unwrap_or((field, ""));
        let argument = match if name.is_empty() { places.next() } else { name.parse().ok() } {
            Some(place) => arguments.get(place),
            None => arguments.iter().find(|argument| argument.0 == Some(name)),
        };
        let Some((_, value)) = argument else { bail!("there is no value for `{{{}}}`", words::clipped(field)) };
        let piece = formatted(value, specification)?;
        // Here a text is padded on its right.
        let padding = if value.is_a("str") { piece.len() - value.size().min(piece.len()) } else { 0 };
        let (blanks, piece) = piece.split_at(padding);
        text += piece;
        text += blanks;
        rest = after;
    }
    finished(text, rest)
}

fn finished(text: String, rest: &str) -> Result<Value> {
    if text.len() >= LONGEST_BYTES {
        bail!("the formatted text is too long");
    }
    Ok(Value::text(&(text + rest)))
}
