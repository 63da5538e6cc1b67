//! The kernel's wall around a command: it can list any folder, read only the files given, and
//! change nothing.
//!
//! Landlock decides which files may be opened. It does not cover modes, owners, times or sockets,
//! so a seccomp filter allows only the system calls that a reader needs.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use rustix::process::{Pid, Signal};
use rustix::thread::CapabilitySet;
use seccompiler::BpfProgram;

use super::system_calls;
use crate::transcript::Openings;

/// The newest version of Landlock whose rights we have looked at. An older kernel enforces the part
/// that it knows.
const NEWEST_LANDLOCK: ABI = ABI::V6;
/// A process can start another while the rest are being killed.
const ROUNDS_OF_KILLING: usize = 8;

/// The limits for one command, ready to be raised in its process before it starts.
pub struct Wall {
    files: RulesetCreated,
    calls: BpfProgram,
}

impl Wall {
    /// Whether this kernel has both Landlock and seccomp, and lets us use them.
    pub fn is_available() -> bool {
        empty_ruleset().is_ok() && rustix::thread::secure_computing_mode().is_ok()
    }

    pub fn new(openings: &Openings) -> io::Result<Wall> {
        let files = ruleset(openings).map_err(io::Error::other)?;
        let calls = system_calls::filter(openings).map_err(io::Error::other)?;
        Ok(Wall { files, calls })
    }

    /// Has `command` start behind the wall, in a session of its own. If the wall cannot be raised,
    /// it does not start.
    #[expect(unsafe_code, reason = "the wall is raised between fork and exec")]
    pub(crate) fn enclose(self, command: &mut Command) {
        let raise = move || {
            rustix::process::setsid()?;
            drop_capabilities()?;
            // If we are killed, nobody is left to keep its time limit.
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            let status = self.files.try_clone()?.restrict_self();
            let is_enforced =
                status.is_ok_and(|status| status.ruleset != RulesetStatus::NotEnforced);
            if is_enforced && seccompiler::apply_filter(&self.calls).is_ok() {
                return Ok(());
            }
            Err(rustix::io::Errno::NOTSUP.into())
        };
        // SAFETY: the rules and the filter were built before the fork. The closure only makes
        // system calls, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(raise) };
    }

    /// Kills the child's whole session, which nothing behind the wall can leave. A process group
    /// would not do, because `timeout` starts one of its own.
    pub(crate) fn kill_all(child: &mut Child) -> io::Result<()> {
        let session = Pid::from_child(child);
        // Its own group needs no list of processes. That fails when the group has ended already.
        _ = rustix::process::kill_process_group(session, Signal::KILL);
        for _ in 0..ROUNDS_OF_KILLING {
            let members = processes_in(session)?;
            if members.is_empty() {
                break;
            }
            for member in members {
                // It may have ended by itself since it was listed.
                _ = rustix::process::kill_process(member, Signal::KILL);
            }
        }
        Ok(())
    }
}

fn processes_in(session: Pid) -> io::Result<Vec<Pid>> {
    let members = std::fs::read_dir("/proc")?
        .flatten()
        .filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
        .filter(|&process| is_in_session(process, session));
    Ok(members.collect())
}

#[expect(
    unsafe_code,
    reason = "rustix's getsid cannot return the 0 that a kernel thread has"
)]
fn is_in_session(process: Pid, session: Pid) -> bool {
    // SAFETY: the call takes a number and returns one.
    unsafe { libc::getsid(process.as_raw_pid()) == session.as_raw_pid() }
}

/// Makes a ruleset that denies all. It fails on a kernel without the first version of Landlock.
fn empty_ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST_LANDLOCK))?
        .scope(Scope::Signal)?
        .create()
}

fn ruleset(openings: &Openings) -> Result<RulesetCreated, RulesetError> {
    let read_and_write = AccessFs::ReadFile | AccessFs::WriteFile;
    let mut allowed = vec![
        (Path::new("/"), AccessFs::ReadDir.into()),
        (Path::new("/dev/null"), read_and_write),
    ];
    for path in &openings.readable {
        allowed.push((path, AccessFs::ReadFile | AccessFs::Execute));
    }
    if let Some(folder) = &openings.scratch {
        let rights = read_and_write | AccessFs::MakeReg | AccessFs::RemoveFile;
        allowed.push((folder, rights));
    }

    let mut ruleset = empty_ruleset()?;
    for (path, rights) in allowed {
        if let Ok(place) = PathFd::new(path) {
            ruleset = ruleset.add_rule(PathBeneath::new(place, rights))?;
        }
    }
    Ok(ruleset)
}

/// Drops every capability but root's right to look into any folder. Some of its others would open
/// the memory of other processes.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = rustix::thread::capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= CapabilitySet::DAC_READ_SEARCH;
    sets.inheritable = CapabilitySet::empty();
    Ok(rustix::thread::set_capabilities(None, sets)?)
}
