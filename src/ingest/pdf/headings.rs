//! Tells the title and the headings.
//!
//! A bookmark makes the text it names a heading of its depth. Other headings are told by their size,
//! and placed among those. The title has level 1, so headings start at 2.

use std::collections::BTreeMap;

use super::blocks::{Block, Body, Kind, is_same_size};
use super::file::Bookmark;
use super::lines::{Line, text_of};

/// Text this much larger than the body is a heading. The smallest usual step is from 11 to 12 points,
/// which counts only in bold.
const LARGER: f32 = 1.17;
const LARGER_IN_BOLD: f32 = 1.07;
/// Longer text is a lead paragraph or a pull quote.
const MOST_CHARACTERS: usize = 160;
/// Bookmarks are compared with every block of their page; no real page has more of either.
const MOST_PER_PAGE: usize = 500;

/// The letters and digits of `text`, which a bookmark and its heading have in common.
fn key(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_bold(block: &Block) -> bool {
    block.lines.iter().all(|line| line.share(|face| face.bold) > 0.7)
}

fn is_short(block: &Block) -> bool {
    block.kind != Kind::Entry
        && block.lines.len() <= 3
        && block.text().chars().count() <= MOST_CHARACTERS
}

fn looks_like_heading(block: &Block, body: &Body) -> bool {
    let scale = block.first().size / body.size;
    if scale < 0.95 || scale < LARGER && !is_bold(block) || !is_short(block) {
        return false;
    }
    let text = block.text();
    let cells: Vec<_> = block.last().cells().collect();
    // A chapter in a table of contents: its page number is set far to the right.
    let is_entry = cells.len() > 2 || cells.len() == 2 && cells[1][0].text.parse::<u32>().is_ok();
    let is_numbered = text.split_once(' ').is_some_and(|(number, _)| {
        number.starts_with(|c: char| c.is_ascii_digit())
            && number.chars().all(|c| c.is_ascii_digit() || c == '.')
    });
    let stands_out = scale >= LARGER_IN_BOLD || is_numbered && block.kind != Kind::Item;
    stands_out
        && !is_entry
        && !text.starts_with(['^', '~'])
        && text.chars().filter(|c| c.is_alphabetic()).count() >= 2
        && !text.ends_with([',', ';'])
}

/// The `stated` title, or else the largest text of the first page. It is taken off that page.
pub fn take_title(pages: &mut [Vec<Block>], stated: Option<String>, body: &Body) -> Option<String> {
    let Some(page) = pages.iter().position(|blocks| !blocks.is_empty()) else { return stated };
    let blocks = &pages[page];
    if let Some(stated) = stated {
        let wanted = key(&stated);
        if let Some(at) = blocks.iter().position(|it| is_short(it) && key(&it.text()) == wanted) {
            pages[page].remove(at);
        }
        return Some(stated);
    }
    let upright = blocks[0].first().direction;
    let is_large = |block: &Block| {
        let Line { size, direction, .. } = *block.first();
        direction == upright && size >= LARGER * body.size && looks_like_heading(block, body)
    };
    let candidates = blocks.iter().enumerate().filter(|(_, block)| is_large(block));
    let (at, title) = candidates.min_by(|a, b| b.1.first().size.total_cmp(&a.1.first().size))?;
    let is_alike = |block: &Block| is_same_size(block.first().size, title.first().size);
    // In a size that other headings share, it is the first of them, unless it heads no text.
    let is_unique = pages.iter().flatten().filter(|block| is_alike(block)).count() == 1;
    let heads_text = blocks.get(at + 1).is_some_and(|next| !looks_like_heading(next, body));
    (is_unique || !heads_text).then(|| pages[page].remove(at).text())
}

pub fn mark(pages: &mut [Vec<Block>], bookmarks: &[Bookmark], body: &Body) {
    let mut by_page = BTreeMap::<usize, Vec<&Bookmark>>::new();
    bookmarks.iter().for_each(|bookmark| by_page.entry(bookmark.page).or_default().push(bookmark));
    for (page, bookmarks) in by_page {
        mark_bookmarked(&mut pages[page], &bookmarks, body);
    }

    // Half points tell sizes apart without splitting one by rounding.
    let step = |block: &Block| (block.first().size * 2.0).round() as u32;
    let found: Vec<Vec<usize>> =
        pages.iter().map(|blocks| by_look(blocks, body, bookmarks.is_empty())).collect();
    // For each size, how often bookmarks gave it each level.
    let mut votes = BTreeMap::<u32, BTreeMap<usize, usize>>::new();
    for (blocks, found) in pages.iter().zip(&found) {
        found.iter().for_each(|&at| _ = votes.entry(step(&blocks[at])).or_default());
        for block in blocks {
            if let Kind::Heading(level) = block.kind {
                *votes.entry(step(block)).or_default().entry(level).or_default() += 1;
            }
        }
    }
    let mut levels = BTreeMap::new();
    let mut next = 2;
    for (&step, votes) in votes.iter().rev() {
        let level = votes.iter().rev().max_by_key(|vote| vote.1).map_or(next, |vote| *vote.0);
        levels.insert(step, level);
        if !votes.is_empty() || bookmarks.is_empty() {
            next = level + 1;
        }
    }
    for (blocks, found) in pages.iter_mut().zip(found) {
        for at in found {
            blocks[at].kind = Kind::Heading(levels[&step(&blocks[at])]);
        }
        join_labels(blocks);
    }
    close_gaps(pages);
}

/// Puts each heading one level under the heading it belongs to.
fn close_gaps(pages: &mut [Vec<Block>]) {
    let mut open: Vec<usize> = Vec::new();
    for block in pages.iter_mut().flatten() {
        if let Kind::Heading(level) = &mut block.kind {
            open.truncate(open.partition_point(|outer| outer < level));
            open.push(*level);
            *level = open.len() + 1;
        }
    }
}

/// The blocks that look like headings and head something. A cover's authors, a chart's labels and
/// the "Chapter" above a chapter's name are large too, but have no text of their own under them.
fn by_look(blocks: &[Block], body: &Body, bold_is_enough: bool) -> Vec<usize> {
    let mut found = Vec::new();
    // The size of what follows, if that is text or a heading.
    let mut below: Option<f32> = None;
    for (at, block) in blocks.iter().enumerate().rev() {
        let size = block.first().size;
        let next =
            blocks.get(at + 1).filter(|next| next.first().direction == block.first().direction);
        let stands_out = looks_like_heading(block, body)
            || bold_is_enough
                && is_bold_line(block, body)
                && next.is_some_and(|next| !is_bold(next));
        if matches!(block.kind, Kind::Heading(_)) {
            below = Some(size);
        } else if !stands_out {
            let is_text = !matches!(block.kind, Kind::Paragraph | Kind::Row)
                || block.text().chars().filter(|c| c.is_alphabetic()).count() >= 8;
            below = is_text.then_some(0.0);
        } else if next.is_some()
            && below.is_some_and(|below| below < size || is_label(&block.text()))
        {
            found.push(at);
            below = Some(size);
        } else {
            below = None;
        }
    }
    found
}

/// A short bold line by itself, in the body's size.
fn is_bold_line(block: &Block, body: &Body) -> bool {
    if block.kind != Kind::Paragraph
        || block.lines.len() > 1
        || block.first().size < 0.95 * body.size
        || !is_bold(block)
    {
        return false;
    }
    let text = block.text();
    text.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        && !text.ends_with(['.', ',', ';'])
        && (3..=80).contains(&text.chars().count())
}

/// Whether `text` is like "Chapter 3" or "Appendix B".
fn is_label(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(word, number)| {
        let is_number = number.parse::<u8>().is_ok()
            || number.len() == 1
            || number.chars().all(|c| "IVX".contains(c));
        word.chars().all(char::is_alphabetic) && is_number
    })
}

fn mark_bookmarked(blocks: &mut [Block], bookmarks: &[&Bookmark], body: &Body) {
    let keys: Vec<_> = blocks
        .iter()
        .take(MOST_PER_PAGE)
        .map(|block| is_short(block).then(|| key(&block.text())))
        .collect();
    for bookmark in bookmarks.iter().take(MOST_PER_PAGE) {
        let wanted = key(&bookmark.title);
        // Either may lack the other's "Chapter 3" or "2.1".
        let names = |block: &Block, text: &str| {
            let extra = text.strip_suffix(&wanted).or_else(|| wanted.strip_suffix(text));
            let is_label = |extra: &str| {
                extra.len() <= 12 && looks_like_heading(block, body)
                    || extra.chars().all(char::is_numeric)
            };
            let is_topic = block.kind == Kind::Row
                && block.first().cells().next().is_some_and(|cell| key(&text_of(cell)) == wanted);
            !text.is_empty() && !wanted.is_empty() && (extra.is_some_and(is_label) || is_topic)
        };
        let matches = blocks.iter_mut().zip(&keys).filter(|(block, text)| {
            !matches!(block.kind, Kind::Heading(_))
                && text.as_ref().is_some_and(|text| names(block, text))
        });
        let prominence = |block: &Block| block.first().size + f32::from(u8::from(is_bold(block)));
        if let Some((block, _)) = matches.min_by(|a, b| prominence(b.0).total_cmp(&prominence(a.0)))
        {
            block.kind = Kind::Heading(bookmark.depth + 2);
        }
    }
}

/// Joins a heading such as "Chapter 3" to the name that is set under it.
fn join_labels(blocks: &mut Vec<Block>) {
    blocks.dedup_by(|name, label| {
        let (Kind::Heading(level), Kind::Heading(label_level)) = (name.kind, label.kind) else {
            return false;
        };
        let joins = is_label(&label.text()) && name.first().size >= label.first().size;
        if joins {
            label.kind = Kind::Heading(level.min(label_level));
            label.lines.append(&mut name.lines);
        }
        joins
    });
}
