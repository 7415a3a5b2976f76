//! What must hold of the parsers on any input, and two ways of trying inputs.
//!
//! The unit tests use the seeded mutations of `mutate`. The coverage-guided fuzzer in `tests/fuzz`
//! builds the library with `--cfg fuzzing`, and calls [`parsers`].

mod containers;
#[cfg(test)]
mod mutate;
mod text;

#[cfg(test)]
pub use self::mutate::check;

/// Gives `bytes` to the parsers for its kind, and panics if one does or breaks an invariant. The
/// first bytes decide the kind, so that any real file will do as a seed.
pub fn parsers(bytes: &[u8]) {
    match bytes {
        [b'%', b'P', b'D', b'F', ..] => containers::pdf(bytes),
        [b'%', b'O', b'B', b'J', b'\n', objects @ ..] => containers::pdf_objects(objects),
        [0x1f, 0x8b, ..] | [b'P', b'K', ..] => containers::archive(bytes),
        [b'%', b'T', b'A', b'R', b'\n', members @ ..] => containers::tar_members(members),
        [b'<', ..] => containers::html(bytes),
        [b'{' | b'[', b'{' | b'"' | b'\n', ..] => text::records(bytes),
        [b'?', line @ ..] => text::line(&crate::markdown::decode(line)),
        [b'%', b'S', b'A', b'Y', b'\n', said @ ..] => {
            text::statement(&crate::markdown::decode(said))
        }
        [b'%', b'C', b'F', b'G', b'\n', toml @ ..] => {
            text::settings(&crate::markdown::decode(toml))
        }
        [b'%', b'.', a @ b'a'..=b'z', b @ b'a'..=b'z', b'\n', code @ ..] => {
            text::layers_are_derived(&format!("code.{}{}", *a as char, *b as char), code)
        }
        _ => text::note(bytes),
    }
}

#[test]
fn every_seed_passes() {
    let seeds = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/seeds");
    let files: Vec<_> = std::fs::read_dir(seeds).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(files.len() >= 10);
    for file in files {
        parsers(&std::fs::read(file).unwrap());
    }
}
