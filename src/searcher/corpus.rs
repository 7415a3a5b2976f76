//! The sources of one query, with their files and units numbered as one.

use std::ops::Range;
use std::sync::Arc;

use super::Source;
use super::thresholds::Thresholds;
use crate::error::Result;
use crate::index::keywords::{self, Scores};
use crate::index::vectors::Stored;
use crate::index::{FileId, Index, Layout, Model, NoteRecord};
use crate::store::config::Config;
use crate::store::filter::Filter;
use crate::uri::Address;

/// A source as it is now.
pub(super) struct Member {
    pub source: Source,
    pub index: Index,
    /// Its model and vectors, if the query is to use them.
    pub meaning: Option<(Model, Stored)>,
}

impl Member {
    pub fn thresholds(&self) -> Thresholds {
        Thresholds::among(self.index.layout().unit_count())
    }
}

/// A [`FileId`] or a unit here is one of [`Self::layout`], and not of a member's own index.
pub(super) struct Corpus {
    /// There is at least one.
    pub members: Vec<Member>,
    pub layout: Arc<Layout>,
    /// Each member's first file id; one more entry closes the last.
    first_files: Vec<usize>,
}

impl Corpus {
    pub fn new(members: Vec<Member>) -> Self {
        let layouts = || members.iter().map(|member| member.index.layout());
        let layout = match &members[..] {
            [only] => Arc::clone(only.index.layout()),
            _ => Arc::new(Layout::concat(layouts().map(Arc::as_ref))),
        };
        let mut first_files = vec![0];
        layouts()
            .for_each(|it| first_files.push(first_files[first_files.len() - 1] + it.file_slots()));
        Self { members, layout, first_files }
    }

    /// The settings that rank.
    pub fn config(&self) -> &Config {
        self.members[0].source.store.config()
    }

    /// The number of the member that holds `file`.
    pub fn source_of(&self, file: FileId) -> usize {
        self.first_files.partition_point(|&first| first <= file.index()) - 1
    }

    /// The part of an array by file id that is about one member.
    pub fn files_of(&self, source: usize) -> Range<usize> {
        self.first_files[source]..self.first_files[source + 1]
    }

    /// The index that holds `file`, and its id there.
    fn locate(&self, file: FileId) -> (&Index, FileId) {
        let source = self.source_of(file);
        (&self.members[source].index, file.after(self.first_files[source]))
    }

    pub fn address(&self, file: FileId) -> Result<Address> {
        let (index, file) = self.locate(file);
        index.address(file)
    }

    /// When the file was last modified, in nanoseconds since 1970.
    pub fn modified(&self, file: FileId) -> Result<i64> {
        let (index, file) = self.locate(file);
        index.modified(file)
    }

    pub fn note(&self, file: FileId) -> Result<NoteRecord> {
        let (index, file) = self.locate(file);
        index.note(file)
    }

    /// By file id, whether it passes its source's filter and both of `filters`.
    pub fn admitted(&self, [a, b]: [&Filter; 2]) -> Result<Vec<bool>> {
        let of = |member: &Member| member.index.admitted(&[&member.source.filter, a, b]);
        Ok(self.members.iter().map(of).collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn keyword_scores(&self, query: &str) -> Result<Scores> {
        let indexes: Vec<_> = self.members.iter().map(|member| member.index.keywords()).collect();
        keywords::score(&indexes, &self.layout, query)
    }
}
