//! Works out the value of one expansion: a variable, arithmetic, or a command's output.

use super::evaluate::BashEvaluator;
use super::expand::survives_unquoted;
use super::state::{BashState, Binding};
use super::syntax::{Expansion, Word};
use crate::path::{AbsPath, Os};
use crate::shell::call::PipeContent;
use crate::shell::programs::environment;
use crate::shell::value::{Piece, Value};
use crate::verdict::OpaqueReason;

impl BashEvaluator<'_, '_> {
    /// Judges any commands inside `expansion`, and returns what is known of its value.
    pub fn value_of(&mut self, expansion: &Expansion<'_>, state: &BashState) -> Value {
        if let Some(name) = expansion.variable()
            && state.get(name).is_none()
        {
            environment::read(self.analysis, name);
        }
        let value = self.unmetered_value_of(expansion, state);
        if self.analysis.afford(value.size()) {
            value
        } else {
            Value::unknown()
        }
    }

    fn unmetered_value_of(&mut self, expansion: &Expansion<'_>, state: &BashState) -> Value {
        match expansion {
            Expansion::Unbraced(name) | Expansion::Variable(name) => {
                let value = self.variable(name, state);
                // Under `set -u`, a variable that is not set is an error.
                if value.literal().is_none() && state.get(name).is_none() {
                    self.abort_states.add(state);
                }
                value
            }
            Expansion::Elements(name) => {
                self.may_abort_unless_array(name, state);
                Value::unknown()
            }
            Expansion::Length(name) => {
                self.may_abort_unless_array(name, state);
                Value::of(Piece::Number)
            }
            Expansion::Default(name, default) => self.variable_or(name, default, state),
            Expansion::Edited(_, word) => {
                self.abort_states.add(state);
                self.joined(word, state);
                Value::unknown()
            }
            Expansion::Number => Value::of(Piece::Number),
            Expansion::Arithmetic(operands) => {
                self.arithmetic(operands, state);
                Value::of(Piece::Number)
            }
            Expansion::Output(list) => match self.subshell(list, state) {
                PipeContent::Number => Value::of(Piece::Number),
                PipeContent::Folder => Value::of(Piece::Folder),
                PipeContent::WorkingFolder => self.variable("PWD", state),
                _ => Value::unknown(),
            },
            Expansion::Pipe(list) => {
                self.subshell(list, state);
                Value::text("/dev/fd/63")
            }
        }
    }

    fn may_abort_unless_array(&mut self, name: &str, state: &BashState) {
        if !matches!(state.get(name), Some(Binding::Array(_))) {
            self.abort_states.add(state);
        }
    }

    /// The value of `${name:-default}`. It is the variable's when that cannot be empty, or when the
    /// default is no more dangerous.
    fn variable_or(&mut self, name: &str, default: &Word<'_>, state: &BashState) -> Value {
        self.abort_states.add(state);
        let value = self.variable(name, state);
        let default = self.joined(default, state);
        match value.pieces() {
            _ if value.has_text() => value,
            [Piece::Folder] if !default.could_be_flag() && survives_unquoted(&default) => value,
            [Piece::Number] if default.is_number() => value,
            _ => Value::unknown(),
        }
    }

    /// The value that the script gave `name`, or else what is known of the inherited one.
    pub fn variable(&self, name: &str, state: &BashState) -> Value {
        let home = &self.analysis.setting.machine.home;
        match (state.get(name), name, state.cwd.candidates()) {
            (Some(Binding::Scalar(value)), ..) => value.clone(),
            (Some(Binding::Array(_)), ..) => Value::unknown(),
            (None, "HOME", _) => as_shell_spells(home),
            (None, "USERPROFILE", _) if home.os() == Os::Windows => as_shell_spells(home),
            (None, "PWD", Some([cwd])) => as_shell_spells(cwd),
            (None, "PWD", _) => Value::text("/").then(&Piece::Unknown),
            (None, ..) => Value::of(environment::inherited(name)),
        }
    }

    /// Judges arithmetic on `operands`. Any arithmetic can fail, as by dividing by zero.
    pub fn arithmetic(&mut self, operands: &[Expansion<'_>], state: &BashState) {
        for operand in operands {
            let value = self.value_of(operand, state);
            self.require_number(&value, state);
        }
        self.abort_states.add(state);
    }

    /// Blocks an operand of arithmetic that may not be a number. Bash evaluates its text in turn,
    /// and `a[$(command)]` runs the command.
    pub fn require_number(&mut self, value: &Value, state: &BashState) {
        self.abort_states.add(state);
        if !value.is_number() {
            self.analysis.report_opaque(OpaqueReason::UnknownValue);
        }
    }
}

/// `path` as a value, with forward slashes on Windows too.
pub fn as_shell_spells(path: &AbsPath) -> Value {
    let text = path.to_string();
    if path.os() == Os::Windows {
        Value::text(&text.replace('\\', "/"))
    } else {
        Value::text(&text)
    }
}
