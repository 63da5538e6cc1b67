//! Questions to container engines, and to the programs that keep virtual machines and models.

use crate::shell::programs::exposure::CONTAINER_DETAILS;
use crate::shell::programs::output;
use crate::shell::programs::reader::Operands::{Names, Words};
use crate::shell::programs::reader::{Reader, reads};

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("docker podman nerdctl")
        .takes(Names)
        .prints(output::CONTAINER_IDS)
        .verbs("images, ps, image ls, image list, container ls, container list, volume ls, volume \
            list, container ps")
        .flags("-a -q -s -f= -n= --all --quiet --size --digests --no-trunc --filter= --format= \
            --sort= -l --latest --last= --tree --noheading --external --pod --help")
        .examples("docker images -f dangling=true --format '{{.Size}}'; docker inspect -f {{.Id}} \
            $(docker ps -aq)", &["podman ps --runtime=sh",
            "podman inspect $(podman ps -q --format=--runtime=sh)"]),
    reads("docker podman nerdctl")
        .takes(Names)
        .verbs("system df, system info, info, version, network ls, builder du, buildx du, builder \
            ls, buildx ls, context ls, context show, compose ls, machine list, network list, \
            context list, machine ls, pod ls, pod ps, diff, container diff, image tree")
        .flags("-a -q -s -v -f= --all --quiet --size --verbose --no-trunc --filter= --format= \
            --builder= --help")
        .examples("docker system df -v; docker volume ls -q | xargs docker volume inspect -f \
            {{.Mountpoint}}", &["docker system prune", "docker -H tcp://host ps", "docker run a"]),
    reads("docker podman nerdctl")
        .takes(Names)
        .exposes(CONTAINER_DETAILS)
        .verbs("inspect, image inspect, container inspect, volume inspect, history, image history")
        .flags("-s -H -f= --size --human --no-trunc --format= --type=")
        .examples("docker inspect -s --format '{{.Name}} {{range .Mounts}}{{.Source}}{{end}}' a",
            &["docker inspect a", "docker history a", "docker inspect -f json a",
            "docker inspect -f '{{json .}}' a", "docker inspect -f '{{.Config.Env}}' a",
            "docker inspect -f '{{.Id}}' -f '{{json $}}' a"]),
    reads("docker podman")
        .verbs("stats, container stats")
        .takes(Words)
        .needs("--no-stream")
        .flags("--no-stream -a --all --no-trunc --format=")
        .examples("docker stats --no-stream", &["docker stats"]),
    reads("crictl")
        .verbs("images, image, img, imagefsinfo, ps, pods, stats")
        .flags("-a -q -v --all --quiet --verbose --digests --no-trunc")
        .examples("crictl imagefsinfo", &["crictl rmi --prune", "crictl inspect a",
            "crictl ps -o json"]),
    reads("apptainer singularity")
        .verbs("cache list")
        .flags("-v -T= --verbose --type=")
        .examples("apptainer cache list -v", &["apptainer cache clean"]),
    reads("virsh")
        .verbs("list, pool-list, vol-list, domblklist, pool-info, vol-info, domblkinfo, \
            snapshot-list")
        .takes(Words)
        .flags("--all --details --inactive --name --human --pool=")
        .examples("virsh list --all", &["virsh undefine a", "virsh 'list; undefine a'"]),
    reads("VBoxManage vboxmanage")
        .verbs("list")
        .takes(Words)
        .examples("VBoxManage list hdds", &["VBoxManage unregistervm a"]),
    reads("vagrant")
        .verbs("box list")
        .steered_by("Vagrantfile")
        .examples("vagrant box list", &["vagrant box prune"]),
    reads("multipass colima limactl ollama")
        .verbs("list, ls, ps")
        .examples("ollama list", &["ollama rm a"]),
];
