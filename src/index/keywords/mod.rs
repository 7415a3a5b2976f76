//! The tantivy index: one document for each file's head and one for each passage.
//!
//! A word is indexed once, in its passage. A file's count of a word is the sum over its passages,
//! so files and passages are both ranked from one set of postings. Results are read from the files,
//! but the postings hold every word's stem and position, from which a note can be pieced together.

mod bm25;
mod directory;
mod names;
mod query;
mod telling;
mod tokenizer;
mod verify;
mod writer;

use std::io;
use std::sync::Arc;

use tantivy::directory::error::{LockError, OpenReadError, OpenWriteError};
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::{SegmentReader, TantivyError};

pub use self::bm25::{Scores, Subject, score};
pub use self::query::Query;
pub use self::telling::{Condensed, condense};
pub(super) use self::verify::META;
pub(super) use self::writer::{Writer, expunge_deletes};
use super::vectors::Key;
use super::{Cache, FileId, Layout, UnitFlags, damaged};
use crate::error::{Error, Result};
use crate::terms::Language;

pub(super) const FOLDER: &str = "keywords";
/// Stands for a deleted document where a unit's number is expected.
const DELETED: u32 = u32::MAX;

/// The schema's fields.
#[derive(Clone, Copy)]
struct Fields {
    /// Of a head: the title, the file's name and its aliases.
    title: Field,
    /// Of a head: the other frontmatter values, and the folders above it.
    meta: Field,
    /// Of a passage: the headings above it, or a turn's date.
    context: Field,
    speaker: Field,
    body: Field,
    file: Field,
    /// 0 for a head, and from 1 for passages.
    part: Field,
    flags: Field,
    key: Field,
    minute: Field,
    /// Of a head: the hashes by which a query can restate one of its names.
    names: Field,
}

fn schema() -> (Schema, Fields) {
    let mut builder = Schema::builder();
    let text = |with_lengths| {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(tokenizer::NAME)
            .set_fieldnorms(with_lengths);
        TextOptions::default().set_indexing_options(
            indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions),
        )
    };
    let fields = Fields {
        title: builder.add_text_field("title", text(true)),
        meta: builder.add_text_field("meta", text(false)),
        context: builder.add_text_field("context", text(false)),
        speaker: builder.add_text_field("speaker", text(false)),
        body: builder.add_text_field("body", text(true)),
        file: builder.add_u64_field("file", INDEXED | FAST),
        part: builder.add_u64_field("part", FAST),
        flags: builder.add_u64_field("flags", FAST),
        key: builder.add_u64_field("key", FAST),
        minute: builder.add_u64_field("minute", FAST),
        names: builder.add_u64_field("names", INDEXED),
    };
    (builder.build(), fields)
}

/// One committed generation, open for reading.
pub struct Keywords {
    fields: Fields,
    /// Each segment, with the unit number of each of its documents.
    segments: Vec<(SegmentReader, Vec<u32>)>,
    language: Language,
    pub(super) layout: Arc<Layout>,
    pub(super) generation: u64,
}

impl Keywords {
    /// Opens the segments that one reading of the index's metadata lists. tantivy's own reader
    /// would add a lock file and threads, which a short process does not need.
    pub(super) fn open(cache: &Cache, language: Language) -> Result<Self> {
        let (index, metas) = verify::open(cache)?;
        let generation = generation_of(metas.payload.as_deref())?;
        let readers =
            metas.segments.into_iter().map(|meta| SegmentReader::open(&index.segment(meta)));
        let segments = readers.map(|reader| Ok((reader?, Vec::new()))).collect::<Result<_>>()?;
        let mut keywords =
            Self { fields: schema().1, segments, language, layout: Arc::default(), generation };
        keywords.layout = Arc::new(keywords.number_units()?);
        Ok(keywords)
    }

    /// The generation on disk, if its files are sound.
    pub(super) fn generation(cache: &Cache) -> Result<u64> {
        generation_of(verify::open(cache)?.1.payload.as_deref())
    }

    fn number_units(&mut self) -> Result<Layout> {
        let file_columns = self
            .segments
            .iter()
            .map(|(reader, _)| column(reader, "file"))
            .collect::<Result<Vec<_>>>()?;
        let documents: usize = file_columns.iter().map(Vec::len).sum();
        let slots = file_columns.iter().flatten().max().map_or(0, |&highest| highest as usize + 1);
        if slots > (documents + 1_000_000) * 16 {
            return Err(damaged("a file number is out of range"));
        }
        let mut layout = Layout { starts: vec![0; slots + 1], ..Layout::default() };
        for ((reader, _), files) in self.segments.iter().zip(&file_columns) {
            (0..)
                .zip(files)
                .filter(|(doc, _)| !reader.is_deleted(*doc))
                .for_each(|(_, &file)| layout.starts[file as usize + 1] += 1);
        }
        (1..=slots).for_each(|file| layout.starts[file] += layout.starts[file - 1]);
        let units = layout.starts[slots] as usize;
        (layout.flags, layout.title_lengths) = (vec![UnitFlags::default(); units], vec![0; slots]);
        (layout.owners, layout.lengths, layout.keys) =
            (vec![FileId(0); units], vec![0; units], vec![Key::NONE; units]);
        layout.minutes = vec![0; units];

        for ((reader, numbers), files) in self.segments.iter_mut().zip(&file_columns) {
            let (parts, flags, keys) =
                (column(reader, "part")?, column(reader, "flags")?, column(reader, "key")?);
            let minutes = column(reader, "minute")?;
            let (titles, bodies) = (
                reader.get_fieldnorms_reader(self.fields.title)?,
                reader.get_fieldnorms_reader(self.fields.body)?,
            );
            *numbers = vec![DELETED; files.len()];
            for doc in (0..files.len()).filter(|&doc| !reader.is_deleted(doc as u32)) {
                let file = FileId(files[doc] as u32);
                let unit = layout
                    .units(file)
                    .nth(parts[doc] as usize)
                    .ok_or_else(|| damaged("a passage is missing"))?;
                numbers[doc] = unit as u32;
                (layout.owners[unit], layout.lengths[unit], layout.keys[unit]) =
                    (file, bodies.fieldnorm(doc as u32), Key(keys[doc]));
                layout.flags[unit] = UnitFlags(flags[doc] as u16);
                layout.minutes[unit] = minutes[doc] as u32;
                if parts[doc] == 0 {
                    layout.title_lengths[file.index()] = titles.fieldnorm(doc as u32);
                }
            }
        }
        Ok(layout)
    }
}

/// A fast field's value for every document of a segment.
fn column(reader: &SegmentReader, name: &str) -> Result<Vec<u64>> {
    let column = reader.fast_fields().u64(name)?;
    if column.values.num_vals() != reader.max_doc() {
        return Err(damaged(format_args!("the column {name} is incomplete")));
    }
    let mut values = vec![0; reader.max_doc() as usize];
    column.values.get_range(0, &mut values);
    Ok(values)
}

fn generation_of(payload: Option<&str>) -> Result<u64> {
    payload
        .and_then(|payload| payload.parse().ok())
        .ok_or_else(|| damaged("the keywords have no generation"))
}

impl From<TantivyError> for Error {
    fn from(error: TantivyError) -> Self {
        use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        match &error {
            TantivyError::IoError(cause)
            | TantivyError::OpenWriteError(OpenWriteError::IoError { io_error: cause, .. })
            | TantivyError::OpenReadError(OpenReadError::IoError { io_error: cause, .. })
            | TantivyError::LockFailure(LockError::IoError(cause), _)
                if matches!(
                    cause.kind(),
                    StorageFull | QuotaExceeded | PermissionDenied | ReadOnlyFilesystem
                ) =>
            {
                Self::io("use", "the cache", cause)
            }
            _ => damaged(error),
        }
    }
}
