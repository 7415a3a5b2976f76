//! How the blocks of a note or a message depend on each other, by their place in its source.
//!
//! An excerpt is a set of byte ranges of the source. The shape says what such a range cannot be
//! read without: the headings above it, its table's header, its code's fences, the other steps of
//! its procedure.

use std::cell::OnceCell;
use std::ops::Range;

use super::{Block, BlockKind, LineIndex, Lines, blocks, sentences, unseen};
use crate::terms::Wording;

/// Bytes of the source.
pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading(u8),
    Prose,
    /// The first paragraph of a list's item.
    Item,
    Table,
    /// Code, HTML or a merge conflict, in which every byte may matter.
    Code,
}

/// A block, as whole lines of the source.
#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
    /// The number of its [`Block`].
    pub block: usize,
    /// The list item that it is inside.
    pub parent: Option<usize>,
    /// The nearest heading that governs it.
    pub heading: Option<usize>,
    /// The first item of the list that it is an item of; otherwise itself.
    first_sibling: usize,
    is_html: bool,
    sentences: OnceCell<Vec<Span>>,
    hidden: OnceCell<Vec<Span>>,
}

/// A sentence, a line, a row of a table or a few lines of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    pub span: Span,
    pub node: usize,
}

/// A numbered list, or a run of numbered sections.
#[derive(Debug)]
pub struct Procedure {
    /// Each step's number and all of its text, in order. There are at least two.
    pub steps: Vec<(u32, Span)>,
}

impl Procedure {
    pub fn span(&self) -> Span {
        self.steps[0].1.start..self.steps[self.steps.len() - 1].1.end
    }
}

#[derive(Debug)]
pub struct Shape {
    /// In order, and without overlap.
    pub nodes: Vec<Node>,
    /// By their start.
    pub procedures: Vec<Procedure>,
    /// People do not wrap a message's lines, so there a line's end is a sentence's.
    is_message: bool,
}

impl Shape {
    /// Of a note's `text`, which has been parsed into `blocks`.
    pub fn of_note(text: &str, blocks: &[Block]) -> Self {
        Self::new(text, blocks, &LineIndex::new(text), false)
    }

    /// Of a file of source code, which has been cut into `blocks` at its blank lines.
    pub fn of_source(text: &str, blocks: &[Block]) -> Self {
        let mut shape = Self { procedures: Vec::new(), ..Self::of_note(text, blocks) };
        shape.nodes.iter_mut().for_each(|node| node.kind = Kind::Code);
        shape
    }

    /// Of what was said in one turn.
    pub fn of_message(text: &str) -> Self {
        let index = LineIndex::new(text);
        let mut blocks = blocks::from_markdown(text, 0, &index).blocks;
        // What markdown would not show, such as a lone tag, was said all the same.
        if blocks.is_empty() {
            blocks = blocks::from_plain_text(text);
        }
        let mut shape = Self::new(text, &blocks, &index, true);
        let mut procedures = std::mem::take(&mut shape.procedures);
        procedures.retain(|it| shape.gives_orders(text, it));
        Self { procedures, ..shape }
    }

    /// Whether a message's numbered list is to be followed. Most are of findings or options.
    fn gives_orders(&self, text: &str, list: &Procedure) -> bool {
        let inside = self.nodes_in(&list.span());
        let opening = self.nodes[inside.start.saturating_sub(1)].span.start
            ..self.nodes[inside.start].span.end;
        let opening = Wording::of(&text[opening]);
        self.nodes[inside].iter().any(|node| node.kind == Kind::Code)
            || opening.has("step|steps|in order|this order|procedure|runbook|how to|1 run|1 stop")
            || opening.opens_with("to")
    }

    /// Of text in which each line stands alone, as a tool call does.
    pub fn of_lines(text: &str) -> Self {
        let node = |(at, span): (usize, Span)| Node {
            kind: Kind::Prose,
            block: at,
            parent: None,
            heading: None,
            first_sibling: at,
            is_html: false,
            sentences: vec![span.clone()].into(),
            hidden: OnceCell::new(),
            span,
        };
        let nodes = sentences::lines(text, 0..text.len()).enumerate().map(node).collect();
        Self { nodes, procedures: Vec::new(), is_message: true }
    }

    fn new(text: &str, blocks: &[Block], index: &LineIndex, is_message: bool) -> Self {
        let mut nodes: Vec<Node> = Vec::with_capacity(blocks.len());
        // The items that are open, each with its indent.
        let mut items: Vec<(usize, usize)> = Vec::new();
        let (mut heading, mut next_line) = (None::<usize>, 1);
        for (number, block) in blocks.iter().enumerate() {
            let mut first = block.lines.first.max(next_line);
            if first > block.lines.last {
                continue;
            }
            let line = |number: u32| index.slice(Lines::new(number, number));
            first -= u32::from(first > next_line && leads_block(line(first - 1)));
            next_line = block.lines.last + 1;
            let span = index.span(Lines::new(first, block.lines.last));
            let span = span.start..span.start + text[span].trim_end().len();
            let opening = line(first).trim_start_matches([' ', '\t', '>']);
            let indent = line(first).len() - opening.len();
            let is_item = matches!(block.kind, BlockKind::Item { .. }) || first < block.lines.first;
            let is_item = is_item && list_marker(opening).is_some();
            let kind = match block.kind {
                BlockKind::Heading(level) => Kind::Heading(level),
                BlockKind::Code | BlockKind::Html => Kind::Code,
                BlockKind::Table => Kind::Table,
                _ if is_item => Kind::Item,
                _ => Kind::Prose,
            };
            let closed = items.partition_point(|&(_, outer)| outer < indent);
            let sibling = items.get(closed).filter(|_| is_item).map(|&(item, _)| item);
            items.truncate(closed);
            let parent = items.last().map(|&(item, _)| item);
            items.extend(is_item.then_some((nodes.len(), indent)));
            if let Kind::Heading(level) = kind {
                let is_closed =
                    |at: &usize| matches!(nodes[*at].kind, Kind::Heading(it) if it >= level);
                while let Some(at) = heading.filter(is_closed) {
                    heading = nodes[at].heading;
                }
            }
            let first_sibling = sibling.map_or(nodes.len(), |at| nodes[at].first_sibling);
            let (is_html, (sentences, hidden)) =
                (block.kind == BlockKind::Html, Default::default());
            nodes.push(Node {
                kind,
                span,
                block: number,
                parent,
                heading,
                first_sibling,
                is_html,
                sentences,
                hidden,
            });
            if matches!(kind, Kind::Heading(_)) {
                heading = Some(nodes.len() - 1);
            }
        }
        Self { procedures: procedures(text, &nodes), nodes, is_message }
    }

    /// The numbers of the nodes that have a part in `span`.
    pub fn nodes_in(&self, span: &Span) -> Range<usize> {
        let first = self.nodes.partition_point(|node| node.span.end <= span.start);
        first..first.max(self.nodes.partition_point(|node| node.span.start < span.end))
    }

    /// The sentences of one node. `text` is what the shape was made of.
    pub fn sentences_of(&self, text: &str, node: usize) -> &[Span] {
        let Node { kind, span, sentences, .. } = &self.nodes[node];
        sentences.get_or_init(|| match kind {
            Kind::Heading(_) => vec![span.clone()],
            Kind::Prose | Kind::Item => sentences::of_prose(text, span.clone(), self.is_message),
            Kind::Table => sentences::of_table(text, span.clone()),
            Kind::Code => sentences::of_code(text, span.clone()),
        })
    }

    /// The sentences that start in `span`.
    pub fn sentences(&self, text: &str, span: &Span) -> Vec<Sentence> {
        let of_node = |node: usize| {
            let all = self.sentences_of(text, node);
            let from = |at: usize| all.partition_point(|it| it.start < at);
            let inside = all[from(span.start)..from(span.end)].iter();
            inside.map(move |span| Sentence { span: span.clone(), node })
        };
        self.nodes_in(span).flat_map(of_node).collect()
    }

    /// The sentence before `sentence`.
    pub fn before(&self, text: &str, sentence: &Sentence) -> Option<Sentence> {
        let nodes = (sentence.node.saturating_sub(1)..=sentence.node).rev();
        nodes.into_iter().find_map(|node| {
            let all = self.sentences_of(text, node);
            let span = all[..all.partition_point(|it| it.start < sentence.span.start)].last()?;
            Some(Sentence { span: span.clone(), node })
        })
    }

    /// The sentence after `sentence`.
    pub fn after(&self, text: &str, sentence: &Sentence) -> Option<Sentence> {
        (sentence.node..self.nodes.len().min(sentence.node + 2)).find_map(|node| {
            let all = self.sentences_of(text, node);
            let span = all.get(all.partition_point(|it| it.start <= sentence.span.start))?;
            Some(Sentence { span: span.clone(), node })
        })
    }

    /// The parts of a node that are not worth quoting, in order.
    pub fn hidden(&self, text: &str, node: usize) -> &[Span] {
        let Node { kind, span, is_html, hidden, .. } = &self.nodes[node];
        hidden.get_or_init(|| match kind {
            Kind::Code if *is_html => unseen::in_html(text, span.clone()),
            Kind::Code => Vec::new(),
            _ => unseen::in_markdown(text, span.clone()),
        })
    }

    /// The headings above a node, outermost first.
    pub fn trail(&self, node: usize) -> Vec<usize> {
        let above = std::iter::successors(self.nodes[node].heading, |&at| self.nodes[at].heading);
        let mut trail: Vec<usize> = above.collect();
        trail.reverse();
        trail
    }

    /// What a part of a node is not valid without: a table's header, or the fences around code.
    pub fn frame(&self, text: &str, node: usize) -> Vec<Span> {
        let span = &self.nodes[node].span;
        let mut lines = sentences::lines(text, span.clone());
        match self.nodes[node].kind {
            Kind::Table => self.sentences_of(text, node).iter().take(1).cloned().collect(),
            Kind::Code => {
                let is_fence = |line: &Span| sentences::is_fence(&text[line.clone()]);
                let opening = lines.next().filter(is_fence);
                let closing = opening.as_ref().and_then(|_| lines.last()).filter(is_fence);
                opening.into_iter().chain(closing).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The sentence that a list, a table or code is announced by, as in "Never run these:".
    pub fn lead_in(&self, text: &str, node: usize) -> Option<Sentence> {
        let before = self.nodes[node].first_sibling.checked_sub(1)?;
        let span = self.sentences_of(text, before).last()?.clone();
        let announces = text[span.clone()].trim_end_matches(['*', '_', ' ']).ends_with([':', '：']);
        let is_announced = !matches!(self.nodes[node].kind, Kind::Prose | Kind::Heading(_))
            && matches!(self.nodes[before].kind, Kind::Prose | Kind::Item);
        (announces && is_announced).then_some(Sentence { span, node: before })
    }

    /// The procedures that have a part in `span`, outermost first.
    pub fn procedures_in(&self, span: &Span) -> impl Iterator<Item = &Procedure> + use<'_> {
        let begun = self.procedures.partition_point(|it| it.steps[0].1.start < span.end);
        let start = span.start;
        self.procedures[..begun].iter().filter(move |it| it.span().end > start)
    }
}

/// Whether a line that has no text of its own belongs to the block below: an alert's kind, or the
/// marker of an item that opens with code.
fn leads_block(line: &str) -> bool {
    let rest = line.trim_start_matches([' ', '\t', '>']).trim_end();
    (rest.starts_with("[!") && rest.ends_with(']')) || list_marker(rest) == Some(rest)
}

/// The bullet or number that opens `line`.
pub fn list_marker(line: &str) -> Option<&str> {
    let marker = line.split(char::is_whitespace).next()?;
    let is_number = |digits: &str| digits.len() < 10 && digits.parse::<u32>().is_ok();
    (matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(is_number))
        .then_some(marker)
}

/// The number of `3. Drain`, `## Step 3` or `**Step 3:** drain`.
fn step_number(node: &Node, text: &str) -> Option<u32> {
    let opening = text[node.span.clone()].trim_start_matches([' ', '\t', '>', '#', '*', '_']);
    let named = opening.get(..5).filter(|word| word.eq_ignore_ascii_case("step "));
    let rest = &opening[named.map_or(0, str::len)..];
    let (digits, after) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let is_numbered =
        after.strip_prefix(['.', ')']).is_some_and(|it| it.starts_with([' ', '\t', '\n', '*']));
    digits.parse().ok().filter(|_| named.is_some() || is_numbered)
}

fn procedures(text: &str, nodes: &[Node]) -> Vec<Procedure> {
    // Each with the node of its latest step.
    let (mut open, mut closed) = (Vec::<(usize, Procedure)>::new(), Vec::new());
    for (at, node) in nodes.iter().enumerate() {
        let Some(number) = step_number(node, text) else { continue };
        let is_peer = |other: &Node| (other.parent, other.heading) == (node.parent, node.heading);
        let is_over = |last: usize| match nodes[last].kind {
            Kind::Heading(_) => nodes[last].heading > node.heading,
            _ => nodes[last].heading != node.heading || nodes[last].parent > node.parent,
        };
        closed.extend(open.extract_if(.., |(last, _)| is_over(*last)).map(|(_, it)| it));
        let span = node.span.start..end_of_step(nodes, at);
        let mut steps = Vec::new();
        let mut number = number;
        if let Some(place) = open.iter().position(|(last, _)| is_peer(&nodes[*last])) {
            let (last, mut procedure) = open.remove(place);
            let next = procedure.steps[procedure.steps.len() - 1].0.saturating_add(1);
            // A list counts up whatever its items say, and unindented code does not end it.
            if nodes[last].first_sibling == node.first_sibling || number == next {
                procedure
                    .steps
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, step)| step.end = nodes[at - 1].span.end);
                (steps, number) = (procedure.steps, next);
            } else {
                closed.push(procedure);
            }
        }
        steps.push((number, span));
        open.push((at, Procedure { steps }));
    }
    closed.extend(open.into_iter().map(|(_, it)| it));
    closed.retain(|procedure| procedure.steps.len() > 1);
    closed.sort_by_key(|procedure| procedure.steps[0].1.start);
    closed
}

/// Where the step that opens with node `at` ends, if no other step follows it.
fn end_of_step(nodes: &[Node], at: usize) -> usize {
    let belongs = |node: &&Node| match (nodes[at].kind, node.kind) {
        (Kind::Heading(outer), Kind::Heading(level)) => level > outer,
        (Kind::Heading(_), _) => true,
        (_, kind) => {
            node.parent >= Some(at) || (kind == Kind::Code && node.parent == nodes[at].parent)
        }
    };
    nodes[at + 1..].iter().take_while(belongs).last().unwrap_or(&nodes[at]).span.end
}

#[cfg(test)]
mod tests {
    use super::super::Document;
    use super::*;

    fn steps(text: &str) -> Vec<Vec<(u32, &str)>> {
        let shape = Shape::of_note(text, &Document::parse(text).blocks);
        let steps =
            |it: &Procedure| it.steps.iter().map(|(n, span)| (*n, &text[span.clone()])).collect();
        shape.procedures.iter().map(steps).collect()
    }

    #[test]
    fn a_procedure_is_a_numbered_list_or_numbered_sections() {
        assert_eq!(steps("1. a\n1. b\n   - c\n\nAfter.\n"), [[(1, "1. a"), (2, "1. b\n   - c")]]);
        assert_eq!(
            steps("1. a\n\n```\nx\n```\n\n2. b\n\n```\ny\n```\n"),
            [[(1, "1. a\n\n```\nx\n```"), (2, "2. b\n\n```\ny\n```")]]
        );
        assert_eq!(
            steps("## Step 1\n\n1. a\n2. b\n\n## Step 2\n\nc\n\n## Notes\n\n- d\n- e\n"),
            [[(1, "## Step 1\n\n1. a\n2. b"), (2, "## Step 2\n\nc")], [(1, "1. a"), (2, "2. b")]]
        );
        assert_eq!(steps("1. a\n2. b\n\nOr else:\n\n1. c\n2. d\n").len(), 2);
        assert_eq!(steps("## 1.5 volts\n\n## 2.5 volts\n").len(), 0);
    }

    #[test]
    fn an_item_knows_its_lead_in_its_parent_and_its_headings() {
        let text = "# T\n\n## A\n\n### B\n\n## C\n\nCareful. Never run these:\n\n- x\n- y\n  - z\n";
        let shape = Shape::of_note(text, &Document::parse(text).blocks);
        let source = |node: usize| &text[shape.nodes[node].span.clone()];
        assert_eq!(shape.trail(7).into_iter().map(source).collect::<Vec<_>>(), ["# T", "## C"]);
        assert_eq!(shape.nodes[7].parent.map(source), Some("- y"));
        assert!(text[shape.lead_in(text, 6).unwrap().span].ends_with("Never run these:"));
    }

    #[test]
    fn an_alert_keeps_its_kind() {
        let text = "> [!WARNING]\n> Stop first.\n";
        let shape = Shape::of_note(text, &Document::parse(text).blocks);
        assert_eq!(&text[shape.nodes[0].span.clone()], text.trim_end());
    }
}
