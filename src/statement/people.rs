//! Sentences about "I" and "we". The simple present tells of a habit or a state; the progressive,
//! the future and verbs of thought tell of the moment.

use super::Category::{Entities, Events, Preferences, Profile};
use super::Strength::{self, Doubtful, Faint, Outright, Plain};
use super::clause::Clause;
use super::signs::{is_dated, is_generic, points, skip_adverbs};
use super::words::{Kind, Word, after, after_any, mentions};
use super::{Verdict, lexicon as lex};

const WHO: &str = "the user says who they are";
const DECISION: &str = "it is a decision or a milestone";
const CUSTOM: &str = "it says how the team works";

/// The verb of a clause, with what comes between the subject and it.
struct Predicate<'a> {
    verb: &'a Word,
    /// It is not empty.
    object: &'a [Word],
    is_negated: bool,
    is_habitual: bool,
    /// After "would", as in "I would prefer".
    is_wish: bool,
}

impl<'a> Predicate<'a> {
    fn of(whole: &Clause<'a>) -> Option<Self> {
        let clause = whole.words;
        let mut rest = skip_adverbs(&clause[1..]);
        loop {
            let is_participle = |it: &&[Word]| skip_adverbs(it).first().is_some_and(Word::is_past);
            let helped = after_any(rest, &["do not", "tend to", "no longer", "not", "would"]);
            let Some(next) = helped.or_else(|| after(rest, "have").filter(is_participle)) else {
                break;
            };
            rest = skip_adverbs(next);
        }
        let between = &clause[..clause.len() - rest.len()];
        let (verb, object) = rest
            .split_first()
            .filter(|(_, it)| !it.is_empty() && (whole.is_for_project || !points(it)))?;
        let is_habitual = between.iter().any(|word| {
            word.is(&lex::HABITUAL) || word.is_any(&["tend", "mostly", "mainly", "longer"])
        });
        Some(Self {
            verb,
            object,
            is_negated: mentions(between, &["not", "never", "no"]),
            is_habitual: is_habitual || mentions(object, &["anymore"]),
            is_wish: mentions(between, &["would"]),
        })
    }

    /// Whether its object is one of the things on the table.
    fn is_particular(&self) -> bool {
        let picks =
            |word: &Word| word.is_any(&["the", "a", "an", "some"]) || word.is(&lex::SELECTORS);
        let noun = if self.object[0].is_any(&["from", "on", "with"]) { 1 } else { 2 };
        self.object.iter().take(noun).any(picks) || self.object[0].is(&lex::QUESTION_WORDS)
    }

    /// Whether it tells of going over to something with a name: "switched to helix".
    fn is_switch(&self) -> bool {
        let is_local =
            |word: &Word| word.is(&lex::LOCAL_THINGS) || word.is_any(&["main", "master"]);
        self.verb.is_past()
            && self.verb.is_form_of(&lex::CHANGING)
            && self.object[0].is_any(&["to", "from", "over", "back"])
            && !self.object.iter().any(|word| is_local(word) || word.text == "the")
    }
}

/// Whether `words` tell of years or months.
fn lasts(words: &[Word]) -> bool {
    let is_year = |word: &Word| word.kind == Kind::Number && word.text.len() == 4;
    mentions(words, &["years", "year", "months", "decade", "decades", "career"])
        || words.windows(2).any(|pair| pair[0].is_any(&["since", "in"]) && is_year(&pair[1]))
}

pub fn singular(clause: &Clause) -> Option<Verdict> {
    let it = Predicate::of(clause)?;
    let Predicate { verb, object, .. } = it;
    let has = |class| object.iter().take(6).any(|word| word.is_form_of(class));
    let is_general = it.is_habitual || clause.is_standing;
    let habit = |strength: Strength, reason| {
        // "I always run make seed" is about the project whose commands those are.
        let is_about_person = !verb.is(&lex::ORDERS) && !mentions(object, &["you to"]);
        strength.of(Preferences, reason).map(|verdict| Verdict { is_about_person, ..verdict })
    };
    match verb.text.as_str() {
        "am" => Strength::outright_if(object[0].is_any(&["a", "an"]) || has(&lex::TRAITS))
            .of(Profile, WHO)
            .filter(|_| is_identity(object)),
        _ if it.is_switch() && verb.is_any(&["moved", "relocated"]) => Plain.of(Profile, WHO),
        _ if it.is_switch() => habit(Plain, "the user says what they have changed to"),
        _ if verb.is_past() => {
            let was_one =
                verb.text == "been" && object[0].is_any(&["a", "an"]) && is_identity(object);
            let is_career = was_one || lasts(clause.onward) || verb.is_form_of(&lex::LIFE_CHANGES);
            Plain.of(Profile, WHO).filter(|_| is_career && !has(&lex::LOCAL_THINGS))
        }
        "have" if has(&lex::POSSESSIONS) || lasts(object) => Plain.of(Profile, WHO),
        "go" if object[0].text == "by" => Outright.of(Profile, WHO),
        "know" if object.iter().take(2).any(|word| word.kind == Kind::Name) => {
            Plain.of(Profile, WHO).filter(|_| !object.iter().any(|it| it.is(&lex::AUXILIARIES)))
        }
        _ if verb.is(&lex::BIOGRAPHICAL) => {
            Strength::outright_if(object[0].is_any(&["as", "at"])).of(Profile, WHO)
        }
        _ if verb.is(&lex::LIKING) || verb.is_any(&["rather", "want", "expect"]) => {
            let is_request =
                verb.is_any(&["want", "expect"]) || (it.is_wish && verb.text == "like");
            let is_kind = is_generic(object) && object[0].text != "to" && !it.is_particular();
            let is_general = is_general
                || clause.is_for_project
                || mentions(object, &["anywhere", "everywhere"]);
            let strength = match verb.text.as_str() {
                _ if is_general || mentions(object, &["when you", "always", "never"]) => Outright,
                _ if is_request && is_kind && !mentions(object, &["the"]) => Plain,
                _ if is_request => it.is_negated.then_some(Faint)?,
                "rather"
                    if mentions(object, &["than", "you"]) && !mentions(object, &["than the"]) =>
                {
                    Plain
                }
                _ if it.is_particular()
                    || after_any(object, &["you", "to ask", "to say"]).is_some() =>
                {
                    return None;
                }
                "prefer" | "hate" | "dislike" if is_kind && !it.is_wish => Outright,
                _ if it.is_wish && !is_kind => Doubtful,
                _ => Plain,
            };
            habit(strength, "the user says what they prefer")
        }
        // "I always get this error" is a complaint.
        _ if verb.is(&lex::PASSING_VERBS) || (verb.is(&lex::FUNCTION) && verb.text != "do") => None,
        _ if it.is_wish && !is_general => None,
        _ if is_general => habit(Outright, "the user says how they work"),
        "use" | "code" | "develop" if !it.is_particular() => {
            habit(Plain, "the user says how they work")
        }
        // "I run the script and it hangs" tells a story, and "I write Elixir" does not.
        "write" | "do" | "run" | "build" | "program" | "design" | "make" => {
            let is_story = object[0].text == "the"
                || has(&lex::LOCAL_THINGS)
                || mentions(clause.onward, &["it", "(", "get"]);
            Plain.of(Profile, WHO).filter(|_| !is_story && !it.is_negated && object.len() > 1)
        }
        _ => None,
    }
}

/// Whether what follows "I am" says who someone is, and not how or where they are just now.
fn is_identity(complement: &[Word]) -> bool {
    let complement =
        skip_adverbs(after_any(complement, &["not", "more of", "more"]).unwrap_or(complement));
    let [first, rest @ ..] = complement else { return false };
    let is_name =
        |word: &Word| word.kind == Kind::Name && word.text.chars().all(char::is_alphabetic);
    match first.text.as_str() {
        "a" | "an" => rest.first().is_some_and(|noun| !noun.is(&lex::DEGREES)),
        "the" => rest.first().is_some_and(|noun| !noun.is_any(&["one", "same", "worst"])),
        "from" => true,
        "in" | "on" | "at" => {
            rest.iter().take(2).any(is_name) || mentions(rest, &["team", "charge", "timezone"])
        }
        _ if first.kind == Kind::Number => lasts(rest),
        _ => {
            lex::TRAITS.after(complement).is_some()
                || (is_name(first) && !first.is(&lex::SYMPTOMS))
                || (first.text.contains('-') && !first.ends_in_ing())
        }
    }
}

pub fn plural(clause: &Clause) -> Option<Verdict> {
    let it = Predicate::of(clause)?;
    let Predicate { verb, object, .. } = it;
    let is_specific = object.iter().any(Word::is_specific);
    let is_dated = clause.anywhere(is_dated);
    if verb.is_past() || (verb.text == "cut" && is_dated) {
        let is_milestone = verb.is_form_of(&lex::MILESTONES)
            || (verb.text == "went" && object[0].is_any(&["with", "live"]))
            || (verb.text == "had" && lex::OCCASIONS.is_in(object));
        let is_event = verb.is_form_of(&lex::DECIDING)
            || (is_dated
                && !verb.is_any(&["were", "did", "had", "tried", "saw", "talked", "discussed"])
                && !mentions(clause.onward, &["yesterday", "ago"])
                && !mentions(clause.front, &["yesterday", "ago"]))
            || it.is_switch()
            || (is_milestone && (is_dated || is_specific));
        let is_decision = verb.is_any(&["decided", "agreed"]) || verb.is_form_of(&lex::ADOPTING);
        return Strength::outright_if(is_decision).of(Events, DECISION).filter(|_| is_event);
    }
    let next = &object[0];
    let is_rule = it.is_habitual || clause.is_standing || next.is_any(&["always", "never"]);
    let is_custom = verb.is(&lex::RELATIONS)
        || verb.is(&lex::MANNER)
        || verb.is(&lex::ORDERS)
        || verb.is(&lex::LIKING)
        || verb.is_any(&["rely", "allow"]);
    match verb.text.as_str() {
        _ if it.is_wish => None,
        "should" | "must" if is_rule || (verb.text == "must" && next.text == "not") => {
            Strength::outright_if(verb.text == "must" || clause.is_standing).of(Preferences, CUSTOM)
        }
        "are" | "will"
            if after(object, "going to")
                .unwrap_or(object)
                .iter()
                .take(1)
                .any(|it| it.is_form_of(&lex::ADOPTING)) =>
        {
            Outright.of(Events, DECISION)
        }
        "are" if next.is_any(&["a", "an", "based"]) => Plain.of(Entities, CUSTOM),
        "have" if next.text != "to" && !it.is_negated && !lex::LOCAL_THINGS.is_in(object) => {
            let is_trouble = object.iter().any(|word| word.is_form_of(&lex::SYMPTOMS));
            Plain.of(Entities, CUSTOM).filter(|_| !is_trouble && object.len() > 2)
        }
        "need" | "want" | "get" | "go" => None,
        _ if verb.is(&lex::AUXILIARIES) && verb.text != "do" => None,
        // "We always end up in the else branch" is about the program.
        _ if next.text == "up" || (it.is_particular() && lex::LOCAL_THINGS.is_in(object)) => None,
        _ if mentions(object, &["twice", "again"]) => None,
        _ if (is_custom || is_rule || clause.is_for_project)
            && (is_rule || !it.is_particular() || is_specific) =>
        {
            let is_choice = verb.is_any(&["use", "rely", "prefer"]) && !it.is_particular();
            let is_outright = clause.is_standing
                || clause.is_for_project
                || ((is_rule || it.is_negated) && is_choice);
            let category = if is_rule || it.is_negated { Preferences } else { Entities };
            Strength::outright_if(is_outright).of(category, CUSTOM)
        }
        _ => None,
    }
}
