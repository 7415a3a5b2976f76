//! A file's text, tied to its bytes so that an edit changes nothing else.
//!
//! Unlike [`super::decode`], this keeps every character in its place. Line ends, a byte order mark,
//! UTF-16 and bytes that are not UTF-8 all survive [`RawText::splice`].

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// Stands for a byte that is not UTF-8. It is one byte long, so offsets stay true.
const STRAY: char = '\u{1A}';

/// Text to put in place of a span of [`RawText::text`].
pub type Splice = (Range<usize>, String);

#[derive(Debug)]
pub struct RawText {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    text: String,
    bom: usize,
    newline: &'static str,
}

impl RawText {
    pub fn new(bytes: Vec<u8>) -> Self {
        let (encoding, bom) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        let body = &bytes[bom..];
        let mut text = match encoding.decode_without_bom_handling(body) {
            (_, true) if encoding == UTF_8 => {
                let mut text = String::with_capacity(body.len());
                for chunk in body.utf8_chunks() {
                    text.push_str(chunk.valid());
                    text.extend(chunk.invalid().iter().map(|_| STRAY));
                }
                text
            }
            (text, _) => text.into_owned(),
        };
        let newline = if super::ends_lines_with_cr(text.as_bytes()) {
            text = text
                .split("\r\n")
                .map(|run| run.replace('\r', "\n"))
                .collect::<Vec<_>>()
                .join("\r\n");
            "\r"
        } else if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
            "\r\n"
        } else {
            "\n"
        };
        Self { bytes, encoding, text, bom, newline }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file's bytes with `splices` made. Of two that overlap, only the first is made.
    pub fn splice(&self, mut splices: Vec<Splice>) -> Vec<u8> {
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        let mut bytes = self.bytes[..self.bom].to_vec();
        let (mut in_text, mut in_bytes) = (0, self.bom);
        for (span, text) in splices {
            if span.start < in_text {
                continue;
            }
            // A torn last character of UTF-16 is shorter than what it decodes to.
            let advance = |from: usize, over: Range<usize>| {
                (from + self.width(&self.text[over])).min(self.bytes.len())
            };
            let start = advance(in_bytes, in_text..span.start);
            bytes.extend(&self.bytes[in_bytes..start]);
            bytes.extend(self.encode(&text));
            (in_text, in_bytes) = (span.end, advance(start, span));
        }
        bytes.extend(&self.bytes[in_bytes..]);
        bytes
    }

    /// The splice that adds `lines` at `at` on lines of their own, in the file's line ending.
    pub fn insertion(&self, at: usize, lines: &str) -> Splice {
        let unfinished = at > 0 && !self.text[..at].ends_with('\n');
        let lines = format!("{}{lines}", if unfinished { "\n" } else { "" });
        (at..at, lines.replace("\r\n", "\n").replace('\n', self.newline))
    }

    /// The bytes that add `input` at the end, on a new line. Input in an encoding such as Latin-1
    /// keeps its bytes, and gives `None` if the file is plainly in another.
    pub fn addition(&self, input: &[u8]) -> Option<Vec<u8>> {
        let lines = |text: &str| self.insertion(self.text.len(), text).1;
        if Encoding::for_bom(input).is_some() || str::from_utf8(input).is_ok() {
            return Some(self.encode(&lines(&super::decode(input))));
        }
        let is_unicode =
            self.bom > 0 || (!self.bytes.is_ascii() && str::from_utf8(&self.bytes).is_ok());
        // One character for each byte, and back.
        let text: String = input.iter().copied().map(char::from).collect();
        (!is_unicode).then(|| lines(&text).chars().map(|c| c as u8).collect())
    }

    fn width(&self, text: &str) -> usize {
        if self.encoding == UTF_8 { text.len() } else { 2 * text.encode_utf16().count() }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_8 {
            return text.into();
        }
        let order = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        text.encode_utf16().flat_map(order).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_splice_keeps_every_other_byte() {
        let forms: [fn(&str) -> Vec<u8>; 4] = [
            |text| format!("\u{feff}{text}").into(),
            |text| [b"caf\xe9\xff ", text.as_bytes(), b"\xe8"].concat(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for form in forms {
            let raw = RawText::new(form("🦊 old\r\né old\n"));
            let spans = raw.text().match_indices("old").map(|(at, _)| (at..at + 3, "né".into()));
            assert_eq!(raw.splice(spans.collect()), form("🦊 né\r\né né\n"));
        }
    }
}
