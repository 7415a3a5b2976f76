//! Words that stand where a password could, and are none.

use super::look::is_random;
use super::text::{is_in, words};

/// Types and constants, the small words of English, and what people say about passwords.
const COMMON: &str = "\
    string str text char varchar bytes int integer number bool boolean any unknown never void \
    object none null nil undefined true false yes off await async new function lambda self this \
    return const let var typeof if else value values input data args env config include omit \
    the a an and or but not no nor is are was were be been has have had does did do can cannot \
    could will would shall should must may might to of in on at by for from with without via as \
    into than then that these those it its my our your their his her we you they i me us them all \
    some each every both only also just still now again too very here there above below same \
    different other what which when where how why who per see use enter type provide please \
    required optional empty blank missing invalid valid wrong incorrect correct right bad good ok \
    okay fine weak strong short long safe unsafe secure insecure sensitive private public plain \
    plaintext visible hidden set unset sent shown known given kept lost gone forgotten broken \
    expired enabled disabled present absent random temporary unique mandatory necessary ready \
    default auto prompt ask todo tbd reset change field form flag option argument parameter \
    variable header file name hash policy manager login auth length strength error failed \
    success done works match matches pass passed fail skip password passwords passwd passphrase \
    secret secrets token tokens key keys credential credentials username user email inherit \
    hashed encrypted stored masked generated after before expiry command stolen read write bearer basic api";

/// Names of standards and machines, which have digits as passwords do.
const TECHNICAL: &str = "\
    sha md aes rsa des rc hs rs es ps ed ecdsa secp nistp curve chacha poly blake argon pbkdf \
    pkcs base utf iso rfc cve fips tls tlsv ssl sslv http oauth saml fido wpa ipv sigv socks \
    int uint float win arm amd aarch python node java php boto log sqlite psycopg web ec route \
    gpt ubuntu line step phase option user test";

pub fn is_common_word(word: &str) -> bool {
    word.len() <= 12 && is_in(word, COMMON)
}

/// Whether an English word has an ending that makes it a description: "stored", "unavailable".
pub fn is_description(word: &str) -> bool {
    let endings =
        ["ed", "ing", "ly", "ble", "ion", "ions", "ment", "ity", "less", "ive", "ous", "nce"];
    let word = word.trim_end_matches(['?', '!']);
    is_common_word(word) || (word.len() > 5 && endings.iter().any(|end| word.ends_with(end)))
}

/// `sha256`, `OAuth2Client`, `argon2id`, `128bit`.
pub fn is_technical_term(text: &str) -> bool {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.#".contains(&byte));
    let is_numbered = |word: &str| {
        let end = word.as_ptr() as usize - text.as_ptr() as usize + word.len();
        let digits =
            text[end..].trim_start_matches('#').bytes().take_while(u8::is_ascii_digit).count();
        // `test123` and `user2031` are passwords, and `test2` is a name.
        let most = if is_in(word, "line step phase option user test") { 2 } else { 5 };
        (1..=most).contains(&digits) && is_in(word, TECHNICAL)
    };
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_measure =
        is_in(unit, "bit bits byte bytes char chars character digit days min password");
    is_plain
        && !is_random(text)
        && ((is_measure && unit.len() < text.len()) || words(text).take(2).any(is_numbered))
}
