//! The turns that give a forgotten value away.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::markdown::conversation::{self, Role, Turn};
use crate::markdown::{self, Lines};
use crate::memory::Category;
use crate::memory::echo::{Echo, Heard, MOST_MENTIONS};
use crate::memory::erase::Value;
use crate::session::{self, Archive};
use crate::store::Store;
use crate::store::files::{ABSTRACT_FILE, OVERVIEW_FILE, companion};
use crate::transaction::Transaction;
use crate::uri::Address;

/// How a turn gives a value away.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    /// It states it, is where it came from, or is the reply to such a turn and takes up its words.
    Says,
    /// It has one of its names, in a conversation that states it or in a remark about the user.
    Names,
    /// It has one of its names, which is no more than a count of how common they are.
    Mentions,
}

/// One conversation's file, with the turns that have to do with some value.
struct Found {
    address: Address,
    /// Each with the index of the value.
    turns: Vec<(Turn, usize, Link)>,
    /// Whether it is an archive of the user's own, or one that a value came from.
    may_change: bool,
}

pub(super) struct Turns(Vec<Found>);

impl Turns {
    /// In the store that `values` are from.
    pub fn find(store: &Store, values: &[Value], echoes: &[Echo]) -> Self {
        Self::search(store, values, echoes, true)
    }

    /// In another, where their origins mean nothing.
    pub fn find_words(store: &Store, values: &[Value], echoes: &[Echo]) -> Self {
        Self::search(store, values, echoes, false)
    }

    fn search(store: &Store, values: &[Value], echoes: &[Echo], has_origins: bool) -> Self {
        let origins: Vec<_> =
            values.iter().map(|it| it.memory.origin().filter(|_| has_origins)).collect();
        let in_file = |address: Address, id: &str, turns: &[Turn]| {
            let is_here = |at: usize| origins[at].as_ref().is_some_and(|it| it.is_in(&address, id));
            let cited = |at: usize| if is_here(at) { &values[at].memory.turns[..] } else { &[] };
            let heard: Vec<Heard> = turns.iter().map(|turn| Heard::new(&turn.text)).collect();
            let of_value = |at: usize| {
                let is_about_user = values[at].memory.category == Category::Profile;
                let links = links(turns, &heard, &echoes[at], cited(at), is_about_user);
                links.into_iter().map(move |(turn, link)| (turn.clone(), at, link))
            };
            let may_change =
                store.other_owner(&address).is_none() || (0..values.len()).any(is_here);
            Found { turns: (0..values.len()).flat_map(of_value).collect(), address, may_change }
        };
        let read = |address: Address| {
            let archive =
                Archive::read(store, &address).inspect_err(|it| store.reporter().warn(&it.message));
            archive.ok().flatten().map(|archive| in_file(address, archive.name(), &archive.turns))
        };
        let mut found: Vec<Found> =
            session::all_archives(store).into_par_iter().filter_map(read).collect();
        for (address, turns) in session::waiting_turns(store) {
            found.push(Found { may_change: false, ..in_file(address, "", &turns) });
        }
        let mut mentions = vec![0; values.len()];
        found.iter().flat_map(|file| &file.turns).for_each(|(_, at, _)| mentions[*at] += 1);
        for file in &mut found {
            file.turns.retain(|(_, at, link)| {
                *link == Link::Says || (*link == Link::Names && mentions[*at] <= MOST_MENTIONS)
            });
            file.turns.sort_by_key(|(turn, ..)| turn.number);
        }
        found.retain(|file| !file.turns.is_empty());
        Self(found)
    }

    /// Those that give away any of the values with these indices, each once and with its file.
    pub fn saying(&self, values: Range<usize>) -> impl Iterator<Item = (&Address, &Turn)> {
        self.0.iter().flat_map(move |file| {
            let values = values.clone();
            let same_turn = file.turns.chunk_by(|a, b| a.0.number == b.0.number);
            let said =
                same_turn.filter(move |links| links.iter().any(|(_, at, _)| values.contains(at)));
            said.map(|links| (&file.address, &links[0].0))
        })
    }

    /// Stages each archive with these turns listed as forgotten, and removes a summary of it that
    /// gives a value away.
    pub fn hide(&mut self, tx: &mut Transaction, echoes: &[Echo]) -> Result<()> {
        for Found { address, turns, .. } in self.0.iter_mut().filter(|file| file.may_change) {
            let Some(archive) = Archive::read(tx.store(), address)? else { continue };
            let numbers: Vec<u32> = turns.iter().map(|(turn, ..)| turn.number).collect();
            let gives_away = |text: &str| {
                let heard = Heard::new(text);
                let mut said = turns.iter().map(|(_, at, _)| &echoes[*at]);
                said.any(|echo| echo.is_stated_in(&heard) || echo.is_named_in(&heard))
            };
            tx.expect(address, Some(&archive.bytes));
            let bytes = archive.with_forgotten(&numbers, gives_away);
            for ending in [ABSTRACT_FILE, OVERVIEW_FILE] {
                let sidecar = companion(address, ending);
                if tx.read(&sidecar)?.is_some_and(|text| gives_away(&markdown::decode(&text))) {
                    tx.remove(&sidecar)?;
                }
            }
            // A shorter summary moves the turns up, and people are told where to find them.
            if !tx.is_dry_run() {
                let moved = conversation::turns(&markdown::decode(&bytes));
                let lines: FxHashMap<u32, Lines> =
                    moved.iter().map(|it| (it.number, it.lines)).collect();
                for (turn, ..) in turns {
                    turn.lines = lines.get(&turn.number).copied().unwrap_or(turn.lines);
                }
            }
            tx.write(address, bytes)?;
        }
        Ok(())
    }
}

/// The turns of one conversation that have to do with a value, which came from the `cited` ones.
fn links<'t>(
    turns: &'t [Turn],
    heard: &[Heard],
    echo: &Echo,
    cited: &[u32],
    is_about_user: bool,
) -> Vec<(&'t Turn, Link)> {
    let (mut was_stated, mut awaits_reply, mut links) = (false, false, Vec::new());
    for (turn, heard) in turns.iter().zip(heard) {
        let states = cited.contains(&turn.number) || echo.is_stated_in(heard);
        let is_reply = awaits_reply && turn.role == Role::Assistant;
        if states || (is_reply && echo.is_touched_on_in(heard)) {
            links.push((turn, Link::Says));
        } else if echo.is_named_in(heard) {
            let is_telling = was_stated
                || (is_about_user && turn.role == Role::Assistant && echo.is_attributed_in(heard));
            links.push((turn, if is_telling { Link::Names } else { Link::Mentions }));
        }
        was_stated |= states;
        if turn.role != Role::Tool {
            awaits_reply = states && turn.role == Role::User;
        }
    }
    links
}
