//! Running a command line from the user's own config, within a time and a size.
//!
//! Text that comes from a store or a file reaches the command on standard input or as a file,
//! never as part of the line.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::{markdown, secrets, tokens};

const POLL: Duration = Duration::from_millis(10);

/// How a command that started came to its end.
pub enum Ended {
    /// With success, and this on standard output.
    Well(Vec<u8>),
    /// With a failure, and its last words on standard error.
    Badly {
        status: ExitStatus,
        why: String,
    },
    TimedOut,
    /// It printed more than it may.
    Flooded,
}

/// Runs a [`shell`] command with `input` on standard input.
pub fn run(
    command: &mut Command,
    mut input: impl Read,
    timeout: Duration,
    most_bytes: u64,
) -> io::Result<Ended> {
    // Files, unlike pipes, cannot fill up or be held open by something that the command left behind.
    let (mut stdin, output, errors) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    io::copy(&mut input, &mut stdin)?;
    stdin.rewind()?;
    let mut child =
        command.stdin(stdin).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        let status = child.try_wait()?;
        let flooded = output.metadata()?.len().max(errors.metadata()?.len()) > most_bytes;
        match status {
            Some(status) if !flooded => break status,
            None if !flooded && started.elapsed() < timeout => std::thread::sleep(POLL),
            _ => {
                if status.is_none() {
                    stop(&mut child)?;
                }
                return Ok(if flooded { Ended::Flooded } else { Ended::TimedOut });
            }
        }
    };
    let printed = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(most_bytes).read_to_end(&mut bytes).map(|_| bytes)
    };
    if status.success() {
        return printed(output).map(Ended::Well);
    }
    let errors = markdown::decode(&printed(errors)?);
    let last = secrets::redact(errors.trim().lines().last().unwrap_or("no message")).0;
    Ok(Ended::Badly { status, why: format!("{} ({status})", tokens::shorten(&last, 60)) })
}

#[cfg(unix)]
pub fn shell(line: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("sh");
    command.args(["-c", line]).process_group(0);
    command
}

#[cfg(windows)]
pub fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    command
}

/// Ends the shell and, where there are process groups, all that it started.
fn stop(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: `killpg` takes no pointers. The child leads its group and has not been waited for,
    // so the id cannot have passed to another process.
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL);
    }
    child.kill()?;
    child.wait().map(drop)
}
