//! The invariants of the parsers of text.

use crate::archive::{Outcome, merge};
use crate::index::keywords::Query;
use crate::layers::{self, sidecar};
use crate::links::relations::RelationFile;
use crate::markdown::conversation::{Role, Turn};
use crate::markdown::entries::Entries;
use crate::markdown::{self, fuzz as notes};
use crate::secrets;
use crate::session::{Transcript, parse_time};
use crate::store::config::{Config, SessionsConfig};
use crate::store::files::Note;
use crate::store::origins::Origins;
use crate::terms::{Analyzer, Language};
use crate::uri::Address;

/// A file that is read as a note, an archived conversation or a sidecar.
pub fn note(bytes: &[u8]) {
    // `mv` works on the text as it is on disk, and the rest on what it decodes to.
    let text = String::from_utf8_lossy(bytes);
    notes::blocks_lie_within_the_note(&markdown::decode(bytes));
    notes::links_say_where_they_are(&text);
    notes::frontmatter_ends_at_a_line(&text);
    notes::raw_text_is_edited_in_place(&text);
    markdown::conversation::turns(&text);
    let fields = Entries::of(&text).map(|entries| entries.all).unwrap_or_default();
    assert!(fields.iter().all(|field| text.get(field.span.clone()).is_some()));
    assert!(fields.windows(2).all(|pair| pair[0].span.end == pair[1].span.start));
    layers_are_derived("note.md", bytes);

    assert!(sidecar::generated_in(&text).into_iter().all(|span| text.get(span).is_some()));
    assert!(sidecar::covers(bytes, bytes));
    if let Some(new) = sidecar::with_written(bytes, "Mine.") {
        assert!(sidecar::written_in(&new).contains("Mine."));
    }
}

/// The abstract and overview of a note, or of source code by the ending of its `name`.
pub fn layers_are_derived(name: &str, bytes: &[u8]) {
    let note = Note::new(Address::root().join(name), markdown::decode(bytes));
    assert!(!layers::note::summary(&note).contains('\n'));
    layers::note::overview(&note);
}

pub fn settings(text: &str) {
    _ = Config::from_text("viking.toml".as_ref(), text);
}

/// What a person says, from which memories are drawn.
pub fn statement(text: &str) {
    crate::statement::extract(&[Turn::new(1, Role::User, None, None, text)], 0);
}

/// A short text: a message, a query, a date, an address or the value of a field.
pub fn line(text: &str) {
    let found = secrets::find(text);
    assert!(found.iter().all(|it| text.get(it.span.clone()).is_some_and(|it| !it.is_empty())));
    assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));

    let mut last = 0;
    Analyzer::new(Language::English).terms(text, |term| {
        assert!(text.get(term.span.clone()).is_some_and(|source| !source.is_empty()));
        assert!((last..=last + 1).contains(&term.position));
        last = term.position;
    });
    Query::new(text, Language::English);

    notes::field_reads_back(text);
    notes::turn_reads_back(text);
    notes::date_is_what_was_written(text);
    if let Ok(time) = parse_time(text) {
        assert_eq!(parse_time(&time.to_string()), Ok(time));
    }
    if let Ok(address) = Address::parse(text) {
        assert_eq!(Address::parse(&address.uri()).ok(), Some(address));
    }
}

/// JSON, read as a transcript, as relations in both formats and as origins.
pub fn records(bytes: &[u8]) {
    let settings = SessionsConfig { tool_results: true, ..SessionsConfig::default() };
    let is_stray = |c: char| c.is_control() && !"\n\t".contains(c);
    for turn in Transcript::parse(&markdown::decode(bytes), &settings).turns {
        assert!(!turn.text.is_empty() && !turn.text.contains(is_stray));
    }

    let folder = Address::root().join("notes");
    for name in [".relations.jsonl", ".relations.json"] {
        let parse = |bytes: &[u8]| RelationFile::parse(folder.join(name), bytes.to_vec());
        let old = parse(bytes);
        let same = old.edited(&folder, |relation| Some(relation.clone()), &[]);
        assert!(same.is_none_or(|same| same == bytes));
        // Removing every other relation leaves the rest, and no new damage.
        let mut count = 0;
        let halved = old.edited(
            &folder,
            |relation| {
                count += 1;
                Some(relation.clone()).filter(|_| count % 2 == 0)
            },
            &[],
        );
        let new = parse(&halved.unwrap_or_default());
        assert_eq!(new.entries.len(), old.entries.len() / 2);
        assert!(new.problems.len() <= old.problems.len());
    }

    // Importing the same lines a second time adds nothing.
    let half = &bytes[..memchr::memrchr(b'\n', &bytes[..bytes.len() / 2]).map_or(0, |end| end + 1)];
    for address in [".relations.jsonl", ".origins.jsonl"].map(|name| folder.join(name)) {
        if let Outcome::Union(union) = merge(&address, half, bytes, true) {
            assert!(matches!(merge(&address, &union, bytes, true), Outcome::Same));
        }
    }

    let origins = Origins::parse(bytes);
    let again = Origins::parse(&origins.bytes().unwrap_or_default());
    assert!(origins.iter().map(|it| &it.path).eq(again.iter().map(|it| &it.path)));
}
