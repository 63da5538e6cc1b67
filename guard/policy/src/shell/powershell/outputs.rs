//! Works out what a cmdlet passes on, where knowing that allows a later stage or names its danger.

use super::evaluate::PowerShellEvaluator;
use super::members::property;
use super::object::PsObject;
use super::types;
use crate::path::{AbsPath, Os};
use crate::shell::call::Cwd;
use crate::shell::programs::options::Scanned;
use crate::shell::value::{Piece, Value, WordCount};
use crate::shell::windows;
use crate::verdict::OpaqueReason;

impl PowerShellEvaluator<'_, '_> {
    /// What the cmdlet `name` passes on. It also follows those that change the working folder.
    pub fn output(
        &mut self,
        name: &str,
        scanned: &Scanned<'_>,
        input: Option<PsObject>,
    ) -> PsObject {
        // Files are followed only on Windows. Elsewhere a wildcard's reach depends on `-Force`.
        let follows_files = self.analysis.setting.machine.os() == Os::Windows;
        match (name, input) {
            ("set-location" | "push-location" | "pop-location", _) => {
                self.change_folder(&paths_in(scanned));
                PsObject::Unknown
            }
            ("get-childitem", _) if scanned.has("-Name") => PsObject::lines(),
            // A link can lead to any folder.
            ("get-childitem", _) if scanned.has("-FollowSymlink") => PsObject::Unknown,
            ("get-childitem", None) if follows_files => PsObject::Files(self.children(scanned)),
            ("get-item", None) if follows_files => PsObject::Files(paths_in(scanned)),
            ("get-content" | "out-string", _) => PsObject::lines(),
            ("where-object" | "sort-object", Some(items)) => items.any_part(),
            ("select-object", Some(items)) => selected(&items, scanned),
            ("foreach-object", Some(items)) if let Some(member) = only_operand(scanned) => {
                property(&items, &member.to_ascii_lowercase())
            }
            _ => PsObject::Unknown,
        }
    }

    /// The shapes of the paths that `Get-ChildItem` could return.
    fn children(&mut self, scanned: &Scanned<'_>) -> Vec<Value> {
        let mut roots = paths_in(scanned);
        if roots.is_empty() {
            roots.push(Value::text("."));
        }
        let filter = scanned.named("-Filter").find_map(|flag| flag.value.clone());
        let name = filter.unwrap_or(Value::of(Piece::AnyRun));
        let recurses = scanned.has("-Recurse -s -Depth");

        let mut shapes = Vec::new();
        for root in roots {
            let mut folder = root.clone().then_text("/");
            if recurses {
                folder = folder.then(&Piece::AnyDepth).then_text("/");
                // A root that is no folder is a name to look for, all through its parent.
                if looks_like_file(&root) {
                    shapes.push(windows::anywhere_under_parent(&root));
                }
            }
            shapes.push(folder.then_all(&name));

            // The child of a file is that file.
            let is_folder = self.analysis.is_anchor(&root, &self.cwd)
                || self.analysis.is_folder(&root, &self.cwd);
            if !is_folder {
                shapes.push(root);
            }
        }
        shapes
    }

    fn change_folder(&mut self, targets: &[Value]) {
        // In a loop, the statements before this one would run again in the new folder.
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

/// What `Select-Object` passes on of `items`.
fn selected(items: &PsObject, scanned: &Scanned<'_>) -> PsObject {
    // Choosing properties makes new objects.
    if scanned.has("-Property -ExcludeProperty") || !scanned.operands.is_empty() {
        return PsObject::Unknown;
    }
    let expanded = scanned
        .named("-ExpandProperty")
        .find_map(|flag| flag.value.as_ref());
    match expanded {
        Some(name) => property(items, &last_word([name])),
        None => items.any_part(),
    }
}

fn only_operand<'v>(scanned: &Scanned<'v>) -> Option<&'v str> {
    match scanned.operands[..] {
        [only] => only.literal(),
        _ => None,
    }
}

/// Whether `path` is a pattern, or has a dot in its last name.
fn looks_like_file(path: &Value) -> bool {
    let Some(text) = path.literal() else {
        return true;
    };
    let last_name = text.rsplit(['/', '\\']).next();
    last_name.is_some_and(|name| name.contains('.'))
}

/// The last of `values` in lower case, with `*` for what is not known.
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
pub fn made_without_fail(name: &str, scanned: &Scanned<'_>, home: &AbsPath) -> Option<PsObject> {
    let named = scanned.flags.iter().filter_map(|flag| flag.value.as_ref());
    let values: Vec<&Value> = named.chain(scanned.operands.iter().copied()).collect();
    let parameters: Vec<&str> = scanned.flags.iter().map(|flag| flag.name).collect();
    match (name, &values[..], &parameters[..]) {
        ("join-path", [parent, child], [] | ["-Path"] | ["-Path", "-ChildPath"]) => {
            joined_path(parent, child, home).map(PsObject::string)
        }
        ("new-object", [type_name], [] | ["-TypeName"]) => {
            let type_name = last_word([*type_name]);
            types::is_list(type_name.trim_start_matches("system.")).then_some(PsObject::Collection)
        }
        _ => None,
    }
}

/// What `Join-Path` returns. It fails on a drive that is not there, so `parent` must be on the
/// home's.
fn joined_path(parent: &Value, child: &Value, home: &AbsPath) -> Option<Value> {
    let home_drive = home.ancestors().last()?;
    let parent_path = AbsPath::parse(home.os(), parent.literal()?)?;
    if !parent_path.is_within(&home_drive) || child.count != WordCount::One {
        return None;
    }
    let separator = if home.os() == Os::Windows { "\\" } else { "/" };
    Some(parent.clone().then_text(separator).then_all(child))
}
