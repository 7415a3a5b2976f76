//! Where results and messages go: data to standard output, the rest to standard error.

use std::io::{self, Write};
use std::sync::Arc;

use anstyle::Style;
use clap::ColorChoice;
use serde::Serialize;
use serde_json::Value;
use viking::report::{Event, Reporter};
use viking::{Error, Result};

use super::progress::Progress;
use super::text::{DIM, ERROR, HINT, Text, WARNING};

/// The `--fields` flag.
#[derive(clap::Args, Default)]
pub struct Fields {
    /// Print only these fields of each result: tab-separated, or in the JSON
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    fields: Vec<String>,
}

impl Fields {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Fails if one is not among `known`. A command that changes something asks before it does.
    pub fn require_among(&self, known: &[&str]) -> Result<()> {
        match self.fields.iter().find(|field| !known.contains(&field.as_str())) {
            Some(unknown) => Err(Error::usage(
                format!("the results have no field {unknown:?}"),
                format!("choose from {}", known.join(", ")),
            )),
            None => Ok(()),
        }
    }
}

#[derive(Clone)]
pub struct Output {
    pub json: bool,
    quiet: bool,
    color: ColorChoice,
    progress: Arc<Progress>,
}

impl Output {
    pub fn new(json: bool, quiet: bool, color: ColorChoice) -> Self {
        Self { json, quiet, color, progress: Arc::default() }
    }

    /// Prints a command's result: `value` as JSON, or what `render` makes of it.
    pub fn result(&self, value: &impl Serialize, render: impl FnOnce(&mut Text)) -> Result<()> {
        if self.json {
            return self.raw(&json_line(&serde_json::to_string(value).map_err(unprintable)?));
        }
        let mut text = Text::new(self.colors(&io::stdout()));
        render(&mut text);
        self.raw(&text.finish())
    }

    /// Prints a result that has `results` and `truncated`, honouring `--fields`.
    pub fn list(
        &self,
        value: &impl Serialize,
        fields: &Fields,
        render: impl FnOnce(&mut Text),
    ) -> Result<()> {
        let (chosen, fields) = (fields, &fields.fields);
        if fields.is_empty() {
            return self.result(value, render);
        }
        let mut value = crate::json::value_of(value).map_err(unprintable)?;
        let mut rows = Vec::new();
        for result in
            value["results"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
        {
            chosen.require_among(&result.keys().map(String::as_str).collect::<Vec<_>>())?;
            result.retain(|key, _| fields.contains(key));
            rows.push(
                fields.iter().map(|field| cell(&result[field])).collect::<Vec<_>>().join("\t"),
            );
        }
        self.result(&value, |text| rows.iter().for_each(|row| _ = text.line(row)))
    }

    /// Says that a list was cut, if it was. JSON says so itself.
    pub fn note_cut(&self, truncated: bool, limit: usize) {
        if truncated && !self.json {
            self.hint(&format!("the list stops at {limit}; raise --limit or narrow the request"));
        }
    }

    /// Writes to standard output. A reader that has gone away, like `head`, is not an error.
    pub fn raw(&self, text: &str) -> Result<()> {
        self.progress.clear();
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to", "standard output", &error))
            }
            _ => Ok(()),
        }
    }

    /// Prints text that was asked for but must stay out of standard output. JSON has it inside.
    pub fn aside(&self, render: impl FnOnce(&mut Text)) {
        if !self.json {
            let mut text = Text::new(self.colors(&io::stderr()));
            render(&mut text);
            _ = io::stderr().write_all(text.finish().as_bytes());
        }
    }

    pub fn hint(&self, message: &str) {
        if !self.quiet {
            self.message(HINT, "hint", message);
        }
    }

    /// A remark that is no part of the result, such as a summary.
    pub fn note(&self, message: &str) {
        if !self.quiet {
            self.message(DIM, "note", message);
        }
    }

    /// Something that the user must be able to see, even with `--quiet`.
    pub fn disclose(&self, label: &str, message: &str) {
        self.message(DIM, label, message);
    }

    pub fn warn(&self, message: &str) {
        if !self.quiet {
            self.message(WARNING, "warning", message);
        }
    }

    pub fn error(&self, error: &Error) {
        self.progress.clear();
        if self.json {
            return error_as_json(error);
        }
        self.message(ERROR, "error", &error.message);
        self.message(HINT, "hint", &error.hint);
    }

    /// Shows the library's events. A warning that several steps raise is shown once.
    pub fn reporter(&self) -> Reporter {
        let out = self.clone();
        let seen = std::sync::Mutex::new(std::collections::HashSet::new());
        let is_new =
            move |message: &String| seen.lock().is_ok_and(|mut seen| seen.insert(message.clone()));
        Reporter::new(move |event| match event {
            Event::Warning(message) if is_new(&message) => out.warn(&message),
            Event::Hint(message) if is_new(&message) => out.hint(&message),
            Event::Progress { task, done, total } if !out.quiet => {
                out.progress.update(task, done, total)
            }
            _ => {}
        })
    }

    fn message(&self, style: Style, label: &str, message: &str) {
        let mut text = Text::new(self.colors(&io::stderr()));
        text.styled(style, label).plain(": ").line(message);
        // There is nowhere left to report a failure to write to standard error.
        self.progress.suspend(|| _ = io::stderr().write_all(text.finish().as_bytes()));
    }

    fn colors(&self, stream: &impl anstream::stream::RawStream) -> bool {
        match self.color {
            ColorChoice::Auto => {
                anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        }
    }
}

pub fn error_as_json(error: &Error) {
    _ = io::stderr()
        .write_all(json_line(&serde_json::json!({ "error": error }).to_string()).as_bytes());
}

/// JSON need not escape the upper control characters, but some terminals obey them.
fn json_line(json: &str) -> String {
    let mut line = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if c.is_control() { line += &format!("\\u{:04x}", c as u32) } else { line.push(c) }
    }
    line + "\n"
}

fn unprintable(error: serde_json::Error) -> Error {
    Error::io("print", "the result as JSON", &error.into())
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.replace(['\t', '\n'], " "),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
