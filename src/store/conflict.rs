//! Telling a merge conflict from a note that only shows what one looks like.

use super::Store;
use super::files::Note;
use crate::git::Repository;
use crate::markdown::{Lines, conflict};
use crate::uri::Address;

impl Store {
    /// The lines from a note's first unresolved conflict to its last.
    pub(crate) fn conflict_in(&self, note: &Note) -> Option<Lines> {
        let conflicts = self.conflicts_in(note);
        Some(Lines::new(conflicts.first()?.first, conflicts.last()?.last))
    }

    /// The same for a file that has not been parsed, which it seldom needs to be.
    pub(crate) fn conflict_in_text(&self, address: &Address, text: &str) -> Option<Lines> {
        conflict::find(text).first()?;
        self.conflict_in(&Note::new(address.clone(), text.to_owned()))
    }

    /// Markers in a block of code are an example, unless git says that the file is unmerged.
    pub(crate) fn conflicts_in(&self, note: &Note) -> Vec<Lines> {
        let mut conflicts = conflict::find(&note.text);
        let is_in_code = |lines: &Lines| conflict::is_in_code(&note.document, *lines);
        if conflicts.iter().any(is_in_code) && !self.is_unmerged(&note.address) {
            conflicts.retain(|lines| !is_in_code(lines));
        }
        conflicts
    }

    fn is_unmerged(&self, file: &Address) -> bool {
        let ask = |git: Repository| git.ask(&["ls-files", "--unmerged", "--", &git.path(file)]);
        self.repository().and_then(ask).is_ok_and(|stages| !stages.is_empty())
    }
}
