//! Gives each file of a source its address, from names alone. What was added before stays where it
//! is, even if it has been moved since.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Job;
use super::gather::Gathered;
use super::item::{Item, Kind};
use super::recorded::Recorded;
use crate::error::{Code, Error, Result};
use crate::links::fold;
use crate::store::files::is_picture;
use crate::store::origins::Origin;
use crate::store::walk::is_closed;
use crate::store::{Node, Store};
use crate::uri::Address;
use crate::{edit, hash};

/// What `--to` names.
#[derive(Clone, Debug)]
pub enum Destination {
    /// The folder that receives each source under its own name.
    Into(Address),
    /// What a folder becomes. A single file becomes it if it is a name for one, or else goes in it.
    As(Address),
    /// What the source became when it was recorded.
    Exactly(Address),
}

impl Destination {
    pub fn parse(store: &Store, argument: &str) -> Result<Self> {
        let address = store.address(argument)?;
        let is_parent = argument.ends_with(std::path::is_separator)
            || address == default()
            || address.is_root();
        Ok(if is_parent { Self::Into(address) } else { Self::As(address) })
    }

    pub(super) fn for_sources(self, count: usize) -> Result<Self> {
        match self {
            Self::As(file) if count > 1 && file.is_markdown() => {
                let message = format!("{file} is one file, and there are several sources");
                Err(Error::usage(message, "give --to a folder"))
            }
            Self::As(folder) if count > 1 => Ok(Self::Into(folder)),
            one => Ok(one),
        }
    }

    pub(super) fn address(&self) -> Address {
        let (Self::Into(address) | Self::As(address) | Self::Exactly(address)) = self;
        address.clone()
    }
}

pub(super) fn default() -> Address {
    Address::root().join("resources")
}

/// One file to be written.
pub(super) struct Placed {
    pub item: Item,
    pub address: Address,
    /// Whether it is the item turned into markdown, and not a copy. A picture can be both.
    pub converts: bool,
    /// What was recorded when this source last put it there.
    pub earlier: Option<Origin>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// The folder that stands for a source of many files.
    pub top: Option<Address>,
    /// The folder that entries are counted from, if it is on this machine to stay.
    pub on_disk: Option<PathBuf>,
    pub files: Vec<Placed>,
    /// Copies of files that the source no longer has.
    pub gone: Vec<(Address, Origin)>,
}

impl Job<'_> {
    pub(super) fn place(&self, gathered: Gathered, recorded: &Recorded) -> Result<Plan> {
        match gathered {
            Gathered::File { item, pictures } => self.place_file(item, pictures, recorded),
            Gathered::Tree { name, mut items, on_disk } => {
                let top = self.top(&name, recorded)?;
                edit::require_place(self.store, &Node::dir(top.clone()))?;
                if self.store.path(&top).is_file() {
                    let message = format!("{} is a file", self.store.show(&top));
                    return Err(Error::new(Code::Conflict, message, "give --to a folder"));
                }
                // A source in the store may hold its own copy.
                let inside = self.store.path(&top);
                items.retain(|item| !item.path.starts_with(&inside));
                if items.is_empty() {
                    let message = format!("{} is where it would be put", self.store.show(&top));
                    return Err(Error::usage(
                        message,
                        "name the files in it to convert, or another place with --to",
                    ));
                }
                let mut plan = self.place_tree(top, items, recorded);
                let is_out_of_sight = |origin: &Origin| {
                    let mut file = on_disk.iter().zip(&origin.entry).map(|(top, it)| top.join(it));
                    file.any(|file| file.parent().is_some_and(is_closed))
                };
                plan.gone.retain(|(_, origin)| !is_out_of_sight(origin));
                Ok(Plan { on_disk, ..plan })
            }
        }
    }

    /// Whether the item is copied, and whether it is converted.
    fn forms(&self, item: &Item, is_named: bool) -> (bool, bool) {
        match item.kind(self.store) {
            Kind::Command(_) => (is_picture(&item.name), true),
            Kind::Html | Kind::Pdf => (false, true),
            Kind::Picture => (true, self.describes(item, is_named)),
            Kind::Archive | Kind::Other => (true, false),
        }
    }

    fn top(&self, name: &str, recorded: &Recorded) -> Result<Address> {
        match &self.options.to {
            Some(Destination::Into(folder)) if folder.name() != name => folder.resolve(name),
            Some(named) => Ok(named.address()),
            None if let Some(top) = recorded.tops(self.store, self.origin).first() => {
                Ok(top.clone())
            }
            None => {
                let top = default().resolve(name)?;
                if recorded.is_anothers(&top, self.origin) && !self.options.force {
                    let message = format!("{} was added from elsewhere", self.store.show(&top));
                    let hint = "choose a place with --to, or pass --force to add over it";
                    return Err(Error::new(Code::Conflict, message, hint));
                }
                Ok(top)
            }
        }
    }

    fn place_tree(&self, top: Address, items: Vec<Item>, recorded: &Recorded) -> Plan {
        let key = |it: &Origin| (it.entry.clone(), it.converted_sha256.is_some());
        let entries = recorded.entries(self.store, self.origin, &top).into_iter();
        let mut earlier: BTreeMap<_, _> =
            entries.map(|(file, it)| (key(&it), (file, it))).collect();
        let present: BTreeSet<_> = items.iter().map(|item| item.entry.clone()).collect();
        let (mut wanted, mut converted) = (Vec::new(), Vec::new());
        for item in items {
            let (copies, converts) = self.forms(&item, false);
            wanted.extend(copies.then(|| (item.clone(), false)));
            converted.extend(converts.then_some((item, true)));
        }
        // Copies choose first: other files link to them by their names.
        wanted.append(&mut converted);
        let folded = |address: &Address| fold(address.as_str()).to_string();
        let mut taken: BTreeSet<String> = earlier.values().map(|(file, _)| folded(file)).collect();
        let mut files = Vec::new();
        for (item, converts) in wanted {
            let (address, earlier) = match earlier.remove(&(item.entry.clone(), converts)) {
                Some((address, origin)) => (address, Some(origin)),
                None => {
                    let own = top.join(item.name.as_str());
                    let beside = |name: String| own.parent().unwrap_or_default().join(&name);
                    let entry = hash::sha256(item.entry.as_deref().unwrap_or_default());
                    let unique = beside(format!("{}-{}", &entry[..6], own.name()));
                    let names = match converts {
                        true => vec![
                            as_note(&own),
                            beside(format!("{}.md", own.name())),
                            as_note(&unique),
                        ],
                        false => vec![own.clone(), unique],
                    };
                    let free = names.into_iter().find(|name| taken.insert(folded(name)));
                    (free.unwrap_or(own), None)
                }
            };
            files.push(Placed { item, address, converts, earlier });
        }
        files.sort_by(|a, b| a.address.cmp(&b.address));
        let gone = earlier.into_values().filter(|(_, origin)| !present.contains(&origin.entry));
        Plan { top: Some(top), on_disk: None, files, gone: gone.collect() }
    }

    fn place_file(&self, item: Item, pictures: Vec<Item>, recorded: &Recorded) -> Result<Plan> {
        let (copies, converts) = self.forms(&item, true);
        let main = self.address_of(&item, converts && !copies, &pictures, recorded)?;
        let folder = main.parent().unwrap_or_default();
        let copy = match is_picture(&item.name) && main.is_markdown() {
            true => folder.join(&format!("{}.{}", main.stem(), item.name.extension())),
            false => main.clone(),
        };
        let mut wanted = Vec::new();
        if converts {
            wanted.push((
                item.clone(),
                if main.is_markdown() { main } else { as_note(&main) },
                true,
            ));
        }
        let on_disk =
            item.served.is_none().then(|| item.path.parent().map(PathBuf::from)).flatten();
        wanted.extend(copies.then_some((item, copy, false)));
        for picture in pictures {
            let way = picture.entry.clone().unwrap_or_default();
            match folder.resolve(&way) {
                Ok(address) => wanted.push((picture, address, false)),
                Err(error) => self.store.reporter().warn(format!("left out a picture: {error}")),
            }
        }
        let placed = wanted.into_iter().map(|(item, address, converts)| {
            let earlier = recorded.of_file(&address).filter(|it| it.origin == self.origin).cloned();
            Placed { item, address, converts, earlier }
        });
        Ok(Plan { on_disk, files: placed.collect(), ..Plan::default() })
    }

    fn address_of(
        &self,
        item: &Item,
        is_note: bool,
        pictures: &[Item],
        recorded: &Recorded,
    ) -> Result<Address> {
        let name = if is_note { as_note(&item.name) } else { item.name.clone() };
        let earlier = recorded.tops(self.store, self.origin);
        let folder = match &self.options.to {
            Some(Destination::Exactly(file)) => return Ok(file.clone()),
            Some(Destination::As(file))
                if !self.store.path(file).is_dir()
                    && (file.is_markdown()
                        || (!file.extension().is_empty()
                            && file.extension() == item.name.extension())) =>
            {
                return Ok(if is_note && !file.is_markdown() {
                    as_note(file)
                } else {
                    file.clone()
                });
            }
            Some(folder) => folder.address(),
            None if let Some(file) = earlier.first() => return Ok(file.clone()),
            None => default(),
        };
        if let Some(file) = earlier.iter().find(|file| file.parent().as_ref() == Some(&folder)) {
            return Ok(file.clone());
        }
        // The note's bytes cannot change, so pictures above its folder need that many folders here.
        let ups = pictures.iter().flat_map(|it| &it.entry).map(|way| way.matches("../").count());
        let above = item.path.iter().rev().skip(1).take(ups.max().unwrap_or(0));
        let mut way: Vec<_> =
            above.map(|name| name.to_string_lossy().replace(['.', '/'], "-")).collect();
        way.extend((!way.is_empty()).then(|| name.stem().to_owned()));
        way.reverse();
        let folder = folder.resolve(&way.join("/"))?;
        // Nobody chose a page's name, and many sites use the same few.
        let address = folder.join(name.as_str());
        if item.served.is_some() && recorded.of_file(&address).is_some() {
            let mark = &hash::sha256(self.origin)[..6];
            return folder.resolve(&format!("{}-{mark}.{}", name.stem(), name.extension()));
        }
        Ok(address)
    }
}

fn as_note(file: &Address) -> Address {
    file.parent().unwrap_or_default().join(&format!("{}.md", file.stem()))
}
