//! The exact scan against arroy's forest, and against a forest of binary-quantised vectors.
//!
//! The vectors are those of the aws set. Larger tables add blends of two of them, which keep the
//! shape of real embeddings. The truth is the exact top ten in floats.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use arroy::distances::BinaryQuantizedCosine;
use heed::CommitOrAbort;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use viking::index::Cache;
use viking::index::Model;
use viking::index::vectors::{Key, Probe, Vectors};
use viking::{Environment, Location, Store};

use crate::harness::{Result, median, queries, time, viking};

const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];
/// Above this, the float forest takes gigabytes and many minutes to build.
const LARGEST_FLOAT_FOREST: usize = 100_000;
const QUERIES: usize = 20;
/// How many rows a forest proposes for rescoring, as in a search.
const PROPOSED: usize = 500;

/// Finds the ten rows of a scope that are nearest to a question.
type Search<'a> = dyn Fn(&[f32], &[u32]) -> Result<Vec<u32>> + 'a;

fn open(root: &Path) -> Result<(Store, Cache)> {
    let store = Store::open(
        &Location::At(root.to_owned()),
        Environment::new(root.to_owned(), |name| std::env::var(name).ok()),
    )?;
    let cache = Cache::open(&store)?;
    Ok((store, cache))
}

pub fn run(data: &Path) -> Result<()> {
    let aws = data.join("aws/docs");
    time(&mut viking(&aws, &["index"]))?;
    let (store, cache) = open(&aws)?;
    let model = Model::fetch(&store, &cache)?;
    let stored = model.vectors.read()?;
    let matrix = stored.matrix();
    let real: Vec<Vec<f32>> = (0..stored.len() as u32).map(|row| matrix.vector(row)).collect();
    let questions = queries(&data.join("aws/queries.jsonl"))?;
    let questions = questions
        .iter()
        .take(QUERIES)
        .map(|question| model.embed_query(question))
        .collect::<viking::Result<Vec<_>>>()?;

    println!(
        "| Vectors | Method | Query | Recall@10 | Query, 70% in scope | Recall@10 | Build | Size |\n|---|---|---|---|---|---|---|---|"
    );
    let mut rng = StdRng::seed_from_u64(1);
    let mut all: Vec<Vec<f32>> = Vec::new();
    for size in SIZES {
        // Even the first is a blend, so that no vector is already on the grid that storage rounds to.
        all.resize_with(size, || {
            let (a, b, share) = (
                &real[rng.random_range(0..real.len())],
                &real[rng.random_range(0..real.len())],
                rng.random_range(0.1..0.5),
            );
            let blend: Vec<f32> = a.iter().zip(b).map(|(a, b)| a + share * b).collect();
            let length = dot(&blend, &blend).sqrt();
            blend.iter().map(|value| value / length).collect()
        });
        measure(&all, &questions)?;
    }
    Ok(())
}

fn measure(all: &[Vec<f32>], questions: &[Vec<f32>]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (_store, cache) = open(scratch.path())?;
    let table = Vectors::open(&cache, 1);
    let started = Instant::now();
    for (block, vectors) in all.chunks(2048).enumerate() {
        table.append(
            &(0..vectors.len()).map(|row| Key::of(&format!("{block} {row}"))).collect::<Vec<_>>(),
            vectors,
        )?;
    }
    let scopes: [Vec<u32>; 2] =
        [10, 7].map(|tenths| (0..all.len() as u32).filter(|row| row / 100 % 10 < tenths).collect());
    let truth = |question: &Vec<f32>| {
        let cosines: Vec<f32> = all.par_iter().map(|vector| dot(vector, question)).collect();
        scopes.each_ref().map(|scope| top_ten(scope, |row| cosines[row as usize]))
    };
    let (build, truths) = (started.elapsed(), questions.iter().map(truth).collect::<Vec<_>>());
    let report =
        |method: &str, build: std::time::Duration, bytes: u64, search: &Search| -> Result<()> {
            print!("| {} | {method} |", all.len());
            for (at, scope) in scopes.iter().enumerate() {
                let (mut times, mut found) = (Vec::new(), 0);
                for (question, truth) in questions.iter().zip(&truths) {
                    let started = Instant::now();
                    found += search(question, scope)?
                        .iter()
                        .filter(|row| truth[at].contains(row))
                        .count();
                    times.push(started.elapsed().as_secs_f64() * 1e3);
                }
                print!(
                    " {:.1} ms | {:.3} |",
                    median(times),
                    found as f64 / (10 * questions.len()) as f64
                );
            }
            println!(" {:.1} s | {} MB |", build.as_secs_f64(), bytes / 1_000_000);
            Ok(())
        };

    let (stored, rows_bytes) = (table.read()?, cache.size());
    let matrix = stored.matrix();
    let rescored = |question: &[f32], rows: Vec<u32>| {
        let probe = Probe::new(question);
        top_ten(&rows, |row| matrix.cosine(row, &probe))
    };
    report("scan", build, rows_bytes, &|question, scope| {
        let cosines = matrix.scan(&Probe::new(question));
        Ok(top_ten(scope, |row| cosines[row as usize]))
    })?;
    if all.len() <= LARGEST_FLOAT_FOREST {
        let started = Instant::now();
        table.grow_forest()?;
        let (build, grown) = (started.elapsed(), table.read()?);
        report("forest", build, cache.size() - rows_bytes, &|question, scope| {
            Ok(rescored(question, grown.near(question, PROPOSED, scope)?))
        })?;
    }

    let folder = tempfile::tempdir()?;
    // SAFETY: the folder is this function's own.
    let env = unsafe { heed::EnvOpenOptions::new().map_size(1 << 34).open(folder.path()) }?;
    let database: arroy::Database<BinaryQuantizedCosine> = env
        .create_databases_and_commit(env.write_txn()?, |opener, txn| {
            opener.create_database(txn, None).map(CommitOrAbort::<_, ()>::Commit)
        })?
        .unwrap_commit();
    let (started, writer, mut txn) =
        (Instant::now(), arroy::Writer::new(database, 0, all[0].len()), env.write_txn()?);
    (0..).zip(all).try_for_each(|(row, vector)| writer.add_item(&mut txn, row, vector))?;
    writer.builder(&mut StdRng::seed_from_u64(0)).n_trees(4).build(&mut txn)?;
    txn.commit()?;
    let txn = env.read_txn()?;
    let reader = arroy::Reader::open(&txn, 0, database)?;
    // As many rows as can be inspected in about the time of a scan.
    report("binary forest", started.elapsed(), env.real_disk_size()?, &|question, scope| {
        let (scope, mut search) = (scope.iter().copied().collect(), reader.nns(PROPOSED));
        search
            .search_k(NonZeroUsize::MIN.saturating_add(all.len() / 10))
            .oversampling(NonZeroUsize::MIN)
            .candidates(&scope);
        Ok(rescored(
            question,
            search.by_vector(&txn, question)?.into_iter().map(|(row, _)| row).collect(),
        ))
    })
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn top_ten(rows: &[u32], cosine: impl Fn(u32) -> f32) -> Vec<u32> {
    let mut scored: Vec<(f32, u32)> = rows.iter().map(|&row| (cosine(row), row)).collect();
    if scored.len() > 10 {
        scored.select_nth_unstable_by(10, |a, b| b.0.total_cmp(&a.0));
    }
    scored.iter().take(10).map(|(_, row)| *row).collect()
}
