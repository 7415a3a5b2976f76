//! How two memories relate, judged by what each affirms and denies.
//!
//! Neither shared words nor an embedding can tell "use tabs" from "never use tabs", so each term
//! carries its polarity, and terms that only say where a rule applies are kept apart.

use xxhash_rust::xxh3::xxh3_64;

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

/// Terms tell how two statements of up to this many relate. Longer ones are bound to share some term
/// that one of them denies: among a model's memories of real conversations, no such pair was a clash.
const SHORT: usize = 8;

/// What a new memory is to an old one, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// The two may not both be true.
    Unclear,
    /// It says all that the old one does, and more.
    Extends,
    /// It says that the old one no longer holds.
    Overturns,
    /// The old one says all that it does, and more.
    Covered,
    Same,
}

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

    /// Whether it withdraws, in so many words, what was said of something that `old` speaks of.
    pub fn unsays(&self, old: &Self) -> bool {
        matches!(self.retraction, Some((Change::Unsays, _))) && self.takes_back(old)
    }

    /// Whether it gives up or replaces something that `old` goes by.
    pub fn takes_back(&self, old: &Self) -> bool {
        let retracts = self.retraction.as_ref().is_some_and(|(change, about)| {
            let is_hit = |term: &Term| match change {
                Change::Unsays | Change::MayUnsay => true,
                Change::Drops => !term.is_denied,
                Change::Allows => term.is_denied,
            };
            let is_in_old = |stem: &u64| old.terms.iter().any(|it| it.stem == *stem && is_hit(it));
            !about.is_empty() && about.iter().all(is_in_old) && old.retraction.is_none()
        });
        retracts || (self.is_change && (self.picks_a_rival_of(old) || self.revalues(old)))
    }

    /// Whether it gives another value for what a short fact or a taste tells of: "we moved the API to
    /// port 9090" after "the API listens on port 8080".
    fn revalues(&self, old: &Self) -> bool {
        let shared = old.terms.iter().filter(|term| self.has(term)).count();
        let own = |a: &Self, b: &Self, test: fn(&Term) -> bool| {
            a.terms.iter().any(|it| test(it) && !b.has_stem(it))
        };
        let both_have = |test| own(self, old, test) && own(old, self, test);
        let has_same_head = self.terms.last().is_some_and(|it| old.terms.last() == Some(it));
        let is_same_matter = match old.is_preference {
            true => {
                self.is_preference
                    && old.terms.len() == 2
                    && has_same_head
                    && !old.terms[1].is_denied
            }
            false => shared > 1 || both_have(|term| term.is_number),
        };
        is_same_matter
            && shared * 2 >= old.terms.len()
            && old.terms.len() <= SHORT
            && both_have(|_| true)
    }

    /// Whether it goes with one thing where `other` goes with another of that kind.
    fn picks_a_rival_of(&self, other: &Self) -> bool {
        let is_rival = |own: &Term| {
            let mut theirs = other.core(false);
            !other.has(own) && theirs.any(|it| it.rivalry == own.rivalry && !self.has(it))
        };
        let scopes =
            |it: &Self| it.terms.iter().filter(|it| it.is_scope).map(|it| it.stem).collect();
        let (own, theirs): (Vec<u64>, Vec<u64>) = (scopes(self), scopes(other));
        let is_elsewhere = !own.is_empty() && !theirs.is_empty() && own != theirs;
        let has_moved = self.is_home && other.is_home && self.core(false).all(|it| !other.has(it));
        has_moved
            || (!is_elsewhere && self.core(false).filter(|it| it.rivalry.is_some()).any(is_rival))
    }

    /// Whether the two say much the same, if not in the same words.
    pub fn is_like(&self, other: &Self) -> bool {
        let shared = self.terms.iter().filter(|term| other.has_stem(term)).count();
        !self.flips(other)
            && shared > 0
            && shared * 10 >= self.terms.len().max(other.terms.len()) * 7
    }

    /// Whether it has enough of the terms of `other` to be speaking of it.
    pub fn speaks_of(&self, other: &Self) -> bool {
        let shared = other.terms.iter().filter(|term| self.has_stem(term)).count();
        shared >= other.terms.len().div_ceil(3).clamp(1, 2)
            || self.picks_a_rival_of(other)
            || self.takes_back(other)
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

    /// How many of this claim's terms `other` has too, as a share of both.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.terms.iter().filter(|term| other.has_stem(term)).count();
        shared as f32 / self.terms.len().max(other.terms.len()).max(1) as f32
    }

    fn has_stem(&self, term: &Term) -> bool {
        self.terms.iter().any(|own| own.stem == term.stem)
    }

    fn has(&self, term: &Term) -> bool {
        self.terms.iter().any(|own| own.stem == term.stem && own.is_denied == term.is_denied)
    }

    /// Whether `other` has one of its terms only with the other polarity. A scope has none.
    fn flips(&self, other: &Self) -> bool {
        let is_flipped = |own: &Term| {
            let mut same = other.terms.iter().filter(|it| it.stem == own.stem).peekable();
            same.peek().is_some() && same.all(|it| !it.is_scope && it.is_denied != own.is_denied)
        };
        self.terms.iter().filter(|term| !term.is_scope).any(is_flipped)
    }

    fn core(&self, is_denied: bool) -> impl Iterator<Item = &Term> + Clone {
        self.terms.iter().filter(move |term| !term.is_scope && term.is_denied == is_denied)
    }

    /// Whether what this denies is what `other` affirms, or one of them is part of the other.
    fn denies(&self, other: &Self) -> bool {
        let (mut denied, mut affirmed) = (
            self.core(true).filter(|term| !other.has(term)),
            other.core(false).filter(|term| !self.has(term)),
        );
        let within = |part: &mut dyn Iterator<Item = &Term>, whole: &Self| {
            let mut part = part.peekable();
            part.peek().is_some()
                && part.all(|term| whole.has(&Term { is_denied: !term.is_denied, ..*term }))
        };
        // "Never use pnpm link" is an exception to "use pnpm", and no reversal.
        let is_narrower = !self.is_change && self.core(true).any(|term| !other.has_stem(term));
        within(&mut denied, other) || (!is_narrower && within(&mut affirmed, self))
    }

    /// What this claim is to `old`; `None` if they have nothing to do with each other.
    pub fn relation_to(&self, old: &Self) -> Option<Relation> {
        // "Use pnpm" and "use yarn" differ in nothing but the choice.
        let is_within =
            |a: &Self, b: &Self| a.core(false).all(|it| it.rivalry.is_some() || b.has(it));
        let is_other_choice = || {
            ((self.is_home && self.core(false).count() == 1)
                || (is_within(self, old) && is_within(old, self)))
                && self.picks_a_rival_of(old)
        };
        let clashes = || (self.terms.len() <= SHORT && self.takes_back(old)) || is_other_choice();
        self.relation_by_terms(old).or_else(|| clashes().then_some(Relation::Unclear))
    }

    fn relation_by_terms(&self, old: &Self) -> Option<Relation> {
        if !self.terms.iter().any(|term| old.has_stem(term)) {
            return None;
        }
        let only = |own: &Self, other: &Self| {
            own.terms.iter().filter(|term| !other.has_stem(term)).copied().collect::<Vec<_>>()
        };
        let (only_new, only_old) = (only(self, old), only(old, self));
        let has_scope = |terms: &[Term]| terms.iter().any(|term| term.is_scope);
        if has_scope(&only_new) && has_scope(&only_old) {
            return None;
        }
        if self.flips(old) || old.flips(self) {
            let offers_another =
                self.denies(old) && only_new.iter().all(|term| !term.is_scope && !term.is_denied);
            return match self.denies(old) || old.denies(self) {
                true if only_old.is_empty() && (only_new.is_empty() || offers_another) => {
                    Some(Relation::Overturns)
                }
                true if self.terms.len().max(old.terms.len()) <= SHORT
                    && self.overlap(old) >= 0.33 =>
                {
                    Some(Relation::Unclear)
                }
                _ => (self.overlap(old) > 0.6).then_some(Relation::Unclear),
            };
        }
        let is_close = self.overlap(old) >= 0.5;
        match (only_new.is_empty(), only_old.is_empty()) {
            // "A depends on B" and "B depends on A" have the same terms.
            (true, true) if self.is_in_order_of(old) => Some(Relation::Same),
            (true, true) => Some(Relation::Unclear),
            // A rule for one place does not cover a rule for all.
            (true, false) if has_scope(&only_old) && !has_scope(&self.terms) && self.is_change => {
                None
            }
            (true, false) => (is_close && self.subject == old.subject).then_some(Relation::Covered),
            (false, true) => (is_close && self.subject == old.subject).then_some(Relation::Extends),
            (false, false) => self.substitution(old),
        }
    }

    /// Whether the terms come in the same order, but for a phrase that has moved to the front.
    fn is_in_order_of(&self, other: &Self) -> bool {
        let stems = |claim: &Self| claim.terms.iter().map(|term| term.stem).collect::<Vec<_>>();
        let (own, theirs) = (stems(self), stems(other));
        own == theirs
            || (self.is_preference
                && own.len() <= 32
                && [&theirs[..], &theirs[..]]
                    .concat()
                    .windows(own.len())
                    .any(|turned| turned == own))
    }

    /// The relation of two claims that are alike but for one stretch, where each has its own value.
    fn substitution(&self, old: &Self) -> Option<Relation> {
        let alike = |pair: &(&Term, &Term)| pair.0.stem == pair.1.stem;
        let before = self.terms.iter().zip(&old.terms).take_while(alike).count();
        let (new_rest, old_rest) = (&self.terms[before..], &old.terms[before..]);
        let after = new_rest.iter().rev().zip(old_rest.iter().rev()).take_while(alike).count();
        let (new_value, old_value) =
            (&new_rest[..new_rest.len() - after], &old_rest[..old_rest.len() - after]);
        let (shorter, longer) =
            (new_value.len().min(old_value.len()), new_value.len().max(old_value.len()));
        if before + after < shorter || (before + after < 2 && longer > 1) {
            return None;
        }
        let are_numbers = [new_value, old_value]
            .iter()
            .all(|value| value.first().is_some_and(|term| term.is_number));
        let is_rival = if before < self.subject.max(old.subject) {
            self.is_single_owner && old.is_single_owner && after + self.subject >= self.terms.len()
        } else if self.is_preference {
            // "Never commit secrets" and "never commit binaries" are two rules, as are "write unit
            // tests" and "write browser tests". "Dark mode" and "light mode" are two answers to one question.
            are_numbers
                || (new_value.iter().all(|term| !term.is_denied)
                    && ((before == 0 && after > 0) || self.is_change))
        } else {
            are_numbers || self.is_change || (self.is_single_valued && old.is_single_valued)
        };
        let is_clear = self.is_change && old_value.len() <= new_value.len();
        is_rival.then_some(if is_clear { Relation::Overturns } else { Relation::Unclear })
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

#[cfg(test)]
mod tests {
    use super::Relation::*;
    use super::*;
    use crate::statement::Category::{Entities, Preferences, Profile};

    #[test]
    fn relations_follow_meaning_and_not_wording() {
        let mut analyzer = Analyzer::new(terms::Language::English);
        let mut wrong = Vec::new();
        for (category, old, new, expected) in [
            (
                Preferences,
                "I prefer dark mode in all UIs.",
                "In all UIs, I like dark mode",
                Some(Same),
            ),
            (Preferences, "Don't ever push to main.", "Never push to main!", Some(Same)),
            (Preferences, "Use tabs.", "Never use tabs.", Some(Overturns)),
            (Preferences, "Never use tabs.", "Always use tabs.", Some(Overturns)),
            (Preferences, "I like emojis.", "I hate emojis.", Some(Overturns)),
            (
                Preferences,
                "I prefer tabs over spaces.",
                "I prefer spaces to tabs.",
                Some(Overturns),
            ),
            (Preferences, "I use vim.", "I switched from vim to helix.", Some(Overturns)),
            (Preferences, "I use vim.", "I don't use vim anymore.", Some(Overturns)),
            (Preferences, "Always use tabs.", "Never use tabs in YAML.", Some(Unclear)),
            (Preferences, "Use tabs in Makefiles.", "Never use tabs in YAML.", None),
            (Preferences, "I prefer dark mode.", "I prefer light mode.", Some(Unclear)),
            (
                Preferences,
                "Keep subjects under 50 characters.",
                "Keep subjects under 72 characters.",
                Some(Unclear),
            ),
            (Preferences, "Never commit secrets.", "Never commit binaries.", None),
            (Preferences, "Never commit secrets.", "Always commit lockfiles.", None),
            (Preferences, "Always write tests.", "Always write docs.", None),
            (Preferences, "Always write unit tests.", "Always write browser tests.", None),
            (Preferences, "Indent by two spaces.", "Indent by four spaces.", Some(Unclear)),
            (Preferences, "Always use pnpm.", "Always use pnpm, never npm.", Some(Extends)),
            (Preferences, "Always use pnpm, never npm.", "Use pnpm.", Some(Covered)),
            (Preferences, "I use vim.", "I switched to helix.", Some(Unclear)),
            (
                Preferences,
                "Never use `any`; use unknown and narrow it.",
                "I switched to zsh.",
                None,
            ),
            (Preferences, "I use vim.", "I switched to zsh.", None),
            (Preferences, "I prefer tabs.", "I prefer spaces.", Some(Unclear)),
            (Preferences, "Use tabs in Go.", "Use spaces in YAML.", None),
            (Preferences, "Always run pnpm typecheck first.", "We moved to bun.", Some(Unclear)),
            (Preferences, "Always lint the docs with vale.", "Forget vale.", Some(Unclear)),
            (Preferences, "Never run npm install in a hook.", "We dropped npm.", None),
            (
                Preferences,
                "Never add default exports to a module.",
                "Default exports are fine now.",
                Some(Unclear),
            ),
            (Profile, "I live in Oslo.", "I moved to Bergen.", Some(Unclear)),
            (Preferences, "Do not lint for tests.", "Do not lint the tests.", Some(Same)),
            (Preferences, "Always use pnpm.", "Never use pnpm link.", None),
            (
                Preferences,
                "I prefer short answers.",
                "Actually I prefer long detailed answers.",
                Some(Unclear),
            ),
            (Entities, "Use jest for tests.", "Use vitest for tests.", Some(Unclear)),
            (
                Entities,
                "Trunk is the default branch.",
                "Main is the default branch.",
                Some(Unclear),
            ),
            (Entities, "We use Postgres 14.", "We upgraded to Postgres 16.", Some(Unclear)),
            (Preferences, "I prefer C.", "I prefer C++.", None),
            (Preferences, "以后都用中文回答。", "以后不要用中文回答。", Some(Overturns)),
            (Profile, "My timezone is Europe/Lisbon.", "My timezone is Asia/Tokyo.", Some(Unclear)),
            (
                Profile,
                "My timezone is Europe/Lisbon.",
                "My timezone is now Asia/Tokyo.",
                Some(Overturns),
            ),
            (Profile, "I speak French.", "I speak German.", None),
            (
                Entities,
                "The staging database is in eu-west-1.",
                "The production database is in eu-west-1.",
                None,
            ),
            (
                Entities,
                "The staging database is in eu-west-1.",
                "The staging database is in eu-west-2.",
                Some(Unclear),
            ),
            (
                Entities,
                "The platform team owns billing.",
                "The growth team owns billing.",
                Some(Unclear),
            ),
            (Entities, "The platform team owns billing.", "The platform team owns search.", None),
            (Entities, "Billing depends on search.", "Search depends on billing.", Some(Unclear)),
        ] {
            let found = Claim::of(new, category, &mut analyzer).relation_to(&Claim::of(
                old,
                category,
                &mut analyzer,
            ));
            if found != expected {
                wrong.push(format!("{old} / {new}: {found:?}"));
            }
        }
        assert_eq!(wrong, [""; 0]);
    }
}
