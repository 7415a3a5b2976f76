//! The file of a model's vectors: an id, and then a block for each batch that was embedded.
//!
//! ```text
//! checksum   of the rest of the block
//! count      of its rows
//! row size   in bytes
//! keys, then rows
//! ```
//!
//! Blocks keep a scan sequential, and let an interrupted run resume. A reader stops at the first one
//! that is unfinished or damaged, and the next writer replaces the file with what came before it.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use tantivy::directory::OwnedBytes;
use tracing::debug;

use super::{Key, Matrix, unwritable};
use crate::error::{IoContext, Result};
use crate::index::storage::{Flush, Storage, checksum};

pub const FILE: &str = "rows";
const ID_BYTES: usize = 8;
const KEY_BYTES: usize = 8;

/// A vector's key and its quantized values.
pub type Row<'a> = (Key, &'a [u8]);

pub struct Table {
    bytes: OwnedBytes,
    blocks: Vec<Block>,
    row_bytes: usize,
}

struct Block {
    /// The number of its first row.
    first: u32,
    keys: Range<usize>,
    rows: Range<usize>,
}

impl Block {
    fn count(&self) -> usize {
        self.keys.len() / KEY_BYTES
    }
}

impl Table {
    /// One that has never been written is empty.
    pub fn read(files: &Storage) -> Result<Self> {
        let mut table = Self { bytes: OwnedBytes::empty(), blocks: Vec::new(), row_bytes: 0 };
        let Some(file) = files.read(FILE).at("read", &files.path(FILE))? else { return Ok(table) };
        table.bytes = file.bytes;
        while let Some((block, row_bytes)) = table.next_block(file.is_sealed) {
            table.blocks.push(block);
            table.row_bytes = row_bytes;
        }
        if !table.is_whole() {
            debug!(sound = table.len(), "the vectors end in an unfinished or damaged block");
        } else if !file.is_sealed {
            files.seal(FILE);
        }
        Ok(table)
    }

    /// The block after those that have been read, and the size of its rows.
    fn next_block(&self, is_sealed: bool) -> Option<(Block, usize)> {
        let (sum, rest) = self.bytes.get(self.end()..)?.split_first_chunk()?;
        let number = |at: usize| Some(u32::from_le_bytes(*rest.get(at..)?.first_chunk()?) as usize);
        let (count, row_bytes) = (number(0)?, number(4)?);
        let body =
            rest.get(..count.checked_mul(row_bytes.checked_add(KEY_BYTES)?)?.checked_add(8)?)?;
        let fits = count > 0 && row_bytes > 0 && [0, row_bytes].contains(&self.row_bytes);
        let keys = self.end() + 16..self.end() + 16 + count * KEY_BYTES;
        let rows = keys.end..keys.end + count * row_bytes;
        (fits && (is_sealed || checksum(body) == *sum))
            .then(|| (Block { first: self.len() as u32, keys, rows }, row_bytes))
    }

    fn end(&self) -> usize {
        self.blocks.last().map_or(ID_BYTES, |block| block.rows.end)
    }

    /// Whether the file exists, and has nothing but sound blocks.
    pub fn is_whole(&self) -> bool {
        self.end() == self.bytes.len()
    }

    /// Stays the same for as long as each row keeps its number.
    pub fn id(&self) -> u64 {
        self.bytes.first_chunk().map_or(0, |id| u64::from_le_bytes(*id))
    }

    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.first as usize + block.count())
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let keys =
            self.blocks.iter().flat_map(|block| self.bytes[block.keys.clone()].as_chunks().0);
        keys.map(|&key| Key(u64::from_le_bytes(key)))
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let of = |block: &Block| self.bytes[block.rows.clone()].chunks_exact(self.row_bytes);
        self.keys().zip(self.blocks.iter().flat_map(of))
    }

    pub fn matrix(&self) -> Matrix<'_> {
        let blocks = self.blocks.iter().map(|block| (block.first, &self.bytes[block.rows.clone()]));
        Matrix::new(blocks.collect(), self.row_bytes)
    }

    /// Adds a block to a file that [is whole](Self::is_whole).
    pub fn append(files: &Storage, rows: &[Row]) -> Result<()> {
        files.append(FILE, &encode(rows), "vectors").map_err(unwritable)
    }

    /// Replaces the file.
    pub fn write<'a>(files: &Storage, blocks: impl Iterator<Item = &'a [Row<'a>]>) -> Result<()> {
        let mut bytes = RandomState::new().hash_one(()).to_le_bytes().to_vec();
        blocks.for_each(|rows| bytes.extend(encode(rows)));
        files.replace(FILE, bytes, Flush::Yes, "vectors").map_err(unwritable)
    }
}

fn encode(rows: &[Row]) -> Vec<u8> {
    let Some((_, first)) = rows.first() else { return Vec::new() };
    let mut body = [rows.len(), first.len()].map(|number| (number as u32).to_le_bytes()).concat();
    body.extend(rows.iter().flat_map(|(key, _)| key.0.to_le_bytes()));
    rows.iter().for_each(|(_, row)| body.extend_from_slice(row));
    [&checksum(&body), body.as_slice()].concat()
}
