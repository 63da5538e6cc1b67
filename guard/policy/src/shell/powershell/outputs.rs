//! What a cmdlet passes on, where knowing that allows a later stage or names its danger.

use super::evaluate::Evaluator;
use super::members::property;
use super::object::Object;
use super::types;
use crate::path::{AbsPath, Os};
use crate::shell::call::Cwd;
use crate::shell::programs::options::Scanned;
use crate::shell::value::{Piece, Value, WordCount};
use crate::shell::windows;
use crate::verdict::OpaqueReason;

impl Evaluator<'_, '_> {
    pub fn output(&mut self, name: &str, scanned: &Scanned<'_>, input: Option<Object>) -> Object {
        let only_operand = if let [only] = scanned.operands[..] {
            only.literal()
        } else {
            None
        };
        match (name, input) {
            ("set-location" | "push-location" | "pop-location", _) => {
                self.change_folder(&paths_in(scanned))
            }
            ("get-childitem", _) if scanned.has("-Name") => return Object::lines(),
            // A link can lead to any folder.
            ("get-childitem", _) if scanned.has("-FollowSymlink") => {}
            // Elsewhere a wildcard's reach depends on `-Force`.
            ("get-item" | "get-childitem", None)
                if self.analysis.setting.machine.os() == Os::Windows =>
            {
                return Object::Files(if name == "get-item" {
                    paths_in(scanned)
                } else {
                    self.children(scanned)
                });
            }
            ("get-content" | "out-string", _) => return Object::lines(),
            ("where-object" | "sort-object", Some(items)) => return items.any_part(),
            ("select-object", Some(items))
                if !scanned.has("-Property -ExcludeProperty") && scanned.operands.is_empty() =>
            {
                let expanded = scanned
                    .named("-ExpandProperty")
                    .find_map(|flag| flag.value.as_ref());
                return expanded.map_or_else(
                    || items.any_part(),
                    |name| property(&items, &last_word([name])),
                );
            }
            ("foreach-object", Some(items)) if let Some(member) = only_operand => {
                return property(&items, &member.to_ascii_lowercase());
            }
            _ => {}
        }
        Object::Unknown
    }

    fn children(&mut self, scanned: &Scanned<'_>) -> Vec<Value> {
        let mut roots = paths_in(scanned);
        roots.extend(roots.is_empty().then(|| Value::text(".")));
        let filter = scanned.named("-Filter").find_map(|flag| flag.value.clone());
        let mut shapes = Vec::new();
        for root in roots {
            let mut folder = root.clone().then_text("/");
            if scanned.has("-Recurse -s -Depth") {
                folder = folder.then(&Piece::AnyDepth).then_text("/");
                // A root that is no folder is a name to look for, all through its parent.
                if root.literal().is_none_or(|text| {
                    text.rsplit(['/', '\\'])
                        .next()
                        .is_some_and(|it| it.contains('.'))
                }) {
                    shapes.push(windows::anywhere_under_parent(&root));
                }
            }
            shapes.push(folder.then_all(&filter.clone().unwrap_or(Value::of(Piece::AnyRun))));
            // The child of a file is that file.
            let is_folder = self.analysis.is_anchor(&root, &self.cwd)
                || self.analysis.is_folder(&root, &self.cwd);
            shapes.extend((!is_folder).then_some(root));
        }
        shapes
    }

    fn change_folder(&mut self, targets: &[Value]) {
        // The statements before it would run again, in the new folder.
        if self.repeats {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        self.cwd = match targets {
            // `-` and `+` go through the history.
            [target] if !target.is("./-") && !target.is("+") => {
                self.cwd.or(&self.analysis.cwd_after_cd(&self.cwd, target))
            }
            _ => Cwd::unknown(),
        };
    }
}

pub fn last_word<'v>(values: impl IntoIterator<Item = &'v Value>) -> String {
    values
        .into_iter()
        .last()
        .map(|value| value.spelled_with("*").to_ascii_lowercase())
        .unwrap_or_default()
}

fn paths_in(scanned: &Scanned<'_>) -> Vec<Value> {
    let named = scanned
        .named("-Path -LiteralPath")
        .filter_map(|flag| flag.value.as_ref());
    named
        .chain(scanned.operands.iter().copied())
        .cloned()
        .collect()
}

/// What the cmdlet returns, when that is known and it cannot fail.
pub fn made_without_fail(name: &str, scanned: &Scanned<'_>, home: &AbsPath) -> Option<Object> {
    let values: Vec<&Value> = scanned
        .flags
        .iter()
        .filter_map(|it| it.value.as_ref())
        .chain(scanned.operands.clone())
        .collect();
    let names: Vec<&str> = scanned.flags.iter().map(|flag| flag.name).collect();
    let root = home.ancestors().last()?;
    let is_on_home_drive =
        |path: &str| AbsPath::parse(home.os(), path).is_some_and(|path| path.is_within(&root));
    match (name, &values[..], &names[..]) {
        // It fails on a drive that is not there.
        ("join-path", [parent, child], [] | ["-Path"] | ["-Path", "-ChildPath"])
            if parent.literal().is_some_and(is_on_home_drive) && child.count == WordCount::One =>
        {
            let separator = if home.os() == Os::Windows { "\\" } else { "/" };
            Some(Object::string(
                (*parent).clone().then_text(separator).then_all(child),
            ))
        }
        ("new-object", [kind], [] | ["-TypeName"]) => {
            types::is_list(last_word([*kind]).trim_start_matches("system."))
                .then_some(Object::Collection)
        }
        _ => None,
    }
}
