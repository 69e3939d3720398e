//! GIF's LZW, with a choice at each pixel.
//!
//! A plain encoder takes the longest string in its dictionary that is the pixels to come. This one takes the longest
//! that would look like them, which is far longer on a shaded floor. Any decoder reads the result.

/// The bits in a palette index. The two codes after the indices are special.
const INDEX_BITS: u8 = 8;
const RESET: u16 = 1 << INDEX_BITS;
const END: u16 = RESET + 1;
const MOST_CODES: usize = 1 << 12;
/// The search for one string settles for the best so far after this many steps that did not lengthen it.
const MOST_WASTED_STEPS: u32 = 200;

/// The pixels to encode.
pub trait Choices {
    fn pixels(&self) -> usize;
    /// The index that is best for a pixel. It must have an [`error`](Self::error).
    fn best(&self, pixel: usize) -> u8;
    /// How wrong `index` would look at a pixel, or nothing if it will not do.
    fn error(&self, pixel: usize, index: u8) -> Option<u32>;
}

/// A string: that of its parent, and one more index.
#[derive(Clone, Copy, Default)]
struct Entry {
    index: u8,
    parent: u16,
    /// The longer strings are a list. 0 ends it, since a string of one index is nobody's child.
    first_child: u16,
    next_sibling: u16,
}

#[derive(Clone, Copy)]
struct Match {
    code: u16,
    length: usize,
    error: u32,
}

struct Dictionary {
    /// By their codes.
    entries: Vec<Entry>,
    /// The matches that a search has still to lengthen.
    stack: Vec<Match>,
}

impl Dictionary {
    fn new() -> Self {
        let entries = (0..=END).map(|code| Entry { index: code as u8, ..Entry::default() }).collect();
        Self { entries, stack: Vec::new() }
    }

    /// Of the next code that is written.
    fn code_bits(&self) -> u32 {
        self.entries.len().next_power_of_two().ilog2()
    }

    fn add(&mut self, parent: u16, index: u8) {
        let code = self.entries.len() as u16;
        let next_sibling = std::mem::replace(&mut self.entries[usize::from(parent)].first_child, code);
        self.entries.push(Entry { index, parent, first_child: 0, next_sibling });
    }

    /// The longest string that begins with `first` and will do from pixel `start` on. Of equals, the least wrong.
    fn longest(&mut self, choices: &impl Choices, start: usize, first: u8) -> Match {
        let mut best = Match { code: first.into(), length: 1, error: 0 };
        let mut wasted_steps = 0;
        self.stack.clear();
        self.stack.push(best);
        while let Some(found) = self.stack.pop()
            && wasted_steps < MOST_WASTED_STEPS
        {
            if found.length <= best.length {
                wasted_steps += 1;
            }
            if found.length > best.length || (found.length == best.length && found.error < best.error) {
                best = found;
            }
            let pixel = start + found.length;
            if pixel == choices.pixels() {
                continue;
            }
            let mut code = self.entries[usize::from(found.code)].first_child;
            while code != 0 {
                let child = self.entries[usize::from(code)];
                if let Some(error) = choices.error(pixel, child.index) {
                    self.stack.push(Match { code, length: found.length + 1, error: found.error + error });
                }
                code = child.next_sibling;
            }
        }
        best
    }

    /// Fills `indices`, which is as long as the string.
    fn spell(&self, mut code: u16, indices: &mut [u8]) {
        for index in indices.iter_mut().rev() {
            let entry = self.entries[usize::from(code)];
            *index = entry.index;
            code = entry.parent;
        }
    }
}

/// Packs codes from the lowest bit up.
struct Bits {
    bytes: Vec<u8>,
    waiting: u32,
    count: u32,
}

impl Bits {
    fn write(&mut self, code: u16, bits: u32) {
        self.waiting |= u32::from(code) << self.count;
        self.count += bits;
        while self.count >= 8 {
            self.bytes.push(self.waiting as u8);
            self.waiting >>= 8;
            self.count -= 8;
        }
    }
}

/// The data of a frame, which starts with its code size, and the indices that a decoder will get from it.
pub fn encode(choices: &impl Choices) -> (Vec<u8>, Vec<u8>) {
    let mut bits = Bits { bytes: vec![INDEX_BITS], waiting: 0, count: 0 };
    let mut dictionary = Dictionary::new();
    let mut indices = vec![0; choices.pixels()];
    bits.write(RESET, dictionary.code_bits());
    let mut start = 0;
    while start < indices.len() {
        let found = dictionary.longest(choices, start, choices.best(start));
        bits.write(found.code, dictionary.code_bits());
        dictionary.spell(found.code, &mut indices[start..start + found.length]);
        start += found.length;
        if dictionary.entries.len() == MOST_CODES {
            bits.write(RESET, dictionary.code_bits());
            dictionary = Dictionary::new();
        } else {
            // A decoder counts an entry after the last string too, which can widen the code that ends the frame.
            dictionary.add(found.code, if start < indices.len() { choices.best(start) } else { 0 });
        }
    }
    bits.write(END, dictionary.code_bits());
    bits.write(0, 7);
    (bits.bytes, indices)
}
