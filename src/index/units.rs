//! What is indexed and embedded of one note: a head that stands for all of it, and its passages.
//!
//! The text that is embedded never depends on the note's path, so a rename keeps its vectors.

use jiff::civil::{Date, DateTime};

use super::UnitFlags;
use super::vectors::Key;
use crate::layers;
use crate::markdown::conversation::{self, Role, Turn};
use crate::markdown::frontmatter::Value;
use crate::markdown::shape::{Kind, Shape, Span};
use crate::markdown::{Document, Frontmatter, Lines, date, passages, prose};
use crate::store::files::Note;
use crate::store::layout::Area;
use crate::terms::Wording;
use crate::tokens;

/// Frontmatter fields that name a note.
const NAME_KEYS: [&str; 3] = ["aliases", "alias", "name"];
/// Values of `status` that mark a note as no longer holding.
const OUTDATED: [&str; 6] =
    ["superseded", "deprecated", "obsolete", "outdated", "archived", "rejected"];

/// A person's turn up to this size is quoted whole. Longer ones are mostly pasted.
pub const SHORT_TURN_TOKENS: usize = 175;

/// A passage of a note, or a turn of a conversation, or a part of a long turn.
#[derive(Clone, Debug)]
pub struct Passage {
    pub lines: Lines,
    /// Plain text.
    pub text: String,
    /// The nearest heading.
    pub heading: Option<String>,
    /// Words that hold for it without being in it: the headings above it, or a turn's date.
    pub context: Vec<String>,
    /// The headings that stand within its lines.
    pub opens: Vec<String>,
    pub speaker: Option<String>,
    /// Its place among the conversation's turns.
    pub turn: Option<usize>,
    /// A turn's day. One with no time of its own has that of the turn before, or the archive's.
    pub date: Option<Date>,
    /// Where it is in its turn's text.
    pub span: Span,
}

#[derive(Debug)]
pub struct Units {
    pub passages: Vec<Passage>,
    pub(super) names: Vec<String>,
    pub(super) meta: Vec<String>,
    pub(super) flags: UnitFlags,
    turns: Vec<Turn>,
    /// The day that the note gives itself.
    date: Option<Date>,
    title: Option<String>,
    /// What is embedded for the head, unless its only passage serves.
    overview: Option<String>,
}

impl Units {
    pub fn of(note: &Note) -> Self {
        let frontmatter = &note.document.frontmatter;
        let (passages, turns) = Self::passages(note);
        let description = layers::note::description(note);
        let title = note.document.title();
        let overview = if turns.is_empty() {
            (passages.len() != 1 || description.is_some())
                .then(|| layers::note::for_embedding(note))
        } else {
            let opening = passages.iter().take(20).map(|passage| tokens::prefix(&passage.text, 30));
            Some(description.as_deref().into_iter().chain(opening).collect::<Vec<_>>().join("\n"))
        };

        // A conversation is titled by its opening words, which say little of its other turns.
        let mut names: Vec<String> = title.iter().filter(|_| turns.is_empty()).cloned().collect();
        names.extend(NAME_KEYS.iter().flat_map(|key| frontmatter.list(key)).map(str::to_owned));
        // A file name that repeats the title would count it twice.

        if !names.iter().any(|name| prose::same_name(name, note.address.stem())) {
            names.push(note.address.stem().to_owned());
        }
        let fields = frontmatter
            .fields
            .iter()
            .filter(|(key, _)| *key != "title" && !NAME_KEYS.contains(&key.as_str()));
        let values = fields.flat_map(|(_, value)| match value {
            Value::Text(text) => std::slice::from_ref(text),
            Value::List(items) => items,
        });
        let folder = note.address.parent().unwrap_or_default();
        let mut meta: Vec<String> =
            values.cloned().chain(folder.parts().map(str::to_owned)).collect();
        if !turns.is_empty() {
            meta.extend(names.drain(..).chain(title.clone()));
        }

        let is_outdated = frontmatter.text("status").is_some_and(|status| {
            OUTDATED.iter().any(|word| status.to_lowercase().starts_with(word))
        }) || frontmatter
            .text("deprecated")
            .is_some_and(|flag| ["true", "yes"].contains(&flag.to_lowercase().as_str()))
            || ["superseded_by", "superseded-by"].iter().any(|key| frontmatter.text(key).is_some());
        let is_memory = matches!(
            Area::of(&note.address),
            Some(Area::UserMemories { .. } | Area::AgentMemories { .. })
        );
        let flags = UnitFlags::default()
            .with(UnitFlags::INACTIVE, is_memory && is_inactive(frontmatter))
            .with(UnitFlags::OWNED, Area::of(&note.address).is_some())
            .with(UnitFlags::CONVERSATION, !turns.is_empty())
            .with(UnitFlags::OUTDATED, is_outdated);
        let is_preference = matches!(
            Area::of(&note.address),
            Some(Area::UserMemories { category: Some("preferences" | "profile"), .. })
        );
        let flags = flags.with(UnitFlags::PREFERS, is_preference);
        let date = date::of_note(frontmatter, note.address.name()).ok().flatten();
        Self { passages, names, meta, flags, turns, date, title, overview }
    }

    /// The passage that is this `part`, with its turn, if it is of a conversation.
    fn turn_of(&self, part: usize) -> Option<(&Passage, &Turn)> {
        let passage = self.passages.get(part.checked_sub(1)?)?;
        Some((passage, &self.turns[passage.turn?]))
    }

    pub(super) fn flags_of(&self, part: usize) -> UnitFlags {
        let Some((passage, turn)) = self.turn_of(part) else { return self.flags };
        let is_user = turn.is_personal();
        let prefers = is_user
            && turn.text.len() <= SHORT_TURN_TOKENS * 4
            && Wording::of(&turn.text).states_preference(turn.text.contains('?'));
        (self.flags.with(UnitFlags::ASKS, passage.text.contains(['?', '？'])))
            .with(UnitFlags::USER, is_user)
            .with(UnitFlags::TOOL, turn.role == Role::Tool)
            .with(UnitFlags::CONTINUES, passage.span.start > 0)
            .with(UnitFlags::PREFERS, prefers)
    }

    /// When a part was said or written. A day alone counts as its noon, which is that day in most
    /// time zones.
    pub(super) fn time_of(&self, part: usize) -> Option<DateTime> {
        let (time, day) = match self.turn_of(part) {
            Some((passage, turn)) => (turn.time, passage.date),
            None => (None, self.date),
        };
        time.or(day.map(|day| day.at(12, 0, 0, 0)))
    }

    /// By part, the sentences that get vectors of their own, as spans of [`Self::embedded`]: the
    /// prose of what was said, where a passage has more than one.
    pub(super) fn sentences(&self, parts: &[usize]) -> Vec<Vec<Span>> {
        let mut shaped: Option<(Option<usize>, Shape)> = None;
        let mut of_part = |part: usize| {
            let (passage, turn) = self.turn_of(part).filter(|(_, turn)| turn.role != Role::Tool)?;
            shaped.take_if(|(turn, _)| *turn != passage.turn);
            let (_, shape) =
                shaped.get_or_insert_with(|| (passage.turn, Shape::of_message(&turn.text)));
            let mut all =
                Some(shape.sentences(&turn.text, &passage.span)).filter(|it| it.len() > 1)?;
            all.retain(|it| {
                matches!(shape.nodes[it.node].kind, Kind::Prose | Kind::Item)
                    && it.span.end <= passage.span.end
            });
            let start = passage.span.start;
            Some(all.iter().map(|it| it.span.start - start..it.span.end - start).collect())
        };
        parts.iter().map(|&part| of_part(part).unwrap_or_default()).collect()
    }

    /// A note's passages, and its turns if it is a conversation.
    pub fn passages(note: &Note) -> (Vec<Passage>, Vec<Turn>) {
        let is_archive = conversation::is_archive(&note.document.frontmatter);
        let turns = if is_archive { conversation::turns(&note.text) } else { Vec::new() };
        (if turns.is_empty() { of_note(&note.document) } else { of_turns(note, &turns) }, turns)
    }

    /// The text to embed for the head, which is part 0, or for a passage.
    pub(super) fn embedded(&self, part: usize) -> String {
        match (part, &self.overview) {
            (0, Some(overview)) => overview.clone(),
            _ => {
                let passage = &self.passages[part.saturating_sub(1)];
                match passage.turn {
                    // Without the speaker, whose name would outweigh what was said.
                    Some(_) => passage.text.clone(),
                    None => format!(
                        "{}\n{}",
                        self.title
                            .iter()
                            .chain(passage.context.last())
                            .cloned()
                            .collect::<Vec<_>>()
                            .join(": "),
                        passage.text
                    ),
                }
            }
        }
    }

    /// The key of each part's vector.
    pub(super) fn keys(&self) -> Vec<Key> {
        (0..=self.passages.len()).map(|part| Key::of(&self.embedded(part))).collect()
    }
}

/// Whether a person has marked a memory as superseded or pending.
pub fn is_inactive(memory: &Frontmatter) -> bool {
    let status = memory.text("status").unwrap_or_default();
    ["superseded", "pending"].iter().any(|word| status.eq_ignore_ascii_case(word))
}

fn of_note(document: &Document) -> Vec<Passage> {
    let mut previous: Vec<String> = Vec::new();
    let passage = |passage: passages::Passage| {
        let shared = passage.trail.iter().zip(&previous).take_while(|(a, b)| a == b).count();
        previous.clone_from(&passage.trail);
        Passage {
            lines: passage.lines,
            heading: passage.heading().map(str::to_owned),
            opens: passage.trail[shared..].to_vec(),
            context: passage.trail,
            text: passage.text,
            speaker: None,
            turn: None,
            date: None,
            span: 0..0,
        }
    };
    passages::cut(document).into_iter().map(passage).collect()
}

fn of_turns(note: &Note, turns: &[Turn]) -> Vec<Passage> {
    let mut day = date::of_note(&note.document.frontmatter, "").ok().flatten();
    let (mut all, mut spelled) = (Vec::new(), None);
    for (at, turn) in turns.iter().enumerate() {
        day = turn.time.map(|time| time.date()).or(day);
        if turn.is_forgotten {
            continue;
        }
        let (in_figures, in_words) = match day {
            Some(day) => {
                spelled.take_if(|(known, _)| *known != day);
                let spell = || {
                    (
                        day,
                        (
                            format!(", {day}"),
                            vec![day.strftime("%A %-d %B %Y, %Y-%m-%d").to_string()],
                        ),
                    )
                };
                spelled.get_or_insert_with(spell).1.clone()
            }
            None => Default::default(),
        };
        let pieces = passages::of_message(&turn.text);
        // The message ends on the turn's last line, a line of text for each of the file's.
        let above = turn.lines.last.saturating_sub(turn.text.lines().count() as u32);
        all.extend(pieces.into_iter().enumerate().map(|(piece, (lines, span))| Passage {
            lines: Lines::new(
                if piece == 0 { turn.lines.first } else { above + lines.first },
                above + lines.last,
            ),
            text: turn.text[span.clone()].to_owned(),
            span,
            heading: Some([turn.speaker.as_str(), &in_figures].concat()),
            context: in_words.clone(),
            opens: Vec::new(),
            speaker: turn.name().map(str::to_owned),
            turn: Some(at),
            date: day,
        }));
    }
    all
}
