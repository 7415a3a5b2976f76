//! A language model behind OpenAI's chat completions interface.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{LlmSettings, Picture};
use crate::model::remote::{Failure, Reply, Server};

pub struct Endpoint {
    pub server: Server,
    pub settings: LlmSettings,
}

impl Endpoint {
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
        let mut plain = json!({ "messages": [{ "role": "user", "content": content }] });
        if let Some(model) = &self.settings.model {
            plain["model"] = json!(model);
        }
        if let Some(most) = self.settings.max_output_tokens {
            plain["max_tokens"] = json!(most);
        }
        let mut strict = plain.clone();
        strict["temperature"] = json!(0);
        if let Some(schema) = schema {
            strict["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": "answer", "schema": schema } });
        }
        // Some servers refuse a schema, and some models a temperature.
        let reply = match self.server.post(&strict)? {
            Reply { status: 400 | 422, .. } => self.server.post(&plain)?,
            reply => reply,
        };
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let choice = &body["choices"][0];
        match (reply.status, choice["message"]["content"].as_str()) {
            (200, _) if choice["finish_reason"] == "length" => Err(Failure::lasting(
                "its reply was cut off at the length limit",
                "raise llm.max_output_tokens or the server's context, or lower llm.max_input_tokens",
            )),
            (200, Some(text)) => Ok(text.to_owned()),
            _ => Err(self.server.refusal(&reply)),
        }
    }
}
