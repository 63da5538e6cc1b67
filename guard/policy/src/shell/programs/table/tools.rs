//! Questions to language tools, mostly about where they keep things.

use crate::shell::programs::exposure::CONDA_DETAILS;
use crate::shell::programs::options::is_listed;
use crate::shell::programs::output::KnownOutput::{Folder, FolderUnless};
use crate::shell::programs::reader::Operands::{One, OneOrMore, Words};
use crate::shell::programs::reader::{Reader, reads};

/// Whether a tool's setting names a place. No other may be asked for, since a setting can hold a
/// token.
fn is_place_setting(key: &str) -> bool {
    let places = [
        "cache", "prefix", "tmp", "home", "dir", "dirs", "folder", "path",
    ];
    let key = key.to_ascii_lowercase();
    !key.contains([':', '/']) && places.iter().any(|place| key.ends_with(place))
}

/// Whether this variable of Go's may be shown. Others, such as `GOPROXY` and `GOAUTH`, can hold a
/// token.
fn is_go_place(name: &str) -> bool {
    let places = "GOCACHE GOMODCACHE GOPATH GOROOT GOBIN GOTMPDIR GOENV GOOS GOARCH GOVERSION \
        GOMOD GOWORK GOTOOLDIR GOTELEMETRYDIR";
    is_listed(places, name)
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("node npm pip pip3 python python3 uv cargo rustc rustup conda docker podman git brew \
        java ruby gem dotnet bun deno flatpak snap gcc sort sed awk grep tar rsync ncdu dust duf \
        dua gdu fd rg eza lsd jq fdupes jdupes btrfs zfs dpkg rpm apt apt-get dnf pacman \
        journalctl systemctl pipx pnpm poetry mamba ccache ollama")
        .verbs("--version")
        .examples("node --version", &["node --version a.js"]),
    reads("node npm").verbs("-v").examples("npm -v", &["node -v -e 1"]),
    reads("java").verbs("-version").examples("java -version", &["java -jar a.jar"]),
    reads("dust duf dua gdu ncdu diskus dutree pdu erd dysk duc fdupes jdupes fclones fd rg eza \
        lsd wc sort file findmnt journalctl btrfs dpigs fincore docker podman")
        .verbs("--help")
        .examples("wc --help", &["docker --help run a"]),

    reads("npm pnpm")
        .verbs("config get, get")
        .takes(One(is_place_setting))
        .prints(FolderUnless(".npmrc"))
        .examples("npm config get cache", &["npm config get //host/:_authToken",
            "npm config set cache a", "pnpm config get"]),
    reads("npm pnpm")
        .leading("-g")
        .verbs("root, prefix")
        .flags("-g --global")
        .examples("npm root -g", &["npm root --prefix"]),
    reads("npm pnpm")
        .leading("-g")
        .verbs("ls, list, cache ls, la, ll, cache npx ls, cache npx info")
        .takes(Words)
        .flags("-g --global --json --parseable --all --depth= -a -l -p --long --link --prod \
            --production --dev --omit= --include= --location=")
        .examples("npm ls -g --depth=0", &["npm cache verify", "npm run ls"]),
    // npm has no such subcommand and only says so, but scripts ask for it as they do of yarn and
    // pip.
    reads("npm").verbs("cache dir").examples("npm cache dir", &["npm cache clean"]),
    reads("pnpm")
        .verbs("store path, store status")
        .prints(FolderUnless(".npmrc"))
        .examples("pnpm store path", &["pnpm store prune"]),
    reads("yarn")
        .verbs("cache dir, global dir, config get cacheFolder, config get globalFolder")
        .prints(Folder)
        .examples("yarn cache dir", &["yarn", "yarn cache clean"]),
    reads("yarn")
        .verbs("cache list, global list, --version, -v")
        .examples("yarn cache list", &["yarn a"]),
    reads("bun")
        .verbs("pm cache, pm ls")
        .flags("-g --all")
        .examples("bun pm cache", &["bun pm cache rm"]),
    reads("deno").verbs("info").examples("deno info", &["deno info https://host/a.ts"]),
    reads("nvm fnm volta pyenv rbenv asdf")
        .verbs("ls, list, versions, current, root, cache dir, version-name")
        .examples("pyenv versions", &["nvm uninstall 18"]),

    reads("pip pip3")
        .verbs("cache dir")
        .prints(Folder)
        .examples("pip3 cache dir", &["pip cache purge"]),
    reads("pip pip3")
        .verbs("cache info, cache list, list, show")
        .takes(Words)
        .flags("-v -f --user --format= -e -l --verbose --files --local --editable --not-required \
            --exclude-editable --include-editable --exclude= --disable-pip-version-check")
        .examples("pip list --user", &["pip list --log a", "pip list --outdated",
            "pip --python a list"]),
    reads("python python3")
        .verbs("-m pip cache dir, -m pip cache info, -m pip cache list, -m pip list")
        .steered_by("pip pip.py")
        .examples("python3 -m pip cache info", &["python3 -m pip cache purge", "python3 -m a"]),
    reads("uv")
        .verbs("cache dir, tool dir, python dir")
        .prints(FolderUnless("uv.toml pyproject.toml"))
        .examples("uv cache dir", &["uv cache prune"]),
    reads("uv")
        .verbs("cache size, tool list, python list")
        .flags("--only-installed -H --human --show-paths")
        .examples("uv tool list", &["uv run a"]),
    reads("pipx")
        .verbs("list, environment")
        .flags("--short --include-injected")
        .examples("pipx list --short", &["pipx run a"]),
    reads("poetry")
        .verbs("cache list, env list, config cache-dir, config virtualenvs.path, env list \
            --full-path")
        .examples("poetry config cache-dir", &["poetry config cache-dir /a"]),
    reads("conda mamba micromamba")
        .verbs("info, list, env list")
        .flags("-e -n= --envs --base --json --name=")
        .exposes(CONDA_DETAILS)
        .examples("conda info --envs", &["conda env remove -n a", "conda info --json"]),
    reads("conda mamba micromamba")
        .verbs("list")
        .takes(Words)
        .flags("-n= -p= --name= --prefix= --no-pip")
        .examples("conda list -p /opt/env numpy", &["conda list --explicit"]),
    reads("conda mamba")
        .verbs("config --show")
        .takes(One(is_place_setting))
        .examples("conda config --show pkgs_dirs", &["conda config --set a b"]),
    reads("conda mamba")
        .verbs("clean")
        .needs("-d --dry-run")
        .flags("-d --dry-run -a --all -p --packages -t --tarballs --json -i -l -q -v -y \
            --index-cache --logfiles --quiet --verbose --yes")
        .examples("conda clean --all --dry-run", &["conda clean -ay"]),
    reads("huggingface-cli hf")
        .verbs("scan-cache, cache scan, cache ls")
        .flags("-v --verbose --revisions --sort= --filter= --limit= --format=")
        .examples("huggingface-cli scan-cache", &["huggingface-cli delete-cache"]),

    reads("go")
        .verbs("env GOCACHE, env GOMODCACHE, env GOPATH, env GOROOT")
        .prints(Folder)
        .examples("find \"$(go env GOCACHE)\" -mtime +30", &["go env GOCACHE -w"]),
    reads("go")
        .verbs("env")
        .takes(OneOrMore(is_go_place))
        .flags("-json")
        .examples("go env -json GOPATH GOCACHE", &["go env -w GOFLAGS=a", "go clean -cache",
            "go env"]),
    reads("go").verbs("version").examples("go version", &["go version -m a"]),
    // `-testcache` writes a file even in a dry run.
    reads("go")
        .verbs("clean")
        .needs("-n")
        .flags("-n -x -i -r -cache -modcache -fuzzcache")
        .examples("go clean -n -cache", &["go clean -n -testcache", "go clean -n=false -cache",
            "go clean -n a"]),
    // Even a dry run of `clean` starts the compiler, and writes what it says into `target`.
    reads("cargo")
        .verbs("install --list")
        .examples("cargo install --list", &["cargo install a", "cargo clean --dry-run"]),
    reads("rustup")
        .verbs("toolchain list, show home, show, target list, component list, show \
            active-toolchain, show profile, override list")
        .flags("-v --installed -q --quiet --verbose")
        .examples("rustup toolchain list", &["rustup toolchain remove a"]),
    reads("gem")
        .verbs("list")
        .takes(Words)
        .flags("-a -d -l --all --details --local --no-versions")
        .examples("gem list", &["gem list -r"]),
    reads("gem")
        .verbs("cleanup")
        .takes(Words)
        .needs("--dry-run --dryrun -d")
        .flags("--dry-run --dryrun -d")
        .examples("gem cleanup --dryrun", &["gem cleanup a"]),
    // By itself it prints the addresses that gems come from.
    reads("gem")
        .verbs("env, environment")
        .takes(One(|what|matches!(what, "gemdir"|"gempath"|"home"|"path")))
        .examples("gem env gemdir", &["gem cleanup", "gem env"]),
    reads("composer")
        .verbs("config cache-dir, config --global cache-dir, config -g cache-dir")
        .steered_by("composer.json")
        .examples("composer config -g cache-dir", &["composer config cache-dir /a"]),
    reads("dotnet")
        .verbs("--list-sdks, --list-runtimes, --info")
        .examples("dotnet --list-sdks", &["dotnet clean"]),
    reads("dotnet")
        .verbs("nuget locals all, nuget locals global-packages, nuget locals http-cache, nuget \
            locals temp, nuget locals plugins-cache")
        .needs("-l --list")
        .flags("-l --list")
        .examples("dotnet nuget locals all --list", &["dotnet nuget locals all --clear"]),
    reads("ccache sccache")
        .needs("-s --show-stats")
        .flags("-s --show-stats -v --verbose")
        .examples("ccache -s", &["ccache -sC", "ccache gcc a.c"]),
    reads("ccache")
        .verbs("-x, --show-compression, --print-stats, -k cache_dir, -k max_size, --get-config \
            cache_dir, --get-config max_size")
        .examples("ccache -k cache_dir", &["ccache -p", "ccache -x -C"]),
    reads("pod").verbs("cache list").examples("pod cache list", &["pod cache clean --all"]),
    reads("code")
        .verbs("--list-extensions")
        .flags("--show-versions")
        .examples("code --list-extensions", &["code a"]),
];
