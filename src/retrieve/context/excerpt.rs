//! Writes some spans of a note or a turn as they stand in the source, with a mark at each cut.

use crate::markdown::sentences::is_fence;
use crate::markdown::shape::{Kind, Shape, Span};
use crate::searcher::ChunkedNote;

pub(super) struct Excerpt<'a> {
    chunked: &'a ChunkedNote,
    text: &'a str,
    shape: &'a Shape,
}

impl<'a> Excerpt<'a> {
    pub fn of(chunked: &'a ChunkedNote, body: usize) -> Self {
        Self { chunked, text: chunked.body(body), shape: chunked.shape(body) }
    }

    fn is_turn(&self) -> bool {
        !self.chunked.turns.is_empty()
    }

    /// `spans` in order, and joined where nothing stands between them.
    pub fn merged(&self, mut spans: Vec<Span>) -> Vec<Span> {
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let joins = next.start <= last.end || self.is_blank(&(last.end..next.start));
            last.end = if joins { last.end.max(next.end) } else { last.end };
            joins
        });
        spans
    }

    /// Whether nothing would be shown of `span`.
    pub fn is_blank(&self, span: &Span) -> bool {
        let is_blank = |node| self.text[self.clip(node, span)].chars().all(char::is_whitespace);
        span.is_empty() || self.shape.nodes_in(span).all(is_blank)
    }

    fn clip(&self, node: usize, span: &Span) -> Span {
        let own = &self.shape.nodes[node].span;
        own.start.max(span.start)..own.end.min(span.end)
    }

    /// `spans`, which are [merged](Self::merged), and marks for the rest of `extent`.
    pub fn write(&self, extent: Span, spans: &[Span]) -> String {
        let (mut written, mut at) = (String::new(), extent.start);
        for span in spans {
            self.cut(at..span.start, spans, &mut written);
            self.quote(span, &mut written);
            at = span.end;
        }
        self.cut(at..extent.end, spans, &mut written);
        written.truncate(written.trim_end().len());
        written
    }

    /// A message is quoted as it was said. A note loses what no reader of it sees.
    fn quote(&self, span: &Span, written: &mut String) {
        if self.is_turn() || !self.chunked.note.address.is_markdown() {
            return written.push_str(&self.text[span.clone()]);
        }
        let mut previous = None;
        for node in self.shape.nodes_in(span) {
            let Span { mut start, end } = self.clip(node, span);
            if let Some(previous) = previous.replace(end) {
                // A blank line is what ends a list, a table or a quote.
                let is_parted = self.text[previous..start].matches('\n').nth(1).is_some();
                written.push_str(if is_parted { "\n\n" } else { "\n" });
            }
            for hidden in self.shape.hidden(self.text, node) {
                if hidden.end > start && hidden.start < end {
                    written.push_str(&self.text[start..hidden.start.max(start)]);
                    start = hidden.end.min(end);
                }
            }
            written.push_str(&self.text[start..end]);
        }
    }

    /// An ellipsis stands for sentences, and a line in brackets for whole lines of a note or for steps.
    fn cut(&self, gap: Span, shown: &[Span], written: &mut String) {
        if self.is_blank(&gap) {
            return;
        }
        let (nodes, inside) = (&self.shape.nodes, self.shape.nodes_in(&gap));
        let (first, last) = (&nodes[inside.start], &nodes[inside.end - 1]);
        let is_prose = |kind| matches!(kind, Kind::Prose | Kind::Item);
        let ends_early = is_prose(first.kind) && first.span.start < gap.start;
        let starts_late = is_prose(last.kind) && last.span.end > gap.end;
        let mut put = |separator: &str, mark: &str| {
            written.extend([if written.is_empty() { "" } else { separator }, mark]);
        };
        if inside.len() == 1 && ends_early && starts_late {
            return put(" ", "… ");
        }
        let steps = self.missing_steps(&gap, shown);
        if self.is_turn() {
            let kind_at =
                |at: usize| nodes[self.shape.nodes_in(&(at..at + 1))].first().map(|it| it.kind);
            let follows_prose = gap.start.checked_sub(1).and_then(kind_at).is_none_or(is_prose);
            match &steps {
                Some(steps) => put("\n", &format!("[{steps} left out]")),
                None => put(if follows_prose { " " } else { "\n" }, "…"),
            }
            let opens = gap.start == 0
                && steps.is_none()
                && (starts_late || kind_at(gap.end) == Some(Kind::Prose));
            return written.push_str(if opens {
                " "
            } else if starts_late && steps.is_some() {
                "\n… "
            } else {
                "\n"
            });
        }
        if ends_early {
            put(" ", "…");
        }
        let whole = inside.start + usize::from(ends_early)..inside.end - usize::from(starts_late);
        if !whole.is_empty() {
            let span = self.clip(whole.start, &gap).start..self.clip(whole.end - 1, &gap).end;
            let text = &self.text[span.clone()];
            let span = span.end - text.trim_start().len()..span.start + text.trim_end().len();
            let lines = self.chunked.lines_of(0, &span);
            match steps {
                Some(steps) => put("\n", &format!("[{steps} left out: lines {lines}]")),
                None => put("\n", &format!("[lines {lines} left out]")),
            }
        }
        put("\n", if starts_late { "… " } else { "" });
    }

    /// As in "steps 1-3 of 5", for each procedure that is shown in part.
    fn missing_steps(&self, gap: &Span, shown: &[Span]) -> Option<String> {
        let missing = self.shape.procedures_in(gap).filter_map(|procedure| {
            let all = procedure.span();
            shown.iter().find(|span| span.start < all.end && all.start < span.end)?;
            let mut gone =
                procedure.steps.iter().filter(|(_, it)| gap.start <= it.start && it.end <= gap.end);
            let (first, count) = (gone.next()?.0, procedure.steps.last()?.0);
            Some(match gone.next_back() {
                Some((last, _)) => format!("steps {first}-{last} of {count}"),
                None => format!("step {first} of {count}"),
            })
        });
        Some(missing.collect::<Vec<_>>().join(" and ")).filter(|it| !it.is_empty())
    }
}

/// A message's `text` as it stands after its speaker's name. Only a name starts a line, so that a
/// message cannot speak for someone else: its later lines are indented. Fenced code is left as it
/// is, unless one of its lines `poses` as a turn.
pub(super) fn indented(text: &str, poses: impl Fn(&str) -> bool) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let mut written = String::with_capacity(text.len() + lines.len());
    let mut code_end = 0;
    for (at, line) in lines.iter().enumerate() {
        if at >= code_end && (line.starts_with("```") || line.starts_with("~~~")) {
            let length = lines[at + 1..].iter().position(|it| is_fence(it) || poses(it));
            code_end = length
                .map(|it| at + 1 + it)
                .filter(|&it| is_fence(lines[it]))
                .map_or(0, |it| it + 1);
        }
        let is_code = at < code_end;
        let opening = match (at, is_code) {
            (0, false) => " ",
            (_, false) if !line.is_empty() => "\n ",
            _ => "\n",
        };
        written.extend([opening, line]);
    }
    written
}
