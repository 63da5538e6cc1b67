//! Questions to the system's package managers and container engines.

use crate::shell::programs::exposure::CONTAINER_DETAILS;
use crate::shell::programs::output::{self, Output};
use crate::shell::programs::reader::Operands::{Names, OneOrMore, Only, Words};
use crate::shell::programs::reader::{Reader, reads};

const APT_REHEARSAL: &str = "-s --simulate --dry-run --just-print --purge -q -y";

/// Apt takes a word such as `no` for the value of the flag before it, which would end the rehearsal.
fn is_apt_package(word: &str) -> bool {
    let is_answer = ["no", "false", "off", "without", "disable"].iter().any(|answer| word.eq_ignore_ascii_case(answer));
    word.starts_with(char::is_alphabetic) && !is_answer
}

/// Under `Acquire` are the proxies, with their passwords.
fn is_apt_setting(name: &str) -> bool {
    ["Dir", "APT::", "Unattended-Upgrade"].iter().any(|start| name.starts_with(start))
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("dpkg").takes(Names)
        .verbs("-l, --list, -L, --listfiles, -s, --status, -S, --search, --get-selections, --print-architecture, \
            --audit")
        .examples("dpkg -l 'linux-image*'", &["dpkg -P a", "dpkg -l --pre-invoke=sh"]),
    reads("dpkg-query").takes(Names)
        .harmless_flags("-W -l -L -s -S -f= --show --list --listfiles --status --search --showformat= --no-pager")
        .examples("dpkg-query -Wf '${Package}\\n'", &["dpkg-query --admindir=a -l"]),
    reads("apt apt-cache").verbs("list, show, policy, search, depends, rdepends, stats, pkgnames").takes(Names)
        .flags("-a -q --installed --upgradable --manual-installed --all-versions --names-only")
        .examples("apt list --installed '~c'", &["apt list -o Dir::Cache=a", "apt update"]),
    reads("apt apt-get").leading(APT_REHEARSAL).flags(APT_REHEARSAL).needs("-s --simulate --dry-run --just-print")
        .verbs("autoremove, autopurge, remove, purge, clean, autoclean").takes(Only(is_apt_package))
        .examples("apt-get -s autoremove --purge; apt autoremove --dry-run",
            &["apt-get autoremove", "apt autoremove -s --no-simulate", "apt-get -s download a",
              "apt-get autoremove -s No", "apt-get clean -s 0"]),
    reads("apt-mark").verbs("showmanual, showauto, showhold").takes(Words)
        .examples("apt-mark showhold", &["apt-mark auto a"]),
    reads("apt-config").verbs("dump").takes(OneOrMore(is_apt_setting))
        .examples("apt-config dump Dir::Cache", &["apt-config -c .env dump", "apt-config dump"]),
    reads("deborphan").flags("-a -z --guess-all").examples("deborphan -z", &["deborphan -A a"]),
    // Until `-q` has been seen, `-i` means install.
    reads("rpm").verbs("-q, --query, -qa, -qi, -ql, -qf, -qR, -qai, -qia, -qil").takes(Words)
        .flags("-a --all -i -l -f -R --last --qf= --queryformat= --whatrequires --whatprovides")
        .examples("rpm -qa --qf '%{SIZE} %{NAME}\\n'",
            &["rpm -e a", "rpm -qa --pipe sh", "rpm -E '%(id)'", "rpm -q '%(id)'"]),
    reads("dnf dnf5 yum").leading("-C -q --cacheonly").takes(Words)
        .verbs("list, info, repoquery, repolist, leaves, history list, history info")
        .flags("-C -q --cacheonly --installed --installonly --unneeded --extras --userinstalled --autoremove \
            --duplicates --latest-limit= --qf= --queryformat=")
        .examples("dnf repoquery --installonly", &["dnf clean all", "dnf history undo 3", "dnf list --setopt=a=b"]),
    reads("zypper").verbs("packages, pa, search, se, info, repos, lr").takes(Words)
        .flags("-i -s --installed-only --orphaned --unneeded").examples("zypper packages --unneeded", &["zypper rm a"]),
    reads("pacman yay paru").takes(Words).needs("-Q --query").flags("-Q --query -d -e -i -l -m -n -o -q -s -t")
        .examples("pacman -Qdtq", &["pacman -Scc", "pacman -Rns a"]),
    reads("paccache").needs("-d --dryrun").flags("-d --dryrun -u -v -k=").examples("paccache -dk2", &["paccache -r"]),
    reads("expac").takes(Names).flags("-Q -H=").examples("expac -H M '%m %n'", &["expac --config .env a"]),
    reads("apk").verbs("info, list, stats").takes(Words).flags("-s -v -L -I --size --installed")
        .examples("apk info -s musl", &["apk del a"]),
    reads("snap").verbs("list, saved, changes, version, connections").takes(Words).flags("--all")
        .examples("snap saved", &["snap remove a", "snap forget 1"]),
    reads("snap").verbs("get system").takes(OneOrMore(|key| key.starts_with("refresh") || key.starts_with("snapshots")))
        .examples("snap get system refresh.retain", &["snap get system proxy"]),
    reads("flatpak").leading("--user --system").verbs("list, info, remotes, history, ps").takes(Words)
        .flags("-a -d -s --all --app --runtime --user --system --show-details --show-size --columns=")
        .examples("flatpak list --columns=name,size", &["flatpak uninstall --unused"]),
    reads("nix-store").verbs("--gc --print-dead, --gc --print-roots, --gc --print-live")
        .examples("nix-store --gc --print-roots", &["nix-store --gc"]),
    reads("nix-env").verbs("--list-generations, -q").examples("nix-env --list-generations", &["nix-env -e a"]),
    reads("port").verbs("installed, space, outdated, list, echo").takes(Words)
        .examples("port installed inactive", &["port reclaim"]),
    reads("brew").verbs("--cache, --prefix, --cellar, --caskroom, --repository").takes(Words).prints(Output::Folder)
        .examples("find \"$(brew --cache)\" -type f", &["brew --cache ./a.rb"]),
    // `outdated` first updates Homebrew itself, and `config` prints its variables.
    reads("brew").verbs("list, ls, leaves, info, deps, uses").takes(Words)
        .flags("-1 -l -v -r --formula --formulae --cask --casks --versions --multiple --pinned --installed --tree \
            --installed-on-request --json=?")
        .examples("brew list --cask --versions", &["brew uninstall a", "brew info --github a", "brew outdated"]),
    reads("brew").verbs("cleanup, autoremove").takes(Words).needs("-n --dry-run").flags("-n --dry-run -s --prune=")
        .examples("brew cleanup -n --prune=all", &["brew cleanup -s"]),

    reads("docker podman nerdctl").takes(Names).prints(output::CONTAINER_IDS)
        .verbs("images, ps, image ls, image list, container ls, container list, volume ls, volume list")
        .flags("-a -q -s -f= -n= --all --quiet --size --digests --no-trunc --filter= --format= --sort=")
        .examples("docker images -f dangling=true --format '{{.Size}}'; docker inspect -f {{.Id}} $(docker ps -aq)",
            &["podman ps --runtime=sh", "podman inspect $(podman ps -q --format=--runtime=sh)"]),
    reads("docker podman nerdctl").takes(Names)
        .verbs("system df, system info, info, version, network ls, builder du, buildx du, builder ls, buildx ls, \
            context ls, context show, compose ls, machine list, volume inspect")
        .flags("-a -q -s -v -f= --all --quiet --size --verbose --no-trunc --filter= --format=")
        .examples("docker system df -v; docker volume ls -q | xargs docker volume inspect",
            &["docker system prune", "docker -H tcp://host ps", "docker run a"]),
    reads("docker podman nerdctl").takes(Names).exposes(CONTAINER_DETAILS)
        .verbs("inspect, image inspect, container inspect, history, image history")
        .flags("-s -H -f= --size --human --no-trunc --format= --type=")
        .examples("docker inspect -s --format '{{.Name}} {{range .Mounts}}{{.Source}}{{end}}' a",
            &["docker inspect a", "docker history a", "docker inspect -f json a", "docker inspect -f '{{json .}}' a",
              "docker inspect -f '{{.Config.Env}}' a", "docker inspect -f '{{.Id}}' -f '{{json $}}' a"]),
    reads("docker podman").verbs("stats --no-stream").examples("docker stats --no-stream", &["docker stats"]),
    reads("dkms rpm-ostree").verbs("status").examples("dkms status", &["dkms remove a"]),
    reads("virsh").verbs("list, pool-list, vol-list, domblklist").takes(Words).flags("--all --details")
        .examples("virsh list --all", &["virsh undefine a", "virsh 'list; undefine a'"]),
    reads("VBoxManage vboxmanage").verbs("list").takes(Words)
        .examples("VBoxManage list hdds", &["VBoxManage unregistervm a"]),
    reads("vagrant").verbs("box list").steered_by("Vagrantfile").examples("vagrant box list", &["vagrant box prune"]),
    reads("multipass colima limactl ollama").verbs("list, ls, ps").examples("ollama list", &["ollama rm a"]),
];
