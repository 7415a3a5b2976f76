//! What people's sentences state: which of them outlast a conversation, and how two of them relate.
//!
//! It goes by grammar and by the turns around a sentence, and knows nothing of a store.

mod category;
mod change;
pub mod claim;
mod clause;
mod commands;
mod exchange;
mod extract;
mod facts;
mod languages;
mod lexicon;
pub mod own_words;
mod people;
mod rules;
mod signs;
pub mod sketch;
#[cfg(test)]
mod tests;
mod words;

pub use self::category::Category;
pub use self::extract::{Force, Said, Statement, extract};

/// What the grammar of a sentence says of it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Verdict {
    category: Category,
    strength: Strength,
    reason: &'static str,
    /// It is about the speaker, and not about their project.
    is_about_person: bool,
}

/// How plainly a sentence says that it lasts. The turns around it move it a step up or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// It could be a rule, but mostly is not: "use a set".
    Faint,
    /// It is as often a rule as not: "avoid recursion".
    Doubtful,
    /// It has the form of a lasting statement, and so do many remarks on a task.
    Plain,
    /// It says that it lasts: "from now on", "in this repo", "I am a nurse".
    Outright,
}

impl Strength {
    fn of(self, category: Category, reason: &'static str) -> Option<Verdict> {
        let is_about_person = category == Category::Profile;
        Some(Verdict { category, strength: self, reason, is_about_person })
    }

    fn outright_if(is_outright: bool) -> Self {
        if is_outright { Self::Outright } else { Self::Plain }
    }
}

/// Whether a word in lower case may say what a text is about.
pub fn is_content_word(word: &str) -> bool {
    use self::lexicon::{ADVERBS, CHATTER, FUNCTION, HEDGES, INTERJECTIONS};
    [&FUNCTION, &ADVERBS, &INTERJECTIONS, &HEDGES, &CHATTER].iter().all(|class| !class.has(word))
}

/// The words of `text` in lower case, without those that only carry grammar. A denial stays.
pub fn telling_words(text: &str) -> impl Iterator<Item = String> {
    let is_telling = |it: &words::Word| it.is_any(&["not", "no"]) || !it.is(&lexicon::FUNCTION);
    words::of(text).into_iter().filter(is_telling).map(|word| word.text)
}

/// Whether `text` has one of these words, which are in lower case.
pub fn has_word(text: &str, any: &[&str]) -> bool {
    words::of(text).iter().any(|word| word.is_any(any))
}
