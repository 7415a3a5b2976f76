//! What the tests of crashes, crowds and damage share: copies of a store, held processes, and the
//! size of a run.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::sandbox::{Run, Sandbox};

/// The status of a process that ended at a fail point.
pub const KILLED: i32 = 137;

/// A number from the environment, for a longer run by hand.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

impl Sandbox {
    /// Runs a shell script in the store's folder.
    #[track_caller]
    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.command("sh", ".").args(["-c", script]), b"")
    }

    /// Makes this store, and the files beside it, a copy of `other`'s, with their times.
    pub fn copy_from(&self, other: &Sandbox) {
        let (from, to) = (other.root().with_file_name("."), self.root().with_file_name(""));
        std::fs::remove_dir_all(&to).and_then(|()| std::fs::create_dir(&to)).unwrap();
        Run::of(Command::new("cp").arg("-a").args([from, to]), b"").ok();
    }

    /// Runs a command that must end at a fail point.
    #[track_caller]
    pub fn kill_at(&self, point: &str, args: &[&str]) {
        let mut command = self.command("viking", ".");
        let run = Run::of(command.args(args).env("VIKING_FAULT", format!("kill {point}")), b"");
        assert_eq!(run.status, KILLED, "{run:?}");
    }

    /// Starts a command and returns once it waits at a fail point. `wait` lets it go on.
    pub fn hold(&self, point: &str, args: &[&str]) -> Child {
        let mut child = (self.command("viking", ".").args(args).arg("--quiet"))
            .env("VIKING_FAULT", format!("hold {point}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "held\n");
        child
    }
}

/// Sends a command SIGKILL after `delay`, and says if it was still running. If not, it must have
/// succeeded.
pub fn kill_after(command: &mut Command, input: &[u8], delay: Duration) -> bool {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A command may exit without reading its input.
    _ = child.stdin.take().unwrap().write_all(input);
    std::thread::sleep(delay);
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    let was_killed = output.status.signal() == Some(libc::SIGKILL);
    assert!(was_killed || output.status.success(), "{command:?}: {output:?}");
    was_killed
}
