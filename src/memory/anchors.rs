//! Choosing what a memory is anchored to: what a person names, or the files that its text names.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::code::Language;
use crate::error::{Code, Error, Result};
use crate::git::{self, Repository};
use crate::shelf::anchor::{Anchor, Anchored, MAX_ANCHORED_MB};
use crate::store::Store;
use crate::uri::Address;

/// Each further anchor is one more reason to go stale.
const MOST_ANCHORS: usize = 3;

/// The anchor that `PATH` or `PATH#NAME` stands for. The path starts from the current folder, or else
/// from `top`.
pub(super) fn given(store: &Store, top: &Path, argument: &str) -> Result<Anchor> {
    let find = |path: &str| {
        let path =
            crate::uri::strip_scheme(path).map_or(PathBuf::from(path), |it| store.root().join(it));
        let file =
            [&store.env().cwd, top].into_iter().find_map(|it| it.join(&path).canonicalize().ok());
        file.filter(|file| file.is_file())
    };
    let split =
        argument.match_indices('#').map(|(at, _)| (&argument[..at], Some(&argument[at + 1..])));
    let mut readings = [(argument, None)].into_iter().chain(split);
    let Some((path, name)) = readings.find_map(|(path, name)| Some((find(path)?, name))) else {
        let hint =
            "name a file of this project, as in src/db.rs, src/db.rs#connect or README.md#Install";
        return Err(Error::new(
            Code::NotFound,
            format!("there is no file {argument} to anchor to"),
            hint,
        ));
    };
    let Some(file) = Address::below(top, &path) else {
        let message = format!("{} is outside {}", path.display(), top.display());
        return Err(Error::new(Code::OutsideStore, message, "anchor it to a file of this project"));
    };
    if Anchored::read(top, &file).is_none() {
        let message = format!("{file} is over {MAX_ANCHORED_MB} MB, or is not for viking to read");
        return Err(Error::new(Code::TooLarge, message, "anchor it to another file"));
    }
    let name = name.map(str::trim).filter(|name| !name.is_empty());
    Anchor::new(top, file.clone(), name.map(str::to_owned)).ok_or_else(|| {
        let message = format!("{file} has no definition or section {:?}", name.unwrap_or_default());
        Error::new(
            Code::NotFound,
            message,
            "check the name, or leave it out to anchor to the whole file",
        )
    })
}

/// The files of the project that a conversation was about.
pub(super) struct Files {
    top: Option<PathBuf>,
    tracked: OnceCell<Vec<String>>,
}

impl Files {
    pub fn of(store: &Store, project: Option<&str>) -> Self {
        Self { top: store.work_tree_of(project), tracked: OnceCell::new() }
    }

    /// Anchors to the files that `text` names, or to the definitions in them that it names too.
    pub fn named_in(&self, text: &str) -> Vec<Anchor> {
        let Some(top) = &self.top else { return Vec::new() };
        let is_in_path = |c: char| c.is_alphanumeric() || "/._-+@".contains(c);
        let words = text.split(|c| !is_in_path(c)).map(|word| word.trim_end_matches(['.', '-']));
        let mut files: Vec<Address> = Vec::new();
        for file in
            words.filter(|word| word.contains(['.', '/'])).filter_map(|it| self.find(top, it))
        {
            files.extend((!files.contains(&file)).then_some(file));
        }
        let anchors = files.into_iter().take(MOST_ANCHORS).flat_map(|file| {
            let to = |name: Option<&str>| Anchor::new(top, file.clone(), name.map(str::to_owned));
            let names = identifiers(text)
                .into_iter()
                .filter(|name| Language::of(&file).is_some() && *name != file.stem());
            let defined: Vec<Anchor> = names.filter_map(|name| to(Some(name))).collect();
            if defined.is_empty() { Vec::from_iter(to(None)) } else { defined }
        });
        anchors.take(MOST_ANCHORS).collect()
    }

    /// The file that is at `path`, or else the only tracked one whose path ends so.
    fn find(&self, top: &Path, path: &str) -> Option<Address> {
        let exact = Address::below(top, &top.join(path.trim_start_matches("./")));
        if let Some(file) = exact.filter(|file| top.join(file.as_str()).is_file()) {
            return (!git::ignores(top)(file.as_str().as_ref(), false)).then_some(file);
        }
        let list =
            || Repository::around(top).and_then(|it| it.records(&["ls-files"])).unwrap_or_default();
        let ending = format!("/{path}");
        let mut matches = self.tracked.get_or_init(list).iter().filter(|it| it.ends_with(&ending));
        let only = matches.next().filter(|_| matches.next().is_none())?;
        Address::root().resolve(only).ok()
    }
}

/// The first few words of `text` that are written as code.
fn identifiers(text: &str) -> Vec<&str> {
    const MOST: usize = 8;
    let mut names = Vec::new();
    for (number, span) in text.split('`').enumerate() {
        for piece in span.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let name = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let is_code = (number % 2 == 1 && !span.contains('/'))
                || piece.ends_with('(')
                || name.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
            if is_code && name.len() > 2 && !names.contains(&name) && names.len() < MOST {
                names.push(name);
            }
        }
    }
    names
}
