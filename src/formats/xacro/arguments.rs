//! The `name:=value` arguments: those that the user gave, and those that the files take.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Argument;
use crate::formats::text::xml::Element;

#[derive(Default)]
pub struct Arguments {
    given: BTreeMap<String, String>,
    /// What was given, and the defaults that the expansion has come to.
    values: BTreeMap<String, String>,
    /// In the order of the files, with those in branches that are not taken.
    known: Vec<Argument>,
    indices: HashMap<String, usize>,
    /// Those that were asked for and had no value.
    pub missing: BTreeSet<String>,
}

impl Arguments {
    pub fn new(given: &BTreeMap<String, String>) -> Self {
        Self { given: given.clone(), values: given.clone(), ..Self::default() }
    }

    /// Lists the arguments that a file declares or uses, with their defaults as they are written.
    pub fn learn_from(&mut self, root: &Element) {
        for element in root.descendants() {
            if element.name == "xacro:arg"
                && let Some(name) = element.get("name")
                && !name.contains('$')
            {
                let argument = self.entry(name);
                argument.default = argument.default.take().or(element.get("default").map(String::from));
            }
            for (_, value) in &element.attributes {
                let names = value.split("$(arg ").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.trim()));
                for name in names.filter(|name| !name.contains('$')) {
                    self.entry(name);
                }
            }
        }
    }

    fn entry(&mut self, name: &str) -> &mut Argument {
        let index = *self.indices.entry(name.to_owned()).or_insert(self.known.len());
        if index == self.known.len() {
            self.known.push(Argument { name: name.to_owned(), default: None, given: self.given.get(name).cloned() });
        }
        &mut self.known[index]
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// `default` is for an argument that has no value yet.
    pub fn declare(&mut self, name: &str, default: Option<String>) {
        let argument = self.entry(name);
        if let Some(default) = default {
            argument.default = Some(default.clone());
            self.values.insert(name.to_owned(), default);
        }
    }

    pub fn value(&mut self, name: &str) -> Option<String> {
        self.entry(name);
        if !self.has_value(name) {
            self.missing.insert(name.to_owned());
        }
        self.values.get(name).cloned()
    }

    /// The names and values of those that an expression mentions.
    pub fn mentioned_in(&mut self, expression: &str) -> Vec<(String, String)> {
        let words: BTreeSet<&str> = expression.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let names: Vec<&str> = words.into_iter().filter(|word| self.has_value(word)).collect();
        names.into_iter().filter_map(|name| Some((name.to_owned(), self.value(name)?))).collect()
    }

    /// Those that were given, and that no file knows of.
    pub fn unknown(&self) -> impl Iterator<Item = &String> {
        self.given.keys().filter(|name| !self.indices.contains_key(*name))
    }

    pub fn known(&self) -> &[Argument] {
        &self.known
    }
}
