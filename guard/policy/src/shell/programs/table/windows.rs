//! Windows's own programs, and the commands that are built into cmd.

use crate::shell::programs::options::is_listed;
use crate::shell::programs::reader::Descent::With;
use crate::shell::programs::reader::Operands::{Contents, Names, Only, Pattern, RegistryKeys, Text, Words};
use crate::shell::programs::reader::{Reader, reads};

/// Whether a word of wmic's holds none of the verbs that act.
fn wmic_only_asks(word: &str) -> bool {
    let mut parts = word.split(|letter: char| !letter.is_ascii_alphabetic());
    !parts.any(|part| is_listed("call set create delete assoc", &part.to_ascii_lowercase()))
}

#[rustfmt::skip]
pub const BUILTINS: &[Reader] = &[
    reads("dir vol").any_arguments().examples("dir /s/a-d /o:-s *", &[r"dir \\host\share"]),
    reads("echo ver cls rem title exit").any_arguments().takes(Text).examples("echo done", &["echo %API_KEY%"]),
    reads("type").harmless_switches("").takes(Contents).examples("type a.log", &["type .env", "type %UNSET%"]),
    reads("date time").switches("/t").needs("/t").examples("date /t", &["date 01-01-2030"]),
];

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    // Files and text.
    reads("tree").switches("/f /a").takes(Names).examples("tree /f .", &["tree -o a"]),
    reads("where").harmless_switches("/r= /q /f /t").takes(Names).examples("where /r . *.iso", &["where /x a"]),
    reads("find").switches("/c /i /n /v").takes(Pattern).quiet_with("/c")
        .examples(r#"dir /s | find "File(s)""#, &[r#"find "a" .env"#, "find . -delete"]),
    reads("findstr").harmless_switches("/b /e /l /r /s /i /x /v /n /m /o /p").takes(Pattern).descends(With("/s"))
        .quiet_with("/m").examples("dir | findstr /i bytes", &["findstr /s a %USERPROFILE%\\*.txt", "findstr /f:a b"]),
    reads("findstr").harmless_switches("/b /e /l /r /i /x /v /n /c:=?").takes(Contents)
        .examples(r#"dir | findstr /c:"File(s)""#, &["findstr /c:a .env"]),
    reads("sort").switches("/r /+=? /unique").takes(Contents)
        .examples("dir | sort /r /+20", &["sort a /o b", "sort a/o"]),
    reads("more").switches("").takes(Contents).examples("dir | more", &["more .env"]),
    reads("fc").switches("/b /c /l /n").takes(Contents).examples("fc /b a.log b.log", &["fc a .env"]),
    reads("attrib").switches("/s /d /l").takes(Only(|word| !word.contains(['+', '-'])))
        .examples(r"attrib C:\pagefile.sys", &["attrib +h a", "attrib -r a"]),
    reads("icacls").switches("/t /c /l /q").takes(Names).examples("icacls a", &["icacls a /grant b:F"]),
    reads("compact").switches("/q /a /i /s /s:=? /compactos:query").takes(Names)
        .examples("compact /compactos:query", &["compact /c a", "compact /compactos:always"]),
    reads("certutil").verbs("-hashfile, /hashfile").switches("").takes(Only(|word| !word.contains("://")))
        .examples("certutil -hashfile a SHA256", &["certutil -decode a b"]),
    reads("robocopy").needs("/l").takes(Names)
        .switches("/l /s /e /xj /xjd /bytes /njh /njs /nfl /ndl /nc /ns /np /fp /ts /r:=? /w:=? /mt /mt:=? /lev:=? \
            /min:=? /max:=? /minage:=? /maxage:=?")
        .examples("robocopy . NULL /L /S /NFL /BYTES",
            &["robocopy a b /S", "robocopy a b /L /LOG:c", r#"robocopy a "b\" /L"#]),

    // Disks.
    reads("fsutil").switches("").takes(Names)
        .verbs("volume diskfree, volume list, volume allocationreport, fsinfo drives, fsinfo drivetype, \
            fsinfo volumeinfo, fsinfo ntfsinfo, fsinfo sectorinfo, hardlink list, reparsepoint query, \
            sparse queryflag, dirty query, behavior query, usn queryjournal, storagereserve query, file layout")
        .examples("fsutil hardlink list a", &["fsutil file setzerodata a", "fsutil usn deletejournal /d C:"]),
    reads("vssadmin").verbs("list").switches("/for=?").takes(Words)
        .examples("vssadmin list shadows /for=C:", &["vssadmin resize shadowstorage /for=C:"]),
    reads("dism").switches("/online /english /cleanup-image /analyzecomponentstore /get-features /get-packages \
            /get-drivers /get-capabilities /get-reservedstoragestate /get-provisionedappxpackages /format:table")
        .examples("Dism /Online /Cleanup-Image /AnalyzeComponentStore",
            &["dism /online /cleanup-image /startcomponentcleanup"]),
    reads("wmic").switches("/value /format:list /format:csv /format:table").takes(Only(wmic_only_asks))
        .verbs("logicaldisk, volume, diskdrive, partition, pagefile, pagefileset, shadowcopy, shadowstorage, os, \
            computersystem, process, service, qfe")
        .examples("wmic logicaldisk get caption,freespace",
            &["wmic shadowcopy delete", "wmic os get /format:a.xsl", "wmic product get name"]),
    reads("chkdsk").switches("").takes(Words).examples("chkdsk D:", &["chkdsk D: /f"]),
    reads("mountvol").switches("").examples("mountvol", &["mountvol D: /d"]),

    // The system.
    reads("reg").verbs("query").switches("/s /v= /ve /f= /k /d /e /c /t= /reg:32 /reg:64").takes(RegistryKeys)
        .examples(r"reg query HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall /s /v DisplayName",
            &[r"reg query \\host\HKLM", r"reg export HKCU a", r"reg query HKCU\Environment", "reg query HKCU /s"]),
    reads("powercfg").switches("/a /availablesleepstates /list /l /query /q /getactivescheme")
        .examples("powercfg /a", &["powercfg /hibernate off", "powercfg /energy"]),
    reads("tasklist").switches("/v /svc /apps /nh /m /fi= /fo=")
        .examples(r#"tasklist /fi "imagename eq a.exe""#, &["tasklist /s host"]),
    reads("sc").verbs("query, queryex, qc").switches("").takes(Words).examples("sc query wuauserv", &["sc stop a"]),
    reads("schtasks").verbs("/query").switches("/fo= /v /nh /tn=")
        .examples("schtasks /query", &["schtasks /run /tn a"]),
    reads("pnputil").verbs("/enum-drivers").switches("")
        .examples("pnputil /enum-drivers", &["pnputil /delete-driver a"]),
    reads("openfiles").verbs("/query").switches("/fo= /v /nh").examples("openfiles /query", &["openfiles /local on"]),
    reads("systeminfo hostname driverquery").switches("/fo=").examples("systeminfo", &["systeminfo /s host"]),
    reads("whoami").switches("/user /groups /priv /all").examples("whoami /groups", &["whoami a"]),
    reads("chcp").switches("").takes(Only(|page| page == "65001")).examples("chcp 65001", &["chcp 37"]),
    reads("timeout").switches("/t= /nobreak").examples("timeout /t 1", &["timeout 1 rm a"]),

    // Software.
    reads("wsl").switches("-l --list -v --verbose -q --quiet --all --running --status --version")
        .examples("wsl -l -v", &["wsl --unregister a", "wsl --shutdown"]),
    reads("winget").verbs("list, ls, --version, --info").switches("--name= --id= --source= -e --exact").takes(Words)
        .examples("winget list --name a", &["winget upgrade --all", "winget list --accept-source-agreements"]),
    reads("choco").verbs("list, cache list").switches("--local-only -l -lo")
        .examples("choco list", &["choco cache remove"]),
    reads("scoop").verbs("list, cache show").switches("").examples("scoop cache show", &["scoop cache rm *"]),
    reads("py").verbs("-0, -0p, --list, --list-paths, --version").switches("").examples("py -0p", &["py a.py"]),
    reads("py").verbs("-m pip cache dir, -m pip cache info, -m pip list").switches("").steered_by("pip pip.py")
        .examples("py -m pip cache dir", &["py -m pip cache purge"]),
    reads("nuget").verbs("locals all").switches("-list").needs("-list")
        .examples("nuget locals all -list", &["nuget locals all -clear"]),
];
