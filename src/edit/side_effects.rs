//! What moving or removing something does beyond the notes and their links: to repositories inside
//! it, to files that the store does not show, and to what the ignore rules cover.
//!
//! What would lose work or drop notes out of the store is refused. The rest gets a warning.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, PathBuf};

use crate::error::{Code, Error, Result};
use crate::links::Inventory;
use crate::store::files::is_sidecar;
use crate::store::layout::Area;
use crate::store::walk::{IGNORE_FILES, SkipReason, Skipped};
use crate::store::{Node, Store};
use crate::uri::Address;

pub(super) fn of_removal(store: &Store, inventory: &Inventory, nodes: &[Node]) -> Result<()> {
    let mut unseen = Vec::new();
    for node in nodes.iter().filter(|node| node.is_dir) {
        refuse_repository(store, &node.address)?;
        let is_vikings = |file: &Address| is_sidecar(file.name()) || Area::of(file).is_some();
        let inside = files_on_disk(store, &node.address).filter(|file| !is_vikings(file));
        unseen.extend(inside.filter(|file| !is_shown(inventory, file)));
    }
    warn_of(store, &unseen, "this also removes what is hidden or ignored");
    let places = nodes.iter().map(|node| (&node.address, None)).collect();
    check_links(store, inventory, &places);
    check_sparse_checkout(store, &places, "remove")
}

pub(super) fn of_move(
    store: &Store,
    inventory: &Inventory,
    moves: &[(Node, Address)],
) -> Result<()> {
    let (mut is_visible, mut is_ignored) = (store.visibility(), store.git_ignores());
    let (mut exposed, mut unsearched) = (Vec::new(), Vec::new());
    for (node, to) in moves {
        let files: Vec<Address> = files_on_disk(store, &node.address).collect();
        // The rules of a folder's own ignore files move with it, and outrank those above it.
        let has_rules = |file: &&Address| node.is_dir && IGNORE_FILES.contains(&file.name());
        let ruled: BTreeSet<_> =
            files.iter().filter(has_rules).filter_map(Address::parent).collect();
        for file in &files {
            if file.name() == ".git" {
                let folder = store.show(&file.parent().unwrap_or_default());
                let message = format!("{folder} is a git submodule or worktree");
                let hint = "move it with `git mv` or `git worktree move`, so that git can find it";
                return Err(Error::new(Code::OutsideStore, message, hint));
            }
            let (old, new) = (Node::file(file.clone()), Node::file(file.moved(&node.address, to)));
            let is_ruled = file.ancestors().any(|folder| ruled.contains(&folder));
            if is_shown(inventory, file) && !is_visible(&new) {
                let (old, new) = (store.show(file), store.show(&new.address));
                if is_ruled {
                    store.reporter().warn(format!("{old} may be hidden or ignored as {new}"));
                    continue;
                }
                let message = format!("{old} would be hidden or ignored as {new}");
                let hint = "choose another name, or let it in with a `!` line in .vikingignore";
                return Err(Error::new(Code::OutsideStore, message, hint));
            }
            if !is_ruled && is_ignored(&old) && !is_ignored(&new) {
                exposed.push(new.address.clone());
            }
            let is_searched = |it| store.is_searchable(it) && store.other_owner(it).is_none();
            if is_shown(inventory, file) && is_searched(file) && !is_searched(&new.address) {
                unsearched.push(new.address);
            }
        }
    }
    warn_of(store, &exposed, "git will no longer ignore what it did");
    warn_of(store, &unsearched, "search will no longer cover what it did");
    let places = moves.iter().map(|(node, to)| (&node.address, Some(to))).collect();
    check_links(store, inventory, &places);
    let unreadable = inventory.skipped.iter().filter(|it| it.reason == SkipReason::Unreadable);
    unreadable.for_each(|folder| warn_unread(store, folder));
    check_sparse_checkout(store, &places, "move")
}

/// Says that a move went ahead without the links in a note or a folder.
pub(super) fn warn_unread(store: &Store, Skipped { path, message, .. }: &Skipped) {
    let shown = store.show(path);
    store.reporter().warn(format!("any links in {shown} are not rewritten: {message}"));
}

/// Refuses a folder that is about to be removed or replaced, if it holds a git repository.
pub(crate) fn refuse_repository(store: &Store, folder: &Address) -> Result<()> {
    let mut inside = walkdir::WalkDir::new(store.path(folder)).into_iter().flatten();
    if inside.any(|entry| entry.file_name().eq_ignore_ascii_case(".git")) {
        let message = format!("{} holds a git repository", store.show(folder));
        return Err(Error::new(Code::OutsideStore, message, "remove that with git or the shell"));
    }
    Ok(())
}

/// Everything at or below `top` but folders, whatever the ignore rules say. A `.git` folder is not
/// entered.
fn files_on_disk(store: &Store, top: &Address) -> impl Iterator<Item = Address> {
    let entries = walkdir::WalkDir::new(store.path(top)).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.file_name() != ".git" || !it.file_type().is_dir());
    let files = entries.flatten().filter(|entry| !entry.file_type().is_dir());
    files.filter_map(|file| Address::below(store.root(), file.path()))
}

fn is_shown(inventory: &Inventory, file: &Address) -> bool {
    inventory.nodes.binary_search_by(|node| node.address.cmp(file)).is_ok()
}

/// Each place that is named, and where it goes; `None` if it is removed.
type Places<'a> = BTreeMap<&'a Address, Option<&'a Address>>;

/// Where `address` is afterwards; `None` if it is gone.
fn after(places: &Places, address: &Address) -> Option<Address> {
    match address.and_ancestors().find_map(|top| places.get_key_value(&top)) {
        Some((from, to)) => to.map(|to| address.moved(from, to)),
        None => Some(address.clone()),
    }
}

/// Warns of symbolic links, such as `CLAUDE.md` to `AGENTS.md`, that will lead nowhere.
fn check_links(store: &Store, inventory: &Inventory, places: &Places) {
    let target = |link: &Address, text: &PathBuf| {
        let mut path = store.path(&link.parent()?);
        for part in text.components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        Some(path)
    };
    let breaks = |link: &Address| {
        let text = fs::read_link(store.path(link)).ok()?;
        let (old, new) = (target(link, &text)?, target(&after(places, link)?, &text)?);
        let moved = match Address::below(store.root(), &old) {
            Some(inside) => after(places, &inside).map(|it| store.path(&it)),
            None => Some(old.clone()),
        };
        Some(old.exists() && moved != Some(new))
    };
    let links = inventory.skipped.iter().filter(|it| it.reason == SkipReason::Symlink);
    let broken: Vec<Address> =
        links.map(|link| link.path.clone()).filter(|link| breaks(link) == Some(true)).collect();
    warn_of(store, &broken, "this breaks symbolic links, which viking does not rewrite");
}

/// A sparse checkout lacks notes that may link here, and may lack part of a folder.
fn check_sparse_checkout(store: &Store, places: &Places, verb: &str) -> Result<()> {
    let absent = store.outside_sparse_checkout();
    let arrivals: BTreeSet<&Address> = places.values().flatten().copied().collect();
    let is_involved = |file: &&Address| {
        file.and_ancestors().any(|top| places.contains_key(&top) || arrivals.contains(&top))
    };
    if let Some(file) = absent.iter().find(is_involved) {
        let message = format!(
            "cannot {verb} that: git has {}, outside this sparse checkout",
            store.show(file)
        );
        let hint = "bring it in with `git sparse-checkout add` first";
        return Err(Error::new(Code::Git, message, hint));
    }
    if absent.iter().any(Inventory::is_link_source) {
        store.reporter().warn(
            "links in notes outside this sparse checkout were not looked at; \
             run `viking doctor` in a full checkout",
        );
    }
    Ok(())
}

fn warn_of(store: &Store, files: &[Address], what: &str) {
    const NAMED: usize = 5;
    let mut names: Vec<String> = files.iter().take(NAMED).map(|file| store.show(file)).collect();
    if files.len() > NAMED {
        names.push(format!("and {} more", files.len() - NAMED));
    }
    if !names.is_empty() {
        store.reporter().warn(format!("{what}: {}", names.join(", ")));
    }
}
