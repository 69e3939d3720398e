//! Defining and calling macros.

use std::rc::Rc;

use super::Expander;
use super::parameters::{Macro, Parameter, ParameterKind};
use super::scope::Symbol;
use super::value::Value;
use super::walk::{Call, Frame, Purpose};
use crate::error::bail;
use crate::formats::text::xml::Element;
use crate::rig::NoteKind;
use crate::{Error, Result, words};

impl Expander<'_> {
    pub(super) fn define_macro(&mut self, element: &Element, scope: usize) -> Result<()> {
        self.spend(element.descendants().count())?;
        let name = element.need("name")?.trim_start_matches("xacro:");
        self.scopes[scope].macros.insert(name.to_owned(), Rc::new(Macro::new(element)));
        Ok(())
    }

    /// The macro, and the scope that its body looks in after its own.
    fn find_macro(&mut self, name: &str, caller: usize) -> Result<(Rc<Macro>, usize)> {
        let mut scope = caller;
        let mut rest = name;
        loop {
            if let Some(found) = self.scopes_from(scope).find_map(|(_, scope)| scope.macros.get(rest)) {
                return Ok((found.clone(), scope));
            }
            if let Some((namespace, inner)) = rest.split_once('.')
                && !inner.is_empty()
                && let Some((_, Symbol::Value(Value::Namespace(found)))) = self.lookup(namespace, scope)
            {
                scope = found;
                rest = inner;
                continue;
            }
            let mut known: Vec<&str> =
                self.scopes_from(scope).flat_map(|(_, scope)| scope.macros.keys().map(String::as_str)).collect();
            known.sort_unstable();
            return Err(Error::new(words::unknown("macro", name, known)));
        }
    }

    /// Checks a call, and gives the frame that expands the blocks inside it.
    pub(super) fn start_call(&mut self, name: String, element: &Element, caller: usize) -> Result<Frame> {
        let (definition, home) = self.find_macro(&name, caller)?;
        let known = definition.parameters.iter().map(|parameter| parameter.name.as_str());
        for (key, _) in &element.attributes {
            let is_syntax = key.starts_with("xmlns") || (key == "macro" && element.name == "xacro:call");
            if !is_syntax && !known.clone().any(|known| known == key) {
                bail!("macro `{name}` has an {}", words::unknown("parameter", key, known));
            }
        }
        let call = Call { name, element: element.clone(), definition, home };
        Ok(Frame::inside(element, caller, Purpose::Blocks(call)))
    }

    /// The scope for a macro's body, which has a value for each parameter.
    pub(super) fn bind_parameters(&mut self, call: &Call, blocks: Vec<Element>, caller: usize) -> Result<usize> {
        let scope = self.new_scope(call.home);
        let mut blocks = blocks.into_iter();
        for parameter in &call.definition.parameters {
            let symbol = if parameter.kind == ParameterKind::Value {
                Symbol::Value(self.value_of(parameter, call, caller)?)
            } else {
                let Some(block) = blocks.next() else {
                    bail!("macro `{}` needs a block for `{}`", call.name, parameter.name)
                };
                Symbol::Block(if parameter.kind == ParameterKind::Element { [block].into() } else { block.children })
            };
            self.scopes[scope].symbols.insert(parameter.name.clone(), symbol);
        }
        if let Some(unused) = blocks.next() {
            let text = format!("Macro `{}` takes no more blocks, so these are left out", call.name);
            self.context.note_about(NoteKind::Numbers, text, &unused.name);
        }
        Ok(scope)
    }

    fn value_of(&mut self, parameter: &Parameter, call: &Call, caller: usize) -> Result<Value> {
        let given = call.element.get(&parameter.name);
        if given.is_none()
            && parameter.is_forwarded
            && let Some(value) = self.property(&parameter.name, caller)?
        {
            return Ok(value);
        }
        let Some(text) = given.or(parameter.default.as_deref()) else {
            bail!("macro `{}` needs the parameter `{}`", call.name, parameter.name)
        };
        Ok(self.substitute(text, caller)?.into_literal())
    }
}
