//! The invariants of the converters and of archives.
//!
//! A mutation nearly always breaks a PDF's offsets or a tar header's checksum, and is then refused
//! before it reaches this project's code. So both are also built here from a plainer form.

use std::io::Write;

use memchr::memmem;

use crate::archive::unpack::{self, Limits};
use crate::ingest::{html, pdf};
use crate::store::is_reserved;

pub fn html(bytes: &[u8]) {
    let base = "https://example.org/a/b".parse().ok();
    _ = html::to_markdown(bytes, None, base.as_ref());
}

pub fn pdf(bytes: &[u8]) {
    if let Ok(converted) = pdf::to_markdown(bytes) {
        assert!(converted.markdown.contains("<!-- page 1 -->"));
    }
}

pub fn pdf_objects(objects: &[u8]) {
    pdf(&build_pdf(objects));
}

/// A PDF of the objects that `%%` lines part. The first is the catalog, and the second the
/// information. A stream follows its dictionary after a `%` line.
fn build_pdf(objects: &[u8]) -> Vec<u8> {
    let (mut file, mut table) = (b"%PDF-1.5\n".to_vec(), String::from("0000000000 65535 f \n"));
    let objects = parts(objects);
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend(format!("{number} 0 obj\n").bytes());
        match memmem::find(object, b">>\n%\n") {
            Some(end) => {
                let stream = &object[end + 5..];
                let length = format!("/Length {}>>\nstream\n", stream.len());
                file.extend([&object[..end], length.as_bytes(), stream, b"\nendstream"].concat());
            }
            None => file.extend(*object),
        }
        file.extend(b"\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R/Info 2 0 R>>\nstartxref\n{start}");
    file.extend(format!("xref\n0 {size}\n{table}{trailer}\n%%EOF\n").bytes());
    file
}

pub fn archive(bytes: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let limits = Limits { files: 16, total_mb: 1, file_mb: 1 };
    for member in unpack::unpack(file.path(), limits).unwrap_or_default() {
        let is_safe = |part: &str| !["", ".", ".."].contains(&part) && !is_reserved(part);
        assert!(member.path.as_str().split(['/', '\\']).all(is_safe));
    }
    _ = crate::archive::inspect(file.path());
}

pub fn tar_members(members: &[u8]) {
    archive(&build_tar(members));
}

/// A tar file of the members that `%%` lines part. The first line of each is its type and name.
fn build_tar(members: &[u8]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for member in parts(members) {
        let mut lines = member.splitn(2, |&byte| byte == b'\n');
        let (Some([kind, name @ ..]), content) = (lines.next(), lines.next()) else { continue };
        let (mut header, content) = (tar::Header::new_gnu(), content.unwrap_or_default());
        header.as_old_mut().name.iter_mut().zip(name).for_each(|(to, from)| *to = *from);
        header.as_old_mut().linkflag = [*kind];
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn parts(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = memmem::find(bytes, b"\n%%\n") {
        parts.push(&bytes[..end]);
        bytes = &bytes[end + 4..];
    }
    parts.push(bytes);
    parts
}

#[test]
fn the_plain_forms_reach_the_parsers() {
    let objects = include_bytes!("../../tests/fuzz/seeds/pdf-objects");
    let converted = pdf::to_markdown(&build_pdf(&objects[5..])).unwrap();
    assert!(converted.markdown.contains("The gauge is read at dawn"), "{}", converted.markdown);
    let export: &[u8] = include_bytes!("../../tests/fuzz/seeds/export-members");
    for members in [export, include_bytes!("../../tests/fuzz/seeds/ovpack-members")] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&build_tar(&members[5..])).unwrap();
        crate::archive::inspect(file.path()).unwrap();
    }
}
