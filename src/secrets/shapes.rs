//! Secrets that their own shape gives away: issuers' prefixes, private keys and JSON web tokens.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Secret;

/// A token that starts with one of `prefixes` and goes on for at least `least` letters, digits and
/// `extra` characters.
struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    least: usize,
    extra: &'static str,
}

const fn shape(
    kind: &'static str,
    prefixes: &'static [&'static str],
    least: usize,
    extra: &'static str,
) -> Shape {
    Shape { kind, prefixes, least, extra }
}

const AWS: &str = "aws-access-key";
const JWT: &str = "jwt";
const GENERIC: &str = "api-key";

/// The first shape with a matching prefix decides, so `sk-ant-` stands before `sk-`.
const SHAPES: &[Shape] = &[
    shape(AWS, &["AKIA", "ASIA"], 16, ""),
    shape("github-token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 20, "_"),
    shape("gitlab-token", &["glpat-", "glrt-", "gldt-"], 20, "_-"),
    shape("anthropic-key", &["sk-ant-"], 16, "_-"),
    shape("openai-key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], 16, "_-"),
    shape(GENERIC, &["sk-", "gsk_", "xai-", "pplx-", "r8_", "sk_test_", "rk_test_"], 16, "_-"),
    shape("stripe-key", &["sk_live_", "rk_live_", "whsec_"], 16, ""),
    shape("slack-token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], 16, "-"),
    shape("slack-webhook", &["hooks.slack.com/services/"], 30, "/"),
    shape("discord-webhook", &["discord.com/api/webhooks/"], 50, "/_-"),
    shape("google-key", &["AIza"], 30, "_-"),
    shape("google-token", &["ya29.", "GOCSPX-"], 24, "_-"),
    shape("huggingface-token", &["hf_"], 30, ""),
    shape("npm-token", &["npm_"], 30, ""),
    shape("pypi-token", &["pypi-Ag"], 40, "_-"),
    shape("sendgrid-key", &["SG."], 60, "._-"),
    shape("digitalocean-token", &["dop_v1_", "doo_v1_"], 40, ""),
    shape("shopify-token", &["shpat_", "shpss_", "shpca_"], 32, ""),
    shape("docker-token", &["dckr_pat_"], 24, "_-"),
    shape("vault-token", &["hvs."], 24, "_-"),
    shape("linear-key", &["lin_api_"], 32, ""),
    shape("age-key", &["AGE-SECRET-KEY-1"], 50, ""),
    shape(JWT, &["eyJ"], 30, "._-"),
];

const PEM_BEGIN: &str = "-----BEGIN ";
const PEM_END: &str = "-----END ";
/// The shortest real private key, an Ed25519 one in PKCS #8, has this many characters.
const SHORTEST_KEY: usize = 64;

static STARTS: LazyLock<Regex> = LazyLock::new(|| {
    let prefixes = SHAPES.iter().flat_map(|shape| shape.prefixes).chain(&[PEM_BEGIN]);
    let pattern = prefixes.map(|prefix| regex::escape(prefix)).collect::<Vec<_>>().join("|");
    Regex::new(&pattern).expect("escaped literals are a valid pattern")
});

pub fn find(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(start) = STARTS.find_at(text.as_bytes(), at) {
        let (secret, end) = match &text[start.range()] {
            PEM_BEGIN => private_key(text, start.start()),
            prefix => token(text, start.start(), prefix),
        };
        found.extend(secret);
        at = end.max(start.end());
    }
    found
}

/// The token at `start` if it is one, and where to go on looking.
fn token(text: &str, start: usize, prefix: &str) -> (Option<Secret>, usize) {
    let before = &text[..start];
    // In JSON, a token may follow an escaped line end.
    let joined = before.ends_with(|c: char| c.is_ascii_alphanumeric()) && !before.ends_with("\\n");
    let shape = SHAPES.iter().find(|shape| shape.prefixes.contains(&prefix));
    let Some(shape) = shape.filter(|_| !joined) else { return (None, start) };
    let rest = &text[start + prefix.len()..];
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !shape.extra.contains(c));
    let body = rest[..length.unwrap_or(rest.len())].trim_end_matches('.');
    let end = start + prefix.len() + body.len();
    let longest_piece = body.split(['-', '_']).map(str::len).max().unwrap_or(0);
    let fits = match shape.kind {
        AWS => !body.contains(|c: char| c.is_ascii_lowercase()),
        JWT => body.matches('.').count() >= 2,
        // `sk-learn-style-estimators` is a name.
        GENERIC => longest_piece >= 16 || mixes_classes(body),
        _ => true,
    };
    let certain = match shape.kind {
        // A temporary key's id and a web token expire, and manuals are full of old ones.
        JWT => false,
        // A signed URL names its key in public by design.
        AWS => prefix == "AKIA" && body.len() == 16 && !before.ends_with("Credential="),
        GENERIC => body.len() >= 32 && mixes_classes(body) && !prefix.contains("test"),
        _ => {
            mixes_classes(body)
                || (longest_piece >= 20 && body.contains(|c: char| c.is_ascii_digit()))
        }
    };
    let certain = certain && !is_example(body) && !text[end..].starts_with("...");
    let secret = Secret { kind: shape.kind, span: start..end, certain };
    ((fits && body.len() >= shape.least).then_some(secret), end)
}

/// The private key whose header is at `start`. One that was pasted without its footer ends with
/// its last encoded line.
fn private_key(text: &str, start: usize) -> (Option<Secret>, usize) {
    let Some(header) = armour_line(&text[start..], PEM_BEGIN) else { return (None, start) };
    let rest = &text[start + header..];
    let next = rest.find("-----").unwrap_or(rest.len());
    let length = match armour_line(&rest[next..], PEM_END) {
        Some(footer) => next + footer,
        None => {
            let lines = rest[..next].split_inclusive('\n').enumerate();
            let encoded = lines.take_while(|(at, line)| {
                let line = line.trim_matches(|c: char| c.is_whitespace() || c == '>');
                *at == 0 || line.is_empty() || line.contains(": ") || !line.contains(' ')
            });
            rest[..encoded.map(|(_, line)| line.len()).sum()].trim_end().len()
        }
    };
    let body = &rest[..length.min(next)];
    let runs = body.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c));
    let encoded: usize = runs.map(str::len).filter(|&run| run >= 16).sum();
    let end = start + header + length;
    let certain = encoded >= SHORTEST_KEY && !is_example(body);
    let has_body = encoded > 0 || (length > next && !body.trim().is_empty());
    (
        has_body.then_some(Secret { kind: "private-key", span: start..end, certain }),
        start + header + body.len(),
    )
}

/// The length of a `-----BEGIN … PRIVATE KEY-----` or `-----END …` line at the start of `text`.
fn armour_line(text: &str, opening: &str) -> Option<usize> {
    let rest = text.strip_prefix(opening)?;
    let label = &rest[..rest[..rest.floor_char_boundary(48)].find("-----")?];
    label.contains("PRIVATE KEY").then_some(opening.len() + label.len() + "-----".len())
}

/// Whether `value` says of itself that it is made up.
fn is_example(value: &str) -> bool {
    const SIGNS: [&str; 13] = [
        "example",
        "sample",
        "your",
        "placeholder",
        "dummy",
        "fake",
        "changeme",
        "replace",
        "redacted",
        "xxxx",
        "****",
        "...",
        "000000",
    ];
    let lower = value.to_ascii_lowercase();
    SIGNS.iter().any(|sign| lower.contains(sign))
}

/// Whether `value` changes between small letters, capitals and digits as often as a key does.
fn mixes_classes(value: &str) -> bool {
    let class = |byte: &u8| match byte {
        b'a'..=b'z' => Some(0),
        b'A'..=b'Z' => Some(1),
        b'0'..=b'9' => Some(2),
        _ => None,
    };
    let classes: Vec<u8> = value.as_bytes().iter().filter_map(class).collect();
    // A capital before a small letter is how words start, so it is no sign of chance.
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1] && pair != &[1, 0]).count();
    // Random base 62 changes class at 43% of its characters, hex at 47% and base 32 at 30%.
    // `getUserAccessToken2` does at 21%.
    classes.len() >= 8 && changes * 4 >= classes.len()
}
