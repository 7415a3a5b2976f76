//! Where a memory's words come from, and whether they were forgotten.

use super::{Memory, shelf};
use crate::store::Store;
use crate::store::marks::Marks;
use crate::uri::Address;

/// Whether a file that is to be put at `address` is a memory, an earlier value or a candidate
/// that states a forgotten value. `marks` come from [`Marks::forgotten`].
pub fn is_forgotten(marks: &Marks, address: &Address, bytes: &[u8]) -> bool {
    let is_value = shelf::of(address).is_some() && address.is_markdown();
    is_value && marks.is_forgotten(Memory::value_in(&crate::markdown::decode(bytes)))
}

/// The files of the active and pending memories that came from `archive`.
pub fn drawn_from(store: &Store, archive: &Address) -> Vec<Address> {
    let on_shelf = |shelf: &Address| {
        [shelf::read(store, &store.notes_under(shelf)), shelf::candidates(store, shelf)].concat()
    };
    let all: Vec<_> = shelf::all(store).iter().flat_map(on_shelf).collect();
    all.into_iter()
        .filter(|memory| memory.source == Some(archive.uri()))
        .map(|memory| memory.address)
        .collect()
}

/// Whether `turn` holds the words of `value`, in order.
pub(super) fn says(turn: &str, value: &str) -> bool {
    loosely(turn).contains(&loosely(value))
}

/// The words of a text in lower case, each between spaces.
pub(super) fn loosely(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}
