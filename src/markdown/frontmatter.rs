//! YAML and TOML frontmatter, read as its writer meant it.
//!
//! Keys are lower-cased and nested ones joined with dots. Values stay text, spelled as in the
//! file. The block is cut out here, not by gray_matter, so that offsets refer to the original text
//! and a malformed block costs neither the body nor its readable fields.

use std::collections::BTreeMap;

use gray_matter::Pod;
use gray_matter::engine::{Engine, TOML, YAML};
use serde::{Deserialize, Serialize};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// The largest block that is parsed.
const MAX_BYTES: usize = 64 * 1024;
/// The deepest nesting; the parsers recurse.
const MAX_DEPTH: usize = 32;
/// The most that a block may weigh once its aliases are expanded, in bytes of text and nodes.
const MAX_EXPANDED: usize = 4 * MAX_BYTES;
/// A longer name, with those above it, makes no field: it would be copied for each one below it.
const MAX_KEY_BYTES: usize = 256;

/// A field's value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Text(String),
    List(Vec<String>),
}

/// Why a block could not be parsed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// The line in the file.
    pub line: u32,
    pub message: String,
}

/// A note's fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frontmatter {
    pub fields: BTreeMap<String, Value>,
    /// Set when the block is malformed. `fields` then holds its plain `key: value` lines.
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    Yaml,
    Toml,
}

impl Frontmatter {
    /// The frontmatter of `text`, and the byte at which its body starts.
    pub fn split(text: &str) -> (Self, usize) {
        let Some((syntax, start, end, body)) = find_block(text) else {
            return (Self::default(), 0);
        };
        let block = &text[start..end];
        let parsed = match syntax {
            _ if block.len() > MAX_BYTES => {
                Err(problem(1, format!("it is over {} KiB", MAX_BYTES / 1024)))
            }
            Syntax::Yaml => parse_yaml(block),
            Syntax::Toml => parse_toml(block),
        };
        let mut matter = Self::default();
        match parsed {
            Ok(map @ Pod::Hash(_)) => matter.insert(String::new(), map),
            Ok(Pod::Null) if block.trim().is_empty() => {}
            Err(problem) if opens_with_field(block, syntax) => {
                let above = text[..start].matches('\n').count() as u32;
                matter.problem = Some(Problem { line: problem.line + above, ..problem });
                matter.salvage(block, syntax);
            }
            // Prose or a heading between two horizontal rules.
            _ => return (matter, 0),
        }
        (matter, body)
    }

    /// A field's text, or the first item of a list. `key` is in lower case.
    pub fn text(&self, key: &str) -> Option<&str> {
        let text = match self.fields.get(key)? {
            Value::Text(text) => text,
            Value::List(items) => items.first()?,
        };
        Some(text.trim()).filter(|text| !text.is_empty())
    }

    /// A field's items. Text counts as a list separated by commas or semicolons.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let items = match self.fields.get(key) {
            Some(Value::Text(text)) => text.split([',', ';']).map(unquote).collect(),
            Some(Value::List(items)) => items.iter().map(|item| item.trim()).collect(),
            None => Vec::new(),
        };
        items.into_iter().filter(|item| !item.is_empty()).collect()
    }

    fn insert(&mut self, key: String, value: Pod) {
        let value = match value {
            _ if key.len() > MAX_KEY_BYTES => return,
            Pod::Hash(map) => {
                // Sorted, so that `Tags` beside `tags` has the same winner on every run.
                for (name, value) in BTreeMap::from_iter(map) {
                    let name = name.trim().to_lowercase();
                    self.insert(if key.is_empty() { name } else { format!("{key}.{name}") }, value);
                }
                return;
            }
            Pod::Array(_) => Value::List(scalars(value)),
            _ => Value::Text(scalars(value).concat()),
        };
        self.fields.insert(key, value);
    }

    fn salvage(&mut self, block: &str, syntax: Syntax) {
        let start = &block[..block.floor_char_boundary(MAX_BYTES)];
        let mut last_key = None;
        for line in super::conflict::settled_lines(start) {
            if let Some((key, value)) = field(line, syntax) {
                let value = match value.trim().strip_prefix('[') {
                    Some(list) => Value::List(
                        list.trim_end_matches(']')
                            .split(',')
                            .map(|item| unquote(item).into())
                            .collect(),
                    ),
                    None if value.trim().is_empty() => Value::List(Vec::new()),
                    None => Value::Text(unquote(value).into()),
                };
                self.fields.insert(last_key.insert(key.to_lowercase()).clone(), value);
            } else if let Some(item) = line.trim_start().strip_prefix("- ")
                && let Some(Value::List(items)) =
                    last_key.as_ref().and_then(|key| self.fields.get_mut(key))
            {
                items.push(unquote(item).into());
            }
        }
    }
}

/// The block's syntax, its first and end byte, and the first byte of the body.
pub(super) fn find_block(text: &str) -> Option<(Syntax, usize, usize, usize)> {
    let mut lines = text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some((*at - line.len(), *at, line.trim_end()))
    });
    let (_, start, opener) = lines.find(|(.., line)| !line.is_empty())?;
    let (syntax, closers): (_, &[&str]) = match opener.trim_start_matches('\u{feff}') {
        "---" => (Syntax::Yaml, &["---", "..."]),
        "+++" => (Syntax::Toml, &["+++"]),
        _ => return None,
    };
    let (end, body, _) = lines.find(|(.., line)| closers.contains(line))?;
    Some((syntax, start, end, body))
}

fn field(line: &str, syntax: Syntax) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(match syntax {
        Syntax::Yaml => ':',
        Syntax::Toml => '=',
    })?;
    let key = key.trim_end();
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    is_key.then_some((key, value))
}

fn opens_with_field(block: &str, syntax: Syntax) -> bool {
    let first = block.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| field(line, syntax).is_some())
}

fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inner =
        ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inner.unwrap_or(text)
}

fn scalars(value: Pod) -> Vec<String> {
    match value {
        Pod::Null => Vec::new(),
        Pod::String(text) => vec![text],
        Pod::Integer(number) => vec![number.to_string()],
        Pod::Float(number) => vec![number.to_string()],
        Pod::Boolean(truth) => vec![truth.to_string()],
        Pod::Array(items) => items.into_iter().flat_map(scalars).collect(),
        Pod::Hash(map) => BTreeMap::from_iter(map).into_values().flat_map(scalars).collect(),
    }
}

fn problem(line: usize, message: impl Into<String>) -> Problem {
    Problem { line: line.max(1) as u32, message: message.into() }
}

fn parse_toml(block: &str) -> Result<Pod, Problem> {
    // gray_matter's error has no position, so the same parser is asked for it.
    TOML::parse(block).map_err(|error| match block.parse::<toml::Table>() {
        Err(error) => {
            let at = error.span().map_or(0, |span| span.start);
            problem(super::LineIndex::new(block).line_at(at) as usize, error.message())
        }
        Ok(_) => problem(1, error.to_string()),
    })
}

fn parse_yaml(block: &str) -> Result<Pod, Problem> {
    let numbers = scan_yaml(block)?;
    // Quoted, `1.10` and `007` keep their spelling.
    let mut quoted = String::with_capacity(block.len() + 2 * numbers.len());
    let mut numbers = numbers.into_iter().peekable();
    for (number, line) in (1..).zip(block.split_inclusive('\n')) {
        let mut chars = line.chars();
        let mut column = 0;
        while let Some(span) = numbers.next_if(|span| span.line == number) {
            quoted.extend(chars.by_ref().take(span.column.saturating_sub(column)).chain(['"']));
            quoted.extend(chars.by_ref().take(span.length).chain(['"']));
            column = span.column + span.length;
        }
        quoted.extend(chars);
    }
    YAML::parse(&quoted).map_err(|error| match yaml_rust2::YamlLoader::load_from_str(block) {
        Err(error) => problem(error.marker().line(), error.info()),
        Ok(_) => problem(1, error.to_string()),
    })
}

/// Where a bare number stands, in characters.
struct NumberSpan {
    line: usize,
    column: usize,
    length: usize,
}

/// Checks syntax, depth and alias expansion without building anything, and finds the bare numbers.
fn scan_yaml(block: &str) -> Result<Vec<NumberSpan>, Problem> {
    let last_line = block.lines().count();
    let mut parser = Parser::new_from_str(block);
    let mut numbers = Vec::new();
    let mut weight = 0;
    let mut anchors = BTreeMap::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    loop {
        let (event, at) = parser
            .next_token()
            .map_err(|error| problem(error.marker().line().min(last_line), error.info()))?;
        match event {
            Event::StreamEnd => return Ok(numbers),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, weight));
                weight += 1;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchors.extend(open.pop().map(|(anchor, before)| (anchor, weight - before)))
            }
            Event::Alias(anchor) => weight += anchors.get(&anchor).unwrap_or(&1),
            Event::Scalar(text, style, anchor, _) => {
                weight += text.len() + 1;
                anchors.insert(anchor, text.len() + 1);
                let is_number =
                    text.parse::<f64>().is_ok() || text.starts_with("0x") || text.starts_with("0o");
                if style == TScalarStyle::Plain && is_number && !text.contains([' ', '"', '\\']) {
                    numbers.push(NumberSpan {
                        line: at.line(),
                        column: at.col(),
                        length: text.chars().count(),
                    });
                }
            }
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            return Err(problem(at.line(), format!("it nests deeper than {MAX_DEPTH} levels")));
        }
        if weight > MAX_EXPANDED {
            return Err(problem(
                at.line(),
                format!("its aliases expand to over {} KiB", MAX_EXPANDED / 1024),
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Frontmatter, &str) {
        let (matter, body) = Frontmatter::split(text);
        (matter, &text[body..])
    }

    #[test]
    fn values_keep_their_spelling() {
        let (matter, body) = read(
            "\n---\nTitle: 404\né: [1.10, 007, 0x1F]\ntags: a, b\nmeta:\n  Draft: true\n--- \nBody",
        );
        assert_eq!(matter.text("title"), Some("404"));
        assert_eq!(matter.list("é"), ["1.10", "007", "0x1F"]);
        assert_eq!(matter.list("tags"), ["a", "b"]);
        assert_eq!(matter.text("meta.draft"), Some("true"));
        assert_eq!((matter.problem, body), (None, "Body"));
    }

    #[test]
    fn toml_reads_like_yaml() {
        let toml = read("+++\ntitle = \"T\"\ntags = [\"a\"]\ndate = 2031-05-03\n+++\nBody");
        assert_eq!(toml, read("---\ntitle: T\ntags: [a]\ndate: 2031-05-03\n---\nBody"));
    }

    #[test]
    fn a_malformed_block_names_its_line_and_keeps_the_rest() {
        let (matter, body) = read("---\ntags:\n  - x\ntitle: Plan: phase two\n---\nBody");
        assert_eq!(
            (matter.text("title"), matter.list("tags"), body),
            (Some("Plan: phase two"), vec!["x"], "Body")
        );
        assert_eq!(matter.problem.unwrap().line, 4);
        let (matter, body) = read("---\ntags: [a\n---\nBody");
        assert_eq!((matter.list("tags"), body), (vec!["a"], "Body"));
        assert_eq!(matter.problem.unwrap().line, 2);
    }

    #[test]
    fn prose_between_rules_is_body() {
        for text in [
            "---\nJust a sentence.\n---\nMore",
            "---\n# Heading\n---\nMore",
            "---\nnever closed: yes\n",
        ] {
            assert_eq!(read(text), (Frontmatter::default(), text));
        }
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_refused() {
        let mut bomb = String::from("---\nk0: &k0 [x, x, x, x, x, x, x, x, x]\n");
        for level in 1..12 {
            bomb += &format!("k{level}: &k{level} [{}]\n", format!("*k{}, ", level - 1).repeat(9));
        }
        assert!(read(&(bomb + "---\n")).0.problem.unwrap().message.contains("aliases"));
        let deep = format!("---\na:\n{}x\n---\n", "- ".repeat(20_000));
        assert!(read(&deep).0.problem.unwrap().message.contains("nests"));
        let deep = format!("+++\na = {}\n+++\n", "[".repeat(20_000));
        assert!(read(&deep).0.problem.is_some());
    }
}
