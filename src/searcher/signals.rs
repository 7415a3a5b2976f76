//! The kinds of evidence, what each weighs, and how their sum becomes a score.

use std::ops::{Index, IndexMut};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::Mode;
use crate::store::config::SearchConfig;

/// One kind of evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// BM25 of the whole file, of its title and name, and of the passage.
    FileWords,
    TitleWords,
    PassageWords,
    /// The cosine of the file's overview, and of the passage.
    FileMeaning,
    PassageMeaning,
    /// Holding the query's identifiers and quoted phrases exactly.
    Exact,
    /// Having a title, file name or alias that the query restates.
    Name,
    /// The evidence of the turns before and after, and being said by someone the query names.
    Neighbours,
    Speaker,
    /// Being said or dated at a time that the query names.
    Date,
    /// Being like the best hits, in a folder of good hits, or linked from them.
    Likeness,
    Folder,
    Links,
    /// Being marked as superseded or deprecated.
    Outdated,
    /// The score of the folder above, in a hierarchical search.
    Parent,
    /// The cross-encoder's verdict.
    Rerank,
    /// Having been read or changed lately.
    Usage,
}

impl Signal {
    pub const ALL: [Self; 17] = [
        Self::FileWords,
        Self::TitleWords,
        Self::PassageWords,
        Self::FileMeaning,
        Self::PassageMeaning,
        Self::Exact,
        Self::Name,
        Self::Neighbours,
        Self::Speaker,
        Self::Date,
        Self::Likeness,
        Self::Folder,
        Self::Links,
        Self::Outdated,
        Self::Parent,
        Self::Rerank,
        Self::Usage,
    ];
}

/// A number for each signal: its weight, or its part in a score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts([f32; Signal::ALL.len()]);

impl Parts {
    pub fn sum(&self) -> f32 {
        self.0.iter().sum()
    }

    /// The signals that play a part.
    pub fn nonzero(&self) -> impl Iterator<Item = (Signal, f32)> {
        Signal::ALL.into_iter().zip(self.0).filter(|(_, part)| *part != 0.0)
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self(self.0.map(|part| part * factor))
    }

    /// The weights for `mode`, when the model's verdict deserves `trust`, from 0 to 1.
    ///
    /// Those of words and meaning add up to 1. They are round numbers, from a plateau on which the
    /// quality benchmark cannot tell them from their neighbours. Cosines vary less than BM25 shares
    /// do, and so weigh more.
    pub(super) fn weights(
        mode: Mode,
        config: &SearchConfig,
        trust: f32,
        without: &[Signal],
    ) -> Self {
        use Signal::*;
        let (words, meaning) = match mode {
            Mode::Keyword => (1.0, 0.0),
            Mode::Vector => (0.0, 1.0),
            Mode::Auto | Mode::Hybrid => (config.keyword_weight, config.vector_weight * trust),
        };
        let mut weights = Self::default();
        let set = |weights: &mut Self, pairs: &[(Signal, f32)]| {
            pairs
                .iter()
                .filter(|(signal, _)| !without.contains(signal))
                .for_each(|&(signal, weight)| weights[signal] = weight);
        };
        set(&mut weights, &[(FileWords, words), (TitleWords, 0.2 * words), (PassageWords, words)]);
        set(&mut weights, &[(FileMeaning, 1.5 * meaning), (PassageMeaning, 1.5 * meaning)]);
        weights = weights.scaled(1.0 / weights.sum().max(f32::MIN_POSITIVE));
        set(
            &mut weights,
            &[
                (Exact, words.min(1.0)),
                (Name, words.min(1.0)),
                (Neighbours, 1.0),
                (Speaker, 0.2),
                (Date, 0.5),
                (Outdated, 0.5),
            ],
        );
        set(&mut weights, &[(Likeness, 0.15 * meaning.min(1.0)), (Folder, 0.1), (Links, 0.03)]);
        weights
    }

    /// The share of the weights that is meaning's.
    pub(super) fn meaning(&self) -> f32 {
        self[Signal::FileMeaning] + self[Signal::PassageMeaning]
    }
}

impl Index<Signal> for Parts {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Parts {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

impl Serialize for Parts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.nonzero()
            .try_for_each(|(signal, part)| map.serialize_entry(&signal, &rounded(part)))?;
        map.end()
    }
}

/// Maps summed evidence, which has no upper bound, to a score from 0 to 1.
pub(super) fn score(evidence: f32) -> f32 {
    evidence.max(0.0).tanh()
}

/// To four decimals, which is all that a score means.
pub(crate) fn rounded(number: f32) -> f32 {
    (number * 1e4).round() / 1e4
}
