//! Runs a page's drawing instructions, keeping only where each glyph lands.

use std::rc::Rc;

use lopdf::content::Content;
use lopdf::{Document, Object, ObjectId, Stream};
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::file::{Budget, Dict, corrupt};
use super::font::{self, Font};
use super::lines::{Direction, Glyph, Line, Typesetter};
use super::needs_ocr;
use crate::error::Result;

/// How deep forms may nest, and how many ancestors a page may inherit from. Real files use a few.
const DEPTH: usize = 32;
/// How many graphics states may be saved. The standard asks readers for 28.
const SAVED_STATES: usize = 1024;

/// An affine map in PDF's order: `[a b c d e f]`.
#[derive(Clone, Copy)]
struct Matrix([f32; 6]);

impl Matrix {
    const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    fn from_numbers(numbers: impl Iterator<Item = f32>) -> Self {
        numbers.take(6).collect::<Vec<_>>().try_into().map_or(Self::IDENTITY, Self)
    }

    /// This map followed by `outer`.
    fn then(self, outer: Self) -> Self {
        let (Self([a, b, c, d, e, f]), Self([p, q, r, s, t, u])) = (self, outer);
        Self([
            a * p + b * r,
            a * q + b * s,
            c * p + d * r,
            c * q + d * s,
            e * p + f * r + t,
            e * q + f * s + u,
        ])
    }

    fn moved(self, x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).then(self)
    }
}

/// The part of the graphics state that places text.
#[derive(Clone, Copy)]
struct State {
    to_page: Matrix,
    /// An index into [`Reader::fonts`].
    font: Option<usize>,
    size: f32,
    character_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
}

impl State {
    const START: Self = Self {
        to_page: Matrix::IDENTITY,
        font: None,
        size: 1.0,
        character_spacing: 0.0,
        word_spacing: 0.0,
        stretch: 1.0,
        leading: 0.0,
        rise: 0.0,
    };
}

/// Reads the pages of one document, which share fonts, forms and a budget.
pub struct Reader<'a> {
    document: &'a Document,
    budget: Budget,
    fonts: Vec<Font>,
    font_indexes: FxHashMap<usize, usize>,
    forms: FxHashMap<usize, Rc<[u8]>>,
    open_forms: Vec<usize>,
    typesetter: Typesetter,
    /// What the glyphs being drawn stand for, where the file says. The first of them takes it all.
    replacement: Option<String>,
    readable_glyphs: usize,
    unreadable_glyphs: usize,
    has_damage: bool,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            budget: Budget::new(),
            fonts: Vec::new(),
            font_indexes: FxHashMap::default(),
            forms: FxHashMap::default(),
            open_forms: Vec::new(),
            typesetter: Typesetter::default(),
            replacement: None,
            readable_glyphs: 0,
            unreadable_glyphs: 0,
            has_damage: false,
        }
    }

    /// The lines of a page, in the order they are drawn.
    pub fn page(&mut self, id: ObjectId) -> Result<Vec<Line>> {
        let document = self.document;
        let page = document.get_object(id).ok().and_then(|page| Dict::of(document, page));
        let mut ancestors = std::iter::successors(page, |node| node.dict("Parent")).take(DEPTH);
        let resources = ancestors.find_map(|node| node.dict("Resources"));
        self.has_damage |= page.is_none();
        let mut content = Vec::new();
        for part in document.get_page_contents(id) {
            match document.get_object(part).and_then(Object::as_stream) {
                Ok(stream) => content.extend(self.unpack(stream)?),
                Err(_) => self.has_damage = true,
            }
            content.push(b'\n');
            Budget::check_stream(content.len())?;
        }
        self.replacement = None;
        self.run(&content, resources, State::START)?;
        Ok(self.typesetter.finish())
    }

    /// Says why, if the pages gave no text or mostly glyphs whose meaning is unknown.
    pub fn check_text_was_found(&self) -> Result<()> {
        match self.readable_glyphs {
            0 if self.has_damage => Err(corrupt("its pages cannot be read")),
            readable if readable < self.unreadable_glyphs => {
                Err(needs_ocr("the PDF's fonts do not say which characters they draw"))
            }
            0 => Err(needs_ocr("the PDF has no text layer: it is scanned, or holds only pictures")),
            _ => Ok(()),
        }
    }

    fn unpack(&mut self, stream: &Stream) -> Result<Vec<u8>> {
        let content = self.budget.unpack(stream)?.unwrap_or_default();
        // An empty stream packs into a dozen bytes at most.
        self.has_damage |= content.is_empty() && stream.content.len() > 16;
        Ok(content)
    }

    fn run(&mut self, content: &[u8], resources: Option<Dict<'a>>, mut state: State) -> Result<()> {
        let mut saved = Vec::new();
        let (mut pen, mut line_start) = (Matrix::IDENTITY, Matrix::IDENTITY);
        for operation in Content::decode_iter(content) {
            let Ok(operation) = operation else {
                self.has_damage = true;
                break;
            };
            let operands = operation.operands.as_slice();
            let number =
                |at: usize| operands.get(at).and_then(|it| it.as_float().ok()).unwrap_or(0.0);
            let name = operands.first().and_then(|it| it.as_name().ok()).unwrap_or_default();
            let operator = operation.operator.as_str();
            match operator {
                "q" if saved.len() < SAVED_STATES => saved.push(state),
                "Q" => state = saved.pop().unwrap_or(state),
                "cm" => state.to_page = Matrix(std::array::from_fn(number)).then(state.to_page),
                "Tc" => state.character_spacing = number(0),
                "Tw" => state.word_spacing = number(0),
                "Tz" => state.stretch = number(0) / 100.0,
                "TL" => state.leading = number(0),
                "TD" => state.leading = -number(1),
                "Ts" => state.rise = number(0),
                "\"" => (state.word_spacing, state.character_spacing) = (number(0), number(1)),
                "Tf" => {
                    state.font =
                        self.font(resources.and_then(|all| all.dict("Font")?.dict(name)))?;
                    state.size = number(1);
                }
                "Do" => self.form(name, resources, state)?,
                "BDC" => {
                    let properties = operands.get(1).and_then(|it| it.as_dict().ok());
                    let text = properties.and_then(|it| it.get(b"ActualText").ok());
                    let text = text.and_then(|text| lopdf::decode_text_string(text).ok());
                    self.replacement =
                        text.filter(|text| text.len() < 64).map(|text| font::clean(&text));
                }
                "EMC" => self.replacement = None,
                _ => {}
            }
            let new_line = match operator {
                "BT" => Some(Matrix::IDENTITY),
                "Tm" => Some(Matrix(std::array::from_fn(number))),
                "Td" | "TD" => Some(line_start.moved(number(0), number(1))),
                "T*" | "'" | "\"" => Some(line_start.moved(0.0, -state.leading)),
                _ => None,
            };
            if let Some(start) = new_line {
                (pen, line_start) = (start, start);
            }
            match (operator, operands) {
                ("TJ", [Object::Array(parts)]) => self.show(parts, &state, &mut pen)?,
                ("Tj" | "'" | "\"", [.., text]) => {
                    self.show(std::slice::from_ref(text), &state, &mut pen)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn font(&mut self, font: Option<Dict>) -> Result<Option<usize>> {
        let Some(font) = font else { return Ok(None) };
        let index = *self.font_indexes.entry(font.identity()).or_insert(self.fonts.len());
        if index == self.fonts.len() {
            self.fonts.push(Font::load(font, &mut self.budget)?);
        }
        Ok(Some(index))
    }

    /// Draws the named form: content that pages can share.
    fn form(&mut self, name: &[u8], resources: Option<Dict<'a>>, mut state: State) -> Result<()> {
        let all = resources.and_then(|resources| resources.dict("XObject"));
        let Some((form, stream)) = all.and_then(|all| all.dict(name).zip(all.stream(name))) else {
            return Ok(());
        };
        let id = form.identity();
        let is_too_deep = self.open_forms.len() >= DEPTH || self.open_forms.contains(&id);
        if form.name("Subtype") != Some("Form") || is_too_deep {
            return Ok(());
        }
        if !self.forms.contains_key(&id) {
            let content = self.unpack(stream)?;
            let may_hold_text =
                ["BT", "Do"].iter().any(|it| memmem::find(&content, it.as_bytes()).is_some());
            self.forms.insert(id, if may_hold_text { content.into() } else { Rc::default() });
        }
        let content = Rc::clone(&self.forms[&id]);
        // A chart may draw one wordless marker a million times.
        if content.is_empty() {
            return Ok(());
        }
        self.budget.spend_bytes(content.len())?;
        state.to_page = Matrix::from_numbers(form.numbers("Matrix")).then(state.to_page);
        self.open_forms.push(id);
        self.run(&content, form.dict("Resources").or(resources), state)?;
        self.open_forms.pop();
        Ok(())
    }

    /// Draws strings, between which numbers move the pen back by thousandths of the font's size.
    fn show(&mut self, parts: &[Object], state: &State, pen: &mut Matrix) -> Result<()> {
        let Some(font) = state.font.map(|index| &mut self.fonts[index]) else {
            self.has_damage = true;
            return Ok(());
        };
        let (face, vertical) = (font.face, font.vertical);
        let Matrix([a, b, c, d, x, y]) = pen.moved(0.0, state.rise).then(state.to_page);
        let step = if vertical { (-c, -d) } else { (a * state.stretch, b * state.stretch) };
        let direction = Direction::of(step.0 * state.size, step.1 * state.size);
        let size = (state.size * font.scale * (a * d - b * c) / a.hypot(b)).abs();
        let place = |distance: f32| direction.upright(x + distance * step.0, y + distance * step.1);
        let mut distance = 0.0;
        for part in parts {
            let Object::String(bytes, _) = part else {
                let back = part.as_float().unwrap_or(0.0) / 1000.0 * state.size;
                distance += if vertical { back } else { -back };
                continue;
            };
            let mut rest = bytes.as_slice();
            while !rest.is_empty() {
                let (character, length) = font.next(rest);
                let width = character.width * state.size;
                let ((left, baseline), (right, _)) = (place(distance), place(distance + width));
                let replacement = self.replacement.as_mut().map(std::mem::take);
                let text = replacement.as_deref().unwrap_or(&character.text);
                self.unreadable_glyphs += usize::from(text.is_empty() && replacement.is_none());
                let mut new_words = 0;
                if size > 0.0 && (size + left + right + baseline).is_finite() {
                    self.readable_glyphs += usize::from(!text.trim().is_empty());
                    let glyph = Glyph { text, left, right, baseline, size, face, direction };
                    new_words = usize::from(self.typesetter.add(&glyph));
                }
                self.budget.spend_text(text.chars().count().max(1), new_words)?;
                distance += width + state.character_spacing;
                if rest[..length] == *b" " {
                    distance += state.word_spacing;
                }
                rest = &rest[length..];
            }
        }
        *pen = if vertical {
            pen.moved(0.0, -distance)
        } else {
            pen.moved(distance * state.stretch, 0.0)
        };
        Ok(())
    }
}
