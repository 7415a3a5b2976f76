//! Stored vectors as rows of bytes, and their cosines to a query.
//!
//! A row is a scale and one signed byte for each dimension: a quarter of the size of floats, with
//! an error in the cosine of about 0.001.

use wide::{i8x16, i16x16, i32x8};

/// A query vector in the form that multiplies fastest with a row.
pub struct Probe {
    lanes: Vec<i16x16>,
    scale: f32,
}

impl Probe {
    pub fn new(vector: &[f32]) -> Self {
        // Small enough that a sum over 4,096 dimensions fits in 32 bits.
        let scale = scale_for(vector, 4000.0);
        let lane = |values: &[f32]| {
            i16x16::from_array(std::array::from_fn(|at| {
                values.get(at).map_or(0, |value| (value / scale).round() as i16)
            }))
        };
        Self { lanes: vector.chunks(16).map(lane).collect(), scale }
    }

    fn cosine(&self, row: &[u8]) -> f32 {
        let (scale, values) = split(row);
        let mut sum = i32x8::ZERO;
        for (lane, &bytes) in self.lanes.iter().zip(values.as_chunks::<16>().0) {
            sum += lane.dot(i16x16::from_i8x16(i8x16::from_array(bytemuck::cast(bytes))));
        }
        sum.reduce_add() as f32 * scale * self.scale
    }
}

fn scale_for(vector: &[f32], largest: f32) -> f32 {
    vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / largest
}

/// A vector's row, padded to whole lanes.
pub(super) fn quantize(vector: &[f32]) -> Vec<u8> {
    let scale = scale_for(vector, 127.0);
    let mut row = scale.to_le_bytes().to_vec();
    row.extend(vector.iter().map(|value| (value / scale).round() as i8 as u8));
    row.resize(4 + vector.len().next_multiple_of(16), 0);
    row
}

fn split(row: &[u8]) -> (f32, &[u8]) {
    row.split_first_chunk()
        .map_or((0.0, row), |(scale, values)| (f32::from_le_bytes(*scale), values))
}

/// Every stored row, borrowed from the mapped file.
pub struct Matrix<'a> {
    /// Each block with the number of its first row.
    blocks: Vec<(u32, &'a [u8])>,
    row_bytes: usize,
}

impl<'a> Matrix<'a> {
    pub(super) fn new(blocks: Vec<(u32, &'a [u8])>, row_bytes: usize) -> Self {
        Self { blocks, row_bytes }
    }

    /// The cosine of every row to `probe`, by row.
    pub fn scan(&self, probe: &Probe) -> Vec<f32> {
        let mut cosines = Vec::new();
        self.blocks.iter().for_each(|(_, block)| {
            cosines.extend(block.chunks_exact(self.row_bytes).map(|row| probe.cosine(row)))
        });
        cosines
    }

    pub fn cosine(&self, row: u32, probe: &Probe) -> f32 {
        probe.cosine(self.bytes(row))
    }

    pub fn vector(&self, row: u32) -> Vec<f32> {
        let (scale, values) = split(self.bytes(row));
        values.iter().map(|&value| f32::from(value as i8) * scale).collect()
    }

    /// Whether its rows are of the size of `vector`.
    pub fn suits(&self, vector: &[f32]) -> bool {
        self.blocks.is_empty() || self.dimensions() == vector.len().next_multiple_of(16)
    }

    pub(super) fn dimensions(&self) -> usize {
        self.row_bytes.saturating_sub(4)
    }

    fn bytes(&self, row: u32) -> &'a [u8] {
        let (first, block) =
            self.blocks[self.blocks.partition_point(|(first, _)| *first <= row) - 1];
        &block[(row - first) as usize * self.row_bytes..][..self.row_bytes]
    }
}
