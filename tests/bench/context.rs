//! What `context` holds of the evidence in conversations, when it stays silent, and what it costs.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use viking::{ContextOptions, Mode, Request, Searcher};

use crate::harness::{self, Result, mean, side_by_side, time, viking};

const MODES: [Mode; 2] = [Mode::Auto, Mode::Keyword];

#[derive(Deserialize)]
struct Question {
    query: String,
    evidence: Vec<String>,
}

/// One store and the questions about it.
struct Part {
    root: PathBuf,
    questions: Vec<Question>,
}

fn parts(data: &Path, name: &str) -> Result<Vec<Part>> {
    let part = |(root, file): (PathBuf, PathBuf)| {
        let text = fs::read_to_string(file)?;
        let questions =
            text.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
        Ok(Part { root, questions })
    };
    harness::conversations(&data.join(name))?.into_iter().map(part).collect()
}

fn block(searcher: &Searcher, query: &str, mode: Mode, budget: usize) -> Result<String> {
    let mut request = Request::new(query);
    request.mode = mode;
    let text = searcher.context(&request, &ContextOptions::new(budget))?.text;
    if text.chars().count() > 4 * budget {
        return Err(format!("the block for {query:?} is over its budget").into());
    }
    Ok(text)
}

/// For each question, the share of its evidence that stands whole in the block, once both are
/// `plain`. `ask` makes the query of it.
fn recall(
    parts: &[Part],
    (mode, budget): (Mode, usize),
    plain: fn(&str) -> String,
    ask: &dyn Fn(&str) -> String,
) -> Result<Vec<f32>> {
    let mut shares = Vec::new();
    for part in parts {
        let searcher = harness::searcher(&part.root)?;
        for Question { query, evidence } in &part.questions {
            let block = plain(&block(&searcher, &ask(query), mode, budget)?);
            let found = evidence.iter().filter(|text| block.contains(&plain(text))).count();
            shares.push(found as f32 / evidence.len().max(1) as f32);
        }
    }
    Ok(shares)
}

/// For each store's own questions whether there is a block, or for the others' whether there is none.
fn restraint(parts: &[Part], mode: Mode, own: bool) -> Result<Vec<f32>> {
    let mut right = Vec::new();
    for part in parts {
        let searcher = harness::searcher(&part.root)?;
        for other in parts.iter().filter(|other| (other.root == part.root) == own) {
            for question in &other.questions {
                right.push(f32::from(
                    block(&searcher, &question.query, mode, 1000)?.is_empty() != own,
                ));
            }
        }
    }
    Ok(right)
}

fn row(label: &str, measure: &dyn Fn(Mode) -> Result<Vec<f32>>) -> Result<()> {
    let [default, keyword] = MODES.map(measure);
    let (default, keyword) = (default?, keyword?);
    println!("| {label} | {} | {} | {} |", default.len(), mean(&default), mean(&keyword));
    Ok(())
}

/// A question above a stack trace that has nothing to do with it.
fn with_trace(query: &str) -> String {
    let frames = ["django/handlers", "celery/trace", "urllib3/pool", "click/core"].repeat(6);
    let frame = |(line, file)| {
        format!(
            "  File \"/usr/lib/python3/{file}.py\", line {line}, in call\n    return self.call(*args)\n"
        )
    };
    let frames: String = (100..).zip(frames).map(frame).collect();
    format!("{query}\nTraceback (most recent call last):\n{frames}")
}

pub fn run(data: &Path) -> Result<()> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let unspaced = |text: &str| text.split_whitespace().collect();
    let (agents, chats) = (parts(data, "agent-sessions")?, parts(data, "longmemeval")?);
    let people = parts(data, "locomo")?;
    println!("| Measure | Cases | Default | By keyword |\n|---|---|---|---|");
    for (name, parts, plain) in [
        ("agent-sessions", &agents, letters as fn(&str) -> String),
        ("longmemeval", &chats, letters),
        ("locomo", &people, unspaced),
    ] {
        for budget in [400, 1000] {
            let label = format!("Evidence at {budget} tokens, {name}");
            row(&label, &|mode| recall(parts, (mode, budget), plain, &str::to_owned))?;
        }
    }
    let label = "Evidence at 1000 tokens, agent-sessions, with a stack trace pasted";
    row(label, &|mode| recall(&agents, (mode, 1000), letters, &with_trace))?;
    row("Answered, a repository's own questions", &|mode| restraint(&agents, mode, true))?;
    row("Silent, other repositories' questions", &|mode| restraint(&agents, mode, false))?;

    println!("\n| Set | `context` | Hybrid `search` | Ratio |\n|---|---|---|---|");
    for (name, parts) in [("agent-sessions", &agents), ("longmemeval", &chats), ("locomo", &people)]
    {
        let asked = parts
            .iter()
            .flat_map(|it| it.questions.iter().map(|question| (&it.root, &question.query)));
        let asked: Vec<_> = asked.collect();
        let run = |command: &str, round: usize| {
            let (root, query) = asked[round * asked.len() / 61];
            time(&mut viking(root, &[command, "--mode", "hybrid", "--", query]))
        };
        side_by_side(name, 60, |round| run("context", round), |round| run("search", round))?;
    }
    Ok(())
}
