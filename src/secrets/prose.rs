//! A value in a sentence: "the password for staging is …", "use … as the password".

use std::ops::Range;

use super::MARK;
use super::label::{Class, PASSWORD, is_attribute, names_a_secret};
use super::site::Site;
use super::text::{head, is_in, line_after, skip, tail, words};
use super::value::{Look, Value};
use super::vocabulary::{is_description, is_technical_term};

/// How many words after its label a value may come.
const REACH: usize = 10;

/// Words that lead from a label to its value, in English and some other languages.
const LINKS: &str = "is was be to as 's it's now still just = - – — -> → => ist lautet est es é è";
/// The same, in scripts that put no space around them.
const JOINED_LINKS: [char; 9] = ['是', '为', '為', '成', 'は', '는', '은', '：', ':'];
/// Words that say that the next one is no secret.
const PUBLIC: &str = "commit sha hash digest checksum id ids uuid fingerprint version branch \
    request session user username account login host server for on in at of from";

impl Site<'_> {
    /// The secret that the sentence around the label gives.
    pub fn told_value(&self) -> Option<Range<usize>> {
        let is_key = || words(self.name()).last().is_some_and(|it| is_in(it, "key keys"));
        let rest = &self.text[self.name.end..];
        // "The key fingerprint is …" is about something else.
        let next = rest.strip_prefix(' ').and_then(|rest| head(rest, 16).split(' ').next());
        let is_told = (self.label.class > Class::Hint || is_key())
            && !rest.starts_with(['(', '/', '[', '<'])
            && !next.is_some_and(is_attribute);
        is_told.then(|| {
            self.value_after().or_else(|| self.value_before()).or_else(|| self.string_on_line())
        })?
    }

    fn value_after(&self) -> Option<Range<usize>> {
        let text = self.text;
        let line_end = self.name.end + line_after(text, self.name.end).len();
        let closed = skip(text, self.name.end, "\"'`*\\");
        let (mut at, mut previous, mut is_linked) = (closed, "", false);
        let (mut is_same_sentence, mut previous_was_quoted) = (true, false);
        for _ in 0..REACH {
            let start = skip(text, at, " \t,.;:=?!()/|，。：");
            let gap = &text[at..start];
            if start >= line_end {
                let is_announced = gap.contains([':', '：']) || is_linked || at == closed;
                return is_announced.then(|| self.next_line(line_end))?;
            }
            if text[start..].starts_with(MARK) {
                return None;
            }
            // The next field of a record.
            if gap.contains(',') && text[start..].starts_with(['"', '\'']) && previous_was_quoted {
                return None;
            }
            is_same_sentence &= !gap.contains(['.', ';', '。', '|']);
            // A sign right after the label is an assignment, which has been judged.
            is_linked |= at > closed
                && gap.contains([':', '：', '='])
                && !is_attribute(words(previous).last().unwrap_or_default())
                && !is_in(previous, PUBLIC);
            // In Chinese and Japanese, the value is the next run of ASCII.
            let rest = head(&text[start..line_end], 60);
            let run = &rest[..rest.find(|c: char| c < '\u{3010}').unwrap_or(rest.len())];
            let value = match run {
                "" => Value::at(text, start),
                _ => Value::bare(text, start..start + run.len()),
            };
            if run.is_empty() && (is_linked || !is_public(previous)) {
                let is_near = is_same_sentence || value.look() == Look::Random;
                if is_linked && is_same_sentence {
                    let is_stated = is_in(previous, "is was");
                    if let Some(span) = self.phrase(&value).filter(|_| is_stated) {
                        return Some(span);
                    } else if self.fits_after_link(&value, previous) {
                        return Some(value.whole());
                    }
                }
                if is_near
                    && !value.text().contains('=') | value.text().ends_with('=')
                    && self.fits_loosely(&value)
                {
                    return Some(value.whole());
                }
            }
            (previous, previous_was_quoted) = (value.text(), value.quoted);
            is_linked = is_in(previous, LINKS) || previous.ends_with(JOINED_LINKS);
            at = text.ceil_char_boundary(value.end.max(start + 1));
        }
        None
    }

    /// After "is" or "to", a password may be a number or a plain word, and a key a hash's double.
    fn fits_after_link(&self, value: &Value, link: &str) -> bool {
        let (text, look) = (value.text(), value.look());
        let is_password = self.is_surely_password() || self.name() == "pwd";
        let rest = value.rest();
        let ends_clause = value.ends_line()
            || rest.starts_with(|c: char| ".,;)".contains(c) || c >= '\u{3000}')
            || [" and ", " if ", " but ", " (", " - ", " for ", " btw"]
                .iter()
                .any(|it| rest.starts_with(it));
        // "Change the password to x" gives one, and "send the password to admins" does not.
        let is_changed = words(tail(self.before(), 48))
            .chain(words(&self.text[self.name.end..value.span.start]))
            .any(|it| is_in(it, "set reset change changed update updated rotated defaults"));
        let between = &self.text[self.name.end..value.span.start];
        let is_stated = match link {
            "to" => is_changed,
            // A prompt, as against a heading such as "Password rules: …".
            _ if between.trim_end().ends_with([':', '=']) => {
                let is_whose = [" for ", " FOR ", " of ", " (", " is"]
                    .iter()
                    .any(|it| between.starts_with(it));
                is_whose && (value.ends_line() || value.quoted)
            }
            _ => !is_in(link, "as be - – — -> → =>"),
        };
        match look {
            Look::Reference => false,
            Look::Random => {
                self.label.class > Class::Hint && !text.contains(['/', '.'])
                    || self.fits_loosely(value)
            }
            _ if !is_password => {
                let is_next = between.split_whitespace().count() <= 1;
                self.label.class >= Class::Token
                    && (is_next || !self.label.is_ambiguous)
                    && value.stands_out()
            }
            _ if !value.is_literal() || is_technical_term(text) => false,
            Look::Mixed if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                text.len() >= 4 && ends_clause
            }
            Look::Mixed => {
                value.stands_out()
                    || (is_stated && text.len() >= 6 && (value.quoted || ends_clause))
            }
            Look::Word if value.quoted => {
                is_stated && !(names_a_secret(text) && text.contains('_'))
            }
            Look::Word => {
                let is_near = value.span.start - self.name.end <= 40;
                is_stated
                    && is_near
                    && ends_clause
                    && text.len() >= 5
                    && !is_description(text)
                    && text.is_ascii()
            }
        }
    }

    /// A string that stands out on the line of a label that has no value of its own:
    /// `echo "…" > .token`, `INSERT INTO users (password) VALUES ('…')`.
    fn string_on_line(&self) -> Option<Range<usize>> {
        let (before, after) =
            (tail(self.before(), 100), head(line_after(self.text, self.name.end), 100));
        let start = self.name.start - before.len();
        let line = &self.text[start..self.name.end + after.len()];
        let next = after.trim_start_matches(['"', '\'', ' ']);
        let is_in_string = before.matches('"').count() % 2 == 1 && before.ends_with(' ');
        if self.label.class < Class::Token
            || is_in_string
            || next.starts_with([':', '='])
            || line.contains(MARK)
        {
            return None;
        }
        let mut at = 0;
        loop {
            let quote = at + line.get(at..)?.find(['"', '\''])?;
            let value = Value::quoted_at(self.text, start + quote)?;
            let is_compared = value.rest().starts_with(" ==") && value.end + 6 > self.name.start;
            let is_secret = self.fits_loosely(&value)
                || (is_compared && self.label == PASSWORD && value.is_literal());
            if is_secret && !is_public(&line[..quote]) && !value.span.contains(&self.name.start) {
                return Some(value.span);
            }
            at = value.end - start;
        }
    }

    /// "… is the admin password", "use … as the key".
    fn value_before(&self) -> Option<Range<usize>> {
        let before = tail(self.before(), 160);
        let links = [
            " is the ",
            " is my ",
            " is our ",
            " as the ",
            " as my ",
            " as ",
            " for the ",
            " (",
            " <- ",
        ];
        let (link, length) =
            links.iter().find_map(|link| Some((before.rfind(link)?, link.len())))?;
        if before[link + length..].split_whitespace().count() > 2 {
            return None;
        }
        let word = before[..link].rfind(' ').map_or(0, |space| space + 1);
        let value = Value::at(self.text, self.name.start - before.len() + word);
        let is_quoted =
            value.quoted && self.label.class >= Class::Password && !self.label.is_ambiguous;
        let is_secret = self.fits_loosely(&value)
            || (is_quoted && value.is_literal() && !names_a_secret(value.text()));
        is_secret.then(|| value.whole())
    }
}

/// Whether the last word of `text` says that what follows is no secret.
fn is_public(text: &str) -> bool {
    words(tail(text, 24)).last().is_some_and(|it| is_in(it, PUBLIC) || is_attribute(it))
}
