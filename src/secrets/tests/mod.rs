//! Keys are built at run time, so that none stands in the repository.

use rand::distr::{Alphanumeric, SampleString};
use rand::prelude::*;

use super::*;

const PASTED: &str = include_str!("pasted.txt");
const HARMLESS: &str = include_str!("harmless.txt");

fn cases(file: &str) -> impl Iterator<Item = String> {
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    lines.map(|line| line.replace('⏎', "\n"))
}

fn random(length: usize) -> String {
    Alphanumeric.sample_string(&mut StdRng::seed_from_u64(length as u64), length)
}

fn pem(body: &str) -> String {
    format!("-----BEGIN RSA {0}-----\n{body}\n-----END RSA {0}-----", "PRIVATE KEY")
}

#[test]
fn an_issuers_key_is_certain() {
    for (kind, key) in [
        ("github-token", format!("ghp_{}", random(36))),
        ("aws-access-key", format!("AKIA{}", random(16).to_uppercase())),
        ("anthropic-key", format!("sk-ant-api03-{}", random(80))),
        ("api-key", format!("sk-{}", random(48))),
        ("private-key", pem(&random(128))),
    ] {
        let text = format!("语 token: {key}. Then");
        let span = 11..11 + key.len();
        assert_eq!(find(&text), [Secret { kind, span, certain: true }], "{text}");
    }
}

#[test]
fn an_example_is_redacted_and_not_certain() {
    for key in
        [format!("AKIA{}EXAMPLE", "IOSFODNN7"), format!("ghp_{}", "x".repeat(36)), pem("...")]
    {
        assert_eq!(find(&key).iter().map(|secret| secret.certain).collect::<Vec<_>>(), [false]);
    }
}

#[test]
fn each_pasted_form_loses_its_secret() {
    // The last starts as the name of a cipher does.
    let hex = crate::hash::sha256("key");
    let keys = [random(20), random(32), hex[..40].to_owned(), format!("ed25a{}", &hex[..27])];
    let passwords = ["hunter2", "Winter2031!", "p@ssw0rd", "blue-Heron-42"].map(String::from);
    let words = ["marmalade", "BlueHeron", "483920"].map(String::from);
    let mut tried = 0;
    for form in cases(PASTED) {
        let (slot, values) = match () {
            () if form.contains("§K") => ("§K", keys.to_vec()),
            () if form.contains("§P") => ("§P", [&keys[..], &passwords].concat()),
            () => ("§W", [&keys[..], &passwords, &words].concat()),
        };
        let start = form.find(slot).unwrap();
        for value in values {
            let text = form.replace(slot, &value);
            let covers = |it: &Secret| it.span.start <= start && start + value.len() <= it.span.end;
            assert!(find(&text).iter().any(covers), "{text}");
            assert_eq!(find_certain(&text).count(), 0, "{text}");
            // The same holds in a file from Windows, and nothing is redacted twice.
            let clean = redact(&text.replace('\n', "\r\n")).0.into_owned();
            assert!(!clean.contains(&value), "{clean}");
            assert_eq!(redact(&clean).1, 0, "{clean}");
            tried += 1;
        }
    }
    assert!(tried > 1000);
}

#[test]
fn generated_values_of_any_alphabet_are_found() {
    let mut rng = StdRng::seed_from_u64(1);
    let letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (others, length) in
        [("0123456789!@#$%^&*()-_=+[]{}<>?.,:;/|~", 20), ("0123456789+/", 40), ("", 24)]
    {
        let alphabet: Vec<char> = letters.chars().chain(others.chars()).collect();
        for form in ["DB_PASSWORD=§", "api_key = \"§\"", "token: §", "my password is §"] {
            let mut is_missed = |_: &usize| {
                let value: String =
                    (0..length).map(|_| alphabet.choose(&mut rng).unwrap()).collect();
                redact(&form.replace('§', &value)).0.contains(&value[4..12])
            };
            let missed = (0..200).filter(&mut is_missed).count();
            assert!(missed <= 10, "{form} with {others}: {missed} of 200");
        }
    }
}

#[test]
fn only_the_secret_is_taken() {
    for (text, clean) in [
        (
            "Server=db;Password=hunter2;Encrypt=true",
            "Server=db;Password=[redacted password];Encrypt=true",
        ),
        (
            "postgres://app:p@ss/w0rd@db/app?a=b@c",
            "postgres://app:[redacted password]@db/app?a=b@c",
        ),
        ("mysql -u root -phunter2 shop", "mysql -u root -p[redacted password] shop"),
        ("{\"pass\":\"two words\",\"id\":7}", "{\"pass\":\"[redacted password]\",\"id\":7}"),
        ("passphrase: correct horse battery staple\nok", "passphrase: [redacted password]\nok"),
        ("my PIN is 4821, thanks", "my PIN is [redacted password], thanks"),
        ("密码是hunter2，别忘了", "密码是[redacted password]，别忘了"),
    ] {
        assert_eq!(redact(text).0, clean);
    }
}

#[test]
fn a_value_of_any_length_is_taken_whole() {
    for form in ["token=§ next", "token=\"§\" next"] {
        let clean = redact(&form.replace('§', &random(20_000))).0.into_owned();
        assert_eq!(clean, form.replace('§', "[redacted token]"));
    }
}

#[test]
fn a_token_of_an_unlisted_issuer_is_redacted_and_not_certain() {
    let hex = crate::hash::sha256("key");
    for token in [
        format!("acme_live_{}", random(40)),
        format!("dapi{}", &hex[..32]),
        format!("123456789:AA{}", random(33)),
    ] {
        let found = find(&format!("try {token} now"));
        assert_eq!(found, [Secret { kind: "token", span: 4..4 + token.len(), certain: false }]);
    }
}

#[test]
fn talk_about_secrets_and_ordinary_code_are_left_alone() {
    for text in cases(HARMLESS) {
        assert_eq!(redact(&text).0, text);
    }
}

#[test]
fn a_key_without_its_footer_ends_with_its_last_line() {
    let text = format!("-----BEGIN {}-----\n{}\nwhy does it fail?", "PRIVATE KEY", random(70));
    assert_eq!(redact(&text).0, "[redacted private-key]\nwhy does it fail?");
}

#[test]
fn any_text_is_redacted_in_order_and_never_keeps_a_token() {
    let token = ["gh", "p_", "9fK2mQ7xLw4Zr8Tb1Vc6Ny3Hd5Js0Pg"].concat();
    let samples = [
        "password = \"hunter22\" and the api key is 9fK2mQ7xLw4Zr8Tb1Vc6",
        "curl -u me:pa55 https://me:pa55@host Bearer abc123def456ghi mysql -pS3cret",
        "-----BEGIN PRIVATE KEY-----\n9fK2mQ7xLw4Zr8Tb1Vc6\n-----END PRIVATE KEY-----",
        "[redacted api-key] 密码是 abc123 --token=${TOKEN} sk-9fK2mQ7xLw4Zr8Tb1Vc6",
    ];
    crate::fuzz::check(&samples, |text| {
        let found = super::find(text);
        assert!(
            found
                .iter()
                .all(|secret| text.get(secret.span.clone()).is_some_and(|value| !value.is_empty()))
        );
        assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        let middle = text.floor_char_boundary(text.len() / 2);
        let pasted = format!("{} {token} {}", &text[..middle], &text[middle..]);
        assert!(!super::redact(&pasted).0.contains(&token[4..]));
    });
}
