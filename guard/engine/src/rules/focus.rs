//! What a request in plain words is about, going by keywords alone.

use super::{App, Knowledge, PROJECTS, Words};
use crate::Error;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// Ids of topics and apps. None means everything.
    pub wanted: Vec<String>,
    /// Those of `wanted` that a word of their own asked for, as "docker" does, and not one that several share.
    pub named: Vec<String>,
    /// The clauses that ask for something by name, in lower case.
    pub clauses: Vec<String>,
    pub unwanted: Vec<String>,
    /// Paths, as they were written.
    pub under: Vec<String>,
    pub kept: Vec<String>,
    /// "Free 20 GB".
    pub goal_bytes: Option<u64>,
    /// "Older than 60 days".
    pub older_than_days: Option<u32>,
    /// "The disk is nearly full".
    pub is_about_volume: bool,
    /// 「D 盘」, "drive D", `D:`.
    pub drive: Option<char>,
    /// "Don't delete anything".
    pub is_only_looking: bool,
}

const CLAUSE_ENDS: [char; 9] = [',', ';', '!', '?', '，', '；', '。', '！', '？'];
const FILLERS: [&str; 5] = ["and", "but", "just", "please", "then"];
/// These start a new clause without any punctuation.
#[rustfmt::skip]
const TURNS: [&str; 12] = [
    " but ", " except ", "(except ", " without ", " and keep ", " and leave ", " other than ", " apart from ",
    " aside from ", " excluding ", "(excluding ", "但",
];
/// The words for a length of time, each with its days.
#[rustfmt::skip]
const TIME_UNITS: [(&str, u32); 9] = [
    ("day", 1), ("天", 1), ("week", 7), ("周", 7), ("星期", 7), ("month", 30), ("个月", 30), ("year", 365), ("年", 365),
];
/// A larger number before 「年」 is a date.
const MOST_YEARS: u32 = 100;

impl Focus {
    /// Fails when the request is not about cleaning at all, as a mistyped command is not.
    pub fn understand(request: &str, knowledge: &Knowledge) -> Result<Focus, Error> {
        let id = request.trim().to_lowercase();
        // An id such as `apps` or `windows` is an everyday word, so it counts only by itself.
        if knowledge.app(&id).is_some() || knowledge.topics.iter().any(|topic| topic.id == id) {
            return Ok(Focus {
                wanted: vec![id.clone()],
                named: vec![id],
                ..Focus::default()
            });
        }
        let spaced = request.replace('’', "'").replace(". ", ";");
        let marked = TURNS
            .iter()
            .fold(spaced, |text, turn| text.replace(turn, &format!(";{turn}")));
        let topics = knowledge
            .topics
            .iter()
            .map(|topic| (&topic.id, &topic.keywords));
        let subjects: Vec<_> = topics
            .chain(knowledge.apps.iter().map(|app| (&app.id, &app.keywords)))
            .collect();

        let (mut focus, mut is_negative, mut is_general) = (Focus::default(), false, false);
        for written in marked.split(CLAUSE_ENDS) {
            let paths = paths_in(written);
            let clause = paths
                .iter()
                .fold(written.to_owned(), |text, path| text.replace(path, " "))
                .to_lowercase();
            let says =
                |keywords: &[String]| keywords.iter().any(|keyword| mentions(&clause, keyword));
            // "keep npm, pip and uv" runs on through its commas.
            let is_keyword = |word: &str| {
                subjects
                    .iter()
                    .any(|(_, keywords)| keywords.iter().any(|it| it == word))
            };
            let mut words = clause
                .split([' ', '/', '.', '、', '和'])
                .filter(|word| !["", "and", "or"].contains(word));
            // "Leave npm" keeps it. "What do apps leave?" keeps nothing.
            let is_order_to_leave = clause
                .split_whitespace()
                .find(|word| !FILLERS.contains(word))
                == Some("leave");
            let plain = knowledge
                .words
                .discards
                .iter()
                .fold(clause.clone(), |text, it| text.replace(it, " "));
            let is_negated = knowledge
                .words
                .negations
                .iter()
                .any(|negation| mentions(&plain, negation));
            is_negative = is_order_to_leave || is_negated || (is_negative && words.all(is_keyword));
            focus.is_only_looking |=
                is_negated && paths.is_empty() && is_bare_order(&clause, &knowledge.words);
            is_general |= says(&knowledge.words.general);
            focus.is_about_volume |= says(&knowledge.words.whole_volume);
            focus.drive = focus.drive.or(drive_in(&clause).filter(|_| !is_negative));
            focus.older_than_days = focus.older_than_days.max(days_in(&clause));
            focus.goal_bytes = focus
                .goal_bytes
                .or(size_in(&clause).filter(|_| !is_negative));

            let (ids, folders) = if is_negative {
                (&mut focus.unwanted, &mut focus.kept)
            } else {
                (&mut focus.wanted, &mut focus.under)
            };
            folders.extend(paths.iter().map(|path| path.to_string()));
            // `企业微信` is not also `微信`, nor "what can go" about Go.
            let idioms = knowledge.words.idioms.iter();
            let said: Vec<&String> = subjects
                .iter()
                .flat_map(|(_, it)| *it)
                .chain(idioms)
                .filter(|it| mentions(&clause, it))
                .collect();
            let stands_alone = |keyword: &String| {
                let longer = said
                    .iter()
                    .filter(|other| other.len() > keyword.len() && other.contains(keyword));
                mentions(
                    &longer.fold(clause.clone(), |text, other| text.replace(*other, " ")),
                    keyword,
                )
            };
            for (id, _) in subjects
                .iter()
                .filter(|(_, it)| it.iter().filter(|it| said.contains(it)).any(stands_alone))
            {
                if !ids.contains(id) {
                    ids.push(id.to_string());
                }
            }
            for &keyword in said
                .iter()
                .filter(|keyword| !is_negative && stands_alone(keyword))
            {
                let meant: Vec<_> = subjects
                    .iter()
                    .filter(|(_, keywords)| keywords.contains(keyword))
                    .collect();
                let named = meant
                    .iter()
                    .filter(|(id, _)| meant.len() == 1 || *id == keyword);
                focus.named.extend(named.map(|(id, _)| id.to_string()));
                focus.clauses.push(clause.clone());
            }
        }
        if focus == Focus::default() && !is_general {
            Err(Error::UnknownTopic(request.into()))
        } else {
            Ok(focus)
        }
    }

    pub fn asks_for(&self, word: &str) -> bool {
        self.clauses.iter().any(|clause| mentions(clause, word))
    }

    pub fn extend(&mut self, other: Focus) {
        self.wanted.extend(other.wanted);
        self.named.extend(other.named);
        self.clauses.extend(other.clauses);
        self.unwanted.extend(other.unwanted);
        self.under.extend(other.under);
        self.kept.extend(other.kept);
        self.goal_bytes = self.goal_bytes.or(other.goal_bytes);
        self.older_than_days = self.older_than_days.max(other.older_than_days);
        self.drive = self.drive.or(other.drive);
        self.is_about_volume |= other.is_about_volume;
        self.is_only_looking |= other.is_only_looking;
    }

    pub fn takes(&self, app: &App) -> bool {
        // What a developer's tools leave includes what they leave in projects.
        let is_meant = |id: &String| {
            *id == app.id || *id == app.topic || (id == "dev" && app.topic == PROJECTS)
        };
        (self.wanted.is_empty() || self.wanted.iter().any(is_meant))
            && !self.unwanted.iter().any(is_meant)
    }
}

/// 「先别删」 names nothing, whereas 「照片先别删」 keeps one thing and lets the rest go.
fn is_bare_order(clause: &str, words: &Words) -> bool {
    let is_known = |word: &str| {
        words
            .negations
            .iter()
            .chain(&words.bare_order)
            .any(|it| it == word)
    };
    let in_chinese = words
        .negations
        .iter()
        .chain(&words.bare_order)
        .filter(|word| !word.is_ascii());
    let rest = in_chinese.fold(clause.to_owned(), |text, word| text.replace(word, " "));
    rest.split(|it: char| !it.is_alphanumeric() && it != '\'')
        .all(|word| word.is_empty() || is_known(word))
}

/// The drive that lower-case text names. "A drive" and "the drive I use" name none, nor 「U 盘」 or "500 G 盘".
fn drive_in(text: &str) -> Option<char> {
    let is_named = |letter: &char| {
        let spellings = [
            format!("{letter} drive"),
            format!("drive {letter}"),
            format!("{letter}:"),
        ];
        let in_chinese = text.match_indices(*letter).any(|(at, _)| {
            let is_apart = !text[..at]
                .trim_end()
                .ends_with(|it: char| it.is_ascii_alphanumeric());
            is_apart && text[at + 1..].trim_start().starts_with('盘')
        });
        in_chinese || spellings.iter().any(|spelling| mentions(text, spelling))
    };
    ('c'..='z')
        .filter(|letter| !['i', 'u'].contains(letter))
        .find(is_named)
        .map(|letter| letter.to_ascii_uppercase())
}

/// Each starts with `/`, `~/` or `D:\`, not inside a word as in `npm/pnpm`, and runs to the next blank.
fn paths_in(clause: &str) -> Vec<&str> {
    fn path_of(word: &str) -> Option<&str> {
        let is_drive = |start: &[u8]| matches!(start, [letter, b':', b'/' | b'\\', _] if letter.is_ascii_alphabetic());
        let on_drive = word.as_bytes().windows(4).position(is_drive);
        let (before, path) = word.split_at(on_drive.or(word.find(['/', '~']))?);
        let is_apart = !before.ends_with(|it: char| it.is_ascii_alphanumeric());
        let path = path.trim_end_matches(['.', '"', '\'', '`', '」', '”']);
        let is_path = on_drive.is_some()
            || path == "~"
            || path.starts_with("~/")
            || path.starts_with(r"~\")
            || path[1..].starts_with(|it: char| it.is_ascii_alphanumeric());
        // In `微信/QQ` the slash only separates.
        (is_apart && is_path && (before.is_ascii() || !path[1..].starts_with(char::is_uppercase)))
            .then_some(path)
    }
    clause.split_whitespace().filter_map(path_of).collect()
}

/// The first size in lower-case text: `20 gb`, `1.5t`, `20 个 g`. The units are binary, as sizes are shown.
pub fn size_in(text: &str) -> Option<u64> {
    let is_numeric = |it: char| it.is_ascii_digit() || it == '.';
    let starts = text
        .char_indices()
        .filter(|(at, it)| it.is_ascii_digit() && !text[..*at].ends_with(is_numeric));
    starts.map(|(at, _)| &text[at..]).find_map(|rest| {
        let (number, after) = rest.split_at(rest.find(|it| !is_numeric(it))?);
        let unit = after
            .trim_start_matches([' ', '个'])
            .split(|it: char| !it.is_ascii_alphabetic())
            .next()?;
        let is_unit = |letter: &char| {
            ["", "b", "ib"]
                .iter()
                .any(|ending| unit.strip_prefix(*letter) == Some(ending))
        };
        let power = ['k', 'm', 'g', 't'].iter().position(is_unit)? + 1;
        Some((number.parse::<f64>().ok()? * 1024f64.powi(power as i32)) as u64)
    })
}

/// The first length of time in lower-case text, in days. "Older than 60 days" and "keep the last 60 days" both spare
/// what is newer, so the words around it do not matter.
fn days_in(text: &str) -> Option<u32> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut starts = text
        .match_indices(is_digit)
        .map(|(at, _)| at)
        .filter(|at| !text[..*at].ends_with(is_digit));
    starts.find_map(|at| {
        let (number, after) = text[at..].split_at(text[at..].find(|letter| !is_digit(letter))?);
        let (_, days) = TIME_UNITS
            .iter()
            .find(|(unit, _)| after.trim_start_matches([' ', '-']).starts_with(unit))?;
        number
            .parse::<u32>()
            .ok()?
            .checked_mul(*days)
            .filter(|days| *days <= MOST_YEARS * 365)
    })
}

/// Chinese has no spaces, so only a Latin keyword must stand as a whole word: `npm` is not in `pnpm`.
fn mentions(text: &str, keyword: &str) -> bool {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    text.match_indices(keyword).any(|(at, _)| {
        let (before, after) = (
            text.as_bytes()[..at].last(),
            text.as_bytes().get(at + keyword.len()),
        );
        !keyword.is_ascii() || !(is_letter(before) || is_letter(after))
    })
}

#[test]
fn a_drive_and_a_path_on_one_are_found_in_either_language() {
    for text in [
        "d 盘快满了",
        "帮我清理d盘",
        "my d drive is full",
        "clean drive d",
        "d: is full",
        r"clean d:\",
    ] {
        assert_eq!(drive_in(text), Some('D'), "{text}");
    }
    for text in [
        "a drive is full",
        "the drive i use",
        "u 盘满了",
        "500 g 盘",
        "ssd 盘",
        "hard drive",
        "old: caches",
    ] {
        assert_eq!(drive_in(text), None, "{text}");
    }
    assert_eq!(
        paths_in(r"清理D:\代码 and E:/x not https://a.b"),
        [r"D:\代码", "E:/x"]
    );
}
