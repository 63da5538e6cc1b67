//! Contents and the environment are closed, but for a short list.

use cleanup_policy::judge::{Shell, ToolAction};
use cleanup_policy::path::Os;
use cleanup_policy::verdict::{Finding, OpaqueReason, Severity};

use crate::TestGuard;

#[test]
fn the_open_list_may_be_shown() {
    TestGuard::on(Os::Linux).check(
        Severity::ReadOnly,
        &[
            "cat /etc/os-release /etc/*-release /proc/meminfo \
             /proc/self/mountinfo /sys/block/sda/size",
            "grep -r rotate /etc/logrotate.conf /etc/logrotate.d /etc/systemd/journald.conf",
            "tail /var/log/syslog ~/.local/state/mailer/a.log app.log.1; zcat app.log-20260101.gz",
            "cat package.json Cargo.toml .venv/pyvenv.cfg target/CACHEDIR.TAG \
             .git/HEAD ~/Documents/a/go.mod",
            "cat ~/x/.codex/skills/cleanup-linux/SKILL.md \
             ~/.local/state/dsh-clean/audit/sessions/a/report.md",
            "find /var/log -name '*.log' -exec tail -1 {} +",
        ],
    );
    TestGuard::on(Os::Macos).check(
        Severity::ReadOnly,
        &[
            "plutil -p /Applications/A.app/Contents/Info.plist",
            "tail /private/var/log/install.log ~/Library/Logs/a",
        ],
    );
}

#[test]
fn every_other_file_is_private() {
    TestGuard::on(Os::Linux).check(
        Severity::Private,
        &[
            "cat ~/.zsh_history",
            "head -1 /var/mail/kim",
            "cat /etc/pip.conf",
            "cat README.md ~/press-release",
            r#"echo "$(<notes)""#,
            "sort < notes",
            "xargs -a notes",
            "grep -f notes a.log",
            "cat /var/log/../mail/kim",
            "cat *",
            "find . -type f -exec head {} +",
            "grep -r a .",
            "diff a.log notes",
            "cat ~/Documents/diary.log",
            "cat ~/irclogs/friend.log",
            "strings ~/.config/chat/leveldb/000003.log",
            "cat a.login",
            "cat ~/.claude/skills/mine/SKILL.md",
            "crontab -l",
            "cat ~/.local/share/Trash/files/diary.log",
            "cat ~/Dropbox/diary.log",
            "cat leveldb/00000123.log",
        ],
    );
    TestGuard::on(Os::Macos).check(
        Severity::Private,
        &[
            "defaults read com.apple.mail",
            "plutil -p ~/Backup/1/Info.plist",
        ],
    );
    let windows = TestGuard::on(Os::Windows);
    windows.check_in(
        Shell::Cmd,
        Severity::Private,
        &["type notes.txt", "for /f %a in (notes.txt) do echo %a"],
    );
    windows.check_in(
        Shell::PowerShell,
        Severity::Private,
        &[
            "gc notes.txt",
            "sls a notes.txt",
            r"gci D:\a | gc",
            r"[IO.File]::ReadAllText('D:\notes.txt')",
        ],
    );
}

#[test]
fn names_sizes_dates_and_counts_are_open_everywhere() {
    let commands = [
        "ls -l ~/Mail; du notes; stat notes",
        "wc notes; wc -l < notes; grep -c a notes; sha256sum notes",
    ];
    TestGuard::on(Os::Linux).check(Severity::ReadOnly, &commands);
}

#[test]
fn readable_opens_a_folder_and_none_of_its_secrets() {
    let mut guard = TestGuard::on(Os::Linux);
    guard.machine.readable = vec![
        guard.machine.home.join("notes"),
        guard.machine.home.join(".aws"),
    ];
    guard.check(
        Severity::ReadOnly,
        &["cat ~/notes/a/b.md", "grep -r a ~/notes"],
    );
    guard.check(
        Severity::Private,
        &[
            "cat ~/notes2/a",
            "cat ~/notes/../diary",
            "cat ~/notes/.git/config",
            "cat ~/notes/pip.conf",
        ],
    );
    guard.check(Severity::Secret, &["cat ~/notes/.env", "cat ~/.aws/config"]);
}

#[test]
fn bash_shows_only_the_variables_that_name_places() {
    let guard = TestGuard::on(Os::Linux);
    guard.check(
        Severity::ReadOnly,
        &[
            r#"echo "$HOME $XDG_CACHE_HOME ${GOPATH:-none} $PATH"; printenv TMPDIR"#,
            r#"if ls; then verdict=a; else verdict=b; fi; echo "$verdict""#,
            "ps aux; ps -ef; ps -eo pid,etime,user --sort=-rss; ps -u kim -o user; ps axo etime",
        ],
    );
    guard.check(
        Severity::Secret,
        &[
            "env",
            "env | grep -i cache",
            "env LC_ALL=C",
            "set",
            "export -p",
            "declare -p",
            "printenv A_TOKEN",
            r#"du "$A_TOKEN""#,
            "echo $https_proxy",
            "echo ${A_TOKEN:-none}",
            "echo ${A_TOKEN:0:9}",
            "echo ${A_TOKEN#a}",
            r#"echo "${A_TOKEN[@]}""#,
            "cat <<END\n$A_TOKEN\nEND",
            "ls && api_key=a; echo $api_key",
            "sh -c 'echo $A_TOKEN'",
            "ps e",
            "ps auxeww",
            "ps -E",
            "ps -e -x",
            "ps -eu ww",
            "ps -ef -o args",
            "ps -o environ",
            "ps -A -C -Eww",
            "echo $APP_CODE",
            "systemctl show -p , a",
            "docker volume inspect a",
            r#"awk 'BEGIN {print ENVIRON["A"]}'"#,
            "jq -n env.A",
            "docker container inspect a",
            "git remote -v",
            "git config --get remote.origin.url",
            "go env",
            "systemctl --user show-environment",
        ],
    );
}

#[test]
fn windows_shows_only_the_variables_that_name_places() {
    let guard = TestGuard::on(Os::Windows);
    guard.check_in(
        Shell::Cmd,
        Severity::ReadOnly,
        &["echo %TEMP% %CARGO_HOME% & set LOCALAPPDATA"],
    );
    guard.check_in(
        Shell::Cmd,
        Severity::Secret,
        &[
            "set",
            "set A",
            "dir %A_TOKEN%",
            "echo %API-KEY%",
            r"reg query HKCU\Environment",
            "wmic environment list",
        ],
    );
    guard.check_in(
        Shell::PowerShell,
        Severity::ReadOnly,
        &[
            r#"Get-Volume | % { gci "$($_.DriveLetter):\" }"#,
            "$env:GOPATH; Get-Item Env:TEMP; Test-Path Env:A_TOKEN",
            r"[Environment]::GetEnvironmentVariable('TEMP'); [Environment]::ExpandEnvironmentVariables('%TEMP%\a')",
            r"gp 'HKLM:\SOFTWARE\WOW6432Node\Microsoft\Windows\CurrentVersion\Uninstall\*'",
        ],
    );
    guard.check_in(
        Shell::PowerShell,
        Severity::Secret,
        &[
            r#""a ${env:A_TOKEN}""#,
            "gci env:",
            "dir Env:*",
            "gci Env:TEMP*",
            "gi -Path Env:/A_TOKEN",
            "gci Environment::",
            "'env:' | gci",
            "cd env:",
            r#"Get-PSDrive | % { gci "$($_.Name):" }"#,
            "Get-Process | select -Expand StartI*",
            "Get-Process | ConvertTo-Json",
            r"gp HKCU:\Environment",
            r"gci HKCU:\",
            r"gi 'Registry::HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\Session Manager\Environment'",
            "[Environment]::GetEnvironmentVariable('A_TOKEN', 'User')",
            "[Environment]::GetEnvironmentVariables()",
            "[Environment]::ExpandEnvironmentVariables('%A_TOKEN%')",
            "(Get-Process)[0].StartInfo.EnvironmentVariables",
            "Get-Process | select -ExpandProperty StartInfo",
        ],
    );
    guard.check_in(
        Shell::PowerShell,
        Severity::Private,
        &[
            r"gp HKCU:\Env*",
            r"gp 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon'",
            r"gi 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion' | gci",
            r#"gp "HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion$x""#,
        ],
    );
}

#[test]
fn a_share_on_another_machine_is_not_reached() {
    let guard = TestGuard::on(Os::Windows);
    let network = Finding::Opaque(OpaqueReason::Network);
    for (shell, command) in [
        (Shell::Cmd, r"dir \\nas\media"),
        (Shell::Cmd, r#"if exist "\\nas\media" echo a"#),
        (Shell::Cmd, r"for %f in (\\nas\media\*) do echo %f"),
        (Shell::Cmd, r"tree \\?\UNC\nas\media"),
        (Shell::Cmd, r"dir \\.\C:\..\UNC\nas\media"),
        (Shell::PowerShell, r"Test-Path //nas/media"),
        (Shell::PowerShell, r"gci ('\' + '\nas\media')"),
        (Shell::PowerShell, r"gci FileSystem::\\nas\media"),
        (
            Shell::PowerShell,
            r"([IO.DirectoryInfo]'\\nas\media').Exists",
        ),
        (Shell::Bash, r"du \\\\nas\\media"),
        (Shell::Bash, "find //nas/media"),
    ] {
        assert_eq!(guard.run(shell, command).finding, network, "{command}");
    }
    assert_eq!(
        guard
            .judge(&ToolAction::List(r"\\nas\media".into()))
            .finding,
        network
    );
    guard.check_in(
        Shell::PowerShell,
        Severity::ReadOnly,
        &[
            r"gci \\?\C:\a, \\wsl$\Debian\var",
            r"gci | where FullName -NotMatch '\\node_modules\\'",
        ],
    );
}

#[test]
fn a_log_among_the_documents_is_private_whatever_their_folder_is_called() {
    let mut guard = TestGuard::on(Os::Linux);
    guard.machine.anchors = vec![guard.machine.home.join("Dokumente")];
    guard.check(Severity::Private, &["cat ~/Dokumente/a.log"]);
}
