//! The built-in extractor's candidates: what a conversation states, and what it says again.

use std::cell::OnceCell;
use std::cmp::Reverse;

use rayon::prelude::*;

use super::candidate::Proposal;
use super::{Candidate, Category, Conversation};
use crate::markdown::Frontmatter;
use crate::markdown::conversation::{self, Turn};
use crate::shelf::Tier;
use crate::statement::claim::Claim;
use crate::statement::{self, Force, Said, Statement};
use crate::store::Store;
use crate::terms::Analyzer;
use crate::tokens;

/// Below what a person states with `remember`, and on either side of the review threshold.
const SURE: f64 = 0.8;
const DOUBTFUL: f64 = 0.5;
/// How many of the latest conversations are searched for an earlier saying.
const RECENT_CONVERSATIONS: usize = 40;
/// A longer message that comes again word for word is a saved prompt.
const RETYPED_TOKENS: usize = 40;

/// The candidates in the unread turns of a conversation, in the order they were said.
pub fn extract(store: &Store, conversation: &Conversation) -> Vec<Candidate> {
    let (earlier, mut analyzer) = (OnceCell::new(), Analyzer::new(store.config().index.language));
    let about = |turn, text, proposal| Candidate {
        confidence: DOUBTFUL,
        turns: vec![turn],
        proposal,
        ..Candidate::new(Category::Preferences, text, Tier::Stated, "")
    };
    let candidate = |said| match said {
        Said::Change { turn, text } => about(turn, text, Proposal::TakeBack),
        Said::Withdrawal { turn, earlier } => {
            about(turn, String::new(), Proposal::Withdraw(earlier))
        }
        Said::Statement(mut it) => {
            if it.force != Force::Sure && it.category.is_revisable() {
                let earlier: &Vec<_> = earlier.get_or_init(|| recent(store, conversation));
                let claim = Claim::of(&it.text, it.category, &mut analyzer);
                let again =
                    earlier.iter().find(|old| old.is_repeated_by(&it, &claim, conversation));
                if let Some(old) = again {
                    (it.force, it.reason) =
                        (Force::Sure, "it was said in another conversation too");
                    it.everywhere |= old.project.as_deref() != conversation.project;
                }
            }
            Candidate {
                confidence: if it.force == Force::Sure { SURE } else { DOUBTFUL },
                turns: vec![it.turn],
                everywhere: it.everywhere,
                proposal: if it.force == Force::Faint { Proposal::Restate } else { Proposal::Add },
                ..Candidate::new(it.category, it.text, Tier::Stated, it.reason)
            }
        }
    };
    let said = statement::extract(conversation.turns, conversation.read_through);
    said.into_iter().map(candidate).collect()
}

/// A statement of another conversation.
struct Earlier {
    force: Force,
    claim: Claim,
    turn: Turn,
    project: Option<String>,
}

impl Earlier {
    fn is_repeated_by(&self, new: &Statement, claim: &Claim, conversation: &Conversation) -> bool {
        // A forked or resumed conversation starts with a copy of another.
        let is_copy = conversation.turn(new.turn).is_some_and(|turn| {
            turn.text == self.turn.text
                && ((turn.time.is_some() && turn.time == self.turn.time)
                    || tokens::estimate(&turn.text) > RETYPED_TOKENS)
        });
        // "Don't commit" comes up again and again, and is no rule.
        let is_telling = self.force.max(new.force) > Force::Faint
            || (new.category == Category::Preferences
                && claim.term_count() > 1
                && self.project.as_deref() == conversation.project);
        is_telling && !is_copy && claim.is_like(&self.claim)
    }
}

/// What the user stated, however faintly, in their latest other conversations.
fn recent(store: &Store, conversation: &Conversation) -> Vec<Earlier> {
    let mut archives = store.notes_under(&store.user_folder().join("sessions"));
    archives.retain(|archive| archive != conversation.address);
    archives.sort_by_cached_key(|it| {
        Reverse(store.path(it).metadata().and_then(|it| it.modified()).ok())
    });
    archives.truncate(RECENT_CONVERSATIONS);
    let of_archive = |analyzer: &mut Analyzer, address| {
        let text = store.read_text(address).unwrap_or_default();
        let (fields, turns) = (Frontmatter::split(&text).0, conversation::turns(&text));
        let earlier = |said| {
            let Said::Statement(it) = said else { return None };
            let turn = turns.iter().find(|turn| turn.number == it.turn && !turn.is_forgotten)?;
            conversation.other_speaker(turn).is_none().then(|| Earlier {
                force: it.force,
                claim: Claim::of(&it.text, it.category, analyzer),
                turn: turn.clone(),
                project: fields.text("project").map(str::to_owned),
            })
        };
        let is_other = fields.text("id") != Some(conversation.id);
        statement::extract(&turns, 0)
            .into_iter()
            .filter(|_| is_other)
            .filter_map(earlier)
            .collect::<Vec<_>>()
    };
    let analyzer = Analyzer::new(store.config().index.language);
    archives.par_iter().map_with(analyzer, of_archive).flatten().collect()
}
