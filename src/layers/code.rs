//! Derives the layers of a source file from its outline.

use std::fmt::Write;

use super::{ABSTRACT_TOKENS, OVERVIEW_TOKENS};
use crate::code::{Definition, Language, Outline};
use crate::markdown::prose;
use crate::store::files::Note;
use crate::tokens;

/// A listing wants the abstracts of hundreds of files, so only this much of each is parsed: for its
/// opening comment, and failing that for its first definitions.
const COMMENT_BYTES: usize = 4 << 10;
const NAMES_BYTES: usize = 32 << 10;
const SIGNATURE_TOKENS: usize = 50;

/// What the file says of itself, or else what it defines. `None` if it is not code or has neither.
pub(super) fn lead(note: &Note) -> Option<String> {
    let language = Language::of(&note.address)?;
    let opening = |bytes| Outline::of(language, &note.text[..note.text.floor_char_boundary(bytes)]);
    let about = opening(COMMENT_BYTES).about;
    if !about.is_empty() {
        return Some(prose::opening(&about, 30, ABSTRACT_TOKENS));
    }
    let definitions = opening(NAMES_BYTES).definitions;
    let mut outer = definitions.iter().filter(|it| it.depth == 0 && !it.name.is_empty());
    let mut names: Vec<&str> = outer.clone().take(8).map(|it| it.name.as_str()).collect();
    names.dedup();
    let doc = outer.find(|it| !it.doc.is_empty()).map_or("", |it| &it.doc);
    let text = format!("Defines {}. {}", names.join(", "), prose::opening(doc, 0, 30));
    (!names.is_empty()).then(|| text.trim_end().to_owned())
}

/// Each definition's signature, lines and comment. `None` if it is not code or defines nothing.
pub(super) fn overview(note: &Note) -> Option<String> {
    let Outline { about, definitions } = Outline::of(Language::of(&note.address)?, &note.text);
    definitions.first()?;
    let head = format!("# {}\n\n{}", note.title(), prose::opening(&about, 100, 150));
    let head = format!("{}\n\n", head.trim_end());
    // From a sentence on everything, through one on the outer definitions, down to those alone.
    let forms = [(usize::MAX, usize::MAX), (usize::MAX, 1), (usize::MAX, 0), (1, 0)];
    let mut text = String::new();
    for (shown, described) in forms {
        text.clone_from(&head);
        let mut size = tokens::quarters(&text);
        let mut left = definitions.iter().filter(|it| it.depth < shown);
        let cut = left.find(|definition| {
            let line = line(definition, definition.depth < described);
            size += tokens::quarters(&line);
            let fits = size <= (OVERVIEW_TOKENS - 20) * 4;
            text.push_str(if fits { &line } else { "" });
            !fits
        });
        let Some(cut) = cut else { break };
        let _ = writeln!(text, "- … more definitions from line {}", cut.lines.first);
    }
    Some(text)
}

fn line(definition: &Definition, with_doc: bool) -> String {
    let Definition { signature, doc, lines, depth, .. } = definition;
    let signature = tokens::shorten(signature, SIGNATURE_TOKENS);
    let mut line = format!("{}- {signature} (lines {lines})", "  ".repeat(*depth));
    if with_doc && !doc.is_empty() {
        let _ = write!(line, ": {}", prose::opening(doc, 0, 40));
    }
    line + "\n"
}
