//! A keyword query, built from terms. There is no syntax to get wrong: any text is a query, and
//! double quotes, if they pair up, mark words that should stand together.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::terms::{Analyzer, Kind, Language, is_stop_word};

/// A longer query keeps its first this many distinct terms, which bounds its cost.
const MOST_CLAUSES: usize = 192;

/// The weight of a lone character beside the pairs that hold it. Some words are one character.
const CHARACTER_WEIGHT: f32 = 0.3;
/// The weight of two words standing together as they do in the query, beside each word's 1.
const NEIGHBOURS_WEIGHT: f32 = 0.25;

/// A term, or terms at fixed distances.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clause {
    /// Each term with its distance from the first.
    pub terms: Vec<(u32, String)>,
    pub weight: f32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// Something that the query asks about.
    Subject,
    /// Two characters of an unspaced script, which are a subject if they are a word.
    Pair,
    /// Extra evidence, whose absence does not count against a note.
    Support,
    /// A way to match the literal with this number, and how fully it does.
    Literal(usize, f32),
}

impl Role {
    pub fn is_subject(self) -> bool {
        matches!(self, Self::Subject | Self::Pair)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub(super) clauses: Vec<Clause>,
    /// How many identifiers and quoted phrases it has, and how many plain words.
    pub(super) literals: usize,
    pub(super) words: usize,
}

struct Piece {
    text: String,
    kind: Kind,
    position: u32,
    span: Range<usize>,
}

impl Query {
    pub fn new(text: &str, language: Language) -> Self {
        let mut pieces = Vec::new();
        Analyzer::new(language).terms(text, |term| {
            pieces.push(Piece {
                text: term.text.to_owned(),
                kind: term.kind,
                position: term.position,
                span: term.span,
            });
        });
        let singles: Vec<&Piece> = pieces
            .iter()
            .filter(|piece| matches!(piece.kind, Kind::Word | Kind::Character))
            .collect();
        let within = |span: &Range<usize>| {
            let first = singles.partition_point(|piece| piece.span.start < span.start);
            &singles[first
                ..first + singles[first..].partition_point(|piece| piece.span.end <= span.end)]
        };
        let mut query = Self::default();
        let mut literal_spans: Vec<Range<usize>> = Vec::new();

        // An identifier's whole comes after its pieces, so going backwards meets the outermost first.
        let mut compounds: Vec<&Piece> = pieces
            .iter()
            .rev()
            .filter(|piece| matches!(piece.kind, Kind::Compound { .. }))
            .collect();
        compounds.dedup_by(|inner, outer| outer.span.contains(&inner.span.start));
        for compound in compounds.into_iter().rev().take(MOST_CLAUSES / 8) {
            let parts = within(&compound.span);
            query.push(&[compound], 0.5, Role::Literal(query.literals, 1.0));
            if parts.len() > 1 {
                query.push(parts, 0.5, Role::Literal(query.literals, 0.6));
            }
            if !parts.is_empty() {
                literal_spans.push(compound.span.clone());
            }
            query.literals += 1;
        }
        for span in quoted(text).take(MOST_CLAUSES / 8) {
            let words = within(&span);
            if words.len() > 1
                && !literal_spans.iter().any(|literal| {
                    within(literal).len() == words.len() && span.contains(&literal.start)
                })
            {
                query.push(words, 0.5, Role::Literal(query.literals, 1.0));
                query.literals += 1;
                literal_spans.push(span);
            }
        }

        let is_stop =
            |piece: &Piece| piece.kind == Kind::Word && is_stop_word(&text[piece.span.clone()]);
        let in_literal =
            |piece: &Piece| literal_spans.iter().any(|span| span.contains(&piece.span.start));
        let only_stop_words = query.literals == 0 && singles.iter().all(|piece| is_stop(piece));
        let has_pairs = pieces.iter().any(|piece| piece.kind == Kind::Pair);
        for piece in &pieces {
            match piece.kind {
                Kind::Word if is_stop(piece) && !only_stop_words => continue,
                Kind::Word => query.push(&[piece], 1.0, Role::Subject),
                Kind::Pair => query.push(&[piece], 1.0, Role::Pair),
                Kind::Character => query.push(
                    &[piece],
                    if has_pairs { CHARACTER_WEIGHT } else { 1.0 },
                    Role::Subject,
                ),
                Kind::Compound { .. } => continue,
            }
            query.words += usize::from(piece.kind != Kind::Pair && !in_literal(piece));
        }
        for pair in singles.windows(2) {
            if pair.iter().all(|piece| piece.kind == Kind::Word && !is_stop(piece))
                && !pair.iter().all(|piece| in_literal(piece))
            {
                query.push(pair, NEIGHBOURS_WEIGHT, Role::Support);
            }
        }
        query
    }

    fn push(&mut self, pieces: &[&Piece], weight: f32, role: Role) {
        let terms: Vec<_> = pieces
            .iter()
            .take(32)
            .map(|piece| (piece.position - pieces[0].position, piece.text.clone()))
            .collect();
        if self.clauses.len() < MOST_CLAUSES
            && !self.clauses.iter().any(|clause| clause.terms == terms && clause.role == role)
        {
            self.clauses.push(Clause { terms, weight, role });
        }
    }
}

/// The terms of `text` that another language stems differently, each with its other stem.
pub(super) fn restemmed(text: &str, from: Language, to: Language) -> FxHashMap<String, String> {
    if from == to {
        return FxHashMap::default();
    }
    let words = |language| {
        let mut words = Vec::new();
        Analyzer::new(language).terms(text, |term| {
            words.extend((term.kind == Kind::Word).then(|| term.text.to_owned()))
        });
        words
    };
    words(from).into_iter().zip(words(to)).filter(|(first, other)| first != other).collect()
}

/// The spans between pairs of double quotes.
fn quoted(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut quotes = text.match_indices(['"', '“', '”']).map(|(at, _)| at);
    std::iter::from_fn(move || Some(quotes.next()?..quotes.next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clauses(text: &str) -> Vec<String> {
        let words = |clause: &Clause| {
            clause.terms.iter().map(|(_, term)| term.as_str()).collect::<Vec<_>>().join(" ")
        };
        Query::new(text, Language::English).clauses.iter().map(words).collect()
    }

    #[test]
    fn stop_words_go_unless_they_are_all_there_is() {
        assert_eq!(clauses("when do we usually deploy?"), ["usual", "deploy", "usual deploy"]);
        assert_eq!(clauses("to be"), ["to", "be"]);
    }

    #[test]
    fn identifiers_and_quotes_are_literals() {
        assert_eq!(clauses("\"OPS-77\""), ["ops-77", "op 77", "op", "77"]);
        assert_eq!(
            clauses("\"end of life\" \"open"),
            ["end of life", "end", "life", "open", "life open"]
        );
        assert_eq!(clauses(">>>"), [">>>"]);
    }

    #[test]
    fn a_long_query_is_bounded() {
        let text: String = (0..50_000).map(|n| format!("word{n} a.b{n} ")).collect();
        assert_eq!(clauses(&text).len(), MOST_CLAUSES);
    }
}
