//! Secrets that a heading some lines above gives away: a table's column, a Kubernetes `Secret`.

use std::ops::Range;

use super::label::{Class, Label};
use super::site::Site;
use super::text::{head, line_after, line_before, skip_spaces, tail};
use super::value::{Look, Value};
use super::vocabulary::is_description;

/// The start and text of each line after the one that `at` is in.
fn lines_below(text: &str, at: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut end = at + line_after(text, at).len();
    std::iter::from_fn(move || {
        let start = end + ["\n", "\r\n"].iter().find(|it| text[end..].starts_with(*it))?.len();
        let line = line_after(text, start);
        end = start + line.len();
        Some((start, line))
    })
}

impl Site<'_> {
    /// The cells below the label, if it heads a column of a markdown table, CSV or TSV.
    pub fn column(&self) -> Vec<Range<usize>> {
        let (text, before) = (self.text, self.before());
        let after = line_after(text, self.name.end);
        let next = after.trim_start_matches([' ', '*', '"']).chars().next();
        let separator = next.or_else(|| before.chars().rfind(|c| "|,;\t".contains(*c)));
        let Some(separator) = separator.filter(|c| "|,;\t".contains(*c)) else { return Vec::new() };
        let column = before.matches(separator).count();
        let separators = column + after.matches(separator).count();
        // Code and prose have commas too, and a space after each.
        let is_title = |c: char| c.is_alphabetic() || "_ \"".contains(c) || c == separator;
        let is_table = (separator == '|' && self.is_heading())
            || (separator != '|'
                && before.chars().chain(after.chars()).all(is_title)
                && !before.contains(", ")
                && !after.contains(", ")
                && !before.starts_with([' ', '\t']));
        let rows = lines_below(text, self.name.end)
            .take_while(|(_, row)| is_table && row.matches(separator).count() == separators);
        let cells = rows.filter_map(|(start, row)| {
            let offset: usize = row.split(separator).take(column).map(|it| it.len() + 1).sum();
            let cell = row.split(separator).nth(column)?;
            let padding = cell.len() - cell.trim_start_matches([' ', '`', '"']).len();
            let start = start + offset + padding;
            Some(Value::delimited(text, start..start + cell.trim_matches([' ', '`', '"']).len()))
        });
        let is_password = self.label.class >= Class::Password && !self.label.is_ambiguous;
        // A cell that is a label reads the rows below it itself, so each is read once.
        let cells = cells
            .take_while(|cell| cell.look() != Look::Word || Label::of(cell.text(), "").is_none());
        let is_secret = |cell: &Value| {
            let is_word =
                cell.is_literal() && !cell.text().contains(' ') && !is_description(cell.text());
            self.fits_loosely(cell) || (is_password && is_word)
        };
        cells.take(MOST_ROWS).filter(is_secret).map(|cell| cell.span).collect()
    }
}

/// No block is read further, which keeps the scan linear.
const MOST_ROWS: usize = 200;

/// Every value under the `data:` at `name`, if that is a Kubernetes `Secret`'s.
pub fn secret_data(text: &str, name: Range<usize>) -> Vec<Range<usize>> {
    if line_after(text, name.end).trim_end() != ":" {
        return Vec::new();
    }
    let above = tail(&text[..name.start], 1024).rsplit("---").next().unwrap_or_default();
    let below = head(&text[name.end..], 1024).split("---").next().unwrap_or_default();
    if !above.contains("kind: Secret") && !below.contains("kind: Secret") {
        return Vec::new();
    }
    let indent = line_before(text, name.start).len();
    let fields = lines_below(text, name.end)
        .take_while(|(_, line)| line.len() - line.trim_start().len() > indent)
        .take(MOST_ROWS);
    let values = fields.filter_map(|(start, line)| {
        Some(Value::at(text, skip_spaces(text, start + line.find(": ")? + 1)))
    });
    values.filter(Value::is_literal).map(|value| value.whole()).collect()
}
