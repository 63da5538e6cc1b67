//! Fills in what `%` brings into a line: environment variables, and the variables of `for`.

use crate::shell::analysis::Analysis;
use crate::shell::call::Cwd;
use crate::shell::programs::environment;
use crate::shell::windows::{self, GAP};
use crate::verdict::OpaqueReason;

/// The work of looking up one variable.
const VARIABLE_WORK: usize = 256;

/// Fills in each `%NAME%`, with [`GAP`] for a value that is not known. Such a value is taken to
/// hold no operator, because it is the person's own or has passed our check of `set`.
pub fn expand_variables(analysis: &mut Analysis<'_>, line: &str, cwd: &Cwd) -> String {
    let mut expanded = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('%') {
        expanded.push_str(before);
        let length = after
            .find(|letter| !is_name_letter(letter))
            .unwrap_or(after.len());
        let (name, tail) = after.split_at(length);

        // One letter is the variable of a `for`, which no `set` may define.
        if length > 1 && tail.starts_with('%') && analysis.afford(VARIABLE_WORK) {
            expanded.push_str(&value_of(analysis, &name.to_ascii_lowercase(), cwd));
            rest = &tail[1..];
        } else {
            check_unexpanded(analysis, after, length);
            expanded.push('%');
            rest = after;
        }
    }
    expanded + rest
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_()".contains(letter)
}

/// Judges the `text` after a `%` that we leave as it is, though cmd may expand it. Its first
/// `name_length` bytes are letters of a name.
fn check_unexpanded(analysis: &mut Analysis<'_>, text: &str, name_length: usize) {
    // `%=C:%` is a folder's name.
    if text.starts_with('=') {
        return analysis.report_opaque(OpaqueReason::Unsupported);
    }
    if name_length <= 1 {
        return;
    }
    let Some((suffix, _)) = text[name_length..].split_once('%') else {
        return;
    };

    // A name may also hold a dash or a dot, as in `%API-KEY%`.
    if suffix.starts_with(['-', '.']) && !suffix.contains([' ', '"', '\\']) {
        environment::read(analysis, &text[..name_length + suffix.len()]);
    }
    // `%NAME:a=b%` can make any text.
    if suffix.starts_with(':') {
        analysis.report_opaque(OpaqueReason::Unsupported);
    }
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

/// The variable of a `for`, with its value in one turn of the loop.
pub struct LoopVariable {
    pub letter: char,
    pub text: String,
}

impl LoopVariable {
    /// Fills in `%v` and its forms such as `%~zv`. That happens after parsing, so a value is never
    /// an operator.
    pub fn fill(&self, text: &str) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('%') {
            filled.push_str(before);
            let Some((modifiers, tail)) = self.split_reference(after) else {
                filled.push('%');
                rest = after;
                continue;
            };

            let value = self.modified(modifiers);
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

    /// The variable's value under `modifiers` such as `~f`.
    fn modified(&self, modifiers: &str) -> String {
        match modifiers.to_ascii_lowercase().as_str() {
            "" => self.text.clone(),
            "~" | "~f" => self.text.trim_matches('"').into(),
            "~z" => "0".into(),
            _ if self.text.contains(GAP) => GAP.into(),
            // The others give some part of a path. This pattern could lead anywhere, as that could,
            // and holds no quote.
            _ => "*\\..".into(),
        }
    }

    /// If the `text` after a `%` names this variable, returns the modifiers before its letter and
    /// the text after it.
    fn split_reference<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let modifiers_end = match text.strip_prefix('~') {
            Some(rest) => text.len() - rest.trim_start_matches(is_modifier).len(),
            None => 0,
        };
        // The variable's letter may be a modifier too, so the longest reading wins.
        let at = (0..=modifiers_end)
            .rev()
            .find(|at| text[*at..].starts_with(self.letter))?;
        Some((&text[..at], &text[at + 1..]))
    }
}

fn is_modifier(letter: char) -> bool {
    "fdpnxsatz".contains(letter.to_ascii_lowercase())
}
