//! Checks what is around the notes: the cache, the models and the git hooks.
//!
//! All of them are optional, so one that is absent is no finding. One that is there and does not
//! work is.

use serde::Serialize;

use super::{Finding, Options};
use crate::agents::git_hooks;
use crate::agents::hook::ledger;
use crate::error::Result;
use crate::index::{Cache, Freshness, Index};
use crate::store::rules::Rule;
use crate::store::{CACHE_DIR, Store};
use crate::transaction;
use crate::uri::Address;

#[derive(Debug, Serialize)]
pub struct Part {
    pub name: &'static str,
    pub state: State,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ok,
    Absent,
    Broken,
}

type Check = fn(&Store) -> Result<(State, String)>;

/// The state of each part, and a finding for each that is broken.
pub(super) fn check(store: &Store, options: &Options) -> (Vec<Part>, Vec<Finding>) {
    if !options.runs(store, Rule::Installation) || !options.covers(&Address::root()) {
        return Default::default();
    }
    let checks: [(&str, Check); 3] = [("cache", cache), ("model", model), ("hooks", hooks)];
    let asked = options.llm.then_some(("llm", llm as Check));
    let describe = |(name, check): (&'static str, Check)| {
        let (state, message) = check(store)
            .unwrap_or_else(|error| (State::Broken, format!("{error}; {}", error.hint)));
        Part { name, state, message }
    };
    let parts: Vec<Part> = checks.into_iter().chain(asked).map(describe).collect();
    let finding = |message: String| Finding::new(Rule::Installation, &Address::root(), 1, message);
    let broken = parts.iter().filter(|part| part.state == State::Broken);
    let mut findings: Vec<Finding> =
        broken.map(|part| finding(format!("{}: {}", part.name, part.message))).collect();
    if transaction::is_interrupted(store) {
        findings.push(Finding {
            fixable: true,
            ..finding("a change was interrupted, and is not finished".into())
        });
    }
    findings.extend(transaction::set_aside(store).iter().map(|folder| {
        let folder = store.show(folder);
        finding(format!(
            "{folder} holds part of an interrupted change; take what you need, and delete it"
        ))
    }));
    findings.extend(ledger::failures(store).iter().map(|failed| {
        let record = failed.record.display();
        finding(format!("{failed}; run `viking hook --retry`, or delete {record} to give it up"))
    }));
    (parts, findings)
}

/// Opening the cache mends it, so this only has to try. Whether it is current does not matter,
/// since every search sees to that.
fn cache(store: &Store) -> Result<(State, String)> {
    if !store.root().join(CACHE_DIR).exists() {
        return Ok((State::Absent, "the first search builds it".into()));
    }
    let cache = Cache::open(store)?;
    cache.healing(store, || Index::open(store, &cache, Freshness::Trust).map(drop))?;
    Ok((State::Ok, format!("{} MB", cache.size().div_ceil(1 << 20))))
}

fn model(store: &Store) -> Result<(State, String)> {
    if let Some(hosted) = store.hosted_embedder()? {
        return Ok((State::Ok, hosted.to_string()));
    }
    let source = store.embedding_model()?;
    Ok(match store.env().hub.locate(&source)? {
        Some(_) => (State::Ok, source.to_string()),
        None => (State::Absent, format!("`viking index` downloads {source}")),
    })
}

fn llm(store: &Store) -> Result<(State, String)> {
    let Some(model) = store.language_model()? else {
        return Ok((
            State::Absent,
            format!("set one under [llm] in {}", store.env().config_file.display()),
        ));
    };
    model.complete("Reply with the one word OK.").map(|_| (State::Ok, "it answers".into()))
}

fn hooks(store: &Store) -> Result<(State, String)> {
    let Ok(repository) = store.repository() else {
        return Ok((State::Absent, "the store is not in a git repository".into()));
    };
    let (working, idle) = git_hooks::installed(&repository)?;
    Ok(match (working.is_empty(), idle.is_empty()) {
        (true, true) => (State::Absent, "`viking setup git` installs them".into()),
        (false, true) => (State::Ok, working.join(", ")),
        (_, false) => (
            State::Broken,
            format!("git will not run {}; run `viking setup git` again", idle.join(", ")),
        ),
    })
}
