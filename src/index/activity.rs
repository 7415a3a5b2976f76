//! What was read, and how queries went. No query text is kept.
//!
//! Both are logs of fixed-size records, appended without a lock so that no reader waits. They are
//! statistics: a record that is lost costs nothing, so no failure here is reported.

use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::Cache;
use crate::store::Store;
use crate::store::durable::write_atomically;
use crate::uri::Address;

const READS: &str = "reads.log";
const QUERIES: &str = "queries.log";
/// A log that reaches this many records keeps its newer half.
const MOST_RECORDS: usize = 20_000;
/// After this long, a read or an edit counts half.
const HALF_LIFE_DAYS: f32 = 14.0;

type Record = [u64; 2];

/// How the latest 10,000 or more searches went.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct QueryStats {
    pub count: usize,
    pub empty_share: f32,
    pub median_ms: f32,
    pub p95_ms: f32,
}

/// How much each file was read lately.
pub struct Usage {
    reads: FxHashMap<u64, f32>,
    now: i64,
}

/// Notes that files were read in full. A store without a cache is left without one.
pub fn record_reads<'a>(store: &Store, files: impl Iterator<Item = &'a Address>) {
    let records: Vec<Record> =
        files.map(|file| [id(file), Timestamp::now().as_second() as u64]).collect();
    if !records.is_empty()
        && Cache::exists(store)
        && let Ok(cache) = Cache::open_lasting(store)
    {
        append(&cache, READS, &records);
    }
}

pub fn record_query(cache: &Cache, took: Duration, is_empty: bool) {
    append(cache, QUERIES, &[[took.as_micros() as u64, is_empty.into()]]);
}

pub(super) fn query_stats(cache: &Cache) -> QueryStats {
    let mut records = read(cache, QUERIES);
    records.sort_unstable();
    let count = records.len();
    let milliseconds = |percent: usize| {
        records.get(count * percent / 100).map_or(0.0, |[micros, _]| *micros as f32 / 1000.0)
    };
    let empty = records.iter().filter(|[_, is_empty]| *is_empty == 1).count();
    QueryStats {
        count,
        empty_share: empty as f32 / count.max(1) as f32,
        median_ms: milliseconds(50),
        p95_ms: milliseconds(95),
    }
}

impl Usage {
    pub fn load(cache: &Cache) -> Self {
        let mut usage = Self { reads: FxHashMap::default(), now: Timestamp::now().as_second() };
        for [file, second] in read(cache, READS) {
            *usage.reads.entry(file).or_default() += usage.freshness(second as i64);
        }
        usage
    }

    /// From 0 to 1: mostly how often the file was read lately, and a little how lately it changed.
    pub fn score(&self, file: &Address, modified_nanos: i64) -> f32 {
        let reads = self.reads.get(&id(file)).copied().unwrap_or(0.0);
        0.75 * reads / (reads + 2.0) + 0.25 * self.freshness(modified_nanos / 1_000_000_000)
    }

    fn freshness(&self, second: i64) -> f32 {
        let days = self.now.saturating_sub(second).max(0) / 86_400;
        0.5f32.powf(days as f32 / HALF_LIFE_DAYS)
    }
}

fn id(file: &Address) -> u64 {
    xxh3_64(file.as_str().as_bytes())
}

fn append(cache: &Cache, name: &str, records: &[Record]) {
    if !cache.files.is_on_disk() {
        return;
    }
    let path = cache.files.path(name);
    let length = File::options().create(true).append(true).open(&path).and_then(|mut log| {
        log.write_all(bytemuck::cast_slice(records))?;
        Ok(log.metadata()?.len() as usize)
    });
    match length {
        // A write was cut short, so later records are out of step.
        Ok(length) if length % size_of::<Record>() != 0 => _ = fs::remove_file(&path),
        Ok(length) if length > MOST_RECORDS * size_of::<Record>() => {
            let all = read(cache, name);
            _ = write_atomically(&path, bytemuck::cast_slice(&all[all.len() / 2..]));
        }
        _ => {}
    }
}

fn read(cache: &Cache, name: &str) -> Vec<Record> {
    let Ok(Some(log)) = cache.files.read(name) else { return Vec::new() };
    log.bytes.chunks_exact(size_of::<Record>()).map(bytemuck::pod_read_unaligned).collect()
}
