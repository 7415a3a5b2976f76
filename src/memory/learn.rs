//! Turns a conversation's candidates into memories: redacts them, dates them, says whose they are,
//! and hands them to `reconcile`. Every extractor's candidates go this way.

use super::anchors::Files;
use super::candidate::Proposal;
use super::reconcile::{REVIEW_BELOW, Reconciler, Voice};
use super::writer::Writer;
use super::{Action, Candidate, Category, Conversation, Decision, Memory};
use crate::error::Result;
use crate::markdown::conversation::{self, Role};
use crate::shelf::Tier;
use crate::store::Store;
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;
use crate::{secrets, statement};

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
    let (mut changes, files) = (0, Files::of(store, conversation.project));
    for mut candidate in candidates {
        if changes >= MOST_CHANGES {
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
        let turn = candidate.turns.first().and_then(|number| conversation.turn(*number));
        let day = turn.or(conversation.turns.last()).and_then(|turn| turn.time);
        let day = Some(day.map_or_else(super::today, |time| time.date()));
        let mut memory = Memory {
            confidence: candidate.confidence,
            importance: candidate.importance,
            tags: candidate.tags,
            created: day,
            updated: day,
            source: Some(conversation.address.uri()),
            session: Some(conversation.id.to_owned()),
            turn: turn.map(|turn| turn.number),
            turns: candidate.turns,
            tier: Some(candidate.tier),
            project: conversation.project.map(str::to_owned),
            everywhere: candidate.everywhere
                && conversation.project.is_some()
                && candidate.category != Category::Profile,
            unverified: candidate.unverified,
            ..Memory::new(candidate.category, candidate.text)
        };
        let mut reason = candidate.reason;
        if let Some(name) = turn.and_then(|turn| conversation.other_speaker(turn)) {
            let says = |any| statement::has_word(&memory.text, any);
            if matches!(
                candidate.proposal,
                Proposal::Restate | Proposal::TakeBack | Proposal::Withdraw(_)
            ) {
                continue;
            } else if memory.category.is_personal()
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
        // A rule or an event stays true however the file that it names is edited.
        if candidate.tier == Tier::Distilled
            && !memory.category.is_personal()
            && memory.category != Category::Events
        {
            memory.anchors = files.named_in(&memory.text);
        }
        memory.address = home(store, &memory);
        let decisions = match candidate.proposal {
            Proposal::Restate => Vec::from_iter(reconciler.restate(&memory)?),
            Proposal::Confirm(target) => vec![reconciler.confirm(&memory, &target, &reason)?],
            Proposal::Retire(target) => vec![reconciler.retire(&memory, &target, &reason)?],
            Proposal::TakeBack => reconciler.take_back(&memory, conversation)?,
            Proposal::Withdraw(earlier) => reconciler.withdraw(&memory, earlier)?,
            proposal => vec![reconciler.consider(memory, &reason, proposal, Voice::Extracted)?],
        };
        changes += decisions.iter().filter(|it| it.action != Action::Skip).count();
        learned.decisions.extend(decisions);
    }
    Ok(learned)
}

/// Where a memory goes when nobody says.
pub(super) fn home(store: &Store, memory: &Memory) -> Address {
    memory.category.shelf(store).join(memory.category.as_str()).join(&memory.own_name())
}
