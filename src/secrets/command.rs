//! Passwords that a command takes by a short flag, by position or through a pipe. Long flags such
//! as `--password` are labels like any other.

use std::ops::Range;

use super::text::{head, is_in, line_before, skip};
use super::value::{Look, Value};
use super::vocabulary::is_description;

/// The most arguments that are read.
const ARGUMENTS: usize = 24;

/// Where a program takes a password.
#[derive(Clone, Copy)]
pub enum Usage {
    /// After one of these flags, with or without a space.
    Flag(&'static str),
    /// Joined to this flag, which on its own asks for the password.
    Joined(&'static str),
    /// The argument at this index, flags aside.
    Operand(usize),
    /// The last argument, if there are at least this many.
    Last(usize),
    /// After this sign in `user:password`.
    Login(char),
    /// On standard input.
    Piped,
}

/// How the program, subcommand or keyword `name`, in small letters, takes a password.
pub fn usage(name: &[u8]) -> Option<Usage> {
    Some(match name {
        b"mysql" | b"mysqldump" | b"mysqladmin" | b"mysqlimport" | b"mysqlsh" | b"mariadb"
        | b"mariadb-dump" | b"7z" | b"7za" | b"rar" | b"unrar" => Usage::Joined("-p"),
        b"sshpass" | b"login" | b"mongo" | b"mongosh" | b"mongodump" | b"mongorestore"
        | b"useradd" | b"unlock-keychain" | b"create-keychain" => Usage::Flag("-p"),
        b"sqlcmd" | b"bcp" | b"isql" | b"osql" | b"zip" | b"unzip" | b"ipmitool"
        | b"mosquitto_pub" | b"mosquitto_sub" => Usage::Flag("-P"),
        b"redis-cli" | b"valkey-cli" | b"redis-benchmark" => Usage::Flag("-a"),
        b"ldapsearch"
        | b"ldapadd"
        | b"ldapmodify"
        | b"ldapdelete"
        | b"ldapwhoami"
        | b"add-generic-password"
        | b"add-internet-password" => Usage::Flag("-w"),
        b"ldappasswd" | b"slappasswd" => Usage::Flag("-w -s"),
        b"snmpwalk" | b"snmpget" | b"snmpset" => Usage::Flag("-c -A -X"),
        b"secret" => Usage::Flag("--value --body"),
        b"ssh-keygen" => Usage::Flag("-N -P"),
        b"openssl" => Usage::Flag("-k -K"),
        b"xfreerdp" | b"signtool" => Usage::Flag("/p: /p"),
        b"convertto-securestring" | b"add-authtoken" | b"unseal" => Usage::Operand(0),
        b"add_user" | b"change_password" | b"authenticate_user" | b"wpa_passphrase" => {
            Usage::Operand(1)
        }
        b"htpasswd" | b"mosquitto_passwd" => Usage::Last(2),
        b"sqlplus" | b"expdp" | b"impdp" | b"rman" => Usage::Login('/'),
        b"smbclient" | b"rpcclient" => Usage::Login('%'),
        b"lftp" => Usage::Login(','),
        b"chpasswd" | b"--password-stdin" | b"--with-token" | b"passwd" | b"--passphrase-fd"
        | b"sudo" | b"kinit" | b"cryptsetup" => Usage::Piped,
        _ => return None,
    })
}

/// The arguments from `start` to the end of the command.
pub fn arguments(text: &str, start: usize) -> impl Iterator<Item = Value<'_>> {
    let mut at = start;
    let next = move || {
        let mut start = skip(text, at, " \t");
        if text[start..].starts_with("\\\n") || text[start..].starts_with("\\\r\n") {
            start = skip(text, start + 1, " \t\r\n");
        }
        let value = Value::at(text, start);
        let is_end = value.end == start || ["|", "&&", "||", "#"].contains(&value.text());
        if start == at || is_end {
            return None;
        }
        // A flag's value in quotes, `-p'two words'`, belongs to the same argument.
        let quote = value.text().find('\'').map_or(value.end, |quote| value.span.start + quote);
        let joined = Value::quoted_at(text, quote).filter(|_| !value.quoted);
        at = joined.map_or(value.end, |joined| joined.end);
        Some(value)
    };
    std::iter::from_fn(next).fuse().take(ARGUMENTS)
}

/// The password in the command whose program is at `name`.
pub fn find(text: &str, name: Range<usize>, usage: Usage) -> Vec<Range<usize>> {
    let all = || arguments(text, name.end);
    let operands = || all().filter(|it| it.quoted || !it.text().starts_with(['-', '>']));
    let values: Vec<Value> = match usage {
        Usage::Flag(flags) => {
            flags.split(' ').filter_map(|it| flag(text, all(), it, true)).collect()
        }
        Usage::Joined(name) => flag(text, all(), name, false).into_iter().collect(),
        // A sentence about the program has plain words in these places too.
        Usage::Operand(index) => operands().nth(index).filter(is_no_prose).into_iter().collect(),
        Usage::Last(least) => {
            let is_batch = all().any(|it| it.text().starts_with('-') && it.text().contains('b'));
            operands().skip(least - 1).last().filter(|_| is_batch).into_iter().collect()
        }
        Usage::Login(sign) => {
            let login =
                all().find_map(|it| after_user(&it, sign).filter(|_| !it.text().contains("//")));
            let password = login.map(|it| {
                let length = it.text().rfind('@').filter(|_| sign == '/').unwrap_or(it.span.len());
                Value::delimited(text, it.span.start..it.span.start + length)
            });
            password.into_iter().collect()
        }
        Usage::Piped => {
            let reads = &text[name.clone()] != "sudo" || all().take(2).any(|it| it.text() == "-S");
            reads.then(|| piped(text, name.clone())).flatten().into_iter().collect()
        }
    };
    values.iter().filter(|value| value.is_literal()).map(Value::whole).collect()
}

fn is_no_prose(value: &Value) -> bool {
    value.quoted
        || value.look() > Look::Word
        || (value.ends_line() && !is_description(value.text()))
}

fn flag<'a>(
    text: &'a str,
    mut arguments: impl Iterator<Item = Value<'a>>,
    name: &str,
    takes_next: bool,
) -> Option<Value<'a>> {
    let flag = arguments.find(|it| !it.quoted && it.text().starts_with(name))?;
    let joined = Value::at(text, flag.span.start + name.len());
    if !joined.span.is_empty() {
        return Some(joined).filter(|it| {
            !takes_next || it.quoted || it.look() > Look::Word || name.ends_with(':')
        });
    }
    // People do put a space after MySQL's `-p`, where a database's name should follow.
    arguments.next().filter(|it| (takes_next && !it.text().starts_with('-')) || it.stands_out())
}

/// What `echo` or `printf` sends down the pipe, or what follows `<<<`.
fn piped(text: &str, name: Range<usize>) -> Option<Value<'_>> {
    if let Some(sign) = arguments(text, name.end).find(|it| it.text() == "<<<") {
        return arguments(text, sign.end).next();
    }
    let before = line_before(text, name.start);
    let source = &before[..before.rfind('|')?];
    let echo = ["echo", "printf"].iter().find_map(|it| Some(source.rfind(it)? + it.len()))?;
    let value = arguments(text, name.start - before.len() + echo).last()?;
    Some(after_user(&value, ':').unwrap_or(value))
}

fn after_user<'a>(login: &Value<'a>, sign: char) -> Option<Value<'a>> {
    Some(login.skip(login.text().find(sign)? + 1))
}

/// Any program's password, given that the flag at `name` names a user: `-u me:…`, `-u me -p …`.
pub fn after_user_flag(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let login = Value::at(text, skip(text, name.end, "= \t"));
    if login.look() == Look::Random && login.rest().starts_with(':') {
        return Some(login.whole());
    }
    let Some((user, password)) = login.text().split_once(':') else {
        let is_flag = |it: &Value| ["-p", "-P", "-w", "-pw"].contains(&it.text());
        let value = arguments(text, login.end).skip_while(|it| !is_flag(it)).nth(1)?;
        // Ports and folders come after the same flags.
        let is_word = value.look() == Look::Word
            && value.span.len() >= 6
            && value.text().chars().all(char::is_alphabetic)
            && !is_in(&text[name], "-a");
        let is_number =
            value.span.len() >= 6 && value.text().bytes().all(|byte| byte.is_ascii_digit());
        let is_secret = value.is_literal() && (value.stands_out() || is_word || is_number);
        return (is_secret && !login.text().starts_with('-')).then(|| value.whole());
    };
    // Some services take a key as the user's name, and no password.
    let key = Value::delimited(text, login.span.start..login.span.start + user.len());
    if key.look() == Look::Random {
        return Some(login.span);
    }
    // `docker run -u 1000:1000` names a group, `date -u +%H:%M` a format, `git push -u a:b` branches.
    let program = head(line_before(text, name.start), 200);
    let is_other = user == password && !program.contains("curl")
        || user.starts_with(['+', '$']) && !program.contains("curl")
        || user.parse::<u32>().is_ok()
        || user.contains("${")
        || password.starts_with('/')
        || ["git ", "docker run", "docker exec", "rsync"].iter().any(|it| program.contains(it))
            && !program.contains("curl");
    let value = login.skip(user.len() + 1);
    let is_sure = &text[name] != "-a" || value.stands_out() || program.contains("http");
    (!is_other && is_sure && value.is_literal()).then(|| value.whole())
}

/// `IDENTIFIED BY '…'`, `IDENTIFIED WITH plugin BY '…'`.
pub fn after_identified(text: &str, at: usize) -> Option<Range<usize>> {
    let mut clause = arguments(text, at).take(5).skip_while(|it| !is_in(it.text(), "by"));
    let is_sql = text[..at].ends_with("IDENTIFIED");
    let value = clause.nth(1).filter(Value::is_literal)?;
    let is_ended = value.rest().starts_with(';');
    let is_string = text[..value.span.start].ends_with('\'');
    (is_sql || is_ended || is_string || (!value.quoted && value.stands_out()))
        .then(|| value.whole())
}

/// `net user NAME …`, `net use SHARE … /user:NAME`.
pub fn after_net(text: &str, at: usize) -> Option<Range<usize>> {
    let mut all = arguments(text, at);
    all.next().filter(|it| is_in(it.text(), "user use"))?;
    let is_last = |it: &Value| it.ends_line() || it.rest().starts_with(" /");
    let mut operands = all.skip(1).filter(|it| !it.text().starts_with(['/', '\\']));
    operands
        .next()
        .filter(|it| it.is_literal() && (it.stands_out() || is_last(it)))
        .map(|it| it.whole())
}
