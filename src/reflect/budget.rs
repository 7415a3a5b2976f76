//! The daily cap on what `reflect` sends to a provider.
//!
//! It is one cap for all of a user's stores, so the count is kept in the personal store's
//! `.viking-local/`. A prompt is counted before it is sent, so a kill cannot hide it.

use std::fs::{self, File};
use std::path::PathBuf;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::state;
use crate::error::{IoContext, Result};
use crate::store::durable::write_atomically;
use crate::store::files::lock_file;
use crate::store::{LOCAL_DIR, Location, Store, privacy};

/// What `status` shows.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Spending {
    pub tokens_today: usize,
    pub daily_tokens: usize,
    /// Why the last unattended run stopped, unless a batch has been done since.
    pub failure: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Count {
    day: Option<Date>,
    tokens: usize,
    failure: Option<String>,
}

fn folder(store: &Store) -> PathBuf {
    store.env().personal_root.join(state::folder().as_str())
}

const COUNT: &str = "spent.json";

pub fn spending(store: &Store) -> Spending {
    let count: Count =
        serde_json::from_slice(&fs::read(folder(store).join(COUNT)).unwrap_or_default())
            .unwrap_or_default();
    Spending {
        tokens_today: if count.day == Some(ZonedDateTime::now().date()) { count.tokens } else { 0 },
        daily_tokens: store.user_config().reflect.daily_tokens,
        failure: count.failure,
    }
}

/// The right to spend. Only one run has it at a time, so no two pay for the same turns.
pub(super) struct Budget<'a> {
    store: &'a Store,
    _lock: File,
}

impl<'a> Budget<'a> {
    /// Waits for any other run.
    pub fn take(store: &'a Store) -> Result<Self> {
        let (file, path) = Self::lock_file(store)?;
        file.lock().at("lock", &path)?;
        Ok(Self { store, _lock: file })
    }

    /// `None` if another run has it.
    pub fn try_take(store: &'a Store) -> Result<Option<Self>> {
        let (file, _) = Self::lock_file(store)?;
        Ok(file.try_lock().is_ok().then_some(Self { store, _lock: file }))
    }

    fn lock_file(store: &Store) -> Result<(File, PathBuf)> {
        Store::open(&Location::Personal, store.env().clone())?.private_folder(LOCAL_DIR)?;
        privacy::create_folder(&folder(store)).at("create", &folder(store))?;
        let path = folder(store).join("lock");
        Ok((lock_file(&path)?, path))
    }

    /// Counts `tokens` if the cap has room for them, and says whether it had.
    pub fn reserve(&self, tokens: usize) -> Result<bool> {
        let Spending { tokens_today, daily_tokens, .. } = spending(self.store);
        let fits = tokens_today.saturating_add(tokens) <= daily_tokens;
        fits.then(|| self.charge(tokens)).transpose().map(|_| fits)
    }

    pub fn charge(&self, tokens: usize) -> Result<()> {
        let now = spending(self.store);
        self.write(now.tokens_today.saturating_add(tokens), now.failure)
    }

    pub fn set_failure(&self, failure: Option<String>) -> Result<()> {
        let now = spending(self.store);
        if now.failure == failure { Ok(()) } else { self.write(now.tokens_today, failure) }
    }

    fn write(&self, tokens: usize, failure: Option<String>) -> Result<()> {
        let (count, path) = (
            Count { day: Some(ZonedDateTime::now().date()), tokens, failure },
            folder(self.store).join(COUNT),
        );
        write_atomically(&path, serde_json::json!(count).to_string().as_bytes()).at("write", &path)
    }
}
