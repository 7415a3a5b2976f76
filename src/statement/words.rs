//! Cutting a sentence into the words that the grammar rules read.
//!
//! Contractions are spelled out, with or without their apostrophe. A quotation or a span of code
//! is one word, so nothing inside it is read as the speaker's own grammar.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lexicon::{self as lex, Class};
use crate::tokens::is_cjk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// A capital inside the sentence, an identifier or a span of code.
    Name,
    /// It starts with a digit.
    Number,
    Quotation,
    /// A comma, colon, dash or the like.
    Break,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// In lower case.
    pub text: String,
    pub kind: Kind,
    /// The byte of the sentence at which it starts.
    pub start: usize,
}

impl Word {
    pub fn is(&self, class: &Class) -> bool {
        self.kind != Kind::Quotation && class.has(&self.text)
    }

    /// Whether this is a regular form of a word in `class`.
    pub fn is_form_of(&self, class: &Class) -> bool {
        self.kind != Kind::Quotation && class.has_form(&self.text)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.contains(&self.text.as_str())
    }

    pub fn is_break(&self) -> bool {
        self.kind == Kind::Break
    }

    /// Whether it names or counts something.
    pub fn is_specific(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Number | Kind::Quotation)
    }

    /// Whether it ends as plurals and present verbs do.
    pub fn ends_in_s(&self) -> bool {
        (self.text.len() > 3 || self.text == "prs")
            && self.text.ends_with('s')
            && !["ss", "us", "is", "'s"].iter().any(|end| self.text.ends_with(end))
            && !self.is(&lex::FUNCTION)
            && !self.is(&lex::HABITUAL)
    }

    pub fn ends_in_ing(&self) -> bool {
        self.text.len() > 4
            && self.text.ends_with("ing")
            && !self.text.ends_with("thing")
            && !self.is(&lex::ING_NOUNS)
    }

    pub fn is_past(&self) -> bool {
        let is_regular = self.text.len() > 3
            && self.text.ends_with("ed")
            && (!self.text.ends_with("eed") || self.text == "agreed");
        self.kind == Kind::Plain && (is_regular || self.is(&lex::IRREGULAR_PAST))
    }
}

/// Whether `words` start with the words of `phrase`; if so, the rest.
pub fn after<'a>(words: &'a [Word], phrase: &str) -> Option<&'a [Word]> {
    // Nearly every try fails at its first letter.
    if words.first()?.text.as_bytes().first() != phrase.as_bytes().first() {
        return None;
    }
    let mut rest = words.iter();
    phrase
        .split(' ')
        .all(|wanted| rest.next().is_some_and(|word| word.text == wanted))
        .then_some(rest.as_slice())
}

/// The rest after the first of `phrases` that `words` start with.
pub fn after_any<'a>(words: &'a [Word], phrases: &[&str]) -> Option<&'a [Word]> {
    phrases.iter().find_map(|phrase| after(words, phrase))
}

/// Whether one of `phrases` stands anywhere in `words`.
pub fn mentions(words: &[Word], phrases: &[&str]) -> bool {
    // One bit for each first letter rules out most words without a look at the phrases.
    let bit = |text: &str| 1u64 << (text.bytes().next().unwrap_or(0) % 64);
    let initials = phrases.iter().fold(0, |all, phrase| all | bit(phrase));
    (0..words.len()).any(|at| {
        initials & bit(&words[at].text) != 0 && after_any(&words[at..], phrases).is_some()
    })
}

/// The mark that closes a quotation or a span of code that `opening` starts.
pub fn closing_mark(opening: char) -> Option<char> {
    let at = "`\"“„«「『'‘".chars().position(|mark| mark == opening)?;
    "`\"”“»」』'’".chars().nth(at)
}

/// The length of the quotation or span of code that `text` starts with.
pub fn quoted_length(text: &str) -> Option<usize> {
    let opening = text.chars().next()?;
    let (closing, inner) = (closing_mark(opening)?, &text[opening.len_utf8()..]);
    // An apostrophe inside a word closes nothing.
    let closes =
        |end: &usize| !"'’".contains(closing) || !inner[*end..].starts_with(char::is_alphanumeric);
    let mut ends = inner.match_indices(closing).map(|(at, mark)| at + mark.len());
    Some(opening.len_utf8() + ends.find(closes)?)
}

pub fn of(sentence: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while let Some(first) = sentence[at..].chars().next() {
        let (start, rest) = (at, &sentence[at..]);
        let opens_clause = words.last().is_none_or(|last| last.is_any(&[".", ":", "!"]));
        let mut push = |text: &str, kind| words.push(Word { text: text.to_owned(), kind, start });
        if let Some(length) = quoted_length(rest) {
            let inner =
                rest[first.len_utf8()..length].trim_end_matches(|c| Some(c) == closing_mark(first));
            let is_speech =
                first != '`' && (inner.split_whitespace().count() > 2 || inner.contains(is_cjk));
            push(&inner.to_lowercase(), if is_speech { Kind::Quotation } else { Kind::Name });
            at += length;
            continue;
        }
        let is_part = |c: char| {
            (c.is_alphanumeric() && !is_cjk(c))
                || is_combining_mark(c)
                || "'’_-./:@+#~%$=\\".contains(c)
        };
        let run = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        let word = run.trim_end_matches(['.', ':', '\'', '’', '-']);
        if word.contains(char::is_alphanumeric) {
            spell_out(word, opens_clause, &mut push);
            at += word.len();
            continue;
        }
        at += first.len_utf8();
        if is_cjk(first) {
            push(&sentence[start..at], Kind::Plain);
        } else if ",;:.!?()-–—，。；：！？、".contains(first) {
            push(&sentence[start..at], Kind::Break);
        }
    }
    words
}

fn spell_out(word: &str, opens_clause: bool, push: &mut impl FnMut(&str, Kind)) {
    let lower = word.trim_start_matches(['\'', '’']).to_lowercase();
    let lower = if lower.is_ascii() { lower } else { lower.replace('’', "'").nfc().collect() };
    let negated = lower
        .strip_suffix("n't")
        .or_else(|| lower.strip_suffix("nt").filter(|stem| lex::NEGATED.has(stem)));
    let pair = match (lower.as_str(), negated, lower.split_once('\'')) {
        ("cannot", ..) | (_, Some("ca"), _) => Some(["can", "not"]),
        (_, Some("wo"), _) => Some(["will", "not"]),
        (_, Some(stem), _) => Some([stem, "not"]),
        ("im", ..) => Some(["i", "am"]),
        ("ive", ..) => Some(["i", "have"]),
        ("id", ..) if opens_clause => Some(["i", "would"]),
        ("lets" | "let's", ..) if opens_clause || lower.contains('\'') => Some(["let", "us"]),
        (_, _, Some((stem, "s")))
            if lex::FUNCTION.has(stem) || ["name", "timezone"].contains(&stem) =>
        {
            Some([stem, "is"])
        }
        (_, _, Some((stem, ending))) => {
            [("m", "am"), ("re", "are"), ("ve", "have"), ("ll", "will"), ("d", "would")]
                .iter()
                .find(|(short, _)| *short == ending)
                .map(|(_, long)| [stem, *long])
        }
        _ => None,
    };
    if let Some(pair) = pair {
        return pair.into_iter().for_each(|part| push(part, Kind::Plain));
    }
    let has_capital = word.chars().skip(usize::from(opens_clause)).any(char::is_uppercase);
    let is_identifier = word.contains(|c: char| c.is_ascii_digit() || "_./:@+#~$=\\".contains(c));
    // A rule in capitals is shouted, not named.
    let is_grammar = (lex::FUNCTION.has(&lower) || lex::HABITUAL.has(&lower)) && word != "May";
    let kind = match word.starts_with(|c: char| c.is_ascii_digit()) {
        true => Kind::Number,
        false if (has_capital && !is_grammar) || is_identifier => Kind::Name,
        false => Kind::Plain,
    };
    push(if lower == "pls" || lower == "plz" { "please" } else { &lower }, kind);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contractions_are_spelled_out_and_quotations_kept_whole() {
        let words = of("I’m sure it's `a b`, dont say 'we don't use it' in src/db.rs.");
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        assert_eq!(
            texts.join("|"),
            "i|am|sure|it|is|a b|,|do|not|say|we don't use it|in|src/db.rs|."
        );
    }
}
