//! Shrinking a tool call and its result to one line.

use serde_json::Value;

use super::{Reader, answers};
use crate::markdown::conversation::{Call, Outcome, Role, TOOL_RESULT, Turn};
use crate::markdown::prose;
use crate::{secrets, tokens};

/// The arguments that say most about a call, best first.
const TELLING: [&str; 9] = [
    "file_path",
    "filePath",
    "notebook_path",
    "pattern",
    "query",
    "url",
    "path",
    "description",
    "prompt",
];
const LINE_TOKENS: usize = 50;
const ERROR_TOKENS: usize = 40;
/// What is kept of a result when the store asks for them.
const RESULT_TOKENS: usize = 2000;

impl Reader<'_> {
    /// Adds a line for a call. `input` is its arguments, as JSON or as JSON in a string.
    pub(super) fn call(&mut self, id: &Value, tool: &Value, input: &Value) {
        let parsed = input.as_str().and_then(|json| super::records::parse(json).ok());
        let input = parsed.as_ref().unwrap_or(input);
        let command = command_in(input);
        let subject = command.clone().or_else(|| {
            let known = TELLING.iter().find_map(|key| input[key].as_str());
            let patch = input.as_str().or(input["input"].as_str());
            let any = || input.as_object()?.values().find_map(Value::as_str);
            known.or(patch.map(patched_file)).or_else(any).map(str::to_owned)
        });
        let original = format!(
            "{id} {tool} {}",
            tokens::prefix(subject.as_deref().unwrap_or_default(), LINE_TOKENS)
        );
        let tool = self.one_line(tool.as_str().unwrap_or("tool"), 16).replace(' ', "_");
        let subject = self.one_line(&subject.unwrap_or_default(), LINE_TOKENS);
        let call =
            Call { tool: &tool, is_command: command.is_some(), subject: &subject, outcome: None };
        if let Some(id) = id.as_str() {
            self.calls.insert(id.to_owned(), self.transcript.turns.len());
            self.questions
                .extend(answers::questions(&tool, input).map(|asked| (id.to_owned(), asked)));
        }
        self.push(Turn::new(0, Role::Tool, None, self.time, &call.to_string()), original);
    }

    /// Ends a call's line with how it came out. A result whose call is unknown gets a line itself
    /// if there is a `tool` to name it by.
    pub(super) fn result(&mut self, id: &Value, tool: Option<&str>, output: &str, failed: bool) {
        match (id.as_str().and_then(|id| self.calls.remove(id)), tool) {
            (Some(at), _) => {
                let error = if failed {
                    self.one_line(error_line(output), ERROR_TOKENS)
                } else {
                    String::new()
                };
                let line = &mut self.transcript.turns[at].text;
                let outcome = Some(if failed { Outcome::Failed(&error) } else { Outcome::Ok });
                *line = Call { outcome, ..Call::parse(line) }.to_string();
            }
            (None, Some(tool)) => {
                self.call(&Value::Null, &tool.into(), &serde_json::json!({ "description": output }))
            }
            (None, None) => {}
        }
        match id.as_str().and_then(|id| self.questions.remove(id)) {
            _ if failed => {
                self.say(Role::User, None, answers::reason_for_refusal(output).unwrap_or_default())
            }
            Some(asked) => self.say(Role::User, None, &answers::message(&asked, output)),
            None => {}
        }
        if self.settings.tool_results {
            let output = self.redact(output);
            self.say(Role::Tool, Some(TOOL_RESULT), &tokens::shorten(&output, RESULT_TOKENS));
        }
    }

    /// Redacts before it cuts, since half a key is no longer known for one.
    fn one_line(&mut self, text: &str, most: usize) -> String {
        let start =
            crate::markdown::conversation::printable(tokens::prefix(text, most + RESULT_TOKENS));
        let clean = prose::one_line(tokens::prefix(&secrets::redact(&start).0, most * 4));
        let line = tokens::shorten(&clean, most).replace('→', "->");
        self.transcript.redacted += line.matches(secrets::MARK).count();
        line
    }
}

/// The shell command among a call's arguments.
fn command_in(input: &Value) -> Option<String> {
    match [&input["command"], &input["cmd"]].into_iter().find(|value| !value.is_null())? {
        Value::String(line) => Some(line.clone()),
        Value::Array(words) => match words.iter().filter_map(Value::as_str).collect::<Vec<_>>()[..]
        {
            [_, "-c" | "-lc", line] => Some(line.to_owned()),
            ref words => Some(words.join(" ")),
        },
        _ => None,
    }
}

/// The first file that a Codex patch names; any other text is its own subject.
fn patched_file(patch: &str) -> &str {
    let named = patch.lines().find_map(|line| line.strip_prefix("*** ")?.split_once(" File: "));
    named.map_or(patch, |(_, path)| path)
}

/// The line of a failed call's output that says most about why.
fn error_line(output: &str) -> &str {
    const SIGNS: [&str; 9] =
        ["error", "err!", "fatal", "not found", "no such", "denied", "cannot", "panicked", "fail"];
    let is_status =
        |line: &str| ["Exit code", "Process exited"].iter().any(|start| line.starts_with(start));
    let lines =
        || output.lines().map(str::trim).filter(|line| !line.is_empty() && !is_status(line));
    let telling = lines().take(2000).find(|line| {
        let line = tokens::prefix(line, 100).to_lowercase();
        SIGNS.iter().any(|sign| line.contains(sign))
    });
    telling.or_else(|| lines().next_back()).unwrap_or_default()
}
