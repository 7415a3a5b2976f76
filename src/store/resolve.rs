//! From what a user typed to an address, and back to what is printed.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

use super::files::is_sidecar;
use super::{CACHE_DIR, LOCAL_DIR, Store};
use crate::error::{Code, Error, Result};
use crate::uri::{self, Address, SCHEME};

/// A file or folder that exists and is part of the store.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node {
    pub address: Address,
    pub is_dir: bool,
}

impl Node {
    pub fn file(address: Address) -> Self {
        Self { address, is_dir: false }
    }

    pub fn dir(address: Address) -> Self {
        Self { address, is_dir: true }
    }
}

impl Store {
    /// The address of a URI, or of a path relative to the current folder. It need not exist.
    ///
    /// When the current folder is outside the store, a relative path that does not lead into the
    /// store starts from its root.
    pub fn address(&self, argument: &str) -> Result<Address> {
        let address = match uri::strip_scheme(argument) {
            Some(rest) => {
                self.expand_alias(Address::parse(rest).map_err(|_| uri::outside(argument))?)
            }
            None => self.address_of_path(argument)?,
        };
        let address =
            self.as_on_disk(&address).or_else(|| self.decoded(&address)).unwrap_or(address);
        if let Some(name) = address.parts().find(|name| is_reserved(name)) {
            let message = format!("{argument} is inside {name}, which is not part of the store");
            return Err(Error::new(
                Code::OutsideStore,
                message,
                "give the path of a note or a folder of notes",
            ));
        }
        self.refuse_links(&address)?;
        Ok(address)
    }

    /// The file or folder that an argument names. It must exist, and the ignore rules must let it in.
    #[doc(hidden)]
    pub fn node(&self, argument: &str) -> Result<Node> {
        let address = self.address(argument)?;
        let kind = match fs::symlink_metadata(self.path(&address)) {
            Ok(metadata) => metadata.file_type(),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Err(Error::new(
                    Code::NotFound,
                    format!("{argument} does not exist"),
                    self.suggest(&address),
                ));
            }
            Err(error) => return Err(Error::io("read", argument, &error)),
        };
        if !kind.is_dir() && !kind.is_file() {
            return Err(Error::new(
                Code::InvalidInput,
                format!("{argument} is not a regular file"),
                "give the path of a note",
            ));
        }
        let node = Node { address, is_dir: kind.is_dir() };
        let judged =
            node.address.parent().filter(|_| is_sidecar(node.address.name())).map(Node::dir);
        if !self.is_visible(judged.as_ref().unwrap_or(&node)) {
            let message =
                format!("{argument} is hidden or ignored, so it is not part of the store");
            return Err(Error::new(
                Code::NotFound,
                message,
                "let it in with a `!` line in .vikingignore",
            ));
        }
        Ok(node)
    }

    /// The nodes that `arguments` name, or else the current folder (the root, from outside).
    #[doc(hidden)]
    pub fn nodes_or_here(&self, arguments: &[String]) -> Result<Vec<Node>> {
        if arguments.is_empty() {
            return Ok(vec![self.node(".")?]);
        }
        arguments.iter().map(|argument| self.node(argument)).collect()
    }

    /// How to print `address` so that it reads back as an argument: relative to the current folder.
    pub fn show(&self, address: &Address) -> String {
        if address.as_str().contains(char::is_control) {
            return format!(
                "{SCHEME}{}",
                utf8_percent_encode(&address.as_str().replace('%', "%25"), CONTROLS)
            );
        }
        let path = match &self.here {
            Some(here) => address.relative_to(here),
            None => {
                let slashed = |path: &Path| {
                    Address::from_walk(
                        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
                    )
                };
                slashed(&self.path(address)).relative_to(&slashed(&self.env.cwd))
            }
        };
        if path.starts_with(['-', '~']) { format!("./{path}") } else { path }
    }

    /// Fails if `address`, or a folder on the way to it, is a symbolic link.
    pub(crate) fn refuse_links(&self, address: &Address) -> Result<()> {
        let mut step = Address::root();
        // Nothing is below a step that is missing.
        let mut kinds = address.parts().map_while(|name| {
            step = step.join(name);
            Some(self.path(&step).symlink_metadata().ok()?.file_type())
        });
        match kinds.any(|kind| kind.is_symlink()).then_some(step) {
            Some(link) => Err(Error::new(
                Code::OutsideStore,
                format!("{} is a symbolic link, which viking does not follow", self.show(&link)),
                "give the path of what it points to, or copy that into the store",
            )),
            None => Ok(()),
        }
    }

    fn address_of_path(&self, argument: &str) -> Result<Address> {
        let mut path = PathBuf::new();
        for part in self.env.cwd.join(argument).components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                part => path.push(part),
            }
        }
        // The way to the root may lead through links, such as /tmp on macOS.
        let is_root = |above: &&Path| {
            *above == self.root || above.canonicalize().is_ok_and(|real| real == self.root)
        };
        let inside = path
            .strip_prefix(&self.root)
            .ok()
            .or_else(|| path.strip_prefix(path.ancestors().find(is_root)?).ok());
        match inside.and_then(Path::to_str) {
            Some(inside) => Address::root().resolve(inside),
            None if self.here.is_none() && Path::new(argument).is_relative() => {
                Address::root().resolve(argument)
            }
            None => Err(uri::outside(argument)),
        }
    }

    fn expand_alias(&self, address: Address) -> Address {
        for (alias, below_user) in
            [("~", ""), ("user/memories", "memories"), ("session", "sessions")]
        {
            let alias = Address::root().join(alias);
            if alias.contains(&address) && !self.path(&alias).exists() {
                let rest = format!("{below_user}/{}", address.relative_to(&alias));
                return self.user_folder().resolve(&rest).unwrap_or(address);
            }
        }
        address
    }

    /// `address` as the disk spells it, which may be another Unicode form; `None` if it is absent.
    fn as_on_disk(&self, address: &Address) -> Option<Address> {
        if fs::symlink_metadata(self.path(address)).is_ok() {
            return Some(address.clone());
        }
        if address.as_str().is_ascii() {
            return None;
        }
        let folder = self.as_on_disk(&address.parent()?)?;
        let name = self.names_in(&folder).find(|name| name.nfc().eq(address.name().nfc()))?;
        Some(folder.join(&name))
    }

    /// Names are taken literally first, so `%20.md` is itself; other tools percent-encode URIs.
    fn decoded(&self, address: &Address) -> Option<Address> {
        let decoded = percent_decode_str(address.as_str()).decode_utf8().ok()?;
        self.as_on_disk(
            &Address::root().resolve(&decoded).ok().filter(|decoded| decoded != address)?,
        )
    }

    /// The names in `folder`, hidden ones too; none if the way to it is through a link.
    pub(crate) fn names_in(&self, folder: &Address) -> impl Iterator<Item = String> + use<> {
        let entries =
            self.refuse_links(folder).ok().and_then(|()| fs::read_dir(self.path(folder)).ok());
        let entries = entries.into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }

    fn suggest(&self, missing: &Address) -> String {
        let folder = missing.parent().unwrap_or_default();
        let wanted = missing.name().to_lowercase();
        let scored = self
            .names_in(&folder)
            .filter(|name| !name.starts_with('.'))
            .map(|name| (strsim::jaro_winkler(&name.to_lowercase(), &wanted), name));
        match scored
            .filter(|(likeness, _)| *likeness > 0.9)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))
        {
            Some((_, name)) => format!("did you mean {}?", self.show(&folder.join(&name))),
            None => "look for it with `viking find NAME` or `viking ls`".to_owned(),
        }
    }
}

/// Folders that are never part of a store, whatever the ignore files say.
pub(crate) fn is_reserved(name: &str) -> bool {
    name.starts_with('.')
        && [".git", CACHE_DIR, LOCAL_DIR].iter().any(|reserved| name.eq_ignore_ascii_case(reserved))
}
