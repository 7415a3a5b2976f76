//! Puts the lines of a page in reading order.
//!
//! Nearly every producer draws text in the order it is read, and knows better than geometry where a
//! table's cell or a column ends. So that order stands, except where the page's geometry denies it.

use super::lines::{Line, text_of};

/// Ordering compares every two stacks. A page with more is a chart or a table, and stays as drawn.
const MOST_STACKS: usize = 300;

/// Lines that were drawn one under the other.
struct Stack {
    lines: Vec<Line>,
    left: f32,
    right: f32,
    top: f32,
    bottom: f32,
}

impl Stack {
    fn takes(&self, line: &Line) -> bool {
        let drop = (line.baseline - self.bottom) / line.size;
        (0.0..4.0).contains(&drop) && line.left() < self.right && line.right() > self.left
    }

    fn comes_before(&self, other: &Self) -> bool {
        let is_above =
            self.bottom < other.top - 1.0 && self.left < other.right && other.left < self.right;
        let is_beside = self.right <= other.left
            && self.top <= other.bottom + 1.0
            && other.top <= self.bottom + 1.0;
        is_above || is_beside
    }
}

pub fn for_reading(lines: Vec<Line>) -> Vec<Line> {
    let mut lengths = [0; 4];
    lines.iter().for_each(|line| lengths[line.direction as usize] += line.words.len());
    let main = (0..lengths.len()).rev().max_by_key(|&direction| lengths[direction]);
    let (upright, turned): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| Some(line.direction as usize) == main);
    let mut ordered = sort_stacks(stack(part_columns(upright)));
    ordered.extend(turned);
    ordered
}

/// Parts two columns of prose that were drawn across, a row of both at a time.
fn part_columns(lines: Vec<Line>) -> Vec<Line> {
    let left = lines.iter().map(Line::left).fold(f32::MAX, f32::min);
    let right = lines.iter().map(Line::right).fold(f32::MIN, f32::max);
    // Where the second column starts, if the line is two cells that each fill most of a column.
    let second_start = |line: &Line| {
        let cells: Vec<_> = line.cells().collect();
        let is_prose = cells.iter().all(|cell| {
            cell[cell.len() - 1].right - cell[0].left > 0.33 * (right - left)
                && text_of(*cell).len() >= 20
        });
        (cells.len() == 2 && is_prose && line.share(|face| face.monospace) < 0.5)
            .then(|| cells[1][0].left)
    };
    let mut starts: Vec<f32> = lines.iter().filter_map(second_start).collect();
    starts.sort_by(f32::total_cmp);
    if starts.len() < 3 || starts.len() * 3 < lines.len() {
        return lines;
    }
    let gutter = starts[starts.len() / 4] - 2.0;
    let (mut parted, mut second) = (Vec::new(), Vec::new());
    for mut line in lines {
        let at = line.words.iter().position(|word| word.left > gutter).unwrap_or(line.words.len());
        if line.cells().any(|cell| cell[0].left <= gutter && cell[cell.len() - 1].right > gutter) {
            parted.append(&mut second);
        } else if at == 0 {
            second.push(line);
            continue;
        } else if at < line.words.len() {
            second.push(Line { words: line.words.split_off(at), ..line });
        }
        parted.push(line);
    }
    parted.append(&mut second);
    parted
}

fn stack(lines: Vec<Line>) -> Vec<Stack> {
    let mut stacks: Vec<Stack> = Vec::new();
    for line in lines {
        let (left, right, baseline) = (line.left(), line.right(), line.baseline);
        match stacks.last_mut() {
            Some(last) if last.takes(&line) => {
                (last.left, last.right, last.bottom) =
                    (last.left.min(left), last.right.max(right), baseline);
                last.lines.push(line);
            }
            _ => stacks.push(Stack {
                lines: vec![line],
                left,
                right,
                top: baseline,
                bottom: baseline,
            }),
        }
    }
    stacks
}

/// Takes the first-drawn stack that nothing must precede, again and again.
fn sort_stacks(mut stacks: Vec<Stack>) -> Vec<Line> {
    if stacks.len() > MOST_STACKS {
        return stacks.into_iter().flat_map(|stack| stack.lines).collect();
    }
    let count_before =
        |stack: &Stack| stacks.iter().filter(|other| other.comes_before(stack)).count();
    let mut waits_for: Vec<usize> = stacks.iter().map(count_before).collect();
    let mut lines = Vec::new();
    while !stacks.is_empty() {
        let at = waits_for.iter().position(|&count| count == 0).unwrap_or(0);
        let next = stacks.remove(at);
        waits_for.remove(at);
        for (stack, count) in stacks.iter().zip(&mut waits_for) {
            *count -= usize::from(next.comes_before(stack));
        }
        lines.extend(next.lines);
    }
    lines
}
