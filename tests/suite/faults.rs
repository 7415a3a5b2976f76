//! What the tests of crashes, crowds and damage share: copies of a store, held processes, and the
//! size of a run.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::sandbox::{Run, Sandbox};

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
        Run::of(std::process::Command::new("cp").arg("-a").args([from, to]), b"").ok();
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
