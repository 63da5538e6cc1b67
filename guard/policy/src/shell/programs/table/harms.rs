//! What blocked calls would have done. Every row that applies is reported, and the strictest wins.

use crate::shell::files::FileChange::{Alter, Fill, Move, Remove};
use crate::shell::programs::harm::HarmEffect::*;
use crate::shell::programs::harm::{Harm, does};
use crate::verdict::OpaqueReason::{OtherShell, OwnCommand, ShellState};

#[rustfmt::skip]
pub const ROWS: &[Harm] = &[
    // Files.
    does(Each(Remove), "rm grm rmdir unlink srm wipe trash trash-put rmtrash rimraf del rd"),
    does(Each(Remove), "gio").on("trash, remove, rm"),
    does(Each(Remove), "tar gtar zip rsync").on("--remove-files, --remove-source-files, --move"),
    does(Each(Alter), "shred").past("-n -s"),
    does(Each(Alter), "truncate fallocate").past("-s --size -r -l -o"),
    does(Each(Alter), "tee sponge strip vi vim nvim nano emacs ed ex chattr setfacl"),
    does(Each(Fill), "touch mkdir mkfifo mknod mktemp").past("-d -t -r -m"),
    does(Each(Move), "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd lz4 lzma pigz compress"),
    does(Each(Move), "gio").on("move, rename"),
    does(AltersRest, "chmod chown chgrp chflags rename uniq xxd"),
    does(AltersRest, "sed gsed perl ruby").on("-i, --in-place"),
    does(Each(Alter), "xattr").on("-c, -d, -w"),
    does(Moves, "mv gmv").past("-t -S"),
    does(Copies, "cp gcp ln install").past("-t -S -m -o -g"),
    does(Copies, "rsync ditto").past("-e --exclude --include"),
    does(Mirrors, "rsync").on("--del*").past("-e --exclude --include"),
    does(WritesTo, "dd").on("of=*"),
    does(WritesTo, "sort gsort tree ncdu gdu curl base64 git").on("-o, --output"),
    does(WritesTo, "wget").on("-O, --output-document"),
    does(FillsFolder, "tar gtar bsdtar").on("-C, --directory"),
    does(FillsFolder, "unzip").on("-d"),
    does(Changes, "tar gtar bsdtar").on("-c, -x, -r, -u, --create, --extract, --delete, c*, x*"),
    does(Changes,
        "unzip zip 7z 7za 7zz unrar rar cpio split patch logrotate updatedb sqlite3 dot_clean"),
    does(Sweeps, "fdupes jdupes rdfind fclones")
        .on("-d, -L, --delete, -deleteduplicates, remove, link"),
    does(Sweeps, "fd fdfind")
        .on("rm, /bin/rm, /usr/bin/rm, unlink, shred, trash*, truncate, rmdir, mv, gzip, xz"),
    does(Sweeps, "tmpwatch tmpreaper"),
    does(Changes, "trash-empty trash-rm trash-restore bleachbit rmlint systemd-tmpfiles"),

    // The running system.
    does(Changes,
        "kill killall pkill reboot shutdown halt poweroff swapoff swapon mount umount fstrim \
        sysctl service launchctl pmset mdutil purge periodic qlmanage atsutil hdiutil csrutil \
        nvram useradd userdel usermod passwd e4defrag taskkill"),
    does(Changes, "systemctl")
        .on("start, stop, restart, reload, kill, enable, disable, mask, clean, reboot, poweroff"),
    does(Changes, "journalctl").on("--vacuum*, --rotate, --flush"),
    does(Changes, "crontab").on("-r, -e"),
    does(Changes, "fuser").on("-k"),
    does(Changes, "dmesg").on("-c, -C, --clear"),
    does(Changes, "log").on("erase"),
    does(Discards, "tmutil").on("delete*, thin*, disable*, enable*, localsnapshot, addexclusion"),
    does(Changes, "defaults gsettings dconf").on("write, delete, import, set, reset*"),
    does(Discards, "btrfs zfs snapper timeshift")
        .on("delete, destroy, rollback, balance, cleanup, --delete*"),
    does(Changes, "brctl").on("evict"),
    does(Discards, "simctl").on("delete, erase"),

    // Other programs' own cleaners.
    does(Changes, "git")
        .on("clean, gc, prune*, repack, reset, checkout, restore, switch, rm, mv, add, commit, \
            merge, rebase, init, stash, remove, expire, filter-*, maintenance, deinit, branch -D, \
            branch -d, tag -d, update-ref"),
    does(Discards, "docker podman nerdctl crictl docker-compose buildah")
        .on("prune, rm, rmi, remove, down, reset, kill, stop"),
    does(Changes,
        "npm pnpm yarn bun deno pip pip3 python python3 uv poetry conda mamba micromamba go cargo \
        gem composer dotnet pod brew port flutter dart gradle mvn bazel swift xcodebuild \
        huggingface-cli hf ollama vagrant nvm")
        .on("clean, cleanup, purge, prune, clear*, --clear, verify, reclaim, delete*, cache rm, \
            cache remove, --autoclean"),
    does(Discards,
        "ollama minikube kind k3d multipass colima limactl lxc incus vagrant virsh VBoxManage \
        vboxmanage")
        .on("rm, delete, destroy, purge, prune, remove, undefine, vol-delete, unregistervm, \
            closemedium"),
    does(Changes, "make gmake ninja cmake gradlew mvnw sbt stack cabal mix lein")
        .on("clean, distclean, mrproper"),
    does(Changes, "mvn mvnw").on("dependency:purge*"),
    does(Changes, "cargo").on("sweep, --remove-dir"),
    does(Changes, "nix guix ostree").on("gc, optimise, wipe-history, prune, cleanup"),
    does(Changes, "balooctl balooctl6 tracker tracker3").on("purge, disable, reset"),
    does(Changes, "apt apt-get aptitude dnf dnf5 yum zypper apk")
        .on("clean, autoclean, update, makecache, refresh"),
    does(Changes, "pacman yay paru").on("-Sc*"),
    does(Changes, "paccache nix-collect-garbage nix-store ccache"),
    does(Changes, "snap").on("set, forget"),

    // Software.
    does(Installs,
        "apt apt-get aptitude nala dnf dnf5 microdnf yum zypper pkg pkcon eopkg opkg rpm-ostree")
        .on("install, reinstall, localinstall, remove, purge, erase, delete, autoremove, \
            autopurge, upgrade, dist-upgrade, full-upgrade, downgrade, groupinstall, groupremove"),
    does(Installs, "zypper").on("in, rm, up, dup, purge-kernels"),
    does(Installs, "dnf dnf5 yum").on("update, undo"),
    does(Installs, "dpkg").on("-i, -r, -P, --install, --remove, --purge"),
    does(Installs, "rpm").on("-i, -U, -e, --install, --upgrade, --erase"),
    does(Installs, "pacman yay paru").on("=-S, -R*, -U*, -Sy*, -Su*, --remove, --sync"),
    does(Installs, "apk").on("add, del, upgrade"),
    does(Installs,
        "snap flatpak brew port mas nix guix winget choco scoop pipx gem cargo rustup go conda \
        mamba micromamba nvm fnm volta pyenv rbenv asdf mise sdk composer cpan cpanm luarocks pod \
        bundle dotnet deno")
        .on("install, reinstall, uninstall*, autoremove, upgrade, update"),
    does(Installs, "snap flatpak brew nix guix conda mamba micromamba rustup composer")
        .on("remove, refresh, create, require"),
    does(Installs, "brew").on("rm, tap, untap, bundle"),
    does(Installs, "go").on("get"),
    does(Installs, "cargo").on("binstall"),
    does(Installs, "pip pip3 python python3 uv poetry pipenv").on("install, uninstall"),
    does(Installs, "uv poetry").on("add, sync"),
    does(Installs, "npm pnpm yarn bun")
        .on("install, i, ci, add, uninstall, un, update, upgrade, dlx, -g rm, -g remove, global \
            remove"),
    does(Installs, "nix-env").on("-i, -e, -u, --install, --uninstall"),
    does(Installs, "make ninja cmake xcode-select softwareupdate")
        .on("install, uninstall, --install, -i"),
    does(Installs, "code").on("--install-extension, --uninstall-extension"),
    does(Installs,
        "installer msiexec emerge xbps-install xbps-remove gdebi easy_install package-cleanup \
        purge-old-kernels uvx"),

    // Disks and the registry.
    does(Partitions,
        "mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos fdisk sfdisk \
        cfdisk gdisk sgdisk cgdisk parted gparted gpt wipefs blkdiscard resize2fs xfs_growfs \
        growpart tune2fs fsck e2fsck ntfsresize lvremove lvreduce lvresize lvextend lvcreate \
        vgremove vgreduce vgcreate vgextend pvremove pvcreate pvresize mdadm cryptsetup hdparm \
        badblocks asr diskpart format"),
    does(Partitions, "diskutil")
        .on("erase*, partitionDisk, reformat, zeroDisk, randomDisk, secureErase, resize*, split*, \
            merge*, delete*, add*"),
    does(Changes, "diskutil").on("mount*, unmount*, eject, repair*, rename*"),
    does(Partitions, "zpool nvme").on("create, destroy, remove, labelclear, format, sanitize"),
    does(Partitions, "btrfs").on("resize, device remove, device delete, device add"),
    does(EditsRegistry, "reg").on("add, delete, import, restore, load, unload, copy"),
    does(EditsRegistry, "regedit regini"),

    // Secrets and privileges.
    does(ShowsSecret, "security").on("find-*, dump-keychain, export"),
    does(ShowsSecret, "gpg gpg2").on("--export-secret*, -d, --decrypt"),
    does(ShowsSecret, "secret-tool pass gopass keepassxc-cli kwallet-query op bw"),
    does(ShowsSecret, "gh gcloud aws")
        .on("auth token, print-access-token, export-credentials, configure get"),
    does(ShowsSecret, "getent").on("shadow, gshadow"),
    does(ShowsEnvironment, "printenv"),
    does(ShowsEnvironment, "declare typeset").on("-p, -x"),
    does(ShowsEnvironment, "systemctl launchctl tmux").on("show-environment, getenv, print"),
    does(ShowsEnvironment, "git").on("remote get-url, config --get, config --list, config -l"),
    does(ShowsEnvironment, "npm pnpm yarn pip pip3").on("config list, config ls"),
    does(ShowsEnvironment, "go gem").on("env"),
    does(ShowsPrivate, "crontab").on("-l"),
    does(ShowsPrivate, "systemctl").on("cat"),
    does(ShowsPrivate, "git").on("show, blame, grep, log -p"),
    does(ShowsPrivate, "history"),
    does(Escalates, "sudoedit runas newgrp sg nsenter setpriv"),

    // What cannot be followed.
    does(Network,
        "curl wget fetch aria2c http https ssh scp sftp ftp nc ncat netcat socat telnet rclone \
        ping dig"),
    does(Network, "git").on("clone, fetch, pull, push, ls-remote"),
    does(RunsCode,
        "python python2 python3 perl ruby node nodejs deno bun php lua tclsh expect osascript \
        swift java Rscript npx bunx make source ."),
    does(Opaque(OtherShell), "powershell cmd wsl"),
    does(Opaque(OwnCommand), "cleanup-mode"),
    does(Opaque(ShellState),
        "alias unalias shopt setopt unsetopt declare typeset local readonly unset let enable hash \
        bind umask mapfile readarray getopts shift popd fc export set cd read"),
];
