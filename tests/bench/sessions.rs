//! What the built-in extractor keeps of real conversations, and what a model would be shown of them.
//!
//! `data` holds `agent-sessions`, with a folder for each repository: `sessions/NN.jsonl`,
//! `statements.jsonl` with lines of `{"session", "quote", "grade"}`, and perhaps `questions.jsonl`
//! with lines of `{"evidence", "sessions"}`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use viking::memory::Action;
use viking::session::{self, Commit, Input, SessionId, Transcript};
use viking::tokens;

use crate::harness::Result;
use crate::memory::open;

/// A memory matches a quote if this share of the words of the shorter is in the other.
const MATCH: f64 = 0.7;

#[derive(Default)]
struct Counts {
    conversations: usize,
    user_turns: usize,
    active: usize,
    junk: usize,
    queued: usize,
    lasting: usize,
    kept: usize,
    prompt_tokens: usize,
    questions: usize,
    held: usize,
}

pub fn run(data: &Path) -> Result<()> {
    println!(
        "| Repository | User turns | Active | Junk per 100 turns | Queued per 100 | Lasting kept | Prompt tokens | Evidence in the prompt |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut all = Counts::default();
    for repository in sorted(&data.join("agent-sessions"))?.iter().filter(|it| it.is_dir()) {
        let mut own = Counts::default();
        measure(repository, [&mut own, &mut all])?;
        own.print(&repository.file_name().unwrap_or_default().to_string_lossy());
    }
    all.print("All");
    Ok(())
}

fn sorted(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn records(file: &Path) -> Result<Vec<Value>> {
    let text = if file.exists() { fs::read_to_string(file)? } else { String::new() };
    text.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn matches(memory: &str, statement: &Value) -> bool {
    let mut both = [words(memory), words(statement["quote"].as_str().unwrap_or_default())];
    both.sort_by_key(Vec::len);
    both[0].iter().filter(|word| both[1].contains(word)).count() as f64
        >= MATCH * both[0].len() as f64
}

/// Commits a repository's conversations in order to one store, and adds to each of `totals`.
fn measure(repository: &Path, mut totals: [&mut Counts; 2]) -> Result<()> {
    let (scratch, marked) = (tempfile::tempdir()?, records(&repository.join("statements.jsonl"))?);
    let (store, mut prompts) = (open(scratch.path()), BTreeMap::new());
    for file in sorted(&repository.join("sessions"))? {
        let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let options = Commit { id: Some(SessionId::from_foreign(&id)), ..Commit::default() };
        let input = Input::Transcript(Transcript::read(&store, &file)?);
        let prompt = session::prompt(&store, &input, &options)?;
        let decisions = session::commit(&store, &input, &options)?.results;
        let is_active =
            |action| matches!(action, Action::Create | Action::Merge | Action::Supersede);
        let active: Vec<&str> =
            decisions.iter().filter(|it| is_active(it.action)).map(|it| &*it.text).collect();
        let said: Vec<&Value> = marked.iter().filter(|it| it["session"] == *id).collect();
        let lasting = || said.iter().filter(|it| it["grade"] == "lasting");
        let user_turns = records(&file)?.iter().filter(|it| it["role"] == "user").count();
        for counts in &mut totals {
            counts.conversations += 1;
            counts.user_turns += user_turns;
            counts.active += active.len();
            counts.junk +=
                active.iter().filter(|text| !said.iter().any(|it| matches(text, it))).count();
            counts.queued += decisions.iter().filter(|it| it.action == Action::Pending).count();
            counts.lasting += lasting().count();
            counts.kept +=
                lasting().filter(|it| active.iter().any(|text| matches(text, it))).count();
            counts.prompt_tokens += tokens::estimate(&prompt);
        }
        prompts.insert(id, words(&prompt).concat());
    }
    for question in records(&repository.join("questions.jsonl"))? {
        let texts =
            |key: &str| question[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        let is_held = |evidence: &str| {
            texts("sessions").any(|id| prompts[id].contains(&words(evidence).concat()))
        };
        for counts in &mut totals {
            counts.questions += 1;
            counts.held += usize::from(texts("evidence").all(is_held));
        }
    }
    Ok(())
}

impl Counts {
    fn print(&self, name: &str) {
        let Self { user_turns, active, junk, queued, lasting, kept, questions, held, .. } = self;
        let rate = |count: &usize| 100.0 * *count as f64 / *user_turns as f64;
        let tokens = self.prompt_tokens / self.conversations.max(1);
        println!(
            "| {name} | {user_turns} | {active} | {:.2} ({junk}) | {:.1} ({queued}) | {kept}/{lasting} | {tokens} | {held}/{questions} |",
            rate(junk),
            rate(queued)
        );
    }
}
