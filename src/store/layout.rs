//! What a place in the store means: resources, memories, sessions, skills and whose they are.
//!
//! Every rule counts from the root, so `docs/user/x/memories/` is an ordinary folder.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Store;
use crate::error::Error;
use crate::uri::Address;

/// The file that makes its folder a skill.
pub const SKILL_FILE: &str = "SKILL.md";

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Type {
    /// Knowledge that people add.
    Resource,
    /// A memory or an archived conversation.
    Memory,
    /// Anything in a folder with a `SKILL.md`.
    Skill,
}

/// The name of a user or an agent. It is safe as a folder name on every platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(String);

impl Id {
    /// Makes an id from a login or the name part of an email address.
    pub fn from_name(name: &str) -> Option<Self> {
        let safe: String =
            name.to_lowercase().chars().map(|c| if is_id_char(c) { c } else { '-' }).collect();
        safe.trim_matches(['.', '-']).parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_id_char(c: char) -> bool {
    c.is_alphanumeric() || "._-@+".contains(c)
}

impl Default for Id {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let reserved = ["memories", "sessions", "skills"].contains(&text);
        if (1..=64).contains(&text.len())
            && text.chars().all(is_id_char)
            && !text.starts_with('.')
            && !reserved
        {
            return Ok(Self(text.to_owned()));
        }
        Err(Error::usage(
            format!(
                "{text:?} cannot be an id: use up to 64 letters, digits and . _ - @ +, not starting with a dot"
            ),
            "choose another id; memories, sessions and skills are reserved",
        ))
    }
}

impl TryFrom<String> for Id {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A memory or session folder, or something in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area<'a> {
    /// Under `user/ID/memories/`, with the next name on the path if there is one.
    UserMemories { user: &'a str, category: Option<&'a str> },
    /// Under `agent/memories/` or `agent/ID/memories/`.
    AgentMemories { agent: Option<&'a str>, category: Option<&'a str> },
    /// Under `user/ID/sessions/`.
    Sessions { user: &'a str },
}

impl<'a> Area<'a> {
    pub fn of(address: &'a Address) -> Option<Self> {
        let mut parts = address.parts();
        match [parts.next()?, parts.next()?, parts.next().unwrap_or_default()] {
            ["user", user, "memories"] => Some(Self::UserMemories { user, category: parts.next() }),
            ["user", user, "sessions"] => Some(Self::Sessions { user }),
            ["agent", "memories", category] => Some(Self::AgentMemories {
                agent: None,
                category: Some(category).filter(|name| !name.is_empty()),
            }),
            ["agent", agent, "memories"] if agent != "skills" => {
                Some(Self::AgentMemories { agent: Some(agent), category: parts.next() })
            }
            _ => None,
        }
    }
}

impl Store {
    /// `user/ID` of the current user.
    #[doc(hidden)]
    pub fn user_folder(&self) -> Address {
        Address::root().join("user").join(self.user().as_str())
    }

    /// `agent`, or `agent/ID` when an agent is named.
    #[doc(hidden)]
    pub fn agent_folder(&self) -> Address {
        let team = Address::root().join("agent");
        self.env.agent.as_ref().map_or(team.clone(), |agent| team.join(agent.as_str()))
    }

    /// The type of the file or folder at `address`.
    #[doc(hidden)]
    pub fn type_of(&self, address: &Address) -> Type {
        let mut folders = address.and_ancestors();
        if Area::of(address).is_some() {
            Type::Memory
        } else if folders.any(|folder| self.path(&folder).join(SKILL_FILE).is_file()) {
            Type::Skill
        } else {
            Type::Resource
        }
    }

    /// The folder that a scope must name for `address` to be searched, if there is one: a
    /// teammate's profile, preferences and sessions, and another agent's memories, are theirs.
    pub(crate) fn other_owner(&self, address: &Address) -> Option<Address> {
        let (top, owner) = match Area::of(address)? {
            Area::UserMemories {
                user,
                category: Some("profile" | "profile.md" | "preferences"),
            }
            | Area::Sessions { user } => {
                ("user", Some(user).filter(|user| *user != self.user().as_str())?)
            }
            Area::AgentMemories { agent: Some(agent), .. }
                if self.env.agent.as_ref().map(Id::as_str) != Some(agent) =>
            {
                ("agent", agent)
            }
            _ => return None,
        };
        Some(Address::root().join(top).join(owner))
    }
}
