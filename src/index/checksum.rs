//! Finding damage to an LMDB file before it is mapped.
//!
//! LMDB trusts its pages, so a garbled one is a segmentation fault or a wrong answer. After each
//! commit the file's hash is kept beside it and the file is sealed; one whose seal is broken is
//! hashed again. While a writer is at work, or if it died, no hash is kept, and LMDB's own
//! transactions vouch for the file.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::seal;

const NAME: &str = "checksum";

/// Holds both files open, so that it never writes to a folder that has taken their place.
pub struct Checksum {
    data: File,
    kept: File,
}

impl Checksum {
    pub fn open(data: &Path) -> io::Result<Self> {
        let kept = data.with_file_name(NAME);
        Ok(Self {
            data: File::options().read(true).write(true).open(data)?,
            kept: File::options().create(true).truncate(false).write(true).open(kept)?,
        })
    }

    /// The caller holds LMDB's write lock, and is about to change the file.
    pub fn withdraw(&self) -> io::Result<()> {
        self.kept.set_len(0)
    }

    /// The caller holds LMDB's write lock.
    pub fn renew(&self) -> io::Result<()> {
        let (hash, mut kept) = (hash(&self.data)?, &self.kept);
        kept.rewind().and_then(|()| kept.write_all(&hash))?;
        seal::set(&self.data);
        Ok(())
    }
}

/// Whether the file differs from what its last writer left.
pub fn is_damaged(data: &Path) -> bool {
    if fs::metadata(data).is_ok_and(|file| seal::is_intact(&file)) {
        return false;
    }
    let kept = || fs::read(data.with_file_name(NAME)).unwrap_or_default();
    let expected = kept();
    if expected.is_empty() {
        return false;
    }
    match File::open(data) {
        Ok(file) if hash(&file).is_ok_and(|found| expected == found) => {
            seal::set(&file);
            false
        }
        // A writer may have begun meanwhile.
        _ => kept() == expected,
    }
}

fn hash(mut file: &File) -> io::Result<[u8; 8]> {
    file.rewind()?;
    let (mut reader, mut hasher) = (BufReader::with_capacity(128 << 10, file), Xxh3::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.update(bytes);
        let count = bytes.len();
        reader.consume(count);
    }
    Ok(hasher.digest().to_le_bytes())
}
