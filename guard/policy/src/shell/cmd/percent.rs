//! What `%` brings into a line: environment variables, and the variables of `for`.

use crate::shell::analysis::Analysis;
use crate::shell::call::Cwd;
use crate::shell::programs::environment;
use crate::shell::windows::{self, GAP};
use crate::verdict::OpaqueReason;

/// Fills in `%NAME%`. An unknown value holds no operator: it is the person's own, or passed our check of `set`.
pub fn expand_variables(analysis: &mut Analysis<'_>, line: &str, cwd: &Cwd) -> String {
    let (mut expanded, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('%') {
        expanded.push_str(before);
        let length = after
            .find(|it: char| !it.is_ascii_alphanumeric() && !"_()".contains(it))
            .unwrap_or(after.len());
        let (name, tail) = (after[..length].to_ascii_lowercase(), &after[length..]);
        // One letter is the variable of a `for`, which no `set` may define.
        if length > 1 && tail.starts_with('%') && analysis.afford(256) {
            expanded.push_str(&value_of(analysis, &name, cwd));
            rest = &tail[1..];
            continue;
        }
        // A name may also hold a dash or a dot, as in `%API-KEY%`.
        let rest_of_name = tail
            .split('%')
            .next()
            .filter(|_| length > 1 && tail.contains('%'))
            .unwrap_or(" ");
        if rest_of_name.starts_with(['-', '.']) && !rest_of_name.contains([' ', '"', '\\']) {
            environment::read(analysis, &after[..length + rest_of_name.len()]);
        }
        // `%NAME:a=b%` can make any text, and `%=C:%` is a folder's name.
        if (length > 1 && tail.starts_with(':') && tail.contains('%')) || after.starts_with('=') {
            analysis.report_opaque(OpaqueReason::Unsupported);
        }
        expanded.push('%');
        rest = after;
    }
    expanded + rest
}

fn value_of(analysis: &mut Analysis<'_>, name: &str, cwd: &Cwd) -> String {
    match (name, cwd.candidates()) {
        ("cd", Some([folder])) => return folder.to_string(),
        ("errorlevel", _) => return "0".into(),
        // These are not the person's own, and may hold `&`.
        ("cd" | "__cd__" | "cmdcmdline", _) => analysis.report_opaque(OpaqueReason::UnknownValue),
        _ => {}
    }
    windows::variable(analysis.setting.machine, name).unwrap_or_else(|| {
        environment::read(analysis, &name.to_ascii_uppercase());
        GAP.into()
    })
}

/// The variable of a `for`, in one turn.
pub struct LoopVariable {
    pub letter: char,
    pub text: String,
}

impl LoopVariable {
    /// Fills in `%v` and its forms such as `%~zv`. That happens after parsing, so a value is never an operator.
    pub fn fill(&self, text: &str) -> String {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('%') {
            filled.push_str(before);
            let Some((modifiers, tail)) = self.reference(after) else {
                filled.push('%');
                rest = after;
                continue;
            };
            let modifiers = modifiers.to_ascii_lowercase();
            let value = match modifiers.as_str() {
                "" => self.text.clone(),
                "~" | "~f" => self.text.trim_matches('"').into(),
                "~z" => "0".into(),
                _ if self.text.contains(GAP) => GAP.into(),
                // Some part of a path, which is no pattern of ours, but holds no quote either.
                _ => "*\\..".into(),
            };
            let is_quoted = filled.matches('"').count() % 2 == 1;
            filled.push_str(&value);
            // A name that a pattern found may have spaces, and so be several words.
            if !is_quoted && value.contains(['*', '?']) {
                filled.extend([' ', GAP]);
            }
            rest = tail;
        }
        filled + rest
    }

    /// The modifiers with which `text` starts by naming this variable, and what follows its letter.
    fn reference<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let reach = text.strip_prefix('~').map_or(0, |rest| {
            1 + rest
                .find(|it: char| !"fdpnxsatz".contains(it.to_ascii_lowercase()))
                .unwrap_or(rest.len())
        });
        let at = (0..=reach)
            .rev()
            .find(|at| text[*at..].starts_with(self.letter))?;
        Some((&text[..at], &text[at + 1..]))
    }
}
