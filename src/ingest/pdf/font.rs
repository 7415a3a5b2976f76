//! What the codes in a PDF string stand for: their text and their widths.

use hayro_cmap::{BfString, CMap, CMapName, CidFamily, WritingMode, load_embedded};
use lopdf::Object;
use pdfboss_encoding as tables;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::file::{Budget, Dict};
use crate::error::Result;

/// Widths are stored in thousandths of the font's size.
const UNIT: f32 = 0.001;
/// What a font is charged for the tables that are built for it, and for a built-in CJK table.
const FONT_CHARGE: usize = 16 << 10;
const CJK_TABLE_CHARGE: usize = 1 << 20;

/// One code of a string.
#[derive(Clone, Default)]
pub struct Character {
    /// Empty if the font does not say.
    pub text: String,
    /// How far it moves the pen, as a share of the font's size.
    pub width: f32,
}

/// The look of a font, as far as it shows a document's structure.
#[derive(Clone, Copy, Default)]
pub struct Face {
    pub bold: bool,
    pub monospace: bool,
}

pub struct Font {
    pub face: Face,
    pub vertical: bool,
    /// The height of its letters as a share of the size that is asked for; 1 except in Type 3 fonts.
    pub scale: f32,
    codes: Codes,
}

enum Codes {
    OneByte(Vec<Character>),
    Composite(Box<Composite>),
}

/// A font whose codes select numbered characters (CIDs).
struct Composite {
    to_cid: CMap,
    to_text: Option<CMap>,
    /// For a font in one of Adobe's CJK collections, which need not carry its own map to text.
    cid_to_text: Option<CMap>,
    /// The first and last CID of a range and their width, sorted.
    widths: Vec<(u32, u32, f32)>,
    default_width: f32,
    known: FxHashMap<(u32, usize), Character>,
}

impl Font {
    pub fn load(font: Dict, budget: &mut Budget) -> Result<Self> {
        budget.spend_bytes(FONT_CHARGE)?;
        let to_text = embedded_cmap(font, "ToUnicode", budget)?;
        match font.array("DescendantFonts").first().and_then(|inner| font.child(inner)) {
            Some(inner) => Self::composite(font, inner, to_text, budget),
            None => Self::simple(font, to_text, budget),
        }
    }

    /// The first character of `bytes`, which is not empty, and how many bytes it takes.
    pub fn next(&mut self, bytes: &[u8]) -> (&Character, usize) {
        match &mut self.codes {
            Codes::OneByte(characters) => (&characters[usize::from(bytes[0])], 1),
            Codes::Composite(composite) => composite.next(bytes),
        }
    }

    fn simple(font: Dict, to_text: Option<CMap>, budget: &mut Budget) -> Result<Self> {
        let base = font.name("BaseFont").unwrap_or_default();
        let names = glyph_names(font, budget)?;
        let is_drawn = font.name("Subtype") == Some("Type3");
        let unit = font.numbers("FontMatrix").next().filter(|_| is_drawn).unwrap_or(UNIT);
        let widths: Vec<f32> = font.numbers("Widths").take(256).collect();
        let first = font.number("FirstChar").unwrap_or(0.0) as usize;
        let missing = font.dict("FontDescriptor").and_then(|about| about.number("MissingWidth"));
        let character = |code: u8| {
            let name = names[usize::from(code)].as_deref();
            let text = (to_text.as_ref().and_then(|map| look_up(map, code.into())))
                .or_else(|| tables::glyph_to_text(name?))
                .or_else(|| {
                    tables::zapf_dingbats(code)
                        .filter(|_| base.contains("Dingbats"))
                        .map(String::from)
                })
                // Bitmap fonts number their glyphs, and keep ASCII's order.
                .or_else(|| tex_ligature(code).filter(|_| is_drawn).map(String::from))
                // The standard makes a bullet of this unused code, and some producers rely on it.
                .or_else(|| (code == 0x7F).then(|| "•".to_owned()))
                .or_else(|| tables::win_ansi(code).map(String::from));
            let width = if widths.is_empty() {
                name.and_then(|name| tables::standard_14_width(base, name)).unwrap_or(500.0)
            } else {
                let listed = usize::from(code).checked_sub(first).and_then(|at| widths.get(at));
                listed.copied().or(missing).unwrap_or(0.0)
            };
            Character { text: clean(&text.unwrap_or_default()), width: width * unit }
        };
        let characters: Vec<Character> = (0..=u8::MAX).map(character).collect();
        let letters =
            characters.iter().filter(|c| c.text.starts_with(|c: char| c.is_ascii_alphabetic()));
        let letters: Vec<f32> = letters.map(|c| c.width).filter(|&width| width > 0.0).collect();
        let mut face = face(font);
        face.monospace |= !widths.is_empty() && are_equal(&letters);
        // A Type 3 font has its own units. An average letter is about half as wide as it is high.
        let average = letters.iter().sum::<f32>() / letters.len() as f32;
        let scale = if is_drawn && average > 0.0 && !(0.3..0.9).contains(&average) {
            average * 1.9
        } else {
            1.0
        };
        Ok(Self { face, vertical: false, scale, codes: Codes::OneByte(characters) })
    }

    fn composite(
        font: Dict,
        inner: Dict,
        to_text: Option<CMap>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let encoding = font.name("Encoding").unwrap_or_default();
        let to_cid = match encoding {
            "" => embedded_cmap(font, "Encoding", budget)?,
            "Identity-H" | "Identity-V" => None,
            name => built_in_cmap(CMapName::from_bytes(name.as_bytes()), budget)?,
        };
        let to_cid = to_cid.unwrap_or_else(CMap::identity_h);
        let ordering = inner.dict("CIDSystemInfo").and_then(|info| info.text("Ordering"));
        let family =
            CidFamily::from_registry_ordering(b"Adobe", ordering.unwrap_or_default().as_bytes());
        let cid_to_text = match family.ucs2_cmap() {
            Some(name) if to_text.is_none() => built_in_cmap(name, budget)?,
            _ => None,
        };
        let vertical = encoding.ends_with('V')
            || to_cid.metadata().writing_mode == Some(WritingMode::Vertical);
        let (widths, default_width) = if vertical {
            (Vec::new(), 1000.0)
        } else {
            (cid_widths(inner, budget)?, inner.number("DW").unwrap_or(1000.0))
        };
        let mut face = face(inner);
        // CJK fonts have Latin letters of exactly half width, in prose too.
        let listed: Vec<f32> =
            widths.iter().map(|range| range.2).filter(|&width| width > 0.0).collect();
        face.monospace |= are_equal(&listed) && (510.0..700.0).contains(&listed[0]);
        let known = FxHashMap::default();
        let composite = Composite { to_cid, to_text, cid_to_text, widths, default_width, known };
        Ok(Self { face, vertical, scale: 1.0, codes: Codes::Composite(Box::new(composite)) })
    }
}

impl Composite {
    fn next(&mut self, bytes: &[u8]) -> (&Character, usize) {
        let code_of = |length: usize| {
            bytes[..length].iter().fold(0, |code, &byte| code << 8 | u32::from(byte))
        };
        let (length, cid) = (1..=bytes.len().min(4))
            .find_map(|length| Some((length, self.cid(code_of(length), length as u8)?)))
            .unwrap_or((bytes.len().min(2), 0));
        let code = code_of(length);
        let character = self.known.entry((code, length)).or_insert_with(|| {
            let text = (self.to_text.as_ref().and_then(|map| look_up(map, code)))
                .or_else(|| look_up(self.cid_to_text.as_ref()?, cid));
            let range = self.widths[..self.widths.partition_point(|range| range.0 <= cid)].last();
            let width =
                range.filter(|range| cid <= range.1).map_or(self.default_width, |range| range.2);
            Character { text: clean(&text.unwrap_or_default()), width: width * UNIT }
        });
        (character, length)
    }

    fn cid(&self, code: u32, length: u8) -> Option<u32> {
        self.to_cid.lookup_cid_code(code, length)
    }
}

/// Whether these are the widths of a monospace font. Fewer than six can agree by chance.
fn are_equal(widths: &[f32]) -> bool {
    widths.len() >= 6 && widths.iter().all(|width| (width / widths[0] - 1.0).abs() < 0.01)
}

/// The name says more than the flags, which many producers leave out or set on all CJK fonts.
fn face(font: Dict) -> Face {
    let name = font.name("BaseFont").unwrap_or_default();
    let name = name.split_once('+').map_or(name, |(_subset, name)| name).to_lowercase();
    let has = |parts: &str| parts.split(' ').any(|part| name.contains(part));
    let weight = font.dict("FontDescriptor").and_then(|about| about.number("FontWeight"));
    Face {
        bold: has("bold black heavy demi -medi cmbx cmb10 sfbx cmssbx") || weight >= Some(600.0),
        monospace: has(
            "mono courier consol menlo monaco typewriter nimbusmon cmtt cmsltt sftt txtt",
        ) && !has("monotype"),
    }
}

/// The name of the glyph for each of the 256 codes of a simple font.
fn glyph_names(font: Dict, budget: &mut Budget) -> Result<Vec<Option<String>>> {
    let encoding = font.dict("Encoding");
    let named = font.name("Encoding").or_else(|| encoding?.name("BaseEncoding"));
    let program = font.dict("FontDescriptor").and_then(|about| about.stream("FontFile"));
    let built_in = match program.filter(|_| named.is_none()) {
        Some(program) => budget.unpack(program)?.and_then(|it| tables::type1_builtin_encoding(&it)),
        None => None,
    };
    let base = font.name("BaseFont").unwrap_or_default();
    let table = match named {
        Some("WinAnsiEncoding") => tables::win_ansi_glyph_name,
        Some("MacRomanEncoding") => tables::mac_roman_glyph_name,
        _ if base.ends_with("Symbol") => tables::symbol_glyph_name,
        _ if base.contains("Dingbats") => tables::zapf_dingbats_glyph_name,
        _ if font.name("Subtype") == Some("TrueType") => tables::win_ansi_glyph_name,
        _ => tables::standard_encoding_name,
    };
    let mut names = match built_in {
        Some(names) => names.to_vec(),
        None => (0..=u8::MAX).map(|code| table(code).map(String::from)).collect(),
    };
    let mut code = 0;
    for item in encoding.map_or(&[][..], |encoding| encoding.array("Differences")).iter().take(512)
    {
        match font.follow(item) {
            Object::Integer(next) => code = usize::try_from(*next).unwrap_or(names.len()),
            Object::Name(name) if code < names.len() => {
                names[code] = Some(String::from_utf8_lossy(name).into_owned());
                code += 1;
            }
            _ => {}
        }
    }
    Ok(names)
}

/// What TeX's two text encodings put below the printable characters.
fn tex_ligature(code: u8) -> Option<&'static str> {
    match code {
        11..=15 => Some(["ff", "fi", "fl", "ffi", "ffl"][usize::from(code - 11)]),
        27..=31 => Some(["ff", "fi", "fl", "ffi", "ffl"][usize::from(code - 27)]),
        16 => Some("“"),
        17 => Some("”"),
        21 => Some("–"),
        22 => Some("—"),
        136 => Some("•"),
        _ => None,
    }
}

/// Reads `W`, which mixes `FIRST [WIDTH…]` with `FIRST LAST WIDTH`.
fn cid_widths(font: Dict, budget: &mut Budget) -> Result<Vec<(u32, u32, f32)>> {
    let mut ranges = Vec::new();
    let mut items = font.array("W").iter().map(|item| font.follow(item));
    let number = |item: &Object| item.as_float().unwrap_or(0.0);
    while let (Some(first), Some(second)) = (items.next(), items.next()) {
        let first = number(first) as u32;
        if let Object::Array(widths) = second {
            let cids = first..=u32::from(u16::MAX);
            ranges.extend(
                cids.zip(widths).map(|(cid, width)| (cid, cid, number(font.follow(width)))),
            );
        } else {
            ranges.push((first, number(second) as u32, items.next().map_or(0.0, number)));
        }
        if ranges.len() > usize::from(u16::MAX) {
            break;
        }
    }
    budget.spend_bytes(size_of_val(ranges.as_slice()))?;
    ranges.sort_by_key(|range| range.0);
    Ok(ranges)
}

fn embedded_cmap(font: Dict, key: &str, budget: &mut Budget) -> Result<Option<CMap>> {
    let Some(stream) = font.stream(key) else { return Ok(None) };
    Ok(budget.unpack(stream)?.and_then(|data| CMap::parse(&data, load_embedded)))
}

fn built_in_cmap(name: CMapName, budget: &mut Budget) -> Result<Option<CMap>> {
    budget.spend_bytes(CJK_TABLE_CHARGE)?;
    Ok(load_embedded(name).and_then(|data| CMap::parse(data, load_embedded)))
}

fn look_up(map: &CMap, code: u32) -> Option<String> {
    match map.lookup_bf_string(code)? {
        BfString::Char('\0' | '\u{FFFD}' | '\u{FFFF}') => None,
        BfString::Char(c) => Some(c.into()),
        BfString::String(text) => Some(text),
    }
}

/// The text that a reader would type: ligatures and other presentation forms are spelled out.
pub fn clean(text: &str) -> String {
    let mut out = String::new();
    // No glyph stands for more than a few words.
    for c in text.chars().take(64) {
        match c {
            // Ligatures, and the radicals that share their glyphs with common Han characters.
            '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{2F00}'..='\u{2FD5}' => {
                out.extend(c.nfkc())
            }
            // Manual pages set the dashes of options as minus signs.
            '\u{AD}' | '\u{2010}' | '\u{2011}' | '\u{2212}' => out.push('-'),
            // Word's bullets, from the Symbol and Wingdings fonts.
            '\u{F0B7}' | '\u{F0A7}' | '\u{F0D8}' => out.push('•'),
            _ if c.is_whitespace() => out.push(' '),
            _ if c.is_control() => {}
            _ => out.push(c),
        }
    }
    out
}
