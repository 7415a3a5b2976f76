//! Texts to vectors of unit length.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::encoder::{Encoder, Engine, Wanted};
use super::files::{ModelFiles, WEIGHTS};
use super::fused::Scratch;
use super::machine::Cpu;
use super::recipe::Pooling;
use super::tokenizer::Tokens;
use crate::error::Result;
use crate::tokens;

/// With [`UNRELATED_PASSAGES`], pairs that share no subject.
const UNRELATED_QUERIES: [&str; 4] = [
    "how do I rotate a database password",
    "symptoms of iron deficiency",
    "who won the chess final",
    "cheap train tickets in winter",
];

const UNRELATED_PASSAGES: [&str; 4] = [
    "Knead the dough for ten minutes, cover the bowl and leave it to rise somewhere warm.",
    "The tenant must give two months' notice in writing before the lease can be ended.",
    "Basalt forms when lava cools quickly, and it makes up most of the ocean floor.",
    "A button's border and font are inherited from the theme unless the stylesheet sets them.",
];

/// The mean cosine that a model gives a few queries and passages with nothing in common.
pub fn measure_baseline(
    embed_query: impl Fn(&str) -> Result<Vec<f32>>,
    embed_passages: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>>,
) -> Result<f32> {
    let passages = embed_passages(&UNRELATED_PASSAGES)?;
    let mut total = 0.0;
    for query in UNRELATED_QUERIES {
        let query = embed_query(query)?;
        total += passages.iter().map(|passage| dot(&query, passage)).sum::<f32>();
    }
    Ok(total / (UNRELATED_QUERIES.len() * passages.len()) as f32)
}

/// A text to embed, with the sentences of it that are wanted too, in order.
pub struct Divided<'a> {
    pub text: &'a str,
    pub sentences: &'a [Range<usize>],
}

/// The vector of a [`Divided`] text, and those of its first sentences.
pub struct Embedded {
    pub whole: Vec<f32>,
    pub sentences: Vec<Vec<f32>>,
}

/// A sentence embedding model.
pub struct Embedder {
    encoder: Encoder,
    baseline: OnceLock<f32>,
}

impl Embedder {
    /// Loads a model. The first load packs its weights; later ones only map them.
    pub fn load(files: &ModelFiles) -> Result<Self> {
        Self::load_with(files, Engine::Fast(Cpu::detect()))
    }

    /// Loads a model into candle-transformers and the `tokenizers` crate, for comparison.
    pub fn load_stock(files: &ModelFiles) -> Result<Self> {
        Self::load_with(files, Engine::Stock)
    }

    pub(super) fn load_with(files: &ModelFiles, engine: Engine) -> Result<Self> {
        Ok(Self { encoder: Encoder::load(files, engine)?, baseline: OnceLock::new() })
    }

    /// The numbers in a vector.
    pub fn dimensions(&self) -> usize {
        self.encoder.dimensions
    }

    /// Embeds a search query, on the calling thread.
    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        let tokens = self.tokenize(&self.encoder.files.recipe.query_prefix, text)?;
        self.embed(&tokens, &mut Scratch::default())
    }

    /// Embeds texts to be searched, on all cores. Each is cut at the model's length limit, and
    /// its vector does not depend on the others.
    pub fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let embed = |scratch: &mut Scratch, text: &&str| self.embed_passage(text, scratch);
        texts.par_iter().map_init(Scratch::default, embed).collect()
    }

    /// As [`Self::embed_passages`], with a vector for each sentence from the same pass: the mean
    /// of its own tokens' states, which have seen the text around them. Sentences past the length
    /// limit get none, and neither do any with a model that does not pool by the mean.
    pub fn embed_divided(&self, texts: &[Divided]) -> Result<Vec<Embedded>> {
        let recipe = &self.encoder.files.recipe;
        let embed = |scratch: &mut Scratch, Divided { text, sentences }: &Divided| {
            let states = self.states(&self.tokenize(&recipe.passage_prefix, text)?, scratch)?;
            let mut embedded = Embedded { whole: self.pool(&states)?, sentences: Vec::new() };
            if sentences.is_empty() || matches!(recipe.pooling, Pooling::First) {
                return Ok(embedded);
            }
            // Sentences part between words, so their tokens add up to the text's.
            let frame = self.tokenize("", "")?.ids.len();
            let count =
                |part: &str| self.tokenize("", part).map(|it| it.ids.len().saturating_sub(frame));
            let last = (states.len() / self.dimensions()).saturating_sub(frame / 2);
            let (mut token, mut byte) = (frame.div_ceil(2) + count(&recipe.passage_prefix)?, 0);
            for span in *sentences {
                let first = token + count(&text[byte..span.start])?;
                (token, byte) = (first + count(&text[span.clone()])?, span.end);
                if first >= last {
                    break;
                }
                let own =
                    first * self.dimensions()..token.clamp(first + 1, last) * self.dimensions();
                embedded.sentences.push(self.pool(&states[own])?);
            }
            Ok(embedded)
        };
        texts.par_iter().map_init(Scratch::default, embed).collect()
    }

    /// How many tokens the model reads of a passage, its prefix and special tokens included.
    pub fn passage_tokens(&self, text: &str) -> Result<usize> {
        Ok(self.tokenize(&self.encoder.files.recipe.passage_prefix, text)?.ids.len())
    }

    /// The share of `text` in a script that the model cannot read: one that its vocabulary has
    /// holes in, or can only spell letter by letter. Its vector says little about that part.
    pub fn illegible_share(&self, text: &str) -> Result<f32> {
        let is_foreign = |c: char| {
            c.is_alphabetic() && c >= '\u{370}' && !('\u{1E00}'..='\u{1EFF}').contains(&c)
        };
        let foreign = text
            .split(|c| !is_foreign(c))
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        if foreign.is_empty() {
            return Ok(0.0);
        }
        let ids = |text: &str| self.tokenize("", text).map(|tokens| tokens.ids);
        // No vocabulary has hieroglyphs, so this one shows the token for the unknown.
        let (pieces, frame, hieroglyph) = (ids(&foreign)?, ids("")?, ids("𓀀")?);
        let unknown = hieroglyph.iter().rfind(|id| !frame.contains(id));
        let count = pieces.len().saturating_sub(frame.len());
        let holes = pieces.iter().filter(|id| Some(*id) == unknown).count();
        // A Chinese character is a word or half of one, so one token each is not spelling.
        let letters: usize = foreign
            .chars()
            .filter(|&c| c != ' ')
            .map(|c| if tokens::is_cjk(c) { 15 } else { 8 })
            .sum();
        let is_illegible = holes * 10 > count || count * 10 > letters;
        Ok(if is_illegible {
            (tokens::quarters(&foreign) as f32 / tokens::quarters(text) as f32).min(1.0)
        } else {
            0.0
        })
    }

    /// The typical cosine of a query to an unrelated passage: what "no match" scores.
    pub fn baseline(&self) -> f32 {
        if let Some(&known) = self.baseline.get() {
            return known;
        }
        // A model that cannot embed these sentences reports why on the caller's own query.
        let measured = self.encoder.files.measure("baseline", || {
            measure_baseline(|query| self.embed_query(query), |texts| self.embed_passages(texts))
        });
        *self.baseline.get_or_init(|| measured.unwrap_or(0.0))
    }

    fn embed_passage(&self, text: &str, scratch: &mut Scratch) -> Result<Vec<f32>> {
        self.embed(&self.tokenize(&self.encoder.files.recipe.passage_prefix, text)?, scratch)
    }

    fn tokenize(&self, prefix: &str, text: &str) -> Result<Tokens> {
        let Encoder { tokenizer, files, .. } = &self.encoder;
        let mut text = [prefix, tokenizer.clip(text)].concat();
        if files.recipe.lowercase {
            text = text.to_lowercase();
        }
        tokenizer.encode(&text, None)
    }

    fn embed(&self, tokens: &Tokens, scratch: &mut Scratch) -> Result<Vec<f32>> {
        self.pool(&self.states(tokens, scratch)?)
    }

    fn states(&self, tokens: &Tokens, scratch: &mut Scratch) -> Result<Vec<f32>> {
        let wanted = match self.encoder.files.recipe.pooling {
            Pooling::Mean => Wanted::All,
            Pooling::First => Wanted::First,
        };
        self.encoder.encode(tokens, wanted, scratch)
    }

    fn pool(&self, states: &[f32]) -> Result<Vec<f32>> {
        // The sum points the same way as the mean.
        let mut vector = vec![0.0; self.dimensions()];
        for state in states.chunks_exact(self.dimensions()) {
            vector.iter_mut().zip(state).for_each(|(sum, number)| *sum += number);
        }
        let length = dot(&vector, &vector).sqrt();
        if !length.is_normal() {
            return Err(self.encoder.files.damaged(WEIGHTS, "it gives vectors with no direction"));
        }
        vector.iter_mut().for_each(|number| *number /= length);
        Ok(vector)
    }
}

pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
