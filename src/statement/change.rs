//! Sentences that take something back.

use super::lexicon as lex;
use super::words::{Word, after, after_any, mentions};

/// What a sentence does to the thing that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It withdraws what was said of it: "scratch what I said about jsdoc".
    Unsays,
    /// The same, of what may be a thing on the screen: "ignore what I said about the log".
    MayUnsay,
    /// It gives it up: "we no longer use pnpm".
    Drops,
    /// It lifts a ban on it: "default exports are fine now".
    Allows,
}

/// The change that a sentence makes, and the words that name what it is about.
pub fn of(sentence: &[Word]) -> Option<(Change, &[Word])> {
    let is_end = |word: &Word| word.is_break() || word.is_any(&["but", "so", "because", "and"]);
    let is_new = mentions(sentence, &["now", "again", "anymore"]);
    sentence.split(is_end).find_map(|clause| {
        let after = |class: &lex::Class| class.find(clause).map(|it| it.1).filter(|_| is_new);
        let is_opener = |word: &Word| word.is(&lex::INTERJECTIONS) && word.text != "no";
        let start = clause.iter().position(|word| !is_opener(word))?;
        of_clause(&clause[start..])
            .or_else(|| Some((Change::Allows, after(&lex::PERMITTING)?)))
            .or_else(|| Some((Change::Drops, after(&lex::EXCUSING)?)))
    })
}

fn of_clause(clause: &[Word]) -> Option<(Change, &[Word])> {
    let undone = lex::UNSAYING.after(after(clause, "i").unwrap_or(clause));
    let named = undone.and_then(|rest| after_any(rest, &["the", "that", "my"])?.split_last());
    if let Some((_, about)) = named.filter(|(last, _)| last.is_any(&["rule", "thing"])) {
        return Some((Change::Unsays, after(about, "no").unwrap_or(about)));
    }
    let said =
        undone.and_then(|rest| lex::SAID_BEFORE.find(rest)).or_else(|| lex::RECANTING.find(clause));
    if let Some((_, about)) = said {
        let is_vague = about.first()?.is(&lex::DETERMINERS) && !mentions(clause, &["rule"]);
        return Some((if is_vague { Change::MayUnsay } else { Change::Unsays }, about));
    }
    let before = |class: &lex::Class| class.find(clause).map(|(at, _)| &clause[..at]);
    if let Some(about) = before(&lex::ALLOWED) {
        return Some((Change::Allows, about));
    }
    // "Forget the tests" and "I dropped the table" are steps of a task.
    let is_name = |about: &&[Word]| about.first().is_some_and(|word| !word.is(&lex::FUNCTION));
    let forgotten = after_any(clause, &["forget about", "forget"]);
    let given_up = lex::GIVING_UP.find(clause).map(|(_, about)| about);
    let any_more = || {
        let (not, end) = (clause.iter().position(|word| word.text == "not")?, clause.len());
        mentions(clause, &["anymore", "any more", "any longer"]).then(|| &clause[not + 1..end])
    };
    let about = before(&lex::GIVEN_UP).or_else(|| forgotten.or(given_up).filter(is_name));
    let about = about.or_else(any_more)?;
    let is_past_it = |word: &Word| word.is_any(&["to", "with", "for", "in", "last", "yesterday"]);
    let about = after_any(about, &["need to", "have to", "want to"]).unwrap_or(about);
    Some((Change::Drops, about.split(is_past_it).next()?))
}
