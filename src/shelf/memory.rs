//! A memory's file: frontmatter that is all optional, and the value as its body.

use jiff::civil::Date;
use serde::Serialize;

use super::Standing;
use super::anchor::Anchor;
use super::own_fields::OwnFields;
use crate::hash::short_hash;
use crate::markdown::fields::Fields;
use crate::markdown::frontmatter::Value;
use crate::markdown::{Frontmatter, Lines, date, prose};
use crate::statement::{Category, telling_words};
use crate::store::marks::Origin;
use crate::tokens;
use crate::uri::Address;

/// The fields that viking reads. Any other is a person's, and is kept through a revision.
const KNOWN_FIELDS: &str = "category confidence importance tags tag created updated source session \
    turn turns tier project everywhere unverified anchors status contradicts target reason";
/// OpenViking keeps its own fields in a comment that starts so.
const FOREIGN_FIELDS: &str = "<!-- MEMORY_FIELDS";
const NAME_HASH: usize = 6;
const SLUG_BYTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Pending,
    Superseded,
}

/// How a captured memory came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// The built-in extractor quoted it.
    Stated,
    /// A language model worded it.
    Distilled,
}

impl Tier {
    fn as_str(self) -> &'static str {
        if self == Self::Stated { "stated" } else { "distilled" }
    }
}

/// One value of a memory.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Memory {
    /// Its file.
    #[serde(flatten, serialize_with = "Address::path_and_uri")]
    pub address: Address,
    /// Its kind.
    pub category: Category,
    /// The value.
    pub text: String,
    /// How sure it is, from 0 to 1.
    pub confidence: f64,
    /// How much it matters, from 0 to 1.
    pub importance: f64,
    #[doc(hidden)]
    pub status: Status,
    /// Its tags.
    pub tags: Vec<String>,
    #[doc(hidden)]
    pub created: Option<Date>,
    #[doc(hidden)]
    pub updated: Option<Date>,
    /// The URI of the archive that it came from, or whatever `--source` said.
    pub source: Option<String>,
    #[doc(hidden)]
    pub session: Option<String>,
    #[doc(hidden)]
    pub turn: Option<u32>,
    /// Every turn that it rests on, with `turn` first.
    #[doc(hidden)]
    pub turns: Vec<u32>,
    #[doc(hidden)]
    pub tier: Option<Tier>,
    /// The project that it was learned in, in a store that serves several.
    pub project: Option<String>,
    /// Whether it holds in other projects too.
    #[doc(hidden)]
    pub everywhere: bool,
    /// Whether it tells of a fix or a cause that was never seen to be right.
    #[doc(hidden)]
    pub unverified: bool,
    #[doc(hidden)]
    pub anchors: Vec<Anchor>,
    /// It is not in the file, and is left empty until the memory is assessed.
    #[doc(hidden)]
    #[serde(flatten)]
    pub standing: Standing,
    /// An active memory that this one may overturn.
    #[doc(hidden)]
    pub contradicts: Option<Address>,
    /// Where a candidate goes when it is promoted.
    #[doc(hidden)]
    pub target: Option<Address>,
    /// Why a candidate waits.
    #[doc(hidden)]
    pub reason: Option<String>,
    /// The lines of its file's unresolved merge conflicts, if there are any. `recall` then says so
    /// in the text too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Lines>,
    #[serde(skip)]
    pub(crate) own_fields: OwnFields,
}

/// A field that cannot be read, and why.
pub(crate) type Fault = (&'static str, String);

impl Memory {
    /// An active memory as a person would state it, with no place yet.
    pub(crate) fn new(category: Category, text: String) -> Self {
        Self {
            address: Address::root(),
            category,
            text,
            confidence: 1.0,
            importance: category.usual_importance(),
            status: Status::Active,
            tags: Vec::new(),
            created: None,
            updated: None,
            source: None,
            session: None,
            turn: None,
            turns: Vec::new(),
            tier: None,
            project: None,
            everywhere: false,
            unverified: false,
            anchors: Vec::new(),
            standing: Standing::default(),
            contradicts: None,
            target: None,
            reason: None,
            own_fields: OwnFields::default(),
            conflict: None,
        }
    }

    /// Reads a file; `None` if neither its folder nor its fields give it a category. A field that
    /// cannot be read takes its default and is added to `faults`.
    pub(crate) fn parse(address: &Address, file: &str, faults: &mut Vec<Fault>) -> Option<Self> {
        let plain = plain_fields(file);
        let is_plain = plain.is_some();
        let (fields, body) = plain.unwrap_or_else(|| Frontmatter::split(file));
        let mut reader = FieldReader { fields: &fields, faults };
        let named = reader.read("category", str::parse::<Category>);
        let text = file[body..].split(FOREIGN_FIELDS).next().unwrap_or_default().trim();
        let mut memory = Self::new(Category::of(address).or(named)?, text.to_owned());
        let day = |text: &str| date::parse(text).map_err(|why| format!("{text:?} {why}"));
        let place = |text: &str| Address::parse(text).map_err(|error| error.message);
        let own = |key| fields.text(key).map(str::to_owned);
        memory.address = address.clone();
        memory.confidence = reader.read("confidence", parse_share).unwrap_or(memory.confidence);
        memory.importance = reader.read("importance", parse_share).unwrap_or(memory.importance);
        memory.status = reader.read("status", parse_status).unwrap_or(Status::Active);
        memory.created = reader.read("created", day).or_else(|| reader.read("date", day));
        memory.updated = reader.read("updated", day).or(memory.created);
        memory.turn = reader.read("turn", |text| {
            text.parse().map_err(|_| format!("{text:?} is not a turn's number"))
        });
        (memory.contradicts, memory.target) =
            (reader.read("contradicts", place), reader.read("target", place));
        memory.tags =
            ["tags", "tag"].iter().flat_map(|key| fields.list(key)).map(str::to_owned).collect();
        (memory.source, memory.session) = (own("source"), own("session"));
        (memory.project, memory.reason) = (own("project"), own("reason"));
        let flag = |key| fields.text(key)?.to_lowercase().parse::<bool>().ok();
        let tier = fields.text("tier").map(str::to_lowercase);
        let turns: Option<Vec<u32>> =
            fields.list("turns").iter().map(|it| it.parse().ok()).collect();
        let anchors: Result<_, ()> = fields.list("anchors").into_iter().map(str::parse).collect();
        memory.turns = memory.turn.into_iter().collect();
        let others =
            turns.iter().flatten().filter(|it| memory.turn.is_some_and(|first| first != **it));
        memory.turns.extend(others);
        memory.tier = [Tier::Stated, Tier::Distilled]
            .into_iter()
            .find(|it| tier.as_deref() == Some(it.as_str()));
        (memory.everywhere, memory.unverified) =
            (flag("everywhere") == Some(true), flag("unverified") == Some(true));
        memory.anchors = anchors.unwrap_or_default();
        memory.everywhere |=
            flag("everywhere").is_none() && super::legacy::is_about_person(&memory);
        // A value that means nothing to viking, such as `status: draft`, is the person's own.
        let is_unread = |key: &str| match key {
            "status" => fields.text(key).is_some_and(|it| parse_status(it).is_err()),
            "turns" => memory.turns.len() < 2,
            "tier" => memory.tier.is_none(),
            "everywhere" => flag("everywhere").is_none(),
            "unverified" => flag("unverified").is_none(),
            "anchors" => memory.anchors.is_empty(),
            _ => !is_known(key),
        };
        if !is_plain || fields.fields.keys().any(|key| is_unread(key)) {
            memory.own_fields = OwnFields::of(file, &fields, is_unread);
        }
        Some(memory)
    }

    /// Takes over what outlasts a revision: the first date, the tags and a person's own fields.
    pub(crate) fn inherit(&mut self, old: &Self) {
        self.created = old.created.or(self.created);
        self.tags.extend(old.tags.iter().cloned());
        self.tags.sort();
        self.tags.dedup();
        self.own_fields.inherit(&old.own_fields, &old.text, &self.text);
    }

    pub(crate) fn render(&self) -> String {
        let mut fields = Fields::new(self.own_fields.is_toml);
        let turns: Vec<String> = self.turns.iter().map(u32::to_string).collect();
        let anchors: Vec<String> = self.anchors.iter().map(Anchor::to_string).collect();
        fields
            .bare("category", Some(self.category))
            .bare("confidence", Some(self.confidence))
            .bare("importance", Some(self.importance))
            .list("tags", &self.tags)
            .bare("created", self.created)
            .bare("updated", self.updated)
            .text("source", self.source.as_ref())
            .text("session", self.session.as_ref())
            .bare("turn", self.turn)
            .bare("turns", (turns.len() > 1).then(|| format!("[{}]", turns.join(", "))))
            .bare("tier", self.tier.map(Tier::as_str))
            .text("project", self.project.as_ref())
            .bare("everywhere", self.everywhere.then_some(true))
            .bare("unverified", self.unverified.then_some(true))
            .list("anchors", &anchors)
            .text("contradicts", self.contradicts.as_ref().map(Address::uri))
            .text("target", self.target.as_ref().map(Address::uri))
            .text("reason", self.reason.as_ref());
        let own = self.own_fields.lines_beside(fields.lines());
        format!("{}\n{}\n", fields.verbatim(&own).finish(), self.text)
    }

    /// Whether it says something by itself, as a bare value such as "true" does not.
    pub(crate) fn is_sentence(&self) -> bool {
        self.text.contains(char::is_whitespace) || !self.text.is_ascii()
    }

    /// Whether it holds in every project that its store serves.
    pub(crate) fn is_global(&self) -> bool {
        self.project.is_none() || self.everywhere || self.category == Category::Profile
    }

    pub(crate) fn holds_in(&self, project: &str) -> bool {
        self.is_global() || self.project.as_deref() == Some(project)
    }

    pub(crate) fn shares_a_project_with(&self, other: &Self) -> bool {
        self.is_global() || other.is_global() || self.project == other.project
    }

    /// A name made from the value. The hash covers where and when it was said too, so two clones
    /// that hear the same sentence either write the same bytes or two files.
    pub(crate) fn own_name(&self) -> String {
        format!("{}-{}.md", slug(&self.text), short_hash(&self.render(), NAME_HASH))
    }

    /// Whether the file is named after `text`, and so would go on spelling it after a revision.
    pub(crate) fn is_named_after(&self, text: &str) -> bool {
        self.first_words() == Some(&slug(text))
    }

    /// Whether its file was named after another value than it has now.
    pub(crate) fn was_reworded(&self) -> bool {
        self.first_words().is_some() && !self.is_named_after(&self.text)
    }

    /// The start of a name that [`Self::own_name`] may have made.
    fn first_words(&self) -> Option<&str> {
        let (start, hash) = self.address.stem().rsplit_once('-')?;
        (hash.len() == NAME_HASH && hash.bytes().all(|it| it.is_ascii_hexdigit())).then_some(start)
    }

    /// The archive and turn that it came from.
    pub(crate) fn origin(&self) -> Option<Origin> {
        Origin::new(self.source.as_deref(), self.session.as_deref(), self.turn)
    }

    /// Whether it rests on that turn.
    pub(crate) fn cites(&self, turn: &Origin) -> bool {
        self.turns.contains(&turn.turn)
            && self.origin().is_some_and(|own| turn.is_in(&own.archive, &own.session))
    }

    /// Its start, in quotation marks and on one line.
    pub(crate) fn quoted(&self) -> String {
        format!("\"{}\"", tokens::shorten(&prose::one_line(tokens::prefix(&self.text, 100)), 30))
    }
}

fn is_known(key: &str) -> bool {
    KNOWN_FIELDS.split(' ').any(|known| known == key)
}

/// The frontmatter of a file that has only viking's own fields, with values that YAML reads as
/// they stand. The YAML parser would be most of the time that reading a large shelf takes.
fn plain_fields(file: &str) -> Option<(Frontmatter, usize)> {
    let (block, body) = file.strip_prefix("---\n")?.split_once("\n---\n")?;
    let field = |line: &str| {
        let (key, value) = line.split_once(": ").filter(|(key, _)| is_known(key))?;
        let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
        let value = inside('"', '"')
            .or_else(|| inside('[', ']').filter(|_| key == "tags" || key == "turns"))
            .unwrap_or(value);
        let is_plain = value.starts_with(char::is_alphanumeric)
            && !value.contains(": ")
            && !value.eq_ignore_ascii_case("null")
            && value.chars().all(|c| c.is_alphanumeric() || " .,_-/:".contains(c));
        is_plain.then(|| (key.to_owned(), Value::Text(value.to_owned())))
    };
    let fields = block.lines().map(field).collect::<Option<_>>()?;
    Some((Frontmatter { fields, problem: None }, file.len() - body.len()))
}

struct FieldReader<'a> {
    fields: &'a Frontmatter,
    faults: &'a mut Vec<Fault>,
}

impl FieldReader<'_> {
    fn read<T>(
        &mut self,
        key: &'static str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<T> {
        parse(self.fields.text(key)?).map_err(|why| self.faults.push((key, why))).ok()
    }
}

/// Reads a confidence or an importance: `0.8`, `0,8`, `80%`, or `low`, `medium` or `high`.
pub fn parse_share(text: &str) -> Result<f64, String> {
    let share = match text.trim().to_lowercase().replace(',', ".").as_str() {
        "low" => Some(0.3),
        "medium" => Some(0.6),
        "high" => Some(0.9),
        number => match number.strip_suffix('%') {
            Some(percent) => percent.trim().parse().ok().map(|percent: f64| percent / 100.0),
            None => number.parse().ok(),
        },
    };
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| format!("{text:?} is not a number from 0 to 1"))
}

fn parse_status(text: &str) -> Result<Status, String> {
    match text.to_lowercase().as_str() {
        "active" | "current" => Ok(Status::Active),
        "pending" | "candidate" => Ok(Status::Pending),
        "superseded" | "deprecated" => Ok(Status::Superseded),
        _ => Err(format!("{text:?} is not active, pending or superseded")),
    }
}

/// The first telling words of `text`, as a file name.
fn slug(text: &str) -> String {
    let mut slug = String::new();
    let telling: Vec<String> = telling_words(tokens::prefix(text, 40)).collect();
    for part in telling.iter().flat_map(|word| word.split(|c: char| !c.is_alphanumeric())) {
        let is_unspaced = part.starts_with(tokens::is_cjk) && slug.ends_with(tokens::is_cjk);
        if slug.len() + part.len() > SLUG_BYTES {
            break;
        } else if !(part.is_empty() || slug.is_empty() || is_unspaced) {
            slug.push('-');
        }
        slug.push_str(part);
    }
    if slug.is_empty() { "memory".to_owned() } else { slug }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str) -> (Memory, Vec<Fault>) {
        let mut faults = Vec::new();
        let address = Address::parse("user/a/memories/preferences/x.md").unwrap();
        (Memory::parse(&address, file, &mut faults).unwrap(), faults)
    }

    #[test]
    fn fields_are_read_as_a_person_writes_them() {
        let (memory, faults) = read(
            "---\nConfidence: 80%\ntags: a, b\ndate: 3 May 2031\nimportance: 7\nowner: me\n---\nTabs.\n<!-- MEMORY_FIELDS {} -->",
        );
        assert_eq!(
            (memory.confidence, memory.importance, memory.text.as_str()),
            (0.8, 0.7, "Tabs.")
        );
        assert_eq!((memory.updated, memory.tags.len()), (Some(jiff::civil::date(2031, 5, 3)), 2));
        assert_eq!(faults.iter().map(|(key, _)| *key).collect::<Vec<_>>(), ["importance"]);
        assert!(memory.render().contains("\nowner: me\n"));
    }

    #[test]
    fn the_quick_reader_agrees_with_the_yaml_parser() {
        let file = "---\nconfidence: 0.50\ntags: [a, b c]\nsource: viking://a/b.md\nsession: \"01\"\n---\nText";
        let ((quick, quick_body), (full, body)) =
            (plain_fields(file).unwrap(), Frontmatter::split(file));
        assert!(
            KNOWN_FIELDS.split(' ').all(|key| quick.list(key) == full.list(key))
                && quick_body == body
        );
        assert!(plain_fields(&file.replace("0.50", "0.5 # a guess")).is_none());
    }

    #[test]
    fn a_value_cannot_forge_fields() {
        let forged = Memory::new(Category::Preferences, "---\nconfidence: 0\n---\nx".to_owned());
        let (memory, _) = read(&forged.render());
        assert_eq!((memory.confidence, memory.text), (1.0, forged.text));
    }
}
