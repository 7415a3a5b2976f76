//! An archive's file.
//!
//! Turns are only ever appended, so their numbers hold. Above them, viking rewrites a field that
//! describes the conversation only while it still says what viking wrote, and the summary only
//! between its markers. Every other byte stays as it is.

use jiff::civil::Date;

use super::SessionId;
use super::summary::Summary;
use crate::error::{Code, Error, Result};
use crate::layers::sidecar::{BEGIN, END};
use crate::markdown::conversation::{self, BRANCH, FORGOTTEN, Role, Turn};
use crate::markdown::entries::Entries;
use crate::markdown::fields::Fields;
use crate::markdown::raw::{RawText, Splice};
use crate::markdown::{self, Frontmatter, date};
use crate::store::Store;
use crate::store::marks::session_id;
use crate::uri::Address;

/// The field that counts the entries of the turn log which this archive has had.
pub(super) const CAPTURED: &str = "captured";

/// What an archive says of itself that its turns do not.
pub struct Label<'a> {
    pub id: &'a SessionId,
    pub date: Date,
    pub client: Option<&'a str>,
    pub project: Option<&'a str>,
    pub branch: Option<&'a str>,
    pub captured: usize,
}

/// An archive, or an open conversation, as it was read.
#[derive(Debug)]
pub struct Archive {
    pub address: Address,
    pub bytes: Vec<u8>,
    pub fields: Frontmatter,
    pub turns: Vec<Turn>,
    pub(super) captured: usize,
    /// The day of the last turn that it was given.
    pub(super) last_day: Option<Date>,
}

impl Archive {
    /// `None` if there is no such file.
    pub fn read(store: &Store, address: &Address) -> Result<Option<Self>> {
        let Some(bytes) = store.read_existing(address)? else { return Ok(None) };
        Self::parse(address.clone(), bytes).map(Some).ok_or_else(|| {
            Error::new(
                Code::Conflict,
                format!("{} is not an archived conversation", store.show(address)),
                "restore its `type: session` line, or choose another --id or --to",
            )
        })
    }

    pub(super) fn parse(address: Address, bytes: Vec<u8>) -> Option<Self> {
        let text = markdown::decode(&bytes);
        let fields = Some(Frontmatter::split(&text).0).filter(conversation::is_archive)?;
        let captured = count(&fields, CAPTURED);
        let last_day = fields.text("updated").and_then(|day| date::parse(day).ok());
        Some(Self { address, bytes, turns: conversation::turns(&text), fields, captured, last_day })
    }

    /// Its id as it is written.
    pub fn name(&self) -> &str {
        session_id(&self.address, &self.fields)
    }

    pub fn date(&self) -> Option<Date> {
        date::of_note(&self.fields, "").ok().flatten()
    }

    /// The highest number that a turn has had. If the last were removed, `turns` still counts them.
    pub(super) fn last_number(&self) -> u32 {
        /// A count further off than this is a mistake.
        const MOST_REMOVED: u32 = 10_000;
        let highest = self.turns.iter().map(|turn| turn.number).max().unwrap_or(0);
        let counted = u32::try_from(count(&self.fields, "turns")).unwrap_or(0);
        if counted.abs_diff(highest) > MOST_REMOVED { highest } else { counted.max(highest) }
    }

    /// The file with those of `turns` that come after its own.
    pub(super) fn extended(&self, label: &Label, turns: &[Turn]) -> Vec<u8> {
        let file = RawText::new(self.bytes.clone());
        let mut splices = self.refresh(&file, turns, |_| false);
        if let Some(entries) = Entries::of(file.text()) {
            for (key, count) in [("turns", turns.len()), (CAPTURED, label.captured)] {
                splices.push(entries.set(&file, key, entries.fields().bare(key, Some(count))));
            }
            if label.branch.is_some_and(|branch| self.fields.text(BRANCH) != Some(branch)) {
                splices.push(entries.set(
                    &file,
                    BRANCH,
                    entries.fields().text(BRANCH, label.branch),
                ));
            }
        }
        let mut added = String::new();
        turns[self.turns.len()..].iter().for_each(|turn| turn.write(&mut added));
        splices.push(file.insertion(file.text().len(), &added));
        file.splice(splices)
    }

    /// The file with the turns of these `numbers` listed as forgotten, and no longer quoted above.
    /// A title or description is replaced if it `gives_away` the value, whoever wrote it.
    pub fn with_forgotten(&self, numbers: &[u32], gives_away: impl Fn(&str) -> bool) -> Vec<u8> {
        let mut turns = self.turns.clone();
        turns.iter_mut().for_each(|turn| turn.is_forgotten |= numbers.contains(&turn.number));
        let file = RawText::new(self.bytes.clone());
        file.splice(self.refresh(&file, &turns, gives_away))
    }

    /// The splices that make what is above the turns describe `turns`.
    fn refresh(
        &self,
        file: &RawText,
        turns: &[Turn],
        must_go: impl Fn(&str) -> bool,
    ) -> Vec<Splice> {
        let (text, summary, mut splices) = (file.text(), Summary::of(turns), Vec::new());
        if let Some(entries) = Entries::of(text) {
            let day = self.date().unwrap_or_default();
            let before = derived(&entries.fields(), &Summary::of(&self.turns), &self.turns, day);
            let after = derived(&entries.fields(), &summary, turns, day);
            for ((key, stale), (_, fresh)) in before.iter().zip(&after) {
                let entry = entries.all.iter().find(|entry| entry.key.as_deref() == Some(key));
                let is_vikings =
                    entry.is_some_and(|it| text[it.span.clone()].trim() == stale.lines().trim());
                if is_vikings || self.fields.text(key).is_some_and(&must_go) {
                    splices.push(entries.set(file, key, fresh));
                }
            }
            let listed = forgotten(entries.fields(), turns);
            if listed.lines() != forgotten(entries.fields(), &self.turns).lines() {
                splices.push(entries.set(file, FORGOTTEN, &listed));
            }
        }
        let first_turn = self.turns.first().map_or(usize::MAX, |turn| turn.lines.first as usize);
        let mut above = text.split_inclusive('\n').take(first_turn).scan(0, |at, line| {
            *at += line.len();
            Some((*at - line.len()..*at, line.trim_end()))
        });
        let mut marker = |wanted| above.find(|(_, line)| *line == wanted).map(|(span, _)| span);
        if let Some((begin, end)) = marker(BEGIN).zip(marker(END)) {
            splices.push((begin.end..end.start, file.insertion(begin.end, &summary.points).1));
        }
        splices
    }
}

pub(super) fn count(fields: &Frontmatter, key: &str) -> usize {
    fields.text(key).and_then(|count| count.parse().ok()).unwrap_or(0)
}

/// A new archive.
pub fn create(label: &Label, turns: &[Turn]) -> Vec<u8> {
    let summary = Summary::of(turns);
    let [title, description, updated, speakers] =
        derived(&Fields::default(), &summary, turns, label.date).map(|(_, field)| field);
    let mut head = Fields::default();
    head.bare("type", Some(conversation::TYPE))
        .text("id", Some(label.id.as_str()))
        .verbatim(title.lines())
        .verbatim(description.lines())
        .bare("date", Some(label.date))
        .verbatim(updated.lines())
        .verbatim(speakers.lines())
        .bare("turns", Some(turns.len()))
        .text("client", label.client)
        .text("project", label.project)
        .text(BRANCH, label.branch)
        .bare(CAPTURED, Some(label.captured));
    let (head, points) = (forgotten(head, turns).finish(), summary.points);
    let mut text =
        format!("{head}\n## Summary\n\n{BEGIN}\n{points}{END}\n\n{}\n", conversation::HEADING);
    turns.iter().for_each(|turn| turn.write(&mut text));
    text.into_bytes()
}

/// The fields that describe `turns`, each in a copy of the `empty` block.
fn derived(
    empty: &Fields,
    summary: &Summary,
    turns: &[Turn],
    day: Date,
) -> [(&'static str, Fields); 4] {
    let last = turns.iter().filter_map(|turn| turn.time).max().map_or(day, |time| time.date());
    let nobody = [Role::Tool.as_str().to_owned()];
    let speakers = if summary.speakers.is_empty() { &nobody[..] } else { &summary.speakers };
    [
        ("title", empty.clone().text("title", Some(&summary.title)).clone()),
        ("description", empty.clone().text("description", Some(&summary.description)).clone()),
        ("updated", empty.clone().bare("updated", Some(last)).clone()),
        ("speakers", empty.clone().list("speakers", speakers).clone()),
    ]
}

/// `fields` with the list of forgotten turns, if there are any.
fn forgotten(mut fields: Fields, turns: &[Turn]) -> Fields {
    let listed = turns.iter().filter(|turn| turn.is_forgotten).map(|turn| turn.number.to_string());
    let listed = listed.collect::<Vec<_>>().join(", ");
    fields.bare(FORGOTTEN, (!listed.is_empty()).then(|| format!("[{listed}]")));
    fields
}

/// An archive that the index would skip is refused, since it could be neither searched nor added to.
pub(super) fn check_size(store: &Store, id: &SessionId, bytes: usize) -> Result<()> {
    let limits = &store.config().index;
    if bytes as u64 <= limits.max_file_bytes() {
        return Ok(());
    }
    let (size, limit) = (bytes.div_ceil(1 << 20), limits.max_file_mb);
    Err(Error::new(
        Code::TooLarge,
        format!("the archive of {id} would be {size} MB, and index.max_file_mb is {limit}"),
        "raise index.max_file_mb in viking.toml, or commit the transcript in parts with their own --id",
    ))
}
