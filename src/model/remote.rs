//! Talking to an OpenAI-compatible server, and trying again when that may help.
//!
//! Redirects are not followed, so text and keys go only where the user said.

use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{Uri, header};

use crate::error::{Code, Error, Result};
use crate::markdown::prose;
use crate::{secrets, tokens};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// The wait before the first retry. It doubles each time.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A server that asks for a longer wait than this gets this one.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

/// One use of a server, and how messages speak of it.
pub struct Service {
    /// Such as "the language model".
    pub name: &'static str,
    /// Its table in the user's config.
    pub table: &'static str,
    /// What follows the base URL.
    pub path: &'static str,
    /// A runaway reply must not fill the memory.
    pub max_reply_mb: u64,
    pub if_refused: &'static str,
    pub if_slow: &'static str,
    pub if_broken: &'static str,
}

/// Why one attempt failed.
pub struct Failure {
    why: String,
    hint: &'static str,
    /// How long to wait at least before another attempt; `None` if it would fail the same way.
    retry_after: Option<Duration>,
    /// Whether the status is one that servers give to too large an input, among other things.
    pub may_be_too_large: bool,
}

impl Failure {
    pub fn permanent(why: impl Into<String>, hint: &'static str) -> Self {
        Self { why: why.into(), hint, retry_after: None, may_be_too_large: false }
    }

    pub fn transient(why: impl Into<String>, hint: &'static str) -> Self {
        Self { retry_after: Some(Duration::ZERO), ..Self::permanent(why, hint) }
    }
}

impl Service {
    pub fn misconfigured(&self, why: impl std::fmt::Display, hint: impl Into<String>) -> Error {
        Error::new(Code::Config, format!("cannot use {}: {why}", self.name), hint)
    }

    /// A setting's value or its default, if that is from `least` to `most`.
    pub fn number(
        &self,
        key: &str,
        value: Option<u32>,
        default: u32,
        least: u32,
        most: u32,
    ) -> Result<u32> {
        let out_of_range = || {
            self.misconfigured(
                format!("{}.{key} is out of range", self.table),
                format!("use {least} to {most}"),
            )
        };
        Some(value.unwrap_or(default))
            .filter(|value| (least..=most).contains(value))
            .ok_or_else(out_of_range)
    }

    /// What is too slow once is too slow again, so this is not retried.
    pub fn timed_out(&self, timeout: Duration) -> Failure {
        Failure::permanent(
            format!("it did not answer within {} s", timeout.as_secs()),
            self.if_slow,
        )
    }

    /// Runs `attempt` until it succeeds, fails for good, or has been retried `retries` times.
    pub fn with_retries<T>(
        &self,
        retries: u32,
        attempt: impl Fn() -> Result<T, Failure>,
    ) -> Result<T> {
        let mut attempts = 0;
        let failure = loop {
            let failure = match attempt() {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            attempts += 1;
            match failure.retry_after.filter(|_| attempts <= retries) {
                Some(asked) => {
                    let pause = asked.max(FIRST_PAUSE * (1 << (attempts - 1))).min(LONGEST_PAUSE);
                    tracing::debug!(?pause, why = %secrets::redact(&failure.why).0, "retrying {}", self.name);
                    std::thread::sleep(pause);
                }
                None => break failure,
            }
        };
        let tries = if attempts > 1 { format!(" {attempts} times") } else { String::new() };
        Err(Error::new(
            Code::Model,
            format!("{} failed{tries}: {}", self.name, secrets::redact(&failure.why).0),
            failure.hint,
        ))
    }
}

pub struct Server {
    service: &'static Service,
    url: String,
    /// The part of the URL that is safe to print.
    pub host: String,
    api_key: Option<String>,
    timeout: Duration,
    agent: Agent,
}

pub struct Reply {
    pub status: u16,
    retry_after: Duration,
    pub body: String,
}

impl Server {
    /// When `offline`, the server must be on this machine.
    pub fn new(
        service: &'static Service,
        url: &str,
        api_key: Option<String>,
        timeout: Duration,
        offline: bool,
    ) -> Result<Self> {
        let parsed = url.trim().parse::<Uri>().ok();
        let parts =
            parsed.as_ref().and_then(|uri| Some((uri, uri.scheme_str()?, uri.authority()?)));
        let Some((uri, scheme @ ("http" | "https"), authority)) = parts else {
            let why = format!("{}.url is not an http or https URL", service.table);
            return Err(service.misconfigured(why, "write it as in http://localhost:11434/v1"));
        };
        let host = authority.host().to_owned();
        let is_local = crate::http::is_local(&host);
        if offline && !is_local {
            let why = format!("it is on {host}, and viking is offline");
            return Err(
                service.misconfigured(why, "run without --offline, or do without the model")
            );
        }
        let base = match uri.path().trim_end_matches('/').trim_end_matches(service.path) {
            "" if !uri.path().contains(service.path) => "/v1",
            base => base,
        };
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let mut config = crate::http::config()
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout));
        if is_local {
            config = config.proxy(None);
        }
        let url = format!("{scheme}://{authority}{base}{}{query}", service.path);
        Ok(Self {
            service,
            url,
            host,
            api_key: api_key.filter(|key| !key.is_empty()),
            timeout,
            agent: config.build().into(),
        })
    }

    pub fn post(&self, body: &Value) -> Result<Reply, Failure> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.api_key {
            request = request.header(header::AUTHORIZATION, format!("Bearer {}", key.trim()));
        }
        let Service { max_reply_mb, if_broken, .. } = *self.service;
        let read = request.send(body.to_string()).and_then(|mut response| {
            let asked = response.headers().get(header::RETRY_AFTER);
            let seconds = asked.and_then(|value| value.to_str().ok()?.trim().parse().ok());
            Ok(Reply {
                status: response.status().as_u16(),
                retry_after: Duration::from_secs(seconds.unwrap_or(0)),
                body: response
                    .body_mut()
                    .with_config()
                    .limit(max_reply_mb << 20)
                    .read_to_string()?,
            })
        });
        read.map_err(|error| match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => self.service.timed_out(self.timeout),
            ureq::Error::BodyExceedsLimit(_) => {
                Failure::permanent(format!("its reply is over {max_reply_mb} MB"), if_broken)
            }
            error => Failure::transient(format!("cannot reach {}: {error}", self.host), if_broken),
        })
    }

    /// The failure that a reply stands for when it is not what was asked for.
    pub fn refusal(&self, reply: &Reply) -> Failure {
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let said = body["error"]["message"].as_str().unwrap_or(&reply.body);
        let said = self.api_key.as_ref().map_or(said.to_owned(), |key| said.replace(key, "…"));
        let said = prose::one_line(&secrets::redact(&said).0);
        let why =
            format!("{} answered {}: {}", self.host, reply.status, tokens::shorten(&said, 60));
        let failure = match reply.status {
            401 | 403 => Failure::permanent(why, self.service.if_refused),
            408 | 429 | 500.. => Failure {
                retry_after: Some(reply.retry_after),
                ..Failure::permanent(why, "try again later")
            },
            _ => Failure::permanent(why, self.service.if_broken),
        };
        Failure { may_be_too_large: matches!(reply.status, 400 | 413 | 422 | 500), ..failure }
    }
}
