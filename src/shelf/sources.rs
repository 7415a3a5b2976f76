//! Finding the conversation behind a memory.

use crate::markdown::Frontmatter;
use crate::markdown::conversation::{self, Turn};
use crate::store::Store;
use crate::store::marks::{Origin, session_id};
use crate::uri::Address;

pub struct Source {
    pub address: Address,
    pub turns: Vec<Turn>,
}

impl Source {
    /// It is looked for where it was, and then among the user's sessions under its name.
    pub fn read(store: &Store, origin: &Origin) -> Option<Self> {
        let read = |address: Address| {
            let text = store.read_text(&address).ok()?;
            let fields = Frontmatter::split(&text).0;
            let is_it = origin.is_in(&address, session_id(&address, &fields));
            is_it.then(|| Self { turns: conversation::turns(&text), address })
        };
        read(origin.archive.clone()).or_else(|| {
            let all = store.notes_under(&store.user_folder().join("sessions")).into_iter();
            all.filter(|file| file.name() == origin.archive.name()).find_map(read)
        })
    }

    /// Those of these turns that are still there to be shown.
    pub fn cited<'a>(&'a self, numbers: &'a [u32]) -> impl Iterator<Item = &'a Turn> {
        self.turns.iter().filter(|turn| numbers.contains(&turn.number) && !turn.is_forgotten)
    }
}
