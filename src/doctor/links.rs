//! The rules about links, anchors and relations.

use std::cell::LazyCell;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fix::Fix;
use super::notes::{Checked, Subject};
use super::{Checker, Finding, quote};
use crate::links::relations::RelationFile;
use crate::links::{Form, Name, Resolved, Target, decode, nearest, stands_alone};
use crate::markdown::links::{Link, Scan, Syntax};
use crate::store::files::owner_of_sidecar;
use crate::store::layout::{Area, SKILL_FILE};
use crate::store::rules::Rule;
use crate::uri::Address;

/// A suggestion compares a name with all those near it, so a note with more broken links than
/// this gets none for the rest.
const MOST_SUGGESTIONS: usize = 200;

/// A link to a place within a note.
pub(super) struct Fragment {
    pub line: u32,
    target: Address,
    name: String,
}

/// Whether people and tools find this note by its name alone.
pub(super) fn is_entry_point(note: &Address) -> bool {
    [
        "README",
        "index",
        "_index",
        "SKILL",
        "AGENTS",
        "CLAUDE",
        "CHANGELOG",
        "CONTRIBUTING",
        "LICENSE",
        "SUMMARY",
    ]
    .iter()
    .any(|name| note.stem().eq_ignore_ascii_case(name))
}

impl Checker<'_> {
    pub(super) fn links(&self, note: &Subject, links: &[Link], checked: &mut Checked) {
        let (wants_targets, wants_context) =
            (self.runs(Rule::OrphanNote), self.runs(Rule::LinkWithoutContext));
        // The uses of one reference definition are one link.
        let mut seen = FxHashSet::default();
        for link in links {
            let Resolved { target, form } = self.tree.resolve(note.address, link);
            let is_first = seen.insert(link.path_span.start);
            match target {
                Target::Found(target) => {
                    if is_first && !link.fragment.is_empty() && target.is_markdown() {
                        let name = if link.syntax == Syntax::Wiki {
                            link.fragment.clone()
                        } else {
                            decode(&link.fragment).into_owned()
                        };
                        let line = note.lines.line_at(link.path_span.start);
                        checked.fragments.push(Fragment { line, target: target.clone(), name });
                    }
                    if target == *note.address {
                        continue;
                    }
                    if wants_context
                        && !link.embed
                        && target.is_markdown()
                        && stands_alone(note.text, link)
                    {
                        let message = format!("nothing says why {} is linked", quote(&link.path));
                        checked.findings.push(note.finding(
                            Rule::LinkWithoutContext,
                            link.span.start,
                            message,
                        ));
                    }
                    checked.targets.extend(wants_targets.then_some(target));
                }
                Target::Missing(gap) if is_first => {
                    let finding = self.broken(note, link, form, Some(gap), checked.findings.len());
                    checked.findings.extend(finding);
                }
                Target::Unnamed if is_first => {
                    let finding = self.broken(note, link, form, None, checked.findings.len());
                    checked.findings.extend(finding);
                }
                _ => {}
            }
        }
    }

    /// The finding for a link to the path `gap`, or with `None` to a name that no note has.
    fn broken(
        &self,
        note: &Subject,
        link: &Link,
        form: Form,
        gap: Option<Address>,
        earlier: usize,
    ) -> Option<Finding> {
        let removed = self.commit.as_ref().and_then(|commit| {
            match commit.before.resolve(note.address, link).target {
                Target::Found(removed) => Some(removed),
                _ => None,
            }
        });
        let is_off = self.options.severity(self.store, Rule::BrokenLink, note.address).is_none();
        if is_off || (!self.reports_on(note.address) && removed.is_none()) {
            return None;
        }
        let written = &note.text[link.path_span.clone()];
        let respell = |target: Address| {
            self.tree.respell(note.address, link, written, form, &Target::Found(target))
        };
        let recased: Vec<_> = gap.iter().flat_map(|gap| self.tree.in_any_case(gap)).collect();
        // Only a difference of case leaves no doubt about what was meant.
        let certain = if let [only] = recased[..] { respell(only.clone()) } else { None };
        let message = match &gap {
            Some(_) => format!("{} does not exist", quote(&link.path)),
            None => format!("nothing in the store is named {}", quote(&link.path)),
        };
        let likely = || {
            let name = || note.address.parent()?.resolve(&link.path).ok();
            respell(self.tree.suggest(&gap.or_else(name).filter(|_| earlier < MOST_SUGGESTIONS)?)?)
        };
        let fix = certain.clone().map(|path| Fix::Respell {
            span: link.path_span.clone(),
            old: written.to_owned(),
            path,
        });
        let finding = note.finding(Rule::BrokenLink, link.path_span.start, message);
        Some(finding.suggesting(certain.or_else(likely)).fixed_by(fix).caused_by(removed))
    }

    pub(super) fn relations(&self, file: &RelationFile, checked: &mut Checked) {
        let finding =
            |rule, line, message: String| Finding::new(rule, &file.address, line, message);
        for (line, why) in &file.problems {
            checked.findings.push(finding(
                Rule::InvalidRelation,
                *line,
                format!("this is not a relation: {}", quote(why)),
            ));
        }
        for entry in file.current() {
            let (relation, line) = (&entry.relation, entry.line);
            let [from, to] = [&relation.from, &relation.to].map(|end| quote(&end.uri()));
            if !self.tree.exists(&relation.from) {
                let message = format!("a relation starts from {from}, which does not exist");
                checked.findings.push(
                    finding(Rule::OrphanSidecar, line, message)
                        .caused_by(Some(relation.from.clone())),
                );
            } else if !self.tree.exists(&relation.to) {
                let suggestion = (checked.findings.len() < MOST_SUGGESTIONS)
                    .then(|| self.tree.suggest(&relation.to));
                let broken = finding(Rule::BrokenLink, line, format!("{to} does not exist"));
                checked.findings.push(
                    broken
                        .suggesting(suggestion.flatten().map(|to| to.uri()))
                        .caused_by(Some(relation.to.clone())),
                );
            } else if relation.reason.trim().is_empty() {
                checked.findings.push(finding(
                    Rule::LinkWithoutContext,
                    line,
                    format!("the relation to {to} has no reason"),
                ));
            }
            checked.targets.push(relation.to.clone());
        }
    }

    /// Fragments that name no heading, id or block of their note.
    pub(super) fn anchors(&self, files: &[Checked]) -> Vec<Finding> {
        let scanned: FxHashMap<&Address, _> =
            files.iter().filter_map(|file| Some((file.address, file.anchors.as_ref()?))).collect();
        let mut by_target: FxHashMap<&Address, Vec<(&Address, &Fragment)>> = FxHashMap::default();
        for file in files.iter().filter(|_| self.runs(Rule::BrokenAnchor)) {
            file.fragments.iter().for_each(|fragment| {
                by_target.entry(&fragment.target).or_default().push((file.address, fragment))
            });
        }
        let check = |(target, uses): (&Address, Vec<(&Address, &Fragment)>)| {
            let read;
            let anchors = match scanned.get(target) {
                Some(anchors) => *anchors,
                None => {
                    read = Scan::of(self.store.read_raw(target).ok()?.text()).anchors;
                    &read
                }
            };
            let set = anchors.to_set();
            let names = LazyCell::new(|| {
                anchors.names().map(|name| Name::new(name, name)).collect::<Vec<_>>()
            });
            let broken = uses.into_iter().filter(|(_, fragment)| !set.contains(&fragment.name));
            let report = |(earlier, (source, fragment)): (usize, (&Address, &Fragment))| {
                let place =
                    if source == target { "this note".to_owned() } else { quote(target.name()) };
                let message =
                    format!("{place} has no heading or anchor #{}", quote(&fragment.name));
                let candidates = if earlier < MOST_SUGGESTIONS { &names[..] } else { &[] };
                let suggestion = nearest(&fragment.name.replace(' ', "-"), candidates, |_| true)
                    .map(|name| format!("#{name}"));
                Finding::new(Rule::BrokenAnchor, source, fragment.line, message)
                    .suggesting(suggestion)
                    .caused_by(Some(target.clone()))
            };
            Some(broken.enumerate().map(report).collect::<Vec<_>>())
        };
        let mut findings: Vec<Finding> =
            by_target.into_par_iter().filter_map(check).flatten_iter().collect();
        findings.sort_by(|a, b| a.message.cmp(&b.message));
        findings
    }

    /// Notes that nothing links to. Memories, sessions and skills are found in other ways.
    pub(super) fn orphans(&self, files: &[Checked]) -> Vec<Finding> {
        if !self.runs(Rule::OrphanNote) {
            return Vec::new();
        }
        let linked: FxHashSet<&Address> = files.iter().flat_map(|file| &file.targets).collect();
        let is_orphan = |note: &&Address| {
            note.is_markdown()
                && !linked.contains(note)
                && !is_entry_point(note)
                && owner_of_sidecar(note).is_none()
                && Area::of(note).is_none()
                && !note.ancestors().any(|folder| self.tree.contains(&folder.join(SKILL_FILE)))
        };
        let orphans = files.iter().map(|file| file.address).filter(is_orphan);
        orphans.map(|note| Finding::new(Rule::OrphanNote, note, 1, "no note links here")).collect()
    }
}
