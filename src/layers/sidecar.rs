//! The sidecar format: generated lines between two markers, and a person's text around them.
//!
//! git merges sidecars with `merge=union`, which keeps the lines of both sides in any order and may
//! repeat some, markers included. So generated text is compared as a set of lines.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Layer;
use crate::markdown::{self, Frontmatter};
use crate::store::files::{ABSTRACT_FILE, OVERVIEW_FILE, companion, line_ending};
use crate::store::{Node, Store};
use crate::uri::Address;

/// The line above generated text.
pub const BEGIN: &str = "<!-- viking:begin -->";
/// The line below it.
pub const END: &str = "<!-- viking:end -->";

/// What a language model wrote stands between these; the first goes on with a hash and `-->`.
const MODEL_BEGIN: &str = "<!-- viking:model ";
const MODEL_END: &str = "<!-- viking:model-end -->";

/// Where the sidecar of a file or folder is, whether or not it exists.
pub fn address(node: &Node, layer: Layer) -> Address {
    let ending = if layer == Layer::Abstract { ABSTRACT_FILE } else { OVERVIEW_FILE };
    if node.is_dir { node.address.join(ending) } else { companion(&node.address, ending) }
}

/// The bytes of a sidecar's text that viking or a model wrote, markers included.
pub(crate) fn generated_in(text: &str) -> Vec<Range<usize>> {
    let span = |(begin, end): (&str, &str)| {
        let start = text.find(begin)?;
        Some(start..start + text[start..].rfind(end)? + end.len())
    };
    [(BEGIN, END), (MODEL_BEGIN, MODEL_END)].into_iter().filter_map(span).collect()
}

/// What a person or another tool wrote in the sidecar with these bytes.
pub(crate) fn written_in(bytes: &[u8]) -> String {
    Sidecar::parse(bytes).written()
}

/// Whether the first sidecar has all that a person or a model wrote in the second.
pub(crate) fn covers(first: &[u8], second: &[u8]) -> bool {
    let (first, second) = (Sidecar::parse(first), Sidecar::parse(second));
    [String::new(), first.written()].contains(&second.written())
        && second.by_model.iter().all(|summary| first.by_model.contains(summary))
}

/// The sidecar with `text` in place of what a person wrote in it, and its generated region kept.
/// `None` if `text` has a marker of its own.
pub(crate) fn with_written(bytes: &[u8], text: &str) -> Option<Vec<u8>> {
    if text.lines().any(|line| {
        [BEGIN, END, MODEL_BEGIN, MODEL_END].iter().any(|marker| line.trim().starts_with(marker))
    }) {
        return None;
    }
    let old = Sidecar::parse(bytes);
    let before =
        text.lines().flat_map(|line| [line, line_ending(bytes)]).collect::<String>().into();
    Some(Sidecar { before, after: Vec::new(), ..old }.bytes())
}

/// How much a generated line matters to whether a sidecar is current.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Required,
    /// Part of a sample. A sidecar may lack a few, so that one new note does not rewrite it.
    Chosen,
    /// True, but outside the sample. It is not written, and it is accepted where it stands.
    Spare,
}

/// The text that viking would generate now.
#[derive(Debug, Default)]
pub(super) struct Generated(pub Vec<(Need, String)>);

impl Generated {
    pub fn push(&mut self, need: Need, line: &str) {
        // A note's text must not pass for a marker, open a comment or start another line.
        self.0.push((
            need,
            line.replace("<!--", "&lt;!--").replace(char::is_control, " ").trim().to_owned(),
        ));
    }

    pub fn lines(&self) -> Vec<&str> {
        self.0
            .iter()
            .filter(|(need, _)| *need != Need::Spare)
            .map(|(_, line)| line.as_str())
            .collect()
    }

    /// The lines to serve if `stored` is current, in their proper order; `None` if it is not.
    fn reconcile(&self, stored: &[String]) -> Option<Vec<&str>> {
        let stored: HashSet<&str> =
            stored.iter().map(String::as_str).filter(|line| !line.is_empty()).collect();
        let mut variants: HashMap<&str, usize> = HashMap::new();
        stored
            .iter()
            .filter_map(|line| child_of(line))
            .for_each(|child| *variants.entry(child).or_default() += 1);
        // Only a union leaves two lines for one child. If that child is a folder that both sides
        // added to, neither line can be the right one.
        let repeated =
            |line: &str| child_of(line).is_some_and(|child| variants.get(child) > Some(&1));
        let is_folder = |line: &str| child_of(line).is_some_and(|child| child.ends_with('/'));
        let present = |line: &str| {
            line.is_empty() || stored.contains(line) || (repeated(line) && is_folder(line))
        };

        let known: HashSet<&str> = self.0.iter().map(|(_, line)| line.as_str()).collect();
        let children: HashSet<&str> = known.iter().filter_map(|line| child_of(line)).collect();
        let is_true = |line: &&str| {
            known.contains(line)
                || (repeated(line) && child_of(line).is_some_and(|child| children.contains(child)))
        };
        let with = |wanted: Need| {
            self.0.iter().filter(move |(need, _)| *need == wanted).map(|(_, line)| line.as_str())
        };
        let current = stored.iter().all(is_true)
            && with(Need::Required).all(present)
            && with(Need::Chosen).filter(|line| !present(line)).count() * 3
                <= with(Need::Chosen).count();
        current.then(|| {
            self.0.iter().map(|(_, line)| line.as_str()).filter(|line| present(line)).collect()
        })
    }
}

/// The name in a line such as `- name.md: what it is`.
fn child_of(line: &str) -> Option<&str> {
    line.strip_prefix("- ").map(|rest| rest.split_once(": ").map_or(rest, |(name, _)| name))
}

/// A sidecar file as it is on disk.
#[derive(Debug, Default)]
pub(super) struct Sidecar {
    /// What stands before the first marker and after it, byte for byte.
    before: Vec<u8>,
    after: Vec<u8>,
    /// The generated lines, if there are markers.
    region: Option<Vec<String>>,
    /// What a model wrote, by the hash of what it read. A union may leave several.
    by_model: Vec<(String, Vec<String>)>,
    crlf: bool,
}

impl Sidecar {
    /// `None` if there is no such regular file.
    pub fn read(store: &Store, address: &Address) -> Option<Self> {
        store.read_bytes(address).ok().map(|bytes| Self::parse(&bytes))
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let mut sidecar = Self { crlf: line_ending(bytes) == "\r\n", ..Self::default() };
        let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let is = |line: &[u8], marker: &str| {
            line.trim_ascii().strip_prefix("\u{feff}".as_bytes()).unwrap_or(line.trim_ascii())
                == marker.as_bytes()
        };
        // A region that is never closed may run into a person's text, so it counts as theirs.
        let last_end = lines.iter().rposition(|line| is(line, END)).unwrap_or(0);
        let mut inside = false;
        let last_model_end = lines.iter().rposition(|line| is(line, MODEL_END)).unwrap_or(0);
        let mut in_model = false;
        for (at, line) in lines.into_iter().enumerate() {
            if at <= last_model_end && last_model_end > 0 {
                let text = one_line(line);
                if let Some(hash) = text.strip_prefix(MODEL_BEGIN) {
                    sidecar
                        .by_model
                        .push((hash.trim_end_matches([' ', '-', '>']).to_owned(), Vec::new()));
                    in_model = true;
                    continue;
                } else if text == MODEL_END {
                    in_model = false;
                    continue;
                } else if let Some((_, block)) = sidecar.by_model.last_mut().filter(|_| in_model) {
                    block.push(text);
                    continue;
                }
            }
            match &mut sidecar.region {
                region if is(line, BEGIN) && at < last_end => {
                    region.get_or_insert_default();
                    inside = true;
                }
                Some(_) if is(line, END) => inside = false,
                Some(region) if inside => {
                    region.push(String::from_utf8_lossy(line).trim().to_owned())
                }
                Some(_) => sidecar.after.extend(line),
                None => sidecar.before.extend(line),
            }
        }
        sidecar
    }

    /// What a person or another tool wrote, without frontmatter and placeholders.
    pub fn written(&self) -> String {
        let before = markdown::decode(&self.before);
        let text = format!(
            "{}\n\n{}",
            before[Frontmatter::split(&before).1..].trim(),
            markdown::decode(&self.after).trim()
        );
        if is_placeholder(text.trim()) { String::new() } else { text.trim().to_owned() }
    }

    /// Whether viking may write this file: it has a region, or nothing that anyone would miss.
    pub fn is_ours(&self) -> bool {
        self.region.is_some() || self.written().is_empty()
    }

    pub fn has_region(&self) -> bool {
        self.region.is_some()
    }

    /// The region's lines in their proper order, if it is current.
    pub fn current<'a>(&self, generated: &'a Generated) -> Option<Vec<&'a str>> {
        generated.reconcile(self.region.as_ref()?)
    }

    /// The file with `lines` as its region, and every other byte as it was.
    pub fn with_region(&self, lines: &[&str]) -> Vec<u8> {
        let newline = if self.crlf { "\r\n" } else { "\n" };
        let region = [BEGIN]
            .iter()
            .chain(lines)
            .chain(&[END])
            .flat_map(|line| [line, newline])
            .collect::<String>();
        let before: &[u8] = if self.has_region() { &self.before } else { &[] };
        self.and_model_text([before, region.as_bytes(), &self.after].concat())
    }

    pub fn has_model_text(&self) -> bool {
        !self.by_model.is_empty()
    }

    /// What a model wrote about the text with this hash.
    pub fn model_text(&self, hash: &str) -> Option<String> {
        self.by_model.iter().find(|(own, _)| own == hash).map(|(_, lines)| lines.join("\n"))
    }

    pub fn without_model_text(self) -> Self {
        Self { by_model: Vec::new(), ..self }
    }

    /// With `text` in place of what a model wrote before. It cannot pass for a marker.
    pub fn with_model_text(self, hash: &str, text: &str) -> Self {
        let text = markdown::conversation::printable(text).replace("<!--", "&lt;!--");
        Self {
            by_model: vec![(hash.to_owned(), text.lines().map(str::to_owned).collect())],
            ..self
        }
    }

    /// The whole file.
    pub fn bytes(&self) -> Vec<u8> {
        match &self.region {
            Some(lines) => self.with_region(&lines.iter().map(String::as_str).collect::<Vec<_>>()),
            None => self.and_model_text(self.before.clone()),
        }
    }

    fn and_model_text(&self, mut file: Vec<u8>) -> Vec<u8> {
        let newline = if self.crlf { "\r\n" } else { "\n" };
        // Below a marker that was never closed, a block's end would claim a person's text.
        let lines = file.split_inclusive(|&byte| byte == b'\n');
        let closed = lines.take_while(|line| !one_line(line).starts_with(MODEL_BEGIN));
        let rest = file.split_off(closed.map(<[u8]>::len).sum());
        for (hash, lines) in &self.by_model {
            if file.last().is_some_and(|&last| last != b'\n') {
                file.extend(newline.bytes());
            }
            let block =
                [format!("{MODEL_BEGIN}{hash} -->"), lines.join(newline), MODEL_END.to_owned()];
            file.extend(block.iter().flat_map(|part| part.bytes().chain(newline.bytes())));
        }
        [file, rest].concat()
    }
}

fn one_line(line: &[u8]) -> String {
    markdown::decode(line.trim_ascii_end()).replace('\n', " ")
}

/// OpenViking writes a bracketed remark, sometimes under a heading, where it has no summary.
fn is_placeholder(text: &str) -> bool {
    let remark = text.trim_end().strip_suffix(']').and_then(|text| text.rsplit_once('['));
    remark.is_some_and(|(above, remark)| {
        (remark.ends_with("is not generated") || remark.ends_with("is not ready"))
            && above.lines().all(|line| line.trim().is_empty() || line.starts_with('#'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn required(lines: &[&str]) -> Generated {
        Generated(lines.iter().map(|line| (Need::Required, line.to_string())).collect())
    }

    fn stored(lines: &[&str]) -> Sidecar {
        Sidecar::parse(&Sidecar::default().with_region(lines))
    }

    #[test]
    fn a_union_is_forgiven_and_a_stale_line_is_not() {
        let now = required(&["- a.md: A", "- b.md: B", "- sub/: X; Y"]);
        let merged =
            ["- b.md: B", BEGIN, "- a.md: old", "- a.md: A", "- b.md: B", "- sub/: X", "- sub/: Y"];
        assert_eq!(stored(&merged).current(&now), Some(now.lines()));
        for stale in [
            &["- a.md: old", "- b.md: B", "- sub/: X; Y"][..],
            &["- a.md: A", "- sub/: X; Y"],
            &["- a.md: A", "- b.md: B", "- sub/: X"],
            &["- a.md: A", "- b.md: B", "- gone.md: G", "- sub/: X; Y"],
        ] {
            assert_eq!(stored(stale).current(&now), None, "{stale:?}");
        }
    }

    #[test]
    fn bytes_around_the_region_survive() {
        let file = |line: &str| {
            [b"caf\xe9\r\n".as_slice(), format!("{BEGIN}\r\n{line}\r\n{END}\r\nmine").as_bytes()]
                .concat()
        };
        assert_eq!(Sidecar::parse(&file("old")).with_region(&["new"]), file("new"));
    }

    #[test]
    fn only_regions_and_placeholders_may_be_replaced() {
        assert!(Sidecar::parse(b"# docs\n\n[Directory overview is not generated]").is_ours());
        assert!(!Sidecar::parse(b"Our guides.").is_ours());
        assert!(!Sidecar::parse(format!("{BEGIN}\nnever closed").as_bytes()).is_ours());
    }

    #[test]
    fn any_sidecar_takes_a_new_region_and_keeps_what_a_person_wrote() {
        let region = format!("{BEGIN}\n- a.md: A\n{END}\n");
        let by_model = format!("{MODEL_BEGIN}ab12 -->\nSummary.\n{MODEL_END}\n");
        let samples = [
            format!("Above.\n{region}Below.\n"),
            format!("{region}{by_model}Mine."),
            format!("{END}\n{BEGIN}"),
            format!("{region}{by_model}{MODEL_BEGIN}x\nMine.\n"),
        ];
        crate::fuzz::check(&samples.each_ref().map(String::as_str), |text| {
            assert!(generated_in(text).into_iter().all(|span| text.get(span).is_some()));
            let old = Sidecar::parse(text.as_bytes());
            if old.is_ours() {
                let new = Sidecar::parse(&old.with_region(&["- b.md: B"]));
                assert_eq!(new.current(&required(&["- b.md: B"])), Some(vec!["- b.md: B"]));
                let words =
                    |sidecar: &Sidecar| sidecar.written().split_whitespace().collect::<String>();
                assert_eq!(words(&new), words(&old));
            }
        });
    }
}
