//! Records and removes relations.

use super::{Action, Changes, Edit};
use crate::error::{Code, Error, Result};
use crate::links::relations::{Relation, RelationFile, files_of};
use crate::markdown::prose;
use crate::secrets;
use crate::store::{Node, Store};
use crate::uri::Address;

const MAX_KIND_CHARS: usize = 40;
const MAX_REASON_CHARS: usize = 1000;

/// Records that `from` relates to `to`. Doing so again with the same kind changes only the reason,
/// and that only if one is given.
pub fn link(
    store: &Store,
    from: &Node,
    to: &Node,
    kind: &str,
    reason: Option<&str>,
    dry_run: bool,
) -> Result<Changes> {
    let kind = checked_kind(kind)?;
    let reason = reason.map(|reason| prose::one_line(&secrets::redact(reason).0));
    if from == to {
        return Err(Error::usage(
            format!("cannot link {} to itself", store.show(&to.address)),
            "name two different notes",
        ));
    } else if reason.as_ref().is_some_and(|reason| reason.chars().count() > MAX_REASON_CHARS) {
        let message = format!("the reason is over {MAX_REASON_CHARS} characters");
        return Err(Error::new(
            Code::TooLarge,
            message,
            "say it in a sentence, and put the rest in a note",
        ));
    }
    let mut edit = Edit::begin(store, dry_run)?;
    let [address, _] = files_of(from);
    let old = store.read_existing(&address)?;
    let file = RelationFile::parse(address, old.clone().unwrap_or_default());
    let relation = Relation {
        from: from.address.clone(),
        to: to.address.clone(),
        kind,
        reason: reason.clone().unwrap_or_default(),
        rest: Default::default(),
    };
    let is_it = |other: &Relation| other.identity() == relation.identity();
    let is_new = !file.entries.iter().any(|entry| is_it(&entry.relation));
    let reword = |old: &Relation| {
        let reason = reason.as_ref().filter(|_| is_it(old)).unwrap_or(&old.reason).clone();
        Some(Relation { reason, ..old.clone() })
    };
    let new = file.edited(&file.folder(), reword, is_new.then(|| relation.clone()).as_slice());
    edit.replace(&file.address, old.as_deref(), new.as_deref())?;

    let rules = edit.add_merge_rules()?;
    edit.changes.results.extend(Some(rules).filter(|rules| rules.action != Action::Keep));
    edit.commit()
}

/// Removes the relations from `from` to `to`: those of one kind, or all. Neither need still exist.
pub fn unlink(
    store: &Store,
    from: &Address,
    to: &Address,
    kind: Option<&str>,
    dry_run: bool,
) -> Result<Changes> {
    let kind = kind.map(checked_kind).transpose()?;
    let mut edit = Edit::begin(store, dry_run)?;
    let is_it = |relation: &Relation| {
        (&relation.from, &relation.to) == (from, to)
            && kind.as_ref().is_none_or(|kind| *kind == relation.kind)
    };
    for address in files_of(&Node { address: from.clone(), is_dir: store.path(from).is_dir() }) {
        let file = RelationFile::read(store, &address)?;
        if file.entries.iter().any(|entry| is_it(&entry.relation)) {
            let new = file.edited(&file.folder(), |old| (!is_it(old)).then(|| old.clone()), &[]);
            edit.replace(&address, Some(file.bytes()), new.as_deref())?;
        }
    }
    if edit.changes.results.is_empty() {
        let (from, to) = (store.show(from), store.show(to));
        let what = kind.map_or("relation".to_owned(), |kind| format!("`{kind}` relation"));
        let hint = format!(
            "see what there is with `viking links {from}`; a link in a note's text is removed by editing it"
        );
        return Err(Error::new(
            Code::NotFound,
            format!("there is no {what} from {from} to {to}"),
            hint,
        ));
    }
    edit.commit()
}

fn checked_kind(kind: &str) -> Result<String> {
    let is_word = kind.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if is_word && (1..=MAX_KIND_CHARS).contains(&kind.chars().count()) {
        return Ok(kind.to_lowercase());
    }
    let hint = format!(
        "use one word of up to {MAX_KIND_CHARS} letters, such as extends, grounds or contradicts"
    );
    Err(Error::usage(format!("{kind:?} cannot be a kind"), hint))
}
