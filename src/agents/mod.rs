//! Connecting viking to the tools around it.

mod config_file;
pub mod git_hooks;
pub mod hook;
pub mod own_model;
pub mod setup;
