//! A seeded mutation fuzzer for the tests of the parsers.
//!
//! `VIKING_FUZZ=N` runs N times as many inputs, and other ones. A failure is reported with its
//! input cut down, ready to be kept among the samples.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::prelude::*;

const ROUNDS: u64 = 3_000;

/// What parsers turn on, and characters that change width when they are cased or normalised.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", "\r", "\r\n", "\t", " ", "    ", "\\", "\"", "'", "`", "```", "[", "]", "[[", "]]",
    "![", "](", "(", ")", "<", ">", "> ", "{", "}", "#", "# ", "|", "- ", "---\n", "*", "_", "&", "!",
    ":", ": ", "=", ",", ".", "..", "/", "%", "^", "@", "0", "99999999999", "-", "\0", "\u{1b}[",
    "é", "\u{301}", "İ", "ß", "ﬁ", "語", "ｶﾞ", "🦊", "\u{a0}", "\u{85}", "\u{2028}", "\u{feff}",
];

/// Runs `invariants` on each sample, and on many mutations of them.
pub fn check(samples: &[&str], invariants: impl Fn(&str)) {
    let scale: u64 = std::env::var("VIKING_FUZZ").map_or(1, |scale| scale.parse().unwrap());
    let mut random = StdRng::seed_from_u64(scale);
    let fails = |text: &str| catch_unwind(AssertUnwindSafe(|| invariants(text))).is_err();
    let mutations = (0..ROUNDS * scale).map(|_| mutation(samples, &mut random));
    let mut inputs = samples.iter().map(|sample| sample.to_string()).chain(mutations);
    if let Some(input) = inputs.find(|input| fails(input)) {
        panic!("fails on {:?}", shrink(input, fails));
    }
}

fn mutation(samples: &[&str], random: &mut StdRng) -> String {
    let mut text = samples.choose(random).unwrap().to_string();
    let span = |text: &str, random: &mut StdRng| {
        let start = text.floor_char_boundary(random.random_range(0..=text.len()));
        let most = 1 << random.random_range(0..7);
        start..text.floor_char_boundary(start + random.random_range(0..=most))
    };
    for _ in 0..1 << random.random_range(0..5) {
        let place = span(&text, random);
        let other = samples.choose(random).unwrap();
        let new = match random.random_range(0..8) {
            0 => String::new(),
            1 => random.random::<char>().into(),
            2 => text[place.clone()].repeat(random.random_range(2..6)),
            3 | 4 => other[span(other, random)].to_owned(),
            _ => PIECES.choose(random).unwrap().to_string(),
        };
        let end = if new.is_empty() || random.random_ratio(1, 4) { place.end } else { place.start };
        text.replace_range(place.start..end, &new);
    }
    text
}

/// Takes out ever shorter runs of characters while the input still fails.
fn shrink(mut input: String, fails: impl Fn(&str) -> bool) -> String {
    for length in [64, 16, 4, 1, 1] {
        let mut at = 0;
        while at < input.len() {
            let end = input.ceil_char_boundary(at + length);
            let shorter = [&input[..at], &input[end..]].concat();
            if fails(&shorter) { input = shorter } else { at = end }
        }
    }
    input
}

#[test]
#[should_panic(expected = "fails on \"[[\"")]
fn a_fault_is_found_and_cut_down() {
    check(&["plain text"], |text| assert!(!text.contains("[[")));
}
