//! Glyphs to words and lines.
//!
//! Positions are in points, turned so that the text is upright: `left` grows along the line and
//! `baseline` down the page. Distances are compared in ems, the size of the font at hand.

use unicode_normalization::char::compose;

use super::font::Face;
use crate::tokens::is_cjk;

/// The least gap that is a space. Kerning stays under 0.1 em, and the tightest justified spaces are
/// near 0.17.
const SPACE: f32 = 0.13;
/// The least gap between table cells or columns. The loosest justified spaces are just under it.
const CELL_GAP: f32 = 1.1;

/// The way a line runs on the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Right,
    Up,
    Left,
    Down,
}

impl Direction {
    pub fn of(x: f32, y: f32) -> Self {
        match (x.abs() >= y.abs(), x >= 0.0, y >= 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Up,
            (false, _, false) => Self::Down,
        }
    }

    /// A point of the page, measured along and below text that runs this way.
    pub fn upright(self, x: f32, y: f32) -> (f32, f32) {
        match self {
            Self::Right => (x, -y),
            Self::Up => (y, x),
            Self::Left => (-x, y),
            Self::Down => (-y, -x),
        }
    }
}

pub struct Glyph<'a> {
    pub text: &'a str,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub face: Face,
    pub direction: Direction,
}

/// Glyphs of one face with no space between them.
pub struct Word {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub size: f32,
    pub face: Face,
    pub follows_space: bool,
}

/// Words on one baseline. There is always at least one.
pub struct Line {
    pub words: Vec<Word>,
    pub baseline: f32,
    /// The size of most of its text.
    pub size: f32,
    pub direction: Direction,
}

impl Line {
    pub fn left(&self) -> f32 {
        self.words[0].left
    }

    pub fn right(&self) -> f32 {
        self.words[self.words.len() - 1].right
    }

    pub fn text(&self) -> String {
        text_of(&self.words)
    }

    /// The share of its characters whose face passes `test`. Punctuation in another face, which
    /// fonts often borrow, does not count against it.
    pub fn share(&self, test: impl Fn(Face) -> bool) -> f32 {
        let (mut passed, mut all) = (0, 0);
        for word in &self.words {
            let counts = |&c: &char| test(word.face) || c.is_alphanumeric();
            let count = word.text.chars().filter(counts).count();
            all += count;
            passed += if test(word.face) { count } else { 0 };
        }
        passed as f32 / all.max(1) as f32
    }

    /// Its words, split at gaps too wide to be spaces, which are wider in monospace.
    pub fn cells(&self) -> impl Iterator<Item = &[Word]> {
        self.words.chunk_by(|a, b| {
            let spaces = if a.face.monospace && b.face.monospace { 1.5 } else { 1.0 };
            b.left - a.right < spaces * CELL_GAP * self.size
        })
    }
}

pub fn text_of<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    let mut text = String::new();
    for word in words {
        text.extend((word.follows_space && !text.is_empty()).then_some(' '));
        text += &word.text;
    }
    text
}

/// Whether `c` belongs to a script that is written without spaces.
pub fn is_unspaced(c: char) -> bool {
    let is_hangul = matches!(c, '\u{1100}'..='\u{11FF}' | '\u{AC00}'..='\u{D7AF}');
    is_cjk(c) && !is_hangul || matches!(c, '\u{3001}'..='\u{301F}' | '\u{FF01}'..='\u{FF65}')
}

/// Gathers the glyphs of a page, in the order they are drawn.
#[derive(Default)]
pub struct Typesetter {
    lines: Vec<Line>,
    /// Where the last glyph began, and its baseline.
    last: (f32, f32),
    space_was_drawn: bool,
}

impl Typesetter {
    /// Returns whether the glyph began a word.
    pub fn add(&mut self, glyph: &Glyph) -> bool {
        let &Glyph { text, left, right, baseline, size, face, direction } = glyph;
        if text.trim().is_empty() && !text.is_empty() {
            self.space_was_drawn = true;
            return false;
        }
        // Superscripts and accents stay within these bounds, and the next line does not.
        let line = self.lines.last_mut().filter(|line| {
            let em = size.max(line.size);
            line.direction == direction
                && (baseline - line.baseline).abs() < 0.55 * em
                && left > self.last.0 - 0.8 * em
        });
        let (last_left, last_baseline) = std::mem::replace(&mut self.last, (left, baseline));
        let mut word = Word { text: String::new(), left, right, size, face, follows_space: true };
        let Some(line) = line else {
            if text.is_empty() {
                self.last = (last_left, last_baseline);
                return false;
            }
            self.space_was_drawn = false;
            word.text += text;
            self.lines.push(Line { words: vec![word], baseline, size, direction });
            return true;
        };
        let Some(last) = line.words.last_mut() else { return false };
        let gap = (left - last.right) / size.max(last.size);
        if text.is_empty() {
            last.right = if gap < SPACE { last.right.max(right) } else { last.right };
            return false;
        }
        let is_overstruck =
            (left - last_left).abs() < 0.3 * (right - left) && last.text.ends_with(text);
        if is_overstruck || left < last.right - 0.2 * size && add_accent(&mut last.text, text) {
            last.right = last.right.max(right);
            return false;
        }
        let is_spread =
            text.starts_with(is_unspaced) && last.text.ends_with(is_unspaced) && gap < 0.7;
        word.follows_space =
            std::mem::take(&mut self.space_was_drawn) && gap > 0.02 || gap > SPACE && !is_spread;
        // A footnote's number or an exponent would otherwise change the word before it.
        let is_raised = size < 0.85 * last.size && baseline < last_baseline - 0.2 * last.size;
        let is_mark = text.starts_with(|c: char| {
            c.is_ascii_digit() || c.is_lowercase() && last.text.ends_with(char::is_alphabetic)
        });
        if is_raised && is_mark && !word.follows_space {
            word.text.push('^');
        }
        if !word.follows_space
            && face.monospace == last.face.monospace
            && (size / last.size - 1.0).abs() < 0.1
        {
            last.text += text;
            last.right = last.right.max(right);
            return false;
        }
        if size > line.size * 1.1 {
            (line.size, line.baseline) = (size, baseline);
        }
        word.text += text;
        line.words.push(word);
        true
    }

    pub fn finish(&mut self) -> Vec<Line> {
        let mut lines = std::mem::take(self).lines;
        // Some producers make text bold by drawing it twice.
        lines.dedup_by(|a, b| {
            (a.baseline - b.baseline).abs() + (a.left() - b.left()).abs() < 0.2 * a.size
                && a.text() == b.text()
        });
        for line in &mut lines {
            // A bullet, an item's number or a drop capital has a size of its own.
            let is_led = line.words.len() > 1 && line.words[0].text.chars().count() <= 2;
            let mut sizes: Vec<_> = line.words[usize::from(is_led)..]
                .iter()
                .map(|word| (word.size, word.text.len()))
                .collect();
            sizes.sort_by(|a, b| b.0.total_cmp(&a.0));
            // Small capitals and inline code are smaller than the text they are part of.
            let mut rest = sizes.iter().map(|size| size.1).sum::<usize>() / 3;
            let main = sizes
                .iter()
                .find(|size| rest.checked_sub(size.1).map(|left| rest = left).is_none());
            line.size = main.map_or(line.size, |size| size.0);
            put_in_logical_order(line);
            // Accents that found no letter stand for the ASCII signs, as in `~/.profile`.
            for word in line.words.iter_mut().filter(|word| word.text.contains(['˜', 'ˆ'])) {
                word.text = word.text.replace('˜', "~").replace('ˆ', "^");
            }
            line.words.shrink_to_fit();
        }
        lines
    }
}

/// Hebrew and Arabic are drawn from the left, last letter first. The words keep their places, which
/// the layout is told by, and exchange their text.
fn put_in_logical_order(line: &mut Line) {
    let is_backward = |c: char| matches!(c, '\u{5BE}'..='\u{65F}' | '\u{66E}'..='\u{6EF}' | '\u{6FA}'..='\u{8FF}');
    let backward = line.words.iter().filter(|word| word.text.contains(is_backward)).count();
    if backward == 0 {
        return;
    }
    let mut texts: Vec<String> =
        line.words.iter_mut().map(|word| std::mem::take(&mut word.text)).collect();
    let is_backward_line = backward * 2 >= texts.len();
    if is_backward_line {
        texts.reverse();
    }
    for run in texts.chunk_by_mut(|a, b| a.contains(is_backward) == b.contains(is_backward)) {
        if run[0].contains(is_backward) != is_backward_line {
            run.reverse();
        }
    }
    for (word, text) in line.words.iter_mut().zip(texts) {
        word.text = if text.contains(is_backward) { text.chars().rev().collect() } else { text };
    }
}

/// TeX draws an accent and then a letter under it. Returns whether `next` and the end of `word`
/// were such a pair, and are now one character.
fn add_accent(word: &mut String, next: &str) -> bool {
    let mark = |accent: char| {
        let at = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛".chars().position(|c| c == accent)?;
        "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30A}\u{30B}\u{30C}\u{327}\u{328}".chars().nth(at)
    };
    let join = |letter, accent| compose(if letter == 'ı' { 'i' } else { letter }, mark(accent)?);
    let pair = word.chars().next_back().zip(next.parse::<char>().ok());
    let Some(joined) = pair.and_then(|(a, b)| join(a, b).or_else(|| join(b, a))) else {
        return false;
    };
    word.pop();
    word.push(joined);
    true
}
