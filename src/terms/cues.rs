//! English words that show what a sentence does, whatever it is about.

/// A text's words in lower case, each between spaces, so that phrases can be looked for.
pub struct Wording(String);

impl Wording {
    pub fn of(text: &str) -> Self {
        let mut words = String::with_capacity(text.len() + 2);
        words.push(' ');
        for c in text.chars().chain([' ']) {
            match c {
                '\'' | '’' if !words.ends_with(' ') => words.push('\''),
                _ if c.is_ascii_alphanumeric() => words.push(c.to_ascii_lowercase()),
                _ if c.is_alphanumeric() => words.extend(c.to_lowercase()),
                _ if !words.ends_with(' ') => words.push(' '),
                _ => {}
            }
        }
        Self(words)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.split_ascii_whitespace()
    }

    /// Whether it has one of `phrases`, which are parted by `|`.
    pub fn has(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.contains(&format!(" {phrase} ")))
    }

    /// Whether it opens with one of `phrases`.
    pub fn opens_with(&self, phrases: &str) -> bool {
        let opens = |phrase| self.0[1..].strip_prefix(phrase).is_some_and(|it| it.starts_with(' '));
        phrases.split('|').any(opens)
    }

    /// Whether the speaker says what they prefer, avoid or cannot have. People say "I like" of
    /// anything, so that counts only in a message that `asks` nothing.
    pub fn states_preference(&self, asks: bool) -> bool {
        let is_firm = |word: &str| {
            matches!(
                word,
                "prefer"
                    | "preference"
                    | "favorite"
                    | "favourite"
                    | "rather"
                    | "dislike"
                    | "hate"
                    | "detest"
                    | "despise"
                    | "avoid"
                    | "refuse"
                    | "aversion"
                    | "averse"
                    | "stand"
                    | "allergic"
                    | "allergy"
                    | "intolerant"
                    | "intolerance"
                    | "afraid"
                    | "fear"
                    | "vegan"
                    | "vegetarian"
                    | "strictly"
                    | "exclusively"
                    | "insist"
                    | "sensitive"
                    | "uncomfortable"
                    | "against"
                    | "opposed"
            )
        };
        let is_taste =
            |word: &str| matches!(word, "like" | "love" | "enjoy" | "fan" | "interested" | "keen");
        let is_denial =
            |word: &str| matches!(word, "not" | "don't" | "never" | "won't" | "cannot" | "can't");
        let is_habit =
            |word: &str| matches!(word, "always" | "only" | "best" | "diet") || is_denial(word);
        let words: Vec<&str> = self.words().collect();
        words.iter().enumerate().filter(|(_, it)| matches!(**it, "i" | "i'm" | "i've" | "my")).any(
            |(at, _)| {
                let has = |count: usize, test: &dyn Fn(&str) -> bool| {
                    words[at + 1..].iter().take(count).any(|it| test(it))
                };
                // "I would like" asks, and "I don't know" says nothing of a taste.
                let is_other = has(3, &|word| {
                    matches!(
                        word,
                        "would"
                            | "know"
                            | "think"
                            | "see"
                            | "understand"
                            | "wait"
                            | "sure"
                            | "idea"
                    )
                });
                has(5, &is_firm)
                    || (!is_other && has(5, &is_taste) && has(2, &is_denial))
                    || (!is_other && !asks && (has(3, &is_taste) || has(3, &is_habit)))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_are_whole_words_in_any_case() {
        let wording = Wording::of("**Let’s** go, DUE to rain.");
        assert!(wording.opens_with("let's") && wording.has("because|due to"));
        assert!(!wording.opens_with("let") && !wording.has("rai"));
    }

    #[test]
    fn a_taste_is_a_preference_and_a_wish_is_not() {
        let states = |text: &str| Wording::of(text).states_preference(text.contains('?'));
        assert!(states("I have a severe peanut allergy.") && states("I can't stand crowds"));
        assert!(!states("I would like a table.") && !states("I don't know why it fails."));
    }
}
