//! The bytes of a block that nobody reading the rendered note sees.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::shape::Span;
use super::{EXTENSIONS, limits};

/// The destinations of a block's links are left out if they take more bytes than this, and more
/// than a quarter of it. A link or two are often the answer; a page of them is not.
const MOST_DESTINATION_BYTES: usize = 160;

/// Comments, empty anchors, and the destinations of links where those are much of the block.
pub(super) fn in_markdown(text: &str, span: Span) -> Vec<Span> {
    let source = text[span.clone()].trim_start();
    let start = span.end - source.len();
    let (mut markup, mut links) = (Vec::<Span>::new(), Vec::new());
    if !source.contains('<') && !source.contains("](") {
        return markup;
    }
    for (event, range) in Parser::new_ext(&limits::shallow(source), EXTENSIONS).into_offset_iter() {
        let place = start + range.start..start + range.end;
        match event {
            Event::InlineHtml(tag) if tag.starts_with("<!--") => markup.push(place),
            Event::InlineHtml(tag)
                if tag.starts_with("<a ") && text[place.end..span.end].starts_with("</a>") =>
            {
                markup.push(place.start..place.end + "</a>".len());
            }
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, .. }
                | Tag::Image { link_type: LinkType::Inline, .. },
            ) => {
                links.extend(source[range].rfind("](").map(|at| place.start + at + 1..place.end));
            }
            _ => {}
        }
    }
    let destinations: usize = links.iter().map(Span::len).sum();
    if destinations > MOST_DESTINATION_BYTES.max(span.len() / 4) {
        markup.extend(links);
    }
    markup.sort_by_key(|it| it.start);
    markup
}

/// Comments, scripts and styles.
pub(super) fn in_html(text: &str, span: Span) -> Vec<Span> {
    let (mut found, mut at) = (Vec::new(), span.start);
    while let Some(open) = text[at..span.end].find('<').map(|it| at + it) {
        let rest = &text[open..span.end];
        let pairs = [("<!--", "-->"), ("<script", "</script>"), ("<style", "</style>")];
        at = open + 1;
        if let Some((_, closer)) = pairs.iter().find(|(opener, _)| rest.starts_with(opener)) {
            at = rest.find(closer).map_or(span.end, |it| open + it + closer.len());
            found.push(open..at);
        }
    }
    found
}
