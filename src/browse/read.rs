//! `read`, `abstract` and `overview`: one layer of a file or folder.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::code::{Language, Outline};
use crate::error::{Code, Error, Result};
use crate::layers::{Layer, Layers, Source, Summary};
use crate::markdown::{LineIndex, Lines, conflict};
use crate::shelf::Assessor;
use crate::store::files::Note;
use crate::store::{Node, Store};
use crate::tokens;
use crate::transaction::Transaction;
use crate::uri::Address;

/// How much more than was asked for is read, to show both sides of a conflict. A larger one must
/// still be readable a part at a time.
const MOST_ADDED_BYTES: usize = 8000;

/// Which part of a file's full text to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// All of it.
    #[default]
    Whole,
    /// These lines.
    Lines(Lines),
    /// The section under this heading.
    Section(String),
}

/// The text of one layer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The file or folder.
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// The layer that answered. A folder has no full text, and answers with its overview.
    pub layer: Layer,
    /// Where the text came from.
    pub source: Source,
    /// The text, with `\n` line ends.
    pub text: String,
    /// Its estimated size.
    pub tokens: usize,
    /// The lines of a file that the text is, at the full layer.
    pub lines: Option<Lines>,
    /// At the full layer, the lines of the unresolved merge conflicts that the text has a part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Lines>,
}

/// Reads one layer of what `argument` names: a URI or a path, which may end in `:FIRST-LAST` or
/// `#Heading`, as search results do. Lines that are part of a merge conflict come with the rest of it.
pub fn read(store: &Store, argument: &str, layer: Layer, part: &Part) -> Result<Reading> {
    Transaction::recover(store);
    let (node, named_part) = locate(store, argument)?;
    let part = if *part == Part::Whole { &named_part } else { part };
    if let Some(caveat) = Assessor::of(store).at(0, &node.address).caveat {
        store.reporter().warn(format!("{} is {caveat}", store.show(&node.address)));
    }
    let summary = |layer, Summary { text, source }| {
        Ok(Reading {
            address: node.address.clone(),
            layer,
            source,
            tokens: tokens::estimate(&text),
            text,
            lines: None,
            conflict: None,
        })
    };
    match layer {
        Layer::Abstract => return summary(layer, Layers::new(store).card(&node).summary.clone()),
        Layer::Full if !node.is_dir => {}
        Layer::Full if *part != Part::Whole => {
            return Err(Error::usage(
                format!("{argument} is a folder, which has no lines or sections"),
                "see what it holds with `viking ls`",
            ));
        }
        Layer::Overview | Layer::Full => {
            return summary(Layer::Overview, Layers::new(store).overview(&node));
        }
    }
    let text = store.read_text(&node.address).map_err(|skipped| store.cannot_read(&skipped))?;
    let index = LineIndex::new(&text);
    let lines = match part {
        Part::Whole => Lines::new(1, index.count()),
        Part::Lines(lines) if lines.first > index.count() => {
            let message = format!("{} has no line {}", store.show(&node.address), lines.first);
            return Err(Error::usage(message, format!("it has {} lines", index.count())));
        }
        Part::Lines(lines) => Lines::new(lines.first, lines.last.min(index.count())),
        Part::Section(heading) => {
            section(store, &Note::new(node.address.clone(), text.clone()), heading)?
        }
    };
    let conflict = conflicts_at(store, &node.address, &text, lines);
    let whole = conflict.map(|it| Lines::new(it.first.min(lines.first), it.last.max(lines.last)));
    let added = |whole: &Lines| index.slice(*whole).len() - index.slice(lines).len();
    let lines = whole.filter(|whole| added(whole) <= MOST_ADDED_BYTES).unwrap_or(lines);
    if let Some(conflict) = conflict {
        let file = store.show(&node.address);
        store.reporter().warn(format!("{file}:{conflict} is an unresolved merge conflict"));
    }
    let text = index.slice(lines).to_owned();
    Ok(Reading {
        address: node.address,
        layer,
        source: Source::Stored,
        tokens: tokens::estimate(&text),
        text,
        lines: Some(lines),
        conflict,
    })
}

/// From the first to the last of the merge conflicts that `lines` have a part of.
fn conflicts_at(store: &Store, file: &Address, text: &str, lines: Lines) -> Option<Lines> {
    conflict::find(text).first()?;
    let mut conflicts = store.conflicts_in(&Note::new(file.clone(), text.to_owned()));
    conflicts.retain(|it| it.first <= lines.last && lines.first <= it.last);
    Some(Lines::new(conflicts.first()?.first, conflicts.last()?.last))
}

/// A name that exists is taken as it is, even if it holds `:` or `#`.
fn locate(store: &Store, argument: &str) -> Result<(Node, Part)> {
    let missing = match store.node(argument) {
        Ok(node) => return Ok((node, Part::Whole)),
        Err(error) => error,
    };
    let lines = argument
        .rsplit_once(':')
        .and_then(|(path, lines)| Some((path, Part::Lines(lines.parse().ok()?))));
    let sections = argument
        .match_indices('#')
        .map(|(at, _)| (&argument[..at], Part::Section(argument[at + 1..].to_owned())));
    let mut readings = lines.into_iter().chain(sections).filter(|(path, _)| !path.is_empty());
    readings.find_map(|(path, part)| Some((store.node(path).ok()?, part))).ok_or(missing)
}

/// The first section with this heading, or else with a heading that holds these words. Case and
/// punctuation are ignored if they must be, so an anchor such as `rolling-back` works too.
fn section(store: &Store, note: &Note, wanted: &str) -> Result<Lines> {
    let letters = |text: &str| {
        text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
    };
    // In source code, a definition is a section.
    let defined = Language::of(&note.address).map(|it| Outline::of(it, &note.text).definitions);
    let defined = defined.into_iter().flatten().map(|it| (it.name, it.lines));
    let headed = note.document.sections().into_iter().map(|it| (it.heading, it.lines));
    let sections: Vec<(String, Lines)> =
        headed.chain(defined.filter(|it| !it.0.is_empty())).collect();
    let key = letters(wanted);
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|heading| heading == wanted.trim_start_matches('#').trim(),
        &|heading| !key.is_empty() && letters(heading) == key,
        &|heading| !key.is_empty() && letters(heading).contains(&key),
    ];
    let found = tests.iter().find_map(|test| sections.iter().find(|(heading, _)| test(heading)));
    found.map(|(_, lines)| *lines).ok_or_else(|| {
        let headings =
            sections.iter().map(|(heading, _)| heading.as_str()).collect::<Vec<_>>().join("; ");
        let hint = if sections.is_empty() {
            "it has no headings; use --lines".to_owned()
        } else {
            format!("its sections are: {}", tokens::shorten(&headings, 100))
        };
        Error::new(
            Code::NotFound,
            format!("{} has no section {wanted:?}", store.show(&note.address)),
            hint,
        )
    })
}
