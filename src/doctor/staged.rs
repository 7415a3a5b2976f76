//! Judges the commit that git's index would make, and keeps its generated sidecars current.
//!
//! Everything is read as it is staged, so a person's unstaged work is neither judged nor quoted in
//! a sidecar. Only what the commit changes or breaks is reported: old faults elsewhere do not stand
//! in its way.

use std::collections::BTreeSet;
use std::fs;

use tempfile::TempDir;

use super::{Checker, Commit, Finding, Fix, Options, Report, folders};
use crate::error::{IoContext, Result};
use crate::git::Repository;
use crate::layers::{self, Change, SidecarChange};
use crate::links::{Inventory, Tree};
use crate::markdown::decode;
use crate::store::rules::{Level, Rule};
use crate::store::{Environment, Location, Node, Store, privacy};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

/// What git's index holds of the store.
#[derive(Default)]
struct Index {
    /// Every file, and the folders above them.
    paths: BTreeSet<Address>,
    /// Symbolic links and submodules, behind which anything may be.
    opaque: BTreeSet<Address>,
    /// Whether git does not look at some files in the work tree, as in a sparse checkout.
    is_partial: bool,
}

impl Index {
    fn read(repository: &Repository) -> Result<Self> {
        let mut index = Self::default();
        // A record is `H 100644 HASH 0`, a tab and the path.
        for record in repository.records(&["ls-files", "--stage", "-v"])? {
            let Some((about, path)) = record.split_once('\t') else { continue };
            let Some(address) = repository.address(path) else { continue };
            index.is_partial |= !about.starts_with('H');
            if !about[1..].starts_with(" 100") {
                index.opaque.insert(address.clone());
            }
            add_with_folders(&mut index.paths, address);
        }
        Ok(index)
    }

    fn may_hold(&self, address: &Address) -> bool {
        self.paths.contains(address)
            || address.ancestors().any(|above| self.opaque.contains(&above))
    }
}

fn add_with_folders(set: &mut BTreeSet<Address>, file: Address) {
    let folders = file.ancestors();
    for address in std::iter::once(file).chain(folders) {
        if !set.insert(address) {
            break;
        }
    }
}

pub(super) fn run(store: &Store, options: &Options) -> Result<Report> {
    let repository = store.repository()?;
    let differing = |args: &[&str]| -> Result<Vec<Address>> {
        let diff = ["diff", "--name-only", "--no-renames", "--no-relative", "--no-ext-diff"];
        let paths = repository.records(&[&diff, args].concat())?;
        Ok(paths.iter().filter_map(|path| repository.address(path)).collect())
    };
    let mut touched = BTreeSet::new();
    differing(&["--cached"])?.into_iter().for_each(|file| add_with_folders(&mut touched, file));
    if touched.is_empty() {
        return Ok(Report::default());
    }
    let tx = Transaction::begin(store, Run::dry_if(!options.fix))?;
    let index = Index::read(&repository)?;
    let mut inventory = Inventory::of(store);
    // Usually all is staged, and the work tree can stand for the index.
    let is_same = !index.is_partial
        && inventory.files().chain(&inventory.sidecars).all(|file| index.paths.contains(file))
        && differing(&[])?.is_empty();
    let export = match is_same {
        true => None,
        false => Some(export(store, &repository, &differing(&["--diff-filter=A"])?)?),
    };
    let staged = export.as_ref().map_or(store, |(_, staged)| staged);

    let mut fixed = Vec::new();
    if options.fix && options.runs(staged, Rule::StaleSidecar) {
        let changes = layers::outdated(staged, touched.clone()).into_iter().map(folders::outdated);
        fixed = changes.filter_map(|finding| options.graded(staged, finding)).collect();
        if !options.keep_index {
            stage_sidecars(&repository, &fixed)?;
        }
        write_sidecars(tx, staged, &fixed)?;
    }
    if !is_same || !fixed.is_empty() {
        inventory = Inventory::of(staged);
    }
    // git tracks no empty folder, so a link to one is broken in a clone.
    inventory.nodes.retain(|node| index.paths.contains(&node.address));

    let removed = touched.iter().filter(|address| !index.paths.contains(address));
    let mut before: Vec<Node> =
        inventory.nodes.iter().cloned().chain(removed.cloned().map(Node::file)).collect();
    before.sort();
    let unseen = |address: &Address| {
        index.may_hold(address) || fixed.iter().any(|finding| finding.address == *address)
    };
    let commit = Commit { touched: &touched, before: Tree::new(store, &before, unseen) };
    let tree = Tree::new(store, &inventory.nodes, unseen);
    let mut report =
        Checker { store: staged, options, inventory: &inventory, tree, commit: Some(commit) }
            .check();
    // With --staged, a note is never rewritten: it may have unstaged changes.
    for finding in &mut report.results {
        finding.fixable &= matches!(finding.fix, Some(Fix::Generate(_)));
    }
    if options.keep_index {
        let ignored = repository.ignored(fixed.iter().map(|finding| &finding.address))?;
        let unstaged = fixed.iter().filter(|finding| !ignored.contains(&finding.address));
        let message = "it is out of date in this commit; stage it with `git add`, and commit again";
        report.results.extend(unstaged.map(|finding| Finding {
            severity: Level::Error,
            ..Finding::new(finding.rule, &finding.address, 1, message)
        }));
    }
    Ok(Report { fixed, ..report })
}

/// The staged files as a store in a temporary folder, without those that `git add -N` announced.
fn export(
    store: &Store,
    repository: &Repository,
    announced: &[Address],
) -> Result<(TempDir, Store)> {
    let folder = privacy::temp_folder()?;
    let root = repository.export_index(folder.path())?;
    // `.gitignore` counts only inside a repository.
    for needed in [&folder.path().join(".git"), &root] {
        fs::create_dir_all(needed).at("create", needed)?;
    }
    let env = Environment { cwd: root.clone(), ..store.env().clone() };
    let staged = Store::open(&Location::At(root), env)?;
    announced
        .iter()
        .map(|file| staged.path(file))
        .try_for_each(|it| fs::remove_file(&it).at("remove", &it))?;
    Ok((folder, staged))
}

fn sidecars(findings: &[Finding]) -> impl Iterator<Item = &SidecarChange> {
    findings.iter().filter_map(|finding| match &finding.fix {
        Some(Fix::Generate(change)) => Some(change),
        _ => None,
    })
}

/// Puts generated sidecars in the index.
fn stage_sidecars(repository: &Repository, findings: &[Finding]) -> Result<()> {
    let ignored = repository.ignored(sidecars(findings).map(|change| &change.address))?;
    let tracked = sidecars(findings).filter(|change| !ignored.contains(&change.address));
    let files: Vec<_> = tracked
        .map(|change| {
            (&change.address, (change.action != Change::Remove).then_some(&change.bytes[..]))
        })
        .collect();
    repository.stage(&files)
}

/// Writes generated sidecars in the `staged` store. One in the work tree follows only if it was as
/// staged.
fn write_sidecars(mut tx: Transaction, staged: &Store, findings: &[Finding]) -> Result<()> {
    let store = tx.store();
    let is_copy = !std::ptr::eq(store, staged);
    let mut in_copy = Transaction::begin(staged, Run::dry_if(!is_copy))?;
    for change in sidecars(findings) {
        let old = tx.read(&change.address)?;
        let folder_is_there = store.path(&change.address.parent().unwrap_or_default()).is_dir();
        if folder_is_there && old.as_deref().map(decode) == change.old.as_deref().map(decode) {
            tx.update_sidecar(change)?;
        }
        in_copy.update_sidecar(change)?;
    }
    tx.commit().and(in_copy.commit()).map(drop)
}
