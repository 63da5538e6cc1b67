//! Everyday idioms that are allowed, each beside the near miss that is not.

use cleanup_policy::judge::Shell::{self, Bash, Cmd, PowerShell};
use cleanup_policy::path::Os;
use cleanup_policy::verdict::Severity;

use crate::TestGuard;

#[track_caller]
fn check(os: Os, shell: Shell, allowed: &[&str], blocked: &[&str]) {
    let guard = TestGuard::on(os);
    guard.check_in(shell, Severity::ReadOnly, allowed);
    for command in blocked {
        assert!(!guard.allows_in(shell, command), "{command} is allowed");
    }
}

#[test]
fn ordinary_names_may_be_set_and_steering_ones_may_not() {
    let guard = TestGuard::on(Os::Linux);
    for name in
        "OLD_KERNELS freedBytes PODMAN_SIZE GRADLE_KB YARN_CACHE LogDir MOUNT_POINT RED".split(' ')
    {
        assert!(
            guard.allows(&format!("{name}=$(ls); echo \"${name}\"")),
            "{name}"
        );
    }
    let steering = "GIT_CONFIG_COUNT HISTSIZE HOMEBREW_CACHE NODE_COMPILE_CACHE DOCKER_HOST \
        TAR_OPTIONS LIBRARY_PATH FPATH TMPDIR PIP_LOG ComSpec Path npm_CONFIG_prefix https_Proxy \
        _JAVA_OPTIONS";
    for name in steering.split(' ') {
        assert!(!guard.allows(&format!("{name}=a")), "{name}");
    }
}

#[test]
fn a_name_that_may_be_set_is_not_thereby_open() {
    let blocked = [
        "echo $OLD_KERNELS",
        "echo $apiKey",
        "echo $DATABASE",
        "false && apiKey=a; echo $apiKey",
    ];
    check(
        Os::Linux,
        Bash,
        &["df -h \"$MOUNT_POINT\"", "du -sh \"$logDir\""],
        &blocked,
    );
    let blocked = [
        "set REPORT=a& echo %REPORT%",
        "set classPath=a",
        "set tmpDir=a",
    ];
    check(
        Os::Windows,
        Cmd,
        &[r#"set "scanPath=D:\a" & dir "%scanPath%""#],
        &blocked,
    );
}

#[test]
fn pwd_prints_the_working_folder() {
    let allowed = [
        "find \"$(pwd)\" -size +1G",
        "cd /var/log && tail `pwd`/syslog",
    ];
    let blocked = [
        "cd '/a -delete' && find $(pwd)",
        "cd ~ && cat \"$(pwd)/diary\"",
        "find $(cd \"$d\"; pwd)",
    ];
    check(Os::Linux, Bash, &allowed, &blocked);
}

#[test]
fn pushd_is_followed_and_popd_leads_anywhere() {
    let blocked = [
        "pushd /var/log && popd && tail syslog",
        "cd /var/log && pushd +1 && tail syslog",
        "pushd -n /var/log && tail syslog",
    ];
    check(
        Os::Linux,
        Bash,
        &["pushd /var/log >/dev/null && tail syslog; popd"],
        &blocked,
    );
}

#[test]
fn the_names_of_containers_are_no_flags() {
    let allowed = ["docker inspect -f '{{.SizeRw}}' $(docker ps -a --format '{{.Names}}')"];
    let blocked = [
        "docker inspect -f '{{.Id}}' $(docker ps --format '{{.Command}}')",
        "docker inspect -f '{{.Id}}' $(docker ps --format '{{.ID}}' --format '{{.Labels}}')",
    ];
    check(Os::Linux, Bash, &allowed, &blocked);
}

#[test]
fn counts_stay_numbers_through_tr_and_grep() {
    let allowed = [
        "echo $(( $(ls | wc -l | tr -d ' ') + 1 ))",
        "echo $(( $(ls | grep -c iso) * 2 ))",
        "used=$(df --output=pcent / | tr -dc 0-9); [[ $used -gt 90 ]]",
    ];
    let blocked = [
        "echo $(( $(ls | tr -d ' ') ))",
        "echo $(( $(grep -c a ./*) ))",
        "echo $(( $(wc -l | tr 0 a) ))",
    ];
    check(Os::Linux, Bash, &allowed, &blocked);
}

#[test]
fn a_dollar_that_starts_no_name_is_text() {
    check(
        Os::Linux,
        Bash,
        &["ls | grep a$.", "ls | grep G$; ls"],
        &["echo {$,}API_KEY"],
    );
}

#[test]
fn a_program_may_have_capitals_in_its_own_name() {
    check(
        Os::Macos,
        Bash,
        &["GetFileInfo a", "VBoxManage list hdds"],
        &["LS", "getFileInfo a"],
    );
}

#[test]
fn forfiles_may_test_sizes_and_kinds_before_it_echoes() {
    let allowed =
        [r#"forfiles /s /c "cmd /c if not @isdir==TRUE if @fsize gtr 9 echo @path0x09@fsize""#];
    let blocked = [
        r#"forfiles /c "cmd /c if @fsize gtr 9 del @path""#,
        r#"forfiles /c "cmd /c if @fsize gtr 9 type a.log""#,
        r#"forfiles /c "cmd /c if @fsize gtr 9 echo a 0x26 del b""#,
        r#"forfiles /c "cmd /c if @fsize gtr 9 echo @path > a""#,
        r#"forfiles /c "cmd /c if @fdate gtr 9 echo a""#,
    ];
    check(Os::Windows, Cmd, &allowed, &blocked);
}

#[test]
fn cmd_may_add_up_its_own_variables() {
    let allowed = [
        "setlocal & set /a size=3*(1024+1) & endlocal",
        r#"for %f in (*) do @set /a "total+=%~zf""#,
    ];
    let blocked = [
        "set /a PATH=1",
        "set /a size=1,PATH=2",
        "set /a size=PIN",
        "setlocal enabledelayedexpansion",
    ];
    check(Os::Windows, Cmd, &allowed, &blocked);
}

#[test]
fn a_colon_in_a_filter_names_no_drive() {
    let allowed = [
        r#"wmic volume where "DriveLetter='D:'" list/format:list"#,
        r#"dir | find "Listed:""#,
    ];
    let blocked = [
        "wmic volume list/append:a",
        "wmic volume get /node:host",
        r#"for %f in (*) do wmic volume "%f""#,
        r#"find "a" a.log:hidden"#,
    ];
    check(Os::Windows, Cmd, &allowed, &blocked);
}

#[test]
fn a_rehearsal_counts_only_where_it_is_certain() {
    let blocked = [
        "Optimize-Volume -DriveLetter C -- -Analyze",
        "Optimize-Volume -DriveLetter -Analyze",
        "Optimize-Volume -DriveLetter C -Analyze:0",
        "mv a b -WhatIf",
        "rm a -WhatIf",
    ];
    check(
        Os::Windows,
        PowerShell,
        &["Optimize-Volume -DriveLetter C -Analyze"],
        &blocked,
    );
}

#[test]
fn a_listing_that_follows_links_leads_to_unknown_files() {
    check(
        Os::Windows,
        PowerShell,
        &["gci -System -FollowSymlink -s"],
        &["gci C:\\Windows\\Logs -r -FollowSymlink | gc"],
    );
}
