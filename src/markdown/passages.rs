//! Cuts a note into passages: the unit that is ranked, embedded and cited by line.
//!
//! A passage never spans two sections that both have text, so an edit changes only the passages of
//! its own section, and the others keep their vectors.

use super::shape::Span;
use super::{Block, Document, Lines, heading_text};
use crate::tokens;

/// The size a passage grows to: about 1,000 characters, which with its title and heading is what
/// a small embedding model reads.
const TARGET_TOKENS: usize = 250;

/// A stretch of one section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The headings above it, outermost first, without the note's title heading.
    pub trail: Vec<String>,
    pub lines: Lines,
    /// Plain text, without the headings.
    pub text: String,
}

impl Passage {
    /// The nearest heading.
    pub fn heading(&self) -> Option<&str> {
        self.trail.last().map(String::as_str)
    }
}

/// The passages of `note`, in order. A heading with nothing under it makes one with no text.
pub fn cut(note: &Document) -> Vec<Passage> {
    let title = note.title_block();
    let mut passages = Vec::new();
    let mut trail: Vec<(u8, String)> = Vec::new();
    // The line of the first heading that no passage covers yet.
    let mut uncovered = None;
    let mut sections = note.blocks.chunk_by(|_, next| next.heading_level().is_none()).peekable();
    let mut at = 0;
    while let Some(section) = sections.next() {
        let level = section[0].heading_level();
        if let Some(level) = level {
            trail.retain(|(outer, _)| *outer < level);
            // A title heading that differs from the frontmatter's title would otherwise be lost.
            let heading = heading_text(&section[0].text);
            if title != Some(at) || note.title().as_ref() != Some(&heading) {
                trail.push((level, heading));
            }
            uncovered.get_or_insert(section[0].lines.first);
        }
        at += section.len();
        let body = &section[usize::from(level.is_some())..];
        let subsection_follows =
            sections.peek().is_some_and(|next| next[0].heading_level() > level);
        let mut groups = group(body);
        if groups.is_empty() && !subsection_follows {
            groups.push((section[0].lines, String::new()));
        }
        for (mut lines, text) in groups {
            lines.first = uncovered.take().unwrap_or(lines.first);
            passages.push(Passage {
                trail: trail.iter().map(|(_, heading)| heading.clone()).collect(),
                lines,
                text,
            });
        }
    }
    passages
}

/// The passages of a message, each as its lines and its bytes there.
pub fn of_message(text: &str) -> Vec<(Lines, Span)> {
    if text.trim().is_empty() {
        return Vec::new();
    } else if text.len() <= TARGET_TOKENS * 3 {
        return vec![(Lines::new(1, text.lines().count() as u32), 0..text.len())];
    }
    let pieces = cut(&Document::plain(text));
    pieces.iter().map(|piece| piece.lines).zip(spans_of(&pieces, text)).collect()
}

/// Where each of `pieces` is in `text`, from which they differ only in white space.
fn spans_of(pieces: &[Passage], text: &str) -> Vec<Span> {
    if pieces.len() == 1 {
        return std::iter::once(0..text.len()).collect();
    }
    let mut marks = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    let mut end = 0;
    let span = |piece: &Passage| {
        let count = piece.text.chars().filter(|c| !c.is_whitespace()).count();
        let last = marks.by_ref().take(count).last();
        let start = end + text[end..].len() - text[end..].trim_start().len();
        // An indented line starts at its indent.
        let start = text[end..start]
            .rfind('\n')
            .map_or(if end == 0 { 0 } else { start }, |at| end + at + 1);
        end = last.map_or(start, |(at, c)| at + c.len_utf8());
        start..end
    };
    pieces.iter().map(span).collect()
}

/// Packs a section's blocks into texts of about the target size. A short remainder joins the text
/// before it.
fn group(blocks: &[Block]) -> Vec<(Lines, String)> {
    let pieces: Vec<(Lines, &str)> = blocks.iter().flat_map(pieces).collect();
    let mut left: usize = pieces.iter().map(|(_, text)| tokens::estimate(text)).sum();
    let mut groups: Vec<(Lines, String)> = Vec::new();
    let mut size = 0;
    for (lines, text) in pieces {
        let added = tokens::estimate(text);
        let fits = size + added <= TARGET_TOKENS || size.min(left) < TARGET_TOKENS / 6;
        match groups.last_mut().filter(|_| fits) {
            Some((range, joined)) => {
                joined.extend([if range.last == lines.first { " " } else { "\n" }, text]);
                range.last = lines.last;
                size += added;
            }
            None => {
                groups.push((lines, text.to_owned()));
                size = added;
            }
        }
        left -= added;
    }
    groups
}

/// A block whole if it is small enough, or else its lines, with long lines cut between words.
fn pieces(block: &Block) -> Vec<(Lines, &str)> {
    if tokens::estimate(&block.text) <= TARGET_TOKENS {
        return vec![(block.lines, block.text.trim_start_matches('\n'))];
    }
    let mut pieces = Vec::new();
    for (number, line) in (block.lines.first..).zip(block.text.lines()) {
        let mut rest = line.trim();
        while !rest.is_empty() {
            let piece = up_to_sentence_end(rest);
            pieces.push((Lines::new(number, number), piece));
            rest = rest[piece.len()..].trim_start();
        }
    }
    // A code block's fences are lines with no text.
    if let Some((lines, _)) = pieces.first_mut() {
        lines.first = block.lines.first;
    }
    if let Some((lines, _)) = pieces.last_mut() {
        lines.last = lines.last.max(block.lines.last);
    }
    pieces
}

/// As much of `line` as fits a passage, ending with a sentence if one ends in its second half.
fn up_to_sentence_end(line: &str) -> &str {
    let piece = tokens::prefix(line, TARGET_TOKENS);
    let ends = [". ", "。", "! ", "? "]
        .into_iter()
        .filter_map(|mark| Some(piece.rfind(mark)? + mark.len()));
    match ends.max() {
        Some(end) if piece.len() < line.len() && end > piece.len() / 2 => &piece[..end],
        _ => piece,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_follow_headings() {
        let note =
            Document::parse("# T\n\n## A\n\n### A1\n\nalpha\n\n## Empty\n\n## B\n\nbeta\n\nmore\n");
        let found: Vec<_> = cut(&note)
            .iter()
            .map(|p| format!("{} {} {:?}", p.lines, p.trail.join("/"), p.text))
            .collect();
        assert_eq!(found, [r#"1-7 A/A1 "alpha""#, r#"9-9 Empty """#, r#"11-15 B "beta\nmore""#]);
    }

    #[test]
    fn long_blocks_are_cut_and_every_word_keeps_its_line() {
        let code: String = (2..400).map(|line| format!("let value = on_line_{line} ;\n")).collect();
        let passages = cut(&Document::parse(&format!("```\n{code}```\n{}", "語".repeat(2_000))));
        assert!(
            passages.iter().all(|passage| tokens::estimate(&passage.text) <= TARGET_TOKENS * 4 / 3)
        );
        for line in 2..400 {
            let holder =
                passages.iter().find(|p| p.text.contains(&format!("on_line_{line} "))).unwrap();
            assert!((holder.lines.first..=holder.lines.last).contains(&line));
        }
        assert_eq!(passages.iter().map(|p| p.text.matches('語').count()).sum::<usize>(), 2_000);
    }
}
