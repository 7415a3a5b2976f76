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

/// Whether `word`, in any letter case, is in a list in small letters with a space between words.
pub fn is_in(word: &str, list: &str) -> bool {
    let (word, list) = (word.as_bytes(), list.as_bytes());
    let (Some(first), Some(last), Some(ends)) =
        (word.first(), word.last(), list.get(word.len().saturating_sub(1)..))
    else {
        return false;
    };
    let (first, last) = (first.to_ascii_lowercase(), last.to_ascii_lowercase());
    // Few lists have the first and the last letter this far apart, which is quick to tell.
    list.iter().zip(ends).fold(false, |any, (&a, &z)| any | ((a == first) & (z == last)))
        && memchr::memchr_iter(first, list).any(|at| {
            (at == 0 || list[at - 1] == b' ')
                && list.get(at + word.len()).is_none_or(|&next| next == b' ')
                && list.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
        })
        && !word.contains(&b' ')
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

/// A bit for each index below 64 that passes `test`, which the compiler can run on many at once.
#[inline(always)]
pub fn bitmask(test: impl Fn(usize) -> bool) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|at| test(at).into());
    // The product gathers eight flags into its top byte.
    let gather =
        |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, flags| mask << 8 | gather(flags))
}

/// The first `N` of `bytes`, with spaces after them if there are fewer.
#[inline(always)]
pub fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [b' '; N];
        block[..bytes.len()].copy_from_slice(bytes);
        block
    })
}
