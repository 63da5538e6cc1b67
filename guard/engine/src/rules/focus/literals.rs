//! Finds keywords, drives, paths, sizes and lengths of time in English or Chinese text.

/// The words for a length of time, each with its days.
const TIME_UNITS: [(&str, u32); 9] = [
    ("day", 1),
    ("天", 1),
    ("week", 7),
    ("周", 7),
    ("星期", 7),
    ("month", 30),
    ("个月", 30),
    ("year", 365),
    ("年", 365),
];
/// A larger number before 「年」 is a date.
const MOST_YEARS: u32 = 100;

/// Whether `keyword` is in `text`.
///
/// A Latin keyword must stand as a whole word, so `npm` is not in `pnpm`. Chinese has no spaces,
/// so a Chinese one may stand anywhere.
pub fn mentions(text: &str, keyword: &str) -> bool {
    if !keyword.is_ascii() {
        return text.contains(keyword);
    }
    text.match_indices(keyword).any(|(at, _)| {
        let before = &text[..at];
        let after = &text[at + keyword.len()..];
        !before.ends_with(is_latin) && !after.starts_with(is_latin)
    })
}

/// Whether `character` can be part of an English word or a number.
fn is_latin(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

/// Finds the drive that lower-case text names.
///
/// "A drive" and "the drive I use" name none, and neither do 「U 盘」 and 「500 G 盘」.
pub fn drive_in(text: &str) -> Option<char> {
    ('c'..='z')
        .filter(|letter| !['i', 'u'].contains(letter))
        .find(|&letter| {
            names_drive_in_english(text, letter) || names_drive_in_chinese(text, letter)
        })
        .map(|letter| letter.to_ascii_uppercase())
}

fn names_drive_in_english(text: &str, letter: char) -> bool {
    let spellings = [
        format!("{letter} drive"),
        format!("drive {letter}"),
        format!("{letter}:"),
    ];
    spellings.iter().any(|spelling| mentions(text, spelling))
}

fn names_drive_in_chinese(text: &str, letter: char) -> bool {
    text.match_indices(letter).any(|(at, _)| {
        let before = text[..at].trim_end();
        let after = text[at + 1..].trim_start();
        !before.ends_with(is_latin) && after.starts_with('盘')
    })
}

/// Finds the paths in a clause. Each starts with `/`, `~/` or `D:\`, and runs to the next blank.
pub fn paths_in(clause: &str) -> Vec<&str> {
    clause.split_whitespace().filter_map(path_in_word).collect()
}

fn path_in_word(word: &str) -> Option<&str> {
    let drive_at = word.as_bytes().windows(4).position(is_start_on_drive);
    let (before, rest) = word.split_at(drive_at.or(word.find(['/', '~']))?);
    let path = rest.trim_end_matches(['.', '"', '\'', '`', '」', '”']);
    let after_mark = &path[1..];

    let is_in_home = path == "~" || path.starts_with("~/") || path.starts_with(r"~\");
    let looks_like_path = drive_at.is_some() || is_in_home || after_mark.starts_with(is_latin);
    // In `npm/pnpm` and in `微信/QQ` the slash only separates two names.
    let only_separates = before.ends_with(is_latin)
        || (!before.is_ascii() && after_mark.starts_with(char::is_uppercase));
    (looks_like_path && !only_separates).then_some(path)
}

fn is_start_on_drive(start: &[u8]) -> bool {
    matches!(start, [letter, b':', b'/' | b'\\', _] if letter.is_ascii_alphabetic())
}

/// Finds the first size in lower-case text, in bytes: `20 gb`, `1.5t` or `20 个 g`.
///
/// The units are binary, as they are where sizes are shown.
pub fn size_in(text: &str) -> Option<u64> {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    numbers_in(text, is_numeric).find_map(|(number, after)| {
        let unit = after
            .trim_start_matches([' ', '个'])
            .split(|character: char| !character.is_ascii_alphabetic())
            .next()?;
        let power = match unit {
            "k" | "kb" | "kib" => 1,
            "m" | "mb" | "mib" => 2,
            "g" | "gb" | "gib" => 3,
            "t" | "tb" | "tib" => 4,
            _ => return None,
        };
        Some((number.parse::<f64>().ok()? * 1024f64.powi(power)) as u64)
    })
}

/// Finds the first length of time in lower-case text, in days.
///
/// "Older than 60 days" and "keep the last 60 days" both spare what is newer, so the words around
/// it do not matter.
pub fn days_in(text: &str) -> Option<u32> {
    numbers_in(text, |character| character.is_ascii_digit()).find_map(|(number, after)| {
        let after = after.trim_start_matches([' ', '-']);
        let (_, unit_days) = TIME_UNITS
            .iter()
            .find(|(unit, _)| after.starts_with(unit))?;
        let days = number.parse::<u32>().ok()?.checked_mul(*unit_days)?;
        (days <= MOST_YEARS * 365).then_some(days)
    })
}

/// Finds each number that has text after it, along with that text.
///
/// A number starts with a digit, and goes on for as long as `is_numeric` holds.
fn numbers_in(text: &str, is_numeric: fn(char) -> bool) -> impl Iterator<Item = (&str, &str)> {
    text.char_indices()
        .filter(move |(at, first)| first.is_ascii_digit() && !text[..*at].ends_with(is_numeric))
        .filter_map(move |(at, _)| {
            let rest = &text[at..];
            let length = rest.find(|character| !is_numeric(character))?;
            Some(rest.split_at(length))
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
