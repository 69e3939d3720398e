//! Runs a pickle's opcodes into a list of values. A call is only recorded, as the name of a function and its arguments.

use std::collections::HashMap;

use super::array::{Bytes, Kind, element_count};
use super::objects::element_type;
use crate::error::bail;
use crate::{Error, Result, limits};

/// joblib puts a whole pickle inside another for an array of objects.
pub const DEEPEST_PICKLE: usize = 4;

/// A place in [`Pickle::values`]. Values hold these and not one another, so sharing and cycles cost nothing.
pub type Id = usize;

pub enum Value<'a> {
    None,
    Number(f64),
    Text(String),
    /// Python 2's text too.
    Bytes(Bytes<'a>),
    /// A tuple and a set too.
    List(Vec<Id>),
    /// Keys and values in turn.
    Dict(Vec<Id>),
    /// A class or a function, without its module.
    Name(String),
    Object(Box<Object<'a>>),
    /// Stands for data that is kept outside the pickle.
    Reference(Id),
}

/// What a call would have made.
pub struct Object<'a> {
    pub class: Id,
    pub arguments: Id,
    pub state: Option<Id>,
    /// What was appended to it or, as keys and values in turn, set in it.
    pub items: Vec<Id>,
    /// The elements that joblib writes into the stream after an array's description.
    pub elements: Option<Bytes<'a>>,
}

pub struct Pickle<'a> {
    pub values: Vec<Value<'a>>,
    pub root: Id,
    /// The bytes that it took.
    pub length: usize,
}

impl<'a> Pickle<'a> {
    /// The one at the start of `bytes`.
    pub fn parse(bytes: &Bytes<'a>) -> Result<Self> {
        let mut pickle = Self { values: Vec::new(), root: 0, length: 0 };
        let in_pickle = |error: Error, at: usize| Error {
            message: format!("the pickle is unreadable at byte {at}: {}", error.message),
            ..error
        };
        pickle.root = Machine::run(&mut pickle, bytes, 0).map_err(|error| in_pickle(error, pickle.length))?;
        Ok(pickle)
    }

    pub fn list(&self, id: Id) -> &[Id] {
        if let Value::List(items) = &self.values[id] { items } else { &[] }
    }

    pub fn text(&self, id: Id) -> Option<&str> {
        match &self.values[id] {
            Value::Text(text) | Value::Name(text) => Some(text),
            // A longer one is data, which would be slow to check again and again.
            Value::Bytes(bytes) if bytes.len() < 1 << 12 => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn size(&self, id: Id) -> Option<usize> {
        match self.values[id] {
            Value::Number(number) if number >= 0.0 => Some(number as usize),
            _ => None,
        }
    }

    pub fn sizes(&self, id: Id) -> Option<Vec<usize>> {
        const MOST_SIZES: usize = 64;
        self.list(id).iter().take(MOST_SIZES).map(|&side| self.size(side)).collect()
    }

    /// One of the first entries of a dict, which is where an object's few attributes are.
    pub fn attribute(&self, dict: Id, key: &str) -> Option<Id> {
        const MOST_ATTRIBUTES: usize = 64;
        let Value::Dict(entries) = &self.values[dict] else { return None };
        entries
            .chunks_exact(2)
            .take(MOST_ATTRIBUTES)
            .find(|entry| self.text(entry[0]) == Some(key))
            .map(|entry| entry[1])
    }
}

struct Machine<'p, 'a> {
    pickle: &'p mut Pickle<'a>,
    bytes: &'p Bytes<'a>,
    depth: usize,
    stack: Vec<Id>,
    /// Heights of the stack.
    marks: Vec<usize>,
    memo: HashMap<u64, Id>,
}

impl<'p, 'a> Machine<'p, 'a> {
    fn run(pickle: &'p mut Pickle<'a>, bytes: &'p Bytes<'a>, depth: usize) -> Result<Id> {
        let mut machine = Self { pickle, bytes, depth, stack: Vec::new(), marks: Vec::new(), memo: HashMap::new() };
        loop {
            let opcode = machine.unsigned(1)? as u8;
            if opcode == b'.' {
                return machine.pop();
            }
            machine.step(opcode)?;
            let held = [machine.pickle.values.len(), machine.stack.len(), machine.marks.len(), machine.memo.len()];
            limits::check_pickled_values(held.into_iter().max().unwrap_or(0))?;
        }
    }

    /// The comments have the opcodes' names in Python's `pickletools`.
    fn step(&mut self, opcode: u8) -> Result<()> {
        match opcode {
            0x80 => _ = self.take(1)?,                      // PROTO
            0x95 => _ = self.take(8)?,                      // FRAME
            0x98 => {}                                      // READONLY_BUFFER
            b'(' => self.marks.push(self.stack.len()),      // MARK
            b'0' => _ = self.pop()?,                        // POP
            b'1' => _ = self.pop_to_mark()?,                // POP_MARK
            b'2' => self.stack.push(self.top()?),           // DUP
            b'p' | b'q' | b'r' | 0x94 => self.put(opcode)?, // PUT, BINPUT, LONG_BINPUT, MEMOIZE
            b'g' | b'h' | b'j' => self.get(opcode)?,        // GET, BINGET, LONG_BINGET
            b'a' => self.add_items(Some(1))?,               // APPEND
            b's' => self.add_items(Some(2))?,               // SETITEM
            b'e' | b'u' | 0x90 => self.add_items(None)?,    // APPENDS, SETITEMS, ADDITEMS
            b'b' => self.build()?,                          // BUILD
            _ => {
                let value = self.value(opcode)?;
                self.stack.push(self.pickle.values.len());
                self.pickle.values.push(value);
            }
        }
        Ok(())
    }

    fn value(&mut self, opcode: u8) -> Result<Value<'a>> {
        let text = |bytes: Bytes| Value::Text(String::from_utf8_lossy(&bytes).into());
        Ok(match opcode {
            b'N' => Value::None,
            0x88 => Value::Number(1.0),                                            // NEWTRUE
            0x89 => Value::Number(0.0),                                            // NEWFALSE
            b'K' => Value::Number(self.unsigned(1)? as f64),                       // BININT1
            b'M' => Value::Number(self.unsigned(2)? as f64),                       // BININT2
            b'J' => Value::Number((self.unsigned(4)? as i32).into()),              // BININT
            0x8a => Value::Number(long_integer(&self.counted(1)?)),                // LONG1
            0x8b => Value::Number(long_integer(&self.counted(4)?)),                // LONG4
            b'G' => Value::Number(f64::from_bits(self.unsigned(8)?.swap_bytes())), // BINFLOAT
            b'I' | b'L' | b'F' => Value::Number(self.number_on_line()?),           // INT, LONG, FLOAT
            0x8c => text(self.counted(1)?),                                        // SHORT_BINUNICODE
            b'X' => text(self.counted(4)?),                                        // BINUNICODE
            0x8d => text(self.counted(8)?),                                        // BINUNICODE8
            b'V' => Value::Text(unescaped(&self.line()?, false)),                  // UNICODE
            b'C' | b'U' => Value::Bytes(self.counted(1)?),                         // SHORT_BINBYTES, SHORT_BINSTRING
            b'B' | b'T' => Value::Bytes(self.counted(4)?),                         // BINBYTES, BINSTRING
            0x8e | 0x96 => Value::Bytes(self.counted(8)?),                         // BINBYTES8, BYTEARRAY8
            b'S' => Value::Bytes(quoted_bytes(&self.line()?)),                     // STRING
            b')' | b']' | 0x8f => Value::List(Vec::new()),                         // EMPTY_TUPLE, EMPTY_LIST, EMPTY_SET
            0x85..=0x87 => Value::List(self.pop_many((opcode - 0x84).into())?),    // TUPLE1, TUPLE2, TUPLE3
            b't' | b'l' | 0x91 => Value::List(self.pop_to_mark()?),                // TUPLE, LIST, FROZENSET
            b'}' => Value::Dict(Vec::new()),                                       // EMPTY_DICT
            b'd' => Value::Dict(self.pop_to_mark()?),                              // DICT
            b'c' | 0x93 => self.name(opcode)?,                                     // GLOBAL, STACK_GLOBAL
            b'R' | 0x81 => self.object(2)?,                                        // REDUCE, NEWOBJ
            0x92 => self.object(3)?,                                               // NEWOBJ_EX
            b'Q' => Value::Reference(self.pop()?),                                 // BINPERSID
            _ if self.pickle.length == 1 => bail!("it does not start as a pickle or a NumPy file does"),
            _ => bail!("the opcode {opcode:#04x} is not one that holds data"),
        })
    }

    fn take(&mut self, length: usize) -> Result<Bytes<'a>> {
        let bytes = self.bytes.part(self.pickle.length, length)?;
        self.pickle.length += length;
        Ok(bytes)
    }

    fn unsigned(&mut self, length: usize) -> Result<u64> {
        Ok(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Bytes that follow their number, which takes `length` bytes.
    fn counted(&mut self, length: usize) -> Result<Bytes<'a>> {
        let count = self.unsigned(length)?;
        self.take(count.try_into().unwrap_or(usize::MAX))
    }

    fn line(&mut self) -> Result<Bytes<'a>> {
        let rest = &self.bytes[self.pickle.length..];
        let line = self.take(memchr::memchr(b'\n', rest).unwrap_or(rest.len()))?;
        self.take(1)?;
        Ok(line)
    }

    fn number_on_line(&mut self) -> Result<f64> {
        let number = String::from_utf8_lossy(&self.line()?).trim().trim_end_matches('L').parse();
        number.map_err(|_| Error::new("a number is expected"))
    }

    fn top(&self) -> Result<Id> {
        self.stack.last().copied().ok_or_else(|| Error::new("the stack is empty"))
    }

    fn pop(&mut self) -> Result<Id> {
        Ok(self.pop_many(1)?[0])
    }

    fn pop_many(&mut self, count: usize) -> Result<Vec<Id>> {
        let Some(rest) = self.stack.len().checked_sub(count) else { bail!("the stack is empty") };
        Ok(self.stack.split_off(rest))
    }

    fn pop_to_mark(&mut self) -> Result<Vec<Id>> {
        match self.marks.pop() {
            Some(mark) if mark <= self.stack.len() => Ok(self.stack.split_off(mark)),
            _ => bail!("a mark is missing"),
        }
    }

    fn memo_key(&mut self, opcode: u8) -> Result<u64> {
        match opcode {
            b'p' | b'g' => Ok(self.number_on_line()? as u64),
            b'q' | b'h' => self.unsigned(1),
            b'r' | b'j' => self.unsigned(4),
            _ => Ok(self.memo.len() as u64),
        }
    }

    fn put(&mut self, opcode: u8) -> Result<()> {
        let key = self.memo_key(opcode)?;
        self.memo.insert(key, self.top()?);
        Ok(())
    }

    fn get(&mut self, opcode: u8) -> Result<()> {
        let key = self.memo_key(opcode)?;
        let Some(&id) = self.memo.get(&key) else { bail!("it refers to a value that it has not stored") };
        self.stack.push(id);
        Ok(())
    }

    /// With no count, they go back to the last mark.
    fn add_items(&mut self, count: Option<usize>) -> Result<()> {
        let added = if let Some(count) = count { self.pop_many(count)? } else { self.pop_to_mark()? };
        let container = self.top()?;
        let items = match &mut self.pickle.values[container] {
            Value::List(items) | Value::Dict(items) => items,
            Value::Object(object) => &mut object.items,
            _ => bail!("it adds to something that is no container"),
        };
        items.extend(added);
        limits::check_pickled_values(items.len())
    }

    fn name(&mut self, opcode: u8) -> Result<Value<'a>> {
        const LONGEST_NAME: usize = 100;
        let name = if opcode == b'c' {
            self.line()?;
            String::from_utf8_lossy(&self.line()?).into_owned()
        } else {
            let module_and_name = self.pop_many(2)?;
            self.pickle.text(module_and_name[1]).unwrap_or_default().chars().take(LONGEST_NAME).collect()
        };
        Ok(Value::Name(name))
    }

    fn object(&mut self, operands: usize) -> Result<Value<'a>> {
        let operands = self.pop_many(operands)?;
        let object =
            Object { class: operands[0], arguments: operands[1], state: None, items: Vec::new(), elements: None };
        Ok(Value::Object(object.into()))
    }

    fn build(&mut self) -> Result<()> {
        let mut state = self.pop()?;
        let id = self.top()?;
        let Value::Object(object) = &self.pickle.values[id] else {
            bail!("it sets the state of something that has none")
        };
        let mut elements = None;
        if self.pickle.text(object.class) == Some("NumpyArrayWrapper") {
            elements = self.joblib_elements(state)?;
            if elements.is_none() {
                if self.depth == DEEPEST_PICKLE {
                    bail!(kind: PastLimit, "pickles lie more than {DEEPEST_PICKLE} deep in one another");
                }
                state = Machine::run(self.pickle, self.bytes, self.depth + 1)?;
            }
        }
        if let Value::Object(object) = &mut self.pickle.values[id] {
            object.state = Some(state);
            object.elements = elements;
        }
        Ok(())
    }

    /// Nothing for an array of objects, which follows as a pickle of its own.
    fn joblib_elements(&mut self, state: Id) -> Result<Option<Bytes<'a>>> {
        let pickle = &*self.pickle;
        let element = pickle.attribute(state, "dtype").and_then(|dtype| element_type(pickle, dtype));
        let shape = pickle.attribute(state, "shape").and_then(|shape| pickle.sizes(shape));
        let (Some(element), Some(shape)) = (element, shape) else { bail!("joblib's array has no type or no shape") };
        if element.kind == Kind::Object {
            return Ok(None);
        }
        if pickle.attribute(state, "numpy_array_alignment_bytes").and_then(|bytes| pickle.size(bytes)).is_some() {
            self.counted(1)?;
        }
        self.take(element_count(&shape)?.saturating_mul(element.bytes)).map(Some)
    }
}

/// Two's complement, with the least byte first.
fn long_integer(bytes: &[u8]) -> f64 {
    let Some((&highest, rest)) = bytes.split_last() else { return 0.0 };
    rest.iter().rev().fold((highest as i8).into(), |number, &byte| 256.0 * number + f64::from(byte))
}

fn quoted_bytes<'a>(line: &[u8]) -> Bytes<'a> {
    let inside = line.get(1..line.len().saturating_sub(1)).unwrap_or_default();
    Bytes::owned(unescaped(inside, true).chars().map(|letter| letter as u8).collect())
}

/// Latin-1 with Python's escapes. Unicode text has only `\u` and `\U`, and a `repr` has the others.
fn unescaped(mut bytes: &[u8], is_repr: bool) -> String {
    let mut text = String::new();
    while let Some((&first, rest)) = bytes.split_first() {
        let hex = |digits: usize| {
            let code = u32::from_str_radix(str::from_utf8(rest.get(1..=digits)?).ok()?, 16).ok()?;
            Some((char::from_u32(code)?, digits + 2))
        };
        let escape = match (first, rest.first(), is_repr) {
            (b'\\', Some(b'u'), false) => hex(4),
            (b'\\', Some(b'U'), false) => hex(8),
            (b'\\', Some(b'x'), true) => hex(2),
            (b'\\', Some(b'n'), true) => Some(('\n', 2)),
            (b'\\', Some(b'r'), true) => Some(('\r', 2)),
            (b'\\', Some(b't'), true) => Some(('\t', 2)),
            (b'\\', Some(&other), true) => Some((other.into(), 2)),
            _ => None,
        };
        let (letter, length) = escape.unwrap_or((first.into(), 1));
        text.push(letter);
        bytes = &bytes[length..];
    }
    text
}
