//! The state of a Unix system: disks, processes, logs and settings.

use crate::shell::programs::environment::is_open_variable;
use crate::shell::programs::exposure::{JOURNAL_FIELDS, UNIT_PROPERTIES};
use crate::shell::programs::output::{self, Output};
use crate::shell::programs::reader::Operands::{Contents, Names, OneOrMore, Only, Words};
use crate::shell::programs::reader::{Reader, reads};

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("whoami logname").prints(Output::Folder).examples("find /tmp -user $(whoami)", &["whoami --other"]),
    reads("who w users").flags("-a -b -h -H").examples("who -b", &["who ~/.netrc"]),
    reads("cygpath wslpath").takes(Names).flags("-a -m -u -w").examples("wslpath -w ~", &["cygpath -f .env"]),
    reads("getconf").verbs("DARWIN_USER_DIR, DARWIN_USER_TEMP_DIR, DARWIN_USER_CACHE_DIR").prints(Output::Folder)
        .examples("find \"$(getconf DARWIN_USER_CACHE_DIR)\" -size +1G", &["find \"$(getconf -a)\""]),
    reads("uname groups nproc uptime free vmstat iostat getconf locale lscpu lsmem lsb_release tty type \
           whereis pidof pstree")
        .any_arguments().examples("uname -r; free -h; type -a du", &[]),
    reads("printenv").takes(OneOrMore(is_open_variable))
        .examples("printenv HOME XDG_CACHE_HOME", &["printenv", "printenv HOME API_KEY"]),
    reads("id").any_arguments().prints(output::USER_ID).examples("id -un", &[]),
    reads("arch hostname hostnamectl systemd-detect-virt sync")
        .examples("hostname | cat", &["hostname other", "arch -x86_64 sh"]),
    reads("which").takes(Names).harmless_flags("-a -s").examples("which -a pip", &["which --read-alias"]),
    reads("command").takes(Names).needs("-v -V").flags("-v -V").examples("command -v snap", &["command rm -v a"]),
    reads("command").verbs("-v, -V").any_arguments().examples("command -v \"$x\"", &[]),
    reads("date gdate").takes(Only(|format| format.starts_with('+'))).prints(output::SECONDS)
        .flags("-u -R -I=? -d= -r= -v= --utc --date= --iso-8601=?")
        .examples("date -d '30 days ago' +%F", &["date -s now", "date 01010000", "date -f .env"]),
    reads("getent").verbs("passwd, group").takes(Words).examples("getent passwd kim", &["getent shadow"]),
    reads("ulimit").flags("-a -c -n").examples("ulimit -c", &["ulimit -c 0"]),
    reads("xdg-user-dir").takes(Only(|name| name.bytes().all(|byte| byte.is_ascii_uppercase()))).prints(Output::Folder)
        .examples("xdg-user-dir DOWNLOAD", &["xdg-user-dir 'A;id'"]),
    reads("systemd-path").takes(Words).examples("systemd-path user-state-cache", &["systemd-path --other"]),

    reads("pgrep").any_arguments().examples("ps aux --sort=-rss; ps -ef; pgrep -af chrome", &[]),
    reads("top").verbs("-b, -bn1, -l 1, -bn 1").flags("-n= -o=").examples("top -b -n 1", &["top"]),
    reads("lsof").takes(Names).flags("-a -b -n -P -l -t -w -s -i=? -F=? -X -p= -u= -c= -d=")
        .examples("lsof -nP +L1; lsof +D ~/.cache", &["lsof -Db"]),
    reads("fuser").takes(Names).flags("-v -m -u -c -a").examples("fuser -vm /mnt", &["fuser -km /mnt"]),

    reads("findmnt").takes(Names)
        .harmless_flags("-A -b -D -J -l -n -r -R -s -u -U -o= -t= -O= -S= -T= -M= --all --bytes --df --json --list \
            --raw --noheadings --real --fstab --submounts --output= --types= --options= --source= --target= \
            --mountpoint=")
        .examples("findmnt -no FSTYPE -T \"$x\"", &["findmnt -F ~/.netrc"]),
    reads("lsblk lslocks").any_arguments().examples("lsblk -o NAME,SIZE", &[]),
    reads("mount").flags("-l -t=").examples("mount -t ext4", &["mount -a", "mount -o remount,rw /"]),
    reads("blkid").takes(Names).flags("-o= -s= -L= -U=").examples("blkid /dev/sda1", &["blkid -g"]),
    reads("swapon").needs("-s --show --summary").flags("-s --show=? --summary --bytes --noheadings")
        .examples("swapon --show", &["swapon -a", "swapon /swapfile"]),
    reads("zramctl losetup").flags("-a -l --list --all")
        .examples("losetup -l", &["losetup -D", "zramctl -r /dev/zram0"]),
    reads("fdisk sfdisk parted").takes(Only(|device| device.starts_with("/dev/"))).needs("-l --list").flags("-l --list")
        .examples("fdisk -l /dev/sda", &["fdisk /dev/sda", "parted -l /dev/sda rm 1"]),
    reads("tune2fs").takes(Names).needs("-l").flags("-l")
        .examples("tune2fs -l /dev/sda1", &["tune2fs -l -m 0 /dev/sda1"]),
    reads("dumpe2fs xfs_info").takes(Names).flags("-h").examples("dumpe2fs -h /dev/sda1", &["xfs_info -t a /"]),
    reads("quota repquota").takes(Names).flags("-s -u -g -v -a").examples("quota -s", &["quota --other"]),
    reads("lvs vgs pvs lvdisplay vgdisplay pvdisplay").takes(Words).flags("-a -v -o= --units= --noheadings")
        .examples("lvs --units g", &["lvs --config x"]),
    reads("btrfs").takes(Names).flags("-h -H -s -T -t -a -o -p -r -e -b -g --human-readable --raw --summarize")
        .verbs("filesystem df, filesystem du, filesystem usage, filesystem show, fi df, fi du, fi usage, fi show, \
            subvolume list, subvolume show, sub list, device usage, qgroup show")
        .examples("btrfs fi usage /", &["btrfs subvolume delete /a"]),
    reads("zfs zpool").verbs("list, get, status").takes(Words).flags("-H -p -r -v -t= -o= -s= -S= -d=")
        .examples("zfs list -t snapshot -o name,used", &["zfs destroy a@b", "zpool status -c x"]),
    reads("snapper").leading("-c=").verbs("list, ls, list-configs")
        .examples("snapper -c root list", &["snapper delete 4"]),
    reads("timeshift").verbs("--list").examples("timeshift --list", &["timeshift --list --delete-all"]),

    reads("journalctl").takes(Words).exposes(JOURNAL_FIELDS)
        .flags("-# -b=? -e -k -q -r -x -n=? -u= -p= -t= -o= -S= -U= -g= --disk-usage --list-boots --header --verify \
            --user --system --no-pager --reverse --quiet --boot=? --lines=? --unit= --priority= --since= --until= \
            --output= --grep=")
        .examples("journalctl --user --disk-usage; journalctl -u cron -n 20",
            &["journalctl --disk-usage --vacuum-time=1s", "journalctl --rotate", "journalctl --cursor-file=a",
              "journalctl -o export"]),
    reads("logrotate").verbs("-d, --debug").takes(Contents)
        .examples("logrotate -d /etc/logrotate.conf", &["logrotate -f /etc/logrotate.conf", "logrotate -d -l a b"]),
    reads("coredumpctl").leading("--no-pager").verbs("list, info").takes(Words).flags("--no-pager -r -1 --since=")
        .examples("coredumpctl list", &["coredumpctl dump -o a", "coredumpctl debug"]),
    reads("systemctl").leading("--user --no-pager").takes(Words)
        .verbs("status, is-active, is-enabled, is-failed, list-units, list-timers, list-unit-files")
        .flags("-a -l -q --all --user --quiet --no-pager --no-legend --failed -t= --type= --state=")
        .examples("systemctl --user list-timers --all",
            &["systemctl stop docker", "systemctl status -H host", "systemctl cat a"]),
    reads("systemctl").leading("--user --no-pager").verbs("show").takes(Words).exposes(UNIT_PROPERTIES)
        .flags("--user --no-pager --value -p= --property=")
        .examples("systemctl show -p MainPID a", &["systemctl show a", "systemctl show -p Id,Environment a"]),
    reads("systemd-analyze").verbs("cat-config")
        .takes(Only(|name| name.starts_with("systemd/") && !name.contains("..")))
        .examples("systemd-analyze cat-config systemd/journald.conf", &["systemd-analyze cat-config /etc/shadow"]),
    reads("systemd-tmpfiles").verbs("--cat-config")
        .examples("systemd-tmpfiles --cat-config", &["systemd-tmpfiles --clean"]),
    reads("dmesg").flags("-T -H -k -l= --ctime --level=").examples("dmesg -T", &["dmesg -C"]),
    reads("sysctl").takes(Words).flags("-a -n")
        .examples("sysctl -n vm.swapusage", &["sysctl vm.drop_caches=3", "sysctl -p"]),
    // Other schemas hold a proxy's password.
    reads("gsettings").verbs("get org.gnome.desktop.privacy, list-recursively org.gnome.desktop.privacy").takes(Words)
        .examples("gsettings get org.gnome.desktop.privacy old-files-age",
            &["gsettings set a b c", "gsettings list-recursively"]),
];
