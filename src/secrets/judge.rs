//! Whether a value is a label's secret. The stronger the label and the more firmly the value is
//! bound to it, the less it must look like one.

use std::ops::Range;

use super::label::{Label, Strength, names_a_secret};
use super::look::Look;
use super::text::{line_before, words};
use super::value::Value;
use super::vocabulary::is_technical_term;

/// How firmly the text binds a value to a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// It may be just another word of the sentence.
    Near,
    /// It is the label's, but may be a variable or a description.
    Assigned,
    /// It is the label's, and can only be the value itself.
    Literal,
}

/// A label where it stands in the text.
pub struct Mention<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub label: Label,
}

impl<'a> Mention<'a> {
    pub fn name(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    /// The line up to the label.
    pub fn before(&self) -> &'a str {
        line_before(self.text, self.span.start)
    }

    /// The bytes of `value`, if it is the secret.
    pub fn judge(&self, value: &Value, binding: Binding) -> Option<Range<usize>> {
        use Binding::*;
        use Strength::*;
        let least = match (self.label.strength, binding) {
            (Password | Ambiguous, Literal) => Look::Word,
            (Password, Assigned) | (Token, Literal) => Look::Mixed,
            (Password, Near) | (Ambiguous | Token, Assigned) | (Pin, Literal) => Look::PasswordLike,
            (Ambiguous | Token, Near) | (Pin | Weak, _) => Look::Random,
        };
        let text = value.text();
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        let is_secret = match (self.label.strength, binding) {
            // A card's code has three digits.
            (Pin, Near) if self.name() == "pin" && value.span.start > self.span.end + 1 => false,
            (Pin, _) if is_number => {
                text.len() >= 4 - usize::from(self.name().starts_with(['c', 'C']))
            }
            (Pin, Near) => false,
            (Weak, _) | (_, Near) => value.is_at_least(least) && !value.is_identifier(),
            (Token, _) if is_number => text.len() >= 12,
            (Ambiguous | Token, _)
                if is_technical_term(text)
                    || text.contains('/') && !text.contains(char::is_alphabetic) =>
            {
                false
            }
            (Token, Literal)
                if text.len() >= 16 && text.bytes().all(|it| it.is_ascii_lowercase()) =>
            {
                !text.contains("xxxx")
            }
            (Token, _) if text.len() < 6 || text.contains(' ') => false,
            (Token, _) if text.contains('/') => value.is_at_least(Look::Random),
            _ => value.is_at_least(least) && !self.is_variable_name(value),
        };
        is_secret.then(|| value.whole())
    }

    /// `PASSWORD = "DB_PASSWORD"` and `newPassword: "new_password"` only name a variable or a field.
    fn is_variable_name(&self, value: &Value) -> bool {
        let (text, lower) = (value.text(), |name| words(name).map(str::to_ascii_lowercase));
        let is_constant = text.contains('_') && !text.contains(char::is_lowercase);
        value.look() == Look::Word
            && ((is_constant && names_a_secret(text)) || lower(self.name()).eq(lower(text)))
    }
}
