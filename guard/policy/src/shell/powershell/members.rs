//! Judges properties and methods. Reading a property is allowed, unless it shows the environment. A
//! method is allowed only if it is known to only read.

use super::evaluate::PowerShellEvaluator;
use super::object::PsObject;
use super::syntax::{AccessStep, Node};
use super::types;
use crate::shell::call::Cwd;
use crate::shell::contents::ReadScope;
use crate::shell::files::FileChange;
use crate::shell::programs::options::is_listed;
use crate::shell::remote::check_path;
use crate::shell::value::{Piece, Value};
use crate::verdict::{Finding, OpaqueReason};

/// The methods of a string that return strings.
const STRING_METHODS: &str = "replace trim trimend trimstart tolower toupper substring";
/// The methods that change a table or list, and nothing else.
const COLLECTION_METHODS: &str = "add addrange remove clear";
/// The static methods of `[IO.File]` that return a file's contents.
const FILE_READERS: &str = "readalltext readalllines readlines readallbytes";

/// How the names of methods start, by what they would do to a file.
const CHANGING_METHODS: [(&str, FileChange); 4] = [
    ("delete", FileChange::Remove),
    ("move rename", FileChange::Move),
    ("write append set openwrite encrypt", FileChange::Alter),
    ("create copy kill terminate", FileChange::Fill),
];

/// What a method of this name would do to a file.
fn change_by(method: &str) -> Option<FileChange> {
    CHANGING_METHODS
        .iter()
        .find(|(starts, _)| starts.split(' ').any(|start| method.starts_with(start)))
        .map(|(_, change)| *change)
}

impl PowerShellEvaluator<'_, '_> {
    /// Judges `of` and each of the `steps` after it, and returns what is known of the result.
    pub fn access(
        &mut self,
        source: &str,
        of: &Node<'_>,
        mut steps: &[AccessStep<'_>],
    ) -> PsObject {
        let mut object = if let Node::Type(type_name) = of
            && let Some(AccessStep::Member {
                name,
                is_static: true,
                arguments,
            }) = steps.first()
        {
            steps = &steps[1..];
            let arguments = self.each(arguments.as_deref().unwrap_or_default());
            self.analysis.set_part(source);
            self.static_member(type_name, name, &arguments)
        } else {
            self.value(of)
        };

        for step in steps {
            self.could_fail = true;
            object = self.step(source, &object, step);
        }
        object
    }

    fn step(&mut self, source: &str, of: &PsObject, step: &AccessStep<'_>) -> PsObject {
        let (name, is_static, arguments) = match step {
            AccessStep::Member {
                name,
                is_static,
                arguments,
            } => (name, *is_static, arguments.as_deref()),
            AccessStep::Element(index) => {
                self.value(index);
                return PsObject::Unknown;
            }
        };
        match (is_static, arguments) {
            (false, None) => {
                self.check_property(&Value::text(name));
                property(of, name)
            }
            // `.Where{ }` and `.ForEach{ }` run their block at once, for each item.
            (false, Some([Node::Block(body), rest @ ..])) if is_listed("where foreach", name) => {
                self.each(rest);
                self.for_each_item(body, of);
                if name == "where" {
                    of.any_part()
                } else {
                    PsObject::Unknown
                }
            }
            _ => {
                self.each(arguments.unwrap_or_default());
                self.analysis.set_part(source);
                // The type of `$a::Name` is not known.
                if is_static {
                    self.analysis.report_opaque(OpaqueReason::Interpreter);
                }
                self.method(of, name)
            }
        }
    }

    /// Judges calling the method `name` on `of`.
    pub fn method(&mut self, of: &PsObject, name: &str) -> PsObject {
        match of {
            PsObject::Strings(_) if is_listed(STRING_METHODS, name) => return PsObject::lines(),
            PsObject::Collection if is_listed(COLLECTION_METHODS, name) => {}
            // This is a registry key's method. On an unknown object it could be reflection's, which
            // returns objects of any type.
            PsObject::Files(_) if name == "getvalue" => {}
            _ if types::is_reading_method(name) => {}
            _ => self.report_method(of, name),
        }
        PsObject::Unknown
    }

    /// Blocks a method that is not known to only read, under the worst danger that its name
    /// suggests.
    fn report_method(&mut self, of: &PsObject, name: &str) {
        if name.ends_with("install") || name.starts_with("install") {
            return self.analysis.report(Finding::Install);
        }
        if let Some(change) = change_by(name) {
            for path in of.paths() {
                self.analysis.change(&path, &self.cwd, change);
            }
        }
        self.analysis.report_opaque(OpaqueReason::Interpreter);
    }

    /// Judges `[type_name]::name`, which is a property or a method.
    fn static_member(&mut self, type_name: &str, name: &str, arguments: &[PsObject]) -> PsObject {
        if name == "new" && arguments.is_empty() && types::is_list(type_name) {
            return PsObject::Collection;
        }

        self.could_fail = true;
        if type_name == "environment" {
            self.check_environment_member(name, arguments);
        }
        if type_name.starts_with("io.") {
            for path in arguments {
                check_path(self.analysis, &path.spelled());
            }
        }
        if !types::is_static_reader(type_name, name) {
            self.check_unlisted_static(type_name, name, arguments);
        }
        PsObject::Unknown
    }

    /// Judges a static member that is not among the readers in [`types`]. Reading a file depends on
    /// the file. All else is blocked, under the worst danger that its name suggests.
    fn check_unlisted_static(&mut self, type_name: &str, name: &str, arguments: &[PsObject]) {
        let path = arguments
            .first()
            .map_or_else(Value::unknown, PsObject::spelled);
        // .NET has a working folder of its own, which `cd` does not move.
        let cwd = Cwd::unknown();
        match change_by(name) {
            _ if type_name.contains("registry") => self.analysis.report(Finding::Registry),
            _ if type_name.starts_with("net.") => self.analysis.report_network(),
            Some(change) if type_name.contains("io.") => self.analysis.change(&path, &cwd, change),
            Some(_) if type_name != "scriptblock" => self.analysis.report(Finding::Changes),
            _ if type_name == "io.file" && is_listed(FILE_READERS, name) => {
                return self.analysis.show_contents(&path, &cwd, ReadScope::File);
            }
            _ => self.analysis.check_named_secret(&path, &cwd),
        }
        self.analysis.report_opaque(OpaqueReason::Interpreter);
    }
}

/// What is known of the property `name` of `of`.
pub fn property(of: &PsObject, name: &str) -> PsObject {
    match of {
        PsObject::Files(shapes) if name == "fullname" => {
            PsObject::Strings(shapes.clone()).any_part()
        }
        _ if name == "driveletter" => PsObject::string(Value::of(Piece::AnyCharacter)),
        PsObject::Files(_) if is_listed("name basename extension directoryname", name) => {
            PsObject::lines()
        }
        _ => PsObject::Unknown,
    }
}
