//! Reflecting through the model of the coding agent that viking is set up for.
//!
//! A conversation may hold anything that the agent has read, so the model is given no way to act: no
//! shell, no file to write and an empty folder.

use super::setup::Client;
use crate::error::{Error, Result};
use crate::model::llm::{Agent, LanguageModel};
use crate::reflect::{self, AGENT_BATCH_TOKENS, Unattended};
use crate::store::Store;

impl Client {
    /// How to ask its model one question. The overheads are the sizes of its requests for a bare prompt.
    fn agent(self) -> Result<Agent<'static>> {
        Ok(match self {
            Self::Claude => Agent {
                line: "claude -p --tools \"\" --strict-mcp-config --no-session-persistence \
                       --system-prompt \"Answer with JSON alone.\"",
                // With this set, it takes itself for a session inside another and refuses to start.
                variables: &[("CLAUDECODE", "")],
                overhead_tokens: 0,
            },
            Self::Codex => Agent {
                line: "codex exec --ephemeral --skip-git-repo-check --sandbox read-only \
                       --disable shell_tool --disable apps --disable plugins -c web_search=disabled -",
                variables: &[],
                overhead_tokens: 10_000,
            },
            Self::OpenCode => Agent {
                line: "opencode run --pure --title viking-reflect",
                variables: &[("OPENCODE_PERMISSION", r#"{"*": "deny"}"#)],
                overhead_tokens: 2300,
            },
            Self::Cursor | Self::Zed => {
                let message = format!("viking cannot call the model of {} by itself", self.name());
                let hint = "ask the agent to use the reflect tool, or configure a model for `viking reflect`";
                return Err(Error::usage(message, hint));
            }
        })
    }

    /// Fails if viking cannot call its model.
    pub fn require_own_model(self) -> Result<()> {
        self.agent().map(drop)
    }
}

/// Has the model of `client` do the work that waits in `store`, as far as the daily cap allows.
pub fn reflect(store: &Store, client: Client, bounds: &Unattended) -> Result<()> {
    let usual = client.agent()?;
    if store.env().offline {
        tracing::debug!("not reflecting, because of --offline");
        return Ok(());
    }
    let agent = Agent {
        line: store.user_config().reflect.command.as_deref().unwrap_or(usual.line),
        ..usual
    };
    reflect::run_unattended(store, &LanguageModel::of_agent(&agent, AGENT_BATCH_TOKENS), bounds)
}
