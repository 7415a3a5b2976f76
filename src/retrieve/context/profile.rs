//! Choosing the memories that hold whatever the question is: the user's profile and preferences.
//!
//! They are few, and are read from the files, so that a conversation's start needs no index.

use std::cmp::Reverse;

use jiff::civil::Date;
use rayon::prelude::*;

use crate::index::units::is_inactive;
use crate::markdown::{Frontmatter, date};
use crate::searcher::Notes;
use crate::store::Store;
use crate::store::layout::Area;
use crate::store::walk::Found;
use crate::uri::Address;

/// What a memory of these kinds has unless it says otherwise.
const USUAL_IMPORTANCE: f32 = 0.7;
/// The user's other categories, whose folders are not read.
const OTHER_FOLDERS: [&str; 2] = ["entities", "events"];
/// Notes of these names explain their folder.
const INTRODUCTIONS: [&str; 3] = ["readme", "index", "_index"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Profile,
    Preferences,
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().trim_end_matches(".md").trim_end_matches('s') {
            "profile" => Some(Self::Profile),
            "preference" => Some(Self::Preferences),
            _ => None,
        }
    }
}

struct Standing {
    kind: Kind,
    importance: f32,
    updated: Option<Date>,
    address: Address,
}

/// Each with the number of its source: the profile first, then the most important and the latest.
pub(super) fn choose(notes: &Notes, excluded: &[Address]) -> Vec<(usize, Address)> {
    let mut all = Vec::new();
    for (number, source) in notes.sources().enumerate() {
        let mut files = files(&source.store);
        files.retain(|file| {
            !excluded.iter().chain(&source.filter.excluded).any(|it| it.contains(file))
        });
        all.par_extend(
            files.into_par_iter().filter_map(|file| Some((number, read(&source.store, file)?))),
        );
    }
    all.sort_by(|(_, a), (_, b)| {
        let by_age = (Reverse(a.updated), &a.address).cmp(&(Reverse(b.updated), &b.address));
        a.kind.cmp(&b.kind).then(b.importance.total_cmp(&a.importance)).then(by_age)
    });
    all.into_iter().map(|(source, memory)| (source, memory.address)).collect()
}

fn files(store: &Store) -> Vec<Address> {
    // Finding out who the user is may run git.
    if !store.path(&Address::root().join("user")).is_dir() {
        return Vec::new();
    }
    let mut files = Vec::new();
    for child in store.children(&store.user_folder().join("memories")) {
        if !child.is_dir {
            files.push(child.address);
        } else if !OTHER_FOLDERS.contains(&child.address.name()) {
            files.extend(store.walk(&child.address, |found| match found {
                Found::File(file, _) => Some(file),
                _ => None,
            }));
        }
    }
    let is_introduction =
        |file: &Address| INTRODUCTIONS.iter().any(|it| file.stem().eq_ignore_ascii_case(it));
    files.retain(|file| file.is_markdown() && !is_introduction(file));
    files
}

/// `None` unless it is an active memory of one of the two kinds.
fn read(store: &Store, address: Address) -> Option<Standing> {
    let text = store.read_text(&address).inspect_err(|it| store.warn_skipped(it)).ok()?;
    let fields = Frontmatter::split(&text).0;
    let Area::UserMemories { category: folder, .. } = Area::of(&address)? else { return None };
    let kind = [folder, fields.text("category")].into_iter().flatten().find_map(Kind::named)?;
    let importance = fields.text("importance").and_then(|text| text.parse().ok());
    let importance = importance.filter(|it| (0.0..=1.0).contains(it)).unwrap_or(USUAL_IMPORTANCE);
    let day = |key| date::parse(fields.text(key)?).ok();
    let updated = ["updated", "created", "date"].into_iter().find_map(day);
    (!is_inactive(&fields)).then_some(Standing { kind, importance, updated, address })
}
