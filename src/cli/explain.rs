//! What `--explain` prints.

use viking::Store;
use viking::searcher::explain::{Explanation, Folder, Reason};
use viking::tokens;

use super::text::{DIM, FOLDER, PATH, STRONG, Text, count, name_of};

pub fn render(text: &mut Text, store: &Store, explanation: &Explanation) {
    text.styled(STRONG, "Queries\n");
    for question in &explanation.queries {
        let query = viking::markdown::prose::one_line(tokens::prefix(&question.query, 40));
        text.plain("  ")
            .plain(query)
            .line(question.kind.map(|kind| format!(" ({})", name_of(&kind))).unwrap_or_default());
    }
    text.styled(STRONG, format_args!("Folders ({})\n", name_of(&explanation.strategy)));
    if let Some((root, rest)) = explanation.folders.split_first() {
        folder(text.plain("  "), "viking://", root);
        branches(text, rest, "  ");
    }
    text.styled(STRONG, "Scores\n");
    for scored in &explanation.scores {
        text.plain(format_args!("  {:.3}  ", scored.score))
            .styled(PATH, store.show(&scored.path))
            .line(format_args!(":{}", scored.lines));
        let parts: Vec<String> = scored
            .signals
            .nonzero()
            .map(|(signal, part)| format!("{} {part:+.3}", name_of(&signal)))
            .collect();
        text.styled(DIM, format_args!("         {}", parts.join(", "))).plain('\n');
    }
    text.styled(STRONG, "Left out\n");
    for left in &explanation.left_out {
        text.plain(format_args!("  {:.3}  ", left.score))
            .styled(PATH, store.show(&left.path))
            .plain(": ")
            .line(why(left.reason));
    }
    if explanation.filtered > 0 {
        text.line(format_args!(
            "  {} kept out by the filters, or as someone else's",
            count(explanation.filtered, "matching file")
        ));
    }
    if !explanation.sentences.is_empty() {
        text.styled(STRONG, "Sentences, by log odds behind the best\n");
    }
    for judged in &explanation.sentences {
        text.plain(format_args!("  {:5.1}  ", judged.behind))
            .styled(PATH, store.show(&judged.path))
            .line(format_args!(":{}: {}", judged.lines, judged.left_out.map_or("shown", why)));
        text.plain("         ").line(&judged.text);
        let parts = judged
            .factors
            .nonzero()
            .map(|(factor, part)| format!("{} {part:+.1}", name_of(&factor)));
        let parts = parts.collect::<Vec<_>>().join(", ");
        if !parts.is_empty() {
            text.styled(DIM, format_args!("         {parts}")).plain('\n');
        }
    }
    let timings: Vec<String> = explanation
        .timings
        .iter()
        .map(|timing| format!("{} {:.1} ms", timing.step, timing.ms))
        .collect();
    text.styled(STRONG, "Timings\n").plain("  ").line(timings.join(", "));
}

fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::BelowMinScore => "not relevant enough",
        Reason::OverLimit => "past the limit",
        Reason::SmallTalk => "small talk, with no subject",
        Reason::Outranked => "far behind the best",
        Reason::Repeat => "repeats what is shown",
        Reason::OverBudget => "does not fit the budget",
        Reason::Withheld => "waits for review",
        Reason::Forgotten => "behind a forgotten memory",
        Reason::Narration => "only announces a step",
        Reason::ToolOutput => "a tool call or log that the query is not about",
        Reason::Distilled => "a memory that is shown says it",
    }
}

/// Draws `folders`, in which each folder is followed by those below it.
fn branches(text: &mut Text, mut folders: &[Folder], indent: &str) {
    while let Some((first, rest)) = folders.split_first() {
        let below;
        (below, folders) =
            rest.split_at(rest.iter().take_while(|other| first.path.contains(&other.path)).count());
        let (branch, stem) =
            if folders.is_empty() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        folder(text.plain(indent).plain(branch), &format!("{}/", first.path.name()), first);
        branches(text, below, &format!("{indent}{stem}"));
    }
}

fn folder(text: &mut Text, name: &str, folder: &Folder) {
    let note = match folder.round {
        Some(round) => format!(", round {round}"),
        None if folder.visited => String::new(),
        None => ", not opened".to_owned(),
    };
    text.styled(FOLDER, name).line(format_args!("  {:.3}{note}", folder.score));
}
