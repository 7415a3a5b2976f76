//! What a store needs to know about the process and the person running it.

use std::path::PathBuf;

use super::layout::Id;
use crate::error::Result;
use crate::model::Hub;
use crate::model::llm::LlmSettings;
use crate::report::{Event, Reporter};

/// The surroundings of a store. The library reads none of viking's variables but through this.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// The folder that relative paths start from.
    pub cwd: PathBuf,
    #[doc(hidden)]
    pub home: Option<PathBuf>,
    /// The user's own configuration, which need not exist.
    #[doc(hidden)]
    pub config_file: PathBuf,
    #[doc(hidden)]
    pub personal_root: PathBuf,
    /// The root of the project's store, if it is not the one nearest to `cwd`.
    pub(crate) project_root: Option<PathBuf>,
    /// The user, when named by a flag or variable.
    #[doc(hidden)]
    pub user: Option<Id>,
    #[doc(hidden)]
    pub agent: Option<Id>,
    #[doc(hidden)]
    pub login: Option<String>,
    #[doc(hidden)]
    pub hub: Hub,
    #[doc(hidden)]
    pub embedding_key: Option<String>,
    #[doc(hidden)]
    pub llm: LlmSettings,
    /// Whether every use of the network is forbidden, and not only the hub.
    #[doc(hidden)]
    pub offline: bool,
    #[doc(hidden)]
    pub reporter: Reporter,
}

impl Environment {
    /// Builds the surroundings from a current folder and a look-up of environment variables, such
    /// as `|name| std::env::var(name).ok()`.
    pub fn new(cwd: PathBuf, var: impl Fn(&str) -> Option<String>) -> Self {
        let var = |name: &str| var(name).filter(|value| !value.is_empty());
        let folder = |name: &str| var(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let home = folder("HOME").or_else(|| folder("USERPROFILE"));
        // With no home, these paths must not fall inside the current folder, which may be a clone.
        let base = home.clone().unwrap_or_else(|| PathBuf::from("/nonexistent"));
        let place = |xdg: &str, windows: &str, usual: &str| {
            let chosen = folder(xdg).or_else(|| folder(windows).filter(|_| cfg!(windows)));
            chosen.unwrap_or_else(|| base.join(usual)).join("viking")
        };
        Self {
            config_file: place("XDG_CONFIG_HOME", "APPDATA", ".config").join("config.toml"),
            personal_root: place("XDG_DATA_HOME", "APPDATA", ".local/share").join("personal"),
            login: ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(var),
            hub: Hub::from_vars(var, &base),
            llm: LlmSettings::from_vars(var),
            offline: false,
            embedding_key: var("VIKING_EMBEDDING_API_KEY"),
            project_root: None,
            user: None,
            agent: None,
            reporter: Reporter::default(),
            home,
            cwd,
        }
    }

    /// Names the user whose memories and conversations are read and written. Otherwise that is the
    /// one in their config, git's `user.email` or their login.
    pub fn with_user(self, name: &str) -> Result<Self> {
        Ok(Self { user: Some(name.parse()?), ..self })
    }

    /// Has `sink` told of what is left out or worked around, such as a file that cannot be read.
    pub fn on_warning(self, sink: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let reporter = Reporter::new(move |event| {
            if let Event::Warning(text) = event {
                sink(&text);
            }
        });
        Self { reporter, ..self }
    }
}
