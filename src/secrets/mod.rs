//! Finding keys, tokens and passwords in text, and redacting them.
//!
//! A secret is known by its own shape (`shapes`) or by its surroundings (`context`). Only the first
//! kind can be `certain`. Redaction takes every find, since a redacted example costs little and a
//! leaked key costs much. A mark that redaction left is never taken for a secret.
//!
//! `judge` weighs three things: how strong a label is (`label`), how firmly the text binds a value to
//! it (`binding`, `structure`), and how the value looks (`look`). `command`, `login` and `random`
//! find secrets that have no label.

mod binding;
mod command;
mod context;
mod judge;
mod keywords;
mod label;
mod login;
mod look;
mod random;
mod shapes;
mod structure;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod vocabulary;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

/// What every replacement starts with.
pub const MARK: &str = "[redacted";

/// Something that looks like a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// What it is, such as `github-token` or `password`.
    pub kind: &'static str,
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// Whether it has an issuer's own shape and no sign of being an example.
    pub certain: bool,
}

/// The secrets in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found = shapes::find(text);
    let shaped = found.len();
    found.extend(context::find(text).into_iter().chain(random::find(text)));
    // The sort is stable, so a shape names a secret that a label points at too.
    if found.len() > shaped {
        found.sort_by_key(|secret| (secret.span.start, Reverse(secret.certain)));
    }
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
            if next.certain && !kept.certain {
                (kept.kind, kept.certain) = (next.kind, true);
            }
        }
        overlaps
    });
    found
}

/// Only the `certain` secrets in `text`, which are quicker to look for.
pub fn find_certain(text: &str) -> impl Iterator<Item = Secret> {
    shapes::find(text).into_iter().filter(|secret| secret.certain)
}

/// `text` with each secret replaced by `[redacted KIND]`, and how many there were.
pub fn redact(text: &str) -> (Cow<'_, str>, usize) {
    let secrets = find(text);
    if secrets.is_empty() {
        return (Cow::Borrowed(text), 0);
    }
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for secret in &secrets {
        clean.extend([&text[done..secret.span.start], MARK, " ", secret.kind, "]"]);
        done = secret.span.end;
    }
    clean.push_str(&text[done..]);
    (Cow::Owned(clean), secrets.len())
}
