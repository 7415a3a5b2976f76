//! A scratch home and store, and a way to run `viking` and `git` in them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;
use viking::model::{DEFAULT_EMBEDDER, Hub, ModelSource};
use viking::report::Reporter;

/// The real model cache, shared by all tests, with the default model in it.
static HUB: LazyLock<Hub> = LazyLock::new(|| {
    let hub = Hub::from_vars(|name| std::env::var(name).ok(), &std::env::home_dir().unwrap());
    hub.fetch(&ModelSource::Hub(DEFAULT_EMBEDDER.parse().unwrap()), &Reporter::default()).unwrap();
    hub
});

/// Downloads a model by name, for sandboxes that use [`Sandbox::with_model`].
pub fn fetch_model(name: &str) {
    HUB.fetch(&ModelSource::Hub(name.parse().unwrap()), &Reporter::default()).unwrap();
}

/// Commands run offline and see no model unless [`Sandbox::with_model`] is called.
pub struct Sandbox {
    scratch: TempDir,
    vars: Vec<(String, PathBuf)>,
}

/// What a command did.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A store that holds `files`, as pairs of path and text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self { scratch: tempfile::tempdir().unwrap(), vars: Vec::new() };
        fs::create_dir_all(sandbox.root()).unwrap();
        sandbox.write(
            "../home/.gitconfig",
            "[user]\nname = Tester\nemail = tester@example.org\n[init]\ndefaultBranch = main\n",
        );
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    pub fn with_model(self) -> Self {
        self.with_var("HF_HUB_CACHE", &HUB.cache)
            .with_var("HF_ASSETS_CACHE", HUB.derived.parent().unwrap())
    }

    pub fn with_var(mut self, name: &str, value: impl AsRef<Path>) -> Self {
        self.vars.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Makes the store a git repository with everything committed.
    pub fn with_git(self) -> Self {
        self.git(&["init", "-q"]);
        self.commit();
        self
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join("store")
    }

    pub fn home(&self) -> PathBuf {
        self.root().with_file_name("home")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The bytes of every file in the store, without git's and viking's own folders.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let files = self.files_in(".").into_iter();
        files.map(|(path, bytes)| (path["./".len()..].to_owned(), bytes)).collect()
    }

    /// The same for any folder, which need not exist. Each path starts with `folder`.
    pub fn files_in(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let top = self.path(folder);
        let is_own =
            |name: &OsStr| [".git", ".viking", ".viking-local"].iter().any(|own| name == *own);
        let walk = top.exists().then(|| walkdir::WalkDir::new(&top).into_iter());
        let entries = walk.into_iter().flat_map(|it| it.filter_entry(|it| !is_own(it.file_name())));
        let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        let name = |path: &Path| format!("{folder}/{}", path.strip_prefix(&top).unwrap().display());
        files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
    }

    /// `program`, set to run in the folder `dir` of the store with only the scratch environment.
    pub fn command(&self, program: &str, dir: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_viking")).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths([binaries].into_iter().chain(std::env::split_paths(&inherited)))
                .unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.path(dir)).env_clear().env("PATH", path).env("HOME", self.home());
        command
            .env("TZ", "UTC")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("HF_HUB_OFFLINE", "1")
            .envs(self.vars.clone());
        command
    }

    /// `program`, bound by permissions even if the tests run as root.
    #[cfg(unix)]
    pub fn unprivileged(&self, program: &str) -> Command {
        #[allow(unused_mut, reason = "only Linux changes it")]
        let mut command = self.command(program, ".");
        // SAFETY: `prctl` may be called after a fork. It fails for anyone but root, who alone needs it.
        #[cfg(target_os = "linux")]
        unsafe {
            const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
            const CAP_DAC_READ_SEARCH: libc::c_ulong = 2;
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                for capability in [CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH] {
                    libc::prctl(libc::PR_CAPBSET_DROP, capability, 0, 0, 0);
                }
                Ok(())
            });
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_in(".", args)
    }

    pub fn run_in(&self, dir: &str, args: &[&str]) -> Run {
        Run::of(self.command("viking", dir).args(args), b"")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::of(self.command("viking", ".").args(args), input.as_ref())
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn text(&self, args: &[&str]) -> String {
        self.run(args).ok().stdout
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[&["--json"], args].concat()).ok().json()
    }

    /// The `path` of each result.
    #[track_caller]
    pub fn paths(&self, args: &[&str]) -> Vec<String> {
        self.json(args)["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["path"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The error object of a command that must fail.
    #[track_caller]
    pub fn error(&self, args: &[&str]) -> Value {
        let run = self.run(&[&["--json"], args].concat());
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{run:?}");
        serde_json::from_str::<Value>(run.stderr.lines().last().unwrap()).unwrap()["error"].take()
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Run::of(self.command("git", ".").args(args), b"").ok().stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Change notes"]);
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command may exit without reading its input.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().expect("killed by a signal"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// All that a command did, for a snapshot.
impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}[status {}]", self.stdout, self.stderr, self.status)
    }
}
