//! viking's entries in a client's settings: adding them, bringing them up to date, removing them.

use std::path::Path;
use std::sync::LazyLock;

use jsonc_parser::cst::{CstNode, CstObject};
use regex::Regex;
use serde_json::{Value, json};

use super::settings::Settings;
use super::{Client, Options};
use crate::agents::git_hooks::quoted;
use crate::error::Result;

/// Each event, and the seconds that the client allows it. The hook's own deadlines are shorter.
/// Codex allows `SessionEnd` three at most.
const EVENTS: [(&str, u64); 5] = [
    ("SessionStart", 10),
    ("UserPromptSubmit", 10),
    ("Stop", 10),
    ("PreCompact", 10),
    ("SessionEnd", 3),
];
const SERVER: &str = "viking";

/// How a client is to start viking.
pub struct Invocation {
    client: Client,
    program: String,
    root: Root,
    record_in_project: bool,
    reflect: bool,
}

/// Where the store is, seen from the project.
enum Root {
    Top,
    Below(String),
    Elsewhere(String),
}

impl Invocation {
    pub fn new(client: Client, options: &Options, project: &Path, store: &Path) -> Self {
        let root = match store.strip_prefix(project).map(Path::to_string_lossy) {
            Ok(below) if below.is_empty() => Root::Top,
            Ok(below) => Root::Below(below.replace(std::path::MAIN_SEPARATOR, "/")),
            Err(_) => Root::Elsewhere(store.to_string_lossy().into_owned()),
        };
        let &Options { ref program, record_in_project, reflect, .. } = options;
        Self { client, program: program.clone(), root, record_in_project, reflect }
    }

    /// A line for a shell, which may be run in any folder of the project.
    fn hook(&self) -> String {
        let top = match self.client {
            Client::Claude => "${CLAUDE_PROJECT_DIR:-.}",
            _ => "$(git rev-parse --show-toplevel)",
        };
        let root = match &self.root {
            Root::Top => String::new(),
            Root::Below(folder) => format!(" --root \"{top}\"/{}", word(folder)),
            Root::Elsewhere(folder) => format!(" --root {}", word(folder)),
        };
        let shared = if self.record_in_project { " --shared" } else { "" };
        let reflect =
            if self.reflect { format!(" --reflect {}", self.client.name()) } else { String::new() };
        format!("{} hook{shared}{reflect}{root}", word(&self.program))
    }

    fn server(&self) -> Vec<(&'static str, Value)> {
        // Cursor does not start a server in the project's folder.
        let is_cursor = self.client == Client::Cursor;
        let root = match &self.root {
            Root::Top => is_cursor.then(|| "${workspaceFolder}".to_owned()),
            Root::Below(folder) if is_cursor => Some(format!("${{workspaceFolder}}/{folder}")),
            Root::Below(folder) => Some(format!("./{folder}")),
            Root::Elsewhere(folder) => Some(folder.clone()),
        };
        let mut line = vec![self.program.as_str(), "mcp"];
        line.extend(["--reflect", self.client.name()].into_iter().filter(|_| self.reflect));
        line.extend(root.iter().flat_map(|root| ["--root", root]));
        let [program, args] = [("command", json!(line[0])), ("args", json!(line[1..]))];
        match self.client {
            Client::OpenCode => vec![("type", json!("local")), ("command", json!(line))],
            Client::Cursor => vec![("type", json!("stdio")), program, args],
            _ => vec![program, args],
        }
    }
}

/// `text` as one word of a shell's, quoted only if it has to be.
fn word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain { text.to_owned() } else { quoted(text) }
}

/// Whether a hook runs `viking hook` and nothing else. One that a person chained to another command
/// is theirs.
fn is_ours(hook: &CstObject) -> bool {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        let program = r"(\S*/)?viking(\.exe)?|'.*[/\\]viking(\.exe)?'";
        Regex::new(&format!(r"^({program}) hook( ('[^']*'|\\'|[^;&|'])*)?$"))
            .expect("the pattern is valid")
    });
    let command = hook.get("command").and_then(|field| field.to_serde_value());
    command.as_ref().and_then(Value::as_str).is_some_and(|command| COMMAND.is_match(command))
}

/// Leaves each event with one hook of viking's, or with none.
pub fn set_hooks(settings: &Settings, wanted: Option<&Invocation>) -> Result<()> {
    let events = match wanted {
        Some(_) => Some(settings.object(&settings.top, "hooks")?),
        None => settings.top.object_value("hooks"),
    };
    let Some(events) = events else { return Ok(()) };
    for (event, timeout) in EVENTS {
        let groups = events.array_value(event).map(|list| list.elements()).unwrap_or_default();
        let mut command = wanted.map(|wanted| json!(wanted.hook()));
        for group in groups.iter().filter_map(CstNode::as_object) {
            let Some(hooks) = group.array_value("hooks") else { continue };
            for hook in hooks.elements().iter().filter_map(CstNode::as_object).filter(is_ours) {
                if let Some(command) = command.take() {
                    settings.set(&hook, "command", &command);
                } else if hooks.elements().len() > 1 {
                    settings.remove(hook);
                } else {
                    settings.remove(group.clone());
                    settings.prune(&events, event);
                    settings.prune(&settings.top, "hooks");
                }
            }
        }
        if let Some(command) = command {
            let hook = json!({ "type": "command", "command": command, "timeout": timeout });
            settings.push(&settings.list(&events, event)?, &json!({ "hooks": [hook] }));
        }
    }
    Ok(())
}

/// Sets or removes the server. Fields that a person added to it, such as `env`, stay.
pub fn set_server(settings: &Settings, key: &str, wanted: Option<&Invocation>) -> Result<()> {
    if let Some(wanted) = wanted {
        let server = settings.object(&settings.object(&settings.top, key)?, SERVER)?;
        wanted.server().iter().for_each(|(field, value)| settings.set(&server, field, value));
    } else if let Some(server) = settings.top.object_value(key).and_then(|all| all.get(SERVER)) {
        settings.remove(server);
        settings.prune(&settings.top, key);
    }
    Ok(())
}
