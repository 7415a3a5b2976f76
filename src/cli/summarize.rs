//! `viking summarize`.

use std::collections::HashSet;

use viking::browse::Page;
use viking::layers::Change;
use viking::store::Node;
use viking::{Address, Result, edit};

use super::changes::DryRun;
use super::filters::limit;
use super::text::{PATH, count};
use super::{App, Outcome};

/// Write each folder's .abstract.md and .overview.md
///
/// viking answers without these files. Write them to let people, diffs and other tools see the
/// layers. Text outside the generated region is never changed.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  viking summarize docs\n  viking summarize --check\n  viking summarize --llm docs"
)]
pub struct Args {
    /// The subtrees to summarise [default: the whole store]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Change nothing, and exit with 1 if a sidecar is missing or out of date
    #[arg(long)]
    check: bool,
    /// Have the configured language model summarise each note and folder that has changed
    #[arg(long)]
    llm: bool,
    #[command(flatten)]
    mode: DryRun,
    /// The most changes to list
    #[arg(long, short = 'n', value_name = "N", default_value = "200", value_parser = limit)]
    limit: usize,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        let mut nodes =
            if self.paths.is_empty() { vec![Node::dir(Address::root())] } else { Vec::new() };
        for path in &self.paths {
            nodes.push(store.node(path)?);
        }
        let folder_of = |node: &Node| {
            if node.is_dir { Some(node.address.clone()) } else { node.address.parent() }
        };
        let folders: Vec<Address> = nodes.iter().filter_map(folder_of).collect();
        let dry_run = self.check || self.mode.dry_run;
        let mut changes = Vec::new();
        if self.llm {
            let model = (!dry_run).then(|| store.required_language_model()).transpose()?;
            changes = edit::summarize_with_model(&store, &nodes, model.as_ref())?;
        }
        changes.extend(edit::summarize(&store, &folders, dry_run)?);
        let mut listed = HashSet::new();
        changes.retain(|change| listed.insert(change.address.clone()));
        let total = changes.len();
        let page = Page::new(changes, self.limit);
        self.mode.print(app, &page, |text| {
            for change in &page.results {
                let word = match (change.action, self.check) {
                    (Change::Create, false) => "create",
                    (Change::Update, false) => "update",
                    (Change::Remove, false) => "remove",
                    (Change::Create, true) => "missing",
                    (Change::Update, true) => "stale",
                    (Change::Remove, true) => "orphan",
                };
                text.plain(word).plain(' ').styled(PATH, store.show(&change.address)).plain('\n');
            }
        })?;
        app.out.note_cut(page.truncated, self.limit);
        let failed = self.check && total > 0;
        if failed {
            app.out.hint(&format!(
                "run `viking summarize{}` to bring {} up to date",
                if self.llm { " --llm" } else { "" },
                count(total, "sidecar")
            ));
        }
        Ok(Outcome::success_if(!failed))
    }
}
