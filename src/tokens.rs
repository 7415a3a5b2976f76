//! Token estimates, and cutting text to a number of them.
//!
//! A token is four characters, or one CJK character.

use std::borrow::Cow;

/// The estimated size of `text` in tokens.
pub fn estimate(text: &str) -> usize {
    quarters(text).div_ceil(4)
}

/// The size of `text` in quarter tokens. Unlike [`estimate`], it adds up exactly over pieces.
pub fn quarters(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char_quarters).sum() }
}

fn char_quarters(c: char) -> usize {
    if is_cjk(c) { 4 } else { 1 }
}

/// Whether `c` is a Han, kana or Hangul character.
pub fn is_cjk(c: char) -> bool {
    matches!(c,
        '\u{1100}'..='\u{11FF}' | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30FF}'
        | '\u{3130}'..='\u{318F}' | '\u{31F0}'..='\u{31FF}' | '\u{3400}'..='\u{4DBF}'
        | '\u{4E00}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..='\u{323AF}')
}

/// The longest start of `text` within `tokens`, ending at a space if there is one near the end.
pub fn prefix(text: &str, tokens: usize) -> &str {
    let mut room = tokens.saturating_mul(4);
    if text.len() <= room && text.is_ascii() {
        return text;
    }
    for (at, c) in text.char_indices() {
        let Some(left) = room.checked_sub(char_quarters(c)) else {
            let space = text[..at + c.len_utf8()].rfind(char::is_whitespace);
            return &text[..space.filter(|&space| space > at * 2 / 3).unwrap_or(at)];
        };
        room = left;
    }
    text
}

/// `text` if it fits in `tokens`, or else its start and an ellipsis.
pub fn shorten(text: &str, tokens: usize) -> Cow<'_, str> {
    if prefix(text, tokens).len() == text.len() {
        return Cow::Borrowed(text);
    }
    let start = prefix(text, tokens.saturating_sub(1));
    Cow::Owned(format!("{}…", start.trim_end_matches([' ', '\n', ',', ';', ':'])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_characters_or_one_cjk_character_make_a_token() {
        assert_eq!(
            [estimate(""), estimate("abcde"), estimate("éééé"), estimate("迁移ab")],
            [0, 2, 1, 3]
        );
    }

    #[test]
    fn shortening_cuts_between_words_or_characters() {
        assert_eq!(shorten("short text", 3), "short text");
        assert_eq!(shorten("deploys run every Friday", 5), "deploys run…");
        let long = format!("a{}", "語".repeat(20_000));
        assert_eq!(shorten(&long, 100), format!("a{}…", "語".repeat(98)));
    }
}
