//! Reading the transcripts of agents and scripts into turns.
//!
//! Each record says by its own fields which program wrote it, so any run of whole lines reads as
//! well as the whole file. These formats move: unknown fields are ignored and unknown records
//! counted.

mod answers;
mod claude;
mod codex;
mod envelopes;
mod opencode;
mod plain;
mod records;
#[cfg(test)]
mod tests;
mod tools;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

pub(crate) use self::envelopes::strip as own_words;
pub(crate) use self::records::mend_surrogates;
use super::SessionId;
use super::identity::{Said, TurnId};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::conversation::{self, Role, SUBAGENT, Turn};
use crate::markdown::{self, date};
use crate::secrets;
use crate::store::Store;
use crate::store::config::SessionsConfig;

/// The largest transcript, once it is decompressed. The longest agent sessions reach tens of MB.
pub const MAX_TRANSCRIPT_MB: u64 = 256;

/// The most turns and tool calls. Their archive would be over the default `index.max_file_mb`.
const MAX_TURNS: usize = 1_000_000;
/// A file with more faulty lines is no transcript, and is not read to its end.
const MAX_FAULTS: usize = 100_000;

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];
/// How many faulty lines get a warning each.
const FAULTS_SHOWN: usize = 10;
/// Less text than this is redacted sooner than a pool of threads starts.
const MANY_BYTES: usize = 64 << 10;

/// A conversation as another program recorded it, already redacted.
#[derive(Debug, Default)]
pub struct Transcript {
    pub id: Option<SessionId>,
    /// The program that wrote it, unless it is a plain transcript.
    pub client: Option<&'static str>,
    /// The git branch that it was last on, if it says.
    pub branch: Option<String>,
    /// Unnumbered, and with a turn for each tool call.
    pub turns: Vec<Turn>,
    /// How many secrets were redacted.
    pub redacted: usize,
    /// Records of a kind that holds no turn that viking knows of.
    pub unknown_records: usize,
    /// Lines that could not be read, with the reason.
    pub faults: Vec<(u32, String)>,
    /// The last line, if it is still being written.
    pub torn_line: Option<u32>,
    /// The file that it was read from, whose privacy the archive inherits.
    pub path: Option<PathBuf>,
    /// One for each of `turns`.
    records: Vec<Record>,
}

/// What the transcript says of a turn that an archive does not keep.
#[derive(Debug)]
struct Record {
    id: TurnId,
    is_unique: bool,
    line: u32,
}

impl Transcript {
    /// Reads a transcript file, which may be compressed with zstd.
    pub fn read(store: &Store, path: &Path) -> Result<Self> {
        let bytes = read_bounded(path, MAX_TRANSCRIPT_MB)?;
        Ok(Self::from_bytes(store, &path.display().to_string(), bytes)?.read_from(path))
    }

    /// Notes the file that the bytes came from, unless `path` is a pipe or a terminal.
    pub fn read_from(self, path: &Path) -> Self {
        Self { path: path.canonicalize().ok().filter(|path| path.is_file()), ..self }
    }

    pub(super) fn said(&self) -> Vec<Said<'_>> {
        let both = self.records.iter().zip(&self.turns);
        both.map(|(&Record { id, is_unique, .. }, turn)| Said { id, is_unique, turn }).collect()
    }

    /// How many turns the first `lines` lines have.
    pub(super) fn turns_up_to(&self, lines: u32) -> usize {
        self.records.partition_point(|record| record.line <= lines)
    }

    /// Reads a transcript, or any run of its whole lines. `name` stands for it in messages.
    pub fn from_bytes(store: &Store, name: &str, mut bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(&ZSTD_MAGIC) {
            bytes = decompress(&bytes, name)?;
        }
        let text = markdown::decode(&bytes);
        drop(bytes);
        let transcript = Self::parse(&text, &store.config().sessions);
        if let Some(excess) = transcript.excess() {
            return Err(Error::new(
                Code::TooLarge,
                format!("{name} has {excess}"),
                "check that it is a transcript; if it is, commit one part at a time",
            ));
        } else if transcript.turns.is_empty() && !text.trim().is_empty() {
            let why = match (transcript.faults.first(), transcript.torn_line) {
                (Some((line, why)), _) => format!(": line {line} {why}"),
                (None, Some(line)) => format!(": line {line} is incomplete"),
                (None, None) => String::new(),
            };
            return Err(Error::new(
                Code::InvalidInput,
                format!("{name} has no turns{why}"),
                "give a Claude Code, Codex or OpenCode transcript, or lines such as {\"role\": \"user\", \"content\": \"…\"}",
            ));
        }
        let reporter = store.reporter();
        for (line, why) in transcript.faults.iter().take(FAULTS_SHOWN) {
            reporter.warn(format!("{name}: line {line} {why}"));
        }
        if let Some(more @ 1..) = transcript.faults.len().checked_sub(FAULTS_SHOWN) {
            reporter.warn(format!("{name}: {more} more lines have faults"));
        }
        if let Some(line) = transcript.torn_line {
            reporter.hint(format!("{name}: line {line} is incomplete, and is left for next time"));
        }
        Ok(transcript)
    }

    pub(crate) fn parse(text: &str, settings: &SessionsConfig) -> Self {
        let mut reader = Reader {
            transcript: Self::default(),
            sources: Vec::new(),
            settings,
            line: 0,
            time: None,
            record_id: None,
            seen: FxHashSet::default(),
            calls: FxHashMap::default(),
            questions: FxHashMap::default(),
            echo: None,
        };
        for (line, record) in records::of(text) {
            reader.line = line;
            match record {
                Ok(record) => reader.record(&record),
                Err(records::Fault::Torn) => reader.transcript.torn_line = Some(line),
                Err(records::Fault::Malformed(why)) => reader.fault(why),
            }
            if reader.transcript.excess().is_some() {
                break;
            }
        }
        reader.finish()
    }

    /// The limit that it is past, if any.
    fn excess(&self) -> Option<String> {
        if self.turns.len() > MAX_TURNS {
            return Some(format!("over {MAX_TURNS} turns"));
        }
        let (line, why) = self.faults.first().filter(|_| self.faults.len() > MAX_FAULTS)?;
        Some(format!("over {MAX_FAULTS} faulty lines: line {line} {why}"))
    }
}

/// The bytes of a file or pipe that the user named, refused if they are over `limit_mb`.
pub fn read_bounded(path: &Path, limit_mb: u64) -> Result<Vec<u8>> {
    let (file, limit) = (File::open(path).at("read", path)?, limit_mb << 20);
    let size = file.metadata().at("read", path)?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.reserve(size as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes).at("read", path)?;
    }
    if size.max(bytes.len() as u64) > limit {
        Err(too_large(path.display(), limit_mb))
    } else {
        Ok(bytes)
    }
}

fn decompress(mut frames: &[u8], name: &str) -> Result<Vec<u8>> {
    let damaged = |why: String| {
        Error::new(
            Code::InvalidInput,
            format!("cannot decompress {name}: {why}"),
            "check it with `zstd --test`",
        )
    };
    let mut bytes = Vec::new();
    while !frames.is_empty() {
        let frame = ruzstd::decoding::StreamingDecoder::new(&mut frames);
        let room = (MAX_TRANSCRIPT_MB << 20) + 1 - bytes.len() as u64;
        let mut frame = frame.map_err(|error| damaged(error.to_string()))?.take(room);
        if frame.read_to_end(&mut bytes).map_err(|error| damaged(error.to_string()))? as u64 == room
        {
            return Err(too_large(name, MAX_TRANSCRIPT_MB));
        }
    }
    Ok(bytes)
}

fn too_large(name: impl std::fmt::Display, limit_mb: u64) -> Error {
    let message = format!("{name} is over {limit_mb} MB");
    Error::new(Code::TooLarge, message, "split it, and give one part at a time")
}

/// Reads ISO 8601, a date in words with or without a time, or seconds or milliseconds since 1970.
/// A time with an offset becomes UTC, so that every copy of a transcript agrees.
pub fn parse_time(text: &str) -> Result<DateTime, date::DateError> {
    let text = text.trim();
    if let Ok(instant) = text.parse() {
        return Ok(TimeZone::UTC.to_datetime(instant));
    } else if let Ok(time) = text.trim_end_matches(['Z', 'z']).parse() {
        return Ok(time);
    }
    if let Ok(number) = text.parse::<f64>() {
        // As seconds, 10^11 is in the year 5138; as milliseconds, in 1973.
        let seconds = if number >= 1e11 { number / 1000.0 } else { number };
        let instant =
            Timestamp::from_second(seconds as i64).map_err(|_| date::DateError::Unreadable)?;
        return Ok(TimeZone::UTC.to_datetime(instant));
    }
    let (clocks, rest): (Vec<&str>, Vec<&str>) =
        text.split_whitespace().partition(|word| word.contains(':'));
    let clock = clocks.first().and_then(|clock| {
        let mut numbers =
            clock.split(|c: char| !c.is_ascii_digit()).map(|digits| digits.parse::<i8>().ok());
        let (hour, minute) = (numbers.next()??, numbers.next()??);
        let says = |half: &str| {
            text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| word == half)
        };
        let hour = if says("pm") {
            hour % 12 + 12
        } else if says("am") {
            hour % 12
        } else {
            hour
        };
        Time::new(hour, minute, numbers.next().flatten().unwrap_or(0), 0).ok()
    });
    let day = date::parse(&rest.join(" ")).or_else(|why| date::parse(text).map_err(|_| why))?;
    Ok(day.to_datetime(clock.unwrap_or(Time::midnight())))
}

/// What the formats share while a transcript is read.
struct Reader<'a> {
    transcript: Transcript,
    /// One for each of the transcript's turns.
    sources: Vec<Source>,
    settings: &'a SessionsConfig,
    /// The line and the time of the current record.
    line: u32,
    time: Option<DateTime>,
    /// What its program calls the current record, if no other has that name.
    record_id: Option<String>,
    /// Hashes of the ids of records that have been read.
    seen: FxHashSet<u64>,
    /// Where each tool call that waits for its result stands in the turns.
    calls: FxHashMap<String, usize>,
    /// What each of them asks, if it asks the user.
    questions: FxHashMap<String, Value>,
    /// The last message that Codex may yet repeat in another kind of record.
    echo: Option<codex::Echo>,
}

/// What a turn is made of.
struct Source {
    /// As the transcript has it.
    text: String,
    /// Whether the turn is still to be given this text, redacted.
    is_message: bool,
    record_id: Option<String>,
    line: u32,
}

impl Source {
    /// Completes `turn`, and returns it with its record and how many secrets it held.
    ///
    /// Its id is best taken from the original, which no later change to redaction alters. But the
    /// id would let a guess at a redacted word be checked, unless a record's id, which no archive
    /// shows, goes into it too.
    fn complete(self, mut turn: Turn) -> (Turn, Record, usize) {
        let mut redacted = 0;
        if self.is_message {
            (turn.text, redacted) = redact(&self.text);
        }
        let id = match &self.record_id {
            Some(record) => TurnId::of([record, turn.role.as_str(), &self.text]),
            None => TurnId::of_turn(&turn, &turn.time.map(|it| it.to_string()).unwrap_or_default()),
        };
        (turn, Record { id, is_unique: self.record_id.is_some(), line: self.line }, redacted)
    }
}

/// Control characters go first, since they could hide a secret and then be dropped.
fn redact(text: &str) -> (String, usize) {
    let text = conversation::printable(text);
    let (clean, count) = secrets::redact(&text);
    (if count == 0 { text } else { clean.into_owned() }, count)
}

impl Reader<'_> {
    fn record(&mut self, record: &Value) {
        (self.time, self.record_id) = (None, None);
        let named = [&record["gitBranch"], &record["payload"]["git"]["branch"], &record["branch"]];
        let branch = named.into_iter().find_map(Value::as_str);
        // A detached checkout is on no branch.
        if let Some(branch) = branch.filter(|it| !["", "HEAD"].contains(it) && it.len() < 256)
            && self.transcript.branch.as_deref() != Some(branch)
        {
            self.transcript.branch = Some(redact(branch).0);
        }
        if let Some(messages) = record["messages"].as_array() {
            self.identify(None, &record["info"]["id"]);
            messages.iter().for_each(|message| self.record(message));
        } else if record["payload"].is_object() {
            codex::read(self, record);
        } else if record["info"].is_object() && record["parts"].is_array() {
            opencode::read(self, record);
        } else if record["message"].is_object() || record["attachment"].is_object() {
            claude::read(self, record);
        } else if !plain::read(self, record) {
            self.transcript.unknown_records += 1;
        }
    }

    /// Notes the first client and id that the transcript names.
    fn identify(&mut self, client: Option<&'static str>, id: &Value) {
        let transcript = &mut self.transcript;
        transcript.client = transcript.client.or(client);
        if transcript.id.is_none() {
            transcript.id = id.as_str().map(SessionId::from_foreign);
        }
    }

    fn set_time(&mut self, value: &Value) {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if !value.is_null() && !text.trim().is_empty() {
            match parse_time(&text) {
                Ok(time) => self.time = Some(time),
                Err(why) => self.fault(format!("is kept without its time, which {why}")),
            }
        }
    }

    fn fault(&mut self, why: String) {
        self.transcript.faults.push((self.line, why));
    }

    /// Whether this is the first time that `id` is met.
    fn is_new(&mut self, id: &str) -> bool {
        self.seen.insert(xxhash_rust::xxh3::xxh3_64(id.as_bytes()))
    }

    fn redact(&mut self, text: &str) -> String {
        let (clean, count) = redact(text);
        self.transcript.redacted += count;
        clean
    }

    /// Adds a message, without what programs wrapped into it.
    fn say(&mut self, role: Role, name: Option<&str>, text: &str) {
        let said = if role == Role::User { envelopes::strip(text) } else { text.into() };
        let name = name.map(|name| self.redact(name));
        if !said.trim().is_empty() {
            self.push(Turn::new(0, role, name.as_deref(), self.time, ""), said.into());
        }
    }

    /// Adds a turn that is made of `text`. One with no text of its own is a message.
    fn push(&mut self, turn: Turn, text: String) {
        let (record_id, line) = (self.record_id.clone(), self.line);
        self.sources.push(Source { text, is_message: turn.text.is_empty(), record_id, line });
        self.transcript.turns.push(turn);
    }

    /// Redacts the messages and gives each turn its id, which is most of the work of reading.
    fn finish(self) -> Transcript {
        let Self { mut transcript, sources, .. } = self;
        let turns = std::mem::take(&mut transcript.turns);
        let complete = |(source, turn): (Source, Turn)| source.complete(turn);
        let size: usize = sources.iter().map(|source| source.text.len()).sum();
        let completed: Vec<_> = match size < MANY_BYTES {
            true => sources.into_iter().zip(turns).map(complete).collect(),
            false => sources.into_par_iter().zip(turns).map(complete).collect(),
        };
        for (turn, record, redacted) in completed.into_iter().filter(|it| !it.0.text.is_empty()) {
            transcript.turns.push(turn);
            transcript.records.push(record);
            transcript.redacted += redacted;
        }
        transcript
    }
}

/// The texts of a message's content: a string, or blocks that have a `text`.
fn texts(content: &Value) -> Vec<&str> {
    match content {
        Value::String(text) => vec![text],
        Value::Array(blocks) => blocks.iter().flat_map(texts).collect(),
        block if block["type"] == "thinking" || block["type"] == "reasoning" => Vec::new(),
        block => block["text"].as_str().into_iter().collect(),
    }
}
