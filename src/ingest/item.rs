//! One file of a source, and what kind of file its name says that it is.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use flate2::read::MultiGzDecoder;
use url::Url;

use crate::store::Store;
use crate::store::files::is_picture;
use crate::uri::Address;

/// The most that is downloaded, decompressed or parsed as one document.
pub const DOCUMENT_MB: u64 = 256;

#[derive(Clone, Debug)]
pub struct Item {
    /// From the top of the source, as it is recorded. `None` for a source that is one file.
    pub entry: Option<String>,
    /// The same, or that one file's name, without a `.gz` that is taken off.
    pub name: Address,
    pub path: PathBuf,
    is_gzipped: bool,
    /// Where a download ended up, and the encoding that its server declared.
    pub served: Option<(Url, Option<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    /// The user has this converter for it, which outranks the built-in ones.
    Command(&'a str),
    Html,
    Pdf,
    Picture,
    Archive,
    /// It is copied if it is text.
    Other,
}

impl Item {
    pub fn new(name: Address, entry: Option<String>, path: PathBuf) -> Self {
        let inner = name.parent().unwrap_or_default().resolve(name.stem()).ok();
        let inner = inner.filter(|inner| name.extension() == "gz" && inner.extension() != "tar");
        Self { entry, is_gzipped: inner.is_some(), name: inner.unwrap_or(name), path, served: None }
    }

    pub fn kind<'a>(&self, store: &'a Store) -> Kind<'a> {
        let extension = self.name.extension();
        match extension.as_str() {
            _ if let Some(line) = store.user_config().converter(&extension) => Kind::Command(line),
            "html" | "htm" | "xhtml" => Kind::Html,
            "pdf" => Kind::Pdf,
            "zip" | "tar" | "tgz" | "gz" | "ovpack" => Kind::Archive,
            _ if is_picture(&self.name) => Kind::Picture,
            _ => Kind::Other,
        }
    }

    /// Its content. A compressed file ends one byte past the limit.
    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        let file = File::open(&self.path)?;
        Ok(match self.is_gzipped {
            true => Box::new(MultiGzDecoder::new(file).take((DOCUMENT_MB << 20) + 1)),
            false => Box::new(file),
        })
    }

    /// Enough of its start to tell text from the rest.
    pub fn head(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(8 << 10).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Its content; `None` if that is over `most_mb`.
    pub fn read(&self, most_mb: u64) -> io::Result<Option<Vec<u8>>> {
        let (most, mut bytes) = (most_mb << 20, Vec::new());
        if self.path.metadata()?.len() > most {
            return Ok(None);
        }
        self.open()?.take(most + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() as u64 <= most).then_some(bytes))
    }
}
