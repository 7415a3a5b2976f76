//! Pairing a transcript with the archived turns that no log knows, as in an archive of the first
//! release. This is the only place where text is compared, and each turn comes here only until a
//! commit has logged it.
//!
//! A turn that a person removed has left a gap in the numbers, and one that they edited stands
//! where its original would.

use jiff::civil::{Date, DateTime};
use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::{Match, Said, TurnId, align, split_calls};
use crate::markdown::conversation::Turn;
use crate::secrets;

/// What people write where they have taken something out.
const PLACEHOLDERS: [&str; 6] = ["removed", "redacted", "deleted", "scrubbed", "hidden", "omitted"];

/// The part of an archive that its log does not cover.
pub struct Unlogged<'a> {
    pub turns: Vec<&'a Turn>,
    /// The numbers that have been given out, and that no turn or entry has now.
    pub gaps: Vec<u32>,
    /// The archive's `updated`.
    pub last_day: Option<Date>,
}

impl Unlogged<'_> {
    /// The number that each of `said` was archived under, if it was.
    pub fn numbers_of(&self, said: &[Said]) -> Vec<Option<u32>> {
        if said.is_empty() || (self.turns.is_empty() && self.gaps.is_empty()) {
            return vec![None; said.len()];
        }
        let archived = split_calls(self.turns.iter().copied());
        let seen: Vec<TurnId> = archived.iter().map(TurnId::as_archived).collect();
        let end = archived.iter().filter_map(|turn| turn.time).max();
        let is_later = |turn: &Turn| turn.time.zip(end).is_some_and(|(time, end)| time > end);
        // Calls are compared without their times, so later ones need an id that matches nothing.
        let probe =
            |it: &Said<'_>| if is_later(it.turn) { it.id } else { TurnId::as_archived(it.turn) };
        let mut probes: Vec<Said> =
            said.iter().map(|it| Said { id: probe(it), is_unique: false, turn: it.turn }).collect();
        recognise_redactions(&archived, &mut probes);
        recognise_edits(&archived, &seen, &mut probes);
        let matches = align(&seen, &probes);
        // Edits can cut a copy into runs too short to trust. Its turns still stand where they did.
        let is_in_place = |at: usize| match matches[at] {
            Match::Seen(place) | Match::Echo(place) => {
                place == at || archived[place].number as usize == at + 1
            }
            Match::New => false,
        };
        let in_place: FxHashSet<TurnId> =
            (0..said.len()).filter(|at| is_in_place(*at)).map(|at| probes[at].id).collect();
        let opens_alike = || is_in_place(0) && said.len() > archived.len();
        let is_copy = in_place.len() > 1 || self.gaps.first() == Some(&1) || opens_alike();
        let number = |(at, found): (usize, &Match)| match *found {
            Match::Seen(place) => Some(archived[place].number),
            Match::Echo(place) => (is_copy && is_in_place(at)).then_some(archived[place].number),
            Match::New => None,
        };
        let mut numbers: Vec<_> = matches.iter().enumerate().map(number).collect();
        self.fill_holes(said, &mut numbers);
        numbers
    }

    /// Gives the turns between two that were found the numbers that are free between those two.
    fn fill_holes(&self, said: &[Said], numbers: &mut [Option<u32>]) {
        let found: FxHashSet<u32> = numbers.iter().flatten().copied().collect();
        let edited = self.turns.iter().filter(|turn| !found.contains(&turn.number));
        let mut holes: Vec<(u32, Option<&Turn>)> =
            edited.map(|it| (it.number, Some(*it))).collect();
        holes.extend(self.gaps.iter().map(|number| (*number, None)));
        holes.sort_by_key(|(number, _)| *number);
        let mut start = 0;
        while start < said.len() && !found.is_empty() {
            let end = start + numbers[start..].iter().take_while(|it| it.is_none()).count();
            let before = start.checked_sub(1).and_then(|at| numbers[at]).unwrap_or(0);
            let after = numbers.get(end).copied().flatten().unwrap_or(u32::MAX);
            let later = &holes[holes.partition_point(|(number, _)| *number <= before)..];
            let mut free = &later[..later.partition_point(|(number, _)| *number < after)];
            let turns = said[start..end].chunk_by(|a, b| a.turn.is_calls() && b.turn.is_calls());
            if start == 0 {
                // The transcript may be a tail, which begins anywhere.
                free = &free[free.len().saturating_sub(turns.clone().count())..];
            }
            for parts in turns {
                let turn = parts[parts.len() - 1].turn;
                if let Some(at) = free.iter().take(2).position(|(_, there)| self.fits(turn, *there))
                {
                    numbers[start..start + parts.len()].fill(Some(free[at].0));
                    free = &free[at + 1..];
                }
                start += parts.len();
            }
            start = end + 1;
        }
    }

    /// Whether `turn` can be the original of what is `there`, or of a turn that was removed.
    fn fits(&self, turn: &Turn, there: Option<&Turn>) -> bool {
        match there {
            Some(there) => there.speaker == turn.speaker && there.time == turn.time,
            None => turn.time.zip(self.last_day).is_none_or(|(time, day)| time.date() <= day),
        }
    }
}

/// An earlier release redacted less. Gives each turn that has lost more since the id that it had.
fn recognise_redactions(archived: &[Turn], said: &mut [Said]) {
    let is_redacted = |it: &&mut Said| it.turn.text.contains(secrets::MARK);
    let mut redacted: Vec<&mut Said> = said.iter_mut().filter(is_redacted).collect();
    let times: FxHashSet<_> = redacted.iter().map(|it| it.turn.time).collect();
    let ids = |turn: &Turn| {
        let now = Turn { text: secrets::redact(&turn.text).0.into_owned(), ..turn.clone() };
        (TurnId::as_archived(&now), TurnId::as_archived(turn))
    };
    let earlier: FxHashMap<_, _> =
        archived.iter().filter(|it| times.contains(&it.time)).map(ids).collect();
    redacted.iter_mut().for_each(|one| one.id = *earlier.get(&one.id).unwrap_or(&one.id));
}

/// Gives each turn that was plainly edited the id of what it has become: the only turn of its
/// speaker and time, or itself with a placeholder for some of its words.
fn recognise_edits(archived: &[Turn], seen: &[TurnId], said: &mut [Said]) {
    let (archived_ids, said_ids): (FxHashSet<_>, FxHashSet<_>) =
        (seen.iter().copied().collect(), said.iter().map(|it| it.id).collect());
    let mut at_time: FxHashMap<Option<DateTime>, usize> = FxHashMap::default();
    let all = archived.iter().chain(said.iter().map(|it| it.turn));
    all.for_each(|turn| *at_time.entry(turn.time).or_default() += 1);
    let mut edited: FxHashMap<_, Vec<(TurnId, Vec<String>)>> = FxHashMap::default();
    for (turn, id) in archived.iter().zip(seen).filter(|(_, id)| !said_ids.contains(id)) {
        let is_alone = turn.time.is_some() && at_time[&turn.time] == 2;
        let kept = if is_alone { Some(Vec::new()) } else { words_around_placeholder(&turn.text) };
        edited.entry((turn.time, &turn.speaker)).or_default().extend(kept.map(|it| (*id, it)));
    }
    for one in said.iter_mut().filter(|it| !archived_ids.contains(&it.id)) {
        let Some(edits) = edited.get_mut(&(one.turn.time, &one.turn.speaker)) else { continue };
        let has_words = |(_, kept): &(TurnId, Vec<String>)| {
            let mut original = words(&one.turn.text);
            kept.iter().all(|word| original.any(|it| it == *word))
        };
        if let Some(at) = edits.iter().position(has_words) {
            one.id = edits.remove(at).0;
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// The other words of a text that has a placeholder.
fn words_around_placeholder(text: &str) -> Option<Vec<String>> {
    let is_placeholder = |word: &String| {
        PLACEHOLDERS.contains(&word.as_str())
            || (word.len() > 2 && word.bytes().all(|it| it == b'x'))
    };
    // In a sentence, such a word is only a word.
    let lower = text.to_lowercase();
    let is_bracketed =
        |word: &&str| ["(", "[", "<"].iter().any(|it| lower.contains(&format!("{it}{word}")));
    let has_one =
        PLACEHOLDERS.iter().any(|it| is_bracketed(it) || text.contains(&it.to_uppercase()))
            || ["xxx", "***"].iter().any(|mask| lower.contains(mask));
    has_one.then(|| words(text).filter(|word| !is_placeholder(word)).collect())
}
