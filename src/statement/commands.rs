//! Commands that failed and were then made to work by another command. What mended one is a guess
//! from the order of the calls, so each is for a person to review.

use super::{Category, Force, Statement};
use crate::markdown::conversation::{Call, Outcome, Turn};

/// Programs that fail to say "no", that only look around, or whose errors are about one moment.
const PASSING: &str = "grep rg ls cat find test [ which diff head tail echo sed awk stat wc jq nl \
    cd git curl sleep kill pkill rm mv cp mkdir for if while";
/// A success more calls than this after a failure has little to do with it.
const MOST_STEPS: usize = 4;
/// A command that differs in more words is another command.
const MOST_CHANGED_WORDS: usize = 3;
/// A conversation with more is one long struggle, of which a language model makes better sense.
const MOST_CASES: usize = 2;

/// The cases that end in a turn after number `read_through`.
pub fn mended(turns: &[Turn], read_through: u32) -> Vec<Statement> {
    let calls: Vec<(u32, Call)> =
        turns.iter().flat_map(|turn| turn.calls().map(|call| (turn.number, call))).collect();
    let case = |at: usize| {
        let failed = calls[at].1;
        let Some(Outcome::Failed(error)) = failed.outcome else { return None };
        let before = Some(words(&failed)).filter(|words| {
            !words.is_empty() && !error.is_empty() && !error.contains("tool_use_error")
        })?;
        // After an edit, it is the edit that mended it.
        let later = calls[at + 1..].iter().take(MOST_STEPS).take_while(|it| !it.1.is_edit());
        let mut later = later.filter(|(_, call)| !words(call).is_empty());
        let (turn, next) = later.next().filter(|(_, call)| call.outcome == Some(Outcome::Ok))?;
        let (turn, remedy) = if is_variant(&before, &words(next)) {
            (turn, format!("{} worked", shown(next)))
        } else {
            let (turn, again) =
                later.next().filter(|(_, call)| call.outcome == Some(Outcome::Ok))?;
            let answers_error = words(next)[1..].iter().any(|word| {
                *word == "install" || error.split([' ', '\'', '"']).any(|it| it == *word)
            });
            (words(again) == before && answers_error)
                .then(|| (turn, format!("It worked after {}", shown(next))))?
        };
        Some(Statement {
            turn: *turn,
            text: format!("{} failed with {}. {remedy}.", shown(&failed), code(error)),
            category: Category::Cases,
            force: Force::Doubtful,
            reason: "a command failed and was then made to work",
            everywhere: false,
        })
    };
    let cases = (0..calls.len()).filter_map(case).take(MOST_CASES);
    cases.filter(|case| case.turn > read_through).collect()
}

/// A command without the number of an issue or a process, so that the same lesson reads the same.
fn shown(call: &Call) -> String {
    let is_id = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit());
    let words = words(call);
    let is_operand = |at: usize| at > 1 && is_id(words[at]) && !words[at - 1].starts_with('-');
    let general: Vec<&str> =
        (0..words.len()).map(|at| if is_operand(at) { "N" } else { words[at] }).collect();
    code(&general.join(" "))
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
}

/// The words of a command, without a `cd` before it or what handles its output. None for a script,
/// or for a call that teaches nothing.
fn words<'a>(call: &Call<'a>) -> Vec<&'a str> {
    let main = call.subject.split("&&").find(|part| !part.trim_start().starts_with("cd "));
    let words = main.unwrap_or_default().split_whitespace();
    let words: Vec<&str> =
        words.take_while(|it| !it.starts_with(['|', '>']) && !it.starts_with("2>")).collect();
    let program = words.iter().find(|word| !word.contains('='));
    let is_work = call.is_command
        && !call.subject.ends_with('…')
        && !call.subject.contains("<<")
        && program.is_some_and(|program| PASSING.split(' ').all(|it| it != *program));
    if is_work { words } else { Vec::new() }
}

/// Whether `later` does what `failed` was meant to, in another way: with another program, flag or
/// variable, and not on other files.
fn is_variant(failed: &[&str], later: &[&str]) -> bool {
    let only = |own: &[&str], other: &[&str]| own.iter().filter(|it| !other.contains(it)).count();
    let (dropped, added) = (only(failed, later), only(later, failed));
    let keeps_operands =
        failed[1..].iter().all(|word| later.contains(word) || word.starts_with('-'));
    let is_means = |(at, word): (usize, &&str)| {
        !failed.contains(word) && (at == 0 || word.starts_with('-') || word.contains('='))
    };
    let changes_means = later.iter().enumerate().any(is_means) || (dropped > 0 && added == 0);
    keeps_operands
        && changes_means
        && dropped < failed.len()
        && dropped.max(added) <= MOST_CHANGED_WORDS
        && !later.contains(&"--help")
}
