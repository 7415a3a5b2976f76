//! Turns what is chosen of a file into entries.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::excerpt::{self, Excerpt};
use super::support::Place;
use super::{Entry, Form};
use crate::layers::Layer;
use crate::markdown::conversation::Role;
use crate::markdown::shape::{Kind, Span};
use crate::markdown::{Lines, conflict, date, heading_text};
use crate::searcher::{ChunkedNote, SourceId, rounded};
use crate::store::layout::Area;
use crate::tokens;

const TITLE_TOKENS: usize = 25;
/// A turn this many lines below the one shown before it says where it is.
const FAR_LINES: u32 = 60;

/// What is shown of one file.
#[derive(Clone)]
pub(super) struct Chosen {
    pub chunked: Rc<ChunkedNote>,
    pub score: f32,
    /// By body.
    pub quotes: BTreeMap<usize, Rc<Quote>>,
    /// The turns among them that stand behind a memory that has since changed.
    pub superseded: Vec<usize>,
    /// A lower layer, with its text.
    pub summary: Option<(Form, String)>,
    /// The entries as last drawn, and their size in quarter tokens.
    pub entries: Rc<Vec<Entry>>,
    pub size: usize,
    source: SourceId,
    title: Option<Rc<str>>,
}

/// What is shown of one body.
pub(super) struct Quote {
    /// In order, with a cut between each two.
    pub spans: Vec<Span>,
    /// Of a turn, its text after the speaker's name, and the lines of that.
    said: Option<(String, Lines)>,
}

impl Chosen {
    pub fn nothing_of(chunked: &Rc<ChunkedNote>, source: SourceId, score: f32) -> Self {
        Self {
            chunked: Rc::clone(chunked),
            score,
            quotes: BTreeMap::new(),
            superseded: Vec::new(),
            summary: None,
            entries: Rc::default(),
            size: 0,
            source,
            title: chunked.note.document.title().map(Rc::from),
        }
    }

    pub fn with_summary(self, form: Form, text: String) -> Self {
        Self { summary: Some((form, text)), ..self }
    }

    pub fn shows(&self, (body, span): &Place) -> bool {
        let mut spans = self.quotes.get(body).into_iter().flat_map(|quote| &quote.spans);
        spans.any(|shown| shown.start <= span.start && span.end <= shown.end)
    }

    pub fn add(&mut self, places: &[Place]) {
        let mut by_body: BTreeMap<usize, Vec<Span>> = BTreeMap::new();
        places.iter().for_each(|(body, span)| by_body.entry(*body).or_default().push(span.clone()));
        for (body, mut spans) in by_body {
            spans.extend(self.quotes.get(&body).into_iter().flat_map(|quote| quote.spans.clone()));
            let excerpt = Excerpt::of(&self.chunked, body);
            let spans = excerpt.merged(spans);
            let said = self.chunked.turns.get(body).map(|turn| {
                let text = excerpt.write(0..turn.text.len(), &spans);
                let lines =
                    self.chunked.lines_of(body, &(spans[0].start..spans[spans.len() - 1].end));
                (excerpt::indented(&text, |line| self.poses_as_turn(line)), lines)
            });
            self.quotes.insert(body, Rc::new(Quote { spans, said }));
        }
    }

    fn poses_as_turn(&self, line: &str) -> bool {
        let name = line.split_once(':').map(|(name, _)| name.split(" [").next().unwrap_or(name));
        let is_speaker = |name: &str| {
            Role::named(name).is_some()
                || self.chunked.turns.iter().any(|turn| turn.speaker == name)
        };
        !line.starts_with(char::is_whitespace) && name.is_some_and(is_speaker)
    }

    pub fn draw(&self) -> Vec<Entry> {
        let whole = Lines::new(1, self.chunked.note.document.line_count);
        let summary = self
            .summary
            .iter()
            .map(|(form, text)| self.entry(*form, whole, self.label(&[]), text.clone()));
        let mut entries: Vec<Entry> = summary.collect();
        match self.quotes.get(&0) {
            Some(quote) if self.chunked.turns.is_empty() => {
                let runs = quote.spans.chunk_by(|a, b| self.belong_together(a, b));
                entries.extend(runs.filter_map(|spans| self.of_note(spans)));
            }
            _ => entries.extend(self.of_turns()),
        }
        entries
    }

    fn entry(&self, form: Form, lines: Lines, label: String, text: String) -> Entry {
        let layer = match form {
            Form::Address | Form::Abstract => Layer::Abstract,
            Form::Overview | Form::Account => Layer::Overview,
            Form::Passage | Form::Turns | Form::File => Layer::Full,
        };
        // The other summaries say so themselves.
        let conflict =
            self.chunked.conflict.filter(|_| layer == Layer::Full || form == Form::Account);
        Entry {
            address: self.chunked.note.address.clone(),
            layer,
            form,
            lines,
            label: self.chunked.standing.mark(conflict::marked(conflict, label)),
            text,
            score: rounded(self.score),
            conflict: self.chunked.conflict,
            source: self.source,
            passages: Vec::new(),
        }
    }

    /// The title, the `headings` and the date. A memory has only its date, since its path says what
    /// it is.
    fn label(&self, headings: &[usize]) -> String {
        let (address, document) = (&self.chunked.note.address, &self.chunked.note.document);
        let heading = |&node: &usize| {
            heading_text(&document.blocks[self.chunked.shape(0).nodes[node].block].text)
        };
        let headings =
            headings.iter().map(heading).filter(|it| Some(it.as_str()) != self.title.as_deref());
        let day =
            date::of_note(&document.frontmatter, "").ok().flatten().map(|day| day.to_string());
        if Area::of(address).is_some() {
            return day.into_iter().chain(headings).collect::<Vec<_>>().join(" > ");
        }
        let title =
            self.title.iter().map(|title| tokens::shorten(title, TITLE_TOKENS).into_owned());
        let trail = title.chain(headings).collect::<Vec<_>>().join(" > ");
        match day.filter(|day| !address.as_str().contains(day)) {
            Some(day) => format!("{trail} ({day})").trim_start().to_owned(),
            None => trail,
        }
    }

    /// Whether two spans of a note share an entry: they are in one section, or in one procedure.
    fn belong_together(&self, first: &Span, second: &Span) -> bool {
        let (shape, gap) = (self.chunked.shape(0), first.end..second.start + 1);
        !shape.nodes[shape.nodes_in(&gap)].iter().any(|node| matches!(node.kind, Kind::Heading(_)))
            || shape.procedures_in(first).any(|procedure| procedure.span().end > second.start)
    }

    /// The headings that govern all of `spans` go in the label, and the others stand in the text.
    fn of_note(&self, spans: &[Span]) -> Option<Entry> {
        let (shape, excerpt) = (self.chunked.shape(0), Excerpt::of(&self.chunked, 0));
        let all = spans.first()?.start..spans.last()?.end;
        let (nodes, inside) = (&shape.nodes, shape.nodes_in(&all));
        let is_heading = |at: usize| matches!(nodes[at].kind, Kind::Heading(_));
        let last = inside.clone().last()?;
        let first = inside.clone().find(|&at| at == last || nodes[at + 1].heading != Some(at))?;
        let procedures =
            spans.iter().flat_map(|span| shape.procedures_in(span)).map(|it| it.span());
        let steps = procedures.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));

        let (mut label, own) = (shape.trail(first), shape.trail(last));
        label.retain(|at| {
            own.contains(at) && steps.as_ref().is_none_or(|it| nodes[*at].span.start < it.start)
        });
        let above =
            spans.iter().flat_map(|span| shape.trail(shape.nodes_in(span).start.max(first)));
        let inline = above.filter(|at| !label.contains(at)).map(|at| nodes[at].span.clone());
        let from = nodes[first].span.start;
        let quoted =
            spans.iter().map(|span| span.start.max(from)..span.end).filter(|it| !it.is_empty());
        let quoted = excerpt.merged(quoted.chain(inline).collect());

        // Cuts are marked as far as the ends of the section, and of any procedure.
        let section = nodes[first].heading.map_or(0, |at| at + 1);
        let next = (last + 1..nodes.len()).find(|&at| is_heading(at)).unwrap_or(nodes.len());
        let start = if is_heading(first) { from } else { nodes[section].span.start };
        let mut extent = start.min(quoted.first()?.start)..nodes[next - 1].span.end;
        if let Some(steps) = steps {
            extent = extent.start.min(steps.start)..extent.end.max(steps.end);
        }
        let form = if spans.len() == 1
            && excerpt.is_blank(&(0..all.start))
            && excerpt.is_blank(&(all.end..usize::MAX))
        {
            Form::File
        } else {
            Form::Passage
        };
        // A note of nothing but its title has that in its label.
        let is_title =
            first == last && is_heading(first) && self.label(&[first]) == self.label(&[]);
        let text = if is_title { String::new() } else { excerpt.write(extent, &quoted) };
        let lines = self.chunked.lines_of(0, &(all.start.min(quoted[0].start)..all.end));
        Some(self.entry(form, lines, self.label(&label), text))
    }

    /// The chosen turns of a conversation, in order, under one dated header.
    fn of_turns(&self) -> Option<Entry> {
        let ChunkedNote { turns, passages, .. } = &*self.chunked;
        let date_of =
            |turn| passages.get(passages.partition_point(|it| it.turn < Some(turn)))?.date;
        let mut text = String::new();
        // The first and the latest turn so far, and the lines from the one to the other.
        let mut so_far: Option<(usize, usize, Lines)> = None;
        for (&at, quote) in &self.quotes {
            let (said, lines) = quote.said.as_ref()?;
            if let Some((_, previous, above)) = so_far {
                let day = date_of(at)
                    .filter(|day| Some(*day) != date_of(previous))
                    .map(|it| it.to_string());
                let place =
                    (lines.first > above.last + FAR_LINES).then(|| format!("line {}", lines.first));
                let marks: Vec<String> = day.into_iter().chain(place).collect();
                if !marks.is_empty() {
                    text.extend(["\n[", &marks.join(", "), "]"]);
                } else if at > previous + 1 && !text.ends_with('…') {
                    text.push_str("\n…");
                }
            }
            let mark = if self.superseded.contains(&at) { " [superseded]:" } else { ":" };
            text.extend(["\n", &turns[at].speaker, mark, said]);
            so_far = Some(so_far.map_or((at, at, *lines), |(first, _, above)| {
                (first, at, Lines::new(above.first, lines.last))
            }));
        }
        let (first, _, lines) = so_far?;
        let label = date_of(first).map_or_else(|| self.label(&[]), |day| day.to_string());
        Some(self.entry(Form::Turns, lines, label, text.trim_start().to_owned()))
    }
}
