//! What a memory affirms and denies, as terms that can be compared.
//!
//! Neither shared words nor an embedding can tell "use tabs" from "never use tabs", so each term
//! carries its polarity, and terms that only say where a rule applies are kept apart.

mod relation;
#[cfg(test)]
mod tests;

use xxhash_rust::xxh3::xxh3_64;

pub use self::relation::Relation;
use super::Category;
use super::change::{self, Change};
use super::facts::main_verb;
use super::lexicon as lex;
use super::words::{self, Kind, Word};
use crate::terms::{self, Analyzer};

/// Verbs of which a thing has one object at a time.
const SINGLE_VALUED: [&str; 13] = [
    "is", "are", "live", "lives", "runs", "listens", "reports", "report", "sits", "expires",
    "moved", "work", "works",
];
/// Verbs of which an object has one subject at a time.
const SINGLE_OWNER: [&str; 5] = ["owns", "leads", "maintains", "manages", "heads"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Term {
    stem: u64,
    is_denied: bool,
    /// It says where or when a preference applies.
    is_scope: bool,
    is_number: bool,
    /// The set of rivals that it is one of.
    rivalry: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Claim {
    terms: Vec<Term>,
    /// How many terms stand before the verb.
    subject: usize,
    is_preference: bool,
    is_single_valued: bool,
    is_single_owner: bool,
    /// It says that something has changed.
    is_change: bool,
    /// It says where the user lives.
    is_home: bool,
    /// What it takes back, and the stems of the words that name that.
    retraction: Option<(Change, Vec<u64>)>,
}

impl Claim {
    pub fn of(text: &str, category: Category, analyzer: &mut Analyzer) -> Self {
        let words = words::of(text);
        let has = |any: &[&str]| words.iter().any(|word| word.is_any(any));
        let is_switch = words
            .iter()
            .any(|word| word.is_form_of(&lex::CHANGING) && (word.is_past() || word.ends_in_ing()));

        let chooses = has(&["use", "uses", "using", "prefer", "prefers", "favourite", "favorite"]);
        let verb = if has(&["i"]) { None } else { main_verb(&words) };
        let mut claim = Self {
            is_preference: category == Category::Preferences
                || (category == Category::Profile && chooses),
            is_single_valued: has(&SINGLE_VALUED) || has(&["am"]),
            is_single_owner: has(&SINGLE_OWNER)
                || (verb == Some(1) && words::mentions(&words, &["is the", "is our"])),
            is_change: is_switch
                || has(&["now", "anymore", "longer", "instead", "actually", "nowadays"]),
            is_home: category == Category::Profile
                && words::mentions(
                    &words,
                    &["live in", "lives in", "based in", "moved to", "relocated to"],
                ),
            retraction: change::of(&words).map(|(change, about)| {
                let is_topic = |word: &&Word| {
                    is_telling(word, true) && !word.is_any(&["need", "needed", "more", "again"])
                };
                (change, about.iter().filter(is_topic).map(|it| stem(it, analyzer)).collect())
            }),
            ..Self::default()
        };
        let (mut is_denied, mut is_scope, mut compares) = (false, false, false);
        let mut clause_start = 0;
        for (at, word) in words.iter().enumerate() {
            if verb == Some(at) {
                claim.subject = claim.terms.len();
            }
            let follows = |any: &[&str]| at > 0 && words[at - 1].is_any(any);
            compares |= word.is_any(&["prefer", "prefers", "rather", "favour", "favor"]);
            let is_second = compares
                && claim.terms.len() > clause_start
                && word.is_any(&["over", "than", "to"])
                && !is_scope
                && !follows(&["next", "close"]);
            if word.is_break()
                || word.is_any(&["but", "because", "so"])
                || (is_switch && word.text == "to")
            {
                (is_denied, is_scope, clause_start) = (false, false, claim.terms.len());
            } else if is_second
                || follows(&["instead"]) && word.text == "of"
                || follows(&["rather"]) && word.text == "than"
                || follows(&["used"]) && word.text == "to"
                || (is_switch && word.text == "from")
            {
                (is_denied, is_scope) = (true, false);
            } else if word.kind == Kind::Plain && word.is_form_of(&lex::NEGATORS) {
                is_denied = !is_denied || word.is_any(&["no", "never", "nor", "not"]);
                is_scope = false;
            } else if claim.is_preference
                && word.is_any(&["in", "for", "when", "during", "inside", "at", "as"])
                && claim.terms.len() > clause_start
            {
                is_scope = true;
            } else if is_telling(word, claim.is_preference) {
                let term = Term {
                    stem: stem(word, analyzer),
                    is_denied: is_denied && !is_scope,
                    is_scope,
                    is_number: word.kind == Kind::Number || word.is(&lex::NUMERALS),
                    rivalry: lex::rivalry(&word.text),
                };
                claim.terms.push(term);
            }
        }
        claim
    }

    /// Two claims that have none of these in common are unrelated.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        let rivalries = self.terms.iter().filter_map(|term| Some(term.rivalry? as u64));
        let home = self.is_home.then_some(u64::MAX);
        self.terms.iter().map(|term| term.stem).chain(rivalries).chain(home)
    }

    /// Whether it says that something has changed, and so is the later word.
    pub fn is_change(&self) -> bool {
        self.is_change || self.retraction.is_some()
    }

    /// Whether it may clash with a claim that has few of its words.
    pub fn is_choice_or_change(&self) -> bool {
        self.is_change() || self.is_home || self.core(false).count() == 1
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// A key that is the same for claims that may be [`Relation::Same`].
    pub fn bag(&self) -> u64 {
        self.terms
            .iter()
            .fold(0, |sum: u64, term| sum.wrapping_add(term.stem ^ u64::from(term.is_denied)))
    }

    fn core(&self, is_denied: bool) -> impl Iterator<Item = &Term> + Clone {
        self.terms.iter().filter(move |term| !term.is_scope && term.is_denied == is_denied)
    }
}

/// In a fact, prepositions tell "works at" from "works on"; order words matter everywhere.
fn is_telling(word: &Word, is_preference: bool) -> bool {
    word.is_any(&["before", "after", "under", "over", "off"])
        || (!is_preference && word.is_any(&["at", "from"]))
        || (word.kind != Kind::Plain && !word.is_break())
        || !(word.is(&lex::FUNCTION) || word.is(&lex::LIGHT))
}

fn stem(word: &Word, analyzer: &mut Analyzer) -> u64 {
    let mut stem = xxh3_64(word.text.as_bytes());
    if word.text.chars().all(char::is_alphabetic) {
        analyzer.terms(&word.text, |term| {
            if term.kind == terms::Kind::Word {
                stem = xxh3_64(term.text.as_bytes());
            }
        });
    }
    stem
}
