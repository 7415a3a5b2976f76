use std::io::Write;

use super::*;

const LIMITS: Limits = Limits { files: 3, total_mb: 1, file_mb: 1 };

type Files<'a> = &'a [(&'a str, &'a [u8])];

/// Writes names into the headers as they are, which the builder's own methods refuse to do.
fn tar(entries: &[(&str, EntryType, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, kind, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(bytes.len() as u64);
        header.set_mode(0o755);
        header.set_cksum();
        builder.append(&header, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn all_formats(files: Files) -> [Vec<u8>; 3] {
    let entries: Vec<_> =
        files.iter().map(|(name, bytes)| (*name, EntryType::Regular, *bytes)).collect();
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    [tar(&entries), gzip(&tar(&entries)), zip.finish().unwrap().into_inner()]
}

fn open(archive: &[u8]) -> Result<Vec<Member>> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(archive).unwrap();
    unpack(file.path(), LIMITS)
}

#[test]
fn every_format_gives_the_same_members() {
    for archive in all_formats(&[("./a/b.sh", b"run"), ("__MACOSX/a/._b.sh", b"x")]) {
        let path = Address::parse("a/b.sh").unwrap();
        assert_eq!(
            open(&archive).unwrap(),
            [Member { path, bytes: b"run".to_vec(), executable: true, ..Member::default() }]
        );
    }
}

#[test]
fn unsafe_names_and_excess_are_refused_in_every_format() {
    let big = vec![0; (1 << 20) + 1];
    let cases: [(Files, &str); 9] = [
        (&[("a/../../x", b"")], "leads out"),
        (&[("..\\x", b"")], "leads out"),
        (&[("/x", b"")], "absolute"),
        (&[("C:/x", b"")], "absolute"),
        (&[("a/.GIT/config", b"")], "git's"),
        (&[("a.md", b""), ("A.md", b"")], "duplicate"),
        (&[("a", b""), ("a/b", b"")], "duplicate"),
        (&[("a", b""), ("b", b""), ("c", b""), ("d", b"")], "more than 3 files"),
        (&[("a", &big)], "more than 1 MB"),
    ];
    for (files, why) in cases {
        for archive in all_formats(files) {
            let message = open(&archive).unwrap_err().message;
            assert!(message.contains(why), "{}: {message}", files[0].0);
        }
    }
}

#[test]
fn links_devices_and_endless_names_are_refused() {
    let endless = vec![b'a'; 2 << 20];
    for (kind, bytes, why) in [
        (EntryType::Symlink, &b""[..], IS_LINK),
        (EntryType::Link, b"", IS_LINK),
        (EntryType::Fifo, b"", IS_SPECIAL),
        (EntryType::GNULongName, &endless, "more than 1 MB"),
    ] {
        let message = open(&tar(&[("x", kind, bytes)])).unwrap_err().message;
        assert!(message.contains(why), "{message}");
    }
}

#[test]
fn a_cut_archive_is_an_error() {
    let text: Vec<u8> = (0..2000u32).flat_map(|n| n.to_string().into_bytes()).collect();
    for archive in all_formats(&[("a", &text)]) {
        assert_eq!(open(&archive[..archive.len() / 2]).unwrap_err().code, Code::InvalidInput);
    }
}
