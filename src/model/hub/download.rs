//! Downloading one revision of a model into the cache.
//!
//! A blob gets its name only after it is checked, and `refs/main` moves only after every file is
//! in place. So an interrupted run leaves nothing that looks whole, and the next one resumes it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Hub;
use super::cache::{RepoCache, create_parent};
use super::remote::{Remote, RemoteFile};
use crate::error::{Code, Error, IoContext, Result};
use crate::model::RepoId;
use crate::model::config::Family;
use crate::model::files::{
    CONFIG, OPTIONAL, REQUIRED, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS, unsupported,
};
use crate::report::{Reporter, Task};

/// The bytes read at once, and so the most between two reports of progress.
const CHUNK: usize = 256 * 1024;

/// Downloads what the cache lacks of the main branch, and returns the snapshot's folder.
pub fn download(hub: &Hub, repo: &RepoId, reporter: &Reporter) -> Result<PathBuf> {
    let (remote, cache) = (Remote::new(hub, repo), RepoCache::new(&hub.cache, repo));
    let download = Download { remote, cache };
    let Download { remote, cache } = &download;
    let missing = |name| {
        let hint = format!("check the name; a model needs {CONFIG}, {TOKENIZER} and {WEIGHTS}");
        Error::new(Code::Model, format!("the hub has no {name} for the model {repo}"), hint)
    };

    // The config comes first: it pins the commit, and may show that the rest would be wasted.
    let config = remote.describe(None, CONFIG)?.ok_or_else(|| missing(CONFIG))?;
    let commit = &config.commit;
    let snapshot = cache.snapshot(commit);
    download.store(&config, &|_| ())?;
    let path = snapshot.join(CONFIG);
    if let Ok(json) = serde_json::from_slice(&fs::read(&path).at("read", &path)?) {
        Family::of(&json).map_err(|why| unsupported(repo, why))?;
    }

    let mut files = Vec::new();
    for name in OPTIONAL.into_iter().chain([TOKENIZER_CONFIG, TOKENIZER, WEIGHTS]) {
        if snapshot.join(name).is_file() {
            continue;
        }
        match remote.describe(Some(commit), name)? {
            Some(file) => files.push(file),
            None if !REQUIRED.contains(&name) => cache.mark_absent(commit, name)?,
            None => return Err(missing(name)),
        }
    }

    let total = files.iter().filter_map(|file| file.size).fold(0, u64::saturating_add);
    let mut done = 0_u64;
    let stored: Result<()> = files.iter().try_for_each(|file| {
        download.store(file, &|bytes| {
            let done = done.saturating_add(bytes.min(file.size.unwrap_or(0)));
            if done < total {
                reporter.progress(Task::Download, done, total);
            }
        })?;
        done = done.saturating_add(file.size.unwrap_or(0));
        Ok(())
    });
    // The task ends on failure too, so that no progress bar is left standing over the error.
    reporter.progress(Task::Download, total, total);
    stored?;
    cache.set_main(commit)?;
    Ok(snapshot)
}

struct Download<'a> {
    remote: Remote<'a>,
    cache: RepoCache,
}

impl Download<'_> {
    /// Puts `file` in its snapshot, unless another process does so first.
    fn store(&self, file: &RemoteFile, progress: &dyn Fn(u64)) -> Result<()> {
        let _lock = self.cache.lock(&file.blob)?;
        if self.cache.snapshot(&file.commit).join(file.name).is_file() {
            return Ok(());
        }
        let blob = self.cache.blob(&file.blob);
        if !fs::metadata(&blob).is_ok_and(|found| file.size.is_none_or(|size| size == found.len()))
        {
            create_parent(&blob)?;
            let draft = blob.with_added_extension("incomplete");
            self.receive(file, &draft, progress)?;
            if let Some(flaw) = flaw(file, &draft).at("read", &draft)? {
                fs::remove_file(&draft).at("remove", &draft)?;
                return Err(self.remote.failed(file.name, flaw));
            }
            fs::rename(&draft, &blob).at("write", &blob)?;
        }
        self.cache.link(&file.commit, file.name, &file.blob)
    }

    /// Brings the draft at `path` to the end of the file.
    fn receive(&self, file: &RemoteFile, path: &Path, progress: &dyn Fn(u64)) -> Result<()> {
        let mut options = File::options();
        let mut draft =
            options.create(true).write(true).truncate(false).open(path).at("create", path)?;
        let held = draft.metadata().at("read", path)?.len();
        // Only a hash can show that the bytes from an earlier run were good.
        let can_resume = file.blob.sha256().is_some() && file.size.is_some_and(|size| held < size);
        let (body, mut done) = self.remote.open(file, if can_resume { held } else { 0 })?;
        draft.set_len(done).and_then(|()| draft.seek(io::SeekFrom::End(0))).at("write", path)?;

        // One byte too many is enough to fail the check, however much the server would send.
        let most = file.size.map_or(u64::MAX, |size| (size - done).saturating_add(1));
        let mut body = BufReader::with_capacity(CHUNK, body.take(most));
        loop {
            progress(done);
            let bytes = body.fill_buf().map_err(|why| self.remote.failed(file.name, why))?;
            let count = bytes.len();
            if count == 0 {
                return draft.sync_data().at("write", path);
            }
            draft.write_all(bytes).at("write", path)?;
            body.consume(count);
            done += count as u64;
        }
    }
}

/// How the draft at `path` differs from what the hub described, if it does.
fn flaw(file: &RemoteFile, path: &Path) -> io::Result<Option<String>> {
    let length = fs::metadata(path)?.len();
    if let Some(size) = file.size.filter(|&size| size != length) {
        return Ok(Some(format!("{length} bytes arrived instead of {size}")));
    }
    let Some(expected) = file.blob.sha256() else { return Ok(None) };
    let found = crate::hash::sha256_of(File::open(path)?)?;
    let matches = found.eq_ignore_ascii_case(expected);
    Ok((!matches).then(|| format!("its SHA-256 is {found} instead of {expected}")))
}
