//! The benchmarks. `docs/benchmarks.md` describes the data folder and holds the current figures.
//!
//! ```sh
//! cargo bench -- DATA [NAME...]
//! ```

mod busy;
mod context;
mod doctor;
mod embedding;
mod growth;
mod harness;
mod hook;
mod memory;
mod pdf;
mod quality;
mod sessions;
mod speed;
mod vectors;

use std::path::{Path, PathBuf};

use self::harness::Result;

type Benchmark = fn(&Path) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("quality", quality::run),
    ("context", context::run),
    ("signals", quality::signals),
    ("rerank", quality::rerank),
    ("speed", speed::run),
    ("busy", busy::run),
    ("doctor", doctor::run),
    ("embedding", |data| embedding::run(&data.join("aws/docs"))),
    ("vectors", vectors::run),
    ("growth", growth::run),
    ("memory", memory::run),
    ("sessions", sessions::run),
    ("hook", hook::run),
    ("pdf", pdf::run),
];

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let names: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    let usage = format!("usage: cargo bench -- DATA [{}]...", names.join("|"));
    let Some(data) = args.next().map(PathBuf::from) else {
        eprintln!("{usage}");
        return Ok(());
    };
    let chosen: Vec<String> = args.collect();
    if !data.is_dir() || chosen.iter().any(|name| !names.contains(&name.as_str())) {
        return Err(usage.into());
    }
    for (name, run) in BENCHMARKS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|wanted| wanted == name))
    {
        println!("\n## {name}\n");
        run(&data.canonicalize()?)?;
    }
    Ok(())
}
