//! A language model behind OpenAI's chat completions interface.
//!
//! Servers differ in which parameters they take, and some cut a long prompt without saying so. Both
//! are found out from their replies, since a model's name tells neither.

use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{LlmSettings, Picture};
use crate::model::remote::{Failure, Reply, Server};
use crate::tokens;

/// What OpenAI's reasoning models take in place of `max_tokens`. Other servers ignore it.
const COMPLETION_LIMIT: &str = "max_completion_tokens";
/// No context is smaller, so a lower count is that of a server that does not really count.
const SMALLEST_CONTEXT: usize = 256;
/// The words that are added to a prompt to see whether the server has room for more.
const PROBE_WORDS: usize = 64;

pub struct Endpoint {
    pub server: Server,
    settings: LlmSettings,
    /// What the server has refused, so that it is not sent again.
    refuses_max_tokens: AtomicBool,
    refuses_temperature: AtomicBool,
}

impl Endpoint {
    pub(super) fn new(server: Server, settings: LlmSettings) -> Self {
        let (refuses_max_tokens, refuses_temperature) = Default::default();
        Self { server, settings, refuses_max_tokens, refuses_temperature }
    }

    pub(super) fn post(
        &self,
        prompt: &str,
        schema: Option<&Value>,
        picture: Option<&Picture>,
    ) -> Result<String, Failure> {
        let content = picture.map_or(json!(prompt), |Picture { media_type, bytes }| {
            let url = format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes));
            json!([
                { "type": "text", "text": prompt },
                { "type": "image_url", "image_url": { "url": url } },
            ])
        });
        let reply = self.send(&content, schema, self.settings.max_output_tokens)?;
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        if let Some(read) = prompt_tokens(&body).filter(|&read| self.was_cut(prompt, read)) {
            return Err(Failure::permanent(
                format!("its context is too small: it read only {read} tokens of the prompt"),
                "raise the server's context (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower llm.max_input_tokens",
            ));
        }
        let choice = &body["choices"][0];
        match (reply.status, choice["message"]["content"].as_str()) {
            (200, _) if choice["finish_reason"] == "length" => Err(Failure::permanent(
                "its reply was cut off at the length limit",
                "raise llm.max_output_tokens or the server's context, or lower llm.max_input_tokens",
            )),
            (200, Some(text)) => Ok(text.to_owned()),
            _ => Err(self.server.refusal(&reply)),
        }
    }

    /// Asks again without each optional parameter that the server refuses.
    fn send(
        &self,
        content: &Value,
        mut schema: Option<&Value>,
        limit: Option<u32>,
    ) -> Result<Reply, Failure> {
        let mut renames_limit = self.refuses_max_tokens.load(Ordering::Relaxed);
        let mut has_temperature = !self.refuses_temperature.load(Ordering::Relaxed);
        loop {
            let mut request = json!({ "messages": [{ "role": "user", "content": content }] });
            if let Some(model) = &self.settings.model {
                request["model"] = json!(model);
            }
            if let Some(limit) = limit {
                request[if renames_limit { COMPLETION_LIMIT } else { "max_tokens" }] = json!(limit);
            }
            if has_temperature {
                request["temperature"] = json!(0);
            }
            if let Some(schema) = schema {
                request["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": "answer", "schema": schema } });
            }
            let reply = self.server.post(&request)?;
            let said = reply.body.to_lowercase();
            // "max_tokens is too large" is no reason to use a name that the server may ignore.
            let refuses_name = said.contains(COMPLETION_LIMIT)
                || (said.contains("max_tokens") && said.contains("support"));
            if !matches!(reply.status, 400 | 422) {
                return Ok(reply);
            } else if refuses_name && limit.is_some() && !renames_limit {
                renames_limit = true;
                self.refuses_max_tokens.store(true, Ordering::Relaxed);
            } else if has_temperature && said.contains("temperature") {
                has_temperature = false;
                self.refuses_temperature.store(true, Ordering::Relaxed);
            } else if has_temperature || schema.is_some() {
                (has_temperature, schema) = (false, None);
            } else {
                return Ok(reply);
            }
            tracing::debug!(
                status = reply.status,
                "the request was refused; trying other parameters"
            );
        }
    }

    /// Whether a server that counted `read` tokens in `prompt` had dropped part of it.
    ///
    /// Tokenizers differ too much for the count alone to tell. So where it is suspect, a longer
    /// prompt is sent: a server that cuts counts no more in that.
    fn was_cut(&self, prompt: &str, read: usize) -> bool {
        if !is_suspect(prompt, read) {
            return false;
        }
        let longer = json!(format!("{prompt}\n{}", "and so ".repeat(PROBE_WORDS / 2)));
        let reply = self.send(&longer, None, Some(1)).ok();
        let again = reply.and_then(|it| prompt_tokens(&serde_json::from_str(&it.body).ok()?));
        tracing::debug!(read, again, "checked whether the server cut the prompt");
        again.is_some_and(|again| again.abs_diff(read) < PROBE_WORDS / 4)
    }
}

fn prompt_tokens(reply: &Value) -> Option<usize> {
    reply["usage"]["prompt_tokens"].as_u64()?.try_into().ok()
}

/// Whether `read` is too few tokens for `prompt`, or close to a number that people set contexts to.
fn is_suspect(prompt: &str, read: usize) -> bool {
    let cjk = prompt.chars().filter(|&c| tokens::is_cjk(c)).count();
    let fewest = prompt.split_whitespace().count() + cjk / 2;
    let is_round = [512, 1000].iter().any(|unit| (read + 8) % unit <= 16);
    read >= SMALLEST_CONTEXT && (read < fewest.max(tokens::estimate(prompt) / 2) || is_round)
}
