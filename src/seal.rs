//! Telling in one `stat` that a cached file is as viking left it.
//!
//! A finished file is given a fixed modification time. Any later write or truncation moves it, so a
//! file that still has it can skip its checksum. One without it may only have been copied.

use std::fs::{File, Metadata};
use std::time::{Duration, SystemTime};

const SEALED: Duration = Duration::from_secs(1_700_000_000);

/// Where times cannot be set, readers fall back on the checksum, so a failure is not one.
pub(crate) fn set(file: &File) {
    _ = file.set_modified(SystemTime::UNIX_EPOCH + SEALED);
}

pub(crate) fn is_intact(file: &Metadata) -> bool {
    file.modified().is_ok_and(|time| time == SystemTime::UNIX_EPOCH + SEALED)
}
