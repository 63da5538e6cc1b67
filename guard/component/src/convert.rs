//! Between the policy's types and the world's.

use cleanup_policy::access::{Access, Confinement};
use cleanup_policy::facts::{EntryInfo, EntryKind};
use cleanup_policy::judge::{Action, Shell};
use cleanup_policy::l0::{PathGlob, Protection, SealReason};
use cleanup_policy::machine::Machine;
use cleanup_policy::path::{AbsPath, Os};
use cleanup_policy::survey::Watchlist;
use cleanup_policy::tier::{
    Assessment, Built, FileFilter, Member, Members, Tier, TierReason, TierRule, Veto,
};
use cleanup_policy::verdict::{Advice, Finding, OpaqueReason, Remedy, Verdict};

use crate::{disk, wit};

/// Converts both ways between two enums with the same cases. A case missing on either side does not compile.
macro_rules! same_cases {
    ($ours:ty, $theirs:ty: $($case:ident),+) => {
        same_cases!(@one_way $ours, $theirs: $($case),+);
        same_cases!(@one_way $theirs, $ours: $($case),+);
    };
    (@one_way $from:ty, $to:ty: $($case:ident),+) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                match value {
                    $(<$from>::$case => Self::$case),+
                }
            }
        }
    };
}

same_cases!(Os, wit::Os: Linux, Macos, Windows);
same_cases!(EntryKind, disk::Kind: File, Folder, Link, Special, Placeholder);
same_cases!(SealReason, wit::SealReason: System, Agent, Product, Secret, Trash, Listed);
same_cases!(Confinement, wit::Confinement: Possible, Waived, Impossible);
same_cases!(Tier, wit::Tier: L1, L2, L3, L0);
same_cases!(Veto, wit::Veto: Key, Database, VirtualDisk, Repository, Tracked, GitUnknown, LocalOnly, Synced, Remote);
same_cases!(Members, wit::Members: AllFiles, TopFiles, TopEntries, TopFolders);
same_cases!(OpaqueReason, wit::OpaqueReason: UnknownProgram, UnknownOption, UnknownValue, Interpreter, Network, Syntax,
    Unsupported, ShellState, OverLimit, OtherShell, UnknownTool, OwnCommand);
same_cases!(Remedy, wit::Remedy: LeaveOut, AddFlag, UseSubcommand, UseInstead, UseOtherProgram, SpellOut,
    RenameVariable, AvoidVariable, LeaveProject, RewriteNear, DropRedirection, AskAboutFile, StayOnMachine);

pub fn to_bytes(paths: &[AbsPath]) -> Vec<wit::Path> {
    paths.iter().map(AbsPath::to_bytes).collect()
}

pub fn with_rules(places: Vec<(usize, AbsPath)>) -> Vec<(u32, wit::Path)> {
    places
        .into_iter()
        .map(|(rule, place)| (rule as u32, place.to_bytes()))
        .collect()
}

impl TryFrom<wit::Machine> for Machine {
    type Error = wit::Path;

    fn try_from(machine: wit::Machine) -> Result<Machine, wit::Path> {
        let absolute = |path: wit::Path| AbsPath::parse(machine.os.into(), &path).ok_or(path);
        let sealed = machine
            .sealed
            .into_iter()
            .map(|(path, seal)| absolute(path).map(|path| (path, seal.into())));
        let patterns = machine
            .protected_patterns
            .into_iter()
            .map(|(folder, glob)| absolute(folder).map(|folder| (folder, glob)));
        let twins = machine
            .twin_folders
            .into_iter()
            .map(|(one, other)| absolute(one).and_then(|one| Ok((one, absolute(other)?))));
        Ok(Machine {
            home: absolute(machine.home)?,
            root: machine.root.map(absolute).transpose()?,
            anchors: machine
                .anchors
                .into_iter()
                .map(absolute)
                .collect::<Result<_, _>>()?,
            sealed: sealed.collect::<Result<_, _>>()?,
            protected_globs: machine.protected_globs,
            protected_patterns: patterns.collect::<Result<_, _>>()?,
            twin_folders: twins.collect::<Result<_, _>>()?,
            readable: machine
                .readable
                .into_iter()
                .map(absolute)
                .collect::<Result<_, _>>()?,
        })
    }
}

impl From<disk::Entry> for EntryInfo {
    fn from(
        disk::Entry {
            kind,
            is_mount,
            is_remote,
            is_own,
            idle_days,
            length: _,
        }: disk::Entry,
    ) -> EntryInfo {
        EntryInfo {
            kind: kind.into(),
            is_mount,
            is_remote,
            is_own,
            idle_days,
        }
    }
}

impl From<&Watchlist> for disk::Watch {
    fn from(watch: &Watchlist) -> disk::Watch {
        let path_glob = |pattern: &PathGlob| disk::PathGlob {
            folder: pattern.folder.to_bytes(),
            lead: pattern.lead.clone(),
            glob: pattern.glob.clone(),
        };
        disk::Watch {
            pruned: to_bytes(&watch.pruned),
            names: watch.names.clone(),
            path_globs: watch.path_globs.iter().map(path_glob).collect(),
            noted_folders: watch.noted_folders.clone(),
        }
    }
}

impl From<wit::Action> for Action {
    fn from(action: wit::Action) -> Action {
        match action {
            wit::Action::Run((wit::Shell::Bash, command)) => Action::Run {
                shell: Shell::Bash,
                command,
            },
            wit::Action::Run((wit::Shell::Powershell, command)) => Action::Run {
                shell: Shell::PowerShell,
                command,
            },
            wit::Action::Run((wit::Shell::Cmd, command)) => Action::Run {
                shell: Shell::Cmd,
                command,
            },
            wit::Action::Read(path) => Action::Read(path),
            wit::Action::Search((path, names)) => Action::Search { path, names },
            wit::Action::ListNames(path) => Action::List(path),
            wit::Action::Write(path) => Action::Write(path),
            wit::Action::RunCode => Action::RunCode,
            wit::Action::Escalate => Action::Escalate,
            wit::Action::Inert => Action::Inert,
            wit::Action::Unknown => Action::Unknown,
        }
    }
}

impl From<Protection> for wit::Protection {
    fn from(protection: Protection) -> wit::Protection {
        match protection {
            Protection::Sealed(seal) => wit::Protection::Sealed(seal.into()),
            Protection::Anchor => wit::Protection::Anchor,
            Protection::Container => wit::Protection::Container,
        }
    }
}

impl From<Verdict> for wit::Verdict {
    fn from(
        Verdict {
            finding,
            part,
            advice,
        }: Verdict,
    ) -> wit::Verdict {
        let finding = match finding {
            Finding::ReadOnly => wit::Finding::ReadOnly,
            Finding::Opaque(obscurity) => wit::Finding::Opaque(obscurity.into()),
            Finding::Removes(paths) => wit::Finding::Removes(to_bytes(&paths)),
            Finding::Private => wit::Finding::Private,
            Finding::Environment => wit::Finding::Environment,
            Finding::Changes => wit::Finding::Changes,
            Finding::Escalation => wit::Finding::Escalation,
            Finding::Wildcard => wit::Finding::Wildcard,
            Finding::Install => wit::Finding::Install,
            Finding::Secret => wit::Finding::Secret,
            Finding::Partition => wit::Finding::Partition,
            Finding::Registry => wit::Finding::Registry,
            Finding::Protected(refusal) => {
                wit::Finding::Protected((refusal.protection.into(), refusal.at.to_bytes()))
            }
        };
        let advice = advice.map(|Advice { remedy, subject }| wit::Advice {
            remedy: remedy.into(),
            subject,
        });
        wit::Verdict {
            finding,
            part,
            advice,
        }
    }
}

impl From<Access> for wit::Access {
    fn from(access: Access) -> wit::Access {
        wit::Access {
            confinement: access.confinement.into(),
            readable: to_bytes(&access.readable),
            may_be_denied: access.may_be_denied,
            variables: access.variables.into_iter().map(String::from).collect(),
            scratch_users: access.scratch_users,
            asks_a_service: access.asks_a_service,
        }
    }
}

impl From<wit::Rule> for TierRule {
    fn from(rule: wit::Rule) -> TierRule {
        let files = |wit::FileFilter {
                         names,
                         min_idle_days,
                         only_own,
                         members,
                     }| FileFilter {
            names,
            min_idle_days,
            only_own,
            members: members.into(),
        };
        let built = |wit::Built {
                         folders,
                         beside,
                         holds,
                         only,
                         lacks,
                     }| Built {
            folders,
            beside,
            holds,
            only,
            lacks,
        };
        TierRule {
            tier: rule.tier.into(),
            places: rule.places,
            files: rule.files.map(files),
            built: rule.built.map(built),
            is_superseded: rule.is_superseded,
            default_named_in: rule.default_named_in,
            local_markers: rule.local_markers,
            units: rule.units,
            is_generated: rule.is_generated,
        }
    }
}

impl From<Member<disk::Measure>> for wit::Member {
    fn from(member: Member<disk::Measure>) -> wit::Member {
        wit::Member {
            path: member.path.to_bytes(),
            measure: member.measure,
        }
    }
}

impl From<Assessment<disk::Measure>> for wit::Assessment {
    fn from(assessment: Assessment<disk::Measure>) -> wit::Assessment {
        wit::Assessment {
            path: assessment.path.to_bytes(),
            tier: assessment.reason.tier().into(),
            ground: match assessment.reason {
                TierReason::Rule { index, .. } => wit::TierReason::Rule(index as u32),
                TierReason::Unknown => wit::TierReason::Unknown,
                TierReason::Veto(veto) => wit::TierReason::Veto(veto.into()),
                TierReason::Refused(protection) => wit::TierReason::Refused(protection.into()),
                TierReason::Mount => wit::TierReason::Mount,
                TierReason::Placeholder => wit::TierReason::Placeholder,
                TierReason::OutsideRoot => wit::TierReason::OutsideRoot,
                TierReason::Unreadable => wit::TierReason::Unreadable,
                TierReason::Excepted => wit::TierReason::Excepted,
            },
            at: assessment.at.to_bytes(),
            measure: assessment.measure,
            members: assessment
                .members
                .map(|members| members.into_iter().map(Into::into).collect()),
            is_partial: assessment.is_partial,
        }
    }
}
