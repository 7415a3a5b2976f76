//! What the best files say about each other: likeness, shared folders and links.
//!
//! Each signal lowers a file by a share of its evidence, in proportion to how far it is behind the
//! file that the signal favours most. So they reorder results without making a poor best look good.

use rustc_hash::FxHashMap;

use super::rank::Ranking;
use super::{Parts, Signal};
use crate::error::Result;
use crate::index::FileId;
use crate::index::vectors::Probe;
use crate::uri::Address;

/// How many of the best files the others are compared with.
const LEADERS: usize = 4;

/// The number of a file's source, and its address there.
type Place = (usize, Address);

impl Ranking<'_> {
    /// Judges the first `pool` of the best files against each other.
    pub(super) fn consider_structure(&mut self, pool: usize) -> Result<()> {
        let (corpus, layout) = (&self.ranker.corpus, &self.ranker.corpus.layout);
        let files: Vec<(FileId, f32)> = self.best[..pool]
            .iter()
            .map(|&(unit, evidence)| (layout.file_of(unit), evidence))
            .collect();
        self.context = files.iter().map(|(file, _)| (*file, Parts::default())).collect();
        let places = files
            .iter()
            .map(|&(file, _)| Ok((corpus.source_of(file), corpus.address(file)?)))
            .collect::<Result<Vec<_>>>()?;
        for signal in [Signal::Likeness, Signal::Folder, Signal::Links] {
            let weight = self.weights[signal];
            let values = match signal {
                _ if weight == 0.0 => continue,
                Signal::Likeness => self.likeness(&files)?,
                Signal::Folder => folder_strength(&files, &places),
                _ => self.linked(&files, &places)?,
            };
            let most = values.iter().flatten().copied().fold(0.0, f32::max);
            let mean = values.iter().flatten().sum::<f32>()
                / values.iter().flatten().count().max(1) as f32;
            for ((_, parts), value) in self.context.iter_mut().zip(values) {
                parts[signal] = weight * (value.unwrap_or(mean) - most);
                self.outside_context[signal] = self.outside_context[signal].min(parts[signal]);
            }
        }
        Ok(())
    }

    /// Each file's cosine to the mean of the best few, which describe the subject in more words
    /// than the query did.
    fn likeness(&self, files: &[(FileId, f32)]) -> Result<Vec<Option<f32>>> {
        let corpus = &self.ranker.corpus;
        let meaning = |file: FileId| corpus.members[corpus.source_of(file)].meaning.as_ref();
        let Some((model, _)) = files.iter().find_map(|&(file, _)| meaning(file)) else {
            return Ok(Vec::new());
        };
        // Only the vectors of one model can be compared.
        let tables = corpus.members.iter().map(|member| {
            let (own, stored) = member.meaning.as_ref()?;
            (own.fingerprint() == model.fingerprint()).then(|| (stored, stored.matrix()))
        });
        let tables: Vec<_> = tables.collect();
        let row = |&(file, _): &(FileId, f32)| {
            let (stored, matrix) = tables[corpus.source_of(file)].as_ref()?;
            Some((matrix, stored.row(corpus.layout.key(corpus.layout.head(file)))?))
        };
        let rows: Vec<_> = files.iter().map(row).collect();
        let mut centre: Vec<f32> = Vec::new();
        for (row, (_, evidence)) in rows.iter().zip(files).take(LEADERS) {
            let vector = row.map(|(matrix, row)| matrix.vector(row)).unwrap_or_default();
            centre.resize(centre.len().max(vector.len()), 0.0);
            centre.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value * evidence);
        }
        let length =
            centre.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        let (probe, spread) = (Probe::new(&centre), 1.0 - model.baseline()?);
        Ok(rows
            .iter()
            .map(|row| row.map(|(matrix, row)| matrix.cosine(row, &probe) / length / spread))
            .collect())
    }

    /// Whether each file is one of the best few, or is linked from one of them.
    fn linked(&self, files: &[(FileId, f32)], places: &[Place]) -> Result<Vec<Option<f32>>> {
        let leaders = files
            .iter()
            .take(LEADERS)
            .map(|&(file, _)| self.ranker.corpus.note(file))
            .collect::<Result<Vec<_>>>()?;
        let is_linked = |(rank, (source, address)): (usize, &Place)| {
            let mut own = leaders.iter().zip(places).filter(|(_, place)| place.0 == *source);
            rank < LEADERS || own.any(|(leader, _)| leader.links_to(address))
        };
        Ok(places.iter().enumerate().map(|file| Some(f32::from(is_linked(file)))).collect())
    }
}

/// For each file, the mean evidence of its folder's best three, as a share of the best file's.
fn folder_strength(files: &[(FileId, f32)], places: &[Place]) -> Vec<Option<f32>> {
    let folders: Vec<Place> =
        places.iter().map(|(source, file)| (*source, file.parent().unwrap_or_default())).collect();
    let mut best: FxHashMap<&Place, Vec<f32>> = FxHashMap::default();
    for (folder, (_, evidence)) in folders.iter().zip(files) {
        best.entry(folder).or_default().push(evidence / files[0].1.max(f32::MIN_POSITIVE));
    }
    let strength = |shares: &[f32]| shares.iter().take(3).sum::<f32>() / shares.len().min(3) as f32;
    folders.iter().map(|folder| Some(strength(&best[folder]))).collect()
}
