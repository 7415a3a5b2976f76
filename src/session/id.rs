//! The name of a conversation.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::error::Error;
use crate::hash::short_hash;

const LONGEST: usize = 100;

/// A conversation's id, which is also its archive's file name. It cannot leave its folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct SessionId(String);

impl SessionId {
    /// The id for one that another program chose: itself if it is safe, or else what is safe of it
    /// and a hash that keeps it apart from others.
    pub fn from_foreign(id: &str) -> Self {
        let clean = crate::secrets::redact(id).0;
        clean.parse().unwrap_or_else(|_| {
            let words =
                clean.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let start: String = words.flat_map(|word| word.chars().chain(['-'])).take(40).collect();
            Self(start + &short_hash(id, 8))
        })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn file_name(&self) -> String {
        format!("{}.md", self.0)
    }
}

impl FromStr for SessionId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_safe = text.len() <= LONGEST
            && text.starts_with(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        is_safe.then(|| Self(text.to_owned())).ok_or_else(|| {
            Error::usage(
                format!("{text:?} cannot be a session's id"),
                format!(
                    "use up to {LONGEST} letters, digits and . _ -, starting with a letter or digit"
                ),
            )
        })
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_ids_become_safe_and_stay_apart() {
        assert_eq!(SessionId::from_foreign("ses_01-a").as_str(), "ses_01-a");
        let ids =
            ["../../x", "..\\..\\x", "/x", ".x", "", &"x".repeat(500)].map(SessionId::from_foreign);
        assert!(ids.iter().all(|id| id.as_str().parse::<SessionId>().is_ok()), "{ids:?}");
        assert_eq!(std::collections::BTreeSet::from(ids.clone()).len(), ids.len());
    }
}
