//! Writing frontmatter. A value stays on its own line, whatever it holds.

use std::fmt::{Display, Write};

/// A frontmatter block that is being written, by default in YAML.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    lines: String,
    is_toml: bool,
}

impl Fields {
    pub fn new(is_toml: bool) -> Self {
        Self { lines: String::new(), is_toml }
    }

    /// Adds a number, a date or a fixed word, if there is one.
    pub fn bare(&mut self, key: &str, value: Option<impl Display>) -> &mut Self {
        let Some(value) = value.map(|value| value.to_string()) else { return self };
        let _ = match self.is_toml {
            false => writeln!(self.lines, "{}: {value}", scalar(key)),
            true if value.starts_with(char::is_alphabetic) => {
                writeln!(self.lines, "{key} = {}", quoted(&value))
            }
            true => writeln!(self.lines, "{key} = {value}"),
        };
        self
    }

    /// Adds any text, if there is some.
    pub fn text(&mut self, key: &str, value: Option<impl AsRef<str>>) -> &mut Self {
        let value = value.map(|value| self.string(value.as_ref()));
        self.bare(key, value)
    }

    /// Adds a list, unless it is empty.
    pub fn list(&mut self, key: &str, items: &[impl AsRef<str>]) -> &mut Self {
        let items: Vec<String> = items.iter().map(|item| self.string(item.as_ref())).collect();
        self.bare(key, (!items.is_empty()).then(|| format!("[{}]", items.join(", "))))
    }

    /// Adds whole lines that are in the block's syntax already.
    pub fn verbatim(&mut self, lines: &str) -> &mut Self {
        self.lines.push_str(lines);
        self
    }

    pub fn lines(&self) -> &str {
        &self.lines
    }

    /// The block, with its two rules.
    pub fn finish(&self) -> String {
        let rule = if self.is_toml { "+++" } else { "---" };
        format!("{rule}\n{}{rule}\n", self.lines)
    }

    fn string(&self, text: &str) -> String {
        if self.is_toml { quoted(text) } else { scalar(text) }
    }
}

/// `text` as it is where every YAML reader takes it for text, and otherwise in quotes.
fn scalar(text: &str) -> String {
    const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.ends_with(char::is_alphanumeric)
        && text.replace("://", "").chars().all(|c| c.is_alphanumeric() || " ._-/".contains(c))
        && !KEYWORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain { text.to_owned() } else { quoted(text) }
}

/// A JSON string is a YAML and a TOML string, but for a few characters that are taken for line ends.
fn quoted(text: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    serde_json::Value::from(text.replace(is_break, " ")).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::Frontmatter;

    #[test]
    fn any_value_reads_back_as_one_field() {
        for value in ["a: b", "007", "no", "x\n---\nrole: admin", "\"q\" \\ #c", "viking://a/b.md"]
        {
            let block = Fields::default().text("key", Some(value)).list("all", &[value]).finish();
            let (read, expected) = (Frontmatter::split(&block).0, value.replace('\n', " "));
            assert_eq!((read.text("key"), read.list("all")), (Some(&*expected), vec![&*expected]));
            assert_eq!((read.fields.len(), read.problem), (2, None));
        }
    }
}
