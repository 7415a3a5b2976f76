//! Adds up the evidence for every passage, and picks the best.
//!
//! A passage's evidence is its own plus its file's. A file is as good as its best passage.

use super::ask::Ask;
use super::corpus::Member;
use super::signals;
use super::thresholds::{Thresholds, Verdict};
use super::{Factors, Mode, Parts, Ranker, Signal};
use crate::error::Result;
use crate::index::keywords::{Scores, Subject};
use crate::index::vectors::Key;
use crate::index::{FileId, UnitFlags};
use crate::terms::Analyzer;
use crate::uri::Address;

/// How many of the best files are looked at again, in the light of each other.
const POOL: usize = 60;
/// A turn has more kinds of evidence than a passage of a note; this puts the two on one scale.
const TURN_SCALE: f32 = 0.8;
/// The share of a neighbouring turn's evidence that a turn takes, and of a question just before
/// it. Rounded from a regression on labelled conversations.
const FROM_NEIGHBOUR: f32 = 0.25;
const FROM_QUESTION: f32 = 0.5;
/// Being in a period that the query names counts as much as this share of its words naming the date.
const IN_PERIOD: f32 = 0.5;
/// When a query restates a name, other evidence is bounded a little above this.
const MOST_BESIDE_A_NAME: f32 = 1.8;
/// What is left of the evidence for one sentence of a long query.
const FRAGMENT_SCALE: f32 = 0.8;
/// How much of meaning's weight goes when the model cannot read the query's script.
const ILLEGIBLE_DOUBT: f32 = 0.85;

/// A passage with its score. A file without passages is stood for by its head.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The number of its source.
    pub source: usize,
    pub address: Address,
    pub(super) file: FileId,
    pub(super) unit: usize,
    /// The unit's length in terms.
    pub length: usize,
    /// The unit's place in its file: 0 for the head, and from 1 for passages.
    pub part: usize,
    pub score: f32,
    /// Each signal's part in the score.
    pub parts: Parts,
    /// The number of what it answers, in [`Found::asked`](super::Found::asked).
    pub asked: usize,
    /// The key of its vector.
    pub key: Key,
    /// When it was said or written, if that is known.
    pub minute: Option<u32>,
    pub is_turn: bool,
    /// Of a turn, the values that the index gives.
    pub factors: Factors,
    /// Whether it is a preference that bears on the request, however low its score.
    pub is_preference: bool,
}

impl Candidate {
    /// Makes `weight` of the score come from `signal`, whose own score is `value`.
    pub fn blend(&mut self, signal: Signal, weight: f32, value: f32) {
        self.parts = self.parts.scaled(1.0 - weight);
        self.parts[signal] += weight * value;
        self.score = (1.0 - weight) * self.score + weight * value;
    }
}

/// The evidence of one query.
pub(super) struct Ranking<'a> {
    pub ranker: &'a Ranker<'a>,
    pub ask: &'a Ask,
    /// By file id, whether it may be returned.
    pub admitted: &'a [bool],
    pub words: Scores,
    /// By source, the query's vector; empty if it is searched by keyword.
    pub vectors: Vec<Vec<f32>>,
    /// Those that turns are compared with, if they differ.
    pub turn_vectors: Option<Vec<Vec<f32>>>,
    /// By unit; empty in keyword mode.
    pub cosines: Vec<f32>,
    pub weights: Parts,
    /// The weights of a sentence's factors.
    pub odds: Factors,
    /// How far the cosines can be believed, from 0 to 1.
    pub trust: f32,
    /// By source.
    pub thresholds: Vec<Thresholds>,
    pub spoken: Vec<bool>,
    /// Each matching file's best unit with its evidence, best first.
    pub best: Vec<(usize, f32)>,
    /// What the best files say about each other, and what holds for the rest.
    pub context: Vec<(FileId, Parts)>,
    pub outside_context: Parts,
}

impl<'a> Ranking<'a> {
    pub fn new(ranker: &'a Ranker<'a>, ask: &'a Ask, admitted: &'a [bool]) -> Result<Self> {
        let (corpus, layout) = (&ranker.corpus, &ranker.corpus.layout);
        let words = corpus.keyword_scores(&ask.words)?;
        let vectors = ranker.query_vectors(&ask.meaning)?;
        let mut cosines = ranker.cosines(&vectors, &words)?;
        let turn_vectors = ranker.adapt_to_conversations(&ask.meaning, &words, &mut cosines)?;
        let mut spoken = vec![false; layout.unit_count()];
        words.spoken.iter().for_each(|&unit| spoken[unit] = true);
        let illegible = (corpus.members.iter().find_map(|member| member.meaning.as_ref()))
            .map(|(model, _)| model.illegible_share(crate::tokens::prefix(&ask.meaning, 200)))
            .transpose()?;
        // With nothing else to go by, a poor reading is still the best there is.
        let trust = if ranker.mode == Mode::Hybrid {
            1.0 - ILLEGIBLE_DOUBT * illegible.unwrap_or(0.0)
        } else {
            1.0
        };
        let weights =
            Parts::weights(ranker.mode, &corpus.config().search, trust, &ranker.request.without);
        let thresholds = corpus.members.iter().map(Member::thresholds).collect();
        let mut ranking = Self {
            ranker,
            ask,
            odds: Factors::weights(weights.meaning(), &ranker.request.without),
            weights,
            trust,
            thresholds,
            admitted,
            words,
            vectors,
            turn_vectors,
            cosines,
            spoken,
            best: Vec::new(),
            context: Vec::new(),
            outside_context: Parts::default(),
        };
        // Files that the filter leaves out are ranked too, so that it changes no score.
        ranking.best = layout.files().filter_map(|file| ranking.best_unit(file)).collect();
        ranking.order_pool()?;
        ranking.consider_structure(ranking.best.len().min(POOL))?;
        Ok(ranking)
    }

    /// Moves the pool to the front, best first. Ties go by address, or the scores that the pool
    /// gives would depend on the order in which files were indexed.
    fn order_pool(&mut self) -> Result<()> {
        let corpus = &self.ranker.corpus;
        keep_best_first(&mut self.best, POOL);
        let last = self.best.get(POOL - 1).map_or(f32::MIN, |(_, evidence)| *evidence);
        let mut pool = (self.best.extract_if(.., |(_, evidence)| *evidence >= last))
            .map(|best| Ok((best, corpus.address(corpus.layout.file_of(best.0))?)))
            .collect::<Result<Vec<_>>>()?;
        pool.sort_by(|((_, a), first), ((_, b), second)| b.total_cmp(a).then(first.cmp(second)));
        self.best.splice(..0, pool.into_iter().map(|(best, _)| best));
        Ok(())
    }

    /// The best `count` files, each with its best passage.
    pub fn files(&self, count: usize) -> Result<Vec<Candidate>> {
        self.top(self.best.iter().copied(), count)
    }

    /// Whether the `best` file is better than chance would make it in a source of its size.
    fn is_answered_by(&self, best: &Candidate) -> bool {
        let layout = &self.ranker.corpus.layout;
        let nearest = layout.units(best.file).map(|unit| self.cosine(unit)).fold(0.0, f32::max);
        let thresholds = self.thresholds[best.source];
        let thresholds = if best.is_turn { thresholds.of_turns() } else { thresholds };
        best.score - best.parts[Signal::Outdated] >= thresholds.score(self.weights.meaning())
            || nearest * self.trust >= thresholds.answer_cosine()
    }

    /// What the best of one source's `files` show of whether it has an answer.
    pub fn verdict(&self, source: usize, files: &[Candidate]) -> Verdict {
        let of_kind =
            |is_turn| files.iter().filter(move |it| it.source == source && it.is_turn == is_turn);
        let is_answered =
            |is_turn| of_kind(is_turn).next().is_some_and(|it| self.is_answered_by(it));
        let scores = || of_kind(true).map(|it| it.score);
        let rest: Vec<f32> = scores().take(10).skip(4).collect();
        let lead =
            scores().next().unwrap_or(0.0) - rest.iter().sum::<f32>() / rest.len().max(1) as f32;
        let (thresholds, meaning) = (self.thresholds[source], self.weights.meaning());
        let (by_notes, by_turns, has_strange_name) =
            (is_answered(false), is_answered(true), self.has_strange_name());
        Verdict { by_notes, by_turns, lead, has_strange_name, thresholds, meaning }
    }

    /// A name is a word with a capital that does not open a sentence.
    fn has_strange_name(&self) -> bool {
        let (text, mut found) = (&self.ask.words, false);
        Analyzer::new(self.ranker.corpus.config().index.language).terms(text, |term| {
            let is_strange =
                |it: &Subject| !it.is_known && it.stems.iter().any(|stem| stem == term.text);
            found |= text[term.span.clone()].contains(char::is_uppercase)
                && text[..term.span.start].trim_end().ends_with(char::is_alphanumeric)
                && self.words.subjects.iter().any(is_strange);
        });
        found
    }

    /// The best `count` passages of `files`, with at most `per_file` from each.
    pub fn passages<'f>(
        &self,
        files: impl Iterator<Item = &'f Candidate>,
        per_file: usize,
        count: usize,
    ) -> Result<Vec<Candidate>> {
        let layout = &self.ranker.corpus.layout;
        let units = files.flat_map(|best| {
            // A good file does not make all of its passages good.
            let least = self.passage_evidence(best.unit) / 2.0;
            let others = layout
                .passages(best.file)
                .filter(|&unit| unit != best.unit && self.passage_evidence(unit) >= least);
            let mut units: Vec<_> = [best.unit]
                .into_iter()
                .chain(others)
                .map(|unit| (unit, self.own_parts(unit).sum()))
                .collect();
            units.sort_by(|a, b| b.1.total_cmp(&a.1));
            units.into_iter().take(per_file)
        });
        self.top(units, count)
    }

    fn top(
        &self,
        units: impl Iterator<Item = (usize, f32)>,
        count: usize,
    ) -> Result<Vec<Candidate>> {
        let layout = &self.ranker.corpus.layout;
        let mut adjustments = vec![self.outside_context.sum(); layout.file_slots()];
        self.context.iter().for_each(|(file, parts)| adjustments[file.index()] = parts.sum());
        let admitted = units.filter(|(unit, _)| self.admitted[layout.file_of(*unit).index()]);
        let mut units: Vec<(usize, f32)> = admitted
            .map(|(unit, own)| (unit, own * (1.0 + adjustments[layout.file_of(unit).index()])))
            .collect();
        keep_best_first(&mut units, count);
        // Ties go by address, which unlike a file's number is the same in every clone.
        let last = units.get(count.saturating_sub(1)).map_or(f32::MIN, |(_, evidence)| *evidence);
        let best = units.iter().filter(|(_, evidence)| *evidence >= last);
        let mut candidates =
            best.map(|&(unit, _)| self.candidate(unit)).collect::<Result<Vec<_>>>()?;
        sort(&mut candidates);
        candidates.truncate(count);
        Ok(candidates)
    }

    pub fn candidate(&self, unit: usize) -> Result<Candidate> {
        let (corpus, layout) = (&self.ranker.corpus, &self.ranker.corpus.layout);
        let file = layout.file_of(unit);
        let mut parts = self.own_parts(unit);
        let own = parts.sum();
        let context = self.context.iter().find(|(other, _)| *other == file);
        let context = context.map_or(&self.outside_context, |(_, parts)| parts);
        context.nonzero().for_each(|(signal, share)| parts[signal] += own * share);
        let evidence = own * (1.0 + context.sum());
        let score = signals::score(evidence);
        Ok(Candidate {
            file,
            source: corpus.source_of(file),
            address: corpus.address(file)?,
            length: layout.length(unit) as usize,
            unit,
            part: unit - layout.head(file),
            score,
            parts: parts.scaled(score / evidence.max(f32::MIN_POSITIVE)),
            asked: 0,
            key: layout.key(unit),
            minute: layout.minute(unit),
            is_turn: layout.flags(file).has(UnitFlags::CONVERSATION),
            factors: Factors::default(),
            is_preference: false,
        })
    }

    pub fn is_in_period(&self, unit: usize) -> bool {
        let minute = || self.ranker.corpus.layout.minute(unit);
        self.ask
            .period
            .as_ref()
            .is_some_and(|period| minute().is_some_and(|it| period.contains(&it)))
    }

    fn best_unit(&self, file: FileId) -> Option<(usize, f32)> {
        let layout = &self.ranker.corpus.layout;
        let has_words = self.ranker.mode != Mode::Vector
            && (self.words.file[file.index()] > 0.0
                || self.words.passage[layout.units(file)].iter().any(|&score| score > 0.0));
        if !has_words {
            let cosines = self.cosines.get(layout.units(file))?;
            let thresholds = self.thresholds[self.ranker.corpus.source_of(file)];
            let least = thresholds.related_cosine(self.words.is_known) / self.trust;
            cosines.iter().find(|&&cosine| cosine >= least)?;
        }
        let is_conversation = layout.flags(file).has(UnitFlags::CONVERSATION);
        let evidence = |unit| {
            if is_conversation { self.own_parts(unit).sum() } else { self.passage_evidence(unit) }
        };
        // Of equals the first is best, and `max_by` keeps the last.
        let best = layout
            .passages(file)
            .rev()
            .map(|unit| (unit, evidence(unit)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let unit = best.map_or(layout.head(file), |(unit, _)| unit);
        Some((unit, self.own_parts(unit).sum()))
    }

    pub fn cosine(&self, unit: usize) -> f32 {
        self.cosines.get(unit).map_or(0.0, |cosine| cosine.max(0.0))
    }

    pub fn passage_evidence(&self, unit: usize) -> f32 {
        let weights = &self.weights;
        weights[Signal::PassageWords] * self.words.passage[unit]
            + weights[Signal::PassageMeaning] * self.cosine(unit)
    }

    /// The evidence that does not depend on other files.
    fn own_parts(&self, unit: usize) -> Parts {
        use Signal::*;
        let (layout, weights, words) = (&self.ranker.corpus.layout, &self.weights, &self.words);
        let file = layout.file_of(unit);
        let mut parts = Parts::default();
        parts[FileWords] = weights[FileWords] * words.file[file.index()];
        parts[TitleWords] = weights[TitleWords] * words.title[file.index()];
        parts[PassageWords] = weights[PassageWords] * words.passage[unit];
        parts[FileMeaning] = weights[FileMeaning] * self.cosine(layout.head(file));
        parts[PassageMeaning] = weights[PassageMeaning] * self.cosine(unit);
        let in_period = if self.is_in_period(unit) { IN_PERIOD } else { 0.0 };
        parts[Date] = weights[Date] * in_period.max(*words.dated.get(unit).unwrap_or(&0.0));

        if layout.flags(file).has(UnitFlags::CONVERSATION) {
            let turns = layout.passages(file);
            let evidence = |other: usize| {
                if turns.contains(&other) { self.passage_evidence(other) } else { 0.0 }
            };
            let before = unit.saturating_sub(1);
            let answers = layout.unit_flags(before).has(UnitFlags::ASKS);
            let near = evidence(before) * if answers { FROM_QUESTION } else { FROM_NEIGHBOUR }
                + evidence(unit + 1) * FROM_NEIGHBOUR;
            parts[Neighbours] = weights[Neighbours] * near;
            parts[Speaker] = if self.spoken[unit] { weights[Speaker] } else { 0.0 };

            parts = parts.scaled(TURN_SCALE);
        }
        // When a query is all literals and a file has them, one with only their parts must rank
        // below it however often it has those. The sum is bounded first, so that this holds.
        if let Some(exact) = words.exact.get(file.index()) {
            let (share, sum) = (weights[Exact] * words.literal_share.powi(2), parts.sum());
            parts[Exact] = share * (0.4 * sum.tanh() + exact - sum);
        }
        // Where every note has the query's words, a rare pair of them can give any amount of
        // evidence. A name must still outweigh it.
        if !words.named.is_empty() && parts.sum() > MOST_BESIDE_A_NAME {
            let sum = parts.sum();
            parts =
                parts.scaled((MOST_BESIDE_A_NAME + 0.2 * (sum - MOST_BESIDE_A_NAME).tanh()) / sum);
        }
        if layout.flags(file).has(UnitFlags::OUTDATED) {
            parts[Outdated] = -weights[Outdated] * parts.sum();
        } else if let Ok(at) = words.named.binary_search_by_key(&file.index(), |(file, _)| *file) {
            // "Ops 77" is not the name `OPS-77`.
            let lacks_literals = words.exact.get(file.index()).is_some_and(|&exact| exact < 0.99);
            let share = if lacks_literals { 1.0 - words.literal_share } else { 1.0 };
            parts[Name] = weights[Name] * words.named[at].1 * share;
        }
        if self.ask.is_fragment { parts.scaled(FRAGMENT_SCALE) } else { parts }
    }
}

/// Moves the best `count` to the front, in order.
fn keep_best_first(units: &mut [(usize, f32)], count: usize) {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1);
    if count < units.len() {
        units.select_nth_unstable_by(count, order);
    }
    let count = count.min(units.len());
    units[..count].sort_by(order);
}

/// Best first.
pub(super) fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then_with(|| (&a.address, a.unit).cmp(&(&b.address, b.unit)))
    });
}
