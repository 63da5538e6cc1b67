//! What a process's command line says about it.
//!
//! An interpreter closes its script once it has read it, so no list of open files shows what it
//! runs.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// A command that was given thousands of files says enough with its first few.
const MOST_ARGUMENTS: usize = 100;
const INTERPRETERS: [&str; 12] = [
    "python", "pythonw", "py", "pypy", "node", "nodejs", "bun", "deno", "ruby", "perl", "php",
    "java",
];
/// The options of those interpreters whose value is the next word.
const OPTIONS_WITH_VALUE: [&str; 6] = ["-W", "-X", "-r", "-cp", "--require", "--import"];

/// The words with which a process was started, and what is needed to resolve them as paths.
pub struct ProcessArguments<'a> {
    pub words: &'a [OsString],
    pub working_folder: Option<&'a Path>,
    /// The process's own `PATH`.
    pub search_path: Option<&'a OsStr>,
}

impl ProcessArguments<'_> {
    /// Lists the paths that its words could stand for. Many of them will not exist.
    pub fn paths(&self) -> Vec<PathBuf> {
        let words = self.words.iter().take(MOST_ARGUMENTS);
        words
            .filter_map(|word| self.absolute(value_of(word)?))
            .collect()
    }

    /// Lists the places on `PATH` where its first word is sought, if that is a bare name.
    pub fn places_of_program(&self) -> Vec<PathBuf> {
        let (Some(program), Some(search_path)) = (self.words.first(), self.search_path) else {
            return Vec::new();
        };
        if Path::new(program).components().count() != 1 {
            return Vec::new();
        }
        std::env::split_paths(search_path)
            .filter_map(|folder| self.absolute(&folder.join(program)))
            .collect()
    }

    /// Names what an interpreter runs: `pip` for `python -m pip`, and `npm` for `node npm-cli.js`.
    pub fn script_name(&self) -> Option<String> {
        let mut words = self.words.iter().map(|word| word.to_string_lossy());
        let program = name_of(&words.next()?);
        if !INTERPRETERS.contains(&program.as_str()) {
            return None;
        }
        loop {
            let word = words.next()?;
            match word.strip_prefix("-m") {
                Some("") => return words.next().map(|module| package_of(&module)),
                Some(module) => return Some(package_of(module)),
                None if OPTIONS_WITH_VALUE.contains(&&*word) => _ = words.next(),
                None if word.starts_with('-') => {}
                None => return Some(name_of(&word).trim_end_matches("-cli").to_owned()),
            }
        }
    }

    fn absolute(&self, path: &Path) -> Option<PathBuf> {
        if path.is_absolute() {
            Some(path.to_owned())
        } else {
            Some(self.working_folder?.join(path))
        }
    }
}

/// Returns the word itself, or the value of an `--option=value`.
fn value_of(word: &OsStr) -> Option<&Path> {
    let value = match word.to_str().filter(|text| text.starts_with('-')) {
        Some(option) => option.split_once('=')?.1.as_ref(),
        None => word,
    };
    (!value.is_empty()).then(|| Path::new(value))
}

/// Strips a program of its folder, ending and version: `/usr/bin/python3.11` becomes `python`.
pub fn name_of(program: &str) -> String {
    let file = program.rsplit(['/', '\\']).next().unwrap_or_default();
    package_of(file)
        .trim_end_matches(|letter: char| letter.is_ascii_digit())
        .to_lowercase()
}

/// Cuts a name at its first dot: `pip._internal` becomes `pip`.
fn package_of(module: &str) -> String {
    module.split('.').next().unwrap_or_default().to_owned()
}

#[test]
fn an_interpreter_goes_by_the_name_of_what_it_runs() {
    for (line, expected) in [
        ("/usr/bin/python3.11 -I -m pip install a", Some("pip")),
        ("python -X utf8 -mpip._internal", Some("pip")),
        ("python3 /usr/bin/pip3 install", Some("pip")),
        (
            "node --no-warnings /usr/lib/npm/bin/npm-cli.js ci",
            Some("npm"),
        ),
        ("python app.py -m pip", Some("app")),
        ("vim pip", None),
        ("python", None),
    ] {
        let words: Vec<OsString> = line.split(' ').map(Into::into).collect();
        let command = ProcessArguments {
            words: &words,
            working_folder: None,
            search_path: None,
        };
        assert_eq!(command.script_name().as_deref(), expected, "{line}");
    }
}
