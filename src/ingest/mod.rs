//! Turning documents from elsewhere into markdown.

mod compose;
pub mod html;
pub mod pdf;

/// A document as markdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    pub title: Option<String>,
    /// Has no frontmatter, starts with the title as a heading and ends with a newline.
    pub markdown: String,
}
