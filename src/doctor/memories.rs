//! The rules about memories.

use super::notes::Checked;
use super::{Checker, Finding, quote};
use crate::markdown::decode;
use crate::markdown::frontmatter::Problem;
use crate::memory::{self, Memory, Status};
use crate::shelf::Assessor;
use crate::store::files::Note;
use crate::store::layout::Area;
use crate::store::rules::Rule;
use crate::uri::Address;

impl Checked<'_> {
    /// Validates the file if it stands among memories, and keeps it to compare with the others.
    pub(super) fn check_memory(&mut self, bytes: &[u8]) {
        if matches!(Area::of(self.address), None | Some(Area::Sessions { .. })) {
            return;
        }
        let note = Note::new(self.address.clone(), decode(bytes));
        let problems = memory::validate(&note).into_iter();
        let finding = |problem: Problem| {
            Finding::new(Rule::InvalidMemory, self.address, problem.line, quote(&problem.message))
        };
        self.findings.extend(problems.map(finding));
        self.memory = Some(Box::new(note));
    }
}

impl Checker<'_> {
    /// A commit's copy of the store has none of the code around it, so only the work tree is judged.
    pub(super) fn stale_memories(&self, files: &[Checked]) -> Vec<Finding> {
        if self.commit.is_some() || !self.runs(Rule::StaleMemory) {
            return Vec::new();
        }
        let (assessor, notes) =
            (Assessor::of(self.store), files.iter().filter_map(|file| file.memory.as_deref()));
        let finding = |note: &Note| {
            let memory = Memory::parse(&note.address, &note.text, &mut Vec::new())?;
            let changed = assessor
                .changed_anchors(0, &memory)
                .filter(|all| !all.is_empty() && memory.status == Status::Active)?;
            let message = format!(
                "it is stale: {}; run `viking memory confirm` or `viking memory retire`",
                quote(&changed.join(", "))
            );
            Some(Finding::new(Rule::StaleMemory, &note.address, 1, message))
        };
        notes.filter_map(finding).collect()
    }

    pub(super) fn duplicate_memories(&self, files: &[Checked]) -> Vec<Finding> {
        let notes: Vec<&Note> = files.iter().filter_map(|file| file.memory.as_deref()).collect();
        if notes.is_empty() || !self.runs(Rule::DuplicateMemory) {
            return Vec::new();
        }
        let finding = |(later, earlier): (_, Address)| {
            let message =
                format!("it says the same as {}; drop one with `viking forget`", earlier.uri());
            Finding::new(Rule::DuplicateMemory, &later, 1, message).caused_by(Some(earlier))
        };
        memory::duplicates(self.store, &notes).into_iter().map(finding).collect()
    }
}
