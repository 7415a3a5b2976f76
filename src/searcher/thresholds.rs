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
