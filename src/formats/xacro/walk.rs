//! The walk over elements, macro bodies and includes. It keeps a stack of its own, since macros loop by calling
//! themselves, hundreds deep.

use std::rc::Rc;

use super::parameters::Macro;
use super::{BYTES_PER_WORK, Expander};
use crate::error::bail;
use crate::formats::text::xml::{Document, Element};
use crate::{Error, ErrorKind, Result};

/// Of elements, macro calls and includes together. Python's xacro gives up sooner.
const MAX_FRAMES: usize = 1000;

/// A run of elements and text that is being expanded.
pub struct Frame {
    purpose: Purpose,
    scope: usize,
    children: Rc<[Element]>,
    next_child: usize,
    /// What stands between the children, and the file that it is in.
    text: String,
    document: Rc<Document>,
    bytes_of_text_done: usize,
    expanded_text: String,
    /// Where its own elements start in the output.
    output_start: usize,
}

/// What becomes of a frame's output.
pub enum Purpose {
    /// It stays where it is, as that of a condition or a block does.
    InPlace,
    /// It is the contents of this plain element.
    Contents(Element),
    /// It is the blocks for a macro, whose body comes next.
    Blocks(Call),
    MacroBody,
    Include,
}

pub struct Call {
    pub name: String,
    pub element: Element,
    pub definition: Rc<Macro>,
    /// The scope that the macro's body looks in after its own.
    pub home: usize,
}

impl Frame {
    /// For all that is inside `parent`.
    pub fn inside(parent: &Element, scope: usize, purpose: Purpose) -> Self {
        Self { text: parent.text.clone(), ..Self::of(parent.children.clone(), &parent.document, scope, purpose) }
    }

    /// For elements with no text between them.
    pub fn of(children: Rc<[Element]>, document: &Rc<Document>, scope: usize, purpose: Purpose) -> Self {
        Self {
            purpose,
            scope,
            children,
            next_child: 0,
            text: String::new(),
            document: document.clone(),
            bytes_of_text_done: 0,
            expanded_text: String::new(),
            output_start: 0,
        }
    }
}

/// Where an element is written. An error with no place of its own gets that of the element whose frame it arose in.
struct Site {
    document: Rc<Document>,
    offset: usize,
}

impl Site {
    fn of(element: &Element) -> Self {
        Self { document: element.document.clone(), offset: element.offset }
    }
}

impl Expander<'_> {
    /// What `root` expands to.
    pub(super) fn walk(&mut self, root: &Element) -> Result<Vec<Element>> {
        let mut output = Vec::new();
        let mut stack = vec![(Frame::of([root.clone()].into(), &root.document, 0, Purpose::InPlace), Site::of(root))];
        while let Some((mut frame, site)) = stack.pop() {
            if let Err(error) = self.expand_text(&mut frame) {
                self.abandon(frame, &mut output);
                self.recover(error, &site)?;
                continue;
            }
            let children = frame.children.clone();
            let (next, next_site) = match children.get(frame.next_child) {
                Some(child) => {
                    let next = self.enter(child, frame.scope, stack.len());
                    frame.next_child += 1;
                    stack.push((frame, site));
                    (next, Site::of(child))
                }
                None => (self.leave(frame, &mut output), site),
            };
            match next {
                Ok(Some(frame)) => stack.push((Frame { output_start: output.len(), ..frame }, next_site)),
                Ok(None) => {}
                Err(error) => self.recover(error, &next_site)?,
            }
        }
        Ok(output)
    }

    /// Expands the text before the next child. Some expressions are there only for their effect, so the order matters.
    fn expand_text(&mut self, frame: &mut Frame) -> Result<()> {
        let end = match frame.children.get(frame.next_child) {
            Some(child) => child.text_before.min(frame.text.len()),
            None => frame.text.len(),
        };
        if end > frame.bytes_of_text_done {
            self.file.clone_from(&frame.document.path);
            frame.expanded_text += &self.text(&frame.text[frame.bytes_of_text_done..end], frame.scope)?;
            frame.bytes_of_text_done = end;
        }
        Ok(())
    }

    /// Starts on an element. Gives a frame if there is something inside it to expand.
    fn enter(&mut self, element: &Element, scope: usize, depth: usize) -> Result<Option<Frame>> {
        if self.file != element.document.path {
            self.file.clone_from(&element.document.path);
        }
        if depth == MAX_FRAMES {
            bail!(kind: PastLimit, "a macro recurses without end, or past the limit of 1,000 deep");
        }
        self.spend(1)?;
        match element.name.strip_prefix("xacro:") {
            Some(directive) => self.directive(directive, element, scope),
            None => self.plain(element, element.name.clone(), scope).map(Some),
        }
    }

    /// Ends a frame whose children are all done. Gives the frame that takes its place, if one does.
    fn leave(&mut self, frame: Frame, output: &mut Vec<Element>) -> Result<Option<Frame>> {
        match frame.purpose {
            Purpose::InPlace => {}
            Purpose::Contents(mut element) => {
                element.text = frame.expanded_text;
                set_children(&mut element, output.split_off(frame.output_start))?;
                output.push(element);
            }
            Purpose::Blocks(call) => {
                let scope = self.bind_parameters(&call, output.split_off(frame.output_start), frame.scope)?;
                return Ok(Some(Frame::inside(&call.definition.body, scope, Purpose::MacroBody)));
            }
            Purpose::MacroBody => {
                // A scope with later ones after it may be part of a namespace that lives on.
                if frame.scope + 1 == self.scopes.len() {
                    self.scopes.pop();
                }
            }
            Purpose::Include => {
                self.including.pop();
            }
        }
        Ok(None)
    }

    /// Ends a frame that has failed.
    fn abandon(&mut self, frame: Frame, output: &mut Vec<Element>) {
        match frame.purpose {
            Purpose::Contents(_) | Purpose::Blocks(_) => output.truncate(frame.output_start),
            Purpose::Include => {
                self.including.pop();
            }
            Purpose::InPlace | Purpose::MacroBody => {}
        }
    }

    /// Once an argument is missing, the walk goes on past errors, to find the other missing ones.
    fn recover(&mut self, mut error: Error, site: &Site) -> Result<()> {
        if error.place.is_none() {
            error = site.document.error_at(site.offset, error.summary()).of_kind(error.kind);
        }
        if self.arguments.missing.is_empty() || error.kind == ErrorKind::PastLimit {
            return Err(error);
        }
        // Placing an error takes a pass over its file.
        self.spend(site.offset / BYTES_PER_WORK)?;
        self.first_failure.get_or_insert(error);
        Ok(())
    }
}

/// An `<xacro:attribute>` among them becomes an attribute.
fn set_children(element: &mut Element, mut children: Vec<Element>) -> Result<()> {
    for added in children.extract_if(.., |child| child.name == "xacro:attribute") {
        element.attributes.insert(0, (added.need("name")?.to_owned(), added.need("value")?.to_owned()));
    }
    if !element.children.is_empty() {
        element.children = children.into();
    }
    Ok(())
}
