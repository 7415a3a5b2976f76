//! Adding to a conversation the turns that it has not seen.

use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::identity::{Match, Said, TurnId, align, split_calls};
use super::turn_log::{Entry, TurnLog};
use super::unlogged::Unlogged;
use crate::markdown::conversation::Turn;

/// No more numbers than this are taken for turns that were removed.
const MOST_GAPS: usize = 100_000;

/// An archive and its log as they will be.
pub struct Merged<'a> {
    archive: Option<&'a Archive>,
    pub log: TurnLog,
    /// The turns that follow the archive's. Calls in a row are one turn.
    pub added: Vec<Turn>,
    /// The same as they came, each with its id.
    pub taken: Vec<(TurnId, Turn)>,
    /// The highest number that had been given out.
    last_number: u32,
}

impl<'a> Merged<'a> {
    pub fn new(archive: Option<&'a Archive>, mut log: TurnLog) -> Self {
        if let Some(archive) = archive {
            log.entries.truncate(archive.captured);
        }
        let numbers = log.entries.iter().map(|entry| entry.number);
        let last_number = numbers.chain(archive.map(Archive::last_number)).max().unwrap_or(0);
        Self { archive, log, added: Vec::new(), taken: Vec::new(), last_number }
    }

    fn archived(&self) -> &'a [Turn] {
        self.archive.map_or(&[], |archive| &archive.turns)
    }

    /// Adds turns that are known to be in no archive unless the log has them.
    pub fn add_new(&mut self, said: &[Said]) {
        if said.is_empty() {
            return;
        }
        let numbers = self.logged(said);
        self.record(said, &numbers, &numbers);
    }

    /// Adds those of `said` that are new. The first `captured` are known not to be.
    pub fn add(&mut self, said: &[Said], captured: usize) {
        let logged = self.logged(said);
        let rest: Vec<usize> = (0..said.len()).filter(|at| logged[*at].is_none()).collect();
        let found =
            self.unlogged().numbers_of(&rest.iter().map(|at| said[*at]).collect::<Vec<_>>());
        let mut numbers = logged.clone();
        for (at, number) in rest.into_iter().zip(found) {
            numbers[at] = number.or((at < captured).then_some(0));
        }
        self.record(said, &logged, &numbers);
    }

    /// The number that the log has for each of `said`.
    fn logged(&self, said: &[Said]) -> Vec<Option<u32>> {
        let entries = &self.log.entries;
        let seen: Vec<TurnId> = entries.iter().map(|entry| entry.id).collect();
        let number = |(found, said): (Match, &Said)| match found {
            Match::New => None,
            Match::Seen(at) => Some(entries[at].number),
            // A repeat does no harm, unless it is of words that a person has taken out.
            Match::Echo(at) => {
                Some(entries[at].number).filter(|it| !self.still_has(*it, said.turn))
            }
        };
        align(&seen, said).into_iter().zip(said).map(number).collect()
    }

    fn still_has(&self, number: u32, turn: &Turn) -> bool {
        let there = self.archived().iter().chain(&self.added).filter(|it| it.number == number);
        split_calls(there).iter().any(|it| TurnId::as_archived(it) == TurnId::as_archived(turn))
    }

    fn unlogged(&self) -> Unlogged<'a> {
        let mut logged: FxHashMap<u32, usize> = FxHashMap::default();
        self.log.entries.iter().for_each(|entry| *logged.entry(entry.number).or_default() += 1);
        let mut turns = Vec::new();
        for turn in self.archived() {
            if *logged.entry(turn.number).or_default() < turn.calls().count().max(1) {
                turns.push(turn);
            }
        }
        let gaps = (1..=self.last_number).filter(|number| !logged.contains_key(number));
        let last_day = self.archive.and_then(|archive| archive.last_day);
        Unlogged { turns, gaps: gaps.take(MOST_GAPS).collect(), last_day }
    }

    /// Logs `said` from the first turn that the log lacks, and adds those that have no number.
    /// Later turns are logged again even if they are known, so that the log has all of this
    /// transcript in its order, and the next copy of it is told at once.
    fn record(&mut self, said: &[Said], logged: &[Option<u32>], numbers: &[Option<u32>]) {
        let is_unlogged = |at: &usize| logged[*at].is_none();
        let first = (0..said.len()).find(is_unlogged).unwrap_or(said.len());
        for at in (first..said.len()).filter(|at| is_unlogged(at) || !said[*at].is_unique) {
            let number = numbers[at].unwrap_or_else(|| self.push(said[at]));
            self.log.entries.push(Entry { number, id: said[at].id });
        }
        let skipped = numbers.iter().flatten().count();
        tracing::debug!(turns = said.len(), skipped, "skipped the turns that were captured before");
    }

    fn push(&mut self, Said { id, turn, .. }: Said) -> u32 {
        self.taken.push((id, turn.clone()));
        if let Some(run) = self.added.last_mut().filter(|run| run.is_calls() && turn.is_calls()) {
            run.text.extend(["\n", &turn.text]);
            run.time = turn.time.or(run.time);
            return run.number;
        }
        let number = self.next_number();
        self.added.push(Turn { number, ..turn.clone() });
        number
    }

    /// The number of a turn that is added after these.
    pub fn next_number(&self) -> u32 {
        self.added.last().map_or(self.last_number, |it| it.number).saturating_add(1)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::{Date, DateTime};
    use rand::prelude::*;

    use super::*;
    use crate::markdown::conversation::{self, Role};
    use crate::session::archive::{self, Label};
    use crate::uri::Address;

    /// An archive's text and its log.
    struct Stored(Option<Vec<u8>>, TurnLog);

    impl Stored {
        fn new() -> Self {
            Self(None, TurnLog::empty(Address::root()))
        }

        fn commit(&mut self, turns: &[Turn]) {
            let old = self.0.clone().map(|bytes| Archive::parse(Address::root(), bytes).unwrap());
            let mut merged = Merged::new(old.as_ref(), self.1.clone());
            merged.add(&turns.iter().map(Said::as_archived).collect::<Vec<_>>(), 0);
            let id = "a".parse().unwrap();
            let captured = merged.log.entries.len();
            let label = Label {
                id: &id,
                date: Date::ZERO,
                client: None,
                project: None,
                branch: None,
                captured,
            };
            if !merged.added.is_empty() {
                self.0 = Some(match &old {
                    None => archive::create(&label, &merged.added),
                    Some(old) => old.extended(&label, &[&old.turns[..], &merged.added].concat()),
                });
                self.1 = merged.log;
            }
        }

        fn text(&self) -> &str {
            str::from_utf8(self.0.as_deref().unwrap()).unwrap()
        }

        fn lines(&self) -> Vec<String> {
            let turns = conversation::turns(self.text());
            turns.iter().flat_map(|turn| turn.text.lines()).map(str::to_owned).collect()
        }

        /// Rewrites the turn that says `text`, or removes it.
        fn edit(&mut self, text: &str, new: Option<&str>) {
            let mut turn =
                conversation::turns(self.text()).into_iter().find(|it| it.text == text).unwrap();
            let (mut old, mut edited) = (String::new(), String::new());
            turn.write(&mut old);
            if let Some(new) = new {
                turn.text = new.to_owned();
                turn.write(&mut edited);
            }
            self.0 = Some(self.text().replace(&old, &edited).into());
        }
    }

    fn said(texts: &[impl AsRef<str>], time: impl Fn(usize) -> Option<DateTime>) -> Vec<Turn> {
        let role = |text: &str| if text.starts_with("- ") { Role::Tool } else { Role::User };
        let texts = texts.iter().map(AsRef::as_ref).enumerate();
        texts.map(|(at, text)| Turn::new(0, role(text), None, time(at), text)).collect()
    }

    #[test]
    fn any_run_of_shorter_and_longer_copies_gives_each_turn_once() {
        let mut random = StdRng::seed_from_u64(7);
        for round in 0..400 {
            let words = ["yes", "no", "go on", "- Bash $ make → ok", "- Read a → ok"];
            let whole: Vec<&str> = (0..12).map(|_| *words.choose(&mut random).unwrap()).collect();
            let mut stored = Stored::new();
            for length in
                (0..5).map(|_| random.random_range(1..=12)).chain([12]).collect::<Vec<_>>()
            {
                stored.commit(&said(&whole[..length], |_| None));
                if round % 2 == 1 {
                    stored.1.entries.clear();
                }
            }
            assert_eq!(stored.lines(), whole, "round {round}");
        }
    }

    #[test]
    fn what_a_person_edits_or_removes_stays_so_with_a_log_or_without() {
        let mut random = StdRng::seed_from_u64(11);
        let whole: Vec<String> = (0..10).map(|at| format!("turn {at} says {}", at * 37)).collect();
        for round in 0..600 {
            let clock = |at: usize| Date::ZERO.at(9, at as i8, 0, 0);
            let time = |at: usize| [None, Some(clock(0)), Some(clock(at))][round % 3];
            let (mut stored, length) = (Stored::new(), random.random_range(3..9));
            stored.commit(&said(&whole[..length], time));
            let (at, new) = (random.random_range(0..length), [None, Some("mine")][round / 3 % 2]);
            stored.edit(&whole[at], new);
            let has_log = round / 6 % 2 == 0;
            if !has_log {
                stored.1.entries.clear();
            }
            for length in [length, 9, 4, 10] {
                stored.commit(&said(&whole[..length], time));
            }
            let mut expected = whole.clone();
            expected.splice(at..=at, new.map(str::to_owned));
            assert_eq!(stored.lines(), expected, "round {round}, turn {at} of {length}");
        }
    }
}
