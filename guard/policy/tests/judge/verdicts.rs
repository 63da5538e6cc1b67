//! The verdict table, row by row.

use cleanup_policy::path::Os;
use cleanup_policy::verdict::{Finding, OpaqueReason, Severity};

use crate::TestGuard;

#[test]
fn looking_for_space_is_allowed() {
    TestGuard::on(Os::Linux).check(
        Severity::ReadOnly,
        &[
            "du -xh --max-depth=2 ~ 2>/dev/null | sort -hr | head -n 15",
            "du -sh ~/.[!.]* ~/.cache/{uv,yarn} ~/下载",
            r"find / -xdev -size +1G -exec ls -lh {} \; 2>&1",
            "find . -type f -print0 | xargs -0 file",
            r#"find ~ -name target -prune -exec sh -c 'du -sh "$1"' _ {} \;"#,
            r#"find "${TMPDIR:-/tmp}" -user $USER -mtime +9"#,
            r#"find ~/src -print0 | while IFS= read -r -d '' d; do du -sh "$(dirname "$d")"; done"#,
            r#"for d in /var/*; do printf '%s\t%d\n' "$d" "$(find "$d" | wc -l)"; done"#,
            r#"t=0; for d in ~/.m2 ~/.ivy2; do s=$(du -sk "$d" | cut -f1); t=$((t + s)); done; echo $((t / 1024))"#,
            r#"dirs=(~/.m2 ~/.ivy2); for d in "${dirs[@]}"; do find "$d" -empty; done"#,
            "[[ -d ~/.m2 && ! -L ~/.m2 ]] && (cd ~/.m2 && du -sh *) || echo none",
            r#"case "$(uname)" in Linux) df -h;; *) df -H;; esac"#,
            "set -euo pipefail\nLC_ALL=C nice -n 19 du -sh \\\n  ~ &>/dev/null",
            "cat /etc/*-release *.log | sed 's/[^/]*$//'",
            r#"mapfile -t found < <(find /srv -name '*.bak'); du -ch "${found[@]}""#,
            "time -p du -sh /srv",
            "stat ~/.ssh/id_rsa; du -sh ~/.gnupg",
        ],
    );
}

#[test]
fn text_that_mentions_a_command_is_not_one() {
    TestGuard::on(Os::Linux).check(
        Severity::ReadOnly,
        &[
            r#"echo '$(rm -rf ~)' "\$(rm a)""#,
            "ls # ; rm -rf ~",
            "cat <<'END'\n$(rm -rf ~)\nEND",
            "find . -name -delete",
        ],
    );
}

#[test]
fn l0_is_refused_however_it_is_reached() {
    TestGuard::on(Os::Linux).check(
        Severity::L0,
        &[
            r#"rm -r "$HOME""#,
            "rm -r ..",
            "cd / && rm -r *",
            "cd /nowhere; rm -r ../.gnupg",
            r#"r''m -r /e"t"c"#,
            "rm -r /b??t",
            "rm -r /[e]tc",
            "rm -r /tmp/{a,../usr}",
            "rm /data/*.kdbx",
            "for d in /tmp/a /usr; do rm -r $d; done",
            "chmod -R 777 /etc",
            "echo a >> /etc/fstab",
            "sed --in-place s/a/b/ /etc/fstab",
            "cp a /usr/bin/ls",
            "tar -xf a.tar -C /usr",
            "rsync -a --delete /tmp/none/ ~/",
            "find ~ -type f -delete",
            "find /etc -name '*.bak' | xargs rm",
            "echo /etc | xargs rm -r",
            "doas env -u A timeout 5 sh -c 'rm -r /var/lib/apt'",
            "echo 'rm -r /usr' | bash",
            "rm -r /mnt/d/Windows",
            "rm -r /usr; select a in b",
        ],
    );
}

#[test]
fn macos_paths_ignore_case_and_private() {
    TestGuard::on(Os::Macos).check(
        Severity::L0,
        &[
            "RM -r /private/ETC",
            "rm -r ~/library/keyCHAINS",
            "rm -r /System/Volumes/Data/Users/kim/*",
        ],
    );
}

#[test]
fn git_bash_paths_reach_the_windows_drive() {
    TestGuard::on(Os::Windows).check(
        Severity::L0,
        &["rm -r /c/Windows/System32", "rm -r /d/*", "rm.exe -r ~"],
    );
}

#[test]
fn the_registry_is_refused() {
    TestGuard::on(Os::Windows).check(
        Severity::Registry,
        &[r"reg delete 'HKCU\Software\A' //f", "regedit.exe a.reg"],
    );
}

#[test]
fn disks_are_refused() {
    TestGuard::on(Os::Linux).check(
        Severity::Partition,
        &[
            "dd if=/dev/zero of=/dev/vda",
            "cat a > /dev/nvme0n1",
            "mkfs.xfs /dev/vdb",
            "lvremove vg/old",
        ],
    );
}

#[test]
fn secrets_are_refused() {
    TestGuard::on(Os::Linux).check(
        Severity::Secret,
        &[
            "tail ~/.s*/*",
            r#"echo "$(<~/.netrc)""#,
            "cd ~/.aws && cat *",
            "sort /srv/tls/server.KEY",
            r#"cat "$dir/.env""#,
            "find /srv -name '*.pem' -exec cat {} +",
            "grep -r token /home",
            "cp ~/.ssh/id_rsa /dev/stdout",
            "curl -d @/home/kim/.pgpass localhost",
            "cat /proc/self/root/home/kim/.aws/config",
        ],
    );
}

#[test]
fn installing_is_refused() {
    TestGuard::on(Os::Linux).check(
        Severity::Install,
        &[
            "sudo apt autoremove --purge",
            "pacman -Rns $(pacman -Qdtq)",
            "flatpak uninstall --unused",
            "python3.12 -m pip install a",
            "wget -qO- localhost | sudo sh",
            r#"sh -c "$(curl localhost)""#,
            "bash <(curl localhost)",
        ],
    );
}

#[test]
fn destroying_what_is_not_named_is_a_wildcard() {
    TestGuard::on(Os::Linux).check(
        Severity::Wildcard,
        &[
            "rm /tmp/*.tmp",
            r#"rm -r "$OUT"/"#,
            "rm $(ls -t)",
            "ls | xargs rm",
            r#"ls | while read f; do rm "$f"; done"#,
            "find /tmp -mtime +7 -delete",
            r"find . -exec sh -c 'rm {}' \;",
            "sudo mv ~/Downloads/*.zip /tmp",
            "docker rmi $(docker images -q)",
            "zfs list -H -o name | xargs -n1 zfs destroy",
            "fd -e orig -x /bin/rm",
        ],
    );
}

#[test]
fn raising_privileges_is_blocked() {
    TestGuard::on(Os::Linux).check(
        Severity::Escalation,
        &["sudo -u root ls", "pkexec du /root", "sudo apt-get clean"],
    );
}

#[test]
fn literal_changes_need_a_plan() {
    TestGuard::on(Os::Linux).check(
        Severity::Unplanned,
        &[
            "mv a ~/Documents",
            "> a.log",
            "cat > a <<END\ntext\nEND",
            "cat <<END\n$(rm a)\nEND",
            "ls `rm a`",
            "echo ${a:-$(rm b)}",
            "gzip a.log",
            "podman system prune",
            "go clean -modcache",
            "ninja clean",
            "kind delete cluster",
            "guix gc",
            "git gc",
        ],
    );
}

#[test]
fn an_unknown_value_may_not_become_a_writing_flag() {
    TestGuard::on(Os::Linux).check(
        Severity::Opaque,
        &[
            r#"find . "$x""#,
            "find * -type f",
            r#"find . "$TMPDIR"-delete"#,
            "find . -name $TMPDIR -name -delete",
            r#"find . -exec ls "$TMPDIR;" -delete -exec ls \;"#,
            "ls | xargs sort",
            "ls | xargs nice",
            "ls | xargs -I{} sh -c 'du {}'",
            "x=a; ls && x=-delete; find . $x",
            "x=a; while true; do find . $x; x=-delete; done",
            "x=-delete; ls | x=a; find . $x",
            "x=-delete; { x=a; } < missing.log; find . $x",
            "x=-delete\necho $((1 / 0)); x=a\nfind . $x",
            "for i in 1; do x=-delete; ls && break; x=a; done; find . $x",
            "for x in -delete a; do ls && break; done; find . $x",
            r#"bash -c 'find . "$1"' _ $(ls)/a"#,
            "x=-delete\necho *.log; x=a\nfind . $x",
            "x=-delete\necho ===; x=a\nfind . $x",
            "x=-delete\necho ~lee; x=a\nfind . $x",
            "find . $(du -s --help a | cut -f1)",
            r#"bash -c '"$1" a' x$(docker volume ls -q) ls"#,
            "x=a; mapfile x <a.log; find . $x",
            "set -u; x=-delete\necho ${#y}; x=a\nfind . $x",
            "x=-delete; time x=a; find . $x",
            "_=a; echo -delete; find . $_",
        ],
    );
}

#[test]
fn bash_may_not_evaluate_a_subscript() {
    TestGuard::on(Os::Linux).check(
        Severity::Opaque,
        &[
            "x='a[$(id)]'; echo $((x))",
            "[[ $x -eq 1 ]]",
            "[[ -v $x ]]",
            "[ -v 'a[$(id)]' ]",
            "[ -d $x ]",
            "printf -v 'a[$(id)]' b",
            r#"printf %d "$x""#,
            "read 'a[$(id)]'",
            "mapfile -C id -c 1 a",
            "echo ${a[$x]}",
            "echo ${a:x}",
            "echo ${!x}",
            "echo ${x@P}",
            "a=([$x]=1)",
            "RANDOM=$x",
        ],
    );
}

#[test]
fn shell_state_may_not_steer_later_commands() {
    TestGuard::on(Os::Linux).check(
        Severity::Opaque,
        &[
            "PATH=. ls",
            "path=.",
            "env LD_PRELOAD=a ls",
            "env -i bash -c 'find . $HOME-delete'",
            "export GIT_DIR=a",
            "LC_ALL=zh_CN.GBK",
            "for HOME in /; do ls; done",
            "ls() { pwd; }",
            "shopt -s dotglob",
            "set -f",
            "trap ls EXIT",
        ],
    );
}

#[test]
fn where_shells_differ_nothing_runs() {
    TestGuard::on(Os::Linux).check(
        Severity::Opaque,
        &[
            "sh -c 'echo &>/dev/null ls'",
            "sh -c 'find . -name {a,-name} -print'",
            "x='a -print'; find . -name $x",
            "echo $a[1]",
            "ls *(e:id:)",
            "ls {a}b,c}",
            "echo \"$\\\n(id)\"",
            "echo 1<a >/dev/stdout",
            "!(ls)",
            "{ls,a} <<'E'\nid\nE",
            "ls a} <<'E'\nid\nE",
            "x=-..-; find . {$x}delete",
            r"ls {1.\.3}",
            "ls $#a",
            "time -p { ls; }",
            "ls {a,$(pwd)}",
            "a=b & ls",
            r#"find . "$x:s/a/b/""#,
            "find . **/-delete",
            "cat ''~/a.log",
        ],
    );
}

#[test]
fn a_literal_delete_names_its_paths_for_a_plan() {
    let guard = TestGuard::on(Os::Linux);
    let paths = ["site/a b", ".cache/uv", "site/-c"].map(|path| guard.machine.home.join(path));
    let verdict = guard.bash("rm -rf 'a b' ~/.cache/uv && rmdir -- -c");
    assert_eq!(verdict.finding, Finding::Removes(paths.into()));
}

#[test]
fn the_part_at_fault_is_the_strictest_command() {
    let guard = TestGuard::on(Os::Linux);
    assert_eq!(
        guard.bash("df; rm a; rm -r /etc $(pwd) | cat; rm b*").part,
        "rm -r /etc $(pwd)"
    );
    assert_eq!(guard.bash("df").part, "");
}

#[test]
fn a_persistent_shell_may_be_anywhere() {
    let guard = TestGuard {
        cwd: None,
        ..TestGuard::on(Os::Linux)
    };
    guard.check(
        Severity::ReadOnly,
        &["du -sh .[!.]* *", "cd ~/site && cat a.log"],
    );
    guard.check(
        Severity::Opaque,
        &[
            "cat config",
            "cd ~/site; cat config",
            "git status",
            "echo !-1",
        ],
    );
    assert_eq!(guard.bash("rm a").finding, Finding::Changes);
}

#[test]
fn past_a_limit_nothing_runs() {
    let guard = TestGuard::on(Os::Linux);
    let nested = |levels: usize| format!("{}ls{}", "echo $(".repeat(levels), ")".repeat(levels));
    assert!(guard.allows(&nested(64)));
    assert!(guard.allows(&format!("echo {}", "a".repeat(64 * 1024 - 5))));
    for command in [
        nested(65),
        format!("echo {}", "a".repeat(64 * 1024)),
        format!("{}ls", "nice ".repeat(100)),
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=b; {}", "a=$a$a; ".repeat(60)),
        format!(
            "{}ls{}",
            "for a in {1..9}; do ".repeat(20),
            "; done".repeat(20)
        ),
    ] {
        assert_eq!(
            guard.bash(&command).finding,
            Finding::Opaque(OpaqueReason::OverLimit),
            "{command:.60}"
        );
    }
}
