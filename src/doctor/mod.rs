//! The linter: finds what has rotted in a store, and repairs what is safe to.
//!
//! It must be quiet enough for a pre-commit hook, so a rule reports only what it is sure of. It
//! reads each note once, and needs no cache, model or network.

mod fix;
mod folders;
mod installation;
mod links;
mod memories;
mod notes;
mod schema;
mod staged;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use self::fix::Fix;
pub use self::installation::{Part, State};
use crate::error::Result;
use crate::links::{Inventory, Tree};
use crate::markdown::prose;
use crate::store::Store;
use crate::store::rules::{Level, Rule};
use crate::tokens;
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// The most of a note's own text that a message repeats.
const QUOTE_TOKENS: usize = 50;

#[derive(Debug, Default)]
pub struct Options {
    /// Where to report; everywhere if empty.
    pub scopes: Vec<Address>,
    /// Run only these, even if they are off. Empty runs those that are on.
    pub rules: Vec<Rule>,
    pub fix: bool,
    /// Judge the commit that git's index would make.
    pub staged: bool,
    /// Fix sidecars in the work tree only. The pre-commit framework keeps a person's unstaged work
    /// as a patch, which it cannot put back once a hook has changed the index.
    pub keep_index: bool,
    /// Try the language model too, which may use the network.
    pub llm: bool,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Level,
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// 1 when the finding is about the whole file.
    pub line: u32,
    pub message: String,
    /// Whether `--fix` repairs it.
    pub fixable: bool,
    /// What a broken link probably meant, as the link would spell it.
    pub suggestion: Option<String>,
    #[serde(skip)]
    fix: Option<Fix>,
    /// Another file whose change can have brought this about, such as a link's target.
    #[serde(skip)]
    cause: Option<Address>,
}

impl Finding {
    fn new(rule: Rule, address: &Address, line: u32, message: impl AsRef<str>) -> Self {
        Self {
            rule,
            severity: rule.default_level(),
            address: address.clone(),
            line,
            message: prose::one_line(message.as_ref()),
            fixable: false,
            suggestion: None,
            fix: None,
            cause: None,
        }
    }

    fn fixed_by(self, fix: Option<Fix>) -> Self {
        Self { fixable: fix.is_some(), fix, ..self }
    }

    fn caused_by(self, cause: Option<Address>) -> Self {
        Self { cause, ..self }
    }

    fn suggesting(mut self, suggestion: Option<String>) -> Self {
        if let Some(suggestion) = &suggestion {
            self.message += &format!("; did you mean {}?", quote(suggestion));
        }
        Self { suggestion, ..self }
    }
}

/// A piece of a note, short enough for a message.
fn quote(text: &str) -> String {
    prose::one_line(&tokens::shorten(text, QUOTE_TOKENS))
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// By path and line.
    pub results: Vec<Finding>,
    pub truncated: bool,
    /// The counts are of all findings, whatever the limit.
    pub errors: usize,
    pub warnings: usize,
    pub fixable: usize,
    /// How many files were checked.
    pub files: usize,
    /// What `--fix` repaired.
    pub fixed: Vec<Finding>,
    pub installation: Vec<Part>,
}

impl Report {
    /// Keeps `limit` findings, errors before warnings.
    pub fn truncate(&mut self, limit: usize) {
        self.truncated = self.results.len() > limit;
        let mut room = [limit, limit.saturating_sub(self.errors)];
        self.results.retain(|finding| {
            let left = &mut room[usize::from(finding.severity != Level::Error)];
            left.checked_sub(1).map(|less| *left = less).is_some()
        });
    }
}

/// Checks the store, after repairing it if asked to.
pub fn run(store: &Store, options: &Options) -> Result<Report> {
    store.require_deliberate_root()?;
    let mut report =
        if options.staged { staged::run(store, options)? } else { working_tree(store, options)? };
    report.results.sort_by(|a, b| (&a.address, a.line, a.rule).cmp(&(&b.address, b.line, b.rule)));
    report.errors =
        report.results.iter().filter(|finding| finding.severity == Level::Error).count();
    report.warnings = report.results.len() - report.errors;
    report.fixable = report.results.iter().filter(|finding| finding.fixable).count();
    Ok(report)
}

fn working_tree(store: &Store, options: &Options) -> Result<Report> {
    let check = || {
        let inventory = Inventory::of(store);
        let tree = Tree::on_disk(store, &inventory.nodes);
        Checker { store, options, inventory: &inventory, tree, commit: None }.check()
    };
    let mut fixed = Vec::new();
    if options.fix {
        let tx = Transaction::begin(store, Run::Real)?;
        fixed = fix::apply(tx, check().results)?;
    }
    let (mut report, (parts, problems)) =
        rayon::join(check, || installation::check(store, options));
    report
        .results
        .extend(problems.into_iter().filter_map(|finding| options.graded(store, finding)));
    Ok(Report { fixed, installation: parts, ..report })
}

impl Options {
    /// The level of `rule` where no path has an exception.
    fn level(&self, store: &Store, rule: Rule) -> Level {
        let level = store.config().doctor.level(rule);
        if self.rules.contains(&rule) { level.min(Level::Warning) } else { level }
    }

    /// Whether `rule` can report anything.
    fn runs(&self, store: &Store, rule: Rule) -> bool {
        (self.rules.is_empty() || self.rules.contains(&rule))
            && (self.level(store, rule) != Level::Off || store.config().doctor.turns_on(rule))
    }

    fn covers(&self, address: &Address) -> bool {
        self.scopes.is_empty() || self.scopes.iter().any(|scope| scope.contains(address))
    }

    /// `None` if `rule` is not to be reported at `address`.
    fn severity(&self, store: &Store, rule: Rule, address: &Address) -> Option<Level> {
        let level = store
            .config()
            .doctor
            .exception(rule, address)
            .unwrap_or_else(|| self.level(store, rule));
        (level != Level::Off && self.runs(store, rule) && self.covers(address)).then_some(level)
    }

    fn graded(&self, store: &Store, finding: Finding) -> Option<Finding> {
        Some(Finding { severity: self.severity(store, finding.rule, &finding.address)?, ..finding })
    }
}

/// One pass over one state of a store.
struct Checker<'a> {
    store: &'a Store,
    options: &'a Options,
    inventory: &'a Inventory,
    tree: Tree<'a>,
    /// When judging a commit, only what it changes or breaks is reported.
    commit: Option<Commit<'a>>,
}

struct Commit<'a> {
    /// The files that it adds, changes or removes, and the folders above them.
    touched: &'a BTreeSet<Address>,
    /// The store with the removed files still in it.
    before: Tree<'a>,
}

impl Checker<'_> {
    fn check(&self) -> Report {
        let notes = self.inventory.files().filter(|file| self.store.is_searchable(file));
        // A file that is not reported on can still keep another from being an orphan.
        let needs_all = self.runs(Rule::OrphanNote);
        let files: Vec<&Address> = notes
            .chain(&self.inventory.sidecars)
            .filter(|file| needs_all || self.options.covers(file))
            .collect();
        let mut read: Vec<notes::Checked> =
            files.par_iter().map(|file| self.check_file(file)).collect();
        let mut findings: Vec<Finding> =
            read.iter_mut().flat_map(|file| std::mem::take(&mut file.findings)).collect();
        findings.extend(self.anchors(&read));
        findings.extend(self.orphans(&read));
        findings.extend(self.duplicate_memories(&read));
        findings.extend(self.stale_memories(&read));
        findings.extend(self.folders());

        let is_relevant = |finding: &Finding| {
            self.is_touched(&finding.address)
                || finding.cause.as_ref().is_some_and(|cause| self.is_touched(cause))
        };
        let graded = findings
            .into_iter()
            .filter(is_relevant)
            .filter_map(|finding| self.options.graded(self.store, finding));
        Report {
            results: graded.collect(),
            files: files.iter().filter(|file| self.reports_on(file)).count(),
            ..Report::default()
        }
    }

    fn runs(&self, rule: Rule) -> bool {
        self.options.runs(self.store, rule)
    }

    fn is_touched(&self, address: &Address) -> bool {
        self.commit.as_ref().is_none_or(|commit| commit.touched.contains(address))
    }

    /// Whether the file's own faults are of interest.
    fn reports_on(&self, file: &Address) -> bool {
        self.options.covers(file) && self.is_touched(file)
    }
}
