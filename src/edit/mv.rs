//! Moves files and folders so that every link leads where it did.
//!
//! Each link in the store is resolved before the move and against the names after it. Only one that
//! would come out differently is rewritten, and only its path. That covers links to and from what
//! moved, and also a wikilink that the new name would capture.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{
    Action, Change, Changes, Edit, already_exists, companions, reject_root_or_config,
    require_place, side_effects,
};
use crate::error::{Code, Error, Result};
use crate::links::relations::{self, Relation, RelationFile};
use crate::links::{Inventory, Target, Tree, written};
use crate::markdown::links::{Link, Scan, may_have_links};
use crate::markdown::raw::RawText;
use crate::markdown::{Frontmatter, LineIndex};
use crate::store::files::is_sidecar;

use crate::store::{Node, Store};
use crate::uri::Address;

/// What moves, and where to. No source lies within another.
#[derive(Debug)]
pub struct Moves(Vec<(Node, Address)>);

impl Moves {
    /// Reads the arguments as Unix does: a destination that is a folder, or ends in a slash,
    /// receives the sources under their own names.
    pub fn new(store: &Store, sources: &[String], destination: &str) -> Result<Self> {
        let target = store.address(destination)?;
        let mut nodes =
            sources.iter().map(|source| store.node(source)).collect::<Result<Vec<_>>>()?;
        let is_folder = store.path(&target).is_dir()
            && nodes.iter().all(|node| store.is_taken(&node.address, &target));
        let into = is_folder || destination.ends_with(std::path::is_separator);
        if !into && nodes.len() > 1 {
            let message =
                format!("{destination} is not a folder, and there are several things to move");
            return Err(Error::usage(message, format!("write {destination}/ to make it one")));
        }
        let named: BTreeSet<Address> = nodes.iter().map(|node| node.address.clone()).collect();
        nodes.sort();
        nodes.dedup();
        nodes.retain(|node| !node.address.ancestors().any(|above| named.contains(&above)));
        nodes.iter().try_for_each(|node| reject_root_or_config(&node.address, "move"))?;
        let to = |node: &Node| if into { target.join(node.address.name()) } else { target.clone() };
        Ok(Self(nodes.into_iter().map(|node| (node.clone(), to(&node))).collect()))
    }

    /// Every rename, those of the files' companions included.
    fn renames(&self, store: &Store) -> Result<Vec<(Address, Address)>> {
        let mut renames = Vec::new();
        for (node, to) in &self.0 {
            let (from, shown) = (&node.address, store.show(&node.address));
            store.node(&from.uri())?;
            if is_sidecar(from.name()) {
                return Err(Error::usage(
                    format!("{shown} is a sidecar"),
                    "move what it describes, and it will follow",
                ));
            } else if from.contains(to) {
                return Err(Error::usage(
                    format!("cannot move {shown} onto or into itself"),
                    "name another place",
                ));
            }
            let arrived = Node { address: to.clone(), is_dir: node.is_dir };
            require_place(store, &arrived)?;
            renames.push((from.clone(), to.clone()));
            let pairs = companions(node).into_iter().zip(companions(&arrived));
            renames.extend(
                pairs.filter_map(|(old, new)| old.filter(|old| store.path(old).exists()).zip(new)),
            );
        }
        let mut taken = BTreeSet::new();
        for (from, to) in &renames {
            store.refuse_links(from).and(store.refuse_links(to))?;
            if store.is_taken(from, to) || !taken.insert(to) {
                return Err(already_exists(
                    store,
                    to,
                    "choose another name, or remove it first with `viking rm`",
                ));
            }
        }
        Ok(renames)
    }
}

/// Where each address ends up.
struct Relocation(BTreeMap<Address, Address>);

impl Relocation {
    fn of(&self, address: &Address) -> Address {
        let moved = address.and_ancestors().find_map(|step| self.0.get_key_value(&step));
        moved.map_or_else(|| address.clone(), |(from, to)| address.moved(from, to))
    }
}

/// Moves files and folders, with their sidecars and relations, and rewrites the links.
pub fn mv(store: &Store, moves: &Moves, dry_run: bool) -> Result<Changes> {
    store.require_deliberate_root()?;
    let mut edit = Edit::begin(store, dry_run)?;
    plan(store, moves, &mut edit)?;
    edit.changes.results.retain(|change| change.action != Action::Keep);
    edit.commit()
}

fn plan(store: &Store, moves: &Moves, edit: &mut Edit) -> Result<()> {
    let renames = moves.renames(store)?;
    let inventory = Inventory::of(store);
    side_effects::of_move(store, &inventory, &moves.0)?;
    for (from, to) in &renames {
        edit.tx.rename(from, to)?;
        let change = Change::new(to.clone(), Action::Move);
        edit.changes.results.push(Change { from: Some(from.clone()), ..change });
    }
    let back = Relocation(renames.iter().map(|(from, to)| (to.clone(), from.clone())).collect());
    let moved = Relocation(renames.into_iter().collect());
    let relocate = |node: &Node| Node { address: moved.of(&node.address), is_dir: node.is_dir };
    let new_folders =
        moved.0.values().flat_map(Address::ancestors).filter(|folder| !folder.is_root());
    let mut nodes: Vec<Node> =
        inventory.nodes.iter().map(relocate).chain(new_folders.map(Node::dir)).collect();
    nodes.sort();
    nodes.dedup();
    let will_exist = |address: &Address| {
        let was = back.of(address);
        moved.of(&was) == *address && store.may_exist(&was)
    };
    let rewriter = Rewriter {
        store,
        moved: &moved,
        before: Tree::on_disk(store, &inventory.nodes),
        after: Tree::new(store, &nodes, will_exist),
    };
    let rewritten: Vec<_> = inventory
        .link_sources()
        .into_par_iter()
        .filter_map(|file| rewriter.note(file).transpose())
        .collect();
    let named: BTreeSet<Option<Address>> = moves
        .0
        .iter()
        .filter_map(|(node, _)| node.address.parent())
        .map(|folder| store.nested_repository(&folder))
        .collect();
    for note in rewritten {
        let Rewritten { address, old, new, links } = note?;
        let repository = store.nested_repository(&back.of(&address));
        if let Some(other) = repository.as_ref().filter(|_| !named.contains(&repository)) {
            store.reporter().warn(format!(
                "the move breaks a link in {}, which is left as it is because {} is another git repository",
                store.show(&address),
                store.show(other)
            ));
            continue;
        }
        edit.replace(&address, Some(old.bytes()), Some(&new))?;
        edit.changes.results.last_mut().into_iter().for_each(|change| change.links = Some(links));
    }
    carry_relations(store, &inventory, moves, &moved, edit)?;
    let files = moves.0.iter().map(|(node, to)| (node, Some(to)));
    for (address, old, new) in super::origins::follow(store, files)? {
        edit.replace(&moved.of(&address), old.as_deref(), new.as_deref())?;
    }
    Ok(())
}

struct Rewriter<'a> {
    store: &'a Store,
    moved: &'a Relocation,
    before: Tree<'a>,
    after: Tree<'a>,
}

struct Rewritten {
    address: Address,
    old: RawText,
    new: Vec<u8>,
    links: usize,
}

impl Rewriter<'_> {
    /// The note with its links mended; `None` if none needs it.
    fn note(&self, file: &Address) -> Result<Option<Rewritten>> {
        let read =
            self.store.read_raw(file).inspect_err(|it| side_effects::warn_unread(self.store, it));
        let Some(old) = read.ok().filter(|raw| may_have_links(raw.text())) else {
            return Ok(None);
        };
        let (address, text) = (self.moved.of(file), old.text());
        let links = written(file, text, Scan::of(text).links);
        let mut splices = BTreeMap::new();
        let mut mended = Vec::new();
        for (at, link) in links.iter().enumerate() {
            let was = self.before.resolve(file, link);
            let wanted = match &was.target {
                Target::Found(target) => Target::Found(self.moved.of(target)),
                // A broken path keeps pointing at the same gap, where the file may yet be put. A
                // single word, as in `[text](url)`, is no path.
                Target::Missing(gap) if link.path.contains(['.', '/']) => {
                    Target::Missing(self.moved.of(gap))
                }
                Target::Outside(_) => was.target.clone(),
                _ => continue,
            };
            if self.after.resolve(&address, link).target.is_same_place(&wanted) {
                continue;
            }
            let span = link.path_span.clone();
            match self.after.respell(&address, link, &text[span.clone()], was.form, &wanted) {
                Some(path) => splices.insert(span.start, (span, path)),
                None if matches!(wanted, Target::Found(_)) => {
                    return Err(self.cannot_rewrite(file, text, link));
                }
                None => continue,
            };
            mended.push((at, wanted));
        }
        let Some(&(first, _)) = mended.first() else { return Ok(None) };
        let count = splices.len();
        let new = RawText::new(old.splice(splices.into_values().collect()));
        // A name that is fine in a link can still break the table or the YAML around it.
        let now = written(file, new.text(), Scan::of(new.text()).links);
        let holds = |(at, wanted): &(usize, Target)| {
            self.after.resolve(&address, &now[*at]).target.is_same_place(wanted)
        };
        let is_malformed = |text: &str| Frontmatter::split(text).0.problem.is_some();
        if now.len() != links.len()
            || !mended.iter().all(holds)
            || (is_malformed(new.text()) && !is_malformed(text))
        {
            return Err(self.cannot_rewrite(file, text, &links[first]));
        }
        Ok(Some(Rewritten { address, new: new.bytes().to_vec(), old, links: count }))
    }

    fn cannot_rewrite(&self, file: &Address, text: &str, link: &Link) -> Error {
        let line = LineIndex::new(text).line_at(link.path_span.start);
        Error::new(
            Code::InvalidInput,
            format!(
                "the link to {} at {}:{line} cannot be written with the new name",
                link.path,
                self.store.show(file)
            ),
            "choose a name without # | [ ] or quotes, or change that link first",
        )
    }
}

/// Points relations at the new addresses, and takes those of a moved file to its new folder.
fn carry_relations(
    store: &Store,
    inventory: &Inventory,
    moves: &Moves,
    moved: &Relocation,
    edit: &mut Edit,
) -> Result<()> {
    let relocate = |old: &Relation| Relation {
        from: moved.of(&old.from),
        to: moved.of(&old.to),
        ..old.clone()
    };
    let homes: BTreeMap<&Address, Address> = moves
        .0
        .iter()
        .filter(|(node, _)| !node.is_dir)
        .map(|(node, to)| (&node.address, relations::files_of(&Node::file(to.clone()))[0].clone()))
        .collect();
    let mut files = BTreeMap::new();
    let mut arriving: BTreeMap<&Address, Vec<Relation>> = BTreeMap::new();
    for old in inventory.relation_files() {
        let (file, address) = (RelationFile::read(store, old)?, moved.of(old));
        for entry in file.current() {
            if let Some(home) = homes.get(&entry.relation.from).filter(|home| **home != address) {
                arriving.entry(home).or_default().push(relocate(&entry.relation));
            }
        }
        files.insert(address, file);
    }
    for &home in arriving.keys() {
        files.entry(home.clone()).or_insert_with(|| RelationFile::parse(home.clone(), Vec::new()));
    }
    // Those that gain a line come first, so that a relation is never in no file.
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by_key(|(address, _)| !arriving.contains_key(address));
    for (address, file) in files {
        let stays = |old: &Relation| homes.get(&old.from).is_none_or(|home| *home == address);
        let added = arriving.get(&address).map_or(&[][..], Vec::as_slice);
        let new = file.edited(
            &address.parent().unwrap_or_default(),
            |old| stays(old).then(|| relocate(old)),
            added,
        );
        let existed = store.path(&file.address).exists();
        if !file.entries.is_empty() || !added.is_empty() {
            edit.replace(&address, existed.then(|| file.bytes()), new.as_deref())?;
        }
    }
    Ok(())
}
