//! Changing the keywords. The caller holds the cache's lock, so there is one writer at a time.

use tantivy::indexer::{LogMergePolicy, NoMergePolicy};
use tantivy::{IndexSettings, IndexWriter, TantivyDocument, Term};

use super::directory::CacheDirectory;
use super::{Fields, names, schema, tokenizer, verify};
use crate::error::{IoContext, Result};
use crate::index::units::Units;
use crate::index::vectors::Key;
use crate::index::{Cache, FileId, minute_of};
use crate::terms::{Analyzer, Language};

/// What each indexing thread may hold before it writes a segment.
const THREAD_MEMORY: usize = 64 << 20;
/// Each thread leaves a segment of its own, so one is added only for this much text.
const BYTES_PER_THREAD: u64 = 4 << 20;
const MOST_THREADS: usize = 4;
/// Segments up to this many documents are always merged, which takes tens of milliseconds. Larger
/// ones are merged only by a sync that is large itself, so a small edit never pays for a long merge.
const ALWAYS_MERGED: usize = 1500;

/// Starts tantivy's writer only when something changes.
pub struct Writer {
    directory: CacheDirectory,
    language: Language,
    /// How much text is about to be read.
    bytes: u64,
    fields: Fields,
    analyzer: Analyzer,
    started: Option<IndexWriter>,
}

impl Writer {
    pub fn new(cache: &Cache, language: Language, bytes: u64) -> Self {
        let directory = CacheDirectory::new(cache);
        Self {
            directory,
            language,
            bytes,
            fields: schema().1,
            analyzer: Analyzer::new(language),
            started: None,
        }
    }

    pub fn is_used(&self) -> bool {
        self.started.is_some()
    }

    pub fn remove(&mut self, file: FileId) -> Result<()> {
        let term = Term::from_field_u64(self.fields.file, file.0.into());
        self.writer()?.delete_term(term);
        Ok(())
    }

    pub fn add(&mut self, file: FileId, units: &Units, keys: &[Key]) -> Result<()> {
        let fields = self.fields;
        let hashes = units.names.iter().flat_map(|name| names::of_name(name, &mut self.analyzer));
        let hashes: Vec<u64> = hashes.collect();
        let writer = self.writer()?;
        let document = |part: usize| {
            let mut document = TantivyDocument::new();
            let numbers = [
                (fields.file, file.0.into()),
                (fields.part, part as u64),
                (fields.flags, units.flags_of(part).0.into()),
                (fields.minute, units.time_of(part).map_or(0, minute_of).into()),
                (fields.key, keys[part].0),
            ];
            numbers.into_iter().for_each(|(field, number)| document.add_u64(field, number));
            document
        };
        let mut head = document(0);
        hashes.into_iter().for_each(|hash| head.add_u64(fields.names, hash));
        units.names.iter().for_each(|name| head.add_text(fields.title, name));
        units.meta.iter().for_each(|value| head.add_text(fields.meta, value));
        let passages = (1..).zip(&units.passages).map(|(part, passage)| {
            let mut document = document(part);
            passage.context.iter().for_each(|text| document.add_text(fields.context, text));
            passage.speaker.iter().for_each(|name| document.add_text(fields.speaker, name));
            passage
                .opens
                .iter()
                .chain([&passage.text])
                .for_each(|text| document.add_text(fields.body, text));
            document
        });
        let added = writer.run(
            std::iter::once(head)
                .chain(passages)
                .map(tantivy::indexer::UserOperation::Add)
                .collect::<Vec<_>>(),
        );
        added.map(drop).map_err(|error| self.directory.refusal.explain(error))
    }

    pub fn commit(mut self, generation: u64) -> Result<()> {
        let committed = self.writer()?.prepare_commit().and_then(|mut commit| {
            commit.set_payload(&generation.to_string());
            commit.commit()
        });
        // A process that exits before its merges end leaves segments to pile up.
        committed
            .and_then(|_| self.started.map_or(Ok(()), IndexWriter::wait_merging_threads))
            .map_err(|error| self.directory.refusal.explain(error))
    }

    fn writer(&mut self) -> Result<&mut IndexWriter> {
        let writer = match self.started.take() {
            Some(writer) => writer,
            None => self.start().map_err(|error| self.directory.refusal.explain(error))?,
        };
        Ok(self.started.insert(writer))
    }

    fn start(&self) -> Result<IndexWriter> {
        let settings =
            IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
        let index = tantivy::Index::builder()
            .schema(schema().0)
            .settings(settings)
            .open_or_create(self.directory.clone())?;
        index.tokenizers().register(tokenizer::NAME, tokenizer::Terms::new(self.language));
        let threads = ((self.bytes / BYTES_PER_THREAD) as usize)
            .clamp(1, rayon::current_num_threads().min(MOST_THREADS));
        let writer = index.writer_with_num_threads(threads, threads * THREAD_MEMORY)?;
        let mut policy = LogMergePolicy::default();
        policy.set_min_layer_size(100);
        policy.set_min_num_segments(6);
        policy.set_del_docs_ratio_before_merge(0.4);
        // A passage is about a kilobyte.
        policy
            .set_max_docs_before_merge(ALWAYS_MERGED.max((self.bytes / 256) as usize).min(100_000));
        writer.set_merge_policy(Box::new(policy));
        Ok(writer)
    }
}

/// Rewrites each segment that has deleted documents, and removes every file that is not in use.
pub fn expunge_deletes(cache: &Cache, language: Language) -> Result<()> {
    let starter = Writer::new(cache, language, 0);
    let segments = verify::open(cache)?.1.segments;
    if segments.iter().any(|segment| segment.has_deletes()) {
        let mut writer = starter.start()?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        let rewritten = segments.iter().filter(|segment| segment.has_deletes());
        let merges: Vec<_> = rewritten.map(|segment| writer.merge(&[segment.id()])).collect();
        merges.into_iter().try_for_each(|merge| merge.wait().map(drop))?;
        writer.wait_merging_threads()?;
    }
    // A sync that was killed leaves files that tantivy has no record of.
    let (files, in_use) = (&starter.directory.files, verify::open(cache)?.1.list_segment_files());
    let is_kept = |name: &std::path::Path| {
        name.ends_with(verify::META) || name.ends_with(".managed.json") || in_use.contains(name)
    };
    let mut unused = files.names().into_iter().filter(|name| !is_kept(name));
    unused.try_for_each(|name| files.remove(&name).at("remove", &files.path(&name)))
}
