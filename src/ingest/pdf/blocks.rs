//! Lines to paragraphs, list items, table rows and code.
//!
//! Distances are in ems. The thresholds come from manuals and papers set by TeX, groff and FOP.

use std::collections::BTreeMap;

use super::lines::{Line, Word, is_unspaced, text_of};

/// How many cells back a wrapped line looks for its own.
const MOST_COLUMNS: usize = 16;

/// How most of a document's text is set.
pub struct Body {
    pub size: f32,
    /// From one baseline to the next within a paragraph.
    leading: f32,
}

impl Body {
    /// In a document typed wholly in monospace that face does not mean code, so it is cleared.
    pub fn measure(pages: &mut [Vec<Line>]) -> Self {
        let words = || pages.iter().flatten().flat_map(|line| &line.words);
        let monospace = words().filter(|word| word.face.monospace).count();
        if monospace * 100 > words().count() * 95 {
            let words = pages.iter_mut().flatten().flat_map(|line| &mut line.words);
            words.for_each(|word| word.face.monospace = false);
        }
        let prose =
            pages.iter().flatten().flat_map(|line| &line.words).filter(|word| !word.face.monospace);
        let size = commonest(prose.map(|word| (word.size, word.text.len()))).unwrap_or(10.0);
        let pairs = pages.iter().flat_map(|lines| lines.windows(2));
        let drops = pairs
            .filter(|pair| {
                pair.iter().all(|line| is_same_size(line.size, size)) && ends_mid_sentence(&pair[0])
            })
            .map(|pair| (pair[1].baseline - pair[0].baseline, pair[0].words.len()))
            .filter(|(drop, _)| (0.9..2.5).contains(&(drop / size)));
        Self { size, leading: commonest(drops).map_or(1.2, |drop| drop / size) }
    }
}

/// The value, to a tenth, that has the most weight.
fn commonest(weighted: impl Iterator<Item = (f32, usize)>) -> Option<f32> {
    let mut weights = BTreeMap::<u32, usize>::new();
    weighted.for_each(|(value, weight)| {
        *weights.entry((value * 10.0).round() as u32).or_default() += weight
    });
    weights.into_iter().rev().max_by_key(|entry| entry.1).map(|entry| entry.0 as f32 / 10.0)
}

pub fn is_same_size(a: f32, b: f32) -> bool {
    (a / b - 1.0).abs() < 0.06
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Paragraph,
    /// Its first word is a bullet or a number.
    Item,
    /// A line of a table of contents or an index, with dots that lead to a page number.
    Entry,
    /// A row of a table: it has several cells.
    Row,
    Code,
    Heading(usize),
}

/// Lines that are read as one. There is always at least one.
pub struct Block {
    pub kind: Kind,
    pub lines: Vec<Line>,
}

pub struct Cell<'a> {
    pub words: Vec<&'a Word>,
    left: f32,
    right: f32,
}

impl Cell<'_> {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }
}

impl Block {
    pub fn first(&self) -> &Line {
        &self.lines[0]
    }

    pub fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(Line::text).collect::<Vec<_>>().join(" ")
    }

    /// The cells of a row, each with its wrapped lines.
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let mut cells: Vec<Cell> = Vec::new();
        for words in self.lines.iter().flat_map(Line::cells) {
            let piece = Cell {
                left: words[0].left,
                right: words[words.len() - 1].right,
                words: words.iter().collect(),
            };
            match cells.iter_mut().rev().take(MOST_COLUMNS).find(|cell| cell.overlaps(&piece)) {
                Some(cell) => cell.words.extend(piece.words),
                None => cells.push(piece),
            }
        }
        cells
    }

    /// Whether `line` starts a cell to the right of this block, which was then a wrapped cell too.
    fn is_row_with(&self, line: &Line) -> bool {
        let (first, last) = (self.first(), self.last());
        let is_cell = self.kind == Kind::Row || self.lines.len() <= 3;
        let heights = first.baseline - 2.0 * line.size..last.baseline + 0.5 * line.size;
        is_cell
            && line.direction == last.direction
            && line.left() > last.right()
            && heights.contains(&line.baseline)
    }

    /// The longest step down to `line` that stays within this block.
    fn reach(&self, line: &Line, body: &Body) -> f32 {
        let own = match self.lines.as_slice() {
            [.., before, last] => (last.baseline - before.baseline) / line.size * 1.08,
            // Abstracts, notes and headings may be set looser than the body.
            [only] if ends_mid_sentence(only) && self.is_full_before(line) => 1.65,
            _ if line.size > 1.15 * body.size => 1.5,
            _ => 0.0,
        };
        own.clamp(1.25, 1.7).max(body.leading * 1.12)
    }

    fn takes(&self, line: &Line, kind: Kind, body: &Body) -> bool {
        let last = self.last();
        let em = last.size.max(line.size);
        let drop = (line.baseline - last.baseline) / em;
        let indent = (line.left() - last.left()) / em;
        if line.direction != last.direction {
            return false;
        }
        if self.kind == Kind::Row
            && line.left() > self.first().left() + 2.0 * em
            && kind != Kind::Item
        {
            let is_next_row =
                line.cells().count() > 1 && line.left() < self.first().words[0].right + em;
            if (0.5..1.45).contains(&drop) && !is_next_row && indent.abs() < 1.5 {
                return true;
            }
        }
        if self.kind == Kind::Code {
            let goes_on =
                kind == Kind::Code || line.words[0].face.monospace && drop < 1.35 && !is_wide(line);
            return goes_on && (0.5..3.2).contains(&drop);
        }
        let is_hyphenated = last.words[last.words.len() - 1]
            .text
            .strip_suffix('-')
            .is_some_and(|it| it.ends_with(char::is_alphabetic));
        let reads_on = ends_mid_sentence(last)
            && line.words[0]
                .text
                .starts_with(|c: char| c.is_lowercase() || is_unspaced(c) && is_wide(last));
        let is_alike = is_same_size(last.size, line.size)
            || reads_on && (last.size / line.size - 1.0).abs() < 0.15;
        let is_bold = |line: &Line| line.share(|face| face.bold) > 0.9;
        if !is_alike
            || self.kind == Kind::Entry
            || is_bold(last) != is_bold(line) && !is_hyphenated && !(reads_on && is_wide(last))
        {
            return false;
        }
        if drop < 0.0 {
            let is_next_column = line.left() > last.right() - em && is_wide(last);
            return is_next_column && reads_on && kind == Kind::Paragraph && self.kind != Kind::Row;
        }
        let is_large = line.size > 1.15 * body.size;
        if drop < 0.5 || drop > self.reach(line, body) {
            return false;
        }
        let is_sibling = kind == Kind::Item
            && (self.kind == Kind::Item
                || !ends_mid_sentence(last)
                || is_bullet(&line.words[0].text));
        if is_sibling || kind == Kind::Entry && indent < 0.5 {
            return false;
        }
        if self.kind == Kind::Row
            && kind != Kind::Row
            && self.first().cells().last().is_some_and(|cell| line.left() > cell[0].left - em)
        {
            return true;
        }
        let is_like_last = line.cells().count() > 2 || last.cells().count() > 1;
        if kind == Kind::Row && (!reads_on || is_like_last)
            || self.kind == Kind::Row
                && !(reads_on && is_wide(last) && last.cells().count() <= 2 && kind != Kind::Code)
        {
            return false;
        }
        if is_large || is_hyphenated {
            return true;
        }
        let is_centred = (line.left() + line.right() - last.left() - last.right()).abs() < 0.5 * em;
        // Only a first line may stand out from, or hang over, the rest.
        let may_shift = self.lines.len() == 1
            && (indent < 0.0 || self.kind == Kind::Item || ends_mid_sentence(last));
        let is_aligned =
            indent.abs() < 0.6 || may_shift && indent.abs() < 8.0 || is_centred && reads_on;
        is_aligned
            && (self.is_full_before(line)
                || reads_on && is_wide(last) && kind == Kind::Paragraph && indent < 0.6)
    }

    /// Whether the last line ended because the first word of `next` did not fit on it.
    fn is_full_before(&self, next: &Line) -> bool {
        let last = self.last();
        let neighbours = self.lines.iter().rev().take(3).filter(|line| line.left() < last.right());
        let margin = neighbours.map(Line::right).fold(next.right(), f32::max);
        let word = next.words.chunk_by(|_, b| !b.follows_space).next().unwrap_or(&next.words);
        let needed = if word[0].text.starts_with(is_unspaced) {
            2.0 * next.size
        } else {
            word[word.len() - 1].right - word[0].left
        };
        is_wide(last) && last.right() + needed + last.size > margin
    }
}

/// Whether the line is long enough to have been wrapped. A newspaper's column is about 14 ems.
fn is_wide(line: &Line) -> bool {
    line.right() - line.left() > 13.0 * line.size
}

fn ends_mid_sentence(line: &Line) -> bool {
    !line.words[line.words.len() - 1].text.ends_with(['.', ':', '!', '?', '。'])
}

fn is_bullet(word: &str) -> bool {
    word.parse().is_ok_and(|c: char| "•◦▪■□●○‣⁃∙·➢►▶".contains(c))
}

/// Whether `word` is `1.` or `1)`.
pub fn is_ordinal(word: &str) -> bool {
    word.strip_suffix(['.', ')'])
        .is_some_and(|digits| digits.parse::<u8>().is_ok() && !digits.starts_with('+'))
}

/// The name and the page numbers of an entry, between which is a row of dots.
pub fn split_entry(text: &str) -> Option<(&str, &str)> {
    let is_filler = |c| c == '.' || c == ' ';
    let (name, rest) = text.split_at(text.find(" . .").into_iter().chain(text.find("....")).min()?);
    let pages = rest.trim_start_matches(is_filler);
    let is_pages =
        !pages.is_empty() && pages.chars().all(|c| c.is_ascii_digit() || "ivx, –-".contains(c));
    is_pages.then(|| (name.trim_end_matches(is_filler), pages))
}

fn kind_of(line: &Line) -> Kind {
    let first = &line.words[0];
    let is_marker = is_bullet(&first.text)
        || !first.face.monospace
            && (is_ordinal(&first.text) || ["-", "–", "*", "∗"].contains(&first.text.as_str()));
    if split_entry(&text_of(&line.words)).is_some() {
        Kind::Entry
    } else if is_marker && line.words.len() > 1 {
        Kind::Item
    } else if line.share(|face| face.monospace) > 0.95 {
        Kind::Code
    } else if line.cells().nth(1).is_some() {
        Kind::Row
    } else {
        Kind::Paragraph
    }
}

pub fn group(lines: Vec<Line>, body: &Body) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines {
        let kind = kind_of(&line);
        match blocks.last_mut() {
            Some(block) if block.takes(&line, kind, body) => {
                block.kind = if kind == Kind::Entry { kind } else { block.kind };
                block.lines.push(line);
            }
            Some(block) if kind != Kind::Entry && block.is_row_with(&line) => {
                block.kind = Kind::Row;
                block.lines.push(line);
            }
            _ => blocks.push(Block { kind, lines: vec![line] }),
        }
    }
    blocks
}
