//! A language model behind a shell command: the prompt on standard input, the reply on standard
//! output.

use std::time::Duration;

use super::{Failure, MAX_REPLY_BYTES};
use crate::markdown;
use crate::process::{self, Ended};

/// Set for the command, so that a hook of the agent it starts can tell and stay out of the way.
const MARKER_VARIABLE: &str = "VIKING_LLM_CALL";
const CHECK: &str = "run llm.command by hand with a prompt on standard input";

pub fn run(line: &str, prompt: &str, timeout: Duration) -> Result<String, Failure> {
    let mut command = process::shell(line);
    command.env(MARKER_VARIABLE, "1");
    Err(match process::run(&mut command, prompt.as_bytes(), timeout, MAX_REPLY_BYTES) {
        Ok(Ended::Well(reply)) => return Ok(markdown::decode(&reply)),
        // The shell's codes for a command that is missing or cannot be run.
        Ok(Ended::Badly { status, why }) if matches!(status.code(), Some(126 | 127)) => {
            Failure::permanent(why, CHECK)
        }
        Ok(Ended::Badly { why, .. }) => Failure::transient(why, CHECK),
        Ok(Ended::TimedOut) => super::SERVICE.timed_out(timeout),
        Ok(Ended::Flooded) => Failure::permanent("it printed over 4 MB", CHECK),
        Err(error) => Failure::permanent(format!("cannot run it: {error}"), CHECK),
    })
}
