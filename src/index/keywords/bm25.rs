//! BM25 scores of every file and passage for one query.
//!
//! Several indexes are scored as if they were one: document frequencies and mean lengths are pooled,
//! so a note scores the same whichever of them holds it.
//!
//! Document frequencies are counted from live postings. tantivy's own include deleted documents,
//! which would make a score depend on the history of the cache.

use rustc_hash::FxHashMap;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::{Postings, SegmentPostings};
use tantivy::query::Bm25Weight;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocSet, TERMINATED, Term};

use super::query::{Clause, Query, Role, restemmed};
use super::{DELETED, Fields, Keywords, names};
use crate::error::Result;
use crate::index::{Layout, UnitFlags, damaged};
use crate::terms::Analyzer;

/// How many occurrences in the text one in the title or file name counts for.
const TITLE_COUNTS: u32 = 3;
/// No text holds every word of a long query. Past this many subjects, what a full match is expected
/// to hold grows with the square root of their number.
const SHORT_QUERY: f32 = 8.0;
/// What is expected for a pair of characters that the store does not have, as a share of a word.
const UNKNOWN_PAIR: f32 = 0.3;

/// The keyword evidence for one query. File arrays are by file id, and `passage` is by unit.
///
/// Each BM25 score is a share of what a text of average length would get for holding every subject
/// of the query once, so it means the same from query to query and is seldom above 2.
#[derive(Debug, Default)]
pub struct Scores {
    pub file: Vec<f32>,
    pub title: Vec<f32>,
    pub passage: Vec<f32>,

    /// The share of the query's identifiers and quoted phrases that a file holds exactly. Empty if
    /// there are none, or no file has any.
    pub exact: Vec<f32>,
    /// The share of the query that is such literals.
    pub literal_share: f32,
    /// The query's terms that name a speaker, and the turns of those speakers.
    pub speakers: Vec<String>,
    pub spoken: Vec<usize>,
    /// By unit, the share of the query that is the date of a turn. Empty if it names no such date.
    pub dated: Vec<f32>,
    /// Whether the store has any of the query's subjects.
    pub is_known: bool,
    /// Each single term with its inverse document frequency, for choosing a snippet.
    pub idf: Vec<(String, f32)>,
    pub subjects: Vec<Subject>,
    /// The files whose names the query restates, each with the evidence that this is. Sorted by file.
    pub named: Vec<(usize, f32)>,
}

/// One thing that the query asks about, for scoring texts that the index has no document for.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its term, as each index stems it.
    pub stems: Vec<String>,
    /// What an average passage gets for holding it once.
    pub share: f32,
    /// Whether any note has it.
    pub is_known: bool,
    /// The units of conversations that hold it, and how often. Sorted by unit.
    pub turns: Vec<(usize, u32)>,
}

/// Sparse counts over a dense range.
struct Counts {
    counts: Vec<u32>,
    touched: Vec<usize>,
}

impl Counts {
    fn new(len: usize) -> Self {
        Self { counts: vec![0; len], touched: Vec::new() }
    }

    fn add(&mut self, at: usize, count: u32) {
        if self.counts[at] == 0 {
            self.touched.push(at);
        }
        self.counts[at] += count;
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, u32)> {
        self.touched.drain(..).map(|at| (at, std::mem::take(&mut self.counts[at])))
    }
}

/// One kind of text that is scored: whole files, titles or passages.
struct Collection {
    counts: Counts,
    /// Each member's length, in tantivy's one-byte form.
    norms: Vec<u8>,
    size: u64,
    mean_length: f32,
    scores: Vec<f32>,
    /// What the query's subjects add up to.
    ideal: f32,
}

impl Collection {
    fn new(lengths: &[u32], size: usize) -> Self {
        let total: u64 = lengths.iter().copied().map(u64::from).sum();
        let table: Vec<u8> = (0..1024).map(FieldNormReader::fieldnorm_to_id).collect();
        let norm = |&length: &u32| {
            table
                .get(length as usize)
                .copied()
                .unwrap_or_else(|| FieldNormReader::fieldnorm_to_id(length))
        };
        Self {
            counts: Counts::new(lengths.len()),
            norms: lengths.iter().map(norm).collect(),
            size: size as u64,
            mean_length: (total as f32 / size.max(1) as f32).max(1.0),
            scores: vec![0.0; lengths.len()],
            ideal: 0.0,
        }
    }

    /// Adds the counted clause to the scores, and returns its weighted idf.
    fn score(&mut self, clause: &Clause, doc_freq: usize) -> f32 {
        // A word that no note has counts as one that a single note has.
        let doc_freq = (doc_freq as u64).max(1).min(self.size);
        let idf = clause.weight
            * (1.0 + ((self.size - doc_freq) as f32 + 0.5) / (doc_freq as f32 + 0.5)).ln();
        let bm25 = Bm25Weight::for_one_term_without_explain(doc_freq, self.size, self.mean_length);
        for (at, count) in self.counts.drain() {
            self.scores[at] += clause.weight * bm25.score(self.norms[at], count);
        }
        idf
    }

    fn finish(mut self) -> Vec<f32> {
        let scale = 1.0 / self.ideal.max(f32::MIN_POSITIVE);
        self.scores.iter_mut().for_each(|score| *score *= scale);
        self.scores
    }
}

/// One of the indexes that are scored together.
struct Part<'a> {
    keywords: &'a Keywords,
    first_unit: usize,
    /// Its own stem for each of the query's terms that it stems differently.
    stems: FxHashMap<String, String>,
}

/// Scores `text` against `indexes`, whose units `layout` numbers one index after another.
pub fn score(indexes: &[&Keywords], layout: &Layout, text: &str) -> Result<Scores> {
    let Some(first) = indexes.first() else { return Ok(Scores::default()) };
    let parts = indexes.iter().scan(0, |next_unit, &keywords| {
        let first_unit = std::mem::replace(next_unit, *next_unit + keywords.layout.unit_count());
        Some(Part {
            keywords,
            first_unit,
            stems: restemmed(text, first.language, keywords.language),
        })
    });
    let pool = Pool { parts: parts.collect(), layout, fields: first.fields };
    Ok(Scores { named: pool.named(text)?, ..pool.score(&Query::new(text, first.language))? })
}

struct Pool<'a> {
    parts: Vec<Part<'a>>,
    layout: &'a Layout,
    fields: Fields,
}

impl Pool<'_> {
    fn score(&self, query: &Query) -> Result<Scores> {
        let (layout, fields) = (self.layout, self.fields);
        let file_count = layout.files().count();
        let mut file_lengths = vec![0; layout.file_slots()];
        layout
            .owners
            .iter()
            .zip(&layout.lengths)
            .for_each(|(file, length)| file_lengths[file.index()] += length);
        let mut files = Collection::new(&file_lengths, file_count);
        let mut titles = Collection::new(&layout.title_lengths, file_count);
        let mut passages = Collection::new(&layout.lengths, layout.unit_count() - file_count);
        let mut scores = Scores::default();
        let mut literals = vec![Vec::new(); query.literals];
        let subjects: f32 = query
            .clauses
            .iter()
            .filter(|clause| clause.role.is_subject())
            .map(|clause| clause.weight)
            .sum();
        let length_norm = (SHORT_QUERY / subjects).min(1.0).sqrt();

        for clause in &query.clauses {
            let is_subject = clause.role.is_subject() || subjects == 0.0;
            let spoken_before = scores.spoken.len();
            self.occurrences(fields.speaker, clause, |unit, _| {
                passages.counts.add(unit, 1);
                scores.spoken.push(unit);
            })?;
            let names_speaker = scores.spoken.len() > spoken_before;
            scores.speakers.extend(
                clause.terms.iter().filter(|_| names_speaker).map(|(_, term)| term.clone()),
            );
            let is_turn = |unit| layout.unit_flags(unit).has(UnitFlags::CONVERSATION);
            let mut turns = Vec::new();
            self.occurrences(fields.body, clause, |unit, count| {
                // In a turn, a speaker's name is mostly someone else addressing them.
                if !(names_speaker && is_turn(unit)) {
                    passages.counts.add(unit, count);
                    files.counts.add(layout.file_of(unit).index(), count);
                    turns.extend(is_turn(unit).then_some((unit, count)));
                }
            })?;
            let mut on_date = Vec::new();
            self.occurrences(fields.context, clause, |unit, _| {
                passages.counts.add(unit, 1);
                on_date.extend(is_turn(unit).then_some(unit));
            })?;
            self.occurrences(fields.meta, clause, |head, _| {
                files.counts.add(layout.file_of(head).index(), 1)
            })?;
            self.occurrences(fields.title, clause, |head, _| {
                let file = layout.file_of(head);
                titles.counts.add(file.index(), 1);
                files.counts.add(file.index(), TITLE_COUNTS);
                layout.passages(file).for_each(|unit| passages.counts.add(unit, 1));
            })?;

            let doc_freq = files.counts.touched.len();
            let passage_freq = passages.counts.touched.len();
            if let Role::Literal(number, fullness) = clause.role {
                literals[number].extend(files.counts.touched.iter().map(|&file| (file, fullness)));
            }
            let occurs = doc_freq + passage_freq > 0;
            let idfs = [
                files.score(clause, doc_freq),
                // Rare among titles is not rare: a word is as telling as it is in the whole store.
                titles.score(clause, doc_freq),
                passages.score(clause, passage_freq),
            ];
            if is_subject {
                // A pair of characters that no note has most likely straddles two words.
                let expected = if occurs || clause.role != Role::Pair {
                    length_norm
                } else {
                    length_norm * UNKNOWN_PAIR
                };
                [&mut files, &mut titles, &mut passages]
                    .into_iter()
                    .zip(idfs)
                    .for_each(|(texts, idf)| texts.ideal += idf * expected);
                scores.is_known |= occurs;
            }
            if is_subject && !on_date.is_empty() {
                scores.dated.resize(layout.unit_count(), 0.0);
                on_date.into_iter().for_each(|unit| scores.dated[unit] += idfs[2]);
            }
            if let [(_, term)] = &clause.terms[..] {
                let others = self.parts.iter().filter_map(|part| part.stems.get(term));
                let stems = std::iter::once(term).chain(others);
                scores.idf.extend(stems.clone().map(|stem| (stem.clone(), idfs[2])));
                if is_subject && !names_speaker {
                    turns.sort_unstable();
                    let stems = stems.cloned().collect();
                    scores.subjects.push(Subject {
                        stems,
                        share: idfs[2],
                        is_known: occurs,
                        turns,
                    });
                }
            }
        }

        let scale = 1.0 / passages.ideal.max(f32::MIN_POSITIVE);
        scores.dated.iter_mut().for_each(|share| *share *= scale);
        scores.subjects.iter_mut().for_each(|subject| subject.share *= scale);
        if literals.iter().any(|matches| !matches.is_empty()) {
            scores.literal_share = query.literals as f32 / (query.literals + query.words) as f32;
            scores.exact = vec![0.0; layout.file_slots()];
            for mut matches in literals {
                matches.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
                matches.dedup_by_key(|(file, _)| *file);
                matches.into_iter().for_each(|(file, fullness)| {
                    scores.exact[file] += fullness / query.literals as f32
                });
            }
        }
        Ok(Scores {
            file: files.finish(),
            title: titles.finish(),
            passage: passages.finish(),
            ..scores
        })
    }

    fn named(&self, text: &str) -> Result<Vec<(usize, f32)>> {
        let mut named = Vec::new();
        for Part { keywords, first_unit, .. } in &self.parts {
            let hashes = names::of_query(text, &mut Analyzer::new(keywords.language));
            for (reader, numbers) in &keywords.segments {
                let inverted = reader.inverted_index(self.fields.names)?;
                for &(hash, fullness) in &hashes {
                    let term = Term::from_field_u64(self.fields.names, hash);
                    let heads = inverted.read_postings(&term, IndexRecordOption::Basic);
                    let Some(mut heads) = heads.map_err(damaged)? else { continue };
                    while let Some(&unit) = numbers.get(heads.doc() as usize) {
                        if unit != DELETED {
                            named.push((
                                self.layout.file_of(first_unit + unit as usize).index(),
                                fullness,
                            ));
                        }
                        heads.advance();
                    }
                }
            }
        }
        named.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        named.dedup_by_key(|(file, _)| *file);
        Ok(named)
    }

    /// Calls `each` with every live unit that has the clause in `field`, and how often it does.
    fn occurrences(
        &self,
        field: Field,
        clause: &Clause,
        mut each: impl FnMut(usize, u32),
    ) -> Result<()> {
        let record = if clause.terms.len() > 1 {
            IndexRecordOption::WithFreqsAndPositions
        } else {
            IndexRecordOption::WithFreqs
        };
        let segments = self.parts.iter().flat_map(|part| {
            part.keywords.segments.iter().map(move |(reader, numbers)| (part, reader, numbers))
        });
        for (part, reader, numbers) in segments {
            let inverted = reader.inverted_index(field)?;
            let read = |(distance, text): &(u32, String)| {
                let postings = inverted
                    .read_postings(
                        &Term::from_field_text(field, part.stems.get(text).unwrap_or(text)),
                        record,
                    )
                    .map_err(damaged);
                postings.map(|postings| Some((*distance, postings?)))
            };
            let Some(mut lists) =
                clause.terms.iter().map(read).collect::<Result<Option<Vec<_>>>>()?
            else {
                continue;
            };
            lists.sort_by_key(|(_, postings)| postings.doc_freq());
            intersect(&mut lists, |doc, count| match numbers.get(doc as usize) {
                Some(&unit) if unit != DELETED => each(part.first_unit + unit as usize, count),
                _ => {}
            });
        }
        Ok(())
    }
}

/// Finds the documents where every list has its term at its distance from a common start.
fn intersect(lists: &mut [(u32, SegmentPostings)], mut each: impl FnMut(u32, u32)) {
    let Some(((lead_distance, lead), others)) = lists.split_first_mut() else { return };
    let (mut positions, mut other_positions) = (Vec::new(), Vec::new());
    while lead.doc() != TERMINATED {
        let doc = lead.doc();
        let reach = |postings: &mut SegmentPostings| {
            if postings.doc() < doc { postings.seek(doc) } else { postings.doc() }
        };
        if let Some(ahead) =
            others.iter_mut().map(|(_, postings)| reach(postings)).find(|&reached| reached != doc)
        {
            lead.seek(ahead);
            continue;
        }
        let mut count = lead.term_freq();
        if !others.is_empty() {
            lead.positions(&mut positions);
            for (distance, postings) in others.iter_mut() {
                postings.positions_with_offset(*lead_distance, &mut other_positions);
                positions.retain(|position| {
                    other_positions.binary_search(&(position + *distance)).is_ok()
                });
            }
            count = positions.len() as u32;
        }
        if count > 0 {
            each(doc, count);
        }
        lead.advance();
    }
}
