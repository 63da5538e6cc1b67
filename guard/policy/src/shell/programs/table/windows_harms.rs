//! What blocked cmdlets, cmd built-ins and Windows programs would have done.

use crate::shell::files::FileChange::{Alter, Fill, Move, Remove};
use crate::shell::programs::harm::HarmEffect::*;
use crate::shell::programs::harm::{Harm, HarmEffect, does};
use crate::shell::programs::options::Style;
use crate::verdict::OpaqueReason::ShellState;

/// A cmdlet with one of these verbs and no row of its own changes something.
pub const CHANGING_VERBS: &str = "set new remove clear add move copy rename export stop restart \
    enable disable update optimize reset repair mount dismount compress expand register unregister \
    delete";

const fn cmdlet(effect: HarmEffect, names: &'static str) -> Harm {
    let valued = "-erroraction -ea -filter -include -exclude -encoding -value -itemtype -type \
        -name -newname -width";
    does(effect, names).styled(Style::Parameters).past(valued)
}

const fn program(effect: HarmEffect, names: &'static str) -> Harm {
    does(effect, names).styled(Style::Switches)
}

#[rustfmt::skip]
pub const CMDLETS: &[Harm] = &[
    cmdlet(Each(Remove), "remove-item"),
    cmdlet(Sweeps, "remove-item").on("-fi*, -in*, -ex*"),
    cmdlet(Each(Alter), "clear-content clear-item"),
    cmdlet(First(Alter),
        "set-content add-content out-file tee-object export-csv export-clixml set-item set-acl \
        set-itemproperty new-itemproperty remove-itemproperty clear-itemproperty \
        rename-itemproperty"),
    cmdlet(First(Move), "rename-item"),
    cmdlet(First(Fill), "new-item"),
    cmdlet(Moves, "move-item"),
    cmdlet(Copies, "copy-item compress-archive expand-archive"),
    cmdlet(Partitions,
        "format-volume clear-disk initialize-disk new-partition remove-partition resize-partition \
        set-partition new-volume remove-virtualdisk remove-storagepool"),
    cmdlet(Installs,
        "add-appxpackage remove-appxpackage remove-appxprovisionedpackage add-windowscapability \
        remove-windowscapability enable-windowsoptionalfeature disable-windowsoptionalfeature \
        update-module"),
    cmdlet(Escalates, "start-process").on("runas"),
    cmdlet(ShowsSecret, "get-secret get-storedcredential export-pfxcertificate"),
    cmdlet(ShowsEnvironment, "get-ciminstance get-wmiobject").on("win32_environment"),
    cmdlet(ShowsPrivate, "get-history get-clipboard"),
    cmdlet(Network, "invoke-webrequest invoke-restmethod start-bitstransfer"),
    cmdlet(Network, "new-object").on("net.*, system.net.*"),
    cmdlet(RunsCode,
        "invoke-expression invoke-command invoke-item start-process start-job add-type \
        import-module new-object"),
    cmdlet(Changes, "invoke-cimmethod invoke-wmimethod"),
    cmdlet(Opaque(ShellState),
        "set-alias new-alias set-variable new-variable set-strictmode new-psdrive"),
];

#[rustfmt::skip]
pub const BUILTINS: &[Harm] = &[
    program(Each(Remove), "del erase rd rmdir"),
    program(RemovesAtAnyDepth, "del erase").on("/s"),
    program(Each(Fill), "md mkdir"),
    program(First(Fill), "mklink"),
    program(First(Move), "ren rename"),
    program(Moves, "move"),
    program(Copies, "copy"),
    program(Changes, "date time"),
    program(EditsRegistry, "assoc ftype"),
    program(Opaque(ShellState), "path prompt setlocal"),
];

#[rustfmt::skip]
pub const PROGRAMS: &[Harm] = &[
    // Files.
    program(Copies, "xcopy robocopy replace expand"),
    program(Mirrors, "robocopy").on("/mir, /purge"),
    program(Moves, "robocopy").on("/mov*"),
    program(Each(Remove), "sdelete sdelete64"),
    program(First(Alter), "icacls cacls takeown")
        .on("/grant*, /deny, /remove*, /reset, /setowner, /inheritance*, /g, /f"),
    program(Each(Alter), "compact").on("/c, /u"),
    program(WritesTo, "sort").on("/o"),
    program(Each(Alter), "attrib"),
    program(Changes, "compact cipher fsutil cleanmgr defrag chkdsk sfc subst"),

    // The running system.
    program(Changes,
        "vssadmin wbadmin wevtutil dism powercfg taskkill sc net schtasks shutdown bcdedit \
        reagentc wsreset pnputil nuget"),
    program(Changes, "wmic").on("delete, call, set, create"),
    program(Changes, "wsl")
        .on("--unregister, --shutdown, --terminate, -t, --manage, --export, --import"),
    program(Changes, "scoop choco py").on("cleanup, cache rm, cache remove, cache purge"),

    // Software, disks and the registry.
    program(Installs, "winget choco scoop py")
        .on("install, uninstall, upgrade, update, remove, add"),
    program(Installs, "msiexec wusa"),
    program(Installs, "wmic").on("uninstall, install"),
    program(Installs, "wsl").on("--install, --uninstall, --update"),
    program(Installs, "dism").on("/add-*, /remove-*, /enable-feature, /disable-feature"),
    program(Partitions, "format diskpart convert mbr2gpt"),
    program(Changes, "mountvol label"),
    program(EditsRegistry, "reg").on("add, delete, import, restore, load, unload, copy"),
    program(EditsRegistry, "regedit regini regsvr32 setx"),
    program(Changes, "reg").on("export, save"),

    // Secrets, privileges, and what cannot be followed.
    program(ShowsSecret, "cmdkey vaultcmd"),
    program(ShowsSecret, "reg").on(r"hklm\sam*, hklm\security*"),
    program(ShowsSecret, "netsh").on("key=clear"),
    program(ShowsEnvironment, "wmic").on("environment"),
    program(Escalates, "runas psexec"),
    program(Network, "bitsadmin"),
    program(Network, "certutil").on("-urlcache"),
    program(RunsCode, "cscript wscript mshta rundll32 py"),
];
