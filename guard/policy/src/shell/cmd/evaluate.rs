//! Judges every command of a line that could run.

use super::parse::{Command, Form};
use super::percent::LoopVariable;
use crate::shell::analysis::Analysis;
use crate::shell::call::{Cwd, PipeContent, ProgramCall, Redirection};
use crate::shell::contents::ReadScope;
use crate::shell::programs::{self, environment};
use crate::shell::value::Value;
use crate::shell::windows::{self, GAP};
use crate::verdict::{Finding, OpaqueReason};

/// The work of judging one command, its text aside.
const COMMAND: usize = 128;

struct Evaluator<'e, 'a> {
    analysis: &'e mut Analysis<'a>,
    cwd: Cwd,
    /// The innermost comes last.
    loop_variables: Vec<LoopVariable>,
}

pub fn line(analysis: &mut Analysis<'_>, commands: &[Command<'_>], cwd: Cwd) {
    Evaluator {
        analysis,
        cwd,
        loop_variables: Vec::new(),
    }
    .commands(commands, false);
}

/// A built-in command's words, with their quotes. Here a backslash escapes nothing.
fn words(text: &str, starts_word: char) -> Vec<String> {
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    for letter in text.chars() {
        is_quoted ^= letter == '"';
        let separates = !is_quoted && " \t,;=".contains(letter);
        if separates || (!is_quoted && letter == starts_word) {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .filter(|_| !separates)
            .for_each(|word| word.push(letter));
    }
    words.retain(|word| !word.is_empty());
    words
}

/// `text` without the quotes at its two ends, if it has them.
fn between(quote: char, text: &str) -> Option<&str> {
    text.strip_prefix(quote)?.strip_suffix(quote)
}

fn path(word: &str) -> Value {
    windows::pattern(&Value::text(&word.replace('"', "")))
}

/// Whether this argument of `setlocal` leaves cmd reading lines as the guard does.
fn keeps_parsing(option: &str) -> bool {
    ["", "enableextensions", "disabledelayedexpansion"]
        .iter()
        .any(|known| option.eq_ignore_ascii_case(known))
}

/// One letter is the variable of a `for`.
fn may_be_set(name: &str) -> bool {
    let is_name = name.len() > 1
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_name && environment::is_plain_variable(&name.to_ascii_uppercase())
}

impl Evaluator<'_, '_> {
    fn commands(&mut self, commands: &[Command<'_>], is_piped: bool) {
        for command in commands {
            if self.analysis.afford(COMMAND + command.source.len()) {
                self.command(command, is_piped || command.is_piped);
            }
        }
    }

    fn nested(&mut self, commands: &[Command<'_>], is_piped: bool) {
        if let Some(part) = self.analysis.descend() {
            self.commands(commands, is_piped);
            self.analysis.ascend(part);
        }
    }

    fn filled(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        for variable in self.loop_variables.iter().rev() {
            let most = text.len() + text.matches('%').count() * variable.text.len();
            text = if self.analysis.afford(most) {
                variable.fill(&text)
            } else {
                GAP.into()
            };
        }
        text
    }

    fn command(&mut self, command: &Command<'_>, is_piped: bool) {
        self.analysis
            .set_part(&command.source.replace(GAP, super::GAP_SHOWN));
        for (target, is_written) in &command.redirections {
            let target = path(&self.filled(target));
            if !target
                .literal()
                .is_some_and(|name| name.eq_ignore_ascii_case("nul"))
            {
                let open = if *is_written {
                    Redirection::To
                } else {
                    Redirection::From
                };
                self.analysis.redirect(&open(target), &self.cwd);
            }
        }
        if is_piped && command.source.contains('^') {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        match &command.form {
            Form::AnyOf(commands) => self.nested(commands, is_piped),
            Form::For {
                switches,
                letter,
                set,
                body,
            } => self.for_loop(switches, *letter, set, body, is_piped),
            Form::Simple(written) => {
                let text = self.filled(written);
                // Parsed again, what a variable brought in is code.
                let operators =
                    |text: &str| text.matches(['&', '|', '<', '>', '^', '(', ')']).count();
                if is_piped && (text.contains(GAP) || operators(&text) > operators(written)) {
                    self.analysis.report_opaque(OpaqueReason::UnknownValue);
                }
                self.simple(text.trim_start(), is_piped);
            }
        }
    }

    fn simple(&mut self, text: &str, is_piped: bool) {
        let letters = text
            .find(|it: char| !it.is_ascii_alphabetic())
            .unwrap_or(text.len());
        let (name, tail) = (text[..letters].to_ascii_lowercase(), &text[letters..]);
        let is_whole = tail.is_empty() || tail.starts_with([' ', '\t', '/']);
        let input = if is_piped {
            PipeContent::Unknown
        } else {
            PipeContent::Terminal
        };
        match (name.as_str(), tail.trim_end()) {
            ("echo", "." | ":") | ("endlocal", "") => {}
            ("setlocal", option) if is_whole && keeps_parsing(option.trim_start()) => {}
            ("cd", ".." | "\\") => self.change_folder(tail),
            (_, ":") if letters == 1 => self.cwd = Cwd::unknown(),
            ("cd" | "chdir" | "pushd" | "popd", _) if is_whole => self.change_folder(tail),
            ("set", setting) if is_whole => self.set(setting.trim_start()),
            ("call" | "start", _) if is_whole => {
                self.analysis.report_opaque(OpaqueReason::Unsupported);
                self.analysis
                    .nested(|analysis| super::run(analysis, tail, &self.cwd));
            }
            _ if is_whole && programs::is_cmd_builtin(&name) => {
                let arguments: Vec<Value> =
                    words(tail, '/').iter().map(|word| path(word)).collect();
                let call = ProgramCall {
                    program: &Value::text(&name),
                    arguments: &arguments,
                    cwd: &self.cwd,
                    input: &input,
                };
                programs::judge_cmd_builtin(self.analysis, &name, call);
            }
            _ => {
                let program = words(text, '/')
                    .into_iter()
                    .next()
                    .filter(|it| text.starts_with(it))
                    .unwrap_or_default();
                if self.could_find_here(&program) {
                    self.analysis.report_unread_code();
                }
                programs::launch(
                    self.analysis,
                    &path(&program),
                    &text[program.len()..],
                    &self.cwd,
                    &input,
                );
            }
        }
    }

    /// cmd looks for a program in the working folder first.
    fn could_find_here(&self, program: &str) -> bool {
        let facts = self.analysis.setting.facts;
        let file = program.replace('"', "");
        let endings = [
            "", ".com", ".exe", ".bat", ".cmd", ".vbs", ".vbe", ".js", ".jse", ".wsf", ".wsh",
            ".msc", ".py",
        ];
        let mut names = endings
            .iter()
            .filter(|it| !it.is_empty() || file.contains('.'))
            .map(|it| format!("{file}{it}"));
        !file.contains('\\')
            && self.cwd.candidates().is_none_or(|folders| {
                names.any(|name| {
                    folders
                        .iter()
                        .any(|folder| facts.entry(&folder.join(&name)).is_some())
                })
            })
    }

    fn change_folder(&mut self, tail: &str) {
        // The commands before it would run again, in the new folder.
        if !self.loop_variables.is_empty() {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        let tail = tail.trim();
        let target = path(
            tail.strip_prefix("/d")
                .or(tail.strip_prefix("/D"))
                .unwrap_or(tail)
                .trim_start(),
        );
        // `pushd` maps a drive to a share.
        if target.head().starts_with(r"\\") {
            self.analysis.report_network();
        }
        self.cwd = if target.is("") {
            Cwd::unknown()
        } else {
            self.cwd.or(&self.analysis.cwd_after_cd(&self.cwd, &target))
        };
    }

    /// Every variable of cmd is exported, and its value is code to whichever later line names it.
    fn set(&mut self, setting: &str) {
        if let Some(sum) = setting.strip_prefix("/a ").or(setting.strip_prefix("/A ")) {
            return self.calculate(sum.trim_start());
        }
        let setting = between('"', setting).unwrap_or(setting);
        let is_harmless = match setting.split_once('=') {
            Some((name, value)) => {
                let is_inert = !value.contains([
                    '&', '|', '<', '>', '^', '%', '!', '"', '(', ')', '*', '?', GAP,
                ]);
                is_inert && may_be_set(name)
            }
            None if setting.starts_with('/') => false,
            // It prints every variable whose name starts with this, and `OS` starts those of a storage service.
            None if environment::is_open_variable(setting) && setting.len() > "OS".len() => true,
            None => return self.analysis.report(Finding::Environment),
        };
        if !is_harmless {
            self.analysis.report_opaque(OpaqueReason::ShellState);
        }
    }

    /// `set /a` prints its result, and may read or set any name in the sum.
    fn calculate(&mut self, sum: &str) {
        let sum = between('"', sum).unwrap_or(sum);
        let operands = sum.split(|letter| " +-*/()=,".contains(letter));
        for name in operands.filter(|operand| !operand.bytes().all(|byte| byte.is_ascii_digit())) {
            if may_be_set(name) {
                environment::read(self.analysis, name);
            } else {
                self.analysis.report_opaque(OpaqueReason::ShellState);
            }
        }
    }

    fn for_loop(
        &mut self,
        switches: &[String],
        letter: char,
        set: &str,
        body: &[Command<'_>],
        is_piped: bool,
    ) {
        let has = |switch: &str| switches.iter().any(|it| it.eq_ignore_ascii_case(switch));
        let root = switches
            .iter()
            .find(|it| !it.starts_with('/'))
            .map(|it| it.replace('"', ""));
        let set = self.filled(set);
        let (mut letters, mut items) = (letter..=letter, words(&set, ' '));
        if has("/f") {
            self.read_lines(
                set.trim(),
                root.is_some_and(|options| options.to_ascii_lowercase().contains("useback")),
            );
            // `tokens=` fills the letters after it too.
            (letters, items) = (letter..='z', vec![GAP.into()]);
        } else if has("/r") {
            let root = root.unwrap_or(".".into());
            items = items
                .iter()
                .flat_map(|item| [format!("{root}\\{}", item.replace('"', "")), GAP.into()])
                .collect();
        } else if has("/l") {
            items = vec!["1".into()];
        }
        for item in items {
            let unquoted = between('"', &item).unwrap_or(&item);
            if unquoted.contains('"') {
                self.analysis.report_opaque(OpaqueReason::Unsupported);
            }
            // The names that a pattern finds come without its quotes.
            let text = if item.contains(['*', '?']) {
                unquoted
            } else {
                &item
            };
            let outer = self.loop_variables.len();
            self.loop_variables
                .extend(letters.clone().map(|letter| LoopVariable {
                    letter,
                    text: text.into(),
                }));
            self.nested(body, is_piped);
            self.loop_variables.truncate(outer);
        }
    }

    /// What `for /f` reads: a command's output, a string, or files.
    fn read_lines(&mut self, set: &str, uses_backquotes: bool) {
        let (command, string) = if uses_backquotes {
            ('`', '\'')
        } else {
            ('\'', '"')
        };
        if let Some(line) = between(command, set) {
            if line.contains(GAP) {
                self.analysis.report_opaque(OpaqueReason::UnknownValue);
            }
            self.analysis
                .nested(|analysis| super::run(analysis, line, &self.cwd));
        } else if set.contains(command) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        } else if !(set.starts_with(string) && set.ends_with(string)) {
            words(set, ' ').iter().for_each(|file| {
                self.analysis
                    .show_contents(&path(file), &self.cwd, ReadScope::File)
            });
        }
    }
}
