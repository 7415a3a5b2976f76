//! Finding the latest conversations of this project and branch.
//!
//! Only the heads of recent archives are read, so that a conversation's start needs no index.

use std::cmp::Reverse;
use std::rc::Rc;

use jiff::civil::Date;
use rayon::prelude::*;

use crate::markdown::conversation::BRANCH;
use crate::markdown::date;
use crate::searcher::{ChunkedNote, Notes, Source};
use crate::session;
use crate::store::filter::{Facts, Filter};
use crate::store::walk::{Found, Stat};
use crate::uri::Address;

/// How many of a store's archives have their heads read: those that were written last.
const MOST_HEADS: usize = 1000;
/// How many are read whole, to tell which of one day was the last.
const MOST_READ: usize = 6;

/// Where a conversation was held, from the best place to go on from to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    ThisBranch,
    Unknown,
    OtherBranch,
}

struct Head {
    place: Place,
    day: Option<Date>,
    modified: i64,
    source: usize,
    address: Address,
}

/// The latest archives, the best to go on from first. Those of other branches come last, and only
/// if `or_elsewhere`.
pub(super) fn conversations(
    notes: &Notes,
    filter: &Filter,
    or_elsewhere: bool,
) -> Vec<Rc<ChunkedNote>> {
    let branch = notes.sources().next().and_then(|source| source.store.project_branch());
    let of_source = |(number, source)| heads(number, source, filter, branch.as_deref());
    let mut heads: Vec<Head> = notes.sources().enumerate().flat_map(of_source).collect();
    heads.retain(|head| or_elsewhere || head.place != Place::OtherBranch);
    heads.sort_by(|a, b| {
        a.place
            .cmp(&b.place)
            .then((b.day, b.modified, &b.address).cmp(&(a.day, a.modified, &a.address)))
    });
    let read = heads
        .iter()
        .take(MOST_READ)
        .filter_map(|it| Some((it, notes.get(it.source, &it.address)?)));
    let mut read: Vec<_> = read.collect();
    read.sort_by_key(|(head, it)| {
        (head.place, Reverse((head.day, it.turns.iter().filter_map(|turn| turn.time).max())))
    });
    read.into_iter().map(|(_, archive)| archive).collect()
}

fn heads(number: usize, source: &Source, filter: &Filter, branch: Option<&str>) -> Vec<Head> {
    let (store, filters) = (&source.store, [&source.filter, filter]);
    // Finding out who the user is may run git.
    if !store.path(&Address::root().join("user")).is_dir() {
        return Vec::new();
    }
    let mut files = store.walk(&store.user_folder().join("sessions"), |found| match found {
        Found::File(file, entry) if file.is_markdown() => {
            Some((file, Stat::from(&entry.metadata().ok()?)))
        }
        _ => None,
    });
    files
        .retain(|(file, _)| filters.iter().all(|it| it.admits_place(file, || store.type_of(file))));
    // A clone gives its files one time, within a second or so. Their folders are named by month.
    files.sort_by_key(|(file, stat)| Reverse((stat.modified / 60_000_000_000, file.clone())));
    files.truncate(MOST_HEADS);
    let head = |(address, stat): (Address, Stat)| {
        let frontmatter = session::head_of(store, &address)?;
        let day =
            ["updated", "date"].iter().find_map(|key| date::parse(frontmatter.text(key)?).ok());
        let place = match (frontmatter.text(BRANCH), branch) {
            (Some(own), Some(branch)) if own == branch => Place::ThisBranch,
            (Some(_), Some(_)) => Place::OtherBranch,
            _ => Place::Unknown,
        };
        // In a store of many projects, one with no tag is not known to be this one's.
        let is_ours = source
            .filter
            .project
            .as_deref()
            .is_none_or(|it| frontmatter.text("project") == Some(it));
        let facts = Facts { frontmatter, tags: Vec::new(), date: day };
        (is_ours && filters.iter().all(|it| it.admits_facts(&facts, &stat))).then_some(Head {
            place,
            day,
            modified: stat.modified,
            source: number,
            address,
        })
    };
    files.into_par_iter().filter_map(head).collect()
}
