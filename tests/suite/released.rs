//! A program written against the root exports of the first release. It names every item, field and
//! variant that was documented there, so it stops compiling if one is changed.

use std::path::{Path, PathBuf};

use viking::{
    Address, Code, Coverage, Environment, Error, Filter, Hit, Hits, Layer, Lines, Location, Mode,
    Part, Reading, Request, Result, Source, Store, Type,
};

use crate::sandbox::Sandbox;
use crate::search::NOTES;

const _: fn(&Location, Environment) -> Result<Store> = Store::open;
const _: fn(&Store) -> &Path = Store::root;
const _: fn(&Store, &Address) -> PathBuf = Store::path;
const _: fn(&Store, &str) -> Result<Address> = Store::address;
const _: fn(&Store, &Address) -> String = Store::show;
const _: fn(&Store, &Request, usize) -> Result<Hits> = viking::search;
const _: fn(&Store, &str, Layer, &Part) -> Result<Reading> = viking::read;
const _: [Mode; 4] = [Mode::Auto, Mode::Keyword, Mode::Vector, Mode::Hybrid];
const _: [Type; 3] = [Type::Resource, Type::Memory, Type::Skill];
const _: [Source; 3] = [Source::Stored, Source::Fallback, Source::Unavailable];
const _: [Location; 2] = [Location::Nearest, Location::Personal];
const _: [Code; 12] = {
    use Code::*;
    [
        Usage,
        NotFound,
        OutsideStore,
        Config,
        InvalidInput,
        TooLarge,
        Conflict,
        Io,
        Cache,
        Model,
        Git,
        Network,
    ]
};

fn is_shared<T: Send + Sync + std::fmt::Debug>(_: &T) {}

fn is_data<T: Clone + Send + Sync + serde::Serialize>(_: &T) {}

fn open(sandbox: &Sandbox) -> Store {
    let env = Environment::new(sandbox.root(), |_| None);
    assert_eq!(env.clone().cwd, sandbox.root());
    Store::open(&Location::At(sandbox.root()), env).unwrap()
}

#[test]
fn it_searches() {
    let sandbox = Sandbox::new(&NOTES);
    let store = open(&sandbox);
    let mut filter = Filter::default();
    filter.scopes.push(Address::parse("viking://ops").unwrap());
    filter.excluded.push(Address::root().resolve("ops/deploys.md").unwrap());
    (filter.types, filter.tags) = (vec![Type::Resource], vec!["storage".to_owned()]);
    let mut request = Request::new("database");
    (request.mode, request.filter, request.min_score) = (Mode::Keyword, filter, Some(0.01));
    (request.wait, request.rerank) = (Request::default().wait, false);
    is_shared(&(&store, request.clone()));

    let hits = viking::search(&store, &request, 10).unwrap();
    is_data(&hits);
    let Hits { results, truncated, mode, vectors: Coverage { embedded, total, .. }, .. } = hits;
    assert_eq!((results.len(), truncated, mode, embedded, total), (1, false, Mode::Keyword, 0, 7));
    let Hit { address, kind, title, summary, score, heading, lines, snippet, tokens, .. } =
        &results[0];
    assert_eq!(
        (address.as_str(), *kind, *lines),
        ("ops/backups.md", Type::Resource, Lines::new(4, 6))
    );
    assert_eq!([title, heading], ["Backups"; 2]);
    assert_eq!([summary, snippet], ["The database is copied to cold storage every night."; 2]);
    assert!((0.0..1.0f32).contains(score) && *tokens > 0usize);
}

#[test]
fn it_reads() {
    let sandbox = Sandbox::new(&NOTES);
    let store = open(&sandbox);
    let read = |layer, part| viking::read(&store, "ops/deploys.md", layer, &part).unwrap();
    let reading = read(Layer::Full, Part::Lines("3".parse().unwrap()));
    is_data(&reading);
    let Reading { address, layer, source, text, tokens, lines, .. } = reading;
    let Lines { first, last } = lines.unwrap();
    assert_eq!(
        (text.as_str(), source, first, last),
        ("Deploys run on Friday.\n", Source::Stored, 3, 3)
    );
    // `Layer` is exhaustive, so it cannot grow.
    let number = match layer {
        Layer::Abstract => 0,
        Layer::Overview => 1,
        Layer::Full => 2,
    };
    assert_eq!((number, tokens), (2, 6));
    assert!(read(Layer::Full, Part::Section("Rolling back".into())).text.contains("rollback"));
    assert_eq!(read(Layer::Abstract, Part::Whole).text, "Deploys run on Friday.");

    let folder = address.parent().unwrap();
    assert_eq!([address.name(), address.stem()], ["deploys.md", "deploys"]);
    assert_eq!(
        [address.uri(), address.relative_to(&folder)],
        ["viking://ops/deploys.md", "deploys.md"]
    );
    assert!(address.is_markdown() && folder.contains(&address) && !folder.is_root());
    assert_eq!((address.parts().count(), address.ancestors().count()), (2, 2));
}

#[test]
fn it_fails() {
    let sandbox = Sandbox::new(&NOTES);
    let error =
        viking::read(&open(&sandbox), "../n.md", Layer::Full, &Part::default()).unwrap_err();
    is_data(&error);
    let boxed: Box<dyn std::error::Error> = error.clone().into();
    let Error { code, message, hint, .. } = error;
    assert_eq!((code, message, hint.is_empty()), (Code::OutsideStore, boxed.to_string(), false));
}
