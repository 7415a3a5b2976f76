//! The git repository around a store: its hooks folder and its index.
//!
//! git always runs at the top of the work tree. Inside a hook it is handed `GIT_DIR` and
//! `GIT_INDEX_FILE`, which mean what they should only there.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::error::{Code, Error, Result};
use crate::uri::Address;

/// Keeps git from reading `*` or `:` in a name as a pattern.
const LITERAL_PATHS: &str = "GIT_LITERAL_PATHSPECS";

#[derive(Debug)]
pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
    /// The store's root, seen from the top.
    pub prefix: Address,
}

impl Repository {
    /// The repository whose work tree holds the store at `root`.
    pub fn around(root: &Path) -> Result<Self> {
        let top = super::top_of(root);
        let found = top.and_then(|top| {
            let prefix = Address::below(top, root)?;
            Some(Self { top: top.to_owned(), prefix })
        });
        found.ok_or_else(|| {
            let message = format!("{} is not in a git repository", root.display());
            Error::new(Code::Git, message, "run `git init` there first")
        })
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        // `status` would otherwise take the index's lock, and a person's own git would fail.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        command.env(LITERAL_PATHS, "1").args(args).current_dir(&self.top);
        command
    }

    /// The one line that git prints for `args`.
    pub fn ask(&self, args: &[&str]) -> Result<String> {
        let output = run(&mut self.command(args), b"")?;
        Ok(String::from_utf8_lossy(&output).trim_end_matches(['\r', '\n']).to_owned())
    }

    /// Runs a command on `paths`, however many there are.
    pub(super) fn with_paths(&self, args: &[&str], paths: &[String]) -> Result<()> {
        let mut command = self.command(args);
        run(
            command.args(["--pathspec-from-file=-", "--pathspec-file-nul"]),
            paths.join("\0").as_bytes(),
        )
        .map(drop)
    }

    /// Where git keeps `name`, such as `hooks` or `index`, with its settings and variables applied.
    pub fn git_path(&self, name: &str) -> Result<PathBuf> {
        self.ask(&["rev-parse", "--path-format=absolute", "--git-path", name]).map(PathBuf::from)
    }

    /// The records that a listing command prints about the files in the store.
    pub fn records(&self, args: &[&str]) -> Result<Vec<String>> {
        let output = run(self.command(args).args(["-z", "--", &self.prefix.to_string()]), b"")?;
        let records = output.split(|&byte| byte == 0).filter(|record| !record.is_empty());
        Ok(records.map(|record| String::from_utf8_lossy(record).into_owned()).collect())
    }

    /// Whether the index has anything at `name` in the store's root, in any case.
    pub(crate) fn tracks(&self, name: &str) -> Result<bool> {
        let pathspec = format!(":(icase,literal){}", self.path(&Address::root().join(name)));
        let mut list = self.command(&["ls-files", "--", &pathspec]);
        run(list.env_remove(LITERAL_PATHS), b"").map(|paths| !paths.is_empty())
    }

    /// The address of a path that git printed; `None` if it is not in the store.
    pub fn address(&self, path: &str) -> Option<Address> {
        let path = Address::root().resolve(path).ok().filter(|path| self.prefix.contains(path))?;
        Address::root().resolve(&path.relative_to(&self.prefix)).ok()
    }

    /// The path that git knows `address` by.
    pub fn path(&self, address: &Address) -> String {
        if self.prefix.is_root() {
            address.to_string()
        } else {
            format!("{}/{address}", self.prefix)
        }
    }

    /// Writes the store's files as the index has them into `folder`, and returns their root.
    pub fn export_index(&self, folder: &Path) -> Result<PathBuf> {
        let mut prefix = OsStr::new("--prefix=").to_owned();
        prefix.push(folder.join(""));
        let paths = run(self.command(&["ls-files", "-z", "--"]).arg(self.prefix.to_string()), b"")?;
        let mut export =
            self.command(&["checkout-index", "-f", "-z", "--stdin", "--ignore-skip-worktree-bits"]);
        // A pointer does as well as the large file that it stands for, and needs no network.
        run(export.arg(prefix).env("GIT_LFS_SKIP_SMUDGE", "1"), &paths)?;
        Ok(folder.join(self.prefix.as_str()))
    }

    /// Those of `files` that git ignores and does not track.
    pub fn ignored<'a>(&self, files: impl Iterator<Item = &'a Address>) -> Result<Vec<Address>> {
        let paths: String = files.map(|file| format!("./{}\0", self.path(file))).collect();
        let mut check = self.command(&["check-ignore", "-z", "--stdin"]);
        // It refuses literal pathspecs, and exits with 1 when it ignores none.
        let output = output(check.env_remove(LITERAL_PATHS), paths.as_bytes())?.stdout;
        let paths = String::from_utf8_lossy(&output);
        Ok(paths.split_terminator('\0').filter_map(|path| self.address(path)).collect())
    }

    /// Puts files in the index with the given bytes, or with `None` takes them out.
    pub fn stage(&self, files: &[(&Address, Option<&[u8]>)]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut entries = String::new();
        for (address, bytes) in files {
            let path = self.path(address);
            let mut hash = self.command(&["hash-object", "-w", "--stdin", "--path", &path]);
            let id = run(&mut hash, bytes.unwrap_or_default())?;
            let mode = if bytes.is_some() { "100644" } else { "0" };
            entries += &format!("{mode} {}\t{path}\0", String::from_utf8_lossy(&id).trim());
        }
        let update = || self.command(&["update-index", "-z", "--index-info"]);
        run(&mut update(), entries.as_bytes())?;
        // `git commit PATH` commits from an index of its own, while the one that will become the
        // real index waits in its lock file. Left out, that would undo these files in the next commit.
        let index = self.git_path("index")?;
        if index.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"next-index-"))
        {
            run(
                update().env("GIT_INDEX_FILE", index.with_file_name("index.lock")),
                entries.as_bytes(),
            )?;
        }
        Ok(())
    }
}

/// Runs git with `input`, and returns what it printed.
fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let output = output(command, input)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let name = command.get_args().next().unwrap_or_default().display();
    let message = format!("git {name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Err(Error::new(Code::Git, message, "check the repository with `git status`"))
}

fn output(command: &mut Command, input: &[u8]) -> Result<Output> {
    let missing = |error: std::io::Error| {
        Error::new(Code::Git, format!("cannot run git: {error}"), "install git 2.36 or later")
    };
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(missing)?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output().map_err(missing)
    })
}
