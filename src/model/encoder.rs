//! Tokens to hidden states, by the fused pass where it applies and by candle elsewhere.

use super::config::{Config, MIN_TOKENS};
use super::files::{ModelFiles, TOKENIZER, WEIGHTS};
use super::fused::{Fused, Scratch};
use super::machine::Cpu;
use super::stock::Stock;
use super::tokenizer::{Tokenizer, Tokens};
use crate::error::Result;

/// The limit for a model that sets none. Attention's cost grows with the square of the length.
pub const DEFAULT_MAX_TOKENS: usize = 512;

/// Which implementation to run.
#[derive(Clone, Copy)]
pub enum Engine {
    /// The fused pass and the mapped tokenizer, for models that they cover.
    Fast(Cpu),
    /// candle-transformers and the `tokenizers` crate.
    Stock,
}

/// The tokens whose final states the caller will read.
#[derive(Clone, Copy)]
pub enum Wanted {
    First,
    All,
}

impl Wanted {
    /// How many those are in a text of `tokens` tokens.
    pub fn of(self, tokens: usize) -> usize {
        match self {
            Self::First => 1,
            Self::All => tokens,
        }
    }
}

/// A tokenizer and the network that reads its tokens.
pub struct Encoder {
    pub files: ModelFiles,
    pub tokenizer: Tokenizer,
    /// The numbers in one token's state.
    pub dimensions: usize,
    network: Network,
}

enum Network {
    Fused(Fused),
    Stock(Box<Stock>),
}

impl Encoder {
    pub fn load(files: &ModelFiles, engine: Engine) -> Result<Self> {
        let config = Config::read(files)?;
        let shape = config.shape;
        let limit = files.recipe.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
        let limit = limit.clamp(MIN_TOKENS, shape.positions);
        let tokenizer = match engine {
            Engine::Fast(_) => Tokenizer::load(files, limit)?,
            Engine::Stock => Tokenizer::load_stock(files, limit)?,
        };
        let network = match engine {
            Engine::Fast(cpu) if config.is_plain_bert() && Fused::fits(&shape) => {
                Network::Fused(Fused::load(files, shape, cpu)?)
            }
            _ => Network::Stock(Box::new(Stock::load(files, &config)?)),
        };
        Ok(Self { files: files.clone(), tokenizer, dimensions: shape.hidden, network })
    }

    /// The final state of each wanted token, one after another. Every number is finite.
    pub fn encode(
        &self,
        tokens: &Tokens,
        wanted: Wanted,
        scratch: &mut Scratch,
    ) -> Result<Vec<f32>> {
        if tokens.ids.is_empty() {
            return Err(self.files.damaged(TOKENIZER, "it gives no tokens, not even special ones"));
        }
        let states = match &self.network {
            Network::Fused(fused) => fused.encode(tokens, wanted, scratch).ok_or_else(|| {
                self.files.damaged(WEIGHTS, "it lacks a token or position that the model uses")
            })?,
            Network::Stock(stock) => {
                stock.encode(tokens, wanted).map_err(|why| self.files.damaged(WEIGHTS, why))?
            }
        };
        if !states.iter().all(|number| number.is_finite()) {
            return Err(self.files.damaged(WEIGHTS, "it gives values that are not numbers"));
        }
        Ok(states)
    }
}
