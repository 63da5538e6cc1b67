//! What each program needs in order to run confined. A program with no row gets its own
//! installation and no more.
//!
//! A program that cannot read its settings tends to answer with a default, so they are listed even
//! when they are secrets. The row that allows a call has already made sure that it prints none of
//! them. A folder is opened without the secrets in it.

use crate::shell::programs::needs::{Needs, program};

/// Adds the files by which a project has mise or asdf choose a tool's version. mise would then
/// install it.
macro_rules! pins {
    ($more:literal) => {
        concat!("mise.toml .mise.toml .tool-versions ", $more)
    };
}

/// Adds the folders in which mise and asdf keep their tools. Only stand-ins for those are on
/// `PATH`.
macro_rules! managed {
    ($more:literal) => {
        concat!(
            "~/.tool-versions ~/.config/mise ~/.local/share/mise ~/.asdf $ASDF_DATA_DIR ",
            $more
        )
    };
}

#[rustfmt::skip]
pub const ROWS: &[Needs] = &[
    // The system.
    program("lsof fuser iotop dmesg locate plocate mlocate").resisting_confinement(),
    program("blkid fdisk sfdisk parted mdadm nvme smartctl tune2fs dumpe2fs xfs_info xfs_quota \
        e2freefrag e4defrag fstrim quota repquota lvs vgs pvs lvdisplay vgdisplay pvdisplay lvscan \
        btrfs compsize zfs zpool timeshift")
        .resisting_confinement(),
    program("tac").using_scratch(),
    program("journalctl coredumpctl")
        .reading("/var/log/journal /run/log/journal /var/lib/systemd/catalog"),
    program("systemctl")
        .reading("/var/log/journal /run/log/journal /run/systemd")
        .asking_a_service(),
    program("hostnamectl snapper gio gsettings rpm-ostree virsh multipass udisksctl crictl")
        .reading("~/.config/dconf")
        .asking_a_service(),
    program("who w users uptime").reading("/run/utmp /run/systemd/sessions"),
    program("sar").reading("/var/log/sysstat /var/log/sa"),
    program("logrotate").reading("/var/lib/logrotate"),
    program("xdg-user-dir systemd-path").reading("~/.config/user-dirs.dirs"),
    program("trash-list").reading("~/.local/share/Trash/info"),
    program("rg eza exa fclones").reading("./.gitignore ./.ignore"),
    program("git-sizer").reading("~/.gitconfig ~/.config/git ./.git"),
    program("duc").reading("~/.duc.db ~/.ducrc ~/.cache/duc ~/.config/duc"),

    // Packages and containers.
    program("dpkg dpkg-query dpigs deborphan").reading("/var/lib/dpkg"),
    program("apt apt-get apt-cache apt-mark")
        .reading("/var/lib/dpkg /var/lib/apt /var/cache/apt")
        .using_scratch(),
    program("rpm dnf dnf5 yum zypper")
        .reading("/var/lib/rpm /var/lib/dnf /var/cache/dnf /var/cache/libdnf5 /var/lib/zypp \
            /var/cache/zypp"),
    program("pacman yay paru paccache pactree expac").reading("/var/lib/pacman"),
    program("apk").reading("/var/cache/apk"),
    program("dkms").reading("/var/lib/dkms"),
    program("snap").asking_a_service(),
    // These write to their own stores even to answer a question.
    program("flatpak podman").resisting_confinement().asking_a_service(),
    program("nix-store nix-env nix-collect-garbage").reading("/nix/var").asking_a_service(),
    program("brew").reading("~/.cache/Homebrew $HOMEBREW_CACHE"),
    program("docker nerdctl")
        .reading("~/.docker ~/.docker/config.json $DOCKER_CONFIG")
        .asking_a_service(),

    // Languages.
    program("node")
        .pinned_by(pins!("package.json:\"volta\""))
        .reading(managed!("~/.volta $VOLTA_HOME")),
    program("npm")
        .pinned_by(pins!("package.json:\"volta\""))
        .reading(managed!("~/.volta $VOLTA_HOME ~/.npmrc ~/.npm $NPM_CONFIG_CACHE \
            $npm_config_cache ./.npmrc ./package.json ./node_modules")),
    program("pnpm yarn")
        .pinned_by(pins!("package.json:\"volta\" package.json:packageManager .yarnrc .yarnrc.yml \
            .pnpmfile.cjs"))
        .reading(managed!("~/.volta ~/.npmrc ~/.yarnrc ~/.yarnrc.yml ~/.config/pnpm ~/.config/yarn \
            ~/.cache/yarn ~/.cache/node/corepack ~/.local/share/pnpm $PNPM_HOME ./.npmrc \
            ./package.json ./pnpm-workspace.yaml ./node_modules")),
    program("bun deno")
        .pinned_by(pins!(""))
        .reading(managed!("~/.bunfig.toml ./bunfig.toml ./package.json")),
    program("python python3 pip pip3")
        .pinned_by(pins!(".python-version:/"))
        .reading(managed!("~/.pyenv $PYENV_ROOT ./.python-version ~/.config/pip ~/.pip \
            ~/.local/lib")),
    program("uv").reading("~/.config/uv ~/.local/share/uv ./uv.toml ./pyproject.toml"),
    program("pipx").reading("~/.local/share/pipx ~/.local/pipx $PIPX_HOME ~/.local/lib"),
    program("poetry")
        .pinned_by(".poetry")
        .reading("~/.config/pypoetry/config.toml ./pyproject.toml ./poetry.toml"),
    program("conda mamba micromamba")
        .reading("~/.condarc ~/.mambarc ~/.conda $CONDA_PREFIX $MAMBA_ROOT_PREFIX"),
    program("huggingface-cli hf")
        .reading("~/.cache/huggingface/hub $HF_HOME/hub $HF_HUB_CACHE ~/.local/lib"),
    program("go").pinned_by(pins!("go.mod go.work")).reading(managed!("~/.config/go")),
    program("cargo rustc rustup")
        .pinned_by(pins!("rust-toolchain rust-toolchain.toml"))
        .reading("~/.rustup $RUSTUP_HOME ~/.cargo $CARGO_HOME ./.cargo"),
    program("ruby gem")
        .pinned_by(pins!(".ruby-version:/"))
        .reading(managed!("~/.gemrc ~/.gem ~/.local/share/gem $GEM_HOME ./.ruby-version")),
    program("java").pinned_by(pins!("")).reading(managed!("$JAVA_HOME")),
    program("dotnet")
        .pinned_by(pins!("global.json:paths"))
        .reading("~/.dotnet ~/.nuget/NuGet $DOTNET_ROOT"),
    program("composer")
        .reading("~/.config/composer/config.json ~/.composer/config.json \
            $COMPOSER_HOME/config.json"),
    program("ccache").reading("~/.config/ccache ~/.cache/ccache ~/.ccache $CCACHE_DIR"),
    program("code").reading("~/.vscode/extensions"),
];
