//! An export stays within what skelview itself could read.

use std::io::{self, Write};

use crate::Result;
use crate::error::bail;
use crate::limits::{FILE_LIMIT_IN_WORDS, MAX_FILE_BYTES};

const RECENT_ROWS: usize = 8;
/// Later rows may be a little shorter than the recent ones.
const LEAST_ROW_PERCENT: usize = 90;

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes as u64 > MAX_FILE_BYTES {
        bail!(kind: PastLimit, "the file would be past the limit of {FILE_LIMIT_IN_WORDS}; for a clip, export fewer frames");
    }
    Ok(())
}

/// The last guard, for a file whose size could not be foreseen.
pub struct WithinLimit<'a> {
    pub out: &'a mut dyn Write,
    pub bytes: usize,
}

impl Write for WithinLimit<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check_size(self.bytes + bytes.len()).map_err(io::Error::other)?;
        let written = self.out.write(bytes)?;
        self.bytes += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Foresees the size of a text from its rows so far, so that one far past the limit is refused at once.
pub struct SizeEstimate {
    rows_left: usize,
    bytes: usize,
    /// Of the last few rows. A clip often starts from round numbers, which are short.
    recent: [usize; RECENT_ROWS],
}

impl SizeEstimate {
    pub fn new(rows: usize) -> Self {
        Self { rows_left: rows, bytes: 0, recent: [0; RECENT_ROWS] }
    }

    pub fn add_row(&mut self, row: &str) -> Result<()> {
        self.recent.rotate_left(1);
        self.recent[0] = row.len();
        self.rows_left = self.rows_left.saturating_sub(1);
        self.bytes += row.len() + 1;
        let least_row = self.recent.iter().min().map_or(0, |shortest| shortest * LEAST_ROW_PERCENT / 100);
        check_size(self.bytes.saturating_add(self.rows_left.saturating_mul(least_row)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_byte_within_the_limit_is_written_and_the_next_is_not() {
        let mut out = WithinLimit { out: &mut io::sink(), bytes: MAX_FILE_BYTES as usize - 1 };
        assert!(out.write_all(b"a").is_ok());
        assert!(out.write_all(b"b").unwrap_err().to_string().contains("2 GiB"));
    }
}
