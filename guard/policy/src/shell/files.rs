//! Judges changing the file that an argument names, and redirecting to or from it.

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
use crate::verdict::{AdviceKind, Finding};

/// What a program does to a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileChange {
    Remove,
    Move,
    /// The file gets new contents, or a new mode or owner.
    Alter,
    /// Something is put at or into the path. A folder that must itself stay can still take a file.
    Fill,
}

impl FileChange {
    fn writes(self) -> bool {
        matches!(self, FileChange::Alter | FileChange::Fill)
    }

    /// Whether `refusal` applies to this change. Only a sealed folder refuses a new file.
    fn is_stopped_by(self, refusal: &L0Refusal) -> bool {
        self != FileChange::Fill || matches!(refusal.protection, Protection::Sealed(_))
    }
}

/// How the paths of disks and partitions start.
#[rustfmt::skip]
const DISK_DEVICES: &[&str] = &[
    "/dev/sd", "/dev/hd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/mmcblk", "/dev/md", "/dev/dm-",
    "/dev/mapper/", "/dev/loop", "/dev/disk", "/dev/rdisk", "/dev/mtd", "/dev/nbd", r"\\.\",
];

/// Whether writing to `path` stores nothing.
fn is_sink(path: &Value) -> bool {
    ["/dev/null", "/dev/stdout", "/dev/stderr"]
        .iter()
        .any(|sink| path.is(sink))
}

/// Whether bash opens a network connection for `path`, whatever is on the disk.
fn is_socket(path: &Value) -> bool {
    ["/dev/tcp/", "/dev/udp/"]
        .iter()
        .any(|start| path.head().starts_with(start))
}

fn is_disk_device(path: &Value) -> bool {
    DISK_DEVICES
        .iter()
        .any(|start| path.head().starts_with(start))
}

impl Analysis<'_> {
    /// Judges a file that the shell opens for a call.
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
            Redirection::Counted(path) | Redirection::From(path) => {
                self.show_contents(path, cwd, ReadScope::File)
            }
            Redirection::To(path) => self.write(path, cwd),
        }
    }

    /// Judges redirecting output to `path`.
    pub(super) fn write(&mut self, path: &Value, cwd: &Cwd) {
        if is_sink(path) {
            return;
        }
        let advice = AdviceKind::DropRedirection.about(path.spelled_with("*"));
        self.advise(Finding::Changes, advice);
        self.change(path, cwd, FileChange::Alter);
    }

    /// Judges making `change` to `path`. Every change is blocked, so this only chooses the finding.
    pub fn change(&mut self, path: &Value, cwd: &Cwd, change: FileChange) {
        if self.setting.machine.os() == Os::Windows && registry::is_drive_path(path) {
            return self.report(Finding::Registry);
        }
        if change.writes() && is_disk_device(path) {
            return self.report(Finding::Partition);
        }
        if change.writes() && is_sink(path) {
            return self.report(Finding::Changes);
        }

        let operands = self.resolve_operand(path, cwd);
        // `rm ""` names no path, though it resolves to the working folder.
        if !path.is("") {
            self.report_changed_operands(path, operands, change);
        }

        if path.literal().is_some() || change == FileChange::Fill {
            self.report(Finding::Changes);
        } else {
            self.report(Finding::Wildcard);
        }
    }

    /// Reports each of `operands` that is protected, or else the one path that a plan could remove.
    fn report_changed_operands(
        &mut self,
        path: &Value,
        operands: Vec<PathOperand>,
        change: FileChange,
    ) {
        // A plan is only suggested for a path that is certain.
        let is_plannable = change == FileChange::Remove && operands.len() == 1;
        let follows_last_link = change.writes() || path.head().ends_with(['/', '.']);

        for operand in operands {
            let refusal = match &operand {
                PathOperand::Path(spellings) => self.refusal(spellings, follows_last_link),
                PathOperand::Pattern(pattern) => self.setting.l0.refusal_of_pattern(pattern),
                PathOperand::Unknown => None,
            };
            match (refusal, operand) {
                (Some(refusal), _) if change.is_stopped_by(&refusal) => {
                    self.report(Finding::Protected(refusal));
                }
                (None, PathOperand::Path(path)) if is_plannable => {
                    self.report(Finding::Removes(vec![path.entry]));
                }
                _ => {}
            }
        }
    }

    /// Whether `path` is certainly a folder that must itself stay, such as `/tmp` or Downloads.
    pub(super) fn is_anchor(&mut self, path: &Value, cwd: &Cwd) -> bool {
        let l0 = self.setting.l0;
        self.is_every_target(path, cwd, |target| {
            l0.refusal(target)
                .is_some_and(|refusal| refusal.protection == Protection::Anchor)
        })
    }

    /// Whether the disk says that `path` is a folder.
    pub(super) fn is_folder(&mut self, path: &Value, cwd: &Cwd) -> bool {
        let facts = self.setting.facts;
        self.is_every_target(path, cwd, |target| {
            facts
                .entry(target)
                .is_some_and(|entry| entry.kind == EntryKind::Folder)
        })
    }

    /// Whether `path` is known, and everything that it could lead to passes `test`.
    fn is_every_target(
        &mut self,
        path: &Value,
        cwd: &Cwd,
        test: impl Fn(&AbsPath) -> bool,
    ) -> bool {
        self.resolve_operand(path, cwd)
            .iter()
            .all(|operand| matches!(operand, PathOperand::Path(path) if test(&path.target)))
    }

    /// Why `path` is protected, either as it is written or where its links lead.
    fn refusal(&self, path: &Spellings, follows_last_link: bool) -> Option<L0Refusal> {
        let reached = if follows_last_link {
            &path.target
        } else {
            &path.entry
        };
        let l0 = self.setting.l0;
        l0.refusal(&path.written).or_else(|| l0.refusal(reached))
    }
}
