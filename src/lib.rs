//! A context store for AI agents, over a git-tracked folder of markdown.
//!
//! ```
//! use viking::{Environment, Layer, Location, Part, Request, Searcher, Store};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().to_owned();
//! # std::fs::write(folder.join("deploys.md"), "# Deploys\n\nTo roll back, run the rewind script.\n")?;
//! // A program would pass `|name| std::env::var(name).ok()`, to find the user's settings and models.
//! let env = Environment::new(folder.clone(), |_| None).on_warning(|text| eprintln!("{text}"));
//! let store = Store::open(&Location::At(folder), env)?;
//!
//! let searcher = Searcher::new(store.clone());
//! let hits = searcher.search(&Request::new("how do we roll back?"), 5)?;
//! let best = viking::read(&store, &hits.results[0].address.uri(), Layer::Full, &Part::Whole)?;
//! assert!(best.text.contains("rewind script"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Open a store | [`Store::open`] |
//! | Search once, or many times | [`search`], [`Searcher::search`] |
//! | Pack evidence for a prompt | [`Searcher::context`] |
//! | Read a file, its abstract or its overview | [`read`] |
//! | Archive a conversation and learn from it | [`commit_session`] |
//! | Keep a fact, and list what is kept | [`remember`], [`recall`] |
//!
//! Every call blocks, and may be made from any thread and beside any other `viking` process.
//!
//! The library returns data: it never prints or exits. It takes viking's own settings only from the
//! [`Environment`] that it is given. The process's environment still reaches git and the other
//! programs that it runs, and decides the time zone, the temporary folder, proxies, certificates,
//! the number of threads and git's global ignore file. It logs its reasons through `tracing`.
//!
//! The items on this page are its stable interface. The hidden modules serve the `viking` binary
//! and its benchmarks, and may change in any release.

#![deny(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

#[doc(hidden)]
pub mod agents;
#[doc(hidden)]
pub mod archive;
#[doc(hidden)]
pub mod browse;
mod code;
#[doc(hidden)]
pub mod doctor;
#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod forget;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
#[doc(hidden)]
pub mod git;
mod hash;
mod http;
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod ingest;
#[doc(hidden)]
pub mod layers;
mod library;
#[doc(hidden)]
pub mod links;
#[doc(hidden)]
pub mod markdown;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod model;
mod process;
#[doc(hidden)]
pub mod reflect;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod retrieve;
mod seal;
#[doc(hidden)]
pub mod searcher;
mod secrets;
#[doc(hidden)]
pub mod session;
mod shelf;
#[doc(hidden)]
pub mod skill;
mod statement;
#[doc(hidden)]
pub mod store;
mod terms;
#[doc(hidden)]
pub mod tokens;
#[doc(hidden)]
pub mod transaction;
#[doc(hidden)]
pub mod uri;
#[doc(hidden)]
pub mod watch;

#[doc(inline)]
pub use crate::{
    browse::{Part, Reading, read},
    error::{Code, Error, Result},
    index::Coverage,
    layers::{Layer, Source},
    library::{CommittedSession, Message, commit_session, remember},
    markdown::Lines,
    memory::{Action, Category, Decision, Memory, Recall, recall},
    retrieve::context::{Context, ContextOptions, Entry, Form},
    retrieve::{Hit, Hits, search},
    searcher::{Mode, Request, Searcher},
    store::{Environment, Location, Store, filter::Filter, layout::Type},
    uri::Address,
};
