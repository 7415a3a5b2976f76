//! What `viking.toml` asks of a store's notes: the level of each of `doctor`'s rules, and the
//! fields and sections of each type of note.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::de::value;
use serde::{Deserialize, Serialize};

use super::config::Globs;
use crate::uri::Address;

/// Something that `doctor` checks. The names are part of the command line's contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    BrokenLink,
    InvalidFrontmatter,
    ConflictMarker,
    Secret,
    InvalidMemory,
    InvalidSkill,
    InvalidRelation,
    TypeSchema,
    BrokenAnchor,
    StaleSidecar,
    OrphanSidecar,
    DuplicateMemory,
    StaleMemory,
    CaseCollision,
    Oversized,
    Unreadable,
    InvalidDate,
    Installation,
    OrphanNote,
    MissingDescription,
    LinkWithoutContext,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    #[serde(alias = "warn")]
    Warning,
    Off,
}

impl Rule {
    pub fn default_level(self) -> Level {
        use Rule::*;
        match self {
            BrokenLink | InvalidFrontmatter | ConflictMarker | Secret | InvalidMemory
            | InvalidSkill | InvalidRelation | TypeSchema => Level::Error,
            BrokenAnchor | StaleSidecar | OrphanSidecar | DuplicateMemory | StaleMemory
            | CaseCollision | Oversized | Unreadable | InvalidDate | Installation => Level::Warning,
            OrphanNote | MissingDescription | LinkWithoutContext => Level::Off,
        }
    }
}

impl FromStr for Rule {
    type Err = value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(value::StrDeserializer::new(name))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DoctorConfig {
    /// Paths where nothing is reported. Links may still lead there.
    exclude: Globs,
    rules: BTreeMap<Rule, Level>,
    overrides: Vec<Override>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    paths: Globs,
    rules: BTreeMap<Rule, Level>,
}

impl DoctorConfig {
    /// The level of `rule` in the store as a whole.
    pub fn level(&self, rule: Rule) -> Level {
        self.rules.get(&rule).copied().unwrap_or(rule.default_level())
    }

    /// The exception for `rule` at `address`, if there is one. The last override wins.
    pub fn exception(&self, rule: Rule, address: &Address) -> Option<Level> {
        if self.exclude.matches(address) {
            return Some(Level::Off);
        }
        let mut overrides = self.overrides.iter().rev();
        overrides.find_map(|local| {
            local.rules.get(&rule).filter(|_| local.paths.matches(address)).copied()
        })
    }

    /// Whether an override turns `rule` on somewhere.
    pub fn turns_on(&self, rule: Rule) -> bool {
        self.overrides
            .iter()
            .any(|local| local.rules.get(&rule).is_some_and(|level| *level != Level::Off))
    }
}

/// A `[types.NAME]` table. It governs the notes with `type: NAME`, and untyped ones in `paths`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NoteType {
    pub paths: Globs,
    /// Frontmatter fields that must have a value.
    pub fields: Vec<String>,
    /// Headings that must be there, at any level.
    pub sections: Vec<String>,
    /// The values that `status` may have; `new` starts with the first. Empty allows any.
    pub status: Vec<String>,
    /// Where `new` puts a note.
    pub folder: Option<Address>,
    /// The note that `new` starts from.
    pub template: Option<Address>,
}
