//! Questions about memories as a batch: what the model is shown of each, and what its verdict does.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::work::Kind;
use crate::error::Result;
use crate::hash::short_hash;
use crate::markdown::conversation::printable;
use crate::memory::writer::Writer;
use crate::memory::{self, Action, Decision, Learned, Memory, Status, answer, support};
use crate::model::llm;
use crate::shelf::anchor::Anchored;
use crate::shelf::trust::Record;
use crate::shelf::{self, Assessor, Revision};
use crate::store::Store;
use crate::store::marks::Marks;
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;
use crate::{git, secrets, tokens};

const TEMPLATE: &str = include_str!("../../templates/prompts/upkeep.md");
const SCHEMA: &str = include_str!("../../templates/prompts/upkeep.schema.json");

/// One faulty verdict sends the whole answer back.
const MOST_QUESTIONS: usize = 12;
const MEMORY_TOKENS: usize = 400;
const TURN_TOKENS: usize = 200;
const CODE_TOKENS: usize = 600;

/// One task about one or two memories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    task: Kind,
    memories: Vec<Address>,
    /// A hash of their words and, if it is about code, of that.
    state: String,
}

impl Question {
    pub fn new(store: &Store, task: Kind, memories: &[&Memory]) -> Self {
        let mut state: String = memories.iter().flat_map(|it| [&it.text, "\n"]).collect();
        let top = (task == Kind::Stale).then(|| store.work_tree_of(memories[0].project.as_deref()));
        if let Some(top) = top.flatten() {
            state.extend(
                memories[0].anchors.iter().filter_map(|it| Some(it.renewed(&top)?.to_string())),
            );
        }
        let memories = memories.iter().map(|memory| memory.address.clone()).collect();
        Self { task, memories, state: short_hash(&state, 16) }
    }

    pub fn key(&self) -> String {
        format!("{} {}", json!(self.task).as_str().unwrap_or_default(), self.state)
    }

    /// Its memories, if they are still as they were when it was asked.
    fn memories(&self, store: &Store) -> Option<Vec<Memory>> {
        let read = |address: &Address| match shelf::is_memory_place(address) {
            true => store
                .path(address)
                .is_file()
                .then(|| shelf::read(store, std::slice::from_ref(address)).pop())?,
            false => shelf::candidates(store, &shelf::of(address)?)
                .into_iter()
                .find(|it| it.address == *address),
        };
        let memories: Vec<Memory> = self.memories.iter().map(read).collect::<Option<_>>()?;
        let is_same = !memories.is_empty()
            && Self::new(store, self.task, &Vec::from_iter(&memories)) == *self;
        is_same.then_some(memories)
    }
}

pub fn schema() -> Value {
    serde_json::from_str(SCHEMA).expect("the schema is valid JSON")
}

pub fn prompt(items: &str, schema: &Value) -> String {
    let values = [("items", items.trim_end()), ("schema", &*schema.to_string())];
    secrets::redact(&llm::fill(TEMPLATE, &values)).0.into_owned()
}

/// The first of the questions that are `asked`, each with its reason, and a line of JSON for each.
pub fn items<'a>(
    store: &Store,
    asked: impl Iterator<Item = (&'a Question, &'a str)>,
    most: usize,
) -> (Vec<Question>, String) {
    let (mut questions, mut lines) = (Vec::new(), String::new());
    for (question, reason) in asked {
        let Some(memories) = question.memories(store) else { continue };
        let mut item = json!({ "item": questions.len() + 1, "task": question.task });
        for (name, memory) in ["a", "b"].into_iter().zip(&memories) {
            item[name] = describe(store, question.task, memory);
        }
        if memories.len() == 1 {
            item["doubt"] = reason.into();
        }
        let line = format!("{item}\n");
        let is_full = tokens::estimate(&lines) + tokens::estimate(&line) > most;
        if questions.len() == MOST_QUESTIONS || (is_full && !questions.is_empty()) {
            break;
        }
        questions.push(question.clone());
        lines += &line;
    }
    (questions, lines)
}

/// A memory, and the evidence for it that bears on a task.
fn describe(store: &Store, task: Kind, memory: &Memory) -> Value {
    let clean = |text: &str, most| tokens::shorten(&secrets::redact(text).0, most).into_owned();
    let mut shown = json!({ "text": clean(&memory.text, MEMORY_TOKENS), "date": memory.updated });
    let top = store.work_tree_of(memory.project.as_deref()).filter(|_| task == Kind::Stale);
    if let Some(top) = top {
        // A clone's memory must not have a file sent that its owner keeps out of git.
        let mut is_ignored = git::ignores(&top);
        for anchor in memory.anchors.iter().filter(|it| it.change(&top).is_some()).take(3) {
            let file = Anchored::read(&top, &anchor.file)
                .filter(|_| !is_ignored(anchor.file.as_str().as_ref(), false));
            let code = secrets::redact(
                &file.map(|it| it.text_of(anchor.name.as_deref())).unwrap_or_default(),
            )
            .0
            .into_owned();
            shown["code"][anchor.place()] =
                support::passage(store, &memory.text, &code, CODE_TOKENS).into();
        }
    } else if let Some(source) =
        Assessor::of(store).source_of(0, memory).filter(|_| task != Kind::Duplicate)
    {
        let marks = Marks::forgotten(store);
        let cited =
            source.cited(&memory.turns).filter(|it| marks.of(&source.address, None, it).is_none());
        let said = cited.take(3).map(|turn| {
            json!({ "speaker": turn.speaker, "text": support::passage(store, &memory.text, &turn.text, TURN_TOKENS) })
        });
        shown["turns"] = said.collect();
    }
    shown
}

enum Verdict {
    Keep,
    /// With the place of the loser among the memories.
    Retire(usize),
    Rewrite(String),
    Unsure,
}

/// Stages every verdict of `answer`; `None` if a memory has changed since it was asked about.
pub fn apply(
    tx: &mut Transaction,
    questions: &[Question],
    answer: &Value,
) -> Result<Option<Learned>> {
    let store = tx.store();
    let Some(all) = questions.iter().map(|it| it.memories(store)).collect::<Option<Vec<_>>>()
    else {
        return Ok(None);
    };
    let given = answer.as_array().or(answer["verdicts"].as_array());
    let given =
        given.ok_or_else(|| answer::refusal(&["it has no list named \"verdicts\"".to_owned()]))?;
    let number_of = |verdict: &Value| answer::text_of(&verdict["item"])?.parse::<usize>().ok();
    let is_stray =
        |verdict: &&Value| number_of(verdict).is_none_or(|it| !(1..=all.len()).contains(&it));
    let stray = given
        .iter()
        .filter(is_stray)
        .map(|it| format!("there is no item {}", tokens::shorten(&it["item"].to_string(), 10)));
    let (mut faults, mut verdicts): (Vec<String>, _) = (stray.collect(), Vec::new());
    for (number, (question, memories)) in (1..).zip(questions.iter().zip(&all)) {
        let verdict =
            match given.iter().filter(|it| number_of(it) == Some(number)).collect::<Vec<_>>()[..] {
                [] => Err("it has no verdict".to_owned()),
                [one] => {
                    read(store, question.task, memories, one).map(|it| (it, answer::reason_in(one)))
                }
                _ => Err("it has several verdicts".to_owned()),
            };
        match verdict {
            Ok(verdict) => verdicts.push(verdict),
            Err(why) => faults.push(format!("item {number}: {why}")),
        }
    }
    if !faults.is_empty() {
        return Err(answer::refusal(&faults));
    }
    let (mut writer, mut learned) = (Writer::new(tx), Learned::default());
    for ((question, memories), (verdict, reason)) in questions.iter().zip(&all).zip(verdicts) {
        let privacies = memories.iter().map(|memory| Privacy::given_to(store, &memory.address));
        writer.privacy = privacies.fold(Privacy::default(), Privacy::and);
        let (action, memory) = act(&mut writer, question, memories, verdict)?;
        let reason = reason.unwrap_or_else(|| "the model judged so".to_owned());
        learned.decisions.push(Decision::new(action, &memory, reason));
    }
    Ok(Some(learned))
}

fn read(store: &Store, task: Kind, memories: &[Memory], given: &Value) -> Result<Verdict, String> {
    let word = |key| answer::text_of(&given[key]).map(|word| word.to_lowercase());
    match (word("verdict").as_deref(), word("memory").as_deref(), memories.len()) {
        (Some("keep"), ..) => Ok(Verdict::Keep),
        (Some("unsure"), ..) => Ok(Verdict::Unsure),
        (Some("retire"), Some("a"), _) | (Some("retire"), None, 1) => Ok(Verdict::Retire(0)),
        (Some("retire"), Some("b"), 2) => Ok(Verdict::Retire(1)),
        (Some("retire"), ..) => Err("\"memory\" must name one of its memories".to_owned()),
        (Some("rewrite"), ..) => {
            let text = answer::text_of(&given["text"]).ok_or("it has no text")?;
            if tokens::estimate(&text) > MEMORY_TOKENS {
                return Err(format!("its text is over {MEMORY_TOKENS} tokens"));
            }
            let shown =
                memories.iter().map(|it| describe(store, task, it).to_string().replace("\\n", " "));
            let shown = shown.collect::<Vec<_>>().join("\n\n");
            match support::fault(store, &text, &shown, &shown) {
                Some(fault) => Err(format!("its memories and their evidence {fault}")),
                None => Ok(Verdict::Rewrite(secrets::redact(&printable(&text)).0.into_owned())),
            }
        }
        _ => Err("its verdict is not keep, retire, rewrite or unsure".to_owned()),
    }
}

/// Stages a verdict. Returns what it came to, and for which memory.
fn act(
    writer: &mut Writer,
    question: &Question,
    memories: &[Memory],
    verdict: Verdict,
) -> Result<(Action, Memory)> {
    let (mut first, others) = (memories[0].clone(), &memories[1..]);
    let revision = match question.task {
        Kind::Duplicate => Revision::Merged,
        Kind::Unsupported => Revision::Rejected,
        _ => Revision::Superseded,
    };
    match (verdict, question.task) {
        (Verdict::Unsure, _) => {
            writer.record(&first, Record::Undecided(&question.key()))?;
            return Ok((Action::Skip, first));
        }
        (Verdict::Keep, Kind::Stale) => writer.renew_anchors(&mut first)?,
        (Verdict::Keep, Kind::Unsupported) => writer.record(&first, Record::Supported)?,
        // That a doubtful candidate contradicts nothing does not make it a memory.
        (Verdict::Keep, _)
            if first.status == Status::Pending && first.confidence < memory::REVIEW_BELOW =>
        {
            others
                .iter()
                .try_for_each(|old| writer.record(old, Record::Compatible(&first.text)))?;
            return Ok((Action::Pending, first));
        }
        (Verdict::Keep, _) => first = memory::keep_both(writer, first, others)?,
        (Verdict::Retire(1), Kind::Conflict) => {
            return Ok((Action::Supersede, memory::prevail(writer, first, others)?));
        }
        (Verdict::Retire(at), task) => {
            writer.retire(&memories[at], revision)?;
            if let (Kind::Duplicate, Some(id)) = (task, &memories[at].session) {
                let kept = &memories[1 - at];
                (kept.session.as_ref() != Some(id))
                    .then(|| writer.record(kept, Record::Restated(id)))
                    .transpose()?;
            }
            return Ok((Action::Retire, memories[at].clone()));
        }
        (Verdict::Rewrite(text), task) => {
            // The one that is active, and the earlier, keeps its place.
            let (kept, others) = memories.split_last().unwrap_or((&first, &[]));
            let revision = if task == Kind::Stale || task == Kind::Conflict {
                revision
            } else {
                Revision::Merged
            };
            let mut memory = memory::reword(writer, (kept, others), text, revision)?;
            writer.renew_anchors(&mut memory)?;
            return Ok((
                if revision == Revision::Merged { Action::Merge } else { Action::Supersede },
                memory,
            ));
        }
    }
    Ok((Action::Confirm, first))
}
