//! Finding the clause of an English sentence that asserts something, and what surrounds it.

use std::cmp::Reverse;

use super::signs::{is_dated, is_for_project, points};
use super::words::{Kind, Word, after_any};
use super::{Category, Strength, Verdict, facts, lexicon as lex, people, rules};

/// One clause, and what the rest of its sentence says about it.
pub struct Clause<'a> {
    /// From the subject or the verb to the end of the clause.
    pub words: &'a [Word],
    /// The same, to the end of the sentence.
    pub onward: &'a [Word],
    /// A time, place or condition that stands before the subject.
    pub front: &'a [Word],
    /// It is said to hold beyond this conversation.
    pub is_standing: bool,
    /// It is said to hold for a whole repository or team.
    pub is_for_project: bool,
}

impl Clause<'_> {
    /// Whether `test` holds for the clause or for what stands before it.
    pub fn anywhere(&self, test: impl Fn(&[Word]) -> bool) -> bool {
        test(self.front) || test(self.words)
    }
}

/// Whether a sentence only says that the one before it is a rule: "That goes for every script."
pub fn makes_a_rule(words: &[Word]) -> bool {
    let openings = ["that goes", "this goes", "same goes", "that applies", "this applies"];
    let is_general = words.iter().any(|word| word.is_any(&["every", "all", "any"]));
    let bare: Vec<&str> = words.iter().filter(|it| !it.is_break()).map(|it| &*it.text).collect();
    (after_any(words, &openings).is_some() && is_general)
        || matches!(bare[..], ["always" | "ever"] | ["remember", "that" | "this"])
        || matches!(bare[..], ["make" | "that", "this" | "that" | "it" | "is", .., "a", "rule"])
        || lex::STANDING.after(words).is_some_and(|rest| rest.len() <= 1)
}

/// What the `words` of a sentence deserve, and the byte at which the part to quote starts. A memory
/// may come after a remark: "That is too long, I prefer short answers".
pub fn judge(words: &[Word], is_standing: bool) -> Option<(Verdict, usize)> {
    let is_frame = |word: &Word| {
        word.is(&lex::REPORTING) || word.is(&lex::HEDGES) || word.is_any(&["if", "unless", "when"])
    };
    let is_start = |at: &usize| words[at - 1].is_break() || words[*at].is_any(&["but", "and"]);
    let later = (1..words.len()).take_while(|at| !is_frame(&words[at - 1])).filter(is_start);
    let later = later.filter_map(|at| {
        let verdict = judge_from(&words[at..], false)?;
        let start = words[at..].iter().find(|word| !word.is_any(&["and", "but", "so"]))?.start;
        // What follows "and" or a comma is seldom a statement of its own unless it says so.
        let is_own = verdict.strength == Strength::Outright
            || (verdict.category.is_personal() && words[at].text != "and");
        is_own.then_some((verdict, start))
    });
    let first = judge_from(words, is_standing).map(|verdict| (verdict, 0));
    // A sentence that has a rule in it is a rule.
    let rank = |(verdict, _): &(Verdict, usize)| {
        Reverse((verdict.strength, verdict.category.is_personal()))
    };
    let best = first.into_iter().chain(later).min_by_key(rank)?;
    // An event may well have happened today.
    let is_passing = lex::PASSING.is_in(words) && best.0.category != Category::Events;
    let refers_back = words.iter().any(|word| word.start >= best.1 && word.is_any(&["it", "them"]));
    let is_whole = refers_back || first.is_some_and(|it| it.0.strength >= Strength::Plain);
    let start = if is_whole { 0 } else { best.1 };
    (!is_passing).then_some((best.0, start))
}

/// The words of a sentence before its question, if there are any. A polite order is no question.
pub fn before_question(words: &[Word]) -> Option<&[Word]> {
    let asks = |from: &[Word]| match from {
        [first, ..] if first.is(&lex::QUESTION_WORDS) && first.text != "which" => true,
        [first, second, ..] if first.is(&lex::AUXILIARIES) => {
            second.text != "not" && (first.text != "do" || second.is_any(&["i", "we", "you"]))
        }
        _ => false,
    };
    let opening = Openers::of(words).rest;
    if let Some(order) = after_any(opening, &["can you", "could you", "would you", "will you"]) {
        let is_rule = order.iter().take(2).any(|word| word.is_any(&["always", "never", "stop"]));
        return (is_rule || lex::STANDING.is_in(words)).then_some(words);
    } else if lex::ASKING.after(words).is_some() && words[0].is_any(&["can", "could"]) {
        return Some(words);
    } else if asks(opening) {
        return None;
    }
    let question = (words.len() - opening.len() + 1..words.len()).find(|&at| {
        let rest = after_any(&words[at + 1..], &["so", "and", "but"]).unwrap_or(&words[at + 1..]);
        // "…, isn't it?" asks about the statement itself.
        (words[at].is_break() || words[at].text == "so") && asks(rest) && rest.len() > 4
    });
    let is_marked = words.iter().any(|word| word.is_any(&["?", "？"]));
    question.map(|at| &words[..at]).or((!is_marked).then_some(words))
}

/// What stands before a sentence says anything.
#[derive(Default)]
struct Openers<'a> {
    rest: &'a [Word],
    asks_to_keep: bool,
    reminds: bool,
    is_standing: bool,
}

impl<'a> Openers<'a> {
    fn of(words: &'a [Word]) -> Self {
        let mut it = Self { rest: words, ..Self::default() };
        while let [first, others @ ..] = it.rest {
            // "No emojis" and "Right margins" start with their subject.
            let is_word_too = first.is_any(&["no", "right", "good", "update", "context", "note"])
                && !others.first().is_some_and(|next| next.is_break() || next.is_any(&["i", "we"]));
            let is_asking = |rest: &&[Word]| {
                after_any(rest, &["to", "when", "how", "what", "me", "the last"]).is_none()
            };
            if let Some(rest) = lex::ASKING.after(it.rest).filter(is_asking) {
                (it.rest, it.asks_to_keep) = (rest, true);
            } else if let Some(rest) = lex::REMINDING.after(it.rest) {
                (it.rest, it.reminds) = (rest, true);
            } else if let Some(rest) = lex::STANDING.after(it.rest) {
                (it.rest, it.is_standing) = (rest, true);
            } else if let Some(rest) = lex::FILLERS.after(it.rest) {
                it.rest = rest;
            } else if first.is_break() || (first.is(&lex::INTERJECTIONS) && !is_word_too) {
                it.rest = others;
            } else {
                break;
            }
        }
        it
    }
}

fn judge_from(sentence: &[Word], is_standing: bool) -> Option<Verdict> {
    let openers = Openers::of(sentence);
    let (front, rest) = openers.rest.split_at(front_length(openers.rest));
    let onward = Openers::of(rest).rest;
    let ends = |at: &usize| {
        let (word, next) = (&onward[*at], onward.get(at + 1));
        let starts_clause = next.is_none_or(|next| {
            next.is(&lex::PRONOUNS) || next.is_any(&["i", "we", "please", "and", "do", "stop"])
        });
        (word.is(&lex::CONJUNCTIONS) && word.text != "since" && *at > 1)
            || (word.is_break() && (starts_clause || !word.is_any(&[",", "(", ")"])))
    };
    let words = &onward[..(0..onward.len()).find(ends).unwrap_or(onward.len())];
    let [subject, _, ..] = words else { return None };
    let is_order = rules::is_order(words);
    // At the end of any other sentence, "in future" tells of a plan.
    let is_standing =
        is_standing || openers.is_standing || (is_order && lex::STANDING.is_in(words));
    let is_for_project = is_for_project(front) || is_for_project(words);
    let clause = Clause { words, onward, front, is_standing, is_for_project };
    let is_unasserted = |word: &Word| {
        word.kind == Kind::Plain && (word.is(&lex::HEDGES) || word.is(&lex::REPORTING))
    };
    let verdict = match subject.text.as_str() {
        _ if is_order => rules::order(&clause),
        _ if clause.anywhere(|words| words.iter().any(is_unasserted)) => return None,
        _ if front.first().is_some_and(|it| it.is_any(&["if", "when", "unless", "once"])) => None,
        "i" => people::singular(&clause),
        "we" => people::plural(&clause),
        _ => facts::statement(&clause).or_else(|| rules::fragment(&clause)),
    };
    match verdict {
        Some(verdict) if openers.asks_to_keep || openers.reminds => {
            // "I told you to use a set" may still be about this task alone.
            let is_sure = openers.asks_to_keep || verdict.strength > Strength::Faint;
            let strength = if is_sure { Strength::Outright } else { Strength::Doubtful };
            Some(Verdict { strength, ..verdict })
        }
        None if openers.asks_to_keep && words.len() > 2 && !points(words) => {
            let category = match subject.text.as_str() {
                _ if is_order => Category::Preferences,
                "i" | "my" => Category::Profile,
                _ => Category::Entities,
            };
            Strength::Outright.of(category, "the user asked for it to be remembered")
        }
        verdict => verdict,
    }
}

/// The length of a phrase or clause such as "After the review" or "When you write tests".
fn front_length(words: &[Word]) -> usize {
    let Some(first) = words.first() else { return 0 };
    let is_clause =
        first.is_any(&["if", "when", "unless", "once"]) || lex::RECURRING.after(words).is_some();
    if let Some(order @ [verb, ..]) = lex::RECURRING.after(words)
        && (verb.is(&lex::ORDERS) || verb.is(&lex::MANNER))
    {
        return words.len() - order.len();
    }
    let is_time = first.is_any(&["yesterday", "today", "last", "earlier", "usually", "these"])
        || words.iter().take(4).any(|word| word.text == "ago");
    if !is_clause && !is_time && !first.is(&lex::PREPOSITIONS) {
        return 0;
    }
    let starts_main = |at: &usize| match words[*at].text.as_str() {
        "," | ":" => true,
        _ if is_clause && *at < 3 => false,
        "i" | "we" | "always" | "never" | "please" => !words[at - 1].is_any(&["before", "after"]),
        "use" | "prefer" | "keep" | "ask" => *at > 2 && !words[at - 1].is_any(&["you", "to"]),
        // "In March the team…" has no comma to end its date.
        "the" | "our" => !is_clause && *at < 5 && is_dated(&words[..*at]),
        _ => false,
    };
    (1..words.len()).find(starts_main).unwrap_or(if is_clause { words.len() } else { 0 })
}
