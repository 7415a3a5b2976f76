//! `eval`: how well a store answers questions whose answers are known.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::context::{self, ContextOptions};
use super::search::hits;
use crate::error::{Code, Error, Result};
use crate::searcher::{Mode, Question, Request, Searcher, rounded};
use crate::store::Store;
use crate::uri::Address;

/// A question and its answer. With neither `relevant` nor `evidence`, the right answer is silence.
#[derive(Debug, Deserialize)]
pub struct Case {
    query: String,
    /// The files that answer it, as paths from the root or URIs.
    #[serde(default)]
    relevant: Vec<String>,
    /// Texts that a context block should hold whole, white space aside.
    #[serde(default)]
    evidence: Vec<String>,
}

type Object = serde_json::Map<String, serde_json::Value>;

impl Case {
    /// Refuses what would be scored as something that its writer did not mean.
    fn of(fields: Object) -> Result<Self, String> {
        const ANSWERS: [&str; 2] = ["relevant", "evidence"];
        let says_answer = ANSWERS.iter().any(|key| fields.contains_key(*key));
        // Other keys, such as an id, are the writer's own, unless the answer seems to be in one.
        let holds_answer = |key: &&String| {
            ANSWERS.iter().any(|known| (1..=2).contains(&strsim::osa_distance(key, known)))
                || !says_answer
                    && ["relevan", "expect", "answer", "path", "file", "doc"]
                        .iter()
                        .any(|word| key.contains(word))
        };
        if let Some(key) = fields.keys().find(holds_answer) {
            return Err(format!(
                "`{key}` is not read; the answer goes in `relevant` or `evidence`"
            ));
        }
        let case: Self =
            serde_json::from_value(fields.into()).map_err(|error| error.to_string())?;
        if case.query.trim().is_empty() {
            return Err("its query is empty".to_owned());
        }
        // A blank cell of a spreadsheet. As evidence, it would be found in any block.
        let filled =
            |texts: Vec<String>| texts.into_iter().filter(|text| !text.trim().is_empty()).collect();
        Ok(Self {
            query: case.query,
            relevant: filled(case.relevant),
            evidence: filled(case.evidence),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Ndcg,
    Mrr,
    Recall,
    EvidenceRecall,
    /// The share of questions with an answer for which `context` printed something.
    Answered,
    /// The share of questions without one for which it printed nothing.
    Silence,
}

/// A mean over the cases that a metric applies to.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measure {
    pub mean: f32,
    pub standard_error: f32,
    pub cases: usize,
}

/// The results of one mode.
#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// The mode that answered.
    pub mode: Mode,
    #[serde(flatten)]
    pub metrics: BTreeMap<Metric, Measure>,
    /// The mean time of one search or context, with the index already open.
    pub ms_per_query: f32,
    /// Each case's value, in order.
    #[serde(skip)]
    pub values: BTreeMap<Metric, Vec<f32>>,
}

/// Reads JSON Lines, or one array. `name` is the file's, for errors.
pub fn parse_cases(text: &str, name: &str) -> Result<Vec<Case>> {
    let invalid = |message: String| {
        Error::new(
            Code::InvalidInput,
            message,
            r#"write one object a line, such as {"query": "…", "relevant": ["a.md"], "evidence": ["…"]}"#,
        )
    };
    let bad = |error: serde_json::Error| invalid(format!("cannot read {name}: {error}"));
    // Keys are matched in any case, and a lone string counts as a list of one.
    let tidy = |(key, value): (String, serde_json::Value)| match (key.trim().to_lowercase(), value)
    {
        (key, value) if key != "query" && value.is_string() => (key, vec![value].into()),
        pair => pair,
    };
    let objects: Vec<Object> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text).map_err(bad)?,
        false => serde_json::Deserializer::from_str(text)
            .into_iter()
            .collect::<Result<_, _>>()
            .map_err(bad)?,
    };
    let case = |(number, object): (usize, Object)| {
        let fields = object.into_iter().filter(|(_, value)| !value.is_null()).map(tidy).collect();
        Case::of(fields)
            .map_err(|why| invalid(format!("cannot read case {number} of {name}: {why}")))
    };
    let cases: Vec<Case> = (1..).zip(objects).map(case).collect::<Result<_>>()?;
    if cases.is_empty() { Err(invalid(format!("{name} has no cases"))) } else { Ok(cases) }
}

/// Runs every case with `request`'s settings: a search for its first `limit` files, and a context
/// block of `budget` tokens.
pub fn evaluate(
    searcher: &Searcher,
    request: &Request,
    cases: &[Case],
    limit: usize,
    budget: usize,
) -> Result<Evaluation> {
    let relevant = cases
        .iter()
        .map(|case| relevant_files(searcher.store(), case))
        .collect::<Result<Vec<_>>>()?;
    searcher.rank(request, |ranker| {
        let mut values: BTreeMap<Metric, Vec<f32>> = BTreeMap::new();
        let mut note = |metric, value| values.entry(metric).or_default().push(value);
        let (started, mut queries) = (Instant::now(), 0);
        for (case, relevant) in cases.iter().zip(&relevant) {
            let questions = [Question::new(&case.query)];
            if !relevant.is_empty() {
                let hits = hits(ranker, &questions, limit)?.results;
                let ranks: Vec<usize> = (1..)
                    .zip(hits)
                    .filter(|(_, hit)| relevant.contains(&hit.address))
                    .map(|(rank, _)| rank)
                    .collect();
                note(
                    Metric::Ndcg,
                    gain(ranks.iter().copied()) / gain(1..=relevant.len().min(limit)),
                );
                note(Metric::Mrr, ranks.first().map_or(0.0, |&rank| 1.0 / rank as f32));
                note(Metric::Recall, ranks.len() as f32 / relevant.len() as f32);
                queries += 1;
            }
            let block = without_spaces(
                &context::pack(ranker, &questions, &ContextOptions::new(budget))?.text,
            );
            queries += 1;
            if !case.evidence.is_empty() {
                let found = case
                    .evidence
                    .iter()
                    .filter(|text| block.contains(&without_spaces(text)))
                    .count();
                note(Metric::EvidenceRecall, found as f32 / case.evidence.len() as f32);
            }
            let has_answer = !relevant.is_empty() || !case.evidence.is_empty();
            note(
                if has_answer { Metric::Answered } else { Metric::Silence },
                f32::from(block.is_empty() != has_answer),
            );
        }
        let metrics =
            values.iter().map(|(metric, values)| (*metric, Measure::of(values))).collect();
        let ms_per_query = rounded(started.elapsed().as_secs_f32() * 1000.0 / queries as f32);
        Ok(Evaluation { mode: ranker.mode, metrics, ms_per_query, values })
    })
}

impl Measure {
    pub fn of(values: &[f32]) -> Self {
        let count = values.len() as f32;
        let mean = values.iter().sum::<f32>() / count;
        let variance =
            values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / (count - 1.0).max(1.0);
        Self {
            mean: rounded(mean),
            standard_error: rounded((variance / count).sqrt()),
            cases: values.len(),
        }
    }
}

/// A file that is not there can never be found, which would pass for a fault in ranking.
fn relevant_files(store: &Store, case: &Case) -> Result<BTreeSet<Address>> {
    let address = |path: &String| {
        let address = store.address(&Address::parse(path)?.uri())?;
        if !store.path(&address).is_file() {
            store
                .reporter()
                .warn(format!("{path} is listed as relevant, but is not a file of the store"));
        }
        Ok(address)
    };
    case.relevant.iter().map(address).collect()
}

/// The discounted gain of relevant files at these ranks, which count from 1.
fn gain(ranks: impl Iterator<Item = usize>) -> f32 {
    ranks.fold(0.0, |sum, rank| sum + 1.0 / (rank as f32 + 1.0).log2())
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}
