//! Running and timing whole processes, side by side.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use viking::retrieve::eval::Measure;
use viking::{Environment, Location, Searcher, Store};
use walkdir::WalkDir;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The user that benchmark stores belong to, whoever runs them.
pub const USER: &str = "benchmark";
const VIKING: &str = env!("CARGO_BIN_EXE_viking");

/// `viking ARGS`, run in the store at `root`.
pub fn viking(root: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(VIKING);
    command.current_dir(root).args(["--root", ".", "--user", USER, "--quiet"]).args(args);
    command
}

/// The peer: `rg -i -F PHRASE` over the tree at `root`.
pub fn ripgrep(root: &Path, phrase: &str) -> Command {
    let mut command = Command::new("rg");
    command.current_dir(root).args(["-i", "-F", "--", phrase, "."]);
    command
}

/// Runs `command` to its end and returns the milliseconds it took. Status 1 is not a failure.
pub fn time(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    // Through a pipe: some programs do less when they write to /dev/null.
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        return Err(
            format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(started.elapsed().as_secs_f64() * 1e3)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a table row with the medians of `ours` and `peer` and their ratio. The two take turns, so
/// a busy spell slows both. Each gets the round's number, and round 0 only warms up.
pub fn side_by_side(
    label: &str,
    rounds: usize,
    mut ours: impl FnMut(usize) -> Result<f64>,
    mut peer: impl FnMut(usize) -> Result<f64>,
) -> Result<()> {
    let mut pairs =
        (0..=rounds).map(|round| Ok((ours(round)?, peer(round)?))).collect::<Result<Vec<_>>>()?;
    let (ours, peer): (Vec<f64>, Vec<f64>) = pairs.drain(1..).unzip();
    let slowest = ours.iter().copied().fold(0.0, f64::max);
    let (ours, peer) = (median(ours), median(peer));
    println!(
        "| {label} | {ours:.1} ms (slowest {slowest:.0}) | {peer:.1} ms | {:.2}× |",
        ours / peer
    );
    Ok(())
}

/// The milliseconds and peak resident megabytes of `command`, the latter from GNU time.
pub fn time_and_memory(command: &Command) -> Result<(f64, f64)> {
    let report = tempfile::NamedTempFile::new()?;
    let mut measured = Command::new("time");
    measured
        .args(["-f", "%M", "-o"])
        .arg(report.path())
        .arg(command.get_program())
        .args(command.get_args());
    let milliseconds =
        time(measured.current_dir(command.get_current_dir().unwrap_or(Path::new("."))))?;
    let kilobytes: f64 =
        fs::read_to_string(report.path())?.lines().last().unwrap_or_default().parse()?;
    Ok((milliseconds, kilobytes / 1024.0))
}

/// Copies the files of a tree, with its cache only if `with_cache`. Returns their bytes.
pub fn copy_tree(from: &Path, to: &Path, with_cache: bool) -> Result<u64> {
    let mut bytes = 0;
    for entry in WalkDir::new(from)
        .into_iter()
        .filter_entry(|entry| with_cache || entry.file_name() != ".viking")
    {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?
        } else {
            bytes += fs::copy(entry.path(), target)?
        }
    }
    Ok(bytes)
}

/// The `query` of each line of a JSON Lines file.
pub fn queries(file: &Path) -> Result<Vec<String>> {
    let query = |line| {
        Ok(serde_json::from_str::<serde_json::Value>(line)?["query"]
            .as_str()
            .ok_or("a line has no query")?
            .to_owned())
    };
    fs::read_to_string(file)?.lines().map(query).collect()
}

/// A mean with its standard error.
pub fn mean(values: &[f32]) -> String {
    let Measure { mean, standard_error, .. } = Measure::of(values);
    format!("{mean:.3} ± {standard_error:.3}")
}

pub fn searcher(root: &Path) -> Result<Searcher> {
    let env = Environment::new(root.to_owned(), |name| std::env::var(name).ok()).with_user(USER)?;
    Ok(Searcher::new(Store::open(&Location::At(root.to_owned()), env)?))
}

/// Archives and indexes each folder of `set` that has questions. Returns its store and their file.
pub fn conversations(set: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut parts = Vec::new();
    for folder in sorted(set)?.into_iter().filter(|it| it.join("questions.jsonl").exists()) {
        let root = folder.join("store");
        fs::create_dir_all(&root)?;
        for transcript in sorted(&folder.join("sessions"))? {
            let id = transcript.file_stem().unwrap_or_default().to_string_lossy();
            time(viking(&root, &["commit-session", "--id", &id]).arg(&transcript))?;
        }
        time(&mut viking(&root, &["index"]))?;
        parts.push((root, folder.join("questions.jsonl")));
    }
    Ok(parts)
}

fn sorted(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
