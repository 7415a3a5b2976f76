//! Derives a folder's layers from its index note and its children's abstracts.
//!
//! A child's line depends on that child alone, so two branches that add different notes produce
//! lines whose union is the right text.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::sidecar::{self, Generated, Need, Sidecar};
use super::{Card, Layer, Layers, OVERVIEW_TOKENS, Source, Summary, digest, limit};
use crate::markdown::{Frontmatter, prose};
use crate::store::files::OVERVIEW_FILE;
use crate::store::layout::{Area, SKILL_FILE};
use crate::store::{CONFIG_FILE, Node};
use crate::tokens;
use crate::uri::Address;

/// What generated text may take of each layer, leaving room for the markers.
const ABSTRACT_ROOM: usize = 85;
pub(super) const OVERVIEW_ROOM: usize = OVERVIEW_TOKENS - 60;
/// More children than this cannot each have a useful line, so they are not all read.
const MOST_LISTED: usize = 250;
/// How many children an abstract considers; about a third of them fit.
const ABSTRACT_SAMPLE: usize = 40;

/// How much a child's line says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    Brief,
}

/// A folder's children, as its layers see them.
pub(super) struct Contents {
    /// The note that speaks for the folder.
    pub index: Option<Node>,
    pub children: Vec<Node>,
}

impl Layers<'_> {
    pub(super) fn folder_card(&self, folder: &Address) -> Card {
        let contents = self.contents(folder);
        let index_title = contents.index.as_ref().and_then(|index| self.own_title(index));
        let name = if folder.is_root() { "." } else { folder.name() };
        let summary = self
            .serve(folder, Layer::Abstract, || self.generate(folder, &contents, Layer::Abstract));
        Card { title: index_title.unwrap_or_else(|| name.to_owned()), summary, tokens: None }
    }

    pub(super) fn folder_overview(&self, folder: &Address) -> Summary {
        self.serve(folder, Layer::Overview, || {
            self.generate(folder, &self.contents(folder), Layer::Overview)
        })
    }

    fn serve(
        &self,
        folder: &Address,
        layer: Layer,
        generate: impl FnOnce() -> Generated,
    ) -> Summary {
        let sidecar =
            Sidecar::read(self.store, &sidecar::address(&Node::dir(folder.clone()), layer))
                .unwrap_or_default();
        let written = sidecar.written();
        // An abstract has room for one voice, and a person's comes first.
        if !written.is_empty() && (layer == Layer::Abstract || !sidecar.has_region()) {
            return Summary::new(&written, Source::Stored, limit(layer));
        }
        let by_model = self.model_text(&sidecar, &Node::dir(folder.clone()));
        if let Some(text) = by_model.as_ref().filter(|_| layer == Layer::Abstract) {
            return Summary::new(text, Source::Stored, limit(layer));
        }
        let written = [written, by_model.unwrap_or_default()].join("\n\n").trim().to_owned();
        if let Some(text) = self.of_skill(folder, layer).filter(|_| written.is_empty()) {
            return Summary::new(&text, Source::Stored, limit(layer));
        }
        let generated = generate();
        let (lines, source) = match sidecar.current(&generated) {
            Some(lines) => (lines, Source::Stored),
            None => (generated.lines(), Source::Fallback),
        };
        let text = match layer {
            Layer::Abstract => lines.join("\n").replace(".\n", ". ").replace('\n', "; "),
            _ => format!(
                "{written}\n\n{}",
                lines
                    .join("\n")
                    .replace(",\n\n", "\n\n")
                    .replace(",\n", ", ")
                    .trim_end_matches(',')
            ),
        };
        Summary::new(&text, source, limit(layer))
    }

    /// A skill's abstract is its description, and its overview is its `SKILL.md`.
    fn of_skill(&self, folder: &Address, layer: Layer) -> Option<String> {
        let file = Node::file(folder.join(SKILL_FILE));
        let text = self.store.read_text(&file.address).ok()?;
        let description = prose::one_line(Frontmatter::split(&text).0.text("description")?);
        self.store.is_visible(&file).then_some(if layer == Layer::Abstract {
            description
        } else {
            text
        })
    }

    pub(super) fn contents(&self, folder: &Address) -> Contents {
        let mut children = self.store.children(folder);
        children.retain(|child| {
            child.address.as_str() != CONFIG_FILE
                && (!child.is_dir || self.store.holds_files(&child.address))
        });
        self.keep_quotable(&mut children, folder.join(OVERVIEW_FILE));
        let named = |stem: &str| {
            let is_it = |child: &&Node| {
                !child.is_dir
                    && child.address.is_markdown()
                    && child.address.stem().eq_ignore_ascii_case(stem)
            };
            children.iter().find(is_it).cloned()
        };
        Contents {
            index: ["SKILL", "README", "index", "_index", folder.name()]
                .into_iter()
                .find_map(named),
            children,
        }
    }

    pub(super) fn generate(
        &self,
        folder: &Address,
        contents: &Contents,
        layer: Layer,
    ) -> Generated {
        let mut text = Generated::default();
        let about = purpose(folder).map(str::to_owned).or_else(|| self.introduction(contents));
        if layer == Layer::Abstract {
            match about {
                Some(about) if Area::of(folder).is_some() => text.push(Need::Required, &about),
                Some(about) => self.introduce(&about, contents, &mut text),
                None => {
                    self.name_children(contents.children.iter().collect(), ABSTRACT_ROOM, &mut text)
                }
            }
            return text;
        }
        if let Some(about) = about {
            text.push(Need::Required, &about);
            text.push(Need::Required, "");
        }
        let room = OVERVIEW_ROOM - size(text.lines());
        let listing = [Detail::Full, Detail::Brief]
            .into_iter()
            .filter(|_| contents.children.len() <= MOST_LISTED)
            .find_map(|detail| {
                let lines: Vec<String> = contents
                    .children
                    .par_iter()
                    .map(|child| self.line(child, contents, detail))
                    .collect();
                (size(&lines) <= room).then_some(lines)
            });
        match listing {
            Some(lines) => lines.iter().for_each(|line| text.push(Need::Required, line)),
            None => digest::write(self, contents, &mut text),
        }
        text
    }

    /// What the index note says of the folder.
    fn introduction(&self, contents: &Contents) -> Option<String> {
        let index = contents.index.as_ref()?;
        let card = self.card(index);
        let is_skill = index.address.stem().eq_ignore_ascii_case("SKILL");
        let title = self.own_title(index).filter(|_| !is_skill);
        let text = prose::one_line(&card.summary.text);
        // An index note with only a title says less than the children do.
        (!text.is_empty() && text != card.title).then(|| titled(title.as_deref(), &text))
    }

    /// A note's title, unless it only repeats the file's name.
    pub(super) fn own_title(&self, note: &Node) -> Option<String> {
        let title = self.card(note).title.clone();
        [note.address.stem(), note.address.name()]
            .iter()
            .all(|name| !prose::same_name(name, &title))
            .then_some(title)
    }

    /// The overview's line on one child.
    pub(super) fn line(&self, child: &Node, contents: &Contents, detail: Detail) -> String {
        let card = self.card(child);
        let title = (!child.is_dir).then(|| self.own_title(child)).flatten();
        let about = match (detail, child.is_dir) {
            _ if contents.index.as_ref() == Some(child) => String::new(),
            (Detail::Full, true) => {
                tokens::shorten(&prose::one_line(&card.summary.text), 70).into_owned()
            }
            (Detail::Brief, true) => {
                tokens::shorten(&prose::one_line(&card.summary.text), 25).into_owned()
            }
            (Detail::Full, false) => {
                titled(title.as_deref(), &prose::opening(&card.summary.text, 15, 35))
            }
            (Detail::Brief, false) => prose::opening(
                title.as_ref().unwrap_or(&card.summary.text),
                0,
                if title.is_some() { 24 } else { 14 },
            ),
        };
        let slash = if child.is_dir { "/" } else { "" };
        format!(
            "- {}{slash}{}{about}",
            child.address.name(),
            if about.is_empty() { "" } else { ": " }
        )
    }

    /// The abstract of a folder with an introduction. A derived one often says what the folder is
    /// and not what is in it, so its first sentence is followed by the subfolders.
    fn introduce(&self, about: &str, contents: &Contents, text: &mut Generated) {
        let folders: Vec<&Node> = contents.children.iter().filter(|child| child.is_dir).collect();
        let is_written = contents
            .index
            .as_ref()
            .is_some_and(|index| self.card(index).summary.source == Source::Stored);
        if folders.is_empty() || is_written {
            return text.push(Need::Required, &tokens::shorten(about, ABSTRACT_ROOM));
        }
        text.push(Need::Required, &prose::opening(about, 12, ABSTRACT_ROOM - 15));
        self.name_children(folders, ABSTRACT_ROOM.saturating_sub(size(text.lines())), text);
    }

    /// A few words on each of `children`, or on a sample of them.
    fn name_children(&self, children: Vec<&Node>, mut room: usize, text: &mut Generated) {
        if let [only] = children[..]
            && only.is_dir
        {
            let about = prose::one_line(&self.card(only).summary.text);
            return text.push(
                Need::Required,
                &tokens::shorten(&format!("{}/: {about}", only.address.name()), room),
            );
        }
        let everything = children.len() <= ABSTRACT_SAMPLE;
        if !everything {
            let families = digest::families(&children)
                .into_iter()
                .take(12)
                .map(|(prefix, _)| ((), format!("{prefix}*")));
            fit(families.collect(), room / 3, false)
                .iter()
                .for_each(|(_, need, family)| text.push(*need, family));
            room = ABSTRACT_ROOM.saturating_sub(size(text.lines()));
        }
        let mut candidates = sample(children.into_iter(), ABSTRACT_SAMPLE);
        // Subfolders say most about a folder, and pictures least.
        candidates.sort_by_key(|child| (!child.is_dir, !child.address.is_markdown()));
        let items = candidates.par_iter().map(|child| (*child, self.few_words(child))).collect();
        let mut items = fit(items, room, everything);
        items.sort_by_key(|(child, ..)| *child);
        let mut seen = std::collections::HashSet::new();
        items
            .iter()
            .filter(|(_, _, item)| seen.insert(item))
            .for_each(|(_, need, item)| text.push(*need, item));
    }

    fn few_words(&self, child: &Node) -> String {
        if child.is_dir {
            return format!("{}/", child.address.name());
        }
        let card = self.card(child);
        let title = tokens::shorten(&card.title, 16);
        let is_telling = title.split_whitespace().count() > 1
            && title.chars().filter(|c| c.is_alphabetic()).count() > 8;
        match prose::opening(&card.summary.text, 0, 12) {
            // A memory is named after its own words.
            about if Area::of(&child.address).is_some() && !about.is_empty() => {
                about.trim_end_matches('.').to_owned()
            }
            about if is_telling || about.is_empty() || about == title => title.into_owned(),
            about => format!("{title} ({})", about.trim_end_matches(['.', '。'])),
        }
    }
}

/// The fixed meaning of a folder that viking manages. Its contents change with every conversation,
/// and its line in the parent's sidecar must not.
fn purpose(folder: &Address) -> Option<&'static str> {
    let name = folder.name();
    Some(match Area::of(folder)? {
        Area::Sessions { .. } if name == "sessions" => "Archived conversations, by month.",
        Area::UserMemories { category: None, .. } => {
            "What is remembered about this person: profile, preferences, entities and events."
        }
        Area::AgentMemories { category: None, .. } => {
            "What agents have learned: cases, patterns, tools, skills, experiences and trajectories."
        }
        _ => return None,
    })
}

/// `text`, led by the title unless it says the title already.
fn titled(title: Option<&str>, text: &str) -> String {
    match title.map(|title| title.trim_end_matches([' ', '.'])) {
        Some(title) if text.is_empty() => title.to_owned(),
        Some(title) if !text.to_lowercase().contains(&title.to_lowercase()) => {
            format!("{title} — {text}")
        }
        _ => text.to_owned(),
    }
}

/// Up to `count` of `nodes`, chosen by a hash of the name: spread over the folder, the same in
/// every clone, and seldom changed by one more note.
pub(super) fn sample<'a>(nodes: impl Iterator<Item = &'a Node>, count: usize) -> Vec<&'a Node> {
    let mut nodes: Vec<&Node> = nodes.collect();
    nodes.sort_by_cached_key(|node| (!node.is_dir, xxh3_64(node.address.name().as_bytes())));
    nodes.truncate(count);
    nodes
}

/// Marks the first lines that fit in `room` as chosen and the rest as spare. If they all fit and
/// they are `everything` there is, they are a listing, and each is required.
pub(super) fn fit<K>(
    lines: Vec<(K, String)>,
    room: usize,
    everything: bool,
) -> Vec<(K, Need, String)> {
    let complete = everything && size(lines.iter().map(|(_, line)| line)) <= room;
    let mut used = 0;
    let mark = |(key, line): (K, String)| {
        used += tokens::quarters(&line) + 2;
        let need = if used > room * 4 { Need::Spare } else { Need::Chosen };
        (key, if complete { Need::Required } else { need }, line)
    };
    lines.into_iter().map(mark).collect()
}

/// The tokens that `lines` take, with what joins them.
pub(super) fn size(lines: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    lines.into_iter().map(|line| tokens::quarters(line.as_ref()) + 2).sum::<usize>().div_ceil(4)
}
