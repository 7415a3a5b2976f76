//! `viking status`.

use indicatif::HumanBytes;
use serde::Serialize;
use viking::Result;
use viking::agents::hook::ledger::{self, Failed};
use viking::browse::Page;
use viking::index::activity::QueryStats;
use viking::index::{self, Status};
use viking::reflect::budget::{self, Spending};
use viking::store::RootRule;
use viking::store::walk::Skipped;

use super::filters::limit;
use super::text::{PATH, STRONG, Text, count};
use super::{App, Outcome};

/// Show the store's root, its size, and how much of it is embedded
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viking status\n  viking status --skipped")]
pub struct Args {
    /// Also list the files that are left out, and why
    #[arg(long)]
    skipped: bool,
    /// The most skipped files to list
    #[arg(long, short = 'n', value_name = "N", default_value = "200", value_parser = limit)]
    limit: usize,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: Status,
    #[serde(flatten)]
    skipped: Option<Page<Skipped>>,
    failed_captures: Vec<Failed>,
    reflect: Spending,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let mut status = index::status(&store)?;
        let skipped =
            self.skipped.then(|| Page::new(std::mem::take(&mut status.skipped_files), self.limit));
        let report = Report {
            status,
            skipped,
            failed_captures: ledger::failures(&store),
            reflect: budget::spending(&store),
        };
        app.out.result(&report, |text| {
            render(text, &report.status);
            for skipped in report.skipped.iter().flat_map(|page| &page.results) {
                text.plain("  ")
                    .styled(PATH, store.show(&skipped.path))
                    .plain(": ")
                    .line(&skipped.message);
            }
            let Spending { tokens_today, daily_tokens, failure } = &report.reflect;
            text.styled(STRONG, "reflect  ")
                .line(format_args!("{tokens_today} of {daily_tokens} tokens today"));
            failure
                .iter()
                .for_each(|why| _ = text.styled(STRONG, "failed   ").plain("reflect: ").line(why));
            for failed in &report.failed_captures {
                text.styled(STRONG, "failed   ").line(failed);
            }
        })?;
        if !report.failed_captures.is_empty() && !app.out.json {
            app.out.hint("hooks try a failed capture again; `viking hook --retry` does so now");
        }
        app.out.note_cut(report.skipped.is_some_and(|page| page.truncated), self.limit);
        if report.status.vectors.embedded < report.status.vectors.total && !app.out.json {
            app.out.hint("run `viking index` to search everything by meaning");
        }
        Ok(Outcome::Success)
    }
}

fn queries(stats: &QueryStats) -> String {
    if stats.count == 0 {
        return "none yet".to_owned();
    }
    format!(
        "{}, {:.0}% empty, median {:.0} ms, 95% within {:.0} ms",
        stats.count,
        stats.empty_share * 100.0,
        stats.median_ms,
        stats.p95_ms
    )
}

fn render(text: &mut Text, status: &Status) {
    let rule = match status.root_rule {
        RootRule::Named => "named",
        RootRule::Personal => "your personal store",
        RootRule::Config => "has viking.toml",
        RootRule::Openviking => "OpenViking workspace",
        RootRule::Git => "git work tree",
        RootRule::CurrentFolder => "current folder",
    };
    let rows = [
        ("root", format!("{} ({rule})", status.root)),
        ("user", status.user.clone()),
        (
            "indexed",
            [
                count(status.files, "file"),
                count(status.passages, "passage"),
                count(status.tokens, "token"),
            ]
            .join(", "),
        ),
        ("vectors", format!("{} of {}", status.vectors.embedded, status.vectors.total)),
        (
            "model",
            format!(
                "{}{}",
                status.model.name,
                if status.model.downloaded { "" } else { " (not downloaded)" }
            ),
        ),
        ("cache", HumanBytes(status.cache_bytes).to_string()),
        ("queries", queries(&status.queries)),
        ("skipped", count(status.skipped, "file")),
    ];
    for (label, value) in rows {
        text.styled(STRONG, format_args!("{label:<9}")).line(value);
    }
}
