//! The tools that change the store.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use viking::browse::Page;
use viking::edit::{self, WriteMode};
use viking::ingest::{self, Add, Destination, Source};
use viking::memory::{self, Place, Remember};
use viking::session::{self, Commit, Input, SessionId, Transcript};
use viking::{Code, Error, Result, Store};

use super::Access;
use super::reading::{category, layer};
use super::tools::Answer;

const MOST_RESULTS: usize = 50;

#[derive(Deserialize)]
pub struct Write {
    uri: String,
    content: String,
    layer: Option<u8>,
    mode: Option<WriteMode>,
    #[serde(default)]
    allow_empty: bool,
}

pub fn write(store: &Store, write: Write) -> Result<Answer> {
    let write = edit::Write {
        target: &write.uri,
        layer: layer(write.layer)?,
        input: write.content.as_bytes(),
        mode: write.mode.unwrap_or(WriteMode::Replace),
        allow_empty: write.allow_empty,
    };
    Answer::of(&edit::write(store, &write, false)?)
}

#[derive(Deserialize)]
pub struct Addition {
    source: String,
    to: Option<String>,
    reason: Option<String>,
    tag: Option<String>,
}

pub fn add(store: &Store, access: &Access, given: Addition) -> Result<Answer> {
    let source = match Source::remote(&given.source).filter(|_| Source::is_url(&given.source)) {
        Some(remote) if access.may_fetch => remote?,
        Some(_) => {
            let hint = "start the server with --allow-fetch, or run `viking add` yourself";
            return Err(Error::usage("this server does not fetch URLs", hint));
        }
        None => Source::Path(readable(store, access, &given.source)?),
    };
    let options = Add {
        to: given.to.map(|to| Destination::parse(store, &to)).transpose()?,
        reason: given.reason,
        tags: given.tag.iter().flat_map(|tags| tags.split(',')).map(str::to_owned).collect(),
        confined: true,
        ..Add::default()
    };
    let mut report = ingest::add(store, &[source], &options)?;
    report.results.sort_by_key(|outcome| outcome.action);
    report.truncated = report.results.len() > MOST_RESULTS;
    report.results.truncate(MOST_RESULTS);
    Answer::of(&report)
}

#[derive(Deserialize)]
pub struct Fact {
    text: String,
    category: Option<String>,
    uri: Option<String>,
    anchor: Option<String>,
    supersedes: Option<String>,
}

pub fn remember(store: &Store, fact: Fact) -> Result<Answer> {
    let address = fact.uri.map(|uri| store.address(&uri)).transpose()?;
    let supersedes = fact.supersedes.map(|uri| store.address(&uri)).transpose()?;
    let place = Place::of(
        address,
        fact.category.as_deref().map(category).transpose()?,
        supersedes.as_ref(),
    )?;
    let value = Remember {
        text: fact.text,
        anchors: Vec::from_iter(fact.anchor),
        supersedes,
        ..Remember::default()
    };
    let (decision, redacted) = memory::remember(store, &place, &value)?;
    Answer::of(&json!({ "results": [decision], "truncated": false, "redacted": redacted }))
}

#[derive(Deserialize)]
pub struct Reflect {
    answer: Option<String>,
}

pub fn reflect(store: &Store, given: Reflect) -> Result<Answer> {
    let Some(answer) = given.answer else {
        let next = viking::reflect::prompt(store)?;
        return Ok(Answer { text: next.prompt.clone(), ..Answer::of(&next)? });
    };
    Answer::of(&viking::reflect::answer(store, &answer, false)?)
}

#[derive(Deserialize)]
pub struct Forget {
    uri: String,
}

pub fn forget(store: &Store, forget: Forget) -> Result<Answer> {
    let addresses = [store.address(&forget.uri)?];
    Answer::of(&Page::whole(viking::forget::forget(store, &addresses, Default::default())?))
}

#[derive(Deserialize)]
pub struct Conversation {
    messages: Option<Vec<Value>>,
    path: Option<String>,
    id: Option<String>,
}

pub fn commit_session(store: &Store, access: &Access, given: Conversation) -> Result<Answer> {
    let transcript = match (given.messages, given.path) {
        (Some(messages), None) => {
            let lines: String = messages.iter().map(|message| format!("{message}\n")).collect();
            Transcript::from_bytes(store, "messages", lines.into_bytes())?
        }
        (None, Some(path)) => Transcript::read(store, &readable(store, access, &path)?)?,
        _ => return Err(Error::usage("there is no one transcript", "give messages or path")),
    };
    let id = given.id.as_deref().filter(|id| !id.is_empty()).map(SessionId::from_foreign);
    let options = Commit { id, ..Commit::default() };
    let mut done = session::commit(store, &Input::Transcript(transcript), &options)?;
    done.truncate(MOST_RESULTS);
    Answer::of(&done)
}

/// The file or folder that `argument` names, if it is part of the store or in a folder that a flag allows.
fn readable(store: &Store, access: &Access, argument: &str) -> Result<PathBuf> {
    let is_allowed = |path: &PathBuf| access.readable.iter().any(|top| path.starts_with(top));
    let outside = store.root().join(argument).canonicalize().ok();
    if let Some(path) = outside.filter(|path| is_allowed(path) && (path.is_file() || path.is_dir()))
    {
        return Ok(path);
    }
    match store.node(argument) {
        Ok(node) => Ok(store.path(&node.address)),
        Err(error) if error.code == Code::OutsideStore => {
            let hint = "pass its content, or start the server with --allow-read FOLDER";
            Err(Error::new(error.code, error.message, hint))
        }
        Err(error) => Err(error),
    }
}
