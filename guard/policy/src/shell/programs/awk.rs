//! The awk programs that only print: no `system`, `getline`, pipe or redirection, and no choosing
//! of other files.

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
/// After one of these, awks disagree on whether `/` divides.
const AMBIGUOUS_BEFORE_SLASH: &[&str] = &[
    "print", "printf", "return", "in", "length", "case", "else", "do", "exit", "delete", "next",
    "nextfile", "break", "continue",
];
const CONDITIONS: &[&str] = &["if", "while", "for", "switch"];

/// What a `/` would be here. Getting that wrong would let a regex pass for code, or code for a
/// regex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slash {
    Divides,
    OpensRegex,
    Ambiguous,
}

pub fn only_prints(program: &str) -> bool {
    check(program).is_some()
}

fn check(program: &str) -> Option<()> {
    let mut rest = program;
    let mut slash = Slash::OpensRegex;
    let mut last_name = "";
    // For each open bracket, whether it holds a statement's condition.
    let mut brackets = Vec::new();
    // Inside a `print`, the depth of brackets at which `>` redirects.
    let mut printing_at = None;
    while let Some(first) = rest.chars().next() {
        let name_ends = rest
            .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            .unwrap_or(rest.len());
        let (token, after) = rest.split_at(name_ends.max(first.len_utf8()));
        rest = after;
        slash = match first {
            ' ' | '\t' => continue,
            // `1system` is two tokens.
            '0'..='9' => token
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'e')
                .then_some(Slash::Divides)?,
            // So is `1.e1system`, where the name would seem to start at the exponent.
            '.' if rest.starts_with(|next: char| next.is_ascii_alphabetic()) => return None,
            _ if FORBIDDEN_NAMES.contains(&token) => return None,
            _ if AMBIGUOUS_BEFORE_SLASH.contains(&token) => {
                // A newline may have ended the last `print`, and one in the head of a `for`
                // redirects too.
                printing_at = printing_at.max(token.starts_with("print").then_some(brackets.len()));
                Slash::Ambiguous
            }
            _ if name_ends > 0 => Slash::Divides,
            '"' => {
                rest = past_text(rest, '"')?;
                Slash::Divides
            }
            '/' if slash == Slash::OpensRegex => {
                // Some awks end a regex at a `/` inside `[ ]`, so it must end at one place either
                // way.
                rest =
                    past_regex(rest, '/').filter(|after| Some(*after) == past_text(rest, '/'))?;
                Slash::Ambiguous
            }
            '/' if slash == Slash::Ambiguous || rest.starts_with('=') => return None,
            '|' => {
                rest = rest.strip_prefix('|')?;
                Slash::OpensRegex
            }
            '>' if printing_at.is_some_and(|depth| brackets.len() <= depth) => return None,
            '(' | '[' => {
                brackets.push(CONDITIONS.contains(&last_name));
                Slash::OpensRegex
            }
            ')' | ']' => {
                if brackets.pop()? {
                    Slash::Ambiguous
                } else {
                    Slash::Divides
                }
            }
            ';' | '}' => {
                printing_at = None;
                Slash::OpensRegex
            }
            '+' | '-' | '$' | '.' => Slash::Ambiguous,
            '\n' if !brackets.is_empty() => Slash::Ambiguous,
            '\n' | '{' | ',' | '/' | '*' | '%' | '^' | '=' | '<' | '>' | '!' | '~' | '&' | '?'
            | ':' => Slash::OpensRegex,
            _ => return None,
        };
        last_name = token;
    }
    Some(())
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
