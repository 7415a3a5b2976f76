//! The project that a conversation belongs to, and the two stores that serve it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::warn;
use crate::error::Result;
use crate::store::layout::Id;
use crate::store::{Environment, Location, Store, is_too_wide};
use crate::uri::Address;

/// What another process needs to open the stores as the hook did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub root: PathBuf,
    user: Option<Id>,
    agent: Option<Id>,
    offline: bool,
}

/// Each is absent if it cannot be opened or has nothing to give, and the other still serves.
pub struct Stores {
    pub project: Option<Store>,
    pub personal: Option<Store>,
}

impl Place {
    pub fn new(root: PathBuf, env: &Environment) -> Self {
        Self { root, user: env.user.clone(), agent: env.agent.clone(), offline: env.offline }
    }

    /// It reads no settings, so a capture can be written down while they are broken.
    pub fn find(location: &Location, env: &Environment) -> Result<Self> {
        Ok(Self::new(location.root(env)?, env))
    }

    pub fn open(&self, is_personal: bool, env: &Environment) -> Result<Store> {
        let mut env = env.clone();
        (env.user, env.agent) = (self.user.clone(), self.agent.clone());
        env.offline |= self.offline;
        if is_personal {
            env.project_root = Some(self.root.clone());
            return Store::open(&Location::Personal, env);
        }
        // A root that nobody named must stay unnamed, or a home folder would be indexed.
        if is_too_wide(&self.root, &env) {
            env.cwd = self.root.clone();
            return Store::open(&Location::Nearest, env);
        }
        Store::open(&Location::At(self.root.clone()), env)
    }

    pub fn stores(&self, env: &Environment) -> Stores {
        let project = warn(env, self.open(false, env));
        let is_other = env.personal_root.canonicalize().is_ok_and(|root| root != self.root);
        Stores {
            project: project.filter(|store| store.require_deliberate_root().is_ok()),
            personal: is_other
                .then(|| warn(env, self.open(true, env)))
                .flatten()
                .filter(|store| store.holds_notes(&Address::root())),
        }
    }
}
