//! A context store for AI agents, over a git-tracked folder of markdown.
//!
//! The library returns data: it never prints or exits, and it reads settings only from the
//! [`Environment`] it is given. The items on this page are its stable interface. The hidden modules
//! serve the `viking` binary and its benchmarks, and may change in any release.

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
pub mod report;
#[doc(hidden)]
pub mod retrieve;
mod seal;
#[doc(hidden)]
pub mod searcher;
mod secrets;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod skill;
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
    markdown::Lines,
    retrieve::context::{Context, ContextOptions, Entry, Form},
    retrieve::{Hit, Hits, search},
    searcher::{Mode, Request, Searcher},
    store::{Environment, Location, Store, filter::Filter, layout::Type},
    uri::Address,
};
