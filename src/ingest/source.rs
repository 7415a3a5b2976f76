//! What can be added, how it is recorded, and which recorded sources may be read again.

use std::path::{Path, PathBuf};

use url::Url;

use crate::error::{Code, Error, IoContext, Result};
use crate::store::Store;
use crate::store::durable::write_atomically;
use crate::uri::{self, Address};
use crate::{hash, secrets};

/// On these, `https://HOST/OWNER/NAME` is a repository.
const FORGES: [&str; 4] = ["github.com", "gitlab.com", "codeberg.org", "bitbucket.org"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file, folder or archive: absolute, and free of links.
    Path(PathBuf),
    Url(Url),
    /// A repository, with `#BRANCH` if one is wanted.
    Git(String),
}

impl Source {
    /// Reads what someone typed. A path starts from the current folder.
    pub fn parse(store: &Store, text: &str) -> Result<Self> {
        let cwd = &store.env().cwd;
        if uri::strip_scheme(text).is_some() {
            return Ok(Self::Path(store.path(&store.node(text)?.address)));
        } else if text.is_empty() || text == "-" {
            let hint = "give a file, folder, archive or URL; `viking write` takes standard input";
            return Err(Error::usage(format!("{text:?} is no source"), hint));
        }
        match Self::remote(text) {
            Some(remote) if !cwd.join(text).exists() => remote,
            _ => Self::local(&cwd.join(text), text),
        }
    }

    /// `None` if `text` is not written as a URL.
    pub fn remote(text: &str) -> Option<Result<Self>> {
        let (before, _) = text.split_once(':')?;
        if before.contains('@') && !before.contains('/') && !text.starts_with('-') {
            return Some(Ok(Self::Git(text.to_owned())));
        } else if !text[before.len()..].starts_with("://") {
            return None;
        }
        let (is_git, plain) = text.strip_prefix("git+").map_or((false, text), |rest| (true, rest));
        let unusable = |why: &dyn std::fmt::Display| {
            let message = format!("cannot add {}: {why}", secrets::redact(text).0);
            Error::usage(message, "give an http, https, ssh or git URL, or a path")
        };
        Some(Url::parse(plain).map_err(|error| unusable(&error)).and_then(|mut url| {
            let path = url.path().trim_end_matches('/');
            let is_on_forge =
                FORGES.contains(&url.host_str().unwrap_or("")) && path.matches('/').count() == 2;
            let is_git = is_git || is_on_forge || path.ends_with(".git");
            match (url.scheme(), url.to_file_path()) {
                ("ssh" | "git", _) => Ok(Self::Git(url.into())),
                ("http" | "https" | "file", _) if is_git => Ok(Self::Git(url.into())),
                ("file", Ok(path)) if path.join(".git").exists() => Ok(Self::Git(url.into())),
                ("file", Ok(path)) => Self::local(&path, text),
                ("http" | "https", _) => {
                    url.set_fragment(None);
                    Ok(Self::Url(url))
                }
                (scheme, _) => Err(unusable(&format_args!("viking does not fetch {scheme} URLs"))),
            }
        }))
    }

    fn local(path: &Path, shown: &str) -> Result<Self> {
        let path = path.canonicalize().at("read", Path::new(shown))?;
        let is_bare = path.join("HEAD").is_file() && path.join("objects").is_dir();
        Ok(match Url::from_file_path(&path) {
            Ok(url) if is_bare => Self::Git(url.into()),
            _ => Self::Path(path),
        })
    }

    /// Whether reading it takes the network.
    pub fn is_remote(&self) -> bool {
        match self {
            Self::Path(_) => false,
            Self::Url(_) => true,
            Self::Git(url) => !url.starts_with("file:"),
        }
    }

    /// Whether `text` names something on another machine.
    pub fn is_url(text: &str) -> bool {
        Self::remote(text).is_some_and(|source| source.is_ok_and(|source| source.is_remote()))
    }

    /// How it is recorded. That goes into git, so it has no password and no home folder.
    pub fn origin(&self, store: &Store) -> String {
        let public = |text: &str| match Url::parse(text) {
            Ok(mut url) if url.scheme().starts_with("http") => {
                _ = (url.set_username(""), url.set_password(None));
                secrets::redact(url.as_str()).0.into_owned()
            }
            _ => secrets::redact(text).0.into_owned(),
        };

        match self {
            Self::Url(url) => public(url.as_str()),
            Self::Git(url) if url.contains("://") && !url.starts_with("git:") => {
                format!("git+{}", public(url))
            }
            Self::Git(url) => public(url),
            Self::Path(path) => {
                let in_store =
                    Address::below(store.root(), path).filter(|it| store.node(&it.uri()).is_ok());
                let in_home =
                    || Address::below(&store.env().home.as_ref()?.canonicalize().ok()?, path);
                (in_store.map(|address| address.uri()))
                    .or_else(|| in_home().map(|address| format!("~/{address}")))
                    .unwrap_or_else(|| path.display().to_string())
            }
        }
    }

    /// The source that a store's record names. A clone is data, so a record is not enough to read
    /// from this machine outside the store: this user must have added that source to this store.
    pub(super) fn recorded(store: &Store, origin: &str) -> Result<Self> {
        if let Some(Ok(remote)) = Self::remote(origin)
            && remote.is_remote()
        {
            return Ok(remote);
        }
        if uri::strip_scheme(origin).is_none() && !voucher(store, origin).exists() {
            let message = format!("{origin} is outside the store, and you have not added it here");
            let hint = "if it is yours to share, name it once with `viking add PATH`";
            return Err(Error::new(Code::OutsideStore, message, hint));
        }
        match (origin.strip_prefix("~/"), &store.env().home) {
            (Some(below), Some(home)) => Self::local(&home.join(below), origin),

            _ => Self::parse(store, origin),
        }
    }

    /// Notes, outside the store, that this user named this source.
    pub(super) fn vouch(&self, store: &Store, origin: &str) {
        let path = voucher(store, origin);
        if !self.is_remote()
            && uri::strip_scheme(origin).is_none()
            && !path.exists()
            && let Err(error) = write_atomically(&path, b"").at("write", &path)
        {
            store.reporter().warn(format!("{error}, so --refresh will pass over {origin}"));
        }
    }
}

fn voucher(store: &Store, origin: &str) -> PathBuf {
    let name = hash::sha256(format!("{}\0{origin}", store.root().display()));
    store.env().personal_root.with_file_name("added").join(&name[..32])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repositories_are_told_from_pages() {
        for (text, is_git) in [
            ("git@example.org:team/notes.git", true),
            ("https://example.org/notes.git#main", true),
            ("git+https://example.org/notes", true),
            ("ssh://git@example.org/notes", true),
            ("https://github.com/team/notes/", true),
            ("https://github.com/team/notes/issues", false),
            ("HTTP://example.org/a@b", false),
        ] {
            let source = Source::remote(text).unwrap().unwrap();
            assert_eq!(matches!(source, Source::Git(_)), is_git, "{text}");
        }
        for path in ["notes.md", "C:\\notes", "ext::sh -c x", "a/b@c:d", "-u@x:y"] {
            assert!(Source::remote(path).is_none(), "{path}");
        }
        assert!(Source::remote("ftp://example.org/a").unwrap().is_err());
    }
}
