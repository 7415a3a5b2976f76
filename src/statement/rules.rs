//! Orders. One is a rule when it sets how things are done, and not what is done next.

use super::Category::{Preferences, Profile};
use super::Strength::{self, Doubtful, Faint, Outright, Plain};
use super::clause::Clause;
use super::signs::{is_generic, points};
use super::words::{Word, after, after_any, mentions};
use super::{Verdict, lexicon as lex};

const STANDING: &str = "it is a standing rule";
const UNSURE: &str = "it may be a rule, or only for this task";

fn without_leads(mut words: &[Word]) -> &[Word] {
    while let Some(rest) = lex::LEADS.after(words) {
        words = rest;
    }
    words
}

pub fn is_order(words: &[Word]) -> bool {
    match without_leads(words) {
        rest if rest.len() + usize::from(words[0].text == "only") < words.len() => true,
        [first, ..] if first.is_any(&["always", "never", "do", "stop", "quit"]) => true,
        // "Test data lives in…" and "Build times are…" start with a noun.
        [first, rest @ ..] if first.is(&lex::MANNER) || first.is(&lex::ORDERS) => {
            let noun = |word: &&Word| word.is(&lex::AUXILIARIES) || !word.is(&lex::FUNCTION);
            let mut subject = rest.iter().take(3).take_while(noun);
            !subject.any(|word| {
                word.is(&lex::AUXILIARIES) || word.is(&lex::LOCATING) || word.text == "follow"
            })
        }
        _ => false,
    }
}

pub fn order(clause: &Clause) -> Option<Verdict> {
    let words = without_leads(clause.words);
    let forbidden = lex::FORBIDDING.after(words);
    let body = forbidden.or_else(|| after(words, "always")).unwrap_or(words);
    let (verb, object) = body.split_first()?;
    let is_habitual = mentions(&words[..words.len() - body.len()], &["always", "never", "ever"])
        || mentions(clause.onward, &[", always", "ever"]);
    let Some(next) = object.first().filter(|next| !next.is_break()) else {
        let is_deed = verb.is(&lex::MANNER) || verb.is(&lex::ORDERS) || verb.text.contains('-');
        return Outright.of(Preferences, STANDING).filter(|_| is_habitual && is_deed);
    };
    // "Never seen that" and "Always fails on CI" only lack their subject.
    let is_remark = verb.is_past() || verb.ends_in_s();
    if is_remark || verb.is(&lex::DETERMINERS) || verb.is(&lex::ASIDES) {
        return None;
    } else if let Some([name, ..]) = after_any(body, &["call me", "address me as"]) {
        let is_name = !name.is(&lex::FUNCTION) && name.text != "back";
        return Outright.of(Profile, "it says what to call the user").filter(|_| is_name);
    }
    let is_particular = next.is_any(&["the", "a", "an", "some"]) || next.is(&lex::SELECTORS);
    let is_manner = verb.is(&lex::MANNER) && !next.ends_in_ing() && next.text != "on";
    let is_about_replies = verb.is_any(&["answer", "reply", "respond", "speak", "talk", "be"])
        && next.is_any(&["in", "concise", "brief", "terse", "direct", "blunt"]);
    let is_stop = words[0].is_any(&["stop", "quit"]);
    let limits = is_manner || forbidden.is_some();

    let is_upkeep = verb.text == "keep"
        && mentions(object, &["updated", "up to date", "up-to-date", "in sync"]);

    let (strength, reason) = if is_upkeep && !next.is_any(&["it", "me", "them", "us"]) {
        (Outright, "it asks for something to be kept up")
    } else if (points(body) && !mentions(body, &["from here on"])) || points(clause.front) {
        let why = "it is a standing rule, but points at something in the conversation";
        (clause.is_standing || is_habitual).then_some((Doubtful, why))?
    } else if clause.is_standing || (limits && clause.is_for_project) {
        (Outright, STANDING)
    } else if is_habitual || lex::RECURRING.is_in(clause.front) {
        // "Always show the badge" is a part of the feature at hand.
        match verb.is(&lex::BEHAVING) {
            true if is_particular => (Doubtful, UNSURE),
            is_behaviour => (Strength::outright_if(!is_behaviour), STANDING),
        }
    } else if is_stop {
        let is_habit = verb.ends_in_ing() && !is_particular;
        is_habit
            .then_some((Strength::outright_if(is_generic(object)), "it asks for a habit to stop"))?
    } else if recurs(clause.onward) || recurs(clause.front) {
        (Plain, "it is a rule for every such occasion")
    } else if is_about_replies || verb.is_any(&["prefer", "favour", "favor", "indent", "wrap"]) {
        (if is_particular { Faint } else { Plain }, STANDING)
    } else if !limits && !mentions(clause.words, &["remember to", "forget to", "sure", "ensure"]) {
        return None;
    } else if is_particular
        || (mentions(object, &["the"]) && !is_generic(&object[..object.len().min(2)]))
    {
        (Faint, UNSURE)
    } else if (is_generic(object) && object.len() > 1) || is_generic(clause.front) {
        let is_piece_of_work = verb.is(&lex::MAKING)
            && (!mentions(object, &["in", "with", "all"]) || mentions(object, &["your answer"]));
        let says_how = forbidden.is_some() || !is_piece_of_work;
        says_how.then_some((Plain, "it says how a whole kind of thing is to be done"))?
    } else {
        let contrasts = mentions(clause.onward, &[", not", "not", "rather than", "instead of"]);
        (if contrasts || verb.is_any(&["avoid", "stick"]) { Doubtful } else { Faint }, UNSURE)
    };
    strength.of(Preferences, reason).map(|it| Verdict { is_about_person: is_about_replies, ..it })
}

/// Whether `words` name an occasion that comes again: "before committing", "when you write tests".
fn recurs(words: &[Word]) -> bool {
    let is_activity = |rest: &[Word]| match rest {
        _ if mentions(rest, &["the", "it", "this", "that", "continuing", "moving on"]) => false,
        [first, ..] if first.ends_in_ing() => !first.is_any(&["starting", "proceeding"]),
        [you, verb, ..] if you.is_any(&["you", "i"]) => {
            !verb.is(&lex::AUXILIARIES) && !verb.is_any(&["finish", "get", "start", "continue"])
        }
        _ => false,
    };
    let opens = |at: usize| words[at].is_any(&["when", "before"]) && is_activity(&words[at + 1..]);
    lex::RECURRING.is_in(words) || (0..words.len()).any(opens)
}

/// A rule with no verb, such as "No emojis, ever" or "Tabs, not spaces".
pub fn fragment(clause: &Clause) -> Option<Verdict> {
    let words = clause.onward;
    let has_verb =
        clause.words.iter().any(|it| it.is(&lex::AUXILIARIES) || it.is_any(&["i", "we"]));
    if has_verb || points(clause.words) || (words[0].is(&lex::PRONOUNS) && !clause.is_standing) {
        return None;
    }
    let is_ban = words[0].text == "no"
        && !mentions(words, &["worries", "thanks", "luck", "idea", "need", "changes", "results"])
        && !lex::TROUBLE.is_in(words)
        && !words[1].is(&lex::FUNCTION);
    let contrasts =
        mentions(words, &[", not", ", never", "only"]) && !words[0].is(&lex::DETERMINERS);
    let is_habitual = words.iter().rev().take(3).any(|word| word.is_any(&["always", "ever"]));
    if clause.is_standing
        || after_any(
            words.rsplit(Word::is_break).find(|it| !it.is_empty())?,
            &["always", "everywhere"],
        )
        .is_some_and(<[Word]>::is_empty)
        || (is_ban && contrasts)
        || ((is_ban || contrasts) && (is_habitual || clause.is_for_project))
    {
        Outright.of(Preferences, STANDING)
    } else if is_ban && mentions(words, &["please", "in", "only"]) {
        Plain.of(Preferences, STANDING)
    } else {
        Doubtful
            .of(Preferences, UNSURE)
            .filter(|_| contrasts && is_generic(words) && words.len() < 9)
    }
}
