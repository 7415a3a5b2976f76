//! Finding the skills in a folder or an archive, and checking them. Nothing is written here.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use crate::archive::unpack::{self, Limits, Member};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::{self, Frontmatter};
use crate::store::layout::SKILL_FILE;
use crate::store::{Store, is_reserved};
use crate::uri::Address;

const SKILL: Limits = Limits { files: 500, total_mb: 5, file_mb: 5 };
/// Everything is checked before anything is written, so a collection is held in memory.
const COLLECTION: Limits = Limits { files: 20_000, total_mb: 200, file_mb: 200 };
/// Collections keep skills as deep as `plugins/NAME/.claude/skills/NAME/SKILL.md`.
const SEARCH_DEPTH: usize = 8;

/// A checked skill, ready to be written.
pub struct Bundle {
    pub name: String,
    /// Its `SKILL.md`.
    pub text: String,
    /// From its own folder, in order.
    pub files: Vec<Member>,
    /// Its folder, which may be a place in an archive.
    origin: PathBuf,
}

impl Bundle {
    /// Whether only its owner could read `file` where it came from.
    pub fn is_private(&self, store: &Store, file: &Address) -> bool {
        store.is_private(&self.origin.join(file.as_str()))
    }
}

/// The skills in all `sources`, by name.
pub fn read(sources: &[PathBuf]) -> Result<Vec<Bundle>> {
    let mut bundles: BTreeMap<String, (PathBuf, Bundle)> = BTreeMap::new();
    let mut bytes = 0;
    for source in sources {
        let mut count = 0;
        let mut take = |origin: PathBuf, files: Vec<Member>| {
            (count, bytes) = (count + 1, bytes + size(&files));
            if bytes > COLLECTION.total_mb << 20 {
                let message = format!("the skills hold more than {} MB", COLLECTION.total_mb);
                return Err(Error::new(Code::TooLarge, message, "add fewer at a time"));
            }
            let bundle = check(&origin, files)?;
            if let Some((first, _)) = bundles.get(&bundle.name) {
                let (name, first, second) = (&bundle.name, first.display(), origin.display());
                let message = format!("{first} and {second} are duplicates: both are named {name}");
                return Err(Error::new(Code::Conflict, message, "add only one of them"));
            }
            bundles.insert(bundle.name.clone(), (origin, bundle));
            Ok(())
        };
        let is_dir = source.metadata().at("read", source)?.is_dir();
        let named = source.parent().filter(|_| source.file_name().is_some_and(is_skill_file));
        if let Some(top) = is_dir.then_some(source.as_path()).or(named) {
            for folder in folders(top)? {
                let files = unpack::read_folder(&folder, SKILL)?;
                take(folder, files)?;
            }
        } else {
            for (folder, files) in group(unpack::unpack(source, COLLECTION)?)? {
                take(source.join(folder.as_str()), files)?;
            }
        }
        if count == 0 {
            return Err(missing(source));
        }
    }
    Ok(bundles.into_values().map(|(_, bundle)| bundle).collect())
}

fn is_skill_file(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

fn size(files: &[Member]) -> u64 {
    files.iter().map(|file| file.bytes.len() as u64).sum()
}

/// The outermost folders at or below `top` that have a `SKILL.md`.
fn folders(top: &Path) -> Result<Vec<PathBuf>> {
    let is_foreign = |name: &str| is_reserved(name) || name == "node_modules";
    let walk = walkdir::WalkDir::new(top).max_depth(SEARCH_DEPTH).sort_by_file_name();
    let mut entries = walk.into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_str().is_some_and(is_foreign)
    });
    let mut found = Vec::new();
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(io::Error::from).at("read", top)?;
        if entry.file_type().is_dir() || entry.depth() == 0 {
            let mut inside = entry.path().read_dir().at("read", entry.path())?.flatten();
            if inside.any(|file| is_skill_file(&file.file_name())) {
                found.push(entry.into_path());
                entries.skip_current_dir();
            }
        } else if entry.path_is_symlink() && entry.path().join(SKILL_FILE).exists() {
            let message = format!("refused {}: it is a link", entry.path().display());
            return Err(Error::new(Code::InvalidInput, message, "add the folder it leads to"));
        }
    }
    Ok(found)
}

/// The members of an archive, by the outermost folder above them that has a `SKILL.md`.
fn group(members: Vec<Member>) -> Result<BTreeMap<Address, Vec<Member>>> {
    let tops = members.iter().filter(|member| is_skill_file(member.path.name().as_ref()));
    let mut groups: BTreeMap<Address, Vec<Member>> =
        tops.filter_map(|member| Some((member.path.parent()?, Vec::new()))).collect();
    for member in members {
        if let Some(top) = member.path.ancestors().filter(|up| groups.contains_key(up)).last() {
            let path = Address::root().resolve(&member.path.relative_to(&top))?;
            groups.entry(top).or_default().push(Member { path, ..member });
        }
    }
    groups.retain(|_, files| !files.is_empty());
    Ok(groups)
}

fn check(origin: &Path, mut files: Vec<Member>) -> Result<Bundle> {
    if files.len() > SKILL.files || size(&files) > SKILL.total_mb << 20 {
        let Limits { files, total_mb, .. } = SKILL;
        let message =
            format!("{} holds more than {files} files or {total_mb} MB", origin.display());
        return Err(Error::new(Code::TooLarge, message, "leave out what the skill does not need"));
    }
    let main = files.iter_mut().find(|file| is_skill_file(file.path.as_str().as_ref()));
    let main = main.ok_or_else(|| missing(origin))?;
    // Agents look for this spelling alone.
    main.path = Address::root().join(SKILL_FILE);
    let text = markdown::decode(&main.bytes);
    let fields = Frontmatter::split(&text).0;
    let unreadable = fields.problem.as_ref().map(|it| format!("line {}: {}", it.line, it.message));
    if let Some(why) = unreadable.or_else(|| Some(super::faults(&fields).into_iter().next()?.1)) {
        return Err(Error::new(
            Code::InvalidInput,
            format!("cannot use {}: {why}", origin.join(SKILL_FILE).display()),
            "start it with `name:` and `description:` between two `---` lines",
        ));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let name = fields.text("name").unwrap_or_default().to_owned();
    Ok(Bundle { name, text, files, origin: origin.to_owned() })
}

fn missing(source: &Path) -> Error {
    Error::new(
        Code::InvalidInput,
        format!("{} has no {SKILL_FILE}", source.display()),
        "give a skill's folder, a folder of skills, or a tar or zip archive of either",
    )
}
