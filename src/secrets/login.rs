//! A password that follows its user's name: in an address, a pair, or a call's arguments.

use std::ops::Range;

use super::command::arguments;
use super::text::{head, is_in, line_after, line_before, skip, skip_spaces, tail, words};
use super::value::{Look, Value, is_email, is_file};
use super::vocabulary::is_description;

/// Words in the names of calls that take a user and a password, a server before those, or a secret.
const LOGINS: &str =
    "login signin auth authenticate authentication credential credentials password";
const DATABASES: &str = "connect connection mysqli pdo";
const SIGNERS: &str = "jwt hmac bcrypt bind";

/// The secret before the `@` at `at`: `scheme://user:…@host`, `scheme://…@host`, `user:…@tcp(host)`.
pub fn before_host(text: &str, at: usize) -> Option<Range<usize>> {
    let is_edge = |c: char| c.is_whitespace() || "\"'`".contains(c);
    let word = tail(&text[..at], 256).rsplit(is_edge).next()?;
    let host = head(&text[at + 1..], 256).split(is_edge).next()?;
    let scheme = word.rfind("://").map(|at| at + 3).or_else(|| Some(word.find(":thin:")? + 6));
    let is_oracle = word.contains(":thin:");
    let login = match scheme {
        Some(start) => &word[start..],
        None => word.split_once('=').filter(|it| !it.0.contains(':')).map_or(word, |it| it.1),
    };
    let start = at - login.len();
    let (user, password) =
        login.split_once(if is_oracle { '/' } else { ':' }).unwrap_or((login, ""));
    if user.contains(['/', '?', '#']) || host.is_empty() || password.starts_with(':') {
        return None;
    }
    if scheme.is_some() && Value::delimited(text, start..start + user.len()).look() == Look::Random
    {
        return Some(start..at);
    }
    let value = Value::delimited(text, at - password.len()..at);
    // `host:8080/a@b` has a port, and in `me:pw@host/a@b` the login has ended.
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_port = after_port.len() < password.len() && after_port.starts_with(['/', '?']);
    let has_ended = password.split_once('@').is_some_and(|(_, host)| {
        host.split_once(['/', '?'])
            .is_some_and(|(name, path)| name.contains(['.', ':']) || path.contains(['?', '=', '/']))
    });
    let is_server = host.starts_with("tcp(")
        || host.starts_with("unix(")
        || host.split_once(':').is_some_and(|(name, port)| {
            !name.starts_with("sha") && port.starts_with(|c: char| c.is_ascii_digit())
        });
    let is_secret = match scheme {
        Some(_) => {
            value.look() > Look::Reference && password != "password" && !login.contains("[:")
        }
        None if is_in(user, "mailto npm sip") || host.starts_with("sha") => false,
        None => {
            (is_server && value.is_literal())
                || (value.stands_out() && !password.contains(['/', '<', '[', '(']))
        }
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
    let first = (start > at).then(|| Value::at(text, start)).filter(|it| !it.span.is_empty());
    let from = first.as_ref().map_or(start, |it| it.end);
    first.into_iter().chain(arguments(text, from)).take(6).find_map(|word| {
        let user = word.text().split([':', '/']).next()?;
        let is_announced = text[at..word.span.start].trim_matches([' ', '"', '\'', '`', '*']);
        after_user(
            text,
            word.span.start..word.span.start + user.len(),
            is_in(is_announced, ": = are is with as"),
        )
    })
}

/// The password that a colon or a slash joins to the user's name at `user`. Where the pair is
/// announced, a plain word will do for a well-known user.
pub fn after_user(text: &str, user: Range<usize>, is_announced: bool) -> Option<Range<usize>> {
    let (name, rest) = (&text[user.clone()], &text[user.end..]);
    let sign = [" / ", "/", ":", " with ", " p: ", "', '", "\", \""]
        .iter()
        .find(|sign| rest.starts_with(*sign))?;
    let value = Value::at(text, user.end + sign.trim_end_matches(['\'', '"']).len());
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "@._-+".contains(c));
    let is_known = is_email(name) || is_in(name, "admin root administrator");
    let is_word = is_announced && is_known && value.is_literal() && !is_description(value.text());
    let is_path = value.text().contains('/') || text[..user.start].ends_with(['/', ':']);
    (is_name && !name.is_empty() && !is_path && (value.stands_out() || is_word))
        .then(|| value.whole())
}

/// The password among the arguments of a call that logs in: `login("me", "…")`, `auth=("me", "…")`.
pub fn in_call(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let is_known = |word| [LOGINS, DATABASES, SIGNERS].iter().any(|list| is_in(word, list));
    if !words(&text[name.clone()]).any(is_known) {
        return None;
    }
    let open = skip(text, name.end, " =:");
    let mut at = skip(text, open, "([");
    if at == open {
        return None;
    }
    let mut strings = Vec::new();
    for index in 0..6 {
        let start = skip(text, at, " \t\r\n");
        let wrapper = if text[start..].starts_with("Some(") { "Some(".len() } else { 0 };
        let string = Value::quoted_at(text, start + wrapper);
        at = match &string {
            Some(value) => value.end,
            None => start + line_after(text, start).find([',', ')', '(', '{'])?,
        };
        strings.extend(string.map(|value| (index, value)));
        if !text[at..].starts_with(',') {
            break;
        }
        at += 1;
    }
    // A password follows the user's name, unless it is what is being hashed.
    let first = usize::from(!text[name.clone()].contains("crypt"));
    let is_login = words(&text[name.clone()]).any(|it| is_in(it, LOGINS));
    let odd = strings
        .iter()
        .find(|(index, value)| *index >= first && value.stands_out() && !is_file(value.text()));
    let is_database = words(&text[name]).any(|it| is_in(it, DATABASES));
    let by_place = strings.iter().find(|(index, value)| {
        let is_placed =
            if is_database { *index == 2 } else { is_login && *index == 1 && strings.len() == 2 };
        is_placed && value.is_literal() && !value.text().contains(' ') && !is_file(value.text())
    });
    odd.or(by_place).map(|(_, value)| value.whole())
}

/// The last field of a line of `.pgpass`, `host:port:database:user:password`, given its first.
pub fn in_pgpass(text: &str, host_end: usize) -> Option<Range<usize>> {
    let fields = line_after(text, host_end).strip_prefix(':')?.split(' ').next()?;
    let [port, database, user, password] = fields.splitn(4, ':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_name = |it: &str| it == "*" || (it.len() > 1 && it.starts_with(char::is_alphabetic));
    let is_port = port == "*" || (port.len() >= 4 && port.parse::<u16>().is_ok());
    let end = host_end + 1 + fields.len();
    let value = Value::delimited(text, end - password.len()..end);
    let is_first = !line_before(text, host_end).contains(':');
    (is_port && is_first && is_name(database) && is_name(user) && value.is_literal())
        .then_some(value.span)
}

/// The values of a `Cookie` header, or of curl's `-b`, that could be a session's.
pub fn in_cookies(text: &str, at: usize) -> Vec<Range<usize>> {
    let mut at = skip(text, at, "\"':=, ");
    let mut found = Vec::new();
    for _ in 0..32 {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let name = head(&text[at..], 64).split(|c| !is_name(c)).next().unwrap_or_default();
        if name.is_empty() || !text[at + name.len()..].starts_with('=') {
            break;
        }
        let value = Value::at(text, at + name.len() + 1);
        let is_session = words(name).any(|it| is_in(it, "session sessionid sid auth"));
        let is_secret = value.look() == Look::Random
            || value.stands_out()
            || (is_session && value.is_literal());
        let span = value.whole();
        at = skip_spaces(text, skip(text, span.end, ";"));
        found.extend(is_secret.then_some(span));
    }
    found
}
