//! Checking a model's words against the text that they are said to rest on.
//!
//! It goes by shared words, numbers and polarity. That catches what is invented or cited from the
//! wrong place, and not a subtle misreading.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

use super::Category;
use crate::markdown::date;
use crate::statement::claim::{Claim, Relation};
use crate::statement::{is_content_word, own_words};
use crate::store::Store;
use crate::terms::{Analyzer, Kind, is_stop_word};
use crate::tokens;

/// The share of a memory's words that its evidence must have. Both shares were chosen on a capable
/// model's memories of real conversations, set against the right turns and against wrong ones.
const LEAST_SHARE: f64 = 0.5;
/// The same for each sentence of some length, so that one cannot ride on another.
const LEAST_SHARE_OF_SENTENCE: f64 = 0.34;
const SENTENCE_WORDS: usize = 3;
/// What a model writes around any fact.
const FRAME: [&str; 8] =
    ["user", "users", "user's", "project", "prefers", "wants", "uses", "decided"];

/// The fault of evidence that has too few of a memory's words.
pub const UNSAID: &str = "do not say it";

/// The stems of the words of a text that say what it is about.
#[derive(Default)]
pub struct Stems(FxHashSet<String>);

impl Stems {
    pub fn of(store: &Store, text: &str) -> Self {
        let mut stems = FxHashSet::default();
        Analyzer::new(store.config().index.language).terms(text, |term| {
            let word = text[term.span.clone()].to_lowercase();
            let is_frame =
                is_stop_word(&word) || !is_content_word(&word) || FRAME.contains(&&*word);
            if !is_frame
                && term.kind != Kind::Character
                && !word.starts_with(|c: char| c.is_ascii_digit())
            {
                stems.insert(term.text.to_owned());
            }
        });
        Self(stems)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How many of these `other` has too.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|stem| other.0.contains(*stem)).count()
    }

    /// The same as a share. It is 1 if there are none.
    pub fn share_in(&self, other: &Self) -> f64 {
        if self.0.is_empty() { 1.0 } else { self.shared_with(other) as f64 / self.0.len() as f64 }
    }
}

/// Whether `evidence` has enough of the words of `text`.
pub fn has_words_of(store: &Store, text: &str, evidence: &str) -> bool {
    Stems::of(store, text).share_in(&Stems::of(store, evidence)) >= LEAST_SHARE
}

/// Why `evidence` does not bear `text` out, if it does not. A number or a name in code may come from
/// anywhere in `whole`, which holds the evidence.
pub fn fault(store: &Store, text: &str, evidence: &str, whole: &str) -> Option<String> {
    let known = Stems::of(store, evidence);
    if Stems::of(store, text).share_in(&known) < LEAST_SHARE {
        return Some(UNSAID.to_owned());
    }
    let is_unfounded = |sentence: &&str| {
        let stems = Stems::of(store, sentence);
        stems.len() >= SENTENCE_WORDS && stems.share_in(&known) < LEAST_SHARE_OF_SENTENCE
    };
    if let Some(sentence) = text.lines().flat_map(own_words::sentences).find(is_unfounded) {
        return Some(format!("do not say {:?}", tokens::shorten(sentence, 20)));
    }
    let known = quantities(whole);
    let has = |(number, unit): &&(String, Option<String>)| {
        // A small number is often spelled out.
        (number.len() == 1 && unit.is_none())
            || known
                .iter()
                .any(|it| it.0 == *number && (unit.is_none() || it.1.is_none() || it.1 == *unit))
    };
    if let Some((number, unit)) = quantities(&without_dates(text)).iter().find(|it| !has(it)) {
        return Some(format!("do not have \"{number}{}\"", unit.as_deref().unwrap_or_default()));
    }
    let code = text.split('`').skip(1).step_by(2);
    let names =
        code.flat_map(|span| span.split(|c: char| !c.is_alphanumeric())).filter(|it| it.len() > 3);
    let is_placeholder =
        |name: &&str| name.chars().all(char::is_uppercase) || text.contains(&format!("<{name}"));
    if let Some(piece) = names.filter(|it| !is_placeholder(it)).find(|it| !whole.contains(it)) {
        return Some(format!("do not have {piece:?}"));
    }
    let mut analyzer = Analyzer::new(store.config().index.language);
    let mut claim_of = |text| Claim::of(text, Category::Preferences, &mut analyzer);
    let claim = claim_of(text);
    let sentences =
        evidence.lines().flat_map(own_words::sentences).filter(|it| tokens::estimate(it) < 50);
    let relations: Vec<Relation> =
        sentences.filter_map(|it| claim.relation_to(&claim_of(it))).collect();
    let is_reversed =
        !relations.is_empty() && relations.iter().all(|it| *it == Relation::Overturns);
    (is_reversed && evidence.lines().count() == relations.len())
        .then(|| "say the opposite".to_owned())
}

/// Each whole number in `text`, with its unit of size if it has one.
fn quantities(text: &str) -> Vec<(String, Option<String>)> {
    static QUANTITY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)([0-9]+(?:,[0-9]{3})*) ?([kmgt]b\b)?").expect("the pattern is valid")
    });
    let read = |found: Captures| {
        (found[1].replace(',', ""), found.get(2).map(|it| it.as_str().to_uppercase()))
    };
    QUANTITY.captures_iter(text).map(read).collect()
}

/// A model works out "yesterday" for itself.
fn without_dates(text: &str) -> String {
    let words: Vec<&str> =
        text.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric())).collect();
    let is_in_date = |at: usize| {
        let threes = words[at.saturating_sub(2)..words.len().min(at + 3)].windows(3);
        let is_year = words[at].len() == 4 && words[at].starts_with("20");
        is_year
            || date::parse(words[at]).is_ok()
            || threes.map(|it| it.join(" ")).any(|it| date::parse(&it).is_ok())
    };
    let is_kept =
        |at: &usize| !words[*at].contains(|c: char| c.is_ascii_digit()) || !is_in_date(*at);
    (0..words.len()).filter(is_kept).map(|at| words[at]).collect::<Vec<_>>().join(" ")
}

/// Up to `most` tokens of `source`, from the line that has most to do with `text`.
pub fn passage(store: &Store, text: &str, source: &str, most: usize) -> String {
    if tokens::estimate(source) <= most {
        return source.to_owned();
    }
    let wanted = Stems::of(store, text);
    let sentences: Vec<&str> = source.lines().flat_map(own_words::sentences).take(2000).collect();
    let score = |at: &usize| wanted.shared_with(&Stems::of(store, sentences[*at]));
    let best = (0..sentences.len()).rev().max_by_key(score).unwrap_or(0);
    let rest = sentences[best..].join(" ");
    format!("{}{}", if best > 0 { "…" } else { "" }, tokens::shorten(&rest, most))
}
