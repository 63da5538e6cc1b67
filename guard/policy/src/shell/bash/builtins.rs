//! Follows the builtins that touch the shell's own state, or evaluate their arguments.
//!
//! Only a builtin that is called directly is followed. Behind `command` or `builtin` it is an
//! unknown program.

use super::cursor::BashResult;
use super::evaluate::BashEvaluator;
use super::state::{BashState, Binding};
use super::syntax::is_name;
use crate::shell::call::{Cwd, ProgramCall};
use crate::shell::programs::environment;
use crate::shell::programs::options::{Grammar, scan};
use crate::shell::value::{Value, WordCount};
use crate::verdict::Finding;
use crate::verdict::OpaqueReason::{ShellState, UnknownOption, UnknownValue, Unsupported};

/// The escapes that could spell `%` in a format. Zsh reads escapes before it looks for directives.
const PERCENT_ESCAPES: [&str; 5] = [r"\x", r"\u", r"\U", r"\45", r"\045"];

impl BashEvaluator<'_, '_> {
    /// Judges `call` and applies it to `state` if it is one of these builtins. Returns whether it
    /// was.
    pub fn builtin(&mut self, call: ProgramCall<'_>, state: &mut BashState) -> bool {
        let Some(name) = call.program.literal() else {
            return false;
        };
        let arguments = call.arguments;
        let checked = match name {
            "set" | "export" if arguments.iter().all(|argument| argument.is("-p")) => {
                self.analysis.report(Finding::Environment);
                Ok(())
            }
            "cd" => self.change_folder(arguments, state),
            "read" => self.read(arguments, state),
            "mapfile" | "readarray" => self.read_lines(arguments, state),
            "export" => self.export(arguments, state),
            "printf" => check_printf(arguments),
            "test" | "[" => check_test(arguments),
            "set" => check_set(arguments),
            "break" | "continue" if arguments.is_empty() => {
                self.jump_states.add(state);
                Ok(())
            }
            "exit" if arguments.iter().all(Value::is_number) => Ok(()),
            "wait" if arguments.is_empty() => Ok(()),
            "break" | "continue" | "exit" | "wait" => Err(Unsupported),
            "pushd" if arguments.len() == 1 => self.change_folder(arguments, state),
            "pushd" => self.change_folder(arguments, state).and(Err(ShellState)),
            // An earlier command may have filled the stack.
            "popd" if arguments.is_empty() => {
                state.cwd = Cwd::unknown();
                Ok(())
            }
            _ => return false,
        };
        if let Err(why) = checked {
            self.analysis.report_opaque(why);
        }
        true
    }

    fn change_folder(&mut self, arguments: &[Value], state: &mut BashState) -> BashResult<()> {
        let target = match arguments {
            [] => Some(self.variable("HOME", state)),
            [target] => Some(target.clone()),
            [dashes, target] if dashes.is("--") => Some(target.clone()),
            _ => None,
        };
        state.cwd = match target {
            // `-` and zsh's `+1` go back to a folder that only the shell remembers.
            Some(target) if target.head().starts_with(['-', '+']) => Cwd::unknown(),
            Some(target) => self.analysis.cwd_after_cd(&state.cwd, &target),
            None => Cwd::unknown(),
        };
        Ok(())
    }

    fn read(&mut self, arguments: &[Value], state: &mut BashState) -> BashResult<()> {
        let scanned = scan(Grammar::of("-r -d="), arguments)?;
        if scanned.flags.iter().any(|flag| flag.follows_operand) {
            return Err(UnknownOption);
        }
        for operand in scanned.operands {
            let name = variable_name(operand)?;
            self.assign(name, Binding::Scalar(Value::unknown()), state);
        }
        Ok(())
    }

    /// Follows `mapfile`. Its option `-C` is refused, because that names a command to call.
    fn read_lines(&mut self, arguments: &[Value], state: &mut BashState) -> BashResult<()> {
        let scanned = scan(Grammar::leading("-t -d="), arguments)?;
        let [operand] = scanned.operands.as_slice() else {
            return Err(UnknownOption);
        };
        let name = variable_name(operand)?;
        self.assign(name, Binding::Array(vec![Value::unknown_words()]), state);
        Ok(())
    }

    /// Follows `export`, which is allowed only for variables that affect how output looks.
    fn export(&mut self, arguments: &[Value], state: &mut BashState) -> BashResult<()> {
        let mut checked = Ok(());
        for argument in arguments {
            let (name, _) = argument.head().split_once('=').ok_or(ShellState)?;
            let value = argument.after(name.len() + 1);
            if !environment::only_affects_display(name, &value) {
                checked = Err(ShellState);
            }
            state.set(name, Binding::Scalar(value));
        }
        checked
    }
}

fn variable_name(operand: &Value) -> BashResult<&str> {
    operand
        .literal()
        .filter(|name| is_name(name))
        .ok_or(UnknownValue)
}

/// Allows `set` only for the options that make a script stop sooner, as in `set -euo pipefail`.
fn check_set(arguments: &[Value]) -> BashResult<()> {
    let mut words = arguments.iter().map(Value::literal);
    while let Some(word) = words.next() {
        let letters = word
            .and_then(|word| word.strip_prefix(['-', '+']))
            .ok_or(ShellState)?;
        let is_harmless = match letters.strip_suffix('o') {
            Some(before) => {
                let name = words.next().flatten();
                only_stop_sooner(before) && matches!(name, Some("pipefail" | "errexit" | "nounset"))
            }
            None => !letters.is_empty() && only_stop_sooner(letters),
        };
        if !is_harmless {
            return Err(ShellState);
        }
    }
    Ok(())
}

fn only_stop_sooner(letters: &str) -> bool {
    letters.chars().all(|letter| "eu".contains(letter))
}

/// Refuses a `test` that could run a command. `-v name` evaluates a subscript in the name, so
/// nothing that could hold one may follow what could be `-v`.
fn check_test(arguments: &[Value]) -> BashResult<()> {
    for (at, value) in arguments.iter().enumerate() {
        if !could_evaluate_operand(value) {
            continue;
        }
        // A value that becomes several words could bring its own operand.
        if value.count != WordCount::One {
            return Err(UnknownValue);
        }
        // A value that may vanish leaves the next one to be the operand.
        let operand = arguments[at + 1..]
            .iter()
            .find(|next| next.count != WordCount::Any || !has_no_subscript(next));
        if !operand.is_none_or(has_no_subscript) {
            return Err(UnknownValue);
        }
    }
    Ok(())
}

fn could_evaluate_operand(value: &Value) -> bool {
    ["-v", "-R", "-t"]
        .iter()
        .any(|operator| value.could_be(operator))
}

fn has_no_subscript(value: &Value) -> bool {
    value.is_number() || value.literal().is_some_and(|text| !text.contains('['))
}

/// Refuses a `printf` that could do more than print. `-v` and `%n` assign to a variable, and zsh
/// evaluates the argument of `%d` as arithmetic.
fn check_printf(arguments: &[Value]) -> BashResult<()> {
    let has_dashes = arguments.first().is_some_and(|first| first.is("--"));
    let [format, values @ ..] = &arguments[usize::from(has_dashes)..] else {
        return Err(Unsupported);
    };
    let format = format.literal().ok_or(UnknownValue)?;
    if format.starts_with('-') && !has_dashes {
        return Err(UnknownOption);
    }

    let takes_number = numeric_directives(format)?;
    if !takes_number.contains(&true) {
        return Ok(());
    }
    // The format is used again until the values run out.
    let keeps_positions = values.iter().all(|value| value.count == WordCount::One);
    for (value, takes_number) in values.iter().zip(takes_number.iter().cycle()) {
        let could_be_evaluated = *takes_number || !keeps_positions;
        if could_be_evaluated && !value.is_number() {
            return Err(UnknownValue);
        }
    }
    Ok(())
}

/// For each directive of `format` that takes a value, whether that value is read as a number.
fn numeric_directives(format: &str) -> BashResult<Vec<bool>> {
    if PERCENT_ESCAPES.iter().any(|escape| format.contains(escape)) {
        return Err(Unsupported);
    }
    let mut takes_number = Vec::new();
    let mut rest = format;
    while let Some((_, directive)) = rest.split_once('%') {
        let conversion = directive
            .trim_start_matches(|letter: char| letter.is_ascii_digit() || "-+ .'".contains(letter));
        match conversion.chars().next() {
            Some('%') => {}
            Some('s' | 'q' | 'b' | 'c') => takes_number.push(false),
            Some('d' | 'i' | 'u' | 'f' | 'g' | 'x') => takes_number.push(true),
            _ => return Err(Unsupported),
        }
        rest = &conversion[1..];
    }
    Ok(takes_number)
}
