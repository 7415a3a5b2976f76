//! Derives the layers of one note from its own text.

use std::fmt::Write;

use super::{ABSTRACT_TOKENS, OVERVIEW_TOKENS, code};
use crate::markdown::{Block, BlockKind, Section, prose};
use crate::store::files::Note;
use crate::tokens;

/// An abstract stops at the first sentence end past this: listings show hundreds of them.
const ENOUGH_TOKENS: usize = 30;
/// The most that the lead of an overview takes.
const LEAD_TOKENS: usize = 150;
/// An outline is made briefer until it fits this, half the limit, or has only headings left.
const OUTLINE_TOKENS: usize = OVERVIEW_TOKENS / 2;

/// The frontmatter fields that can hold a note's abstract.
pub const DESCRIPTION_KEYS: [&str; 3] = ["description", "abstract", "summary"];

/// What the note says it is about, in its frontmatter.
pub fn description(note: &Note) -> Option<String> {
    let frontmatter = &note.document.frontmatter;
    DESCRIPTION_KEYS.into_iter().find_map(|key| frontmatter.text(key)).map(prose::one_line)
}

/// The note's first real prose. A note with none gives the start of whatever it has.
pub fn lead(note: &Note) -> String {
    if let Some(lead) = code::lead(note) {
        return lead;
    }
    let blocks = &note.document.blocks;
    let text = gist(blocks, ENOUGH_TOKENS, ABSTRACT_TOKENS);
    if text.is_empty() {
        join(blocks.iter().filter(|block| block.heading_level().is_some()), ENOUGH_TOKENS * 2)
    } else {
        text
    }
}

/// The description or else the lead: the abstract, but for sidecars.
pub fn summary(note: &Note) -> String {
    description(note).unwrap_or_else(|| lead(note))
}

/// What `blocks` are about, in `enough` to `most` tokens.
fn gist(blocks: &[Block], enough: usize, most: usize) -> String {
    if let Some(at) = blocks.iter().position(prose::is_prose) {
        let mut text = prose::opening(&blocks[at].text, enough, most);
        // "The steps are:" says little without its list.
        if text.ends_with([':', '：']) {
            let items = blocks[at + 1..]
                .iter()
                .take_while(|block| matches!(block.kind, BlockKind::Item { .. }));
            text = format!("{text} {}", join(items, most.min(ENOUGH_TOKENS)));
        }
        return tokens::shorten(text.trim_end(), most).into_owned();
    }
    let room = most.min(enough * 3);
    let kinds: [&dyn Fn(&Block) -> bool; 3] = [
        &|block| block.kind == BlockKind::Item { depth: 0 },
        &|block| {
            matches!(block.kind, BlockKind::Paragraph | BlockKind::Html) && !block.is_mostly_links()
        },
        &|block| block.kind == BlockKind::Table,
    ];
    let texts = kinds.iter().map(|wanted| join(blocks.iter().filter(|block| wanted(block)), room));
    texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default()
}

/// The opening of each block, separated by semicolons, within `most` tokens.
fn join<'a>(blocks: impl Iterator<Item = &'a Block>, most: usize) -> String {
    let mut text = String::new();
    for block in blocks {
        if tokens::estimate(&text) > most {
            break;
        }
        if !text.is_empty() {
            text.push_str(if text.ends_with(['.', '?', '!', ':']) { " " } else { "; " });
        }
        text.push_str(&prose::opening(&block.text, 0, most));
    }
    tokens::shorten(&text, most).into_owned()
}

/// The title, the lead, and an outline with the lines of each section and a line on it.
pub fn overview(note: &Note) -> String {
    if let Some(outline) = code::overview(note) {
        return outline;
    }
    let (lead, sections) = lead_and_sections(note);
    if lead.is_empty() && sections.is_empty() && note.document.title().is_none() {
        return String::new();
    }
    let head = format!("# {}\n\n{lead}", note.title());
    let room = OVERVIEW_TOKENS - tokens::estimate(&head) - 20;
    let top = sections.iter().map(|section| section.level).min().unwrap_or(1);
    // From a sentence on every section, through one on the outer ones, down to bare outer headings.
    let forms = [(6, 6, 30), (6, 6, 16), (6, top, 16), (6, 0, 0), (top + 1, 0, 0), (top, 0, 0)];
    let mut outline = String::new();
    for (deepest, deepest_gist, gist_tokens) in forms {
        outline.clear();
        let goal = if gist_tokens > 0 { OUTLINE_TOKENS } else { room };
        let (mut shown, mut size) = (sections.iter().filter(|section| section.level <= deepest), 0);
        for section in shown.by_ref() {
            let indent = "  ".repeat(usize::from(section.level - top));
            let mut line = format!("{indent}- {} (lines {})", section.heading, section.lines);
            let gist = if section.level <= deepest_gist {
                gist(own_blocks(note, section), 0, gist_tokens)
            } else {
                String::new()
            };
            if !gist.is_empty() && !lead.starts_with(gist.trim_end_matches('…')) {
                let _ = write!(line, ": {gist}");
            }
            size += tokens::quarters(&line) + 1;
            if size > goal * 4 {
                let _ = writeln!(outline, "- … more sections from line {}", section.lines.first);
                break;
            }
            let _ = writeln!(outline, "{line}");
        }
        if size <= goal * 4 {
            break;
        }
    }
    format!("{}\n\n{outline}", head.trim_end())
}

/// The overview as a model should read it, to embed the note as a whole: no line numbers, and the
/// headings early, since the model reads only the start.
pub fn for_embedding(note: &Note) -> String {
    if let Some(lead) = code::lead(note) {
        return lead;
    }
    let (lead, sections) = lead_and_sections(note);
    // Not the file name, so that a rename changes nothing.
    let mut text = format!("{}\n{lead}", note.document.title().unwrap_or_default());
    for section in sections.iter().take(40) {
        let _ = write!(text, "\n{}", section.heading);
    }
    for section in sections.iter().take(8) {
        let _ = write!(text, "\n{}", gist(own_blocks(note, section), 0, 30));
    }
    tokens::prefix(text.trim(), 300).to_owned()
}

fn lead_and_sections(note: &Note) -> (String, Vec<Section>) {
    let document = &note.document;
    let mut sections = document.sections();
    let title = document.title_block();
    sections
        .retain(|section| Some(section.block) != title || section.lines.last < document.line_count);
    // The lead runs to the first heading after the title.
    let mut blocks = document.blocks.iter().enumerate();
    let end = blocks.position(|(at, block)| block.heading_level().is_some() && Some(at) != title);
    let opening = &document.blocks[..end.unwrap_or(document.blocks.len())];
    let mut parts: Vec<String> = description(note)
        .iter()
        .map(|text| tokens::shorten(text, ABSTRACT_TOKENS).into_owned())
        .collect();
    let mut room = LEAD_TOKENS;
    for block in opening.iter().filter(|block| prose::is_prose(block)) {
        if room < LEAD_TOKENS / 3 {
            break;
        }
        let text = prose::opening(&block.text, room, room);
        room -= tokens::estimate(&text).min(room);
        if !parts.contains(&text) {
            parts.push(text);
        }
    }
    // Without sections, a note's list is its outline.
    if sections.is_empty() {
        parts.push(join(
            opening.iter().filter(|block| block.kind == BlockKind::Item { depth: 0 }),
            LEAD_TOKENS,
        ));
    }
    parts.retain(|part| !part.is_empty());
    (if parts.is_empty() { lead(note) } else { parts.join("\n\n") }, sections)
}

/// The blocks under a heading, up to the next heading of any level.
fn own_blocks<'a>(note: &'a Note, section: &Section) -> &'a [Block] {
    let after = &note.document.blocks[section.block + 1..];
    &after[..after.iter().position(|block| block.heading_level().is_some()).unwrap_or(after.len())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uri::Address;

    fn note(text: &str) -> Note {
        Note::new(Address::parse("n.md").unwrap(), text.to_owned())
    }

    #[test]
    fn the_lead_is_the_first_real_prose() {
        let text = "# T\n\n[![ci](b.svg)](ci)\n\n- [Use](#use)\n\n```sh\nmake it so now\n```\n\nIt **caches** [pages](p.md).\n";
        assert_eq!(lead(&note(text)), "It caches pages.");
        assert_eq!(
            lead(&note("# T\n\nDo these steps in order:\n\n1. build\n2. ship\n")),
            "Do these steps in order: build; ship"
        );
        assert_eq!(lead(&note("# T\n\n- milk\n- eggs\n")), "milk; eggs");
        assert_eq!(lead(&note("# Only a title\n")), "Only a title");
    }

    #[test]
    fn an_overview_outlines_sections_with_their_lines() {
        let text =
            "# T\n\nAbout it all.\n\n## A\n\nFirst point here. Second.\n\n### B\n\nInner point.\n";
        assert_eq!(
            overview(&note(text)),
            "# T\n\nAbout it all.\n\n- A (lines 5-11): First point here.\n  - B (lines 9-11): Inner point.\n"
        );
    }

    #[test]
    fn a_huge_outline_stays_within_the_limit_and_says_where_it_stops() {
        let text: String = (0..5000)
            .map(|n| format!("## Section {n}\n\nWords about part {n} here.\n\n"))
            .collect();
        let overview = overview(&note(&text));
        assert!(tokens::estimate(&overview) <= OVERVIEW_TOKENS);
        assert!(overview.contains("more sections from line"));
    }
}
