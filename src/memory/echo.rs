//! Recognising a value in text that says it again, perhaps in other words.

use rustc_hash::FxHashSet;

use crate::markdown::fingerprint::{KeyWords, fingerprint};
use crate::statement::is_content_word;

/// One sentence of a longer value stands for it if it has this many key words.
const TELLING_WORDS: usize = 4;
/// A name that more turns or memories than this have is a topic of work, and gives nothing away by
/// itself.
pub const MOST_MENTIONS: usize = 20;

/// A text, cut up once to be compared with any number of values.
pub struct Heard<'a> {
    text: &'a str,
    words: FxHashSet<u64>,
}

impl<'a> Heard<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, words: KeyWords::of(text).0.into_iter().collect() }
    }

    fn has_all(&self, words: &[u64]) -> bool {
        !words.is_empty() && words.iter().all(|word| self.words.contains(word))
    }
}

/// What gives a value away.
pub struct Echo {
    fingerprint: String,
    /// The key words of the whole value, and of each telling sentence in it.
    statements: Vec<KeyWords>,
    /// Its names and numbers.
    names: Vec<u64>,
    /// Its words that may say what it is about.
    topics: Vec<u64>,
}

impl Echo {
    pub fn of(value: &str) -> Self {
        let telling = sentences(value).map(KeyWords::of).filter(|it| it.0.len() >= TELLING_WORDS);
        let (mut names, mut topics) = (Vec::new(), Vec::new());
        for sentence in sentences(value) {
            let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
            for (at, word) in words.enumerate().filter(|(_, word)| word.len() > 2) {
                let has_digit = word.contains(|c: char| c.is_ascii_digit());
                if has_digit || is_content_word(&word.to_lowercase()) {
                    let keys = KeyWords::of(word).0;
                    if has_digit || (at > 0 && word.starts_with(char::is_uppercase)) {
                        names.extend(&keys);
                    }
                    topics.extend(keys);
                }
            }
        }
        // A bare "yes" is in most conversations.
        let whole = Some(KeyWords::of(value)).filter(|it| it.0.len() > 1 || !topics.is_empty());
        let statements = whole.into_iter().chain(telling).collect();
        Self { fingerprint: fingerprint(value), statements, names, topics }
    }

    /// Whether `text` is the value and no more.
    pub fn is_all_of(&self, text: &str) -> bool {
        let gist = self.statements.first().and_then(KeyWords::gist);
        fingerprint(text) == self.fingerprint
            || (gist.is_some() && KeyWords::of(text).gist() == gist)
    }

    /// Whether `heard` says the value: its key words in a row, or all in one sentence.
    pub fn is_stated_in(&self, heard: &Heard) -> bool {
        self.statements.iter().filter(|it| heard.has_all(&it.0)).any(|statement| {
            let (length, gist) = (statement.0.len(), statement.gist());
            let is_in_a_row = KeyWords::of(heard.text).gists(length).any(|it| Some(it) == gist);
            // Two common words meet in a sentence by chance.
            let is_telling = length != 2 || statement.0.iter().any(|it| self.names.contains(it));
            let says_it = |sentence: KeyWords| {
                statement.0.iter().all(|word| sentence.0.contains(word))
                    && sentence.is_negated() == statement.is_negated()
            };
            is_in_a_row || (is_telling && sentences(heard.text).map(KeyWords::of).any(says_it))
        })
    }

    /// Whether `heard` has one of the value's names or numbers.
    pub fn is_named_in(&self, heard: &Heard) -> bool {
        self.names.iter().any(|name| heard.words.contains(name))
    }

    /// Whether `heard` has all of them.
    pub fn is_fully_named_in(&self, heard: &Heard) -> bool {
        heard.has_all(&self.names)
    }

    /// Whether a sentence of `heard` ties all the value's names to whoever is spoken to.
    pub fn is_attributed_in(&self, heard: &Heard) -> bool {
        let is_addressed = |sentence: &&str| {
            let mut words = sentence.split(|c: char| !c.is_alphanumeric());
            words.any(|word| ["you", "your", "user"].iter().any(|it| word.eq_ignore_ascii_case(it)))
        };
        self.is_fully_named_in(heard)
            && sentences(heard.text)
                .filter(is_addressed)
                .any(|it| self.is_fully_named_in(&Heard::new(it)))
    }

    /// Whether `heard` shares a word of substance with the value.
    pub fn is_touched_on_in(&self, heard: &Heard) -> bool {
        self.topics.iter().any(|word| heard.words.contains(word))
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '!', '?', '。', '！', '？']).flat_map(|part| part.split(". "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_stated_by_its_key_words_and_not_by_chance() {
        let cases = [
            ("I live in Oslo.", "Noted: you live in Oslo.", true),
            ("I live in Oslo.", "So you live and work in central Oslo.", true),
            ("I live in Oslo.", "I don't live in Oslo.", false),
            ("I live in Oslo.", "The site is live. Next comes Oslo.", false),
            ("Use tabs.", "Use the browser to close all tabs.", false),
            ("helix", "You edit in Helix.", true),
            ("yes", "yes, go on", false),
        ];
        for (value, text, expected) in cases {
            assert_eq!(Echo::of(value).is_stated_in(&Heard::new(text)), expected, "{value} {text}");
        }
    }
}
