//! Paths such as `\\host\share`. Windows logs in to that machine, as the person, before it even lists one.

use super::analysis::Analysis;
use super::value::Value;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::verdict::{Finding, OpaqueReason, Remedy};

/// These hosts are this machine's Linux systems.
const OWN_HOSTS: [&str; 2] = ["wsl$", "wsl.localhost"];
const SEPARATORS: [char; 2] = ['\\', '/'];

/// Reports a value that will be used as a path, if it is on another machine.
pub fn check_path(analysis: &mut Analysis<'_>, path: &Value) {
    if analysis.setting.machine.os() == Os::Windows {
        check(analysis, &path.spelled_with("_"));
    }
}

/// Reports such a path anywhere in a script, because a .NET method, a test or a loop can open one with no program.
pub fn check_script(analysis: &mut Analysis<'_>, script: &str) {
    if analysis.setting.machine.os() != Os::Windows {
        return;
    }
    let words =
        script.split(|letter: char| letter.is_whitespace() || "'\"()<>|&=,;".contains(letter));
    for word in words.map(|word| word.rsplit("::").next().unwrap_or(word)) {
        // A regex doubles every backslash, as in `\\cache\\`, and Git Bash doubles the slash of a switch.
        let share = word
            .trim_start_matches(SEPARATORS)
            .split_once(SEPARATORS)
            .map(|(_, share)| share);
        if share.is_some_and(|share| !share.is_empty() && !share.starts_with(SEPARATORS)) {
            check(analysis, word);
        }
    }
}

fn check(analysis: &mut Analysis<'_>, text: &str) {
    if is_on_other_machine(analysis.setting.machine, text) {
        analysis.advise(
            Finding::Opaque(OpaqueReason::Network),
            Remedy::StayOnMachine.about(text),
        );
    }
}

fn is_on_other_machine(machine: &Machine, text: &str) -> bool {
    let text = text.to_ascii_lowercase().replace('/', "\\");
    // `\??\` is the kernel's own spelling of `\\?\`.
    let Some(rest) = text.strip_prefix(r"\\").or(text
        .strip_prefix(r"\?")
        .filter(|rest| rest.starts_with('?')))
    else {
        return false;
    };
    let mut names = rest.split('\\').filter(|name| !name.is_empty());
    match names.next() {
        None => false,
        // Among the devices there are several ways to a share, so only a disk is taken to be here.
        Some("?" | ".") => {
            let is_disk = |device: &str| {
                device.ends_with(':')
                    || device.starts_with("volume{")
                    || device.starts_with("physicaldrive")
            };
            !names.next().is_none_or(is_disk) || names.any(|name| name == "..")
        }
        Some(host) if OWN_HOSTS.contains(&host) => false,
        // A home on a server is in use already.
        Some(_) => AbsPath::parse(Os::Windows, &text)
            .is_none_or(|path| path.prefix(1) != machine.home.prefix(1)),
    }
}
