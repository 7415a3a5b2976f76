//! Proposing memories as rules for the file that a team's agents already read, such as `AGENTS.md`.

use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;
use similar::TextDiff;

use super::remember::active;
use super::{Category, Memory, Recall, recall};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::fingerprint::KeyWords;
use crate::markdown::prose;
use crate::shelf::Assessor;
use crate::store::files::line_ending;
use crate::store::{Store, project_tag};
use crate::uri::Address;

const MAX_FILE_MB: u64 = 4;

/// A change that has not been made.
#[derive(Debug, Serialize)]
pub struct Proposed {
    /// The memories that it adds.
    pub results: Vec<Memory>,
    pub truncated: bool,
    /// The file, from the top of the work tree.
    pub to: Address,
    /// For `git apply`. It is empty if the file has every rule already.
    pub diff: String,
}

/// The diff that adds the memories at `uris` to the file at `path`. Each is looked for in
/// `stores`, in their order. With none, it adds the project's own rules that are in no doubt.
pub fn propose(stores: [&Store; 2], uris: &[String], path: &Path) -> Result<Proposed> {
    let [personal, project] = stores;
    let tag = project_tag(project.root());
    let assessor = Assessor::over(vec![(personal, Some(&tag)), (project, None)]);
    let find = |uri: &String| {
        let found =
            |at: usize| Ok(assessor.assess(at, active(stores[at], &stores[at].address(uri)?)?));
        found(0).or_else(|_: Error| found(1))
    };
    let mut memories: Vec<Memory> = uris.iter().map(find).collect::<Result<_>>()?;
    if uris.is_empty() {
        let rules = Recall { categories: vec![Category::Preferences], ..Recall::default() };
        let captured =
            recall(personal, &rules)?.into_iter().filter(|it| !it.is_global() && it.holds_in(&tag));
        let all = captured
            .map(|it| (0, it))
            .chain(recall(project, &rules)?.into_iter().map(|it| (1, it)));
        memories.extend(
            all.map(|(at, it)| assessor.assess(at, it)).filter(|it| it.standing.caveat.is_none()),
        );
    }
    for (memory, caveat) in
        memories.iter().filter_map(|it| Some((it, it.standing.caveat.as_ref()?)))
    {
        project.reporter().warn(format!("{} is {caveat}", memory.address.uri()));
    }

    let (to, old) = read(project, path)?;
    let (mut new, end) = (
        old.clone().unwrap_or_default(),
        line_ending(old.as_deref().unwrap_or_default().as_bytes()),
    );
    memories.retain(|memory| {
        let (rule, words) = (KeyWords::of(&memory.text).0, KeyWords::of(&new).0);
        if !rule.is_empty() && words.windows(rule.len()).any(|run| run == rule) {
            return false;
        }
        let last = new.lines().last().unwrap_or_default().trim_start_matches('\u{feff}');
        let bullet = ["- ", "* ", "+ "].into_iter().find(|it| last.starts_with(it));
        let needs_gap = bullet.is_none() && !last.trim().is_empty();
        let breaks = usize::from(!new.is_empty() && !new.ends_with('\n')) + usize::from(needs_gap);
        new = format!(
            "{new}{}{}{}{end}",
            end.repeat(breaks),
            bullet.unwrap_or("- "),
            prose::one_line(&memory.text)
        );
        true
    });
    let before = if old.is_some() { format!("a/{to}") } else { "/dev/null".to_owned() };
    let diff = TextDiff::from_lines(old.as_deref().unwrap_or_default(), &new);
    let diff = diff.unified_diff().header(&before, &format!("b/{to}")).to_string();
    Ok(Proposed { results: memories, truncated: false, to, diff })
}

/// Where the file is in the work tree, and its text if it exists. `CLAUDE.md` is often a link.
fn read(project: &Store, path: &Path) -> Result<(Address, Option<String>)> {
    let (path, top) = (project.env().cwd.join(path), project.work_tree_of(None));
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let real = path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.clone());
    let Some(to) = top.and_then(|top| Address::below(&top, &real)) else {
        let message = format!("{} is outside this project", path.display());
        return Err(Error::new(
            Code::OutsideStore,
            message,
            "run it in the project, and name a file such as AGENTS.md",
        ));
    };
    match real.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok((to, None)),
        Ok(file) if !file.is_file() || file.len() > MAX_FILE_MB << 20 => Err(Error::usage(
            format!("{to} is no file of up to {MAX_FILE_MB} MB"),
            "name a file such as AGENTS.md",
        )),
        _ => Ok((to, Some(std::fs::read_to_string(&real).at("read", &real)?))),
    }
}
