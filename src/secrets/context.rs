//! Secrets that their surroundings give away.
//!
//! One pass cuts the text into names: runs of letters, digits, `_`, `-` and `.`. A name that is a
//! label, a program or a word such as "login" sets off the rules for it, and each rule reads a
//! bounded stretch of text around it.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::command::Usage;
use super::label::{self, Class, Label};
use super::site::Site;
use super::text::{head, line_after, line_before, tail};
use super::value::{Look, Value, is_email, is_random};
use super::{MARK, Secret, assignment, block, command, login, shapes};

/// A longer name is no label.
const LONGEST_NAME: usize = 96;

const IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] =
            matches!(byte, b'_' | b'-' | b'.') || u8::is_ascii_alphanumeric(&byte);
        byte += 1;
    }
    table
};

static FOREIGN: LazyLock<Vec<Finder>> =
    LazyLock::new(|| label::FOREIGN.iter().map(|(word, _)| Finder::new(word)).collect());

pub fn find(text: &str) -> Vec<Secret> {
    let mut scan = Scan { text, lower: text.as_bytes().to_ascii_lowercase(), found: Vec::new() };
    let bytes = text.as_bytes();
    let is_part = |byte: u8| IS_IN_NAME[usize::from(byte)];
    let (mut at, mut previous) = (0, 0..0);
    while at < bytes.len() {
        let start = at;
        at += 1;
        match bytes[start] {
            b'@' => scan.at_sign(start),
            // In JSON, a name may follow an escaped line end.
            b'\\' if matches!(bytes.get(at), Some(b'n' | b't')) => at += 1,
            b'[' if text[start..].starts_with(MARK) => {
                at = start + line_after(text, start).find(']').filter(|&end| end < 40).unwrap_or(1);
            }
            byte if is_part(byte) => {
                at += bytes[at..].iter().take_while(|&&byte| is_part(byte)).count();
                let name = start..at - usize::from(bytes[at - 1] == b'.');
                if !scan.found.last().is_some_and(|secret| secret.span.contains(&start)) {
                    scan.name(name.clone(), previous);
                }
                previous = name;
            }
            _ => {}
        }
    }
    if !text.is_ascii() {
        for ((word, class), finder) in label::FOREIGN.into_iter().zip(&*FOREIGN) {
            let kind = if class == Class::Password { "password" } else { "secret" };
            for start in finder.find_iter(bytes) {
                scan.label(start..start + word.len(), Label { class, kind, is_ambiguous: false });
            }
        }
    }
    scan.found
}

struct Scan<'a> {
    text: &'a str,
    /// The same bytes, in small letters.
    lower: Vec<u8>,
    found: Vec<Secret>,
}

impl Scan<'_> {
    fn add(&mut self, kind: &'static str, spans: impl IntoIterator<Item = Range<usize>>) {
        let spans = spans.into_iter().filter(|span| !span.is_empty());
        self.found.extend(spans.map(|span| Secret { kind, span, certain: false }));
    }

    fn name(&mut self, span: Range<usize>, previous: Range<usize>) {
        let (text, name) = (self.text, &self.text[span.clone()]);
        if name.len() >= 24 || matches!(text.as_bytes().get(span.end), Some(b':' | b'~')) {
            self.add("token", shapes::unlisted_token(text, span.clone()));
        }
        // `p/w: …`, and a user's name that is joined to its flag.
        if name == "w" && text[..span.start].ends_with("p/") {
            return self.label(span, label::PASSWORD);
        } else if name.starts_with("-u") && text[span.end..].starts_with(':') {
            return self
                .add("password", command::after_user_flag(text, span.start..span.start + 2));
        } else if name.len() > LONGEST_NAME || name.len() < 2 {
            return;
        }
        let before = self.found.len();
        self.keyword(span.clone());
        if label::may_be_label(name.as_bytes()) {
            let is_next = previous.end + 1 == span.start && text.as_bytes()[previous.end] == b' ';
            let label = Label::of(name, if is_next { &text[previous] } else { "" });
            if let Some(label) = label
                .filter(|_| name.contains(['_', '-', '.']) || name.len() < 24 || !is_random(name))
            {
                self.label(span.clone(), label);
            }
        }
        let rest = &text.as_bytes()[span.end..];
        if self.found.len() > before {
            return;
        }
        match rest {
            [b':', b'0'..=b'9' | b'*', ..] => {
                self.add("password", login::in_pgpass(text, span.end))
            }
            [b'(', ..]
            | [b'=', b'(', ..]
            | [b' ', b'=', b' ', b'(', ..]
            | [b':', b' ', b'[', ..] => {
                self.add("password", login::in_call(text, span));
            }
            [b'=' | b':', ..] => self.add("secret", assignment::unlabelled_key(text, span)),
            _ => {}
        }
    }

    /// The rules for names that are known whole.
    fn keyword(&mut self, span: Range<usize>) {
        let (text, end) = (self.text, span.end);
        if let Some(usage) = command::usage(&self.lower[span.clone()]) {
            self.add("password", command::find(text, span.clone(), usage));
        }
        match &self.lower[span.clone()] {
            b"-u" | b"-a" | b"--user" | b"--username" | b"--auth" | b"--proxy-user" => {
                self.add("password", command::after_user_flag(text, span));
            }
            b"identified" => self.add("password", command::after_identified(text, end)),
            b"community" if line_before(text, span.start).contains("snmp") => {
                self.add("password", command::find(text, span, Usage::Operand(0)));
            }
            b"net" => self.add("password", command::after_net(text, end)),
            b"login" | b"logins" | b"creds" | b"credentials" | b"account" | b"auth" => {
                self.add("password", login::in_pair(text, end));
                // `vault login …`, and Redis's `AUTH …`.
                let value = command::arguments(text, end).next();
                let is_command = &text[span] == "AUTH";
                let is_secret =
                    |it: &Value| it.stands_out() && (is_command || it.look() == Look::Random);
                self.add("token", value.filter(is_secret).map(|it| it.whole()));
            }
            b"in"
                if ["log ", "sign ", "Log ", "Sign "]
                    .iter()
                    .any(|it| text[..span.start].ends_with(it)) =>
            {
                self.add("password", login::in_pair(text, end));
            }
            b"admin" | b"root" | b"administrator" => {
                self.add("password", login::after_user(text, span, false));
            }
            b"cookie" | b"set-cookie" | b"--cookie" | b"-b" => {
                self.add("cookie", login::in_cookies(text, end));
            }
            b"data" | b"stringdata" => self.add("secret", block::secret_data(text, span)),
            b"basic" => {
                let value = command::arguments(text, end).next();
                self.add(
                    "token",
                    value.filter(|it| it.look() == Look::Random).map(|it| it.whole()),
                );
            }
            b"webhook" | b"webhooks" | b"webhookb2" | b"hooks" | b"hook"
                if text[end..].starts_with('/') =>
            {
                let path = Value::at(text, end + 1);
                let is_address =
                    tail(&text[..end], 96).rsplit(' ').next().is_some_and(|it| it.contains("://"));
                let is_secret = is_address && path.text().split(['/', '?']).any(is_random);
                self.add("webhook", is_secret.then(|| path.whole()));
            }
            _ => {}
        }
    }

    fn label(&mut self, name: Range<usize>, label: Label) {
        let site = Site { text: self.text, name, label };
        let cells = site.column();
        if cells.is_empty() {
            self.add(label.kind, site.bound_value().or_else(|| site.told_value()));
        }
        self.add(label.kind, cells);
    }

    fn at_sign(&mut self, at: usize) {
        let text = self.text;
        self.add("password", login::before_host(text, at));
        let is_part = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
        let host = head(&text[at + 1..], 64).split(|c| !is_part(c)).next().unwrap_or_default();
        let (user, end) = (at..at + 1 + host.len(), at + 1 + host.len());
        // `git@host:owner/repo` and `me@host:folder` are places.
        let is_place = text[end..].starts_with('/')
            || text[..at].ends_with("git")
            || tail(&text[..at], 96).rsplit(' ').next().is_some_and(|it| it.contains("://"));
        if is_email(&text[user.clone()]) && !is_place {
            self.add("password", login::after_user(text, user, false));
        }
    }
}
