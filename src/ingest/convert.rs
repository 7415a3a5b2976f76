//! Makes what the store will hold of each file, on all cores, and leaves it in the scratch folder
//! so that memory does not grow with the source.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::item::{DOCUMENT_MB, Item, Kind};
use super::place::{Placed, Plan};
use super::relink::{self, Relinker};
use super::{Action, Job, html, pdf};
use crate::error::{Code, Error, Result};
use crate::hash;
use crate::markdown::fields::Fields;
use crate::report::Task;
use crate::store::files::{is_binary, is_picture};

pub(super) struct Content {
    /// The hash of the bytes at the origin.
    pub sha256: String,
    /// The file with what is to be written; `None` if the origin is as it was last time.
    pub spooled: Option<PathBuf>,
}

/// Why a file has no content: [`Action::Skip`] or [`Action::Fail`].
pub(super) type Refusal = (Action, Error);

impl Job<'_> {
    pub(super) fn convert(&self, plan: &Plan) -> Vec<Result<Content, Refusal>> {
        let (done, total) = (AtomicU64::new(0), plan.files.len() as u64);
        let relinker = Relinker::new(plan);
        let convert = |file| {
            let content = self.content(file, &relinker);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.store.reporter().progress(Task::Add, done, total);
            content.map_err(|(action, error)| {
                let message = format!("cannot add {}: {}", self.name(&file.item), error.message);
                (action, Error { message, ..error })
            })
        };
        plan.files.par_iter().with_max_len(1).map(convert).collect()
    }

    /// How messages speak of an item.
    fn name(&self, item: &Item) -> String {
        item.entry.clone().unwrap_or_else(|| self.origin.to_owned())
    }

    fn content(&self, file: &Placed, relinker: &Relinker) -> Result<Content, Refusal> {
        let failed = |error| (Action::Fail, error);
        let item = &file.item;
        let copy = (!file.converts).then(|| self.copy(item)).transpose()?;
        let sha256 = match &copy {
            Some(bytes) => hash::sha256(bytes),
            None => item.open().and_then(hash::sha256_of).map_err(unreadable).map_err(failed)?,
        };
        let is_same = file.earlier.as_ref().is_some_and(|it| it.sha256.as_ref() == Some(&sha256));
        let is_settled = self.is_refresh || self.store.path(&file.address).exists();
        if is_same && is_settled && !self.options.force {
            return Ok(Content { sha256, spooled: None });
        }
        let bytes = match copy {
            Some(bytes) => bytes,
            None => self.note(file, relinker).map_err(failed)?.into_bytes(),
        };
        Ok(Content { sha256, spooled: Some(self.spool(&bytes).map_err(failed)?) })
    }

    /// The bytes of a file that is kept as it is.
    fn copy(&self, item: &Item) -> Result<Vec<u8>, Refusal> {
        let skip = |code, why: String, hint: String| (Action::Skip, Error::new(code, why, hint));
        let unread = |error| (Action::Fail, unreadable(error));
        if item.kind(self.store) == Kind::Archive {
            let why = "it is an archive within the source".to_owned();
            return Err(skip(Code::InvalidInput, why, "add it by itself".to_owned()));
        }
        if !is_picture(&item.name) && is_binary(&item.head().map_err(unread)?) {
            let (extension, config) =
                (item.name.extension(), self.store.env().config_file.display());
            let why = match extension.as_str() {
                "" => "it is not text".to_owned(),
                _ => format!("it is not text, and there is no converter for .{extension} files"),
            };
            let hint = format!(
                "set one under [converters] in {config}, as in docx = \"pandoc -t gfm {{input}}\""
            );
            return Err(skip(Code::InvalidInput, why, hint));
        }
        let limit = self.store.config().index.max_file_mb;
        item.read(limit).map_err(unread)?.ok_or_else(|| (Action::Skip, over_limit("it is", limit)))
    }

    fn note(&self, file: &Placed, relinker: &Relinker) -> Result<String> {
        let item = &file.item;
        let document = || {
            item.read(DOCUMENT_MB).map_err(unreadable)?.ok_or_else(|| {
                Error::new(Code::TooLarge, format!("it is over {DOCUMENT_MB} MB"), "split it")
            })
        };
        let mut text = match item.kind(self.store) {
            Kind::Pdf => {
                let markdown = pdf::to_markdown(&document()?)?.markdown;
                if let Some(why) = pdf::missing_text(&markdown) {
                    self.store.reporter().warn(format!("{}: {why}", self.name(item)));
                }
                markdown
            }
            Kind::Html => {
                let (base, charset) =
                    item.served.as_ref().map(|(url, charset)| (url, charset)).unzip();
                let page =
                    html::to_markdown(&document()?, charset.and_then(Option::as_deref), base)?;
                relinker.relink(file, &page.markdown)
            }
            // These cost minutes or money, and a dry run needs only to know that there is a note.
            _ if self.options.dry_run => String::new(),
            Kind::Command(line) => self.run_converter(line, item)?,
            _ => self.description(item)?,
        };
        if let Some(picture) = relinker.copy_of(file) {
            text = format!("{}\n\n![]({})\n", text.trim_end(), relink::way(&file.address, picture));
        }
        let mut fields = Fields::default();
        fields.text("origin", Some(self.origin)).text("entry", item.entry.as_ref());
        let note = format!("{}\n{text}", fields.finish());
        let limits = &self.store.config().index;
        match note.len() as u64 > limits.max_file_bytes() {
            true => Err(over_limit("its text is", limits.max_file_mb)),
            false => Ok(note),
        }
    }
}

pub(super) fn unreadable(error: std::io::Error) -> Error {
    Error::io("read", "it", &error)
}

fn over_limit(what: &str, limit: u64) -> Error {
    let hint = "split it, or raise index.max_file_mb in viking.toml";
    Error::new(Code::TooLarge, format!("{what} over {limit} MB"), hint)
}
