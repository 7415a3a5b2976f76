//! The folder on disk: where it is, what is in it, and safe ways to read it.
//!
//! Nothing here follows a symbolic link below the root, so a cloned store cannot reach outside
//! itself.

pub(crate) mod attributes;
mod checkout;
pub mod config;
mod conflict;
pub(crate) mod durable;
mod environment;
pub(crate) mod fault;
pub mod files;
pub mod filter;
mod gate;
pub mod layout;
pub mod marks;
mod openviking;
pub mod origins;
mod outside;
pub mod privacy;
mod project;
mod resolve;
mod root;
pub mod rules;
pub mod user_config;
pub mod walk;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashSet;

use self::config::Config;
pub use self::environment::Environment;
use self::gate::Gate;
use self::layout::Id;
pub use self::project::project_tag;
pub use self::resolve::Node;
pub(crate) use self::resolve::is_reserved;
pub use self::root::{Location, RootRule};
pub(crate) use self::root::{is_too_wide, work_tree};
use self::user_config::UserConfig;
use crate::error::{Code, Error, IoContext, Result};
use crate::git;
use crate::model::llm::LanguageModel;
use crate::model::{HostedEmbedder, ModelSource};
use crate::report::Reporter;
use crate::uri::Address;

/// The file that marks a store's root and holds its settings.
pub const CONFIG_FILE: &str = "viking.toml";
/// The cache. Deleting it loses only time.
pub const CACHE_DIR: &str = ".viking";
/// Local state that must last, and stay out of git.
pub const LOCAL_DIR: &str = ".viking-local";

/// An open store. Opening one reads its settings and nothing else.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    rule: RootRule,
    /// The current folder, when it is inside the store.
    here: Option<Address>,
    config: Arc<Config>,
    user_config: Arc<UserConfig>,
    gate: Gate,
    /// Folders that no link has led to since the last walk began.
    real_folders: Arc<Mutex<FxHashSet<Address>>>,
    env: Environment,
    user: Arc<OnceLock<Id>>,
}

impl Store {
    /// Opens the store at `location`.
    pub fn open(location: &Location, env: Environment) -> Result<Self> {
        let cwd = env.cwd.canonicalize().at("enter", &env.cwd)?;
        let env = Environment { cwd, ..env };
        let (root, rule) = root::find(location, &env)?;
        tracing::debug!(root = %root.display(), ?rule, "opened the store");
        let here = env
            .cwd
            .strip_prefix(&root)
            .ok()
            .and_then(|path| Address::root().resolve(path.to_str()?).ok());
        let config = Arc::new(Config::load(&root.join(CONFIG_FILE))?);
        let user_config = Arc::new(UserConfig::load(&env.config_file)?);
        let gate = Gate::open(&root, &env.reporter)?;
        Ok(Self {
            gate,
            root,
            rule,
            here,
            config,
            user_config,
            env,
            user: Arc::default(),
            real_folders: Arc::default(),
        })
    }

    /// The same store and user, with the settings as they are now and events sent to `reporter`.
    pub(crate) fn reload(&self, reporter: Reporter) -> Result<Self> {
        Ok(Self {
            config: Arc::new(Config::load(&self.root.join(CONFIG_FILE))?),
            user_config: Arc::new(UserConfig::load(&self.env.config_file)?),
            gate: Gate::open(&self.root, &reporter)?,
            real_folders: Arc::default(),
            env: Environment { reporter, ..self.env.clone() },
            ..self.clone()
        })
    }

    /// The root folder, absolute and free of symbolic links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The branch that is being worked on: the store's own, or for the personal store that of the
    /// project that it serves.
    pub(crate) fn project_branch(&self) -> Option<String> {
        let is_personal = self.env.personal_root.canonicalize().is_ok_and(|root| root == self.root);
        let project = self.env.project_root.as_ref().unwrap_or(&self.env.cwd);
        crate::git::branch_at(if is_personal { project } else { &self.root })
    }

    #[doc(hidden)]
    pub fn root_rule(&self) -> RootRule {
        self.rule
    }

    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.config
    }

    #[doc(hidden)]
    pub fn user_config(&self) -> &UserConfig {
        &self.user_config
    }

    #[doc(hidden)]
    pub fn env(&self) -> &Environment {
        &self.env
    }

    #[doc(hidden)]
    pub fn reporter(&self) -> &Reporter {
        &self.env.reporter
    }

    /// Where `address` is on disk.
    pub fn path(&self, address: &Address) -> PathBuf {
        if address.is_root() { self.root.clone() } else { self.root.join(address.as_str()) }
    }

    /// The current user. It is worked out on first use, because that may run git.
    #[doc(hidden)]
    pub fn user(&self) -> &Id {
        self.user.get_or_init(|| {
            let named = self.env.user.clone().or_else(|| self.user_config.user.clone());
            named
                // Whoever ran the workspace alone is its user `default`.
                .or_else(|| (self.rule == RootRule::Openviking).then(Id::default))
                .or_else(|| {
                    Id::from_name(git::config(&self.root, "user.email")?.split('@').next()?)
                })
                .or_else(|| Id::from_name(self.env.login.as_deref()?))
                .unwrap_or_default()
        })
    }

    /// The user's language model, if there is one. A store cannot name one.
    #[doc(hidden)]
    pub fn language_model(&self) -> Result<Option<LanguageModel>> {
        LanguageModel::new(self.user_config.llm.overridden_by(&self.env.llm), self.env.offline)
    }

    /// The user's language model, for a command that was told to use it.
    #[doc(hidden)]
    pub fn required_language_model(&self) -> Result<LanguageModel> {
        self.language_model()?.ok_or_else(|| {
            let file = self.env.config_file.display();
            let hint = format!("set `command` or `url` under [llm] in {file}, or VIKING_LLM_URL");
            Error::new(Code::Config, "no language model is configured", hint)
        })
    }

    /// The user's embedding server, which takes the place of the model on this machine.
    #[doc(hidden)]
    pub fn hosted_embedder(&self) -> Result<Option<HostedEmbedder>> {
        let mut settings = self.user_config.embedding.clone();
        settings.api_key = self.env.embedding_key.clone().or(settings.api_key);
        HostedEmbedder::new(settings, self.env.offline)
    }

    /// The embedding model: the store's choice, else the user's, else the default.
    #[doc(hidden)]
    pub fn embedding_model(&self) -> Result<ModelSource> {
        if let Some(name) = &self.config.embedding.model {
            return config::model_in_store(name, self);
        }
        let folder = self.env.config_file.parent().unwrap_or(&self.env.cwd);
        self.user_config.embedding_model(folder, self.env.home.as_deref())
    }
}
