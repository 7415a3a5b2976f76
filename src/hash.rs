//! The hash that stored formats use. The cache's own hashes are faster ones that may change.

use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// The SHA-256 of `bytes`, as 64 hex digits.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// The same, of a stream that need not fit in memory.
pub fn sha256_of(stream: impl Read) -> io::Result<String> {
    let (mut stream, mut hasher) = (BufReader::with_capacity(64 << 10, stream), Sha256::new());
    while let bytes @ [_, ..] = stream.fill_buf()? {
        hasher.update(bytes);
        let count = bytes.len();
        stream.consume(count);
    }
    Ok(hex(&hasher.finalize()))
}

/// The first `digits` hex digits of the SHA-256 of a text in NFC.
pub fn short_hash(text: &str, digits: usize) -> String {
    sha256(text.nfc().collect::<String>())[..digits].to_owned()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
