//! The state of a Unix system: processes, logs and settings.

use crate::shell::programs::environment::is_open_variable;
use crate::shell::programs::exposure::{JOURNAL_FIELDS, UNIT_PROPERTIES};
use crate::shell::programs::output::{self, KnownOutput};
use crate::shell::programs::reader::Operands::{Contents, Names, OneOrMore, Only, Words};
use crate::shell::programs::reader::{Reader, reads};

const CORE_DUMP_FILTERS: &str =
    "-1 -q -r -n= -S= -U= --no-pager --no-legend --quiet --reverse --all --since= --until=";

/// Whether `word` could be a program's path, a number of lines, or a match such as `_PID=1`.
fn is_journal_filter(word: &str) -> bool {
    word.chars()
        .all(|letter| letter.is_alphanumeric() || "-_.+*@/:= ".contains(letter))
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("whoami logname")
        .prints(KnownOutput::Folder)
        .examples("find /tmp -user $(whoami)", &["whoami --other"]),
    reads("who w users").flags("-a -b -h -H").examples("who -b", &["who ~/.netrc"]),
    reads("cygpath wslpath")
        .takes(Names)
        .flags("-a -m -u -w")
        .examples("wslpath -w ~", &["cygpath -f .env"]),
    reads("getconf")
        .verbs("DARWIN_USER_DIR, DARWIN_USER_TEMP_DIR, DARWIN_USER_CACHE_DIR")
        .prints(KnownOutput::Folder)
        .examples("find \"$(getconf DARWIN_USER_CACHE_DIR)\" -size +1G",
            &["find \"$(getconf -a)\""]),
    reads("uname groups nproc uptime free vmstat iostat getconf locale lscpu lsmem lsb_release tty \
        type whereis pidof pstree lsmod mpstat")
        .any_arguments()
        .examples("uname -r; free -h; type -a du", &[]),
    reads("printenv")
        .takes(OneOrMore(is_open_variable))
        .examples("printenv HOME XDG_CACHE_HOME", &["printenv", "printenv HOME API_KEY"]),
    reads("id").any_arguments().prints(output::USER_ID).examples("id -un", &[]),
    reads("arch hostname hostnamectl systemd-detect-virt sync")
        .examples("hostname | cat", &["hostname other", "arch -x86_64 sh"]),
    reads("hostname").flags("-s --short").examples("hostname -s", &["hostname -F a"]),
    reads("which")
        .takes(Names)
        .harmless_flags("-a -s")
        .examples("which -a pip", &["which --read-alias"]),
    reads("command")
        .takes(Names)
        .needs("-v -V")
        .flags("-v -V")
        .examples("command -v snap", &["command rm -v a"]),
    reads("command").verbs("-v, -V").any_arguments().examples("command -v \"$x\"", &[]),
    reads("date gdate")
        .takes(Only(|format|format.starts_with('+')))
        .prints(output::SECONDS)
        .flags("-u -R -I=? -d= -r= -v= --utc --date= --iso-8601=?")
        .examples("date -d '30 days ago' +%F", &["date -s now", "date 01010000", "date -f .env"]),
    reads("getent")
        .verbs("passwd, group")
        .takes(Words)
        .examples("getent passwd kim", &["getent shadow"]),
    reads("ulimit").flags("-a -c -n").examples("ulimit -c", &["ulimit -c 0"]),
    reads("xdg-user-dir")
        .takes(Only(|name|name.bytes().all(|byte|byte.is_ascii_uppercase())))
        .prints(KnownOutput::Folder)
        .examples("xdg-user-dir DOWNLOAD", &["xdg-user-dir 'A;id'"]),
    reads("systemd-path")
        .takes(Words)
        .examples("systemd-path user-state-cache", &["systemd-path --other"]),

    reads("pgrep").any_arguments().examples("ps aux --sort=-rss; ps -ef; pgrep -af chrome", &[]),
    reads("top")
        .verbs("-b, -bn1, -l 1, -bn 1")
        .flags("-n= -o= -s= -c -w=?")
        .examples("top -b -n 1", &["top"]),
    reads("sar")
        .takes(Only(|count|count.parse::<u32>().is_ok()))
        .flags("-b -d -F -h -p -r -S -u -v --human")
        .examples("sar -d 1 1", &["sar -o a 1 1"]),
    reads("iotop")
        .needs("-b --batch")
        .flags("-a -b -k -o -P -q -t -d= -n= -p= --batch --only --accumulated --processes")
        .examples("iotop -bo -n 1", &["iotop"]),
    reads("lsof")
        .takes(Names)
        .flags("-a -b -n -P -l -t -w -R -U -N -V -s=? -i=? -F=? -X -e= -p= -u= -c= -d=")
        .examples("lsof -nP +L1; lsof +D ~/.cache", &["lsof -Db"]),
    reads("fuser")
        .takes(Names)
        .flags("-v -m -u -c -a -f -I -M -s -n= --verbose --mount --user --all --inode \
            --ismountpoint --silent --namespace=")
        .examples("fuser -vm /mnt", &["fuser -km /mnt"]),

    reads("journalctl")
        .takes(Only(is_journal_filter))
        .exposes(JOURNAL_FIELDS)
        .flags("-# -b=? -e -k -q -r -x -n=? -u= -p= -t= -o= -S= -U= -g= --disk-usage --list-boots \
            --header --verify --user --system --no-pager --reverse --quiet --boot=? --lines=? \
            --unit= --priority= --since= --until= --output= --grep= -a -f -l -m -D= --all --follow \
            --full --merge --dmesg --catalog --utc --no-hostname --no-full --no-tail --pager-end \
            --directory= --identifier= --user-unit= --facility= --namespace=")
        .examples("journalctl --user --disk-usage; journalctl -u cron -n 20",
            &["journalctl --disk-usage --vacuum-time=1s", "journalctl --rotate",
            "journalctl --cursor-file=a", "journalctl -o export"]),
    reads("logrotate")
        .verbs("-d, --debug")
        .takes(Contents)
        .examples("logrotate -d /etc/logrotate.conf", &["logrotate -f /etc/logrotate.conf",
            "logrotate -d -l a b"]),
    reads("coredumpctl")
        .leading("--no-pager --no-legend")
        .verbs("list, info")
        .takes(Only(is_journal_filter))
        .flags(CORE_DUMP_FILTERS)
        .examples("coredumpctl list", &["coredumpctl dump -o a", "coredumpctl debug",
            "coredumpctl list -F COREDUMP_ENVIRON"]),
    reads("coredumpctl").flags(CORE_DUMP_FILTERS).examples("coredumpctl -r", &["coredumpctl gdb"]),
    reads("systemctl")
        .leading("--user --no-pager")
        .takes(Words)
        .verbs("status, is-active, is-enabled, is-failed, list-units, list-timers, \
            list-unit-files, list-mounts, list-automounts, list-sockets, list-dependencies, \
            is-system-running")
        .flags("-a -l -q --all --user --quiet --no-pager --no-legend --failed -t= --type= --state= \
            -n= --full --plain --lines=")
        .examples("systemctl --user list-timers --all", &["systemctl stop docker",
            "systemctl status -H host", "systemctl cat a"]),
    reads("systemctl")
        .flags("--failed --user --no-pager --no-legend")
        .examples("systemctl --failed", &["systemctl --failed reboot"]),
    reads("systemctl")
        .leading("--user --no-pager")
        .verbs("show")
        .takes(Words)
        .exposes(UNIT_PROPERTIES)
        .flags("--user --no-pager --value -p= --property=")
        .examples("systemctl show -p MainPID a", &["systemctl show a",
            "systemctl show -p Id,Environment a"]),
    reads("systemd-analyze")
        .verbs("cat-config")
        .takes(Only(|name|matches!(name, "systemd/journald.conf"|"systemd/coredump.conf")))
        .examples("systemd-analyze cat-config systemd/journald.conf",
            &["systemd-analyze cat-config /etc/shadow",
            "systemd-analyze cat-config systemd/system/a.service"]),
    reads("systemd-tmpfiles")
        .verbs("--cat-config")
        .examples("systemd-tmpfiles --cat-config", &["systemd-tmpfiles --clean"]),
    reads("dmesg")
        .flags("-T -H -k -l= --ctime --level= -e -L -P -t -x -f= --human --kernel --reltime \
            --notime --decode --nopager --color=? --facility= --since= --until=")
        .examples("dmesg -T", &["dmesg -C"]),
    reads("sysctl")
        .takes(Words)
        .flags("-a -n -h")
        .examples("sysctl -n vm.swapusage", &["sysctl vm.drop_caches=3", "sysctl -p"]),
    // Other schemas hold a proxy's password.
    reads("gsettings")
        .verbs("get org.gnome.desktop.privacy, list-recursively org.gnome.desktop.privacy")
        .takes(Words)
        .examples("gsettings get org.gnome.desktop.privacy old-files-age", &["gsettings set a b c",
            "gsettings list-recursively"]),
];
