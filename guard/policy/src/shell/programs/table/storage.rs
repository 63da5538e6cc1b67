//! Disks, mounts, quotas, volumes and snapshots on Linux and the BSDs.

use crate::shell::programs::reader::Operands::{Names, One, Only, Words};
use crate::shell::programs::reader::{Reader, reads};

fn is_device(path: &str) -> bool {
    path.starts_with("/dev/")
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    // Mounts and devices.
    reads("findmnt")
        .takes(Names)
        .harmless_flags("-a -A -b -c -C -D -e -f -i -I -J -k -l -m -n -P -r -R -s -u -U -v -x -y \
            -d= -o= -t= -O= -S= -T= -M= --all --ascii --bytes --canonicalize --nocanonicalize --df \
            --dfi --evaluate --first-only --invert --json --kernel --list --mtab --raw \
            --noheadings --pairs --real --pseudo --shadowed --fstab --submounts --tree \
            --notruncate --uniq --nofsroot --verify --verbose --output-all --direction= --output= \
            --types= --options= --source= --target= --mountpoint=")
        .examples("findmnt -no FSTYPE -T \"$x\"", &["findmnt -F ~/.netrc"]),
    reads("lsblk lslocks").any_arguments().examples("lsblk -o NAME,SIZE", &[]),
    reads("mount")
        .flags("-l -v -t= --show-labels --types=")
        .examples("mount -t ext4", &["mount -a", "mount -o remount,rw /"]),
    reads("blkid")
        .takes(Names)
        .flags("-d -i -k -l -p -o= -s= -t= -L= -U= --no-encoding --info --list-filesystems \
            --list-one --probe --output= --match-tag= --match-token= --label= --uuid=")
        .examples("blkid /dev/sda1", &["blkid -g", "blkid -c a"]),
    reads("swapon")
        .flags("-s --show=? --summary --bytes --noheadings --raw --output-all")
        .examples("swapon --show", &["swapon -a", "swapon /swapfile"]),
    reads("losetup")
        .flags("-a -l -n -J -j= -O= --all --list --noheadings --json --raw --output-all \
            --associated= --output=")
        .examples("losetup -l", &["losetup -D", "losetup -f a"]),
    reads("zramctl")
        .takes(Only(is_device))
        .flags("-b -n -o= --bytes --noheadings --raw --output-all --output=")
        .examples("zramctl -b", &["zramctl -r /dev/zram0", "zramctl -f"]),
    reads("fdisk sfdisk parted")
        .takes(Only(is_device))
        .needs("-l --list")
        .flags("-l --list --bytes")
        .examples("fdisk -l /dev/sda", &["fdisk /dev/sda", "parted -l /dev/sda rm 1"]),
    reads("udisksctl")
        .verbs("status, dump, info")
        .flags("-b= --block-device=")
        .examples("udisksctl status", &["udisksctl unmount -b /dev/sda1"]),
    reads("mdadm")
        .verbs("--detail, -D, --query, -Q")
        .takes(Only(is_device))
        .examples("mdadm --detail /dev/md0", &["mdadm --detail --stop /dev/md0"]),
    reads("nvme").verbs("list").examples("nvme list", &["nvme format /dev/nvme0n1"]),
    reads("smartctl")
        .takes(Only(is_device))
        .flags("-a -A -c -H -i -j -x --all --attributes --capabilities --health --info --json \
            --xall --scan")
        .examples("smartctl -H /dev/sda", &["smartctl -t long /dev/sda"]),

    // File systems and quotas.
    reads("tune2fs")
        .takes(Names)
        .needs("-l")
        .flags("-l")
        .examples("tune2fs -l /dev/sda1", &["tune2fs -l -m 0 /dev/sda1"]),
    reads("dumpe2fs xfs_info")
        .takes(Names)
        .flags("-h")
        .examples("dumpe2fs -h /dev/sda1", &["xfs_info -t a /"]),
    reads("e2freefrag")
        .takes(One(is_device))
        .flags("-c=")
        .examples("e2freefrag /dev/sda1", &["e2freefrag --other"]),
    reads("xfs_quota")
        .verbs("-c df, -c free, -c quota, -x -c report, -x -c state")
        .takes(Names)
        .examples("xfs_quota -x -c report /home", &["xfs_quota -x -c off /home",
            "xfs_quota -x -c report -c off"]),
    reads("e4defrag")
        .takes(Names)
        .needs("-c")
        .flags("-c -v")
        .examples("e4defrag -c a", &["e4defrag -v a"]),
    reads("fstrim")
        .takes(Names)
        .needs("-n --dry-run")
        .flags("-n --dry-run -a -A -v --all --fstab --verbose")
        .examples("fstrim --dry-run -v ~", &["fstrim -av"]),
    reads("quota repquota")
        .takes(Names)
        .flags("-a -A -c -C -f -g -i -l -m -n -p -P -q -Q -s -t -u -v -w -F= -O= --all --all-nfs \
            --filesystem-list --group --no-autofs --local-only --no-names --raw-grace --project \
            --quiet --quiet-refuse --human-readable=? --truncate-names --user --verbose --no-wrap \
            --show-mntpoint --hide-device --filesystem= --format= --output=")
        .examples("quota -s", &["quota --other"]),

    // Volumes and snapshots.
    reads("lvs vgs pvs lvdisplay vgdisplay pvdisplay lvscan")
        .takes(Words)
        .flags("-a -c -C -m -s -v -o= -O= -S= --all --colon --columns --maps --short --verbose \
            --segments --aligned --rows --noheadings --nosuffix --nameprefixes --readonly \
            --options= --sort= --select= --separator= --units= --reportformat=")
        .examples("lvs --units g", &["lvs --config x", "lvscan --cache"]),
    // `balance status` is left out: with no path after it, btrfs balances a folder called `status`.
    reads("btrfs")
        .takes(Names)
        .abbreviated_verbs("filesystem df, filesystem du, filesystem usage, filesystem show, \
            subvolume list, subvolume show, subvolume get-default, device usage, device stats, \
            qgroup show, scrub status, property get, property list, inspect-internal rootid, \
            inspect-internal min-dev-size, inspect-internal inode-resolve, inspect-internal \
            logical-resolve, inspect-internal subvolid-resolve, version")
        .flags("-a -b -c -d -e -f -F -g -h -H -k -m -o -p -q -r -R -s -t -T -u --human-readable \
            --raw --summarize --iec --si --kbytes --mbytes --gbytes --tbytes --mounted \
            --all-devices --check --sort=")
        .examples("btrfs fi usage /; btrfs su l -s /", &["btrfs subvolume delete /a",
            "btrfs su d /a", "btrfs f de /a", "btrfs d stats -z /", "btrfs p s / ro true"]),
    reads("zfs")
        .verbs("list, get, holds, userspace, groupspace, projectspace, version")
        .takes(Words)
        .flags("-H -i -j -n -p -r -d= -o= -s= -S= -t=")
        .examples("zfs list -t snapshot -o name,used; zfs get used,quota", &["zfs destroy a@b"]),
    reads("zfs")
        .verbs("destroy")
        .takes(One(|snapshots|snapshots.contains('@')))
        .needs("-n")
        .flags("-n -p -r -R -v")
        .examples("zfs destroy -nv a@b%c", &["zfs destroy -v a@b", "zfs destroy a@b -n"]),
    reads("zpool")
        .verbs("list, get")
        .takes(Words)
        .flags("-g -H -j -L -p -P -v -o=")
        .examples("zpool list -v", &["zpool destroy a"]),
    reads("zpool")
        .verbs("status, iostat, history, version")
        .takes(Words)
        .flags("-D -e -g -H -i -j -l -L -p -P -q -r -s -t -v -w -x -y")
        .examples("zpool history tank", &["zpool status -c x", "zpool status -sc x"]),
    reads("snapper")
        .leading("-c= -t= --config= --table-style= --iso --utc --csvout --jsonout --no-headers")
        .verbs("list, ls, list-configs, get-config, status")
        .takes(Words)
        .flags("-a -t= --all-configs --disable-used-space --type= --columns=")
        .examples("snapper -c root list", &["snapper delete 4", "snapper status -o a 1..2"]),
    reads("timeshift")
        .verbs("--list, --list-snapshots, --list-devices")
        .examples("timeshift --list", &["timeshift --list --delete-all"]),
];
