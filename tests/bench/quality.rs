//! Retrieval quality, measured by the code behind `viking eval`.

use std::fs;
use std::path::{Path, PathBuf};

use viking::retrieve::eval::{self, Case, Measure, Metric};
use viking::searcher::Signal;
use viking::store::config::Strategy;
use viking::{Mode, Request};

use crate::harness::{self, Result, mean, time, viking};

/// Prompts that ask for nothing.
const STEERING: [&str; 30] = [
    "yes",
    "continue",
    "run it again",
    "ok",
    "go ahead",
    "thanks!",
    "looks good to me",
    "no, the other one",
    "try again",
    "keep going",
    "that didn't work",
    "please proceed",
    "sounds right",
    "do it",
    "hmm, not quite",
    "can you redo that?",
    "perfect, thank you",
    "next",
    "why?",
    "stop",
    "one more time",
    "carry on",
    "yep that's it",
    "undo the last step",
    "are you sure?",
    "makes sense",
    "let's move on",
    "what do you think?",
    "it's still failing",
    "alright, finish up",
];

/// Stores, each with the file of its questions.
struct Set {
    name: &'static str,
    parts: Vec<(PathBuf, PathBuf)>,
}

/// Each case's value, and the mean milliseconds of a query.
struct Scores {
    values: Vec<f32>,
    milliseconds: f32,
}

fn documents(data: &Path, name: &'static str) -> Result<Set> {
    let (root, questions) = (data.join(name).join("docs"), data.join(name).join("queries.jsonl"));
    time(&mut viking(&root, &["index"]))?;
    Ok(Set { name, parts: vec![(root, questions)] })
}

fn conversations(data: &Path) -> Result<Set> {
    Ok(Set { name: "locomo", parts: harness::conversations(&data.join("locomo"))? })
}

fn request(mode: Mode) -> Request {
    let mut request = Request::default();
    request.mode = mode;
    request
}

fn evaluate(
    root: &Path,
    cases: &[Case],
    request: &Request,
    metric: Metric,
    budget: usize,
) -> Result<Scores> {
    let mut result = eval::evaluate(&harness::searcher(root)?, request, cases, 10, budget)?;
    Ok(Scores {
        values: result.values.remove(&metric).ok_or("no case has that metric")?,
        milliseconds: result.ms_per_query,
    })
}

impl Set {
    /// nDCG@10 for documents, and evidence recall within `budget` for conversations.
    fn score(&self, request: &Request, budget: usize) -> Result<Scores> {
        self.score_every(1, request, budget)
    }

    /// The same over every `step`th question.
    fn score_every(&self, step: usize, request: &Request, budget: usize) -> Result<Scores> {
        let metric = if self.name == "locomo" { Metric::EvidenceRecall } else { Metric::Ndcg };
        self.measure(step, request, metric, budget)
    }

    fn measure(
        &self,
        step: usize,
        request: &Request,
        metric: Metric,
        budget: usize,
    ) -> Result<Scores> {
        let mut all = Scores { values: Vec::new(), milliseconds: 0.0 };
        for (root, questions) in &self.parts {
            let cases: Vec<Case> = eval::parse_cases(&fs::read_to_string(questions)?, self.name)?
                .into_iter()
                .step_by(step)
                .collect();
            let part = evaluate(root, &cases, request, metric, budget)?;
            all.values.extend(part.values);
            all.milliseconds += part.milliseconds / self.parts.len() as f32;
        }
        Ok(all)
    }

    /// For each of `queries` in each store, whether `context` stays silent.
    fn silence(&self, queries: &[String], request: &Request) -> Result<Vec<f32>> {
        let lines: Vec<String> =
            queries.iter().map(|query| serde_json::json!({ "query": query }).to_string()).collect();
        let cases = eval::parse_cases(&lines.join("\n"), self.name)?;
        let parts = self
            .parts
            .iter()
            .map(|(root, _)| Ok(evaluate(root, &cases, request, Metric::Silence, 100)?.values));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }

    fn queries(&self) -> Result<Vec<String>> {
        Ok(self
            .parts
            .iter()
            .map(|(_, questions)| harness::queries(questions))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}

/// The mean change from `base`, with the standard error of that paired difference.
fn change(scores: &Scores, base: &Scores) -> String {
    let differences: Vec<f32> =
        scores.values.iter().zip(&base.values).map(|(a, b)| a - b).collect();
    let Measure { mean, standard_error, .. } = Measure::of(&differences);
    format!("{mean:+.3} ± {standard_error:.3}")
}

pub fn run(data: &Path) -> Result<()> {
    let (aws, locomo) = (documents(data, "aws")?, conversations(data)?);
    let (cranfield, cmrc) = (documents(data, "cranfield")?, documents(data, "cmrc")?);
    let row = |label: &str, measure: &dyn Fn(&Request) -> Result<Vec<f32>>| -> Result<()> {
        let (default, keyword) =
            (measure(&request(Mode::Auto))?, measure(&request(Mode::Keyword))?);
        println!("| {label} | {} | {} | {} |", default.len(), mean(&default), mean(&keyword));
        Ok(())
    };
    println!("| Measure | Cases | Default | No model |\n|---|---|---|---|");
    for set in [&aws, &cranfield, &cmrc] {
        row(&format!("nDCG@10, {}", set.name), &|request| Ok(set.score(request, 1)?.values))?;
    }
    for set in [&aws, &cranfield, &cmrc, &locomo] {
        row(&format!("Answered, {}", set.name), &|request| {
            Ok(set.measure(1, request, Metric::Answered, 100)?.values)
        })?;
    }
    for (store, questions) in [(&aws, &locomo), (&locomo, &aws)] {
        row(&format!("Silent, {} questions to {}", questions.name, store.name), &|request| {
            store.silence(&questions.queries()?, request)
        })?;
    }
    let steering = STEERING.map(str::to_owned);
    row("Silent, steering prompts to both", &|request| {
        Ok([aws.silence(&steering, request)?, locomo.silence(&steering, request)?].concat())
    })
}

/// The hierarchical strategy, and each signal left out, against the default.
pub fn signals(data: &Path) -> Result<()> {
    let mut variants = vec![("Hierarchical".to_owned(), request(Mode::Auto))];
    variants[0].1.strategy = Some(Strategy::Hierarchical);
    // No note of these sets is marked as outdated, and the rest are not part of the default.
    for signal in Signal::ALL.into_iter().take_while(|signal| *signal != Signal::Outdated) {
        let mut request = request(Mode::Auto);
        request.without = vec![signal];
        variants.push((
            format!("Without {}", serde_json::to_value(signal)?.as_str().unwrap_or_default()),
            request,
        ));
    }
    compare(data, &variants, [1, 1, 1])
}

/// Reranking costs about a second a query, so it is measured on a part of the larger sets.
pub fn rerank(data: &Path) -> Result<()> {
    let mut reranked = request(Mode::Auto);
    reranked.rerank = true;
    compare(data, &[("Reranked".to_owned(), reranked)], [1, 4, 4])
}

fn compare(data: &Path, variants: &[(String, Request)], steps: [usize; 3]) -> Result<()> {
    let sets = [
        (documents(data, "aws")?, 1),
        (documents(data, "cranfield")?, 1),
        (conversations(data)?, 1000),
    ];
    let score = |request: &Request| {
        sets.iter()
            .zip(steps)
            .map(|((set, budget), step)| set.score_every(step, request, *budget))
            .collect::<Result<Vec<_>>>()
    };
    println!(
        "| | aws nDCG@10 | cranfield nDCG@10 | locomo recall at 1000 | ms a query, aws |\n|---|---|---|---|---|"
    );
    let base = score(&request(Mode::Auto))?;
    println!(
        "| Default | {} | {:.0} |",
        base.iter().map(|scores| mean(&scores.values)).collect::<Vec<_>>().join(" | "),
        base[0].milliseconds
    );
    for (label, request) in variants {
        let scores = score(request)?;
        let changes: Vec<String> =
            scores.iter().zip(&base).map(|(scores, base)| change(scores, base)).collect();
        println!("| {label} | {} | {:.0} |", changes.join(" | "), scores[0].milliseconds);
    }
    Ok(())
}
