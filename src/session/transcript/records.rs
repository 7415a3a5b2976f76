//! Cutting a transcript into JSON records, one at a time: lines, the items of an array, or objects
//! printed over many lines.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Deserializer, Value};

/// The most values that one record may hold, since each takes up to 600 bytes once it is parsed.
/// A whole exported session of ten thousand messages has a quarter of this.
const MAX_VALUES: usize = 1_000_000;

/// Why a record could not be read.
pub enum Fault {
    /// The text ends in the middle of it.
    Torn,
    /// The reason completes "line N …".
    Malformed(String),
}

/// A record and the line on which it starts.
type Record = (u32, Result<Value, Fault>);

pub fn of(text: &str) -> Box<dyn Iterator<Item = Record> + '_> {
    let start = text.trim_start();
    // A lone record that is spread over lines fails for want of more text on its first.
    let is_spread = || {
        let first =
            serde_json::from_str::<serde::de::IgnoredAny>(start.lines().next().unwrap_or_default());
        first.is_err_and(|error| error.is_eof())
            && Deserializer::from_str(start)
                .into_iter::<serde::de::IgnoredAny>()
                .next()
                .is_some_and(|whole| whole.is_ok())
    };
    match start.strip_prefix('[') {
        Some(items) if items.trim_start().starts_with(['{', ']']) => Box::new(stream(text, items)),
        _ if is_spread() => Box::new(stream(text, start)),
        _ => Box::new(lines(text)),
    }
}

fn lines(text: &str) -> impl Iterator<Item = Record> {
    let numbered = (1..).zip(text.split_inclusive(['\n', '\r']));
    numbered.filter(|(_, line)| !line.trim().is_empty()).map(|(number, line)| {
        // Files that were joined with `cat` have a byte order mark in the middle.
        let json = line.trim_start_matches('\u{feff}').trim_end().trim_end_matches(',');
        (number, parse(json).map_err(|error| fault(&error, !line.ends_with(['\n', '\r']))))
    })
}

/// The values in `rest`, which is the end of `text`. Nothing after a fault can be trusted.
fn stream<'a>(text: &'a str, mut rest: &'a str) -> impl Iterator<Item = Record> {
    let (mut line, mut counted) = (1, 0);
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",[]".contains(c));
        let at = text.len() - rest.len();
        line += text[counted..at].matches('\n').count() as u32;
        counted = at;
        // Skipping a value does not check its escapes, so its end is known before they are mended.
        let mut values = Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
        let record = values.next()?.and_then(|_| parse(&rest[..values.byte_offset()]));
        rest = if record.is_ok() { &rest[values.byte_offset()..] } else { "" };
        let below = record.as_ref().err().map_or(0, |error| error.line().saturating_sub(1));
        Some((line + below as u32, record.map_err(|error| fault(&error, true))))
    })
}

/// One JSON value of a bounded size.
pub fn parse(json: &str) -> serde_json::Result<Value> {
    if json.len() > MAX_VALUES && count_values(json) > MAX_VALUES {
        return Err(serde::de::Error::custom(format_args!("has over {MAX_VALUES} JSON values")));
    }
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&mend_surrogates(json)))
}

/// Each value inside another follows a bracket or a comma that is not in a string.
fn count_values(json: &str) -> usize {
    let (mut bytes, mut in_string, mut count) = (json.bytes(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' | b',' => count += usize::from(!in_string),
            _ => {}
        }
    }
    count
}

fn fault(error: &serde_json::Error, is_last: bool) -> Fault {
    if error.is_eof() && is_last {
        return Fault::Torn;
    } else if error.is_data() {
        return Fault::Malformed(error.to_string());
    }
    let message = error.to_string();
    let why = message.split(" at line ").next().unwrap_or_default();
    Fault::Malformed(format!("is not valid JSON ({why} at column {})", error.column()))
}

/// JavaScript programs cut strings between the halves of an emoji, and write the half they keep.
pub fn mend_surrogates(json: &str) -> std::borrow::Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    ESCAPES.replace_all(json, |found: &Captures| {
        found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned()
    })
}
