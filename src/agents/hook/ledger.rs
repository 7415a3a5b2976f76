//! What hooks keep about each conversation between events.
//!
//! It is always in the personal store's `.viking-local/`, never in a project, where a clone could
//! forge it and so have any file read. A handler writes the job and takes no lock; a capture writes
//! its progress under the conversation's lock. A record that cannot be read counts as none.
//! Only its owner can look into the folder.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::given::Given;
use super::place::Place;
use crate::error::{IoContext, Result};
use crate::markdown::conversation::{self, Role};
use crate::secrets;
use crate::session::SessionId;
use crate::store::durable::write_atomically;
use crate::store::files::{lock_file, lock_within};
use crate::store::{Environment, LOCAL_DIR, Store, privacy};
use crate::uri::Address;

const JOB: &str = "job.json";
const PROGRESS: &str = "progress.json";
const GIVEN: &str = "given.json";
const SPOOL: &str = "turns.jsonl";

/// What the handlers want done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Job {
    pub place: Place,
    /// `None` if the client keeps none, and the turns come from its events.
    pub transcript: Option<PathBuf>,
    /// The transcripts that it had before this one, where `None` is the same as above.
    #[serde(default)]
    pub earlier: Vec<Option<PathBuf>>,
    pub shared: bool,
    /// When the agent last finished a reply.
    pub asked: Option<Timestamp>,
    /// When extraction was last wanted whatever the throttle says.
    pub flush: Option<Timestamp>,
}

/// How far captures have come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The root of the store that has the archive, and the transcript that was read.
    pub route: (PathBuf, PathBuf),
    /// How many of the transcript's bytes were read, and a hash of the last of them.
    pub length: u64,
    pub seal: u64,
    /// When the transcript had last been changed.
    #[serde(default)]
    pub modified: Option<SystemTime>,
    /// The archive's `captured` field after the last capture.
    #[serde(default)]
    pub captured: usize,
    /// How many of the job's earlier transcripts have been read to their end.
    #[serde(default)]
    pub finished: usize,
    /// How many archived turns wait for extraction, and since when.
    pub unread: usize,
    pub unread_since: Option<Timestamp>,
    /// The job's `flush` that has been honoured.
    pub flushed: Option<Timestamp>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    pub time: Timestamp,
    pub attempts: u32,
}

/// A capture that waits to be tried again.
#[derive(Debug, Serialize)]
pub struct Failed {
    pub session: SessionId,
    #[serde(flatten)]
    pub failure: Failure,
    /// Deleting this folder gives the capture up.
    pub record: PathBuf,
}

/// The captures that failed in this store's project, or for the personal store in any.
pub fn failures(store: &Store) -> Vec<Failed> {
    let is_personal = store.env().personal_root.canonicalize().is_ok_and(|it| it == store.root());
    let failed = |conversation: Conversation| {
        let failure = conversation.progress().failure?;
        (is_personal || conversation.job()?.place.root == store.root()).then_some(Failed {
            session: conversation.id,
            failure,
            record: conversation.folder,
        })
    };
    Conversation::all(store.env()).into_iter().filter_map(failed).collect()
}

/// One conversation's records.
pub(super) struct Conversation {
    pub id: SessionId,
    folder: PathBuf,
}

fn top(env: &Environment) -> PathBuf {
    env.personal_root.join(LOCAL_DIR).join("hooks")
}

impl Conversation {
    pub fn new(env: &Environment, id: SessionId) -> Self {
        Self { folder: top(env).join(id.as_str()), id }
    }

    /// The least recently active first, so that a later word supersedes an earlier one.
    pub fn all(env: &Environment) -> Vec<Self> {
        let entries = top(env).read_dir().into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let mut all: Vec<Self> = ids.map(|id| Self::new(env, id)).collect();
        all.sort_by_cached_key(Self::last_active);
        all
    }

    /// When its job last changed.
    pub fn last_active(&self) -> Option<Timestamp> {
        let job = self.folder.join(JOB).metadata().or_else(|_| self.folder.metadata());
        job.and_then(|file| file.modified()).ok()?.try_into().ok()
    }

    pub fn job(&self) -> Option<Job> {
        self.read(JOB)
    }

    pub fn set_job(&self, job: &Job) -> Result<()> {
        privacy::create_folder(&self.folder).at("create", &self.folder)?;
        // The first release left it open.
        _ = self.folder.parent().map(privacy::make_private);
        if let Some(ignore) = self.folder.ancestors().nth(2).map(|local| local.join(".gitignore"))
            && !ignore.exists()
        {
            write_atomically(&ignore, b"*\n").at("write", &ignore)?;
        }
        self.write(JOB, job)
    }

    pub fn progress(&self) -> Progress {
        self.read(PROGRESS).unwrap_or_default()
    }

    pub fn set_progress(&self, progress: &Progress) -> Result<()> {
        self.write(PROGRESS, progress)
    }

    pub fn given(&self) -> Given {
        self.read(GIVEN).unwrap_or_default()
    }

    /// Losing this only gives a note twice, so a prompt does not wait for the disk.
    pub fn set_given(&self, given: &Given) -> Result<()> {
        let path = self.folder.join(GIVEN);
        let write = |bytes: Vec<u8>| {
            open_private(&path, File::options().write(true).truncate(true))?.write_all(&bytes)
        };
        serde_json::to_vec(given).map_err(Into::into).and_then(write).at("write", &path)
    }

    /// The file of a job's `transcript`.
    pub fn transcript(&self, transcript: Option<&PathBuf>) -> PathBuf {
        transcript.cloned().unwrap_or_else(|| self.folder.join(SPOOL))
    }

    /// Adds a turn, redacted, to the transcript that viking keeps for a client that has none.
    pub fn spool(&self, role: Role, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        let text = conversation::printable(text);
        let (role, content) = (role.as_str(), secrets::redact(&text).0);
        let turn =
            serde_json::json!({ "role": role, "content": content, "timestamp": Timestamp::now() });
        let path = self.folder.join(SPOOL);
        let append = || {
            let mut file = open_private(&path, File::options().read(true).append(true))?;
            // After a kill in the middle of a line, this turn must not become the rest of it.
            let mut last = [b'\n'];
            _ = file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last));
            let start = if last == [b'\n'] { "" } else { "\n" };
            file.write_all(format!("{start}{turn}\n").as_bytes())
        };
        append().at("write", &path)
    }

    /// The lock that a capture holds; `None` if another has it for longer than `patience`.
    pub fn lock(&self, patience: Option<Duration>) -> Result<Option<File>> {
        let path = self.folder.join("lock");
        let file = lock_file(&path)?;
        _ = privacy::make_file_private(&file);
        match patience {
            Some(patience) => Ok(lock_within(&file, patience).then_some(file)),
            None => file.lock().at("lock", &path).map(|()| Some(file)),
        }
    }

    pub fn delete(&self) -> Result<()> {
        fs::remove_dir_all(&self.folder).at("remove", &self.folder)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(name)).ok()?).ok()
    }

    fn write(&self, name: &str, record: &impl Serialize) -> Result<()> {
        let path = self.folder.join(name);
        let bytes = serde_json::to_vec(record).map_err(Into::into);
        let written = bytes.and_then(|bytes| write_atomically(&path, &bytes));
        written.map(|()| _ = privacy::make_private(&path)).at("write", &path)
    }
}

/// Opens a file, or creates it, for its owner alone.
fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true).open(path).inspect(|file| _ = privacy::make_file_private(file))
}

/// The files in which hooks keep the turns of clients that have no transcript, with the text of
/// each line.
pub(crate) fn spooled_turns(env: &Environment) -> Vec<(PathBuf, Vec<String>)> {
    let content = |line: &[u8]| {
        let turn: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        turn["content"].as_str().unwrap_or_default().to_owned()
    };
    let read = |conversation: Conversation| {
        let path = conversation.transcript(None);
        let turns = fs::read(&path).ok()?.split(|&byte| byte == b'\n').map(content).collect();
        Some((path, turns))
    };
    Conversation::all(env).into_iter().filter_map(read).collect()
}

/// Drops the records of what was given that name one of `files`: a name can spell a value.
pub(crate) fn forget_given(env: &Environment, files: &[&Address]) {
    for path in Conversation::all(env).iter().map(|it| it.folder.join(GIVEN)) {
        let text = fs::read_to_string(&path).unwrap_or_default();
        if files.iter().any(|file| text.contains(file.as_str())) {
            _ = fs::remove_file(path);
        }
    }
}

impl std::fmt::Display for Failed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "conversation {} is not captured: {}", self.session, self.failure.message)
    }
}
