//! Extraction by a model: the prompt, and reading the answer. The calling agent and the configured
//! model get the same prompt, and neither is trusted with more than proposing.

use std::fmt::Write;

use serde_json::{Value, json};

use super::remember::MOST_TOKENS;
use super::{
    Action, Candidate, Category, Conversation, Memory, Status, parse_share, recall, shelf,
};
use crate::error::{Code, Error, Result};
use crate::markdown::conversation::{Role, Turn};
use crate::markdown::prose;
use crate::model::llm::{self, LanguageModel};
use crate::store::Store;
use crate::store::marks::Marks;
use crate::{secrets, tokens};

const TEMPLATE: &str = include_str!("../../templates/prompts/extract.md");
const SCHEMA: &str = include_str!("../../templates/prompts/extract.schema.json");

/// What the calling agent is shown at most. It has seen the conversation, so the end will do.
const AGENT_TOKENS: usize = 30_000;
/// What one turn may take. Replies and tool calls give context; the user's words are the source.
const USER_TURN_TOKENS: usize = 1500;
const OTHER_TURN_TOKENS: usize = 300;
const MOST_RELATED: usize = 20;
/// An answer with more memories than this is junk, whatever the conversation.
const MOST_MEMORIES: usize = 200;
/// Above the review threshold, and below a quotation of the user's own words.
const UNSTATED_CONFIDENCE: f64 = 0.7;

/// The instructions, schema, related memories and unread turns, for the calling agent.
pub fn prompt_for_agent(store: &Store, conversation: &Conversation) -> String {
    let lines = lines(store, conversation, AGENT_TOKENS);
    let mut room = AGENT_TOKENS;
    let fits = |line: &&String| {
        room.checked_sub(tokens::estimate(line)).inspect(|left| room = *left).is_some()
    };
    let shown = lines.iter().rev().take_while(fits).count();
    if shown < lines.len() {
        store
            .reporter()
            .warn(format!("the prompt holds only the last {shown} of {} turns", lines.len()));
    }
    secrets::redact(&render(store, &known(store), &lines[lines.len() - shown..].concat()))
        .0
        .into_owned()
}

/// Asks the model about the unread turns, in as many parts as its input limit needs.
pub fn ask_model(
    store: &Store,
    model: &LanguageModel,
    conversation: &Conversation,
) -> Result<Vec<Candidate>> {
    let mut parts: Vec<String> = Vec::new();
    for line in lines(store, conversation, model.input_tokens() / 2) {
        match parts
            .last_mut()
            .filter(|part| tokens::estimate(part) + tokens::estimate(&line) <= model.input_tokens())
        {
            Some(part) => part.push_str(&line),
            None => parts.push(line),
        }
    }
    let known = if parts.is_empty() { Vec::new() } else { known(store) };
    let schema: Value = serde_json::from_str(SCHEMA).expect("the schema is valid JSON");
    let mut candidates = Vec::new();
    for part in parts {
        let reply = model.complete_json(&render(store, &known, &part), &schema)?;
        candidates.extend(read_answer(store, &reply, conversation).map_err(|error| Error {
            code: Code::Model,
            hint: "try a more capable model, or --extractor builtin".to_owned(),
            ..error
        })?);
    }
    Ok(candidates)
}

/// Each unread turn as a line of JSON, in which its text cannot pass for another turn or for
/// instructions. Turns behind a forgotten value are not sent.
fn lines(store: &Store, conversation: &Conversation, most: usize) -> Vec<String> {
    let marks = Marks::forgotten(store);
    let line = |turn: &Turn| {
        let room = if turn.role == Role::User { USER_TURN_TOKENS } else { OTHER_TURN_TOKENS };
        let speaker = conversation
            .other_speaker(turn)
            .map_or(turn.role.as_str().to_owned(), |name| format!("{name} (not the user)"));
        let date =
            turn.time.map(|time| format!(", \"date\": \"{}\"", time.date())).unwrap_or_default();
        let text = json!(tokens::shorten(&turn.text, room.min(most)));
        format!(
            "{{\"turn\": {}, \"speaker\": {}{date}, \"text\": {text}}}\n",
            turn.number,
            json!(speaker)
        )
    };
    let unread = conversation.unread().iter();
    unread
        .filter(|turn| marks.of(conversation.address, Some(conversation.id), turn).is_none())
        .map(line)
        .collect()
}

fn known(store: &Store) -> Vec<Memory> {
    let shelves = [Category::Profile, Category::Cases].map(|category| category.shelf(store));
    let mut known = shelf::read(store, &shelves.map(|shelf| store.notes_under(&shelf)).concat());
    known.retain(|memory| memory.status == Status::Active);
    known
}

fn render(store: &Store, known: &[Memory], turns: &str) -> String {
    // "I switched to helix" shares no word with "I use vim", so what is personal fills spare room.
    let mut ranked: Vec<(f64, &Memory)> =
        recall::relevance(store, known, turns).into_iter().zip(known).collect();
    ranked.retain(|(relevance, memory)| *relevance > 0.0 || memory.category.is_personal());
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.updated.cmp(&a.1.updated)));
    let mut related = String::new();
    for (_, memory) in ranked.iter().take(MOST_RELATED) {
        let text = secrets::redact(&memory.text).0;
        let _ = writeln!(
            related,
            "{{\"uri\": {}, \"text\": {}}}",
            json!(memory.address.uri()),
            json!(tokens::shorten(&text, 100))
        );
    }
    let related = if related.is_empty() { "None." } else { related.trim_end() };
    llm::fill(
        TEMPLATE,
        &[("schema", &prose::one_line(SCHEMA)), ("memories", related), ("turns", turns.trim_end())],
    )
}

/// The candidates in an answer. One faulty item among good ones is reported and left out.
pub fn read_answer(
    store: &Store,
    answer: &str,
    conversation: &Conversation,
) -> Result<Vec<Candidate>> {
    let unusable = |why: String| {
        let hint = "answer with JSON such as {\"memories\": []}; --print-prompt gives the schema";
        Error::new(Code::InvalidInput, format!("cannot parse the model's answer: {why}"), hint)
    };
    let value = llm::json_in(answer).map_err(|error| {
        let start = prose::one_line(tokens::prefix(&secrets::redact(answer).0, 15));
        unusable(format!("it is not JSON ({error}) and starts {start:?}"))
    })?;
    let items = value.as_array().or(value["memories"].as_array());
    let items = items.ok_or_else(|| unusable("it has no list named \"memories\"".to_owned()))?;
    if items.len() > MOST_MEMORIES {
        return Err(unusable(format!(
            "it has {} memories, and the most is {MOST_MEMORIES}",
            items.len()
        )));
    }
    let (mut candidates, mut faults) = (Vec::new(), Vec::new());
    for (number, item) in (1..).zip(items) {
        match candidate(store, item, conversation) {
            Ok(candidate) => candidates.push(candidate),
            Err(why) => {
                faults.push(secrets::redact(&format!("memory {number}: {why}")).0.into_owned())
            }
        }
    }
    if candidates.is_empty() && !faults.is_empty() {
        return Err(unusable(faults.swap_remove(0)));
    }
    faults
        .into_iter()
        .for_each(|fault| store.reporter().warn(format!("left out of the answer, {fault}")));
    Ok(candidates)
}

fn candidate(
    store: &Store,
    item: &Value,
    conversation: &Conversation,
) -> Result<Candidate, String> {
    let text = |key: &str| match &item[key] {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let share = |key: &str| {
        text(key)
            .map(|share| parse_share(&share).map_err(|why| format!("its {key} {why}")))
            .transpose()
    };
    let category: Category = text("category").ok_or("it has no category")?.parse()?;
    let said = text("text").or_else(|| text("content")).ok_or("it has no text")?;
    if tokens::estimate(&said) > MOST_TOKENS {
        return Err(format!("it is over {MOST_TOKENS} tokens"));
    }
    let action = match text("action").map(|action| action.to_lowercase()).as_deref() {
        None | Some("create") => Action::Create,
        Some("merge") => Action::Merge,
        Some("supersede") => Action::Supersede,
        Some("skip") => Action::Skip,
        Some("pending") => Action::Pending,
        Some(other) => return Err(format!("{other:?} is not create, merge, supersede or skip")),
    };
    let reason = text("reason")
        .map_or("the model proposed it".to_owned(), |reason| prose::one_line(&reason));
    let tags = item["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let proposed =
        Candidate::new(category, said, &tokens::shorten(&secrets::redact(&reason).0, 60));
    Ok(Candidate {
        confidence: share("confidence")?.unwrap_or(UNSTATED_CONFIDENCE),
        importance: share("importance")?.unwrap_or(proposed.importance),
        tags: tags
            .filter(|tag| (1..=40).contains(&tag.trim().len()))
            .take(8)
            .map(prose::one_line)
            .collect(),
        turn: text("turn")
            .and_then(|turn| turn.parse().ok())
            .filter(|turn| conversation.turn(*turn).is_some()),
        proposal: Some((action, text("target").and_then(|target| store.address(&target).ok()))),
        ..proposed
    })
}
