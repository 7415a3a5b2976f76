//! `viking skill`.

use std::path::PathBuf;

use clap::Subcommand;
use viking::browse::Page;
use viking::{Result, skill};

use super::changes::{self, DryRun, verb};
use super::filters::limit;
use super::output::Fields;
use super::text::{DIM, PATH, STRONG, count};
use super::{App, Outcome};

/// Add, list, show and remove agent skills: folders with a SKILL.md
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  viking skill add ../skills/release\n  viking skill show release"
)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Copy skills into the store, replacing those of the same name
    ///
    /// All are checked before any is written. A skill may have 500 files and 5 MB, and no links.
    #[command(after_help = "\
Examples:
  viking skill add ../skills/release
  viking skill add skills.zip --to viking://~/skills")]
    Add {
        /// A skill's folder, a folder of skills, or a tar, tar.gz or zip archive of either
        #[arg(value_name = "SOURCE", required = true)]
        sources: Vec<PathBuf>,
        /// The folder that holds the skills [default: viking://agent/skills]
        #[arg(long, value_name = "URI")]
        to: Option<String>,
        #[command(flatten)]
        mode: DryRun,
    },
    /// List the skills with their descriptions
    #[command(after_help = "Example:\n  viking skill list --fields name,path")]
    List {
        /// The most skills to print
        #[arg(long, short = 'n', value_name = "N", default_value = "200", value_parser = limit)]
        limit: usize,
        #[command(flatten)]
        fields: Fields,
    },
    /// Print a skill's SKILL.md
    #[command(after_help = "Example:\n  viking skill show release")]
    Show {
        /// A skill's name or address
        name: String,
    },
    /// Remove skills with all their files
    #[command(after_help = "Example:\n  viking skill remove release")]
    Remove {
        /// A skill's name or address
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        #[command(flatten)]
        mode: DryRun,
    },
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let store = app.store()?;
        match self.command {
            Command::Add { sources, to, mode } => {
                let shelf = match to {
                    Some(to) => store.address(&to)?,
                    None => store.agent_folder().resolve("skills")?,
                };
                let page = Page::whole(skill::add(&store, &sources, &shelf, mode.dry_run)?);
                mode.print(app, &page, |text| {
                    for added in &page.results {
                        text.plain(verb(added.action)).plain(' ');
                        text.styled(PATH, store.show(&added.skill.address));
                        text.styled(DIM, format_args!("  ({})", count(added.files, "file")));
                        text.plain('\n');
                    }
                })?;
            }
            Command::List { limit, fields } => {
                let page = Page::new(skill::list(&store), limit);
                app.out.list(&page, &fields, |text| {
                    for skill in &page.results {
                        text.styled(STRONG, &skill.name).plain("  ");
                        text.styled(PATH, store.show(&skill.address));
                        text.plain("\n    ").line(&skill.description);
                    }
                })?;
                app.out.note_cut(page.truncated, limit);
            }
            Command::Show { name } => {
                let page = Page::whole(vec![skill::show(&store, &name)?]);
                let shown = &page.results[0];
                app.out.result(&page, |text| _ = text.block(&shown.text))?;
                if shown.files.len() > 1 && !app.out.json {
                    let folder = store.show(&shown.skill.address);
                    let files = count(shown.files.len() - 1, "more file");
                    app.out.hint(&format!("it has {files}; see `viking tree {folder}`"));
                }
            }
            Command::Remove { names, mode } => {
                changes::print(app, &store, &skill::remove(&store, &names, mode.dry_run)?)?;
            }
        }
        Ok(Outcome::Success)
    }
}
