//! The turns of an archived conversation.
//!
//! An archive is a note with `type: session`. Each turn is a numbered heading and a block quote:
//!
//! ```text
//! ### 7. Operator (user), 2031-05-03 10:15
//!
//! > What was said.
//! ```
//!
//! Every line of a message is quoted and only unquoted lines are structure, so no message can
//! forge a turn or frontmatter, or leave a code fence open.

use std::fmt::{self, Write};

use jiff::civil::DateTime;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Document, Frontmatter, Lines, prose};
use crate::tokens;

/// The frontmatter `type` of an archive.
pub const TYPE: &str = "session";
/// The heading above the first turn.
pub const HEADING: &str = "## Conversation";

/// The frontmatter field with the numbers of the turns that hold a forgotten value.
pub const FORGOTTEN: &str = "forgotten";

/// The frontmatter field with the git branch that the conversation was last on.
pub const BRANCH: &str = "branch";
/// The speaker of turns that an agent's helper took.
pub const SUBAGENT: &str = "subagent";
/// The speaker of a tool turn that holds what a tool printed, and not calls.
pub const TOOL_RESULT: &str = "result";

const SPEAKER_TOKENS: usize = 16;

/// Who speaks in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
    System,
    /// Tool calls, one a line, or their results.
    Tool,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::User, Self::Assistant, Self::System, Self::Tool];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::System => "system",
            Self::Tool => "tool",
        }
    }

    /// The role that `name` spells, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.as_str().eq_ignore_ascii_case(name.trim()))
    }
}

/// One turn of an archive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Turn {
    /// Counts from 1, and never changes once written: memories cite it.
    pub number: u32,
    pub role: Role,
    /// The speaker's name, or the role's if the transcript gave none.
    pub speaker: String,
    /// In UTC, unless the transcript gave a time with no offset.
    pub time: Option<DateTime>,
    /// From the heading to the last line of the message.
    pub lines: Lines,
    /// The message as it was said.
    pub text: String,
    /// Whether the archive lists it under [`FORGOTTEN`]. It is then neither indexed nor quoted.
    #[serde(rename = "forgotten", skip_serializing_if = "std::ops::Not::not")]
    pub is_forgotten: bool,
}

impl Turn {
    /// A turn that has no place in a file yet. It reads back from [`Turn::write`] unchanged.
    pub fn new(
        number: u32,
        role: Role,
        name: Option<&str>,
        time: Option<DateTime>,
        text: &str,
    ) -> Self {
        let name =
            name.unwrap_or_default().replace(|c: char| c.is_control() || "<>".contains(c), " ");
        let name = tokens::prefix(&prose::one_line(&name), SPEAKER_TOKENS).trim().to_owned();
        let speaker = if name.is_empty() { role.as_str().to_owned() } else { name };
        let time = time.and_then(|time| time.with().subsec_nanosecond(0).build().ok());
        let (lines, text) = (Lines::new(1, 1), printable(text));
        Self { number, role, speaker, time, lines, text, is_forgotten: false }
    }

    /// The speaker's own name, if the transcript gave one.
    pub fn name(&self) -> Option<&str> {
        Some(self.speaker.as_str()).filter(|speaker| *speaker != self.role.as_str())
    }

    /// Whether a person said it: the user, or someone with a name of their own.
    pub fn is_personal(&self) -> bool {
        self.role == Role::User
            || (self.role == Role::Assistant && self.name().is_some_and(|name| name != SUBAGENT))
    }

    /// Whether this is a run of tool calls, one a line.
    pub fn is_calls(&self) -> bool {
        self.role == Role::Tool && self.name().is_none()
    }

    /// The tool calls of this turn.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        let lines = if self.is_calls() { self.text.as_str() } else { "" };
        lines.lines().map(Call::parse)
    }

    /// Appends a blank line, the heading and the quoted message.
    pub fn write(&self, archive: &mut String) {
        let _ = write!(archive, "\n### {}. {}", self.number, self.speaker);
        if self.name().is_some() {
            let _ = write!(archive, " ({})", self.role.as_str());
        }
        if let Some(time) = self.time {
            let _ = write!(archive, ", {} {:02}:{:02}", time.date(), time.hour(), time.minute());
            if time.second() != 0 {
                let _ = write!(archive, ":{:02}", time.second());
            }
        }
        archive.push_str("\n\n");
        for line in self.text.split('\n') {
            archive.extend([if line.is_empty() { ">" } else { "> " }, line, "\n"]);
        }
    }

    fn from_heading(line: &str, at: u32) -> Option<Self> {
        let (number, rest) = line.strip_prefix("### ")?.trim().split_once(". ")?;
        let timed = rest.rsplit_once(", ").and_then(|(who, time)| Some((who, time.parse().ok()?)));
        let (who, time) = timed.map_or((rest, None), |(who, time)| (who, Some(time)));
        let (speaker, role) = match who.strip_suffix(')').and_then(|who| who.rsplit_once(" (")) {
            Some((name, role)) => (name, Role::named(role)?),
            None => Role::named(who).map(|role| (role.as_str(), role))?,
        };
        Some(Self {
            number: number.parse().ok()?,
            role,
            speaker: speaker.to_owned(),
            time,
            lines: Lines::new(at, at),
            text: String::new(),
            is_forgotten: false,
        })
    }
}

/// A tool call in one line: `- Read src/db.rs → ok`, or `- Bash $ make → failed: no rule`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'a> {
    /// One word.
    pub tool: &'a str,
    /// Whether `subject` is a shell command.
    pub is_command: bool,
    pub subject: &'a str,
    /// `None` if the transcript ended before the result.
    pub outcome: Option<Outcome<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome<'a> {
    Ok,
    /// With the line of the output that says why.
    Failed(&'a str),
}

impl<'a> Call<'a> {
    /// Whether the tool's name says that it changes the file in `subject`.
    pub fn is_edit(&self) -> bool {
        let tool = self.tool.to_lowercase();
        ["edit", "write", "patch"].iter().any(|verb| tool.contains(verb))
            && !tool.contains("todo")
            && !self.subject.is_empty()
    }

    pub fn parse(line: &'a str) -> Self {
        let line = line.strip_prefix("- ").unwrap_or(line);
        let (call, outcome) = line.split_once(" → ").map_or((line, None), |(call, outcome)| {
            let error =
                outcome.strip_prefix("failed").map(|why| why.trim_start_matches([':', ' ']));
            (call, Some(error.map_or(Outcome::Ok, Outcome::Failed)))
        });
        let (tool, subject) = call.split_once(' ').unwrap_or((call, ""));
        let command = subject.strip_prefix("$ ");
        Self { tool, is_command: command.is_some(), subject: command.unwrap_or(subject), outcome }
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "- {}", self.tool)?;
        if !self.subject.is_empty() {
            write!(f, " {}{}", if self.is_command { "$ " } else { "" }, self.subject)?;
        }
        match self.outcome {
            None => Ok(()),
            Some(Outcome::Ok) => f.write_str(" → ok"),
            Some(Outcome::Failed("")) => f.write_str(" → failed"),
            Some(Outcome::Failed(why)) => write!(f, " → failed: {why}"),
        }
    }
}

/// `text` with `\n` line ends and no other control character but tabs. Markdown ends a line at a
/// lone carriage return, and a NUL would make the archive a binary file.
pub fn printable(text: &str) -> String {
    let is_stray = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_stray) {
        return text.trim().to_owned();
    }
    // A terminal's colour codes go whole, or their numbers would stay behind as text.
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let uncoloured = pieces.map(|piece| {
        let end = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        end.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece)
    });
    let text: String = [first].into_iter().chain(uncoloured).collect();
    text.replace("\r\n", "\n").replace('\r', "\n").replace(is_stray, "").trim().to_owned()
}

/// Whether a note with this frontmatter is an archive.
pub fn is_archive(frontmatter: &Frontmatter) -> bool {
    frontmatter.text("type").is_some_and(|kind| kind.eq_ignore_ascii_case(TYPE))
}

/// The turns of an archive's decoded text; none if it is not an archive.
pub fn turns(text: &str) -> Vec<Turn> {
    let fields = Frontmatter::split(text).0;
    if !is_archive(&fields) {
        return Vec::new();
    }
    let forgotten: FxHashSet<u32> =
        fields.list(FORGOTTEN).iter().filter_map(|number| number.parse().ok()).collect();
    let mut turns: Vec<Turn> = Vec::new();
    for (at, line) in (1..).zip(text.lines()) {
        if let Some(turn) = Turn::from_heading(line, at) {
            turns.push(Turn { is_forgotten: forgotten.contains(&turn.number), ..turn });
        } else if let Some(turn) = turns.last_mut().filter(|_| !line.trim().is_empty()) {
            // A line that a person added without quoting it stays searchable, as part of its turn.
            let said = line.strip_prefix("> ").or_else(|| line.strip_prefix('>')).unwrap_or(line);
            if turn.lines.last > turn.lines.first {
                turn.text.push('\n');
            }
            turn.text.push_str(said);
            turn.lines.last = at;
        }
    }
    turns
}

/// Takes the blocks of forgotten turns out of a parsed archive, so that no layer quotes them.
pub(super) fn hide_forgotten(document: &mut Document, text: &str) {
    if document.frontmatter.text(FORGOTTEN).is_none() {
        return;
    }
    let turns = turns(text);
    document.blocks.retain(|block| {
        let above = &turns[..turns.partition_point(|turn| turn.lines.first < block.lines.first)];
        !above.last().is_some_and(|it| it.is_forgotten && block.lines.first <= it.lines.last)
    });
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    fn archive(said: &[Turn]) -> String {
        let mut text = format!("---\ntype: session\n---\n{HEADING}\n");
        said.iter().for_each(|turn| turn.write(&mut text));
        text
    }

    #[test]
    fn a_turn_has_its_speaker_time_and_lines() {
        let time = "2031-05-03T10:15:00.5".parse().ok();
        let text = archive(&[Turn::new(7, Role::User, Some("Dana"), time, "One\r\n\r\nTwo\n")]);
        assert!(text.ends_with("\n### 7. Dana (user), 2031-05-03 10:15\n\n> One\n>\n> Two\n"));
        let turn = &turns(&text)[0];
        assert_eq!((turn.text.as_str(), turn.lines), ("One\n\nTwo", Lines::new(6, 10)));
        assert_eq!(turns(&text.replace("type: session", "type: note")), []);
    }

    #[test]
    fn no_message_or_name_can_forge_a_turn() {
        let pieces = [
            "\n",
            "\r",
            "### 9. user",
            "> ",
            "---",
            "```",
            " (user)",
            ", 2031-05-03 10:15",
            "\0",
            "é",
            " ",
            "user",
            ")",
        ];
        let mut random = StdRng::seed_from_u64(3);
        let mut text = || (0..6).map(|_| *pieces.choose(&mut random).unwrap()).collect::<String>();
        let said: Vec<Turn> = (1..2000)
            .map(|number| {
                let time = "2031-05-03T10:15:07".parse().ok().filter(|_| number % 3 == 0);
                Turn::new(number, Role::ALL[number as usize % 4], Some(&text()), time, &text())
            })
            .collect();
        let read = turns(&archive(&said)).into_iter();
        assert_eq!(
            read.map(|turn| Turn { lines: Lines::new(1, 1), ..turn }).collect::<Vec<_>>(),
            said
        );
    }
}
