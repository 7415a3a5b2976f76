//! A label where it stands in the text, and the judgement of a value that may be its secret.

use std::ops::Range;

use super::label::{Class, Label, names_a_secret};
use super::text::{head, is_in, line_after, line_before, skip, tail, words};
use super::value::{Look, Value, is_email, is_file, is_uuid};
use super::vocabulary::{is_description, is_technical_term};

/// A label in the text.
pub struct Site<'a> {
    pub text: &'a str,
    pub name: Range<usize>,
    pub label: Label,
}

/// How firmly the syntax says that a value is the label's, and is no variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// It may be the next word of a sentence, or the next item of a list.
    Loose,
    /// It is the label's, but without quotes it may be a variable or a description.
    Assigned,
    /// Here even a bare word is a literal, as in a shell.
    Literal,
}

impl<'a> Site<'a> {
    pub fn name(&self) -> &'a str {
        &self.text[self.name.clone()]
    }

    /// The line up to the label.
    pub fn before(&self) -> &'a str {
        line_before(self.text, self.name.start)
    }

    /// The bytes of `value`, if label, bond and look together make it a secret.
    pub fn judge(&self, value: Value, bond: Bond) -> Option<Range<usize>> {
        let (text, look) = (value.text(), value.look());
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit() || b"-_., ".contains(&byte));
        let is_secret = match (self.label.class, look) {
            (_, Look::Reference) => false,
            (Class::Pin, _) => self.is_pin(&value),
            _ if bond == Bond::Loose => self.fits_loosely(&value),
            (Class::Hint, _) => is_key(&value) && !(self.label.is_ambiguous && is_uuid(text)),
            (_, Look::Random) => true,
            _ if !value.is_literal() => false,
            _ if self.label.is_ambiguous
                && text.contains(' ')
                && !self.is_field(&value)
                && !self.before().ends_with(['"', '\'']) =>
            {
                false
            }
            (Class::Token, Look::Mixed) if is_number => text.len() >= 12,
            (Class::Token, Look::Mixed) if self.is_constant() && bond == Bond::Literal => {
                text.len() >= 6 && !is_email(text)
            }
            (Class::Token, Look::Mixed) => {
                let is_named =
                    !self.label.is_ambiguous && text.len() >= 6 && !text.contains([' ', '/']);
                value.stands_out() || (is_named && !is_technical_term(text) && !is_email(text))
            }
            (Class::Token, _) => {
                // A constant in code, such as `STORAGE_KEY = "theme"`, names a key.
                let is_given = bond == Bond::Literal || (value.quoted && !self.is_constant());
                let is_last = words(self.name()).last().is_some_and(names_a_secret);
                let is_one_word = text.len() >= 6 && text.chars().all(char::is_alphabetic);
                is_given
                    && is_last
                    && is_one_word
                    && !self.label.is_ambiguous
                    && !is_description(text)
            }
            // `pass: 120`, `PASS: TestV2`.
            _ if self.name() == "PASS" && bond < Bond::Literal && !value.quoted => {
                self.follows_user()
            }
            (_, Look::Mixed)
                if self.label.is_ambiguous && bond < Bond::Literal && !value.quoted =>
            {
                value.stands_out() || (self.is_field(&value) && text.len() >= 6)
            }
            (_, Look::Mixed) => !is_number || text.len() >= 4,
            _ if bond == Bond::Literal || value.quoted => !self.is_own_name(text),
            _ => {
                let is_variable = text.contains(['_', '.']) || text.starts_with(char::is_lowercase);
                let is_name = is_variable
                    && names_a_secret(text)
                    && words(text).count() > 1
                    && !text.contains('-');
                let is_member = text.contains('.') && text.starts_with(char::is_lowercase);
                let is_last = value.ends_line()
                    || value.rest().starts_with(['.', '"', '`'])
                    || self.follows_user();
                !is_name
                    && !is_member
                    && (self.is_field(&value) || !is_description(text))
                    && match self.label.is_ambiguous {
                        true => self.is_field(&value),
                        false => {
                            is_last || (!self.is_in_code(&value) && starts_field(value.rest()))
                        }
                    }
            }
        };
        is_secret.then(|| value.whole())
    }

    /// Whether `value` is enough like the label's secret to need no syntax.
    pub fn fits_loosely(&self, value: &Value) -> bool {
        match self.label.class {
            Class::Pin => self.is_pin(value),
            Class::Password | Class::Phrase if self.is_surely_password() => value.stands_out(),
            _ => value.stands_out() && is_key(value),
        }
    }

    /// A word before it can show which meaning a label has: "my pass", "the webhook secret".
    pub fn is_surely_password(&self) -> bool {
        let owners = "my our with admin root db wifi client shared webhook jwt signing app api";
        self.label.class >= Class::Password
            && (!self.label.is_ambiguous
                || self.name() == "pw"
                || words(tail(self.before(), 16)).last().is_some_and(|it| is_in(it, owners)))
    }

    fn is_pin(&self, value: &Value) -> bool {
        let text = value.text();
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        let shortest = if self.name().starts_with(['c', 'C']) { 3 } else { 4 };
        (is_digits && text.len() >= shortest) || (!self.label.is_ambiguous && value.stands_out())
    }

    /// Whether the label names an element, with or without a namespace.
    pub fn is_tag(&self) -> bool {
        self.before().trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ':').ends_with('<')
            && self.text[self.name.end..].starts_with(' ')
    }

    /// Whether no more than a comment's sign or a list's is before the label.
    pub fn starts_setting(&self) -> bool {
        let is_sign = |c: char| c.is_ascii_digit() || "#/;.-* ".contains(c);
        self.before().chars().all(is_sign) && !self.before().starts_with(' ')
    }

    pub fn is_constant(&self) -> bool {
        !self.name().contains(char::is_lowercase)
    }

    /// `PASSWORD = "DB_PASSWORD"` and `newPassword: "new_password"` only name a variable or a field.
    fn is_own_name(&self, value: &str) -> bool {
        let is_variable = value.contains('_') && !value.contains(char::is_lowercase);
        let lower = |name| words(name).map(str::to_ascii_lowercase);
        (is_variable && names_a_secret(value)) || lower(self.name()).eq(lower(value))
    }

    /// Whether the value is an argument, or a field of a struct.
    pub fn is_in_code(&self, value: &Value) -> bool {
        let before = self.before();
        let is_in_call = before.rfind('(') > before.rfind(')') && !self.follows_user_pair();
        let is_listed = value.rest().starts_with([',', ')']) && !starts_field(value.rest());
        !value.quoted
            && (is_listed
                || is_in_call
                || before.ends_with('.')
                || self.name().starts_with("self."))
    }

    /// Whether label and value are all of a line, or follow a user's name.
    fn is_field(&self, value: &Value) -> bool {
        let starts_line = self.before().trim_matches([' ', '\t', '-', '*']).is_empty();
        (starts_line && value.ends_line()) || self.follows_user()
    }

    fn follows_user(&self) -> bool {
        let before = self.before();
        !before.contains(['(', '{']) && words(before).any(|it| is_in(it, "user username login"))
    }

    fn follows_user_pair(&self) -> bool {
        self.before().ends_with([';', '&', '?'])
    }

    /// Whether the label is in the first row of a markdown table.
    pub fn is_heading(&self) -> bool {
        let end = self.name.end + line_after(self.text, self.name.end).len();
        self.text[skip(self.text, end, "\r\n|: ")..].starts_with("--")
    }
}

/// Whether another `name:` or `name=` comes next.
pub fn starts_field(rest: &str) -> bool {
    let next = head(rest, 40).trim_start_matches([',', ';', ' ']);
    let after = next.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    after.len() < next.len() && after.starts_with([':', '='])
}

/// A random string that is neither a path nor a public key.
pub fn is_key(value: &Value) -> bool {
    let text = value.text();
    let is_hash =
        ["sha1", "sha256", "sha512", "SHA256:", "AAAA"].iter().any(|it| text.starts_with(it));
    value.look() == Look::Random && !is_file(text) && !is_hash
}
