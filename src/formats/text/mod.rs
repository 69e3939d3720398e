//! Bytes as text, and the two ways in which readers take text apart.

pub mod scanner;
pub mod xml;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The detector is slow, and learns nothing more from the rows of numbers that follow a file's names.
const BYTES_TO_DETECT_FROM: usize = 1 << 20;

/// Has the detector expect Windows-1252. A few names are little to go on, and without it `Tête` is read as `Tęte`.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// The text, and the encoding that it was in. A byte-order mark comes before all else.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    decode_declared(bytes, None)
}

/// Decodes a file that may declare its encoding. Editors save UTF-8 under any declaration, so valid UTF-8 is taken as
/// that.
pub fn decode_declared<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> (Cow<'a, str>, &'static Encoding) {
    let valid = Encoding::utf8_valid_up_to(bytes);
    let encoding = if valid == bytes.len() {
        UTF_8
    } else {
        declared.unwrap_or_else(|| detect(&bytes[..bytes.len().min(valid + BYTES_TO_DETECT_FROM)]))
    };
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding)
}

pub fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// Text that is pasted from a web page has no-break spaces.
pub fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    if text.contains('\u{a0}') { text.replace('\u{a0}', " ").into() } else { text.into() }
}
