//! A quick look at a text's words, which rules out most pairs before their claims are worked out.

use xxhash_rust::xxh3::xxh3_64;

use super::lexicon as lex;
use crate::tokens::is_cjk;

/// The start of a word stands in for its stem.
const STEM_LETTERS: usize = 4;
/// A text with more words than this is no short claim.
const SHORT: usize = 16;

pub struct Sketch {
    /// Two texts that have none of these in common are unrelated.
    pub keys: Vec<u64>,
    /// One for each key.
    bits: [u64; 4],
}

impl Sketch {
    pub fn of(text: &str) -> Self {
        let (text, mut keys) = (text.to_lowercase(), Vec::new());
        let runs =
            text.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(is_cjk));
        for word in runs.filter(|word| !word.is_empty() && !lex::FUNCTION.has(word)) {
            let singular = word.strip_suffix('s').unwrap_or(word);
            let end = singular
                .char_indices()
                .nth(STEM_LETTERS)
                .filter(|_| word.chars().all(char::is_alphabetic));
            keys.push(xxh3_64(&singular.as_bytes()[..end.map_or(singular.len(), |it| it.0)]));
            keys.extend(lex::rivalry(word).map(|set| set as u64));
            keys.extend(
                matches!(singular, "live" | "based" | "moved" | "relocated").then_some(u64::MAX),
            );
        }
        keys.sort_unstable();
        keys.dedup();
        let mut bits = [0; 4];
        keys.iter().for_each(|key| bits[(key >> 6) as usize % 4] |= 1 << (key % 64));
        Self { keys, bits }
    }

    pub fn is_short(&self) -> bool {
        self.keys.len() <= SHORT
    }

    /// Whether the two have enough in common to say the same, or its opposite.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let shared: u32 = self.bits.iter().zip(other.bits).map(|(a, b)| (a & b).count_ones()).sum();
        shared as usize * 5 >= self.keys.len().max(other.keys.len()).min(200) * 2
    }
}
