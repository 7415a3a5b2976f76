//! What the best result scores when the store has no answer.
//!
//! The best of many chance matches is better than the best of few, so each bar rises with the
//! logarithm of the store's size. The lines were drawn between questions put to the store that they
//! are about and the same questions put to other stores, at sizes from 600 to 27,000 texts. Each
//! source has its own, so that a large one does not silence a small one.

#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    log_size: f32,
}

impl Thresholds {
    /// For a store of `texts` files and passages.
    pub fn among(texts: usize) -> Self {
        Self { log_size: (texts.max(1) as f32).ln() }
    }

    /// Those for the best turn. Past a thousand texts, [`Verdict::is_borne_out`] is the stricter test.
    pub fn of_turns(self) -> Self {
        Self { log_size: self.log_size.min(Self::among(1000).log_size) }
    }

    /// The score that shows an answer, when `meaning` is that signal's share of the weights. Words
    /// match by chance far more readily than meanings do.
    pub fn score(self, meaning: f32) -> f32 {
        let by_words = (0.09 * self.log_size - 0.3).max(0.24);
        let by_both = (0.04 * self.log_size + 0.03).max(0.24);
        by_words + (by_both - by_words) * (meaning * 2.0).min(1.0)
    }

    /// The cosine that shows an answer by itself.
    pub fn answer_cosine(self) -> f32 {
        self.related_cosine(false) + 0.04
    }

    /// The cosine at which a file with no word of the query is listed at all. It takes more if the
    /// whole store has none, as with a typo or a made-up word.
    pub fn related_cosine(self, store_has_words: bool) -> f32 {
        0.2 + if store_has_words { 0.0 } else { 0.022 * self.log_size }
    }
}

/// Whether one source answers one query better than chance would.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub by_notes: bool,
    pub by_turns: bool,
    /// How far its best conversation's score is above the mean of the fifth to the tenth.
    pub(super) lead: f32,
    /// Whether the query has a name, such as a product's, that nothing in the store has.
    pub(super) has_strange_name: bool,
    pub(super) thresholds: Thresholds,
    /// Meaning's share of the weights.
    pub(super) meaning: f32,
}

impl Verdict {
    /// Whether work with an agent is about the query, given the best cosine of a sentence and the
    /// best BM25 of an exchange. Any two software projects share most of their words, so one good
    /// turn shows little.
    ///
    /// The weights are from a logistic regression of one repository's questions against those of five
    /// others, in stores of 1,800 to 4,300 texts. Beyond about those sizes, the bar rises more slowly.
    pub fn is_borne_out(&self, sentence_meaning: f32, exchange_words: f32) -> bool {
        let size = self.thresholds.log_size;
        let size = size.clamp(6.5, 8.5) + (size - 8.5).max(0.0) / 3.0;
        let name = f32::from(self.has_strange_name);
        let by_words = 11.0 * exchange_words - 4.0 * name - 1.8 * size + 8.5;
        let by_both = 11.0 * sentence_meaning + 6.5 * exchange_words + 11.5 * self.lead
            - 3.0 * name
            - 2.0 * size
            + 5.3;
        by_words + (by_both - by_words) * (self.meaning * 2.0).min(1.0) >= 0.0
    }
}
