//! Questions to the system's package managers.

use crate::shell::programs::output::KnownOutput;
use crate::shell::programs::reader::Operands::{LocalFiles, Names, OneOrMore, Only, Words};
use crate::shell::programs::reader::{Reader, reads};

const APT_REHEARSAL: &str = "-s --simulate --dry-run --just-print --no-act --purge --autoremove \
    --auto-remove -q -V -y --quiet --yes";

/// Whether apt takes `word` for a package. It takes one such as `no` for the value of the flag
/// before it, which would end the rehearsal.
fn is_apt_package(word: &str) -> bool {
    let is_answer = ["no", "false", "off", "without", "disable"]
        .iter()
        .any(|answer| word.eq_ignore_ascii_case(answer));
    word.starts_with(char::is_alphabetic) && !is_answer
}

/// Whether this setting of apt's may be shown. Those under `Acquire` may not: they hold the
/// proxies, with their passwords.
fn is_apt_setting(name: &str) -> bool {
    ["Dir", "APT::", "Unattended-Upgrade"]
        .iter()
        .any(|start| name.starts_with(start))
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("dpkg")
        .takes(Names)
        .flags("--no-pager")
        .verbs("-l, --list, -L, --listfiles, -s, --status, -S, --search, --get-selections, \
            --print-architecture, --audit, -C, -p, --print-avail, --print-foreign-architectures")
        .examples("dpkg -l 'linux-image*'", &["dpkg -P a", "dpkg -l --pre-invoke=sh"]),
    reads("dpkg dpkg-deb")
        .verbs("-c, --contents")
        .takes(LocalFiles)
        .examples("dpkg -c a.deb", &["dpkg-deb -x a.deb b"]),
    reads("dpigs")
        .flags("-H -S -n= --human-readable --source --lines=")
        .examples("dpigs -H -n 20", &["dpigs -s .env"]),
    reads("dpkg-query")
        .takes(Names)
        .harmless_flags("-W -l -L -s -S -f= --show --list --listfiles --status --search \
            --showformat= --no-pager")
        .examples("dpkg-query -Wf '${Package}\\n'", &["dpkg-query --admindir=a -l"]),
    reads("apt apt-cache")
        .verbs("list, show, policy, search, depends, rdepends, stats, pkgnames, showpkg, madison, \
            unmet")
        .takes(Names)
        .flags("-a -q --installed --upgradable --manual-installed --all-versions --names-only -i \
            -n -u -v --upgradeable --quiet --verbose --recurse --important --no-recommends \
            --no-suggests")
        .examples("apt list --installed '~c'", &["apt list -o Dir::Cache=a", "apt update"]),
    reads("apt apt-get")
        .leading(APT_REHEARSAL)
        .flags(APT_REHEARSAL)
        .needs("-s --simulate --dry-run --just-print --no-act")
        .verbs("autoremove, autopurge, remove, purge, clean, autoclean")
        .takes(Only(is_apt_package))
        .examples("apt-get -s autoremove --purge; apt autoremove --dry-run", &["apt-get autoremove",
            "apt autoremove -s --no-simulate", "apt-get -s download a", "apt-get autoremove -s No",
            "apt-get clean -s 0"]),
    reads("apt-mark")
        .verbs("showmanual, showauto, showhold")
        .takes(Words)
        .examples("apt-mark showhold", &["apt-mark auto a"]),
    reads("apt-config")
        .verbs("dump")
        .takes(OneOrMore(is_apt_setting))
        .examples("apt-config dump Dir::Cache", &["apt-config -c .env dump", "apt-config dump"]),
    reads("deborphan")
        .flags("-a -z --guess-all -d -n -P -s -H -e= -p= --all-packages --show-size --show-deps \
            --show-priority --show-section --nice-mode --find-config --libdevel --guess-data \
            --guess-dev --exclude= --priority=")
        .examples("deborphan -z", &["deborphan -A a"]),
    // Until `-q` has been seen, `-i` means install.
    reads("rpm")
        .verbs("-q, --query, -qa, -qi, -ql, -qf, -qR, -qai, -qia, -qil, -qc, -qd, -qal, -qla, \
            -qfi, -qif, -qli, -qlv")
        .takes(Words)
        .flags("-a --all -i -l -f -R --last --qf= --queryformat= --whatrequires --whatprovides -c \
            -d -s -v --info --list --file --requires --provides --configfiles --docfiles --state \
            --changelog --filesbypkg")
        .examples("rpm -qa --qf '%{SIZE} %{NAME}\\n'", &["rpm -e a", "rpm -qa --pipe sh",
            "rpm -E '%(id)'", "rpm -q '%(id)'"]),
    reads("dnf dnf5 yum")
        .leading("-C -q --cacheonly")
        .takes(Words)
        .verbs("list, info, repoquery, repolist, leaves, history list, history info, ls, if, rq, \
            history userinstalled, group list, module list")
        .flags("-C -q --cacheonly --installed --installonly --unneeded --extras --userinstalled \
            --autoremove --duplicates --latest-limit= --qf= --queryformat= -a -i -l --all --quiet \
            --list --info --enabled --disabled --showduplicates --recent --obsoletes --requires \
            --deplist --whatrequires= --reverse")
        .examples("dnf repoquery --installonly", &["dnf clean all", "dnf history undo 3",
            "dnf list --setopt=a=b"]),
    reads("dnf yum").verbs("history").examples("dnf history", &["dnf history rollback 1"]),
    reads("zypper")
        .verbs("packages, pa, search, se, info, repos, lr, if, list-locks, ll")
        .takes(Words)
        .flags("-i -s --installed-only --orphaned --unneeded --recommended --suggested \
            --userinstalled --autoinstalled")
        .examples("zypper packages --unneeded", &["zypper rm a"]),
    reads("pacman yay paru")
        .takes(Words)
        .needs("-Q --query")
        .flags("-Q --query -d -e -i -l -m -n -o -q -s -t -g -k --deps --explicit --info --list \
            --foreign --native --owns --quiet --search --unrequired --groups --check")
        .examples("pacman -Qdtq", &["pacman -Scc", "pacman -Rns a"]),
    // yay and paru would ask the AUR about upgrades.
    reads("pacman")
        .takes(Words)
        .needs("-Q --query")
        .flags("-Q --query -c -d -e -m -n -q -t -u --changelog --quiet --upgrades")
        .examples("pacman -Qu", &["pacman -Su", "yay -Qu"]),
    reads("pactree")
        .takes(Words)
        .flags("-a -c -l -r -u -o=? -d= --ascii --color --linear --reverse --unique --optional=? \
            --depth=")
        .examples("pactree -r glibc", &["pactree --config .env a"]),
    reads("paccache")
        .needs("-d --dryrun")
        .flags("-d --dryrun -u -v -k= -q -z -a= -c= -i= --uninstalled --verbose --quiet --keep= \
            --arch= --cachedir= --ignore= --min-atime= --min-mtime=")
        .examples("paccache -dk2", &["paccache -r"]),
    reads("expac")
        .takes(Names)
        .flags("-Q -H= -t= -l= -d= --query --humansize= --timefmt=")
        .examples("expac -H M '%m %n'", &["expac --config .env a"]),
    reads("apk")
        .verbs("info, list, stats")
        .takes(Words)
        .flags("-s -v -L -I --size --installed -a -e -r -R -W --contents --depends --rdepends \
            --who-owns --orphaned")
        .examples("apk info -s musl", &["apk del a"]),
    reads("snap")
        .verbs("list, saved, changes, version, connections, services, tasks")
        .takes(Words)
        .flags("--all --abs-time --id=")
        .examples("snap saved", &["snap remove a", "snap forget 1"]),
    reads("snap")
        .verbs("get system")
        .takes(OneOrMore(|key|key.starts_with("refresh")||key.starts_with("snapshots")))
        .examples("snap get system refresh.retain", &["snap get system proxy"]),
    reads("flatpak")
        .leading("--user --system")
        .verbs("list, info, history, ps")
        .takes(Words)
        .flags("-a -d -s --all --app --runtime --user --system --show-details --show-size \
            --columns= -c -e -l -o -r -u -v --show-ref --show-origin --show-commit --show-runtime \
            --show-sdk --show-extensions --show-location --verbose --arch= --app-runtime= \
            --installation=")
        .examples("flatpak list --columns=name,size", &["flatpak uninstall --unused"]),
    // In detail, `remotes` gives their addresses.
    reads("flatpak")
        .verbs("pin, mask, remotes, remote-list, --installations")
        .flags("--user --system")
        .examples("flatpak pin", &["flatpak pin a"]),
    reads("nix-store")
        .verbs("--gc --print-dead, --gc --print-roots, --gc --print-live")
        .examples("nix-store --gc --print-roots", &["nix-store --gc"]),
    reads("nix-store")
        .verbs("-q, --query")
        .takes(Only(|path|path.starts_with('/')))
        .flags("-R --requisites --references --referrers --roots --size --tree")
        .examples("nix-store -q --roots /nix/store/a",
            &["nix-store -q --force-realise /nix/store/a"]),
    reads("nix-collect-garbage")
        .needs("--dry-run")
        .flags("--dry-run -d --delete-old --delete-older-than=")
        .examples("nix-collect-garbage -d --dry-run", &["nix-collect-garbage -d"]),
    reads("nix-env")
        .verbs("--list-generations, -q, --query")
        .takes(Words)
        .flags("--installed --out-path")
        .examples("nix-env --list-generations", &["nix-env -e a", "nix-env -qa"]),
    reads("port")
        .verbs("installed, space, outdated, list, echo, contents, dependents, location, provides, \
            version")
        .takes(Words)
        .examples("port installed inactive", &["port reclaim"]),
    reads("brew")
        .verbs("--cache, --prefix, --cellar, --caskroom, --repository, --repo")
        .takes(Words)
        .flags("--formula --cask")
        .prints(KnownOutput::Folder)
        .examples("find \"$(brew --cache)\" -type f", &["brew --cache ./a.rb"]),
    // `outdated` first updates Homebrew itself, and `config` prints its variables.
    reads("brew")
        .verbs("list, ls, leaves, info, deps, uses, missing")
        .takes(Words)
        .flags("-1 -l -v -r --formula --formulae --cask --casks --versions --multiple --pinned \
            --installed --tree --installed-on-request --json=? -p -t --installed-as-dependency \
            --full-name --verbose --sizes --direct --recursive --include-build --include-optional \
            --missing --poured-from-bottle --built-from-source")
        .examples("brew list --cask --versions", &["brew uninstall a", "brew info --github a",
            "brew outdated"]),
    reads("brew")
        .verbs("cleanup, autoremove")
        .takes(Words)
        .needs("-n --dry-run")
        .flags("-n --dry-run -s --prune= -v --scrub --verbose --prune-prefix")
        .examples("brew cleanup -n --prune=all", &["brew cleanup -s"]),
    reads("brew").verbs("tap").examples("brew tap", &["brew tap a/b"]),
    reads("dkms rpm-ostree").verbs("status").examples("dkms status", &["dkms remove a"]),
];
