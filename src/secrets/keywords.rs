//! Finding a few hundred keywords at once, in any letter case, where each ends a word.
//!
//! The ends of words are found a block at a time, and each is looked up by its last bytes. An
//! Aho-Corasick automaton took 2 ms to build in each process, and longer to run.

use std::ops::Range;

use super::text::{bitmask, padded};

const HASH_BITS: u32 = 16;
/// The most bytes of a keyword's end that are hashed.
const TAIL: usize = 4;
const BLOCK: usize = 64;

pub struct Keywords<T> {
    /// A bit for each hash that is in `entries`.
    filter: Box<[u64; 1 << HASH_BITS >> 6]>,
    /// Sorted by hash.
    entries: Vec<(usize, &'static str, T)>,
}

fn tail(bytes: impl Iterator<Item = u8>) -> [u8; TAIL] {
    bytes.fold([0; TAIL], |[_, a, b, c], byte| [a, b, c, byte])
}

/// A hash of the last `length` bytes of `tail`, with capitals and small letters alike.
fn hash(tail: [u8; TAIL], length: usize) -> usize {
    let folded = (u32::from_le_bytes(tail) | 0x2020_2020) >> (8 * (TAIL - length));
    (folded.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

/// Whether a word can end with `byte` before `next`. In `dbPassFile`, three do.
fn is_word_end(byte: u8, next: u8) -> bool {
    (byte.is_ascii_alphanumeric() & !next.is_ascii_lowercase()) | !byte.is_ascii()
}

impl<T: Copy> Keywords<T> {
    /// Each keyword has two bytes or more, and ends as a word does. A `+` stands for a space.
    pub fn new(keywords: impl Iterator<Item = (&'static str, T)>) -> Self {
        let entry = |(keyword, value): (&'static str, T)| {
            (hash(tail(spelling(keyword)), keyword.len().min(TAIL)), keyword, value)
        };
        let mut entries: Vec<_> = keywords.map(entry).collect();
        entries.sort_by_key(|entry| entry.0);
        let mut filter = Box::new([0; _]);
        entries.iter().for_each(|(hash, ..)| filter[hash >> 6] |= 1 << (hash & 63));
        Self { filter, entries }
    }

    /// Visits each keyword in `text`, in the order of their ends.
    pub fn find(&self, text: &str, mut visit: impl FnMut(Range<usize>, T)) {
        let bytes = text.as_bytes();
        for start in (0..bytes.len()).step_by(BLOCK) {
            // The block, with the bytes before it that a tail needs, and one after it.
            let mut window: [u8; TAIL + BLOCK + 1] = padded(&bytes[start.saturating_sub(TAIL)..]);
            if start == 0 {
                window.copy_within(..=BLOCK, TAIL);
            }
            let mut ends = bitmask(|at| is_word_end(window[TAIL + at], window[TAIL + at + 1]));
            while ends != 0 {
                let at = ends.trailing_zeros() as usize + 1;
                ends &= ends - 1;
                self.probe(
                    &bytes[..start + at],
                    std::array::from_fn(|index| window[at + index]),
                    &mut visit,
                );
            }
        }
    }

    /// Visits each keyword that `word` ends with.
    pub fn find_endings(&self, word: &str, mut visit: impl FnMut(Range<usize>, T)) {
        self.probe(word.as_bytes(), tail(word.bytes()), &mut visit);
    }

    #[inline(always)]
    fn probe(&self, text: &[u8], tail: [u8; TAIL], visit: &mut impl FnMut(Range<usize>, T)) {
        for length in 2..TAIL + 1 {
            let hash = hash(tail, length);
            if self.filter[hash >> 6] >> (hash & 63) & 1 == 1 {
                self.visit_matches(text, hash, length, visit);
            }
        }
    }

    #[inline(never)]
    fn visit_matches(
        &self,
        text: &[u8],
        hash: usize,
        length: usize,
        visit: &mut impl FnMut(Range<usize>, T),
    ) {
        let first = self.entries.partition_point(|entry| entry.0 < hash);
        for &(_, keyword, value) in self.entries[first..].iter().take_while(|it| it.0 == hash) {
            if let Some(start) = text.len().checked_sub(keyword.len())
                && keyword.len().min(TAIL) == length
                && text[start..].iter().map(u8::to_ascii_lowercase).eq(spelling(keyword))
            {
                visit(start..text.len(), value);
            }
        }
    }
}

fn spelling(keyword: &str) -> impl Iterator<Item = u8> {
    keyword.bytes().map(|byte| if byte == b'+' { b' ' } else { byte })
}

#[test]
fn finds_what_a_plain_search_does() {
    let words = ["pw", "pass", "bypass", "net+user", "-u", "密码", ":5432"];
    let keywords = Keywords::new(words.into_iter().map(|word| (word, ())));
    crate::fuzz::check(&[&"PW\tpw byPass NET user passes -u 密码x db:5432:a".repeat(3)], |text| {
        let (lower, mut found) = (text.to_ascii_lowercase(), Vec::new());
        keywords.find(text, |span, ()| found.push((span.start, span.end)));
        let is_cut = |end: usize| {
            !is_word_end(text.as_bytes()[end - 1], *text.as_bytes().get(end).unwrap_or(&0))
        };
        let places = (0..text.len()).filter(|&at| text.is_char_boundary(at));
        let spans = places.flat_map(|at| words.map(|word| (at, word.replace('+', " "))));
        let spans =
            spans.filter(|(at, word)| lower[*at..].starts_with(word) && !is_cut(at + word.len()));
        found.sort_unstable();
        assert_eq!(found, spans.map(|(at, word)| (at, at + word.len())).collect::<Vec<_>>());
    });
}
