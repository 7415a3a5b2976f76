//! Starts a note from its type's template.
//!
//! Whatever the template, the note gets the fields and sections that `viking.toml` requires of it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Changes, Edit, already_exists, require_place};
use crate::error::{Code, Error, Result};
use crate::markdown::{Document, Frontmatter, anchors, prose};
use crate::store::rules::NoteType;
use crate::store::{Node, Store};
use crate::uri::Address;

/// Each built-in type, the status that it starts with, and its template.
const BUILT_IN: [(&str, &str, &str); 4] = [
    ("note", "seedling", include_str!("../../templates/types/note.md")),
    ("decision", "proposed", include_str!("../../templates/types/decision.md")),
    ("claim", "seedling", include_str!("../../templates/types/claim.md")),
    ("index", "current", include_str!("../../templates/types/index.md")),
];
/// Other names for a decision record.
const DECISION_ALIASES: [&str; 2] = ["adr", "decision-record"];
/// Well within the 255 bytes that a file name may have, with room for a sidecar's endings.
const MAX_NAME_BYTES: usize = 100;
const MAX_TITLE_CHARS: usize = 300;

#[derive(Debug)]
pub struct NewNote {
    pub kind: String,
    pub title: String,
    /// The file to make, or the folder to make it in. The default is the type's folder, or else
    /// the current one.
    pub to: Option<Address>,
    /// Frontmatter fields to set.
    pub fields: Vec<(String, String)>,
    pub today: Date,
}

/// Creates the note. It never replaces one.
pub fn new(store: &Store, note: &NewNote, dry_run: bool) -> Result<Changes> {
    let title = prose::one_line(&note.title);
    if title.is_empty() || title.chars().count() > MAX_TITLE_CHARS {
        let hint = format!("give a title of 1 to {MAX_TITLE_CHARS} characters");
        return Err(Error::usage("the title is empty or too long", hint));
    }
    let undeclared = NoteType::default();
    let (kind, declared) = find_type(store, &note.kind)?;
    let schema = declared.unwrap_or(&undeclared);
    let (_, status, built_in) = built_in(kind).unwrap_or(BUILT_IN[0]);
    let template = match &schema.template {
        Some(file) => store
            .read_text(&store.node(&file.uri())?.address)
            .map_err(|skipped| store.cannot_read(&skipped))?,
        None => built_in.to_owned(),
    };
    let mut values = BTreeMap::from([
        ("title".to_owned(), title.clone()),
        ("type".to_owned(), kind.to_owned()),
        ("date".to_owned(), note.today.to_string()),
        ("status".to_owned(), schema.status.first().map_or(status, String::as_str).to_owned()),
    ]);
    values.extend(note.fields.iter().map(|(key, value)| (key.to_lowercase(), value.clone())));
    let status = &values["status"];
    if !schema.status.is_empty()
        && !schema.status.iter().any(|allowed| allowed.eq_ignore_ascii_case(status))
    {
        let hint = format!("choose from {}", schema.status.join(", "));
        return Err(Error::usage(format!("{status:?} is not a status of the type {kind}"), hint));
    }
    let text = complete(fill(&template, &values), schema, note, &values);

    let address = match note.to.as_ref().or(schema.folder.as_ref()) {
        Some(file) if file.is_markdown() => store.address(&file.uri())?,
        Some(folder) => store.address(&folder.join(&file_name(&title, kind)).uri())?,
        None => store.address(&file_name(&title, kind))?,
    };
    require_place(store, &Node::file(address.clone()))?;
    let mut edit = Edit::begin(store, dry_run)?;
    if store.path(&address).exists() {
        return Err(already_exists(
            store,
            &address,
            "choose another title, or name the file with --to",
        ));
    }
    edit.replace(&address, None, Some(text.as_bytes()))?;
    edit.commit()
}

fn built_in(kind: &str) -> Option<(&'static str, &'static str, &'static str)> {
    let kind = kind.to_lowercase();
    let kind = if DECISION_ALIASES.contains(&kind.as_str()) { "decision" } else { &kind };
    BUILT_IN.into_iter().find(|(name, ..)| *name == kind)
}

/// The type's proper name, and its table in `viking.toml` if it has one.
fn find_type<'a>(store: &'a Store, asked: &str) -> Result<(&'a str, Option<&'a NoteType>)> {
    let config = store.config();
    let built_in = built_in(asked).map(|(name, ..)| name);
    let declared = config.note_type(asked).or_else(|| config.note_type(built_in?));
    declared
        .map(|(name, schema)| (name, Some(schema)))
        .or(built_in.map(|name| (name, None)))
        .ok_or_else(|| {
            let mut known: Vec<&str> = config
                .types
                .keys()
                .map(String::as_str)
                .chain(BUILT_IN.map(|(name, ..)| name))
                .collect();
            known.sort_unstable();
            known.dedup();
            let hint = format!(
                "choose from {}, or declare it under [types] in viking.toml",
                known.join(", ")
            );
            Error::new(Code::NotFound, format!("there is no note type {asked:?}"), hint)
        })
}

/// Replaces each `{{name}}` that has a value. In the frontmatter a value stays one piece of text.
fn fill(template: &str, values: &BTreeMap<String, String>) -> String {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"\{\{ *([\w-]+) *\}\}",
            r#"(?m)^( *[\w-]+ *[:=] *| *- )(?:"(.*\{\{.*)"|'(.*\{\{.*)'|([^\[\n]*\{\{.*))$"#,
        ]
        .map(|source| Regex::new(source).expect("the pattern is a literal"))
    });
    let [slot, field] = &*PATTERNS;
    let substitute = |text: &str| {
        let value = |found: &Captures| {
            values.get(&found[1].to_lowercase()).cloned().unwrap_or(found[0].to_owned())
        };
        slot.replace_all(text, value).into_owned()
    };
    let (head, body) = template.split_at(Frontmatter::split(template).1);
    let head = field.replace_all(head, |found: &Captures| {
        let [key, value] = found.extract().1;
        format!("{key}{}", scalar(&substitute(value), key.contains('=')))
    });
    head.into_owned() + &substitute(body)
}

/// `text` as a value in TOML or YAML. A JSON string is valid in both.
fn scalar(text: &str, is_toml: bool) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_.,/()".contains(c))
        && !["null", "true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain && !is_toml { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

/// Sets the fields that were given, and adds the required fields and sections that `text` lacks.
fn complete(
    text: String,
    schema: &NoteType,
    note: &NewNote,
    values: &BTreeMap<String, String>,
) -> String {
    let (frontmatter, body_start) = Frontmatter::split(&text);
    let (head, body) = text.split_at(body_start);
    let mut lines: Vec<String> =
        if head.is_empty() { "---\n---" } else { head.trim() }.lines().map(str::to_owned).collect();
    let is_toml = lines[0].starts_with('+');
    let given = note.fields.iter().map(|(key, _)| key.to_lowercase());
    let required =
        ["type".to_owned()].into_iter().chain(schema.fields.iter().map(|key| key.to_lowercase()));
    for key in required.filter(|key| frontmatter.text(key).is_none()).chain(given) {
        let value = values.get(&key).map_or("", String::as_str);
        let line = format!("{key}{} {}", if is_toml { " =" } else { ":" }, scalar(value, is_toml));
        let sets_key = |old: &String| {
            old.split([':', '='])
                .next()
                .is_some_and(|name| name.trim_end().eq_ignore_ascii_case(&key))
        };
        match lines.iter().position(sets_key) {
            Some(at) => {
                let below = lines[at + 1..]
                    .iter()
                    .take_while(|line| line.starts_with(' ') || line.starts_with("- "))
                    .count();
                lines.splice(at..=at + below, [line]);
            }
            // In TOML a key after a `[table]` would belong to that table.
            None => lines.insert(if is_toml { 1 } else { lines.len() - 1 }, line),
        }
    }
    let mut text = format!("{}\n{}\n", lines.join("\n"), body.trim_end());
    let present: Vec<String> = Document::parse(&text)
        .sections()
        .iter()
        .map(|section| anchors::key(&section.heading))
        .collect();
    for section in
        schema.sections.iter().filter(|section| !present.contains(&anchors::key(section)))
    {
        text += &format!("\n## {}\n", prose::one_line(section));
    }
    text
}

/// The title's words in lower case, joined by hyphens.
fn file_name(title: &str, kind: &str) -> String {
    let lower: String = title.to_lowercase().nfc().filter(|c| !"'’".contains(*c)).collect();
    let words = lower.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let stem = stem[..stem.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches('-');
    match stem {
        "" if kind.contains(char::is_alphanumeric) => file_name(kind, ""),
        "" => "note.md".to_owned(),
        stem => format!("{stem}.md"),
    }
}
