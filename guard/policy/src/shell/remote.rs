//! Blocks paths on other machines, such as `\\host\share`. Windows logs in to that machine with the
//! person's credentials before it even lists such a path.

use super::analysis::Analysis;
use super::value::Value;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

/// The host names under which Windows shows its own WSL systems.
const OWN_HOSTS: [&str; 2] = ["wsl$", "wsl.localhost"];
const SEPARATORS: [char; 2] = ['\\', '/'];

/// Reports a value that will be used as a path, if it is on another machine.
pub fn check_path(analysis: &mut Analysis<'_>, path: &Value) {
    if analysis.setting.machine.os() == Os::Windows {
        check(analysis, &path.spelled_with("_"));
    }
}

/// Reports such a path anywhere in a script, because a .NET method, a test or a loop can open one
/// with no program.
pub fn check_script(analysis: &mut Analysis<'_>, script: &str) {
    if analysis.setting.machine.os() != Os::Windows {
        return;
    }
    for word in script.split(ends_word) {
        // PowerShell may name a provider first, as in `FileSystem::\\host\share`.
        let path = word.rsplit("::").next().unwrap_or(word);
        if names_share(path) {
            check(analysis, path);
        }
    }
}

fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || "'\"()<>|&=,;".contains(letter)
}

/// Whether a second name follows the first, after a single separator. That rules out a regex such
/// as `\\cache\\`, which doubles every backslash, and Git Bash's `//c`, which is a switch.
fn names_share(path: &str) -> bool {
    path.trim_start_matches(SEPARATORS)
        .split_once(SEPARATORS)
        .is_some_and(|(_, share)| !share.is_empty() && !share.starts_with(SEPARATORS))
}

fn check(analysis: &mut Analysis<'_>, text: &str) {
    if is_on_other_machine(analysis.setting.machine, text) {
        analysis.advise(
            Finding::Opaque(OpaqueReason::Network),
            AdviceKind::StayOnMachine.about(text),
        );
    }
}

fn is_on_other_machine(machine: &Machine, text: &str) -> bool {
    let text = text.to_ascii_lowercase().replace('/', "\\");
    // `\??\` is the kernel's own spelling of `\\?\`.
    if !text.starts_with(r"\\") && !text.starts_with(r"\??") {
        return false;
    }

    let mut names = text[2..].split('\\').filter(|name| !name.is_empty());
    match names.next() {
        None => false,
        // Among the devices there are several ways to a share, so only a disk counts as local.
        Some("?" | ".") => !names.next().is_none_or(is_disk) || names.any(|name| name == ".."),
        Some(host) if OWN_HOSTS.contains(&host) => false,
        // When the home is on a server, the person is logged in to that one already.
        Some(_) => AbsPath::parse(Os::Windows, &text)
            .is_none_or(|path| path.prefix(1) != machine.home.prefix(1)),
    }
}

fn is_disk(device: &str) -> bool {
    device.ends_with(':') || device.starts_with("volume{") || device.starts_with("physicaldrive")
}
