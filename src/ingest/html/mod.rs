//! HTML to markdown.
//!
//! [`parse`] builds the tree, [`content`] cuts it down to the page's own content and [`render`]
//! writes that. Only what shows itself to be clutter is cut, and never for being short or having
//! few commas, so the code and tables of a reference manual survive.

mod content;
mod parse;
mod render;
mod table;
#[cfg(test)]
mod tests;

use scraper::{ElementRef, Html, Selector};
use url::Url;

use self::render::Block;
use super::Converted;
use super::compose::Inline;
use crate::error::{Code, Error, Result};

/// How many blocks, such as a date or a picture, may come before the heading that is the title.
const BLOCKS_BEFORE_TITLE: usize = 4;

/// The main content of a page. `charset` is the HTTP header's, and `base` the page's address.
pub fn to_markdown(bytes: &[u8], charset: Option<&str>, base: Option<&Url>) -> Result<Converted> {
    let mut page = parse::document(bytes, charset)?;
    let base = match first(&page, "base[href]").and_then(|element| element.attr("href")) {
        Some(href) => Url::options().base_url(base).parse(href).ok().or(base.cloned()),
        None => base.cloned(),
    };
    let stated = stated_title(&page);
    let mut blocks = match content::isolate(&mut page) {
        Some(root) => render::blocks(root, base.as_ref()),
        None => Vec::new(),
    };
    if blocks.is_empty() {
        let hint = "if scripts build the page, save it from a browser and add that file";
        return Err(Error::new(Code::InvalidInput, "the page has no text", hint));
    }
    let title = take_title(&mut blocks, stated.as_deref()).or(stated);
    // The title is to be the only first-level heading.
    if title.is_some() && blocks.iter().any(|block| matches!(block, Block::Heading(1, _))) {
        for block in &mut blocks {
            if let Block::Heading(level, _) = block {
                *level += 1;
            }
        }
    }
    blocks.splice(..0, title.as_deref().map(|title| Block::Heading(1, Inline::plain(title))));
    Ok(Converted { title, markdown: render::join(blocks) + "\n" })
}

/// Parses a selector that is written in this module's source.
fn selector(css: &'static str) -> Selector {
    Selector::parse(css).expect("the selector is valid")
}

fn first<'a>(page: &'a Html, css: &'static str) -> Option<ElementRef<'a>> {
    page.root_element().select(&selector(css)).next()
}

fn text_of(element: ElementRef) -> String {
    Inline::plain(&element.text().collect::<String>()).text()
}

/// The title that the page's head gives. Open Graph's lacks the site's name, so it comes first.
fn stated_title(page: &Html) -> Option<String> {
    let shared = first(page, "meta[property='og:title']").and_then(|meta| meta.attr("content"));
    let shared = shared.map(|title| Inline::plain(title).text());
    let mut titles = shared.into_iter().chain(first(page, "title:not(svg *)").map(text_of));
    let title = titles.find(|title| !title.is_empty())?;
    let heading = first(page, "h1").map(text_of);
    heading.filter(|it| opens_with(&title, it) && it.len() * 2 > title.len()).or(Some(title))
}

/// Whether `title` is `heading`, alone or before something like "| Site".
fn opens_with(title: &str, heading: &str) -> bool {
    let rest = title.strip_prefix(heading);
    rest.is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphanumeric))
}

/// Takes out the opening heading that the `stated` title starts with, or else an opening `h1`.
fn take_title(blocks: &mut Vec<Block>, stated: Option<&str>) -> Option<String> {
    let opening = blocks.iter().enumerate().take(BLOCKS_BEFORE_TITLE + 1);
    let headings: Vec<(usize, usize, String)> = opening
        .filter_map(|(at, block)| match block {
            Block::Heading(level, text) => Some((at, *level, text.text())),
            _ => None,
        })
        .filter(|(.., text)| !text.is_empty())
        .collect();
    let is_stated = |text: &str| stated.is_some_and(|stated| opens_with(stated, text));
    let is_only = blocks.iter().filter(|block| matches!(block, Block::Heading(1, _))).count() == 1;
    let (.., title) = (headings.iter().find(|(.., text)| is_stated(text))).or_else(|| {
        headings.iter().find(|&&(_, level, _)| level == 1 && (stated.is_none() || is_only))
    })?;
    for (at, ..) in headings.iter().rev().filter(|(.., text)| text == title) {
        blocks.remove(*at);
    }
    Some(title.clone())
}
