//! Writes a file, or the abstract or overview of a file or folder.

use super::{Action, Changes, Edit, already_exists, require_place};
use crate::error::{Code, Error, Result};
use crate::layers::{self, Layer, sidecar};
use crate::markdown::{self, Lines, raw::RawText};
use crate::store::{Node, Store};
use crate::tokens;
use crate::uri::Address;

/// What to do if there is text already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WriteMode {
    Replace,
    Append,
    /// Refuse.
    Create,
}

/// Text to write.
#[derive(Clone, Copy, Debug)]
pub struct Write<'a> {
    /// A path or URI, as someone typed it.
    pub target: &'a str,
    /// Only [`Layer::Full`] can create a file.
    pub layer: Layer,
    pub input: &'a [u8],
    pub mode: WriteMode,
    /// Without it, a step that failed and gave no text cannot wipe a note.
    pub allow_empty: bool,
}

/// Writes one layer of a file or folder.
pub fn write(store: &Store, write: &Write, dry_run: bool) -> Result<Changes> {
    let &Write { target, layer, input, mode, allow_empty } = write;
    let address = store.address(target)?;
    if !allow_empty && markdown::decode(input).trim().is_empty() {
        let hint = "pipe the text in, as in `viking write PATH < FILE`, or pass --allow-empty \
                    (`allow_empty` over MCP)";
        return Err(Error::usage(format!("there is no text to write to {target}"), hint));
    }
    let file = match layer {
        Layer::Full => require_file(store, target, &address).map(|()| address.clone())?,
        _ => sidecar::address(&store.node(&address.uri())?, layer),
    };
    let mut edit = Edit::begin(store, dry_run)?;
    let old = edit.tx.read(&file)?;
    let new = match (layer, mode, &old) {
        (Layer::Full, WriteMode::Create, Some(_)) => return Err(refuse_clobber(store, &file)),
        (Layer::Full, WriteMode::Append, Some(old)) => {
            [old, &addition(target, old, input)?[..]].concat()
        }
        (Layer::Full, ..) => input.to_vec(),
        _ => summary(store, &file, layer, old.as_deref().unwrap_or_default(), input, mode)?,
    };
    let limits = &store.config().index;
    if new.len() as u64 > limits.max_file_bytes() {
        let message = format!("{} would be over {} MB", store.show(&file), limits.max_file_mb);
        return Err(Error::new(
            Code::TooLarge,
            message,
            "start another file, or raise index.max_file_mb in viking.toml",
        ));
    }
    match (layer, mode, &old) {
        (Layer::Full, WriteMode::Append, Some(old)) => {
            edit.tx.append(&file, &new[old.len()..])?;
            edit.record(&file, Action::between(Some(old), Some(&new)));
        }
        (Layer::Full, ..) => edit.replace(&file, old.as_deref(), Some(&new))?,
        _ => {
            edit.replace(&file, old.as_deref(), (!new.is_empty()).then_some(&new))?;
            if store.is_private(&store.path(&address)) {
                edit.tx.keep_private(&file);
            }
        }
    }
    edit.commit()
}

/// Refuses a target that means a folder, or a part of a note.
fn require_file(store: &Store, target: &str, address: &Address) -> Result<()> {
    let is_dir = store.path(address).is_dir();
    if is_dir || target.ends_with(std::path::is_separator) {
        let verb = if is_dir { "is" } else { "names" };
        let hint = "name a file in it, or describe it with --abstract or --overview";
        return Err(Error::usage(format!("{} {verb} a folder", store.show(address)), hint));
    }
    // `read` takes `a.md#Steps` and `a.md:10-20`. A new file of such a name is never what is meant.
    let path = address.as_str();
    let lines = path.rsplit_once(':').filter(|(_, lines)| lines.parse::<Lines>().is_ok());
    let sections = path.match_indices('#').map(|(at, _)| &path[..at]);
    let mut wholes = lines.map(|(file, _)| file).into_iter().chain(sections);
    let is_note = |file: &&str| {
        let file = Address::root().resolve(file);
        file.is_ok_and(|it| {
            store.path(&it).is_file() || (it.is_markdown() && !address.is_markdown())
        })
    };
    match wholes.find(is_note).filter(|_| !store.path(address).exists()) {
        Some(file) => Err(Error::usage(
            format!("{target} names a part of {file}, and only whole files are written"),
            "read the note, change that part, and write all of it; or append to it",
        )),
        None => require_place(store, &Node::file(address.clone())),
    }
}

/// What puts `input` on a new line after `old`, in the encoding and line ending of `old`.
fn addition(target: &str, old: &[u8], input: &[u8]) -> Result<Vec<u8>> {
    if old.is_empty() || input.is_empty() {
        return Ok(input.to_vec());
    }
    RawText::new(old.to_vec()).addition(input).ok_or_else(|| {
        let message = format!("{target} is in Unicode, and the text to append is not");
        Error::new(Code::InvalidInput, message, "convert it first, as with `iconv -t UTF-8`")
    })
}

fn summary(
    store: &Store,
    file: &Address,
    layer: Layer,
    old: &[u8],
    input: &[u8],
    mode: WriteMode,
) -> Result<Vec<u8>> {
    let (written, input) = (sidecar::written_in(old), markdown::decode(input));
    let text = match mode {
        WriteMode::Create if !written.is_empty() => return Err(refuse_clobber(store, file)),
        WriteMode::Append => format!("{written}\n{input}"),
        _ => input,
    };
    let (size, limit) = (tokens::estimate(text.trim()), layers::limit(layer));
    if size > limit {
        let message =
            format!("{} would have {size} tokens, and its limit is {limit}", store.show(file));
        return Err(Error::new(
            Code::TooLarge,
            message,
            format!("shorten it to about {} characters", limit * 4),
        ));
    }
    sidecar::with_written(old, text.trim()).ok_or_else(|| {
        let hint = "leave out the viking:begin and viking:end lines and what is between them";
        Error::new(Code::InvalidInput, "the text holds the markers of a generated region", hint)
    })
}

fn refuse_clobber(store: &Store, file: &Address) -> Error {
    already_exists(store, file, "leave out --no-clobber to replace it, or pass --append")
}
