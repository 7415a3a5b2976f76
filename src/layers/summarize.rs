//! Works out which folder sidecars are missing or out of date.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::sidecar::{self, Sidecar};
use super::{Layer, Layers};
use crate::store::layout::Area;
use crate::store::{Node, Store};
use crate::uri::Address;

/// A file that `summarize` changed, or would change.
#[derive(Debug, Serialize)]
pub struct SidecarChange {
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    pub action: Change,
    /// The new content; empty for a removal.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The content that it was worked out from; `None` if there was no file.
    #[serde(skip)]
    pub old: Option<Vec<u8>>,
    /// Whether it draws on a note that only its owner can read.
    #[serde(skip)]
    pub is_private: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Create,
    Update,
    Remove,
}

/// What it would take to bring the sidecars of `folders` and all below them up to date, deepest
/// first. Folders above them count too if they have sidecars already, since they quote these.
pub(crate) fn to_summarize(store: &Store, folders: &[Address]) -> Vec<SidecarChange> {
    let below = folders.iter().flat_map(|top| {
        let inside = store.descendants(top).into_iter().filter(|node| node.is_dir);
        let repository = store.nested_repository(top);
        inside.map(|node| node.address).filter(move |it| store.nested_repository(it) == repository)
    });
    let asked: BTreeSet<Address> = below.chain(folders.iter().cloned()).collect();
    let above = folders.iter().flat_map(Address::ancestors);
    plan(store, asked.iter().cloned().chain(above).collect(), |folder| asked.contains(folder))
}

/// What it would take to bring those of `folders` that are summarised up to date. A new folder
/// gets sidecars if a folder above it, in the same repository, has them.
pub(crate) fn outdated(store: &Store, folders: BTreeSet<Address>) -> Vec<SidecarChange> {
    plan(store, folders, |folder| {
        let summarised = folder.and_ancestors().find(|above| is_summarised(store, above));
        summarised.is_some_and(|above| {
            above == *folder || store.nested_repository(&above) == store.nested_repository(folder)
        })
    })
}

/// Whether `folder` has generated sidecars.
pub(crate) fn is_summarised(store: &Store, folder: &Address) -> bool {
    let overview = sidecar::address(&Node::dir(folder.clone()), Layer::Overview);
    Sidecar::read(store, &overview).is_some_and(|sidecar| sidecar.has_region())
}

/// A folder's generated text does not depend on whether its children's sidecars have been written
/// yet, since stale ones are derived again. So everything can be planned before anything is written.
fn plan(
    store: &Store,
    folders: BTreeSet<Address>,
    may_create: impl Fn(&Address) -> bool + Sync,
) -> Vec<SidecarChange> {
    let mut folders: Vec<Address> = folders
        .into_iter()
        .filter(|folder| Area::of(folder).is_none() && store.path(folder).is_dir())
        .filter(|folder| store.refuse_links(folder).is_ok())
        .collect();
    // What a sparse checkout leaves out has not been deleted, and cannot be described either.
    let partial: BTreeSet<Address> =
        store.outside_sparse_checkout().iter().flat_map(Address::ancestors).collect();
    for folder in folders.extract_if(.., |folder| partial.contains(folder)) {
        tracing::debug!(%folder, "sidecars left alone: the checkout lacks part of the folder");
    }
    folders.sort_by_cached_key(|folder| Reverse(folder.parts().count()));
    let layers = Layers::for_sidecars(store);
    let mut changes = Vec::new();
    for level in folders.chunk_by(|a, b| a.parts().count() == b.parts().count()) {
        changes.par_extend(
            level
                .par_iter()
                .flat_map_iter(|folder| plan_folder(&layers, folder, may_create(folder))),
        );
    }
    changes
}

fn plan_folder(layers: &Layers, folder: &Address, may_create: bool) -> Vec<SidecarChange> {
    let node = Node::dir(folder.clone());
    let contents = std::cell::LazyCell::new(|| layers.contents(folder));
    let change = |layer| {
        let address = sidecar::address(&node, layer);
        let old = layers.store.read_bytes(&address).ok();
        let stored = old.as_deref().map(Sidecar::parse);
        if stored.is_none() && layers.store.path(&address).symlink_metadata().is_ok() {
            layers.store.reporter().warn(format!(
                "skipped {}: it is not a readable file",
                layers.store.show(&address)
            ));
            return None;
        }
        if !stored
            .as_ref()
            .map_or(may_create, |stored| stored.has_region() || (stored.is_ours() && may_create))
        {
            return None;
        }
        if contents.children.is_empty()
            && stored.as_ref().is_none_or(|stored| stored.written().is_empty())
        {
            let (action, bytes) = (Change::Remove, Vec::new());
            return stored.map(|_| SidecarChange {
                address,
                action,
                bytes,
                old,
                is_private: false,
            });
        }
        let generated = layers.generate(folder, &contents, layer);
        let is_outdated = |stored: &Sidecar| {
            stored.has_model_text() && layers.model_text(stored, &node).is_none()
        };
        let outdated = stored.as_ref().is_some_and(is_outdated);
        let stored =
            stored.map(|stored| if outdated { stored.without_model_text() } else { stored });
        let action = match &stored {
            Some(stored) if !outdated && stored.current(&generated).is_some() => return None,
            Some(_) if layers.has_missed(folder) => {
                let shown = layers.store.show(&address);
                let why = "it describes something that cannot be read";
                layers.store.reporter().warn(format!("left {shown} as it is: {why}"));
                return None;
            }
            Some(_) => Change::Update,
            None => Change::Create,
        };
        Some(SidecarChange {
            address,
            action,
            bytes: stored.unwrap_or_default().with_region(&generated.lines()),
            old,
            is_private: layers.has_quoted_private(folder),
        })
    };
    [Layer::Abstract, Layer::Overview]
        .into_iter()
        .filter_map(change)
        .chain(layers.stale_file_summaries(folder))
        .collect()
}
