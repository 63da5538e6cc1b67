//! Recognises the awk programs that only print: those with no `system`, `getline`, pipe or
//! redirection, and no choosing of other files.
//!
//! It reads tokens and builds no tree. Where awks could read a token in different ways, the program
//! is rejected.

use super::sed::{past_regex, past_text};

const FORBIDDEN_NAMES: &[&str] = &[
    "system",
    "getline",
    "ARGV",
    "ARGC",
    "SYMTAB",
    "FUNCTAB",
    "extension",
];
/// The keywords after which awks disagree on whether `/` divides or starts a regex.
const AMBIGUOUS_BEFORE_SLASH: &[&str] = &[
    "print", "printf", "return", "in", "length", "case", "else", "do", "exit", "delete", "next",
    "nextfile", "break", "continue",
];
/// The statements whose brackets hold a condition. After the closing one, a `/` could open a regex.
const CONDITIONS: &[&str] = &["if", "while", "for", "switch"];

/// What a `/` would be here. Getting that wrong would let a regex pass for code, or code for a
/// regex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SlashMeaning {
    Divides,
    OpensRegex,
    Ambiguous,
}

pub fn only_prints(program: &str) -> bool {
    let mut scanner = AwkScanner {
        rest: program,
        slash: SlashMeaning::OpensRegex,
        last_token: "",
        brackets: Vec::new(),
        printing_at: None,
    };
    scanner.scan().is_some()
}

/// A pass over a program. Its methods return `None` for a program that may do more than print.
struct AwkScanner<'p> {
    rest: &'p str,
    /// What a `/` would be if it came next.
    slash: SlashMeaning,
    last_token: &'p str,
    /// For each open bracket, whether it holds a statement's condition.
    brackets: Vec<bool>,
    /// Inside a `print`, the depth of brackets at which `>` redirects.
    printing_at: Option<usize>,
}

impl AwkScanner<'_> {
    fn scan(&mut self) -> Option<()> {
        while let Some(first) = self.rest.chars().next() {
            let word_length = self
                .rest
                .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
                .unwrap_or(self.rest.len());
            let (token, after) = self.rest.split_at(word_length.max(first.len_utf8()));
            self.rest = after;

            self.slash = match first {
                ' ' | '\t' => continue,
                '0'..='9' => check_number(token)?,
                _ if word_length > 0 => self.check_name(token)?,
                _ => self.check_symbol(first)?,
            };
            self.last_token = token;
        }
        Some(())
    }

    /// Checks a name or a keyword, and returns what a `/` after it would be.
    fn check_name(&mut self, name: &str) -> Option<SlashMeaning> {
        if FORBIDDEN_NAMES.contains(&name) {
            return None;
        }
        if !AMBIGUOUS_BEFORE_SLASH.contains(&name) {
            return Some(SlashMeaning::Divides);
        }
        if name.starts_with("print") {
            // A newline may have ended the last `print`, and one in the head of a `for` redirects
            // too.
            self.printing_at = self.printing_at.max(Some(self.brackets.len()));
        }
        Some(SlashMeaning::Ambiguous)
    }

    /// Checks a symbol, skips the string or regex that it opens, and returns what a `/` after that
    /// would be.
    fn check_symbol(&mut self, symbol: char) -> Option<SlashMeaning> {
        let meaning = match symbol {
            // `1.e1system` is two tokens, and the name would seem to start at the exponent.
            '.' if self
                .rest
                .starts_with(|next: char| next.is_ascii_alphabetic()) =>
            {
                return None;
            }
            '"' => {
                self.rest = past_text(self.rest, '"')?;
                SlashMeaning::Divides
            }
            '/' if self.slash == SlashMeaning::OpensRegex => {
                self.skip_regex()?;
                SlashMeaning::Ambiguous
            }
            '/' if self.slash == SlashMeaning::Ambiguous || self.rest.starts_with('=') => {
                return None;
            }
            // A single `|` is a pipe.
            '|' => {
                self.rest = self.rest.strip_prefix('|')?;
                SlashMeaning::OpensRegex
            }
            '>' if self.would_redirect() => return None,
            '(' | '[' => {
                self.brackets.push(CONDITIONS.contains(&self.last_token));
                SlashMeaning::OpensRegex
            }
            ')' | ']' => {
                let held_condition = self.brackets.pop()?;
                if held_condition {
                    SlashMeaning::Ambiguous
                } else {
                    SlashMeaning::Divides
                }
            }
            ';' | '}' => {
                self.printing_at = None;
                SlashMeaning::OpensRegex
            }
            '+' | '-' | '$' | '.' => SlashMeaning::Ambiguous,
            '\n' if !self.brackets.is_empty() => SlashMeaning::Ambiguous,
            '\n' | '{' | ',' | '/' | '*' | '%' | '^' | '=' | '<' | '>' | '!' | '~' | '&' | '?'
            | ':' => SlashMeaning::OpensRegex,
            _ => return None,
        };
        Some(meaning)
    }

    fn skip_regex(&mut self) -> Option<()> {
        let after = past_regex(self.rest, '/')?;
        // Some awks end a regex at a `/` inside `[ ]`, so it must end at one place either way.
        if past_text(self.rest, '/') != Some(after) {
            return None;
        }
        self.rest = after;
        Some(())
    }

    /// Whether a `>` here would send a `print` to a file, and not compare.
    fn would_redirect(&self) -> bool {
        self.printing_at
            .is_some_and(|depth| self.brackets.len() <= depth)
    }
}

/// Rejects a number with a name run into it, since `1system` is two tokens.
fn check_number(token: &str) -> Option<SlashMeaning> {
    let is_number = token
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'e');
    is_number.then_some(SlashMeaning::Divides)
}

#[cfg(test)]
mod tests {
    use super::only_prints;

    #[test]
    fn an_exponent_does_not_hide_the_name_after_it() {
        for number in [
            "1e1", "1E1", "1.e1", "1.E1", "1.e", "1.e+1", "1.5e1", ".5e1", "1.", "0x1", "0x1.p1",
        ] {
            for rest in ["system(1)", "getline"] {
                assert!(
                    !only_prints(&format!("BEGIN {{x = {number}{rest}}}")),
                    "{number}{rest}"
                );
            }
        }
        assert!(only_prints("$1 > 1.5e9 {print $1 * .5, 1., 1e3}"));
    }

    #[test]
    fn an_earlier_print_does_not_hide_a_redirection_in_brackets() {
        for before in ["", "print 1;", "print 1\n", "printf 1\n"] {
            for head in [
                "print 1 > $1; 0;",
                "printf 1 >> $1; 0;",
                "; 0; print 1 > $1",
            ] {
                assert!(
                    !only_prints(&format!("{{{before} for ({head}) {{}}}}")),
                    "{before} {head}"
                );
            }
        }
        assert!(only_prints("{print 1\nif ($1 > 2) print ($1 > 3)}"));
    }
}
