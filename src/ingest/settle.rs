//! Writes what was converted, and the records of where it came from, as one transaction.
//!
//! A file is replaced only if it is still as `add` left it. One that already is as it should be is
//! adopted.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;

use super::convert::{Content, Refusal};
use super::item::Item;
use super::place::{Placed, Plan};
use super::{Action, Add, Job, Outcome, Source};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::prose;

use crate::store::Node;
use crate::store::origins::{FOLDER_ITSELF, Origin, Origins};
use crate::transaction::{Run, Transaction};
use crate::uri::Address;
use crate::{edit, hash, secrets};

/// The transaction, and the origins of the folders that it writes to, each with its bytes from before.
struct Records<'a> {
    tx: Transaction<'a>,
    folders: BTreeMap<Address, (Origins, Option<Vec<u8>>)>,
}

impl Records<'_> {
    fn of(&mut self, folder: Address) -> Result<&mut Origins> {
        Ok(match self.folders.entry(folder) {
            Entry::Occupied(known) => &mut known.into_mut().0,
            Entry::Vacant(new) => {
                let bytes = self.tx.read(&Origins::address(new.key()))?;
                let origins = Origins::parse(&bytes.unwrap_or_default());
                let before = origins.bytes();
                &mut new.insert((origins, before)).0
            }
        })
    }

    fn beside(&mut self, file: &Address) -> Result<&mut Origins> {
        self.of(file.parent().unwrap_or_default())
    }

    fn commit(mut self) -> Result<()> {
        for (folder, (origins, before)) in self.folders {
            let after = origins.bytes();
            if after != before {
                self.tx.add_merge_rules()?;
                self.tx.put(&Origins::address(&folder), after)?;
            }
        }
        self.tx.commit().map(drop)
    }
}

impl Job<'_> {
    pub(super) fn settle(
        &self,
        plan: &Plan,
        contents: Vec<Result<Content, Refusal>>,
    ) -> Result<Vec<Outcome>> {
        let (store, has_any) = (self.store, contents.iter().any(Result::is_ok));
        let tx = Transaction::begin(store, Run::dry_if(self.options.dry_run || !has_any))?;
        let mut records = Records { tx, folders: BTreeMap::new() };
        let outcome = |address: &Address, entry: &Option<String>, done: Result<Action, Refusal>| {
            let (action, error) =
                done.map_or_else(|(it, error)| (it, Some(error)), |it| (it, None));
            let (address, origin) = (address.clone(), self.origin.to_owned());
            Outcome { address, action, origin, entry: entry.clone(), error }
        };
        let failed = |error: Error| match error.code {
            Code::Conflict => (Action::Conflict, error),
            _ => (Action::Fail, error),
        };
        // A file that is new in a folder gets the reason and tags that the folder was added with.
        let top = plan.top.as_ref().map(|top| records.of(top.clone())).transpose()?;
        let top =
            top.and_then(|it| it.iter().find(|it| it.is_folder() && it.origin == self.origin));
        let whole = self.record(FOLDER_ITSELF, top);
        let mut outcomes = Vec::new();
        let mut is_visible = store.visibility();
        for (file, content) in plan.files.iter().zip(contents) {
            let done = content.and_then(|content| {
                let node = Node::file(file.address.clone());
                // One of many that the store's own rules leave out is no failure.
                edit::require_place_with(store, &node, &mut is_visible)
                    .map_err(|error| (Action::Skip, error))?;
                self.settle_file(file, content, &whole, &mut records).map_err(failed)
            });
            outcomes.push(outcome(&file.address, &file.item.entry, done));
        }
        for (file, origin) in plan.gone.iter().filter(|_| has_any) {
            if let Some(done) = self.settle_gone(file, origin, &mut records).transpose() {
                outcomes.push(outcome(file, &origin.entry, done.map_err(failed)));
            }
        }
        if let Some(top) =
            plan.top.as_ref().filter(|_| outcomes.iter().any(|it| it.error.is_none()))
        {
            records.of(top.clone())?.set(whole);
        }
        records.commit().map(|()| outcomes)
    }

    fn record(&self, name: &str, earlier: Option<&Origin>) -> Origin {
        let mut record = earlier.cloned().unwrap_or_default();
        (record.path, record.origin) = (name.to_owned(), self.origin.to_owned());
        let Add { reason, tags, .. } = self.options;
        let clean = |text: &str| prose::one_line(&secrets::redact(text).0);
        record.reason = reason.as_deref().map(clean).or(record.reason).filter(|it| !it.is_empty());
        if !tags.is_empty() {
            let tags = tags.iter().map(|tag| clean(tag.trim().trim_start_matches('#')));
            record.tags = tags.filter(|tag| !tag.is_empty()).collect();
        }
        record
    }

    fn settle_file(
        &self,
        file: &Placed,
        content: Content,
        whole: &Origin,
        records: &mut Records,
    ) -> Result<Action> {
        let (store, address) = (self.store, &file.address);
        let known = records.beside(address)?.get(address.name()).cloned();
        let ours = known.as_ref().filter(|known| known.origin == self.origin);
        let mut record = self.record(address.name(), ours.or(Some(whole)));
        let Some(spooled) = content.spooled else {
            if ours.is_some() {
                records.beside(address)?.set(record);
            }
            return Ok(Action::Keep);
        };
        let (old, new) = (records.tx.read(address)?, fs::read(&spooled).at("read", &spooled)?);
        let conflict = |why: &str, hint: &str| {
            Err(Error::new(Code::Conflict, format!("{} {why}", store.show(address)), hint))
        };
        let action = match (&old, ours) {
            (Some(old), _) if *old == new => Action::Keep,
            (None, Some(_)) if self.is_refresh && !self.options.force => return Ok(Action::Keep),
            (None, _) => Action::Create,
            _ if self.options.force => Action::Update,
            (Some(old), Some(ours)) if is_untouched(old, ours) => Action::Update,
            (Some(_), Some(_)) => {
                let why = "has local edits, and its source has changed too";
                return conflict(
                    why,
                    "pass --force to lose the edits, or add it elsewhere with --to",
                );
            }
            (Some(_), None) => {
                let why = "exists, and is not from this source";
                return conflict(why, "choose a place with --to, or pass --force to replace it");
            }
        };
        if action != Action::Keep {
            records.tx.copy(address, spooled)?;
            if self.is_private(&file.item) {
                records.tx.keep_private(address);
            }
        }
        record.entry.clone_from(&file.item.entry);
        record.sha256 = Some(content.sha256);
        record.converted_sha256 = file.converts.then(|| hash::sha256(&new));
        records.beside(address)?.set(record);
        Ok(action)
    }

    /// Whether only its owner could read the item, or the archive or repository that it was in.
    fn is_private(&self, item: &Item) -> bool {
        let is_unpacked = item.path.starts_with(self.scratch.path());
        match self.source {
            Source::Path(source) if is_unpacked => self.store.is_private(source),
            Source::Path(_) => self.store.is_private(&item.path),
            Source::Url(_) | Source::Git(_) => false,
        }
    }

    /// `None` if the copy has gone as well.
    fn settle_gone(
        &self,
        file: &Address,
        origin: &Origin,
        records: &mut Records,
    ) -> Result<Option<Action>> {
        let action = match records.tx.read(file)? {
            Some(bytes) if self.options.prune && is_untouched(&bytes, origin) => {
                Some(Action::Remove)
            }
            Some(_) => return Ok(Some(Action::Gone)),
            None => None,
        };
        if action.is_some() {
            records.tx.remove(file)?;
        }
        records.beside(file)?.take(file.name());
        Ok(action)
    }
}

/// Whether `bytes` are what `add` wrote, but for the line ends that git may have changed.
fn is_untouched(bytes: &[u8], record: &Origin) -> bool {
    let written = record.converted_sha256.as_ref().or(record.sha256.as_ref());
    let is_written = |bytes: &[u8]| written == Some(&hash::sha256(bytes));
    is_written(bytes)
        || str::from_utf8(bytes).is_ok_and(|text| {
            let unix = text.replace("\r\n", "\n");
            is_written(unix.as_bytes()) || is_written(unix.replace('\n', "\r\n").as_bytes())
        })
}
