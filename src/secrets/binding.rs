//! Finding a label's value, in code, settings and sentences alike.
//!
//! No syntax is parsed. The words after the label are read in turn, and the punctuation and the
//! word before each say how firmly it is bound to the label.

use std::ops::Range;

use super::MARK;
use super::judge::Binding::{self, Assigned, Literal, Near};
use super::judge::Mention;
use super::label::{Strength, is_attribute, names_a_secret};
use super::look::Look;
use super::text::{head, is_in, line_after, line_before, skip, tail, words};
use super::value::Value;
use super::vocabulary::is_description;

/// How many words after its label a value may come, and how many bytes.
const REACH: usize = 10;
const REACH_BYTES: usize = 200;
/// What closes a label: `"name"`, `['name']`, `**name**`, `name[]`.
pub const CLOSERS: &str = "\"'`\\*[]";
/// Words that lead to a value in a sentence, and their like in scripts without spaces.
const VERBS: &str = "is was now still just s it's ist lautet est es é è";
const JOINED_VERBS: [char; 7] = ['是', '为', '為', '成', 'は', '는', '은'];
/// Words before a value that only say how it is sent or encoded.
const SCHEMES: &str = "bearer basic token bot apikey api-key key oauth ssws splunk negotiate ntlm \
    sharedkey 0 5 7";
/// The last words of calls that pass a string on, as `Some("…")` does.
const WRAPPERS: &str = "some from new str string byte of or fill type keys secret crypt";
/// Words that say that the next one is no secret.
const PUBLIC: &str =
    "branch request session user username account login server for on in at of from";
const USERS: &str = "user username login connect -u";

fn literal_if(is_literal: bool, otherwise: Binding) -> Binding {
    if is_literal { Literal } else { otherwise }
}

impl Mention<'_> {
    /// The first word after the label that is its secret.
    pub fn value_after(&self) -> Option<Range<usize>> {
        let text = self.text;
        let closed = skip(text, self.span.end, CLOSERS);
        let closed = closed + if text[closed..].starts_with("&quot;") { "&quot;".len() } else { 0 };
        let sign = &text[closed..value_start(text, closed)];
        // In an assignment or a call, only that statement is read, and only its strings.
        let is_code = sign.contains([':', '=', '：']) || sign == "(";
        let is_key =
            self.label.kind == "api-key" && tail(self.name(), 3).eq_ignore_ascii_case("key");
        let reach =
            if self.label.strength > Strength::Weak || is_code || is_key { REACH } else { 1 };
        let (mut at, mut previous, mut is_same_sentence) = (closed, None::<Value>, true);
        for step in 0..reach {
            let start = Some(value_start(text, at)).filter(|start| start - closed < REACH_BYTES)?;
            let (gap, value) = (&text[at..start], Value::at(text, start).or_foreign_word());
            let word = previous.as_ref().map_or("", Value::text);
            let is_field = previous.is_some_and(|it| it.quoted) && value.rest().starts_with(':');
            let is_over =
                gap.contains([',', ';']) && (is_field || (is_code && !self.is_in_call(start)));
            // `password/reset`, `Token::new`, `urn:a:oauth:b`, "the key fingerprint".
            let is_other = step == 0
                && ((gap.is_empty() && value.text().is_ascii() && value.text() != "s")
                    || gap.starts_with("::")
                    || (gap == ":"
                        && tail(self.before(), 64).rsplit(' ').next()?.matches(':').count() > 1
                        && !value.quoted)
                    || (!is_code && is_attribute(value.text())));
            if is_over || is_other || value.end == start || text[start..].starts_with(MARK) {
                return None;
            }
            let is_direct = step == 0 || (step == 1 && is_in(word, SCHEMES) && gap == " ");
            if gap.contains('\n') || gap.contains("\\n") {
                let is_announced = (is_direct && !gap.contains(','))
                    || gap.contains([':', '：'])
                    || is_in(word, VERBS);
                let binding = self.next_line(gap, &value, is_direct).filter(|_| is_announced);
                return self.judge(&value, binding?);
            }
            is_same_sentence &= !gap.contains(['.', ';', '。', '|']);
            // Most labels are met in talk about them, where this saves weighing each word.
            if step > 0 && value.is_plain_word() && !self.takes_a_word() {
                (at, previous) = (value.end, Some(value));
                continue;
            }
            let binding = match is_direct {
                true => self.direct(sign, &value),
                false => self.indirect(word, gap, &value, is_code).filter(|_| {
                    is_same_sentence || value.quoted || value.is_at_least(Look::Random)
                }),
            };
            let may_be_phrase = (is_direct && is_code) || is_in(word, "is was");
            let phrase = may_be_phrase.then(|| self.phrase(&value)).flatten();
            if let Some(secret) = phrase.or_else(|| self.judge(&value, binding?)) {
                return Some(secret);
            }
            (at, previous) = (value.end, Some(value));
        }
        None
    }

    /// Whether a sentence can give this label a plain word for its value.
    fn takes_a_word(&self) -> bool {
        self.label.strength == Strength::Password || self.name() == "pwd"
    }

    /// The binding of the first word after the label, with `gap` between.
    fn direct(&self, gap: &str, value: &Value) -> Option<Binding> {
        let (name, before, rest) = (self.name(), self.before(), value.rest());
        let closer = &self.text[self.span.end..];
        let is_sure = self.label.strength != Strength::Ambiguous;
        let is_last_string =
            value.is_string() && head(rest, 8).trim_start().starts_with([')', '}']);
        let starts_line = before.trim_matches([' ', '\t', '-', '*', '#', '|']).is_empty();
        // A bare word may be a literal unless it is a variable or a remark.
        let is_word = || {
            let text = value.text();
            !(text.contains('_')
                || (names_a_secret(text) && !text.contains('-'))
                || is_description(text))
        };
        let follows_user =
            || !before.contains(['(', '{']) && words(tail(before, 48)).any(|it| is_in(it, USERS));
        let is_field = || {
            let is_last = value.ends_clause() && !rest.starts_with([',', ';', ')']);
            (follows_user() || (is_last && (is_sure || (starts_line && value.ends_line()))))
                && is_word()
        };
        let is_flag = name.starts_with('-') && !closer.starts_with('`');
        Some(match gap.trim_matches(|c: char| c.is_whitespace() || c == '*') {
            "=" if is_flag => Literal,
            "" if is_flag => literal_if(
                !value.text().starts_with('-') && (value.quoted || !names_a_secret(value.text())),
                Near,
            ),
            // A shell or a connection string, as against a keyword argument.
            "=" if gap == "=" => {
                let is_code = (rest.starts_with([',', ')']) && !value.is_followed_by_pair())
                    || self.is_in_call(value.span.start)
                    || before.ends_with('.')
                    || name.starts_with("self.");
                literal_if(value.is_string() || !is_code, Assigned)
            }
            "=" => literal_if(
                value.is_string()
                    || (is_field() && (starts_line || !before.starts_with([' ', '\t']))),
                Assigned,
            ),
            // OpenSSL's `pass:…`, and a test's result.
            ":" if gap == ":" && name == "pass" => Literal,
            ":" if name == "PASS"
                && (before.ends_with("--- ") || !value.ends_line())
                && !follows_user() =>
            {
                return None;
            }
            ":" | "：" => literal_if(
                value.is_string() || if value.quoted { is_sure } else { is_field() },
                Assigned,
            ),
            ":=" | "=>" | "<-" | "?=" => literal_if(value.is_string(), Assigned),
            "==" | "===" | "!=" | "!==" | "||" | "??" => value.is_string().then_some(Literal)?,
            // `setPassword("…")`, `set("password", "…")`.
            "(" | "{" if gap.len() == 1 => {
                let is_lookup = words(name).any(|it| is_in(it, "get read load fetch find"));
                value.quoted.then(|| literal_if(is_last_string && !is_lookup, Near))?
            }
            "," if closer.starts_with(['"', '\'', '\\']) => {
                literal_if(is_last_string && before.rfind('(') > before.rfind([',', '[']), Near)
            }
            "|" => literal_if(is_sure && line_after(rest, 0).trim() == "|" && is_word(), Near),
            // Redis's command, and HTTP's scheme.
            "" if name == "AUTH" || name == "Bearer" => Assigned,
            // `requirepass …`, `PASSWORD '…'`, `login me password …`.
            "" => {
                let mut earlier = before.split_whitespace().rev();
                let follows_user = earlier.next().is_some_and(|user| !is_description(user))
                    && earlier.next().is_some_and(|it| is_in(it, USERS));
                let is_setting = words(name).count() > 1
                    || (starts_line && !name.starts_with(char::is_uppercase));
                let is_bare = (follows_user
                    || (is_sure
                        && is_setting
                        && (value.ends_line() || (starts_line && rest.starts_with(';')))))
                    && !value.quoted
                    && is_word();
                literal_if(is_bare || (is_sure && value.is_string()), Near)
            }
            _ => Near,
        })
    }

    /// The binding of a later word, which follows `word` and `gap`. `None` if it is not the label's.
    fn indirect(&self, word: &str, gap: &str, value: &Value, is_code: bool) -> Option<Binding> {
        let (text, between) = (value.text(), &self.text[self.span.end..value.span.start]);
        let last = words(tail(word, 32)).last().unwrap_or_default();
        // "Change the password to x" gives one, and "send the password to admins" does not.
        let is_changed = || {
            let mut around = words(tail(self.before(), 48)).chain(between.split(' ').rev().nth(2));
            around.any(|it| is_in(it, "set reset change changed update updated rotated"))
        };
        let is_prompt = gap.contains([':', '：'])
            && [" for ", " of ", " (", " is"].iter().any(|it| between.starts_with(it));
        let is_stated = is_in(word, VERBS)
            || word.ends_with(JOINED_VERBS)
            || is_prompt
            || (word == "to" && is_changed());
        // `: &str = "…"`, `= env.PW || "…"`, `= Some("…")`.
        let is_given = [" = ", "|| ", "?? ", "?: "].iter().any(|sign| gap.ends_with(sign))
            || (word == "or" && (is_code || between.contains(')')))
            || (word.ends_with('(') && is_in(last, WRAPPERS));
        if is_given && value.is_string() && between.split(' ').count() <= 8 {
            Some(Literal)
        } else if is_stated && self.takes_a_word() {
            let is_word = value.ends_clause()
                && between.len() <= 40
                && text.len() >= 4
                && text.is_ascii()
                && !is_description(text);
            Some(literal_if((value.quoted || is_word) && !names_a_secret(text), Near))
        } else if is_stated {
            Some(Assigned)
        } else {
            let is_anothers = (is_in(last, PUBLIC) && !(last == "for" && gap.contains(':')))
                || is_attribute(last)
                || word.ends_with('=');
            let is_plain = !is_code && !text.trim_end_matches('=').contains('=');
            (!is_anothers && (value.quoted || is_plain)).then_some(Near)
        }
    }

    /// The binding of a value below the label, if it has its line to itself.
    fn next_line(&self, gap: &str, value: &Value, is_direct: bool) -> Option<Binding> {
        let text = value.text();
        let is_alone = (value.ends_line() || value.quoted) && !value.rest().starts_with(':');
        // An empty `PASSWORD=` is followed by another setting, not by its value.
        let is_setting = gap.starts_with('=')
            || text.starts_with("--")
            || text.trim_end_matches('=').contains(['=', ' ']);
        let is_prompt =
            is_direct && (gap.contains([':', '：', '=']) || self.name().starts_with("--"));
        let is_literal =
            is_prompt && self.label.strength == Strength::Password && !is_description(text);
        (is_alone && !is_setting).then_some(literal_if(is_literal, Near))
    }

    /// Whether `at` is among a call's arguments.
    fn is_in_call(&self, at: usize) -> bool {
        let line = line_before(self.text, at);
        line.rfind('(') > line.rfind([')', ';', '&'])
            && line[line.rfind('(').unwrap_or(0)..].matches('"').count().is_multiple_of(2)
    }

    /// A passphrase without quotes, up to the end of the line or the sentence.
    fn phrase(&self, first: &Value) -> Option<Range<usize>> {
        if self.label.strength != Strength::Password || first.quoted {
            return None;
        }
        let (start, is_part) = (first.span.start, |c: char| c.is_ascii_lowercase() || c == ' ');
        let phrase = line_after(self.text, start).split(|c| !is_part(c)).next()?.trim_end();
        let value = Value::delimited(self.text, start..start + phrase.len());
        let is_expected =
            words(self.name()).any(|it| is_in(it, "passphrase phrase mnemonic words"));
        let is_phrase = phrase.split(' ').count() >= 3
            && match is_expected {
                true => value.is_at_least(Look::Word),
                false => !phrase.split(' ').any(is_description),
            };
        (is_phrase && value.ends_clause()).then_some(value.span)
    }

    /// Anything on the label's line that can hardly be something else, whatever stands between: a
    /// random string of both cases, which no hash is; a string in quotes; or a word that is said to
    /// be the secret, as in "use … as the key".
    pub fn value_on_line(&self) -> Option<Range<usize>> {
        let (before, after) =
            (tail(self.before(), 100), head(line_after(self.text, self.span.end), 160));
        let line = self.span.start - before.len()..self.span.end + after.len();
        let text = &self.text[line.clone()];
        if (self.label.strength < Strength::Token && self.name() != "key") || text.contains(MARK) {
            return None;
        }
        let is_edge = |byte: &u8| matches!(byte, b' ' | b'"' | b'\'' | b'`');
        let mut end = line.start;
        text.as_bytes().split(is_edge).find_map(|word| {
            let start = end;
            end += word.len() + 1;
            // A digit or a capital inside it tells most values from words at once.
            (word.len() >= 6
                && word[1..].iter().any(|it| it.is_ascii_digit() || it.is_ascii_uppercase()))
            .then_some(())?;
            let value = Value::at(
                self.text,
                start - usize::from(self.text[..start].ends_with(['"', '\'', '`'])),
            );
            let is_mixed = value.span.len() >= 20
                && value.text().contains(char::is_uppercase)
                && value.text().contains(char::is_lowercase)
                && value
                    .text()
                    .bytes()
                    .all(|it| it.is_ascii_alphanumeric() || b"-_+=".contains(&it))
                && value.is_at_least(Look::Random);
            let name = words(tail(&self.text[..value.span.start], 24)).last().unwrap_or_default();
            let is_own = !is_attribute(name)
                && !is_in(name, PUBLIC)
                && !value.span.contains(&self.span.start)
                && !value.rest().starts_with(':');
            let links = [" is the ", " is my ", " is our ", " as ", " for the ", " (the ", " > "];
            let is_told = (value.end..value.end + 32).contains(&self.span.start)
                && links.iter().any(|it| value.rest().starts_with(it));
            let is_alone = self.label.strength > Strength::Weak && (is_mixed || value.is_string());
            (is_own && (is_told || is_alone)).then(|| self.judge(&value, Near))?
        })
    }
}

/// Where the next value starts, past spaces and the punctuation that no value starts with.
fn value_start(text: &str, start: usize) -> usize {
    let mut at = start;
    while let Some(c) = text[at..].chars().next().filter(|_| at < start + 120) {
        let rest = head(&text[at..], 16);
        let is_apart = || {
            let after = rest.trim_start_matches(|c| "-+<?!./({[*&\\=:>|".contains(c));
            after.len() < rest.len() && after.starts_with([' ', '\n', '\r', '"', '\''])
        };
        at += match c {
            _ if c.is_alphanumeric() => break,
            '%' if rest.starts_with("%3D") => 3,
            '\\' if rest[1..].starts_with(['n', 'r', 't']) => 2,
            '\\' if rest[1..].starts_with('"') => break,
            '`' if rest.starts_with("```") => rest.find('\n').unwrap_or(3),
            '(' if at == start || text[..at].ends_with(' ') => 1,
            _ if c.is_whitespace() || "=:>|,;)]}：，。→–—".contains(c) || is_apart() => {
                c.len_utf8()
            }
            _ => break,
        };
    }
    at
}
