//! `viking generate`: the man pages and completion scripts that the repository ships.

use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::{Generator, Shell};
use viking::Result;
use viking::error::IoContext;
use viking::markdown::roff;

use super::{Cli, Outcome, completions};

/// The pages of the manual that are man pages too.
const FILE_PAGES: [(&str, &str, &str); 2] = [
    ("viking.toml", "settings of a store and of its user", include_str!("../../docs/settings.md")),
    ("viking-formats", "the files that viking stores", include_str!("../../docs/formats.md")),
];

/// Write man/ and completions/ into a folder, for packaging
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    /// The folder
    dir: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let (man, scripts) = (self.dir.join("man"), self.dir.join("completions"));
        fs::create_dir_all(&man)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &man))
            .at("write", &man)?;
        for (name, about, page) in FILE_PAGES {
            let path = man.join(format!("{name}.5"));
            fs::write(&path, roff::man_page(name, about, &page.replace("\r\n", "\n")))
                .at("write", &path)?;
        }
        fs::create_dir_all(&scripts).at("create", &scripts)?;
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell] {
            let path = scripts.join(shell.file_name("viking"));
            fs::write(&path, completions::script(shell)).at("write", &path)?;
        }
        Ok(Outcome::Success)
    }
}
