//! The list of tools, and the way from a call to its function.
//!
//! A client puts every schema into every prompt, so they are written by hand, in few words.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use viking::memory::Category;
use viking::{Code, Error, Result, Searcher, Store};

use super::{Access, reading, writing};

/// What a tool returns: the JSON of the command of its name.
pub struct Answer {
    pub value: Value,
    /// What a model should see in place of the JSON, where that would only add escapes.
    pub text: Option<String>,
}

impl Answer {
    pub fn of(value: &impl Serialize) -> Result<Self> {
        let value = crate::json::value_of(value);
        let value = value.map_err(|error| Error::io("send", "the result", &error.into()))?;
        Ok(Self { value, text: None })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    Adds,
    Destroys,
}

struct Spec {
    name: &'static str,
    about: &'static str,
    effect: Effect,
    required: &'static [&'static str],
    properties: Value,
}

fn specs() -> [Spec; 15] {
    use Effect::{Adds, Destroys, Reads};
    let spec = |name, effect, about, required: &'static [&'static str], properties| Spec {
        name,
        about,
        effect,
        required,
        properties,
    };
    let [text, number, flag] = ["string", "integer", "boolean"].map(|it| json!({ "type": it }));
    let described = |about: &str| json!({ "type": "string", "description": about });
    let one_of = |names: &[&str]| json!({ "type": "string", "enum": names });
    let (scope, kind) = (described("Only this folder"), one_of(&["resource", "memory", "skill"]));
    let category = one_of(&Category::ALL.map(Category::as_str));
    let message = json!({
        "type": "object",
        "properties": { "role": one_of(&["user", "assistant"]), "content": text },
    });
    [
        spec(
            "search",
            Reads,
            "Find the files that answer a question, by keyword and meaning. Gives each one's best lines.",
            &["query"],
            json!({ "query": text, "scope": scope, "type": kind, "tag": text, "limit": number }),
        ),
        spec(
            "context",
            Reads,
            "The best passages for a question, packed into a token budget.",
            &["query"],
            json!({ "query": text, "budget": number, "scope": scope, "type": kind, "tag": text }),
        ),
        spec(
            "ls",
            Reads,
            "List a folder, with abstracts and sizes.",
            &[],
            json!({ "uri": text, "limit": number }),
        ),
        spec(
            "tree",
            Reads,
            "List a folder and its subfolders, with abstracts.",
            &[],
            json!({ "uri": text, "depth": number, "limit": number }),
        ),
        spec(
            "find",
            Reads,
            "Find files by part of their path, or a glob.",
            &["pattern"],
            json!({ "pattern": text, "scope": scope, "limit": number }),
        ),
        spec(
            "grep",
            Reads,
            "Find lines with exact text, ignoring case.",
            &["pattern"],
            json!({ "pattern": text, "regex": flag, "scope": scope, "limit": number }),
        ),
        spec(
            "read",
            Reads,
            "Read a file or folder. Layer 0 is its abstract, 1 its overview, 2 (default) its text.",
            &["uri"],
            json!({ "uri": described("May end in :10-40 or #Heading"), "layer": number }),
        ),
        spec(
            "write",
            Destroys,
            "Write a note. With layer 0 or 1, write its abstract or overview.",
            &["uri", "content"],
            json!({
                "uri": text, "content": text, "layer": number,
                "mode": one_of(&["replace", "append", "create"]), "allow_empty": flag,
            }),
        ),
        spec(
            "add",
            Adds,
            "Copy or convert a file, folder, archive, URL or git repository into the store.",
            &["source"],
            json!({ "source": text, "to": text, "reason": text, "tag": text }),
        ),
        spec(
            "remember",
            Adds,
            "Store one lasting fact. Give its category, or a memory's uri to replace that value.",
            &["text"],
            json!({ "text": text, "category": category, "uri": text, "anchor": described("PATH or PATH#NAME of the code it is about"), "supersedes": text }),
        ),
        spec(
            "recall",
            Reads,
            "List memories, or those with the words in term.",
            &[],
            json!({ "term": text, "category": category, "uri": text, "limit": number }),
        ),
        spec(
            "forget",
            Destroys,
            "Remove a memory and its history.",
            &["uri"],
            json!({ "uri": text }),
        ),
        spec(
            "commit_session",
            Adds,
            "Archive a conversation and extract memories from it. The same id adds only new turns.",
            &[],
            json!({
                "messages": { "type": "array", "items": message },
                "path": described("A transcript file, in place of messages"),
                "id": text,
            }),
        ),
        spec(
            "reflect",
            Adds,
            "Distil memories. Call it bare for a prompt, then with your answer; repeat while any is waiting.",
            &[],
            json!({ "answer": described("JSON") }),
        ),
        spec("status", Reads, "The store's root, size and index.", &[], json!({})),
    ]
}

fn offered(access: &Access) -> impl Iterator<Item = Spec> {
    specs().into_iter().filter(|spec| spec.effect == Effect::Reads || !access.read_only)
}

pub fn describe(access: &Access) -> Vec<Tool> {
    let tool = |spec: Spec| {
        let mut schema = JsonObject::new();
        schema.extend([("type".into(), "object".into()), ("properties".into(), spec.properties)]);
        if !spec.required.is_empty() {
            schema.insert("required".into(), spec.required.into());
        }
        Tool::new(spec.name, spec.about, schema).annotate(match spec.effect {
            Effect::Reads => ToolAnnotations::new().read_only(true),
            effect => ToolAnnotations::new().destructive(effect == Effect::Destroys),
        })
    };
    offered(access).map(tool).collect()
}

/// Whether the tool may wait for the store's lock.
pub fn writes(name: &str) -> bool {
    specs().iter().any(|spec| spec.name == name && spec.effect != Effect::Reads)
}

pub fn call(
    store: &Store,
    searcher: &Searcher,
    access: &Access,
    name: &str,
    mut given: JsonObject,
) -> Result<Answer> {
    let unknown = || {
        let names: Vec<&str> = offered(access).map(|spec| spec.name).collect();
        let message = format!("this server has no tool {name:?}");
        Error::new(Code::NotFound, message, format!("use one of {}", names.join(", ")))
    };
    let spec = offered(access).find(|spec| spec.name == name).ok_or_else(unknown)?;
    // Some clients send every optional argument, as null.
    given.retain(|_, value| !value.is_null());
    spec.check(&given)?;
    match name {
        "search" => reading::search(store, searcher, spec.parse(given)?),
        "context" => reading::context(store, searcher, spec.parse(given)?),
        "ls" => reading::ls(store, spec.parse(given)?),
        "tree" => reading::tree(store, spec.parse(given)?),
        "find" => reading::find(store, spec.parse(given)?),
        "grep" => reading::grep(store, spec.parse(given)?),
        "read" => reading::read(store, spec.parse(given)?),
        "recall" => reading::recall(store, spec.parse(given)?),
        "status" => reading::status(store),
        "write" => writing::write(store, spec.parse(given)?),
        "add" => writing::add(store, access, spec.parse(given)?),
        "remember" => writing::remember(store, spec.parse(given)?),
        "reflect" => writing::reflect(store, spec.parse(given)?),
        "forget" => writing::forget(store, spec.parse(given)?),
        "commit_session" => writing::commit_session(store, access, spec.parse(given)?),
        _ => Err(unknown()),
    }
}

impl Spec {
    /// An argument that was ignored would give an answer to another question than the one asked.
    fn check(&self, given: &JsonObject) -> Result<()> {
        for (key, value) in given {
            let fault = match self.properties[key]["type"].as_str() {
                None => "is unknown",
                Some("string") if !value.is_string() => "must be a string",
                Some("integer") if !value.is_u64() => "must be a whole number",
                Some("boolean") if !value.is_boolean() => "must be true or false",
                Some("array") if !value.is_array() => "must be a list",
                Some(_) => continue,
            };
            return Err(self.misuse(format_args!("the argument {key:?} {fault}")));
        }
        Ok(())
    }

    fn parse<T: DeserializeOwned>(&self, given: JsonObject) -> Result<T> {
        serde_json::from_value(given.into()).map_err(|error| self.misuse(error))
    }

    fn misuse(&self, why: impl std::fmt::Display) -> Error {
        let keys = self.properties.as_object().into_iter().flat_map(JsonObject::keys);
        let keys: Vec<&str> = keys.map(String::as_str).collect();
        let takes = if keys.is_empty() { "no arguments".to_owned() } else { keys.join(", ") };
        Error::usage(format!("{}: {why}", self.name), format!("it takes {takes}"))
    }
}
