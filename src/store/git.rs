//! Running git.

use std::path::Path;
use std::process::{Command, Stdio};

/// The value of a setting as git sees it from `folder`; `None` if it is unset or git is missing.
pub fn config(folder: &Path, key: &str) -> Option<String> {
    let output = Command::new("git")
        // A clone can hold a folder laid out as a bare repository, with settings of its own.
        .args(["-c", "safe.bareRepository=explicit", "config", "--get", key])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let value = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    (output.status.success() && !value.is_empty()).then_some(value)
}
