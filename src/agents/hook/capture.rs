//! Archiving a conversation's new turns, and extracting memories from them when that is due.

use std::fs::{File, Metadata};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::de::IgnoredAny;
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::{Conversation, Failure, Job, Progress};
use super::{given, project_tag, warn};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::conversation::Role;
use crate::secrets;
use crate::session::{
    self, Commit, Extractor, Input, MAX_TRANSCRIPT_MB, Resume, SessionId, Transcript,
};
use crate::store::{Environment, Store};

/// The archive is rewritten whole, so a capture's time grows with the conversation. Up to this size
/// of transcript it takes tens of milliseconds.
const QUICK_BYTES: u64 = 1 << 20;
/// Reading starts this far before where it left off, so that a record that repeats an earlier one
/// is known for a repeat, and a second "yes" is told from the first.
const OVERLAP_BYTES: u64 = 256 << 10;
const SEAL_BYTES: usize = 1024;
/// After this many failures, a capture that waits for nothing new is tried once an hour.
const EAGER_ATTEMPTS: u32 = 8;
/// How long a handler waits for another capture, and then for another writer. Twice this is within
/// the shortest deadline.
const PATIENCE: Duration = Duration::from_millis(300);
const HOUR: i64 = 3600;
/// By default Claude Code deletes a transcript after this long.
const KEEP_SECONDS: i64 = 30 * 24 * HOUR;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Someone is waiting: no large transcript and no language model.
    Quick,
    Thorough,
}

impl Pace {
    fn patience(self) -> Option<Duration> {
        (self == Self::Quick).then_some(PATIENCE)
    }
}

/// Captures every conversation that needs it. With `started`, the others count as over.
pub fn sweep(env: &Environment, pace: Pace, started: Option<&SessionId>) {
    for conversation in Conversation::all(env) {
        let is_resting = conversation.progress().failure.is_some_and(|failure| {
            failure.attempts >= EAGER_ATTEMPTS
                && age(failure.time) < HOUR
                && conversation.last_active() < Some(failure.time)
        });
        let is_over = started.is_some_and(|id| *id != conversation.id);
        if is_resting {
            tracing::debug!(id = %conversation.id, "not tried, since it has failed often and lately");
        } else {
            warn(env, run(&conversation, env, pace, is_over));
        }
        // Turns that could still be captured are never given up.
        let has_turns = |job: Job| has_unread_bytes(&conversation, &job, &conversation.progress());
        if conversation.last_active().is_some_and(|time| age(time) > KEEP_SECONDS)
            && !conversation.job().is_some_and(has_turns)
        {
            warn(env, conversation.delete());
        }
    }
}

/// Whether the job's transcript is there, and is not as the last capture left it.
fn has_unread_bytes(conversation: &Conversation, job: &Job, progress: &Progress) -> bool {
    let path = conversation.transcript(job.transcript.as_ref());
    path.metadata().is_ok_and(|file| {
        let is_rewritten = progress.modified.is_some_and(|then| file.modified().ok() != Some(then));
        file.len() != progress.length
            || (file.len() > 0 && (is_rewritten || path != progress.route.1))
    })
}

fn age(time: Timestamp) -> i64 {
    Timestamp::now().as_second() - time.as_second()
}

/// Brings one conversation's archive up to date, and records how that went.
pub fn run(
    conversation: &Conversation,
    env: &Environment,
    pace: Pace,
    is_over: bool,
) -> Result<()> {
    let has_work = |job: &Job| {
        let progress = conversation.progress();
        let is_due = job.asked.is_some() || job.flush.is_some() || is_over;
        // A conversation that ends before its first reply leaves no transcript.
        let is_missing = || {
            let is_expected = job.asked.is_some() && progress.length == 0;
            job.transcript.as_ref().is_some_and(|path| is_expected && !path.exists())
        };
        progress.failure.is_some()
            || progress.unread > 0
            || progress.finished < job.earlier.len()
            || (is_due && has_unread_bytes(conversation, job, &progress))
            || is_missing()
    };
    let is_slow = |job: &Job| {
        let unread =
            job.earlier.iter().skip(conversation.progress().finished).chain([&job.transcript]);
        let files = unread.filter_map(|it| conversation.transcript(it.as_ref()).metadata().ok());
        pace == Pace::Quick && files.map(|file| file.len()).sum::<u64>() > QUICK_BYTES
    };
    let id = &conversation.id;
    match conversation.job().filter(has_work) {
        None => {
            tracing::debug!(%id, "nothing new to capture");
            return Ok(());
        }
        Some(job) if is_slow(&job) => {
            tracing::debug!(%id, "left to the background, for its size");
            return Ok(());
        }
        Some(_) => {}
    }
    let Some(_lock) = conversation.lock(pace.patience())? else {
        tracing::debug!(%id, "left to the background, since another capture is at work");
        return Ok(());
    };
    let Some(job) = conversation.job().filter(has_work) else { return Ok(()) };
    let before = conversation.progress();
    let mut capture = Capture { conversation, job, progress: before.clone(), pace, is_over };
    let outcome = capture.advance(env);
    let mut progress = capture.progress;
    match &outcome {
        Ok(true) => progress.failure = None,
        Ok(false) => tracing::debug!(%id, "left to the background, for a lock or a model"),
        Err(error) => {
            let attempts = before.failure.as_ref().map_or(0, |failure| failure.attempts) + 1;
            let (message, time) =
                (secrets::redact(&error.message).0.into_owned(), Timestamp::now());
            progress.failure = Some(Failure { message, time, attempts });
        }
    }
    if progress != before {
        conversation.set_progress(&progress)?;
    }
    outcome.map(drop)
}

struct Capture<'a> {
    conversation: &'a Conversation,
    job: Job,
    progress: Progress,
    pace: Pace,
    is_over: bool,
}

impl Capture<'_> {
    /// Says whether nothing was left for a slower pace.
    fn advance(&mut self, env: &Environment) -> Result<bool> {
        let store = self.job.place.open(!self.job.shared, env)?;
        while let Some(earlier) = self.job.earlier.get(self.progress.finished) {
            let path = self.conversation.transcript(earlier.as_ref());
            if path.is_file() && !self.archive(&store, &path, env)? {
                return Ok(false);
            }
            self.progress.finished += 1;
        }
        let path = self.conversation.transcript(self.job.transcript.as_ref());
        match path.metadata() {
            // What was archived before the client deleted it can still be extracted.
            Err(_) if self.progress.unread > 0 || !self.job.earlier.is_empty() => {}
            file if !file.as_ref().is_ok_and(Metadata::is_file) => {
                file.at("read", &path)?;
                let message = format!("the transcript {} is not a regular file", path.display());
                return Err(Error::new(Code::InvalidInput, message, "check the client's settings"));
            }
            _ if self.archive(&store, &path, env)? => {}
            _ => return Ok(false),
        }
        self.extract(&store)
    }

    fn options(&self, extractor: Extractor) -> Commit {
        let project = (!self.job.shared).then(|| project_tag(&self.job.place.root));
        Commit { id: Some(self.conversation.id.clone()), project, extractor, ..Commit::default() }
    }

    /// Archives what is new in the transcript at `path`. Says whether it got the store's lock.
    fn archive(&mut self, store: &Store, path: &Path, env: &Environment) -> Result<bool> {
        let (id, route) = (&self.conversation.id, (store.root().to_owned(), path.to_owned()));
        if self.progress.route.0 != route.0 {
            self.progress = Progress { finished: self.progress.finished, ..Progress::default() };
        }
        if self.progress.route != route {
            (self.progress.route, self.progress.length, self.progress.seal) = (route, 0, 0);
        }
        let file = path.metadata().at("read", path)?;
        let modified = file.modified().ok();
        if file.len() == self.progress.length
            && self.progress.modified.is_none_or(|it| Some(it) == modified)
        {
            return Ok(true);
        }
        // If git has put an earlier archive back, the turns that it lacks are anywhere in the file.
        let is_rewound =
            session::captured(store, id).is_some_and(|now| now < self.progress.captured);
        let tail = Tail::read(
            path,
            if is_rewound { 0 } else { self.progress.length },
            self.progress.seal,
        )?;
        let (length, seal, is_json) = (tail.length, tail.seal, tail.is_json());
        let was_archived = self.progress.length > 0 || self.progress.captured > 0;
        let resume =
            Resume { was_archived, lines: tail.lines_read, patience: self.pace.patience() };
        match Transcript::from_bytes(store, &path.display().to_string(), tail.bytes) {
            Ok(transcript) => {
                let replies = transcript.turns.iter().rev().take_while(|it| it.role != Role::User);
                let replies: Vec<&str> = replies.map(|turn| turn.text.as_str()).collect();
                given::credit(self.conversation, &self.job, env, &replies.join("\n"));
                let (input, options) =
                    (Input::Transcript(transcript.read_from(path)), self.options(Extractor::None));
                let Some(done) = session::resume(store, &input, &options, &resume)? else {
                    return Ok(false);
                };
                if let Some(archived) = done.session {
                    // A capture that was cut short has archived turns that were never counted.
                    self.progress.unread += archived.new_turns.max(1);
                    self.progress.unread_since.get_or_insert_with(Timestamp::now);
                    self.progress.captured = archived.captured;
                }
            }
            Err(error) if error.code == Code::InvalidInput && is_json => {
                tracing::debug!(%id, "the transcript's new records are not turns");
            }
            Err(error) => return Err(error),
        }
        (self.progress.length, self.progress.seal, self.progress.modified) =
            (length, seal, modified);
        Ok(true)
    }

    fn extract(&mut self, store: &Store) -> Result<bool> {
        let (progress, settings) = (&self.progress, &store.user_config().hook);
        let is_old = |since| age(since) / 60 >= i64::from(settings.extract_after_minutes);
        let is_due = self.is_over
            || self.job.flush != progress.flushed
            || progress.unread >= settings.extract_after_turns
            || progress.unread_since.is_some_and(is_old);
        if !is_due {
            tracing::debug!(turns = progress.unread, "extraction is not due yet");
            return Ok(true);
        } else if progress.unread > 0 {
            if self.pace == Pace::Quick && store.language_model()?.is_some() {
                return Ok(false);
            }
            let input = Input::Session(self.conversation.id.clone());
            let resume = Resume { patience: self.pace.patience(), ..Resume::default() };
            match session::resume(store, &input, &self.options(Extractor::Auto), &resume) {
                Err(error) if matches!(error.code, Code::NotFound | Code::InvalidInput) => {
                    tracing::debug!(%error, "nothing to extract, since the archive is gone or empty");
                }
                Ok(None) => return Ok(false),
                outcome => _ = outcome?,
            }
        }
        let progress = &mut self.progress;
        (progress.unread, progress.unread_since, progress.flushed) = (0, None, self.job.flush);
        Ok(true)
    }
}

/// The end of a transcript, from the start of a line.
struct Tail {
    bytes: Vec<u8>,
    /// Of the whole file.
    length: u64,
    seal: u64,
    /// How many of its lines the last capture read.
    lines_read: u32,
}

impl Tail {
    /// `read` is how many bytes the last capture read, and `last_seal` the hash of their end.
    fn read(path: &Path, read: u64, last_seal: u64) -> Result<Self> {
        let start = read.saturating_sub(OVERLAP_BYTES);
        let mut bytes = Vec::new();
        let mut read_from = |start: u64| {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start(start))?;
            file.take(MAX_TRANSCRIPT_MB << 20).read_to_end(&mut bytes)
        };
        if start > 0 {
            read_from(start).at("read", path)?;
        }
        let is_text = path.extension().is_none_or(|it| it != "zst");
        // A file that was rewritten, or whose last line is longer than the overlap, is read whole.
        let known = bytes.get(..OVERLAP_BYTES as usize).filter(|it| seal(it) == last_seal);
        let (start, skip) = match known.and_then(|known| memchr::memchr(b'\n', known)) {
            Some(end) if is_text => (start, end + 1),
            _ => {
                bytes = session::read_bounded(path, MAX_TRANSCRIPT_MB)?;
                (0, 0)
            }
        };
        let (length, seal) = (start + bytes.len() as u64, seal(&bytes));
        let known = bytes
            .get(..(read - start) as usize)
            .filter(|it| is_text && self::seal(it) == last_seal);
        let lines_read =
            known.map_or(0, |it| memchr::memchr_iter(b'\n', &it[skip..]).count() as u32);
        bytes.drain(..skip);
        Ok(Self { bytes, length, seal, lines_read })
    }

    /// Whether it starts with a record, or with one that is still being written.
    fn is_json(&self) -> bool {
        let start = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        let first = serde_json::Deserializer::from_slice(start).into_iter::<IgnoredAny>().next();
        first.is_none_or(|record| record.err().is_none_or(|error| error.is_eof()))
    }
}

fn seal(bytes: &[u8]) -> u64 {
    xxh3_64(&bytes[bytes.len().saturating_sub(SEAL_BYTES)..])
}
