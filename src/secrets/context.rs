//! Secrets that their surroundings give away.
//!
//! One pass looks for all keywords. Each sets off a rule that reads a bounded stretch of text around
//! it, so the whole takes linear time.

use std::ops::Range;
use std::sync::LazyLock;

use super::command::{self, Usage};
use super::judge::{Binding, Mention};
use super::keywords::Keywords;
use super::label::{self, Label};
use super::look::is_random;
use super::text::{head, tail};
use super::{MARK, Secret, login, structure};

/// A longer name is no label.
const LONGEST_NAME: usize = 96;

#[derive(Clone, Copy)]
enum Rule {
    /// The name that the keyword is part of may be a label.
    Name,
    /// The keyword is a label, in a script that has no names.
    Label(Label),
    Command(Usage),
    /// A word in the name of a call, whose argument at this index is a password.
    Call(usize),
    /// Given the keyword's place, finds what it gives away, and that is of this kind.
    Word(&'static str, Finder),
    /// The same for a keyword that may stand anywhere.
    Sign(&'static str, Finder),
}

type Finder = fn(&str, Range<usize>) -> Vec<Range<usize>>;

/// The keywords that are no labels or programs. A `+` in one stands for a space.
#[rustfmt::skip]
const RULES: [(Rule, &str); 11] = [
    (Rule::Call(0), "hashpw bcrypt.hash"),
    (Rule::Call(1), "credentials::new login signin auth authenticate authentication credential credentials password jwt.sign jwt.encode jwt.decode jwt.verify hmac bind_s wifi.begin keystore.load"),
    (Rule::Call(2), "connect connection mysqli pdo andpassword create_user create_superuser"),
    (Rule::Word("password", |text, at| Vec::from_iter(command::after_user_flag(text, at))), "-u -a --user --username --auth --proxy-user"),
    (Rule::Word("password", |text, at| Vec::from_iter(command::after_joined_user_flag(text, at.end))), "curl"),
    (Rule::Word("password", |text, at| Vec::from_iter(login::in_pair(text, at.end))), "login logins creds credentials account auth log+in sign+in u/p"),
    (Rule::Sign("password", |text, at| Vec::from_iter(login::in_pair(text, at.end))), "_auth"),
    (Rule::Word("password", |text, at| Vec::from_iter(login::after_user(text, at, false))), "admin root administrator"),
    (Rule::Sign("password", |text, at| Vec::from_iter(login::in_pgpass(text, at.start))), ":5432 :5433 :6432"),
    (Rule::Word("cookie", |text, at| login::in_cookies(text, at.end)), "cookie set-cookie --cookie -b"),
    (Rule::Sign("secret", structure::secret_data), "kind:+secret"),
];

static KEYWORDS: LazyLock<Keywords<Rule>> = LazyLock::new(|| {
    let labels = label::keywords().map(|(word, (label, _))| {
        (word, if word.bytes().all(is_in_name) { Rule::Name } else { Rule::Label(label) })
    });
    let lists = command::PROGRAMS
        .map(|(usage, names)| (Rule::Command(usage), names))
        .into_iter()
        .chain(RULES);
    let others = lists
        .flat_map(|(rule, words)| words.split_ascii_whitespace().map(move |word| (word, rule)));
    Keywords::new(labels.chain(others))
});

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn find(text: &str) -> Vec<Secret> {
    let (mut found, mut last_name) = (Vec::<Secret>::new(), 0..0);
    KEYWORDS.find(text, |at, rule| {
        if found.last().is_some_and(|secret| secret.span.contains(&at.start)) {
            return;
        }
        let name = name_around(text, at.clone());
        let (kind, spans) = match rule {
            Rule::Name if name == last_name => return,
            Rule::Name => {
                last_name = name.clone();
                let Some(label) = label_at(text, name.clone()) else { return };
                (label.kind, labelled(Mention { text, span: name, label }))
            }
            Rule::Label(label) => (label.kind, labelled(Mention { text, span: at, label })),
            Rule::Command(usage) if name == at => ("password", command::find(text, at, usage)),
            Rule::Call(index) => {
                ("password", Vec::from_iter(login::in_call(text, name.end, index)))
            }
            Rule::Word(kind, find) if name == at => (kind, find(text, at)),
            Rule::Sign(kind, find) => (kind, find(text, at)),
            Rule::Command(_) | Rule::Word(..) => return,
        };
        found.extend(spans.into_iter().map(|span| Secret { kind, span, certain: false }));
    });
    let mut done = 0;
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        if let Some(span) = (at >= done).then(|| login::around_at_sign(text, at)).flatten() {
            done = span.end;
            found.push(Secret { kind: "password", span, certain: false });
        }
    }
    found.retain(|secret| !secret.span.is_empty());
    found
}

/// The run of letters, digits, `_`, `-` and `.` that the keyword at `at` is in.
fn name_around(text: &str, at: Range<usize>) -> Range<usize> {
    let before = tail(&text[..at.start], LONGEST_NAME).bytes().rev();
    let start = at.start - before.take_while(|&byte| is_in_name(byte)).count();
    let after = head(&text[at.end..], LONGEST_NAME).bytes();
    let end = at.end + after.take_while(|&byte| is_in_name(byte)).count();
    // In JSON, a name may follow an escaped line end.
    let is_escape = start < at.start && text[..start].ends_with('\\');
    start + usize::from(is_escape)..end - usize::from(end > at.end && text[..end].ends_with('.'))
}

fn label_at(text: &str, span: Range<usize>) -> Option<Label> {
    let (name, before) = (&text[span.clone()], tail(&text[..span.start], 24).strip_suffix(' '));
    let previous = before.unwrap_or_default().rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
    let is_mark = before.is_some_and(|before| before.ends_with(MARK));
    let is_key = || name.len() >= 24 && !name.contains(['_', '-', '.']) && is_random(name);
    Label::of(name, previous).filter(|_| name.len() <= LONGEST_NAME && !is_mark && !is_key())
}

fn labelled(mention: Mention) -> Vec<Range<usize>> {
    let cells = mention.column();
    match mention.delimited_value() {
        _ if !cells.is_empty() => cells,
        Some(value) => Vec::from_iter(mention.judge(&value, Binding::Literal)),
        None => Vec::from_iter(mention.value_after().or_else(|| mention.value_on_line())),
    }
}
