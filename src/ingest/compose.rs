//! Writing markdown around text that came from elsewhere.
//!
//! The text reads back as it was given: nothing in it becomes structure, HTML, a wikilink or a tag.
//! A character is escaped only where it could be taken for markup, so the source stays readable.

use std::rc::Rc;

/// How a stretch of text is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub link: Option<Rc<str>>,
    pub struck: bool,
    pub strong: bool,
    pub emphasis: bool,
    pub code: bool,
}

/// The content of one paragraph, heading or table cell, with white space collapsed.
#[derive(Clone, Debug, Default)]
pub struct Inline {
    runs: Vec<Run>,
}

#[derive(Clone, Debug)]
struct Run {
    /// A line break is `\n`.
    text: String,
    style: Style,
    /// Whether `text` is markdown already, as an image is.
    is_written: bool,
}

/// The kinds of inline markup, from the outermost to the innermost.
#[derive(Clone, Copy)]
enum Markup {
    Link,
    Struck,
    Strong,
    Emphasis,
    Text,
}

impl Inline {
    pub fn plain(text: &str) -> Self {
        let mut inline = Self::default();
        inline.push(text, &Style::default());
        inline
    }

    pub fn push(&mut self, text: &str, style: &Style) {
        let mut after_space = self.last_char().is_none_or(char::is_whitespace);
        let mut collapsed = String::with_capacity(text.len());
        for c in text.chars() {
            if c.is_whitespace() {
                collapsed.extend((!after_space).then_some(' '));
                after_space = true;
            } else if !is_invisible(c) {
                collapsed.push(c);
                after_space = false;
            }
        }
        match self.runs.last_mut() {
            _ if collapsed.is_empty() => {}
            Some(last) if last.style == *style && !last.is_written => last.text += &collapsed,
            _ => self.runs.push(Run { text: collapsed, style: style.clone(), is_written: false }),
        }
    }

    pub fn push_image(&mut self, description: &str, address: &str, style: &Style) {
        let style = Style { link: style.link.clone(), ..Style::default() };
        let description = escape(&Self::plain(description).text(), true);
        let text = format!("![{description}]({})", destination(address));
        self.runs.push(Run { text, style, is_written: true });
    }

    pub fn push_markdown(&mut self, text: String) {
        self.runs.push(Run { text, style: Style::default(), is_written: true });
    }

    pub fn extend(&mut self, other: Self) {
        self.runs.extend(other.runs);
    }

    /// Drops what a heading does not need: bold type, and links to itself or to a table of contents.
    pub fn simplify(&mut self) {
        for Run { style, .. } in &mut self.runs {
            style.strong = false;
            style.link.take_if(|link| link.contains('#'));
        }
    }

    pub fn push_break(&mut self) {
        self.trim_end();
        if !self.runs.is_empty() {
            self.runs.push(Run { text: "\n".into(), style: Style::default(), is_written: false });
        }
    }

    pub fn ends_with_break(&self) -> bool {
        self.last_char() == Some('\n')
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The words alone, on one line.
    pub fn text(&self) -> String {
        let runs = self.runs.iter().filter(|run| !run.is_written);
        runs.map(|run| run.text.as_str()).collect::<String>().trim().replace('\n', " ")
    }

    pub fn paragraph(self) -> String {
        let lines: Vec<String> = self.render().split('\n').map(escape_line_start).collect();
        lines.join("\\\n")
    }

    pub fn heading(self, level: usize) -> String {
        let mut text = self.render().replace('\n', " ");
        let bare = text.trim_end_matches('#');
        if bare.len() < text.len() && (bare.is_empty() || bare.ends_with(' ')) {
            text.insert(bare.len(), '\\');
        }
        format!("{} {text}", "#".repeat(level.clamp(1, 6)))
    }

    pub fn cell(self) -> String {
        self.render().replace('|', "\\|").replace('\n', "<br>")
    }

    fn last_char(&self) -> Option<char> {
        self.runs.last()?.text.chars().next_back()
    }

    fn trim_end(&mut self) {
        while let Some(last) = self.runs.last_mut().filter(|run| !run.is_written) {
            last.text.truncate(last.text.trim_end().len());
            if !last.text.is_empty() {
                break;
            }
            self.runs.pop();
        }
    }

    fn render(mut self) -> String {
        self.trim_end();
        render(&self.runs, Markup::Link, false)
    }
}

fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}')
}

/// Writes `runs` with the markup from `markup` inwards.
fn render(runs: &[Run], markup: Markup, in_link: bool) -> String {
    let (is_set, marker, inner): (fn(&Style) -> bool, _, _) = match markup {
        Markup::Link => return render_links(runs),
        Markup::Struck => (|style| style.struck, "~~", Markup::Strong),
        Markup::Strong => (|style| style.strong, "**", Markup::Emphasis),
        Markup::Emphasis => (|style| style.emphasis, "*", Markup::Text),
        Markup::Text => return render_text(runs, in_link),
    };
    let mut out = String::new();
    let mut groups = runs.chunk_by(|a, b| is_set(&a.style) == is_set(&b.style)).peekable();
    while let Some(group) = groups.next() {
        let text = render(group, inner, in_link);
        let (before, core, after) = split_spaces(&text);
        out += before;
        let next = groups.peek().and_then(|next| next[0].text.chars().next());
        // Markers inside a word, or against other markers, may be read back as text.
        let binds = |c: char| c.is_alphanumeric() || c == '*';
        let fits = !out.ends_with(binds) && (!after.is_empty() || !next.is_some_and(binds));
        if is_set(&group[0].style) && fits && core.contains(char::is_alphanumeric) {
            out.extend([marker, core, marker]);
        } else {
            append(&mut out, core);
        }
        out += after;
    }
    out
}

fn render_links(runs: &[Run]) -> String {
    let mut out = String::new();
    for group in runs.chunk_by(|a, b| a.style.link == b.style.link) {
        let link = group[0].style.link.as_deref();
        let text = render(group, Markup::Struck, link.is_some());
        let (before, core, after) = split_spaces(&text);
        out += before;
        match link {
            Some(link) if !core.is_empty() => {
                append(&mut out, &format!("[{core}]({})", destination(link)));
            }
            _ => append(&mut out, core),
        }
        out += after;
    }
    out
}

fn render_text(runs: &[Run], in_link: bool) -> String {
    let mut out = String::new();
    let alike = |a: &Run, b: &Run| a.style.code == b.style.code && a.is_written == b.is_written;
    for group in runs.chunk_by(alike) {
        let text: String = group.iter().map(|run| run.text.as_str()).collect();
        let (before, core, after) = split_spaces(&text);
        if group[0].is_written {
            out += &text;
        } else if group[0].style.code && !core.is_empty() {
            let ticks = "`".repeat(longest_backticks(core) + 1);
            let pad = if core.starts_with('`') || core.ends_with('`') { " " } else { "" };
            out.extend([before, &ticks, pad, core, pad, &ticks, after]);
        } else {
            out += &escape(&text, in_link);
        }
    }
    out
}

/// Joins two pieces of markdown without letting their ends form new markup.
fn append(out: &mut String, piece: &str) {
    let escaped = |out: &str| out.bytes().rev().skip(1).take_while(|&b| b == b'\\').count() % 2;
    match (out.chars().next_back(), piece.chars().next()) {
        (Some('[' | '!'), Some('[' | '^')) | (Some(']'), Some('(')) if escaped(out) == 0 => {
            out.insert(out.len() - 1, '\\');
        }
        (Some('`'), Some('`')) if escaped(out) == 0 => out.push(' '),
        _ => {}
    }
    *out += piece;
}

fn split_spaces(text: &str) -> (&str, &str, &str) {
    let (before, rest) = text.split_at(text.len() - text.trim_start().len());
    let (core, after) = rest.split_at(rest.trim_end().len());
    (before, core, after)
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Escapes a stretch of text. What lies beyond its ends is unknown, so it is taken to be markup.
fn escape(text: &str, in_link: bool) -> String {
    let mut out = String::with_capacity(text.len());
    let mut before = None;
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        // A row of one delimiter opens or closes as a whole.
        let after =
            if "*_~".contains(c) { rest.trim_start_matches(c) } else { &rest[c.len_utf8()..] };
        let next = after.chars().next();
        let follows_space = before.is_some_and(char::is_whitespace);
        let is_markup = match c {
            '`' => true,
            '\\' => next.is_none_or(|next| next.is_ascii_punctuation() || next.is_whitespace()),
            '*' => !(follows_space && next.is_some_and(char::is_whitespace)),
            // An opening delimiter is harmless when nothing can close it.
            '_' => !follows_space && !next.is_some_and(char::is_alphanumeric),
            '~' => !follows_space || rest.starts_with("~~"),
            '[' => in_link || matches!(next, Some('[' | '^')),
            ']' => in_link || next == Some('('),
            '<' => next.is_none_or(|next| next.is_ascii_alphanumeric() || "/!?".contains(next)),
            '&' => {
                let name = after.strip_prefix('#').unwrap_or(after);
                let end = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
                end.len() < name.len() && end.starts_with(';')
            }
            '#' => before.is_none_or(char::is_whitespace) && next.is_some_and(char::is_alphabetic),
            _ => false,
        };
        for c in rest[..rest.len() - after.len()].chars() {
            out.extend(is_markup.then_some('\\'));
            out.push(c);
        }
        (before, rest) = (Some(c), after);
    }
    out
}

/// Keeps a line of a paragraph from opening a block.
fn escape_line_start(line: &str) -> String {
    let ends_marker = |rest: &str| rest.is_empty() || rest.starts_with(' ');
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.len() - after_digits.len();
    let opens_block = match line.chars().next() {
        Some('0'..='9') => after_digits.strip_prefix(['.', ')']).is_some_and(ends_marker),
        Some('#') => ends_marker(line.trim_start_matches('#')),
        Some('>') => true,
        Some('-' | '+' | '*') if ends_marker(&line[1..]) => true,
        Some('-' | '=' | '+' | '|' | ':') => line.chars().all(|c| "-=+|: ".contains(c)),
        Some('[') => line.split_once(']').is_some_and(|(label, rest)| {
            let is_checkbox = matches!(label, "[ " | "[x" | "[X") && ends_marker(rest);
            let is_alert = label.starts_with("[!") && !label.starts_with("[![");
            rest.starts_with(':') && !label.contains('`') || is_checkbox || is_alert
        }),
        _ => false,
    };
    if opens_block { format!("{}\\{after_digits}", &line[..digits]) } else { line.to_owned() }
}

fn destination(address: &str) -> String {
    let mut depth = 0;
    let nested = address.chars().all(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        (0..=3).contains(&depth)
    });
    let mut out = String::new();
    for c in address.chars().filter(|c| !c.is_control()) {
        if " <>\\`|".contains(c) || "()".contains(c) && !(nested && depth == 0) {
            out += &format!("%{:02X}", c as u32);
        } else {
            out.push(c);
        }
    }
    out
}

/// A fenced block of `code`.
pub fn fence(code: &str, language: &str) -> String {
    let ticks = "`".repeat(longest_backticks(code).max(2) + 1);
    let code = code.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    format!("{ticks}{language}\n{}\n{ticks}", code.replace('\r', "\n"))
}

/// A table whose first row is its header. Cells come from [`Inline::cell`].
pub fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let line = |cells: &[String]| format!("| {} |", cells.join(" | "));
    let mut header = rows.first().cloned().unwrap_or_default();
    header.resize(width, String::new());
    let mut lines = vec![line(&header), line(&vec!["---".to_owned(); width])];
    lines.extend(rows.iter().skip(1).map(|row| line(row)));
    lines.join("\n")
}

/// `text` with `first` before its first line and `rest` before the others.
pub fn indent(text: &str, first: &str, rest: &str) -> String {
    let lines = text.split('\n').enumerate().map(|(at, line)| {
        let prefix = if at == 0 { first } else { rest };
        format!("{}{line}", if line.is_empty() { prefix.trim_end() } else { prefix })
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};
    use rand::prelude::*;

    use super::*;
    use crate::markdown::EXTENSIONS;

    /// The text of one paragraph and the number of links in it. Any other block is a failure.
    fn read_back(markdown: &str) -> (String, usize) {
        let (mut text, mut links) = (String::new(), 0);
        for event in Parser::new_ext(markdown, EXTENSIONS) {
            match event {
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::Start(Tag::Link { .. }) => links += 1,
                Event::Start(Tag::Paragraph | Tag::Strong | Tag::Emphasis) | Event::HardBreak => {}
                Event::End(
                    TagEnd::Paragraph | TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link,
                ) => {}
                other => panic!("{markdown:?} holds {other:?}"),
            }
        }
        (text, links)
    }

    #[test]
    fn any_text_reads_back_as_text() {
        let pieces: Vec<&str> = "a,b,x,1, , , ,*,_,~,`,[,],(,),<,>,&,amp;,#,\\,!,^,-,+,=,|,:,.,/,é"
            .split(',')
            .collect();
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..50_000 {
            let length = random.random_range(1..9);
            let text: String = (0..length).map(|_| *pieces.choose(&mut random).unwrap()).collect();
            let inline = Inline::plain(&text);
            assert_eq!(read_back(&inline.clone().paragraph()), (inline.text(), 0), "{text:?}");
        }
    }

    #[test]
    fn harmless_punctuation_is_left_alone() {
        let text = r"Set max_size to 2 * 3 in ~/.rc [1], if a < b & C:\Users (or #4) - done!";
        assert_eq!(Inline::plain(text).paragraph(), text);
    }

    #[test]
    fn markup_does_not_combine_with_its_neighbours() {
        let plain = Style::default();
        let link = Style { link: Some("a b".into()), ..plain.clone() };
        let strong = Style { strong: true, ..plain.clone() };
        let code = Style { code: true, ..plain.clone() };
        let mut inline = Inline::default();
        for (text, style) in [
            ("[", &plain),
            ("1", &link),
            ("] Hi!", &plain),
            ("[x]", &link),
            (" bold ", &strong),
            ("a`b", &code),
        ] {
            inline.push(text, style);
        }
        let markdown = inline.clone().paragraph();
        assert_eq!(markdown, r"\[[1](a%20b)] Hi\![\[x\]](a%20b) **bold** ``a`b``");
        assert_eq!(read_back(&markdown), (inline.text(), 2));
    }

    #[test]
    fn code_cannot_close_its_fence() {
        assert_eq!(fence("```\nx", "md"), "````md\n```\nx\n````");
    }
}
