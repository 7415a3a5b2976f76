//! The file's structure: opening it, its pages, title and bookmarks, and the limits on reading it.
//!
//! References may form cycles, so every walk remembers where it has been.

use std::cell::Cell;

use lopdf::{DecompressError, Dictionary, Document, LoadOptions, Object, ObjectId, Stream};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Code, Error, Result};
use crate::ingest::compose::Inline;

const MIB: usize = 1 << 20;
/// The most that one stream may unpack to. A page of text takes some kilobytes, a dense map a few
/// megabytes.
const STREAM_BYTES: usize = 32 * MIB;
/// The most content and font data to read, counting a form each time it is drawn. A manual of 2,400
/// pages takes a thirtieth of this.
const TOTAL_BYTES: usize = 512 * MIB;
/// The most that the packed objects, which are all parsed when a file is opened, may unpack to.
const OBJECT_BYTES: usize = 64 * MIB;
/// What reading even an empty stream or font is charged, so that their number is bounded too.
const LEAST_CHARGE: usize = 1024;
/// About 12,000 full pages.
const CHARACTERS: usize = 30_000_000;
const WORDS: usize = CHARACTERS / 5;

/// What is left of the limits on one document.
pub struct Budget {
    bytes: usize,
    characters: usize,
    words: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self { bytes: TOTAL_BYTES, characters: CHARACTERS, words: WORDS }
    }

    pub fn spend_bytes(&mut self, count: usize) -> Result<()> {
        let left = self.bytes.checked_sub(count.max(LEAST_CHARGE));
        self.bytes =
            left.ok_or_else(|| too_large(format!("{} MiB of content", TOTAL_BYTES / MIB)))?;
        Ok(())
    }

    pub fn spend_text(&mut self, characters: usize, words: usize) -> Result<()> {
        let left = self.characters.checked_sub(characters).zip(self.words.checked_sub(words));
        (self.characters, self.words) = left.ok_or_else(|| {
            let (characters, words) = (CHARACTERS / 1_000_000, WORDS / 1_000_000);
            too_large(format!("{characters} million characters or {words} million words"))
        })?;
        Ok(())
    }

    /// A page's streams are read as one, so the limit on a stream holds for their sum.
    pub fn check_stream(length: usize) -> Result<()> {
        if length > STREAM_BYTES { Err(stream_too_large()) } else { Ok(()) }
    }

    /// The content of `stream`, or `None` if it is damaged.
    pub fn unpack(&mut self, stream: &Stream) -> Result<Option<Vec<u8>>> {
        let content = match stream.get_plain_content_with_limit(STREAM_BYTES) {
            Err(error) if is_past_limit(&error) => return Err(stream_too_large()),
            other => other.ok(),
        };
        self.spend_bytes(stream.content.len().max(content.as_ref().map_or(0, Vec::len)))?;
        Ok(content)
    }
}

fn is_past_limit(error: &lopdf::Error) -> bool {
    matches!(error, lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. }))
}

fn stream_too_large() -> Error {
    too_large(format!("{} MiB in one unpacked stream", STREAM_BYTES / MIB))
}

fn too_large(limit: String) -> Error {
    let hint = "split it, or set a converter for `pdf` in your user config";
    Error::new(Code::TooLarge, format!("the PDF is past the limit of {limit}"), hint)
}

pub fn corrupt(reason: &str) -> Error {
    let hint = "get a fresh copy, or repair it with `qpdf IN.pdf OUT.pdf`";
    Error::new(Code::InvalidInput, format!("the PDF is corrupt: {reason}"), hint)
}

thread_local! {
    /// What the packed objects of the file being opened unpack to. The parser's hook is a plain
    /// function, so it has no other place to count.
    static UNPACKED_OBJECTS: Cell<usize> = const { Cell::new(0) };
}

/// Lets objects load until those that are packed pass [`OBJECT_BYTES`].
fn count_packed(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    if UNPACKED_OBJECTS.get() > OBJECT_BYTES {
        return None;
    }
    if let Object::Stream(stream) = object
        && stream.dict.has_type(b"ObjStm")
    {
        let content = stream.get_plain_content_with_limit(STREAM_BYTES);
        UNPACKED_OBJECTS.set(UNPACKED_OBJECTS.get() + content.map_or(0, |content| content.len()));
    }
    Some((id, object.clone()))
}

/// The document and its pages, each once. One that opens with the empty password is decrypted.
pub fn open(bytes: &[u8]) -> Result<(Document, Vec<ObjectId>)> {
    let encrypted = || {
        let hint = "add a copy made with `qpdf --decrypt --password=PASSWORD IN.pdf OUT.pdf`";
        Error::new(Code::InvalidInput, "the PDF is encrypted and needs a password", hint)
    };
    let options = LoadOptions {
        filter: Some(count_packed),
        ..LoadOptions::with_max_decompressed_size(STREAM_BYTES)
    };
    UNPACKED_OBJECTS.set(0);
    let document = Document::load_mem_with_options(bytes, options);
    if UNPACKED_OBJECTS.get() > OBJECT_BYTES {
        return Err(too_large(format!("{} MiB of packed objects", OBJECT_BYTES / MIB)));
    }
    let document = document.map_err(|error| match error {
        lopdf::Error::InvalidPassword | lopdf::Error::Decryption(_) => encrypted(),
        lopdf::Error::Parse(lopdf::ParseError::InvalidFileHeader) => {
            corrupt("it has no PDF header")
        }
        error if is_past_limit(&error) => stream_too_large(),
        _ => corrupt("it is cut short, or its table of objects is damaged"),
    })?;
    if document.is_encrypted() {
        return Err(encrypted());
    }
    let mut seen = FxHashSet::default();
    let pages: Vec<ObjectId> = document.page_iter().filter(|&id| seen.insert(id)).collect();
    if pages.is_empty() {
        return Err(corrupt("it has no pages"));
    }
    Ok((document, pages))
}

/// A dictionary whose references are followed. An entry that is missing or of the wrong type is
/// `None`.
#[derive(Clone, Copy)]
pub struct Dict<'a> {
    document: &'a Document,
    entries: &'a Dictionary,
}

impl<'a> Dict<'a> {
    /// The dictionary that `object` is or refers to; for a stream, the one that describes it.
    pub fn of(document: &'a Document, object: &'a Object) -> Option<Self> {
        match document.dereference(object).ok()?.1 {
            Object::Dictionary(entries) | Object::Stream(Stream { dict: entries, .. }) => {
                Some(Self { document, entries })
            }
            _ => None,
        }
    }

    fn trailer(document: &'a Document) -> Self {
        Self { document, entries: &document.trailer }
    }

    /// Tells this dictionary from every other, whether or not it is an object with a number.
    pub fn identity(self) -> usize {
        std::ptr::from_ref(self.entries).addr()
    }

    pub fn follow(self, object: &'a Object) -> &'a Object {
        self.document.dereference(object).map_or(&Object::Null, |(_, object)| object)
    }

    pub fn child(self, object: &'a Object) -> Option<Self> {
        Self::of(self.document, object)
    }

    pub fn get(self, key: impl AsRef<[u8]>) -> Option<&'a Object> {
        self.entries.get_deref(key.as_ref(), self.document).ok()
    }

    pub fn dict(self, key: impl AsRef<[u8]>) -> Option<Self> {
        self.child(self.get(key)?)
    }

    pub fn stream(self, key: impl AsRef<[u8]>) -> Option<&'a Stream> {
        self.get(key)?.as_stream().ok()
    }

    pub fn name(self, key: &str) -> Option<&'a str> {
        str::from_utf8(self.get(key)?.as_name().ok()?).ok()
    }

    pub fn number(self, key: &str) -> Option<f32> {
        self.get(key)?.as_float().ok()
    }

    pub fn array(self, key: &str) -> &'a [Object] {
        self.get(key).and_then(|object| object.as_array().ok()).map_or(&[], Vec::as_slice)
    }

    pub fn numbers(self, key: &str) -> impl Iterator<Item = f32> {
        self.array(key).iter().map(move |item| self.follow(item).as_float().unwrap_or(0.0))
    }

    pub fn text(self, key: &str) -> Option<String> {
        Some(Inline::plain(&lopdf::decode_text_string(self.get(key)?).ok()?).text())
    }
}

/// The title in the file's metadata, unless it is a placeholder or the name of a source file.
pub fn title(document: &Document) -> Option<String> {
    let title = Dict::trailer(document).dict("Info")?.text("Title")?;
    let lower = title.to_lowercase();
    let sources = "doc docx dvi html indd odt pdf ppt pptx ps rtf tex txt xls xlsx";
    let extension = lower.rsplit_once('.').map(|(_, extension)| extension);
    let is_file = sources.split(' ').any(|source| Some(source) == extension);
    let placeholders = ["untitled", "(anonymous)", "microsoft word -", "powerpoint presentation"];
    let is_placeholder = placeholders.iter().any(|start| lower.starts_with(start));
    (title.contains(char::is_alphabetic) && !is_file && !is_placeholder).then_some(title)
}

/// An entry of the outline that a viewer shows beside the pages.
pub struct Bookmark {
    pub title: String,
    /// From 0, as is `page`.
    pub depth: usize,
    pub page: usize,
}

pub fn bookmarks(document: &Document, pages: &[ObjectId]) -> Vec<Bookmark> {
    let Some(catalog) = Dict::trailer(document).dict("Root") else { return Vec::new() };
    let numbers: FxHashMap<ObjectId, usize> = pages.iter().copied().zip(0..).collect();
    let named = named_destinations(catalog);
    let page_of = |item: Dict| {
        let target = match item.get("Dest").or_else(|| item.dict("A")?.get("D"))? {
            Object::String(name, _) => named.get(name.as_slice())?,
            Object::Name(name) => catalog.dict("Dests")?.get(name)?,
            target => target,
        };
        let target = Dict::of(document, target).and_then(|dict| dict.get("D")).unwrap_or(target);
        numbers.get(&target.as_array().ok()?.first()?.as_reference().ok()?).copied()
    };
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut stack = vec![(catalog.dict("Outlines").and_then(|root| root.dict("First")), 0)];
    while let Some((item, depth)) = stack.pop() {
        let Some(item) = item.filter(|item| seen.insert(item.identity())) else { continue };
        stack.extend([(item.dict("Next"), depth), (item.dict("First"), depth + 1)]);
        // Items can share one long string, which must not be decoded for each of them.
        let is_short = item.get("Title").and_then(|title| title.as_str().ok()?.get(1024)).is_none();
        if is_short && let Some((title, page)) = item.text("Title").zip(page_of(item)) {
            found.push(Bookmark { title, depth, page });
        }
    }
    found
}

fn named_destinations(catalog: Dict<'_>) -> FxHashMap<&[u8], &Object> {
    let mut named = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let mut stack = Vec::from_iter(catalog.dict("Names").and_then(|names| names.dict("Dests")));
    while let Some(node) = stack.pop() {
        let [kids, names] = ["Kids", "Names"]
            .map(|key| Some(node.array(key)).filter(|array| seen.insert(array.as_ptr())));
        stack.extend(kids.into_iter().flatten().filter_map(|kid| node.child(kid)));
        for [name, target] in names.unwrap_or_default().as_chunks().0 {
            named.extend(node.follow(name).as_str().ok().map(|name| (name, node.follow(target))));
        }
    }
    named
}
