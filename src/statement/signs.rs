//! Signs, anywhere in a clause, of whether it is tied to this conversation or holds beyond it.

use super::lexicon as lex;
use super::words::{Kind, Word};

/// Whether `words` point at something that only this conversation shows.
pub fn points(words: &[Word]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let next = words.get(at + 1).filter(|next| !next.is_break());
        // The first word is a verb, unless it is a plural noun.
        let has_antecedent = words[..at].iter().enumerate().any(|(place, earlier)| {
            (place > 0 || earlier.ends_in_s())
                && !earlier.is(&lex::FUNCTION)
                && !earlier.is(&lex::ADVERBS)
        });
        let follows_preposition = at > 0 && words[at - 1].is(&lex::PREPOSITIONS);
        match word.text.as_str() {
            "here" => !is_for_project(words),
            "above" | "below" => next.is_none(),
            "this" | "these" | "those" => !next.is_some_and(|next| {
                next.is_form_of(&lex::SETTINGS)
                    || next.is(&lex::PERIODS)
                    || next.is_any(&["days", "morning", "afternoon"])
            }),
            "that" => !has_antecedent || follows_preposition || next.is_none(),
            "it" | "them" => {
                !has_antecedent && !next.is_some_and(|next| next.is_any(&["when", "if"]))
            }
            "line" => next.is_some_and(|next| next.kind == Kind::Number),
            _ => false,
        }
    })
}

/// Whether `words` speak of a whole kind: a plural with no article, or "every" and its like.
pub fn is_generic(words: &[Word]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let mut phrase = words[..at]
            .iter()
            .rev()
            .take_while(|earlier| !earlier.is(&lex::PREPOSITIONS) && !earlier.is_break())
            .take(3);
        let is_bare = !phrase.any(|earlier| {
            earlier.kind == Kind::Number
                || earlier.is_any(&[
                    "the", "these", "those", "some", "both", "few", "two", "three", "more",
                ])
        });
        // "For indentation" and "in all documentation" name a kind as well as a plural does.
        let is_mass = at > 0
            && words[at - 1].is_any(&["for", "all"])
            && word.kind == Kind::Plain
            && !word.is(&lex::FUNCTION)
            && !word.is_any(&["now", "example", "instance", "testing", "debugging", "later"]);
        (word.ends_in_s() && is_bare)
            || is_mass
            || word.is_any(&["every", "each", "any", "anything", "everything"])
    })
}

/// Whether `words` say when something happened or will.
pub fn is_dated(words: &[Word]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let before = |marks: &[&str]| at > 0 && words[at - 1].is_any(marks);
        let stem = word.text.trim_end_matches("'s");
        let is_year = word
            .text
            .get(..4)
            .and_then(|year| year.parse().ok())
            .is_some_and(|year: u32| (1950..2100).contains(&year));
        lex::CALENDAR.has(stem)
            || ["yesterday", "ago"].contains(&stem)
            || (word.text == "may" && word.kind == Kind::Name)
            || (lex::PERIODS.has(stem) && before(&["last", "this", "next"]))
            || stem == "weekend"
            || (is_year && (word.text.len() == 10 || before(&["in", "since", "of", "until"])))
    })
}

/// `words` without the adverbs before the verb.
pub fn skip_adverbs(words: &[Word]) -> &[Word] {
    &words[words.iter().position(|word| !word.is(&lex::ADVERBS)).unwrap_or(words.len())..]
}

/// Whether `words` say that they are about a whole repository or team.
pub fn is_for_project(words: &[Word]) -> bool {
    let names_it = words.windows(3).any(|three| {
        three[0].is_any(&["in", "for", "across", "throughout", "on"])
            && three[1].is_any(&["this", "our", "my", "all"])
            && three[2].is_form_of(&lex::SETTINGS)
    });
    // "We use pnpm here" is about the project, and "use a set here" about a line.
    let is_custom = |at: usize| {
        words[at - 1].is_any(&["around", "rule", "convention", "policy"])
            || (words[0].text == "we" && !words[1..at].iter().any(|it| it.is(&lex::DETERMINERS)))
    };
    names_it || (1..words.len()).any(|at| words[at].text == "here" && is_custom(at))
}
