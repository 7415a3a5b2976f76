//! The hierarchical strategy: open the most promising folder, and stop when nothing changes.
//!
//! A folder is judged by its abstract and overview, as an agent browsing would judge it. Its score,
//! and a file's, is blended with that of the folder above.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::explain::{Folder, Trace};
use super::rank::{self, Candidate, Ranking};
use super::{Signal, signals};
use crate::error::Result;
use crate::index::vectors::{Key, Probe};
use crate::layers::Layers;
use crate::store::Node;
use crate::terms::Analyzer;
use crate::uri::Address;

/// The search stops after this many rounds in a row leave the top results as they were.
const SETTLED_ROUNDS: usize = 3;

/// What a descent reached.
pub(super) struct Descent {
    /// The files of the folders it opened, with their own scores.
    pub files: Vec<Candidate>,
    /// By source, the score of each folder that was opened.
    opened: Vec<BTreeMap<Address, f32>>,
    parent_weight: f32,
}

impl Descent {
    pub fn blend(&self, candidate: &mut Candidate) {
        let folder = candidate
            .address
            .parent()
            .and_then(|folder| self.opened[candidate.source].get(&folder).copied());
        candidate.blend(Signal::Parent, self.parent_weight, folder.unwrap_or(0.0));
    }
}

impl Ranking<'_> {
    /// Goes down to the folders of `files` until each source's best `watched` results settle.
    pub(super) fn descend(
        &self,
        mut files: Vec<Candidate>,
        watched: usize,
        trace: &mut Trace,
    ) -> Result<Descent> {
        let corpus = &self.ranker.corpus;
        let mut descent = Descent {
            files: Vec::new(),
            opened: vec![BTreeMap::new(); corpus.members.len()],
            parent_weight: corpus.config().search.parent_weight,
        };
        for source in 0..corpus.members.len() {
            let own = files.extract_if(.., |file| file.source == source).collect();
            self.descend_source(source, own, watched, &mut descent, trace)?;
        }
        Ok(descent)
    }

    fn descend_source(
        &self,
        source: usize,
        files: Vec<Candidate>,
        watched: usize,
        descent: &mut Descent,
        trace: &mut Trace,
    ) -> Result<()> {
        let mut by_folder: BTreeMap<Address, Vec<Candidate>> = BTreeMap::new();
        files.into_iter().for_each(|file| {
            by_folder.entry(file.address.parent().unwrap_or_default()).or_default().push(file)
        });
        let mut subfolders: BTreeMap<Address, BTreeSet<Address>> = BTreeMap::new();
        for folder in by_folder.keys().flat_map(|folder| folder.and_ancestors()) {
            folder.parent().into_iter().for_each(|parent| {
                _ = subfolders.entry(parent).or_default().insert(folder.clone())
            });
        }

        let layers = Layers::new(&self.ranker.corpus.members[source].source.store);
        let parent_weight = descent.parent_weight;
        // Kept sorted, best last.
        let mut queue = self.judge(source, &layers, vec![Address::root()])?;
        let (mut top, mut unchanged): (Vec<Candidate>, _) = (Vec::new(), 0);
        while unchanged < SETTLED_ROUNDS
            && let Some((folder, score)) = queue.pop()
        {
            descent.opened[source].insert(folder.clone(), score);
            let round = Some(descent.opened[source].len());
            trace.note(|explanation| {
                explanation.folders.push(Folder {
                    path: folder.clone(),
                    score: signals::rounded(score),
                    visited: true,
                    round,
                })
            });
            let below = self.judge(
                source,
                &layers,
                subfolders.remove(&folder).unwrap_or_default().into_iter().collect(),
            )?;
            let leads_on = !below.is_empty();
            queue.extend(
                below.into_iter().map(|(child, own)| {
                    (child, parent_weight * score + (1.0 - parent_weight) * own)
                }),
            );
            queue.sort_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));

            let before: Vec<usize> = top.iter().map(|file| file.unit).collect();
            for mut file in by_folder.remove(&folder).unwrap_or_default() {
                descent.files.push(file.clone());
                descent.blend(&mut file);
                top.push(file);
            }
            rank::sort(&mut top);
            top.truncate(watched);
            // Don't count a round in which only subfolders were opened.
            unchanged = match top.iter().map(|file| file.unit).eq(before) {
                true => unchanged + usize::from(top.len() == watched && !leads_on),
                false => 0,
            };
        }
        let unopened = queue.into_iter().rev().take(20).map(|(path, score)| Folder {
            path,
            score: signals::rounded(score),
            visited: false,
            round: None,
        });
        trace.note(|explanation| explanation.folders.extend(unopened));
        Ok(())
    }

    /// Each folder's own score: how much of the query its layers hold, and how near they are to it.
    fn judge(
        &self,
        source: usize,
        layers: &Layers,
        folders: Vec<Address>,
    ) -> Result<Vec<(Address, f32)>> {
        let describe = |folder: &Address| {
            let node = Node::dir(folder.clone());
            format!(
                "{}\n{}\n{}",
                folder.name(),
                layers.card(&node).summary.text,
                layers.overview(&node).text
            )
        };
        let texts: Vec<String> = folders.par_iter().map(describe).collect();
        let cosines = self.folder_cosines(source, &texts)?;
        let meaning_weight = self.weights.meaning();
        let mut analyzer =
            Analyzer::new(self.ranker.corpus.members[source].source.store.config().index.language);
        let total: f32 = self.words.idf.iter().map(|(_, idf)| idf).sum();
        let mut score = |at: usize| {
            let mut terms = FxHashSet::default();
            analyzer.terms(&texts[at], |term| _ = terms.insert(term.text.to_owned()));
            let held: f32 = self
                .words
                .idf
                .iter()
                .filter(|(term, _)| terms.contains(term))
                .map(|(_, idf)| idf)
                .sum();
            signals::score(
                (1.0 - meaning_weight) * held / total.max(f32::MIN_POSITIVE)
                    + meaning_weight * cosines.get(at).unwrap_or(&0.0),
            )
        };
        Ok(folders.into_iter().enumerate().map(|(at, folder)| (folder, score(at))).collect())
    }

    /// Folders' vectors are kept with the others, by content, so each text is embedded once.
    fn folder_cosines(&self, source: usize, texts: &[String]) -> Result<Vec<f32>> {
        let (member, vector) = (&self.ranker.corpus.members[source], &self.vectors[source]);
        let Some((model, _)) = member.meaning.as_ref().filter(|_| !texts.is_empty()) else {
            return Ok(Vec::new());
        };
        // Read afresh, to see the folders that earlier queries of this ranker embedded.
        let stored = model.vectors.read()?;
        let (matrix, probe, baseline) = (stored.matrix(), Probe::new(vector), model.baseline()?);
        let missing: Vec<&str> = texts
            .iter()
            .map(String::as_str)
            .filter(|text| stored.row(Key::of(text)).is_none())
            .collect();
        let vectors = model.embed_and_keep(&missing)?;
        let mut fresh =
            vectors.iter().map(|folder| folder.iter().zip(vector).map(|(a, b)| a * b).sum());
        let cosines = texts.iter().filter_map(|text| {
            stored.row(Key::of(text)).map(|row| matrix.cosine(row, &probe)).or_else(|| fresh.next())
        });
        Ok(cosines.map(|cosine: f32| ((cosine - baseline) / (1.0 - baseline)).max(0.0)).collect())
    }
}
