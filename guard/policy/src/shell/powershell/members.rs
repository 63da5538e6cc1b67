//! Properties and methods. Reading a property is free, and a method has to be known to only read.

use super::evaluate::Evaluator;
use super::object::Object;
use super::syntax::{Node, Step};
use super::types;
use crate::shell::call::Cwd;
use crate::shell::contents::ReadScope;
use crate::shell::files::FileChange;
use crate::shell::programs::options::is_listed;
use crate::shell::remote::check_path;
use crate::shell::value::{Piece, Value};
use crate::verdict::{Finding, OpaqueReason};

/// What a method of this name would do to a file.
fn change_by(method: &str) -> Option<FileChange> {
    let starts_with_any = |starts: &str| starts.split(' ').any(|start| method.starts_with(start));
    match () {
        () if starts_with_any("delete") => Some(FileChange::Remove),
        () if starts_with_any("move rename") => Some(FileChange::Move),
        () if starts_with_any("write append set openwrite encrypt") => Some(FileChange::Alter),
        () if starts_with_any("create copy kill terminate") => Some(FileChange::Fill),
        () => None,
    }
}

impl Evaluator<'_, '_> {
    pub fn access(&mut self, source: &str, of: &Node<'_>, steps: &[Step<'_>]) -> Object {
        let (mut object, steps) = match (of, steps) {
            (
                Node::Type(kind),
                [
                    Step::Member {
                        name,
                        is_static: true,
                        arguments,
                    },
                    rest @ ..,
                ],
            ) => {
                let arguments = self.each(arguments.as_deref().unwrap_or_default());
                self.analysis.set_part(source);
                (self.static_member(kind, name, &arguments), rest)
            }
            _ => (self.value(of), steps),
        };
        for step in steps {
            self.could_fail = true;
            object = self.step(source, &object, step);
        }
        object
    }

    fn step(&mut self, source: &str, of: &Object, step: &Step<'_>) -> Object {
        match step {
            Step::Element(index) => {
                self.value(index);
                Object::Unknown
            }
            Step::Member {
                name,
                is_static: false,
                arguments: None,
            } => {
                self.check_property(&Value::text(name));
                property(of, name)
            }
            Step::Member {
                name,
                is_static,
                arguments,
            } => {
                let arguments = arguments.as_deref().unwrap_or_default();
                if let [Node::Block(body), rest @ ..] = arguments
                    && !is_static
                    && is_listed("where foreach", name)
                {
                    self.each(rest);
                    self.for_each_item(body, of);
                    return if name == "where" {
                        of.any_part()
                    } else {
                        Object::Unknown
                    };
                }
                self.each(arguments);
                self.analysis.set_part(source);
                if *is_static {
                    self.analysis.report_opaque(OpaqueReason::Interpreter);
                }
                self.method(of, name)
            }
        }
    }

    pub fn method(&mut self, of: &Object, name: &str) -> Object {
        match of {
            Object::Strings(_)
                if is_listed(
                    "replace trim trimend trimstart tolower toupper substring",
                    name,
                ) =>
            {
                return Object::lines();
            }
            Object::Collection if is_listed("add addrange remove clear", name) => {}
            // A registry key's. Through reflection it would return objects of any type.
            Object::Files(_) if name == "getvalue" => {}
            _ if types::is_reading_method(name) => {}
            _ if name.ends_with("install") || name.starts_with("install") => {
                self.analysis.report(Finding::Install)
            }
            _ => {
                if let Some(change) = change_by(name) {
                    of.paths()
                        .iter()
                        .for_each(|path| self.analysis.change(path, &self.cwd, change));
                }
                self.analysis.report_opaque(OpaqueReason::Interpreter);
            }
        }
        Object::Unknown
    }

    fn static_member(&mut self, kind: &str, name: &str, arguments: &[Object]) -> Object {
        if name == "new" && arguments.is_empty() && types::is_list(kind) {
            return Object::Collection;
        }
        self.could_fail = true;
        if kind == "environment" {
            self.check_environment_member(name, arguments);
        }
        if kind.starts_with("io.") {
            arguments
                .iter()
                .for_each(|path| check_path(self.analysis, &path.spelled()));
        }
        if types::is_static_reader(kind, name) {
            return Object::Unknown;
        }
        // .NET has a working folder of its own, which `cd` does not move.
        let (path, cwd) = (
            arguments
                .first()
                .map_or_else(Value::unknown, Object::spelled),
            Cwd::unknown(),
        );
        match change_by(name) {
            _ if kind.contains("registry") => self.analysis.report(Finding::Registry),
            _ if kind.starts_with("net.") => self.analysis.report_network(),
            Some(change) if kind.contains("io.") => self.analysis.change(&path, &cwd, change),
            Some(_) if kind != "scriptblock" => self.analysis.report(Finding::Changes),
            _ if kind == "io.file"
                && is_listed("readalltext readalllines readlines readallbytes", name) =>
            {
                self.analysis.show_contents(&path, &cwd, ReadScope::File);
                return Object::Unknown;
            }
            _ => self.analysis.check_named_secret(&path, &cwd),
        }
        self.analysis.report_opaque(OpaqueReason::Interpreter);
        Object::Unknown
    }
}

pub fn property(of: &Object, name: &str) -> Object {
    match of {
        Object::Files(shapes) if name == "fullname" => Object::Strings(shapes.clone()).any_part(),
        _ if name == "driveletter" => Object::string(Value::of(Piece::AnyCharacter)),
        Object::Files(_) if is_listed("name basename extension directoryname", name) => {
            Object::lines()
        }
        _ => Object::Unknown,
    }
}
