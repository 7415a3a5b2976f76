//! `viking add` against pdftotext on each PDF in `DATA/pdf/`. The goals are at least 95% of its
//! words, in at most 3 times as long.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use walkdir::WalkDir;

use crate::harness::{Result, median, time, viking};

const ROUNDS: usize = 3;

pub fn run(data: &Path) -> Result<()> {
    println!("| PDF | pdftotext's words | Found | `viking add` | pdftotext | Ratio |");
    println!("|---|---|---|---|---|---|");
    for entry in WalkDir::new(data.join("pdf")).sort_by_file_name() {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "pdf") {
            compare(entry.path())?;
        }
    }
    Ok(())
}

fn compare(pdf: &Path) -> Result<()> {
    let stem = pdf.file_stem().unwrap_or_default().display();
    let (mut ours, mut peer) = (Vec::new(), Vec::new());
    let (mut markdown, mut text) = (String::new(), String::new());
    for _ in 0..ROUNDS {
        // A new store each time: adding a file that is already there does no work.
        let store = tempfile::tempdir()?;
        ours.push(time(viking(store.path(), &["add"]).arg(pdf))?);
        markdown = fs::read_to_string(store.path().join(format!("resources/{stem}.md")))?;
        let output = store.path().join("pdftotext.txt");
        peer.push(time(Command::new("pdftotext").arg(pdf).arg(&output))?);
        text = fs::read_to_string(output)?;
    }
    let (wanted, given) = (count_words(&text), count_words(&markdown));
    let total: usize = wanted.values().sum();
    let found: usize =
        wanted.iter().map(|(word, &count)| count.min(*given.get(word).unwrap_or(&0))).sum();
    let (ours, peer) = (median(ours), median(peer));
    let share = 100.0 * found as f64 / total as f64;
    println!(
        "| {stem} | {total} | {share:.1}% | {ours:.0} ms | {peer:.0} ms | {:.2}× |",
        ours / peer
    );
    Ok(())
}

/// How often each run of letters and digits occurs. A Han character counts as a word.
fn count_words(text: &str) -> HashMap<String, usize> {
    let text = text.nfkc().collect::<String>().to_lowercase();
    let mut counts = HashMap::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).flat_map(str::unicode_words) {
        *counts.entry(word.to_owned()).or_default() += 1;
    }
    counts
}
