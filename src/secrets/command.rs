//! Passwords that a command takes by a short flag, by position or through a pipe. Long flags such
//! as `--password` are labels like any other.

use std::ops::Range;

use super::look::Look;
use super::text::{line_before, skip};
use super::value::Value;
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
    /// After this sign, as in `user/password`.
    After(char),
    /// On standard input.
    Piped,
}

/// Programs, subcommands and keywords. A `+` in one stands for a space.
#[rustfmt::skip]
pub const PROGRAMS: [(Usage, &str); 23] = [
    (Usage::Joined("-p"), "mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck mariadb mariadb-dump 7z 7za rar unrar"),
    (Usage::Flag("-p"), "sshpass login mongo mongosh mongodump mongorestore useradd unlock-keychain create-keychain"),
    (Usage::Flag("-P"), "sqlcmd bcp isql osql zip unzip ipmitool mosquitto_pub mosquitto_sub"),
    (Usage::Flag("-a"), "redis-cli valkey-cli redis-benchmark"),
    (Usage::Flag("-w"), "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password add-internet-password"),
    (Usage::Flag("-w -s"), "ldappasswd slappasswd"),
    (Usage::Flag("-c -A -X"), "snmpwalk snmpget snmpset"),
    (Usage::Flag("--value --body -b"), "secret+set"),
    (Usage::Flag("-N -P"), "ssh-keygen"),
    (Usage::Flag("-k -K"), "openssl nuget+push"),
    (Usage::Flag("-t"), "codecov vercel"),
    (Usage::Flag("/p: /p"), "xfreerdp signtool"),
    (Usage::Flag("BY"), "identified+with"),
    (Usage::Operand(0), "convertto-securestring unseal snmp-server+community identified+by cloudflared+service+install"),
    (Usage::Operand(1), "add_user change_password authenticate_user wpa_passphrase net+user net+use"),
    (Usage::Operand(2), "htpasswd mosquitto_passwd"),
    (Usage::Operand(3), "mc+alias+set"),
    (Usage::After('/'), "sqlplus expdp impdp rman"),
    (Usage::After('%'), "smbclient rpcclient"),
    (Usage::After(','), "lftp"),
    (Usage::After('='), "secrets+set"),
    (Usage::After('>'), "acl+setuser"),
    (Usage::Piped, "chpasswd --password-stdin --with-token passwd --passphrase-fd sudo+-s kinit cryptsetup secret+put secret+create base64"),
];

/// The arguments from `start` to the end of the command.
pub fn arguments(text: &str, start: usize) -> impl Iterator<Item = Value<'_>> {
    let mut at = start;
    let next = move || {
        let mut start = skip(text, at, " \t");
        if text[start..].starts_with("\\\n") || text[start..].starts_with("\\\r\n") {
            start = skip(text, start + 1, " \t\r\n");
        }
        let value = Value::at(text, start);
        if start == at || value.end == start || ["|", "&&", "||", "#"].contains(&value.text()) {
            return None;
        }
        // A flag's value in quotes, `-p'two words'`, belongs to the same argument.
        let quote = value.text().find('\'').map_or(value.end, |quote| value.span.start + quote);
        let joined = Value::quoted_at(text, quote).filter(|_| !value.quoted);
        at = skip(text, joined.map_or(value.end, |joined| joined.end), ":");
        Some(value)
    };
    std::iter::from_fn(next).fuse().take(ARGUMENTS)
}

/// The passwords in the command whose program is at `name`.
pub fn find(text: &str, name: Range<usize>, usage: Usage) -> Vec<Range<usize>> {
    let all = || arguments(text, name.end);
    let values: Vec<Value> = match usage {
        Usage::Flag(flags) => {
            flags.split(' ').filter_map(|it| flag(text, all(), it, true)).collect()
        }
        Usage::Joined(name) => Vec::from_iter(flag(text, all(), name, false)),
        Usage::Operand(index) => {
            let mut operands =
                all().filter(|it| it.quoted || !it.text().starts_with(['-', '>', '/', '\\']));
            // A sentence about the program has plain words in these places too.
            let is_command = |it: &Value| {
                let is_code = !text[name.clone()].eq("identified by") || it.rest().starts_with(';');
                let is_last =
                    it.ends_line() || it.rest().starts_with(';') || it.rest().starts_with(" /");
                it.is_at_least(Look::PasswordLike) && (is_code || it.quoted)
                    || (is_code && (it.quoted || (is_last && !is_description(it.text()))))
            };
            Vec::from_iter(operands.nth(index).filter(is_command))
        }
        Usage::After(sign) => {
            let logins =
                all().filter(|it| !it.text().contains("//")).filter_map(|it| it.after(sign));
            let password = |it: Value| {
                let length = it.text().rfind('@').filter(|_| sign == '/').unwrap_or(it.span.len());
                Value::delimited(text, it.span.start..it.span.start + length)
            };
            logins.map(password).collect()
        }
        Usage::Piped => Vec::from_iter(piped(text, name.clone())),
    };
    // Much else is encoded in base 64.
    let least = if &text[name] == "base64" { Look::PasswordLike } else { Look::Word };
    values.iter().filter(|value| value.is_at_least(least)).map(Value::whole).collect()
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
        let is_sure = !takes_next || name.ends_with(':');
        return Some(joined).filter(|it| is_sure || it.quoted || it.look() > Look::Word);
    }
    // People do put a space after MySQL's `-p`, where a database's name should follow.
    let is_sure = |it: &Value| takes_next && !it.text().starts_with('-');
    arguments.next().filter(|it| is_sure(it) || it.is_at_least(Look::PasswordLike))
}

/// What `echo` or `printf` sends down the pipe, or what follows `<<<`.
fn piped(text: &str, name: Range<usize>) -> Option<Value<'_>> {
    if let Some(sign) = arguments(text, name.end).find(|it| it.text() == "<<<") {
        return arguments(text, sign.end).next();
    }
    let before = line_before(text, name.start);
    let source = &before[..before.rfind('|')?];
    let echo =
        ["echo", "printf", "yes"].iter().find_map(|it| Some(source.rfind(it)? + it.len()))?;
    let value = arguments(text, name.start - before.len() + echo).last()?;
    Some(value.after(':').unwrap_or(value))
}

/// Any program's password, given that the flag at `name` names a user: `-u me:…`, `-u me -p …`.
pub fn after_user_flag(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let login = Value::at(text, skip(text, name.end, "= \t"));
    let user = login.text().split(':').next()?;
    let has_colon = text[login.span.start + user.len()..].starts_with(':');
    // Some services take a key as the user's name, and no password.
    if has_colon
        && Value::delimited(text, login.span.start..login.span.start + user.len()).look()
            == Look::Random
    {
        return Some(login.span);
    }
    let program = line_before(text, name.end);
    let is_web = ["curl", "http", "wget"].iter().any(|it| program.contains(it));
    let (value, is_sure) = match login.after(':') {
        // Elsewhere this is a user and a group, a time's format or two branches.
        Some(password) => (password, is_web && !user.contains("${")),
        None => {
            let is_flag = |it: &Value| ["-p", "-P", "-w", "-pw"].contains(&it.text());
            let joined = || {
                flag(text, arguments(text, login.end), "-p", false)
                    .filter(|it| it.look() > Look::Mixed)
            };
            let value =
                arguments(text, login.end).skip_while(|it| !is_flag(it)).nth(1).or_else(joined)?;
            // Ports and folders come after the same flags.
            let is_plain = value.span.len() >= 6 && value.text().chars().all(char::is_alphanumeric);
            (value, is_plain && &text[name] != "-a")
        }
    };
    let least = if is_sure { Look::Word } else { Look::PasswordLike };
    (value.is_at_least(least) && !user.starts_with('-')).then(|| value.whole())
}

/// The same where curl, whose name ends at `at`, has the user's name joined to its flag.
pub fn after_joined_user_flag(text: &str, at: usize) -> Option<Range<usize>> {
    let flag = arguments(text, at).find(|it| it.text().starts_with("-u") && it.span.len() > 2)?;
    after_user_flag(text, flag.span.start..flag.span.start + 2)
}
