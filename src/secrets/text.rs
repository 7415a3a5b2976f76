//! Bounded looks at the text around a place. Every rule reads through these, so none can make the
//! scan quadratic.

/// How much of a line a rule sees, on either side of the word that set it off.
const LINE: usize = 320;

pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// The line from `at` on.
pub fn line_after(text: &str, at: usize) -> &str {
    let line = head(&text[at..], LINE);
    line[..line.find('\n').unwrap_or(line.len())].trim_end_matches('\r')
}

/// The line up to `at`.
pub fn line_before(text: &str, at: usize) -> &str {
    let line = tail(&text[..at], LINE);
    &line[line.rfind('\n').map_or(0, |end| end + 1)..]
}

/// The first place from `at` on whose character is not in `set`.
pub fn skip(text: &str, at: usize, set: &str) -> usize {
    let rest = head(&text[at..], 80);
    at + rest.len() - rest.trim_start_matches(|c| set.contains(c)).len()
}

pub fn skip_spaces(text: &str, at: usize) -> usize {
    skip(text, at, " \t\u{a0}\u{3000}")
}

/// Whether `word`, in any letter case, is in a list in small letters with a space between words.
pub fn is_in(word: &str, list: &str) -> bool {
    let (word, list) = (word.as_bytes(), list.as_bytes());
    let Some(first) = word.first().filter(|_| !word.contains(&b' ')) else { return false };
    memchr::memchr_iter(first.to_ascii_lowercase(), list).any(|at| {
        (at == 0 || list[at - 1] == b' ')
            && list.get(at + word.len()).is_none_or(|&next| next == b' ')
            && list.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
    })
}

/// The words of a name, without digits: `DB_PASS2` and `dbPass` have two each.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphabetic)?;
        let goes_on = |at: usize| match bytes[at] {
            b'a'..=b'z' => true,
            // The last capital of `APIKey` starts the next word.
            b'A'..=b'Z' => {
                bytes[at - 1].is_ascii_uppercase()
                    && !bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            }
            _ => false,
        };
        at = (start + 1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len());
        Some(&name[start..at])
    })
}
