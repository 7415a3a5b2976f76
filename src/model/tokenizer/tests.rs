//! The mapped tokenizer against the `tokenizers` crate, on the default model's vocabulary.

use std::fs;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Kind, Tokenizer};
use crate::model::files::{CONFIG, TOKENIZER, WEIGHTS};
use crate::model::tests::{EMBEDDER, offline_hub};
use crate::model::{ModelFiles, ModelSource};

const SAMPLES: [&str; 22] = [
    "",
    "Unaffable, isn't it? (See §4.2 — “quoted” text…)",
    "snake_case camelCase kebab-case a::b<T> 0xFF 1,000.5 $9 ^_^ `code`",
    "Ünïcödé façade Straße ẞ İstanbul ıI ǅ ﬁ Ⅻ ½ Ｆｕｌｌ",
    "ΟΔΟΣ Οδυσσεύς ΐ",
    "Съешь ещё этих мягких булок, Йорик",
    "数据库备份。漢字とひらがな、カタカナ ガギグ 𠀀 豈",
    "한국어 데이터베이스 각",
    "قَاعِدَةُ البيانات، ١٢٣",
    "עִבְרִית שָׁלוֹם",
    "हिन्दी में डेटाबेस। ক্ষ தமிழ்",
    "ภาษาไทยไม่มีช่องว่าง ພາສາລາວ བོད་སྐད",
    "Tiếng Việt có dấu",
    "ქართული Հայերեն አማርኛ",
    "👩‍👩‍👧 🇳🇴 ❤️ ok🙂ok",
    "e\u{301}\u{323} \u{301} a\u{1d16d}\u{1d165}",
    "a\0b\u{7}c\u{b}d\u{c}e\u{85}f\u{ad}g\u{200b}h\u{feff}i\u{fffd}j\u{e000}k",
    "a\u{a0}b\u{2028}c\u{3000}d\te\r\nf",
    "[CLS][SEP]a[MASK]b [mask] [UNK [[PAD]]",
    "##ing ## #",
    "\u{37e} \u{1fef} ≠ ≮",
    "pneumonoultramicroscopicsilicovolcanoconiosis",
];

struct Pair {
    mapped: Tokenizer,
    stock: Tokenizer,
}

impl Pair {
    fn new(files: &ModelFiles, limit: usize) -> Self {
        let mapped = Tokenizer::load(files, limit).unwrap();
        assert!(matches!(mapped.kind, Kind::Mapped(_)));
        Self { mapped, stock: Tokenizer::load_stock(files, limit).unwrap() }
    }

    #[track_caller]
    fn check(&self, first: &str, second: Option<&str>) {
        let encode = |tokenizer: &Tokenizer| tokenizer.encode(first, second).unwrap();
        assert_eq!(encode(&self.mapped), encode(&self.stock), "{first:?} {second:?}");
    }
}

/// Runs `check` on the default tokenizer as `edit` changes it.
fn with_edit(edit: impl FnOnce(&mut Value), check: impl FnOnce(&ModelFiles)) {
    let home = tempfile::tempdir().unwrap();
    let mut json: Value = EMBEDDER.json(TOKENIZER).unwrap();
    edit(&mut json);
    for (name, text) in [(TOKENIZER, &*json.to_string()), (CONFIG, "{}"), (WEIGHTS, "unread")] {
        fs::write(home.path().join(name), text).unwrap();
    }
    let source = ModelSource::Folder(home.path().to_owned());
    check(&offline_hub(home.path()).locate(&source).unwrap().unwrap());
}

fn check_scripts(files: &ModelFiles) {
    let pair = Pair::new(files, 512);
    SAMPLES.iter().for_each(|text| pair.check(text, None));
    (99..=101).for_each(|length| pair.check(&"я".repeat(length), None));
}

fn check_random_text(files: &ModelFiles) {
    let pair = Pair::new(files, 512);
    crate::fuzz::check(&SAMPLES, |text| pair.check(text, None));
}

#[test]
fn wordpiece_gives_the_same_ids() {
    check_scripts(&EMBEDDER);
    check_random_text(&EMBEDDER);
}

#[test]
fn settings_and_added_tokens_survive_packing() {
    let edit = |json: &mut Value| {
        json["normalizer"]["lowercase"] = json!(false);
        json["normalizer"]["handle_chinese_chars"] = json!(false);
        for (id, content) in [(30_522, "snake_case"), (30_523, "kebab-case")] {
            let mut token = json["added_tokens"][0].clone();
            (token["id"], token["content"]) = (json!(id), json!(content));
            json["added_tokens"].as_array_mut().unwrap().push(token);
        }
    };
    with_edit(edit, check_scripts);
}

#[test]
fn unigram_gives_the_same_ids() {
    // The default model's pieces in SentencePiece's notation. Whole scores make many ties.
    let edit = |json: &mut Value| {
        let mut rng = StdRng::seed_from_u64(3);
        let pieces = json["model"]["vocab"].as_object().unwrap().keys().map(|piece| {
            let piece = piece.strip_prefix("##").map_or_else(|| format!("▁{piece}"), str::to_owned);
            json!([piece, f64::from(rng.random_range(-9..0))])
        });
        let vocab: Vec<_> = [json!(["<unk>", 0.0])].into_iter().chain(pieces).collect();
        json["model"] = json!({"type": "Unigram", "unk_id": 0, "vocab": vocab});
        json["pre_tokenizer"] = json!({"type": "Metaspace", "replacement": "▁"});
    };
    with_edit(edit, |files| {
        check_scripts(files);
        check_random_text(files);
    });
}

#[test]
fn long_texts_and_pairs_are_cut_alike() {
    for limit in [12, 13] {
        let pair = Pair::new(&EMBEDDER, limit);
        for first in (0..16).map(|words| "a ".repeat(words)) {
            pair.check(&first, None);
            (0..16).for_each(|words| pair.check(&first, Some(&"b ".repeat(words))));
        }
    }
}

#[test]
fn other_models_are_left_to_the_crate() {
    with_edit(
        |json| json["model"]["type"] = json!("WordLevel"),
        |files| {
            let tokenizer = Tokenizer::load(files, 512).unwrap();
            assert!(matches!(tokenizer.kind, Kind::Stock(_)));
            let ids = tokenizer.encode("a unaffable", None).unwrap().ids;
            assert_eq!(ids, [101, 1037, 100, 102]);
        },
    );
}
