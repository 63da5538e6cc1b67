//! `find`, whose arguments are a small language.

use super::options::is_listed;
use crate::shell::analysis::Analysis;
use crate::shell::call::{Cwd, PipeContent, ProgramCall};
use crate::shell::files::FileChange;
use crate::shell::remote::check_path;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::{Finding, OpaqueReason, Remedy};

const LEADING_FLAGS: &str = "-H -L -P -E -X -x -s -O1 -O2 -O3";
const WITHOUT_VALUE: &str = "-print -print0 -ls -prune -quit -true -false -empty -readable -writable -executable \
    -nouser -nogroup -depth -xdev -mount -daystart -follow -noleaf -nowarn -warn -ignore_readdir_race -xattr -acl \
    -sparse -a -and -o -or -not ! ( ) , --help --version";
const WITH_VALUE: &str = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname \
    -type -xtype -size -perm -user -group -uid -gid -links -inum -samefile -fstype -maxdepth -mindepth -mtime -atime \
    -ctime -Btime -mmin -amin -cmin -Bmin -used -newer -anewer -cnewer -mnewer -Bnewer -newermt -newerat -newerct \
    -newerBt -newermm -neweraa -newercc -neweram -newerma -newercm -newermc -context -flags -xattrname -printf";
const RUNNING: &str = "-exec -execdir -ok -okdir";
const WRITING: &str = "-fprint -fprint0 -fprintf -fls";
/// After one of these, an earlier `-name` no longer says what is found.
const BRANCHING: &str = "-o -or -not ! ,";

/// Whether a value that is not known could turn out to be part of the language.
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

struct Search<'v> {
    roots: Vec<Value>,
    /// The last `-name` so far.
    name: Option<&'v str>,
    branches: bool,
}

impl Search<'_> {
    /// The shapes of the paths that get as far as the current action.
    fn found(&self, analysis: &mut Analysis<'_>, cwd: &Cwd) -> Vec<Value> {
        let name = self
            .name
            .filter(|name| !self.branches && !name.contains(['[', '\\']))
            .unwrap_or("*");
        let shape = |name: &str| {
            name.chars()
                .fold(Value::default(), |shape, letter| match letter {
                    '*' => shape.then(&Piece::AnyRun),
                    '?' => shape.then(&Piece::AnyCharacter),
                    _ => shape.then(&Piece::Text(letter.into())),
                })
        };
        let (wanted, wanted_in_any_case) = (shape(name), shape(&name.to_lowercase()));
        let mut found = Vec::new();
        for root in self
            .roots
            .iter()
            .map(|root| root.clone().counted(WordCount::One))
        {
            if !analysis.afford(root.size() + wanted.size()) {
                break;
            }
            found.push(
                root.clone()
                    .then_text("/")
                    .then(&Piece::AnyDepth)
                    .then_text("/")
                    .then_all(&wanted),
            );
            // A root is found too. For a folder such as `/tmp`, what lies beneath it already tells
            // the story.
            let last_name = |path: &str| {
                path.trim_end_matches('/')
                    .rsplit('/')
                    .next()
                    .unwrap_or(path)
                    .to_lowercase()
            };
            let has_the_name = root
                .literal()
                .is_none_or(|path| wanted_in_any_case.could_be(&last_name(path)));
            found.extend((has_the_name && !analysis.is_anchor(&root, cwd)).then_some(root));
        }
        found
    }
}

pub fn judge(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> PipeContent {
    let is_in =
        |list: &str, value: &Value| value.literal().is_some_and(|word| is_listed(list, word));
    let arguments = &call.arguments[call
        .arguments
        .iter()
        .take_while(|it| is_in(LEADING_FLAGS, it))
        .count()..];
    let is_root = |value: &&Value| !value.head().starts_with('-') && !is_in("! (", value);
    let (roots, mut rest) = arguments.split_at(arguments.iter().take_while(is_root).count());
    roots.iter().for_each(|root| check_path(analysis, root));
    if let Some(root) = roots.iter().find(|root| could_steer(root)) {
        analysis.advise(
            Finding::Opaque(OpaqueReason::UnknownValue),
            Remedy::SpellOut.about(root.spelled_with("…")),
        );
    }
    let mut search = Search {
        roots: if roots.is_empty() {
            vec![Value::text(".")]
        } else {
            roots.to_vec()
        },
        name: None,
        branches: rest.iter().any(|word| is_in(BRANCHING, word)),
    };
    // A root that may be no argument at all leaves the working folder.
    search.roots.extend(
        (!roots.is_empty() && roots.iter().all(|root| root.count == WordCount::Any))
            .then(|| Value::text(".")),
    );

    let could_act = rest.iter().any(|word| {
        word.is("-delete") || is_in(WRITING, word) || is_in(RUNNING, word) || could_steer(word)
    });
    let mut printed = Vec::new();
    while let Some((word, after)) = rest.split_first() {
        rest = after;
        if !analysis.afford(64 + search.roots.iter().map(Value::size).sum::<usize>()) {
            return PipeContent::Unknown;
        }
        match (word.literal(), rest.split_first()) {
            (Some("-delete"), _) => {
                search
                    .found(analysis, call.cwd)
                    .iter()
                    .for_each(|found| analysis.change(found, call.cwd, FileChange::Remove));
                analysis.report(Finding::Wildcard);
            }
            (Some(action), _) if is_listed(RUNNING, action) => {
                rest = run(analysis, call, &search, action, rest);
                printed.push(action);
            }
            (Some(action), Some((file, after))) if is_listed(WRITING, action) => {
                analysis.change(file, call.cwd, FileChange::Alter);
                rest = after;
            }
            (Some(test), Some((value, after))) if is_listed(WITH_VALUE, test) => {
                // A value that vanishes makes a value of the next word, and a word of the value
                // after that.
                let shifts = value.count == WordCount::Any && could_act;
                if shifts || (value.count != WordCount::One && could_steer(value)) {
                    analysis.report_opaque(OpaqueReason::UnknownValue);
                }
                match test {
                    "-name" | "-iname" if printed.is_empty() => search.name = value.literal(),
                    "-printf" => printed.push(test),
                    _ => {}
                }
                rest = after;
            }
            // On macOS it may take a number.
            (Some("-depth"), Some((level, after)))
                if level.is_number() && level.count == WordCount::One =>
            {
                rest = after
            }
            (Some(action @ ("-print" | "-print0" | "-ls")), _) => printed.push(action),
            (Some(test), _) if is_listed(WITHOUT_VALUE, test) => {}
            (Some(word), _) => analysis.advise(
                Finding::Opaque(OpaqueReason::UnknownOption),
                Remedy::LeaveOut.about(word),
            ),
            (None, _) => analysis.report_opaque(OpaqueReason::UnknownValue),
        }
    }
    match printed.as_slice() {
        [] | ["-print" | "-print0"] => PipeContent::Paths {
            shapes: search.found(analysis, call.cwd),
            delimited: printed == ["-print0"],
        },
        _ => PipeContent::Unknown,
    }
}

/// Judges the command of an `-exec`, and returns what follows it.
fn run<'v>(
    analysis: &mut Analysis<'_>,
    call: ProgramCall<'_>,
    search: &Search<'_>,
    action: &str,
    rest: &'v [Value],
) -> &'v [Value] {
    let ends =
        |at: &usize| rest[*at].is(";") || (rest[*at].is("+") && *at > 0 && rest[at - 1].is("{}"));
    let end = (0..rest.len()).find(ends).unwrap_or(rest.len());
    let words = &rest[..end];
    // An unknown word could be the `;`, and make actions of the words after it.
    let could_end = |word: &Value| {
        word.literal().is_none() && [";", "+", "{}"].iter().any(|end| word.could_be(end))
    };
    if end == rest.len() || words.iter().any(could_end) || action.starts_with("-ok") {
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
        call.cwd.clone()
    };
    for found in search.found(analysis, call.cwd) {
        if !analysis.afford(
            words
                .iter()
                .map(Value::size)
                .sum::<usize>()
                .saturating_mul(found.size() / 2),
        ) {
            break;
        }
        let fill = |word: &Value| {
            if word.is("{}") {
                found.clone().counted(count)
            } else {
                word.replacing("{}", &found)
            }
        };
        let words: Vec<Value> = words.iter().map(fill).collect();
        super::judge_inner(analysis, &words, &cwd, &PipeContent::Terminal);
    }
    rest.get(end + 1..).unwrap_or_default()
}
