//! Numbers as spreadsheets write them. `1,000` is one or a thousand, and only the rest of the table can tell.

use std::borrow::Cow;

use crate::words::clipped;

/// What the table's cells show to be its decimal mark.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    has_decimal_point: bool,
    has_decimal_comma: bool,
    /// Programs put semicolons between cells where the comma is the decimal mark.
    has_semicolons: bool,
}

pub enum Cell {
    Number(f64),
    Empty,
    NotANumber,
}

impl Notation {
    pub fn new(delimiter: u8) -> Self {
        Self { has_semicolons: delimiter == b';', ..Self::default() }
    }

    /// Takes a mark that cannot be between thousands to be the decimal mark, and a repeated one to be the other.
    pub fn learn_from(&mut self, cell: &str) {
        let Some(last) = cell.rfind(['.', ',']) else { return };
        let is_point = cell[last..].starts_with('.');
        let mark = if is_point { '.' } else { ',' };
        if !is_grouped(cell, mark) {
            self.has_decimal_point |= is_point;
            self.has_decimal_comma |= !is_point;
        } else if cell.matches(mark).count() > 1 {
            self.has_decimal_point |= !is_point;
            self.has_decimal_comma |= is_point;
        }
    }

    /// The value of a cell. An error is only the cause, for the caller to say where.
    pub fn read(self, cell: &str) -> Result<Cell, String> {
        if cell.is_empty() {
            return Ok(Cell::Empty);
        }
        if cell.trim_start_matches('-').eq_ignore_ascii_case("nan") {
            return Ok(Cell::NotANumber);
        }
        let mut plain = if cell.is_ascii() { Cow::from(cell) } else { cell.replace('−', "-").into() };
        let decimal = self.decimal_mark(&plain).ok_or_else(|| {
            format!(
                "the comma in `{}` could mark decimals or thousands; write it with a point, or with no comma",
                clipped(cell)
            )
        })?;
        let group = if decimal == ',' { '.' } else { ',' };
        let whole = plain.split(decimal).next().unwrap_or_default();
        if let Some(group) = [group, ' ', '\u{a0}', '\u{202f}', '\''].into_iter().find(|&mark| is_grouped(whole, mark))
        {
            plain = (whole.replace(group, "") + &plain[whole.len()..]).into();
        }
        if decimal == ',' {
            plain = plain.replace(',', ".").into();
        }
        let parsed = plain.parse().ok().filter(|value: &f64| value.is_finite());
        parsed.map(Cell::Number).ok_or_else(|| format!("`{}` is not a finite number", clipped(cell)))
    }

    /// True if the one mark in `cell` could be between thousands, and nothing but the table's semicolons says that it
    /// is not.
    pub fn is_in_doubt(self, cell: &str) -> bool {
        let has_one_group = |mark: char| is_grouped(cell, mark) && cell.matches(mark).count() == 1;
        self.has_semicolons
            && !(self.has_decimal_point || self.has_decimal_comma)
            && (has_one_group('.') || has_one_group(','))
    }

    /// Nothing if it cannot be told.
    fn decimal_mark(self, cell: &str) -> Option<char> {
        let mut own = Self::default();
        own.learn_from(cell);
        let evidence = if own.has_decimal_point || own.has_decimal_comma { own } else { self };
        match (evidence.has_decimal_point, evidence.has_decimal_comma) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ if !cell.contains(',') => Some('.'),
            (false, false) if self.has_semicolons => Some(','),
            _ => None,
        }
    }
}

/// True if `mark` could part thousands: up to three digits with no leading zero, and then groups of three.
fn is_grouped(number: &str, mark: char) -> bool {
    let Some((first, rest)) = number.trim_start_matches(['-', '+', '−']).split_once(mark) else { return false };
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
}
