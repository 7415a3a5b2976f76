//! How much a value, on its own, looks like a secret.

use super::MARK;
use super::text::{head, is_in, words};
use super::value::{JUDGED, Value, is_separate};
use super::vocabulary::{is_common_word, is_technical_term};

/// The shortest string that counts as a generator's output.
const SHORTEST_RANDOM: usize = 16;

/// From least to most like a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// No value at all: a placeholder, a variable, a call, a path, a message or a keyword.
    Reference,
    /// Letters, perhaps joined into a name: `swordfish`, `userInput`.
    Word,
    /// It has digits or symbols: `4821`, `v1.2`, `sha256`.
    Mixed,
    /// It would stand out in a sentence: `hunter2`, `Summer2031!`.
    PasswordLike,
    /// A generator's output.
    Random,
}

impl Value<'_> {
    pub fn look(&self) -> Look {
        let text = head(self.text(), JUDGED);
        let is_syntax = text.starts_with(['>', '.', ')', ']', '}'])
            || text.starts_with("--")
            || text.contains([' ', '\\', '`', '|'])
            || text.contains("](")
            || text.contains(is_separate);
        if is_scrambled(text) {
            if text.len() < SHORTEST_RANDOM { Look::PasswordLike } else { Look::Random }
        } else if self.is_reference() || is_common_word(text) || is_sentence(text) {
            Look::Reference
        } else if !is_syntax && is_random(text) {
            Look::Random
        } else if !is_syntax && is_password_like(text) {
            Look::PasswordLike
        } else if text.chars().all(|c| c.is_alphabetic() || "_-. ',\\".contains(c)) {
            Look::Word
        } else {
            Look::Mixed
        }
    }

    pub fn is_at_least(&self, least: Look) -> bool {
        (least == Look::Word || !self.is_plain_word())
            && (least < Look::Random || self.span.len() >= SHORTEST_RANDOM)
            && self.look() >= least
    }

    /// Whether it is a few letters, as most words are. That is quicker to tell than its look.
    pub fn is_plain_word(&self) -> bool {
        !self.quoted
            && self.span.len() < SHORTEST_RANDOM
            && self.text().bytes().skip(1).all(|it| it.is_ascii_lowercase())
            && self.text().starts_with(|c: char| c.is_ascii_alphabetic())
    }

    /// Whether it stands for a value without being one.
    pub fn is_reference(&self) -> bool {
        let text = head(self.text(), JUDGED);
        text.chars().nth(2).is_none()
            || is_placeholder(text)
            || is_location(text)
            || ["#", "0x"]
                .iter()
                .any(|sign| text.len() <= 10 && text.strip_prefix(sign).is_some_and(is_hex))
            || (!self.is_string() && (is_expression(text) || is_member(text)))
            || (text.ends_with('=')
                && !self.quoted
                && self.rest().starts_with('"')
                && !is_random(text))
    }

    /// Whether it has the form of something random that is no secret: an id, a file's name, a
    /// digest or a public key.
    pub fn is_identifier(&self) -> bool {
        let text = self.text();
        let is_digest =
            ["sha1", "sha256", "sha512", "SHA256:", "AAAA"].iter().any(|it| text.starts_with(it));
        let is_name = is_email(text) || (is_file(text) && is_random(text));
        is_digest || is_uuid(text) || (is_name && !is_scrambled(text))
    }
}

/// Whether `text` has both cases, and little that could be a word. A password manager's symbols can
/// make its output look like a call, a path or a placeholder, so this is asked first.
fn is_scrambled(text: &str) -> bool {
    // JSON, links, paths in code, masks and patterns.
    const SYNTAX: [&str; 7] = ["\"", "](", "::", "***", "a-z", "0-9", "]["];
    let is_word = |word: &&str| word.len() >= 3 && word.contains(|c| "aeiouAEIOU".contains(c));
    let has_symbols = text.contains(|c| "!@#$%^&*()[]{}<>?|~;".contains(c));
    text.len() >= if has_symbols { 12 } else { 8 }
        && text.bytes().all(|byte| {
            if has_symbols {
                byte.is_ascii_graphic() && byte != b'\\'
            } else {
                byte.is_ascii_alphabetic()
            }
        })
        && text.contains(char::is_uppercase)
        && text.contains(char::is_lowercase)
        && words(text).filter(is_word).map(str::len).sum::<usize>() * 5 <= text.len() * 2
        && !SYNTAX.iter().any(|it| text.contains(it))
}

fn is_password_like(text: &str) -> bool {
    let inner = text.trim_end_matches(['!', '?', '*']).trim_start_matches(['@', '#', '*', '!']);
    let has_symbol = inner.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let is_capitalised = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    // Names, paths and versions are pieces with separators between, and a number has its own.
    let pieces = || text.split(['-', '_', '.', '/', ':', '=', ',', '(', '[', '<', '{']);
    let is_blend = |piece: &str| {
        piece.len() >= 3 && piece.contains(char::is_alphabetic) && piece.contains(char::is_numeric)
    };
    let is_numbered = pieces().next_back().is_some_and(|last| {
        last.bytes().filter(u8::is_ascii_digit).count() >= if is_capitalised { 2 } else { 3 }
    });
    let is_whole = has_symbol
        || match pieces().count() {
            1 => true,
            2..=4 if text.contains([':', '=', '(', '[', '<']) => false,
            2..=4 if text.contains('/') => is_capitalised && pieces().any(is_blend),
            2..=4 => is_numbered || pieces().any(is_blend),
            _ => false,
        };
    (6..=64).contains(&text.len())
        && text.chars().filter(|c| c.is_alphabetic()).count() >= 2
        && (has_digit || has_symbol)
        && is_whole
        && (has_symbol || !is_file(text))
        && !is_email(text)
        && !is_technical_term(text)
}

fn is_placeholder(text: &str) -> bool {
    let is_name = |name: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "_:.".contains(c)) && !is_random(name)
    };
    // `$ecret99` is a password, and `$DB_PASS`, `$pass` and `$1` are not.
    let is_variable = text
        .trim_start_matches('\\')
        .strip_prefix('$')
        .and_then(|it| it.split('/').next())
        .is_some_and(|name| {
            let has_digit = name.contains(|c: char| c.is_ascii_digit());
            let has_lower = name.contains(|c: char| c.is_ascii_lowercase());
            name.starts_with(['{', '(']) || (is_name(name) && !(has_digit && has_lower))
        });
    let is_format = text.strip_prefix('%').is_some_and(|name| {
        name.starts_with(['(', '{'])
            || name.len() < 3
            || name.strip_suffix('%').is_some_and(is_name)
    });
    let is_bracketed =
        [('<', '>'), ('{', '}'), ('[', ']'), ('(', ')')].iter().any(|&(open, close)| {
            text.starts_with(open)
                && (text.ends_with(close) || is_name(&text[1..].replace('-', "")))
        });
    let is_told = |word: &str| is_in(word, "your here placeholder redacted xxx xxxx xxxxx");
    is_variable
        || is_format
        || is_bracketed
        || text.contains(MARK)
        || ["{{", "%s", "\\u0", "\\u2", "&lt;", "${", "#{", "<%", "***", "xxxxxx", "XXXXXX"]
            .iter()
            .any(|it| text.contains(it))
        || text.ends_with("...")
        || text.ends_with('…')
        || !text.contains(char::is_alphanumeric)
        || (!is_random(text) && !text.contains(char::is_numeric) && words(text).any(is_told))
}

/// A path, or an address of any kind. What is secret inside an address is found on its own.
fn is_location(text: &str) -> bool {
    let is_path = ["/", "~/", "./", "../", "C:\\"].iter().any(|start| text.starts_with(start));
    let is_base64 = is_random(text) && !text.contains(['.', '-', '_']);
    let is_relative = text.rsplit_once('/').is_some_and(|(_, name)| is_file(name));
    let is_host = text.starts_with('@') && is_file(text);
    (is_path && !is_base64)
        || is_relative
        || is_host
        || text.contains("://")
        || text.starts_with("arn:")
}

/// A call, an index or a generic type: `read_secret()`, `env["X"]`, `Option<String>`.
fn is_expression(text: &str) -> bool {
    let is_name = |name: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "_:.?!&*$->".contains(c))
            && !name.split(['.', ':', '_']).any(is_random)
    };
    let is_call = text.split_once(['(', '[', '<', '{']).is_some_and(|(name, inner)| {
        let is_open = !inner.contains([')', ']', '>', '}']);
        let is_path = name.contains("::") || inner.contains("::") || name.contains(['_', '.']);
        is_name(name)
            && (!inner.contains(['@', '#', '%', '^']) || name.ends_with('!'))
            && match is_open {
                _ if is_path => true,
                true => {
                    !inner.contains(|c: char| c.is_ascii_digit())
                        || inner.starts_with('\'')
                        || name.ends_with(['!', '&'])
                }
                false => {
                    text.ends_with([')', ']', '>', '}', '?', '!']) || inner.contains(['.', ','])
                }
            }
    });
    let is_sigil = text.starts_with(['&', '*', '@', ':', '!'])
        && text[1..].chars().all(|c| c.is_ascii_alphabetic() || "_.')?[]".contains(c));

    is_call || is_sigil || ((text.contains("::") || text.contains("->")) && is_name(text))
}

/// A field of a variable: `oauth2.token`, `user?.name!`.
fn is_member(text: &str) -> bool {
    text.trim_end_matches(['!', '?']).rsplit_once('.').is_some_and(|(owner, field)| {
        owner.starts_with(|c: char| c.is_ascii_lowercase())
            && owner.chars().all(|c| c.is_ascii_alphanumeric() || "_.?!".contains(c))
            && field.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && (field.contains('_') || !field.contains(|c: char| c.is_ascii_digit()))
            && !text.split('.').any(is_random)
    })
}

/// A message, such as "Password is required", or the code between two strings.
fn is_sentence(text: &str) -> bool {
    if !text.contains(' ') {
        return false;
    }
    let pieces = || head(text, JUDGED).split_whitespace();
    let common = pieces().filter(|word| is_common_word(word.trim_matches(['.', ',', ':']))).count();
    text.starts_with([' ', ')', ','])
        || text.ends_with([' ', ':'])
        || common * 5 >= pieces().count() * 2
}

/// Whether `text` reads as a generator's output, and not as words joined into a name or a path.
pub fn is_random(text: &str) -> bool {
    if text.len() < SHORTEST_RANDOM || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return false;
    }
    let is_consonant = |byte: &u8| byte.is_ascii_alphabetic() && !b"aeiouyAEIOUY".contains(byte);
    let (mut pairs, mut odd) = (0, 0);
    for piece in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        for at in 1..piece.len() {
            let (before, here) = (piece[at - 1], piece[at]);
            let is_capital = before.is_ascii_lowercase() && here.is_ascii_uppercase();
            let starts_word = piece.get(at + 1..at + 3).is_some_and(|next| {
                next.iter().all(u8::is_ascii_lowercase)
                    && !piece[at..at + 3].iter().all(is_consonant)
            });
            let is_odd = match is_capital {
                true => !starts_word,
                false => {
                    before.is_ascii_digit() != here.is_ascii_digit()
                        || (at >= 2 && piece[at - 2..=at].iter().all(is_consonant))
                }
            };
            pairs += 1;
            odd += usize::from(is_odd);
        }
    }
    // About 60% of the pairs of random base 62 are odd, 50% of hex, and 10% of a name's.
    let is_number = !text.contains(char::is_alphabetic);
    (pairs >= 10 && odd * 10 >= pairs * 3) || is_uuid(text) || (is_hex(text) && !is_number)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether it has a file's or a host's ending, perhaps with more after it: `a1.js:20`.
pub fn is_file(text: &str) -> bool {
    text.split('.').skip(1).any(|piece| {
        let ending = piece.bytes().take_while(u8::is_ascii_lowercase).count();
        (1..=5).contains(&ending) && !piece[ending..].starts_with(char::is_alphanumeric)
    })
}

fn is_uuid(text: &str) -> bool {
    text.len() == 36
        && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.split('-').all(is_hex)
}

pub fn is_email(text: &str) -> bool {
    text.rsplit_once('@').and_then(|(_, host)| host.rsplit_once('.')).is_some_and(|(_, top)| {
        (2..=6).contains(&top.len()) && top.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}
