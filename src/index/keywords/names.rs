//! Telling that a query restates a note's title, file name or alias.
//!
//! BM25 cannot: a long note's title is a small part of it, and the notes that mention that title
//! have the same words. So each name is indexed whole, as hashes that a query can look up.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::terms::{Analyzer, Kind, is_stop_word};

/// A longer text is no name.
const MOST_BYTES: usize = 400;
/// With fewer subjects than this left, a name that lacks one is another name.
const LEAST_NEAR: usize = 3;
/// A restated name outweighs all the other signals, which are then held to 2. A name that is one
/// word off, or is one word and so as much a topic, only helps.
const WORD_FOR_WORD: f32 = 3.0;
const SAME_SUBJECTS: f32 = 2.6;
const NEAR: f32 = 0.25;

/// What a hash is of.
#[derive(Clone, Copy)]
enum Form {
    /// Every word, in order.
    Words,
    /// The words that are not stop words, in any order.
    Subjects,
    /// All of those but one.
    AllButOne,
}

struct Name {
    words: Vec<String>,
    subjects: Vec<String>,
}

impl Name {
    fn of(text: &str, analyzer: &mut Analyzer) -> Self {
        let (mut words, mut subjects) = (Vec::new(), Vec::new());
        if text.len() <= MOST_BYTES {
            analyzer.terms(text, |term| {
                if matches!(term.kind, Kind::Word | Kind::Character) {
                    words.push(term.text.to_owned());
                    subjects
                        .extend((!is_stop_word(&text[term.span])).then(|| term.text.to_owned()));
                }
            });
        }
        subjects.sort_unstable();
        subjects.dedup();
        Self { words, subjects }
    }

    fn all_but_one(&self, form: Form) -> impl Iterator<Item = Option<u64>> {
        let count = if self.subjects.len() > LEAST_NEAR { self.subjects.len() } else { 0 };
        (0..count)
            .map(move |at| hash(&[&self.subjects[..at], &self.subjects[at + 1..]].concat(), form))
    }
}

fn hash(terms: &[String], form: Form) -> Option<u64> {
    (!terms.is_empty()).then(|| xxh3_64_with_seed(terms.join(" ").as_bytes(), form as u64))
}

/// What is indexed of a name.
pub(super) fn of_name(text: &str, analyzer: &mut Analyzer) -> Vec<u64> {
    let name = Name::of(text, analyzer);
    let whole = [hash(&name.words, Form::Words), hash(&name.subjects, Form::Subjects)];
    whole.into_iter().chain(name.all_but_one(Form::AllButOne)).flatten().collect()
}

/// What a query looks up, each with the evidence that a match is.
pub(super) fn of_query(text: &str, analyzer: &mut Analyzer) -> Vec<(u64, f32)> {
    let query = Name::of(text, analyzer);
    let weight = |terms: &[String], full: f32| if terms.len() > 1 { full } else { NEAR };
    let near = query.all_but_one(Form::Subjects).chain([hash(&query.subjects, Form::AllButOne)]);
    let whole = [
        (hash(&query.words, Form::Words), weight(&query.words, WORD_FOR_WORD)),
        (hash(&query.subjects, Form::Subjects), weight(&query.subjects, SAME_SUBJECTS)),
    ];
    let all = whole.into_iter().chain(near.map(|hash| (hash, NEAR)));
    all.filter_map(|(hash, fullness)| Some((hash?, fullness))).collect()
}
