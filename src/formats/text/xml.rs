//! A lenient XML tree. Real robot files have unbound prefixes, odd declarations and repeated attributes.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use quick_xml::events::{BytesStart, Event};

use crate::{Error, Result};

/// Dropping a tree recurses over its elements, and no real file comes near this.
const MAX_DEPTH: usize = 200;

#[derive(Debug)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::at(&self.text, offset, message).in_file(&self.path)
    }
}

#[derive(Debug, Clone)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    /// Shared, so that a copy of an element is cheap.
    pub children: Rc<[Element]>,
    pub text: String,
    /// How much of its parent's text comes before it.
    pub text_before: usize,
    pub document: Rc<Document>,
    pub offset: usize,
}

impl Element {
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.document.error_at(self.offset, message)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn need(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| self.error(format!("<{}> needs the attribute `{name}`", self.name)))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first element at a path of names, such as `geometry/mesh`.
    pub fn child(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| element.children.iter().find(|child| child.name == name))
    }

    /// This element and all within it, in the order of the file.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let element = pending.pop()?;
            pending.extend(element.children.iter().rev());
            Some(element)
        })
    }

    pub fn has_contents(&self) -> bool {
        !self.text.trim().is_empty() || !self.children.is_empty()
    }
}

/// What the XML declaration says, unless that is Unicode, which needs no declaration to be told.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let start = &bytes[..memchr::memchr(b'>', bytes)? + 1];
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(start.trim_ascii_start()).read_event() else {
        return None;
    };
    let encoding = encoding_rs::Encoding::for_label_no_replacement(declaration.encoding()?.ok()?.as_bytes())?;
    if encoding.name().starts_with("UTF") { None } else { Some(encoding) }
}

/// The name of the top element, without reading the rest.
pub fn root_name(text: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.name().0.to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub fn parse(path: &Path, text: String) -> Result<Element> {
    let document = Rc::new(Document { path: path.to_owned(), text });
    let damaged = |offset: usize, cause: String| document.error_at(offset, format!("the XML is damaged: {cause}"));
    let mut reader = quick_xml::Reader::from_str(&document.text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let no_children: Rc<[Element]> = Rc::from([]);
    // The elements that are not closed yet, each with its children so far.
    let mut open: Vec<(Element, Vec<Element>)> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| damaged(reader.error_position() as usize, error.to_string()))? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(document.error_at(offset, "elements are nested past the limit of 200 deep"));
            }
            Event::Start(tag) => {
                let element = Element {
                    name: tag.name().0.to_owned(),
                    attributes: attributes(&tag).map_err(|cause| damaged(offset, cause))?,
                    children: no_children.clone(),
                    text: String::new(),
                    text_before: open.last().map_or(0, |(parent, _)| parent.text.len()),
                    document: document.clone(),
                    offset,
                };
                open.push((element, Vec::new()));
            }
            Event::End(_) => {
                let Some((mut element, children)) = open.pop() else {
                    return Err(document.error_at(offset, "this closes nothing"));
                };
                if !children.is_empty() {
                    element.children = children.into();
                }
                match open.last_mut() {
                    Some((_, siblings)) => siblings.push(element),
                    None => return Ok(element),
                }
            }
            Event::Eof => {
                return Err(match open.last() {
                    Some((last, _)) => last.error(format!("the file ends before this <{}> is closed", last.name)),
                    None => Error::new("there is no XML in the file").in_file(path),
                });
            }
            Event::Text(text) => add_text(&mut open, &text.into_inner()),
            Event::CData(text) => add_text(&mut open, &text.into_inner()),
            Event::GeneralRef(entity) => add_text(&mut open, &unescaped(&format!("&{};", entity.into_inner()))),
            _ => {}
        }
    }
}

/// Blanks before an element's first real text are left out.
fn add_text(open: &mut [(Element, Vec<Element>)], text: &str) {
    if let Some((element, _)) = open.last_mut()
        && (!element.text.is_empty() || !text.trim().is_empty())
    {
        element.text.push_str(text);
    }
}

/// Only XML's own entities are replaced, so a file can neither name another nor swell through its own.
fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).unwrap_or(text.into()).into_owned()
}

fn attributes(tag: &BytesStart) -> std::result::Result<Vec<(String, String)>, String> {
    let mut pairs = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        pairs.push((attribute.key.0.to_owned(), unescaped(&attribute.value)));
    }
    Ok(pairs)
}
