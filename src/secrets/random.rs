//! Long random strings that no keyword announces. Most are hashes and ids, so one counts only with
//! an issuer's prefix, as a setting's value, or in a webhook's address. None is ever certain.

use std::ops::Range;

use super::Secret;
use super::label::is_public;
use super::look::is_random;
use super::text::{bitmask, is_in, padded, tail, words};
use super::value::Value;

const SHORTEST: usize = 20;

/// Prefixes of issuers whose tokens may be plain hex, and so look like a hash.
#[rustfmt::skip]
const PREFIXES: [&str; 34] = [
    "dapi", "dor_v1_", "shppa_", "pul-", "PMAK-", "rubygems_", "sntryu_", "sntrys_", "sgp_", "sbp_",
    "xkeysib-", "shippo_", "glptt-", "gloas-", "glsa_", "glc_", "hvb.", "dp.pt.", "dp.st.", "dt0c01.",
    "sq0atp-", "sq0csp-", "tskey-", "NRAK-", "HRKU-", "xoxe", "AKCp", "ATATT", "ABSK", "LTAI",
    "key-", "nvapi-", "tvly-", "sha256~",
];
/// Prefixes of ids that have the same form as tokens.
const IDS: &str = "msg req call toolu srvtoolu resp run thread file id cs pi conv chat ses sess session task user";

pub fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut done = 0;
    long_runs(text).filter_map(move |run| {
        let span = (run.start >= done).then(|| secret_in(text, run))??;
        done = span.end;
        Some(Secret { kind: "token", span, certain: false })
    })
}

/// The runs of at least [`SHORTEST`] characters that tokens are made of.
fn long_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |byte: &u8| {
        byte.is_ascii_alphanumeric()
            | (*byte == b'_')
            | (*byte == b'-')
            | (*byte == b'.')
            | (*byte == b'~')
    };
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let block: [u8; 64] = padded(bytes.get(start..)?);
            let parts = bitmask(|at| is_part(&block[at]));
            // The shifts add up to one less than the length, so each bit that is left starts a long run.
            let starts =
                [1, 2, 4, 8, SHORTEST - 16].iter().fold(parts, |it, shift| it & it >> shift);
            if starts != 0 {
                start += starts.trailing_zeros() as usize;
                break;
            }
            start += block.len() - SHORTEST + 1;
        }
        let run = start..start + bytes[start..].iter().take_while(|it| is_part(it)).count();
        start = run.end;
        Some(run)
    })
}

fn secret_in(text: &str, run: Range<usize>) -> Option<Range<usize>> {
    let token = text[run.clone()].trim_end_matches('.');
    // Names and paths, which most long runs are.
    if !token.bytes().any(|it| it.is_ascii_digit())
        && !token.split(['_', '-', '.']).any(|it| it.len() >= SHORTEST)
    {
        return None;
    }
    let (span, before) = (run.start..run.start + token.len(), tail(&text[..run.start], 96));
    // No hash in hex has both cases.
    let is_mixed = |it: &str| {
        it.contains(char::is_uppercase)
            && it.contains(char::is_lowercase)
            && !it.contains('.')
            && is_random(it)
    };
    let is_listed = PREFIXES
        .iter()
        .filter_map(|prefix| token.strip_prefix(prefix))
        .any(|body| body.len() >= SHORTEST && is_random(body));
    // Part of a longer base 64 string, or of a path, is no token.
    let is_prefixed = !before.ends_with(['/', '+'])
        && token.rsplit_once('_').is_some_and(|(prefix, body)| {
            let is_prefix = prefix.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
            is_prefix
                && (2..=16).contains(&prefix.len())
                && !is_in(prefix, IDS)
                && body.len() >= 32
                && is_mixed(body)
        });
    let is_entra_secret = token.get(3..6).is_some_and(|it| it == "8Q~" || it == "7Q~");
    let address = before
        .strip_suffix('/')
        .and_then(|it| it.rsplit(' ').next())
        .filter(|it| it.contains("://"));
    let is_webhook = address
        .is_some_and(|it| ["/hook", "/webhook"].iter().any(|part| it.contains(part)))
        && is_random(token);
    if is_listed || is_prefixed || is_entra_secret || is_webhook {
        return Some(span);
    }
    let name = before.trim_end_matches(['"', '\'', ' ']).strip_suffix(['=', ':'])?;
    let name = name.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next()?;
    let digits = name.len() - name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    if digits >= 8 && token.starts_with("AA") && before.ends_with(':') && is_mixed(token) {
        // A Telegram bot's number and key.
        return Some(span.start - 1 - digits..span.end);
    }
    let is_variable =
        name.len() > 3 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let value = Value::at(text, run.start);
    let is_setting =
        (is_variable || name.starts_with("X-") || name == "code") && !words(name).any(is_public);
    (is_setting && is_mixed(value.text()) && !value.is_identifier()).then(|| value.whole())
}
