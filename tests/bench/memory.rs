//! The built-in extractor's precision and recall, and the cost of committing.
//!
//! `data` holds `statements.jsonl`, with lines of `{"text", "category"}`.

use std::fs;
use std::path::Path;
use std::time::Instant;

use rand::prelude::*;
use serde_json::{Value, json};
use viking::memory::Action;
use viking::session::{self, Commit, Committed, Extractor, Input, Transcript};
use viking::{Environment, Location, Store};

use crate::harness::Result;

const TUNING: &str = include_str!("statements/tuning.txt");
const HELD_OUT: &str = include_str!("statements/held-out.txt");
const RUNS: usize = 5;

/// A statement and the category that it deserves, if any.
type Labelled = (String, Option<String>);

pub fn run(data: &Path) -> Result<()> {
    let given = fs::read_to_string(data.join("statements.jsonl"))?;
    let given = given.lines().map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        (case["text"].as_str().unwrap().to_owned(), case["category"].as_str().map(str::to_owned))
    });
    quality("statements.jsonl", &given.collect::<Vec<_>>());
    quality("tuning", &labelled(TUNING));
    quality("held out", &labelled(HELD_OUT));
    archiving();
    for memories in [0, 1_000, 10_000] {
        extraction(memories);
    }
    Ok(())
}

fn labelled(file: &str) -> Vec<Labelled> {
    let cases =
        file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    cases
        .map(|(label, text)| (text.to_owned(), (label != "none").then(|| label.to_owned())))
        .collect()
}

pub fn open(root: &Path) -> Store {
    let mut env = Environment::new(root.to_owned(), |_| None);
    env.user = "bench".parse().ok();
    Store::open(&Location::At(root.to_owned()), env).unwrap()
}

fn transcript<'a>(said: impl IntoIterator<Item = &'a String>) -> String {
    let reply = json!({"role": "assistant", "content": "Understood."});
    said.into_iter()
        .map(|text| format!("{}\n{reply}\n", json!({"role": "user", "content": text})))
        .collect()
}

fn commit(root: &Path, transcript: &str, options: &Commit) -> Committed {
    let store = open(root);
    let transcript = Transcript::from_bytes(&store, "bench", transcript.into()).unwrap();
    session::commit(&store, &Input::Transcript(transcript), options).unwrap()
}

fn dry_run() -> Commit {
    Commit { dry_run: true, ..Commit::default() }
}

fn quality(name: &str, cases: &[Labelled]) {
    let scratch = tempfile::tempdir().unwrap();
    let (mut kept, mut right, mut placed) = (0, 0, 0);
    for (text, label) in cases {
        let done = commit(scratch.path(), &transcript([text]), &dry_run());
        if let Some(created) = done.results.iter().find(|it| it.action == Action::Create) {
            kept += 1;
            right += usize::from(label.is_some());
            placed += usize::from(label.as_deref() == Some(created.category.as_str()));
        }
    }
    let wanted = cases.iter().filter(|(_, label)| label.is_some()).count();
    println!(
        "{name}: {} statements, precision {right}/{kept}, recall {right}/{wanted}, category {placed}/{right}",
        cases.len()
    );
}

/// The fastest of a few runs, in milliseconds.
fn fastest(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..RUNS).map(time).fold(f64::INFINITY, f64::min)
}

/// Nothing but messages is the worst case: a real transcript is mostly tool output, which is dropped.
fn archiving() {
    let sentences: Vec<String> = labelled(TUNING).into_iter().map(|(text, _)| text).collect();
    let mut random = StdRng::seed_from_u64(1);
    let mut text = String::new();
    while text.len() < 10 << 20 {
        let message: Vec<&str> =
            (0..20).map(|_| sentences.choose(&mut random).unwrap().as_str()).collect();
        text += &transcript([&message.join(" ")]);
    }
    let options = Commit { extractor: Extractor::None, ..Commit::default() };
    let millis = fastest(|| drop(commit(tempfile::tempdir().unwrap().path(), &text, &options)));
    println!("archiving 10 MB in {} turns: {millis:.0} ms", text.lines().count());
}

fn extraction(memories: usize) {
    let scratch = tempfile::tempdir().unwrap();
    for at in 0..memories {
        let category = ["profile", "preferences", "entities", "events"][at % 4];
        let folder = scratch.path().join("user/bench/memories").join(category);
        fs::create_dir_all(&folder).unwrap();
        let fields = format!("category: {category}\nconfidence: 0.8\ncreated: 2031-05-03\nturn: 3");
        let text = format!("---\n{fields}\n---\n\nThe s{at} service runs on host h{at}.\n");
        fs::write(folder.join(format!("m{at}.md")), text).unwrap();
    }
    let cases = labelled(TUNING);
    let lasting: Vec<&String> =
        cases.iter().filter(|(_, label)| label.is_some()).map(|(text, _)| text).collect();
    for turns in [1, 20] {
        let text = transcript(lasting.iter().copied().step_by(lasting.len() / 20).take(turns));
        let millis = fastest(|| drop(commit(scratch.path(), &text, &dry_run())));
        println!(
            "{memories} memories, {turns} turns that each make one: {:.1} ms a turn",
            millis / turns as f64
        );
    }
}
