//! The frontmatter of a memory that is a person's, kept as it was written.

use crate::markdown::entries::Entries;
use crate::markdown::fields::Fields;
use crate::markdown::fingerprint::KeyWords;
use crate::markdown::frontmatter::Value;
use crate::markdown::{Frontmatter, conflict};

/// Fields that may put the value in other words.
const DESCRIPTIVE: [&str; 4] = ["title", "description", "abstract", "summary"];

#[derive(Clone, Debug, Default)]
pub struct OwnFields {
    pub is_toml: bool,
    /// The key and the lines of each. A comment has no key.
    entries: Vec<(Option<String>, String)>,
}

impl OwnFields {
    /// The comments of `file`, and those of its `fields` whose key passes `is_own`.
    pub fn of(file: &str, fields: &Frontmatter, is_own: impl Fn(&str) -> bool) -> Self {
        let mut own = match Entries::of(file).filter(|_| conflict::find(file).is_empty()) {
            Some(Entries { is_toml, all, .. }) => {
                let margin = |lines: &str| lines.len() - lines.trim_start_matches(' ').len();
                let entries = all.into_iter().map(|entry| {
                    // A block that is indented as a whole must line up with the fields added to it.
                    let lines = &file[entry.span];
                    let (outer, lines) = (margin(lines), lines.split_inclusive('\n'));
                    (entry.key, lines.map(|line| &line[margin(line).min(outer)..]).collect())
                });
                Self { is_toml, entries: entries.collect() }
            }
            None => Self::rewritten(fields, false),
        };
        own.entries.retain(|(key, _)| key.as_deref().is_none_or(&is_own));
        own
    }

    /// For fields that have no lines of their own in the syntax that is wanted, or that stand
    /// among the markers of a merge conflict.
    fn rewritten(fields: &Frontmatter, is_toml: bool) -> Self {
        let entry = |(key, value): (&String, &Value)| {
            let mut field = Fields::new(is_toml);
            match value {
                Value::Text(text) => field.text(key, Some(text)),
                Value::List(items) => field.list(key, items),
            };
            (Some(key.clone()), field.lines().to_owned())
        };
        Self { is_toml, entries: fields.fields.iter().map(entry).collect() }
    }

    pub fn lines(&self) -> String {
        self.entries.iter().map(|(_, lines)| lines.as_str()).collect()
    }

    /// The same, without the fields that `written` has too, since no key may stand twice.
    pub fn lines_beside(&self, written: &str) -> String {
        let is_taken =
            |key: &String| written.lines().any(|it| it.split([':', ' ']).next() == Some(key));
        let free = self.entries.iter().filter(|(key, _)| !key.as_ref().is_some_and(is_taken));
        free.map(|(_, lines)| lines.as_str()).collect()
    }

    /// Takes over the fields of the value `old_text`, but for any that would go on telling of it.
    pub fn inherit(&mut self, old: &Self, old_text: &str, new_text: &str) {
        let (mut lost, kept) = (KeyWords::of(old_text).0, KeyWords::of(new_text).0);
        lost.retain(|word| !kept.contains(word));
        let is_outdated = |key: &str, lines: &str| {
            let words = || KeyWords::of(lines.split_once([':', '=']).map_or(lines, |it| it.1)).0;
            key == "date"
                || (DESCRIPTIVE.contains(&key) && words().iter().any(|it| lost.contains(it)))
        };
        if self.is_toml != old.is_toml && !old.entries.is_empty() {
            let block = Fields::new(self.is_toml).verbatim(&self.lines()).finish();
            *self = Self::rewritten(&Frontmatter::split(&block).0, old.is_toml);
        }
        let holds = |(key, lines): &&(Option<String>, String)| match key {
            Some(name) => !is_outdated(name, lines) && self.entries.iter().all(|it| it.0 != *key),
            None => self.entries.iter().all(|it| it.1 != *lines),
        };
        let inherited: Vec<_> = old.entries.iter().filter(holds).cloned().collect();
        self.entries.extend(inherited);
    }
}
