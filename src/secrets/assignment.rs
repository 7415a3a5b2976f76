//! A value that syntax binds to a label: `name = value` and its kin in code, configuration, markup,
//! headers and flags.

use std::ops::Range;

use super::label::{Class, is_public_part, names_a_secret};
use super::site::{Bond, Site, is_key, starts_field};
use super::text::{head, is_in, line_after, skip, skip_spaces, words};
use super::value::{Look, Value};
use super::vocabulary::is_description;

/// Longest first, so that `==` is not read as `=`.
const SIGNS: [&str; 17] = [
    "===", "!==", ":=", "=>", "==", "!=", "?=", "+=", "<-", "->", "||", "??", "=", ":", "：", "→",
    "%3D",
];
/// What stands between `Authorization:` and the credentials.
const SCHEMES: &str = "bearer basic token bot apikey api-key key oauth ssws splunk negotiate ntlm";

/// What may follow a label whose value is on the next line.
const PROMPTS: &str = ": ： = :| :|- :> :>- is is:";

impl<'a> Site<'a> {
    /// The secret that is bound to the label.
    pub fn bound_value(&self) -> Option<Range<usize>> {
        let text = self.text;
        // What closes the name: `"name"`, `['name']`, `**name**`, `name[]`, `name?`.
        let closed = skip(text, self.name.end, "\"'`\\*[]");
        let at = skip_spaces(text, closed);
        let rest = &text[at..];
        let is_quoted = text[self.name.end..closed].contains(['"', '\'']);

        if let Some(start) = self.value_field(closed) {
            return self.judge(self.value_at(start), Bond::Literal);
        }
        if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(*sign)) {
            return self.after_sign(at, sign, at == closed);
        }
        let next = |at: usize| Value::at(text, skip_spaces(text, at + 1));
        match rest.bytes().next()? {
            // `set("password", "…")`, as against a list of names.
            b',' if is_quoted || self.before().ends_with(" :") => {
                let value = self.value_at(skip_spaces(text, at + 1));
                let is_call = self.before().rfind('(') > self.before().rfind([')', '[', ',']);
                let is_last = value.rest().trim_start_matches(['"', '\'', ' ']).starts_with(')');
                let bond =
                    if (is_call && is_last) || !is_quoted { Bond::Assigned } else { Bond::Loose };
                self.judge(value, bond).filter(|_| next(at).quoted)
            }
            // `fill("#password").type("…")`, `getenv("PASSWORD") or "…"`.
            b')' if is_quoted => self.literal_in_code(at),
            b'(' | b'{' if at == closed => {
                let is_lookup = words(self.name()).any(|it| is_in(it, "get read load fetch find"));
                let value = Some(next(at)).filter(|value| value.quoted)?;
                let is_only = value.rest().starts_with([')', '}', '.']) && !is_lookup;
                self.judge(value, if is_only { Bond::Assigned } else { Bond::Loose })
            }
            b'{' if rest.starts_with("{ get;") => {
                self.literal_in_code(at + line_after(text, at).find('}')? + 1)
            }
            b'>' => self.element_text(at + 1),
            _ if self.is_tag() => self.element_text(at + line_after(text, at).find('>')? + 1),
            // A property list's `<key>…</key><string>…</string>`.
            b'<' if rest.starts_with("</key>") => {
                let tag = skip(text, at + "</key>".len(), " \t\r\n");
                self.element_text(tag + head(&text[tag..], 16).find('>')? + 1)
            }
            // A row of a table of settings.
            b'|' if self.before().contains('|') => {
                let value = next(at);
                let is_last_cell = line_after(text, value.end).trim() == "|" && !self.is_heading();
                let is_value =
                    is_last_cell && !self.label.is_ambiguous && !is_description(value.text());
                self.judge(value, if is_value { Bond::Literal } else { Bond::Loose })
            }
            b'\n' | b'\r' => self.next_line(at),
            _ if at > closed => self.after_space(at),
            _ => None,
        }
    }

    fn after_sign(&self, at: usize, sign: &str, is_tight: bool) -> Option<Range<usize>> {
        let text = self.text;
        let mut after = at + sign.len();
        if sign == ":" {
            // A default in a shell, `${PASSWORD:-…}`, or in Spring, `${db.password:…}`.
            if self.before().ends_with("${") {
                let start = after + usize::from(text[after..].starts_with(['-', '=']));
                let value =
                    Value::delimited(text, start..start + line_after(text, start).find('}')?);
                return self
                    .judge(value, Bond::Literal)
                    .filter(|_| !text[after..].starts_with('?'));
            }
            if text[after..].starts_with(':') {
                return None;
            }
            if text[after..].starts_with("** ") {
                after += 2;
            }
        }
        let start = skip_spaces(text, after);
        let line = line_after(text, start);
        if matches!(line.trim_end(), "" | "|" | "|-" | ">" | ">-" | "\\" | "(" | "[") {
            // An empty `PASSWORD=` is followed by another setting, not by its value.
            return self.next_line(start + line.len()).filter(|_| sign != "=" || !is_tight);
        }
        let is_tight = is_tight && start == after;
        // `PASSWORD= USER=me` leaves the first one empty.
        if sign == "=" && !is_tight && at == self.name.end && starts_field(line) {
            return None;
        }
        let value = self.value_at(start);
        let is_option = self.name() == "pass" && sign == ":";
        let is_shell = is_tight
            && (sign == "=" || is_option)
            && (self.is_constant() || self.name().starts_with('-') || !self.is_in_code(&value));
        let bond = match sign {
            _ if is_shell => Bond::Literal,
            "->" | "→" | "||" | "??" if !value.quoted => Bond::Loose,
            // In a file of settings the name starts its line. Elsewhere this is code.
            "=" if !is_tight
                && !value.quoted
                && !self.starts_setting()
                && value.look() == Look::Word =>
            {
                Bond::Loose
            }
            "==" | "!=" | "===" | "!==" if !value.quoted => return None,
            _ => Bond::Assigned,
        };
        self.phrase(&value)
            .or_else(|| self.judge(value, bond))
            .or_else(|| self.literal_in_code(start))
    }

    /// `--password …`, `requirepass …`, `WITH PASSWORD '…'`, `login me password …`.
    fn after_space(&self, at: usize) -> Option<Range<usize>> {
        let value = self.value_at(at);
        // A router's configuration says how the value is encoded: `enable secret 0 …`.
        if ["0", "5", "7"].contains(&value.text()) && self.label.class == Class::Password {
            let value = Value::at(self.text, skip_spaces(self.text, value.end));
            return (value.ends_line() && value.is_literal() && !is_description(value.text()))
                .then(|| value.whole());
        }
        let is_flag =
            self.name().starts_with('-') && self.text[self.name.end..].starts_with([' ', '\t']);
        if value.text().starts_with('-') && value.look() < Look::Random && !value.stands_out() {
            return None;
        }
        let mut earlier =
            self.before().split_whitespace().rev().skip_while(|it| is_in(it, "with and"));
        let follows_user = self.label.class >= Class::Password
            && earlier.next().is_some_and(|user| !is_description(user))
            && earlier.next().is_some_and(|it| is_in(it, "login user username connect -u"));
        let is_word = words(self.name()).count() == 1 && self.name().len() <= "passphrase".len();
        let starts_line = self.before().trim().is_empty();
        let is_setting = value.ends_line()
            && (!is_word || (starts_line && !self.name().starts_with(char::is_uppercase)));
        let bond = if is_flag {
            Bond::Literal
        } else if value.quoted
            && !self.text[at..].starts_with(['`', '*'])
            && !self.label.is_ambiguous
        {
            Bond::Assigned
        } else if (follows_user || is_setting) && !is_description(value.text()) {
            Bond::Assigned
        } else {
            Bond::Loose
        };
        let bond = if bond == Bond::Assigned && follows_user { Bond::Literal } else { bond };
        // Go and SQL put a type before the sign.
        let typed = skip_spaces(self.text, value.end);
        let is_typed = self.text[typed..].starts_with("= ") || value.text() == "As";
        self.judge(value, bond).or_else(|| self.literal_in_code(typed).filter(|_| is_typed))
    }

    /// The value at `start`, past what only says how it is encoded or sent.
    fn value_at(&self, start: usize) -> Value<'a> {
        let value = Value::at(self.text, start);
        let (first, _) = value.text().split_once(' ').unwrap_or((value.text(), ""));
        // A connection string may put braces around a value, as a template does around a name.
        if let Some(inner) = value.text().strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            let inner =
                Value::bare(self.text, value.span.start + 1..value.span.start + 1 + inner.len());
            return if inner.stands_out() && !names_a_secret(inner.text()) { inner } else { value };
        }
        let is_scheme = is_in(first, SCHEMES)
            || (self.name().to_ascii_lowercase().ends_with("authorization")
                && value.look() == Look::Word
                && first.starts_with(char::is_uppercase));
        if is_scheme && self.text[value.span.start + first.len()..].starts_with(' ') {
            return Value::at(self.text, value.span.start + first.len() + 1);
        }
        value
    }

    /// Where the value is, if the label is itself the value of a `name` field:
    /// `{"name": "DB_PASSWORD", "value": …}`, `<add key="Password" value=…>`, `--name pw --value …`.
    fn value_field(&self, closed: usize) -> Option<usize> {
        let text = self.text;
        let mut at = skip(text, closed, " \t\r\n,\"'\\-<>{");
        // One field may lie between, as `type="text"` does.
        for _ in 0..3 {
            let length = head(&text[at..], 16).find(|c: char| !c.is_ascii_alphabetic())?;
            let (field, end) = (&text[at..at + length], at + length);
            let is_flag = text[..at].ends_with("--");
            let sign = skip(text, end, "\"'\\ ");
            let has_sign = text[sign..].starts_with([':', '=', '>', ',']);
            let start = skip_spaces(text, if has_sign { sign + 1 } else { end });
            if is_in(field, "value default body parametervalue") && (has_sign || is_flag) {
                return Some(start).filter(|_| !text[sign..].starts_with(','));
            } else if !(is_flag
                || text[sign..].starts_with("=\"")
                || (has_sign && is_in(field, "type description sensitive")))
            {
                return None;
            }
            at = skip(text, Value::at(text, start).end, " \t\r\n,\"'\\-<>");
        }
        None
    }

    /// `<password>…</password>`, `<entry key="password">…</entry>`.
    fn element_text(&self, start: usize) -> Option<Range<usize>> {
        let text = self.text;
        let start = match self.before().ends_with("</") {
            true => return None,
            false => skip(text, start, " \t\r\n"),
        };
        let value = Value::quoted_at(text, start).or_else(|| {
            let inner = head(&text[start..], 4096);
            let inner = &inner[..inner.find('<').filter(|&end| inner[end..].starts_with("</"))?];
            Some(Value::delimited(text, start..start + inner.trim_end().len()))
        })?;
        self.judge(value, Bond::Assigned).filter(|_| self.before().contains('<'))
    }

    /// A value that has a line to itself, below its label.
    pub fn next_line(&self, line_end: usize) -> Option<Range<usize>> {
        let mut start = skip(self.text, line_end, " \t\r\n");
        if self.text[start..].starts_with("```") {
            start = skip(self.text, start + line_after(self.text, start).len(), " \t\r\n");
        }
        if self.text[start..].starts_with("- ") || self.text[start..].starts_with("> ") {
            start += 2;
        }
        let value = Value::at(self.text, start);
        let is_alone = !value.text().starts_with("--")
            && (value.ends_line() || (value.quoted && !value.rest().starts_with(':')))
            && !value.text().contains(' ');
        let between = self.text[self.name.end..line_end].replace([' ', '*'], "");
        let is_prompt = self.label.class >= Class::Password
            && !self.label.is_ambiguous
            && (is_in(between.trim(), PROMPTS) || self.name().starts_with("--"))
            && !value.text().trim_end_matches('=').contains('=')
            && !is_description(value.text());
        self.judge(
            Some(value).filter(|_| is_alone)?,
            if is_prompt { Bond::Assigned } else { Bond::Loose },
        )
    }

    /// The string in a longer expression: `: &str = "…"`, `= Some("…")`, `= env.PW || "…"`.
    fn literal_in_code(&self, start: usize) -> Option<Range<usize>> {
        let line = head(line_after(self.text, start), 100);
        let mut at = 0;
        loop {
            let quote = at + line.get(at..)?.find(['"', '\''])?;
            let code = line[at..quote].trim_end_matches(['b', 'r', '@', '\\']).trim_end();
            // A comma or a semicolon starts another field, and spaces without signs are prose.
            let is_prose =
                code.split(' ').filter(|it| it.chars().all(char::is_alphabetic)).count() > 2;
            if code.contains(';') || (at == 0 && code.contains(',')) || is_prose {
                return None;
            }
            let value = Value::quoted_at(self.text, start + quote)?;
            let is_given = code == "="
                || [" =", "||", "??", " or", "?:"].iter().any(|sign| code.ends_with(sign));
            let is_wrapped =
                code.strip_suffix('(').and_then(|call| words(call).last()).is_some_and(|call| {
                    is_in(call, "some from new str string byte of or fill type keys secret")
                });
            if !is_given && !code.ends_with(['(', ',', '[', '{']) {
                return None;
            }
            at = value.end - start;
            let is_name = names_a_secret(value.text()) && value.look() == Look::Word;
            let bond =
                if (is_given || is_wrapped) && !is_name { Bond::Assigned } else { Bond::Loose };
            if let Some(span) = self.judge(value, bond) {
                return Some(span);
            }
        }
    }

    /// Several words without quotes, up to the end of the line or the sentence.
    pub fn phrase(&self, first: &Value) -> Option<Range<usize>> {
        let line = line_after(self.text, first.span.start);
        let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == ' ';
        let phrase = line[..line.find(|c| !is_part(c)).unwrap_or(line.len())].trim_end();
        let value = Value::delimited(self.text, first.span.start..first.span.start + phrase.len());
        let pieces = || phrase.split(' ');
        let is_phrase = match self.label.class {
            Class::Phrase => pieces().count() >= 3 && value.is_literal(),
            Class::Password if !self.label.is_ambiguous => {
                pieces().count() >= 3
                    && !pieces().any(is_description)
                    && !phrase.contains(|c: char| c.is_ascii_digit())
            }
            _ => false,
        };
        let is_whole = value.ends_line() || value.rest().starts_with(['.', ',']);
        (is_phrase && is_whole && !first.quoted).then_some(value.span)
    }
}

/// A key that is given to a variable, a header or a query's `code` whose name is no label, as in
/// `ACME_SIGNING=…`. It must be longer than most ids, and of mixed case, which no hash in hex is.
pub fn unlabelled_key(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let (name, start) = (&text[name.clone()], skip_spaces(text, name.end + 1));
    let is_variable = name.contains('_') && !name.contains(|c: char| c.is_ascii_lowercase());
    if !is_variable && !name.starts_with("X-") && name != "code" {
        return None;
    }
    let value = Value::at(text, start);
    let is_mixed =
        value.text().contains(char::is_uppercase) && value.text().contains(char::is_lowercase);
    let is_plain =
        value.text().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(&byte));
    let is_secret = is_mixed
        && is_plain
        && value.span.len() >= 20
        && is_key(&value)
        && !words(name).any(is_public_part);
    is_secret.then(|| value.whole())
}
