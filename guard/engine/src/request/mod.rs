//! Step 1: reads a request in plain Chinese or English, such as "clean dev caches but keep npm".
//!
//! Like the guard, it is closed. Every word is given a place in the [`Focus`], or is reported as a
//! [`Doubt`], and then nothing is done.
//!
//! | Stage | File | Makes |
//! |---|---|---|
//! | Cut | `pieces` | Paths, numbers, Latin words and single characters |
//! | Look up | `tokens`, with `lexicon`, `quantity` and `names` | Words with a meaning |
//! | Divide | `clauses`, with `negation` and `exceptions` | Clauses that say "go" or "stay" |
//! | Add up | `sentence`, with `phrases`, `wanted`, `limits`, `defaults` and `action` | The focus |

mod action;
mod clauses;
mod defaults;
mod exceptions;
mod lexicon;
mod limits;
mod names;
mod negation;
mod phrases;
mod pieces;
mod quantity;
mod sentence;
mod tokens;
mod wanted;
mod word;

use std::path::{Path, PathBuf};

use crate::audit::runs_holding_space;
use crate::environment::Environment;
use crate::model::Error;
use crate::rules::{Context, Doubt, DoubtCause, Focus, Knowledge, Place, RequestedAction, Subject};
use clauses::{Clause, Stance};
use lexicon::Lexicon;
use names::{LocalNames, trashed_paths};
pub(crate) use names::{is_part_of_name, likely_project_folders};
use phrases::Phrases;
use tokens::Reader;
use word::{Role, Token, Word, has};

/// A request has no more characters than this.
pub const LONGEST_REQUEST: usize = 1000;

/// Reads topics, each of which is an id, a list of ids or a sentence. The projects in `under` can
/// be named too.
///
/// It fails for a lone word that means nothing, as a mistyped command does.
pub fn understand(
    context: Context<'_>,
    topics: &[String],
    under: &[PathBuf],
) -> Result<Focus, Error> {
    let mut focus = Focus::default();
    let mut places = Vec::new();
    let entries = Vec::from_iter(topics.iter().flat_map(|topic| entries_of(topic)));
    for topic in &entries {
        let mut meant = Interpreter::new(context, under)?.understand(topic)?;
        let combines = [RequestedAction::Clean, RequestedAction::Look].contains(&meant.action);
        if entries.len() > 1 && !combines {
            meant.doubts.push(Doubt::about(topic, DoubtCause::Together));
        }
        // A folder that is given by itself says where the other topics are meant.
        if meant.wanted.iter().all(Subject::is_only_places) {
            places.extend(meant.wanted.drain(..).flat_map(|subject| subject.places));
        }
        focus.extend(meant);
    }
    focus.narrow_to(&places, &[]);
    Ok(focus)
}

/// Reads things to keep: paths, topics, apps, types, or the names of projects and models.
///
/// It fails for one that cannot be found, since it would keep nothing.
pub fn things_to_keep(
    context: Context<'_>,
    texts: &[String],
    under: &[PathBuf],
) -> Result<Vec<Subject>, Error> {
    let mut kept = Vec::new();
    for text in texts {
        let path = existing(text, context.environment).ok();
        kept.extend(path.clone().map(|path| Subject::at(vec![path.into()])));
        // A folder in the working folder may share its name with an app, and then both stay.
        match Interpreter::new(context, under)?.names_to_keep(text) {
            Ok(subjects) => kept.extend(subjects),
            Err(Error::UnknownKept { .. }) if path.is_some() => {}
            Err(error) => return Err(error),
        }
    }
    kept.dedup_by(|one, other| one.is_like(other));
    Ok(kept)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Request,
    Undo,
    /// A thing to keep has to be spelled right.
    Keep,
}

/// The words of a text, with the names that were known for it.
struct ReadText {
    tokens: Vec<Token>,
    names: LocalNames,
    doubts: Vec<Doubt>,
}

/// Reads one text on this machine.
struct Interpreter<'a> {
    context: Context<'a>,
    knowledge: Knowledge,
    lexicon: Lexicon,
    under: &'a [PathBuf],
}

impl<'a> Interpreter<'a> {
    fn new(context: Context<'a>, under: &'a [PathBuf]) -> Result<Interpreter<'a>, Error> {
        let knowledge = context.shipped.with_own_rules(context.environment)?;
        Ok(Interpreter {
            context,
            lexicon: Lexicon::new(&knowledge),
            knowledge,
            under,
        })
    }

    fn understand(&self, topic: &str) -> Result<Focus, Error> {
        if let Some(subject) = self.subject_by_id(topic) {
            return Ok(Focus {
                wanted: vec![subject],
                ..Focus::default()
            });
        }
        let mut read = self.read(topic, Purpose::Request)?;
        // What an undo names is in the trash, and no longer on the disk.
        if has(&read.tokens, &[Role::Undo, Role::Back]) {
            read = self.read(topic, Purpose::Undo)?;
        }
        let ReadText {
            tokens,
            names,
            mut doubts,
        } = read;
        let is_lone_word = topic.is_ascii() && !topic.trim().contains(' ');
        let is_unknown = doubts
            .iter()
            .all(|doubt| doubt.cause == DoubtCause::UnknownWord);
        if tokens.is_empty() && is_lone_word && is_unknown {
            return Err(Error::UnknownTopic(topic.into()));
        }
        if doubts.is_empty()
            && tokens
                .iter()
                .all(|token| token.is_any(&[Role::Glue, Role::Break]))
        {
            doubts.push(Doubt::about(topic, DoubtCause::UnknownWord));
        }
        let phrases = Phrases {
            knowledge: &self.knowledge,
            names: &names,
        };
        Ok(focus_of(&tokens, doubts, &phrases))
    }

    fn names_to_keep(&self, text: &str) -> Result<Vec<Subject>, Error> {
        let ReadText {
            mut tokens,
            names,
            doubts,
        } = self.read(text, Purpose::Keep)?;
        let phrases = Phrases {
            knowledge: &self.knowledge,
            names: &names,
        };
        let mut kept = Vec::from_iter(self.subject_by_id(text));
        let namesakes = names.projects_named(text.trim());
        kept.extend((!namesakes.is_empty()).then(|| Subject::at(namesakes)));

        for token in tokens.iter_mut().filter(|token| token.is(Role::Break)) {
            token.word = Word::Role(Role::And);
        }
        let small_words = [
            Role::And,
            Role::Glue,
            Role::Beneath,
            Role::Files,
            Role::Junk,
            Role::All,
            Role::Keep,
        ];
        let is_list = |token: &Token| token.is_name() || token.is_any(&small_words);
        if doubts.is_empty() && tokens.iter().all(is_list) {
            let clause = Clause {
                tokens,
                stance: Some(Stance::Stay),
                ..Clause::default()
            };
            kept.extend(phrases.subjects_of(&clause).unwrap_or_default());
        }
        if kept.is_empty() {
            let near = doubts.into_iter().flat_map(|doubt| doubt.near);
            return Err(Error::UnknownKept {
                text: text.into(),
                near: near.collect(),
            });
        }
        Ok(kept)
    }

    /// An id such as `apps` is an everyday word, so it counts only by itself.
    fn subject_by_id(&self, text: &str) -> Option<Subject> {
        let id = text.trim().to_lowercase();
        let is_topic = self.knowledge.topics.iter().any(|topic| topic.id == id);
        let is_sort =
            matches!(self.lexicon.words.get(&id), Some(Word::Facet(facet)) if !facet.is_group());
        let is_model = self.knowledge.app(&id).is_some_and(|app| app.topic == "ai");
        let is_id = is_topic || self.knowledge.app(&id).is_some();
        (is_id && !is_sort && !is_model).then(|| Subject::of_id(&id))
    }

    fn read(&self, text: &str, purpose: Purpose) -> Result<ReadText, Error> {
        if text.chars().count() > LONGEST_REQUEST {
            return Err(Error::RequestTooLong);
        }
        let environment = self.context.environment;
        let trashed = match purpose {
            Purpose::Undo => runs_holding_space(environment)?,
            Purpose::Request | Purpose::Keep => Vec::new(),
        };
        let find_path = |written: &str| {
            let was_taken =
                |path: &PathBuf| trashed_paths(&trashed).any(|taken| taken.starts_with(path));
            let in_trash = || {
                environment
                    .absolute(Path::new(written))
                    .ok()
                    .filter(was_taken)
            };
            existing(written, environment).ok().or_else(in_trash)
        };
        let pieces = pieces::cut(text, &self.lexicon.spelling, &|path| {
            find_path(path).is_some()
        });
        let paths = pieces.iter().filter(|piece| piece.is_path);
        let mut under = self.under.to_vec();
        under.extend(paths.filter_map(|path| find_path(&path.key)));

        let mut names = LocalNames::here(self.context, &under)?;
        names.add_trashed(&trashed);
        let reader = Reader {
            lexicon: &self.lexicon,
            names: &names,
            find_path: &find_path,
            mends_slips: purpose != Purpose::Keep,
        };
        let mut doubts = Vec::new();
        let tokens = reader.read(text, &pieces, &mut doubts);
        Ok(ReadText {
            tokens,
            names,
            doubts,
        })
    }
}

/// Reads a word for a sort of leftover or a type of file, such as "models" or 「视频」.
pub(crate) fn sort_or_type(text: &str) -> Option<Subject> {
    let lexicon = Lexicon::without_names();
    let mut subject = Subject::default();
    match lexicon.words.get(&lexicon.key(text))? {
        Word::Facet(sort) if !sort.is_group() => subject.facets.push(sort.clone()),
        Word::Type(file_type) => subject.types.push(file_type.clone()),
        _ => return None,
    }
    Some(subject)
}

/// Reads a size such as `20 GB` or 「两个G」, or a number of bytes.
pub fn size_in(text: &str) -> Result<u64, Error> {
    let lexicon = Lexicon::without_names();
    let key = lexicon.key(text);
    let keys: Vec<&str> = key.split(' ').collect();
    match quantity::quantity(&keys, &lexicon) {
        Some((Word::Size(bytes), length)) if length == keys.len() => Ok(bytes),
        _ => text.trim().parse().map_err(|_| Error::BadSize(text.into())),
    }
}

/// Returns what `tokens` ask for. With `doubts` about some words, it is what the others say.
fn focus_of(tokens: &[Token], mut doubts: Vec<Doubt>, phrases: &Phrases<'_>) -> Focus {
    let mut focus = sentence::read(tokens, phrases).unwrap_or_else(|doubt| {
        // A missing word is the likely cause, and it is reported already.
        if doubts.is_empty() {
            doubts.push(doubt);
        }
        Focus::default()
    });
    focus.doubts = doubts;
    focus
}

/// Each id of a bare list such as `ai,browsers` is understood by itself.
fn entries_of(topic: &str) -> Vec<&str> {
    let is_list = !topic.contains(' ') && topic.is_ascii();
    topic.split(|letter| is_list && letter == ',').collect()
}

/// Resolves a path as a person wrote it. Under a root, `/var/log` means the one beneath it.
pub(crate) fn existing(written: &str, environment: &Environment) -> Result<PathBuf, Error> {
    let path = environment.absolute(Path::new(written))?;
    let placed = environment.bounds.place(&path).unwrap_or(path);
    let in_home = || cleanup_disk::real_path(&environment.folders.home.join(written));
    let is_relative = written.contains(['/', '\\']) && Path::new(written).is_relative();
    match cleanup_disk::real_path(&placed) {
        Err(_) if is_relative => in_home(),
        found => found,
    }
    .map_err(Error::reading(&placed))
}

/// Resolves the folders that an argument gives.
pub fn places_of(paths: &[PathBuf]) -> Result<Vec<Place>, Error> {
    let place_of = |path: &PathBuf| {
        let real = cleanup_disk::real_path(path).map_err(Error::reading(path))?;
        Ok(real.into())
    };
    paths.iter().map(place_of).collect()
}

#[cfg(test)]
mod tests;
