//! Finds the known word that a mistyped one was probably meant to be.

/// Below this Jaro-Winkler score, two words only share a few letters.
const LEAST_LIKENESS: f64 = 0.85;

/// Case and the marks between words are ignored, so `older_than_days` is near `olderThanDays`.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = letters_of(typed);
    let scored = known
        .into_iter()
        .map(|word| (word, strsim::jaro_winkler(&typed, &letters_of(word))));
    let (word, likeness) = scored.max_by(|(_, one), (_, other)| one.total_cmp(other))?;
    (likeness >= LEAST_LIKENESS).then_some(word)
}

fn letters_of(word: &str) -> String {
    word.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

#[test]
fn a_slip_is_near_its_word_and_another_word_is_not() {
    let known = ["tiers", "items", "olderThanDays", "session"];
    let found = ["tier", "Items", "older_than_days", "sessionId", "force"]
        .map(|typed| nearest(typed, known));
    assert_eq!(
        found,
        [
            Some("tiers"),
            Some("items"),
            Some("olderThanDays"),
            Some("session"),
            None
        ]
    );
}
