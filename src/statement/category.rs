//! The kinds of memory.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// A kind of memory. The first four are about a user, and the rest are what agents learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Category {
    /// Who the user is.
    Profile,
    /// How they want things done.
    Preferences,
    /// People, projects and systems.
    Entities,
    /// What happened or was decided.
    Events,
    /// A problem and its solution.
    Cases,
    /// A way of working that can be used again.
    Patterns,
    /// How a tool behaves.
    Tools,
    /// How to carry out a task.
    Skills,
    /// A lesson from a task.
    Experiences,
    /// The steps that a task took.
    Trajectories,
}

use Category::*;

impl Category {
    #[doc(hidden)]
    pub const ALL: [Self; 10] = [
        Profile,
        Preferences,
        Entities,
        Events,
        Cases,
        Patterns,
        Tools,
        Skills,
        Experiences,
        Trajectories,
    ];

    /// Its name, which is that of its folder.
    pub fn as_str(self) -> &'static str {
        match self {
            Profile => "profile",
            Preferences => "preferences",
            Entities => "entities",
            Events => "events",
            Cases => "cases",
            Patterns => "patterns",
            Tools => "tools",
            Skills => "skills",
            Experiences => "experiences",
            Trajectories => "trajectories",
        }
    }

    /// Whether extraction may change one. The others record what happened, which does not change.
    #[doc(hidden)]
    pub fn is_revisable(self) -> bool {
        !matches!(self, Events | Cases | Patterns | Trajectories)
    }

    /// Whether it is the user's own, and belongs at the start of every conversation.
    #[doc(hidden)]
    pub fn is_personal(self) -> bool {
        matches!(self, Profile | Preferences)
    }

    /// How much one matters unless it says otherwise: most, what applies to every conversation.
    #[doc(hidden)]
    pub fn usual_importance(self) -> f64 {
        if self.is_personal() { 0.7 } else { 0.5 }
    }
}

/// Reads a name in any case, singular or plural.
impl FromStr for Category {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(exact) = Self::ALL.into_iter().find(|category| category.as_str() == text) {
            return Ok(exact);
        }
        let singular = |name: &str| name.replace("ies", "y").trim_end_matches('s').to_owned();
        let wanted = singular(&text.trim().to_lowercase());
        Self::ALL.into_iter().find(|category| singular(category.as_str()) == wanted).ok_or_else(
            || {
                format!(
                    "{text:?} is not a category; choose from {}",
                    Self::ALL.map(Self::as_str).join(", ")
                )
            },
        )
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Category {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
