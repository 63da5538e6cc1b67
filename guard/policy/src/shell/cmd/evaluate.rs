//! Judges every command of a line that could run.

use super::parse::{CmdCommand, CmdCommandKind, CmdRedirect, ForLoop};
use super::percent::LoopVariable;
use crate::shell::analysis::Analysis;
use crate::shell::call::{Cwd, PipeContent, ProgramCall, Redirection};
use crate::shell::contents::ReadScope;
use crate::shell::programs::{self, environment};
use crate::shell::value::Value;
use crate::shell::windows::{self, GAP};
use crate::verdict::{Finding, OpaqueReason};

/// The work of judging one command, its text aside.
const COMMAND_WORK: usize = 128;

/// The endings that cmd tries on a program's name.
const PROGRAM_ENDINGS: [&str; 12] = [
    ".com", ".exe", ".bat", ".cmd", ".vbs", ".vbe", ".js", ".jse", ".wsf", ".wsh", ".msc", ".py",
];

struct CmdEvaluator<'e, 'a> {
    analysis: &'e mut Analysis<'a>,
    cwd: Cwd,
    /// The variables of the loops around the current command. The innermost comes last.
    loop_variables: Vec<LoopVariable>,
}

/// Judges the parsed `commands` of one line.
pub fn line(analysis: &mut Analysis<'_>, commands: &[CmdCommand<'_>], cwd: Cwd) {
    let mut evaluator = CmdEvaluator {
        analysis,
        cwd,
        loop_variables: Vec::new(),
    };
    evaluator.commands(commands, false);
}

/// Splits `text` as a built-in command does, keeping the quotes. A backslash escapes nothing.
/// Outside quotes, `starts_word` begins a new word, as `/` does in `dir/s/b`.
fn words(text: &str, starts_word: char) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut is_quoted = false;
    for letter in text.chars() {
        is_quoted ^= letter == '"';
        let separates = !is_quoted && " \t,;=".contains(letter);
        if separates || (!is_quoted && letter == starts_word) {
            words.push(std::mem::take(&mut word));
        }
        if !separates {
            word.push(letter);
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// What is between the quotes at the two ends of `text`, if it has them.
fn between(quote: char, text: &str) -> Option<&str> {
    text.strip_prefix(quote)?.strip_suffix(quote)
}

/// Reads `word` as a path, which may have quotes and wildcards.
fn path(word: &str) -> Value {
    windows::pattern(&Value::text(&word.replace('"', "")))
}

fn is_null_device(path: &Value) -> bool {
    path.literal()
        .is_some_and(|name| name.eq_ignore_ascii_case("nul"))
}

fn count_operators(text: &str) -> usize {
    text.matches(['&', '|', '<', '>', '^', '(', ')']).count()
}

/// Whether `value` stays plain text when a later line expands it.
fn is_inert(value: &str) -> bool {
    !value.contains([
        '&', '|', '<', '>', '^', '%', '!', '"', '(', ')', '*', '?', GAP,
    ])
}

/// Whether this argument of `setlocal` leaves cmd reading lines as the guard does.
fn keeps_parsing(option: &str) -> bool {
    ["", "enableextensions", "disabledelayedexpansion"]
        .iter()
        .any(|known| option.eq_ignore_ascii_case(known))
}

/// Whether `set` may define `name`. It may not define a single letter, which is kept for the
/// variables of `for`.
fn may_be_set(name: &str) -> bool {
    let is_name = name.len() > 1
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_name && environment::is_plain_variable(&name.to_ascii_uppercase())
}

impl CmdEvaluator<'_, '_> {
    fn commands(&mut self, commands: &[CmdCommand<'_>], is_piped: bool) {
        for command in commands {
            if self.analysis.afford(COMMAND_WORK + command.source.len()) {
                self.command(command, is_piped || command.is_piped);
            }
        }
    }

    fn nested(&mut self, commands: &[CmdCommand<'_>], is_piped: bool) {
        if let Some(part) = self.analysis.descend() {
            self.commands(commands, is_piped);
            self.analysis.ascend(part);
        }
    }

    /// Fills the variables of the enclosing loops into `text`.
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

    fn command(&mut self, command: &CmdCommand<'_>, is_piped: bool) {
        self.analysis
            .set_part(&command.source.replace(GAP, super::GAP_SHOWN));
        for redirect in &command.redirections {
            self.redirect(redirect);
        }
        // A piped command is parsed twice, and the first pass uses up its escapes.
        if is_piped && command.source.contains('^') {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }

        match &command.kind {
            CmdCommandKind::AnyOf(commands) => self.nested(commands, is_piped),
            CmdCommandKind::For(for_loop) => self.for_loop(for_loop, is_piped),
            CmdCommandKind::Simple(written) => {
                let text = self.filled(written);
                // In the second pass, what a variable brought in is code.
                if is_piped
                    && (text.contains(GAP) || count_operators(&text) > count_operators(written))
                {
                    self.analysis.report_opaque(OpaqueReason::UnknownValue);
                }
                self.simple(text.trim_start(), is_piped);
            }
        }
    }

    fn redirect(&mut self, redirect: &CmdRedirect) {
        let target = path(&self.filled(&redirect.target));
        if is_null_device(&target) {
            return;
        }
        let redirection = if redirect.is_written {
            Redirection::To(target)
        } else {
            Redirection::From(target)
        };
        self.analysis.redirect(&redirection, &self.cwd);
    }

    /// Judges one command by its name. Those that change cmd's own state are followed here.
    fn simple(&mut self, text: &str, is_piped: bool) {
        let name_length = text
            .find(|letter: char| !letter.is_ascii_alphabetic())
            .unwrap_or(text.len());
        let name = text[..name_length].to_ascii_lowercase();
        let tail = &text[name_length..];
        let is_whole_word = tail.is_empty() || tail.starts_with([' ', '\t', '/']);
        let input = if is_piped {
            PipeContent::Unknown
        } else {
            PipeContent::Terminal
        };

        match (name.as_str(), tail.trim_end()) {
            ("echo", "." | ":") | ("endlocal", "") => {}
            ("setlocal", option) if is_whole_word && keeps_parsing(option.trim_start()) => {}
            ("cd", ".." | "\\") => self.change_folder(tail),
            // `D:` moves to the folder that the drive remembers.
            (_, ":") if name_length == 1 => self.cwd = Cwd::unknown(),
            ("cd" | "chdir" | "pushd" | "popd", _) if is_whole_word => self.change_folder(tail),
            ("set", setting) if is_whole_word => self.set(setting.trim_start()),
            ("call" | "start", _) if is_whole_word => {
                self.analysis.report_opaque(OpaqueReason::Unsupported);
                self.child_line(tail);
            }
            _ if is_whole_word && programs::is_cmd_builtin(&name) => {
                self.builtin(&name, tail, &input)
            }
            _ => self.program(text, &input),
        }
    }

    /// Judges a line that cmd expands and parses afresh.
    fn child_line(&mut self, line: &str) {
        self.analysis
            .nested(|analysis| super::run(analysis, line, &self.cwd));
    }

    fn builtin(&mut self, name: &str, tail: &str, input: &PipeContent) {
        let arguments: Vec<Value> = words(tail, '/').iter().map(|word| path(word)).collect();
        let call = ProgramCall {
            program: &Value::text(name),
            arguments: &arguments,
            cwd: &self.cwd,
            input,
        };
        programs::judge_cmd_builtin(self.analysis, name, call);
    }

    /// Judges a command that starts a program, which gets the rest of `text` as it is.
    fn program(&mut self, text: &str, input: &PipeContent) {
        let first_word = words(text, '/').into_iter().next();
        let program = first_word
            .filter(|word| text.starts_with(word))
            .unwrap_or_default();
        if self.could_find_here(&program) {
            self.analysis.report_unread_code();
        }
        let tail = &text[program.len()..];
        programs::launch(self.analysis, &path(&program), tail, &self.cwd, input);
    }

    /// Whether a file in the working folder could run in place of `program`. cmd looks there first.
    fn could_find_here(&self, program: &str) -> bool {
        let file = program.replace('"', "");
        if file.contains('\\') {
            return false;
        }
        let Some(folders) = self.cwd.candidates() else {
            return true;
        };

        let facts = self.analysis.setting.facts;
        let exists = |name: &str| {
            folders
                .iter()
                .any(|folder| facts.entry(&folder.join(name)).is_some())
        };
        (file.contains('.') && exists(&file))
            || PROGRAM_ENDINGS
                .iter()
                .any(|ending| exists(&format!("{file}{ending}")))
    }

    fn change_folder(&mut self, tail: &str) {
        // In a loop, the commands before this one would run again in the new folder.
        if !self.loop_variables.is_empty() {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        let tail = tail.trim();
        let after_switch = tail.strip_prefix("/d").or(tail.strip_prefix("/D"));
        let target = path(after_switch.unwrap_or(tail).trim_start());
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

    /// Judges `set`. Every variable of cmd is exported, and its value is code to any later line
    /// that names it.
    fn set(&mut self, setting: &str) {
        if let Some(sum) = setting.strip_prefix("/a ").or(setting.strip_prefix("/A ")) {
            return self.calculate(sum.trim_start());
        }
        let setting = between('"', setting).unwrap_or(setting);
        let is_harmless = match setting.split_once('=') {
            Some((name, value)) => is_inert(value) && may_be_set(name),
            None if setting.starts_with('/') => false,
            // `set NAME` prints every variable whose name starts with `NAME`. `OS` is harmless
            // itself, but also starts the variables of a storage service.
            None if environment::is_open_variable(setting) && setting.len() > "OS".len() => true,
            None => return self.analysis.report(Finding::Environment),
        };
        if !is_harmless {
            self.analysis.report_opaque(OpaqueReason::ShellState);
        }
    }

    /// Judges `set /a`, which prints its result, and may read or set any name in the sum.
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

    /// Judges the body of a `for` once for each item that it could be given.
    fn for_loop(&mut self, for_loop: &ForLoop<'_>, is_piped: bool) {
        let items = self.loop_items(for_loop);
        // With `/f`, the option `tokens=` fills the letters after the variable too.
        let last_letter = if has_switch(for_loop, "/f") {
            'z'
        } else {
            for_loop.letter
        };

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

            let outer_count = self.loop_variables.len();
            for letter in for_loop.letter..=last_letter {
                let text = text.into();
                self.loop_variables.push(LoopVariable { letter, text });
            }
            self.nested(&for_loop.body, is_piped);
            self.loop_variables.truncate(outer_count);
        }
    }

    /// Judges what a `for` reads, and returns texts that stand for every value of its variable.
    fn loop_items(&mut self, for_loop: &ForLoop<'_>) -> Vec<String> {
        let set = self.filled(&for_loop.set);
        // This is the options of `/f`, or the root of `/r`.
        let argument = for_loop
            .switches
            .iter()
            .find(|word| !word.starts_with('/'))
            .map(|word| word.replace('"', ""));

        if has_switch(for_loop, "/f") {
            let uses_backquotes =
                argument.is_some_and(|options| options.to_ascii_lowercase().contains("useback"));
            self.read_lines(set.trim(), uses_backquotes);
            vec![GAP.into()]
        } else if has_switch(for_loop, "/r") {
            let root = argument.as_deref().unwrap_or(".");
            words(&set, ' ')
                .iter()
                .flat_map(|item| [format!("{root}\\{}", item.replace('"', "")), GAP.into()])
                .collect()
        } else if has_switch(for_loop, "/l") {
            vec!["1".into()]
        } else {
            words(&set, ' ')
        }
    }

    /// Judges what `for /f` reads: a command's output, a string, or files.
    fn read_lines(&mut self, set: &str, uses_backquotes: bool) {
        let command_quote = if uses_backquotes { '`' } else { '\'' };
        let string_quote = if uses_backquotes { '\'' } else { '"' };
        let is_string = set.starts_with(string_quote) && set.ends_with(string_quote);

        if let Some(line) = between(command_quote, set) {
            if line.contains(GAP) {
                self.analysis.report_opaque(OpaqueReason::UnknownValue);
            }
            self.child_line(line);
        } else if set.contains(command_quote) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        } else if !is_string {
            for file in words(set, ' ') {
                self.analysis
                    .show_contents(&path(&file), &self.cwd, ReadScope::File);
            }
        }
    }
}

fn has_switch(for_loop: &ForLoop<'_>, switch: &str) -> bool {
    for_loop
        .switches
        .iter()
        .any(|given| given.eq_ignore_ascii_case(switch))
}
