//! The hub's HTTP interface: what a file is, and its bytes.
//!
//! Redirects are followed here rather than by ureq, because the hub describes a large file in
//! the headers of the redirect itself. The token goes only to the endpoint's own origin.

use std::fmt::Display;
use std::io::Read;
use std::time::Duration;

use ureq::http::{Method, Request, Response, StatusCode, Uri, header};
use ureq::{Agent, Body};

use super::Hub;
use super::cache::ObjectId;
use crate::error::{Code, Error, Result};
use crate::model::RepoId;

/// Enough for a slow link, and short enough that a machine with no route finds out soon.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// A mirror, a renamed repository and a content network make three.
const MAX_REDIRECTS: usize = 8;

const RETRY: &str = "check the network and HF_ENDPOINT, then run the command again";

/// A file as the hub describes it.
pub struct RemoteFile {
    pub name: &'static str,
    pub commit: ObjectId,
    pub blob: ObjectId,
    pub size: Option<u64>,
}

/// One repository on the hub.
pub struct Remote<'a> {
    hub: &'a Hub,
    repo: &'a RepoId,
    agent: Agent,
}

impl<'a> Remote<'a> {
    pub fn new(hub: &'a Hub, repo: &'a RepoId) -> Self {
        let config = crate::http::config()
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(hub.timeout));
        Self { hub, repo, agent: config.build().into() }
    }

    /// Describes the file `name` at a commit, or on the main branch. `None` if there is none.
    pub fn describe(
        &self,
        at: Option<&ObjectId>,
        name: &'static str,
    ) -> Result<Option<RemoteFile>> {
        let response = self.send(Method::HEAD, at, name, 0)?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        self.check(name, &response)?;
        let header = |name| text(&response, name);
        let commit = at.cloned().or_else(|| ObjectId::parse(header("x-repo-commit")?));
        let tag = header("x-linked-etag").or(header("etag"));
        let blob =
            tag.and_then(|tag| ObjectId::parse(tag.trim_start_matches("W/").trim_matches('"')));
        let (Some(commit), Some(blob)) = (commit, blob) else {
            return Err(self.failed(name, "the server does not answer as a model hub does"));
        };
        let size = header("x-linked-size").or(header("content-length"));
        Ok(Some(RemoteFile { name, commit, blob, size: size.and_then(|size| size.parse().ok()) }))
    }

    /// The file's bytes and the offset that they start at: `from`, or 0 if the server cannot
    /// resume.
    pub fn open(&self, file: &RemoteFile, from: u64) -> Result<(impl Read + use<>, u64)> {
        let response = self.send(Method::GET, Some(&file.commit), file.name, from)?;
        self.check(file.name, &response)?;
        let start = if response.status() == StatusCode::PARTIAL_CONTENT { from } else { 0 };
        Ok((response.into_body().into_reader(), start))
    }

    pub fn failed(&self, name: &str, why: impl Display) -> Error {
        Error::new(Code::Model, format!("cannot download {name} of {}: {why}", self.repo), RETRY)
    }

    fn send(
        &self,
        method: Method,
        at: Option<&ObjectId>,
        name: &str,
        from: u64,
    ) -> Result<Response<Body>> {
        let endpoint = self.hub.endpoint.trim_end_matches('/');
        let revision = at.map_or("main".to_owned(), ObjectId::to_string);
        let first = format!("{endpoint}/{}/resolve/{revision}/{name}", self.repo);
        let first = absolute(&first).ok_or_else(|| {
            let message = format!("cannot download from {endpoint:?}: it is not a URL");
            Error::new(Code::Config, message, "set HF_ENDPOINT to an http or https URL")
        })?;

        let mut url = first.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = Request::builder().method(&method).uri(&url);
            request = request.header(header::ACCEPT_ENCODING, "identity");
            if from > 0 {
                request = request.header(header::RANGE, format!("bytes={from}-"));
            }
            if let Some(token) = &self.hub.token
                && (url.scheme(), url.authority()) == (first.scheme(), first.authority())
            {
                request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
            }
            let request = request.body(()).map_err(|_| {
                let message = "the Hugging Face token has characters that no token has";
                Error::new(Code::Config, message, "correct or unset HF_TOKEN")
            })?;
            let response = self.agent.run(request).map_err(|why| {
                self.failed(name, format!("cannot reach {}: {why}", url.host().unwrap_or(endpoint)))
            })?;

            let is_described = method == Method::HEAD && text(&response, "x-linked-size").is_some();
            if !response.status().is_redirection() || is_described {
                return Ok(response);
            }
            url = text(&response, "location")
                .and_then(|location| follow(&url, location))
                .ok_or_else(|| self.failed(name, "the server redirects to an unusable address"))?;
        }
        Err(self.failed(name, "the server redirects too many times"))
    }

    fn check(&self, name: &str, response: &Response<Body>) -> Result<()> {
        let status = response.status();
        if status.is_success() || status.is_redirection() {
            return Ok(());
        }
        let mut error = self.failed(name, format!("the server answered {status}"));
        // The hub answers alike for a private model and for one that does not exist.
        if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            error.hint = "check the model's name, and set HF_TOKEN if it is private".to_owned();
        }
        Err(error)
    }
}

fn text<'r>(response: &'r Response<Body>, header: &str) -> Option<&'r str> {
    response.headers().get(header)?.to_str().ok()
}

fn absolute(url: &str) -> Option<Uri> {
    url.parse().ok().filter(|url: &Uri| matches!(url.scheme_str(), Some("http" | "https")))
}

/// Where a redirect leads, unless it would give up encryption.
fn follow(from: &Uri, location: &str) -> Option<Uri> {
    let scheme = from.scheme_str()?;
    let to = if location.starts_with("//") {
        absolute(&format!("{scheme}:{location}"))
    } else if location.starts_with('/') {
        absolute(&format!("{scheme}://{}{location}", from.authority()?))
    } else {
        absolute(location)
    };
    to.filter(|to| scheme == "http" || to.scheme_str() == Some("https"))
}
