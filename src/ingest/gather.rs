//! Turns any source into files on this machine.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::item::{Item, Kind};
use super::{Job, Source};
use crate::archive::unpack::{self, Limits, Names};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::{self, links::Scan};
use crate::store::files::is_picture;

use crate::uri::Address;

/// The Linux kernel's documentation is a tenth of this.
const LIMITS: Limits = Limits { files: 100_000, total_mb: 1024, file_mb: 256 };
/// Each costs a request when the note came from a URL.
const MOST_PICTURES: usize = 500;

pub(super) enum Gathered {
    /// One file, and the pictures that it shows. A picture's `entry` is the way to it from the file.
    File { item: Item, pictures: Vec<Item> },
    /// A folder, archive or repository. `on_disk` is where its files stay, if they do.
    Tree { name: String, items: Vec<Item>, on_disk: Option<PathBuf> },
}

impl Job<'_> {
    pub(super) fn gather(&self, source: &Source) -> Result<Gathered> {
        let unpacked = self.scratch.path().join("tree");
        let item = match source {
            Source::Git(url) => {
                self.clone_into(url, &unpacked)?;
                let path = url.split('#').next().unwrap_or(url).trim_end_matches('/');
                let path = path.trim_end_matches(".git").trim_end_matches('/');
                let name = path.rsplit(['/', ':']).next().unwrap_or(path);
                return self.tree(&percent_decode_str(name).decode_utf8_lossy(), &unpacked, None);
            }
            Source::Path(path) if path == self.store.root() => {
                let hint = "its markdown needs no adding; name a file or folder to convert";
                return Err(Error::usage(format!("{} is the store itself", path.display()), hint));
            }
            Source::Path(path) if path.is_dir() => {
                return self.tree(name_of(path)?.as_str(), path, Some(path.clone()));
            }
            Source::Path(path) if !path.is_file() => {
                let message = format!("{} is not a regular file", path.display());
                return Err(Error::new(Code::InvalidInput, message, "save it as one first"));
            }
            Source::Path(path) => Item::new(name_of(path)?, None, path.clone()),
            Source::Url(url) => self.download(url)?,
        };
        if item.kind(self.store) != Kind::Archive {
            return Ok(Gathered::File { pictures: self.pictures(&item), item });
        }
        let top = self.unpack(&item, &unpacked)?;
        self.tree(item.name.stem().trim_end_matches(".tar"), &top, None)
    }

    /// Returns the folder that holds the files: an archive's own top folder is left out.
    fn unpack(&self, archive: &Item, folder: &Path) -> Result<PathBuf> {
        fs::create_dir(folder).at("create", folder)?;
        let (mut tops, mut is_export) = (BTreeSet::new(), archive.name.extension() == "ovpack");
        let unpacked = unpack::for_each(&archive.path, LIMITS, Names::Portable, |member| {
            tops.extend(member.path.parts().next().map(str::to_owned));
            is_export |= crate::archive::is_manifest(&member);
            let path = folder.join(member.path.as_str());
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, member.bytes))
                .at("write", &path)
        });
        let scratch = archive.path.display().to_string();
        unpacked
            .map_err(|it| Error { message: it.message.replace(&scratch, self.origin), ..it })?;
        if is_export {
            let message = format!("{} is an export of a store", self.origin);
            return Err(Error::usage(message, "bring it in with `viking import`"));
        }
        let only = tops.first().filter(|_| tops.len() == 1).map(|top| folder.join(top));
        Ok(only.filter(|top| top.is_dir()).unwrap_or_else(|| folder.to_owned()))
    }

    /// The files below `top` that ripgrep would see, whether or not it is a repository.
    fn tree(&self, name: &str, top: &Path, on_disk: Option<PathBuf>) -> Result<Gathered> {
        let mut items = Vec::new();
        for path in self.store.files_outside(top)? {
            match Address::below(top, &path) {
                Some(name) => items.push(Item::new(name.clone(), Some(name.to_string()), path)),
                None => (self.store.reporter())
                    .warn(format!("skipped {}: its name is not UTF-8", path.display())),
            }
            if items.len() > LIMITS.files {
                let message = format!("{} holds more than {} files", self.origin, LIMITS.files);
                return Err(Error::new(Code::TooLarge, message, "add a part of it"));
            }
        }
        if items.is_empty() {
            let message = format!("{} holds no files that are not hidden or ignored", self.origin);
            return Err(Error::new(Code::InvalidInput, message, "name the files themselves"));
        }
        let name = name.trim_start_matches('.').replace(['/', '\\'], "-");
        let name = if name.is_empty() { "files".to_owned() } else { name };
        Ok(Gathered::Tree { name, items, on_disk })
    }

    /// Only pictures follow a note, so that its links cannot draw other files into the store.
    fn pictures(&self, note: &Item) -> Vec<Item> {
        let limit = self.store.config().index.max_file_mb;
        let bytes = note.name.is_markdown().then(|| note.read(limit).ok()?).flatten();
        let links = Scan::of(&markdown::decode(&bytes.unwrap_or_default())).links;
        let ways: BTreeSet<String> = (links.iter())
            .map(|link| percent_decode_str(&link.path).decode_utf8_lossy().into_owned())
            .filter(|way| !way.starts_with('/') && !way.contains([':', '\\']))
            .map(|way| way.trim_start_matches("./").to_owned())
            .collect();
        let picture = |way: String| {
            let name = Address::root().resolve(way.rsplit('/').next()?).ok().filter(is_picture)?;
            let found = self.picture(note, &way).inspect_err(|why| {
                self.store.reporter().warn(format!("left out the picture {way}: {why}"));
            });
            Some(Item::new(name, Some(way), found.ok()?))
        };
        ways.into_iter().filter_map(picture).take(MOST_PICTURES).collect()
    }

    fn picture(&self, note: &Item, way: &str) -> Result<PathBuf, String> {
        let is_confined = self.options.confined || note.served.is_some();
        if is_confined && way.split('/').any(|part| part == "..") {
            return Err("it is above the note's folder".to_owned());
        }
        if let Some((base, _)) = &note.served {
            let mut url = base.clone();
            url.path_segments_mut().map_err(|()| "it has no URL")?.pop().extend(way.split('/'));
            return self.download(&url).map(|picture| picture.path).map_err(|error| error.message);
        }
        let folder = note.path.parent().unwrap_or(&note.path);
        let path = folder.join(way);
        if path.ancestors().take_while(|step| *step != folder).any(Path::is_symlink) {
            return Err("symbolic links are not followed".to_owned());
        }
        if path.is_file() { Ok(path) } else { Err("there is no such file".to_owned()) }
    }
}

fn name_of(path: &Path) -> Result<Address> {
    let name = path.file_name().and_then(|name| name.to_str());
    name.and_then(|name| Address::root().resolve(name).ok()).ok_or_else(|| {
        let message = format!("{} has no name in UTF-8", path.display());
        Error::new(Code::InvalidInput, message, "rename it, or name what is in it")
    })
}
