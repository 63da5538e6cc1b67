//! Recognises the sed scripts that only print: those with no `w`, `r` or `e`, as a command or as a
//! flag of `s`.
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
        command @ ('s' | 'y') => past_substitution(command, letters.as_str())?,
        _ => return None,
    };

    let rest = rest.trim_start_matches(' ');
    let ends_here = rest.is_empty() || rest.starts_with([';', '\n', '}']);
    ends_here.then_some(rest)
}

/// Skips the `/from/to/flags` of an `s` or a `y`.
fn past_substitution(command: char, text: &str) -> Option<&str> {
    let mut letters = text.chars();
    let delimiter = letters
        .next()
        .filter(|letter| "/|#,:@!%_~;".contains(*letter))?;
    let replacement = if command == 's' {
        past_regex(letters.as_str(), delimiter)?
    } else {
        past_text(letters.as_str(), delimiter)?
    };
    let flags = past_text(replacement, delimiter)?;
    Some(flags.trim_start_matches(|flag: char| flag.is_ascii_digit() || "gpiI".contains(flag)))
}

/// Skips a regex or a line number, if there is one.
fn past_address(text: &str) -> Option<&str> {
    if let Some(regex) = text.strip_prefix('/') {
        let rest = past_regex(regex, '/')?;
        return Some(rest.strip_prefix('I').unwrap_or(rest));
    }
    let is_of_line_number = |letter: char| letter.is_ascii_digit() || "$~+".contains(letter);
    Some(text.trim_start_matches(is_of_line_number))
}

/// Skips text up to and including a `delimiter` that is not escaped.
pub fn past_text(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\n' => return None,
            '\\' => {
                letters.next()?;
            }
            letter if letter == delimiter => return Some(letters.as_str()),
            _ => {}
        }
    }
}

/// Like [`past_text`], except that a delimiter inside `[ ]` does not end a regex.
pub fn past_regex(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\n' => return None,
            '\\' => {
                letters.next()?;
            }
            '[' => letters = past_class(letters.as_str())?.chars(),
            letter if letter == delimiter => return Some(letters.as_str()),
            _ => {}
        }
    }
}

/// Skips the rest of a `[ ]`. Sed and awk differ on `\]`, so a class that has one is rejected.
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
