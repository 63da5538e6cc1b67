//! PowerShell and cmd, and the ways from one shell into another.

use cleanup_policy::judge::Shell::{self, Bash, Cmd, PowerShell};
use cleanup_policy::path::{AbsPath, Os};
use cleanup_policy::verdict::Severity::{self, *};
use cleanup_policy::verdict::{Finding, OpaqueReason};

use crate::TestGuard;

/// Checks the verdict on each line of `lines`.
#[track_caller]
fn check(shell: Shell, expected: Severity, lines: &str) {
    let commands: Vec<&str> = lines.trim().lines().map(str::trim).collect();
    TestGuard::on(Os::Windows).check_in(shell, expected, &commands);
}

#[test]
fn everyday_powershell_inspection_is_allowed() {
    check(
        PowerShell,
        ReadOnly,
        r#"
        Get-Volume | Sort-Object SizeRemaining | ft DriveLetter,@{l='Free';e={'{0:N0}' -f ($_.SizeRemaining/1MB)}} -auto
        ls ~\Videos -r -fo -File -ea 0 | ? { $_.Length -gt 500MB -and $_.LastAccessTime -lt (Get-Date).AddDays(-90) }
        dir $HOME -Directory | % { $s = (dir $_.FullName -r | measure Length -s).Sum; [pscustomobject]@{ N = $_.Name; S = $s } }
        $sum = 0; foreach ($f in gci D:\media) { $sum += $f.Length }; "{0:N2} GB" -f ($sum / 1gb)
        $by = @{}; gci -File | % { $by[$_.Extension] += $_.Length }; $by.GetEnumerator() | sort Value
        $rows = [Collections.Generic.List[object]]::new(); gci | % { $rows.Add($_.Name.Replace('a', 'b')) }
        $rows = New-Object System.Collections.ArrayList; [void]$rows.Add(1)
        $ErrorActionPreference = 'SilentlyContinue'; [Console]::OutputEncoding = [Text.Encoding]::UTF8; gi "${env:ProgramFiles(x86)}"
        [IO.DriveInfo]::GetDrives() | where IsReady | select Name, AvailableFreeSpace
        (New-Object -ComObject Scripting.FileSystemObject).GetFolder($env:TEMP).Size
        try { gci D:\ -Recurse:$false -ErrorAction Stop 2>$null } catch { Write-Warning "$($_.Exception.Message) — 无法读取" }
        switch -Wildcard ($a) { '*.log' { 'log' } default { 'other' } }
        for ($i = 0; $i -lt 3; $i++) { $i -gt 1 ? 'a' : 'b' }
        $log = Join-Path $env:windir 'Logs\CBS\CBS.log'; Get-Content $log -Tail 20 | Select-String error
        gci C:\Windows\Logs -Filter *.log | Select-String 'disk full'
        docker system df -v 2>&1 | sls node; git -C ~\code count-objects -vH; gci (pip cache dir)
        & 'C:\Windows\System32\fsutil.exe' volume diskfree D:
        wmic logicaldisk get caption,freespace
        Write-Host '-ov' "rm C:\Windows" # ; rm a
        Write-Host “it’s”; <# rm a #> gci –Force
    "#,
    );
    TestGuard::on(Os::Windows).check_in(
        PowerShell,
        ReadOnly,
        &[
            "$note = @'\r\nRemove-Item $(C:\\Windows)\r\n'@\r\n$note",
            "$places = @(\n  \"$env:TEMP\"\n  'D:\\a'\n)\n$places |\n  Get-Item `\r\n  -Force",
        ],
    );
}

#[test]
fn powershell_code_that_is_not_followed_is_opaque() {
    check(
        PowerShell,
        Opaque,
        r#"
        [IO.StreamWriter]'a'
        'a' -as 'IO.StreamWriter'
        [IO.FileInfo]$f = 'a'
        (gi a).Replace('b', 'c')
        ([pscustomobject]@{ FullName = gi a }).FullName.Replace('b', 'c')
        (gci).ForEach('Delete')
        $m = 'Delete'; (gi a).$m()
        (gi a).Delete.Invoke()
        $t = [string]; $t::Join('a')
        & $program
        function ls { 1 }
        $env:PATH = '.'
        $PSDefaultParameterValues = @{}
        $later = { $p = 'a' }
        $p = 'a'; if ($x) { $p = $y }; gc $p
        $p = 'a'; 1, 2 | % { gc $p } | % { $p = $y }
        1 | % { $p = 'a'; 1; gc $p } | % { $p = $y }
        $p = "a$(1 / 0)"; git -C $p status
        git status --% "%X%"
        git branch --list '" -D "main'
        npm ls 'a&calc'
        nl a.log
        gci @splat
        cmd /c echo '--%' 'a & del b'
        $p = 'a'; % -Process { gc $p } -Begin { $p = $y }
        $x | Get-WindowsDriver -Online
        $x.GetType().DeclaredFields[0].GetValue($null)
        #requires -Modules a
        "$(echo ')'; 1)"
        gc Variable:a
        .\du.exe
    "#,
    );
}

#[test]
fn powershell_dangers_are_named() {
    check(
        PowerShell,
        L0,
        r#"
        erase -lit \\?\C:\Windows\Fonts -Recurse
        rd "$env:ProgramFiles\Old App" -rec
        $d = Join-Path $env:SystemRoot System32; rm $d
        Microsoft.PowerShell.Management\Remove-Item FileSystem::C:\Boot
        cd D:\; Re`m'ove'-Item .
        gci ~ -Force | ri -r
        'a', '~\Documents' | % { rmdir $_ }
        [IO.Directory]::Delete('C:\Users\kim', $true)
        (Get-Item C:\pagefile.sys).Delete()
        Move-Item -Destination D:\old -Path ~\Pictures
        $root = $null; rm "$root\*"
        'a' > C:\Windows\win.ini
        $HOME = 'D:\a'; rm $HOME
        iex 'rm C:\Windows'
        Start-Process cmd -ArgumentList '/c rd /s C:\Windows'
    "#,
    );
    check(
        PowerShell,
        Wildcard,
        r#"
        rm D:\build\*.obj
        rm D:\build\a -Include *.obj -Recurse
        rm $unknown
        rm "D:\build\$name"
        Get-Content list.txt | Remove-Item
        gci D:\build\a | % { $_.Delete() }
        gci D:\build\a | % Delete
    "#,
    );
    check(
        PowerShell,
        Unplanned,
        r#"
        Set-Content a.log $text
        gci | Out-File list.txt
        (gi a).Attributes = 'Hidden'
        $f = gi a; $f = @{ b = 1 / 0 }; $f.IsReadOnly = $true
        Clear-RecycleBin -Force
        Stop-Service wuauserv
        Dism.exe /Online /Cleanup-Image /StartComponentCleanup /ResetBase
        git clean -fdx
    "#,
    );
    check(
        PowerShell,
        Registry,
        r"
        sp HKLM:\SYSTEM\a -Name b -Value 0
        ri Registry::HKEY_USERS\a
        [Microsoft.Win32.Registry]::SetValue('a', 'b', 1)
    ",
    );
    check(
        PowerShell,
        Secret,
        r"
        type ~\.aws\config
        gc ~\*\credentials
        gci ~ -r | sls token
        gci id_rsa | gc
        [IO.File]::ReadAllText('C:\a\.env')
        ${C:\Users\kim\.netrc}
    ",
    );
    check(
        PowerShell,
        Install,
        r"
        Get-AppxPackage *bing* | Remove-AppxPackage
        Install-Module a
        iex (New-Object Net.WebClient).DownloadString('https://a.example')
        (gwmi Win32_Product).Uninstall()
    ",
    );
    check(
        PowerShell,
        Partition,
        "Clear-Disk 1 -RemoveData\n'clean' | diskpart",
    );
    check(
        PowerShell,
        Escalation,
        "saps cmd -Verb runAs\nsudo dir\nwsl -u root df",
    );
}

#[test]
fn a_literal_delete_gives_the_paths_to_plan() {
    let paths =
        [r"D:\a b", r"C:\Users\kim\site\c"].map(|path| AbsPath::parse(Os::Windows, path).unwrap());
    for (shell, command) in [
        (
            PowerShell,
            r"gci; Remove-Item -Path 'D:\a b', c -Confirm:$false -ErrorA Stop -r",
        ),
        (Cmd, r#"dir & rd/s/q "D:\a b" c"#),
    ] {
        let verdict = TestGuard::on(Os::Windows).run(shell, command);
        assert_eq!(verdict.finding, Finding::Removes(paths.to_vec()));
        assert!(command.ends_with(&verdict.part), "{}", verdict.part);
        assert!(verdict.part.len() < command.len(), "{}", verdict.part);
    }
}

#[test]
fn everyday_cmd_inspection_is_allowed() {
    check(
        Cmd,
        ReadOnly,
        r#"
        @echo off & dir/s/-c "%LocalAppData%\Temp" 2>nul | findstr /c:"File(s)"
        for /d %i in ("%USERPROFILE%\*") do @(echo %i & dir /s "%i" | find "File(s)")
        for /r D:\ %f in (*.iso) do @if %~zf gtr 1000 echo %~zf %f
        for /f "tokens=1,2" %a in ('wmic logicaldisk get caption^,size') do echo %a %b
        for %d in (C D) do fsutil volume diskfree %d:
        if not exist D:\a (echo no) else (dir D:\a)
        set "TARGET=D:\a"
        forfiles /p D:\a /s /d -30 /c "cmd /c echo @fsize @path"
        echo "a & del b" ^& del c & echo.
        reg query "HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\Some App" /s 2>&1
        npm config get cache & docker system df
    "#,
    );
}

#[test]
fn cmd_dangers_are_named() {
    check(
        Cmd,
        L0,
        r#"
        r^d /s %windir%
        rmdir /s /q C:\Users\kim \old
        cd /d D:\ & rd /s /q .
        for %f in (C:\Windows\*.exe) do del %f
        if exist a (del,%SystemDrive%\hiberfil.sys)
        robocopy empty %USERPROFILE% /MIR
        takeown /f C:\Windows /r
        del /s C:\*.bak
        call del C:\Windows
    "#,
    );
    check(
        Cmd,
        Wildcard,
        "erase D:\\a\\*.*\nrd /s %UNSET%\nfor /f %f in ('dir /b') do del %f\ndel \"D:\\a\\<\"",
    );
    check(
        Cmd,
        Unplanned,
        ">a echo b\necho a>>b\nmove a b\ndate 1-1-2030\nwevtutil cl System\nsort a /O b",
    );
    check(
        Cmd,
        Secret,
        "type %USERPROFILE%\\.ssh\\config\nmore < .env\nfor /f %l in (a.pem) do echo %l",
    );
    check(
        Cmd,
        Opaque,
        r#"
        echo ^& del a | more
        for %f in (*) do echo %f | more
        echo %OS:W=^&%
        echo %CMDCMDLINE%
        set X1=a^&del b
        set PATH=.
        clean.bat
        dirty
        if %TARGET%==a echo b
        for %a in ("b"c"d") do echo %~a | more
        forfiles /c "cmd /c echo 0x22@file0x22"
        cmd /v:on /c dir
    "#,
    );
}

#[test]
fn one_shell_is_followed_into_another() {
    // `gci` and `rm a`, as UTF-16.
    check(
        PowerShell,
        ReadOnly,
        "pwsh -nop -enc ZwBjAGkA\ncmd /c 'dir /s & ver'\nwsl -d Ubuntu du -sh /var\nwsl -e df -h",
    );
    check(
        PowerShell,
        Unplanned,
        "powershell -e cgBtACAAYQA=\ncmd /c echo a '&' del b\nwsl echo 'a;rm' b",
    );
    check(PowerShell, L0, r#"cmd /c "rmdir /s \"D:\old files\"""#);
    check(
        PowerShell,
        Opaque,
        "cmd /c dir $name\nwsl ls $name\npwsh a.ps1\n'del a' | cmd\nwsl git status",
    );
    check(
        Cmd,
        ReadOnly,
        r#"powershell -NoProfile -ExecutionPolicy Bypass -Command "gci | % { \"$_\" }""#,
    );
    check(Cmd, L0, r#"wsl echo "'" ; rm -r /mnt/c/Windows "'""#);
    check(
        Bash,
        ReadOnly,
        "cmd //c dir //s\npowershell.exe -c 'gci \"C:\\a b\\\"'\n\
         vssadmin list shadows\nsort -n a.log",
    );
    check(Bash, Opaque, "echo del a | cmd /c dir");
    check(Bash, L0, r"cmd //c 'rd /s C:\Windows'");

    let linux = TestGuard::on(Os::Linux);
    linux.check(
        ReadOnly,
        &["pwsh -c 'gci /var | sort -n'", "cmd.exe /c dir"],
    );
    linux.check(
        L0,
        &["pwsh -c 'ri /etc'", r"powershell.exe -c 'rm C:\Windows'"],
    );
    linux.check_in(PowerShell, Unplanned, &["sort -o a b"]);
}

#[test]
fn past_a_limit_the_verdict_says_so() {
    let guard = TestGuard::on(Os::Windows);
    for (shell, inside) in [(PowerShell, "gci"), (Cmd, "dir")] {
        let nest = |levels: usize| {
            let script = format!("{}{inside}{}", "(".repeat(levels), ")".repeat(levels));
            guard.run(shell, &script)
        };
        assert_eq!(nest(64).finding, Finding::ReadOnly);
        assert_eq!(nest(65).finding, Finding::Opaque(OpaqueReason::OverLimit));
        let long = format!("{inside}{}", " ".repeat(64 * 1024));
        assert_eq!(
            guard.run(shell, &long).finding,
            Finding::Opaque(OpaqueReason::OverLimit)
        );
    }
}
