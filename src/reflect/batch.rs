//! What one prompt asks about.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::conversation::Part;
use super::upkeep::{self, Question};
use super::work::Task;
use crate::error::{Code, Error, Result};
use crate::hash::short_hash;
use crate::memory::{Learned, answer, prompt};
use crate::store::Store;
use crate::transaction::Transaction;

/// One conversation at a time, so that a turn's number is all that an answer need give.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Batch {
    Conversation(Part),
    Upkeep(Vec<Question>),
}

impl Batch {
    /// The first batch that `tasks` give, of about `most` tokens at most, and its prompt.
    pub fn first_of(store: &Store, tasks: &[Task], most: usize) -> Option<(Self, String)> {
        let mut conversations = tasks.iter().filter(|task| task.question.is_none());
        let part = conversations.find_map(|task| {
            Part::next(store, &task.address, most, |part| Self::Conversation(part.clone()).schema())
        });
        part.map(|(part, text)| (Self::Conversation(part), text)).or_else(|| {
            let asked =
                tasks.iter().filter_map(|task| Some((task.question.as_ref()?, &*task.reason)));
            let (questions, items) = upkeep::items(store, asked, most);
            let batch = (!questions.is_empty()).then_some(Self::Upkeep(questions))?;
            let text = upkeep::prompt(&items, &batch.schema());
            Some((batch, text))
        })
    }

    pub fn id(&self) -> String {
        short_hash(&json!(self).to_string(), 8)
    }

    /// Those of its tasks.
    pub fn keys(&self) -> Vec<String> {
        match self {
            Self::Conversation(part) => vec![part.session.clone()],
            Self::Upkeep(questions) => questions.iter().map(Question::key).collect(),
        }
    }

    /// An answer names its batch, since two agents may be at work in one store.
    pub fn schema(&self) -> Value {
        let mut schema = match self {
            Self::Conversation(_) => prompt::schema(),
            Self::Upkeep(_) => upkeep::schema(),
        };
        schema["properties"]["batch"] = json!({ "enum": [self.id()] });
        schema["required"].as_array_mut().into_iter().for_each(|keys| keys.push("batch".into()));
        schema
    }

    /// Stages all that `answer` asks for, or fails.
    pub fn apply(&self, tx: &mut Transaction, answer: &Value) -> Result<Learned> {
        let outdated = |why: String| {
            Error::new(
                Code::Conflict,
                why,
                "get the next batch with `viking reflect --print-prompt`",
            )
        };
        if let Some(named) = answer::text_of(&answer["batch"]).filter(|named| *named != self.id()) {
            let named = crate::tokens::shorten(&named, 10);
            return Err(outdated(format!(
                "the answer is for batch {named:?}, and {} is the one that waits",
                self.id()
            )));
        }
        let learned = match self {
            Self::Conversation(part) => part.apply(tx, answer)?,
            Self::Upkeep(questions) => upkeep::apply(tx, questions, answer)?,
        };
        learned.ok_or_else(|| {
            outdated(format!("what batch {} asked about has changed since", self.id()))
        })
    }
}
