//! Cuts a block into the smallest pieces that can be quoted: sentences, rows and runs of code.
//!
//! The pieces are in order, and between them they hold all of the block but white space.

use super::shape::Span;
use crate::tokens;

/// Less than this is a label, an abbreviation or an exclamation, and joins its neighbour.
const LEAST_QUARTERS: usize = 28;
/// Text with no sentence marks is cut between words at this size.
const MOST_TOKENS: usize = 100;
/// Code up to this size is never cut, and longer code is cut into runs of half of it.
const WHOLE_CODE_TOKENS: usize = 160;
const ABBREVIATIONS: [&str; 10] = ["e.g", "i.e", "vs", "etc", "cf", "Mr", "Mrs", "Ms", "Dr", "St"];

/// The lines of `span` that are not blank, without the white space at their ends.
pub fn lines(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let spans = text[span.clone()].split('\n').scan(span.start, |at, line| {
        let start = std::mem::replace(at, *at + line.len() + 1);
        Some(start..start + line.trim_end().len())
    });
    spans.filter(|line| !line.is_empty())
}

pub fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    line.starts_with("```") || line.starts_with("~~~")
}

/// In a message, the end of a line is that of a sentence too.
pub fn of_prose(text: &str, span: Span, is_message: bool) -> Vec<Span> {
    let source = &text[span.clone()];
    let is_short =
        |piece: &str| piece.len() < 4 * LEAST_QUARTERS && tokens::quarters(piece) < LEAST_QUARTERS;
    let (mut pieces, mut start, mut is_in_code) = (Vec::new(), 0, false);
    for (at, c) in source.char_indices() {
        let end = match c {
            _ if at < start => continue,
            '`' => {
                is_in_code = !is_in_code;
                continue;
            }
            '\n' if is_message && !is_wrapped(&source[start..at], &source[at + 1..]) => {
                is_in_code = false;
                at
            }
            '.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟' if !is_in_code => {
                let after = &source[at + c.len_utf8()..];
                let rest =
                    after.trim_start_matches(['"', '\'', ')', '*', '_', '”', '’', '」', '）']);
                let word = || source[start..at].rsplit([' ', '(', '\n']).next().unwrap_or_default();
                let is_end = (!c.is_ascii() || rest.starts_with(char::is_whitespace))
                    && !is_short(&source[start..at])
                    && !(c == '.' && (word().len() == 1 || ABBREVIATIONS.contains(&word())));
                if !is_end {
                    continue;
                }
                source.len() - rest.len()
            }
            _ => continue,
        };
        pieces.push(start..start + source[start..end].trim_end().len());
        start = source.len() - source[end..].trim_start().len();
    }
    match pieces.last_mut() {
        Some(last) if source.len() - start < 12 && !source[last.end..start].contains('\n') => {
            last.end = source.len();
        }
        _ => pieces.push(start..source.len()),
    }
    let whole = pieces.into_iter().map(|piece| span.start + piece.start..span.start + piece.end);
    whole.flat_map(|piece| bounded(text, piece)).collect()
}

/// Whether a line of a message was broken in mid-sentence, as pasted text is.
fn is_wrapped(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    (60..=120).contains(&line.len())
        && line.ends_with(|c: char| c.is_lowercase() || c == ',')
        && after.starts_with(char::is_lowercase)
}

/// `span`, cut at line ends or else between words if it is too long to be a sentence.
fn bounded(text: &str, mut span: Span) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        let rest = Some(&text[span.clone()]).filter(|rest| !rest.trim_start().is_empty())?;
        let mut piece = tokens::prefix(rest, MOST_TOKENS * 3 / 2);
        if piece.len() < rest.len() {
            piece = tokens::prefix(rest, MOST_TOKENS);
            let mark = piece.rfind('\n').or_else(|| piece.rfind("; ").map(|at| at + 1));
            piece = &piece[..mark.filter(|&at| at > piece.len() / 4).unwrap_or(piece.len())];
        }
        let start = span.start;
        span.start = span.end - rest[piece.len()..].trim_start().len();
        Some(start..start + piece.trim_end().len())
    })
    .filter(|piece| !piece.is_empty())
}

/// The header with the line below it, and then each row.
pub(super) fn of_table(text: &str, span: Span) -> Vec<Span> {
    let mut rows: Vec<Span> = lines(text, span).collect();
    if rows.len() > 1 {
        rows[0].end = rows.remove(1).end;
    }
    rows
}

/// Short code whole, and longer code in runs of lines. A continued line stays with the next.
pub(super) fn of_code(text: &str, span: Span) -> Vec<Span> {
    if tokens::prefix(&text[span.clone()], WHOLE_CODE_TOKENS).len() == span.len() {
        return vec![span];
    }
    let mut runs: Vec<Span> = Vec::new();
    for line in lines(text, span) {
        let joins = |run: &&mut Span| {
            let so_far = &text[run.start..run.end];
            let is_continued = ["\\", "|", "&&"].iter().any(|mark| so_far.ends_with(mark));
            let most = if is_continued { WHOLE_CODE_TOKENS * 4 } else { WHOLE_CODE_TOKENS / 2 };
            line.end - run.start <= most * 4 || is_fence(&text[line.clone()])
        };
        match runs.last_mut().filter(joins) {
            Some(run) => run.end = line.end,
            None if line.len() > WHOLE_CODE_TOKENS * 16 => runs.extend(bounded(text, line)),
            None => runs.push(line),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(text: &str, is_message: bool) -> Vec<&str> {
        of_prose(text, 0..text.len(), is_message).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_sentence_ends_at_its_mark_but_not_in_code_or_an_abbreviation() {
        let text = "Yes. We pin the version, e.g. v1.2 of `a. b` here. and then it builds again!";
        assert_eq!(
            prose(text, true),
            ["Yes. We pin the version, e.g. v1.2 of `a. b` here.", "and then it builds again!"]
        );
        assert_eq!(prose("数据库在周五晚上迁移。之后要重建所有索引。", false).len(), 2);
    }

    #[test]
    fn a_line_ends_a_sentence_in_a_message_and_not_in_a_note() {
        assert_eq!(prose("first thing\nsecond thing", true), ["first thing", "second thing"]);
        assert_eq!(prose("first thing\nsecond thing", false), ["first thing\nsecond thing"]);
    }

    #[test]
    fn text_without_marks_is_cut_and_nothing_is_lost() {
        for text in ["word ".repeat(999) + "end", "語".repeat(999), "x".repeat(9999)] {
            let pieces = prose(&text, false);
            assert!(pieces.iter().all(|piece| tokens::estimate(piece) <= MOST_TOKENS * 3 / 2));
            assert_eq!(pieces.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }

    #[test]
    fn long_code_is_not_cut_after_a_continued_line() {
        let text = "rsync --archive --delete \\\n  /srv/data/ backup:/srv/data/\n".repeat(40);
        let runs = of_code(&text, 0..text.len());
        assert!(runs.len() > 3 && runs.into_iter().all(|run| text[run].ends_with('/')));
    }
}
