//! What a name says about its value: `DB_PASSWORD` holds a password, `password_file` does not.

use std::sync::LazyLock;

use super::keywords::Keywords;
use super::text::{is_in, words};

/// How surely a label announces a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Usually something else, as `key` and `sig` are.
    Weak,
    /// A few digits.
    Pin,
    /// Something that a service issued, so no plain word.
    Token,
    /// A password, or an everyday word such as `pass`.
    Ambiguous,
    /// Something that a person chose, so anything at all.
    Password,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub strength: Strength,
    /// What the redaction calls the value.
    pub kind: &'static str,
}

const fn label(strength: Strength, kind: &'static str) -> Label {
    Label { strength, kind }
}

const PASSWORD: Label = label(Strength::Password, "password");
const SECRET: Label = label(Strength::Password, "secret");
const PIN: Label = label(Strength::Pin, "password");
const API_KEY: Label = label(Strength::Token, "api-key");

/// The words that are labels. One that is not ASCII may lack a first letter that can be a capital.
#[rustfmt::skip]
const WORDS: [(Label, &str); 8] = [
    (PASSWORD, "passphrase passcode mnemonic psk pword pswd psw passw p/w authtok requirepass masterauth \
        rocommunity rwcommunity kennwort wachtwoord senha contrasena haslo salasana \
        passord mdp ontraseña asło ösenord şifre ароль 密码 密碼 口令 パスワード 비밀번호"),
    (label(Strength::Ambiguous, "password"), "pass pw pwd passe passwords"),
    (label(Strength::Ambiguous, "secret"), "secret"),
    (label(Strength::Token, "token"), "credential credentials creds cred auth oauth authorization \
        bearer jwt 令牌 トークン 토큰 окен"),
    (API_KEY, "密钥 秘钥 キー"),
    (PIN, "pin pincode otp cvv cvc"),
    (label(Strength::Weak, "api-key"), "chlüssel"),
    (label(Strength::Weak, "secret"), "sig signature salt pepper hmac cookie sessionid jsessionid \
        phpsessid secrets appid pat login totp license clave basic fernet"),
];

/// Labels that may also end a word, as in `PGPASSWORD` and `apikey`.
#[rustfmt::skip]
const ENDINGS: [(Label, &str); 4] = [
    (PASSWORD, "password passwort passwd pass pwd pw"),
    (SECRET, "secret"),
    (label(Strength::Token, "token"), "token"),
    (label(Strength::Weak, "api-key"), "key"),
];

/// Labels of two words: any of the first before any of the second.
#[rustfmt::skip]
const PAIRS: [(Label, &str, &str); 7] = [
    (PASSWORD, "pass seed recovery secret backup", "phrase words"),
    (PASSWORD, "pass", "word"),
    (PASSWORD, "de", "passe"),
    (PASSWORD, "key", "material"),
    (PIN, "recovery backup access security pass", "code codes"),
    (SECRET, "secret pass wifi wpa isakmp pragma", "key"),
    (API_KEY, "api access private priv account signing sign encryption encrypt enc master license \
        licence app application auth client consumer service subscription shared preshared admin \
        root server session hmac jwt aes crypto webhook deploy product activation recovery unseal \
        role write ingest integration routing functions storage", "key keys"),
];

/// Words before `key` or `token` that make it no secret.
const PUBLIC: &str = "public pub publishable primary foreign sort partition range cache object \
    row map dedupe dedup idempotency lookup host ssh gpg tag s kms next page continuation \
    pagination forward backward cancellation request sync lock route";
/// Words before `pass` that give it another meaning.
const NO_PASSWORD: &str = "by com encom sur over under multi render sub ask get low high first \
    second third final single one two tests checks all should must to proxy fastcgi";
/// Words before an ambiguous label that show which meaning it has.
const OWNERS: &str =
    "my our with admin root db wifi client shared webhook jwt signing app api enable";
/// Words after a label that leave its meaning as it is.
const VARIANTS: &str = "prod production dev development staging stage test qa live local old new \
    admin root db value val b base plain plaintext text string str raw hex enc confirm \
    confirmation default backup primary secondary v ro rw data";
/// Words after a label that name something else about the secret.
const ATTRIBUTES: &str = "id ids file path dir url uri endpoint name names arn ref hash sha digest \
    checksum integrity etag md uid sid guid uuid cert certificate address method commit \
    fingerprint type format length len size count limit usage prefix regex pattern alias version \
    expiry expires ttl algorithm policy email host domain header mode provider \
    stdin ts js py rs go json yaml yml txt";

/// Where a word makes a label. Of several readings, the latest here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Ending,
    Alone,
    After(&'static str),
}

/// Every word that a label can end with.
pub fn keywords() -> impl Iterator<Item = (&'static str, (Label, Place))> {
    let lists = (ENDINGS.map(|(label, words)| (label, Place::Ending, words)).into_iter())
        .chain(WORDS.map(|(label, words)| (label, Place::Alone, words)))
        .chain(PAIRS.map(|(label, first, second)| (label, Place::After(first), second)));
    lists.flat_map(|(label, place, words)| {
        words.split_ascii_whitespace().map(move |word| (word, (label, place)))
    })
}

static KEYWORDS: LazyLock<Keywords<(Label, Place)>> = LazyLock::new(|| Keywords::new(keywords()));

impl Label {
    /// The label that `name` is. `previous` is the word before it, as in "API key".
    pub fn of(name: &str, previous: &str) -> Option<Self> {
        let is_constant = !name.contains(|c: char| c.is_ascii_lowercase());
        let (mut before, mut label, mut count) = (previous, None::<Self>, 0);
        for word in words(name) {
            let earlier = label.map_or(Strength::Weak, |it| it.strength.min(Strength::Token));
            label = match Self::of_word(word, before) {
                // `password_key` and `auth_sig` are as strong as a token.
                Some(new) => Some(Self { strength: new.strength.max(earlier), ..new }),
                None if label.is_none() || is_in(word, VARIANTS) => label,
                // Vault's `secret_id` is the secret itself.
                None if is_attribute(word) && !name.eq_ignore_ascii_case("secret_id") => None,
                // An unknown word leaves little of it, as in `tokenCache`.
                None if is_constant && earlier == Strength::Token => {
                    label.map(|it| Self { strength: earlier, ..it })
                }
                None => label.map(|it| Self { strength: Strength::Weak, ..it }),
            };
            (before, count) = (word, count + 1);
        }
        let label = label?;
        let strength = match label.strength {
            Strength::Ambiguous
                if count > 1 || name.eq_ignore_ascii_case("pw") || is_in(previous, OWNERS) =>
            {
                Strength::Password
            }
            // In an environment, `STRIPE_KEY` is no table's key.
            Strength::Weak if count > 1 && is_constant && label.kind == "api-key" => {
                Strength::Token
            }
            strength => strength,
        };
        Some(Self { strength, ..label })
    }

    fn of_word(word: &str, before: &str) -> Option<Self> {
        let mut best = None;
        KEYWORDS.find_endings(word, |span, (label, place)| {
            let (start, last) = word.split_at(span.start);
            let before = if start.is_empty() { before } else { start };
            let fits = match place {
                _ if last.eq_ignore_ascii_case("pass") && is_in(before, NO_PASSWORD) => false,
                Place::Ending => label.strength == Strength::Password || !is_in(before, PUBLIC),
                Place::Alone => start.is_empty(),
                Place::After(first) => is_in(before, first),
            };
            if fits && best.is_none_or(|(_, best)| best < place) {
                best = Some((label, place));
            }
        });
        best.map(|(label, _)| label)
    }
}

pub fn is_attribute(word: &str) -> bool {
    is_in(word, ATTRIBUTES)
}

/// Whether a name with this word in it holds something that anyone may see.
pub fn is_public(word: &str) -> bool {
    is_attribute(word) || is_in(word, PUBLIC)
}

/// Whether a value is itself a name for a secret, as the variable in `password=new_password` is.
pub fn names_a_secret(value: &str) -> bool {
    words(value).any(|word| Label::of_word(word, "").is_some())
}
