//! Values that a structure ties to their label, and not the words between: an element's text, a
//! `value` field, a table's column, a Kubernetes `Secret`'s data.

use std::ops::Range;

use super::binding::CLOSERS;
use super::judge::{Binding, Mention};
use super::label::{Label, Strength};
use super::look::Look;
use super::text::{head, is_in, line_after, skip, tail, words};
use super::value::Value;
use super::vocabulary::is_description;

/// No block is read further, which keeps the scan linear.
const MOST_ROWS: usize = 200;

/// What stands between `start` and `close`, without the white space around it.
fn up_to<'a>(text: &'a str, start: usize, close: &str) -> Option<Value<'a>> {
    let start = skip(text, start, " \t\r\n");
    Value::quoted_at(text, start).or_else(|| {
        let rest = head(&text[start..], 4096);
        let length = rest.find(&close[..1]).filter(|&at| rest[at..].starts_with(close))?;
        Some(Value::delimited(text, start..start + rest[..length].trim_end().len()))
    })
}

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

impl<'a> Mention<'a> {
    /// The value in `${PASSWORD:-…}`, in `<password>…</password>`, or in a `value` field beside a
    /// `name` field that is the label.
    pub fn delimited_value(&self) -> Option<Value<'a>> {
        let (text, before, rest) =
            (self.text, self.before(), head(&self.text[self.span.end..], 160));
        if before.ends_with("${") && rest.starts_with(':') && !rest.starts_with(":?") {
            return up_to(text, skip(text, self.span.end + 1, "-="), "}");
        }
        let next = rest.trim_start_matches(|c| CLOSERS.contains(c) || c == ' ');
        if next.starts_with([':', '=', '('])
            || (next.starts_with(char::is_alphabetic) && !before.contains('<'))
        {
            return None;
        }
        let tag =
            before.rsplit_once('<').filter(|(_, tag)| !tag.contains('>') && !tag.starts_with('/'));
        let element = || up_to(text, self.span.end + tag.and(rest.find('>'))? + 1, "</");
        self.value_field(rest).or_else(element).filter(|value| !value.span.is_empty())
    }

    fn value_field(&self, rest: &'a str) -> Option<Value<'a>> {
        let text = self.text;
        let record =
            rest.strip_prefix("</key>").unwrap_or(rest).split(['}', '/', ';', '(']).next()?;
        let mut fields = words(record).take_while(|it| !is_in(it, "name key")).take(7);
        fields.find_map(|field| {
            let start = field.as_ptr().addr() - text.as_ptr().addr();
            let (is_flag, sign) =
                (text[..start].ends_with("--"), skip(text, start + field.len(), "\"'\\"));
            if text[sign..].starts_with('>') && is_in(field, "value string") {
                return up_to(text, sign + 1, "</");
            }
            let is_assigned = text[skip(text, sign, " ")..].starts_with([':', '=']);
            let value = (is_in(field, "value default body content") && (is_assigned || is_flag))
                .then(|| Value::at(text, skip(text, sign, " :=")));
            value.filter(|it| {
                it.quoted || is_flag || it.ends_line() || text[..start].ends_with("Parameter")
            })
        })
    }

    /// The cells below the label, if it heads a column of a markdown table, CSV or TSV.
    pub fn column(&self) -> Vec<Range<usize>> {
        let (text, before) = (self.text, self.before());
        let after = line_after(text, self.span.end);
        let next = after.trim_start_matches([' ', '*', '"']).chars().next();
        let separator = next.or_else(|| before.chars().rfind(|c| "|,;\t".contains(*c)));
        let Some(separator) = separator.filter(|c| "|,;\t".contains(*c)) else { return Vec::new() };
        let column = before.matches(separator).count();
        let separators = column + after.matches(separator).count();
        // Code and prose have commas too, and a space after each.
        let is_title = |c: char| c.is_alphabetic() || "_ \"".contains(c) || c == separator;
        let is_table = (separator == '|'
            && text[skip(text, self.span.end + after.len(), "\r\n|: ")..].starts_with("--"))
            || (separator != '|'
                && before.chars().chain(after.chars()).all(is_title)
                && !before.contains(", ")
                && !after.contains(", ")
                && !before.starts_with([' ', '\t']));
        let rows = lines_below(text, self.span.end)
            .take_while(|(_, row)| is_table && row.matches(separator).count() == separators);
        let cells = rows.filter_map(|(start, row)| {
            let offset: usize = row.split(separator).take(column).map(|it| it.len() + 1).sum();
            let cell = row.split(separator).nth(column)?;
            let padding = cell.len() - cell.trim_start_matches([' ', '`', '"']).len();
            let start = start + offset + padding;
            Some(Value::delimited(text, start..start + cell.trim_matches([' ', '`', '"']).len()))
        });
        // A cell that is a label reads the rows below it itself, so each is read once.
        let cells = cells
            .take_while(|cell| cell.look() > Look::Word || Label::of(cell.text(), "").is_none());
        let secret = |cell: Value| {
            let is_word = !cell.text().contains(' ') && !is_description(cell.text());
            let is_literal = is_word && self.label.strength == Strength::Password;
            self.judge(&cell, if is_literal { Binding::Literal } else { Binding::Near })
        };
        cells.take(MOST_ROWS).filter_map(secret).collect()
    }
}

/// Every value under the `data:` of the Kubernetes `Secret` whose `kind` is at `kind`.
pub fn secret_data(text: &str, kind: Range<usize>) -> Vec<Range<usize>> {
    let above = tail(&text[..kind.start], 1024).rsplit("---").next().unwrap_or_default();
    let below = head(&text[kind.start..], 1024).split("---").next().unwrap_or_default();
    let top = kind.start - above.len();
    let mut lines =
        lines_below(text, top).take(MOST_ROWS).take_while(|it| it.0 < kind.start + below.len());
    let Some((at, heading)) =
        lines.find(|(_, line)| ["data:", "stringData:"].contains(&line.trim()))
    else {
        return Vec::new();
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let fields =
        lines_below(text, at).take(MOST_ROWS).take_while(|it| indent(it.1) > indent(heading));
    let values = fields.filter_map(|(start, line)| {
        Some(Value::at(text, skip(text, start + line.find(": ")? + 1, " ")))
    });
    values.filter(|value| value.is_at_least(Look::Word)).map(|value| value.whole()).collect()
}
