//! The scan and the forest against exact arithmetic on floats.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::store::{Environment, Location, Store};

const DIMENSIONS: usize = 72;

fn table(folder: &std::path::Path) -> Vectors {
    let store = Store::open(
        &Location::At(folder.to_owned()),
        Environment::new(folder.to_owned(), |_| None),
    )
    .unwrap();
    Vectors::open(&Cache::open(&store).unwrap(), 1)
}

/// Unit vectors in loose clusters, as embeddings are.
fn vectors(count: usize) -> Vec<Vec<f32>> {
    let mut rng = StdRng::seed_from_u64(7);
    let mut noise = || (0..DIMENSIONS).map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f32>>();
    let centres: Vec<_> = (0..50).map(|_| noise()).collect();
    let near = |at: usize| {
        let vector: Vec<f32> =
            centres[at % 50].iter().zip(noise()).map(|(centre, noise)| centre + noise).collect();
        let length = dot(&vector, &vector).sqrt();
        vector.iter().map(|value| value / length).collect()
    };
    (0..count).map(near).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn top_ten(rows: &[u32], cosine: impl Fn(u32) -> f32) -> Vec<u32> {
    let mut scored: Vec<(f32, u32)> = rows.iter().map(|&row| (cosine(row), row)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(10).map(|(_, row)| row).collect()
}

fn fill(table: &Vectors, vectors: &[Vec<f32>], first: u64) {
    for (start, block) in (first..).step_by(500).zip(vectors.chunks(500)) {
        table.append(&(start + 1..).map(Key).take(block.len()).collect::<Vec<_>>(), block).unwrap();
    }
}

#[test]
fn both_paths_find_the_nearest_ten_with_and_without_a_scope() {
    let folder = tempfile::tempdir().unwrap();
    let table = table(folder.path());
    let mut all = vectors(12_030);
    let queries = all.split_off(12_000);
    fill(&table, &all[..11_000], 0);
    table.grow_forest().unwrap();
    fill(&table, &all[11_000..], 11_000);
    let stored = table.read().unwrap();
    let matrix = stored.matrix();
    assert_eq!(stored.forest_rows().unwrap(), 11_000);

    for share in [10, 7, 1] {
        let allowed: Vec<u32> = (0..12_000).filter(|row| row / 7 % 10 < share).collect();
        let (mut by_scan, mut by_forest) = (0, 0);
        for query in &queries {
            let truth = top_ten(&allowed, |row| dot(&all[row as usize], query));
            let cosines = matrix.scan(&Probe::new(query));
            let near = stored.near(query, 100, &allowed).unwrap();
            assert!(
                near.len() <= 1100 && near.iter().all(|row| allowed.binary_search(row).is_ok())
            );
            let found = |rows: &[u32]| {
                top_ten(rows, |row| cosines[row as usize])
                    .iter()
                    .filter(|row| truth.contains(row))
                    .count()
            };
            (by_scan, by_forest) = (by_scan + found(&allowed), by_forest + found(&near));
        }
        assert!(
            by_scan >= 285 && by_forest >= 285,
            "of 300, the scan found {by_scan} and the forest {by_forest}"
        );
    }
}

#[test]
fn compacting_keeps_exactly_the_vectors_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let table = table(folder.path());
    let all = vectors(3000);
    fill(&table, &all, 0);
    let live: FxHashSet<Key> = (1..=3000).step_by(5).map(Key).collect();
    table.compact(&live, 2000).unwrap();
    assert_eq!(table.read().unwrap().len(), 3000);
    table.compact(&live, 0).unwrap();
    let stored = table.read().unwrap();
    assert_eq!(stored.len(), live.len());
    for key in live {
        let kept = stored.matrix().vector(stored.row(key).unwrap());
        assert!((dot(&kept, &all[key.0 as usize - 1]) - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_torn_or_garbled_block_costs_only_itself_and_those_after_it() {
    let all = vectors(1600);
    let harms: [fn(&mut Vec<u8>); 2] =
        [|bytes| bytes.truncate(bytes.len() - 1), |bytes| *bytes.last_mut().unwrap() ^= 1];
    for harm in harms {
        let folder = tempfile::tempdir().unwrap();
        let table = table(folder.path());
        fill(&table, &all[..1500], 0);
        let path = table.files.path(table::FILE);
        let mut bytes = std::fs::read(&path).unwrap();
        harm(&mut bytes);
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(table.read().unwrap().len(), 1000);

        fill(&table, &all[1500..], 1500);
        let stored = table.read().unwrap();
        assert_eq!((stored.len(), stored.row(Key(1200))), (1100, None));
        let last = stored.matrix().vector(stored.row(Key(1600)).unwrap());
        assert!((dot(&last, &all[1599]) - 1.0).abs() < 0.01);
    }
}
