//! The optional language model: a shell command, or an OpenAI-compatible endpoint.
//!
//! Only the user's own config and environment can name one. Every prompt is redacted here, on its
//! way out, so no caller can forget to.

mod command;
mod endpoint;

use std::fmt;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use self::command::Command;
pub use self::command::MARKER_VARIABLE;
use self::endpoint::Endpoint;
use super::remote::{Failure, Server, Service};
use crate::error::Result;
use crate::secrets;

static SERVICE: Service = Service {
    name: "the language model",
    table: "llm",
    path: "/chat/completions",
    max_reply_mb: MAX_REPLY_BYTES >> 20,
    if_refused: "set VIKING_LLM_API_KEY or llm.api_key",
    if_slow: "raise llm.timeout_secs, or lower llm.max_input_tokens",
    if_broken: "check llm.url and llm.model, and that the server is running",
};

/// No useful reply is this long; a runaway one must not fill the memory.
const MAX_REPLY_BYTES: u64 = 4 << 20;

/// An agent's model may reason at length, and nobody is waiting for it.
const AGENT_TIMEOUT: Duration = Duration::from_secs(600);
const OLLAMA_PORT: &str = ":11434";

/// The `[llm]` table of the user's config.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSettings {
    command: Option<String>,
    url: Option<String>,
    model: Option<String>,
    api_key: Option<String>,
    timeout_secs: Option<u32>,
    retries: Option<u32>,
    max_input_tokens: Option<u32>,
    max_output_tokens: Option<u32>,
}

impl LlmSettings {
    /// Reads the `VIKING_LLM_` variables through `var`.
    pub fn from_vars(var: impl Fn(&str) -> Option<String>) -> Self {
        Self {
            command: var("VIKING_LLM_COMMAND"),
            url: var("VIKING_LLM_URL"),
            model: var("VIKING_LLM_MODEL"),
            api_key: var("VIKING_LLM_API_KEY"),
            ..Self::default()
        }
    }

    /// These settings, with what the environment sets in their place.
    pub fn overridden_by(&self, vars: &Self) -> Self {
        let mut merged = self.clone();
        if vars.command.is_some() || vars.url.is_some() {
            // A key belongs to its server, and must not follow a variable to another.
            merged.api_key = merged.api_key.filter(|_| vars.url == self.url);
            (merged.command, merged.url) = (vars.command.clone(), vars.url.clone());
        }
        merged.model = vars.model.clone().or(merged.model);
        merged.api_key = vars.api_key.clone().or(merged.api_key);
        merged
    }
}

/// Commands and URLs may hold keys too, so nothing is shown.
impl fmt::Debug for LlmSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LlmSettings").finish_non_exhaustive()
    }
}

/// A configured language model.
pub struct LanguageModel {
    provider: Provider,
    timeout: Duration,
    retries: u32,
    input_tokens: usize,
    overhead_tokens: usize,
}

/// How to ask a coding agent's own model one question.
pub struct Agent<'a> {
    pub line: &'a str,
    pub variables: &'a [(&'a str, &'a str)],
    /// What the agent adds to every prompt.
    pub overhead_tokens: usize,
}

pub struct Picture<'a> {
    pub media_type: &'static str,
    pub bytes: &'a [u8],
}

enum Provider {
    Command(Command),
    Endpoint(Box<Endpoint>),
}

impl LanguageModel {
    /// The model that `settings` name, if any. When `offline`, an endpoint must be on this machine.
    pub fn new(settings: LlmSettings, offline: bool) -> Result<Option<Self>> {
        let timeout = Duration::from_secs(
            SERVICE.number("timeout_secs", settings.timeout_secs, 120, 1, 3600)?.into(),
        );
        let retries = SERVICE.number("retries", settings.retries, 2, 0, 10)?;
        // With instructions and a reply, these fit Ollama's default context of 4,096 tokens, and 8,192.
        let is_ollama = settings.url.as_ref().is_some_and(|url| url.contains(OLLAMA_PORT));
        let default = if is_ollama { 1500 } else { 4000 };
        let input_tokens =
            SERVICE.number("max_input_tokens", settings.max_input_tokens, default, 200, 1 << 20)?;
        let provider = match (&settings.command, &settings.url) {
            (None, None) => return Ok(None),
            (Some(command), None) => Provider::Command(Command::new(command)),
            (None, Some(url)) => {
                let server =
                    Server::new(&SERVICE, url, settings.api_key.clone(), timeout, offline)?;
                Provider::Endpoint(Box::new(Endpoint::new(server, settings.clone())))
            }
            (Some(_), Some(_)) => {
                return Err(
                    SERVICE.misconfigured("llm.command and llm.url are both set", "remove one")
                );
            }
        };
        Ok(Some(Self {
            provider,
            timeout,
            retries,
            input_tokens: input_tokens as usize,
            overhead_tokens: 0,
        }))
    }

    /// The model behind a coding agent, which gets `input_tokens` of material at a time. It is not
    /// asked twice, since each call is paid for.
    pub fn of_agent(agent: &Agent, input_tokens: usize) -> Self {
        let provider = Provider::Command(Command::of_agent(agent));
        Self {
            provider,
            timeout: AGENT_TIMEOUT,
            retries: 0,
            input_tokens,
            overhead_tokens: agent.overhead_tokens,
        }
    }

    pub fn overhead_tokens(&self) -> usize {
        self.overhead_tokens
    }

    /// How many tokens of material one prompt may carry, beside its instructions.
    pub fn input_tokens(&self) -> usize {
        self.input_tokens
    }

    /// The model's reply to `prompt`, redacted and without its reasoning.
    pub fn complete(&self, prompt: &str) -> Result<String> {
        self.ask(prompt, None, None)
    }

    /// Whether it can be sent a picture. A command takes only text.
    pub fn can_see(&self) -> bool {
        matches!(self.provider, Provider::Endpoint(_))
    }

    /// The reply to a prompt about `picture`.
    pub fn describe(&self, prompt: &str, picture: &Picture) -> Result<String> {
        if !self.can_see() {
            let hint = "set llm.url, or a command for pictures under [converters]";
            return Err(SERVICE.misconfigured("llm.command cannot be sent a picture", hint));
        }
        self.ask(prompt, None, Some(picture))
    }

    /// The same, asking a server that can to hold the reply to a JSON schema.
    pub fn complete_json(&self, prompt: &str, schema: &Value) -> Result<String> {
        self.ask(prompt, Some(schema), None)
    }

    fn ask(
        &self,
        prompt: &str,
        schema: Option<&Value>,
        picture: Option<&Picture>,
    ) -> Result<String> {
        let prompt = secrets::redact(prompt).0;
        SERVICE.with_retries(self.retries, || {
            let reply = match &self.provider {
                Provider::Command(command) => command.run(&prompt, self.timeout)?,
                Provider::Endpoint(endpoint) => endpoint.post(&prompt, schema, picture)?,
            };
            match without_reasoning(&reply) {
                "" => Err(Failure::transient("its reply was empty", "check the model's own log")),
                // JSON is redacted value by value once it is parsed, which cannot break its syntax.
                text if schema.is_some() => Ok(text.to_owned()),
                text => Ok(secrets::redact(text).0.into_owned()),
            }
        })
    }
}

fn without_reasoning(reply: &str) -> &str {
    let thought = reply.trim_start().strip_prefix("<think>");
    thought.and_then(|rest| rest.split_once("</think>")).map_or(reply, |(_, rest)| rest).trim()
}

/// Fills each `{{name}}` of a prompt template, in one pass, so that a value is never read as one.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut prompt = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once("}}").unwrap_or_default();
        match values.iter().find(|(known, _)| *known == name) {
            Some((_, value)) => prompt.extend([value, rest]),
            None => prompt.extend(["{{", piece]),
        }
    }
    prompt
}

/// The JSON value in a reply, which models like to wrap in a code fence or a sentence.
pub fn json_in(reply: &str) -> serde_json::Result<Value> {
    let fenced = reply.split_once("```").map(|(before, rest)| (before.contains(['{', '[']), rest));
    let reply = if let Some((false, rest)) = fenced { rest } else { reply };
    let from = &reply[reply.find(['{', '[']).unwrap_or(0)..];
    Value::deserialize(&mut serde_json::Deserializer::from_str(from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_read_as_a_placeholder() {
        assert_eq!(fill("{{a}} {{b}} {{c", &[("a", "{{b}}"), ("b", "2")]), "{{b}} 2 {{c");
    }

    #[test]
    fn json_is_found_in_a_chatty_reply() {
        for reply in ["{\"a\": \"```\"}", "Sure:\n```json\n{\"a\": \"```\"}\n```\nDone [1]."] {
            assert_eq!(json_in(reply).unwrap()["a"], "```");
        }
        assert!(json_in("I found nothing.").is_err());
    }

    #[test]
    fn prompts_are_shorter_for_ollama_unless_the_user_says_otherwise() {
        let input = |settings| {
            LanguageModel::new(toml::from_str(settings).unwrap(), true)
                .unwrap()
                .unwrap()
                .input_tokens()
        };
        assert_eq!(input("url = 'http://localhost:11434/v1'"), 1500);
        assert_eq!(input("url = 'http://localhost:11434/v1'\nmax_input_tokens = 9000"), 9000);
        assert_eq!(input("url = 'http://localhost:8080/v1'"), 4000);
    }

    #[test]
    fn a_key_does_not_follow_a_variable_to_another_server() {
        let config: LlmSettings = toml::from_str("url = 'https://a'\napi_key = 'k'").unwrap();
        let vars =
            LlmSettings::from_vars(|name| (name == "VIKING_LLM_URL").then(|| "https://b".into()));
        assert_eq!(config.overridden_by(&vars).api_key, None);
    }
}
