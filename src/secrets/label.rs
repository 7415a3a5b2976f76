//! What a name says about its value: `DB_PASSWORD` holds a password, `password_file` does not.

use super::text::{is_in, words};

/// What a label announces, from the weakest sign to the strongest. The stronger the label, the
/// less its value needs to look like a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Often something else, as `key` and `sig` are. Only a random value counts.
    Hint,
    /// A few digits.
    Pin,
    /// Something that a service issued, so no plain word.
    Token,
    /// Something that a person chose, so anything at all.
    Password,
    /// Several words.
    Phrase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub class: Class,
    /// What the redaction calls the value.
    pub kind: &'static str,
    /// Whether it is one word with an everyday meaning too, as `pass` and `token` are.
    pub is_ambiguous: bool,
}

pub const PASSWORD: Label = Label { class: Class::Password, kind: "password", is_ambiguous: false };

/// "Password" and "key" where words are not ASCII, less a first letter that may be a capital.
#[rustfmt::skip]
pub const FOREIGN: [(&str, Class); 18] = [
    ("密码", Class::Password), ("密碼", Class::Password), ("口令", Class::Password),
    ("パスワード", Class::Password), ("비밀번호", Class::Password), ("ароль", Class::Password),
    ("ontraseña", Class::Password), ("asło", Class::Password), ("ösenord", Class::Password),
    ("şifre", Class::Password), ("密钥", Class::Token), ("秘钥", Class::Token),
    ("令牌", Class::Token), ("トークン", Class::Token), ("APIキー", Class::Token),
    ("토큰", Class::Token), ("окен", Class::Token), ("chlüssel", Class::Hint),
];

/// Words before `key` that make it a secret one.
const SECRET_KEYS: &str = "api access private priv account signing sign encryption encrypt enc \
    master license licence app application auth client consumer service subscription shared \
    preshared admin root server session hmac jwt aes crypto webhook deploy product activation \
    recovery unseal role write ingest integration routing functions storage";
/// Words before `key` or `token` that make it no secret.
const PUBLIC: &str = "public pub publishable primary foreign sort partition range cache object \
    row map dedupe dedup idempotency lookup host ssh gpg tag s kms next page continuation \
    pagination cancellation request sync lock route";
/// Words before `pass` that give it another meaning.
const NO_PASSWORD: &str = "by com encom sur over under multi render sub ask get low high first \
    second third final single one two tests checks all should must to proxy fastcgi";
/// Words after a label that leave its meaning as it is.
const VARIANTS: &str = "prod production dev development staging stage test qa live local old new \
    admin root db value val b base plain plaintext text string str raw hex enc confirm \
    confirmation default backup primary secondary v ro rw data";
/// Words after a label that name something else about the secret.
const ATTRIBUTES: &str = "id ids file path dir url uri endpoint name names arn ref hash sha digest \
    checksum integrity etag md uid sid guid cert certificate address \
    fingerprint type format length len size count limit usage prefix regex pattern alias version \
    expiry expires ttl algorithm policy stdin ts js py rs go json yaml yml txt";

/// Every label has one of these in it.
const STEMS: &str = "pas pw psw psk sec mne phr wor cod pin otp cvv cvc ken mdp wac sen con has sal \
    mmu aut tok key cre bea jwt sig pep hma coo ses app pat lic cla log";

/// A bit for each three letters that a stem starts with.
const STEM_BITS: [u32; 1024] = {
    let (stems, mut bits, mut at) = (STEMS.as_bytes(), [0; 1024], 0);
    while at < stems.len() {
        let pair = (stems[at] as usize & 31) << 5 | stems[at + 1] as usize & 31;
        let is_pair = stems[at + 2] == b' ';
        bits[pair] |= if is_pair { u32::MAX } else { 1 << (stems[at + 2] & 31) };
        at += if is_pair { 3 } else { 4 };
    }
    bits
};

/// A quick test that spares most names the work of [`Label::of`].
pub fn may_be_label(name: &[u8]) -> bool {
    let mut triples = name.iter().chain(b" ").scan(0, |last, byte| {
        *last = (*last << 5 | usize::from(byte & 31)) & 0x7fff;
        Some(*last)
    });
    triples.any(|triple| STEM_BITS[triple >> 5] >> (triple & 31) & 1 == 1)
}

impl Label {
    /// The label that `name` is. `previous` is the word before it, as in "API key".
    pub fn of(name: &str, previous: &str) -> Option<Self> {
        let (mut before, mut label, mut count) = (previous, None, 0);
        let is_constant = !name.contains(|c: char| c.is_ascii_lowercase());
        for word in words(name) {
            let own = Self::of_word(word, before);
            debug_assert!(own.is_none() || may_be_label(word.as_bytes()), "{word} needs a stem");
            label = match (own, label) {
                // `password_key` and `auth_sig` are no weaker than their first words.
                (Some(new), Some(Self { class, .. }))
                    if class >= Class::Token && new.class == Class::Hint =>
                {
                    Some(Self { class: Class::Token, ..new })
                }
                (Some(new), _) => Some(new),
                (None, None) => None,
                (None, label) if is_in(word, VARIANTS) => label,
                (None, _) if is_attribute(word) => None,
                (None, Some(label)) => label.weakened(is_constant),
            };
            (before, count) = (word, count + 1);
        }
        let mut label = label?;
        if count > 1 {
            label.is_ambiguous = false;
            // In an environment, `STRIPE_KEY` is no table's key.
            if is_constant && label.kind == "api-key" {
                label.class = label.class.max(Class::Token);
            }
        }
        Some(label)
    }

    /// What is left of it with an unknown word after it, as in `password_acme` or `tokenCache`.
    fn weakened(self, is_constant: bool) -> Option<Self> {
        let class = match self.class {
            Class::Password | Class::Phrase if is_constant => Class::Token,
            Class::Token if is_constant => Class::Token,
            Class::Pin => return None,
            _ => Class::Hint,
        };
        Some(Self { class, ..self })
    }

    fn of_word(word: &str, before: &str) -> Option<Self> {
        let mut buffer = [0; 32];
        let lower = buffer.get_mut(..word.len())?;
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        let label = |class, kind, is_ambiguous| Some(Self { class, kind, is_ambiguous });
        // Words are often run together, as in `PGPASSWORD` and `apikey`.
        let qualifier = |ending: usize| match word.len() - ending {
            0 => before,
            length => &word[..length],
        };
        match &*lower {
            b"pass" if is_in(before, NO_PASSWORD) => None,
            b"pass" | b"pw" | b"pwd" => label(Class::Password, "password", true),
            b"secret" => label(Class::Password, "secret", true),
            b"passphrase" | b"mnemonic" => label(Class::Phrase, "password", false),
            b"phrase" | b"words" if is_in(before, "pass seed recovery secret backup") => {
                label(Class::Phrase, "password", false)
            }
            b"code" | b"codes" if is_in(before, "recovery backup access security pass door") => {
                label(Class::Pin, "password", false)
            }
            b"pin" | b"pincode" | b"otp" | b"cvv" | b"cvc" => label(Class::Pin, "password", true),
            b"passe" if before.eq_ignore_ascii_case("de") => Some(PASSWORD),
            b"psk" | b"pword" | b"pswd" | b"psw" | b"passw" | b"passcode" | b"kennwort"
            | b"mdp" | b"wachtwoord" | b"senha" | b"contrasena" | b"haslo" | b"salasana"
            | b"passord" | b"rootpw" | b"bindpw" | b"dbpw" | b"masterauth" | b"rocommunity"
            | b"rwcommunity" => Some(PASSWORD),
            [.., b'p', b'a', b's', b's'] => (!is_in(qualifier(4), NO_PASSWORD)).then_some(PASSWORD),
            [.., b'p', b'a', b's', b's', b'w', b'o', b'r', b'd' | b't']
            | [.., b'p', b'a', b's', b's', b'w', b'd']
            | [.., b'p', b'w', b'd'] => Some(PASSWORD),
            [.., b's', b'e', b'c', b'r', b'e', b't'] => label(Class::Password, "secret", false),
            [.., b't', b'o', b'k', b'e', b'n'] if !is_in(qualifier(5), PUBLIC) => {
                label(Class::Token, "token", word.len() == 5)
            }
            [.., b'k', b'e', b'y'] => match qualifier(3) {
                it if is_in(it, "secret pass wifi wpa") => label(Class::Password, "secret", false),
                it if is_in(it, SECRET_KEYS) => label(Class::Token, "api-key", false),
                it if is_in(it, PUBLIC) => None,
                _ => label(Class::Hint, "api-key", true),
            },
            b"credential" | b"credentials" | b"creds" | b"cred" | b"auth" | b"authorization"
            | b"bearer" | b"jwt" => label(Class::Token, "token", true),
            b"sig" | b"signature" | b"salt" | b"pepper" | b"hmac" | b"cookie" | b"sessionid"
            | b"jsessionid" | b"phpsessid" | b"secrets" | b"tokens" | b"appid" | b"pat"
            | b"login" | b"totp" | b"license" | b"clave" => label(Class::Hint, "secret", true),
            b"keys" if is_in(before, SECRET_KEYS) => label(Class::Hint, "api-key", true),
            b"passwords" => label(Class::Token, "password", true),
            _ => None,
        }
    }
}

pub fn is_attribute(word: &str) -> bool {
    is_in(word, ATTRIBUTES)
}

/// Whether a name with this word in it holds something that anyone may see.
pub fn is_public_part(word: &str) -> bool {
    is_attribute(word) || is_in(word, PUBLIC)
}

/// Whether a value is itself a name for a secret, as the variable in `password=new_password` is.
pub fn names_a_secret(value: &str) -> bool {
    words(value).any(|word| Label::of_word(word, "").is_some())
}
