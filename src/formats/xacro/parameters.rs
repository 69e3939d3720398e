//! A macro as it is defined, and the syntax of its `params`.

use crate::formats::text::xml::Element;

pub struct Macro {
    pub parameters: Vec<Parameter>,
    pub body: Element,
}

pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    /// With `^`, the caller's property of the same name comes before the default.
    pub is_forwarded: bool,
    pub default: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ParameterKind {
    /// An attribute of the call.
    Value,
    /// `*name` takes the next element inside the call.
    Element,
    /// `**name` takes that element's children.
    Children,
}

impl Macro {
    pub fn new(element: &Element) -> Self {
        let words = parameter_words(element.get("params").unwrap_or_default());
        Self { parameters: words.iter().map(|word| Parameter::parse(word)).collect(), body: element.clone() }
    }
}

impl Parameter {
    /// `name`, `*name`, `name:=default`, `name:=^` or `name:=^|default`
    fn parse(word: &str) -> Self {
        let (head, after_sign) = match word.split_once('=') {
            Some((head, rest)) => (head.trim_end_matches(':'), Some(rest)),
            None => (word, None),
        };
        let name = head.trim_start_matches('*');
        let kind = match head.len() - name.len() {
            0 => ParameterKind::Value,
            1 => ParameterKind::Element,
            _ => ParameterKind::Children,
        };
        let after_caret = after_sign.and_then(|rest| rest.strip_prefix('^'));
        let default = match after_caret {
            Some(rest) => rest.strip_prefix('|'),
            None => after_sign,
        };
        Self { name: name.into(), kind, is_forwarded: after_caret.is_some(), default: default.map(String::from) }
    }
}

/// One word for each parameter. Blanks beside the `:=` of a default do not part words.
fn parameter_words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for piece in split_at_free_blanks(text) {
        match words.last_mut() {
            Some(last) if continues(last, piece) => last.push_str(piece),
            _ => words.push(piece.to_owned()),
        }
    }
    words
}

fn continues(word: &str, piece: &str) -> bool {
    match word.split_once('=') {
        Some((_, default)) => {
            let starts_another = piece.split(['\'', '"', '$']).next().is_some_and(|start| start.contains('='));
            default.is_empty() && !starts_another
        }
        None => piece.starts_with(":=") || piece.starts_with('='),
    }
}

/// Splits at blanks that are outside quotes, `${}` and `$()`.
fn split_at_free_blanks(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let mut quote = None;
    let is_free_blank = move |letter: char| {
        match (letter, quote) {
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            ('{' | '(', None) => depth += 1,
            ('}' | ')', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter.is_whitespace() && depth == 0 && quote.is_none()
    };
    text.split(is_free_blank).filter(|piece| !piece.is_empty())
}
