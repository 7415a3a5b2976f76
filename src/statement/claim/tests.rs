use super::Claim;
use super::Relation::*;
use crate::statement::Category::{Entities, Preferences, Profile};
use crate::terms::{self, Analyzer};

#[test]
fn relations_follow_meaning_and_not_wording() {
    let mut analyzer = Analyzer::new(terms::Language::English);
    let mut wrong = Vec::new();
    for (category, old, new, expected) in [
        (Preferences, "I prefer dark mode in all UIs.", "In all UIs, I like dark mode", Some(Same)),
        (Preferences, "Don't ever push to main.", "Never push to main!", Some(Same)),
        (Preferences, "Use tabs.", "Never use tabs.", Some(Overturns)),
        (Preferences, "Never use tabs.", "Always use tabs.", Some(Overturns)),
        (Preferences, "I like emojis.", "I hate emojis.", Some(Overturns)),
        (Preferences, "I prefer tabs over spaces.", "I prefer spaces to tabs.", Some(Overturns)),
        (Preferences, "I use vim.", "I switched from vim to helix.", Some(Overturns)),
        (Preferences, "I use vim.", "I don't use vim anymore.", Some(Overturns)),
        (Preferences, "Always use tabs.", "Never use tabs in YAML.", Some(Unclear)),
        (Preferences, "Use tabs in Makefiles.", "Never use tabs in YAML.", None),
        (Preferences, "I prefer dark mode.", "I prefer light mode.", Some(Unclear)),
        (
            Preferences,
            "Keep subjects under 50 characters.",
            "Keep subjects under 72 characters.",
            Some(Unclear),
        ),
        (Preferences, "Never commit secrets.", "Never commit binaries.", None),
        (Preferences, "Never commit secrets.", "Always commit lockfiles.", None),
        (Preferences, "Always write tests.", "Always write docs.", None),
        (Preferences, "Always write unit tests.", "Always write browser tests.", None),
        (Preferences, "Indent by two spaces.", "Indent by four spaces.", Some(Unclear)),
        (Preferences, "Always use pnpm.", "Always use pnpm, never npm.", Some(Extends)),
        (Preferences, "Always use pnpm, never npm.", "Use pnpm.", Some(Covered)),
        (Preferences, "I use vim.", "I switched to helix.", Some(Unclear)),
        (Preferences, "Never use `any`; use unknown and narrow it.", "I switched to zsh.", None),
        (Preferences, "I use vim.", "I switched to zsh.", None),
        (Preferences, "I prefer tabs.", "I prefer spaces.", Some(Unclear)),
        (Preferences, "Use tabs in Go.", "Use spaces in YAML.", None),
        (Preferences, "Always run pnpm typecheck first.", "We moved to bun.", Some(Unclear)),
        (Preferences, "Always lint the docs with vale.", "Forget vale.", Some(Unclear)),
        (Preferences, "Never run npm install in a hook.", "We dropped npm.", None),
        (
            Preferences,
            "Never add default exports to a module.",
            "Default exports are fine now.",
            Some(Unclear),
        ),
        (Profile, "I live in Oslo.", "I moved to Bergen.", Some(Unclear)),
        (Preferences, "Do not lint for tests.", "Do not lint the tests.", Some(Same)),
        (Preferences, "Always use pnpm.", "Never use pnpm link.", None),
        (
            Preferences,
            "I prefer short answers.",
            "Actually I prefer long detailed answers.",
            Some(Unclear),
        ),
        (Entities, "Use jest for tests.", "Use vitest for tests.", Some(Unclear)),
        (Entities, "Trunk is the default branch.", "Main is the default branch.", Some(Unclear)),
        (Entities, "We use Postgres 14.", "We upgraded to Postgres 16.", Some(Unclear)),
        (Preferences, "I prefer C.", "I prefer C++.", None),
        (Preferences, "以后都用中文回答。", "以后不要用中文回答。", Some(Overturns)),
        (Profile, "My timezone is Europe/Lisbon.", "My timezone is Asia/Tokyo.", Some(Unclear)),
        (
            Profile,
            "My timezone is Europe/Lisbon.",
            "My timezone is now Asia/Tokyo.",
            Some(Overturns),
        ),
        (Profile, "I speak French.", "I speak German.", None),
        (
            Entities,
            "The staging database is in eu-west-1.",
            "The production database is in eu-west-1.",
            None,
        ),
        (
            Entities,
            "The staging database is in eu-west-1.",
            "The staging database is in eu-west-2.",
            Some(Unclear),
        ),
        (
            Entities,
            "The platform team owns billing.",
            "The growth team owns billing.",
            Some(Unclear),
        ),
        (Entities, "The platform team owns billing.", "The platform team owns search.", None),
        (Entities, "Billing depends on search.", "Search depends on billing.", Some(Unclear)),
    ] {
        let found = Claim::of(new, category, &mut analyzer).relation_to(&Claim::of(
            old,
            category,
            &mut analyzer,
        ));
        if found != expected {
            wrong.push(format!("{old} / {new}: {found:?}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}
