//! Turns text into the terms that keyword search matches.
//!
//! Notes and queries go through the same steps, so they agree:
//!
//! - Words are lower-cased, stripped of accents and stemmed.
//! - An identifier such as `src/db.ts`, `OPS-77` or `readFile` gives its parts, at neighbouring
//!   positions, and itself as one [`Kind::Compound`] term.
//! - A word with a letter in brackets, as in `E[x]tract` or `file[s]`, gives its parts and itself.
//! - Scripts written without spaces give each character and each pair of neighbours.

mod cues;
mod stop_words;

use std::borrow::Cow;
use std::ops::Range;

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::cues::Wording;
pub use self::stop_words::is_stop_word;
use crate::tokens::is_cjk;

/// Longer terms are cut. They are hashes and encoded data, which their start identifies.
const MAX_TERM_BYTES: usize = 96;
/// How many stems are remembered. Stemming is most of the cost, and few words make up most text.
const STEM_CACHE: usize = 100_000;

/// The language whose word endings are removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Danish,
    Dutch,
    English,
    Finnish,
    French,
    German,
    Italian,
    Norwegian,
    Portuguese,
    Russian,
    Spanish,
    Swedish,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// One character of a script without spaces.
    Character,
    /// Two neighbouring characters of such a script.
    Pair,
    /// A whole identifier, or a run of symbols. It comes after the `parts` words that it holds.
    Compound {
        parts: u32,
    },
}

/// One term, and where it came from.
#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// Counts words and characters. A pair or compound has the position of its last part, so
    /// positions never go back.
    pub position: u32,
    /// The bytes of the source text.
    pub span: Range<usize>,
}

#[derive(Clone)]
pub struct Analyzer {
    algorithm: Option<Algorithm>,
    stems: FxHashMap<Box<str>, Box<str>>,
    folded: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Word,
    Unspaced,
    /// Punctuation that can stand inside an identifier.
    Joiner,
    Other,
}

fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Class::Word,
        '_' | '-' | '.' | '/' | ':' | '+' | '#' | '@' | '\\' | '=' | '<' | '>' | '&' | '$'
        | '~' | '^' => Class::Joiner,
        '\0'..='\x7f' | '・' => Class::Other,
        // Thai, Lao, Myanmar and Khmer.
        '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => {
            Class::Unspaced
        }
        _ if is_cjk(c) => Class::Unspaced,
        _ if c.is_alphanumeric() || is_combining_mark(c) || c == '\u{AD}' => Class::Word,
        _ => Class::Other,
    }
}

impl Analyzer {
    pub fn new(language: Language) -> Self {
        let algorithm = match language {
            Language::None => None,
            named => Algorithm::from_name(&format!("{named:?}")).ok(),
        };
        Self { algorithm, stems: FxHashMap::default(), folded: String::new() }
    }

    /// Calls `emit` with each term of `text`, and returns how many positions they take.
    pub fn terms(&mut self, text: &str, mut emit: impl FnMut(Term)) -> u32 {
        let mut position = 0_u32;
        let mut at = 0;
        // A word with brackets that is being read, and the position of its first part.
        let mut bracketed: Option<(Range<usize>, u32)> = None;
        while let Some(first) = text[at..].chars().next() {
            if first == '[' && bracketed.is_none() {
                bracketed = bracketed_word(text, at).map(|word| {
                    let start = position.saturating_sub(u32::from(word.start < at));
                    (word, start)
                });
            }
            let run = |inside: fn(Class) -> bool| {
                at + text[at..].find(|c| !inside(class(c))).unwrap_or(text.len() - at)
            };
            let end = match class(first) {
                Class::Other => at + colour_code(&text[at..]).unwrap_or(first.len_utf8()),
                Class::Unspaced => {
                    let end = run(|class| class == Class::Unspaced);
                    unspaced(text, at..end, &mut position, &mut emit);
                    end
                }
                Class::Word | Class::Joiner => {
                    let end = run(|class| matches!(class, Class::Word | Class::Joiner));
                    self.identifier(text, at..end, &mut position, &mut emit);
                    end
                }
            };
            at = end;
            if let Some((span, start)) = bracketed.take_if(|(word, _)| word.end <= at) {
                let text = self.stem(&text[span.clone()].replace(['[', ']'], ""));
                let kind = Kind::Compound { parts: position - start };
                emit(Term { text, kind, position: position - 1, span });
            }
        }
        position
    }

    /// A run of word characters and joiners: a plain word, an identifier, or symbols alone.
    fn identifier(
        &mut self,
        text: &str,
        run: Range<usize>,
        position: &mut u32,
        emit: &mut impl FnMut(Term),
    ) {
        let source = &text[run.clone()];
        let before = *position;
        let mut word_start = run.start;
        for word in source.split_inclusive(|c| class(c) == Class::Joiner) {
            let letters = word.trim_end_matches(|c| class(c) == Class::Joiner);
            let first_part = *position;
            for part in camel_parts(letters) {
                let span = word_start + part.start..word_start + part.end;
                emit(Term {
                    text: self.stem(&letters[part]),
                    kind: Kind::Word,
                    position: *position,
                    span,
                });
                *position += 1;
            }
            if *position - first_part > 1 {
                // Stemmed like a word, so that `dynamodb` finds `DynamoDB`.
                let (kind, span) = (
                    Kind::Compound { parts: *position - first_part },
                    word_start..word_start + letters.len(),
                );
                emit(Term { text: self.stem(letters), kind, position: *position - 1, span });
            }
            word_start += word.len();
        }
        let parts = *position - before;
        let whole = if parts == 0 { source } else { trim_punctuation(source) };
        if whole.len() > 1 && whole.contains(|c| class(c) == Class::Joiner) {
            fold(whole, &mut self.folded);
            *position += u32::from(parts == 0);
            emit(Term {
                text: &self.folded,
                kind: Kind::Compound { parts },
                position: *position - 1,
                span: run,
            });
        }
    }

    fn stem(&mut self, word: &str) -> &str {
        let word = &word[..word.floor_char_boundary(MAX_TERM_BYTES)];
        if !self.stems.contains_key(word) {
            if self.stems.len() >= STEM_CACHE {
                self.stems.clear();
            }
            fold(word, &mut self.folded);
            let stem = match self.algorithm {
                Some(algorithm) => Stemmer::new(algorithm).stem(&self.folded),
                None => Cow::Borrowed(self.folded.as_str()),
            };
            self.stems.insert(word.into(), stem.into());
        }
        &self.stems[word]
    }
}

/// An identifier without the punctuation of the sentence around it. `C++`, `C#`, `--force` and
/// `.env` keep theirs.
fn trim_punctuation(run: &str) -> &str {
    run.trim_end_matches(['.', ':', '-', '/', '\\', '=', '>', '<', '&'])
        .trim_start_matches(['<', '>', ':', '=', '&'])
}

/// The length of the terminal colour code that opens `text`. Pasted with a log, its closing `m`
/// would join the next word.
fn colour_code(text: &str) -> Option<usize> {
    let numbers = text.strip_prefix("\u{1b}[")?;
    let rest = numbers.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    Some(text.len() - rest.strip_prefix('m')?.len())
}

/// The word around the `[` at `open`, if that holds one or two of its letters.
fn bracketed_word(text: &str, open: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let letters =
        |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let mut end = open;
    while bytes.get(end) == Some(&b'[')
        && let inside @ 1..=2 = letters(end + 1)
        && bytes.get(end + 1 + inside) == Some(&b']')
    {
        end += inside + 2;
        end += letters(end);
    }
    let start = text[..open].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    // Shorter, it is a box to tick or an index, as in `[x]` and `a[i]`.
    (end > open && end - start > "a[i]".len()).then_some(start..end)
}

/// The parts of `readHTMLFile`: `read`, `HTML` and `File`. A plural such as `URLs` is one part.
fn camel_parts(word: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = word.as_bytes();
    let starts_part = move |at: usize| {
        let lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        bytes[at].is_ascii_uppercase()
            && (lower(at - 1)
                || (lower(at + 1) && lower(at + 2) && bytes[at - 1].is_ascii_alphanumeric()))
    };
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start + 1..bytes.len()).find(|&at| starts_part(at)).unwrap_or(bytes.len());
        (start < end).then(|| std::mem::replace(&mut start, end)..end)
    })
}

fn unspaced(text: &str, run: Range<usize>, position: &mut u32, emit: &mut impl FnMut(Term)) {
    // Composed, so that decomposed Hangul and half-width kana match their usual forms.
    let composed: String = text[run.clone()].nfkc().collect();
    let unchanged = composed == text[run.clone()];
    let span = |part: Range<usize>| {
        if unchanged { run.start + part.start..run.start + part.end } else { run.clone() }
    };
    let mut previous = None;
    for (at, c) in composed.char_indices() {
        let end = at + c.len_utf8();
        emit(Term {
            text: &composed[at..end],
            kind: Kind::Character,
            position: *position,
            span: span(at..end),
        });
        if let Some(start) = previous.replace(at) {
            emit(Term {
                text: &composed[start..end],
                kind: Kind::Pair,
                position: *position,
                span: span(start..end),
            });
        }
        *position += 1;
    }
}

/// Lower-cases and removes accents. Marks that are letters in their script, as in Hindi, stay.
fn fold(text: &str, folded: &mut String) {
    folded.clear();
    let text = &text[..text.floor_char_boundary(MAX_TERM_BYTES)];
    if text.is_ascii() {
        folded.push_str(text);
        return folded.make_ascii_lowercase();
    }
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            // Accents, the vowel points of Hebrew and Arabic, and the soft hyphen.
            '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5C7}' | '\u{64B}'..='\u{655}' | '\u{AD}' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> String {
        let mut found = Vec::new();
        Analyzer::new(Language::English).terms(text, |term| found.push(term.text.to_owned()));
        found.join(" ")
    }

    #[test]
    fn words_are_folded_and_stemmed() {
        assert_eq!(terms("Deploys: Crème BRÛLÉE, Straße."), terms("deploy creme brulee strasse"));
        assert_eq!(terms("cre\u{300}me"), "creme");
        assert_eq!(terms("\u{1b}[1;31merror\u{1b}[0m"), "error");
    }

    #[test]
    fn identifiers_give_their_parts_and_themselves() {
        assert_eq!(terms("(src/lib/db.ts)."), "src lib db ts src/lib/db.ts");
        assert_eq!(terms("C++ and C#."), "c c++ and c c#");
        assert_eq!(terms("--no-verify >>> 3.14.2."), "no verifi --no-verify >>> 3 14 2 3.14.2");
        assert_eq!(terms("readHTMLFile URLs"), "read html file readhtmlfil url");
    }

    #[test]
    fn a_word_is_whole_across_a_bracketed_letter() {
        assert_eq!(
            terms("E[x]tract [c]reated lis[t]."),
            "e x tract extract c reat creat lis t list"
        );
        assert_eq!(terms("[x] a[i] see[this]"), "x a i see this");
    }

    #[test]
    fn unspaced_scripts_give_characters_and_pairs() {
        assert_eq!(terms("用Go迁移。"), "用 go 迁 移 迁移");
        assert_eq!(terms("\u{1112}\u{1161}\u{11AB}글"), terms("한글"));
    }

    #[test]
    fn every_language_has_its_stemmer() {
        use Language::*;
        for language in [
            Danish, Dutch, English, Finnish, French, German, Italian, Norwegian, Portuguese,
            Russian, Spanish, Swedish,
        ] {
            assert!(Analyzer::new(language).algorithm.is_some(), "{language:?}");
        }
    }

    #[test]
    fn any_text_gives_terms_in_order_and_in_place() {
        let samples = ["readHTMLFile src/db.ts C++ >>> E[x]tract", "Crème 用Go迁移。ｶﾞ 한글 ภาษา"];
        crate::fuzz::check(&samples, |text| {
            let mut last = 0;
            let mut seen = false;
            let count = Analyzer::new(Language::English).terms(text, |term| {
                assert!(
                    text.get(term.span.clone()).is_some_and(|source| !source.is_empty()),
                    "{term:?}"
                );
                assert!((last..=last + 1).contains(&term.position), "{term:?}");
                (last, seen) = (term.position, true);
            });
            assert_eq!(count, last + u32::from(seen));
            assert_eq!(
                terms(&format!("{text} {text}")).split_whitespace().count(),
                2 * terms(text).split_whitespace().count()
            );
        });
    }
}
