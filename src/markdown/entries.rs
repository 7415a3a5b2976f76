//! A frontmatter block as the text of each top-level field, so that one field can be changed and
//! the others kept as they were written.

use std::ops::Range;

use super::Frontmatter;
use super::fields::Fields;
use super::frontmatter::{Syntax, find_block};
use super::raw::{RawText, Splice};

/// A top-level field with its nested lines, a TOML table, or a comment.
#[derive(Debug)]
pub struct Entry {
    /// In lower case. A comment has none, and a table's is its header.
    pub key: Option<String>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub struct Entries {
    pub is_toml: bool,
    pub all: Vec<Entry>,
    /// Where a new top-level field can go.
    end: usize,
}

impl Entries {
    /// `None` if `text` has no frontmatter, or has it in YAML's braces.
    pub fn of(text: &str) -> Option<Self> {
        let (syntax, start, end, _) =
            find_block(text).filter(|_| Frontmatter::split(text).1 > 0)?;
        let (block, is_toml) = (&text[start..end], matches!(syntax, Syntax::Toml));
        if block.trim_start().starts_with('{') {
            return None;
        }
        let depth = |line: &str| line.len() - line.trim_start().len();
        let is_content = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
        let margin = block.lines().find(is_content).map_or(0, depth);
        let (mut all, mut at): (Vec<Entry>, _) = (Vec::new(), start);
        let (mut first_table, mut is_in_string) = (None, false);
        for line in block.split_inclusive('\n') {
            let span = at..at + line.len();
            at = span.end;
            let is_top = depth(line) <= margin && !is_in_string && first_table.is_none();
            let quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
            is_in_string ^= is_toml && quotes % 2 == 1;
            let key = match line.trim() {
                _ if !is_top => None,
                comment if comment.starts_with('#') => Some(None),
                header if is_toml && header.starts_with('[') => {
                    first_table = Some(span.start);
                    Some(Some(header.to_owned()))
                }
                item if item.starts_with("- ") => None,
                field => field
                    .split_once(if is_toml { '=' } else { ':' })
                    .map(|(key, _)| Some(key.trim().trim_matches(['"', '\'']).to_lowercase())),
            };
            match key {
                Some(key) => all.push(Entry { key, span }),
                // It goes on from the last field, past any comments among that field's lines.
                None => match all.iter().rposition(|entry| entry.key.is_some()) {
                    Some(field) if is_content(&line) || field + 1 == all.len() => {
                        all.truncate(field + 1);
                        all[field].span.end = span.end;
                    }
                    _ => all.push(Entry { key: None, span }),
                },
            }
        }
        Some(Self { is_toml, all, end: first_table.unwrap_or(end) })
    }

    /// An empty block in the same syntax.
    pub fn fields(&self) -> Fields {
        Fields::new(self.is_toml)
    }

    /// The splice that puts the lines of `field` in place of the field `key`, or adds them.
    pub fn set(&self, file: &RawText, key: &str, field: &Fields) -> Splice {
        let old = self.all.iter().find(|entry| entry.key.as_deref() == Some(key));
        let span = old.map_or(self.end..self.end, |entry| entry.span.clone());
        (span.clone(), file.insertion(span.start, field.lines()).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<(String, &str)> {
        let named = |entry: Entry| (entry.key.unwrap_or_default(), &text[entry.span]);
        Entries::of(text).unwrap().all.into_iter().map(named).collect()
    }

    #[test]
    fn a_field_keeps_its_nested_lines() {
        let yaml = "---\n# Mine\nSeen:\n- who: a\n# b\n- who: c\nnote: |\n  x: y\n\n  # z\ntags: [a]\n---\nx";
        let expected = [
            ("", "# Mine\n"),
            ("seen", "Seen:\n- who: a\n# b\n- who: c\n"),
            ("note", "note: |\n  x: y\n\n  # z\n"),
            ("tags", "tags: [a]\n"),
        ];
        assert_eq!(cut(yaml), expected.map(|(key, text)| (key.to_owned(), text)));
        let toml = "+++\na = \"\"\"\nb = 1\n\"\"\"\n[t]\ntags = 1\n+++\n";
        let expected = [("a", "a = \"\"\"\nb = 1\n\"\"\"\n"), ("[t]", "[t]\ntags = 1\n")];
        assert_eq!(cut(toml), expected.map(|(key, text)| (key.to_owned(), text)));
    }
}
