//! Sentences about other things. One may be a fact worth keeping when its subject can be found again
//! outside the conversation, and its verb tells of a lasting relation or a dated event.

use super::Category::{Entities, Events, Preferences, Profile};
use super::Strength::{self, Doubtful, Outright, Plain};
use super::clause::Clause;
use super::signs::{is_dated, is_generic, points, skip_adverbs};
use super::words::{Kind, Word, after, after_any, mentions};
use super::{Verdict, lexicon as lex};

/// No subject of a plain statement is longer.
const LONGEST_SUBJECT: usize = 7;
const LASTING: &str = "it is a lasting fact about something with a name";

/// Where the verb of a clause in the third person stands.
pub fn main_verb(words: &[Word]) -> Option<usize> {
    let is_verb = |at: &usize| {
        let (before, word, next) = (&words[at - 1], &words[*at], words.get(at + 1));
        let agrees = word.is_past() || word.ends_in_s() || before.ends_in_s();
        let is_known = word.is_past()
            || [&lex::RELATIONS, &lex::MILESTONES, &lex::SYMPTOMS, &lex::IRKING]
                .iter()
                .any(|class| word.is_form_of(class));
        // In "the nightly builds run at two", the first of two words that could be the verb is a noun.
        let is_noun = words[at + 1..].iter().take(2).any(|it| it.is(&lex::AUXILIARIES))
            || next.is_some_and(|it| it.is(&lex::LOCATING) || it.is_any(&["run", "runs"]));
        word.kind == Kind::Plain
            && !before.is(&lex::DETERMINERS)
            && !before.is(&lex::PREPOSITIONS)
            && (word.is(&lex::AUXILIARIES)
                || (is_known && agrees && !is_noun && !word.ends_in_ing()))
    };
    (1..words.len().min(LONGEST_SUBJECT + 1)).find(is_verb)
}

pub fn statement(clause: &Clause) -> Option<Verdict> {
    let words = clause.words;
    // "This is a library that must run on small devices" says what the project is.
    if let Some(what) = after_any(words, &["this is a", "this is an"])
        && let Some(noun) = what.iter().take(3).position(|it| it.is(&lex::PRODUCTS))
    {
        return Outright
            .of(Entities, "it says what the project is")
            .filter(|_| noun > 0 || what.len() > 3);
    }
    let (subject, predicate) = words.split_at(main_verb(words)?);
    let (verb, rest) = predicate.split_first()?;
    let is_habitual = rest.first()?.is(&lex::HABITUAL);
    let rest = skip_adverbs(after(skip_adverbs(rest), "not").unwrap_or(rest));
    let next = rest.first()?;
    let phrase = subject.split(|word| word.is(&lex::PREPOSITIONS)).next()?;
    let head = phrase.iter().rfind(|word| !word.is(&lex::ADVERBS))?;
    let is_project = subject[0].text == "this" && head.is(&lex::SETTINGS);
    let is_no_subject = |word: &Word| {
        word.is_break()
            || word.kind == Kind::Quotation
            || (word.is(&lex::PRONOUNS) && !is_project && !clause.is_for_project)
            || word.is(&lex::CONJUNCTIONS)
            || word.is(&lex::QUESTION_WORDS)
            || word.is_any(&["i", "we", "your", "then", "if", "other", "same", "second", "latter"])
    };
    if subject.iter().any(is_no_subject) || points(words) {
        return None;
    }
    let is_said_to_last = clause.is_standing || clause.is_for_project || is_project;
    let is_ours = mentions(words, &["our", "team", "we call", "my"]);
    let is_local = head.is_form_of(&lex::LOCAL_THINGS) && subject[0].text != "our";
    // The word that carries the meaning: the verb, or what follows an auxiliary.
    let is_helped =
        verb.is(&lex::AUXILIARIES) && (!verb.is_any(&["has", "have"]) || next.is_past());
    let action = if is_helped { after(rest, "been").unwrap_or(rest).first()? } else { verb };
    let is_occasion = lex::OCCASIONS.is_in(subject);

    if verb.is_any(&["should", "must"])
        || after_any(predicate, &["needs", "need", "have to"]).is_some()
    {
        let is_mass = verb.text == "must"
            && !subject[0].is(&lex::DETERMINERS)
            && !next.is_any(&["have", "be"]);
        let is_kind = is_mass || (!subject[0].is_any(&["the", "my"]) && is_generic(subject));
        // "Users should never see it" is about the feature at hand, and "it should never be edited" is not.
        let is_conduct = verb.text != "should" || next.is_any(&["be", "have", "use", "follow"]);
        let is_ban = mentions(predicate, &["never", "ever"]) && !is_local && next.text == "be";
        let is_rule = (is_kind || is_ban || is_said_to_last) && !next.is_any(&["work", "pass"]);
        let verdict = if is_conduct || is_said_to_last {
            Strength::outright_if(is_ban || is_said_to_last)
        } else {
            Doubtful
        };
        return verdict
            .of(Preferences, "it is a rule for a whole kind of thing")
            .filter(|_| is_rule);
    } else if verb.is_past() || (verb.is_any(&["has", "have"]) && next.is_past()) {
        let is_dated = clause.anywhere(is_dated);
        let is_event = (is_dated
            && (is_occasion || action.is_form_of(&lex::MILESTONES) || lex::CALENDAR.is_in(rest)))
            || (action.is_form_of(&lex::DECIDING)
                && mentions(subject, &["team", "company", "management", "client"]))
            || (is_occasion && action.text == "caused");
        return Plain
            .of(Events, "it is a decision or a dated event")
            .filter(|_| is_event && !is_local);
    } else if verb.is_any(&["will", "would", "can", "could"])
        || mentions(words, &["still", "again", "too"])
    {
        return None;
    }

    let is_value = |word: &Word| {
        word.is_specific()
            || word.text.contains('-')
            || word.is(&lex::NUMERALS)
            || word.is(&lex::REGULARLY)
            || word.text == "every"
    };
    let has_value = rest.iter().any(is_value);
    let relates = action.is_form_of(&lex::RELATIONS)
        && !action.ends_in_ing()
        && (!verb.is(&lex::BE) || action.is_past() || action.is_any(&["set", "run"]));
    let locates = relates && action.is(&lex::LOCATING);
    let identifies = (verb.is(&lex::BE) || verb.is_any(&["has", "have"]))
        && (next.is_any(&["a", "an", "the", "our", "my", "responsible"])
            || is_value(next)
            || next.is_any(&["what", "where"])
            || (next.is(&lex::PREPOSITIONS) && (has_value || mentions(subject, &["team"]))));
    let is_symptom = (action.is_form_of(&lex::SYMPTOMS) && !(relates && has_value))
        || (is_helped && action.ends_in_ing())
        || rest.iter().any(|word| (word.is(&lex::TROUBLE) && !is_ours) || word.is(&lex::PRAISE));
    let is_named = !subject[0].is(&lex::DETERMINERS) || subject.iter().any(is_value);

    if lex::CLOSED.after(rest).is_some() && !is_local {
        Plain.of(Preferences, "it says what is to be left alone")
    } else if is_symptom || next.text == "away" {
        None
    } else if lex::TASTES.is_in(subject) || (verb.is_form_of(&lex::IRKING) && next.text == "me") {
        let verdict =
            Strength::outright_if(is_ours).of(Preferences, "it names a taste or a convention")?;
        Some(Verdict { is_about_person: mentions(words, &["my", "me"]), ..verdict })
    } else if subject[0].text == "my" {
        let is_attribute = head.is(&lex::ATTRIBUTES)
            && (identifies || next.text == "in" || !next.is(&lex::FUNCTION));
        let category = if head.is(&lex::COLLEAGUES) { Entities } else { Profile };
        let verdict =
            Strength::outright_if(is_attribute).of(category, "the user says what is theirs");
        verdict.filter(|_| is_attribute || (!is_local && (identifies || relates)))
    } else if is_said_to_last && (is_habitual || relates) {
        Outright.of(
            if is_habitual { Preferences } else { Entities },
            "it is said to hold for the whole project",
        )
    } else if is_local {
        Plain.of(Entities, LASTING).filter(|_| {
            (locates || action.text == "follow" || (relates && has_value))
                && (subject.len() > 2 || is_generic(subject))
                && !head.is(&lex::FLEETING_THINGS)
        })
    } else if subject[0].text == "our" {
        let is_stated =
            relates || identifies || next.ends_in_s() || (action.is_past() && has_value);
        Strength::outright_if(has_value).of(Entities, LASTING).filter(|_| is_stated)
    } else {
        // "The ML team" and "Osprey" are names, and "the table" is not.
        let is_titled = subject.len() > 2 || (is_named && rest.len() > 4);
        let is_fact = locates
            || (relates && (is_ours || has_value || is_named))
            || (identifies
                && (is_ours || has_value || is_titled)
                && !verb.is_any(&["has", "have"]));
        Plain.of(Entities, LASTING).filter(|_| is_fact)
    }
}
