//! Judges `find`, whose arguments are a small language: flags, then the roots to search, then an
//! expression of tests and actions.

use super::options::is_listed;
use crate::shell::analysis::Analysis;
use crate::shell::call::{Cwd, PipeContent, ProgramCall};
use crate::shell::files::FileChange;
use crate::shell::remote::check_path;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

const LEADING_FLAGS: &str = "-H -L -P -E -X -x -s -O1 -O2 -O3";
const WITHOUT_VALUE: &str = "-print -print0 -ls -prune -quit -true -false -empty -readable \
    -writable -executable -nouser -nogroup -depth -xdev -mount -daystart -follow -noleaf -nowarn \
    -warn -ignore_readdir_race -xattr -acl -sparse -a -and -o -or -not ! ( ) , --help --version";
const WITH_VALUE: &str = "-name -iname -path -ipath -wholename -iwholename -regex -iregex \
    -regextype -lname -ilname -type -xtype -size -perm -user -group -uid -gid -links -inum \
    -samefile -fstype -maxdepth -mindepth -mtime -atime -ctime -Btime -mmin -amin -cmin -Bmin \
    -used -newer -anewer -cnewer -mnewer -Bnewer -newermt -newerat -newerct -newerBt -newermm \
    -neweraa -newercc -neweram -newerma -newercm -newermc -context -flags -xattrname -printf";
/// The actions that run a command.
const RUNNING: &str = "-exec -execdir -ok -okdir";
/// The actions that write to the file after them.
const WRITING: &str = "-fprint -fprint0 -fprintf -fls";
/// The operators after which an earlier `-name` no longer says what is found.
const BRANCHING: &str = "-o -or -not ! ,";

/// Whether an unknown value could turn out to be one of `find`'s own tests, actions or operators.
fn could_steer(value: &Value) -> bool {
    let lists = [
        WITHOUT_VALUE,
        WITH_VALUE,
        RUNNING,
        WRITING,
        "-delete -files0-from -f",
    ];
    // `**/a` can be just `a`, so its slash proves nothing.
    let is_dotted = value.pieces().first() != Some(&Piece::AnyDepth)
        && matches!(value.pieces().last(), Some(Piece::Text(tail)) if tail.contains(['.', '/']));
    let mut words = lists.iter().flat_map(|list| list.split_ascii_whitespace());
    value.literal().is_none()
        && value.could_be_flag()
        && (!is_dotted || words.any(|word| value.could_be(word)))
}

fn is_in(list: &str, value: &Value) -> bool {
    value.literal().is_some_and(|word| is_listed(list, word))
}

/// Judges a call of `find`, and returns what is known of its output.
pub fn judge(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> PipeContent {
    let (roots, expression) = split_roots(call.arguments);
    check_roots(analysis, roots);

    let mut search = FindSearch::new(call.cwd, roots, expression);
    let mut rest = expression;
    while let Some((word, after)) = rest.split_first() {
        let roots_size: usize = search.roots.iter().map(Value::size).sum();
        if !analysis.afford(64 + roots_size) {
            return PipeContent::Unknown;
        }
        rest = search.judge_word(analysis, word, after);
    }
    search.output(analysis)
}

/// Skips the leading flags, and returns the roots and the expression.
fn split_roots(arguments: &[Value]) -> (&[Value], &[Value]) {
    let flags = arguments
        .iter()
        .take_while(|word| is_in(LEADING_FLAGS, word));
    let arguments = &arguments[flags.count()..];
    let roots = arguments
        .iter()
        .take_while(|word| !word.head().starts_with('-') && !is_in("! (", word));
    arguments.split_at(roots.count())
}

fn check_roots(analysis: &mut Analysis<'_>, roots: &[Value]) {
    for root in roots {
        check_path(analysis, root);
    }
    if let Some(root) = roots.iter().find(|root| could_steer(root)) {
        let advice = AdviceKind::SpellOut.about(root.spelled_with("…"));
        analysis.advise(Finding::Opaque(OpaqueReason::UnknownValue), advice);
    }
}

/// What is known of a search, as its expression is read from left to right.
struct FindSearch<'v> {
    cwd: &'v Cwd,
    roots: Vec<Value>,
    /// Whether the expression has a word of [`BRANCHING`].
    branches: bool,
    /// Whether some word of the expression could delete, write or run something.
    could_act: bool,
    /// The last `-name` so far.
    name: Option<&'v str>,
    /// The actions so far that print.
    printing: Vec<&'v str>,
}

impl<'v> FindSearch<'v> {
    fn new(cwd: &'v Cwd, roots: &[Value], expression: &[Value]) -> FindSearch<'v> {
        let mut roots = roots.to_vec();
        // With no root, or with roots that may become no argument at all, it searches the working
        // folder.
        if roots.iter().all(|root| root.count == WordCount::Any) {
            roots.push(Value::text("."));
        }
        let could_act = expression.iter().any(|word| {
            word.is("-delete") || is_in(WRITING, word) || is_in(RUNNING, word) || could_steer(word)
        });
        FindSearch {
            cwd,
            roots,
            branches: expression.iter().any(|word| is_in(BRANCHING, word)),
            could_act,
            name: None,
            printing: Vec::new(),
        }
    }

    /// Judges one test or action, and returns what is left of `rest` after its values.
    fn judge_word(
        &mut self,
        analysis: &mut Analysis<'_>,
        word: &'v Value,
        rest: &'v [Value],
    ) -> &'v [Value] {
        let Some(word) = word.literal() else {
            analysis.report_opaque(OpaqueReason::UnknownValue);
            return rest;
        };
        match (word, rest) {
            ("-delete", _) => self.judge_delete(analysis),
            _ if is_listed(RUNNING, word) => {
                self.printing.push(word);
                return self.judge_exec(analysis, word, rest);
            }
            (_, [file, after @ ..]) if is_listed(WRITING, word) => {
                analysis.change(file, self.cwd, FileChange::Alter);
                return after;
            }
            (_, [value, after @ ..]) if is_listed(WITH_VALUE, word) => {
                self.judge_value(analysis, word, value);
                return after;
            }
            // On macOS it may take a number.
            ("-depth", [level, after @ ..])
                if level.is_number() && level.count == WordCount::One =>
            {
                return after;
            }
            ("-print" | "-print0" | "-ls", _) => self.printing.push(word),
            _ if is_listed(WITHOUT_VALUE, word) => {}
            _ => {
                let advice = AdviceKind::LeaveOut.about(word);
                analysis.advise(Finding::Opaque(OpaqueReason::UnknownOption), advice);
            }
        }
        rest
    }

    fn judge_delete(&self, analysis: &mut Analysis<'_>) {
        for found in self.found(analysis) {
            analysis.change(&found, self.cwd, FileChange::Remove);
        }
        analysis.report(Finding::Wildcard);
    }

    fn judge_value(&mut self, analysis: &mut Analysis<'_>, test: &'v str, value: &'v Value) {
        // A value that vanishes makes a value of the next word, and a word of the value after that.
        let shifts = value.count == WordCount::Any && self.could_act;
        if shifts || (value.count != WordCount::One && could_steer(value)) {
            analysis.report_opaque(OpaqueReason::UnknownValue);
        }
        match test {
            "-name" | "-iname" if self.printing.is_empty() => self.name = value.literal(),
            "-printf" => self.printing.push(test),
            _ => {}
        }
    }

    /// Judges the command of an `-exec` or its like, which starts `rest`, and returns what follows
    /// it.
    fn judge_exec(
        &self,
        analysis: &mut Analysis<'_>,
        action: &str,
        rest: &'v [Value],
    ) -> &'v [Value] {
        let end = end_of_command(rest).unwrap_or(rest.len());
        let command = &rest[..end];
        if end == rest.len() || command.iter().any(could_end_command) || action.starts_with("-ok") {
            analysis.report_opaque(OpaqueReason::UnknownValue);
        }

        let count = if rest.get(end).is_some_and(|last| last.is("+")) {
            WordCount::OneOrMore
        } else {
            WordCount::One
        };
        let cwd = if action.ends_with("dir") {
            Cwd::unknown()
        } else {
            self.cwd.clone()
        };
        let command_size: usize = command.iter().map(Value::size).sum();
        for found in self.found(analysis) {
            if !analysis.afford(command_size.saturating_mul(found.size() / 2)) {
                break;
            }
            let words = filled_in(command, &found, count);
            super::judge_inner(analysis, &words, &cwd, &PipeContent::Terminal);
        }
        rest.get(end + 1..).unwrap_or_default()
    }

    fn output(&self, analysis: &mut Analysis<'_>) -> PipeContent {
        match self.printing[..] {
            [] | ["-print" | "-print0"] => PipeContent::Paths {
                shapes: self.found(analysis),
                delimited: self.printing == ["-print0"],
            },
            _ => PipeContent::Unknown,
        }
    }

    /// Returns the shapes of the paths that get as far as the current action.
    fn found(&self, analysis: &mut Analysis<'_>) -> Vec<Value> {
        let name = self
            .name
            .filter(|name| !self.branches && !name.contains(['[', '\\']))
            .unwrap_or("*");
        let wanted = shape_of(name);
        let wanted_in_any_case = shape_of(&name.to_lowercase());

        let mut found = Vec::new();
        for root in &self.roots {
            let root = root.clone().counted(WordCount::One);
            if !analysis.afford(root.size() + wanted.size()) {
                break;
            }
            let any_folder = root.clone().then_text("/").then(&Piece::AnyDepth);
            found.push(any_folder.then_text("/").then_all(&wanted));

            // A root is found too. For a folder such as `/tmp`, what lies beneath it already tells
            // the story.
            let has_the_name = root
                .literal()
                .is_none_or(|path| wanted_in_any_case.could_be(&last_name(path).to_lowercase()));
            if has_the_name && !analysis.is_anchor(&root, self.cwd) {
                found.push(root);
            }
        }
        found
    }
}

/// Turns the glob of a `-name` into the shape of the names that it matches.
fn shape_of(glob: &str) -> Value {
    glob.chars()
        .fold(Value::default(), |shape, letter| match letter {
            '*' => shape.then(&Piece::AnyRun),
            '?' => shape.then(&Piece::AnyCharacter),
            _ => shape.then(&Piece::Text(letter.into())),
        })
}

fn last_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns the index of the `;` that ends the command of an `-exec`, or of the `+` after its `{}`.
fn end_of_command(words: &[Value]) -> Option<usize> {
    (0..words.len())
        .find(|&at| words[at].is(";") || (words[at].is("+") && at > 0 && words[at - 1].is("{}")))
}

/// Whether `word` is not known and could be the `;`, which would make actions of the words after
/// it.
fn could_end_command(word: &Value) -> bool {
    word.literal().is_none() && [";", "+", "{}"].iter().any(|end| word.could_be(end))
}

/// Returns `command` with `found` for each `{}`. One that stands alone becomes `count` arguments.
fn filled_in(command: &[Value], found: &Value, count: WordCount) -> Vec<Value> {
    let fill = |word: &Value| {
        if word.is("{}") {
            found.clone().counted(count)
        } else {
            word.replacing("{}", found)
        }
    };
    command.iter().map(fill).collect()
}
