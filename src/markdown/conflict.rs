//! What git leaves in a file when a merge stops at a conflict.
//!
//! Read as markdown, the first side would be a heading and the second the note's opening words. So a
//! conflict is parsed as one block of code, which holds both sides and is never a title or a lead.

use std::ops::Range;

use memchr::memmem;

use super::{BlockKind, Document, LineIndex, Lines, blocks};

const MARKER_LENGTH: usize = 7;

/// Whether `line` is at least seven of `sign`, alone or before a label.
fn is_marker(line: &str, sign: char) -> bool {
    let rest = line.trim_start_matches(sign);
    line.len() - rest.len() >= MARKER_LENGTH && rest.chars().next().is_none_or(char::is_whitespace)
}

/// The lines of each conflict, markers included. One that is never closed runs to the end.
pub fn find(text: &str) -> Vec<Lines> {
    let mut conflicts = Vec::new();
    if memmem::find(text.as_bytes(), b"<<<<<<<").is_none() {
        return conflicts;
    }
    // A merge of merge bases nests one conflict in another.
    let (mut depth, mut first, mut last, mut is_divided) = (0, 0, 0, false);
    for (number, line) in (1..).zip(text.lines()) {
        last = number;
        if is_marker(line, '<') {
            (first, depth) = (if depth == 0 { number } else { first }, depth + 1);
        } else if depth > 0 && is_marker(line, '=') {
            is_divided = true;
        } else if depth > 0 && is_marker(line, '>') {
            depth -= 1;
            if depth == 0 && std::mem::take(&mut is_divided) {
                conflicts.push(Lines::new(first, number));
            }
        }
    }
    conflicts.extend((depth > 0 && is_divided).then(|| Lines::new(first, last)));
    conflicts
}

/// The lines of `text` that are in no conflict, whether or not that is closed within it.
pub(super) fn settled_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    text.lines().filter(move |line| {
        let is_settled = !is_inside && !is_marker(line, '<');
        is_inside = !is_settled && !is_marker(line, '>');
        is_settled
    })
}

/// `text`, led by a warning if it is from a file with conflicts at `lines`.
pub fn marked(lines: Option<Lines>, text: String) -> String {
    let Some(lines) = lines else { return text };
    format!("[unresolved merge conflict at lines {lines}] {text}").trim_end().to_owned()
}

/// Whether `lines` are inside a block of code, where markers may be only an example.
pub fn is_in_code(document: &Document, lines: Lines) -> bool {
    let above = document.blocks.partition_point(|block| block.lines.first < lines.first);
    document.blocks[..above].last().is_some_and(|block| {
        matches!(block.kind, BlockKind::Code | BlockKind::Html) && block.lines.last >= lines.first
    })
}

/// Has `parse` read `text` without its conflicts, and gives each of those a block of its own.
pub(super) fn parse_around(text: &str, parse: impl Fn(&str) -> Document) -> Document {
    let mut conflicts = find(text);
    if conflicts.is_empty() {
        return parse(text);
    }
    let written = parse(text);
    conflicts.retain(|lines| !is_in_code(&written, *lines));
    if conflicts.is_empty() {
        return written;
    }
    let index = LineIndex::new(text);
    let mut rest = String::with_capacity(text.len());
    let mut copied: Range<u32> = 1..1;
    for lines in &conflicts {
        copied.end = lines.first;
        copy_lines(&index, copied.clone(), &mut rest);
        rest.extend((lines.first..=lines.last).map(|_| '\n'));
        copied.start = lines.last + 1;
    }
    copy_lines(&index, copied.start..index.count() + 1, &mut rest);
    let mut document = parse(&rest);
    document.blocks.extend(conflicts.iter().map(|&it| blocks::verbatim(it, index.slice(it))));
    document.blocks.sort_by_key(|block| block.lines.first);
    document
}

fn copy_lines(index: &LineIndex, lines: Range<u32>, to: &mut String) {
    if !lines.is_empty() {
        to.push_str(index.slice(Lines::new(lines.start, lines.end - 1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conflict_needs_its_opening_and_its_divider() {
        let cases: [(&str, &[(u32, u32)]); 6] = [
            ("a\n<<<<<<< HEAD\nb\n||||||| base\nc\n=======\nd\n>>>>>>> other\ne\n", &[(2, 8)]),
            (
                "<<<<<<<<<<\n==========\n>>>>>>>>>>\n<<<<<<< a\n=======\n>>>>>>> b",
                &[(1, 3), (4, 6)],
            ),
            ("<<<<<<< a\n<<<<<<<<< b\n=========\n>>>>>>>>> c\n=======\n>>>>>>> d\n", &[(1, 6)]),
            ("<<<<<<< HEAD\nb\n=======\nc\n", &[(1, 4)]),
            ("Title\n=======\n\n>>>>>>> deep quote\n", &[]),
            ("git writes <<<<<<< HEAD and\n=======\n", &[]),
        ];
        for (text, expected) in cases {
            let found: Vec<_> = find(text).iter().map(|it| (it.first, it.last)).collect();
            assert_eq!(found, expected, "{text:?}");
        }
    }

    #[test]
    fn neither_side_becomes_a_title_or_a_field() {
        let text = "---\ntags: ops\n<<<<<<< HEAD\nday: Friday\n=======\nday: Tuesday\n>>>>>>> main\n---\n\
            <<<<<<< HEAD\n# Friday\n=======\n# Tuesday\n>>>>>>> main\n\nAgreed.\n";
        let note = Document::parse(text);
        assert_eq!((note.title(), note.line_count), (None, 15));
        let blocks: Vec<_> = note.blocks.iter().map(|it| (it.kind, it.lines.first)).collect();
        assert_eq!(
            blocks,
            [(BlockKind::Code, 3), (BlockKind::Code, 9), (BlockKind::Paragraph, 15)]
        );
        for fields in [note.frontmatter, super::super::Frontmatter::split(text).0] {
            assert_eq!((fields.text("tags"), fields.text("day")), (Some("ops"), None));
        }
    }
}
