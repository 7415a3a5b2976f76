//! Asking a model what a conversation teaches. The calling agent and the configured model get the
//! same prompt, and neither is trusted with more than proposing.

use serde_json::{Value, json};

use super::excerpt::{self, Line};
use super::support::Stems;
use super::{Candidate, Conversation, Memory, Status, answer};
use crate::error::{Code, Error, Result};
use crate::model::llm::{self, LanguageModel};
use crate::shelf::{self, Assessor};
use crate::store::Store;
use crate::{secrets, tokens};

const TEMPLATE: &str = include_str!("../../templates/prompts/extract.md");
const SCHEMA: &str = include_str!("../../templates/prompts/extract.schema.json");

/// What the calling agent is shown at most. It has seen the conversation, so the end will do.
const AGENT_TOKENS: usize = 30_000;
/// A memory is related if the turns have this share of its words.
const RELATED_SHARE: f64 = 0.5;
const MOST_RELATED: usize = 8;
/// "Helix it is" shares no word with "I use vim", so the user's latest rules are shown anyway.
const MOST_RULES: usize = 6;
/// A model that adds to a memory must see all of it, and few are longer.
const MEMORY_TOKENS: usize = 150;

pub fn schema() -> Value {
    serde_json::from_str(SCHEMA).expect("the schema is valid JSON")
}

/// The instructions, schema, related memories and unread turns, for the calling agent.
pub fn for_agent(store: &Store, conversation: &Conversation) -> String {
    let lines = excerpt::lines(store, conversation, AGENT_TOKENS);
    let mut room = AGENT_TOKENS;
    let fits = |line: &&Line| {
        room.checked_sub(tokens::estimate(&line.json)).inspect(|left| room = *left).is_some()
    };
    let shown = lines.iter().rev().take_while(fits).count();
    if shown < lines.len() {
        store.reporter().warn(format!(
            "the prompt holds only the last {shown} of {} turns; `viking reflect` takes a conversation in parts",
            lines.len()
        ));
    }
    render(store, conversation, &lines[lines.len() - shown..], &schema())
}

/// Asks the model about the unread turns, in as many parts as its input limit needs.
pub fn ask_model(
    store: &Store,
    model: &LanguageModel,
    conversation: &Conversation,
) -> Result<Vec<Candidate>> {
    let lines = excerpt::lines(store, conversation, model.input_tokens() / 2);
    let (mut rest, mut candidates, schema) = (&lines[..], Vec::new(), schema());
    while !rest.is_empty() {
        let part = excerpt::first_part(rest, model.input_tokens());
        let reply = model.complete_json(&render(store, conversation, part, &schema), &schema)?;
        candidates.extend(answer::read_leniently(store, &reply, conversation).map_err(
            |error| Error {
                code: Code::Model,
                hint: "try a more capable model, or --extractor builtin".to_owned(),
                ..error
            },
        )?);
        rest = &rest[part.len()..];
    }
    Ok(candidates)
}

/// The prompt for some `lines` of a conversation, with its secrets redacted.
pub fn render(
    store: &Store,
    conversation: &Conversation,
    lines: &[Line],
    schema: &Value,
) -> String {
    let turns: String = lines.iter().map(|line| line.json.as_str()).collect();
    let line = |memory: Memory| {
        let text = secrets::redact(&memory.text).0;
        let (uri, text) =
            (json!(memory.address.uri()), json!(tokens::shorten(&text, MEMORY_TOKENS)));
        let date = memory.updated.map(|day| format!(",\"date\":\"{day}\"")).unwrap_or_default();
        let doubt = if memory.unverified { ",\"unverified\":true" } else { "" };
        format!("{{\"uri\":{uri}{date}{doubt},\"text\":{text}}}")
    };
    let related: Vec<String> = related(store, conversation, &turns).into_iter().map(line).collect();
    let related = if related.is_empty() { "None.".to_owned() } else { related.join("\n") };
    let values =
        [("schema", &*schema.to_string()), ("memories", &related), ("turns", turns.trim_end())];
    secrets::redact(&llm::fill(TEMPLATE, &values)).0.into_owned()
}

/// The memories that `turns` may repeat, extend or overturn.
fn related(store: &Store, conversation: &Conversation, turns: &str) -> Vec<Memory> {
    let files: Vec<_> = shelf::own(store).iter().flat_map(|it| store.notes_under(it)).collect();
    let (said, assessor) = (Stems::of(store, turns), Assessor::of(store));
    let is_served = |memory: &Memory| {
        memory.status == Status::Active && conversation.project.is_none_or(|it| memory.holds_in(it))
    };
    let scored = |memory: Memory| {
        let stems = Stems::of(store, tokens::prefix(&memory.text, MEMORY_TOKENS));
        let shared = stems.shared_with(&said);
        // A few words in common are all that a short conversation can have with a long memory.
        let share = shared as f64 / stems.len().min(said.len() / 4).max(1) as f64;
        let is_related = memory.category.is_personal()
            || (share >= RELATED_SHARE && shared >= stems.len().min(2));
        // A long memory with most of its words in the turns is less of a chance than a short one.
        is_related.then(|| (shared as f64 / (stems.len() + 3) as f64, memory))
    };
    let mut all: Vec<_> =
        shelf::read(store, &files).into_iter().filter(is_served).filter_map(scored).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.updated.cmp(&a.1.updated)));
    let (rules, facts): (Vec<_>, Vec<_>) =
        all.into_iter().map(|it| it.1).partition(|it| it.category.is_personal());
    let best = |all: Vec<Memory>, most| {
        all.into_iter().filter(|it| !assessor.is_withheld(0, it)).take(most)
    };
    best(rules, MOST_RULES).chain(best(facts, MOST_RELATED)).collect()
}
