//! A search during a long `index`, against the same search while that run is stopped.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::harness::{Result, copy_tree, queries, side_by_side, time, viking};

const ROUNDS: usize = 40;

pub fn run(data: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path();
    copy_tree(&data.join("aws/docs"), root, false)?;
    time(&mut viking(root, &["index", "--no-vectors"]))?;
    let questions = queries(&data.join("aws/queries.jsonl"))?;
    let mut index = viking(root, &["index"]).stdout(Stdio::null()).spawn()?;
    // By then there are vectors, so a search embeds its query and scans them.
    std::thread::sleep(Duration::from_secs(5));

    let id = index.id().to_string();
    let search = |signal: &str, mode: &str, round: usize| {
        time(Command::new("sh").args(["-c", &format!("kill -{signal} {id}")]))?;
        std::thread::sleep(Duration::from_millis(20));
        time(&mut viking(root, &["search", "--mode", mode, &questions[round % questions.len()]]))
    };
    println!("| Work | While `index` runs | While it is stopped | Ratio |\n|---|---|---|---|");
    let modes = [("Keyword search, aws", "keyword"), ("Hybrid search, aws", "auto")];
    let measured = modes.into_iter().try_for_each(|(label, mode)| {
        let busy = |round| search("CONT", mode, round);
        side_by_side(label, ROUNDS, busy, |round| search("STOP", mode, round))
    });
    let has_ended = index.try_wait()?.is_some();
    index.kill()?;
    index.wait()?;
    if has_ended { Err("`index` ended before the searches did".into()) } else { measured }
}
