//! How near each file and passage is to the query in meaning.

use rustc_hash::{FxHashMap, FxHashSet};
use tracing::debug;

use super::Ranker;
use super::ranker::embedded_text;
use crate::error::Result;
use crate::index::keywords::Scores;
use crate::index::vectors::{self, Key, Probe, Stored};
use crate::index::{FileId, Layout, Model, UnitFlags};
use crate::store::config::VectorIndex;
use crate::terms::Analyzer;

/// How many rows the forest proposes, and how many files the keywords add to those.
const NEAREST: usize = 500;
const BEST_BY_KEYWORD: usize = 200;

impl Ranker<'_> {
    /// By unit, the cosine to the query, moved so that an unrelated text has about 0 whatever the
    /// model. Empty in keyword mode.
    pub(super) fn cosines(&self, vectors: &[Vec<f32>], words: &Scores) -> Result<Vec<f32>> {
        if vectors.iter().all(Vec::is_empty) {
            return Ok(Vec::new());
        }
        let mut known: Vec<Option<f32>> = Vec::with_capacity(self.corpus.layout.unit_count());
        for (source, (member, vector)) in self.corpus.members.iter().zip(vectors).enumerate() {
            let layout = member.index.layout();
            let Some((model, stored)) = &member.meaning else {
                known.resize(known.len() + layout.unit_count(), None);
                continue;
            };
            if !stored.matrix().suits(vector) {
                return Err(vectors::other_size(&model.name()));
            }
            let rows: Vec<Option<u32>> =
                (0..layout.unit_count()).map(|unit| stored.row(layout.key(unit))).collect();
            // `auto` scans: the vector benchmark finds no size at which the forest is as exact and faster.
            let by_row = match member.source.store.config().search.vector_index {
                VectorIndex::Auto | VectorIndex::Scan => stored.matrix().scan(&Probe::new(vector)),
                VectorIndex::Forest => {
                    self.through_forest(source, model, stored, vector, &rows, words)?
                }
            };
            let baseline = model.baseline()?;
            let above_baseline = |row: u32| (by_row[row as usize] - baseline) / (1.0 - baseline);
            known.extend(rows.iter().map(|row| row.map(above_baseline)));
        }
        Ok(fill_gaps(&self.corpus.layout, &known, words))
    }

    /// Compares turns with the query less the names of speakers, which say who and not what, and
    /// gives a conversation the cosine of its nearest turn, since it has no one subject. Returns
    /// the vectors of that shorter query, if there is one.
    pub(super) fn adapt_to_conversations(
        &self,
        query: &str,
        words: &Scores,
        cosines: &mut [f32],
    ) -> Result<Option<Vec<Vec<f32>>>> {
        if cosines.is_empty() {
            return Ok(None);
        }
        let layout = &self.corpus.layout;
        let subject = without_names(
            &embedded_text(query),
            &words.speakers,
            &mut Analyzer::new(self.corpus.config().index.language),
        );
        let vectors = subject.map(|subject| self.query_vectors(&subject)).transpose()?;
        let to_subject = vectors.as_ref().map(|it| self.cosines(it, words)).transpose()?;
        for file in layout.files().filter(|&file| layout.flags(file).has(UnitFlags::CONVERSATION)) {
            let turns = layout.passages(file);
            if let Some(to_subject) = &to_subject {
                cosines[turns.clone()].copy_from_slice(&to_subject[turns.clone()]);
            }
            cosines[layout.head(file)] = cosines[turns].iter().copied().fold(0.0, f32::max);
        }
        Ok(vectors)
    }

    /// The cosines to `vector` of those sentences of one source that have vectors, on the scale of
    /// [`Self::cosines`]. Any of `to_embed` that lack one are embedded now, and kept.
    pub fn sentence_cosines(
        &self,
        source: usize,
        vector: &[f32],
        keys: &FxHashSet<Key>,
        to_embed: &[(Key, &str)],
    ) -> Result<FxHashMap<Key, f32>> {
        let Some((model, _)) =
            self.corpus.members[source].meaning.as_ref().filter(|_| !keys.is_empty())
        else {
            return Ok(FxHashMap::default());
        };
        let (stored, probe) = (model.vectors.sentences(), Probe::new(vector));
        let mut cosines = stored.cosines(keys, &probe)?;
        let missing: Vec<_> =
            to_embed.iter().filter(|(key, _)| !cosines.contains_key(key)).copied().collect();
        if !missing.is_empty() {
            debug!(sentences = missing.len(), "embedding for this query");
            model.embed_sentences(&missing)?;
            cosines = stored.cosines(keys, &probe)?;
        }
        let baseline = model.baseline()?;
        cosines.values_mut().for_each(|it| *it = ((*it - baseline) / (1.0 - baseline)).max(0.0));
        Ok(cosines)
    }

    /// By row, the cosines of the files that the forest or the keywords propose. The rest count as
    /// unrelated.
    fn through_forest(
        &self,
        source: usize,
        model: &Model,
        stored: &Stored,
        vector: &[f32],
        rows: &[Option<u32>],
        words: &Scores,
    ) -> Result<Vec<f32>> {
        let (layout, own) =
            (self.corpus.members[source].index.layout(), self.corpus.files_of(source));
        let (admitted, by_words) = (&self.admitted[own.clone()], &words.file[own]);
        let mut files: Vec<FileId> = layout.files().filter(|file| admitted[file.index()]).collect();
        let rows_of = |file: FileId| rows[layout.units(file)].iter().flatten().copied();
        let mut is_near = vec![false; stored.len()];
        stored
            .near(
                vector,
                NEAREST,
                &files.iter().flat_map(|&file| rows_of(file)).collect::<Vec<_>>(),
            )?
            .into_iter()
            .for_each(|row| is_near[row as usize] = true);
        files.sort_by(|a, b| by_words[b.index()].total_cmp(&by_words[a.index()]));
        let proposed = files.iter().enumerate().filter(|&(rank, &file)| {
            rank < BEST_BY_KEYWORD || rows_of(file).any(|row| is_near[row as usize])
        });
        let (matrix, probe) = (stored.matrix(), Probe::new(vector));
        let mut by_row = vec![model.baseline()?; stored.len()];
        proposed
            .flat_map(|(_, &file)| rows_of(file))
            .for_each(|row| by_row[row as usize] = matrix.cosine(row, &probe));
        Ok(by_row)
    }
}

/// `query` without the words whose terms are `names`; `None` if there are none, or nothing else.
fn without_names(query: &str, names: &[String], analyzer: &mut Analyzer) -> Option<String> {
    let (mut rest, mut kept_to) = (String::new(), 0);
    analyzer.terms(query, |term| {
        if term.span.start >= kept_to && names.iter().any(|name| name == term.text) {
            rest.push_str(&query[kept_to..term.span.start]);
            let possessive =
                ["'s", "’s"].iter().find(|ending| query[term.span.end..].starts_with(*ending));
            kept_to = term.span.end + possessive.map_or(0, |ending| ending.len());
        }
    });
    rest.push_str(&query[kept_to..]);
    (kept_to > 0 && rest.contains(char::is_alphanumeric)).then_some(rest)
}

/// Gives a text that is not embedded yet the cosine that embedded texts with its keyword score
/// have, so that it ranks neither above nor below them for that alone.
fn fill_gaps(layout: &Layout, known: &[Option<f32>], words: &Scores) -> Vec<f32> {
    let mut cosines: Vec<f32> = known.iter().map(|cosine| cosine.unwrap_or(0.0)).collect();
    if known.iter().all(Option::is_some) {
        return cosines;
    }
    let of_files = Line::fit(
        layout
            .files()
            .filter_map(|file| Some((words.file[file.index()], known[layout.head(file)]?))),
    );
    let passages = layout.files().flat_map(|file| layout.passages(file));
    let of_passages =
        Line::fit(passages.filter_map(|unit| Some((words.passage[unit], known[unit]?))));
    for file in layout.files() {
        let expected = of_files.at(words.file[file.index()]);
        let head = known[layout.head(file)].unwrap_or(expected);
        cosines[layout.head(file)] = head;
        // A file that is nearer than its words suggest has passages that are too.
        for unit in layout.passages(file).filter(|&unit| known[unit].is_none()) {
            cosines[unit] = of_passages.at(words.passage[unit]) + head - expected;
        }
    }
    cosines
}

/// The cosine to expect for a keyword score.
struct Line {
    intercept: f32,
    slope: f32,
}

impl Line {
    /// What is typical, worth a few observations, so that a line through few points is sane.
    const PRIOR: [(f32, f32); 4] = [(0.0, 0.1), (0.5, 0.35), (1.0, 0.5), (1.5, 0.6)];
    const HIGHEST: f32 = 0.75;

    /// Least squares.
    fn fit(points: impl Iterator<Item = (f32, f32)>) -> Self {
        let add = |sums: [f64; 5], (x, y): (f32, f32)| {
            let terms = [1.0, x, y, x * x, x * y];
            std::array::from_fn(|at| sums[at] + f64::from(terms[at]))
        };
        let [n, x, y, xx, xy] = points.chain(Self::PRIOR).fold([0.0; 5], add);
        let slope = ((n * xy - x * y) / (n * xx - x * x)).max(0.0);
        Self { intercept: ((y - slope * x) / n) as f32, slope: slope as f32 }
    }

    /// With neither a word in common nor a vector, there is no evidence at all.
    fn at(&self, keyword_score: f32) -> f32 {
        if keyword_score > 0.0 {
            (self.intercept + self.slope * keyword_score).min(Self::HIGHEST)
        } else {
            0.0
        }
    }
}
