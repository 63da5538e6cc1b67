//! The sed scripts that only print: no `w`, `r` or `e`, as a command or as a flag of `s`.
//!
//! Each `past_` function returns what follows the thing it names, or `None` when that is not known
//! to only print.

pub fn only_prints(script: &str) -> bool {
    let mut rest = script;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', ';', '}']);
        if rest.is_empty() {
            return true;
        }
        match past_command(rest) {
            Some(after) => rest = after,
            None => return false,
        }
    }
}

fn past_command(text: &str) -> Option<&str> {
    let mut rest = past_address(text)?;
    if let Some(second) = rest.strip_prefix(',') {
        rest = past_address(second.trim_start_matches(' '))?;
    }
    let mut letters = rest.trim_start_matches([' ', '!']).chars();
    rest = match letters.next()? {
        '{' => return Some(letters.as_str()),
        'p' | 'P' | 'd' | 'D' | 'n' | 'N' | 'g' | 'G' | 'h' | 'H' | 'x' | 'q' | 'Q' | 'l' | '=' => {
            letters.as_str()
        }
        name @ ('s' | 'y') => {
            let delimiter = letters
                .next()
                .filter(|letter| "/|#,:@!%_~;".contains(*letter))?;
            let replacement = if name == 's' {
                past_regex(letters.as_str(), delimiter)?
            } else {
                past_text(letters.as_str(), delimiter)?
            };
            past_text(replacement, delimiter)?
                .trim_start_matches(|flag: char| flag.is_ascii_digit() || "gpiI".contains(flag))
        }
        _ => return None,
    };
    Some(rest.trim_start_matches(' '))
        .filter(|rest| rest.is_empty() || rest.starts_with([';', '\n', '}']))
}

fn past_address(text: &str) -> Option<&str> {
    match text.strip_prefix('/') {
        Some(pattern) => {
            past_regex(pattern, '/').map(|rest| rest.strip_prefix('I').unwrap_or(rest))
        }
        None => {
            Some(text.trim_start_matches(|letter: char| {
                letter.is_ascii_digit() || "$~+".contains(letter)
            }))
        }
    }
}

pub fn past_text(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\n' => return None,
            '\\' => drop(letters.next()?),
            letter if letter == delimiter => return Some(letters.as_str()),
            _ => {}
        }
    }
}

/// A delimiter inside `[ ]` does not end a regex.
pub fn past_regex(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\n' => return None,
            '\\' => drop(letters.next()?),
            '[' => letters = past_class(letters.as_str())?.chars(),
            letter if letter == delimiter => return Some(letters.as_str()),
            _ => {}
        }
    }
}

/// Sed and awk differ on `\]`, so there may be none.
fn past_class(text: &str) -> Option<&str> {
    let text = text.strip_prefix('^').unwrap_or(text);
    let mut rest = text.strip_prefix(']').unwrap_or(text);
    loop {
        let at = rest
            .find(['[', ']', '\n'])
            .filter(|at| !rest[..*at].ends_with('\\'))?;
        rest = match rest[at..].strip_prefix(']') {
            Some(after) => return Some(after),
            None => rest[at..]
                .strip_prefix("[:")?
                .trim_start_matches(char::is_alphabetic)
                .strip_prefix(":]")?,
        };
    }
}
