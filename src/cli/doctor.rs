//! `viking doctor`.

use viking::doctor::{self, Finding, Options, Report, State};
use viking::git::Repository;
use viking::store::rules::{Level, Rule};
use viking::{Result, Store};

use super::filters::limit;
use super::output::Fields;
use super::text::{DIM, ERROR, NUMBER, PATH, Text, WARNING, count};
use super::{App, Outcome};

/// The fields of a finding.
const FIELDS: [&str; 8] =
    ["rule", "severity", "path", "uri", "line", "message", "fixable", "suggestion"];

/// Check for broken links, secrets, stale summaries and malformed notes
///
/// It needs no network or model, and exits with 1 if it finds an error. Set each rule's severity,
/// for the store or for some paths, under [doctor] in viking.toml.
#[derive(clap::Args)]
#[command(after_help = "\
Rules:
  errors    broken-link, invalid-frontmatter, conflict-marker, secret, invalid-memory,
            invalid-skill, invalid-relation, type-schema
  warnings  broken-anchor, stale-sidecar, orphan-sidecar, duplicate-memory, case-collision,
            oversized, unreadable, invalid-date, installation
  off       orphan-note, missing-description, link-without-context

Examples:
  viking doctor
  viking doctor --fix docs
  viking doctor --rule orphan-note
  viking doctor --strict --format github")]
pub struct Args {
    /// Report only on these files and folders [default: the whole store]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// The same as a PATH
    #[arg(long, short = 'u', value_name = "PATH", hide = true)]
    scope: Vec<String>,
    /// Repair what is safe to: generated sidecars, and links in the wrong letter case. With
    /// --staged, only sidecars, which are staged
    #[arg(long)]
    fix: bool,
    /// Judge what is being committed: the staged files, and the links that they break
    #[arg(long)]
    staged: bool,
    /// Also check that the configured language model answers
    #[arg(long, conflicts_with = "staged")]
    llm: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Run only this rule, even if it is off; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = rule)]
    rule: Vec<Rule>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The most findings to print, errors first [default: all]
    #[arg(long, short = 'n', value_name = "N", value_parser = limit)]
    limit: Option<usize>,
    #[command(flatten)]
    fields: Fields,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    /// The same as --json
    Json,
    /// Annotations for GitHub Actions
    Github,
}

fn rule(name: &str) -> Result<Rule, String> {
    name.parse::<Rule>().map_err(|error| error.to_string().replace("variant", "rule"))
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        if self.fix {
            self.fields.require_among(&FIELDS)?;
        }
        let store = app.store()?;
        // A staged file need not be in the work tree.
        let scope = |path: &String| {
            if self.staged {
                store.address(path)
            } else {
                store.node(path).map(|node| node.address)
            }
        };
        let scopes = self.paths.iter().chain(&self.scope).map(scope).collect::<Result<_>>()?;
        let options = Options {
            scopes,
            rules: self.rule,
            fix: self.fix,
            staged: self.staged,
            keep_index: std::env::var_os("PRE_COMMIT").is_some_and(|set| set == "1"),
            llm: self.llm,
        };
        let mut report = doctor::run(&store, &options)?;
        report.truncate(self.limit.unwrap_or(usize::MAX));

        let mut out = app.out.clone();
        out.json |= self.format == Format::Json;
        out.list(&report, &self.fields, |text| {
            if self.format == Format::Github {
                let repository = store.repository().ok();
                report
                    .results
                    .iter()
                    .for_each(|finding| annotate(text, repository.as_ref(), finding));
            } else {
                report.fixed.iter().for_each(|finding| render(text, &store, finding, true));
                report.results.iter().for_each(|finding| render(text, &store, finding, false));
            }
        })?;
        out.note_cut(report.truncated, report.results.len());
        // A hook that finds nothing says nothing.
        let is_silent = self.staged && report.results.is_empty();
        if !out.json && !is_silent {
            summarise(app, &report);
        }
        Ok(Outcome::success_if(report.errors == 0 && !(self.strict && report.warnings > 0)))
    }
}

fn render(text: &mut Text, store: &Store, finding: &Finding, fixed: bool) {
    let path = store.show(&finding.address);
    // A CI runner takes a line that starts with two colons for a command.
    let lead = if path.trim_start().starts_with(':') { "./" } else { "" };
    text.styled(PATH, inert(&format!("{lead}{path}")))
        .plain(':')
        .styled(NUMBER, finding.line)
        .plain(": ");
    match finding.severity {
        _ if fixed => text.styled(NUMBER, "fixed"),
        Level::Error => text.styled(ERROR, finding.severity),
        _ => text.styled(WARNING, finding.severity),
    };
    text.plain(": ")
        .plain(inert(&finding.message))
        .styled(DIM, format_args!(" [{}]", finding.rule))
        .plain('\n');
}

/// A workflow command. GitHub wants the path from the top of the repository.
fn annotate(text: &mut Text, repository: Option<&Repository>, finding: &Finding) {
    let data =
        |text: &str| inert(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let path = repository
        .map_or(finding.address.to_string(), |repository| repository.path(&finding.address));
    let file = data(&path).replace(':', "%3A").replace(',', "%2C");
    let Finding { severity, line, rule, message, .. } = finding;
    text.line(format_args!("::{severity} file={file},line={line},title={rule}::{}", data(message)));
}

/// GitHub's and Azure's runners obey `##[…]` and `##vso[…]` anywhere in a line.
fn inert(text: &str) -> String {
    text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")
}

fn summarise(app: &App, report: &Report) {
    for part in &report.installation {
        let state = match part.state {
            State::Ok => "ok",
            State::Absent => "none",
            State::Broken => continue,
        };
        app.out.note(&format!("{}: {state} ({})", part.name, inert(&part.message)));
    }
    let (errors, warnings) = (count(report.errors, "error"), count(report.warnings, "warning"));
    app.out.note(&format!("checked {}: {errors}, {warnings}", count(report.files, "file")));
    if report.fixable > 0 {
        app.out.hint(&format!("`viking doctor --fix` repairs {} of these", report.fixable));
    }
}
