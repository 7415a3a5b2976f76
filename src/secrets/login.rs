//! A password that follows its user's name: in an address, a pair, or a call's arguments.

use std::ops::Range;

use super::command::arguments;
use super::look::{Look, is_email, is_file};
use super::text::{head, is_in, line_after, line_before, skip, tail, words};
use super::value::Value;
use super::vocabulary::is_description;

/// The secret before the `@` at `at`, or after the email address that it is in.
pub fn around_at_sign(text: &str, at: usize) -> Option<Range<usize>> {
    let is_edge = |c: char| c.is_whitespace() || "\"'`".contains(c);
    let word = tail(&text[..at], 256).rsplit(is_edge).next()?;
    let host = head(&text[at + 1..], 256).split(is_edge).next()?;
    let domain = host.split(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c)).next()?;
    let user = at..at + 1 + domain.len();
    // `git@host:owner/repo` and `me@host/folder` are places.
    let is_place =
        word.contains("://") || word.ends_with("git") || text[user.end..].starts_with('/');
    before_host(text, at, word, host).or_else(|| {
        (is_email(&text[user.clone()]) && !is_place).then(|| after_user(text, user, false))?
    })
}

/// `scheme://user:…@host`, `scheme://…@host`, `user:…@tcp(host)`.
fn before_host(text: &str, at: usize, word: &str, host: &str) -> Option<Range<usize>> {
    let is_oracle = word.contains(":thin:");
    let scheme = word.rsplit_once(if is_oracle { ":thin:" } else { "://" });
    let login =
        scheme.or(word.split_once('=').filter(|it| !it.0.contains(':'))).map_or(word, |it| it.1);
    let (user, password) =
        login.split_once(if is_oracle { '/' } else { ':' }).unwrap_or((login, ""));
    let start = at - login.len();
    if user.contains(['/', '?', '#']) || host.is_empty() || password.starts_with(':') {
        return None;
    } else if scheme.is_some()
        && Value::delimited(text, start..start + user.len()).look() == Look::Random
    {
        return Some(start..at);
    }
    let value = Value::delimited(text, at - password.len()..at);
    // `host:8080/a@b` has a port, and in `me:pw@host/a@b` the login has ended.
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_port = after_port.len() < password.len() && after_port.starts_with(['/', '?']);
    let has_ended = password.split_once('@').and_then(|(_, host)| host.split_once(['/', '?']));
    let has_ended = has_ended
        .is_some_and(|(name, path)| name.contains(['.', ':']) || path.contains(['?', '=', '/']));
    let is_server = host.starts_with("tcp(")
        || host.starts_with("unix(")
        || host
            .split_once(':')
            .is_some_and(|(_, port)| port.starts_with(|c: char| c.is_ascii_digit()));
    let is_secret = match scheme {
        Some(_) => {
            (!value.is_reference() || value.look() > Look::Mixed)
                && password != "password"
                && !login.contains("[:")
        }
        None if is_in(user, "mailto npm sip") || host.starts_with("sha") => false,
        None if is_server => value.is_at_least(Look::Word),
        None => value.is_at_least(Look::PasswordLike) && !password.contains(['/', '<', '[', '(']),
    };
    (is_secret && !has_port && !has_ended).then_some(value.span)
}

/// The password of a pair soon after a word such as "login": `admin / …`, `me@example.org:…`.
pub fn in_pair(text: &str, at: usize) -> Option<Range<usize>> {
    let start = skip(text, at, "\"'*:=");
    // The middle of a longer name, as in `arn:aws:ec2:region:account:subnet/…`.
    if tail(&text[..at], 24).rsplit(' ').next()?.contains(':') {
        return None;
    }
    let first = Some(Value::at(text, start)).filter(|it| !it.span.is_empty());
    let from = first.as_ref().map_or(start, |it| it.end);
    first.into_iter().chain(arguments(text, from)).take(6).find_map(|word| {
        let user = word.span.start..word.span.start + word.text().split([':', '/']).next()?.len();
        let between = text[at..user.start].trim_matches([' ', '"', '\'', '`', '*']);
        after_user(text, user, is_in(between, ": = are is with as"))
    })
}

/// The password that a colon or a slash joins to the user's name at `user`. Where the pair is
/// announced, a plain word will do for a well-known user.
pub fn after_user(text: &str, user: Range<usize>, is_announced: bool) -> Option<Range<usize>> {
    let (name, rest) = (&text[user.clone()], &text[user.end..]);
    let signs = [" / ", "/", ":", " with ", " p: ", "', '", "\", \"", " and ", ", "];
    let is_list = |sign: &str| [" and ", ", "].contains(&sign);
    let sign =
        signs.iter().find(|sign| rest.starts_with(*sign) && (is_announced || !is_list(sign)))?;
    let value = Value::at(text, user.end + sign.trim_end_matches(['\'', '"']).len());
    let is_name =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "@._-+".contains(c));
    let is_known = is_email(name) || is_in(name, "admin root administrator");
    let is_sure = is_announced && is_known && !is_list(sign) && !is_description(value.text());
    let is_path = value.text().contains('/') || text[..user.start].ends_with(['/', ':']);
    let is_secret = value.is_at_least(if is_sure { Look::Word } else { Look::PasswordLike });
    (is_name && is_secret && !is_path && !value.is_identifier()).then(|| value.whole())
}

/// The password among the arguments after a name that ends at `at`: `login("me", "…")`,
/// `auth=("me", "…")`. It is at the index `place`, or looks like one and follows the user's name.
pub fn in_call(text: &str, at: usize, place: usize) -> Option<Range<usize>> {
    let open = skip(text, at, " =:");
    let mut at = Some(skip(text, open, "([")).filter(|&inside| inside > open)?;
    for index in 0..6 {
        let start = skip(text, at, " \t\r\n");
        let wrapper = if text[start..].starts_with("Some(") { "Some(".len() } else { 0 };
        at = match Value::quoted_at(text, start + wrapper) {
            Some(value) => {
                // A database takes its host and user first, as against a port.
                let is_placed = if place == 1 {
                    value.rest().starts_with([')', ']'])
                } else {
                    !text[..start]
                        .trim_end_matches([',', ' '])
                        .ends_with(|c: char| c.is_ascii_digit())
                };
                let is_name = value.text().contains(['-', '_']);
                let least = if index == place && is_placed && !is_name {
                    Look::Word
                } else {
                    Look::PasswordLike
                };
                let is_plain = !value.text().contains(' ') && !is_file(value.text());
                if index >= place.min(1) && is_plain && value.is_at_least(least) {
                    return Some(value.span);
                }
                value.end
            }
            None => start,
        };
        // Past a conversion such as `.into()`.
        let rest = line_after(text, at);
        let length = rest
            .find("()")
            .filter(|&end| !rest[..end].contains([',', ')']))
            .map_or(0, |end| end + 2);
        at += length + rest[length..].find([',', ')', '(', '{'])?;
        at += text[at..].starts_with(',').then_some(1)?;
    }
    None
}

/// The last field of a line of `.pgpass`, `host:port:database:user:password`.
pub fn in_pgpass(text: &str, host_end: usize) -> Option<Range<usize>> {
    let fields = line_after(text, host_end).split(' ').next()?;
    let [_, _, _, user, password] = fields.splitn(5, ':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let end = host_end + fields.len();
    let value = Value::delimited(text, end - password.len()..end);
    let is_first = !line_before(text, host_end).contains(':');
    (is_first && !user.is_empty() && value.is_at_least(Look::Word)).then_some(value.span)
}

/// The values of a `Cookie` header, or of curl's `-b`, that could be a session's.
pub fn in_cookies(text: &str, at: usize) -> Vec<Range<usize>> {
    let mut at = skip(text, at, "\"':=, ");
    let next = || {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let name = head(&text[at..], 64).split(|c| !is_name(c)).next()?;
        let start = at + name.len() + 1;
        text[at + name.len()..].starts_with('=').then_some(())?;
        let value = Value::at(text, start);
        let is_session = words(name).any(|it| is_in(it, "session sessionid sid auth"));
        let is_secret = value.is_at_least(if is_session { Look::Word } else { Look::PasswordLike });
        at = skip(text, value.end, "; ");
        Some(is_secret.then(|| value.whole()))
    };
    std::iter::from_fn(next).take(32).flatten().collect()
}
