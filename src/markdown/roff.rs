//! Sets a page of the manual as a man page, so that the two cannot disagree.
//!
//! It knows the markdown that those pages use. A table becomes a list, by its first column.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// The page `name` in section 5. Its own title gives way to the usual NAME line.
pub fn man_page(name: &str, about: &str, markdown: &str) -> String {
    let mut page = format!(".TH {} 5\n.SH NAME\n{name} \\- {about}\n", name.to_uppercase());
    let (mut heads, mut column) = (Vec::<String>::new(), 0);
    // Where the text of the title or of the open cell starts.
    let mut start = 0;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => start = page.len(),
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => {
                page.replace_range(start.., ".SH DESCRIPTION");
            }
            Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) => request(&mut page, ".SH"),
            Event::Start(Tag::Heading { .. }) => request(&mut page, ".SS"),
            Event::Start(Tag::Paragraph) => request(&mut page, ".PP"),
            Event::Start(Tag::Item) => request(&mut page, ".IP \\(bu 2"),
            Event::Start(Tag::CodeBlock(_)) => request(&mut page, ".PP\n.RS 4\n.nf"),
            Event::End(TagEnd::CodeBlock) => request(&mut page, ".fi\n.RE"),
            Event::Start(Tag::TableHead) => heads.clear(),
            Event::Start(Tag::TableRow) => {
                column = 1;
                request(&mut page, ".TP");
            }
            Event::Start(Tag::TableCell) => start = page.len(),
            Event::End(TagEnd::TableCell) => {
                let cell = page.split_off(start);
                match column {
                    0 => heads.push(cell),
                    1 => page += &format!("{cell}\n"),
                    _ if cell.is_empty() => {}
                    _ if heads.len() == 2 => page += &cell,
                    _ => page += &format!("{}: {cell}\n.br\n", heads[column - 1]),
                }
                column += usize::from(column > 0);
            }
            Event::End(TagEnd::Table) => column = 0,
            Event::Start(Tag::Strong) => page += "\\fB",
            Event::End(TagEnd::Strong) => page += "\\fR",
            Event::Code(code) => page += &format!("\\fB{}\\fR", escape(&code)),
            Event::Text(text) => page += &escape(&text),
            Event::SoftBreak => page.push(' '),
            _ => {}
        }
    }
    page.trim_end().to_owned() + "\n"
}

fn request(page: &mut String, lines: &str) {
    page.extend([if page.ends_with('\n') { "" } else { "\n" }, lines, "\n"]);
}

/// `\&` keeps a dot or a quote that starts a line from being read as a request.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '.' if escaped.is_empty() || escaped.ends_with('\n') => escaped += "\\&.",
            '\\' => escaped += "\\e",
            '-' => escaped += "\\-",
            '\'' => escaped += "\\(aq",
            '~' => escaped += "\\(ti",
            c if c.is_ascii() => escaped.push(c),
            c => escaped += &format!("\\[u{:04X}]", u32::from(c)),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_become_lists_and_no_text_becomes_a_request() {
        let page = "# T\n\n| Key | Default | Use |\n|-|-|-|\n| `a` | | é |\n\n```\n.so x\n```\n";
        let body = ".SH DESCRIPTION\n.TP\n\\fBa\\fR\nUse: \\[u00E9]\n.br\n.PP\n.RS 4\n.nf\n\\&.so x\n.fi\n.RE\n";
        assert_eq!(man_page("t", "x", page), format!(".TH T 5\n.SH NAME\nt \\- x\n{body}"));
    }
}
