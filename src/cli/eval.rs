//! `viking eval`.

use std::path::PathBuf;

use serde::Serialize;
use viking::retrieve::eval::{self, Evaluation, Metric};
use viking::searcher::Signal;
use viking::{Error, Mode, Result, Searcher, markdown, session};

use super::filters::between;
use super::global::read_stdin;
use super::query::{Ranking, mode_parser, named, share};
use super::text::{ERROR, STRONG, Text, name_of};
use super::{App, Outcome, context};

const MAX_CASES_MB: u64 = 64;

/// Measure how well the store answers questions whose answers you know
///
/// Each line of the file is {"query", "relevant": [paths from the root], "evidence": [texts]}.
/// Relevant paths give ndcg, mrr and recall for `search`; evidence gives evidence_recall for
/// `context`. A query with neither should be met with silence.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  viking eval queries.jsonl --mode keyword,hybrid --fail-under ndcg=0.8"
)]
pub struct Args {
    /// The questions, as JSON Lines, or - for standard input
    #[arg(value_name = "QUERIES")]
    file: PathBuf,
    /// The modes to compare
    #[arg(long, default_value = "auto", value_delimiter = ',', value_parser = mode_parser())]
    mode: Vec<Mode>,
    /// How many results of each search count
    #[arg(long, short = 'n', value_name = "N", default_value = "10", value_parser = between::<1, 1000>)]
    limit: usize,
    /// The budget of each context block
    #[arg(long, value_name = "TOKENS", default_value = "1600", value_parser = context::budget)]
    budget: usize,
    /// Exit with 1 if a metric is lower, as in ndcg=0.8; may be repeated
    #[arg(long, value_name = "METRIC=VALUE", value_parser = threshold)]
    fail_under: Vec<(Metric, f32)>,
    /// Leave these signals out of the ranking, to see what they add
    #[arg(long, value_name = "SIGNAL", value_delimiter = ',', value_parser = named::<Signal>(SIGNALS))]
    without: Vec<Signal>,
    #[command(flatten)]
    ranking: Ranking,
}

const SIGNALS: [&str; 13] = [
    "file-words",
    "title-words",
    "passage-words",
    "file-meaning",
    "passage-meaning",
    "exact",
    "neighbours",
    "speaker",
    "date",
    "likeness",
    "folder",
    "links",
    "outdated",
];

#[derive(Serialize)]
struct Report {
    results: Vec<Evaluation>,
    truncated: bool,
    limit: usize,
    budget: usize,
    failures: Vec<String>,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let searcher = Searcher::new(app.store()?);
        let bytes = if self.file.as_os_str() == "-" {
            read_stdin(MAX_CASES_MB)?
        } else {
            session::read_bounded(&self.file, MAX_CASES_MB)?
        };
        let cases = eval::parse_cases(&markdown::decode(&bytes), &self.file.to_string_lossy())?;
        let mut request = self.ranking.request(searcher.store())?;
        request.without = self.without;
        let mut report = Report {
            results: Vec::new(),
            truncated: false,
            limit: self.limit,
            budget: self.budget,
            failures: Vec::new(),
        };
        for mode in self.mode {
            request.mode = mode;
            // A figure for a mode is of the whole store in that mode.
            request.wait |= matches!(mode, Mode::Vector | Mode::Hybrid);
            let result = eval::evaluate(&searcher, &request, &cases, self.limit, self.budget)?;
            for (metric, least) in &self.fail_under {
                let name = name_of(metric);
                let unmeasured = || {
                    Error::usage(
                        format!("no case measures {name}"),
                        "add cases for it, or drop its --fail-under",
                    )
                };
                let mean = result.metrics.get(metric).ok_or_else(unmeasured)?.mean;
                report.failures.extend((mean < *least).then(|| {
                    format!("{}: {name} is {mean}, under {least}", name_of(&result.mode))
                }));
            }
            report.results.push(result);
        }
        app.out.result(&report, |text| render(text, &report))?;
        Ok(Outcome::success_if(report.failures.is_empty()))
    }
}

fn render(text: &mut Text, report: &Report) {
    for result in &report.results {
        text.styled(STRONG, name_of(&result.mode))
            .line(format_args!(" ({:.1} ms a query)", result.ms_per_query));
        for (metric, measure) in &result.metrics {
            let name = match metric {
                Metric::Ndcg | Metric::Mrr | Metric::Recall => {
                    format!("{}@{}", name_of(metric), report.limit)
                }
                Metric::EvidenceRecall => format!("{}@{}", name_of(metric), report.budget),
                Metric::Answered | Metric::Silence => name_of(metric),
            };
            text.line(format_args!(
                "  {name:<22} {:.3} ± {:.3}  over {}",
                measure.mean, measure.standard_error, measure.cases
            ));
        }
    }
    report.failures.iter().for_each(|failure| _ = text.styled(ERROR, "failed ").line(failure));
}

/// `METRIC=VALUE`; a bare value is for nDCG.
fn threshold(text: &str) -> Result<(Metric, f32), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or(("ndcg", text));
    let metric = serde_json::from_value(name.to_lowercase().replace('-', "_").into());
    Ok((
        metric.map_err(
            |_| "the metrics are ndcg, mrr, recall, evidence_recall, answered and silence",
        )?,
        share(value)?,
    ))
}
