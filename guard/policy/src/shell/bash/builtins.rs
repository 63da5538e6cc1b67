//! The builtins that touch the shell's own state, or evaluate their arguments.
//!
//! Only a builtin that is called directly is followed. Behind `command` or `builtin` it is an unknown program.

use super::evaluate::{Evaluator, add_state};
use super::state::{Binding, State};
use super::syntax::is_name;
use crate::shell::call::{Cwd, PipeContent, ProgramCall};
use crate::shell::programs::environment;
use crate::shell::programs::options::{Grammar, scan};
use crate::shell::value::{Value, WordCount};
use crate::verdict::Finding;
use crate::verdict::OpaqueReason::{self, ShellState, UnknownOption, UnknownValue, Unsupported};

type Checked = Result<(), OpaqueReason>;

impl Evaluator<'_, '_> {
    /// `None` when the call is not to one of them.
    pub fn builtin(&mut self, call: ProgramCall<'_>, state: &mut State) -> Option<PipeContent> {
        let arguments = call.arguments;
        let checked = match call.program.literal()? {
            "set" | "export" if arguments.iter().all(|argument| argument.is("-p")) => {
                self.analysis.report(Finding::Environment);
                Ok(())
            }
            "cd" => self.change_folder(arguments, state),
            "read" => self.read(arguments, state),
            "mapfile" | "readarray" => self.read_lines(arguments, state),
            "export" => self.export(arguments, state),
            "printf" => printf(arguments),
            "test" | "[" => test(arguments),
            "set" => set(arguments),
            "break" | "continue" if arguments.is_empty() => {
                add_state(&mut self.jumps, state);
                Ok(())
            }
            "exit" if arguments.iter().all(Value::is_number) => Ok(()),
            "wait" if arguments.is_empty() => Ok(()),
            "break" | "continue" | "exit" | "wait" => Err(Unsupported),
            "pushd" if arguments.len() == 1 => self.change_folder(arguments, state),
            // An earlier command may have filled the stack.
            "popd" if arguments.is_empty() => {
                state.cwd = Cwd::unknown();
                Ok(())
            }
            "pushd" => self.change_folder(arguments, state).and(Err(ShellState)),
            _ => return None,
        };
        if let Err(why) = checked {
            self.analysis.report_opaque(why);
        }
        Some(PipeContent::Unknown)
    }

    fn change_folder(&mut self, arguments: &[Value], state: &mut State) -> Checked {
        let target = match arguments {
            [] => Some(self.variable("HOME", state)),
            [target] => Some(target.clone()),
            [dashes, target] if dashes.is("--") => Some(target.clone()),
            _ => None,
        };
        // `-` and zsh's `+1` go back to a folder that only the shell remembers.
        let target = target.filter(|target| !target.head().starts_with(['-', '+']));
        state.cwd = target.map_or_else(Cwd::unknown, |target| {
            self.analysis.cwd_after_cd(&state.cwd, &target)
        });
        Ok(())
    }

    fn read(&mut self, arguments: &[Value], state: &mut State) -> Checked {
        let scanned = scan(Grammar::of("-r -d="), arguments)?;
        if scanned.flags.iter().any(|flag| flag.follows_operand) {
            return Err(UnknownOption);
        }
        for operand in scanned.operands {
            self.assign(
                variable_name(operand)?,
                Binding::Scalar(Value::unknown()),
                state,
            );
        }
        Ok(())
    }

    /// Without `-C`, which names a command to call.
    fn read_lines(&mut self, arguments: &[Value], state: &mut State) -> Checked {
        let scanned = scan(Grammar::leading("-t -d="), arguments)?;
        let [operand] = scanned.operands.as_slice() else {
            return Err(UnknownOption);
        };
        self.assign(
            variable_name(operand)?,
            Binding::Array(vec![Value::unknown_words()]),
            state,
        );
        Ok(())
    }

    fn export(&mut self, arguments: &[Value], state: &mut State) -> Checked {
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

fn variable_name(operand: &Value) -> Result<&str, OpaqueReason> {
    operand
        .literal()
        .filter(|name| is_name(name))
        .ok_or(UnknownValue)
}

/// Only the options that make a script stop sooner.
fn set(arguments: &[Value]) -> Checked {
    let mut words = arguments.iter().map(Value::literal);
    while let Some(word) = words.next() {
        let letters = word
            .and_then(|word| word.strip_prefix(['-', '+']))
            .ok_or(ShellState)?;
        let (letters, is_named) = letters
            .strip_suffix('o')
            .map_or((letters, false), |letters| (letters, true));
        let is_known_name =
            !is_named || matches!(words.next(), Some(Some("pipefail" | "errexit" | "nounset")));
        if !is_known_name
            || !letters.chars().all(|letter| "eu".contains(letter))
            || (letters.is_empty() && !is_named)
        {
            return Err(ShellState);
        }
    }
    Ok(())
}

/// `-v name` evaluates a subscript in the name, so nothing that could hold one may follow what could be `-v`.
fn test(arguments: &[Value]) -> Checked {
    let could_evaluate = |value: &Value| {
        ["-v", "-R", "-t"]
            .iter()
            .any(|operator| value.could_be(operator))
    };
    let is_inert = |value: &Value| {
        value.is_number() || value.literal().is_some_and(|text| !text.contains('['))
    };
    let is_safe = |(at, value): (usize, &Value)| {
        let mut following = arguments[at + 1..]
            .iter()
            .filter(|next| next.count != WordCount::Any || !is_inert(next));
        !could_evaluate(value)
            || (value.count == WordCount::One && following.next().is_none_or(is_inert))
    };
    if arguments.iter().enumerate().all(is_safe) {
        Ok(())
    } else {
        Err(UnknownValue)
    }
}

/// `-v` and `%n` assign to a variable, and zsh evaluates the argument of `%d` as arithmetic.
fn printf(arguments: &[Value]) -> Checked {
    let skips_dashes = arguments.first().is_some_and(|first| first.is("--"));
    let (format, values) = arguments[usize::from(skips_dashes)..]
        .split_first()
        .ok_or(Unsupported)?;
    let format = format.literal().ok_or(UnknownValue)?;
    if format.starts_with('-') && !skips_dashes {
        return Err(UnknownOption);
    }
    // Zsh reads escapes first, and one of these could spell `%`.
    if [r"\x", r"\u", r"\U", r"\45", r"\045"]
        .iter()
        .any(|escape| format.contains(escape))
    {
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
    let keeps_positions = values.iter().all(|value| value.count == WordCount::One);
    let fits = |(value, takes_number): (&Value, &bool)| {
        value.is_number() || (keeps_positions && !takes_number)
    };
    let is_safe =
        !takes_number.contains(&true) || values.iter().zip(takes_number.iter().cycle()).all(fits);
    if is_safe { Ok(()) } else { Err(UnknownValue) }
}
