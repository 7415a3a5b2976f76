//! Finds running heads, running feet and page numbers.
//!
//! They are the outermost text of a page, stand apart from the rest, keep one height from page to
//! page, repeat or count the pages, and are a small part of the document. What does not do all of
//! this is text: a head that stays is clutter, but a line that goes is lost.

use rustc_hash::FxHashMap;

use super::lines::Line;

/// The least step, in ems of the body, from a head to the text. Lines of text are 1.2 apart.
const APART: f32 = 1.6;
/// A step that sets a head apart even from double-spaced text.
const FAR_APART: f32 = 3.5;
/// How many rows a head may have.
const ROWS: usize = 3;

/// The rows at the top or the bottom of a page, up to the first wide gap.
struct Band {
    page: usize,
    /// The heights of its outermost and its innermost row, measured outwards.
    outer: f32,
    inner: f32,
    /// Its words without the numbers that could be the page's.
    label: String,
    /// By how much each of those numbers is ahead of the page's place in the file.
    offsets: Vec<i64>,
    words: usize,
    /// Whether the page has other text, and the gap to it is wider than the next gap within it.
    is_apart: bool,
}

pub fn remove_running_heads(pages: &mut [Vec<Line>], body_size: f32) {
    let all_words: usize = pages.iter().flatten().map(|line| line.words.len()).sum();
    for outwards in [-1.0, 1.0] {
        let band = |(page, lines): (usize, &Vec<Line>)| outermost(page, lines, outwards, body_size);
        let mut bands: Vec<Band> = pages.iter().enumerate().filter_map(band).collect();
        bands.sort_by(|a, b| a.outer.total_cmp(&b.outer));
        for level in bands.chunk_by(|a, b| b.outer - a.outer < 1.0) {
            let found = running(level, pages.len());
            if found.iter().map(|band| band.words).sum::<usize>() * 4 <= all_words {
                for band in found {
                    pages[band.page].retain(|line| line.baseline * outwards < band.inner);
                }
            }
        }
    }
}

fn outermost(page: usize, lines: &[Line], outwards: f32, body_size: f32) -> Option<Band> {
    let height = |line: &Line| line.baseline * outwards;
    let mut lines: Vec<&Line> = lines.iter().collect();
    lines.sort_by(|a, b| height(b).total_cmp(&height(a)));
    let rows: Vec<_> = lines.chunk_by(|a, b| height(a) - height(b) < 0.5 * body_size).collect();
    let steps: Vec<f32> =
        rows.windows(2).map(|two| height(two[0][0]) - height(two[1][0])).collect();
    let last = steps.iter().take(ROWS).position(|&step| step > APART * body_size).unwrap_or(0);
    let lines = rows.get(..=last)?.concat();
    let is_sentence = |line: &&Line| {
        let text = line.text();
        text.ends_with('.') && line.size > 0.95 * body_size && !text.contains('©')
    };
    if lines.iter().any(|line| line.size > 1.25 * body_size) || lines.iter().all(is_sentence) {
        return None;
    }

    let (mut label, mut offsets) = (String::new(), Vec::new());
    for text in lines.iter().map(|line| line.text()) {
        let words: Vec<&str> =
            text.split(' ').filter(|it| it.contains(char::is_alphanumeric)).collect();
        for (at, word) in words.iter().enumerate() {
            // First, or last but for something like "of 9".
            let rest = &words[at + 1..];
            let at_end = at == 0 || rest.len() <= 2 && rest.iter().all(|word| word.len() <= 4);
            match page_number(word).filter(|_| at_end) {
                // Footnotes count up too, so several rows have to repeat.
                Some(number) => offsets.extend((last == 0).then_some(number - page as i64)),
                None => label += word,
            }
        }
    }
    let within = steps.iter().skip(last + 1).take(3).copied().reduce(f32::min).unwrap_or(0.0);
    Some(Band {
        page,
        outer: height(lines.first()?),
        inner: height(lines.last()?),
        label,
        offsets,
        words: lines.iter().map(|line| line.words.len()).sum(),
        is_apart: steps.get(last).is_some_and(|&step| {
            step > (1.2 * within).clamp(APART * body_size, FAR_APART * body_size)
        }),
    })
}

/// Reads `12`, `12/80` or, as in a preface, `xii`.
fn page_number(word: &str) -> Option<i64> {
    let word = word.split('/').next()?.trim_matches(['-', '–', '—']);
    let ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let rest = word.trim_start_matches('x');
    let roman =
        ones.iter().position(|&one| one == rest).map(|one| (word.len() - rest.len()) * 10 + one);
    word.parse::<u32>().ok().map(i64::from).or(roman.filter(|&n| n > 0).map(|n| n as i64))
}

/// Those of `bands`, which are at one height, that are running heads.
fn running(bands: &[Band], page_count: usize) -> Vec<&Band> {
    let mut labels = FxHashMap::<&str, usize>::default();
    let mut offsets = FxHashMap::<i64, usize>::default();
    for band in bands {
        *labels.entry(&band.label).or_default() += 1;
        band.offsets.iter().for_each(|&offset| *offsets.entry(offset).or_default() += 1);
    }
    let counts_pages = |band: &Band| band.offsets.iter().any(|offset| offsets[offset] >= 2);
    let repeats = |band: &Band| labels[band.label.as_str()] >= page_count.clamp(2, 3);
    let found: Vec<&Band> =
        bands.iter().filter(|band| counts_pages(band) || repeats(band)).collect();
    let apart = found.iter().filter(|band| band.is_apart).count();
    if apart >= 2 && apart * 2 > bands.len() { found } else { Vec::new() }
}
