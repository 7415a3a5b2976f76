//! Bounds on what the markdown parser is given, which keep its time and memory in step with a
//! note's size.

use std::borrow::Cow;

/// How deep quotes and lists nest. The parser looks at every open one for each line.
const MAX_NESTING: usize = 100;

/// How many bytes of `text` could each cost the parser a node of about 50 bytes: line ends and
/// punctuation. They are under a tenth of prose and under a fifth of most code.
pub fn marks(text: &str) -> usize {
    text.bytes().filter(|byte| byte.is_ascii_punctuation() || matches!(byte, b'\n' | b'\r')).count()
}

/// `body` with each marker that would nest too deep made plain text. Offsets stay as they are.
pub(super) fn shallow(body: &str) -> Cow<'_, str> {
    let mut shallow = Cow::Borrowed(body);
    let after_line_ends = memchr::memchr2_iter(b'\n', b'\r', body.as_bytes()).map(|at| at + 1);
    for start in std::iter::once(0).chain(after_line_ends) {
        if let Some(at) = excess_marker(&body.as_bytes()[start..]) {
            shallow.to_mut().replace_range(start + at..=start + at, "\\");
        }
    }
    shallow
}

/// Where the line that opens `text` has its first marker past the limit.
fn excess_marker(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0);
    loop {
        let mut columns = 0;
        while let Some(&blank @ (b' ' | b'\t')) = text.get(at) {
            columns += if blank == b'\t' { 4 } else { 1 };
            at += 1;
        }
        let digits = text[at..].iter().take(9).take_while(|byte| byte.is_ascii_digit()).count();
        at += digits;
        match (digits, &text[at..]) {
            (0, [b'>', ..] | [b'-' | b'+' | b'*', b' ' | b'\t', ..])
            | (1.., [b'.' | b')', b' ' | b'\t', ..]) => {}
            _ => return None,
        }
        // A list item that is already open is continued by two columns or more.
        depth += columns / 2 + 1;
        if depth > MAX_NESTING {
            return Some(at);
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;

    #[test]
    fn every_way_of_nesting_stops_at_the_limit() {
        let staircase: String = (0..300).map(|step| "  ".repeat(step) + "- a\n").collect();
        let lines = [">", "> ", "- ", "1. ", "*\t"].map(|marker| marker.repeat(300) + "a");
        for text in lines.iter().chain([&staircase]) {
            let tamed = shallow(text);
            let opens =
                |event: &Event| matches!(event, Event::Start(Tag::BlockQuote(_) | Tag::Item));
            assert!(Parser::new(&tamed).filter(opens).count() <= MAX_NESTING, "{text:.9}");
            assert_eq!(tamed.len(), text.len());
        }
        for text in ["> ".repeat(MAX_NESTING) + "a", "-".repeat(300), "1.5 ".repeat(300)] {
            assert_eq!(shallow(&text), text);
        }
    }
}
