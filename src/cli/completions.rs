//! `viking completions`, and the hidden command that its scripts call for addresses.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;
use viking::{Location, Result, Store, browse};

use super::{App, Cli, Outcome};

/// Print a shell's completion script
///
/// In bash, zsh, fish and PowerShell it completes viking:// addresses too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking completions bash > ~/.local/share/bash-completion/completions/viking
  viking completions zsh > ~/.zfunc/_viking
  viking completions fish > ~/.config/fish/completions/viking.fish
  viking completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        app.out.raw(&script(self.shell))?;
        Ok(Outcome::Success)
    }
}

/// clap's script, with a step before it for words that are addresses.
pub fn script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "viking", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    let (after, step) = match shell {
        Shell::Bash => ("_viking() {\n", include_str!("../../templates/completions/bash")),
        Shell::Zsh => ("_viking() {\n", include_str!("../../templates/completions/zsh")),
        Shell::Fish => ("", include_str!("../../templates/completions/fish")),
        Shell::PowerShell => {
            ("$cursorPosition)\n", include_str!("../../templates/completions/powershell"))
        }
        _ => return script,
    };
    script.replacen(after, &format!("{after}{step}"), 1)
}

/// Print the addresses that the last word of a command line may become
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Complete {
    /// The words after `viking`, up to the cursor
    #[arg(last = true)]
    words: Vec<String>,
}

impl Complete {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let Some((word, earlier)) = self.words.split_last() else { return Ok(Outcome::Success) };
        let mut location = app.location();
        for (word, next) in earlier.iter().zip(&self.words[1..]) {
            location = match word.as_str() {
                "--personal" => Location::Personal,
                "--root" => Location::At(PathBuf::from(next)),
                other => {
                    other.strip_prefix("--root=").map_or(location, |it| Location::At(it.into()))
                }
            };
        }
        let store = Store::open(&location, app.environment()?)?;
        // The word may be `--scope=viking://…`.
        let (flag, start) = word.split_at(word.find(viking::uri::SCHEME).unwrap_or(0));
        let found = browse::completions(&store, start)?.into_iter();
        app.out.raw(&found.map(|address| format!("{flag}{address}\n")).collect::<String>())?;
        Ok(Outcome::Success)
    }
}
