//! Staging changes to memories in a transaction: new values, revisions, candidates and tombstones.

use std::path::PathBuf;

use super::{Memory, Status};
use crate::error::Result;
use crate::layers::{Layer, sidecar};
use crate::markdown::fields::Fields;
use crate::markdown::fingerprint::{KeyWords, fingerprint};
use crate::markdown::{self, raw::RawText};
use crate::shelf::trust::{self, Record, Records};
use crate::shelf::{self, PENDING, Revision, history_folder};
use crate::store::marks::{Removal, Tombstone};
use crate::store::{Node, Store};
use crate::transaction::{Privacy, Transaction};
use crate::uri::Address;

/// Later changes see earlier ones.
pub(crate) struct Writer<'t, 's> {
    tx: &'t mut Transaction<'s>,
    /// That of wherever the values that are being written come from.
    pub privacy: Privacy,
}

impl<'t, 's> Writer<'t, 's> {
    pub fn new(tx: &'t mut Transaction<'s>) -> Self {
        Self { tx, privacy: Privacy::default() }
    }

    pub fn store(&self) -> &'s Store {
        self.tx.store()
    }

    /// The memory at `address`, if there is one.
    pub fn get(&self, address: &Address) -> Result<Option<Memory>> {
        let text = self.tx.read(address)?.map(|bytes| markdown::decode(&bytes));
        Ok(text.and_then(|text| Memory::parse(address, &text, &mut Vec::new())))
    }

    /// That of a file as it is now.
    pub fn privacy_of(&self, address: &Address) -> Privacy {
        Privacy::of(self.store(), &self.store().path(address))
    }

    pub fn put(&mut self, memory: &Memory) -> Result<()> {
        self.put_in_place_of(memory, &memory.address, self.privacy)
    }

    /// Writes a memory again whose value is the same, and leaves it as private as it is.
    pub fn update(&mut self, memory: &Memory) -> Result<()> {
        let privacy = Privacy::given_to(self.store(), &memory.address);
        self.put_in_place_of(memory, &memory.address, privacy)
    }

    /// Writes `memory` in the encoding and line ending of the file at `old`, if there is one.
    fn put_in_place_of(&mut self, memory: &Memory, old: &Address, privacy: Privacy) -> Result<()> {
        let old = RawText::new(self.tx.read(old)?.unwrap_or_default());
        let whole = (0..old.text().len(), old.insertion(0, &memory.render()).1);
        self.write(&memory.address, old.splice(vec![whole]), privacy)
    }

    fn write(&mut self, address: &Address, bytes: Vec<u8>, privacy: Privacy) -> Result<()> {
        self.tx.write(address, bytes)?;
        self.tx.restrict(address, privacy)
    }

    /// Removes a file, and the folders that this empties: they could spell the value's name.
    pub fn remove(&mut self, address: &Address) -> Result<()> {
        if self.tx.read(address)?.is_none() {
            return Ok(());
        }
        for folder in address.ancestors().take_while(|above| shelf::of(above).is_some()) {
            self.tx.remove_if_empty(&folder);
        }
        self.tx.unrestrict(address)?;
        self.tx.remove(address)
    }

    /// Queues `memory`, whose address says where it goes once it is promoted.
    pub fn queue(&mut self, memory: Memory, reason: &str) -> Result<Memory> {
        let folder = shelf::of(&memory.address).unwrap_or_default().join(PENDING);
        let (target, reason) = (Some(memory.address.clone()), Some(reason.to_owned()));
        let mut candidate = Memory { status: Status::Pending, target, reason, ..memory };
        candidate.address = folder.join(&candidate.own_name());
        self.put(&candidate).map(|()| candidate)
    }

    /// Makes `new` the value that follows `old`, at its own address, which may be the same.
    pub fn revise(&mut self, old: &Memory, new: &mut Memory, revision: Revision) -> Result<()> {
        let moves = old.address != new.address;
        let earlier = if moves { self.history_files(&old.address)? } else { Vec::new() };
        let moved = earlier.iter().map(|file| (file, file.stem().rsplit('-').next().unwrap_or("")));
        let privacy = self.privacy.and(self.privacy_of(&old.address));
        for (file, word) in moved.chain([(&old.address, revision.as_str())]) {
            self.copy_to_history(file, &new.address, word, privacy)?;
        }
        let records = self.remove_records(old)?;
        // A fuller value is owed the trust that its part had earned.
        for name in
            records.iter().filter(|it| revision == Revision::Merged && trust::is_support(it))
        {
            self.write_record(new, name)?;
        }
        new.inherit(old);
        self.put_in_place_of(new, &old.address, privacy)?;
        if moves {
            earlier.iter().chain([&old.address]).try_for_each(|file| self.remove(file))?;
        }
        self.remove_summaries(&old.address)
    }

    /// Moves a value to its history, and puts nothing in its place.
    pub fn retire(&mut self, old: &Memory, revision: Revision) -> Result<()> {
        let owner =
            old.target.as_ref().filter(|_| old.status == Status::Pending).unwrap_or(&old.address);
        self.copy_to_history(&old.address, owner, revision.as_str(), Privacy::default())?;
        self.remove_records(old)?;
        self.remove(&old.address)?;
        self.remove_summaries(&old.address)
    }

    /// Adds `file` to the history of the memory at `owner`, under the next number.
    fn copy_to_history(
        &mut self,
        file: &Address,
        owner: &Address,
        word: &str,
        privacy: Privacy,
    ) -> Result<()> {
        let number_of = |file: &Address| file.stem().split('-').next()?.parse::<u32>().ok();
        let last = self.history_files(owner)?.iter().filter_map(number_of).max().unwrap_or(0);
        let name = format!("{:03}-{word}.md", last.saturating_add(1));
        let (bytes, privacy) =
            (self.tx.read(file)?.unwrap_or_default(), privacy.and(self.privacy_of(file)));
        self.write(&history_folder(owner).unwrap_or_default().join(&name), bytes, privacy)
    }

    /// Ties an active memory to its code as that is now. An anchor whose text is gone is dropped.
    pub fn renew_anchors(&mut self, memory: &mut Memory) -> Result<()> {
        let Some(top) = self.store().work_tree_of(memory.project.as_deref()) else { return Ok(()) };
        let renewed: Vec<_> = memory.anchors.iter().filter_map(|it| it.renewed(&top)).collect();
        if renewed == memory.anchors {
            return Ok(());
        }
        memory.anchors = renewed;
        self.update(memory)
    }

    /// Notes that what an active memory says has been seen to be right.
    pub fn verify(&mut self, memory: &mut Memory) -> Result<()> {
        if std::mem::take(&mut memory.unverified) { self.update(memory) } else { Ok(()) }
    }

    pub fn record(&mut self, memory: &Memory, record: Record) -> Result<()> {
        self.write_record(memory, &record.name())
    }

    /// Its bytes follow from its name, so two clones that write one record merge.
    fn write_record(&mut self, memory: &Memory, name: &str) -> Result<()> {
        let file = trust::file(memory, name);
        let text = Fields::default().bare("status", name.split(['-', '.']).next()).finish();
        let privacy = self.privacy.and(Privacy::given_to(self.store(), &memory.address));
        if self.tx.read(&file)?.is_some() {
            Ok(())
        } else {
            self.write(&file, text.into_bytes(), privacy)
        }
    }

    /// Removes the records of a value, and returns their names.
    pub fn remove_records(&mut self, memory: &Memory) -> Result<Vec<String>> {
        let shelf = shelf::of(&memory.address).unwrap_or_default();
        let names = Records::read(self.store(), &[shelf]).of(memory).to_vec();
        names.iter().try_for_each(|name| self.remove(&trust::file(memory, name)))?;
        Ok(names)
    }

    /// Removes the abstract and overview that someone wrote of a value that is gone.
    pub fn remove_summaries(&mut self, address: &Address) -> Result<()> {
        let node = Node::file(address.clone());
        [Layer::Abstract, Layer::Overview]
            .into_iter()
            .try_for_each(|layer| self.remove(&sidecar::address(&node, layer)))
    }

    fn history_files(&self, address: &Address) -> Result<Vec<Address>> {
        let folder = history_folder(address).unwrap_or_default();
        let mut places = self.store().notes_under(&folder);
        places.extend(self.tx.staged().cloned());
        places.retain(|file| file.is_markdown() && file.parent().as_ref() == Some(&folder));
        places.sort();
        places.dedup();
        let present = |file| self.tx.read(&file).map(|it| it.map(|_| file)).transpose();
        places.into_iter().filter_map(present).collect()
    }

    /// Leaves the hashes of a value, and where it was said, so that extraction cannot bring it
    /// back. `shared_to` is the file that it has become in another store.
    pub fn write_tombstone(
        &mut self,
        memory: &Memory,
        removal: Removal,
        shared_to: Option<PathBuf>,
    ) -> Result<()> {
        let tombstone = Tombstone {
            removal,
            fingerprint: fingerprint(&memory.text),
            gist: KeyWords::of(&memory.text).gist().filter(|_| removal == Removal::Forgotten),
            origin: memory.origin(),
            from: shared_to.is_some().then(|| memory.address.clone()),
            to: shared_to,
        };
        let (file, text) = tombstone.render(&shelf::of(&memory.address).unwrap_or_default());
        self.write(&file, text.into_bytes(), self.privacy)
    }

    /// Removes the tombstones of a value that a person has asked for again.
    pub fn remove_tombstones(&mut self, memory: &Memory) -> Result<()> {
        let (print, gist) = (fingerprint(&memory.text), KeyWords::of(&memory.text).gist());
        let all = Tombstone::all_in(self.store(), &shelf::of(&memory.address).unwrap_or_default());
        all.iter()
            .filter(|(_, it)| it.fingerprint == print || (gist.is_some() && it.gist == gist))
            .try_for_each(|(file, _)| self.remove(file))
    }
}
