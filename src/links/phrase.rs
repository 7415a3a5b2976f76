//! The words around a link, which say why it is there.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::markdown::links::Link;
use crate::markdown::{Block, Document, prose};
use crate::tokens;

/// How far, in bytes, a phrase reaches to either side of its link: about a long sentence.
const REACH: usize = 240;
const PHRASE_TOKENS: usize = 60;

/// The sentence that `link` stands in, without markup.
pub(super) fn around(text: &str, link: &Link) -> String {
    let (before, after) = sides(text, link);
    let unwrapped = |side: Range<usize>| text[side].replace(['\r', '\n'], " ");
    // The letter stands for the link, so that a full stop next to it ends a sentence.
    let (before, after) = (unwrapped(before) + "A", format!("a{}", unwrapped(after)));
    let opening = before.split_sentence_bounds().last().unwrap_or("A");
    let closing = after.split_sentence_bounds().next().unwrap_or("a");
    let sentence = format!(
        "{}{}{}",
        &opening[..opening.len() - 1],
        clipped(&text[link.span.clone()]),
        &closing[1..]
    );
    let blocks = Document::parse(sentence.trim()).blocks;
    let plain = blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ");
    tokens::shorten(&prose::one_line(&plain), PHRASE_TOKENS).into_owned()
}

/// Whether `link` has next to no words beside it that are not links themselves.
pub(crate) fn stands_alone(text: &str, link: &Link) -> bool {
    // A property has its name to explain it, and a definition that nothing uses is not shown.
    if link.is_aside {
        return false;
    }
    let (before, after) = sides(text, link);
    let source = clipped(&text[before.start..after.end]).trim();
    let blocks = Document::parse(source).blocks;
    let letters = |block: &Block| block.text.len().saturating_sub(block.linked);
    // "See also:" and a few commas are as much as a bare list of links has.
    blocks.iter().map(letters).sum::<usize>() <= "See also: , , .".len()
}

/// Pictures can nest, and each would be parsed again with all that is in it.
fn clipped(source: &str) -> &str {
    &source[..source.floor_char_boundary(8 * REACH)]
}

/// The text of the link's block before and after it, without the items nested below.
fn sides(text: &str, link: &Link) -> (Range<usize>, Range<usize>) {
    let Range { start, end } = link.span;
    let first =
        text.ceil_char_boundary(start.saturating_sub(REACH)).max(link.block.start).min(start);
    let last = text.floor_char_boundary(end + REACH).min(link.block.end).max(end);
    let rest = &text[end..last];
    let mut line_ends = rest.match_indices('\n').map(|(at, _)| at);
    let nested = line_ends.find(|&at| rest[at..].trim_start().starts_with(['-', '*', '+']));
    (first..start, end..nested.map_or(last, |at| end + at))
}
