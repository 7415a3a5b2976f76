//! Tiny models with random weights, for the shapes, settings and damage that real ones lack.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;

use candle_core::{DType, Device, Tensor};
use candle_nn::{VarBuilder, VarMap};
use candle_transformers::models::bert::BertModel;
use candle_transformers::models::distilbert::DistilBertModel;
use candle_transformers::models::xlm_roberta::XLMRobertaModel;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

use super::{assert_close, dot, offline_hub};
use crate::error::{Code, Result};
use crate::model::encoder::Engine;
use crate::model::files::{
    CONFIG, LIMITS, MODULES, POOLING, PROMPTS, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS,
};
use crate::model::machine::{Cpu, Portable};
use crate::model::{Embedder, Hub, ModelFiles, ModelSource};

const WORDS: [&str; 10] =
    ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "a", "b", "c", "query", "passage", ":"];

struct Tiny {
    home: TempDir,
    folder: PathBuf,
}

impl Tiny {
    fn new() -> Self {
        Self::with(json!({}), DType::F32)
    }

    /// A two-layer model whose config has the given `changes`.
    fn with(changes: Value, precision: DType) -> Self {
        let mut config = json!({
            "model_type": "bert", "vocab_size": WORDS.len(), "hidden_size": 32,
            "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2,
            "max_position_embeddings": 64, "hidden_act": "gelu", "type_vocab_size": 2,
            "layer_norm_eps": 1e-12, "pad_token_id": 1, "position_embedding_type": "absolute",
            "hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "initializer_range": 1,
        });
        let fields = config.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());

        let home = tempfile::tempdir().unwrap();
        let model = Self { folder: home.path().join("tiny"), home };
        let vocab: HashMap<_, _> = WORDS.into_iter().zip(0..).collect();
        model.write(CONFIG, &config);
        model.write(TOKENIZER, &json!({
            "normalizer": {
                "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                "lowercase": false,
            },
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2]},
            "model": {
                "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100, "vocab": vocab,
            },
        }));
        candle_core::safetensors::save(&weights(config, precision), model.folder.join(WEIGHTS))
            .unwrap();
        model
    }

    fn write(&self, name: &str, contents: &Value) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents.to_string()).unwrap();
    }

    fn edit(&self, name: &str, pointer: &str, value: Value) {
        let mut json: Value =
            serde_json::from_slice(&fs::read(self.folder.join(name)).unwrap()).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        self.write(name, &json);
    }

    fn hub(&self) -> Hub {
        offline_hub(self.home.path())
    }

    fn files(&self) -> Result<ModelFiles> {
        Ok(self.hub().locate(&ModelSource::Folder(self.folder.clone()))?.unwrap())
    }

    fn embedder(&self) -> Embedder {
        Embedder::load(&self.files().unwrap()).unwrap()
    }

    fn query(&self, text: &str) -> Result<Vec<f32>> {
        Embedder::load(&self.files()?)?.embed_query(text)
    }

    #[track_caller]
    fn assert_fails_with(&self, words: &str) {
        let error = self.query("a b c").unwrap_err();
        assert!(error.code == Code::Model && error.message.contains(words), "{error}");
    }
}

/// Seeded values for the tensors that candle asks for.
fn weights(config: Value, precision: DType) -> HashMap<String, Tensor> {
    let variables = VarMap::new();
    let builder = VarBuilder::from_varmap(&variables, DType::F32, &Device::Cpu);
    match config["model_type"].clone().as_str().unwrap() {
        "bert" => BertModel::load(builder, &from_value(config).unwrap()).map(drop),
        "distilbert" => DistilBertModel::load(builder, &from_value(config).unwrap()).map(drop),
        _ => XLMRobertaModel::new(&from_value(config).unwrap(), builder.pp("roberta")).map(drop),
    }
    .unwrap();
    let sorted: BTreeMap<_, _> = variables.data().lock().unwrap().clone().into_iter().collect();
    let mut rng = StdRng::seed_from_u64(1);
    let tensors = sorted.into_iter().map(|(name, variable)| {
        let centre = if name.to_lowercase().ends_with("norm.weight") { 1.0 } else { 0.0 };
        let numbers: Vec<f32> =
            (0..variable.elem_count()).map(|_| centre + rng.random_range(-0.3..0.3)).collect();
        let tensor = Tensor::from_vec(numbers, variable.shape(), &Device::Cpu).unwrap();
        (name, tensor.to_dtype(precision).unwrap())
    });
    tensors.collect()
}

#[test]
fn every_length_shape_and_precision_agrees_with_candle() {
    let texts: Vec<String> = (0..66).map(|words| "a b c ".repeat(22)[..2 * words].into()).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let variants = [
        (json!({}), DType::F32, "mean"),
        (json!({"hidden_size": 64, "num_attention_heads": 1}), DType::F16, "mean"),
        (json!({"hidden_size": 48, "num_attention_heads": 3}), DType::BF16, "cls"),
        // The fused pass must leave these two to candle.
        (json!({"hidden_act": "relu"}), DType::F32, "mean"),
        (json!({"hidden_size": 24}), DType::F32, "mean"),
    ];
    for (changes, precision, pooling) in variants {
        let model = Tiny::with(changes, precision);
        model.write(POOLING, &json!({"pooling_mode": pooling}));
        let files = model.files().unwrap();
        let embed = |engine| Embedder::load_with(&files, engine).unwrap().embed_passages(&texts);
        let expected = embed(Engine::Stock).unwrap();
        for cpu in [Cpu::detect(), Cpu::Portable(Portable)] {
            assert_close(&embed(Engine::Fast(cpu)).unwrap(), &expected);
        }
    }
}

#[test]
fn other_families_run_up_to_their_last_position() {
    let distilbert = json!({
        "model_type": "distilbert", "dim": 32, "hidden_dim": 48, "n_layers": 2, "n_heads": 2,
        "activation": "gelu", "hidden_size": null, "intermediate_size": null,
        "num_hidden_layers": null, "num_attention_heads": null,
    });
    for (changes, limit) in [(distilbert, 64), (json!({"model_type": "xlm-roberta"}), 62)] {
        let embedder = Tiny::with(changes, DType::F32).embedder();
        let long = "a b c ".repeat(40);
        assert_eq!(embedder.passage_tokens(&long).unwrap(), limit);
        let vectors = embedder.embed_passages(&[&long, "c"]).unwrap();
        assert!(dot(&vectors[0], &vectors[1]) < 0.999);
    }
}

#[test]
fn prefixes_come_from_the_prompts_or_an_e5_name() {
    let mut model = Tiny::new();
    let expected = |model: &Tiny, texts: [&str; 2]| texts.map(|text| model.query(text).unwrap());
    let found = |model: &Tiny| {
        [model.query("c").unwrap(), model.embedder().embed_passages(&["c"]).unwrap().remove(0)]
    };
    let e5 = expected(&model, ["query: c", "passage: c"]);
    let prompted = expected(&model, ["a c", "b c"]);

    let renamed = model.folder.with_file_name("tiny-e5-v2");
    fs::rename(&model.folder, &renamed).unwrap();
    model.folder = renamed;
    assert_eq!(found(&model), e5);
    model.write(PROMPTS, &json!({"prompts": {"query": "a ", "document": "b "}}));
    assert_eq!(found(&model), prompted);
}

#[test]
fn an_instruct_e5_model_has_a_task_before_its_queries_only() {
    let mut model = Tiny::new();
    let renamed = model.folder.with_file_name("multilingual-E5-tiny-instruct");
    fs::rename(&model.folder, &renamed).unwrap();
    model.folder = renamed;
    let recipe = model.files().unwrap().recipe;
    assert!(
        recipe.query_prefix.starts_with("Instruct: ") && recipe.query_prefix.ends_with("\nQuery: ")
    );
    assert_eq!(recipe.passage_prefix, "");
}

#[test]
fn the_length_limit_may_be_in_the_tokenizers_config() {
    let model = Tiny::new();
    let observe = || {
        (
            model.embedder().passage_tokens(&"a ".repeat(99)).unwrap(),
            model.files().unwrap().fingerprint(),
        )
    };
    let plain = observe();
    for no_limit in [json!(512), json!(1e30), json!(null)] {
        model.write(TOKENIZER_CONFIG, &json!({"model_max_length": no_limit}));
        assert_eq!(observe(), plain);
    }
    model.write(TOKENIZER_CONFIG, &json!({"model_max_length": 12}));
    assert!(observe().0 == 12 && observe().1 != plain.1);
    model.write(LIMITS, &json!({"max_seq_length": 10}));
    assert_eq!(observe().0, 10);
}

#[test]
fn whatever_changes_the_vectors_changes_the_fingerprint() {
    let model = Tiny::new();
    let observe =
        || (model.files().unwrap().fingerprint(), model.query(&"A b c ".repeat(9)).unwrap());
    let mut seen = vec![observe()];
    assert_eq!(Tiny::new().files().unwrap().fingerprint(), seen[0].0);
    let changes: [&dyn Fn(); 7] = [
        &|| model.write(POOLING, &json!({"pooling_mode_cls_token": true})),
        &|| model.write(LIMITS, &json!({"max_seq_length": 10})),
        &|| model.write(LIMITS, &json!({"max_seq_length": 10, "do_lower_case": true})),
        &|| model.write(PROMPTS, &json!({"prompts": {"query": "c "}})),
        &|| model.edit(CONFIG, "/layer_norm_eps", json!(0.5)),
        &|| model.edit(TOKENIZER, "/model/vocab/b", json!(1)),
        &|| {
            let path = model.folder.join(WEIGHTS);
            let mut bytes = fs::read(&path).unwrap();
            let tail = bytes.len() - 64;
            bytes[tail..].fill(0);
            fs::write(path, bytes).unwrap();
        },
    ];
    for change in changes {
        change();
        let (fingerprint, vector) = observe();
        assert!(seen.iter().all(|old| old.0 != fingerprint && old.1 != vector), "{}", seen.len());
        seen.push((fingerprint, vector));
    }
}

#[test]
fn damaged_derived_files_are_rebuilt() {
    let model = Tiny::new();
    let observe = || (model.query("a b").unwrap(), model.embedder().baseline());
    let expected = observe();
    let entries = walkdir::WalkDir::new(model.hub().derived).into_iter().map(Result::unwrap);
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let files: Vec<_> = paths.map(|path| (fs::read(&path).unwrap(), path)).collect();
    let files: Vec<_> = files.into_iter().filter(|(bytes, _)| !bytes.is_empty()).collect();
    assert_eq!(files.len(), 4, "the contents' hash, weights, vocabulary and baseline");

    for (index, (good, path)) in files.iter().enumerate() {
        let mut flipped = good.clone();
        flipped[good.len() / 2] ^= 0x40;
        let foreign = &files[(index + 1) % files.len()].0;
        for bad in [&[][..], &good[..good.len() - 1], &flipped, foreign] {
            fs::write(path, bad).unwrap();
            assert_eq!(observe(), expected, "{}", path.display());
            assert!(fs::read(path).unwrap() == *good, "{} was not rebuilt", path.display());
        }
    }
}

#[test]
fn a_derived_folder_that_cannot_be_written_costs_only_time() {
    let model = Tiny::new();
    // No folder can be made below a file, even by root.
    let hub = Hub { derived: model.folder.join(CONFIG).join("derived"), ..model.hub() };
    let files = hub.locate(&ModelSource::Folder(model.folder.clone())).unwrap().unwrap();
    let embedder = Embedder::load(&files).unwrap();
    assert_eq!(embedder.embed_query("a").unwrap(), model.query("a").unwrap());
    assert_eq!(embedder.baseline(), model.embedder().baseline());
}

#[test]
fn a_damaged_model_is_an_error_that_names_the_file() {
    for name in [CONFIG, TOKENIZER, WEIGHTS] {
        let model = Tiny::new();
        model.query("a").unwrap();
        let bytes = fs::read(model.folder.join(name)).unwrap();
        for length in [bytes.len() - 1, 3, 0] {
            fs::write(model.folder.join(name), &bytes[..length]).unwrap();
            model.assert_fails_with(name);
        }
        fs::remove_file(model.folder.join(name)).unwrap();
        model.assert_fails_with(name);
    }

    let edits = [
        (CONFIG, "/num_attention_heads", json!(0), CONFIG),
        (CONFIG, "/max_position_embeddings", json!(1), CONFIG),
        (CONFIG, "/num_hidden_layers", json!(u64::MAX), "no tensor"),
        (CONFIG, "/hidden_size", json!(1_u64 << 60), "does not fit"),
        (CONFIG, "/layer_norm_eps", json!(-1e9), "not numbers"),
        (TOKENIZER, "/model/vocab/b", json!(4_000_000), "lacks a token"),
    ];
    for (name, pointer, value, words) in edits {
        let model = Tiny::new();
        model.edit(name, pointer, value);
        model.assert_fails_with(words);
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    let files = [
        (CONFIG, json!({"model_type": "mpnet"}), "mpnet"),
        (CONFIG, json!({"position_embedding_type": "rotary"}), "rotary"),
        (POOLING, json!({"pooling_mode_max_tokens": true}), "max_tokens"),
        (MODULES, json!([{"type": "sentence_transformers.models.Dense"}]), "Dense"),
    ];
    for (name, contents, words) in files {
        let model = Tiny::new();
        model.write(name, &contents);
        model.assert_fails_with(words);
    }
}
