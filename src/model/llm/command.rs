//! A language model behind a shell command: the prompt on standard input, the reply on standard
//! output.

use std::time::Duration;

use super::{Agent, Failure, MAX_REPLY_BYTES};
use crate::markdown;
use crate::process::{self, Ended};

/// Set for the command, so that a hook of the agent it starts can tell and stay out of the way.
pub const MARKER_VARIABLE: &str = "VIKING_LLM_CALL";
const CHECK: &str = "run llm.command by hand with a prompt on standard input";

pub struct Command {
    line: String,
    variables: Vec<(String, String)>,
    /// Whether it runs in an empty folder, where it finds no project's files, hooks or instructions.
    is_apart: bool,
}

impl Command {
    pub fn new(line: &str) -> Self {
        Self { line: line.to_owned(), variables: Vec::new(), is_apart: false }
    }

    pub fn of_agent(agent: &Agent) -> Self {
        let variables = agent.variables.iter().map(|&(name, value)| (name.into(), value.into()));
        Self { line: agent.line.to_owned(), variables: variables.collect(), is_apart: true }
    }

    pub(super) fn run(&self, prompt: &str, timeout: Duration) -> Result<String, Failure> {
        let cannot_run = |error| Failure::permanent(format!("cannot run it: {error}"), CHECK);
        let mut command = process::shell(&self.line);
        command.env(MARKER_VARIABLE, "1").envs(self.variables.clone());
        let folder = self.is_apart.then(tempfile::tempdir).transpose().map_err(cannot_run)?;
        if let Some(folder) = &folder {
            command.current_dir(folder).env("PWD", folder.path());
        }
        Err(match process::run(&mut command, prompt.as_bytes(), timeout, MAX_REPLY_BYTES) {
            Ok(Ended::Well(reply)) => return Ok(markdown::decode(&reply)),
            // The shell's codes for a command that is missing or cannot be run.
            Ok(Ended::Badly { status, why }) if matches!(status.code(), Some(126 | 127)) => {
                Failure::permanent(why, CHECK)
            }
            Ok(Ended::Badly { why, .. }) => Failure::transient(why, CHECK),
            Ok(Ended::TimedOut) => super::SERVICE.timed_out(timeout),
            Ok(Ended::Flooded) => Failure::permanent("it printed over 4 MB", CHECK),
            Err(error) => cannot_run(error),
        })
    }
}
