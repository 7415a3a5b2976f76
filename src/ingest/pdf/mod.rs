//! PDF to markdown.
//!
//! A PDF holds only glyphs and where to draw them. Each step recovers one more level: [`content`]
//! finds the glyphs, [`lines`] makes words and lines, [`margins`] drops running heads, [`order`]
//! settles the reading order, [`blocks`] makes paragraphs, [`headings`] ranks them and [`write`]
//! gives the markdown. Work and memory are bounded by [`file::Budget`], whatever the file says.

mod blocks;
mod content;
mod file;
mod font;
mod headings;
mod lines;
mod margins;
mod order;
#[cfg(test)]
mod tests;
mod write;

use std::panic;

use self::blocks::Body;
use self::content::Reader;
use super::Converted;
use crate::error::{Code, Error, Result};

/// The text of a PDF in reading order, with a `<!-- page N -->` line before each page.
pub fn to_markdown(bytes: &[u8]) -> Result<Converted> {
    // One file that trips a parser must not end a batch.
    panic::catch_unwind(|| convert(bytes))
        .unwrap_or_else(|_| Err(file::corrupt("it cannot be parsed")))
}

/// Says so if more pages of a converted PDF have no text than a book leaves blank.
pub fn missing_text(markdown: &str) -> Option<String> {
    let pages: Vec<&str> = markdown.split("<!-- page ").skip(1).collect();
    let empty = pages.iter().filter(|page| page.trim_end().lines().count() == 1).count();
    (empty > 1 && empty * 4 > pages.len()).then(|| {
        format!(
            "{empty} of its {} pages have no text; if they are scans, set a converter for `pdf`",
            pages.len()
        )
    })
}

fn convert(bytes: &[u8]) -> Result<Converted> {
    let (document, page_ids) = file::open(bytes)?;
    let mut reader = Reader::new(&document);
    let mut pages = page_ids.iter().map(|&id| reader.page(id)).collect::<Result<Vec<_>>>()?;
    reader.check_text_was_found()?;

    let body = Body::measure(&mut pages);
    margins::remove_running_heads(&mut pages, body.size);
    let mut pages: Vec<_> =
        pages.into_iter().map(|lines| blocks::group(order::for_reading(lines), &body)).collect();
    let title = headings::take_title(&mut pages, file::title(&document), &body);
    headings::mark(&mut pages, &file::bookmarks(&document, &page_ids), &body);
    Ok(Converted { markdown: write::document(title.as_deref(), pages), title })
}

fn needs_ocr(message: &str) -> Error {
    let hint = "set a converter for `pdf` in your user config, such as an OCR program";
    Error::new(Code::InvalidInput, message, hint)
}
