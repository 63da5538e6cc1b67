//! What it means to change the file that an argument names, or to redirect to or from it.

use super::analysis::Analysis;
use super::call::{Cwd, Redirection};
use super::contents::ReadScope;
use super::path_operand::{PathOperand, Spellings};
use super::registry;
use super::remote::check_path;
use super::value::Value;
use crate::facts::EntryKind;
use crate::l0::{L0Refusal, Protection};
use crate::path::{AbsPath, Os};
use crate::verdict::{Finding, Remedy};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileChange {
    Remove,
    Move,
    /// New contents, or a new mode or owner.
    Alter,
    /// Something is put there. A folder that must itself stay can still take a file.
    Fill,
}

#[rustfmt::skip]
const DISK_DEVICES: &[&str] = &[
    "/dev/sd", "/dev/hd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/mmcblk", "/dev/md", "/dev/dm-", "/dev/mapper/",
    "/dev/loop", "/dev/disk", "/dev/rdisk", "/dev/mtd", "/dev/nbd", r"\\.\",
];

/// Writing to these stores nothing.
fn is_sink(path: &Value) -> bool {
    ["/dev/null", "/dev/stdout", "/dev/stderr"]
        .iter()
        .any(|sink| path.is(sink))
}

/// Bash opens a connection for these, whatever is on the disk.
fn is_socket(path: &Value) -> bool {
    ["/dev/tcp/", "/dev/udp/"]
        .iter()
        .any(|start| path.head().starts_with(start))
}

impl Analysis<'_> {
    pub(super) fn redirect(&mut self, redirection: &Redirection, cwd: &Cwd) {
        match redirection {
            Redirection::From(path) | Redirection::Counted(path) | Redirection::To(path)
                if is_socket(path) =>
            {
                self.report_network();
            }
            // A name that is not known could still be that of a socket.
            Redirection::Counted(path) if !path.could_start_with("/dev/") => {
                check_path(self, path);
                self.note_opened(path, cwd);
            }
            Redirection::Counted(path) => self.show_contents(path, cwd, ReadScope::File),
            Redirection::From(path) => self.show_contents(path, cwd, ReadScope::File),
            Redirection::To(path) => self.write(path, cwd),
        }
    }

    pub(super) fn write(&mut self, path: &Value, cwd: &Cwd) {
        if !is_sink(path) {
            self.advise(
                Finding::Changes,
                Remedy::DropRedirection.about(path.spelled_with("*")),
            );
            self.change(path, cwd, FileChange::Alter);
        }
    }

    pub fn change(&mut self, path: &Value, cwd: &Cwd, change: FileChange) {
        let writes = matches!(change, FileChange::Alter | FileChange::Fill);
        if self.setting.machine.os() == Os::Windows && registry::is_drive_path(path) {
            return self.report(Finding::Registry);
        }
        if writes
            && DISK_DEVICES
                .iter()
                .any(|start| path.head().starts_with(start))
        {
            return self.report(Finding::Partition);
        }
        if writes && is_sink(path) {
            return self.report(Finding::Changes);
        }
        let places = self.resolve_operand(path, cwd);
        // A plan is only suggested for a path that is certain, and `rm ""` names none.
        let is_plannable = change == FileChange::Remove && places.len() == 1;
        let unprotected = if path.literal().is_some() || change == FileChange::Fill {
            Finding::Changes
        } else {
            Finding::Wildcard
        };
        for place in places.into_iter().filter(|_| !path.is("")) {
            let refusal = match &place {
                PathOperand::Path(spellings) => {
                    self.refusal(spellings, writes || path.head().ends_with(['/', '.']))
                }
                PathOperand::Pattern(pattern) => self.setting.l0.refusal_of_pattern(pattern),
                PathOperand::Unknown => None,
            };
            let refusal = refusal.filter(|it| {
                change != FileChange::Fill || matches!(it.protection, Protection::Sealed(_))
            });
            match (refusal, place) {
                (Some(refusal), _) => self.report(Finding::Protected(refusal)),
                (None, PathOperand::Path(path)) if is_plannable => {
                    self.report(Finding::Removes(vec![path.entry]))
                }
                (None, _) => {}
            }
        }
        self.report(unprotected);
    }

    /// Whether `path` is certainly a folder that must itself stay, such as `/tmp` or Downloads.
    pub(super) fn is_anchor(&mut self, path: &Value, cwd: &Cwd) -> bool {
        let l0 = self.setting.l0;
        let is_anchor = |path: &AbsPath| {
            l0.refusal(path)
                .is_some_and(|refusal| refusal.protection == Protection::Anchor)
        };
        self.resolve_operand(path, cwd)
            .iter()
            .all(|place| matches!(place, PathOperand::Path(path) if is_anchor(&path.target)))
    }

    /// Whether the disk says that `path` is a folder.
    pub(super) fn is_folder(&mut self, path: &Value, cwd: &Cwd) -> bool {
        let facts = self.setting.facts;
        let is_folder = |path: &AbsPath| {
            facts
                .entry(path)
                .is_some_and(|entry| entry.kind == EntryKind::Folder)
        };
        self.resolve_operand(path, cwd)
            .iter()
            .all(|place| matches!(place, PathOperand::Path(path) if is_folder(&path.target)))
    }

    fn refusal(&self, path: &Spellings, through_last_link: bool) -> Option<L0Refusal> {
        let reached = if through_last_link {
            &path.target
        } else {
            &path.entry
        };
        let l0 = self.setting.l0;
        l0.refusal(&path.written).or_else(|| l0.refusal(reached))
    }
}
