//! Finds the comment that describes a file or a definition, and takes its markers off.

use tree_sitter::Node;

use super::{children, source};
use crate::markdown::prose;

/// An opening comment with one of these is about the file's terms or tools, not about the file.
const BOILERPLATE: [&str; 9] = [
    "copyright",
    "spdx-",
    "licensed under",
    "@license",
    "-*-",
    "go:build",
    "eslint-",
    "@ts-",
    "<reference ",
];

fn is_comment(node: &Node) -> bool {
    node.kind().ends_with("comment")
}

/// Whether no blank line parts the two. Some grammars count a comment's line end as its own.
fn touches(upper: &Node, lower: &Node) -> bool {
    let end = upper.end_position();
    end.row + usize::from(end.column > 0) >= lower.start_position().row
}

/// What the nodes at the top of a file say about it.
pub(super) fn of_file(nodes: &[Node], text: &str) -> String {
    if let Some(about) = docstring(nodes, text) {
        return about;
    }
    let nodes =
        &nodes[nodes.iter().take_while(|node| source(**node, text).starts_with("#!")).count()..];
    let (opening, rest) = nodes.split_at(nodes.iter().take_while(|node| is_comment(node)).count());
    let describes_file = |run: &&[Node]| {
        let whole = joined(run, text).to_lowercase();
        // A comment that touches the first definition is that definition's.
        let is_anothers = rest.first().zip(run.last()).is_some_and(|(first, last)| {
            touches(last, first)
                && !["package", "import", "use"].iter().any(|it| first.kind().starts_with(it))
        });
        (whole.starts_with("//!") || !is_anothers)
            && !BOILERPLATE.iter().any(|mark| whole.contains(mark))
    };
    let runs = opening.chunk_by(touches).filter(describes_file);
    runs.map(|run| first_paragraph(&joined(run, text)))
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

/// The comment that stands right above `node`, or above its attributes.
pub(super) fn above(earlier: &[Node], node: Node, text: &str) -> String {
    let (mut run, mut below) = (Vec::new(), node);
    for &upper in earlier.iter().rev() {
        let line_start = upper.start_byte() - upper.start_position().column;
        let is_trailing =
            text.get(line_start..upper.start_byte()).is_none_or(|it| !it.trim().is_empty());
        if !touches(&upper, &below) || is_trailing || source(upper, text).starts_with("//!") {
            break;
        } else if is_comment(&upper) {
            run.push(upper);
        } else if !matches!(upper.kind(), "attribute_item" | "decorator") {
            break;
        }
        below = upper;
    }
    run.reverse();
    first_paragraph(&joined(&run, text))
}

/// The string that opens a Python module, class or function.
pub(super) fn docstring(body: &[Node], text: &str) -> Option<String> {
    let first = body.iter().find(|node| !is_comment(node))?;
    let string = first.named_child(0).filter(|_| first.kind() == "expression_statement")?;
    let parts = children(string);
    let content = parts.iter().find(|part| part.kind() == "string_content")?;
    Some(first_paragraph(source(*content, text)))
}

fn joined(run: &[Node], text: &str) -> String {
    run.iter().map(|node| source(*node, text).trim_end()).collect::<Vec<_>>().join("\n")
}

fn first_paragraph(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let line = line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '!', '#']);
        let line = line.trim();
        line.strip_prefix("@fileoverview").or(line.strip_prefix("@file")).unwrap_or(line)
    });
    let has_words = |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with('@');
    let paragraph = lines.skip_while(|line| !has_words(line)).take_while(has_words);
    prose::one_line(&paragraph.collect::<Vec<_>>().join(" "))
}
