//! Downloading a URL and cloning a repository. Nothing else in `add` uses the network.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use ureq::ResponseExt;
use url::{Host, Url};

use super::Job;
use super::item::{DOCUMENT_MB, Item};
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::prose;
use crate::report::Task;
use crate::store::files::is_binary;
use crate::uri::Address;
use crate::{http, secrets, tokens};

/// Bounds a server that sends a byte just often enough not to count as stalled.
const WHOLE_DOWNLOAD: Duration = Duration::from_secs(15 * 60);

/// Content types, and the extension that stands for each. Others leave it to the URL.
const EXTENSIONS: [(&str, &str); 19] = [
    ("text/html", "html"),
    ("application/xhtml+xml", "html"),
    ("application/pdf", "pdf"),
    ("text/markdown", "md"),
    ("text/x-markdown", "md"),
    ("text/csv", "csv"),
    ("application/json", "json"),
    ("application/zip", "zip"),
    ("application/x-tar", "tar"),
    ("image/png", "png"),
    ("image/jpeg", "jpg"),
    ("image/gif", "gif"),
    ("image/webp", "webp"),
    ("image/svg+xml", "svg"),
    ("audio/mpeg", "mp3"),
    ("audio/wav", "wav"),
    ("video/mp4", "mp4"),
    ("application/epub+zip", "epub"),
    ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"),
];

impl Job<'_> {
    fn stall(&self) -> Result<Duration> {
        if self.store.env().offline {
            let message = format!("cannot fetch {}: viking is offline", self.origin);
            return Err(Error::new(Code::Network, message, "run it without --offline"));
        }
        Ok(Duration::from_secs(self.store.user_config().add.stall_secs.get().into()))
    }

    /// Saves what `url` serves in the scratch folder, under a name that says what it is.
    pub(super) fn download(&self, url: &Url) -> Result<Item> {
        let stall = self.stall()?;
        let failed = |why: &dyn std::fmt::Display, hint: &str| {
            let why = secrets::redact(&why.to_string()).0.into_owned();
            Error::new(Code::Network, format!("cannot fetch {}: {why}", self.origin), hint)
        };
        let too_large = || Error {
            code: Code::TooLarge,
            ..failed(&format_args!("it is over {DOCUMENT_MB} MB"), "download it, and add the file")
        };
        let broken = |error| match error {
            ureq::Error::Timeout(_) => failed(
                &format_args!("it timed out, as the server stalled for {} s", stall.as_secs()),
                "try again later, or raise add.stall_secs in your config",
            ),
            error => failed(&error, "check the URL and the network"),
        };
        let mut config = http::config()
            .timeout_resolve(Some(stall))
            .timeout_connect(Some(stall))
            .timeout_per_read(Some(stall))
            .timeout_global(Some(WHOLE_DOWNLOAD))
            .max_redirects(10);
        if url.host().as_ref().map(Host::to_string).is_some_and(|host| http::is_local(&host)) {
            config = config.proxy(None);
        }
        let mut response = config.build().new_agent().get(url.as_str()).call().map_err(broken)?;
        let (status, most) = (response.status(), DOCUMENT_MB << 20);
        if !status.is_success() {
            let (code, hint) = match status.as_u16() {
                404 | 410 => (Code::NotFound, "check the URL"),
                401 | 403 => (Code::Network, "save it from a browser, and add the file"),
                _ => (Code::Network, "try again later"),
            };
            return Err(Error { code, ..failed(&format_args!("it answered {status}"), hint) });
        }
        let reached = Url::parse(&response.get_uri().to_string()).unwrap_or_else(|_| url.clone());
        let body = response.body_mut();
        let mime = body.mime_type().unwrap_or_default().trim().to_lowercase();
        let charset = body.charset().map(|name| name.trim_matches(['"', ' ']).to_owned());
        let (length, mut bytes) = (body.content_length().unwrap_or(0), Vec::new());
        let mut stream = body.as_reader();
        loop {
            if length.max(bytes.len() as u64) > most {
                return Err(too_large());
            }
            self.store.reporter().progress(Task::Fetch, bytes.len() as u64, length);
            let read = stream.by_ref().take(64 << 10).read_to_end(&mut bytes);
            if read.map_err(|error| broken(error.into()))? == 0 {
                break;
            }
        }

        let name = name_of(url, &mime, &bytes);
        // A copy has no header to say what its bytes mean, so text is kept as UTF-8.
        let legacy =
            charset.as_ref().and_then(|it| encoding_rs::Encoding::for_label(it.as_bytes()));
        if let Some(encoding) = legacy.filter(|encoding| *encoding != encoding_rs::UTF_8)
            && mime.starts_with("text/")
            && !["html", "pdf"].contains(&name.extension().as_str())
        {
            bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
        }
        let path = self.spool(&bytes)?;
        let mut item = Item::new(name, None, path);
        item.served = Some((without_credentials(reached), charset));
        Ok(item)
    }

    /// Checks out the tip of a repository, without submodules, into `folder`.
    pub(super) fn clone_into(&self, repository: &str, folder: &Path) -> Result<()> {
        let stall = match repository.starts_with("file:") {
            true => 0,
            false => self.stall()?.as_secs(),
        };
        let (url, branch) = repository.split_once('#').unwrap_or((repository, ""));
        let attempt = |depth: &[&str]| {
            let mut git = Command::new("git");
            git.args(["-c", "core.autocrlf=false", "-c", "http.lowSpeedLimit=1", "-c"])
                .arg(format!("http.lowSpeedTime={stall}"))
                .args(["clone", "--quiet", "--no-recurse-submodules", "--template="])
                .args(depth)
                .args((!branch.is_empty()).then(|| format!("--branch={branch}")))
                .args(["--", url])
                .arg(folder);
            // Inside a hook these name the user's own repository.
            for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
                git.env_remove(name);
            }
            git.env("GIT_ALLOW_PROTOCOL", "http:https:ssh:git:file")
                .env("GIT_TERMINAL_PROMPT", "0")
                .env("GIT_LFS_SKIP_SMUDGE", "1")
                .env("LC_ALL", "C");
            let output = git.stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
            let said = String::from_utf8_lossy(&output.stderr).into_owned();
            if output.status.success() { Ok(()) } else { Err(said) }
        };
        // A repository that is served as plain files can only be cloned whole.
        let cloned = attempt(&["--depth=1"])
            .or_else(|said| if said.contains("dumb http") { attempt(&[]) } else { Err(said) });
        cloned.map_err(|said| {
            let said = prose::one_line(&secrets::redact(&said).0);
            let message = format!("cannot clone {}: {}", self.origin, tokens::shorten(&said, 60));
            Error::new(Code::Git, message, "check that `git clone` can reach it with no prompt")
        })
    }

    /// Writes a new file in the scratch folder.
    pub(super) fn spool(&self, bytes: &[u8]) -> Result<std::path::PathBuf> {
        let folder = self.scratch.path();
        let file = tempfile::NamedTempFile::new_in(folder).at("write in", folder)?;
        fs::write(&file, bytes).at("write in", folder)?;
        file.into_temp_path().keep().map_err(|error| error.error).at("write in", folder)
    }
}

/// They would otherwise pass into every link that is made absolute.
fn without_credentials(mut url: Url) -> Url {
    _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    url
}

/// The last telling part of the URL, with the extension of what was really served.
fn name_of(url: &Url, mime: &str, bytes: &[u8]) -> Address {
    let parts = url.path().rsplit('/').map(|part| percent_decode_str(part).decode_utf8_lossy());
    let mut parts = parts.map(|part| {
        let part = part.replace(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c), "-");
        part[..part.floor_char_boundary(120)].trim_matches(['.', ' ']).to_owned()
    });
    let last = parts.find(|part| !["", "index.html", "index.htm", "index.php"].contains(&&**part));
    let last = last.map(|last| Address::root().join(&last));
    let in_url = last.as_ref().map(Address::extension).unwrap_or_default();
    let declared = EXTENSIONS.iter().find(|(known, _)| *known == mime).map(|(_, it)| *it);
    let opening = bytes[..bytes.len().min(256)].trim_ascii_start().to_ascii_lowercase();
    let is_page = opening.starts_with(b"<!doctype html") || opening.starts_with(b"<html");
    // Servers get the type wrong more often than a file begins as another kind does.
    let extension = match declared {
        _ if bytes.starts_with(b"%PDF-") => "pdf",
        Some("html") if is_binary(bytes) && !in_url.is_empty() => &in_url,
        Some("html") if is_binary(bytes) => "bin",
        Some("zip") if !in_url.is_empty() => &in_url,
        Some(declared) => declared,
        None if is_page && ["", "php"].contains(&in_url.as_str()) => "html",
        None if !in_url.is_empty() => &in_url,
        None if bytes.starts_with(&[0x1f, 0x8b]) => "tgz",
        None if is_binary(bytes) => "bin",
        None => "txt",
    };
    let stem = match &last {
        // In `v1.2` and `2401.01234`, what follows the dot is part of the name.
        Some(last) if in_url.starts_with(char::is_alphabetic) || in_url == extension => last.stem(),
        Some(last) => last.name(),
        None => url.host_str().unwrap_or("page"),
    };
    Address::root().join(&format!("{}.{extension}", stem.replace(':', "-")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_is_named_for_what_it_is() {
        for (path, mime, body, name) in [
            ("", "text/html", "<p>", "example.org.html"),
            ("guide/index.html", "text/html", "<p>", "guide.html"),
            ("abs/2401.01234", "text/html", "%PDF-1.4", "2401.01234.pdf"),
            ("a/READ%20ME.md", "text/plain", "# A", "READ ME.md"),
            ("view.php?id=1", "application/octet-stream", " <!DOCTYPE html>", "view.html"),
            ("..%2F..%2F.git", "text/plain", "x", "-..-.git"),
            ("src.tar.gz", "application/gzip", "\u{1f}\0", "src.tar.gz"),
            ("blob", "text/html", "\0\0", "blob.bin"),
        ] {
            let url = Url::parse(&format!("https://example.org/{path}")).unwrap();
            assert_eq!(name_of(&url, mime, body.as_bytes()).as_str(), name);
        }
    }
}
