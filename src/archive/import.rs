//! `import`: merges an export or an OpenViking pack into the store, by address.
//!
//! The archive is checked whole before the store is locked, and read again to stage its files in
//! one transaction. Nothing is deleted.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

use super::inspect::{Inspected, inspect};
use super::merge::{Merge, Outcome, is_settings, merge};
use super::unpack::{self, Member, Names};
use super::{LIMITS, manifest};
use crate::error::{Code, Error, Result, is_gone};
use crate::hash;
use crate::layers::{self, Layer, sidecar};
use crate::markdown::{self, Frontmatter};
use crate::store::config::Config;
use crate::store::files::owner_of_sidecar;
use crate::store::marks::{Marks, REMOVED, memories_folder, memories_folders};
use crate::store::{CONFIG_FILE, Node, Store, privacy};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;

#[derive(Clone, Copy, Debug, Default)]
pub struct Import {
    /// Replaces the files that differ, except `viking.toml`.
    pub overwrite: bool,
    pub dry_run: bool,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub results: Vec<Merged>,
    truncated: bool,
}

#[derive(Debug, Serialize)]
pub struct Merged {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Merge,
}

/// Brings in all of the archive, or fails and changes nothing.
pub fn import(store: &Store, archive: &Path, options: Import) -> Result<Imported> {
    store.require_deliberate_root()?;
    let source = Source::open(store, archive)?;
    let tx = Transaction::begin(store, Run::dry_if(options.dry_run))?;
    let places: Vec<Address> = source.places().collect();
    places.iter().try_for_each(|place| require_room(store, place))?;
    let folders: BTreeSet<Address> = places.iter().flat_map(Address::ancestors).collect();
    let those = |test: &dyn Fn(&&Address) -> bool| folders.iter().filter(test).cloned().collect();
    let mut importer = Importer {
        tx,
        overwrite: options.overwrite,
        forgotten: source.forgotten(store)?,
        outside_checkout: store.outside_sparse_checkout().into_iter().collect(),
        summarised: those(&|folder| layers::is_summarised(store, folder)),
        private_folders: those(&|folder| !store.path(folder).exists()),
    };
    let mut results = Vec::new();
    source.for_each(|member| {
        let address = member.path.clone();
        results.push(Merged { address, action: importer.stage(member)? });
        Ok(())
    })?;
    results.sort_by(|a, b| a.address.cmp(&b.address));
    importer.tx.commit()?;
    if !options.dry_run {
        // The files in them are private already. This hides their names.
        importer.private_folders.iter().for_each(|it| _ = privacy::make_private(&store.path(it)));
        warn_if_no_longer_ignored(store, &source, &results);
    }
    Ok(Imported { results, truncated: false })
}

/// An archive that holds what its manifest says, and where its files go.
struct Source<'a> {
    archive: &'a Path,
    inspected: Inspected,
    /// Where the archive's folder of files is in the store.
    root: Address,
    /// Sidecars made of a pack's summaries.
    made: Vec<Member>,
}

impl<'a> Source<'a> {
    fn open(store: &Store, archive: &'a Path) -> Result<Self> {
        let inspected = inspect(archive)?;
        let Inspected { contents, folder, pack, settings, .. } = &inspected;
        let Some(pack) = pack else {
            // Settings that cannot be read would lock everyone out of the store.
            if let Some(bytes) =
                settings.as_ref().filter(|_| !store.root().join(CONFIG_FILE).exists())
            {
                let path = archive.join(folder.join(CONFIG_FILE).as_str());
                Config::from_text(&path, &markdown::decode(bytes))?;
            }
            return Ok(Self { archive, inspected, root: Address::root(), made: Vec::new() });
        };
        let root = store.address(&Address::parse(&pack.root)?.uri())?;
        let made = pack.summaries.iter().filter_map(|(file, summary)| {
            let name = sidecar::address(&Node::file(file.clone()), Layer::Abstract);
            let is_new = !contents.contains_key(&folder.join(name.as_str()));
            let bytes = sidecar::with_written(b"", &markdown::conversation::printable(summary))?;
            is_new.then(|| Member { path: root.join(name.as_str()), bytes, ..Member::default() })
        });
        let source = Self { archive, made: made.collect(), inspected, root };
        if let Some(place) = source.places().find(is_settings) {
            let message = format!("the pack holds {place}, which is a store's own");
            let hint = "remove that file in OpenViking, and export again";
            return Err(Error::new(Code::InvalidInput, message, hint));
        }
        Ok(source)
    }

    fn place(&self, member: &Address) -> Option<Address> {
        let folder = &self.inspected.folder;
        let is_below = folder.contains(member) && member != folder;
        is_below.then(|| self.root.join(&member.relative_to(folder)))
    }

    fn places(&self) -> impl Iterator<Item = Address> {
        let members = self.inspected.contents.keys().filter_map(|member| self.place(member));
        members.chain(self.made.iter().map(|member| member.path.clone()))
    }

    /// Hands over each file, with its place in the store as its path.
    fn for_each(&self, mut visit: impl FnMut(Member) -> Result<()>) -> Result<()> {
        let Inspected { contents, pack, .. } = &self.inspected;
        let changed = || manifest::damaged(self.archive, "it changed while it was being read");
        let mut count = 0;
        unpack::for_each(self.archive, LIMITS, Names::Exact, |member| {
            if contents.get(&member.path).is_none_or(|it| it.1 != hash::sha256(&member.bytes)) {
                return Err(changed());
            }
            count += 1;
            // Python's zip writer marks every file as private, so a pack's modes say nothing.
            let private = member.private && pack.is_none();
            self.place(&member.path)
                .map_or(Ok(()), |path| visit(Member { path, private, ..member }))
        })?;
        if count != contents.len() {
            return Err(changed());
        }
        self.made.iter().cloned().try_for_each(visit)
    }

    /// The memories, earlier values and candidates that state what the store has forgotten.
    fn forgotten(&self, store: &Store) -> Result<BTreeSet<Address>> {
        let is_value = |place: &Address| {
            place.is_markdown()
                && memories_folder(place).is_some_and(|top| !top.join(REMOVED).contains(place))
        };
        let has_tombstones = |top: &Address| store.path(&top.join(REMOVED)).exists();
        if !memories_folders(store).iter().any(has_tombstones)
            || !self.places().any(|it| is_value(&it))
        {
            return Ok(BTreeSet::new());
        }
        let (marks, mut forgotten) = (Marks::forgotten(store), BTreeSet::new());
        self.for_each(|Member { path, bytes, .. }| {
            let text = if is_value(&path) { markdown::decode(&bytes) } else { return Ok(()) };
            let value = &text[Frontmatter::split(&text).1..];
            forgotten.extend(marks.is_forgotten(value).then_some(path));
            Ok(())
        })?;
        Ok(forgotten)
    }
}

struct Importer<'a> {
    tx: Transaction<'a>,
    overwrite: bool,
    forgotten: BTreeSet<Address>,
    /// The files that the store has in git, and a sparse checkout has left out.
    outside_checkout: BTreeSet<Address>,
    /// The folders that had sidecars before. Sidecars that arrive stay as they were exported.
    summarised: BTreeSet<Address>,
    /// The new folders in which nothing but private files has been staged.
    private_folders: BTreeSet<Address>,
}

impl Importer<'_> {
    fn stage(&mut self, member: Member) -> Result<Merge> {
        let Member { path: address, bytes: theirs, executable, private, mut modified } = member;
        let store = self.tx.store();
        let ours = match fs::read(store.path(&address)) {
            Err(error) if is_gone(&error) => None,
            ours => Some(ours.map_err(|error| Error::io("read", store.show(&address), &error))?),
        };
        let outcome = match &ours {
            Some(ours) => merge(&address, ours, &theirs, self.overwrite),
            None if self.outside_checkout.contains(&address) => {
                tracing::debug!(%address, "not imported: the sparse checkout leaves it out");
                Outcome::Ours
            }
            None => Outcome::Theirs,
        };
        let bytes = match outcome {
            Outcome::Same => return Ok(Merge::Keep),
            _ if self.is_forgotten(&address) => return Ok(Merge::Forgotten),
            Outcome::Ours => return Ok(Merge::Differs),
            Outcome::Theirs => theirs,
            Outcome::Union(union) => {
                modified = None;
                union
            }
        };
        let action = if ours.is_some() { Merge::Update } else { Merge::Create };
        if self.tx.is_dry_run() {
            return Ok(action);
        }
        self.tx.expect(&address, ours.as_deref());
        self.tx.write(&address, bytes)?;
        if let Some(time) = modified {
            self.tx.set_modified(&address, time.min(SystemTime::now()));
        }
        if executable {
            self.tx.set_executable(&address, true);
        }
        if private {
            self.tx.keep_private(&address);
        } else {
            address.ancestors().for_each(|folder| _ = self.private_folders.remove(&folder));
        }
        if !address.ancestors().any(|folder| self.summarised.contains(&folder)) {
            self.tx.skip_sidecars(&address);
        }
        Ok(action)
    }

    fn is_forgotten(&self, address: &Address) -> bool {
        self.forgotten.contains(address)
            || owner_of_sidecar(address).is_some_and(|owner| self.forgotten.contains(&owner))
    }
}

/// Fails if no file can be at `place`.
fn require_room(store: &Store, place: &Address) -> Result<()> {
    store.refuse_links(place)?;
    let is_file = |address: &Address| store.path(address).metadata().ok().map(|it| it.is_file());
    let blocker = (is_file(place) == Some(false)).then(|| place.clone());
    match blocker.or_else(|| place.ancestors().find(|above| is_file(above) == Some(true))) {
        Some(blocker) => Err(Error::new(
            Code::Conflict,
            format!("cannot import {place}: {} is in the way", store.show(&blocker)),
            "move it with `viking mv`, and import again",
        )),
        None => Ok(()),
    }
}

/// The rule that kept a file out of git may have been outside what was exported.
fn warn_if_no_longer_ignored(store: &Store, source: &Source, results: &[Merged]) {
    let mut git_ignores = store.git_ignores();
    let created = results.iter().filter(|it| it.action == Merge::Create).map(|it| &it.address);
    let exposed: Vec<&Address> = created
        .filter(|file| source.inspected.git_ignored.contains(file))
        .filter(|&file| !git_ignores(&Node::file(file.clone())))
        .collect();
    if let (Some(file), Ok(_)) = (exposed.first(), store.repository()) {
        let others = match exposed.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        store.reporter().warn(format!(
            "git ignored {}{others} in the exported store, but does not here; check .gitignore before you commit",
            store.show(file)
        ));
    }
}
