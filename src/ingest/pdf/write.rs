//! Blocks to markdown. Text stays under the marker of its page, except the end of a split word.

use rustc_hash::FxHashSet;

use super::blocks::{Block, Kind, is_ordinal, split_entry};
use super::lines::{Line, Word, is_unspaced, text_of};
use crate::ingest::compose::{self, Inline, Style};

/// Wider gaps in code are cut to this, so that a far-flung glyph cannot make a huge line.
const MOST_SPACES: f32 = 60.0;

pub fn document(title: Option<&str>, mut pages: Vec<Vec<Block>>) -> String {
    mend_hyphens(&mut pages);
    let mut parts = Vec::from_iter(title.map(|title| Inline::plain(title).heading(1)));
    for (at, blocks) in pages.iter().enumerate() {
        parts.push(format!("<!-- page {} -->", at + 1));
        for group in blocks.chunk_by(belong_together) {
            match group[0].kind {
                Kind::Item | Kind::Entry => parts.push(list(group)),
                Kind::Row if group.len() > 1 => parts.push(table(group)),
                Kind::Row | Kind::Paragraph => parts.push(inline(words(&group[0])).paragraph()),
                Kind::Heading(level) => parts.push(inline(words(&group[0])).heading(level)),
                Kind::Code => parts.push(code(&group[0].lines)),
            }
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn belong_together(a: &Block, b: &Block) -> bool {
    match (a.kind, b.kind) {
        (Kind::Item, Kind::Item) | (Kind::Entry, Kind::Entry) => true,
        (Kind::Row, Kind::Row) => {
            let (a, b) = (a.cells(), b.cells());
            a.len() == b.len()
                && a.iter().zip(&b).filter(|(a, b)| !a.overlaps(b)).count() * 3 <= a.len()
        }
        _ => false,
    }
}

fn words(block: &Block) -> impl Iterator<Item = &Word> {
    block.lines.iter().flat_map(|line| &line.words)
}

fn inline<'a>(words: impl IntoIterator<Item = &'a Word>) -> Inline {
    let mut inline = Inline::default();
    let (mut after_code, mut after_letter) = (false, false);
    for word in words {
        // Signs borrowed from a monospace font, as in C++, are not code.
        let is_borrowed =
            after_letter && !word.follows_space && !word.text.contains(char::is_alphanumeric);
        let code = word.face.monospace && (after_code || !is_borrowed);
        if word.follows_space {
            inline.push(" ", &Style { code: code && after_code, ..Style::default() });
        }
        inline.push(&word.text, &Style { code, ..Style::default() });
        (after_code, after_letter) = (code, word.text.ends_with(char::is_alphabetic));
    }
    inline
}

fn list(items: &[Block]) -> String {
    // The left edge and marker width of each item that is open around the current one.
    let mut open: Vec<(f32, usize)> = Vec::new();
    let mut lines = Vec::new();
    for item in items {
        let (left, em) = (item.first().left(), item.first().size);
        let first = item.first().words[0].text.as_str();
        let (marker, text) = match item.kind {
            Kind::Entry => ("-", without_leaders(item)),
            _ if is_ordinal(first) => (first, inline(words(item).skip(1))),
            _ => ("-", inline(words(item).skip(1))),
        };
        // A long way to the right is the next column, not a deeper level.
        open.retain(|outer| (0.7 * em..8.0 * em).contains(&(left - outer.0)));
        let depth: usize = open.iter().map(|outer| outer.1).sum();
        lines.push(format!("{}{marker} {}", " ".repeat(depth), text.paragraph()));
        open.push((left, marker.len() + 1));
    }
    lines.join("\n")
}

/// An entry of a table of contents, with one ellipsis for its row of dots.
fn without_leaders(entry: &Block) -> Inline {
    let text = text_of(words(entry));
    Inline::plain(
        &split_entry(&text).map_or(text.clone(), |(name, pages)| format!("{name} … {pages}")),
    )
}

fn table(rows: &[Block]) -> String {
    let cells =
        |row: &Block| row.cells().into_iter().map(|cell| inline(cell.words).cell()).collect();
    compose::table(&rows.iter().map(cells).collect::<Vec<_>>())
}

/// Code, with its indentation, alignment and blank lines worked out from where it is drawn.
fn code(lines: &[Line]) -> String {
    let words = || lines.iter().flat_map(|line| &line.words);
    let sample = words().filter(|word| word.face.monospace).max_by_key(|word| word.text.len());
    let pitch =
        sample.map_or(1.0, |word| (word.right - word.left) / word.text.chars().count() as f32);
    let margin = lines.iter().map(Line::left).fold(f32::MAX, f32::min);
    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        if at > 0 {
            let skips_a_line = line.baseline - lines[at - 1].baseline > 1.8 * line.size;
            text += if skips_a_line { "\n\n" } else { "\n" };
        }
        let mut pen = margin;
        for (at, word) in line.words.iter().enumerate() {
            let spaces = ((word.left - pen) / pitch).round().min(MOST_SPACES) as usize;
            text += &" ".repeat(spaces.max(usize::from(at > 0 && word.follows_space)));
            text += &word.text;
            pen = word.right;
        }
    }
    compose::fence(&text, "")
}

/// Rejoins what line ends split. A hyphen goes, unless the document shows it to be the word's own.
fn mend_hyphens(pages: &mut [Vec<Block>]) {
    let mut known = FxHashSet::default();
    for line in pages.iter().flatten().flat_map(|block| &block.lines) {
        // The first word of a line may be the end of a split one.
        known.extend(line.words.iter().skip(1).map(|word| bare(&word.text)));
    }
    for block in pages.iter_mut().flatten().filter(|block| block.kind != Kind::Code) {
        for at in 1..block.lines.len() {
            let (before, after) = block.lines.split_at_mut(at);
            let is_next_cell = block.kind == Kind::Row && after[0].left() > before[at - 1].right();
            if !is_next_cell && let Some(end) = before[at - 1].words.last_mut() {
                after[0].words[0].follows_space = !join(end, &after[0].words[0], &known);
            }
        }
    }
    for at in 1..pages.len() {
        let (before, after) = pages.split_at_mut(at);
        let is_prose = |block: &&mut Block| matches!(block.kind, Kind::Paragraph | Kind::Item);
        let last =
            before[at - 1].last_mut().filter(is_prose).and_then(|block| block.lines.last_mut());
        let first = after[0].first_mut().filter(is_prose).map(|block| &mut block.lines[0].words);
        if let Some((end, next)) = last.and_then(|line| line.words.last_mut()).zip(first)
            && next.len() > 1
            && end.text.ends_with('-')
            && next[0].text.starts_with(char::is_lowercase)
            && join(end, &next[0], &known)
        {
            end.text += &next.remove(0).text;
        }
    }
}

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

/// Whether `next` follows `end` without a space. Takes off a hyphen that only marked the split.
fn join(end: &mut Word, next: &Word, known: &FxHashSet<String>) -> bool {
    let Some(stem) =
        end.text.strip_suffix('-').filter(|stem| stem.ends_with(char::is_alphanumeric))
    else {
        let splits_address = end.text.contains("://")
            && end.text.ends_with(['/', '_'])
            && next.text.contains(['/', '.'])
            && !next.text.ends_with('.');
        return end.text.ends_with(is_unspaced) && next.text.starts_with(is_unspaced)
            || splits_address
            || end.face.monospace && next.face.monospace && end.text.ends_with("--")
            || end.text.ends_with('—') && end.text.len() > 3;
    };
    let (head, tail) = (bare(stem), bare(&next.text));
    let is_word = |part: &str| part.len() > 3 && known.contains(part);
    let could_be_split = stem.ends_with(char::is_alphabetic)
        && (next.text.starts_with(char::is_lowercase)
            || stem.ends_with(char::is_uppercase) && !next.text.contains(char::is_lowercase));
    let is_compound = known.contains(&format!("{head}-{tail}"))
        || is_word(&head) && is_word(&tail)
        || end.face.monospace;
    if known.contains(&format!("{head}{tail}")) || could_be_split && !is_compound {
        end.text.pop();
    }
    true
}
