//! Words and numbers in line-based text formats.

use glam::DVec3;

use crate::{Error, Result, words};

#[derive(Debug, Clone, Copy)]
pub struct Scanner<'a> {
    /// The whole file, for errors.
    pub text: &'a str,
    pub offset: usize,
    pub end: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, end: text.len() }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.offset, message)
    }

    /// An error that quotes the next word.
    pub fn expected(mut self, what: &str) -> Error {
        self.skip_blanks();
        match self.peek() {
            "" if self.end < self.text.len() => self.error(format!("expected {what}, but the line ends")),
            "" => self.error(format!("expected {what}, but the file ends")),
            word => self.error(format!("expected {what}, but found `{}`", words::clipped(word))),
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..self.end]
    }

    /// Control characters count as blank: old files end in Ctrl+Z, and cut ones in zeros.
    #[inline]
    pub fn skip_blanks(&mut self) {
        let bytes = &self.text.as_bytes()[..self.end];
        while bytes.get(self.offset).is_some_and(|&byte| byte <= b' ') {
            self.offset += 1;
        }
    }

    pub fn at_end(&mut self) -> bool {
        self.skip_blanks();
        self.offset == self.end
    }

    /// The next run of text up to a blank or a brace, or one brace. Empty at the end.
    pub fn word(&mut self) -> &'a str {
        self.skip_blanks();
        let rest = self.rest();
        let length = rest.bytes().position(|byte| byte <= b' ' || byte == b'{' || byte == b'}');
        let length = length.map_or(rest.len(), |length| length.max(1));
        self.offset += length;
        &rest[..length]
    }

    pub fn peek(mut self) -> &'a str {
        self.word()
    }

    /// Steps over `keyword`, in any letter case, if it comes next.
    pub fn eat(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        let found = self.rest().get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword));
        if found {
            self.offset += keyword.len();
        }
        found
    }

    /// Takes the rest of the current line.
    pub fn line(&mut self) -> Self {
        let length = memchr::memchr2(b'\n', b'\r', self.rest().as_bytes());
        let line = Self { end: length.map_or(self.end, |length| self.offset + length), ..*self };
        self.offset = line.end;
        line
    }

    /// The lines that still have a word once what follows a `#` is taken off.
    pub fn lines_without_comments(self) -> impl Iterator<Item = Self> {
        self.lines().map(Self::without_comment).filter(|line| !line.peek().is_empty())
    }

    fn without_comment(self) -> Self {
        Self { end: self.rest().find('#').map_or(self.end, |hash| self.offset + hash), ..self }
    }

    /// The lines that are not blank, each from its first word.
    pub fn lines(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || if self.at_end() { None } else { Some(self.line()) })
    }

    /// The next word, if it is a finite number. A minus sign ends a number too: fixed-width columns run together.
    #[inline]
    pub fn number(&mut self) -> Option<f64> {
        self.skip_blanks();
        let bytes = &self.text.as_bytes()[self.offset..self.end];
        let (value, length) = match fast_float2::parse_partial::<f64, _>(bytes).ok()? {
            (_, length) if bytes.get(length) == Some(&b',') => with_decimal_comma(bytes, length)?,
            parsed => parsed,
        };
        let ends = bytes.get(length).is_none_or(|&next| next <= b' ' || next == b'-' || next == b'}');
        if ends && value.abs() <= f64::from(f32::MAX) {
            self.offset += length;
            Some(value)
        } else {
            None
        }
    }

    /// The next number, or an error that says `what` was expected.
    pub fn need_number(&mut self, what: &str) -> Result<f64> {
        self.number().ok_or_else(|| self.expected(what))
    }

    pub fn need_vector(&mut self, what: &str) -> Result<DVec3> {
        Ok(DVec3::new(self.need_number(what)?, self.need_number(what)?, self.need_number(what)?))
    }

    /// The next number, or NaN for any of the ways in which programs print that.
    #[inline]
    pub fn number_or_nan(&mut self) -> Option<f64> {
        self.number().or_else(|| self.nan())
    }

    #[cold]
    fn nan(&mut self) -> Option<f64> {
        let word = self.peek().trim_start_matches(['-', '+']).to_ascii_lowercase();
        if !["nan", "nan(ind)", "nan(snan)", "1.#qnan", "1.#snan", "1.#ind"].contains(&word.trim_end_matches('0')) {
            return None;
        }
        self.word();
        Some(f64::NAN)
    }
}

/// Exporters that use the system's locale write `1,5`.
#[cold]
fn with_decimal_comma(bytes: &[u8], comma: usize) -> Option<(f64, usize)> {
    const MOST_BYTES_FROM_COMMA: usize = 32;
    let mut copy = bytes[..bytes.len().min(comma + MOST_BYTES_FROM_COMMA)].to_vec();
    copy[comma] = b'.';
    let (value, length) = fast_float2::parse_partial(&copy).ok()?;
    let has_decimals = length > comma + 1;
    if has_decimals { Some((value, length)) } else { None }
}
