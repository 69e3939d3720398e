//! Parses Python expressions, by precedence climbing.

use super::value::Value;
use crate::Result;
use crate::error::bail;
use crate::words::clipped;

pub const TOO_DEEP: &str =
    "expressions and properties are nested past the limit of 128 levels, where a bracket counts as two";
const MAX_TOKENS: usize = 2000;

const SIGNS: [&str; 23] = [
    "**", "//", "==", "!=", "<=", ">=", "+", "-", "*", "/", "%", "<", ">", "(", ")", "[", "]", "{", "}", ",", ":", ".",
    "=",
];

pub enum Term<'a> {
    Constant(Value),
    Name(&'a str),
    List(Vec<Self>),
    Dict(Vec<(Self, Self)>),
    Unary(&'a str, Box<Self>),
    Binary(&'a str, Box<[Self; 2]>),
    /// `a < b <= c`
    Comparison(Box<Self>, Vec<(&'a str, Self)>),
    /// The condition, then the value if it holds and the value if not.
    Choice(Box<[Self; 3]>),
    Member(Box<Self>, &'a str),
    Index(Box<[Self; 2]>),
    Slice(Box<[Self; 4]>),
    /// Each argument with its keyword, if it has one.
    Call(Box<Self>, Vec<(Option<&'a str>, Self)>),
    /// `[item for name in source if condition]`, as the names and those three terms.
    Comprehension(Vec<&'a str>, Box<[Self; 3]>),
}

fn tokens(text: &str) -> Result<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let length = match token_length(rest) {
            Some(length) if tokens.len() < MAX_TOKENS => length,
            _ => bail!("the expression cannot be read from `{}`", clipped(rest)),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// Of the number, word, quoted text or sign that `text` starts with.
fn token_length(text: &str) -> Option<usize> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let first = text.chars().next()?;
    if text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit()) {
        fast_float2::parse_partial::<f64, _>(text).ok().map(|(_, length)| length)
    } else if is_word(first) {
        Some(text.find(|letter| !is_word(letter)).unwrap_or(text.len()))
    } else if first == '\'' || first == '"' {
        text[1..].find(first).map(|end| end + 2)
    } else {
        SIGNS.iter().find(|sign| text.starts_with(**sign)).map(|sign| sign.len())
    }
}

/// The parser recurses for each bracket, sign and condition within another, up to `most_nesting` deep.
pub fn parse(text: &str, most_nesting: usize) -> Result<Term<'_>> {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, nesting_left: most_nesting };
    let term = parser.choice()?;
    parser.expect("")?;
    Ok(term)
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    next: usize,
    nesting_left: usize,
}

// Precedences. A higher one binds more tightly.
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 7;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "or" => 1,
        "and" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "in" | "not" | "is" => COMPARISON,
        "+" | "-" => 5,
        "*" | "/" | "//" | "%" => 6,
        "**" => 8,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    /// Empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).copied().unwrap_or_default()
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.next += 1;
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.next += 1;
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        match self.take() {
            found if found == token => Ok(()),
            "" => bail!("the expression ends before its `{token}`"),
            found => bail!("`{}` is not expected here", clipped(found)),
        }
    }

    fn choice(&mut self) -> Result<Term<'a>> {
        let value = self.operation(0)?;
        if !self.eat("if") {
            return Ok(value);
        }
        let condition = self.operation(0)?;
        self.expect("else")?;
        Ok(Term::Choice([condition, value, self.nested(Self::choice)?].into()))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Term<'a>>) -> Result<Term<'a>> {
        if self.nesting_left == 0 {
            bail!(kind: PastLimit, "{TOO_DEEP}");
        }
        self.nesting_left -= 1;
        let term = parse(self);
        self.nesting_left += 1;
        term
    }

    /// Takes operators that bind more tightly than `above`.
    fn operation(&mut self, above: u8) -> Result<Term<'a>> {
        self.nested(|parser| parser.operators(above))
    }

    fn operators(&mut self, above: u8) -> Result<Term<'a>> {
        let mut left = match self.peek() {
            "not" => Term::Unary(self.take(), self.operation(NOT)?.into()),
            "-" | "+" => Term::Unary(self.take(), self.operation(SIGN)?.into()),
            _ => self.postfix()?,
        };
        while let Some(level) = precedence(self.peek()).filter(|&level| level > above) {
            if level != COMPARISON {
                let operator = self.take();
                left =
                    Term::Binary(operator, [left, self.operation(if operator == "**" { SIGN } else { level })?].into());
                continue;
            }
            let mut rest = Vec::new();
            while precedence(self.peek()) == Some(COMPARISON) {
                let operator = match self.take() {
                    "not" => {
                        self.expect("in")?;
                        "not in"
                    }
                    "is" if self.eat("not") => "!=",
                    "is" => "==",
                    other => other,
                };
                rest.push((operator, self.operation(COMPARISON)?));
            }
            left = Term::Comparison(left.into(), rest);
        }
        Ok(left)
    }

    fn postfix(&mut self) -> Result<Term<'a>> {
        let mut term = self.atom()?;
        loop {
            term = if self.eat(".") {
                Term::Member(term.into(), self.take())
            } else if self.eat("(") {
                Term::Call(term.into(), self.sequence(")", Self::argument)?)
            } else if self.eat("[") {
                let from = self.optional_end()?;
                let indexed = if self.eat(":") {
                    let to = self.optional_end()?;
                    let step = if self.eat(":") { self.optional_end()? } else { Term::Constant(Value::None) };
                    Term::Slice([term, from, to, step].into())
                } else {
                    Term::Index([term, from].into())
                };
                self.expect("]")?;
                indexed
            } else {
                return Ok(term);
            };
        }
    }

    fn optional_end(&mut self) -> Result<Term<'a>> {
        if matches!(self.peek(), ":" | "]") { Ok(Term::Constant(Value::None)) } else { self.choice() }
    }

    fn argument(&mut self) -> Result<(Option<&'a str>, Term<'a>)> {
        let mut keyword = None;
        if self.tokens.get(self.next + 1) == Some(&"=") {
            keyword = Some(self.take());
            self.expect("=")?;
        }
        Ok((keyword, self.item()?))
    }

    fn entry(&mut self) -> Result<(Term<'a>, Term<'a>)> {
        let key = self.choice()?;
        self.expect(":")?;
        Ok((key, self.choice()?))
    }

    /// A term, which may go on as a comprehension.
    fn item(&mut self) -> Result<Term<'a>> {
        let item = self.choice()?;
        if !self.eat("for") {
            return Ok(item);
        }
        let names = if self.eat("(") {
            let names = self.sequence(")", |parser| Ok(parser.take()))?;
            self.expect("in")?;
            names
        } else {
            self.sequence("in", |parser| Ok(parser.take()))?
        };
        let source = self.operation(0)?;
        let condition = if self.eat("if") { self.operation(0)? } else { Term::Constant(Value::Bool(true)) };
        Ok(Term::Comprehension(names, [item, source, condition].into()))
    }

    fn sequence<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn atom(&mut self) -> Result<Term<'a>> {
        let token = self.take();
        Ok(match token.chars().next() {
            Some(open @ ('(' | '[')) => {
                let mut items = self.sequence(if open == '(' { ")" } else { "]" }, Self::item)?;
                let is_grouping = open == '(' && self.tokens[self.next - 2] != ",";
                match items[..] {
                    [Term::Comprehension(..)] => items.remove(0),
                    [_] if is_grouping => items.remove(0),
                    _ => Term::List(items),
                }
            }
            Some('{') => Term::Dict(self.sequence("}", Self::entry)?),
            Some('\'' | '"') => Term::Constant(Value::text(&token[1..token.len() - 1])),
            Some('0'..='9' | '.') if token != "." => Term::Constant(Value::text(token).into_literal()),
            Some(first) if first.is_alphabetic() || first == '_' => Term::Name(token),
            Some(_) => bail!("`{token}` is not expected here"),
            None => bail!("the expression ends too soon"),
        })
    }
}
