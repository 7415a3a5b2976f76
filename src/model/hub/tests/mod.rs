//! Settings, the cache's layout, and downloads from a server that misbehaves.

mod server;

use std::collections::HashMap;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

use self::server::{COMMIT, Fault, Server, contents, sha256};
use crate::error::Result;
use crate::model::files::{CONFIG, LIMITS, MODULES, POOLING, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS};
use crate::model::{Hub, ModelFiles, ModelSource};
use crate::report::{Event, Reporter, Task};

struct Setup {
    server: Server,
    hub: Hub,
    source: ModelSource,
    _home: TempDir,
}

impl Setup {
    fn new(fault: Fault) -> Self {
        let (server, home) = (Server::start(fault), tempfile::tempdir().unwrap());
        let hub = Hub { endpoint: server.url.clone(), ..Hub::from_vars(|_| None, home.path()) };
        Self { server, hub, source: ModelSource::Hub("owner/name".parse().unwrap()), _home: home }
    }

    fn fetch(&self) -> Result<ModelFiles> {
        self.hub.fetch(&self.source, &Reporter::default())
    }

    fn is_located(&self) -> bool {
        self.hub.locate(&self.source).unwrap().is_some()
    }

    fn path(&self, inside: &str) -> PathBuf {
        self.hub.cache.join("models--owner--name").join(inside)
    }

    /// Where each request for the weights asked to start.
    fn transfers(&self) -> Vec<Option<usize>> {
        let requests = self.server.requests().into_iter();
        requests.filter(|request| request.path == "/network").map(|request| request.from).collect()
    }

    #[track_caller]
    fn assert_downloads(&self) {
        let files = self.fetch().unwrap();
        for name in [CONFIG, TOKENIZER, POOLING, WEIGHTS] {
            assert!(files.read(name).ok() == contents(name), "{name}");
        }
        assert!(self.is_located());
    }

    #[track_caller]
    fn assert_fails_with(&self, words: &str) {
        let error = self.fetch().unwrap_err();
        assert!(format!("{error} {}", error.hint).contains(words), "{error:?}");
        assert!(!self.is_located());
    }
}

fn hub_with(vars: &[(&str, &str)]) -> Hub {
    let vars: HashMap<_, _> = vars.iter().copied().collect();
    Hub::from_vars(|name| vars.get(name).map(ToString::to_string), Path::new("/me"))
}

#[test]
fn the_most_specific_variable_places_the_cache() {
    let vars = [
        ("HF_HOME", ""),
        ("XDG_CACHE_HOME", "/xdg"),
        ("HF_HOME", "~/hf"),
        ("HF_HUB_CACHE", "/models"),
        ("HF_ASSETS_CACHE", "/assets"),
    ];
    let expected = [
        ("/me/.cache/huggingface/hub", "/me/.cache/huggingface/assets/viking"),
        ("/xdg/huggingface/hub", "/xdg/huggingface/assets/viking"),
        ("/me/hf/hub", "/me/hf/assets/viking"),
        ("/models", "/me/hf/assets/viking"),
        ("/models", "/assets/viking"),
    ];
    for (last, (cache, derived)) in expected.into_iter().enumerate() {
        let hub = hub_with(&vars[..=last]);
        assert_eq!((hub.cache, hub.derived), (cache.into(), derived.into()));
    }
}

#[test]
fn flags_are_read_and_the_token_is_not_shown() {
    assert!(!hub_with(&[("HF_HUB_OFFLINE", "0")]).offline);
    let hub = hub_with(&[("HF_HUB_OFFLINE", "True"), ("HF_TOKEN", "secret\n")]);
    assert!(hub.offline);
    assert_eq!(hub.token.as_deref(), Some("secret"));
    assert!(!format!("{hub:?}").contains("secret"));
}

#[test]
fn a_download_fills_the_usual_layout_once() {
    let setup = Setup::new(Fault::None);
    assert!(!setup.is_located());
    setup.assert_downloads();
    assert_eq!(fs::read_to_string(setup.path("refs/main")).unwrap(), COMMIT);
    assert!(setup.path(&format!(".no_exist/{COMMIT}/{MODULES}")).is_file());
    if cfg!(unix) {
        let link = fs::read_link(setup.path(&format!("snapshots/{COMMIT}/{WEIGHTS}"))).unwrap();
        assert_eq!(link, Path::new("../../blobs").join(sha256(&contents(WEIGHTS).unwrap())));
    }

    let requests = setup.server.requests().len();
    setup.assert_downloads();
    assert_eq!(setup.server.requests().len(), requests);
}

#[test]
fn an_older_download_is_completed_only_if_it_lacks_the_length_limit() {
    let setup = Setup::new(Fault::None);
    setup.assert_downloads();
    let write =
        |name, text| fs::write(setup.path(&format!("snapshots/{COMMIT}/{name}")), text).unwrap();
    fs::remove_file(setup.path(&format!(".no_exist/{COMMIT}/{TOKENIZER_CONFIG}"))).unwrap();
    write(MODULES, "[]");
    write(LIMITS, r#"{"max_seq_length": 256}"#);
    assert!(setup.is_located());
    write(LIMITS, "{}");
    assert!(!setup.is_located());
    setup.assert_downloads();
}

#[test]
fn progress_rises_and_ends_once() {
    let setup = Setup::new(Fault::None);
    let (sender, events) = mpsc::channel();
    setup
        .hub
        .fetch(&setup.source, &Reporter::new(move |event| sender.send(event).unwrap()))
        .unwrap();
    let remaining = events.into_iter().map(|event| match event {
        Event::Progress { task: Task::Download, done, total } => total - done,
        other => panic!("{other:?}"),
    });
    let remaining: Vec<u64> = remaining.collect();
    assert!(remaining.is_sorted_by(|earlier, later| earlier >= later), "{remaining:?}");
    assert!(matches!(remaining[..], [(600_000..), .., 1..600_000, 0]), "{remaining:?}");
}

#[test]
fn the_token_stays_with_the_endpoint() {
    let mut setup = Setup::new(Fault::None);
    setup.hub.token = Some("secret".to_owned());
    setup.assert_downloads();
    assert_eq!(setup.transfers(), [None]);
    for request in setup.server.requests() {
        let expected = (request.path != "/network").then_some("Bearer secret");
        assert_eq!(request.authorization.as_deref(), expected, "{request:?}");
    }
}

#[test]
fn a_fault_is_explained_and_the_next_try_succeeds() {
    let faults = [
        (Fault::Status(CONFIG, 404), "no config.json"),
        (Fault::Status(WEIGHTS, 404), "no model.safetensors"),
        (Fault::Status(CONFIG, 401), "HF_TOKEN"),
        // An optional file that failed is not one that is absent.
        (Fault::Status(POOLING, 503), "503"),
        (Fault::Tag("../../escape"), "does not answer as a model hub does"),
        (Fault::RedirectLoop, "too many times"),
        (Fault::WrongBytes, "SHA-256"),
    ];
    for (fault, words) in faults {
        let setup = Setup::new(fault);
        setup.assert_fails_with(words);
        setup.server.set(Fault::None);
        setup.assert_downloads();
    }
}

#[test]
fn a_cut_transfer_resumes_or_starts_over() {
    for then in [Fault::None, Fault::IgnoresRange] {
        let setup = Setup::new(Fault::Cut);
        setup.assert_fails_with("cannot download model.safetensors");
        setup.server.set(then);
        setup.assert_downloads();
        assert_eq!(setup.transfers(), [None, Some(300_000)]);
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let mut setup = Setup::new(Fault::Stall);
    setup.hub.timeout = Duration::from_secs(1);
    setup.assert_fails_with("timeout");
}

#[test]
fn weights_that_could_not_be_run_are_not_downloaded() {
    let setup = Setup::new(Fault::Foreign);
    setup.assert_fails_with("t5");
    assert_eq!(setup.transfers(), []);
}

#[test]
fn concurrent_fetches_share_one_transfer() {
    let setup = Setup::new(Fault::None);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| setup.assert_downloads());
        }
    });
    assert_eq!(setup.transfers(), [None]);
}

#[test]
fn a_partial_snapshot_is_completed_online_and_used_offline() {
    let mut setup = Setup::new(Fault::None);
    setup.assert_downloads();
    fs::remove_file(setup.path(&format!("snapshots/{COMMIT}/{POOLING}"))).unwrap();
    assert!(!setup.is_located());
    setup.hub.offline = true;
    assert!(setup.is_located());
    setup.hub.offline = false;
    setup.assert_downloads();
    assert_eq!(setup.transfers(), [None]);
}

#[test]
fn deleted_blobs_are_downloaded_again() {
    let setup = Setup::new(Fault::None);
    setup.assert_downloads();
    fs::remove_dir_all(setup.path("blobs")).unwrap();
    setup.assert_downloads();
}

#[test]
fn without_a_server_the_error_says_why() {
    let mut setup = Setup::new(Fault::None);
    setup.hub.offline = true;
    setup.assert_fails_with("offline");
    assert!(setup.server.requests().is_empty());

    setup.hub.offline = false;
    setup.hub.endpoint = "not a url".to_owned();
    setup.assert_fails_with("HF_ENDPOINT");

    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    setup.hub.endpoint = format!("http://{}", hangs_up.local_addr().unwrap());
    thread::spawn(move || hangs_up.incoming().for_each(drop));
    setup.assert_fails_with("cannot reach 127.0.0.1");
}
