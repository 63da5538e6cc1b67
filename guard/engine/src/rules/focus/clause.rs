//! Cuts a request into clauses, each of which asks either to clean something or to keep it.

use super::literals::{mentions, paths_in};
use crate::rules::{Knowledge, RequestWords};

const CLAUSE_ENDS: [char; 9] = [',', ';', '!', '?', '，', '；', '。', '！', '？'];
/// These words may stand before the verb that starts a clause.
const FILLERS: [&str; 5] = ["and", "but", "just", "please", "then"];
/// These words start a new clause without any punctuation.
const CLAUSE_STARTS: [&str; 12] = [
    " but ",
    " except ",
    "(except ",
    " without ",
    " and keep ",
    " and leave ",
    " other than ",
    " apart from ",
    " aside from ",
    " excluding ",
    "(excluding ",
    "但",
];

/// A topic or an app that a request can be about.
pub struct RequestSubject<'a> {
    pub id: &'a str,
    keywords: &'a [String],
}

impl RequestSubject<'_> {
    pub fn all_in(knowledge: &Knowledge) -> Vec<RequestSubject<'_>> {
        let topics = knowledge.topics.iter().map(|topic| RequestSubject {
            id: &topic.id,
            keywords: &topic.keywords,
        });
        let apps = knowledge.apps.iter().map(|app| RequestSubject {
            id: &app.id,
            keywords: &app.keywords,
        });
        topics.chain(apps).collect()
    }

    pub fn has_keyword(&self, word: &str) -> bool {
        self.keywords.iter().any(|keyword| keyword == word)
    }
}

/// One clause of a request.
pub struct Clause {
    /// Its words in lower case, without its paths.
    pub text: String,
    /// The paths in it, as they were written.
    pub paths: Vec<String>,
}

pub fn split_into_clauses(request: &str) -> Vec<Clause> {
    let mut marked = request.replace('’', "'").replace(". ", ";");
    for start in CLAUSE_STARTS {
        marked = marked.replace(start, &format!(";{start}"));
    }
    marked.split(CLAUSE_ENDS).map(Clause::new).collect()
}

impl Clause {
    fn new(written: &str) -> Clause {
        let paths = paths_in(written);
        Clause {
            text: without(written, &paths).to_lowercase(),
            paths: paths.into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn mentions_any(&self, keywords: &[String]) -> bool {
        keywords.iter().any(|keyword| mentions(&self.text, keyword))
    }

    /// Whether it says to leave alone what it names.
    pub fn asks_to_keep(&self, words: &RequestWords) -> bool {
        // "Leave npm" keeps it. "What do apps leave?" keeps nothing.
        let mut spoken = self.text.split_whitespace();
        let verb = spoken.find(|word| !FILLERS.contains(word));
        verb == Some("leave") || self.is_negated(words)
    }

    fn is_negated(&self, words: &RequestWords) -> bool {
        // "I don't need the pip cache" has a negation in it, and asks to clean.
        let rest = without(&self.text, &words.discards);
        words
            .negations
            .iter()
            .any(|negation| mentions(&rest, negation))
    }

    /// Whether it is a negation that names nothing.
    ///
    /// 「先别删」 names nothing, whereas 「照片先别删」 keeps one thing and lets the rest go.
    pub fn forbids_all_deleting(&self, words: &RequestWords) -> bool {
        if !self.is_negated(words) || !self.paths.is_empty() {
            return false;
        }
        let known: Vec<&String> = words.negations.iter().chain(&words.bare_order).collect();
        // Chinese has no spaces, so its words are taken out before the rest is split.
        let chinese = known.iter().filter(|word| !word.is_ascii());
        without(&self.text, chinese)
            .split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
            .all(|word| word.is_empty() || known.iter().any(|known| *known == word))
    }

    /// Whether it only lists topics and apps, and so goes on with the clause before it.
    pub fn is_only_names(&self, subjects: &[RequestSubject<'_>]) -> bool {
        self.text
            .split([' ', '/', '.', '、', '和'])
            .filter(|word| !["", "and", "or"].contains(word))
            .all(|word| subjects.iter().any(|subject| subject.has_keyword(word)))
    }

    /// Finds the keywords and idioms in it, but for those that are only a part of a longer one.
    ///
    /// So `企业微信` is not also `微信`, and "what can go" is not about Go.
    pub fn keywords<'a>(
        &self,
        subjects: &[RequestSubject<'a>],
        idioms: &'a [String],
    ) -> Vec<&'a String> {
        let mentioned: Vec<&String> = subjects
            .iter()
            .flat_map(|subject| subject.keywords)
            .chain(idioms)
            .filter(|keyword| mentions(&self.text, keyword))
            .collect();
        mentioned
            .iter()
            .filter(|keyword| self.has_alone(keyword, &mentioned))
            .copied()
            .collect()
    }

    fn has_alone(&self, keyword: &str, mentioned: &[&String]) -> bool {
        let longer = mentioned
            .iter()
            .filter(|other| other.len() > keyword.len() && other.contains(keyword));
        mentions(&without(&self.text, longer), keyword)
    }
}

/// Replaces each of `phrases` in `text` with a blank.
fn without(text: &str, phrases: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut rest = text.to_owned();
    for phrase in phrases {
        rest = rest.replace(phrase.as_ref(), " ");
    }
    rest
}
