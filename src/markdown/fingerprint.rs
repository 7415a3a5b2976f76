//! Recognising a value that has been removed, without keeping its words.
//!
//! Stores keep these hashes, so the recipes and the lists of words here cannot change.

use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::hash::short_hash;
use crate::tokens::is_cjk;

/// Words that change when a statement is said back to its speaker, or of them.
const FILLER: [&str; 46] = [
    "a", "am", "an", "and", "are", "as", "at", "be", "by", "for", "from", "had", "has", "have",
    "he", "her", "his", "i", "im", "in", "is", "it", "its", "ive", "me", "my", "of", "on", "our",
    "please", "she", "that", "the", "their", "they", "to", "user", "users", "was", "we", "were",
    "weve", "you", "your", "youre", "youve",
];
/// After one of these, the same words say the opposite.
const NEGATIONS: [&str; 9] =
    ["不", "doesnt", "dont", "isnt", "longer", "never", "no", "not", "wont"];

fn folded(text: &str) -> String {
    let lower = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkc().collect::<String>().to_lowercase(),
    };
    lower.replace(['\'', '’'], "")
}

fn words(folded: &str) -> impl Iterator<Item = &str> {
    folded.split(|c: char| !c.is_alphanumeric() && !"+#".contains(c)).filter(|it| !it.is_empty())
}

/// A hash of all of a text's words, whatever their case and punctuation.
pub fn fingerprint(text: &str) -> String {
    let text = folded(text);
    let words = words(&text).filter(|word| !["a", "an", "the", "please"].contains(word));
    short_hash(&words.collect::<Vec<_>>().join(" "), 16)
}

/// The hashes of the words that carry a text's meaning, in order. A final `s` does not count, and
/// in scripts without spaces each character is a word.
#[derive(Debug, Default)]
pub struct KeyWords(pub Vec<u64>);

impl KeyWords {
    pub fn of(text: &str) -> Self {
        let text = folded(text);
        let words = words(&text).flat_map(|word| {
            word.split_inclusive(is_cjk).flat_map(|piece| {
                let last = piece.char_indices().next_back().filter(|(_, c)| is_cjk(*c));
                <[&str; 2]>::from(piece.split_at(last.map_or(0, |(at, _)| at)))
            })
        });
        let key = |word: &&str| {
            !["", "我", "你", "您", "的"].contains(word) && FILLER.binary_search(word).is_err()
        };
        Self(words.filter(key).map(Self::hash).collect())
    }

    fn hash(word: &str) -> u64 {
        xxh3_64(word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).as_bytes())
    }

    /// What stands for these words. One word alone is too common to stand for a statement.
    pub fn gist(&self) -> Option<Gist> {
        Some(Gist::of(&self.0)).filter(|gist| gist.length > 1)
    }

    pub fn is_negated(&self) -> bool {
        NEGATIONS.map(Self::hash).iter().any(|negation| self.0.contains(negation))
    }

    /// The gist of each run of `length` words that is not denied by the word before it.
    pub fn gists(&self, length: usize) -> impl Iterator<Item = Gist> {
        let negations = NEGATIONS.map(Self::hash);
        let mut sum = 0u64;
        self.0.iter().enumerate().filter_map(move |(at, word)| {
            let before = at.checked_sub(length).map(|before| self.0[before]);
            sum = sum.wrapping_add(*word).wrapping_sub(before.unwrap_or(0));
            let is_denied = before.is_some_and(|word| negations.contains(&word));
            (at + 1 >= length && !is_denied).then_some(Gist { length, sum })
        })
    }
}

/// The number of a statement's key words and the sum of their hashes. It finds "I live in Oslo"
/// in "Noted: you live in Oslo".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gist {
    pub length: usize,
    sum: u64,
}

impl Gist {
    fn of(words: &[u64]) -> Self {
        Self { length: words.len(), sum: words.iter().fold(0, |sum, it| sum.wrapping_add(*it)) }
    }
}

impl fmt::Display for Gist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{:016x}", self.length, self.sum)
    }
}

impl FromStr for Gist {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (length, sum) = text.split_once('x').unwrap_or((text, ""));
        Ok(Self { length: length.parse()?, sum: u64::from_str_radix(sum, 16)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recipes_are_frozen() {
        assert!(FILLER.is_sorted());
        assert_eq!(fingerprint("Please, use the C++ API!"), short_hash("use c++ api", 16));
        assert_eq!(short_hash("abc", 7), "ba7816b");
        let sum = xxh3_64(b"live").wrapping_add(xxh3_64(b"oslo"));
        let gist = KeyWords::of("She lives in Oslo.").gist().unwrap();
        assert_eq!(gist.to_string(), format!("2x{sum:016x}"));
        assert_eq!(gist.to_string().parse(), Ok(gist));
    }

    #[test]
    fn a_gist_is_found_in_an_echo_and_not_in_a_denial() {
        let holds = |text: &str, value: &str| {
            let gist = KeyWords::of(value).gist().unwrap();
            KeyWords::of(text).gists(gist.length).any(|found| found == gist)
        };
        assert!(holds("Noted: you live in **Oslo**, then.", "I live in Oslo."));
        assert!(holds("Oslo is your home, so", "My home is Oslo"));
        assert!(holds("好的，你住在杭州。", "我住在杭州"));
        assert!(!holds("I don't live in Oslo.", "I live in Oslo."));
        assert!(!holds("I live in Bergen, far from Oslo.", "I live in Oslo."));
    }
}
