//! Windows's own programs, and the commands that are built into cmd.

use crate::shell::programs::options::is_listed;
use crate::shell::programs::reader::Descent::With;
use crate::shell::programs::reader::Operands::{
    Contents, Names, Only, Pattern, RegistryKeys, Text, Words,
};
use crate::shell::programs::reader::{Reader, reads};

/// Whether a word of wmic's holds none of the verbs that act.
fn wmic_only_asks(word: &str) -> bool {
    let mut parts = word.split(|letter: char| !letter.is_ascii_alphabetic());
    let acts =
        parts.any(|part| is_listed("call set create delete assoc", &part.to_ascii_lowercase()));
    // Any colon but a drive's could belong to a switch, such as `-output:`.
    let ends_in_drive = |before: &str| {
        let rest = before.strip_suffix(|letter: char| letter.is_ascii_alphabetic());
        rest.is_some_and(|rest| rest.ends_with(['=', '\'']))
    };
    !acts
        && word
            .match_indices(':')
            .all(|(colon, _)| ends_in_drive(&word[..colon]))
}

fn is_drive(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [letter, b':'] | [letter, b':', b'\\'] if letter.is_ascii_alphabetic()
    )
}

#[rustfmt::skip]
pub const BUILTINS: &[Reader] = &[
    reads("dir vol").any_arguments().examples("dir /s/a-d /o:-s *", &[r"dir \\host\share"]),
    reads("echo ver cls rem title exit")
        .any_arguments()
        .takes(Text)
        .examples("echo done", &["echo %API_KEY%"]),
    reads("type")
        .harmless_switches("")
        .takes(Contents)
        .examples("type a.log", &["type .env", "type %UNSET%"]),
    reads("date time").switches("/t").needs("/t").examples("date /t", &["date 01-01-2030"]),
];

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    // Files and text.
    reads("tree").switches("/f /a").takes(Names).examples("tree /f .", &["tree -o a"]),
    reads("where")
        .harmless_switches("/r= /q /f /t")
        .takes(Names)
        .examples("where /r . *.iso", &["where /x a"]),
    reads("find")
        .switches("/c /i /n /v /off /offline")
        .takes(Pattern)
        .quiet_with("/c")
        .examples(r#"dir /s | find "File(s)""#, &[r#"find "a" .env"#, "find . -delete"]),
    reads("findstr")
        .harmless_switches("/b /e /l /r /s /i /x /v /n /m /o /p")
        .takes(Pattern)
        .descends(With("/s"))
        .quiet_with("/m")
        .examples("dir | findstr /i bytes", &["findstr /s a %USERPROFILE%\\*.txt",
            "findstr /f:a b"]),
    reads("findstr")
        .harmless_switches("/b /e /l /r /i /x /v /n /c:=?")
        .takes(Contents)
        .examples(r#"dir | findstr /c:"File(s)""#, &["findstr /c:a .env"]),
    reads("sort")
        .switches("/r /+=? /unique /reverse")
        .takes(Contents)
        .examples("dir | sort /r /+20", &["sort a /o b", "sort a/o"]),
    reads("more").switches("").takes(Contents).examples("dir | more", &["more .env"]),
    reads("fc")
        .switches("/b /c /l /n")
        .takes(Contents)
        .examples("fc /b a.log b.log", &["fc a .env"]),
    reads("attrib")
        .switches("/s /d /l")
        .takes(Only(|word|!word.contains(['+', '-'])))
        .examples(r"attrib C:\pagefile.sys", &["attrib +h a", "attrib -r a"]),
    reads("icacls")
        .switches("/t /c /l /q")
        .takes(Names)
        .examples("icacls a", &["icacls a /grant b:F"]),
    reads("compact")
        .switches("/q /a /i /s /s:=? /compactos:query /f")
        .takes(Names)
        .examples("compact /compactos:query", &["compact /c a", "compact /compactos:always"]),
    reads("certutil")
        .verbs("-hashfile, /hashfile")
        .switches("")
        .takes(Only(|word|!word.contains("://")))
        .examples("certutil -hashfile a SHA256", &["certutil -decode a b"]),
    reads("robocopy")
        .needs("/l")
        .takes(Names)
        .switches("/l /s /e /xj /xjd /bytes /njh /njs /nfl /ndl /nc /ns /np /fp /ts /r:=? /w:=? \
            /mt /mt:=? /lev:=? /min:=? /max:=? /minage:=? /maxage:=? /xd /xf /xjf /xx /xo /xl /sl \
            /v /x /xa:=? /ia:=? /minlad:=? /maxlad:=?")
        .examples("robocopy . NULL /L /S /NFL /BYTES", &["robocopy a b /S",
            "robocopy a b /L /LOG:c", r#"robocopy a "b\" /L"#]),

    // Disks.
    reads("fsutil")
        .switches("")
        .takes(Names)
        .verbs("volume diskfree, volume list, volume allocationreport, fsinfo drives, fsinfo \
            drivetype, fsinfo volumeinfo, fsinfo ntfsinfo, fsinfo sectorinfo, hardlink list, \
            reparsepoint query, sparse queryflag, dirty query, behavior query, usn queryjournal, \
            storagereserve query, file layout, fsinfo statistics, fsinfo refsinfo, volume \
            filelayout, volume querycluster, quota query, quota violations, repair state, repair \
            query, repair enumerate, file queryextents, file queryfileid, file queryfilenamebyid, \
            file queryvaliddata, file querycasesensitiveinfo, sparse queryrange, objectid query, \
            usn readdata, resource info, wim enumwims, wim queryfile, tiering tierlist, devdrv \
            query, 8dot3name query, file queryallocranges")
        .examples("fsutil hardlink list a", &["fsutil file setzerodata a",
            "fsutil usn deletejournal /d C:"]),
    reads("vssadmin")
        .verbs("list")
        .switches("/for=? /on=? /set=? /shadow=?")
        .takes(Words)
        .examples("vssadmin list shadows /for=C:", &["vssadmin resize shadowstorage /for=C:"]),
    reads("dism")
        .switches("/online /english /cleanup-image /analyzecomponentstore /get-features \
            /get-packages /get-drivers /get-capabilities /get-reservedstoragestate \
            /get-provisionedappxpackages /format:table /get-featureinfo /get-packageinfo \
            /get-currentedition /get-osuninstallwindow /get-mountedimageinfo /get-mountedwiminfo \
            /all /featurename:=? /packagename:=? /format:list /norestart")
        .examples("Dism /Online /Cleanup-Image /AnalyzeComponentStore",
            &["dism /online /cleanup-image /startcomponentcleanup"]),
    reads("wmic")
        .switches("/value /format:list /format:csv /format:table /all /format:value \
            /format:textvaluelist")
        .takes(Only(wmic_only_asks))
        .verbs("logicaldisk, volume, diskdrive, partition, pagefile, pagefileset, shadowcopy, \
            shadowstorage, os, computersystem, process, service, qfe, diskquota, quotasetting, \
            recoveros, path win32_logicaldisk, path win32_volume, path win32_diskdrive, path \
            win32_diskpartition, path win32_pagefileusage, path win32_shadowstorage, cpu, \
            memorychip, memphysical")
        .examples("wmic logicaldisk get caption,freespace", &["wmic shadowcopy delete",
            "wmic os get /format:a.xsl", "wmic product get name", "wmic os list/output:a",
            "wmic os get a,-output:b", "wmic os/node:host get"]),
    reads("chkdsk").switches("").takes(Words).examples("chkdsk D:", &["chkdsk D: /f"]),
    reads("diskusage")
        .takes(Names)
        .switches("/c /csv /h /humanreadable /d==? /maxdepth==? /t==? /topdirectory==? /u==? \
            /topfile==? /minfilesize==? /minsizeondisk==?")
        .examples("diskusage /h /TopFile=10 C:", &["diskusage /i=a.ini C:"]),
    reads("typeperf")
        .takes(Names)
        .switches("-sc= -si= -q -qx")
        .needs("-sc -q -qx")
        .examples(r#"typeperf "\LogicalDisk(C:)\Free Megabytes" -sc 1"#, &["typeperf -q -o a",
            "typeperf -q -s host"]),
    reads("mountvol subst").switches("").examples("mountvol", &["mountvol D: /d", "subst D: /d"]),
    reads("chkntfs").switches("").takes(Only(is_drive)).examples("chkntfs C:", &["chkntfs /c C:"]),
    reads("defrag")
        .switches("/a /analyze /c /u /v /verbose")
        .needs("/a /analyze")
        .takes(Only(is_drive))
        .examples("defrag C: /A /V", &["defrag C:", "defrag C: /A /O"]),
    reads("cipher").switches("").examples("cipher", &["cipher /w:C:"]),
    reads("manage-bde")
        .verbs("-status")
        .switches("")
        .takes(Only(is_drive))
        .examples("manage-bde -status C:", &["manage-bde -protectors -get C:"]),
    reads("wbadmin")
        .verbs("get versions, get disks")
        .switches("")
        .examples("wbadmin get versions", &["wbadmin delete backup"]),
    reads("reagentc")
        .verbs("/info")
        .switches("")
        .examples("reagentc /info", &["reagentc /disable"]),
    reads("wevtutil")
        .verbs("el, enum-logs, gl, get-log, gli, get-loginfo")
        .switches("")
        .takes(Words)
        .examples("wevtutil gli System", &["wevtutil cl System", "wevtutil el /r:host"]),

    // The system.
    reads("reg")
        .verbs("query")
        .switches("/s /v= /ve /f= /k /d /e /c /t= /reg:32 /reg:64")
        .takes(RegistryKeys)
        .examples(
            r"reg query HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall /s /v DisplayName",
            &[r"reg query \\host\HKLM", r"reg export HKCU a", r"reg query HKCU\Environment",
            "reg query HKCU /s"]),
    reads("powercfg")
        .switches("/a /availablesleepstates /list /l /query /q /getactivescheme /lastwake \
            /requests /waketimers /aliases")
        .examples("powercfg /a", &["powercfg /hibernate off", "powercfg /energy"]),
    reads("tasklist")
        .switches("/v /svc /apps /nh /m /fi= /fo=")
        .takes(Names)
        .examples(r#"tasklist /fi "imagename eq a.exe""#, &["tasklist /s host"]),
    reads("sc")
        .verbs("query, queryex, qc")
        .switches("")
        .takes(Words)
        .examples("sc query wuauserv", &["sc stop a"]),
    reads("schtasks")
        .verbs("/query")
        .switches("/fo= /v /nh /tn=")
        .examples("schtasks /query", &["schtasks /run /tn a"]),
    reads("pnputil")
        .verbs("/enum-drivers")
        .switches("")
        .examples("pnputil /enum-drivers", &["pnputil /delete-driver a"]),
    reads("openfiles")
        .verbs("/query")
        .switches("/fo= /v /nh")
        .examples("openfiles /query", &["openfiles /local on"]),
    reads("systeminfo hostname driverquery")
        .switches("/fo= /nh /v /si")
        .examples("systeminfo", &["systeminfo /s host"]),
    reads("whoami").switches("/user /groups /priv /all").examples("whoami /groups", &["whoami a"]),
    reads("chcp")
        .switches("")
        .takes(Only(|page|page=="65001"))
        .examples("chcp 65001", &["chcp 37"]),
    reads("timeout").switches("/t= /nobreak").examples("timeout /t 1", &["timeout 1 rm a"]),

    // Software.
    reads("wsl")
        .switches("-l --list -v --verbose -q --quiet --all --running --status --version")
        .examples("wsl -l -v", &["wsl --unregister a", "wsl --shutdown"]),
    reads("winget")
        .verbs("list, ls, --version, --info")
        .switches("--name= --id= --source= -e --exact -q= -n= -s= --query= --scope= --count= \
            --disable-interactivity")
        .takes(Words)
        .examples("winget list --name a", &["winget upgrade --all",
            "winget list --accept-source-agreements"]),
    reads("choco")
        .verbs("list, cache list, pin list")
        .takes(Words)
        .switches("--local-only -l -lo -i --include-programs --id-only -e --exact --id-starts-with \
            --by-id-only -a --all-versions -r --limit-output --pre")
        .examples("choco list --id-only", &["choco cache remove",
            "choco list --source http://host"]),
    reads("scoop")
        .verbs("list, cache show, prefix")
        .switches("")
        .takes(Words)
        .examples("scoop cache show", &["scoop cache rm *"]),
    reads("py")
        .verbs("-0, -0p, --list, --list-paths, --version")
        .switches("")
        .examples("py -0p", &["py a.py"]),
    reads("py")
        .verbs("-m pip cache dir, -m pip cache info, -m pip list")
        .switches("")
        .steered_by("pip pip.py")
        .examples("py -m pip cache dir", &["py -m pip cache purge"]),
    reads("nuget")
        .verbs("locals all, locals global-packages, locals http-cache, locals temp")
        .switches("-list")
        .needs("-list")
        .examples("nuget locals all -list", &["nuget locals all -clear"]),
];
