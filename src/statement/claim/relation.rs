//! How two claims relate, judged by what each affirms and denies.

use super::{Claim, Term};
use crate::statement::change::Change;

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

impl Claim {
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
        let shared = self.stems_in(other);
        !self.flips(other)
            && shared > 0
            && shared * 10 >= self.terms.len().max(other.terms.len()) * 7
    }

    /// Whether it has enough of the terms of `other` to be speaking of it.
    pub fn speaks_of(&self, other: &Self) -> bool {
        let shared = other.stems_in(self);
        shared >= other.terms.len().div_ceil(3).clamp(1, 2)
            || self.picks_a_rival_of(other)
            || self.takes_back(other)
    }

    /// How many of this claim's terms `other` has too, as a share of both.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.stems_in(other);
        shared as f32 / self.terms.len().max(other.terms.len()).max(1) as f32
    }

    /// How many of its terms `other` has, affirmed or denied.
    fn stems_in(&self, other: &Self) -> usize {
        self.terms.iter().filter(|term| other.has_stem(term)).count()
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
