//! The repairs that cannot lose anything or guess wrong.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Finding;
use crate::error::Result;
use crate::layers::{SidecarChange, sidecar};
use crate::markdown::raw::Splice;
use crate::transaction::Transaction;
use crate::uri::Address;

#[derive(Debug)]
pub(super) enum Fix {
    /// Replaces a link's path, written as `old` at `span`.
    Respell {
        span: Range<usize>,
        old: String,
        path: String,
    },
    Generate(SidecarChange),
    /// Removes a sidecar that says nothing.
    Remove,
}

/// Repairs the findings that can be, and returns them.
pub(super) fn apply(mut tx: Transaction, mut findings: Vec<Finding>) -> Result<Vec<Finding>> {
    let store = tx.store();
    findings.retain(|finding| finding.fixable);
    findings.sort_by(|a, b| (&a.address, a.line).cmp(&(&b.address, b.line)));
    let mut respellings: BTreeMap<&Address, Vec<(&str, Splice)>> = BTreeMap::new();
    for finding in &findings {
        match &finding.fix {
            Some(Fix::Respell { span, old, path }) => {
                respellings
                    .entry(&finding.address)
                    .or_default()
                    .push((old, (span.clone(), path.clone())));
            }
            Some(Fix::Generate(change)) => tx.update_sidecar(change)?,
            Some(Fix::Remove) => {
                // Someone may have written in it since it was checked.
                let now = tx.read(&finding.address)?.unwrap_or_default();
                if sidecar::written_in(&now).is_empty() {
                    tx.remove(&finding.address)?;
                }
            }
            None => {}
        }
    }
    for (address, splices) in respellings {
        let raw = store.read_raw(address).map_err(|skipped| store.cannot_read(&skipped))?;
        // An editor does not take the lock, and may have saved the note since it was checked.
        let still_there = splices
            .into_iter()
            .filter(|(old, (span, _))| raw.text().get(span.clone()) == Some(old));
        tx.expect(address, Some(raw.bytes()));
        tx.write(address, raw.splice(still_there.map(|(_, splice)| splice).collect()))?;
    }
    tx.commit().map(|_| findings)
}
