//! Turns a conversation's candidates into memories: redacts them, dates them, says whose they are,
//! and hands them to `reconcile`. Every extractor's candidates go this way.

use jiff::ZonedDateTime;

use super::reconcile::{REVIEW_BELOW, Reconciler, Voice};
use super::writer::Writer;
use super::{Action, Candidate, Conversation, Decision, Memory, words};
use crate::error::Result;
use crate::markdown::conversation::{self, Role};
use crate::secrets;
use crate::store::Store;
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;

/// One commit changes no more memories than this. Nobody reviews a larger diff, and each new
/// memory is compared with all before it.
const MOST_CHANGES: usize = 500;

/// What came of a batch of candidates.
#[derive(Default)]
pub struct Learned {
    pub decisions: Vec<Decision>,
    pub redacted: usize,
}

/// Reconciles a conversation's candidates with the store, and stages what that changes. The files
/// get the conversation's `privacy`.
pub fn learn(
    tx: &mut Transaction,
    conversation: &Conversation,
    candidates: Vec<Candidate>,
    privacy: Privacy,
) -> Result<Learned> {
    let (store, mut learned) = (tx.store(), Learned::default());
    let mut reconciler = Reconciler::new(Writer::new(tx));
    reconciler.writer.privacy = privacy;
    let has_others =
        conversation.turns.iter().any(|turn| conversation.other_speaker(turn).is_some());
    let mut changes = 0;
    for mut candidate in candidates {
        if changes == MOST_CHANGES {
            store.reporter().warn(format!(
                "extraction stopped at {MOST_CHANGES} memories; go on with --reextract"
            ));
            break;
        }
        for text in
            [&mut candidate.text, &mut candidate.reason].into_iter().chain(&mut candidate.tags)
        {
            let printable = conversation::printable(text);
            let (clean, count) = secrets::redact(&printable);
            (*text, learned.redacted) = (clean.into_owned(), learned.redacted + count);
        }
        let turn = candidate.turn.and_then(|number| conversation.turn(number));
        let day = turn.or(conversation.turns.last()).and_then(|turn| turn.time);
        let day = Some(day.map_or_else(|| ZonedDateTime::now().date(), |time| time.date()));
        let mut memory = Memory {
            confidence: candidate.confidence,
            importance: candidate.importance,
            tags: candidate.tags,
            created: day,
            updated: day,
            source: Some(conversation.address.uri()),
            session: Some(conversation.id.to_owned()),
            turn: turn.map(|turn| turn.number),
            project: conversation.project.map(str::to_owned),
            ..Memory::new(candidate.category, candidate.text)
        };
        let mut reason = candidate.reason;
        if let Some(name) = turn.and_then(|turn| conversation.other_speaker(turn)) {
            let says = |any: &[&str]| words::of(&memory.text).iter().any(|word| word.is_any(any));
            if memory.category.is_personal()
                || says(&["i", "my", "me", "我"])
                || memory.confidence < REVIEW_BELOW
            {
                store.reporter().hint("what other speakers say of themselves is only archived; say which one is you with --speaker NAME --reextract");
                learned.decisions.push(Decision::skip(
                    &memory,
                    None,
                    format!("{name} said it, not the user"),
                ));
                continue;
            } else if says(&["we", "our"]) {
                memory.text = format!("{name}: {}", memory.text);
            }
        } else if memory.category.is_personal()
            && has_others
            && turn.is_none_or(|turn| turn.role != Role::User)
        {
            (memory.confidence, reason) = (
                memory.confidence.min(0.5),
                "it does not say which speaker it is about".to_owned(),
            );
        }
        memory.address = home(store, &memory);
        let decision =
            reconciler.consider(memory, &reason, candidate.proposal, Voice::Extracted)?;
        changes += usize::from(decision.action != Action::Skip);
        learned.decisions.push(decision);
    }
    Ok(learned)
}

/// Where a memory goes when nobody says.
pub(super) fn home(store: &Store, memory: &Memory) -> Address {
    memory.category.shelf(store).join(memory.category.as_str()).join(&memory.own_name())
}
