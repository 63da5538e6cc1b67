//! A reader is a row of the allow-list: one way to call a program that only reads.
//!
//! This file holds the row, and the builder that the tables write rows with. A call meets a row in
//! two steps: `accept` checks the text of its arguments, and `judge` then checks the files that
//! they name. When no row accepts a call, `advice` looks for a small change that one would.

mod accept;
pub mod advice;
mod judge;

use super::git;
use super::names::ProgramNames;
use super::options::{Grammar, Scanned, Style};
use super::output::KnownOutput;
use crate::verdict::AdviceKind;
pub use accept::scripts_and_files;

/// What a program does with its operands.
#[derive(Clone, Copy)]
pub enum Operands {
    /// It takes none.
    None,
    /// Anything, since no contents are shown.
    Names,
    /// Plain words, such as package names: no address, assignment or macro.
    Words,
    /// Local files. A colon or an `@` could mean another host, or a file of more arguments.
    LocalFiles,
    /// Literal words, each of which the function accepts.
    Only(fn(&str) -> bool),
    /// Exactly one literal word, which the function accepts.
    One(fn(&str) -> bool),
    /// At least one literal word, each of which the function accepts.
    OneOrMore(fn(&str) -> bool),
    /// Text that names no file.
    Text,
    /// Files that are read, of which only counts, hashes or names are shown.
    Opened,
    /// A file that is shown, then names of things in it.
    FirstContents,
    /// Keys of the registry, whose values are shown.
    RegistryKeys,
    /// Files that are shown.
    Contents,
    /// One file that is shown. A second would be written.
    OneContents,
    /// A pattern, then files that are shown.
    Pattern,
    /// A script, then files that are shown. The function says whether the script only prints.
    Script(fn(&str) -> bool),
}

/// A way in which a call that fits its row could still show the environment.
#[derive(Clone, Copy)]
pub struct EnvironmentLeak {
    /// Whether a call with these arguments would.
    pub happens: fn(&Scanned<'_>) -> bool,
    pub advice: (AdviceKind, &'static str),
}

/// When a program goes into the folders that it is given.
#[derive(Clone, Copy)]
pub enum Descent {
    Never,
    /// With one of these flags.
    With(&'static str),
    Always,
}

/// One way to call a program that only reads. A program may have several rows.
#[derive(Clone, Copy)]
pub struct Reader {
    pub names: ProgramNames,
    /// The subcommands, separated by commas. It is empty for a program that has none.
    verbs: &'static str,
    /// Whether each word of a subcommand may be cut short.
    abbreviates_verbs: bool,
    /// The only flags that may come before the subcommand.
    leading_flags: &'static str,
    /// The allowed flags, or `None` when any argument is allowed.
    pub grammar: Option<Grammar>,
    /// The flags of which one has to be given, because that is what makes it read-only.
    needs: &'static str,
    operands: Operands,
    descent: Descent,
    /// With one of these flags it shows names or counts, and no contents.
    quiet_flags: &'static str,
    /// Files in or above the working folder that would make it run their code.
    steering_files: &'static str,
    leak: Option<EnvironmentLeak>,
    /// The flags that give a pattern for the files to search, and the flags that could undo that
    /// pattern.
    name_flags: (&'static str, &'static str),
    /// When it reads the `.gitignore` files of the trees that it lists.
    ignore_files: Descent,
    /// How much of a repository it looks at, if it is git.
    git: Option<git::RepositoryUse>,
    output: KnownOutput,
    /// A script that the row allows, and commands that must be blocked.
    #[cfg(test)]
    pub examples: (&'static str, &'static [&'static str]),
}

/// Starts a row that accepts no arguments at all.
pub const fn reads(names: &'static str) -> Reader {
    Reader {
        names: ProgramNames::of(names),
        verbs: "",
        abbreviates_verbs: false,
        leading_flags: "",
        grammar: Some(Grammar::of("")),
        needs: "",
        operands: Operands::None,
        descent: Descent::Never,
        quiet_flags: "",
        steering_files: "",
        leak: None,
        name_flags: ("", ""),
        ignore_files: Descent::Never,
        git: None,
        output: KnownOutput::Unknown,
        #[cfg(test)]
        examples: ("", &[]),
    }
}

impl Reader {
    pub const fn verbs(self, verbs: &'static str) -> Reader {
        Reader { verbs, ..self }
    }

    /// Like [`Self::verbs`], for a program that takes any prefix of a word, and fails when two
    /// words have it.
    pub const fn abbreviated_verbs(self, verbs: &'static str) -> Reader {
        Reader {
            verbs,
            abbreviates_verbs: true,
            ..self
        }
    }

    pub const fn leading(self, leading_flags: &'static str) -> Reader {
        Reader {
            leading_flags,
            ..self
        }
    }

    pub const fn flags(self, flags: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar::of(flags)),
            ..self
        }
    }

    /// Like [`Self::flags`], for a program that takes GNU's abbreviations.
    pub const fn gnu_flags(self, flags: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar {
                abbreviates: true,
                ..Grammar::of(flags)
            }),
            ..self
        }
    }

    /// Like [`Self::gnu_flags`], for a program with no flag that writes or runs anything.
    pub const fn harmless_flags(self, flags: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar {
                abbreviates: true,
                takes_unknowns: true,
                ..Grammar::of(flags)
            }),
            ..self
        }
    }

    pub const fn switches(self, switches: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar {
                style: Style::Switches,
                ..Grammar::of(switches)
            }),
            ..self
        }
    }

    /// Like [`Self::switches`], for a program with no switch that writes or runs anything.
    pub const fn harmless_switches(self, switches: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar {
                style: Style::Switches,
                takes_unknowns: true,
                ..Grammar::of(switches)
            }),
            ..self
        }
    }

    pub const fn parameters(self, parameters: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar {
                style: Style::Parameters,
                abbreviates: true,
                ..Grammar::of(parameters)
            }),
            ..self
        }
    }

    /// Like [`Self::parameters`], where a prefix could pick a parameter that the row leaves out,
    /// such as `-CimSession`.
    pub const fn whole_parameters(self, parameters: &'static str) -> Reader {
        Reader {
            grammar: Some(Grammar {
                style: Style::Parameters,
                ..Grammar::of(parameters)
            }),
            ..self
        }
    }

    /// For a program that no argument can make write, run anything or show a file.
    pub const fn any_arguments(self) -> Reader {
        Reader {
            grammar: None,
            operands: Operands::Names,
            ..self
        }
    }

    pub const fn needs(self, needs: &'static str) -> Reader {
        Reader { needs, ..self }
    }

    pub const fn takes(self, operands: Operands) -> Reader {
        Reader { operands, ..self }
    }

    pub const fn descends(self, descent: Descent) -> Reader {
        Reader { descent, ..self }
    }

    pub const fn quiet_with(self, quiet_flags: &'static str) -> Reader {
        Reader {
            quiet_flags,
            ..self
        }
    }

    pub const fn steered_by(self, steering_files: &'static str) -> Reader {
        Reader {
            steering_files,
            ..self
        }
    }

    pub const fn picks_names_by(self, flags: &'static str, undone_by: &'static str) -> Reader {
        Reader {
            name_flags: (flags, undone_by),
            ..self
        }
    }

    pub const fn obeys_ignore_files(self, ignore_files: Descent) -> Reader {
        Reader {
            ignore_files,
            ..self
        }
    }

    pub const fn exposes(self, leak: EnvironmentLeak) -> Reader {
        Reader {
            leak: Some(leak),
            ..self
        }
    }

    pub const fn in_repository(self, repository_use: git::RepositoryUse) -> Reader {
        Reader {
            git: Some(repository_use),
            leading_flags: git::LEADING_FLAGS,
            ..self
        }
    }

    pub const fn prints(self, output: KnownOutput) -> Reader {
        Reader { output, ..self }
    }

    /// Gives a script that this row allows, and commands that no row may. Only the tests keep them.
    pub const fn examples(
        self,
        _allowed: &'static str,
        _blocked: &'static [&'static str],
    ) -> Reader {
        Reader {
            #[cfg(test)]
            examples: (_allowed, _blocked),
            ..self
        }
    }

    #[cfg(test)]
    pub fn first_verb(&self) -> &'static str {
        self.verbs.split(',').next().unwrap_or_default()
    }

    #[cfg(test)]
    pub fn limits_arguments(&self) -> bool {
        self.grammar.is_some()
    }
}
