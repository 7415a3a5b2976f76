//! The part of a passage that shows why it matched.

use crate::markdown::prose;
use crate::terms::Analyzer;
use crate::tokens;

const SNIPPET_TOKENS: usize = 60;
/// How far before the first matching word a snippet may start, to begin with its sentence.
const LEAD_BYTES: usize = 100;

/// The stretch of `text` with the most of the query's rare terms; its start if it has none.
pub(super) fn snippet(text: &str, idf: &[(String, f32)], analyzer: &mut Analyzer) -> String {
    let mut matches: Vec<(usize, usize)> = Vec::new();
    analyzer.terms(text, |term| {
        matches.extend(
            idf.iter()
                .position(|(wanted, _)| wanted == term.text)
                .map(|which| (term.span.start, which)),
        )
    });
    matches.sort_unstable();
    let worth = |&(at, _): &(usize, usize)| {
        let start = sentence_start(text, at);
        let end = start + tokens::prefix(&text[start..], SNIPPET_TOKENS - 2).len();
        let mut terms: Vec<usize> = matches
            .iter()
            .filter(|(at, _)| (start..end).contains(at))
            .map(|(_, which)| *which)
            .collect();
        terms.sort_unstable();
        terms.dedup();
        (start, terms.iter().map(|&which| idf[which].1).sum::<f32>())
    };
    let start = matches
        .iter()
        .rev()
        .map(worth)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(start, _)| start);
    let mid_sentence = start > 0 && !text[..start].trim_end_matches(' ').ends_with(is_sentence_end);
    format!(
        "{}{}",
        if mid_sentence { "…" } else { "" },
        tokens::shorten(&prose::one_line(&text[start..]), SNIPPET_TOKENS)
    )
}

fn is_sentence_end(c: char) -> bool {
    ".!?\n。！？".contains(c)
}

/// Where the sentence around byte `at` starts, or a word shortly before `at` if that is far back.
fn sentence_start(text: &str, at: usize) -> usize {
    let earliest = text.ceil_char_boundary(at.saturating_sub(LEAD_BYTES));
    let lead = &text[earliest..at];
    let after = |found: (usize, &str)| earliest + found.0 + found.1.len();
    let mut ends = lead
        .rmatch_indices(is_sentence_end)
        .filter(|&(end, mark)| !".!?".contains(mark) || lead[end + 1..].starts_with(' '));
    match ends.next() {
        Some(end) => after(end),
        None if earliest == 0 => 0,
        None => lead
            .match_indices(' ')
            .find(|(space, _)| *space > lead.len() / 2)
            .map_or(earliest, after),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terms::Language;

    fn of(text: &str, term: &str) -> String {
        snippet(text, &[(term.to_owned(), 1.0)], &mut Analyzer::new(Language::English))
    }

    #[test]
    fn a_snippet_starts_with_the_matching_sentence_and_keeps_accents() {
        let text =
            format!("{}We serve Crème brûlée v1.2 daily.", "Nothing to see here. ".repeat(30));
        assert_eq!(of(&text, "daili"), "We serve Crème brûlée v1.2 daily.");
        assert!(of(&text, "absent").starts_with("Nothing"));
    }

    #[test]
    fn unspaced_text_is_cut_between_characters() {
        let snippet = of(&format!("a{0}迁移{0}", "語".repeat(120)), "迁移");
        assert!(snippet.starts_with("…語") && snippet.contains("迁移") && snippet.ends_with("語…"));
    }
}
