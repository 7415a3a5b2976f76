//! Keys are built at run time, so that none stands in the repository.

use rand::distr::{Alphanumeric, SampleString};
use rand::prelude::*;

use super::*;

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
fn a_labelled_value_is_redacted_once() {
    let (word, key) = (["hunter", "2!"].concat(), random(32));
    for (form, value) in [
        ("my password is @@.", word.as_str()),
        ("the password for the staging database is @@, thanks", &word),
        ("DB_PASSWORD=@@ make", "swordfish"),
        ("password: @@", "swordfish"),
        ("{\"password\": \"@@\"}", "two words"),
        ("psql postgres://app:@@@db.internal/app", &word),
        ("curl -u admin:@@ host", &word),
        ("mysql -u root -p@@ app", &word),
        ("tool --password @@ run", "swordfish"),
        ("数据库密码是@@，别忘了", &word),
        ("Authorization: Bearer @@", &key),
        ("export AWS_SECRET_ACCESS_KEY=@@", &key),
        ("here is the key for staging, @@", &key),
        ("client_secret: '@@'", &key),
    ] {
        let text = form.replacen("@@", value, 1);
        let (clean, count) = redact(&text);
        assert!(count == 1 && !clean.contains(value), "{text} became {clean}");
        assert_eq!(redact(&clean), (clean.clone(), 0));
    }
}

#[test]
fn talk_about_secrets_is_left_alone() {
    for text in [
        "The password is wrong, and the token is expired.",
        "The password must be 12 characters.",
        "struct Login { password: String, token: Option<Token> }",
        "password = os.environ[\"DB_PASSWORD\"]",
        "api_key: ${API_KEY}",
        "max_tokens = 100000000",
        "see task-runner-configuration-for-the-build and sk-learn-style-estimators",
        "commit 3f2a9c1d7e5b4a6f8c0d2e4f6a8b0c1d3e5f7a9b at https://host:8080/a@b",
        "docker run -u 1000:1000 image",
        "the primary key is customerAccountIdentifier",
    ] {
        assert_eq!(find(text), [], "{text}");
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
