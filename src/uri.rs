//! Addresses inside a store.
//!
//! An [`Address`] is a normalised path under the root: forward slashes, no `.` or `..`, and names
//! exactly as they are on disk. It cannot name anything outside the store.

use std::fmt;
use std::path::Path;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::error::{Code, Error, Result};

/// What every URI starts with.
pub const SCHEME: &str = "viking://";

/// A file or folder of a store, relative to its root. The root itself is the empty address.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    /// The root of the store.
    pub fn root() -> Self {
        Self::default()
    }

    /// Reads a path from the root, with or without `viking://`.
    pub fn parse(text: &str) -> Result<Self> {
        Self::root().resolve(strip_scheme(text).unwrap_or(text))
    }

    /// The address that `path` has if `top` is the root; `None` if it is elsewhere or not UTF-8.
    pub(crate) fn below(top: &Path, path: &Path) -> Option<Self> {
        Self::root().resolve(path.strip_prefix(top).ok()?.to_str()?).ok()
    }

    /// Wraps a path that a directory walk produced, which is normalised already.
    pub(crate) fn from_walk(path: String) -> Self {
        Self(path)
    }

    /// Follows a relative path, which may hold `.` and `..`, from this folder.
    pub fn resolve(&self, relative: &str) -> Result<Self> {
        let mut parts: Vec<&str> = self.parts().collect();
        for part in relative.split(std::path::is_separator) {
            match part {
                "" | "." => {}
                ".." if parts.pop().is_some() => {}
                ".." => return Err(outside(relative)),
                _ if cfg!(windows) && part.contains(':') => return Err(outside(relative)),
                _ => parts.push(part),
            }
        }
        Ok(Self(parts.join("/")))
    }

    /// The address of `name` in this folder. `name` comes from viking or from a directory listing;
    /// anything a user wrote goes through [`Address::resolve`].
    pub(crate) fn join(&self, name: &str) -> Self {
        debug_assert!(!name.split('/').any(|part| matches!(part, "" | "." | "..")), "{name}");
        if self.is_root() { Self(name.to_owned()) } else { Self(format!("{}/{name}", self.0)) }
    }

    /// The path from the root, with forward slashes.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The `viking://` form.
    pub fn uri(&self) -> String {
        format!("{SCHEME}{}", self.0)
    }

    /// Whether this is the root of the store.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The names from the root down.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/').filter(|part| !part.is_empty())
    }

    /// The last name; empty for the root.
    pub fn name(&self) -> &str {
        self.parts().next_back().unwrap_or_default()
    }

    /// The last name without its extension.
    pub fn stem(&self) -> &str {
        self.split_name().0
    }

    /// What follows the last dot of the name, in lower case.
    pub(crate) fn extension(&self) -> String {
        self.split_name().1.to_lowercase()
    }

    /// Whether the name ends in `.md`, `.markdown` or `.mdx`, in any case.
    pub fn is_markdown(&self) -> bool {
        let extension = self.split_name().1;
        ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    fn split_name(&self) -> (&str, &str) {
        let name = self.name();
        name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
    }

    /// The folder that holds this; `None` for the root.
    pub fn parent(&self) -> Option<Self> {
        let folder = self.0.rsplit_once('/').map_or("", |(folder, _)| folder);
        (!self.is_root()).then(|| Self(folder.to_owned()))
    }

    /// The folders above this, nearest first, ending with the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    /// This address, and then the folders above it.
    pub(crate) fn and_ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// Where this ends up if `from`, which contains it, moves to `to`.
    pub(crate) fn moved(&self, from: &Self, to: &Self) -> Self {
        if self == from { to.clone() } else { to.join(&self.relative_to(from)) }
    }

    /// Whether `other` is this or lies below it. `small` does not contain `small-talk`.
    pub fn contains(&self, other: &Self) -> bool {
        let rest = other.0.strip_prefix(&self.0);
        self.is_root() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The way to this address from `folder`, such as `../a/b.md` or `.`.
    pub fn relative_to(&self, folder: &Self) -> String {
        let shared = self.parts().zip(folder.parts()).take_while(|(a, b)| a == b).count();
        let up = folder.parts().skip(shared).map(|_| "..");
        let path = up.chain(self.parts().skip(shared)).collect::<Vec<_>>().join("/");
        if path.is_empty() { ".".to_owned() } else { path }
    }

    /// Serialises as `path` and `uri`, for a flattened field of a result.
    #[doc(hidden)]
    pub fn path_and_uri<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Address", 2)?;
        fields.serialize_field("path", &self.0)?;
        fields.serialize_field("uri", &self.uri())?;
        fields.end()
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(path: String) -> Result<Self> {
        Self::root().resolve(&path)
    }
}

/// The path from the root, or `.` for the root.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_root() { "." } else { &self.0 })
    }
}

/// What follows `viking://`, if `text` is a URI.
pub fn strip_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_at_checked(SCHEME.len())?;
    scheme.eq_ignore_ascii_case(SCHEME).then_some(rest)
}

pub(crate) fn outside(path: &str) -> Error {
    Error::new(
        Code::OutsideStore,
        format!("{path} is outside the store"),
        "give a path under the root that `viking status` shows, or choose a store with --root",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(path: &str) -> Address {
        Address::parse(path).unwrap()
    }

    #[test]
    fn dots_are_resolved_and_never_leave_the_root() {
        assert_eq!(at("viking://a/./b/../c.md").as_str(), "a/c.md");
        assert_eq!(at("VIKING:///a//b/").as_str(), "a/b");
        assert_eq!(Address::parse("viking://a/../../x").unwrap_err().code, Code::OutsideStore);
    }

    #[test]
    fn odd_names_read_back() {
        for name in ["q 1.md", "%.md", "%20.md", "[[.md", "🦊.md", "UP.MD", "a#b?.md"] {
            assert_eq!(at(&at(name).uri()).as_str(), name);
            assert!(at(name).is_markdown());
        }
    }

    #[test]
    fn containment_respects_name_boundaries() {
        assert!(at("small").contains(&at("small/a.md")));
        assert!(!at("small").contains(&at("small-talk/a.md")));
        assert!(at("").contains(&at("a")));
    }

    #[test]
    fn relative_paths_lead_back() {
        for (from, to, path) in [("a/b", "a/c/d.md", "../c/d.md"), ("a", "a", "."), ("a", "", "..")]
        {
            assert_eq!(at(to).relative_to(&at(from)), path);
            assert_eq!(at(from).resolve(path).unwrap(), at(to));
        }
    }

    #[test]
    fn any_address_stays_below_the_root_and_reads_back() {
        crate::fuzz::check(&["viking://a/./b/../c.md", "../a//b/", "/etc/x", "a/.b.c"], |text| {
            let Ok(address) = Address::parse(text) else {
                return assert!(text.contains("..") || cfg!(windows));
            };
            let is_name = |part| matches!(part, std::path::Component::Normal(_));
            assert!(std::path::Path::new(address.as_str()).components().all(is_name));
            assert_eq!(at(&address.uri()), address);
            assert!(address.ancestors().all(|above| above.contains(&address)));
            assert_eq!(at("a/b").resolve(&address.relative_to(&at("a/b"))).unwrap(), address);
        });
    }
}
