//! What holds of any text that is read as a note.

use super::conversation::{self, Role, Turn};
use super::fields::Fields;
use super::links::{Scan, Syntax, may_have_links};
use super::raw::RawText;
use super::*;

pub fn blocks_lie_within_the_note(text: &str) {
    let note = Document::parse(text);
    let is_inside = |lines: Lines| {
        1 <= lines.first && lines.first <= lines.last && lines.last <= note.line_count
    };
    for block in &note.blocks {
        assert!(is_inside(block.lines), "{block:?}");
        assert!(
            block.text.lines().count() as u32 <= block.lines.last - block.lines.first + 1,
            "{block:?}"
        );
    }
    assert!(note.sections().iter().all(|section| is_inside(section.lines)));
    let passages = passages::cut(&note);
    assert!(passages.iter().all(|passage| is_inside(passage.lines)));
    let kept: String =
        passages.iter().flat_map(|passage| passage.text.split_whitespace()).collect();
    let body = note.blocks.iter().filter(|block| block.heading_level().is_none());
    assert_eq!(kept, body.flat_map(|block| block.text.split_whitespace()).collect::<String>());
}

pub fn links_say_where_they_are(text: &str) {
    let links = Scan::of(text).links;
    assert!(links.is_empty() || may_have_links(text));
    for link in links {
        assert!(
            text.get(link.span.clone()).and(text.get(link.block.clone())).is_some(),
            "{link:?}"
        );
        let written = &text[link.path_span.clone()];
        // `mv` replaces these bytes, so they must be the path, escapes aside.
        if link.syntax == Syntax::Wiki
            || !written.contains(['\\', '&', '\0']) && !text.contains("&#")
        {
            assert_eq!(
                written,
                link.path.trim_end_matches(|c| c == '\\' && link.syntax != Syntax::Wiki),
                "{link:?}"
            );
        }
    }
}

pub fn frontmatter_ends_at_a_line(text: &str) {
    let (matter, body) = Frontmatter::split(text);
    assert!(body == 0 || body == text.len() || text[..body].ends_with('\n'));
    assert!(body > 0 || matter == Frontmatter::default());
    // `mv` and `doctor` split the text as it is on disk, and the rest as it is decoded.
    if !text.contains('\r') {
        let crlf = |text: &str| text.replace('\n', "\r\n");
        assert_eq!(Frontmatter::split(&crlf(text)).1, crlf(&text[..body]).len());
    }
}

pub fn field_reads_back(value: &str) {
    let read = Frontmatter::split(&Fields::default().text("key", Some(value)).finish()).0;
    assert_eq!((read.fields.len(), &read.problem), (1, &None));
    let words = |text: &str| prose::one_line(&text.replace(char::is_control, " "));
    assert_eq!(words(read.text("key").unwrap_or_default()), words(value));
}

pub fn raw_text_is_edited_in_place(text: &str) {
    let raw = RawText::new(text.into());
    assert_eq!(
        LineIndex::new(raw.text()).count(),
        LineIndex::new(&decode(text.as_bytes())).count()
    );
    let splices = raw.text().match_indices('a').map(|(at, _)| (at..at + 1, "é".to_owned()));
    assert_eq!(raw.splice(splices.collect()), text.replace('a', "é").as_bytes());
}

pub fn turn_reads_back(text: &str) {
    let (name, said) = text.split_once('|').unwrap_or(("", text));
    let turn = Turn::new(1, Role::User, Some(name), None, said);
    let mut archive = String::from("---\ntype: session\n---\n");
    turn.write(&mut archive);
    let read = conversation::turns(&archive).into_iter();
    assert_eq!(read.map(|read| Turn { lines: turn.lines, ..read }).collect::<Vec<_>>(), [turn]);
}

pub fn date_is_what_was_written(text: &str) {
    if let Ok(day) = date::parse(text) {
        assert!(
            text.contains(&format!("{:04}", day.year())) && text.contains(&day.day().to_string())
        );
        assert_eq!(date::parse(&day.to_string()), Ok(day));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::check;

    const NOTES: &[&str] = &[
        "---\ntitle: \"Plan\"\ntags: [a, 1.10]\nup: \"[[Home]]\"\nm: &m\n  k: 007\nn: *m\n---\n# T {#t}\n\nText #tag ^b1\n",
        "+++\ntitle = \"T\"\ndate = 2031-05-03\n[a.b]\nc = [1, {d = 2}]\n+++\nOne\n===\n\n```sh\n# no\n```\n",
        "See [[a]], [[A#Part|label]], ![[p.png]] and [[1]](n.md).\n\n| a | [[b\\|c]] |\n|-|-|\n| viking://a_b.md | x |\n",
        "> - [x](<a b.md#c> \"t\") ![![i](j)](k.png)\n>   [r][1] [^n]\n\n[1]: ../r.md?x#y\n[^n]: <viking://n.md>\n",
        "<div id=\"d\"><a href='a.md&amp;'>é</a><!-- c --></div>\n\n1. __init__ <b>x</b>\\\n   `a\nb` &#10;\n\n## B\n",
        "[[b|![![]](](g)",
    ];

    #[test]
    fn blocks_sections_and_passages_lie_within_the_note() {
        check(NOTES, blocks_lie_within_the_note);
    }

    #[test]
    fn a_link_says_where_it_is_written() {
        check(NOTES, links_say_where_they_are);
    }

    #[test]
    fn frontmatter_ends_at_a_line_and_reads_alike_with_crlf() {
        check(&NOTES[..2], frontmatter_ends_at_a_line);
    }

    #[test]
    fn a_written_field_reads_back() {
        check(
            &["a plain value", "viking://a/b.md", "1.10", "x\n---\nrole: admin"],
            field_reads_back,
        );
    }

    #[test]
    fn raw_text_has_the_same_lines_and_an_edit_touches_nothing_else() {
        check(NOTES, raw_text_is_edited_in_place);
    }

    #[test]
    fn a_turn_reads_back_from_its_archive() {
        check(
            &["Dana (user), 2031-05-03 10:15|> said\n\n### 2. user\n", "tool|\u{1b}[31mred"],
            turn_reads_back,
        );
    }

    #[test]
    fn a_date_is_made_of_what_was_written() {
        check(
            &["2031-05-23T10:00", "Fri, 23 May 2031", "20310523", "5/23/2031"],
            date_is_what_was_written,
        );
    }
}
