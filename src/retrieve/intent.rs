//! The queries that a conversation calls for.

use serde::Deserialize;

use super::small_talk::is_small_talk;
use crate::error::{Code, Error, Result};
use crate::markdown::conversation::{Role, Turn};
use crate::model::llm::{self, LanguageModel};
use crate::searcher::{Question, Request};
use crate::store::Store;
use crate::store::layout::Type;
use crate::tokens;
use crate::uri::Address;

const PROMPT: &str = include_str!("../../templates/prompts/queries.md");
const MOST_QUERIES: usize = 5;
/// How much of the conversation's end is read.
const RECENT_TURNS: usize = 8;
const TURN_TOKENS: usize = 150;

/// Adds to `request` the queries that the conversation at `archive` calls for. A query that it has
/// already is taken as the conversation's next message.
pub fn follow_conversation(
    store: &Store,
    archive: Address,
    mut turns: Vec<Turn>,
    request: &mut Request,
) {
    turns.retain(|turn| matches!(turn.role, Role::User | Role::Assistant) && !turn.is_forgotten);
    turns.extend(
        request.questions.first().map(|next| Turn::new(0, Role::User, None, None, &next.query)),
    );
    let recent = &turns[turns.len().saturating_sub(RECENT_TURNS)..];
    let asked = store
        .language_model()
        .and_then(|model| model.map(|model| from_model(&model, recent)).transpose());
    let derived = asked.unwrap_or_else(|error| {
        store.reporter().warn(format!("{error}; the queries come from the latest turns"));
        None
    });
    request.questions.extend(derived.unwrap_or_else(|| from_turns(recent)));
    // The conversation would be its own best match, and whoever asks has it already.
    request.filter.excluded.push(archive);
}

fn from_model(model: &LanguageModel, turns: &[Turn]) -> Result<Vec<Question>> {
    #[derive(Deserialize)]
    struct Reply {
        queries: Vec<Question>,
    }
    let quoted = |turn: &Turn| {
        format!(
            "{}:\n> {}\n",
            turn.role.as_str(),
            tokens::shorten(&turn.text, TURN_TOKENS).replace('\n', "\n> ")
        )
    };
    let reply = model.complete(&llm::fill(
        PROMPT,
        &[("conversation", &turns.iter().map(quoted).collect::<String>())],
    ))?;
    let reply: Reply = llm::json_in(&reply).and_then(serde_json::from_value).map_err(|error| {
        Error::new(
            Code::Model,
            format!("the language model's reply does not parse: {error}"),
            "try again, or use another model",
        )
    })?;
    Ok(reply
        .queries
        .into_iter()
        .filter(|question| !question.query.trim().is_empty())
        .take(MOST_QUERIES)
        .collect())
}

/// The latest request with a subject, asked of each type, and then joined with what came before
/// it, which is where "it" and "that" point.
fn from_turns(turns: &[Turn]) -> Vec<Question> {
    let text = |turn: &Turn| tokens::prefix(&turn.text, TURN_TOKENS).to_owned();
    let mut requests = turns
        .iter()
        .rev()
        .filter(|turn| turn.role == Role::User && !is_small_talk(&turn.text))
        .map(text);
    let Some(latest) = requests.next() else { return Vec::new() };
    let reply = turns
        .iter()
        .rfind(|turn| turn.role == Role::Assistant)
        .map(|turn| tokens::prefix(&turn.text, TURN_TOKENS / 4).to_owned());
    let typed = |query, kind| Question { query, kind: Some(kind) };
    let joined = [requests.next(), reply]
        .into_iter()
        .flatten()
        .map(|earlier| typed(format!("{latest}\n{earlier}"), Type::Resource));
    [Type::Resource, Type::Memory, Type::Skill]
        .map(|kind| typed(latest.clone(), kind))
        .into_iter()
        .chain(joined)
        .collect()
}
