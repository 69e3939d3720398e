//! Properties and macros by name. A macro's body sees the names of its caller.

use std::collections::HashMap;
use std::rc::Rc;

use super::Expander;
use super::parameters::Macro;
use super::value::Value;
use crate::Result;
use crate::error::bail;
use crate::formats::text::xml::Element;

#[derive(Clone)]
pub enum Symbol {
    Value(Value),
    /// Properties may be defined in any order, so one is worked out when it is first used.
    Pending(Rc<str>),
    InProgress,
    Block(Rc<[Element]>),
}

#[derive(Default)]
pub struct Scope {
    pub parent: Option<usize>,
    /// Inside `$(eval)`, where `arg()` gives numbers for text that spells them.
    pub is_eval: bool,
    /// For an include with `ns`.
    pub is_namespace: bool,
    pub symbols: HashMap<String, Symbol>,
    pub macros: HashMap<String, Rc<Macro>>,
}

impl Expander<'_> {
    pub(super) fn new_scope(&mut self, parent: usize) -> usize {
        self.scopes.push(Scope { parent: Some(parent), ..Scope::default() });
        self.scopes.len() - 1
    }

    /// From `scope` outward.
    pub(super) fn scopes_from(&self, scope: usize) -> impl Iterator<Item = (usize, &Scope)> {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent).map(|index| (index, &self.scopes[index]))
    }

    /// What `scope="parent"` means. From a macro, it passes over the namespaces that the macro lives in.
    pub(super) fn caller_scope(&self, scope: usize) -> Option<usize> {
        let mut outer = self.scopes_from(scope).skip(1);
        let found = outer.find(|(_, outer)| self.scopes[scope].is_namespace || !outer.is_namespace);
        found.map(|(index, _)| index)
    }

    pub(super) fn lookup(&self, name: &str, scope: usize) -> Option<(usize, Symbol)> {
        self.scopes_from(scope).find_map(|(index, scope)| Some((index, scope.symbols.get(name)?.clone())))
    }

    pub(super) fn property(&mut self, name: &str, scope: usize) -> Result<Option<Value>> {
        match self.lookup(name, scope) {
            None => Ok(None),
            Some((_, Symbol::Value(value))) => Ok(Some(value)),
            Some((_, Symbol::Block(_))) => bail!("`{name}` is a block, which only <xacro:insert_block> can use"),
            Some((_, Symbol::InProgress)) => {
                bail!("property `{name}` is defined by itself, which would recurse without end")
            }
            Some((owner, Symbol::Pending(text))) => {
                self.scopes[owner].symbols.insert(name.to_owned(), Symbol::InProgress);
                let value = self.substitute(&text, owner)?.into_literal();
                self.scopes[owner].symbols.insert(name.to_owned(), Symbol::Value(value.clone()));
                Ok(Some(value))
            }
        }
    }
}
